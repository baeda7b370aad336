//! Where a body's bytes lie in the connection.

use std::ops::Range;

use crate::View;

/// Maps offsets in a de-chunked body to offsets in the connection.
#[derive(Clone, Debug, Default)]
pub struct BodyMap {
    /// Each chunk's offset in the body, and its place in the connection. None is empty.
    chunks: Vec<(usize, Range<usize>)>,
}

impl BodyMap {
    pub(crate) fn push(&mut self, chunk: Range<usize>) {
        if !chunk.is_empty() {
            self.chunks.push((self.len(), chunk));
        }
    }

    /// The length without chunk framing.
    pub fn len(&self) -> usize {
        self.chunks.last().map_or(0, |(offset, chunk)| offset + chunk.len())
    }

    /// Whether the body has no bytes.
    pub fn is_empty(&self) -> bool {
        self.chunks.is_empty()
    }

    /// The ranges of the connection that hold `range` of the body, cut at the body's end.
    pub fn pieces(&self, range: Range<usize>) -> impl Iterator<Item = Range<usize>> {
        let first =
            self.chunks.partition_point(|(offset, chunk)| offset + chunk.len() <= range.start);
        self.chunks[first..].iter().map_while(move |(offset, chunk)| {
            let (from, to) = (range.start.max(*offset), range.end.min(offset + chunk.len()));
            (from < to).then(|| chunk.start + (from - offset)..chunk.start + (to - offset))
        })
    }

    /// From the first to the last byte of `range` in the connection, with the chunk framing between.
    /// `None` if the range is empty or reaches past the body's end.
    pub fn span(&self, range: Range<usize>) -> Option<Range<usize>> {
        let last = range.end.checked_sub(1).filter(|last| *last >= range.start)?;
        let first = self.pieces(range.start..range.end).next()?;
        Some(first.start..self.pieces(last..range.end).next()?.end)
    }

    /// The chunk framing between one chunk's data and the next's.
    pub fn chunk_framing(&self) -> impl Iterator<Item = Range<usize>> {
        self.chunks.windows(2).map(|pair| pair[0].1.end..pair[1].1.start)
    }

    /// The bytes of `range`, if it lies in the body and all of it is open.
    pub fn get(&self, view: &View, range: Range<usize>) -> Option<Vec<u8>> {
        if range.start > range.end || range.end > self.len() {
            return None;
        }
        let mut bytes = Vec::with_capacity(range.len());
        for piece in self.pieces(range) {
            bytes.extend_from_slice(view.get(piece)?);
        }
        Some(bytes)
    }
}
