//! From text to a [`Selector`].

use std::str::FromStr;

use super::{AttributeTest, Combinator, Compound, Position, Relation, Selector};
use crate::Error;

const MAX_LEN: usize = 2048;
const MAX_COMPOUNDS: usize = 32;

impl FromStr for Selector {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        if text.len() > MAX_LEN {
            return Err(Error::Syntax("it is longer than 2048 bytes"));
        }
        let mut parser = Parser { rest: text.trim_ascii() };
        let mut compounds = vec![parser.compound(Combinator::Descendant)?];
        while !parser.rest.is_empty() {
            if compounds.len() == MAX_COMPOUNDS {
                return Err(Error::Syntax("it has more than 32 steps"));
            }
            let combinator = parser.combinator()?;
            compounds.push(parser.compound(combinator)?);
        }
        Ok(Self(compounds))
    }
}

struct Parser<'a> {
    rest: &'a str,
}

impl Parser<'_> {
    fn eat(&mut self, token: &str) -> bool {
        self.rest.strip_prefix(token).map(|rest| self.rest = rest).is_some()
    }

    fn next(&mut self) -> Option<char> {
        let mut chars = self.rest.chars();
        let next = chars.next();
        self.rest = chars.as_str();
        next
    }

    fn skip_blanks(&mut self) -> bool {
        let before = self.rest.len();
        self.rest = self.rest.trim_ascii_start();
        self.rest.len() < before
    }

    fn combinator(&mut self) -> Result<Combinator, Error> {
        let spaced = self.skip_blanks();
        let signs = [
            (">", Combinator::Child),
            ("+", Combinator::NextSibling),
            ("~", Combinator::LaterSibling),
        ];
        let sign = signs.into_iter().find(|sign| self.eat(sign.0));
        self.skip_blanks();
        match sign {
            _ if self.rest.starts_with(',') => Err(Error::Syntax("give one selector, not a list")),
            Some((_, combinator)) => Ok(combinator),
            None if spaced => Ok(Combinator::Descendant),
            None => Err(Error::Syntax("it holds a character that CSS needs a backslash before")),
        }
    }

    fn compound(&mut self, combinator: Combinator) -> Result<Compound, Error> {
        let start = self.rest;
        let has_name = !self.eat("*") && !self.rest.starts_with(['#', '.', '[', ':']);
        let name = has_name.then(|| self.identifier()).transpose()?;
        let name = name.map(|name| name.to_ascii_lowercase());
        let mut source = start[..start.len() - self.rest.len()].to_owned();
        let (mut attributes, mut positions) = (Vec::new(), Vec::new());
        loop {
            let start = self.rest;
            let test =
                |name: &str, relation, value| AttributeTest { name: name.into(), relation, value };
            if self.eat("#") {
                attributes.push(test("id", Relation::Equals, self.identifier()?));
            } else if self.eat(".") {
                attributes.push(test("class", Relation::HasWord, self.identifier()?));
            } else if self.eat("[") {
                attributes.push(self.attribute()?);
            } else if self.eat(":") {
                positions.extend(self.pseudo_class()?);
                continue;
            } else {
                return Ok(Compound { combinator, name, attributes, positions, source });
            }
            source.push_str(&start[..start.len() - self.rest.len()]);
        }
    }

    fn identifier(&mut self) -> Result<String, Error> {
        let mut name = String::new();
        let continues = |c: char| !c.is_ascii() || c.is_ascii_alphanumeric() || "-_\\".contains(c);
        while self.rest.starts_with(continues) {
            name.extend(self.character());
        }
        if name.is_empty() { Err(Error::Syntax("a name is missing")) } else { Ok(name) }
    }

    /// One character, which may be escaped.
    fn character(&mut self) -> Option<char> {
        if !self.eat("\\") {
            return self.next();
        }
        let len = self.rest.bytes().take(6).take_while(u8::is_ascii_hexdigit).count();
        let (digits, rest) = self.rest.split_at(len);
        let Ok(code) = u32::from_str_radix(digits, 16) else { return self.next() };
        self.rest = rest.strip_prefix(' ').unwrap_or(rest);
        Some(char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER))
    }

    fn attribute(&mut self) -> Result<AttributeTest, Error> {
        let malformed = Error::Syntax("an attribute test has the form [name] or [name=\"value\"]");
        self.skip_blanks();
        let name = self.identifier()?.to_ascii_lowercase();
        self.skip_blanks();
        let relations = [
            ("=", Relation::Equals),
            ("~=", Relation::HasWord),
            ("|=", Relation::HasDashedPrefix),
            ("^=", Relation::StartsWith),
            ("$=", Relation::EndsWith),
            ("*=", Relation::Contains),
        ];
        let mut test = AttributeTest { name, relation: Relation::Present, value: String::new() };
        if let Some((_, relation)) = relations.into_iter().find(|sign| self.eat(sign.0)) {
            test.relation = relation;
            self.skip_blanks();
            match ["\"", "'"].into_iter().find(|quote| self.eat(quote)) {
                Some(quote) => {
                    while !self.eat(quote) {
                        test.value.push(self.character().ok_or(malformed.clone())?);
                    }
                }
                None => test.value = self.identifier()?,
            }
            self.skip_blanks();
        }
        if self.eat("]") { Ok(test) } else { Err(malformed) }
    }

    fn pseudo_class(&mut self) -> Result<Vec<Position>, Error> {
        let unsupported = Error::Syntax(
            "of pseudo-classes, only :first-, :last-, :only-, :nth- and :nth-last- with child or \
             of-type are supported",
        );
        let name = self.identifier().map_err(|_| unsupported.clone())?.to_ascii_lowercase();
        let (which, of_type) = match (name.strip_suffix("-child"), name.strip_suffix("-of-type")) {
            (Some(which), _) => (which, false),
            (_, Some(which)) => (which, true),
            _ => return Err(unsupported),
        };
        let ((step, offset), from_end): (_, &[bool]) = match which {
            "first" => ((0, 1), &[false]),
            "last" => ((0, 1), &[true]),
            "only" => ((0, 1), &[false, true]),
            "nth" => (self.formula()?, &[false]),
            "nth-last" => (self.formula()?, &[true]),
            _ => return Err(unsupported),
        };
        Ok(from_end.iter().map(|&from_end| Position { step, offset, of_type, from_end }).collect())
    }

    fn formula(&mut self) -> Result<(i32, i32), Error> {
        let parsed = self.rest.strip_prefix('(').and_then(|rest| {
            let (formula, rest) = rest.split_once(')')?;
            self.rest = rest;
            step_and_offset(&formula.replace(' ', "").to_ascii_lowercase())
        });
        parsed.ok_or(Error::Syntax("a position has the form (3), (2n+1), (odd) or (even)"))
    }
}

fn step_and_offset(formula: &str) -> Option<(i32, i32)> {
    let (step, offset) = match formula {
        "odd" => ("2", "1"),
        "even" => ("2", "0"),
        _ => formula.split_once('n').unwrap_or(("0", formula)),
    };
    let step = match step {
        "" | "+" => 1,
        "-" => -1,
        step => step.parse().ok()?,
    };
    Some((step, if offset.is_empty() && !formula.is_empty() { 0 } else { offset.parse().ok()? }))
}
