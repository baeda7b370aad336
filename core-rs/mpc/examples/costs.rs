//! Prints each party's time and bytes for the transfers, E2F, proofs and commitments. The
//! parties take turns on one thread, and the best of a few runs counts.
//!
//!     cargo run --release -p jurat-mpc --example costs

use std::future::poll_fn;
use std::pin::pin;
use std::time::{Duration, Instant};

use curve25519_dalek::RistrettoPoint;
use futures::executor::block_on;
use futures::future::join;
use jurat_channel::{Channel, Error, Lane, Pipe};
use jurat_circuits::aes::Aes;
use jurat_mpc::e2f::{Curve, ProverShare, VerifierShare};
use jurat_mpc::ot::{CotReceiver, CotSender, RandomOtReceiver, RandomOtSender};
use jurat_mpc::zk::{Generators, Prover, Reveal, System, Verifier};
use jurat_primitives::{Block, Prg};

const SESSION: [u8; 32] = [0; 32];
const RUNS: usize = 2;
/// Transfers taken in one call.
const STEP: usize = 8192;

trait Role: AsyncFn(&mut Lane, &mut Prg) -> Result<(), Error> {}
impl<T: AsyncFn(&mut Lane, &mut Prg) -> Result<(), Error>> Role for T {}

/// The time spent inside the role, and the bytes that it sent.
async fn measure(pipe: Pipe, seed: u8, role: &impl Role) -> (Duration, u64) {
    let (mut channel, mut lane) = Channel::new(pipe);
    let (mut prg, mut busy) = (Prg::new([seed; 32]), Duration::ZERO);
    {
        let mut run = pin!(channel.run(role(&mut lane, &mut prg)));
        let timed = poll_fn(|cx| {
            let start = Instant::now();
            let poll = run.as_mut().poll(cx);
            busy += start.elapsed();
            poll
        });
        timed.await.expect("both parties are honest");
    }
    (busy, lane.traffic().sent)
}

fn report(name: &str, prover: impl Role, verifier: impl Role) {
    let runs = [(); RUNS].map(|()| {
        let (left, right) = Pipe::pair(16);
        block_on(join(measure(left, 1, &prover), measure(right, 2, &verifier)))
    });
    let (prover, up) = runs.iter().map(|run| run.0).min().unwrap_or_default();
    let (verifier, down) = runs.iter().map(|run| run.1).min().unwrap_or_default();
    println!(
        "{name:<46} prover {prover:>8.1?}  verifier {verifier:>8.1?}  {up:>7} B up  {down:>8} B down"
    );
}

/// Both roles have these methods, and no trait in common.
macro_rules! correlations {
    ($role:ident, $count:expr) => {
        async |lane: &mut Lane, prg: &mut Prg| {
            let mut party = $role::setup(lane, &SESSION, prg, $count).await?;
            let mut out = vec![Block::ZERO; STEP];
            for taken in (0..$count).step_by(STEP) {
                if party.available() < STEP {
                    party.extend(lane, $count - taken).await?;
                }
                party.take(&mut out);
            }
            Ok(())
        }
    };
}

/// Encrypts counter blocks under a random key, and converts random bits to commitments. The run
/// with neither is the set-up that the others include.
fn report_proof(system: System, encrypted_kb: u32, committed_kb: usize) {
    let [value, blinding] = [1, 2].map(|seed| RistrettoPoint::from_uniform_bytes(&[seed; 64]));
    let (generators, bits) = (Generators { value, blinding }, 128 + (committed_kb << 13));
    report(
        &format!("{system:?}: AES on {encrypted_kb} KB, commitments to {committed_kb} KB"),
        async |lane: &mut Lane, prg: &mut Prg| {
            let mut prover = Prover::setup(system, lane, &SESSION, prg, 1).await?;
            let wires = prover.on(lane).random(bits).await?;
            prover
                .prove(lane, SESSION, generators, prg, async |zk| {
                    statement(zk, &wires, encrypted_kb).await
                })
                .await
                .map(drop)
        },
        async |lane: &mut Lane, prg: &mut Prg| {
            let mut verifier = Verifier::setup(system, lane, &SESSION, prg, 1).await?;
            let wires = verifier.on(lane).random(bits).await?;
            verifier
                .verify(lane, SESSION, generators, prg, async |zk| {
                    statement(zk, &wires, encrypted_kb).await
                })
                .await
                .map(drop)
        },
    );
}

async fn statement(
    zk: &mut impl Reveal,
    wires: &[Block],
    encrypted_kb: u32,
) -> Result<Vec<Vec<Block>>, Error> {
    let (key, committed) = wires.split_at(128);
    let counters: Vec<u32> = (0..64 * encrypted_kb).collect();
    Aes::new(zk, key).await?.counter_blocks(zk, &[Block::ZERO; 96], &counters).await?;
    Ok(committed.chunks(248).map(<[Block]>::to_vec).collect())
}

fn main() {
    for system in [System::QuickSilver, System::Garbled] {
        for (encrypted_kb, committed_kb) in [(0, 0), (2, 0), (16, 0), (0, 1), (0, 8)] {
            report_proof(system, encrypted_kb, committed_kb);
        }
    }
    for count in [200_000, 800_000, 100_000_000] {
        let name = format!("{count} correlations");
        report(&name, correlations!(CotReceiver, count), correlations!(CotSender, count));
    }
    report(
        "1280 random transfers",
        async |lane: &mut Lane, prg: &mut Prg| {
            RandomOtSender::setup(lane, &SESSION, prg, 1280).await.map(drop)
        },
        async |lane: &mut Lane, prg: &mut Prg| {
            RandomOtReceiver::setup(lane, &SESSION, prg, 1280).await.map(drop)
        },
    );
    for curve in [Curve::X25519, Curve::P256, Curve::P384] {
        // Any valid point serves as the site's, so the parties' own stands in for it.
        report(
            &format!("{curve:?} with its transfers"),
            async |lane: &mut Lane, prg: &mut Prg| {
                let ot =
                    &mut RandomOtSender::setup(lane, &SESSION, prg, curve.ots_needed()).await?;
                let share = ProverShare::prepare(lane, &SESSION, curve, prg, ot).await?;
                let (site, labels) =
                    (share.key_share(), vec![[Block::ZERO; 2]; curve.field_bits()]);
                share.convert(lane, &site, ot, &labels).await.map(drop)
            },
            async |lane: &mut Lane, prg: &mut Prg| {
                let ot =
                    &mut RandomOtReceiver::setup(lane, &SESSION, prg, curve.ots_needed()).await?;
                let share = VerifierShare::prepare(lane, &SESSION, curve, prg, ot).await?;
                let site = share.key_share();
                share.convert(lane, &site, ot, curve.field_bits()).await.map(drop)
            },
        );
    }
}
