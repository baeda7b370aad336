//! Lets a test make the prover dishonest. It is in no release.

use std::cell::RefCell;

use crate::WitnessParts;

type Change = Box<dyn FnMut(&mut WitnessParts)>;

thread_local! {
    static CHANGE: RefCell<Option<Change>> = const { RefCell::new(None) };
}

/// Ends the rewriting when it is dropped.
#[must_use]
pub struct Rewriting(());

/// Changes every [`Witness`](crate::Witness) that this thread makes, before it is checked.
pub fn rewrite(change: impl FnMut(&mut WitnessParts) + 'static) -> Rewriting {
    CHANGE.set(Some(Box::new(change)));
    Rewriting(())
}

impl Drop for Rewriting {
    fn drop(&mut self) {
        CHANGE.take();
    }
}

pub(crate) fn apply(mut parts: WitnessParts) -> WitnessParts {
    CHANGE.with_borrow_mut(|change| change.iter_mut().for_each(|change| change(&mut parts)));
    parts
}
