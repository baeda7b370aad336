//! Counts a proof's time by phase, and its bytes.

use std::cell::{Cell, RefCell};
use std::time::Duration;

use jurat_channel::Lane;

use crate::{Host, Phase, Stats};

pub(crate) struct Meter<'a> {
    host: &'a dyn Host,
    current: Cell<(Phase, Duration)>,
    stats: RefCell<Stats>,
}

impl<'a> Meter<'a> {
    pub fn new(host: &'a dyn Host) -> Self {
        Self { host, current: Cell::new((Phase::Start, host.now())), stats: RefCell::default() }
    }

    pub fn phase(&self) -> Phase {
        self.current.get().0
    }

    pub fn enter(&self, next: Phase) {
        let now = self.host.now();
        let (phase, since) = self.current.replace((next, now));
        let milliseconds = now.saturating_sub(since).as_secs_f64() * 1e3;
        let phases = &mut self.stats.borrow_mut().phases;
        match phases.iter_mut().find(|(known, _)| *known == phase) {
            Some((_, total)) => *total += milliseconds,
            None => phases.push((phase, milliseconds)),
        }
    }

    /// Adds a session that is over, as its prover counted it.
    pub fn add_session(&self, lane: &Lane) {
        let mut stats = self.stats.borrow_mut();
        stats.bytes_up += lane.traffic().sent;
        stats.bytes_down += lane.traffic().received;
        stats.round_trips += lane.round_trips();
    }

    pub fn finish(self) -> Stats {
        self.enter(self.phase());
        self.stats.into_inner()
    }
}
