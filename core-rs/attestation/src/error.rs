//! The one error type.

use crate::printable;

/// Why something was refused: a stable code, and a sentence that is safe to print.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    code: &'static str,
    message: String,
}

pub(crate) type Result<T> = std::result::Result<T, Error>;

impl Error {
    pub(crate) fn new(code: &'static str, message: impl AsRef<str>) -> Self {
        Self { code, message: printable(message.as_ref()) }
    }

    /// A stable name for the cause, such as `bad_signature`. Later releases may add names.
    pub fn code(&self) -> &'static str {
        self.code
    }
}

#[doc(hidden)]
impl From<jurat_claims::selectors::SelectorError> for Error {
    fn from(error: jurat_claims::selectors::SelectorError) -> Self {
        Self::new(error.code(), error.to_string())
    }
}

/// Returns an error with this code and message unless the condition holds.
macro_rules! ensure {
    ($condition:expr, $code:expr, $($message:tt)+) => {
        if !$condition {
            return Err($crate::Error::new($code, format!($($message)+)));
        }
    };
}

pub(crate) use ensure;

#[doc(hidden)]
impl From<jurat_claims::Error> for Error {
    fn from(error: jurat_claims::Error) -> Self {
        Self::new(error.code(), error.to_string())
    }
}
