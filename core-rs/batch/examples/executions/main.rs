//! Prints the time and bytes of one execution of AES-128 and of SHA-256, as in Table 3 of Lindell
//! and Riva: a line of JSON for each function and each size of batch. Each party has one thread, the
//! link is in memory, and the store is a temporary file. Bytes count both directions.
//!
//!     cargo run --release -p jurat-batch --example executions -- 32 128 1024

mod functions;

use std::cell::RefCell;
use std::fs::File;
use std::io::{Read, Seek, SeekFrom, Write};
use std::process::ExitCode;
use std::time::Instant;

use aes::Aes128;
use aes::cipher::{BlockCipherEncrypt, KeyInit};
use futures::executor::block_on;
use jurat_batch::{Evaluator, Function, Garbler, MAX_EXECUTIONS, Parameters, Store};
use jurat_channel::{Channel, Error, Lane, Pipe};
use jurat_circuits::bits;
use jurat_primitives::Prg;
use sha2::{Digest, Sha256};

const SESSION: [u8; 32] = [0; 32];

struct Disk(RefCell<File>);

impl Store for Disk {
    fn append(&self, bytes: &[u8]) -> std::io::Result<u64> {
        let mut file = self.0.borrow_mut();
        let offset = file.seek(SeekFrom::End(0))?;
        file.write_all(bytes).map(|()| offset)
    }

    fn read(&self, offset: u64, into: &mut [u8]) -> std::io::Result<()> {
        let mut file = self.0.borrow_mut();
        file.seek(SeekFrom::Start(offset))?;
        file.read_exact(into)
    }
}

fn party<T>(pipe: Pipe, role: impl AsyncFnOnce(&mut Lane) -> Result<T, Error>) -> T {
    let (mut channel, mut lane) = Channel::new(pipe);
    block_on(channel.run(role(&mut lane))).expect("both parties are honest")
}

/// The time, and the bytes so far.
fn mark(lane: &Lane) -> (Instant, u64) {
    (Instant::now(), lane.traffic().sent + lane.traffic().received)
}

/// Every output is checked against `expected`, an independent implementation.
fn report(
    name: &str,
    function: Function<'_>,
    executions: usize,
    expected: fn(&[u8], &[u8]) -> Vec<u8>,
) {
    let input = |seed: u8| Prg::new([seed; 32]).bytes::<32>()[..function.garbler_bits / 8].to_vec();
    let (x, y) = (input(3), input(4));
    let [expected, x, y] = [expected(&x, &y), x, y].map(|bytes| bits::from_bytes(&bytes));
    let store = Disk(RefCell::new(tempfile::tempfile().expect("a temporary file")));

    let garbler = async |lane: &mut Lane| {
        let prg = &mut Prg::new([1; 32]);
        let mut garbler = Garbler::prepare(lane, &SESSION, function, executions, prg).await?;
        while let Some(bucket) = garbler.next_bucket() {
            bucket.run(lane, &x).await?;
        }
        Ok(())
    };
    let evaluator = async |lane: &mut Lane| {
        let (start, prg) = (mark(lane), &mut Prg::new([2; 32]));
        let mut evaluator =
            Evaluator::prepare(lane, &SESSION, function, executions, &store, prg).await?;
        let prepared = mark(lane);
        while let Some(bucket) = evaluator.next_bucket() {
            assert_eq!(*bucket.run(lane, function, &store, &y).await?, expected);
        }
        Ok([(start, prepared), (prepared, mark(lane))])
    };
    let (left, right) = Pipe::pair(16);
    let stages = std::thread::scope(|scope| {
        scope.spawn(|| party(left, garbler));
        party(right, evaluator)
    });

    let [(offline_ms, offline_bytes), (online_ms, online_bytes)] = stages.map(|(from, to)| {
        (
            (to.0 - from.0).as_secs_f64() * 1e3 / executions as f64,
            (to.1 - from.1) / executions as u64,
        )
    });
    let Parameters { main, recovery, .. } = Parameters::search(executions);
    println!(
        "{{\"function\":\"{name}\",\"ands\":{},\"executions\":{executions},\
         \"bucketSize\":{},\"totalCircuits\":{},\
         \"recoveryBucketSize\":{},\"totalRecoveryCircuits\":{},\
         \"offlineMs\":{offline_ms:.2},\"offlineBytes\":{offline_bytes},\
         \"onlineMs\":{online_ms:.2},\"onlineBytes\":{online_bytes}}}",
        function.circuit.and_count(),
        main.size,
        main.total,
        recovery.size,
        recovery.total,
    );
}

fn main() -> ExitCode {
    let size = |text: String| text.parse().ok().filter(|size| (1..=MAX_EXECUTIONS).contains(size));
    let sizes: Option<Vec<usize>> = std::env::args().skip(1).map(size).collect();
    let Some(sizes) = sizes.filter(|sizes| !sizes.is_empty()) else {
        eprintln!("Give the sizes of the batches, each from 1 to {MAX_EXECUTIONS}.");
        return ExitCode::FAILURE;
    };
    let (aes, sha256) = (functions::aes(), functions::sha256());
    for executions in sizes {
        report("AES-128", Function { circuit: &aes, garbler_bits: 128 }, executions, |x, y| {
            let mut block = x.try_into().expect("one block");
            Aes128::new_from_slice(y).expect("one key").encrypt_block(&mut block);
            block.to_vec()
        });
        report("SHA-256", Function { circuit: &sha256, garbler_bits: 256 }, executions, |x, y| {
            Sha256::digest(x.iter().zip(y).map(|(x, y)| x ^ y).collect::<Vec<u8>>()).to_vec()
        });
    }
    ExitCode::SUCCESS
}
