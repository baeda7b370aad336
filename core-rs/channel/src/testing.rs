//! Runs both parties in one thread, with the smallest queues, and lets either one lie.

use std::cell::RefCell;

use futures::executor::block_on;
use futures::future::join;

use crate::driver::Shared;
use crate::{Channel, Error, Lane, Message, Pipe};

/// Sees the name and the encoding of each message that a party sends, and may change it. The
/// change comes before the transcript's hash, as a dishonest party's would.
pub type Tamper = Box<dyn FnMut(&'static str, &mut Vec<u8>)>;

/// A message on its way out.
#[derive(Clone)]
pub struct Letter {
    pub lane: u8,
    pub name: &'static str,
    pub bytes: Vec<u8>,
}

/// Gives the messages that leave in place of one, on its lane.
pub type Substitute = Box<dyn FnMut(Letter) -> Vec<Letter>>;

#[derive(Default)]
pub(crate) struct Hooks {
    tamper: Option<Tamper>,
    substitute: Option<Substitute>,
}

/// Changes every message of type `M`.
pub fn edit<M: Message>(mut change: impl FnMut(&mut M) + 'static) -> Option<Tamper> {
    Some(Box::new(move |name, bytes| {
        if name == M::NAME {
            let mut message = postcard::from_bytes(bytes).expect("an honest encoding");
            change(&mut message);
            *bytes = postcard::to_allocvec(&message).expect("an encodable message");
        }
    }))
}

impl Channel {
    pub fn tamper(&mut self, tamper: Option<Tamper>) {
        self.shared.borrow_mut().hooks.tamper = tamper;
    }

    pub fn substitute(&mut self, substitute: Substitute) {
        self.shared.borrow_mut().hooks.substitute = Some(substitute);
    }
}

pub(crate) fn apply(
    shared: &RefCell<Shared>,
    lane: u8,
    name: &'static str,
    mut bytes: Vec<u8>,
) -> Vec<Letter> {
    let hooks = &mut shared.borrow_mut().hooks;
    if let Some(tamper) = &mut hooks.tamper {
        tamper(name, &mut bytes);
    }
    let letter = Letter { lane, name, bytes };
    match &mut hooks.substitute {
        Some(substitute) => substitute(letter),
        None => vec![letter],
    }
}

/// Runs two honest parties to their ends.
pub fn pair<A, B>(
    left: impl AsyncFnOnce(&mut Lane) -> Result<A, Error>,
    right: impl AsyncFnOnce(&mut Lane) -> Result<B, Error>,
) -> (Result<A, Error>, Result<B, Error>) {
    tampered_pair(None, left, None, right)
}

/// Runs two parties, each behind its hook. One that ends closes the link.
pub fn tampered_pair<A, B>(
    left_tamper: Option<Tamper>,
    left: impl AsyncFnOnce(&mut Lane) -> Result<A, Error>,
    right_tamper: Option<Tamper>,
    right: impl AsyncFnOnce(&mut Lane) -> Result<B, Error>,
) -> (Result<A, Error>, Result<B, Error>) {
    let (left_pipe, right_pipe) = Pipe::pair(0);
    block_on(join(party(left_pipe, left_tamper, left), party(right_pipe, right_tamper, right)))
}

async fn party<T>(
    pipe: Pipe,
    tamper: Option<Tamper>,
    role: impl AsyncFnOnce(&mut Lane) -> Result<T, Error>,
) -> Result<T, Error> {
    let (mut channel, mut lane) = Channel::new(pipe);
    channel.tamper(tamper);
    channel.run(role(&mut lane)).await
}
