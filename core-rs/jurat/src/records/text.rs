//! Application data as wires of the proof.

use std::ops::Range;

use jurat_circuits::aes::Aes;
use jurat_circuits::{Plaintext, Proof};
use jurat_primitives::Block;

use super::xor;
use crate::schedule::Key;

/// Data whose wires are all at hand.
pub(crate) struct WireText(pub Vec<Block>);

impl<P: Proof<Wire = Block>> Plaintext<P> for WireText {
    async fn read(&mut self, _: &mut P, range: Range<usize>) -> Result<Vec<Block>, P::Error> {
        Ok(self.0[8 * range.start..8 * range.end].to_vec())
    }
}

/// The site's data.
pub(crate) enum SiteText<'a> {
    Sealed(RecordText<'a>),
    /// Its key is open, so the verifier has decrypted it by itself.
    Open(Vec<u8>),
}

impl<P: Proof<Wire = Block>> Plaintext<P> for SiteText<'_> {
    async fn read(&mut self, proof: &mut P, range: Range<usize>) -> Result<Vec<Block>, P::Error> {
        match self {
            Self::Sealed(text) => text.read(proof, range).await,
            Self::Open(data) => Ok(proof.constant_bytes(&data[range])),
        }
    }
}

/// The content of one record.
pub(super) struct Piece<'a> {
    pub counter: u64,
    pub ciphertext: &'a [u8],
}

/// Data that is decrypted in the proof as it is read, so that unread bytes cost nothing.
pub(crate) struct RecordText<'a> {
    aes: Aes<Block>,
    key: Key<Block>,
    /// Each with its range in the data.
    pieces: Vec<(Range<usize>, Piece<'a>)>,
    /// The last block of keystream, by its piece and its index there.
    last: Option<((usize, usize), Vec<Block>)>,
}

impl<'a> RecordText<'a> {
    pub(super) fn new(aes: Aes<Block>, key: Key<Block>, pieces: Vec<Piece<'a>>) -> Self {
        let mut end = 0;
        let pieces = pieces.into_iter().filter(|piece| !piece.ciphertext.is_empty()).map(|piece| {
            end += piece.ciphertext.len();
            (end - piece.ciphertext.len()..end, piece)
        });
        Self { aes, key, pieces: pieces.collect(), last: None }
    }
}

impl<P: Proof<Wire = Block>> Plaintext<P> for RecordText<'_> {
    async fn read(
        &mut self,
        proof: &mut P,
        mut range: Range<usize>,
    ) -> Result<Vec<Block>, P::Error> {
        let mut wires = Vec::with_capacity(8 * range.len());
        while !range.is_empty() {
            let index = self.pieces.partition_point(|(span, _)| span.end <= range.start);
            let (span, piece) = &self.pieces[index];
            let bytes = range.start - span.start..range.end.min(span.end) - span.start;
            let blocks = bytes.start / 16..bytes.end.div_ceil(16);

            let known = self.last.take().filter(|(at, _)| *at == (index, blocks.start));
            let mut keystream = known.map(|(_, block)| block).unwrap_or_default();
            let counters: Vec<u32> =
                blocks.clone().skip(keystream.len() / 128).map(|block| block as u32 + 2).collect();
            let nonce = self.key.nonce(proof, piece.counter);
            keystream.extend(self.aes.counter_blocks(proof, &nonce, &counters).await?);
            self.last =
                Some(((index, blocks.end - 1), keystream[keystream.len() - 128..].to_vec()));

            let keystream = &keystream[8 * (bytes.start % 16)..][..8 * bytes.len()];
            range.start += bytes.len();
            wires.extend(xor(keystream, &proof.constant_bytes(&piece.ciphertext[bytes])));
        }
        Ok(wires)
    }
}
