//! Why a value cannot be located, or a context is refused.

/// A refusal. It reads as a sentence about the selector, and quotes nothing from the page.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The selector is malformed, or uses what is not supported.
    #[error("the selector is not valid: {0}")]
    Syntax(&'static str),
    /// The selector matches nothing.
    #[error(
        "the selector matches nothing in the page as the site sent it; if a script fills in the \
         value, prove the request that the script makes"
    )]
    NoMatch,
    /// A CSS selector matches several elements.
    #[error("the selector matches {0} elements; make it more specific")]
    SeveralElements(usize),
    /// A pattern matches in several places.
    #[error("the selector matches {0} places; lengthen its sides")]
    SeveralPlaces(usize),
    /// The value was found, but no context can show it.
    #[error("the value cannot be proven: {0}")]
    Unprovable(&'static str),
    /// The opened bytes do not fit the selector.
    #[error("the opened context does not fit the selector: {0}")]
    Mismatch(&'static str),
    /// A CSS selector was used on something other than HTML.
    #[error("`css:` needs an HTML response; use `text:`, or a JSON path")]
    NotHtml,
    /// The bytes have no certain meaning.
    #[error("the text cannot be decoded: {0}")]
    Charset(&'static str),
}

impl Error {
    /// A stable name for programs to match on.
    pub fn code(&self) -> &'static str {
        match self {
            Self::Syntax(_) => "invalid_selector",
            Self::NoMatch => "no_match",
            Self::SeveralElements(_) | Self::SeveralPlaces(_) => "several_matches",
            Self::Unprovable(_) => "unprovable_selector",
            Self::Mismatch(_) => "context_mismatch",
            Self::NotHtml => "not_html",
            Self::Charset(_) => "unknown_charset",
        }
    }
}
