//! A shaped link for programs that are not written in Rust.

use std::net::SocketAddr;
use std::process::ExitCode;
use std::time::Duration;

use jurat_testkit::{Link, Shape};

const USAGE: &str = r#"Usage: link-shaper 127.0.0.1:PORT MBIT_PER_SECOND ROUND_TRIP_MS

Forwards connections to a server on loopback; 0 Mbit/s means no limit. Prints {"port":N}, where it listens.
Then prints {"up":BYTES,"down":BYTES} for each line of standard input, and at its end, when it exits.
The lines "cut" and "stall" also break the link."#;

fn parse(arguments: &[String]) -> Option<(SocketAddr, Shape)> {
    let [server, megabits, round_trip] = arguments else { return None };
    let server = server.parse().ok().filter(|server: &SocketAddr| server.ip().is_loopback())?;
    let megabits =
        megabits.parse().ok().filter(|&megabits| megabits == 0.0 || megabits >= 0.001)?;
    let round_trip = Duration::from_millis(round_trip.parse::<u32>().ok()?.into());
    Some((
        server,
        Shape { megabits: (megabits > 0.0).then_some(megabits), round_trip, socket_buffer: None },
    ))
}

fn main() -> ExitCode {
    let Some((server, shape)) = parse(&std::env::args().skip(1).collect::<Vec<_>>()) else {
        eprintln!("{USAGE}");
        return ExitCode::from(2);
    };
    let link = Link::start(server, shape);
    let report = || println!(r#"{{"up":{},"down":{}}}"#, link.bytes_up(), link.bytes_down());
    println!(r#"{{"port":{}}}"#, link.address().port());
    for line in std::io::stdin().lines().map_while(Result::ok) {
        match line.trim() {
            "cut" => link.cut(),
            "stall" => link.stall(),
            _ => {}
        }
        report();
    }
    report();
    ExitCode::SUCCESS
}
