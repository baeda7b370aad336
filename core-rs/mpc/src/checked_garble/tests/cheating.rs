use jurat_channel::testing::{Tamper, edit, pair};
use jurat_channel::{Error, Lane, Message};
use jurat_primitives::{Block, Prg};

use super::programs::{Aes, Small, in_the_clear};
use super::{Outcome, Trial, named, shares};
use crate::checked_garble::{Garbling, GateRows, GatesEnd, NO_AES, ProductNonce, ShareLabels};
use crate::garble::{InputLabels, TableChunk};
use crate::shared::output::OutputShares;
use crate::shared::{BitDifferences, OpenedBits};

const GATES: Error = Error::Cheating("the gates that the verifier garbled");
const PRODUCTS: Error = Error::Cheating("the products of the verifier's masks");
const COLOUR: Error = Error::Cheating("the colour of an input's label");

/// Changes only the message of type `M` that has this index.
fn nth<M: Message>(index: usize, change: impl Fn(&mut M) + 'static) -> Option<Tamper> {
    let mut seen = 0..;
    edit(move |message| {
        if seen.next() == Some(index) {
            change(message);
        }
    })
}

fn lying(by_verifier: Option<Tamper>) -> Outcome {
    Trial { by_verifier, ..Trial::default() }.run(&Small)
}

fn spoiling(spoil: fn(&mut Garbling)) -> Outcome {
    Trial { spoil: Some(spoil), ..Trial::default() }.run(&Small)
}

impl Outcome {
    /// The prover refused. Since its commitments it sent the shares of `openings` stages, no more.
    #[track_caller]
    fn assert_stops_live(self, error: Error, openings: usize) {
        assert_eq!(self.prover, Err(error));
        assert_eq!(
            self.since_nonce(),
            [vec!["ProofBits"], vec![OutputShares::NAME; openings]].concat()
        );
    }

    #[track_caller]
    fn assert_stops_in_preparation(self, error: Error) {
        assert_eq!(self.prover, Err(error));
        assert!(self.since_nonce().is_empty());
    }

    fn since_nonce(&self) -> Vec<&'static str> {
        let names = self.from_prover.iter().map(|(name, _)| *name);
        names.skip_while(|&name| name != ProductNonce::NAME).skip(1).collect()
    }
}

#[test]
fn p14_no_share_of_a_stage_leaves_after_a_wrong_table() {
    for stage in 0..3 {
        let tamper = nth(stage, |chunk: &mut TableChunk| {
            chunk.tables.iter_mut().take(64 * 24).for_each(|byte| *byte ^= 1);
        });
        lying(tamper).assert_stops_live(GATES, stage);
    }
}

#[test]
fn p14_a_gate_that_is_committed_as_nand_is_caught_though_all_else_fits_it() {
    spoiling(|garbling| garbling.gates[0][7].flip(0)).assert_stops_live(GATES, 0);
    spoiling(|garbling| garbling.gates[2][7].flip(0)).assert_stops_live(GATES, 2);
}

/// The two errors cancel in the stage's check, so only the proof of the products stands in the way.
#[test]
fn p14_a_wrong_product_cannot_cover_a_wrong_gate() {
    let outcome =
        spoiling(|garbling| [0, 1].into_iter().for_each(|i| garbling.gates[2][7].flip(i)));
    outcome.assert_stops_in_preparation(PRODUCTS);
}

#[test]
fn changed_commitments_and_sums_fail_the_products() {
    let tampers = [
        edit(|inputs: &mut BitDifferences| inputs.0[0] ^= 1),
        nth(1, |gates: &mut GateRows| gates.commitments.0[3] ^= 1),
        nth(2, |gates: &mut GateRows| gates.commitments.0[3] ^= 2),
        edit(|end: &mut GatesEnd| end.sums[0] ^= Block::ONE),
        edit(|end: &mut GatesEnd| end.sums[1] ^= Block::ONE),
    ];
    tampers.into_iter().for_each(|tamper| lying(tamper).assert_stops_in_preparation(PRODUCTS));
}

/// The first gates' x is the prover's share, whose colours are its bits. So this is the verifier's
/// guess of one bit: a right one changes nothing, and a wrong one ends the session.
#[test]
fn a_wrong_row_stops_the_prover_exactly_if_it_is_used() {
    let share = &shares(64)[0];
    let spoilt = |bit: bool| {
        let gate = share.iter().position(|&own| own == bit).unwrap();
        lying(nth(0, move |gates: &mut GateRows| gates.rows[10 * gate + 4] ^= 0x80))
    };
    spoilt(true).assert_stops_live(GATES, 0);
    assert_eq!(spoilt(false).prover, Ok(in_the_clear(&Small, &shares(64))));

    let every_ty = nth(1, |gates: &mut GateRows| {
        gates.rows.iter_mut().skip(5).step_by(10).for_each(|byte| *byte ^= 1);
    });
    lying(every_ty).assert_stops_live(GATES, 1);
}

#[test]
fn p14_every_stages_hash_is_compared_and_the_last_before_any_shared_bit_is_given_out() {
    for stage in 0..3 {
        let tamper = edit(move |end: &mut GatesEnd| end.stages[stage][31] ^= 1);
        lying(tamper).assert_stops_live(GATES, stage);
    }
}

#[test]
fn p15_a_true_label_for_another_public_value_is_refused() {
    // The verifier records another value, and so sends the labels that follow from that.
    let by_prover = nth(0, |shares: &mut OutputShares| shares.0[0] ^= 1);
    Trial { by_prover, ..Trial::default() }.run(&Small).assert_stops_live(COLOUR, 1);
}

#[test]
fn p15_a_wrong_colour_for_the_provers_share_is_refused_whichever_label_it_takes() {
    for side in 0..2 {
        let tamper = edit(move |labels: &mut ShareLabels| labels.prover[5][side] ^= Block::ONE);
        lying(tamper).assert_stops_live(COLOUR, 0);
    }
}

#[test]
fn a_made_up_label_of_the_right_colour_fails_its_stage() {
    const ERROR: Block = Block::from_u128(2);
    let own = edit(|labels: &mut ShareLabels| labels.verifier[9] ^= ERROR);
    lying(own).assert_stops_live(GATES, 0);
    lying(edit(|labels: &mut InputLabels| labels.0[9] ^= ERROR)).assert_stops_live(GATES, 1);
}

#[test]
fn a_wrongly_opened_mask_is_refused() {
    let error = Error::Cheating("the MACs of the verifier's opened bits");
    for opening in 0..3 {
        let tamper = nth(opening, |opened: &mut OpenedBits| opened.bits[2] ^= 4);
        lying(tamper).assert_stops_live(error.clone(), opening + 1);
    }
}

/// A table's bits above the lowest of each half reach no colour in that gate. Here they make the
/// opened wires' labels depend on the prover's share, and every check passes.
#[test]
fn p18_what_the_prover_sends_depends_on_no_bit_of_a_label_but_its_colour() {
    let marked = lying(nth(0, |chunk: &mut TableChunk| {
        chunk.tables.iter_mut().take(64 * 24).skip(1).step_by(8).for_each(|byte| *byte ^= 0xff);
    }));
    assert!(marked.prover.is_ok());
    assert!(marked.from_prover == lying(None).from_prover);
}

#[test]
fn s18_a_false_share_is_recorded_and_fails_the_proof() {
    for opening in [1, 2] {
        let by_prover = nth(opening, |shares: &mut OutputShares| shares.0[0] ^= 1);
        let outcome = Trial { by_prover, ..Trial::default() }.run(&Small);
        let error = Error::Cheating("the values opened from the key schedule");
        assert_eq!(outcome.verifier, Err(error));
    }
}

#[test]
fn s18_the_verifier_opens_nothing_for_shares_that_it_cannot_record() {
    let by_prover = edit(|shares: &mut OutputShares| shares.0.truncate(7));
    let outcome = Trial { by_prover, ..Trial::default() }.run(&Small);
    assert_eq!(outcome.verifier, Err(Error::Malformed(OutputShares::NAME)));
    assert!(named(&outcome.from_verifier, &[OpenedBits::NAME]).is_empty());
}

#[test]
fn a_prover_gets_labels_only_for_the_share_that_it_committed_to() {
    let by_prover = nth(0, |commitment: &mut crate::zk::ProofBits| commitment.bits[0] ^= 1);
    Trial { by_prover, ..Trial::default() }.run(&Small).assert_stops_live(GATES, 0);
}

#[test]
fn wrong_lengths_are_malformed() {
    fn case<M: Message + 'static>(change: fn(&mut M)) -> (Outcome, Error) {
        (lying(nth(0, change)), Error::Malformed(M::NAME))
    }
    let in_preparation = [
        case(|inputs: &mut BitDifferences| inputs.0.push(0)),
        case(|gates: &mut GateRows| gates.rows.truncate(630)),
        case(|gates: &mut GateRows| gates.commitments.0.clear()),
        case(|end: &mut GatesEnd| end.stages.truncate(2)),
        case(|end: &mut GatesEnd| end.stages.push([0; 32])),
        case(|chunk: &mut TableChunk| chunk.tables.resize(1 << 20, 0)),
    ];
    for (outcome, error) in in_preparation {
        outcome.assert_stops_in_preparation(error);
    }
    let surplus = lying(nth(3, |chunk: &mut TableChunk| chunk.tables.push(0)));
    let live = [
        (case(|chunk: &mut TableChunk| chunk.tables.truncate(100)), 0),
        (case(|labels: &mut ShareLabels| labels.prover.truncate(63)), 0),
        (case(|labels: &mut ShareLabels| labels.verifier.push(Block::ZERO)), 0),
        (case(|labels: &mut InputLabels| labels.0.truncate(55)), 1),
        (case(|opened: &mut OpenedBits| opened.bits.truncate(7)), 1),
        ((surplus, Error::Malformed(TableChunk::NAME)), 2),
    ];
    for ((outcome, error), openings) in live {
        outcome.assert_stops_live(error, openings);
    }
}

#[test]
fn p16_neither_party_prepares_aes() {
    use crate::checked_garble::Checks;
    use crate::shared::{ProverKeys, VerifierBits};

    let prover = async |lane: &mut Lane| {
        let prg = &mut Prg::new([1; 32]);
        let mut supply = ProverKeys::setup(lane, &super::SESSION, prg, 200).await?;
        let keys = supply.random(lane, 200).await?;
        Ok(Checks::receive(lane, supply.delta(), keys, prg, &Aes).await.err())
    };
    let verifier = async |lane: &mut Lane| {
        let prg = &mut Prg::new([2; 32]);
        let refusal = Garbling::send(lane, prg, &Aes).await.err();
        // It goes on as if it had garbled the S-box.
        VerifierBits::setup(lane, &super::SESSION, prg, 200).await?;
        lane.recv::<ProductNonce>().await?;
        lane.send(&BitDifferences(vec![0])).await?;
        Ok(refusal)
    };
    assert_eq!(pair(prover, verifier), (Ok(Some(NO_AES)), Ok(Some(NO_AES))));
}
