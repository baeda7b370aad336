//! Reads a CSS selector from the tokens of `cssparser`.

use cssparser::{ParseError, Parser, Token};

use super::{
    AttributeTest, Combinator, Complex, Compound, Condition, Operator, Test, Tests, is_named,
};
use crate::Error;
use crate::charset::{Decoding, Language};

const MAX_COMPOUNDS: usize = 64;
const MAX_DEPTH: usize = 4;

const MALFORMED: Error = Error::Syntax(
    "this is not a CSS selector. Write an id or a class with unusual characters as `[id=\"1:a\"]`",
);

const ONE_ROW: Error =
    Error::Syntax("`:any` stands once in a selector, outside parentheses and lists");

/// HTML compares the values of these attributes without regard to case.
const CASELESS: &str = "accept accept-charset align alink axis bgcolor charset checked clear codetype \
    color compact declare defer dir direction disabled enctype face frame hreflang http-equiv lang \
    language link media method multiple nohref noresize noshade nowrap readonly rel rev rules scope \
    scrolling selected shape target text type valign valuetype vlink";

/// Parses `css` for a page that is read as `reading`, and adds its tests to `tests`.
pub(crate) fn parse(css: &str, tests: &mut Tests, reading: &Decoding) -> Result<Complex, Error> {
    let mut reader = Reader { tests, reading, compounds: 0, depth: 0, has_row: false };
    let mut list = reader.list(&mut Parser::new(css), false)?;
    if list.len() == 1 {
        return Ok(reader.register(list.remove(0)));
    }
    if reader.has_row {
        return Err(ONE_ROW);
    }
    let mut either = Draft { spelling: css.into(), ..Draft::default() };
    reader.add_alternatives(&mut either, list, false);
    Ok(reader.register(vec![(Combinator::Descendant, either)]))
}

/// A compound whose test is not yet registered, since it may become a part of another.
#[derive(Default)]
struct Draft {
    tests: Vec<Test>,
    conditions: Vec<Condition>,
    /// Of the tests alone.
    spelling: String,
}

type Drafts = Vec<(Combinator, Draft)>;

struct Reader<'a> {
    tests: &'a mut Tests,
    reading: &'a Decoding,
    compounds: usize,
    depth: usize,
    has_row: bool,
}

impl Reader<'_> {
    fn register(&mut self, drafts: Drafts) -> Complex {
        let compounds =
            drafts.into_iter().map(|(combinator, Draft { tests, conditions, spelling })| {
                let test = Test::All(tests);
                let known = self.tests.all.iter().position(|known| *known == test);
                let test = known.unwrap_or_else(|| {
                    self.tests.all.push(test);
                    self.tests.spellings.push(spelling);
                    self.tests.all.len() - 1
                });
                (combinator, Compound { test, conditions })
            });
        Complex(compounds.collect())
    }

    fn list(&mut self, input: &mut Parser, is_relative: bool) -> Result<Vec<Drafts>, Error> {
        let (mut list, mut drafts) = (Vec::new(), Drafts::new());
        loop {
            let explicit = combinator(input);
            if explicit.is_some() && drafts.is_empty() && !is_relative {
                return Err(MALFORMED);
            }
            input.skip_whitespace();
            drafts.push((explicit.unwrap_or(Combinator::Descendant), self.compound(input)?));
            if input.try_parse(Parser::expect_comma).is_ok() {
                list.push(std::mem::take(&mut drafts));
            } else if input.is_exhausted() {
                list.push(drafts);
                return Ok(list);
            }
        }
    }

    fn compound(&mut self, input: &mut Parser) -> Result<Draft, Error> {
        self.compounds += 1;
        if self.compounds > MAX_COMPOUNDS {
            return Err(Error::Syntax("a CSS selector has at most 64 compounds"));
        }
        let (mut draft, start) = (Draft::default(), input.position());
        loop {
            let (before, is_first) = (input.state(), input.position() == start);
            let tests = draft.tests.len();
            match input.next_including_whitespace().cloned() {
                Ok(Token::Ident(name)) if is_first => {
                    let in_any_namespace = self.reading.language == Language::Xml;
                    draft.tests.push(Test::Name { name: self.name(&name)?, in_any_namespace });
                }
                Ok(Token::Delim('*')) if is_first => {}
                Ok(Token::IDHash(id)) => {
                    draft.tests.push(self.test("id", Operator::Equals, &id, false)?)
                }
                Ok(Token::Delim('.')) => match input.next_including_whitespace() {
                    Ok(Token::Ident(class)) => {
                        draft.tests.push(self.test("class", Operator::HasWord, class, false)?);
                    }
                    _ => return Err(MALFORMED),
                },
                Ok(Token::SquareBracketBlock) => {
                    draft.tests.push(nested(input, |it| self.attribute(it))?)
                }
                Ok(Token::Colon) => self.pseudo_class(input, &mut draft)?,
                Ok(Token::WhiteSpace(_) | Token::Comma | Token::Delim('>' | '+' | '~'))
                | Err(_)
                    if !is_first =>
                {
                    input.reset(&before);
                    break;
                }
                _ => return Err(MALFORMED),
            }
            if draft.tests.len() > tests {
                draft.spelling.push_str(input.slice_from(before.position()));
            }
        }
        let is_guess = draft.tests.iter().any(Test::reads_attributes);
        if is_guess && !self.tests.guesses.contains(&draft.spelling) {
            self.tests.guesses.push(draft.spelling.clone());
        }
        Ok(draft)
    }

    fn attribute(&self, input: &mut Parser) -> Result<Test, Error> {
        let name = input.expect_ident_cloned().map_err(|_| MALFORMED)?;
        let Ok(token) = input.next().cloned() else {
            return self.test(&name, Operator::Present, "", false);
        };
        let value = input.expect_ident_or_string().cloned().map_err(|_| {
            Error::Syntax("put the value of an attribute in quotes, as in `[data-id=\"7\"]`")
        })?;
        let ignores_case = input.try_parse(|input| input.expect_ident_matching("i")).is_ok();
        let test = |operator, value: &str| self.test(&name, operator, value, ignores_case);
        // Each test is a guess whose result the verifier sees. With these it could spell out a token.
        let may_guess_a_part = name.eq_ignore_ascii_case("class");
        match token {
            Token::Delim('=') => test(Operator::Equals, &value),
            Token::IncludeMatch => test(Operator::HasWord, &value),
            Token::DashMatch if may_guess_a_part || name.eq_ignore_ascii_case("lang") => {
                let longer = test(Operator::StartsWith, &format!("{value}-"))?;
                Ok(Test::Any(vec![test(Operator::Equals, &value)?, longer]))
            }
            Token::PrefixMatch if may_guess_a_part => test(Operator::StartsWith, &value),
            Token::SuffixMatch if may_guess_a_part => test(Operator::EndsWith, &value),
            Token::SubstringMatch if may_guess_a_part => test(Operator::Contains, &value),
            Token::DashMatch | Token::PrefixMatch | Token::SuffixMatch | Token::SubstringMatch => {
                Err(Error::Syntax(
                    "`^=`, `$=`, `*=` and `|=` work only on `class`, since they could spell out a \
                     secret. Compare the whole value with `=`",
                ))
            }
            _ => Err(MALFORMED),
        }
    }

    fn test(
        &self,
        name: &str,
        operator: Operator,
        value: &str,
        ignores_case: bool,
    ) -> Result<Test, Error> {
        let (name, mut value) = (self.name(name)?, self.reading.encode(value)?);
        let is_impossible = match operator {
            Operator::Present | Operator::Equals => false,
            Operator::HasWord => value.is_empty() || value.iter().any(u8::is_ascii_whitespace),
            _ => value.is_empty(),
        };
        if is_impossible {
            return Err(Error::Syntax(
                "no attribute can match an empty part, or a word with a space",
            ));
        }
        let is_html = self.reading.language == Language::Html;
        let ignores_case = ignores_case || (is_html && is_named(&name, CASELESS));
        if ignores_case {
            value.make_ascii_lowercase();
        }
        Ok(Test::Attribute(AttributeTest { name, operator, value, ignores_case }))
    }

    fn name(&self, name: &str) -> Result<Vec<u8>, Error> {
        // The circuits rely on this: a match of a name cannot run past the name's end.
        if name.contains(|c: char| c.is_ascii_whitespace() || "/>=".contains(c)) {
            return Err(Error::Syntax(
                "no tag or attribute has a blank, `/`, `>` or `=` in its name",
            ));
        }
        match self.reading.language {
            Language::Html => self.reading.encode(&name.to_ascii_lowercase()),
            _ => self.reading.encode(name),
        }
    }

    fn pseudo_class(&mut self, input: &mut Parser, draft: &mut Draft) -> Result<(), Error> {
        const UNKNOWN: Error = Error::Syntax(
            "the pseudo-classes are `:not`, `:is`, `:where`, `:has`, `:root`, `:any`, and `:first-`, `:last-`, \
             `:only-`, `:nth-` and `:nth-last-` with `child` or `of-type`. To find text, use `text:`",
        );
        let start = input.position();
        let (name, has_arguments) = match input.next_including_whitespace() {
            Ok(Token::Ident(name)) => (name.to_ascii_lowercase(), false),
            Ok(Token::Function(name)) => (name.to_ascii_lowercase(), true),
            _ => return Err(UNKNOWN),
        };
        let of_type = name.ends_with("-of-type");
        let nth = |(step, offset), from_end| Condition::Nth { step, offset, of_type, from_end };
        let position = name.strip_suffix("-of-type").or(name.strip_suffix("-child"));
        match (position, name.as_str(), has_arguments) {
            (Some("first"), _, false) => draft.conditions.push(nth((0, 1), false)),
            (Some("last"), _, false) => draft.conditions.push(nth((0, 1), true)),
            (Some("only"), _, false) => {
                draft.conditions.extend([nth((0, 1), false), nth((0, 1), true)])
            }
            (Some(kind @ ("nth" | "nth-last")), _, true) => {
                let formula =
                    nested(input, |input| cssparser::parse_nth(input).map_err(|_| MALFORMED))?;
                draft.conditions.push(nth(formula, kind == "nth-last"));
            }
            (_, "root", false) => draft.conditions.push(Condition::Root),
            // A selector's reader finds its row by this spelling.
            (_, "any", _) if input.slice_from(start) != "any" => return Err(UNKNOWN),
            (_, "any", false) if self.depth == 0 && !std::mem::replace(&mut self.has_row, true) => {
                draft.conditions.push(Condition::Chosen);
            }
            (_, "any", _) => return Err(ONE_ROW),
            (_, "has", true) => {
                let list = self.inner(input, true)?;
                let list = list.into_iter().map(|drafts| self.register(drafts));
                draft.conditions.push(Condition::Has(list.collect()));
            }
            (_, "not" | "is" | "where", true) => {
                let list = self.inner(input, false)?;
                self.add_alternatives(draft, list, name == "not");
            }
            _ => return Err(UNKNOWN),
        }
        Ok(())
    }

    fn inner(&mut self, input: &mut Parser, is_relative: bool) -> Result<Vec<Drafts>, Error> {
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            return Err(Error::Syntax("`:not`, `:is` and `:has` nest at most 4 deep"));
        }
        let list = nested(input, |input| self.list(input, is_relative))?;
        self.depth -= 1;
        Ok(list)
    }

    /// Alternatives that the tag decides by itself become a part of the draft's own test.
    fn add_alternatives(&mut self, draft: &mut Draft, list: Vec<Drafts>, is_negated: bool) {
        if list
            .iter()
            .all(|drafts| matches!(&drafts[..], [(_, only)] if only.conditions.is_empty()))
        {
            let any =
                Test::Any(list.into_iter().flatten().map(|(_, it)| Test::All(it.tests)).collect());
            draft.tests.push(if is_negated { Test::Not(any.into()) } else { any });
        } else {
            let list = list.into_iter().map(|drafts| self.register(drafts)).collect();
            draft.conditions.push(if is_negated {
                Condition::Not(list)
            } else {
                Condition::Is(list)
            });
        }
    }
}

fn combinator(input: &mut Parser) -> Option<Combinator> {
    let found = input.try_parse(|input| match input.next() {
        Ok(Token::Delim('>')) => Ok(Combinator::Child),
        Ok(Token::Delim('+')) => Ok(Combinator::NextSibling),
        Ok(Token::Delim('~')) => Ok(Combinator::LaterSibling),
        _ => Err(()),
    });
    found.ok()
}

/// Reads all of the block that was just opened.
fn nested<T>(
    input: &mut Parser,
    read: impl FnOnce(&mut Parser) -> Result<T, Error>,
) -> Result<T, Error> {
    let result = input.parse_nested_block(|input| read(input).map_err(ParseError::<Error>::custom));
    result.map_err(|error| match error.kind {
        cssparser::ParseErrorKind::Custom(error) => error,
        cssparser::ParseErrorKind::Basic(_) => MALFORMED,
    })
}
