//! Links that fail, and timeouts that a test can watch or cut short.

use std::cell::{Cell, RefCell};
use std::pin::pin;
use std::rc::Rc;
use std::time::Duration;

use futures::channel::mpsc::{Receiver, Sender};
use futures::executor::LocalSpawner;
use futures::future::{ready, select};
use futures::task::LocalSpawnExt;
use futures::{FutureExt, SinkExt, StreamExt};
use futures_timer::Delay;
use jurat_channel::Channel;

use super::hosts::Timer;
use super::trial::Trial;
use crate::{Error, Fault, Pipe};

/// What becomes of the link between the parties.
#[derive(Clone, Copy)]
pub(super) enum Fate {
    /// Each party sees the other go.
    Cut,
    /// It stays open and carries nothing.
    Silent,
    /// The prover hears the verifier end the session with this code.
    Refusal(&'static str),
}

impl Trial {
    /// Calls `observe` with the name and length of each message, and whether it is the prover's.
    pub fn on_message(self, observe: impl Fn(&str, usize, bool) + Clone + 'static) -> Self {
        let other = observe.clone();
        self.prover_tampers(Box::new(move |name, bytes| observe(name, bytes.len(), true)))
            .verifier_tampers(Box::new(move |name, bytes| other(name, bytes.len(), false)))
    }

    /// In every session, the link meets its fate as a party sends the message named `at`.
    pub fn link_fails(mut self, at: &'static str, fate: Fate) -> Self {
        let failed = Rc::new(Cell::new(false));
        let (trigger, gate) = (failed.clone(), failed.clone());
        self.link = Box::new(move |spawner| fragile_link(spawner, failed.clone(), fate));
        let trial = self.on_message(move |name, _, _| trigger.set(trigger.get() || name == at));
        match fate {
            Fate::Silent => trial.cut_short(10, move || gate.get()),
            _ => trial,
        }
    }

    /// A timeout of `seconds` ends soon after `due` holds, and never before, however slow the machine.
    pub fn cut_short(self, seconds: u64, due: impl Fn() -> bool + 'static) -> Self {
        let due = Rc::new(due);
        self.cheat("timer", move |timer: &mut Timer| {
            if timer.duration == Duration::from_secs(seconds) {
                let due = due.clone();
                timer.end = Box::pin(async move {
                    while !due() {
                        Delay::new(Duration::from_millis(20)).await;
                    }
                    Delay::new(Duration::from_millis(50)).await;
                });
            }
        })
    }

    /// Notes the whole seconds of each timeout that runs out.
    pub fn note_timeouts(self, notes: &Rc<RefCell<Vec<u64>>>) -> Self {
        let notes = notes.clone();
        self.cheat("timer", move |timer: &mut Timer| {
            let (notes, seconds) = (notes.clone(), timer.duration.as_secs());
            let end = std::mem::replace(&mut timer.end, ready(()).boxed_local());
            timer.end = end.map(move |()| notes.borrow_mut().push(seconds)).boxed_local();
        })
    }
}

fn fragile_link(spawner: &LocalSpawner, failed: Rc<Cell<bool>>, fate: Fate) -> (Pipe, Pipe) {
    failed.set(false);
    let ((prover, mut near), (mut far, verifier)) = (Pipe::pair(0), Pipe::pair(0));
    let link = async move {
        select(
            pin!(carry(&mut near.rx, &mut far.tx, &failed)),
            pin!(carry(&mut far.rx, &mut near.tx, &failed)),
        )
        .await;
        match fate {
            Fate::Silent if failed.get() => while near.rx.next().await.is_some() {},
            Fate::Refusal(code) if failed.get() => {
                let reason = Error::new(code, Fault::Site, "So it says.");
                Channel::new(near).0.abort(&postcard::to_allocvec(&reason).unwrap());
            }
            _ => {}
        }
    };
    spawner.spawn_local(link).unwrap();
    (prover, verifier)
}

async fn carry(from: &mut Receiver<Vec<u8>>, to: &mut Sender<Vec<u8>>, failed: &Cell<bool>) {
    while let Some(frame) = from.next().await
        && !failed.get()
    {
        to.feed(frame).await.ok();
    }
}
