//! What the verifier learns, for the user to approve.

use std::mem::replace;
use std::ops::Range;

use jurat_attestation::{BodyPart, Exchange};
use jurat_content::{BodyMap, View};
use jurat_markup::Structure;
use serde::{Deserialize, Serialize};

/// All that the verifier learns of the requests and the responses, but for the sizes of chunks and the codes of interim statuses.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Preview {
    /// What the attestation says.
    pub exchanges: Vec<Exchange>,
    /// What the verifier sees besides, for each exchange.
    pub exposure: Vec<Exposure>,
    /// What of this nobody asked to show. It is usually empty.
    #[serde(default)]
    pub unasked: Vec<Unasked>,
    /// Whether the attestation says that several requests all carry the same credentials.
    #[serde(default)]
    pub same_credentials: bool,
    /// What reading the requests and the responses takes.
    #[serde(default)]
    pub cost: Cost,
}

/// What the verifier sees of one exchange, and does not attest.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Exposure {
    /// In bytes. The length of each hidden value in the request shows too.
    pub request_len: usize,
    /// The request's body as the verifier sees it: open text between the lengths of what stays hidden.
    #[serde(default)]
    pub request_body: Vec<BodyPart>,
    /// In bytes, with its head. The length of each hidden header value shows too.
    pub response_len: usize,
    /// In bytes, without chunk framing.
    pub body_len: usize,
    /// The reason phrase after the status, such as `OK`. Only a usual one is opened, and only by `body`
    /// with `header:*`.
    pub reason: String,
    /// The words after interim statuses, each once. They are opened likewise.
    pub remarks: Vec<String>,
    /// The response's body as the verifier sees it: keys on a JSON path and its values, between the
    /// lengths of what stays hidden. A new length starts with each hidden value, since its offset is
    /// declared too. Bytes that are not UTF-8 are replaced.
    pub body: Vec<BodyPart>,
    /// The names of the trailers, and of the headers of interim responses. One whose value is opened is
    /// written `Name: value`.
    pub other_names: Vec<String>,
    /// What it learns of a page, or of a body that is searched for a text.
    #[serde(default)]
    pub page: Option<Structure>,
}

/// What a statement keeps of an exchange, to make its [`Exposure`] when asked.
pub(crate) struct ExposureParts {
    pub request_len: usize,
    pub request_body: Vec<BodyPart>,
    pub response_len: usize,
    pub reason: String,
    pub remarks: Vec<String>,
    pub body: BodyMap,
    /// Where in the body the values of claims and commitments start, ascending.
    pub value_starts: Vec<usize>,
    pub other_names: Vec<String>,
    pub page: Option<Structure>,
}

impl ExposureParts {
    pub fn exposure(&self, view: &View) -> Exposure {
        let mut runs: Vec<(usize, Vec<u8>)> = Vec::new();
        let mut offset = 0;
        for chunk in self.body.pieces(0..self.body.len()) {
            for (start, bytes) in view.runs(chunk.clone()) {
                let at = offset + (start - chunk.start);
                match runs.last_mut() {
                    Some((from, run)) if *from + run.len() == at => run.extend_from_slice(bytes),
                    _ => runs.push((at, bytes.to_vec())),
                }
            }
            offset += chunk.len();
        }
        let (mut body, mut end) = (Vec::new(), 0);
        for (start, bytes) in runs {
            body.extend(self.hidden(end..start));
            body.push(BodyPart::Open(String::from_utf8_lossy(&bytes).into()));
            end = start + bytes.len();
        }
        body.extend(self.hidden(end..offset));
        body.retain(|part| *part != BodyPart::Hidden(0));
        Exposure {
            request_len: self.request_len,
            request_body: self.request_body.clone(),
            response_len: self.response_len,
            body_len: offset,
            reason: self.reason.clone(),
            remarks: self.remarks.clone(),
            body,
            other_names: self.other_names.clone(),
            page: self.page.clone(),
        }
    }

    fn hidden(&self, gap: Range<usize>) -> impl Iterator<Item = BodyPart> {
        let Range { start: mut from, end } = gap;
        let cuts = self.value_starts.iter().copied().filter(move |at| gap.contains(at));
        cuts.chain([end]).map(move |to| BodyPart::Hidden((to - replace(&mut from, to)) as u64))
    }
}

/// Roughly what a statement takes to prove.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cost {
    /// AND gates, without those that decrypt.
    pub and_gates: u64,
    /// Bytes that are decrypted inside the proof, in both directions.
    pub bytes_read: usize,
}

/// Text that a proof would show, although no selector asks for it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Unasked {
    /// One of [`Self::KINDS`].
    pub kind: String,
    /// The text, as the site wrote it. Escape it before you print it.
    pub text: String,
}

impl Unasked {
    /// The name of a hidden site, with the text around it.
    pub const SITE_NAME: &str = "site-name";
    /// A hidden site's name, or an unusual value of one of the headers that the verifier needs in
    /// order to read a response.
    pub const KINDS: &[&str] =
        &[Self::SITE_NAME, "content-type", "content-encoding", "transfer-encoding"];
}
