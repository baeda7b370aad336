//! The one pass over a direction's bytes, which feeds every task. Memory does not grow with the data.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

use jurat_circuits::stream::Fold;
use jurat_circuits::{Clear, Plaintext, Proof, bits};
use jurat_markup::PageProof;
use zeroize::Zeroizing;

use super::automaton::{COUNT_BITS, WIDTHS};
use super::search::{SearchRun, advice};
use super::task::{Goal, Scan, Task, Window, Work};
use super::{Components, Direction};
use crate::identity::IdentifierPlace;
use crate::{Error, ranges};

const PIECE_LEN: usize = 4096;

/// What the proof of a page needs besides the connection. The fold's random value must have been chosen
/// after the layout, the connection's keys and these bytes were all fixed.
pub struct PageChallenge<W> {
    /// For the verifier's random value.
    pub fold: Fold,
    /// The bytes that the prover committed to: [`Layout::committed_len`](crate::Layout::committed_len).
    pub committed: Vec<W>,
}

/// What a task keeps from one piece to the next.
enum Held<'a, W> {
    /// The state of an automaton, or the bytes so far.
    Wires(Vec<W>),
    Search(SearchRun<'a, W>),
    Page(PageProof<'a, W>),
}

impl Direction {
    /// Returns the limbs of each commitment, and each identifier.
    pub async fn prove<P: Proof>(
        &self,
        proof: &mut P,
        text: &mut impl Plaintext<P>,
        challenge: Option<&PageChallenge<P::Wire>>,
        components: &mut Components,
        what_is_opened: &'static str,
    ) -> Result<(Vec<Vec<Vec<P::Wire>>>, Vec<(IdentifierPlace, Vec<P::Wire>)>), P::Error> {
        let view = self.view();
        let mut pass = Pass {
            proof,
            components,
            comma_counts: HashMap::new(),
            credentials: HashMap::new(),
            commitments: BTreeMap::new(),
            identifiers: Vec::new(),
        };
        // What each list adds to its totals, by its number.
        let mut lists = HashMap::new();
        let mut waiting = self.tasks.iter().peekable();
        let challenge = || challenge.expect("a layout with a page gets a challenge");
        // Tasks on chunk framing run apart.
        let (mut on_content, mut on_framing) = (Vec::new(), Vec::new());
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
            for (stretch, is_framing) in self.stretches(piece.clone()) {
                let running = if is_framing { &mut on_framing } else { &mut on_content };
                while let Some(task) = waiting.next_if(|task| task.span.start < stretch.end) {
                    let held = match &task.work {
                        Work::Search(search) => Held::Search(SearchRun::new(search)),
                        Work::Page(plan) => {
                            Held::Page(plan.run(&challenge().fold, &challenge().committed))
                        }
                        _ => Held::Wires(Vec::new()),
                    };
                    running.push((task, held));
                }
                for (task, held) in running.iter_mut() {
                    let (start, end) =
                        (task.span.start.max(stretch.start), task.span.end.min(stretch.end));
                    let bytes = between(start, end);
                    match held {
                        Held::Wires(held) => {
                            pass.feed(task, held, bytes, end == task.span.end).await?
                        }
                        Held::Search(run) => {
                            run.feed(pass.proof, bytes).await?;
                            lists.extend(run.results().filter(|_| end == task.span.end));
                        }
                        Held::Page(run) => run.feed(pass.proof, bytes).await?,
                    }
                }
                running.retain(|(task, _)| task.span.end > stretch.end);
            }
        }
        let is_done = on_content.is_empty() && on_framing.is_empty() && waiting.next().is_none();
        assert!(is_done, "the reads cover every task");
        for (start, window) in &self.committed {
            pass.read_value(window, &challenge().committed[8 * start..][..8 * window.len]).await?;
        }
        for check in &self.totals {
            let parts: Vec<_> = check.parts.iter().flat_map(|part| &lists[part]).copied().collect();
            let verdict = pass.proof.run(&check.circuit(), &parts).await?;
            pass.proof.require("a total", &verdict, &[true]);
        }
        Ok((pass.commitments.into_values().collect(), pass.identifiers))
    }

    /// Runs in the clear the tasks that can fail on what a site really writes, so that the prover can say
    /// why, and need not tell the verifier.
    pub fn rehearse(&self, data: &[u8], committed: &[u8]) -> crate::Result<()> {
        for Task { span, work } in &self.tasks {
            let content = || {
                let pieces = ranges::without(span.clone(), &self.chunk_framing).into_iter();
                Zeroizing::new(pieces.map(|piece| &data[piece]).collect::<Vec<_>>().concat())
            };
            let wires = |bytes: &[u8]| Zeroizing::new(bits::from_bytes(bytes));
            let mut proof = Clear::default();
            match work {
                Work::Page(plan) => plan.rehearse(&content(), committed)?,
                Work::Search(search) => {
                    let mut run = SearchRun::new(search);
                    content()
                        .chunks(PIECE_LEN)
                        .for_each(|piece| Clear::finish(run.feed(&mut proof, &wires(piece))));
                }
                Work::Window(window) if !window.layers.is_empty() => {
                    proof.require(
                        "a value",
                        &window.circuit().evaluate(&wires(&content()))[..1],
                        &[true],
                    );
                }
                _ => {}
            }
            if let Some(what) = proof.violated {
                return Err(Error::user("unprovable_selector", advice(what)));
            }
        }
        Ok(())
    }

    /// Cuts a piece where chunk framing starts and ends, and says of each stretch whether it is framing.
    fn stretches(&self, piece: Range<usize>) -> Vec<(Range<usize>, bool)> {
        let content = ranges::without(piece.clone(), &self.chunk_framing);
        let chunk_framing = ranges::without(piece, &content).into_iter().map(|seam| (seam, true));
        let mut all: Vec<_> =
            content.into_iter().map(|run| (run, false)).chain(chunk_framing).collect();
        all.sort_unstable_by_key(|(stretch, _)| stretch.start);
        all
    }
}

struct Pass<'a, P: Proof> {
    proof: &'a mut P,
    components: &'a mut Components,
    /// For each array, the commas up to the end of its latest gap.
    comma_counts: HashMap<usize, Vec<P::Wire>>,
    /// Each credential, as the first request has it.
    credentials: HashMap<usize, Vec<P::Wire>>,
    commitments: BTreeMap<usize, Vec<Vec<P::Wire>>>,
    identifiers: Vec<(IdentifierPlace, Vec<P::Wire>)>,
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
            Work::Search(_) | Work::Page(_) => unreachable!("these have runs of their own"),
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
            if let Some(commas) = scan.commas {
                // The array's earlier gap ends before this one starts, so it has been concluded.
                state.extend(
                    self.comma_counts
                        .remove(&commas.array)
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
        if let Some(commas) = scan.commas {
            let index = bits::from_bytes(&commas.expected.to_le_bytes());
            self.proof.require("the index of a JSON element", count, &index);
            self.comma_counts.insert(commas.array, count.to_vec());
        }
    }

    async fn read_value(&mut self, window: &Window, bytes: &[P::Wire]) -> Result<(), P::Error> {
        let outputs = self.proof.run(&window.circuit(), bytes).await?;
        let (verdict, mut rest) = outputs.split_at(1);
        match &window.goal {
            Goal::Terminator => self.proof.require("the end of a JSON value", verdict, &[true]),
            Goal::Claim(_) => self.proof.require("a claim", verdict, &[true]),
            Goal::Identifier(place) | Goal::IdentifierInUrl(place) => {
                self.proof.require("the syntax of an identifier", verdict, &[true]);
                self.identifiers.push((*place, rest.to_vec()));
            }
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
