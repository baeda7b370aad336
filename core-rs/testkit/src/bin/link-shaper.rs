//! A shaped link for programs that are not written in Rust.

use std::net::SocketAddr;
use std::process::ExitCode;

use jurat_testkit::{Link, Shape};

const USAGE: &str = r#"Usage: link-shaper 127.0.0.1:PORT MBIT_DOWN MBIT_UP ROUND_TRIP_MS

Forwards connections to a server on loopback; 0 Mbit/s means no limit. Prints {"port":N}, where it listens.
Then prints {"up":BYTES,"down":BYTES} for each line of standard input, and at its end, when it exits.
The lines "cut" and "stall" also break the link."#;

fn parse(arguments: &[String]) -> Option<(SocketAddr, Shape)> {
    let [server, down, up, round_trip] = arguments else { return None };
    let server = server.parse().ok().filter(|server: &SocketAddr| server.ip().is_loopback())?;
    let rate = |text: &str| match text.parse().ok()? {
        0.0 => Some(f64::INFINITY),
        megabits => (megabits >= 0.001).then_some(megabits),
    };
    let shape = Shape::new(rate(down)?, round_trip.parse::<u32>().ok()?.into());
    Some((server, Shape { megabits_up: Some(rate(up)?), ..shape }))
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
