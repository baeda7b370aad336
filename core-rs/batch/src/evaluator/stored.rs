//! A circuit of a bucket, as the evaluator stores it.

use jurat_channel::Error;
use jurat_primitives::{Block, Prg};
use serde::{Deserialize, Serialize};
use zeroize::{Zeroize, ZeroizeOnDrop, Zeroizing};

use crate::store::{STORE_CORRUPT, StoreEntry};
use crate::{Digest, Secrets, Store, raw};

/// The commitments and labels that an execution needs besides the tables.
#[derive(Serialize, Deserialize, Zeroize, ZeroizeOnDrop)]
pub struct StoredWires {
    #[serde(with = "raw")]
    pub released: Vec<[Digest; 2]>,
    #[serde(with = "raw")]
    pub translation: Vec<[Block; 2]>,
    pub gate_key: Digest,
    pub output_keys: Digest,
    #[serde(with = "serde_bytes")]
    pub difference: Vec<u8>,
    /// The labels of the evaluator's mask. The garbler could read the mask from them.
    #[serde(with = "raw")]
    pub mask: Vec<Block>,
}

/// Where a circuit lies in the store, and the key that its [`StoredWires`] are encrypted under.
pub struct StoredCircuit {
    pub index: usize,
    tables: StoreEntry,
    record: StoreEntry,
    key: Zeroizing<[u8; 32]>,
}

impl StoredCircuit {
    pub fn new(
        store: &dyn Store,
        index: usize,
        tables: StoreEntry,
        record: &StoredWires,
        prg: &mut Prg,
    ) -> Result<Self, Error> {
        let key = Zeroizing::new(prg.bytes());
        let mut bytes = postcard::to_allocvec(record).expect("an encodable record");
        add_keystream(&key, &mut bytes);
        Ok(Self { index, tables, record: StoreEntry::write(store, &bytes)?, key })
    }

    /// Reads back the wires and the tables.
    pub fn load(&self, store: &dyn Store) -> Result<(StoredWires, Vec<u8>), Error> {
        let mut bytes = Secrets::new(self.record.read(store)?);
        add_keystream(&self.key, &mut bytes);
        let record = postcard::from_bytes(&bytes).map_err(|_| Error::Malformed(STORE_CORRUPT))?;
        Ok((record, self.tables.read(store)?))
    }
}

fn add_keystream(key: &[u8; 32], bytes: &mut [u8]) {
    let (mut prg, mut stream) = (Prg::new(*key), [0; 4096]);
    for chunk in bytes.chunks_mut(stream.len()) {
        prg.fill_bytes(&mut stream);
        chunk.iter_mut().zip(&stream).for_each(|(byte, pad)| *byte ^= pad);
    }
}
