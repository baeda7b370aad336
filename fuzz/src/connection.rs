//! A finished connection, and the proof of a statement about it in the clear.

use jurat_circuits::stream::Fold;
use jurat_circuits::{Clear, ClearText, bits};
use jurat_content::Encoded;
use jurat_disclosure::*;

pub struct Connection {
    pub sent: Encoded,
    pub received: Vec<u8>,
    pub close_notify: bool,
}

impl Connection {
    pub fn declare(&self, selections: &[Selection]) -> Result<Declaration> {
        declare(&self.sent.bytes, &self.received, self.close_notify, selections)
    }

    pub fn check(&self, layout: &Layout) -> Result<Statement> {
        let facts = ConnectionFacts {
            host: ExpectedHost::Named { site: &self.sent.site, port: self.sent.port },
            sent_len: self.sent.bytes.len(),
            received_len: self.received.len(),
            close_notify: self.close_notify,
        };
        check(layout, &facts)
    }

    /// How many commitments the proof makes, or the requirement that fails.
    pub fn run(
        &self,
        statement: &Statement,
        committed: &[u8],
    ) -> std::result::Result<usize, &'static str> {
        let mut proof = Clear::default();
        let (mut sent, mut received) = (ClearText(&self.sent.bytes), ClearText(&self.received));
        let challenge =
            PageChallenge { fold: Fold::for_rehearsal(), committed: bits::from_bytes(committed) };
        let values =
            Clear::finish(statement.prove(&mut proof, &mut sent, &mut received, Some(&challenge)));
        proof.violated.map_or(Ok(values.limbs.len()), Err)
    }
}

/// The selection that shows one value.
pub fn showing(selector: &str) -> Selection {
    let mut selection = Selection::default();
    selection.reveal.push(selector.into());
    selection
}
