//! Both roles against each other, and what they compute against independent implementations.

use aes_gcm::aead::{Aead, KeyInit, Payload};
use aes_gcm::{Aes128Gcm, Aes256Gcm};
use jurat_channel::testing::{Tamper, tampered_pair};
use jurat_channel::{Error, Lane};
use jurat_circuits::{Machine, bits, gcm, sbox};
use jurat_primitives::{Block, Prg};

use super::batch::Size;
use super::{Count, Kits, Live, Role, field, prepare_as_prover, prepare_as_verifier, tower};
use crate::shared::{ProverKeys, VerifierBits, output};

mod cheats;

const SESSION: [u8; 32] = [7; 32];
const AAD: &[u8] = b"header";

/// One role, with its kits and with committed bits that a test can turn into shared inputs.
struct Party {
    kits: Kits,
    spare: Vec<Block>,
}

/// How one role behaves.
#[derive(Default)]
struct Conduct {
    seed: u8,
    tamper: Option<Tamper>,
}

type Both<T> = (Result<T, Error>, Result<T, Error>);

/// Prepares, and then has both roles run `live`. Returns the prover's result first.
fn run<T>(
    count: Count,
    prover: Conduct,
    verifier: Conduct,
    live: impl AsyncFn(&mut Lane, Party) -> Result<T, Error>,
) -> Both<T> {
    const SPARE: usize = 4096;
    // Too low an estimate, so that the supply has to grow while batches are under way.
    let expected = count.correlations().min(1 << 19);
    tampered_pair(
        prover.tamper,
        async |lane| {
            let (own, prg) = (&mut lane.sibling(1), &mut Prg::new([prover.seed; 32]));
            let supply = &mut ProverKeys::setup(own, &SESSION, prg, expected).await?;
            let spare = supply.random(own, SPARE).await?.to_vec();
            let kits = prepare_as_prover(lane, own, supply, &SESSION, prg, count).await?;
            live(lane, Party { kits, spare }).await
        },
        verifier.tamper,
        async |lane| {
            let (own, prg) = (&mut lane.sibling(1), &mut Prg::new([!verifier.seed; 32]));
            let supply = &mut VerifierBits::setup(own, &SESSION, prg, expected).await?;
            let spare = supply.random(own, SPARE).await?.to_vec();
            let kits = prepare_as_verifier(lane, own, supply, &SESSION, prg, count).await?;
            live(lane, Party { kits, spare }).await
        },
    )
}

fn honest<T: PartialEq + std::fmt::Debug>(
    count: Count,
    live: impl AsyncFn(&mut Lane, Party) -> Result<T, Error>,
) -> T {
    let (prover, verifier) = run(count, Conduct::default(), Conduct::default(), live);
    assert_eq!(prover, verifier);
    prover.unwrap()
}

/// A role, as far as outputs go.
struct Opener(Role);

impl Party {
    fn opener(&self) -> Opener {
        Opener(match &self.kits.role {
            Role::Prover(delta) => Role::Prover(delta.clone()),
            Role::Verifier => Role::Verifier,
        })
    }

    /// Shares `bytes`, with random bits for the verifier's share.
    async fn share(&mut self, lane: &mut Lane, bytes: &[u8]) -> Result<Vec<Block>, Error> {
        let random = self.spare.split_off(self.spare.len() - 8 * bytes.len());
        let shift = bits::from_bytes(&super::sum(&self.opener().open(lane, &random).await?, bytes));
        let one = super::widen(self.kits.role.one());
        Ok(random.into_iter().zip(shift).map(|(bit, by)| bit ^ one.times_bit(by)).collect())
    }
}

impl Opener {
    async fn open(&self, lane: &mut Lane, shared: &[Block]) -> Result<Vec<u8>, Error> {
        match &self.0 {
            Role::Prover(delta) => {
                output::as_prover(lane, delta, shared, &vec![0; shared.len() / 8]).await
            }
            Role::Verifier => output::as_verifier(lane, shared).await,
        }
    }
}

/// The S-box of each byte.
async fn substitute(lane: &mut Lane, mut party: Party, bytes: &[u8]) -> Result<Vec<u8>, Error> {
    let (mut shared, opener) = (party.share(lane, bytes).await?, party.opener());
    Live::new(lane, party.kits).sub_bytes(shared.as_chunks_mut().0).await?;
    opener.open(lane, &shared).await
}

fn nonce(record: usize) -> [u8; 12] {
    std::array::from_fn(|i| (31 * i + record) as u8)
}

/// Each record of zeros, sealed.
async fn seal(
    lane: &mut Lane,
    mut party: Party,
    key: &[u8],
    lengths: &[usize],
) -> Result<Vec<Vec<u8>>, Error> {
    let (key, opener, mut records) = (party.share(lane, key).await?, party.opener(), Vec::new());
    for (record, &len) in lengths.iter().enumerate() {
        records.push((party.share(lane, &nonce(record)).await?, len));
    }
    let keystream = gcm::Keystream::new(&mut Live::new(lane, party.kits), &key, &records).await?;
    let mut sealed = Vec::new();
    for (record, &len) in lengths.iter().enumerate() {
        let ciphertext = opener.open(lane, keystream.bits(record, len)).await?;
        let tag = opener.open(lane, &keystream.tag(record, AAD, &ciphertext)).await?;
        sealed.push([ciphertext, tag].concat());
    }
    Ok(sealed)
}

/// Counts a party's messages of one name, and their bytes.
fn counter(prefix: &'static str) -> (Conduct, std::rc::Rc<std::cell::Cell<(usize, usize)>>) {
    let total = std::rc::Rc::new(std::cell::Cell::new((0, 0)));
    let own = total.clone();
    let tamper: Tamper = Box::new(move |name, bytes| {
        if name.starts_with(prefix) {
            own.update(|(messages, len)| (messages + 1, len + bytes.len()));
        }
    });
    (Conduct { seed: 0, tamper: Some(tamper) }, total)
}

#[test]
fn the_tower_is_the_sbox_on_every_byte() {
    let mut bytes = Vec::from_iter(0..=255);
    let count = Count { sboxes: 256, products: 0 };
    let outputs = honest(count, async |lane, party| substitute(lane, party, &bytes).await);
    sbox::apply(&mut bytes);
    assert_eq!(outputs, bytes);
}

#[test]
fn records_match_aes_gcm_in_four_layers_a_round_and_three_for_the_powers() {
    // The first has two batches, and the last is shorter than what it prepared for.
    let cases: [(usize, &[usize], &[usize], usize); 3] = [
        (16, &[16, 577, 576, 1], &[16, 577, 576, 1], 40 + 3),
        (32, &[100, 0, 33], &[100, 0, 33], 56 + 2),
        (16, &[64, 64], &[15], 40 + 1),
    ];
    for (key_len, prepared, lengths, layers) in cases {
        let key = &Prg::new([3; 32]).bytes::<32>()[..key_len];
        let count = Count::for_records(key_len, prepared.iter().copied());
        let [(prover, sent), (verifier, received)] = ["Layer"; 2].map(counter);
        let sealed = run(count, prover, verifier, async |l, p| seal(l, p, key, lengths).await);
        let expected = Vec::from_iter(lengths.iter().enumerate().map(|(record, &len)| {
            let (nonce, payload) = (nonce(record).into(), Payload { msg: &vec![0; len], aad: AAD });
            match key_len {
                16 => Aes128Gcm::new_from_slice(key).unwrap().encrypt(&nonce, payload).unwrap(),
                _ => Aes256Gcm::new_from_slice(key).unwrap().encrypt(&nonce, payload).unwrap(),
            }
        }));
        assert_eq!(sealed, (Ok(expected.clone()), Ok(expected)));
        assert_eq!((sent.get().0, received.get().0), (layers, layers));
    }
}

#[test]
fn a_layer_is_one_flight() {
    let count = Count { sboxes: 5, products: 0 };
    let as_foretold = honest(count, async |lane, mut party| {
        let mut shared = party.share(lane, &[1]).await?;
        let (before, mut live) = (lane.round_trips(), Live::new(lane, party.kits));
        for _ in 0..5 {
            live.sub_bytes(shared.as_chunks_mut().0).await?;
        }
        Ok((10..=11).contains(&(lane.round_trips() - before)))
    });
    assert!(as_foretold, "20 layers take 10 round trips");
}

#[test]
fn many_batches_cost_what_is_foretold() {
    let count = Count { sboxes: 15_001, products: 70 };
    assert_eq!(count.batches().len(), 5);
    let [(prover, up), (verifier, down)] = ["Kit"; 2].map(counter);
    let kept = run(count, prover, verifier, async |_, Party { kits, .. }| {
        Ok((kits.sboxes.len() / tower::WIDTH, kits.products.len() / field::WIDTH))
    });
    assert_eq!(kept, (Ok((15_001, 70)), Ok((15_001, 70))));
    let live = (18 * count.sboxes + 256 * count.products) / 8;
    for (foretold, sent) in [(count.upload(), up.get().1), (count.download(), down.get().1)] {
        assert!((foretold..foretold + 1000).contains(&(sent + live)), "{foretold}, {sent}");
    }
    assert_eq!([&tower::SHAPE, &field::SHAPE].map(|shape| shape.sent_bits()), [54, 4374 - 256]);
}

#[test]
fn p19_errors_pass_a_batch_with_a_chance_below_2_to_the_minus_40() {
    for sboxes in [1, 4999, 5000, 9999, 10_000, 14_999, 600_000] {
        let batches = Count { sboxes, products: 0 }.batches();
        assert!(batches.iter().map(|size| size.raw / 4 - 1).sum::<usize>() >= sboxes);
        let Size { raw, .. } = batches[0];
        // The chance that 4j spoilt kits fill j buckets, none of them the first.
        let (kept, mut log_chance) = (raw / 4 - 1, 0.0);
        for j in 0..kept {
            let step = |i: usize| ((4 * j + i + 1) as f64 / (raw - 4 * j - i) as f64).log2();
            log_chance +=
                ((kept - j) as f64 / (j + 1) as f64).log2() + (0..4).map(step).sum::<f64>();
            assert!(log_chance < -40.0);
        }
    }
}

#[test]
fn p19_a_kit_is_used_once() {
    let count = Count { sboxes: 2, products: 1 };
    let refusals = honest(count, async |lane, mut party| {
        let shared = party.share(lane, &[0; 32]).await?;
        let (byte, pair) = (shared.as_chunks().0[0], shared.as_chunks().0.as_chunks().0);
        let (mut live, mut bytes) = (Live::new(lane, party.kits), [[byte], [byte]]);
        live.sub_bytes(&mut bytes[0]).await?;
        live.sub_bytes(&mut bytes[1]).await?;
        assert_ne!(bytes[0], bytes[1], "the same input has other shares of its output");
        live.multiply(pair).await?;
        Ok([live.sub_bytes(&mut [byte]).await.err(), live.multiply(pair).await.err()])
    });
    let refusal = Some(Error::Unsupported("a longer request than was prepared for"));
    assert_eq!(refusals, [refusal.clone(), refusal]);
}
