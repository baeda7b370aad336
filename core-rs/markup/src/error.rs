//! Why a value of a page cannot be proven.

/// A refusal. No message quotes the page.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The CSS is malformed, or uses what cannot be proven.
    #[error("{0}")]
    Syntax(&'static str),
    /// Nothing matches, with what to try.
    #[error("nothing matches: {0}")]
    NoMatch(&'static str),
    /// Elements with different values match.
    #[error(
        "{0} elements match, with different values. Narrow the selector with an id, a class or \
         `:nth-child()`"
    )]
    SeveralElements(usize),
    /// The left side of `text:` or `after:` is repeated.
    #[error(
        "the left side occurs {0} times, and must occur once. Make it longer, or name an element \
         first, as in `css:#summary text:Total: {{}} EUR`"
    )]
    SeveralPlaces(usize),
    /// The value is there, and a proof could not be sure of it.
    #[error("{0}")]
    Unprovable(&'static str),
    /// A browser would have to repair the tags around the value.
    #[error(
        "the tags between the selector's first element and the value are misnested, stray or out of \
         place, so browsers repair them, and a proof cannot. Start the selector at an element that is \
         nearer to the value and has an id or a class, or if it has no end tag, at its parent"
    )]
    NeedsRepair,
    /// A limit is exceeded.
    #[error("the disclosure exceeds the limit of {0}. Select less, or start nearer to the value")]
    TooLarge(&'static str),
    /// An announcement that no honest prover makes.
    #[error("the prover's disclosure is refused: {0}")]
    Invalid(&'static str),
    /// A CSS selector was used on something other than HTML or XML.
    #[error("`css:` needs an HTML or XML response; use `text:`, or a JSON path")]
    NotMarkup,
    /// Nothing shows that the body is whole.
    #[error(
        "this reads to the end of the body, and the response has neither Content-Length nor chunks to \
         prove that end. Name an element first, as in `css:#summary text:Total: {{}} EUR`"
    )]
    UnprovenEnd,
    /// The bytes have no certain meaning.
    #[error("the text cannot be decoded: {0}")]
    Charset(&'static str),
}

impl Error {
    /// A stable name for programs to match on.
    pub fn code(&self) -> &'static str {
        match self {
            Self::Syntax(_) => "invalid_selector",
            Self::NoMatch(_) => "no_match",
            Self::SeveralElements(_) | Self::SeveralPlaces(_) => "several_matches",
            Self::Unprovable(_) | Self::NeedsRepair => "unprovable_selector",
            Self::TooLarge(_) => "disclosure_too_large",
            Self::Invalid(_) => "invalid_layout",
            Self::NotMarkup => "not_html",
            Self::UnprovenEnd => "unproven_end",
            Self::Charset(_) => "unknown_charset",
        }
    }
}

impl From<Error> for jurat_content::Error {
    fn from(error: Error) -> Self {
        match error {
            Error::UnprovenEnd => Self::site(error.code(), error),
            _ => Self::user(error.code(), error),
        }
    }
}
