use jurat_primitives::Block;

/// A random oracle of its own for one purpose, in one instance of a protocol, in one session.
#[derive(Clone, Copy)]
pub(crate) struct Domain([u8; 32]);

impl Domain {
    pub fn new(session: &[u8; 32], instance: &str) -> Self {
        Self(*session).child(instance)
    }

    /// The oracle for a purpose within this one.
    pub fn child(&self, purpose: &str) -> Self {
        Self(self.hash(u64::MAX, &[purpose.as_bytes()]))
    }

    pub fn nth(&self, index: u64) -> Self {
        Self(self.hash(index, &[]))
    }

    /// The parts are simply joined, so within a domain at most one of them may vary in length.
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

    /// Turns one side of the `index`th correlated transfer into an independent key.
    pub fn key(&self, index: usize, block: Block) -> Block {
        let input = [Block::from_u128(index as u128), block];
        let digest = blake3::keyed_hash(&self.0, bytemuck::bytes_of(&input));
        bytemuck::cast::<_, [Block; 2]>(*digest.as_bytes())[0]
    }
}
