//! A slow link on one machine, for watching and measuring real downloads.

mod queue;
mod relay;

use std::{
    io,
    net::{Ipv4Addr, SocketAddr, TcpListener, UdpSocket},
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    thread::{self, JoinHandle},
    time::Duration,
};

use tokio::{runtime, sync::oneshot};

use self::queue::Queue;
use crate::Pacer;

const ANY_PORT: (Ipv4Addr, u16) = (Ipv4Addr::LOCALHOST, 0);

/// The same in both directions.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct LinkShape {
    /// At the IP level.
    pub kbit: u32,
    /// One way.
    pub delay: Duration,
    /// The longest that a packet waits at the bottleneck.
    pub buffer: Duration,
}

/// Relays loopback ports through one bottleneck, on a thread of its own, until it is dropped.
pub struct ShapedLink {
    address: SocketAddr,
    path: Arc<Path>,
    runtime: runtime::Handle,
    running: Option<(oneshot::Sender<()>, JoinHandle<()>)>,
}

struct Path {
    /// From clients.
    up: Queue,
    down: Queue,
    buffer: Duration,
    listener: Mutex<Option<Pacer>>,
}

impl Path {
    fn listener(&self) -> MutexGuard<'_, Option<Pacer>> {
        self.listener.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl ShapedLink {
    /// Connections to [`Self::address`] go on to `to`.
    pub fn start(to: SocketAddr, shape: LinkShape) -> io::Result<Self> {
        let listener = TcpListener::bind(ANY_PORT)?;
        listener.set_nonblocking(true)?;
        let address = listener.local_addr()?;
        let (up, down) = (Queue::new(shape), Queue::new(shape));
        let path = Arc::new(Path { up, down, buffer: shape.buffer, listener: Mutex::default() });

        let own = runtime::Builder::new_current_thread().enable_all().build()?;
        let runtime = own.handle().clone();
        let (stop, stopped) = oneshot::channel();
        let thread = thread::Builder::new().name("shaped link".into()).spawn(move || {
            let _ = own.block_on(stopped);
        })?;
        let link = Self { address, path, runtime, running: Some((stop, thread)) };
        let listener = link.adopt(|| tokio::net::TcpListener::from_std(listener))?;
        link.runtime.spawn(relay::connections(listener, to, link.path.clone()));
        link.runtime.spawn(relay::pings(link.path.clone()));
        Ok(link)
    }

    /// A TCP port on loopback, which the system chose.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// Opens a UDP port whose datagrams go on to `to`, on loopback, through the same bottleneck.
    // Public only for the benchmarks and the tests.
    #[doc(hidden)]
    pub fn carry_datagrams(&self, to: SocketAddr) -> io::Result<SocketAddr> {
        let socket = UdpSocket::bind(ANY_PORT)?;
        socket.set_nonblocking(true)?;
        let address = socket.local_addr()?;
        let socket = self.adopt(|| tokio::net::UdpSocket::from_std(socket))?;
        self.runtime.spawn(relay::datagrams(socket, to, self.path.clone()));
        Ok(address)
    }

    /// What is already in the buffer leaves at the old rate.
    pub fn set_kbit(&self, kbit: u32) {
        self.path.up.set_kbit(kbit);
        self.path.down.set_kbit(kbit);
    }

    /// Pings through the bottleneck as a match would, and tells the pacer.
    pub fn echo_to(&self, pacer: Option<Pacer>) {
        *self.path.listener() = pacer;
    }

    fn adopt<T>(&self, register: impl FnOnce() -> T) -> T {
        let _inside = self.runtime.enter();
        register()
    }
}

impl Drop for ShapedLink {
    fn drop(&mut self) {
        if let Some((stop, thread)) = self.running.take() {
            drop(stop);
            // If it panicked, it has already said why.
            let _ = thread.join();
        }
    }
}
