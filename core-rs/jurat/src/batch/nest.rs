//! Carries one session after another inside a batch's, so that a proof can fail alone.

use std::pin::pin;

use futures::future::{Either, select, try_join};
use futures::{SinkExt, StreamExt};
use jurat_channel::{Error as ChannelError, Lane, message};
use serde::{Deserialize, Serialize};

use super::PATIENCE;
use crate::connection::within;
use crate::messages::lanes;
use crate::{Host, MAX_FRAME, Pipe};

/// A frame of the inner session. An empty one is its end.
#[derive(Serialize, Deserialize)]
struct Nested(#[serde(with = "serde_bytes")] Vec<u8>);
message!(Nested, MAX_FRAME + 8);

/// Two handles on one lane, since it sends and receives at once.
pub(super) struct Nest {
    sending: Lane,
    receiving: Lane,
}

impl Nest {
    pub fn new(lane: &Lane) -> Self {
        Self { sending: lane.fork(lanes::BATCH), receiving: lane.fork(lanes::BATCH) }
    }

    /// Ends when both parties have closed the inner link.
    pub async fn run<T>(
        &mut self,
        host: &dyn Host,
        session: impl AsyncFnOnce(Pipe) -> T,
    ) -> Result<T, ChannelError> {
        let (link, Pipe { mut tx, mut rx, .. }) = Pipe::pair(1);
        let Self { sending, receiving } = self;
        let send = async move {
            while let Some(frame) = rx.next().await {
                sending.send(&Nested(frame)).await?;
            }
            sending.send(&Nested(vec![])).await
        };
        let receive = async move {
            while let Nested(frame) = receiving.recv().await?
                && !frame.is_empty()
            {
                // What comes after this party has left the session is for nobody.
                tx.feed(frame).await.ok();
            }
            Ok(())
        };
        match select(pin!(session(link)), pin!(try_join(send, receive))).await {
            Either::Left((outcome, pumps)) => {
                within(host, PATIENCE, pumps).await.ok_or(ChannelError::Closed)??;
                Ok(outcome)
            }
            Either::Right((pumped, session)) => {
                pumped?;
                Ok(session.await)
            }
        }
    }
}
