//! The records that a prover seals alone, in `split` and `proxy`: the verifier passes them on and
//! keeps them, and the proof must account for every byte.

use std::pin::pin;

use futures::future::{Either, select};
use jurat_channel::Lane;
use jurat_tls::Version;

use crate::connection::Connection;
use crate::engine::verifier::Sent;
use crate::failure::{Failure, Result};
use crate::messages::{MAX_CLIENT_BYTES, ToSite};
use crate::records::{RecordSizes, SealedRequests};

pub(super) const CLIENT_FLIGHT: &str = "the client's handshake records";

/// An honest prover writes the end of the handshake, and then the requests.
const MAX_WRITES: usize = 2;

/// What the prover had sent to the site by the freeze, after the ClientHello.
pub(super) struct Relayed {
    writes: Vec<Vec<u8>>,
    /// Whether the prover has said that it is done.
    is_done: bool,
}

impl Relayed {
    /// Step 9: relays until the prover is done or the site is.
    pub async fn until_done(
        lane: &mut Lane,
        connection: &Connection<'_>,
        sent: &Sent<'_>,
    ) -> Result<Self> {
        let mut room = if sent.joint.is_some() { 0 } else { MAX_CLIENT_BYTES };
        let mut writes = Vec::new();
        while matches!(
            select(pin!(connection.ends()), pin!(lane.readable())).await,
            Either::Right(_)
        ) {
            match lane.recv().await? {
                ToSite::Done => return Ok(Self { writes, is_done: true }),
                // The site closed while this was arriving, so it reaches nobody.
                ToSite::Records(_) if connection.ended() => break,
                ToSite::Records(bytes)
                    if (1..=room).contains(&bytes.len()) && writes.len() < MAX_WRITES =>
                {
                    room -= bytes.len();
                    writes.push(bytes.clone());
                    connection.write(bytes).await?;
                }
                ToSite::Records(_) => return Err(Failure::malformed("ToSite")),
            }
        }
        Ok(Self { writes, is_done: false })
    }

    /// Waits for the prover's `Done`, if the site closed first. Records that were on their way then
    /// reached nobody, and count for nothing.
    pub async fn skip_to_done(&self, lane: &mut Lane) -> Result<()> {
        for _ in 0..=MAX_WRITES {
            if self.is_done || matches!(lane.recv().await?, ToSite::Done) {
                return Ok(());
            }
        }
        Err(Failure::malformed("ToSite"))
    }

    /// Reads the writes as the client's `flight`, and then the records of `length` bytes of requests.
    pub fn requests(
        &self,
        version: Version,
        flight: &[u8],
        length: usize,
    ) -> Result<SealedRequests> {
        // Rule S5: the handshake's records are known to the byte, and all others are proven.
        let sent = self.writes.concat();
        let records = sent.strip_prefix(flight).ok_or(Failure::cheating(CLIENT_FLIGHT))?;
        let requests = SealedRequests::parse(RecordSizes::new(version, length, length), records)?;
        // Rule S7: a site that is kept waiting for the rest may answer a part of a request.
        let whole = requests.records()[usize::from(version == Version::Tls12)..].concat();
        match self.writes.last() == Some(&whole) {
            true => Ok(requests),
            false => Err(Failure::cheating("the requests' arrival in one piece")),
        }
    }
}
