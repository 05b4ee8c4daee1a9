//! A running server, and the handle on it.

use std::{
    collections::HashSet,
    io::{self, ErrorKind},
    net::{IpAddr, SocketAddr},
    path::PathBuf,
    sync::Arc,
    thread::{self, JoinHandle},
};

use content::baked::{Blob, Folder};
use stream::{Cache, Pacer};
use tokio::{net::TcpListener, runtime, sync::oneshot};

use crate::{Keys, Limits, Site, access::Gate, listener, routes, store::Store, wire::Uplink};

/// Enough to fill a LAN, and few enough to leave a host its cores.
const MOST_THREADS: usize = 4;

#[derive(Clone, Default)]
pub struct Options {
    /// `None` is every address of this machine.
    pub bind: Option<IpAddr>,
    /// 0 is any.
    pub port: u16,
    /// They need not exist yet, and may still be being baked.
    pub content: Vec<Folder>,
    pub pacer: Pacer,
    /// Its parts are served too.
    pub cache: Option<Cache>,
    pub keys: Keys,
    /// With none, it serves only parts.
    pub site: Option<Site>,
}

#[derive(Debug, thiserror::Error)]
pub enum HubError {
    #[error("TCP port {0} is in use; stop what is using it, or choose another with --port")]
    PortInUse(u16),
    #[error("TCP port {0} is not open to this user; choose one above 1023 with --port")]
    PortForbidden(u16),
    #[error(
        "{0} is not an address of this machine; choose one of its own for --bind, or leave that out"
    )]
    NotThisMachine(IpAddr),
    #[error("cannot start the hub: {0}")]
    Other(#[from] io::Error),
}

/// It serves on threads of its own until it is dropped.
pub struct Hub {
    address: SocketAddr,
    store: Arc<Store>,
    gate: Arc<Gate>,
    uplink: Arc<Uplink>,
    running: Option<(oneshot::Sender<()>, JoinHandle<()>)>,
}

impl Hub {
    pub fn start(options: Options) -> Result<Self, HubError> {
        Self::start_within(options, Limits::default())
    }

    pub fn start_within(options: Options, limits: Limits) -> Result<Self, HubError> {
        let Options { bind, port, content, pacer, cache, keys, site } = options;
        let socket = listener::bind(bind, port).map_err(|error| explain(error, bind, port))?;
        let address = socket.local_addr()?;
        let runtime = runtime::Builder::new_multi_thread()
            .worker_threads(
                thread::available_parallelism().map_or(1, usize::from).min(MOST_THREADS),
            )
            .thread_name("hub")
            .enable_all()
            .build()?;
        let socket = {
            let _inside = runtime.enter();
            TcpListener::from_std(socket)?
        };
        let store = Arc::new(Store::new(content, cache, limits));
        let uplink = Arc::new(Uplink::new(pacer));
        let gate = Arc::new(Gate::new(keys, limits));
        let router = routes::router(store.clone(), gate.clone(), site, limits);
        runtime.spawn(listener::serve(socket, router, uplink.clone(), limits));

        // A runtime cannot be dropped inside another, so it ends on a thread of its own.
        let (stop, stopped) = oneshot::channel();
        let thread = thread::Builder::new().name("hub".into()).spawn(move || {
            let _ = runtime.block_on(stopped);
        })?;
        Ok(Self { address, store, gate, uplink, running: Some((stop, thread)) })
    }

    /// As bound: with no `bind`, its IP is the unspecified one.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// Serves a part from memory. Only the last 16 are kept.
    pub fn keep(&self, bytes: Vec<u8>) -> Blob {
        self.store.keep(bytes)
    }

    /// From these, and no longer from any others, [`Keys::seat`] is taken.
    pub fn seat(&self, addresses: &HashSet<IpAddr>) {
        self.gate.seat(addresses);
    }

    /// Where uploaded parts lie, named by hash, until the hub is dropped.
    pub fn uploads_folder(&self) -> io::Result<PathBuf> {
        self.store.uploads.folder()
    }

    /// Headers included.
    pub fn sent_bytes(&self) -> u64 {
        self.uplink.sent_bytes()
    }
}

impl Drop for Hub {
    fn drop(&mut self) {
        if let Some((stop, thread)) = self.running.take() {
            drop(stop);
            // If it panicked, it has already said why.
            let _ = thread.join();
        }
    }
}

fn explain(error: io::Error, bind: Option<IpAddr>, port: u16) -> HubError {
    match (error.kind(), bind) {
        (ErrorKind::AddrInUse, _) => HubError::PortInUse(port),
        (ErrorKind::PermissionDenied, _) if port > 0 => HubError::PortForbidden(port),
        (ErrorKind::AddrNotAvailable, Some(ip)) => HubError::NotThisMachine(ip),
        _ => HubError::Other(error),
    }
}
