//! Converts values and errors between Rust and JavaScript.

use jurat::{Error, Fault, Job, Template};
use serde::Serialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::JsValue;

/// What an export returns. JavaScript sees an `Err` as a thrown object.
pub type Result<T> = std::result::Result<T, Problem>;

/// An error that JavaScript receives as a plain object, which survives `postMessage`.
pub struct Problem(pub Error);

impl From<Error> for Problem {
    fn from(error: Error) -> Self {
        Self(error)
    }
}

impl From<jurat_attestation::Error> for Problem {
    fn from(error: jurat_attestation::Error) -> Self {
        Self(Error::new(error.code(), Fault::User, error.to_string()))
    }
}

impl From<jurat_content::Error> for Problem {
    fn from(error: jurat_content::Error) -> Self {
        let fault = match error.fault() {
            jurat_content::Fault::User => Fault::User,
            jurat_content::Fault::Site => Fault::Site,
        };
        Self(Error::new(error.code(), fault, error.to_string()))
    }
}

impl From<jurat_ring::Error> for Problem {
    fn from(error: jurat_ring::Error) -> Self {
        Self(Error::new(error.code(), Fault::Site, error.to_string()))
    }
}

impl From<Problem> for JsValue {
    fn from(Problem(error): Problem) -> Self {
        js_sys::JSON::parse(&to_json(&error)).unwrap_or_else(|thrown| thrown)
    }
}

/// Converts the value that a promise of the host was rejected with into an error.
pub fn rejection(thrown: JsValue) -> Error {
    let json = js_sys::JSON::stringify(&thrown).ok().and_then(|json| json.as_string());
    from_json(&json.unwrap_or_default()).unwrap_or_else(|Problem(error)| error)
}

/// Writes a value for JavaScript to parse.
pub fn to_json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("these types have no map with keys other than strings")
}

/// Reads a value that the extension wrote.
pub fn from_json<T: DeserializeOwned>(json: &str) -> Result<T> {
    // The parser's own message is dropped, because it may quote a cookie.
    let message =
        "Jurat could not read its own data. Try again, and report it if it happens twice.";
    serde_json::from_str(json).map_err(|_| Error::new("internal", Fault::User, message).into())
}

/// Reads a job and its template. The template comes as a separate text, since JavaScript's parser
/// could round a number in it.
pub fn job_of(job: &str, template: Option<String>) -> Result<Job> {
    let mut job: Job = from_json(job)?;
    job.template = template.as_deref().map(Template::from_json).transpose()?;
    Ok(job)
}
