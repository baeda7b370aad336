//! What the user is asked on a terminal.

use std::cell::RefCell;
use std::io::{IsTerminal, stderr, stdin};

use jurat::{Error, Fault, Unasked};
use jurat_attestation::printable;

use super::progress::Bar;

pub fn has_terminal() -> bool {
    stdin().is_terminal() && stderr().is_terminal()
}

/// Only a yes counts.
pub fn agrees(question: &str) -> bool {
    eprint!("{question} [y/N] ");
    let answer = stdin().lines().next().and_then(Result::ok).unwrap_or_default();
    matches!(answer.trim().to_lowercase().as_str(), "y" | "yes")
}

/// Asks whether a proof may show text that no selector asks for. A batch does not ask again while
/// its answers show only what was last agreed to.
pub fn about_unasked(bar: Bar) -> impl Fn(&[Unasked]) -> Result<(), Error> {
    let agreed = RefCell::new(Vec::new());
    move |unasked| {
        if unasked.iter().all(|entry| agreed.borrow().contains(entry)) {
            return Ok(());
        }
        let ask = || {
            eprintln!("The proof would show more than you asked for:");
            for Unasked { kind, text, .. } in unasked {
                eprintln!("  {kind}: {}", printable(text));
            }
            agrees("Show it to the verifier?")
        };
        if !bar.aside(ask) {
            return Err(Error::new("declined", Fault::User, "Nothing was disclosed."));
        }
        agreed.replace(unasked.to_vec());
        Ok(())
    }
}
