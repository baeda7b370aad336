//! What is attested of pseudonyms and ties. Both roles run this code.
//!
//! The proof opens one digest for each: the SHA-256 of 32 bytes and then the padded value. For a
//! pseudonym those bytes are a hash of its public context. For a tie they are a salt that stays hidden.

use std::collections::BTreeMap;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use jurat_attestation::Exchange;
use jurat_circuits::{Hash, bits};
use jurat_disclosure::{IDENTIFIER_LEN, Identifiers};
use jurat_mpc::zk::Reveal;
use jurat_primitives::Block;
use zeroize::Zeroizing;

use crate::failure::Result;
use crate::{Error, Fault};

const PREFIX_LEN: usize = 32;
/// Five compressions.
const GATES_A_DIGEST: u64 = 5 * 22_696;

/// The prover's secret, from which the salt of each tie's name is made.
pub(crate) type SaltSeed = Zeroizing<[u8; 32]>;

/// What a pseudonym depends on, besides its exchange and its value.
#[derive(Clone, Copy)]
pub(crate) struct Scope<'a> {
    pub site: &'a str,
    pub audience: Option<&'a str>,
}

/// What the proof has opened.
#[derive(Default)]
pub(crate) struct Digests {
    /// In the attestation's order. Whoever has one can test guesses, so none is attested as it is.
    pseudonyms: Vec<Zeroizing<Vec<u8>>>,
    ties: BTreeMap<String, Vec<u8>>,
}

pub(crate) fn has_pseudonym(exchanges: &[Exchange]) -> bool {
    exchanges.iter().any(|exchange| !exchange.pseudonyms.is_empty())
}

/// Rule P11: with no audience, a pseudonym would be the same for every recipient.
pub(crate) fn require_audience(audience: Option<&str>) -> Result<(), Error> {
    if audience.is_some_and(|audience| !audience.is_empty()) {
        return Ok(());
    }
    let message = "A pseudonym is made for one audience. Name it with --audience.";
    Err(Error::new("audience_needed", Fault::User, message))
}

/// At most the AND gates of [`Digests::open`].
pub(crate) fn and_gates(exchanges: &[Exchange]) -> u64 {
    let counts = exchanges.iter().map(|exchange| exchange.pseudonyms.len() + exchange.ties.len());
    counts.sum::<usize>() as u64 * GATES_A_DIGEST
}

impl Digests {
    /// Hashes each identifier in the proof. The verifier has no `seed`.
    pub async fn open<Z: Reveal>(
        zk: &mut Z,
        identifiers: Identifiers<Block>,
        exchanges: &[Exchange],
        scope: Scope<'_>,
        seed: Option<&SaltSeed>,
    ) -> Result<Self> {
        let mut digests = Self::default();
        let contexts = exchanges.iter().flat_map(|exchange| {
            exchange.pseudonyms.iter().map(|pseudonym| scope.context(exchange, &pseudonym.selector))
        });
        for (context, value) in contexts.zip(&identifiers.pseudonyms) {
            let prefix = zk.constant_bytes(&context);
            digests.pseudonyms.push(digest(zk, &prefix, value).await?.into());
        }
        for (name, value) in identifiers.ties {
            let salt = seed.map(|seed| {
                let salt = Zeroizing::new(*blake3::keyed_hash(seed, name.as_bytes()).as_bytes());
                Zeroizing::new(bits::from_bytes(&*salt))
            });
            let salt = zk.witness(8 * PREFIX_LEN, salt.as_ref().map(|bits| &bits[..])).await?;
            digests.ties.insert(name, digest(zk, &salt, &value).await?);
        }
        Ok(digests)
    }

    /// Gives each tie the digest of its name.
    pub fn write_ties(&self, exchanges: &mut [Exchange]) {
        for tie in exchanges.iter_mut().flat_map(|exchange| &mut exchange.ties) {
            tie.digest = URL_SAFE_NO_PAD.encode(&self.ties[&tie.name]);
        }
    }

    /// Rule P10: gives each pseudonym a MAC of its digest, which only the holder of `key` can repeat.
    pub fn write_pseudonyms(&self, exchanges: &mut [Exchange], key: &[u8; 32]) {
        let pseudonyms = exchanges.iter_mut().flat_map(|exchange| &mut exchange.pseudonyms);
        for (pseudonym, digest) in pseudonyms.zip(&self.pseudonyms) {
            pseudonym.value = URL_SAFE_NO_PAD.encode(blake3::keyed_hash(key, digest).as_bytes());
        }
    }
}

/// Empties the values that only the verifier can make, so that the prover can compare the rest.
/// False if one is not 32 bytes.
pub(crate) fn take_pseudonyms(exchanges: &mut [Exchange]) -> bool {
    let mut pseudonyms = exchanges.iter_mut().flat_map(|exchange| &mut exchange.pseudonyms);
    pseudonyms.all(|pseudonym| {
        URL_SAFE_NO_PAD.decode(std::mem::take(&mut pseudonym.value)).is_ok_and(|it| it.len() == 32)
    })
}

impl Scope<'_> {
    /// Recipients keep pseudonyms for years, so this never changes.
    fn context(&self, exchange: &Exchange, selector: &str) -> [u8; PREFIX_LEN] {
        let request = &exchange.request;
        let parts = (self.site, &request.method, &request.path, selector, self.audience);
        let text = serde_json::to_vec(&parts).expect("strings can be written as JSON");
        blake3::derive_key("jurat 2 pseudonym context", &text)
    }
}

async fn digest<Z: Reveal>(zk: &mut Z, prefix: &[Block], value: &[Block]) -> Result<Vec<u8>> {
    let hash = Hash::Sha256;
    let padding = zk.constant_bytes(&hash.padding(PREFIX_LEN + IDENTIFIER_LEN));
    let (mut state, compression) = (zk.constant_bytes(&hash.initial_state()), hash.compression());
    for block in [prefix, value, &padding].concat().chunks(8 * hash.block_len()) {
        state = zk.run(&compression, &[&state, block].concat()).await?;
    }
    let state = crate::tamper_point_in(zk, "an identifier's digest", state);
    Ok(zk.reveal("the digest of a pseudonym or a tie", &state).await?)
}
