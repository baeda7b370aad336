use std::io::{BufRead, BufReader, ErrorKind, Read, Write};
use std::net::{Shutdown, SocketAddr, TcpListener, TcpStream};
use std::process::{Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use jurat_testkit::{Link, Shape};

/// Echoes one connection.
fn echo_server() -> SocketAddr {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap();
    thread::spawn(move || {
        let stream = listener.accept().unwrap().0;
        std::io::copy(&mut &stream, &mut &stream).ok();
    });
    address
}

fn echo(address: SocketAddr, bytes: &[u8]) -> Vec<u8> {
    let stream = TcpStream::connect(address).unwrap();
    let mut echoed = Vec::new();
    thread::scope(|scope| {
        scope.spawn(|| {
            (&stream).write_all(bytes).and_then(|()| stream.shutdown(Shutdown::Write)).unwrap()
        });
        (&stream).read_to_end(&mut echoed).unwrap();
    });
    echoed
}

/// Only lower bounds are asserted, since a busy machine can be as slow as it likes.
#[test]
fn a_link_is_no_faster_than_its_shape_and_counts_its_bytes() {
    let bytes: Vec<u8> = (0..500_000).map(|index| (index % 251) as u8).collect();
    let (link, start) = (Link::start(echo_server(), Shape::new(20.0, 100)), Instant::now());
    assert!(echo(link.address(), &bytes) == bytes);
    assert!(start.elapsed() >= Duration::from_millis(300));
    assert_eq!((link.bytes_up(), link.bytes_down()), (500_000, 500_000));
}

#[test]
fn an_uplink_can_be_the_slower_direction() {
    let shape = Shape { megabits_up: Some(4.0), ..Shape::default() };
    let (link, start) = (Link::start(echo_server(), shape), Instant::now());
    assert!(echo(link.address(), &[7; 100_000]) == [7; 100_000]);
    assert!(start.elapsed() >= Duration::from_millis(200));
}

#[test]
fn a_megabyte_passes_through_tiny_buffers() {
    let link = Link::start(echo_server(), Shape { socket_buffer: Some(4096), ..Shape::default() });
    assert!(echo(link.address(), &vec![7; 1 << 20]) == vec![7; 1 << 20]);
}

#[test]
fn a_stalled_link_is_silent_and_a_cut_one_closes() {
    let link = Link::start(echo_server(), Shape::default());
    let mut stream = TcpStream::connect(link.address()).unwrap();
    stream.write_all(b"a").and_then(|()| stream.read_exact(&mut [0])).unwrap();
    link.stall();
    stream
        .write_all(b"b")
        .and_then(|()| stream.set_read_timeout(Some(Duration::from_millis(100))))
        .unwrap();
    assert_eq!(stream.read(&mut [0]).unwrap_err().kind(), ErrorKind::WouldBlock);
    link.cut();
    stream.set_read_timeout(None).unwrap();
    assert!(matches!(stream.read(&mut [0]), Ok(0) | Err(_)));
}

#[test]
fn the_program_reports_its_port_and_its_counts() {
    let program = env!("CARGO_BIN_EXE_link-shaper");
    assert_eq!(Command::new(program).output().unwrap().status.code(), Some(2));
    let mut child = Command::new(program)
        .args([&echo_server().to_string(), "100", "0", "2"])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    let first: serde_json::Value = serde_json::from_str(&lines.next().unwrap()).unwrap();
    let address = SocketAddr::from(([127, 0, 0, 1], first["port"].as_u64().unwrap() as u16));
    assert_eq!(echo(address, b"hello"), b"hello");
    assert!(child.wait().unwrap().success());
    assert_eq!(lines.next().unwrap(), r#"{"up":5,"down":5}"#);
}
