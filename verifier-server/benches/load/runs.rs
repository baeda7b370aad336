use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use jurat::{Job, Mode};
use jurat_testkit::Site;
use serde_json::json;

use crate::support::provers::{self, Waiting, code};
use crate::support::{Server, World};

const SLOTS: usize = 4;
const ROUNDS: usize = 5;
const BUDGET_MB: usize = 256;
const MIB: f64 = 1024.0 * 1024.0;
const UNLIMITED_CLIENT: &str = "--rate-limit 0 --max-client-sessions 1000";

pub fn main() {
    println!("A 1 KB request and a 2 KB response, shown whole. {SLOTS} sessions at once.\n");
    println!("| mode | proofs a second for each core | MiB a session | MiB reserved | MB up |");
    println!("|---|---|---|---|---|");
    for mode in [Mode::Mpc, Mode::Split, Mode::Proxy] {
        steady(mode);
    }
    println!("\n{} provers for {SLOTS} slots and a budget of {BUDGET_MB} MiB.\n", 4 * SLOTS);
    println!("| mode | attested | told busy | peak MiB | slowest /healthz, ms |");
    println!("|---|---|---|---|---|");
    for mode in [Mode::Mpc, Mode::Split, Mode::Proxy] {
        overload(mode);
    }
}

fn start(flags: &str) -> World {
    let page = json!({ "owner": { "name": "x".repeat(1900) } }).to_string();
    let site = Site::builder().file("account.json", page);
    World::with(site, &format!("{UNLIMITED_CLIENT} --max-sessions {SLOTS} {flags}"))
}

fn job(url: &str, mode: Mode) -> Job {
    let mut job = provers::job(url, mode);
    job.plan.requests[0].headers.push(("Cookie".into(), "c".repeat(900)));
    job.plan.selections[0].reveal = vec!["body".into()];
    job
}

fn steady(mode: Mode) {
    let world = start("");
    let (verifier, url, site) = (&world.verifier, &*world.verifier.url, &world.account_url());
    // The first proof builds what all sessions share.
    let first = provers::prove(url, job(site, mode)).unwrap();
    let (cpu, idle) = (cpu_seconds(verifier), memory_mib(verifier, "VmRSS:"));
    let prover = || (0..ROUNDS).for_each(|_| drop(provers::prove(url, job(site, mode)).unwrap()));
    thread::scope(|scope| {
        for _ in 0..SLOTS {
            scope.spawn(prover);
        }
    });
    let rate = (SLOTS * ROUNDS) as f64 / (cpu_seconds(verifier) - cpu);
    let each = (memory_mib(verifier, "VmHWM:") - idle) / SLOTS as f64;

    let mut reserved = 0.0_f64;
    while_running(prover, || {
        reserved = reserved.max(verifier.metric("jurat_reserved_memory_bytes"))
    });
    let (reserved, up) = (reserved / MIB, first.stats.bytes_up as f64 / 1e6);
    println!("| `{mode}` | {rate:.1} | {each:.0} | {reserved:.0} | {up:.1} |");
}

/// A quarter of the provers hold on to a slot without going on, and a quarter send junk.
fn overload(mode: Mode) {
    let world = start(&format!("--memory-mb {BUDGET_MB} --approval-seconds 2"));
    let (verifier, url, site) = (&world.verifier, &*world.verifier.url, &world.account_url());
    let mut slowest = Duration::ZERO;
    let (done, pause) = (&AtomicBool::new(false), || thread::sleep(Duration::from_millis(200)));
    let crowd = || {
        thread::scope(|scope| {
            for _ in 0..SLOTS {
                scope.spawn(|| drop(Waiting::start(url, job(site, mode)).outcome()));
                scope.spawn(|| {
                    while !done.load(Ordering::Relaxed) {
                        provers::send_raw(url, vec![vec![0; 65_542]; 16]);
                        pause();
                    }
                });
            }
            let honest = || [(); ROUNDS].map(|()| patiently(url, job(site, mode)));
            let honest = [(); 2 * SLOTS].map(|()| scope.spawn(honest));
            let outcomes = honest.map(|prover| prover.join().unwrap()).concat();
            done.store(true, Ordering::Relaxed);
            outcomes
        })
    };
    let outcomes = while_running(crowd, || {
        let asked = Instant::now();
        assert_eq!(verifier.get("/healthz").status, 200);
        slowest = slowest.max(asked.elapsed());
    });
    let count = |code: &str| outcomes.iter().filter(|outcome| *outcome == code).count();
    let (attested, busy, peak) =
        (count("ok"), count("verifier_busy"), memory_mib(verifier, "VmHWM:"));
    println!("| `{mode}` | {attested} | {busy} | {peak:.0} | {} |", slowest.as_millis());
    assert_eq!(attested + busy, outcomes.len(), "{outcomes:?}");
    assert!(peak <= BUDGET_MB as f64, "the verifier passed its memory budget");
}

/// A prover that is told `verifier_busy` waits a moment before its next proof, as it is asked to.
fn patiently(verifier: &str, job: Job) -> String {
    let outcome = code(provers::prove(verifier, job));
    if outcome == "verifier_busy" {
        thread::sleep(Duration::from_secs(1));
    }
    outcome
}

fn while_running<T: Send>(work: impl FnOnce() -> T + Send, mut sample: impl FnMut()) -> T {
    thread::scope(|scope| {
        let work = scope.spawn(work);
        while !work.is_finished() {
            sample();
            thread::sleep(Duration::from_millis(20));
        }
        work.join().unwrap()
    })
}

fn process_file(server: &Server, name: &str) -> String {
    std::fs::read_to_string(format!("/proc/{}/{name}", server.child.id())).unwrap()
}

/// User and system time, which Linux counts in hundredths of a second.
fn cpu_seconds(server: &Server) -> f64 {
    let stat = process_file(server, "stat");
    let times = stat.rsplit_once(") ").unwrap().1.split(' ').skip(11).take(2);
    times.map(|ticks| ticks.parse::<f64>().unwrap() / 100.0).sum()
}

fn memory_mib(server: &Server, field: &str) -> f64 {
    let status = process_file(server, "status");
    let kib = status.split_once(field).unwrap().1.split_whitespace().next().unwrap();
    kib.parse::<f64>().unwrap() / 1024.0
}
