//! The verifier's check of an announcement from a prover that it does not trust.
//!
//! Whatever the announced tags decide is decided here, in the clear. Each assumption about a hidden byte
//! becomes a check of the proof.

mod context;
mod list;
mod value;

use std::cell::Cell;

use jurat_circuits::stream::Fold;
use jurat_circuits::{Clear, Wire, bits};

pub use self::context::{Answer, BodyFacts, CommittedText, JsonHost, Query, Structure};
use self::context::{Item, PageContext};
use self::list::Outcome;
pub(crate) use self::value::{HAS_NO_TEXT, HOLDS_ESCAPES};
use crate::announcement::{BLOCK_LEN, BlockKind, MAX_TAGS};
use crate::charset::{Decoding, Language};
use crate::css::{Matcher, Tests};
use crate::proof::{Cells, PageTasks, faults};
use crate::subject::Subject;
use crate::{Announcement, Error, PageProof};

const WORK_A_QUERY: usize = 1 << 21;

/// An announcement that has been checked: the answers that it implies, and what must be proven of the page.
pub struct PageCheck {
    checks: PageTasks,
    /// One for each query.
    pub answers: Vec<Answer>,
    /// What the verifier learns besides.
    pub structure: Structure,
    /// The AND gates of its proof.
    pub and_gates: u64,
}

impl PageCheck {
    /// Checks an announcement against the queries. Time and memory are bounded whatever it holds.
    pub fn new(
        announcement: &Announcement,
        body: BodyFacts,
        queries: &[Query],
        max_gates: u64,
    ) -> jurat_content::Result<Self> {
        let Announcement { has_mark, meta, blocks, lists, places } = announcement;
        if places.len() != queries.len()
            || blocks.is_empty()
            || blocks.len() > body.len.div_ceil(BLOCK_LEN)
        {
            return Err(Error::Invalid("it does not fit the body or the selectors").into());
        }
        let declared = Decoding::new(body.content_type);
        if declared.language != Language::Html && blocks.iter().any(|kind| *kind != BlockKind::Any)
        {
            return Err(Error::Invalid("only HTML has blocks of scripts and styles").into());
        }
        let has_mark = (!declared.is_utf8()).then_some(*has_mark);
        let reading = match (has_mark, meta) {
            (Some(true), None) => Decoding::utf8(declared.language),
            (_, None) => declared,
            (Some(false), Some((place, in_content))) if !declared.is_declared() => {
                declared.with_meta(*in_content, &place.shown)
            }
            _ => return Err(Error::Invalid("a page's charset is declared twice").into()),
        };
        let mut page = PageContext {
            body,
            reading: reading.require_ascii_based()?,
            tests: Tests::default(),
            blocks: blocks.len(),
        };

        let mut items = Vec::new();
        for (Query { selector, window }, place) in queries.iter().zip(places) {
            let subject = Subject::new(selector, &mut page.tests, &reading)
                .map_err(|error| jurat_content::Error::from(error).about(selector))?;
            items.push(Item { subject, place, window: window.clone(), selector: Some(selector) });
        }
        items.extend(meta.iter().map(|(place, in_content)| {
            let subject = Subject::of_charset(*in_content, &mut page.tests);
            Item { subject, place, window: None, selector: None }
        }));

        let of_row = items
            .iter()
            .filter(|item| item.subject.css.as_ref().is_some_and(|it| it.row().is_some()));
        let mut lists_of_row = of_row.map(|item| item.place.list);
        if lists_of_row.next().is_some_and(|first| lists_of_row.any(|list| list != first)) {
            return Err(Error::Unprovable(
                "the selectors of one row need one anchor. Start them at an id",
            )
            .into());
        }
        let (mut structure, mut list_checks) = (Structure::default(), Vec::new());
        let mut outcomes: Vec<_> = items.iter().map(|_| Outcome::None).collect();
        // Each tag takes three bytes or more, and a proof has few queries. So its pages cannot multiply
        // the work.
        let mut tags_left = MAX_TAGS.min(lists.len().min(items.len()) * body.len / 3);
        let work_left = Cell::new(Matcher::WORK.min((4 + queries.len()) * WORK_A_QUERY));
        for (index, list) in lists.iter().enumerate() {
            let own = items.iter().zip(&mut outcomes);
            let own =
                own.filter(|(item, _)| item.subject.css.is_some() && item.place.list == index);
            let tags = list.read(&mut tags_left)?;
            list_checks.push(page.check_list(
                list,
                &tags,
                own.collect(),
                &work_left,
                &mut structure,
            )?);
        }
        let (mut readers, mut answers) = (Vec::new(), Vec::new());
        for (item, outcome) in items.iter().zip(outcomes) {
            let (reader, answer) =
                page.check_value(item, outcome, &list_checks).map_err(|it| item.error(it))?;
            readers.extend(reader);
            answers.extend(item.selector.map(|_| answer));
        }

        let has_tags = reading.language == Language::Html || !lists.is_empty();
        structure.scanned = body.len.min(blocks.len() * BLOCK_LEN);
        let checks = PageTasks {
            language: if has_tags { reading.language } else { Language::Other },
            has_mark,
            blocks: blocks.clone(),
            len: structure.scanned,
            tests: page.tests.all,
            lists: list_checks,
            cells: Cells::gather(&mut readers),
            readers,
        };
        let and_gates = checks
            .gates(max_gates)
            .ok_or(Error::TooLarge("2^31 gates, or about 9 MB of markup"))?;
        Ok(Self { checks, answers, structure, and_gates })
    }

    /// Starts the proof, which must be fed the body's first [`Structure::scanned`] bytes. `fold` must
    /// have been chosen after the announcement, the `committed` bytes and the body were fixed.
    pub fn run<'a, W: Wire>(&'a self, fold: &'a Fold, committed: &'a [W]) -> PageProof<'a, W> {
        PageProof::new(&self.checks, fold, committed)
    }

    /// Runs the proof in the clear, so that a prover can say why a page has two readings, and need not
    /// tell the verifier.
    pub fn rehearse(&self, body: &[u8], committed: &[u8]) -> Result<(), Error> {
        let (fold, committed) =
            (Fold::for_rehearsal(), zeroize::Zeroizing::new(bits::from_bytes(committed)));
        let (mut proof, mut run) = (Clear::default(), self.run(&fold, &committed));
        for block in body[..self.checks.len].chunks(BLOCK_LEN) {
            Clear::finish(run.feed(&mut proof, &zeroize::Zeroizing::new(bits::from_bytes(block))));
            if let Some(what) = proof.violated {
                return Err(Error::Unprovable(faults::advice(what)));
            }
        }
        Ok(())
    }
}
