//! The requirements that a search can break, and what an honest prover then tells its user.

pub const SYNTAX: &str = "the syntax of the JSON that is searched";
pub const DEPTH: &str = "the nesting of the JSON that is searched (at most 255 levels)";
pub const INEXACT: &str = "the spelling of a value that a filter compares";
pub const LANDING: &str = "the place at which a step of a JSON path lands";
pub const UNREADABLE: &str = "the keys and values of every element of a list";
pub const END: &str = "the end of the JSON that is searched";

/// What an honest prover tells its user if a search breaks the requirement `what`.
pub fn advice(what: &str) -> &'static str {
    match what {
        INEXACT => {
            "a filter compares a number that has an exponent, or text with an escaped emoji, which a \
             proof cannot read. Filter on another key, or use an index"
        }
        UNREADABLE => {
            "an element of the list has a key twice, or a value that is written with escapes, and a total \
             skips no element. Use another key"
        }
        DEPTH => "the JSON is nested beyond the limit of 255 levels. Reveal `body` instead",
        _ => {
            "the JSON is written in a way that a proof cannot read, such as with a key twice, or with \
             entities for other characters than ASCII. Reveal the value, or select it in another source"
        }
    }
}
