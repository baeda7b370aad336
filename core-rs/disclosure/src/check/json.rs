//! Proves that a value of a JSON document sits at its path.
//!
//! A run of names and indexes is opened, and what lies between is scanned: see [`Tree`]. Every other step,
//! and every step in escaped JSON, is a [`Search`].

use std::collections::{BTreeMap, BTreeSet};

use jurat_claims::selectors::{JsonPath, Locator, PathStep};
use jurat_content::json::{self, Hop, Layer, Trail};
use jurat_markup::JsonHost;

use super::json_tree::{Tree, whitespace};
use crate::Result;
use crate::check::body::ResponseCheck;
use crate::errors::invalid;
use crate::json_origin::{Lead, Origin, WRAPPERS};
use crate::proof::{Class, Container, Scan, Search};

/// The JSON of one response. Selectors that pass the same bytes share their scan.
#[derive(Default)]
pub struct Json {
    leads: BTreeSet<(Origin, usize, usize, usize)>,
    /// By where their root starts, and whether it lies in a script, which may hold other than JSON.
    trees: BTreeMap<(usize, bool), Tree>,
    searches: BTreeMap<Container, Search>,
    /// Where the row that the prover chooses starts.
    row: Option<usize>,
}

impl Json {
    /// Returns where the value starts, and how it is written. That holds only once [`Self::finish`] has
    /// added its tasks.
    pub fn follow(
        &mut self,
        check: &mut ResponseCheck,
        found: Option<(usize, JsonHost)>,
        locator: &Locator,
        trails: &[Trail],
    ) -> Result<Container> {
        let origin = Origin::new(check.response, locator, found)?;
        let fits = |(path, trail): (&JsonPath, &Trail)| path.0.len() == trail.hops.len();
        if trails.len() != locator.paths.len() || !locator.paths.iter().zip(trails).all(fits) {
            return Err(invalid("a trail is not as long as its path"));
        }
        let mut at = self.enter(check, origin, &trails[0])?;
        for (index, (path, trail)) in locator.paths.iter().zip(trails).enumerate() {
            if index > 0 {
                at.layers.push(Layer::String);
                at.at_quote = true;
            }
            let steps = path.resolved();
            let (mut steps, mut hops) = (&steps[..], &trail.hops[..]);
            while let (Some(step), Some(hop)) = (steps.first(), hops.first()) {
                let is_open = at.layers.is_empty() && !at.is_lines;
                let direct = steps.iter().take_while(|step| is_open && step.is_direct()).count();
                let start = match direct {
                    0 => self.search(check, &at, step, hop)?,
                    _ => {
                        let tree = self.trees.entry((at.start, at.is_embedded)).or_default();
                        tree.insert(check, at.start, &steps[..direct], &hops[..direct])?
                    }
                };
                (steps, hops) = (&steps[direct.max(1)..], &hops[direct.max(1)..]);
                at = Container { start, at_quote: false, is_lines: false, ..at };
            }
        }
        Ok(at)
    }

    /// Accounts for the bytes before the root value.
    fn enter(
        &mut self,
        check: &mut ResponseCheck,
        origin: Origin,
        trail: &Trail,
    ) -> Result<Container> {
        let Trail { opening, root, .. } = trail;
        let (start, lead, is_lines) = (origin.start, origin.lead, origin.lead == Lead::Lines);
        let is_embedded = start > 0;
        if is_lines || (!origin.layers.is_empty() && (lead != Lead::Element || opening.is_empty()))
        {
            return Ok(Container {
                start,
                layers: origin.layers,
                at_quote: false,
                is_lines,
                is_embedded,
            });
        }
        if self.leads.insert((origin, opening.start, opening.end, *root)) {
            let opened = check.open(opening.clone())?;
            let before = match lead {
                Lead::Body if opened == b"(" => Class::Callback,
                Lead::Body
                    if opening.start == start && json::prefix_len(&opened) == opened.len() =>
                {
                    Class::Whitespace
                }
                Lead::Element if WRAPPERS.contains(&&opened[..]) => Class::Whitespace,
                Lead::Script if opened.is_empty() && opening.start == *root => Class::Assignment,
                Lead::Nothing if opened.is_empty() => Class::Whitespace,
                _ => return Err(invalid("an unknown prefix stands before the JSON")),
            };
            if start != opening.start {
                check
                    .scan(start..opening.start, Scan::all("what stands before the JSON", before))?;
            }
            whitespace(check, opening.end..*root)?;
        }
        Ok(Container {
            start: *root,
            layers: Vec::new(),
            at_quote: false,
            is_lines: false,
            is_embedded,
        })
    }

    fn search(
        &mut self,
        check: &ResponseCheck,
        container: &Container,
        step: &PathStep,
        hop: &Hop,
    ) -> Result<usize> {
        // Rule S17. Blanks let one list be searched from several starts, so its search cannot see to this.
        if *step == PathStep::Chosen && *self.row.get_or_insert(hop.value) != hop.value {
            return Err(invalid("two values of one row lie in different rows"));
        }
        let search = match step.reads_all() {
            true => self.read_all(check, container.clone(), hop.read_to)?,
            false => self.read_to(container.clone(), hop.read_to),
        };
        if hop.key.is_some() || !(container.start..search.end).contains(&hop.value) {
            return Err(invalid("a step lands outside the JSON that is read for it"));
        }
        match search.landings.iter().find(|(known, _)| known == step) {
            None => search.landings.push((step.clone(), Some(hop.value))),
            Some((_, known)) if *known == Some(hop.value) => {}
            Some(_) => return Err(invalid("two trails disagree")),
        }
        Ok(hop.value)
    }

    /// The search of a container that must be read to its end, which the prover says is before `end`.
    pub fn read_all(
        &mut self,
        check: &ResponseCheck,
        container: Container,
        end: usize,
    ) -> Result<&mut Search> {
        let end = if container.is_lines { check.proven_len()? } else { end };
        Ok(self.read_to(container, end))
    }

    fn read_to(&mut self, container: Container, end: usize) -> &mut Search {
        let search = self.searches.entry(container.clone()).or_insert_with(|| Search {
            container,
            end,
            landings: Vec::new(),
            totals: Vec::new(),
        });
        search.end = search.end.max(end);
        search
    }

    pub fn finish(self, check: &mut ResponseCheck) -> Result<()> {
        for (&(root, is_embedded), tree) in &self.trees {
            tree.scan(check, root, is_embedded)?;
        }
        self.searches.into_values().try_for_each(|search| {
            let span = check.span(search.container.start..search.end)?;
            check.tasks().search(span, search)
        })
    }
}
