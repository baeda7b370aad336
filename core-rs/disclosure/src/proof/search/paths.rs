//! Follows names, indexes and filters through hidden JSON.

use std::cell::{Cell, RefCell};

use jurat_circuits::stream::{Signal, Step};
use jurat_claims::selectors::{Filter, Literal, PathStep};
use jurat_claims::{Date, Decimal};

use super::compare::{Comparer, Order, digits};
use super::faults::UNREADABLE;
use super::lexer::Lexeme;
use jurat_claims::Op;

/// Says at each byte which values start there, and which elements pass.
pub struct Follower<'a, 'l> {
    step: &'a Step,
    lexeme: &'l Lexeme<'a>,
    comparer: Comparer<'a, 'l>,
    parts: Cell<usize>,
    /// Signals that several keys share.
    known: RefCell<Vec<(Shared, Signal<'a>)>>,
}

#[derive(PartialEq)]
enum Shared {
    MemberStarts,
    Named(String),
    /// In the object, or else the array, that a key leads to from so many brackets.
    Inside(usize, Vec<PathStep>, bool),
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

/// What the strings and numbers of a search are compared with.
#[derive(Default)]
pub struct Literals {
    /// The most bytes or digits in one.
    pub longest: usize,
    /// How many there are.
    pub count: usize,
    /// One holds other than printable ASCII.
    pub needs_unicode: bool,
}

impl Literals {
    pub fn add_steps<'s>(&mut self, steps: impl IntoIterator<Item = &'s PathStep>) {
        for step in steps {
            match step {
                PathStep::Name(name) | PathStep::Descendant(name) => self.add_text(name),
                PathStep::Filter(filter) => self.add_filter(filter),
                _ => {}
            }
        }
    }

    pub fn add_filter(&mut self, filter: &Filter) {
        match filter {
            Filter::Not(inner) => self.add_filter(inner),
            Filter::All(parts) | Filter::Any(parts) => {
                parts.iter().for_each(|part| self.add_filter(part))
            }
            Filter::Has(key) => self.add_steps(key),
            Filter::Compare(key, _, literal) => {
                self.add_steps(key);
                match literal {
                    Literal::String(text) => self.add_text(text),
                    Literal::Number(written) => {
                        let len =
                            number(written).map_or(usize::MAX, |number| digits(&number).1.len());
                        self.longest = self.longest.max(len);
                        self.count += 1;
                    }
                    Literal::Bool(_) | Literal::Null => {}
                }
            }
        }
    }

    fn add_text(&mut self, text: &str) {
        self.longest = self.longest.max(text.len());
        self.count += 1;
        self.needs_unicode |= !text.bytes().all(|byte| (b' '..=b'~').contains(&byte));
    }
}

impl<'a, 'l> Follower<'a, 'l> {
    pub fn new(step: &'a Step, lexeme: &'l Lexeme<'a>, longest: usize) -> Self {
        Self {
            step,
            lexeme,
            comparer: Comparer::new(step, lexeme, longest),
            parts: Cell::new(0),
            known: RefCell::default(),
        }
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

    fn once(&self, name: Shared, logic: impl FnOnce() -> Signal<'a>) -> Signal<'a> {
        let known =
            self.known.borrow().iter().find(|(own, _)| *own == name).map(|(_, signal)| *signal);
        known.unwrap_or_else(|| {
            let signal = self.fresh(logic);
            self.known.borrow_mut().push((name, signal));
            signal
        })
    }

    /// The first byte of the value of a member with this name, where that lies `inside`.
    fn member(&self, name: &str, inside: Signal<'a>) -> Signal<'a> {
        let (step, lexeme) = (self.step, self.lexeme);
        let order = self.comparer.string(name.as_bytes(), false);
        let starts = self.once(Shared::MemberStarts, || self.next_value(lexeme.is_colon)) & inside;
        // It lasts from a string's end, over a colon, to whatever comes next.
        let held = |now: Signal<'a>| {
            step.flag("held", lexeme.closes_string & now, lexeme.is_solid ^ lexeme.is_colon);
            step.get("held")
        };
        if !name.is_ascii() {
            self.comparer.rely_on(
                &Order { is_unsure: self.fresh(|| held(order.is_unsure)), ..order },
                starts,
            );
        }
        starts & self.once(Shared::Named(name.into()), || held(order.is_equal))
    }

    /// The first byte of a member with this name, at any depth.
    pub fn descendant(&self, name: &str) -> Signal<'a> {
        self.member(name, self.step.constant(true))
    }

    /// The first byte of what `key` leads to, from the container at `level` 0, or from its children at
    /// `level` 1. Their first bytes have `starts`.
    pub fn follow(&self, starts: Signal<'a>, level: usize, key: &[PathStep]) -> Signal<'a> {
        let (step, lexeme) = (self.step, self.lexeme);
        key.iter().enumerate().fold(starts, |parent, (at, name_or_index)| {
            let is_name = matches!(name_or_index, PathStep::Name(_));
            let enters = parent & lexeme.byte.is(if is_name { b'{' } else { b'[' });
            let is_inside = self.once(Shared::Inside(level, key[..at].into(), is_name), || {
                let is_inside = step.get("inside") & lexeme.at(level + at + 1);
                step.set("inside", step.get("inside") ^ enters ^ (is_inside & lexeme.closes));
                is_inside
            });
            match name_or_index {
                PathStep::Name(name) => self.member(name, is_inside),
                PathStep::Index(index) => {
                    self.fresh(|| self.element(*index as usize, enters, is_inside))
                }
                _ => unreachable!("a key holds only names and indexes"),
            }
        })
    }

    fn element(&self, index: usize, enters: Signal<'a>, is_inside: Signal<'a>) -> Signal<'a> {
        let step = self.step;
        let starts = self.next_value(enters ^ (is_inside & self.lexeme.separates));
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

    /// Whether a child passes `filter`. It holds at the child's end. If it `is_strict`, as for a total, the
    /// proof fails unless each child has each key, with a value that can be compared.
    pub fn passes(&self, children: Children<'a>, filter: &Filter, is_strict: bool) -> Signal<'a> {
        let step = self.step;
        let in_this_child = |found| self.fresh(|| step.seen("found", found, children.starts));
        match filter {
            Filter::Not(inner) => !self.passes(children, inner, is_strict),
            Filter::All(parts) => {
                step.all(parts.iter().map(|part| self.passes(children, part, is_strict)))
            }
            Filter::Any(parts) => {
                step.any(parts.iter().map(|part| self.passes(children, part, is_strict)))
            }
            Filter::Has(key) => in_this_child(self.follow(children.starts, 1, key)),
            Filter::Compare(key, comparison, literal) => {
                let starts = self.follow(children.starts, 1, key);
                if is_strict {
                    let is_readable =
                        in_this_child(starts & self.can_compare(*comparison, literal));
                    step.forbid(UNREADABLE, children.ends & !is_readable);
                }
                let holds = in_this_child(self.holds(starts, *comparison, literal, is_strict));
                if *comparison == Op::Ne { !holds } else { holds }
            }
        }
    }

    /// Whether a value with this first byte has the literal's type. `null` differs from anything, and is
    /// neither less nor greater.
    fn can_compare(&self, comparison: Op, literal: &Literal) -> Signal<'a> {
        let (lexeme, byte) = (self.lexeme, &self.lexeme.byte);
        let is_own = match literal {
            Literal::Null => return self.step.constant(true),
            Literal::Bool(_) => byte.is_in(*b"tf"),
            Literal::String(_) => lexeme.opens_string,
            Literal::Number(_) => lexeme.is_digit ^ byte.is(b'-'),
        };
        let takes_null = matches!(comparison, Op::Eq | Op::Ne);
        is_own ^ (byte.is(b'n') & self.step.constant(takes_null))
    }

    /// A pulse if the value that `starts` has the literal's type and compares so. For `!=` it is `==`.
    fn holds(
        &self,
        starts: Signal<'a>,
        comparison: Op,
        literal: &Literal,
        is_strict: bool,
    ) -> Signal<'a> {
        let (lexeme, byte) = (self.lexeme, &self.lexeme.byte);
        let needs_order = !matches!(comparison, Op::Eq | Op::Ne);
        let (has_type, ends, order) = match literal {
            Literal::Bool(_) | Literal::Null => {
                return starts & byte.is(literal.to_string().as_bytes()[0]);
            }
            Literal::String(day) if is_strict && day.parse::<Date>().is_ok() => {
                (lexeme.opens_string, lexeme.closes_string, self.comparer.day(day.as_bytes()))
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
                Op::Eq | Op::Ne => order.is_equal,
                Op::Lt => order.is_less,
                Op::Ge => !order.is_less,
                Op::Le => order.is_less ^ order.is_equal,
                Op::Gt => !(order.is_less ^ order.is_equal),
                _ => unreachable!("the parser of filters takes no other operator"),
            }
    }
}
