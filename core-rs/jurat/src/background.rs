//! A set-up that runs on a lane of its own, beside the rest of a session.

use futures::channel::oneshot;
use futures::future::try_join;
use jurat_channel::{Error, Lane};

use crate::failure::Result;

/// The result of a set-up that may still be running.
pub(crate) struct Background<T> {
    pending: oneshot::Receiver<(T, Lane)>,
    value: Option<T>,
}

impl<T> Background<T> {
    /// Waits for the set-up, if it has not ended. `lane` then counts its round trips too.
    pub async fn get(&mut self, lane: &mut Lane) -> Result<&mut T> {
        let value = match self.value.take() {
            Some(value) => value,
            None => {
                let (value, fork) = (&mut self.pending).await.or(Err(Error::Closed))?;
                lane.join(fork);
                value
            }
        };
        Ok(self.value.insert(value))
    }
}

/// Runs `set_up` on the lane `fork` while `rest` runs. A failure of either ends both.
pub(crate) async fn beside<T, R>(
    mut fork: Lane,
    set_up: impl AsyncFnOnce(&mut Lane) -> Result<T, Error>,
    rest: impl AsyncFnOnce(Background<T>) -> Result<R>,
) -> Result<R> {
    let (done, pending) = oneshot::channel();
    let set_up = async {
        done.send((set_up(&mut fork).await?, fork)).ok();
        Ok(())
    };
    let (outcome, ()) = try_join(rest(Background { pending, value: None }), set_up).await?;
    Ok(outcome)
}
