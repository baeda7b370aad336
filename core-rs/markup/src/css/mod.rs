//! CSS selectors, split into what one tag decides and what only the tree can.

mod parse;
mod select;
mod test;

pub(crate) use parse::parse;
pub(crate) use select::Matcher;
pub(crate) use test::{AttributeTest, Operator, Test, is_named};

/// Elements that a browser makes although the page has no tag for them.
const IMPLIED: [&str; 5] = ["html", "head", "body", "tbody", "colgroup"];

/// The tests of all the selectors on one page, each once.
#[derive(Default)]
pub(crate) struct Tests {
    pub all: Vec<Test>,
    /// The spelling of each test.
    pub spellings: Vec<String>,
    /// Each different compound that tests attributes, those inside `:not` and `:is` too.
    pub guesses: Vec<String>,
}

/// Compounds with the combinator before each. In `:has` the first combinator counts too.
#[derive(Debug)]
pub(crate) struct Complex(pub Vec<(Combinator, Compound)>);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Combinator {
    Descendant,
    Child,
    NextSibling,
    LaterSibling,
}

/// What is asked of one element.
#[derive(Debug)]
pub(crate) struct Compound {
    /// What its own tag decides, as an index into [`Tests`].
    pub test: usize,
    pub conditions: Vec<Condition>,
}

/// What depends on the element's place in the tree.
#[derive(Debug)]
pub(crate) enum Condition {
    /// Its position among its siblings is `step × n + offset`, for some n from 0.
    Nth {
        step: i32,
        offset: i32,
        of_type: bool,
        from_end: bool,
    },
    Root,
    /// `:any`: it is the row that the prover chooses.
    Chosen,
    Is(Vec<Complex>),
    Not(Vec<Complex>),
    Has(Vec<Complex>),
}

impl Complex {
    /// The test whose first element holds all that the answer depends on. `None` if that takes the
    /// whole document.
    pub fn anchor(&self, tests: &Tests) -> Option<usize> {
        let first = &self.0[0].1;
        let may_be_implied =
            IMPLIED.iter().any(|name| tests.all[first.test].passes(name.as_bytes(), &|_| None));
        let stays_inside = self.0.get(1).is_none_or(|(combinator, _)| combinator.goes_down());
        let is_enough = first.conditions.is_empty() && stays_inside && !self.looks_up();
        (is_enough && !may_be_implied).then_some(first.test)
    }

    /// Its steps up to the one with `:any`.
    pub fn row(&self) -> Option<&[(Combinator, Compound)]> {
        let is_row = |compound: &Compound| {
            compound.conditions.iter().any(|it| matches!(it, Condition::Chosen))
        };
        self.0.iter().position(|(_, compound)| is_row(compound)).map(|last| &self.0[..=last])
    }

    /// It without its last step, and likewise each alternative of that step. None is empty.
    pub fn containers(&self) -> Vec<&[(Combinator, Compound)]> {
        let Some(((_, last), own)) = self.0.split_last() else { return Vec::new() };
        let lists = last.conditions.iter().filter(|it| matches!(it, Condition::Is(_)));
        let inner = lists.flat_map(Condition::selectors).flat_map(Self::containers);
        inner.chain((!own.is_empty()).then_some(own)).collect()
    }

    /// Adds the tests that this uses, in order, to those that are not yet in `used`.
    pub fn collect_tests(&self, used: &mut Vec<usize>) {
        for (_, compound) in &self.0 {
            if !used.contains(&compound.test) {
                used.push(compound.test);
            }
            let inner = compound.conditions.iter().flat_map(Condition::selectors);
            inner.for_each(|selector| selector.collect_tests(used));
        }
    }

    /// Whether an inner selector can climb out of the anchor, as `:not(.old *)` does.
    fn looks_up(&self) -> bool {
        let mut conditions = self.0.iter().flat_map(|(_, compound)| &compound.conditions);
        conditions.any(|condition| {
            let is_relative = matches!(condition, Condition::Has(_));
            let mut inner = condition.selectors().iter();
            inner.any(|inner| inner.looks_up() || (!is_relative && inner.0.len() > 1))
        })
    }
}

impl Combinator {
    fn goes_down(self) -> bool {
        matches!(self, Self::Descendant | Self::Child)
    }
}

impl Condition {
    fn selectors(&self) -> &[Complex] {
        match self {
            Self::Is(inner) | Self::Not(inner) | Self::Has(inner) => inner,
            Self::Nth { .. } | Self::Root | Self::Chosen => &[],
        }
    }
}
