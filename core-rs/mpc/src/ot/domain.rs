use jurat_primitives::{Block, Prg};

/// A domain-separated random oracle: keyed BLAKE3, with a key for each session and purpose.
#[derive(Clone, Copy)]
pub struct Domain([u8; 32]);

impl Domain {
    /// The oracle of one instance of a protocol in a session.
    pub fn new(session: &[u8; 32], instance: &str) -> Self {
        Self(*session).child(instance)
    }

    /// The oracle under a key that serves nothing else.
    pub fn from_key(key: [u8; 32]) -> Self {
        Self(key)
    }

    /// The oracle for a purpose within this one.
    pub fn child(&self, purpose: &str) -> Self {
        Self(self.hash(u64::MAX, &[purpose.as_bytes()]))
    }

    /// The oracle for one of many numbered uses of this one.
    pub fn nth(&self, index: u64) -> Self {
        Self(self.hash(index, &[]))
    }

    /// Hashes `index` and the joined `parts`, of which at most one may vary in length.
    pub fn hash<const N: usize>(&self, index: u64, parts: &[&[u8]]) -> [u8; N] {
        let mut hasher = blake3::Hasher::new_keyed(&self.0);
        hasher.update(&index.to_le_bytes());
        for part in parts {
            hasher.update(part);
        }
        let mut digest = [0; N];
        hasher.finalize_xof().fill(&mut digest);
        digest
    }

    /// [`Self::hash`] to two blocks.
    pub fn digest(&self, index: usize, parts: &[&[u8]]) -> [Block; 2] {
        bytemuck::cast(self.hash::<32>(index as u64, parts))
    }

    /// Hashes one block. That commits to a label, which is unpredictable and so needs no salt.
    pub fn of_label(&self, index: usize, label: Block) -> [Block; 2] {
        let input = [Block::from_u128(index as u128), label];
        bytemuck::cast(*blake3::keyed_hash(&self.0, bytemuck::bytes_of(&input)).as_bytes())
    }

    /// Turns a label, or one side of the `index`th correlated transfer, into an independent key.
    pub fn key(&self, index: usize, block: Block) -> Block {
        self.of_label(index, block)[0]
    }

    /// A generator from the hash of `seed`.
    pub fn prg(&self, seed: &[u8]) -> Prg {
        Prg::new(self.hash(0, &[seed]))
    }
}
