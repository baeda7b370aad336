//! Sets of byte ranges.

use std::ops::Range;

/// The union, ascending, with touching ranges joined.
pub fn merged(ranges: impl IntoIterator<Item = Range<usize>>) -> Vec<Range<usize>> {
    let mut ranges: Vec<_> = ranges.into_iter().filter(|range| !range.is_empty()).collect();
    ranges.sort_unstable_by_key(|range| range.start);
    ranges.dedup_by(|next, kept| {
        let touches = next.start <= kept.end;
        if touches {
            kept.end = kept.end.max(next.end);
        }
        touches
    });
    ranges
}

/// What is left of `whole` without `holes`, which are ascending and do not overlap.
pub fn without(whole: Range<usize>, holes: &[Range<usize>]) -> Vec<Range<usize>> {
    let first = holes.partition_point(|hole| hole.end <= whole.start);
    let (mut rest, mut start) = (Vec::new(), whole.start);
    for hole in holes[first..].iter().take_while(|hole| hole.start < whole.end) {
        rest.push(start..hole.start);
        start = hole.end;
    }
    rest.push(start..whole.end);
    rest.retain(|range| !range.is_empty());
    rest
}

/// `len` bytes from `start`. Offsets come from the peer, and one that saturates lies in no message.
pub fn starting(start: usize, len: usize) -> Range<usize> {
    start..start.saturating_add(len)
}
