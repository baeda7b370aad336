//! What is proven of one direction of the connection.

mod automaton;
mod class;
mod pass;
mod search;
mod task;
mod total;

use std::ops::Range;

use jurat_circuits::stream::Program;
use jurat_content::View;
use jurat_markup::{BLOCK_LEN, PageCheck};

#[cfg(test)]
pub use self::automaton::Automaton;
pub use self::automaton::Components;
pub use self::class::Class;
pub use self::pass::PageChallenge;
pub use self::search::{Container, ListTotal, Precision, Search};
pub use self::task::{CommaCount, Goal, Scan, Window};
use self::task::{Task, Work};
pub use self::total::{Accepted, TotalCheck, is_quoted};
use crate::errors::too_complex;
use crate::layout::Opened;
use crate::{MAX_GATES, Result, ranges};

/// The circuits of searches are built before anything is proven.
const MAX_LANDINGS: usize = 1024;
/// Of all searches together. It bounds what a layout costs before any of it is proven.
const MAX_SEARCH_WEIGHT: usize = 1 << 20;
const MAX_TASKS: usize = 1 << 17;
/// What a proof runs in one call.
const MAX_WINDOW_GATES: usize = 1 << 20;
/// Windows are built before anything is proven, so they get a tighter bound than scans.
const MAX_GATES_OF_WINDOWS: u64 = 1 << 24;

/// Collects tasks while a layout is checked, and keeps their number and cost within bounds.
#[derive(Default)]
pub struct Tasks {
    tasks: Vec<Task>,
    components: Components,
    scan_gates: u64,
    window_gates: u64,
    arrays: usize,
    credentials: usize,
    landings: usize,
    search_weight: usize,
    committed: Vec<(usize, Window)>,
    totals: Vec<TotalCheck>,
}

impl Tasks {
    /// `span` is not empty.
    pub fn scan(&mut self, span: Range<usize>, scan: Scan) -> Result<()> {
        let gates_per_byte = self.components.get(scan.automaton, 8).and_count().div_ceil(8);
        self.scan_gates += span.len() as u64 * gates_per_byte as u64;
        self.push(Task { span, work: Work::Scan(scan) })
    }

    /// `span` is not empty.
    pub fn window(&mut self, span: Range<usize>, window: Window) -> Result<()> {
        self.count_window(&window)?;
        self.push(Task { span, work: Work::Window(Box::new(window)) })
    }

    /// The window lies in the bytes that the prover commits to, from `start` on.
    pub fn committed_window(&mut self, start: usize, window: Window) -> Result<()> {
        self.count_window(&window)?;
        self.committed.push((start, window));
        Ok(())
    }

    /// `span` holds the bytes that `search` reads.
    pub fn search(&mut self, span: Range<usize>, search: Search) -> Result<()> {
        self.landings += search.landings.len() + search.totals.len();
        self.search_weight = self.search_weight.saturating_add(search.weight());
        if self.search_weight > MAX_SEARCH_WEIGHT {
            return Err(too_complex("about a million steps to build the filters of its searches"));
        }
        let gates = (self.landings <= MAX_LANDINGS).then(|| search.gates()).flatten();
        let gates = gates.filter(|&[_, gates]| {
            gates <= Program::MAX_GATES && (gates * BLOCK_LEN) as u64 <= self.gates_left()
        });
        let [gates, _] = gates.ok_or_else(|| {
            too_complex("1,024 totals and steps that search or lie in escaped JSON")
        })?;
        self.scan_gates += gates as u64 * (search.end - search.container.start) as u64;
        self.push(Task { span, work: Work::Search(Box::new(search)) })
    }

    /// `span` holds the bytes that `plan` reads.
    pub fn page(&mut self, span: Range<usize>, plan: PageCheck) -> Result<()> {
        self.scan_gates += plan.and_gates;
        self.push(Task { span, work: Work::Page(Box::new(plan)) })
    }

    /// The lists that `check` takes in are read by searches.
    pub fn total(&mut self, check: TotalCheck) -> Result<()> {
        self.count_gates(check.circuit().and_count())?;
        self.totals.push(check);
        Ok(())
    }

    pub fn gates_left(&self) -> u64 {
        MAX_GATES.saturating_sub(self.scan_gates + self.window_gates)
    }

    fn count_window(&mut self, window: &Window) -> Result<()> {
        // It is built again when it runs: keeping every circuit would let a layout fill the memory.
        self.count_gates(window.circuit().and_count())
    }

    fn count_gates(&mut self, gates: usize) -> Result<()> {
        self.window_gates += gates as u64;
        if gates > MAX_WINDOW_GATES || self.window_gates > MAX_GATES_OF_WINDOWS {
            return Err(too_complex("2^20 gates for one claim or commitment, and 2^24 for all"));
        }
        Ok(())
    }

    /// The spans, which have one length, hold the same credential. This takes no AND gate.
    pub fn same(&mut self, spans: Vec<Range<usize>>) -> Result<()> {
        self.credentials += 1;
        let mut spans = spans.into_iter().filter(|span| !span.is_empty());
        spans.try_for_each(|span| self.push(Task { span, work: Work::Same(self.credentials) }))
    }

    /// A new name for a [`CommaCount`].
    pub fn new_array(&mut self) -> usize {
        self.arrays += 1;
        self.arrays
    }

    fn push(&mut self, task: Task) -> Result<()> {
        assert!(!task.span.is_empty(), "a task without bytes would never be finished");
        if self.tasks.len() == MAX_TASKS || self.scan_gates + self.window_gates > MAX_GATES {
            return Err(too_complex("2^31 gates on 2^17 hidden ranges"));
        }
        self.tasks.push(task);
        Ok(())
    }

    /// `opened` has a view of length `len`.
    pub fn finish(
        mut self,
        opened: Opened,
        len: usize,
        chunk_framing: Vec<Range<usize>>,
    ) -> Direction {
        self.tasks.sort_by_key(|task| task.span.start);
        let spans = self.tasks.iter().map(|task| &task.span);
        let reads = ranges::merged(opened.ranges.iter().chain(spans).cloned());
        Direction {
            reads,
            and_gates: self.scan_gates + self.window_gates,
            opened,
            len,
            chunk_framing,
            tasks: self.tasks,
            committed: self.committed,
            totals: self.totals,
        }
    }
}

pub struct Direction {
    pub reads: Vec<Range<usize>>,
    pub and_gates: u64,
    opened: Opened,
    len: usize,
    /// The chunk framing inside bodies, ascending.
    chunk_framing: Vec<Range<usize>>,
    /// By the start of their spans.
    tasks: Vec<Task>,
    /// The windows in the committed bytes, each with its start there.
    committed: Vec<(usize, Window)>,
    totals: Vec<TotalCheck>,
}

impl Direction {
    pub fn view(&self) -> View<'_> {
        self.opened.view(self.len).expect("the layout was checked")
    }
}
