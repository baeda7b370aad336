//! Whole proofs of a page in the clear-text backend.

mod captions;
mod cells;
mod costs;
mod lies;
mod oracle;
mod suggestions;

use jurat_circuits::stream::Fold;
use jurat_circuits::{Clear, bits};
use jurat_claims::selectors::Selector;

use crate::*;

const HTML: &str = "text/html; charset=utf-8";

/// The code of an error, or the requirement of the proof that failed.
type Refusal = &'static str;

fn parsed(selectors: &[&str]) -> Vec<Selector> {
    selectors.iter().map(|text| text.parse().unwrap()).collect()
}

/// What the honest prover announces of a page, for showing these selectors.
fn announced(page: &str, selectors: &[&str]) -> Result<Announcement, Refusal> {
    let selectors = parsed(selectors);
    let shown: Vec<_> = selectors.iter().map(|selector| (selector, true)).collect();
    let page = Page::new(page.as_bytes(), Some(HTML)).map_err(|error| error.code())?;
    page.announce(&shown, 0).map(|it| it.0).map_err(|error| error.code())
}

fn plan(page: &str, selectors: &[&str], announcement: &Announcement) -> Result<PageCheck, Refusal> {
    let announcement = postcard::from_bytes(&postcard::to_allocvec(announcement).unwrap()).unwrap();
    let selectors = parsed(selectors);
    let queries: Vec<_> =
        selectors.iter().map(|selector| Query { selector, window: None }).collect();
    let body = BodyFacts { content_type: Some(HTML), len: page.len(), has_proven_end: true };
    PageCheck::new(&announcement, body, &queries, 1 << 31).map_err(|error| error.code())
}

/// The verifier's side: it checks an announcement, and runs the proof on the true page.
fn verify(
    page: &str,
    selectors: &[&str],
    announcement: &Announcement,
) -> Result<Vec<Answer>, Refusal> {
    let plan = plan(page, selectors, announcement)?;
    let (fold, mut proof) = (Fold::new(0x0bad_5eed_1234_5677).unwrap(), Clear::default());
    let mut run = plan.run(&fold, &[]);
    for piece in page.as_bytes()[..plan.structure.scanned].chunks(700) {
        Clear::finish(run.feed(&mut proof, &bits::from_bytes(piece)));
    }
    proof.violated.map_or(Ok(plan.answers.clone()), Err)
}

/// An honest run for one text.
fn value(page: &str, selector: &str) -> Result<String, Refusal> {
    match verify(page, &[selector], &announced(page, &[selector])?)?.remove(0) {
        Answer::Shown(text) => Ok(text),
        other => panic!("{other:?}"),
    }
}
