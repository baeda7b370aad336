use jurat_primitives::Block;

/// Running hashes of the MACs of wires that must hold public values. To pass with another value,
/// the prover would need that value's MAC, and so delta. Each kind has its own hash, so that a
/// refusal can name its cause.
#[derive(Default)]
pub(super) struct Requirements(Vec<(&'static str, blake3::Hasher)>);

impl Requirements {
    pub fn absorb(&mut self, what: &'static str, macs: &[Block]) {
        let index = self.0.iter().position(|(name, _)| *name == what).unwrap_or_else(|| {
            self.0.push((what, blake3::Hasher::new_derive_key("jurat 1 required MACs")));
            self.0.len() - 1
        });
        self.0[index].1.update(bytemuck::cast_slice(macs));
    }

    pub fn digests(&self) -> impl ExactSizeIterator<Item = (&'static str, blake3::Hash)> {
        self.0.iter().map(|(what, hasher)| (*what, hasher.finalize()))
    }
}
