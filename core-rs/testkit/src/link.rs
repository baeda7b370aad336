//! A TCP link on loopback with a set bandwidth and delay.

use std::io::{Read, Write};
use std::net::{Shutdown, SocketAddr, TcpStream};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use socket2::{Domain, Socket, Type};

use crate::listener::{Listener, Sockets, set_buffers};

/// How far the sender may run ahead of the wire. It absorbs late wake-ups, so they cost no bandwidth.
const QUEUE: Duration = Duration::from_millis(30);
/// Bytes travel in pieces that take this many seconds to send.
const PIECE_SECONDS: f64 = 0.001;
const PIECE_BYTES: std::ops::RangeInclusive<usize> = 256..=65_536;
const PIECES_IN_FLIGHT: usize = 2048;

/// A link. The default is as fast as loopback.
#[derive(Clone, Copy, Debug, Default)]
pub struct Shape {
    /// Mbit/s of payload in each direction, shared by all connections.
    pub megabits: Option<f64>,
    /// The same from clients to the server, where that differs.
    pub megabits_up: Option<f64>,
    /// The round-trip delay. Opening a connection costs none.
    pub round_trip: Duration,
    /// The size of the kernel's buffers on the link's own sockets.
    pub socket_buffer: Option<usize>,
}

impl Shape {
    /// 20 Mbit/s and 20 ms.
    pub const CABLE: Self = Self::new(20.0, 20);
    /// 30 Mbit/s and 30 ms.
    pub const MOBILE_5G: Self = Self::new(30.0, 30);
    /// 100 Mbit/s and 15 ms.
    pub const FIBER: Self = Self::new(100.0, 15);

    /// A link of this many Mbit/s, and milliseconds of round trip.
    pub const fn new(megabits: f64, round_trip_ms: u64) -> Self {
        Self {
            megabits: Some(megabits),
            megabits_up: None,
            round_trip: Duration::from_millis(round_trip_ms),
            socket_buffer: None,
        }
    }

    fn bytes_per_second(&self) -> f64 {
        self.megabits.map_or(f64::INFINITY, |megabits| megabits * 125_000.0)
    }
}

/// One direction of the link.
struct Wire {
    shape: Shape,
    free_at: Mutex<Instant>,
    bytes: AtomicU64,
    stalled: AtomicBool,
}

/// Bytes, and when they arrive. No bytes mean the end of the stream.
type Piece = (Instant, Vec<u8>);

impl Wire {
    fn new(shape: Shape) -> Arc<Self> {
        assert!(shape.bytes_per_second() >= 1.0, "a link needs some bandwidth");
        Arc::new(Self {
            shape,
            free_at: Mutex::new(Instant::now()),
            bytes: 0.into(),
            stalled: false.into(),
        })
    }

    fn carry(&self, from: &TcpStream, to: &TcpStream, sockets: &Sockets) {
        let (sender, receiver) = sync_channel(PIECES_IN_FLIGHT);
        thread::scope(|scope| {
            scope.spawn(|| self.send(from, sender));
            if self.deliver(receiver, to, sockets).is_err() {
                from.shutdown(Shutdown::Read).ok();
            }
        });
    }

    fn send(&self, mut from: &TcpStream, pieces: SyncSender<Piece>) {
        let rate = self.shape.bytes_per_second();
        let mut buffer = vec![
            0;
            ((rate * PIECE_SECONDS) as usize)
                .clamp(*PIECE_BYTES.start(), *PIECE_BYTES.end())
        ];
        loop {
            let len = from.read(&mut buffer).unwrap_or(0);
            let sent_at = {
                let mut free_at = self.free_at.lock().unwrap();
                *free_at =
                    Instant::now().max(*free_at) + Duration::from_secs_f64(len as f64 / rate);
                *free_at
            };
            if pieces.send((sent_at + self.shape.round_trip / 2, buffer[..len].to_vec())).is_err()
                || len == 0
            {
                return;
            }
            thread::sleep(sent_at.saturating_duration_since(Instant::now() + QUEUE));
        }
    }

    fn deliver(
        &self,
        pieces: Receiver<Piece>,
        mut to: &TcpStream,
        sockets: &Sockets,
    ) -> std::io::Result<()> {
        for (arrival, bytes) in pieces {
            thread::sleep(arrival.saturating_duration_since(Instant::now()));
            while self.stalled.load(Ordering::SeqCst) && !sockets.is_closed() {
                thread::sleep(Duration::from_millis(10));
            }
            self.bytes.fetch_add(bytes.len() as u64, Ordering::SeqCst);
            to.write_all(&bytes)?;
        }
        to.shutdown(Shutdown::Write)
    }
}

/// Forwards each connection to a server on loopback, at the pace of a [`Shape`].
pub struct Link {
    listener: Listener,
    up: Arc<Wire>,
    down: Arc<Wire>,
}

impl Link {
    /// Starts a link to `server`.
    pub fn start(server: SocketAddr, shape: Shape) -> Self {
        assert!(server.ip().is_loopback(), "a link leads only to loopback, not to {server}");
        let uplink = Shape { megabits: shape.megabits_up.or(shape.megabits), ..shape };
        let (up, down) = (Wire::new(uplink), Wire::new(shape));
        let wires = (up.clone(), down.clone());
        let listener = Listener::start(shape.socket_buffer, move |client, sockets| {
            if sockets.is_closed() {
                return;
            }
            let Ok(server) = dial(server, shape).map(|server| sockets.track(server)) else {
                return;
            };
            thread::scope(|scope| {
                scope.spawn(|| wires.0.carry(&client, &server, sockets));
                wires.1.carry(&server, &client, sockets);
            });
        });
        Self { listener, up, down }
    }

    /// Where clients connect.
    pub fn address(&self) -> SocketAddr {
        self.listener.address
    }

    /// Bytes carried from clients to the server.
    pub fn bytes_up(&self) -> u64 {
        self.up.bytes.load(Ordering::SeqCst)
    }

    /// Bytes carried from the server to clients.
    pub fn bytes_down(&self) -> u64 {
        self.down.bytes.load(Ordering::SeqCst)
    }

    /// Closes every connection at both ends, now and from now on. Bytes in flight are lost.
    pub fn cut(&self) {
        self.listener.sockets.close();
    }

    /// Delivers nothing more, not even a close, as when a cable is pulled.
    pub fn stall(&self) {
        self.up.stalled.store(true, Ordering::SeqCst);
        self.down.stalled.store(true, Ordering::SeqCst);
    }
}

fn dial(server: SocketAddr, shape: Shape) -> std::io::Result<TcpStream> {
    let socket = Socket::new(Domain::for_address(server), Type::STREAM, None)?;
    if let Some(size) = shape.socket_buffer {
        set_buffers(&socket, size);
    }
    socket.connect(&server.into())?;
    Ok(socket.into())
}
