//! A loopback listener with a thread for each connection.

use std::net::{Ipv4Addr, Shutdown, SocketAddr, TcpListener, TcpStream};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, Weak};
use std::thread::{self, JoinHandle};

/// The sockets to shut down at the end. They are held weakly, so that a thread can still close its own.
#[derive(Default)]
pub(crate) struct Sockets {
    open: Mutex<Vec<Weak<TcpStream>>>,
    closed: AtomicBool,
}

impl Sockets {
    pub fn track(&self, stream: TcpStream) -> Arc<TcpStream> {
        stream.set_nodelay(true).ok();
        let stream = Arc::new(stream);
        let mut open = self.open.lock().unwrap();
        open.retain(|socket| socket.strong_count() > 0);
        open.push(Arc::downgrade(&stream));
        if self.is_closed() {
            stream.shutdown(Shutdown::Both).ok();
        }
        stream
    }

    /// Shuts down every socket, and those that come later.
    pub fn close(&self) {
        self.closed.store(true, Ordering::SeqCst);
        for socket in self.open.lock().unwrap().iter().filter_map(Weak::upgrade) {
            socket.shutdown(Shutdown::Both).ok();
        }
    }

    pub fn is_closed(&self) -> bool {
        self.closed.load(Ordering::SeqCst)
    }

    pub fn any_open(&self) -> bool {
        self.open.lock().unwrap().iter().any(|socket| socket.strong_count() > 0)
    }
}

pub(crate) struct Listener {
    pub address: SocketAddr,
    pub sockets: Arc<Sockets>,
    stopped: Arc<AtomicBool>,
    thread: Option<JoinHandle<()>>,
}

impl Listener {
    /// `buffer` is the size of each connection's kernel buffers.
    pub fn start(
        buffer: Option<usize>,
        serve: impl Fn(Arc<TcpStream>, &Sockets) + Send + Sync + 'static,
    ) -> Self {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).expect("a port on loopback");
        if let Some(size) = buffer {
            set_buffers(&socket2::SockRef::from(&listener), size);
        }
        let address = listener.local_addr().expect("the listener's address");
        let (sockets, stopped) = (Arc::new(Sockets::default()), Arc::new(AtomicBool::new(false)));
        let (shared, stop, serve) = (sockets.clone(), stopped.clone(), Arc::new(serve));
        let thread = thread::spawn(move || {
            for stream in listener.incoming().take_while(|_| !stop.load(Ordering::SeqCst)).flatten()
            {
                let (stream, sockets, serve) =
                    (shared.track(stream), shared.clone(), serve.clone());
                thread::spawn(move || serve(stream, &sockets));
            }
        });
        Self { address, sockets, stopped, thread: Some(thread) }
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        self.sockets.close();
        self.stopped.store(true, Ordering::SeqCst);
        // Only a connection wakes a thread that waits in `accept`.
        if let (Ok(_), Some(thread)) = (TcpStream::connect(self.address), self.thread.take()) {
            thread.join().ok();
        }
    }
}

pub(crate) fn set_buffers(socket: &socket2::Socket, size: usize) {
    socket.set_recv_buffer_size(size).expect("a receive buffer of that size");
    socket.set_send_buffer_size(size).expect("a send buffer of that size");
}
