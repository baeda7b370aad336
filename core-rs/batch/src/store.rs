//! The evaluator's circuits between preparation and use.

use jurat_channel::Error;

/// The text of the [`Error::Malformed`] for a [`Store`] that returned an error.
pub const STORE_FAILED: &str = "the store of prepared circuits could not be read or written";

/// The text of the [`Error::Malformed`] for a [`Store`] that returned other bytes than it was
/// given.
pub const STORE_CORRUPT: &str = "the store of prepared circuits was altered";

/// Room for more bytes than fit in memory, such as a temporary file. It is trusted with nothing:
/// secrets go in encrypted, and all that comes out is checked.
pub trait Store {
    /// Writes `bytes` at the end, and returns the offset of the first.
    fn append(&self, bytes: &[u8]) -> std::io::Result<u64>;

    /// Fills `into` with the bytes at `offset`.
    fn read(&self, offset: u64, into: &mut [u8]) -> std::io::Result<()>;
}

/// Bytes in the store.
pub struct StoreEntry {
    offset: u64,
    len: usize,
    pub hash: blake3::Hash,
}

impl StoreEntry {
    pub fn write(store: &dyn Store, bytes: &[u8]) -> Result<Self, Error> {
        let offset = store.append(bytes).map_err(|_| Error::Malformed(STORE_FAILED))?;
        Ok(Self { offset, len: bytes.len(), hash: blake3::hash(bytes) })
    }

    pub fn read(&self, store: &dyn Store) -> Result<Vec<u8>, Error> {
        let mut bytes = vec![0; self.len];
        store.read(self.offset, &mut bytes).map_err(|_| Error::Malformed(STORE_FAILED))?;
        if blake3::hash(&bytes) == self.hash {
            Ok(bytes)
        } else {
            Err(Error::Malformed(STORE_CORRUPT))
        }
    }
}
