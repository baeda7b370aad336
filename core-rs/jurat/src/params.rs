//! What both parties work out from the terms of a session: the joint key schedule, and its size.

use futures::FutureExt;
use jurat_mpc::e2f::Curve;
use jurat_mpc::garble::{GateCounter, Joint, NoWire};
use jurat_tls::{Cipher, Group};

use crate::failure::Result;
use crate::records::{Keystream, RecordSizes};
use crate::schedule::{self, Derived, KnownTranscript, Transcript};
use crate::{Mode, Profile, Transfer};

/// What most sites choose. It sizes things while the true profile is not known.
const USUAL: Profile = Profile::tls13(Cipher::Aes128, Group::X25519);
/// Correlations that are set up in advance for the response and the disclosure: about 4 KB.
const RESPONSE_ALLOWANCE: usize = 280_000;

/// What fixes the joint computation of a session.
#[derive(Clone, Copy)]
pub(crate) struct SessionParams {
    pub profile: Profile,
    pub mode: Mode,
    /// Bytes of requests that are prepared for.
    pub capacity: usize,
    /// The verifier is not to learn the site.
    pub hidden: bool,
}

impl SessionParams {
    /// With no profile, it assumes the usual one.
    pub fn new(profile: Option<Profile>, mode: Mode, capacity: usize) -> Self {
        Self { profile: profile.unwrap_or(USUAL), mode, capacity, hidden: false }
    }

    pub fn curve(&self) -> Curve {
        schedule::curve(self.profile.group)
    }

    /// Whether requests of `length` bytes can be sent. Only `mpc` is tied to what it prepared.
    pub fn fits(&self, length: usize) -> bool {
        self.mode != Mode::Mpc || length <= self.capacity
    }

    /// The records for requests of `length` bytes.
    pub fn record_sizes(&self, length: usize) -> RecordSizes {
        let capacity = if self.mode == Mode::Mpc { self.capacity } else { length };
        RecordSizes::new(self.profile.version, length, capacity)
    }

    /// The transcript for a run that comes before the connection. No circuit depends on its values.
    pub fn blank(&self) -> KnownTranscript {
        KnownTranscript::blank(self.profile, self.hidden)
    }

    /// Step 6: the key schedule of `mpc` and `split`. Its only inputs are the prover's and the
    /// verifier's `shares` of the secret (rule P2).
    pub async fn key_schedule<M: Joint, T: Transcript>(
        &self,
        m: &mut M,
        shares: [&[M::Wire]; 2],
        transcript: T,
    ) -> Result<(Derived<M::Wire>, T::Checked)> {
        let secret = schedule::shared_secret(m, self.profile.group, shares).await?;
        schedule::derive(m, self.mode, &secret, transcript).await
    }

    /// The size of [`Self::key_schedule`].
    pub fn count(&self) -> GateCounter {
        let (mut counter, share) =
            (GateCounter::default(), vec![NoWire; self.curve().field_bits()]);
        if self.mode != Mode::Proxy {
            run_counter(self.key_schedule(&mut counter, [&share, &share], &self.blank()));
        }
        counter
    }

    /// Correlations for the key schedule and the client's records, and an allowance for the rest.
    /// It is a formula, so that the set-up need not wait for any circuit to be built.
    pub fn correlations(&self) -> usize {
        let (schedule, a_request_byte) = match self.profile.cipher {
            Cipher::Aes128 => (430_000, 110),
            Cipher::Aes256 => (1_090_000, 150),
        };
        schedule + a_request_byte * self.capacity + RESPONSE_ALLOWANCE
    }

    /// Builds and caches the components that a proof with this `profile` needs. Call it while
    /// waiting for something else.
    pub fn build_circuits(&self, profile: Profile) {
        let (params, counter) = (Self { profile, ..*self }, &mut GateCounter::default());
        let secret = vec![NoWire; 8 * schedule::root_len(profile)];
        run_counter(async {
            let (derived, ()) =
                schedule::derive(counter, self.mode, &secret, &params.blank()).await?;
            let keys = derived.complete(counter, &[]).await?;
            Ok(Keystream::new(counter, &keys.client, &params.record_sizes(1)).await?)
        });
    }

    /// About the bytes that the proof takes with any engine, for a response of a few kilobytes.
    pub fn proof_transfer(&self) -> Transfer {
        const TRANSFERS_UP: usize = 154 << 10;
        const FERRET_DOWN: usize = 540 << 10;
        Transfer::new(TRANSFERS_UP + self.correlations() / 8 + 2 * self.capacity, FERRET_DOWN)
    }
}

/// Runs a computation on a [`GateCounter`], which neither waits nor fails.
pub(crate) fn run_counter<T>(run: impl Future<Output = Result<T>>) {
    assert!(matches!(run.now_or_never(), Some(Ok(_))), "counting gates neither waits nor fails");
}
