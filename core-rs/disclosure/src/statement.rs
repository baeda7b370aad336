//! A checked layout: what will be attested, and what must first be proven.

use std::ops::Range;

use jurat_attestation::Exchange;
use jurat_circuits::{Plaintext, Proof};

use crate::exposure::{Cost, ExposureParts, Preview};
use crate::identity::{self, Identifiers};
use crate::proof::{Components, Direction, PageChallenge};

/// What an attestation will say, and what must be proven of the hidden bytes first. Only
/// [`check`](crate::check) makes one.
pub struct Statement {
    pub(crate) exchanges: Vec<Exchange>,
    pub(crate) exposure_parts: Vec<ExposureParts>,
    pub(crate) hidden_hosts: Vec<Range<usize>>,
    pub(crate) same_credentials: bool,
    pub(crate) sent: Direction,
    pub(crate) received: Direction,
}

/// The hidden values that a proof goes on to use, as its wires.
pub struct HiddenValues<W> {
    /// The limbs of each commitment, in the attestation's order.
    pub limbs: Vec<Vec<Vec<W>>>,
    /// The values of pseudonyms and ties.
    pub identifiers: Identifiers<W>,
}

impl Statement {
    /// What the attestation may say once the proof has passed. Commitments, pseudonyms and ties
    /// have no values yet.
    pub fn exchanges(&self) -> &[Exchange] {
        &self.exchanges
    }

    /// Whether the proof shows that several requests all carry the same credentials.
    pub fn same_credentials(&self) -> bool {
        self.same_credentials
    }

    /// What the verifier learns.
    pub fn preview(&self) -> Preview {
        let view = self.received.view();
        let exposure = self.exposure_parts.iter().map(|outline| outline.exposure(&view)).collect();
        Preview {
            exchanges: self.exchanges.clone(),
            exposure,
            unasked: Vec::new(),
            same_credentials: self.same_credentials,
            cost: self.cost(),
        }
    }

    /// Roughly what the proof takes.
    pub fn cost(&self) -> Cost {
        let bytes_read = self.sent.reads.iter().chain(&self.received.reads).map(Range::len).sum();
        Cost { and_gates: self.sent.and_gates + self.received.and_gates, bytes_read }
    }

    /// Where the requests' Host values lie, if the site is hidden. The caller must prove what they are.
    pub fn hidden_hosts(&self) -> &[Range<usize>] {
        &self.hidden_hosts
    }

    /// Whether the layout holds every byte that was received, as `body` with `header:*` makes it do.
    pub fn opens_all_received(&self) -> bool {
        let view = self.received.view();
        view.get(0..view.len()).is_some()
    }

    /// Proves the statement, as the prover or as the verifier. It reads each direction once, in order.
    /// A false statement fails a requirement of `proof`, so the result counts only after its final check.
    ///
    /// `challenge` is given if the layout [needs one](crate::Layout::needs_challenge).
    pub async fn prove<P: Proof>(
        &self,
        proof: &mut P,
        sent: &mut impl Plaintext<P>,
        received: &mut impl Plaintext<P>,
        challenge: Option<&PageChallenge<P::Wire>>,
    ) -> Result<HiddenValues<P::Wire>, P::Error> {
        let mut components = Components::default();
        let (_, in_requests) = self
            .sent
            .prove(proof, sent, None, &mut components, "the opened bytes of the request")
            .await?;
        let (limbs, in_responses) = self
            .received
            .prove(proof, received, challenge, &mut components, "the opened bytes of the response")
            .await?;
        let read = in_requests.into_iter().chain(in_responses);
        Ok(HiddenValues { limbs, identifiers: identity::gather(proof, &self.exchanges, read) })
    }
}
