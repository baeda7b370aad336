//! Why something cannot be sent, parsed or disclosed.

/// The result of everything in this crate.
pub type Result<T> = std::result::Result<T, Error>;

/// Who has to do something differently.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// The one who chose the requests and the selectors.
    User,
    /// The site.
    Site,
}

/// A refusal. Its message never quotes a value of a request or a response.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    code: &'static str,
    fault: Fault,
    message: String,
}

impl Error {
    /// A fault in the requests or the selectors.
    pub fn user(code: &'static str, message: impl ToString) -> Self {
        Self { code, fault: Fault::User, message: message.to_string() }
    }

    /// A fault in what the site answered.
    pub fn site(code: &'static str, message: impl ToString) -> Self {
        Self { code, fault: Fault::Site, message: message.to_string() }
    }

    /// The stable code.
    pub fn code(&self) -> &'static str {
        self.code
    }

    /// Who is at fault, if the prover is honest.
    pub fn fault(&self) -> Fault {
        self.fault
    }

    /// Says first which selector or claim this is about.
    pub fn about(self, subject: impl ToString) -> Self {
        Self { message: format!("{}: {}", quoted(subject), self.message), ..self }
    }
}

/// Someone else's text, made short and safe to put in a message.
pub fn quoted(text: impl ToString) -> String {
    let text = text.to_string();
    let shown: String =
        text.chars().take(160).map(|c| if c.is_control() { '\u{fffd}' } else { c }).collect();
    format!("`{shown}`")
}

impl From<jurat_claims::Error> for Error {
    fn from(error: jurat_claims::Error) -> Self {
        Self::user(error.code(), error)
    }
}

impl From<jurat_claims::selectors::SelectorError> for Error {
    fn from(error: jurat_claims::selectors::SelectorError) -> Self {
        Self::user(error.code(), error)
    }
}
