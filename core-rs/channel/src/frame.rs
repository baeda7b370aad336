//! The link's framing. It is the same in every protocol version, so that two parties can always
//! tell each other that they disagree.

use crate::Error;

/// The longest frame on the link, in bytes.
pub const MAX_FRAME: usize = MAX_PAYLOAD + DATA_HEADER;
pub(crate) const MAX_PAYLOAD: usize = 64 << 10;
const DATA_HEADER: usize = 6;
const MAX_ABORT: usize = 4096;

const MORE: u8 = 0;
const LAST: u8 = 1;
const CREDIT: u8 = 2;
const ABORT: u8 = 3;

/// A piece of a message.
pub(crate) struct Piece {
    pub last: bool,
    pub tag: u16,
    /// One-way trips on the longest chain of messages that led to this one.
    pub hops: u16,
    frame: Vec<u8>,
}

impl Piece {
    pub fn payload(&self) -> &[u8] {
        &self.frame[DATA_HEADER..]
    }
}

pub(crate) enum Frame {
    Data { lane: u8, piece: Piece },
    Credit { lane: u8, amount: usize },
    Abort(Vec<u8>),
}

impl Frame {
    pub fn parse(frame: Vec<u8>) -> Result<Self, Error> {
        match *frame.as_slice() {
            [kind @ (MORE | LAST), lane, t0, t1, h0, h1, ..] if frame.len() <= MAX_FRAME => {
                let (tag, hops) = (u16::from_le_bytes([t0, t1]), u16::from_le_bytes([h0, h1]));
                Ok(Self::Data { lane, piece: Piece { last: kind == LAST, tag, hops, frame } })
            }
            [CREDIT, lane, _, _, _, _] => Ok(Self::Credit { lane, amount: credit_in(&frame) }),
            [ABORT, ref reason @ ..] if reason.len() <= MAX_ABORT => Ok(Self::Abort(reason.into())),
            _ => Err(Error::Malformed("frame")),
        }
    }
}

pub(crate) fn data(lane: u8, last: bool, tag: u16, hops: u16, payload: &[u8]) -> Vec<u8> {
    let kind = if last { LAST } else { MORE };
    [&[kind, lane], &tag.to_le_bytes(), &hops.to_le_bytes(), payload].concat()
}

pub(crate) fn credit(lane: u8, amount: usize) -> Vec<u8> {
    [&[CREDIT, lane][..], &(amount as u32).to_le_bytes()].concat()
}

/// How many bytes `frame` reports as delivered, which is 0 unless it is credit. A channel ends at
/// credit for more than it has sent.
pub fn credit_in(frame: &[u8]) -> usize {
    match *frame {
        [CREDIT, _, a, b, c, d] => u32::from_le_bytes([a, b, c, d]) as usize,
        _ => 0,
    }
}

pub(crate) fn abort(reason: &[u8]) -> Vec<u8> {
    [&[ABORT], &reason[..reason.len().min(MAX_ABORT)]].concat()
}

/// The credit that a piece uses. Empty ones count too, or a flood of them would fill the memory.
pub(crate) fn cost(payload: &[u8]) -> usize {
    payload.len() + 128
}

/// FNV-1a, folded to 16 bits.
pub(crate) fn tag(name: &str) -> u16 {
    let hash =
        name.bytes().fold(0x811c_9dc5u32, |h, b| (h ^ u32::from(b)).wrapping_mul(0x0100_0193));
    (hash ^ hash >> 16) as u16
}
