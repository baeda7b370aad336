//! HMAC(k, m) = f(f(IV, k + opad), f(f(IV, k + ipad), m)), where f is the hash's compression.
//!
//! The inner state f(IV, k + ipad) is opened, so both parties compute the inner hash of a public m in
//! the clear. Only the outer compression stays on wires. That is Garble-then-Prove's saving.

use jurat_channel::Error;
use jurat_circuits::{Hash, hmac};
use jurat_mpc::garble::{Joint, Output};

/// HMAC under a secret key, whose inner pad's state is open and whose outer one is not.
pub(super) struct Hmac<W> {
    hash: Hash,
    inner: Vec<u8>,
    outer: Vec<W>,
}

/// The two pad states, before the inner one is opened.
pub(super) struct Pads<W> {
    hash: Hash,
    states: Vec<W>,
}

impl<W: Copy> Pads<W> {
    /// Two compressions.
    pub async fn of<M: Joint<Wire = W>>(m: &mut M, hash: Hash, key: &[W]) -> Result<Self, Error> {
        Ok(Self { hash, states: m.run(&hmac::pad_states(hash, key.len() / 8), key).await? })
    }

    pub fn inner(&self) -> Output<'_, W> {
        Output::ToBoth(&self.states[..self.states.len() / 2])
    }

    pub fn opened(mut self, inner: Vec<u8>) -> Hmac<W> {
        Hmac { hash: self.hash, inner, outer: self.states.split_off(self.states.len() / 2) }
    }
}

impl<W: Copy> Hmac<W> {
    /// Two compressions and one opening.
    pub async fn new<M: Joint<Wire = W>>(m: &mut M, hash: Hash, key: &[W]) -> Result<Self, Error> {
        let pads = Pads::of(m, hash, key).await?;
        let [inner] = m.open([pads.inner()]).await?;
        Ok(pads.opened(inner))
    }

    pub fn hash(&self) -> Hash {
        self.hash
    }

    /// The first `len` bytes of the HMAC of each public message: one compression each, side by side.
    pub async fn of<M: Joint<Wire = W>, const N: usize>(
        &self,
        m: &mut M,
        messages: [&[u8]; N],
        len: usize,
    ) -> Result<[Vec<W>; N], Error> {
        let mut inputs = Vec::new();
        for message in messages {
            inputs.extend_from_slice(&self.outer);
            inputs.extend(m.public(&hmac::outer_input(self.hash, &self.inner, message)).await?);
        }
        let outputs = m.run(&hmac::outer_hash(self.hash, len), &inputs).await?;
        Ok(std::array::from_fn(|i| outputs[8 * len * i..][..8 * len].to_vec()))
    }
}
