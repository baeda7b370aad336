//! Follows names, indexes and filters through hidden JSON.

use std::cell::Cell;

use jurat_circuits::stream::{Signal, Step};
use jurat_claims::Decimal;
use jurat_selectors::{self as path, Comparison, Filter, Literal};

use super::compare::{Comparer, Order, digits};
use super::lexer::Lexeme;

/// Says at each byte which values start there, and which elements pass.
pub struct Follower<'a, 'l> {
    step: &'a Step,
    lexeme: &'l Lexeme<'a>,
    comparer: Comparer<'a, 'l>,
    parts: Cell<usize>,
}

/// The children of the container that is searched: its elements, or its members' values.
#[derive(Clone, Copy)]
pub struct Children<'a> {
    /// The first byte of one.
    pub starts: Signal<'a>,
    /// The comma or the bracket after one.
    pub ends: Signal<'a>,
    pub is_array: Signal<'a>,
}

/// A filter's number, whose exponent was bounded when its search was made.
pub fn number(written: &str) -> Option<Decimal> {
    written.parse().ok()
}

/// The most bytes or digits in anything that a step compares with.
pub fn longest(step: &path::Step) -> usize {
    match step {
        path::Step::Name(name) | path::Step::Descendant(name) => name.len(),
        path::Step::Filter(filter) => longest_in(filter),
        _ => 0,
    }
}

fn longest_in(filter: &Filter) -> usize {
    let of_key = |key: &[path::Step]| key.iter().map(longest).max().unwrap_or(0);
    match filter {
        Filter::Compare(key, _, Literal::String(text)) => of_key(key).max(text.len()),
        Filter::Compare(key, _, Literal::Number(written)) => {
            of_key(key).max(number(written).map_or(usize::MAX, |number| digits(&number).1.len()))
        }
        Filter::Compare(key, ..) | Filter::Has(key) => of_key(key),
        Filter::Not(inner) => longest_in(inner),
        Filter::All(parts) | Filter::Any(parts) => parts.iter().map(longest_in).max().unwrap_or(0),
    }
}

impl<'a, 'l> Follower<'a, 'l> {
    pub fn new(step: &'a Step, lexeme: &'l Lexeme<'a>, longest: usize) -> Self {
        Self { step, lexeme, comparer: Comparer::new(step, lexeme, longest), parts: Cell::new(0) }
    }

    /// Runs `logic` with registers of its own. They are the same at each byte.
    fn fresh<T>(&self, logic: impl FnOnce() -> T) -> T {
        self.step.part(("path", self.parts.replace(self.parts.get() + 1)), logic)
    }

    /// The opening bracket of the container that is searched.
    pub fn root(&self) -> Signal<'a> {
        self.lexeme.opens & self.lexeme.at(0)
    }

    /// The first byte of the value that follows a byte with `after`, unless a bracket closes first.
    fn next_value(&self, after: Signal<'a>) -> Signal<'a> {
        self.fresh(|| {
            self.step.seen("due", after, self.lexeme.is_solid);
            self.step.get("due") & (self.lexeme.is_solid ^ self.lexeme.closes)
        })
    }

    /// The colon after a key that is `name`, where the key lies `inside`.
    fn key(&self, name: &str, inside: Signal<'a>) -> Signal<'a> {
        let (step, lexeme, order) =
            (self.step, self.lexeme, self.comparer.string(name.as_bytes(), false));
        self.fresh(|| {
            let held = |register, now: Signal<'a>| {
                step.flag(register, lexeme.closes_string & now, lexeme.is_solid);
                step.get(register)
            };
            let is_used = lexeme.is_colon & inside;
            if !name.is_ascii() {
                self.comparer.rely_on(
                    &Order { is_unsure: held("unsure", order.is_unsure), ..order },
                    is_used,
                );
            }
            is_used & held("is named", order.is_equal)
        })
    }

    /// The first byte of a member with this name, at any depth.
    pub fn descendant(&self, name: &str) -> Signal<'a> {
        self.next_value(self.key(name, self.step.constant(true)))
    }

    /// The first byte of what `key` leads to, from a value whose first byte has `starts` and lies in
    /// `level` brackets.
    pub fn follow(&self, starts: Signal<'a>, level: usize, key: &[path::Step]) -> Signal<'a> {
        key.iter()
            .zip(level + 1..)
            .fold(starts, |starts, (step, level)| self.fresh(|| self.child(starts, level, step)))
    }

    fn child(&self, parent: Signal<'a>, level: usize, name_or_index: &path::Step) -> Signal<'a> {
        let (step, lexeme) = (self.step, self.lexeme);
        let is_name = matches!(name_or_index, path::Step::Name(_));
        let enters = parent & lexeme.byte.is(if is_name { b'{' } else { b'[' });
        let is_inside = step.get("inside") & lexeme.at(level);
        step.set("inside", step.get("inside") ^ enters ^ (is_inside & lexeme.closes));
        let index = match name_or_index {
            path::Step::Name(name) => return self.next_value(self.key(name, is_inside)),
            path::Step::Index(index) => *index as usize,
            _ => unreachable!("a key holds only names and indexes"),
        };
        let starts = self.next_value(enters ^ (is_inside & lexeme.separates));
        let count = step.get_word("count", (usize::BITS - index.leading_zeros()) as usize);
        let is_own = starts & step.equals(&count, index) & !step.get("passed");
        step.flag("passed", is_own, enters);
        step.set_word(
            "count",
            step.count(&count, starts, step.constant(false)).0.into_iter().map(|bit| bit & !enters),
        );
        is_own
    }

    pub fn children(&self) -> Children<'a> {
        let (step, lexeme, is_top) = (self.step, self.lexeme, self.lexeme.at(1));
        self.fresh(|| {
            let enters_array = self.root() & lexeme.byte.is(b'[');
            let is_array = step.flag("array", enters_array, step.constant(false));
            let starts = self.next_value(
                enters_array ^ (is_top & is_array.select(lexeme.separates, lexeme.is_colon)),
            );
            let ends = step.get("in child") & is_top & (lexeme.separates ^ lexeme.closes);
            step.flag("in child", starts, ends);
            Children { starts, ends, is_array }
        })
    }

    /// Whether a child passes `filter`. It holds at the child's end.
    pub fn passes(&self, children: Children<'a>, filter: &Filter) -> Signal<'a> {
        let step = self.step;
        let in_this_child = |found| self.fresh(|| step.seen("found", found, children.starts));
        match filter {
            Filter::Not(inner) => !self.passes(children, inner),
            Filter::All(parts) => step.all(parts.iter().map(|part| self.passes(children, part))),
            Filter::Any(parts) => step.any(parts.iter().map(|part| self.passes(children, part))),
            Filter::Has(key) => in_this_child(self.follow(children.starts, 1, key)),
            Filter::Compare(key, comparison, literal) => {
                let holds = in_this_child(self.holds(
                    self.follow(children.starts, 1, key),
                    *comparison,
                    literal,
                ));
                if *comparison == Comparison::NotEqual { !holds } else { holds }
            }
        }
    }

    /// A pulse if the value that `starts` has the literal's type and compares so. For `!=` it is `==`.
    fn holds(&self, starts: Signal<'a>, comparison: Comparison, literal: &Literal) -> Signal<'a> {
        let (lexeme, byte) = (self.lexeme, &self.lexeme.byte);
        let needs_order = !matches!(comparison, Comparison::Equal | Comparison::NotEqual);
        let (has_type, ends, order) = match literal {
            Literal::Bool(_) | Literal::Null => {
                return starts & byte.is(literal.to_string().as_bytes()[0]);
            }
            Literal::String(text) => (
                lexeme.opens_string,
                lexeme.closes_string,
                self.comparer.string(text.as_bytes(), needs_order),
            ),
            Literal::Number(written) => {
                let order =
                    self.comparer.number(&number(written).expect("a search checks its numbers"));
                (lexeme.is_digit ^ byte.is(b'-'), lexeme.is_between, order)
            }
        };
        let is_settled = self.fresh(|| {
            let is_settled = self.step.get("comparing") & ends;
            self.step
                .set("comparing", self.step.get("comparing") ^ is_settled ^ (starts & has_type));
            is_settled
        });
        self.comparer.rely_on(&order, is_settled);
        is_settled
            & match comparison {
                Comparison::Equal | Comparison::NotEqual => order.is_equal,
                Comparison::Less => order.is_less,
                Comparison::AtLeast => !order.is_less,
                Comparison::AtMost => order.is_less ^ order.is_equal,
                Comparison::Greater => !(order.is_less ^ order.is_equal),
            }
    }
}
