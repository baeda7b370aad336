//! What a template says of a request's headers.

use super::RequestTemplate;
use super::address::Pairs;
use super::common::{INVALID, MAX_LIST_LEN, MISMATCH};
use super::request::HeaderRule;
use crate::{
    error::{Result, ensure},
    headers::{LANGUAGE, header_values, is_browser_header, is_framing_header},
    text::quoted,
};
use jurat_claims::selectors::is_token;

/// In a list of headers, it stands for those that a browser sends by itself.
pub(super) const BROWSER: &str = "@browser";

impl RequestTemplate {
    /// The headers that must be sent with exactly these values.
    pub fn pinned_headers(&self) -> impl Iterator<Item = (&str, &str)> {
        self.headers.iter().flatten().filter_map(|rule| match rule {
            HeaderRule::Name(_) => None,
            HeaderRule::Pinned((name, value)) => Some((name.as_str(), value.as_str())),
        })
    }

    pub(super) fn pins(&self, name: &str) -> bool {
        self.pinned_headers().any(|(pinned, _)| pinned.eq_ignore_ascii_case(name))
    }

    /// Whether the request may carry this header. Accept-Language has to be pinned.
    pub fn allows_header(&self, name: &str) -> bool {
        let listed = |name: &str| {
            let mut rules = self.headers.iter().flatten();
            rules
                .any(|rule| matches!(rule, HeaderRule::Name(own) if own.eq_ignore_ascii_case(name)))
        };
        is_framing_header(name)
            || self.pins(name)
            || (is_token(name) && listed(name) && !name.eq_ignore_ascii_case(LANGUAGE))
            || (is_browser_header(name) && (self.headers.is_none() || listed(BROWSER)))
            || (self.body_type().is_some() && name.eq_ignore_ascii_case("content-type"))
    }

    pub(super) fn validate_headers(&self) -> Result<()> {
        let rules = self.headers.as_deref().unwrap_or_default();
        ensure!(rules.len() <= MAX_LIST_LEN, INVALID, "A list has at most {MAX_LIST_LEN} entries.");
        for rule in rules {
            match rule {
                HeaderRule::Name(name) => ensure!(
                    name == BROWSER || is_token(name),
                    INVALID,
                    "{} is neither a header name nor {BROWSER}.",
                    quoted(name)
                ),
                HeaderRule::Pinned((name, value)) => self.validate_pin(name, value)?,
            }
        }
        Ok(())
    }

    fn validate_pin(&self, name: &str, value: &str) -> Result<()> {
        ensure!(is_token(name), INVALID, "{} is not a header name.", quoted(name));
        let describes_body = self.body.is_some() && name.eq_ignore_ascii_case("content-type");
        ensure!(
            !is_framing_header(name) && !describes_body,
            INVALID,
            "{name} follows from the rest of the request, so it cannot be pinned."
        );
        ensure!(
            self.pinned_headers().filter(|(own, _)| own.eq_ignore_ascii_case(name)).count() == 1,
            INVALID,
            "{name} is pinned twice."
        );
        ensure!(
            !value.is_empty()
                && value.trim_ascii() == value
                && value.bytes().all(|byte| (b' '..=b'~').contains(&byte)),
            INVALID,
            "The value of {name} is printable ASCII, not empty, with no blank at either end."
        );
        Ok(())
    }

    pub(super) fn check_headers(&self, headers: &Pairs) -> Result<()> {
        for (name, _) in headers {
            let is_allowed = self.allows_header(name);
            ensure!(
                is_allowed || !name.eq_ignore_ascii_case(LANGUAGE),
                MISMATCH,
                "It has an Accept-Language header, which can change how a number reads. Leave it out, or pin its value in the template."
            );
            ensure!(
                is_allowed,
                MISMATCH,
                "The template does not list its header {}.",
                quoted(name)
            );
        }
        for (name, value) in self.pinned_headers() {
            ensure!(
                header_values(headers, name).eq([Some(value)]),
                MISMATCH,
                "It must show one {name} header, with the value {}.",
                quoted(value)
            );
        }
        if let Some(rule) = &self.body {
            ensure!(
                rule.admits_type(&header_values(headers, "content-type").collect::<Vec<_>>()),
                MISMATCH,
                "Its body must be shown to have the Content-Type {}.",
                self.body_type().unwrap_or("left out")
            );
        }
        Ok(())
    }
}
