use jurat_channel::{Error, Message};
use jurat_primitives::Block;
use subtle::ConstantTimeEq;

/// Running hashes of the MACs of wires that must hold public values. To pass with another value,
/// the prover would need that value's MAC, and so delta. Each kind has its own hash, so that a
/// refusal can name its cause.
#[derive(Default)]
pub struct Requirements {
    hashes: Vec<(&'static str, blake3::Hasher)>,
    /// The first requirement that the prover's own values broke.
    violated: Option<&'static str>,
    #[cfg(any(test, feature = "tampering"))]
    pub regardless: bool,
}

impl Requirements {
    pub fn absorb(&mut self, what: &'static str, macs: &[Block]) {
        let index = self.hashes.iter().position(|(name, _)| *name == what).unwrap_or_else(|| {
            self.hashes.push((what, blake3::Hasher::new_derive_key("jurat 1 required MACs")));
            self.hashes.len() - 1
        });
        self.hashes[index].1.update(bytemuck::cast_slice(macs));
    }

    /// The verifier's counterpart of [`Self::absorb`].
    pub fn absorb_keys(&mut self, what: &'static str, keys: &[Block], bits: &[bool], delta: Block) {
        assert_eq!(keys.len(), bits.len(), "a requirement has a value for each wire");
        let macs: Vec<Block> =
            keys.iter().zip(bits).map(|(&key, &bit)| key ^ delta.times_bit(bit)).collect();
        self.absorb(what, &macs);
    }

    /// Notes whether the prover's wires hold `bits`.
    pub fn check_own(&mut self, what: &'static str, macs: &[Block], bits: &[bool]) {
        assert_eq!(macs.len(), bits.len(), "a requirement has a value for each wire");
        let wrong =
            macs.iter().zip(bits).fold(0, |wrong, (mac, &bit)| wrong | u8::from(mac.lsb() ^ bit));
        if bool::from(wrong.ct_ne(&0)) {
            self.violated.get_or_insert(what);
        }
    }

    /// Fails if the prover's own values broke a requirement. It must then send no digests, since
    /// the verifier could test guesses of those values against them.
    pub fn satisfied(&self) -> Result<(), Error> {
        #[cfg(any(test, feature = "tampering"))]
        if self.regardless {
            return Ok(());
        }
        self.violated.map_or(Ok(()), |what| Err(Error::Unsatisfied(what)))
    }

    pub fn digests(&self) -> Vec<[u8; 32]> {
        self.hashes.iter().map(|(_, hasher)| hasher.finalize().into()).collect()
    }

    /// Checks the prover's digests, which came in an `M`.
    pub fn compare<M: Message>(&self, digests: &[[u8; 32]]) -> Result<(), Error> {
        if digests.len() != self.hashes.len() {
            return Err(Error::Malformed(M::NAME));
        }
        let mut pairs = self.hashes.iter().zip(digests);
        let wrong = pairs.find(|((_, hasher), digest)| hasher.finalize() != **digest);
        wrong.map_or(Ok(()), |((what, _), _)| Err(Error::Cheating(what)))
    }
}
