//! Matching in one pass over the elements for each compound, so that no selector backtracks.

use std::collections::HashMap;

use super::{AttributeTest, Combinator, Compound, Position, Relation, Selector};
use crate::{charset::Reading, tokens::Attributes, tree::Tree};

impl Selector {
    /// The indexes of the elements that match.
    pub fn select(&self, tree: &Tree, source: &[u8], reading: &Reading) -> Vec<usize> {
        let mut matched: Option<Vec<bool>> = None;
        for compound in &self.0 {
            let mut candidates = match &matched {
                None => vec![true; tree.elements.len()],
                Some(matched) => related(tree, matched, compound.combinator),
            };
            compound.positions.iter().for_each(|position| position.narrow(tree, &mut candidates));
            for (element, candidate) in tree.elements.iter().zip(&mut candidates) {
                *candidate = *candidate
                    && compound.name.as_deref().is_none_or(|name| name == &*element.name)
                    && compound.accepts(&reading.decode_lossy(&source[element.tag.range()]));
            }
            matched = Some(candidates);
        }
        matched.into_iter().flatten().enumerate().filter_map(|(at, is)| is.then_some(at)).collect()
    }
}

/// Which elements stand in a relation to one that has `matched`.
fn related(tree: &Tree, matched: &[bool], combinator: Combinator) -> Vec<bool> {
    let mut related = vec![false; matched.len()];
    // For each parent, whether the children so far call for the next one.
    let mut called_for = vec![false; matched.len()];
    for (at, element) in tree.elements.iter().enumerate() {
        let Some(parent) = element.parent() else { continue };
        related[at] = match combinator {
            Combinator::Child => matched[parent],
            Combinator::Descendant => matched[parent] || related[parent],
            Combinator::NextSibling | Combinator::LaterSibling => called_for[parent],
        };
        called_for[parent] = matched[at] || (combinator == Combinator::LaterSibling && related[at]);
    }
    related
}

impl Position {
    fn narrow(self, tree: &Tree, candidates: &mut [bool]) {
        let mut counts = HashMap::new();
        for turn in 0..candidates.len() {
            let at = if self.from_end { candidates.len() - 1 - turn } else { turn };
            let element = &tree.elements[at];
            let kin = (element.parent(), if self.of_type { &*element.name } else { "" });
            let count = counts.entry(kin).and_modify(|count| *count += 1).or_insert(1i64);
            let (distance, step) = (*count - i64::from(self.offset), i64::from(self.step));
            candidates[at] &=
                distance == 0 || (step != 0 && distance % step == 0 && distance / step > 0);
        }
    }
}

impl Compound {
    fn accepts(&self, tag: &str) -> bool {
        if self.attributes.is_empty() {
            return true;
        }
        // Most tags can be ruled out without being parsed again.
        if !tag.contains(['&', '\r'])
            && self.attributes.iter().any(|test| !tag.contains(&test.value))
        {
            return false;
        }
        let attributes = Attributes::of(tag);
        self.attributes
            .iter()
            .all(|test| attributes.get(&test.name).is_some_and(|found| test.accepts(found)))
    }
}

impl AttributeTest {
    fn accepts(&self, found: &str) -> bool {
        let value = self.value.as_str();
        match self.relation {
            Relation::Present => true,
            Relation::Equals => found == value,
            Relation::HasWord => found.split_ascii_whitespace().any(|word| word == value),
            Relation::HasDashedPrefix => found
                .strip_prefix(value)
                .is_some_and(|rest| rest.is_empty() || rest.starts_with('-')),
            Relation::StartsWith => !value.is_empty() && found.starts_with(value),
            Relation::EndsWith => !value.is_empty() && found.ends_with(value),
            Relation::Contains => !value.is_empty() && found.contains(value),
        }
    }
}
