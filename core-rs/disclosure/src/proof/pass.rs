//! The one pass over a direction's bytes, which feeds every task. Memory does not grow with the data.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

use jurat_circuits::{Plaintext, Proof, bits};

use super::automaton::{COUNT_BITS, WIDTHS};
use super::task::{Goal, Scan, Task, Window, Work};
use super::{Components, Direction};
use crate::ranges;

const PIECE_LEN: usize = 4096;

impl Direction {
    /// Returns the limbs of each commitment.
    pub async fn prove<P: Proof>(
        &self,
        proof: &mut P,
        text: &mut impl Plaintext<P>,
        components: &mut Components,
        what_is_opened: &'static str,
    ) -> Result<Vec<Vec<Vec<P::Wire>>>, P::Error> {
        let view = self.view();
        let mut pass = Pass {
            proof,
            components,
            tallies: HashMap::new(),
            credentials: HashMap::new(),
            commitments: BTreeMap::new(),
        };
        let mut waiting = self.tasks.iter().peekable();
        // Each with the state of its automaton, or its bytes so far. Tasks on chunk framing run apart.
        let (mut on_content, mut on_seams) = (Vec::<(&Task, Vec<P::Wire>)>::new(), Vec::new());
        let pieces = self.reads.iter().flat_map(|read| {
            read.clone().step_by(PIECE_LEN).map(|at| at..read.end.min(at + PIECE_LEN))
        });
        for piece in pieces {
            let wires = text.read(pass.proof, piece.clone()).await?;
            let between = |start: usize, end: usize| {
                &wires[8 * (start - piece.start)..8 * (end - piece.start)]
            };
            for (start, bytes) in view.runs(piece.clone()) {
                pass.proof.require_bytes(
                    what_is_opened,
                    between(start, start + bytes.len()),
                    bytes,
                );
            }
            for (stretch, is_seam) in self.stretches(piece.clone()) {
                let running = if is_seam { &mut on_seams } else { &mut on_content };
                while let Some(task) = waiting.next_if(|task| task.span.start < stretch.end) {
                    running.push((task, Vec::new()));
                }
                for (task, held) in running.iter_mut() {
                    let (start, end) =
                        (task.span.start.max(stretch.start), task.span.end.min(stretch.end));
                    pass.feed(task, held, between(start, end), end == task.span.end).await?;
                }
                running.retain(|(task, _)| task.span.end > stretch.end);
            }
        }
        let is_done = on_content.is_empty() && on_seams.is_empty() && waiting.next().is_none();
        assert!(is_done, "the reads cover every task");
        Ok(pass.commitments.into_values().collect())
    }

    /// Cuts a piece where seams start and end, and says of each stretch whether it is in one.
    fn stretches(&self, piece: Range<usize>) -> Vec<(Range<usize>, bool)> {
        let content = ranges::without(piece.clone(), &self.seams);
        let seams = ranges::without(piece, &content).into_iter().map(|seam| (seam, true));
        let mut all: Vec<_> = content.into_iter().map(|run| (run, false)).chain(seams).collect();
        all.sort_unstable_by_key(|(stretch, _)| stretch.start);
        all
    }
}

struct Pass<'a, P: Proof> {
    proof: &'a mut P,
    components: &'a mut Components,
    /// For each array, the commas up to the end of its latest gap.
    tallies: HashMap<usize, Vec<P::Wire>>,
    /// Each credential, as the first request has it.
    credentials: HashMap<usize, Vec<P::Wire>>,
    commitments: BTreeMap<usize, Vec<Vec<P::Wire>>>,
}

impl<P: Proof> Pass<'_, P> {
    async fn feed(
        &mut self,
        task: &Task,
        held: &mut Vec<P::Wire>,
        bytes: &[P::Wire],
        is_last: bool,
    ) -> Result<(), P::Error> {
        match &task.work {
            Work::Scan(scan) => {
                self.advance(scan, held, bytes).await?;
                if is_last {
                    self.conclude(scan, held);
                }
            }
            Work::Window(window) => {
                held.extend_from_slice(bytes);
                if is_last {
                    self.read_value(window, held).await?;
                }
            }
            Work::Same(credential) => {
                held.extend_from_slice(bytes);
                if is_last {
                    self.compare(*credential, held);
                }
            }
        }
        Ok(())
    }

    fn compare(&mut self, credential: usize, wires: &[P::Wire]) {
        let Some(first) = self.credentials.get(&credential) else {
            self.credentials.insert(credential, wires.to_vec());
            return;
        };
        let difference: Vec<_> = first.iter().zip(wires).map(|(&a, &b)| a ^ b).collect();
        self.proof.require(
            "the equality of the requests' credentials",
            &difference,
            &vec![false; wires.len()],
        );
    }

    async fn advance(
        &mut self,
        scan: &Scan,
        state: &mut Vec<P::Wire>,
        mut bytes: &[P::Wire],
    ) -> Result<(), P::Error> {
        if state.is_empty() {
            state.extend(scan.start.iter().map(|&bit| self.proof.constant(bit)));
            if let Some(tally) = scan.tally {
                // The array's earlier gap ends before this one starts, so it has been concluded.
                state.extend(
                    self.tallies
                        .remove(&tally.array)
                        .unwrap_or_else(|| vec![P::Wire::default(); COUNT_BITS]),
                );
            }
        }
        for width in WIDTHS {
            while let Some(block) = bytes.split_off(..8 * width) {
                state.extend_from_slice(block);
                *state = self.proof.run(self.components.get(scan.automaton, width), state).await?;
            }
        }
        Ok(())
    }

    fn conclude(&mut self, scan: &Scan, state: &[P::Wire]) {
        let (state, count) = state.split_at(scan.end.len());
        self.proof.require(scan.what, state, &scan.end);
        if let Some(tally) = scan.tally {
            if let Some(index) = tally.expected {
                self.proof.require(
                    "the index of a JSON element",
                    count,
                    &bits::from_bytes(&index.to_le_bytes()),
                );
            }
            self.tallies.insert(tally.array, count.to_vec());
        }
    }

    async fn read_value(&mut self, window: &Window, bytes: &[P::Wire]) -> Result<(), P::Error> {
        let outputs = self.proof.run(&window.circuit(), bytes).await?;
        let (verdict, mut rest) = outputs.split_at(1);
        match &window.goal {
            Goal::Claim(_) => self.proof.require("a claim", verdict, &[true]),
            Goal::Commit(encoding, place) => {
                self.proof.require("the syntax of a committed value", verdict, &[true]);
                let limbs = encoding.limb_bits().into_iter().map(|len| {
                    rest.split_off(..len).expect("the circuit gives every limb").to_vec()
                });
                self.commitments.insert(*place, limbs.collect());
            }
        }
        Ok(())
    }
}
