//! Where the JSON of a selector begins in a body, and what may stand before it. Both parties use this.

use jurat_claims::selectors::{Cut, Locator};
use jurat_content::{MediaType, ReceivedResponse, json::Layer};
use jurat_markup::JsonHost;

use crate::headers::require_plain;
use crate::{Error, Result};

/// What may hold JSON in an element's place, so that it needs no entities.
pub const WRAPPERS: [&[u8]; 2] = [b"<!--", b"<![CDATA["];

/// What stands between the place that a selector names and its JSON.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Lead {
    /// The body's start: a guard, or the name of a callback.
    Body,
    /// The body's start, where each line is a value.
    Lines,
    /// A script's start: something like `window.state =`.
    Script,
    /// An element's start: one of [`WRAPPERS`], or else the JSON has entities.
    Element,
    /// Only blanks.
    Nothing,
}

/// Where a selector's first path begins.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Origin {
    pub start: usize,
    pub lead: Lead,
    /// The outermost first. A wrapper does away with them.
    pub layers: Vec<Layer>,
}

impl Origin {
    /// Refuses a body in which JSON cannot be proven. `found` is what the selector's `css:` and `after:` lead
    /// to, if it has either.
    pub fn new(
        response: &ReceivedResponse,
        locator: &Locator,
        found: Option<(usize, JsonHost)>,
    ) -> Result<Self> {
        require_plain(response)?;
        let media = MediaType::new(response.headers.content_type().as_deref());
        if !media.keeps_ascii() {
            let message = "JSON fields cannot be proven in the charset that the site declares. Reveal `body` instead";
            return Err(Error::site("unsupported_charset", message));
        }
        let Some((start, host)) = found else {
            let lead = if media.is_json_lines() { Lead::Lines } else { Lead::Body };
            return Ok(Self { start: 0, lead, layers: Vec::new() });
        };
        let (lead, mut layers) = match host {
            JsonHost::Raw => (Lead::Script, Vec::new()),
            JsonHost::Text => (Lead::Element, vec![Layer::Text]),
            JsonHost::Attribute => (Lead::Nothing, vec![Layer::Attribute]),
        };
        let Some(Cut::After(left)) = &locator.cut else { return Ok(Self { start, lead, layers }) };
        // Only the selector may say that the JSON is inside a string. Otherwise a string that the user
        // wrote could pose as it.
        layers.extend(left.contains("\\\"").then_some(Layer::String));
        Ok(Self { start, lead: Lead::Nothing, layers })
    }
}
