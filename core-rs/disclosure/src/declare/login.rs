//! Recognises a login page that a site sends with the status 200, in place of what was asked for.

use crate::Error;

/// The codes with which a selector fails on another page than the one that it was written for.
const WRONG_PAGE: [&str; 2] = ["no_match", "not_json"];

/// Names the likely cause of a missing value, if the body asks for a password. It is only advice:
/// the value is refused either way.
pub(super) fn explain_missing(error: Error, body: &[u8]) -> Error {
    if !WRONG_PAGE.contains(&error.code()) || !asks_for_password(body) {
        return error;
    }
    let message = format!("{error}. The site's answer looks like its login page. Log in again");
    Error::site("login_page", message)
}

/// Whether a page has one field for a password. A form that changes a password has several.
fn asks_for_password(body: &[u8]) -> bool {
    let is_password_field = |tag: &&[u8]| {
        let mut words = tag.split(|byte| byte.is_ascii_whitespace() || b"=\"'/".contains(byte));
        words.next().is_some_and(|name| name.eq_ignore_ascii_case(b"input"))
            && words
                .filter(|word| !word.is_empty())
                .skip_while(|word| !word.eq_ignore_ascii_case(b"type"))
                .nth(1)
                .is_some_and(|kind| kind.eq_ignore_ascii_case(b"password"))
    };
    body.split(|byte| b"<>".contains(byte)).filter(is_password_field).count() == 1
}
