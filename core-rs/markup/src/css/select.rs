//! Runs a selector on a tree of which only the start may be known.
//!
//! An open element can still get children and its last child siblings, so a match may be in doubt. The
//! answer stands once the first element that may match is sure to.

use std::cell::{Cell, RefCell};
use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::rc::Rc;

use super::{Combinator, Complex, Compound, Condition};
use crate::Error;
use crate::tree::Tree;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Truth {
    No,
    Maybe,
    Yes,
}

/// Elements that do or may match, in the document's order.
type Matches = Vec<(usize, Truth)>;

/// Runs the selectors of one tree.
pub(crate) struct Matcher<'a> {
    tree: &'a Tree,
    /// The elements that can match: the anchor with all it holds, or the whole document.
    scope: Range<usize>,
    /// Whether an element passes a test.
    passes: &'a dyn Fn(usize, usize) -> bool,
    /// For each test, the elements that pass it. Many selectors start alike.
    passing: RefCell<HashMap<usize, Rc<[usize]>>>,
    /// How many more elements may be looked at. `:has` could otherwise take quadratic time.
    work_left: &'a Cell<usize>,
    /// The element that `:any` stands for. Until one is chosen, it stands for all.
    pub chosen: Cell<Option<usize>>,
}

/// The tree as it was after `tags` tags.
struct Moment<'a> {
    matcher: &'a Matcher<'a>,
    tags: usize,
    /// The end of the elements that exist.
    end: usize,
    /// The matches of each selector inside `:is` or `:not`, by its address.
    inner: RefCell<HashMap<*const Complex, Rc<Matches>>>,
}

impl<'a> Matcher<'a> {
    /// What the selectors of a page may spend together.
    pub const WORK: usize = 1 << 27;

    pub fn new(
        tree: &'a Tree,
        scope: Range<usize>,
        passes: &'a dyn Fn(usize, usize) -> bool,
        work_left: &'a Cell<usize>,
    ) -> Self {
        let (passing, chosen) = Default::default();
        Self { tree, scope, passes, passing, work_left, chosen }
    }

    /// The first match, if no tag after the first `tags` can change it.
    pub fn first(&self, selector: &Complex, tags: usize) -> Result<Option<usize>, Error> {
        let first = self.select(&selector.0, tags)?.first().copied();
        Ok(first.filter(|(_, truth)| *truth == Truth::Yes).map(|(element, _)| element))
    }

    /// The elements that are sure to match these steps after `tags` tags.
    pub fn all(&self, steps: &[(Combinator, Compound)], tags: usize) -> Result<Vec<usize>, Error> {
        let sure = self.select(steps, tags)?.into_iter().filter(|(_, truth)| *truth == Truth::Yes);
        Ok(sure.map(|(element, _)| element).collect())
    }

    /// Lets `:any` stand for the match of these selectors' row that has this index, and returns it. It is 0,
    /// which matches nothing, if they have no row or too few.
    pub fn choose_row<'s>(
        &self,
        mut selectors: impl Iterator<Item = &'s Complex>,
        index: usize,
        tags: usize,
    ) -> Result<usize, Error> {
        let rows =
            selectors.find_map(Complex::row).map(|steps| self.all(steps, tags)).transpose()?;
        let row = rows.and_then(|rows| rows.get(index).copied()).unwrap_or(0);
        self.chosen.set(Some(row));
        Ok(row)
    }

    /// The elements that pass a test, in order.
    pub fn passing(&self, test: usize) -> Rc<[usize]> {
        let find = || {
            let scope = self.scope.clone().take_while(|_| self.spend());
            scope.filter(|&element| (self.passes)(element, test)).collect()
        };
        self.passing.borrow_mut().entry(test).or_insert_with(find).clone()
    }

    fn select(&self, steps: &[(Combinator, Compound)], tags: usize) -> Result<Matches, Error> {
        let end = self.tree.len_after(tags).min(self.scope.end);
        let matches = Moment { matcher: self, tags, end, inner: RefCell::default() }.select(steps);
        match self.work_left.get() {
            0 => Err(Error::TooLarge("the work of matching the CSS selectors")),
            _ => Ok(matches),
        }
    }

    fn spend(&self) -> bool {
        self.work_left.replace(self.work_left.get().saturating_sub(1)) > 0
    }
}

impl Moment<'_> {
    fn select(&self, steps: &[(Combinator, Compound)]) -> Matches {
        let first = &steps[0].1;
        let passing = self.matcher.passing(first.test);
        let existing =
            passing.iter().take_while(|&&element| element < self.end && self.matcher.spend());
        let found = existing.map(|&element| (element, self.meets_conditions(element, first)));
        self.follow(found.filter(|(_, truth)| *truth != Truth::No).collect(), &steps[1..])
    }

    fn follow(&self, mut matches: Matches, steps: &[(Combinator, Compound)]) -> Matches {
        for (combinator, compound) in steps {
            matches = self.step(&matches, *combinator, compound);
        }
        matches
    }

    fn step(&self, from: &Matches, combinator: Combinator, compound: &Compound) -> Matches {
        let (tree, mut found) = (self.matcher.tree, Matches::new());
        // What an earlier element has led to, with as much certainty, is not visited again.
        let (mut visited_until, mut visited_parents) = ([0; 3], HashSet::new());
        for &(element, truth) in from {
            let (own, parent) = (&tree[element], &tree[tree[element].parent()]);
            let mut range = match combinator.goes_down() {
                true => element + 1..own.end().min(self.end),
                false => own.end()..parent.end().min(self.end),
            };
            match combinator {
                Combinator::Descendant => {
                    let until = &mut visited_until[truth as usize];
                    range.start = range.start.max(*until);
                    *until = range.end.max(*until);
                }
                Combinator::LaterSibling
                    if !visited_parents.insert((own.parent(), truth as u8)) =>
                {
                    continue;
                }
                Combinator::NextSibling => range.end = range.end.min(range.start + 1),
                _ => {}
            }
            while range.start < range.end && self.matcher.spend() {
                let next = range.start;
                let truth = truth.min(self.fits(next, compound));
                found.extend((truth != Truth::No).then_some((next, truth)));
                range.start =
                    if combinator == Combinator::Descendant { next + 1 } else { tree[next].end() };
            }
        }
        found.sort_unstable_by_key(|&(element, truth)| (element, std::cmp::Reverse(truth)));
        found.dedup_by_key(|(element, _)| *element);
        found
    }

    fn fits(&self, element: usize, compound: &Compound) -> Truth {
        match self.matcher.spend() && (self.matcher.passes)(element, compound.test) {
            true => self.meets_conditions(element, compound),
            false => Truth::No,
        }
    }

    fn meets_conditions(&self, element: usize, compound: &Compound) -> Truth {
        let mut truth = Truth::Yes;
        for condition in &compound.conditions {
            if truth == Truth::No || !self.matcher.spend() {
                return Truth::No;
            }
            truth = truth.min(self.meets(element, condition));
        }
        truth
    }

    fn meets(&self, element: usize, condition: &Condition) -> Truth {
        let tree = self.matcher.tree;
        let parent = tree[element].parent();
        let any = |list: &[Complex], test: &dyn Fn(&Complex) -> Truth| {
            list.iter().map(test).max().unwrap_or(Truth::No)
        };
        match condition {
            Condition::Nth { from_end: true, .. } if !self.is_closed(parent) => Truth::Maybe,
            &Condition::Nth { step, offset, of_type, from_end } => {
                let (position, siblings) = tree.position(element, of_type);
                let position = if from_end { siblings + 1 - position } else { position };
                let (distance, step) = (position as i64 - i64::from(offset), i64::from(step));
                Truth::from(
                    distance == 0 || (distance.signum() == step.signum() && distance % step == 0),
                )
            }
            Condition::Chosen => {
                Truth::from(self.matcher.chosen.get().is_none_or(|it| it == element))
            }
            Condition::Root => Truth::from(parent == 0),
            Condition::Is(list) => any(list, &|inner| self.is(element, inner)),
            Condition::Not(list) => [Truth::Yes, Truth::Maybe, Truth::No]
                [any(list, &|inner| self.is(element, inner)) as usize],
            Condition::Has(list) => any(list, &|inner| {
                let searched = if inner.0[0].0.goes_down() { element } else { parent };
                let so_far = if self.is_closed(searched) { Truth::No } else { Truth::Maybe };
                let found = self.follow(vec![(element, Truth::Yes)], &inner.0);
                found.iter().map(|(_, truth)| *truth).fold(so_far, Truth::max)
            }),
        }
    }

    fn is(&self, element: usize, selector: &Complex) -> Truth {
        if let [(_, only)] = &selector.0[..] {
            return self.fits(element, only);
        }
        let known = self.inner.borrow().get(&std::ptr::from_ref(selector)).cloned();
        let matches = known.unwrap_or_else(|| {
            let matches = Rc::new(self.select(&selector.0));
            self.inner.borrow_mut().insert(selector, matches.clone());
            matches
        });
        matches.binary_search_by_key(&element, |(it, _)| *it).map_or(Truth::No, |at| matches[at].1)
    }

    fn is_closed(&self, element: usize) -> bool {
        self.matcher.tree[element].closed_by() < self.tags
    }
}

impl From<bool> for Truth {
    fn from(is_true: bool) -> Self {
        if is_true { Self::Yes } else { Self::No }
    }
}
