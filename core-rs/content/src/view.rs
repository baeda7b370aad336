//! One direction of a connection, of which some bytes may be hidden.

use std::ops::Range;

/// A byte string of which only some runs are known.
#[derive(Clone)]
pub struct View<'a> {
    len: usize,
    runs: Vec<(usize, &'a [u8])>,
}

/// What a range holds, if it is all of one kind.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Part<'a> {
    /// Every byte is open. An empty range is open.
    Open(&'a [u8]),
    /// No byte is.
    Hidden,
}

impl<'a> Part<'a> {
    /// The bytes, unless they are hidden.
    pub fn open(self) -> Option<&'a [u8]> {
        match self {
            Self::Open(bytes) => Some(bytes),
            Self::Hidden => None,
        }
    }
}

impl<'a> View<'a> {
    /// A view that hides nothing.
    pub fn whole(bytes: &'a [u8]) -> Self {
        Self {
            len: bytes.len(),
            runs: if bytes.is_empty() { Vec::new() } else { vec![(0, bytes)] },
        }
    }

    /// `None` unless the open runs are ascending, not empty, apart from each other and inside `len`.
    pub fn sparse(len: usize, runs: Vec<(usize, &'a [u8])>) -> Option<Self> {
        let mut earliest = 0;
        for &(start, bytes) in &runs {
            let end = start.checked_add(bytes.len())?;
            if start < earliest || bytes.is_empty() || end > len {
                return None;
            }
            earliest = end.saturating_add(1);
        }
        Some(Self { len, runs })
    }

    /// The number of bytes, open or not.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether there are no bytes at all.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// The open runs inside `range`, each with its offset.
    pub fn runs(&self, range: Range<usize>) -> impl Iterator<Item = (usize, &'a [u8])> {
        let first = self.runs.partition_point(|(start, bytes)| start + bytes.len() <= range.start);
        self.runs[first..].iter().map_while(move |&(start, bytes)| {
            let (from, to) = (start.max(range.start), (start + bytes.len()).min(range.end));
            (from < to).then(|| (from, &bytes[from - start..to - start]))
        })
    }

    /// `None` if the range is partly open, or reaches past the end.
    pub fn part(&self, range: Range<usize>) -> Option<Part<'a>> {
        if range.start > range.end || range.end > self.len {
            return None;
        }
        match self.runs(range.clone()).next() {
            Some((_, bytes)) => (bytes.len() == range.len()).then_some(Part::Open(bytes)),
            None if range.is_empty() => Some(Part::Open(&[])),
            None => Some(Part::Hidden),
        }
    }

    /// The bytes of `range`, if all are open.
    pub fn get(&self, range: Range<usize>) -> Option<&'a [u8]> {
        self.part(range)?.open()
    }

    /// The byte at `at`, if it is open.
    pub fn byte(&self, at: usize) -> Option<u8> {
        self.get(at..at.checked_add(1)?)?.first().copied()
    }

    /// The first open byte in `range` that is one of `needles`. Hidden bytes are passed over, so the
    /// caller must have them proven free of these.
    pub(crate) fn find(&self, range: Range<usize>, needles: &[u8]) -> Option<usize> {
        self.runs(range).find_map(|(start, bytes)| {
            Some(start + bytes.iter().position(|byte| needles.contains(byte))?)
        })
    }

    /// Cuts `range` at each open `separator`.
    pub(crate) fn split(&self, range: Range<usize>, separator: u8) -> Vec<Range<usize>> {
        let (mut pieces, mut start) = (Vec::new(), range.start);
        while let Some(at) = self.find(start..range.end, &[separator]) {
            pieces.push(start..at);
            start = at + 1;
        }
        pieces.push(start..range.end);
        pieces
    }
}
