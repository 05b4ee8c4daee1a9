//! Opens the port, and gives each connection a task.

use std::{
    collections::HashMap,
    io::{self, ErrorKind},
    net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr},
    sync::Arc,
    time::Duration,
};

use axum::Router;
use hyper::{Request, body::Incoming, service::Service};
use hyper_util::{
    rt::{TokioExecutor, TokioIo, TokioTimer},
    server::conn::auto::Builder,
    service::TowerToHyperService,
};
use socket2::{Domain, Protocol, Socket, Type};
use tokio::{net::TcpListener, sync::Semaphore};

use crate::{
    Limits,
    wire::{Uplink, Wire},
};

const BACKLOG: i32 = 1024;
/// Of each connection, each way. It is also the most that a request's headers can be.
const BUFFER_BYTES: usize = 128 << 10;
const STREAMS_PER_CONNECTION: u32 = 64;
/// As when the process has run out of files, which passes.
const AFTER_A_FAILED_ACCEPT: Duration = Duration::from_millis(50);

/// Of the connection that a request came on.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Ends {
    pub client: IpAddr,
    /// Which of this machine's addresses the client can reach.
    pub hub: SocketAddr,
}

/// With no `ip`, for IPv4 and IPv6 at once where the machine has both.
pub(crate) fn bind(ip: Option<IpAddr>, port: u16) -> io::Result<std::net::TcpListener> {
    match ip {
        Some(ip) => open(ip, port),
        None => open(Ipv6Addr::UNSPECIFIED.into(), port).or_else(|error| match error.kind() {
            ErrorKind::AddrInUse => Err(error),
            _ => open(Ipv4Addr::UNSPECIFIED.into(), port),
        }),
    }
}

fn open(ip: IpAddr, port: u16) -> io::Result<std::net::TcpListener> {
    let address = SocketAddr::new(ip, port);
    let socket = Socket::new(Domain::for_address(address), Type::STREAM, Some(Protocol::TCP))?;
    if ip == Ipv6Addr::UNSPECIFIED {
        socket.set_only_v6(false)?;
    }
    // Lets a restart have its port back. Windows does that unasked, and would take this as leave
    // to share a port that is in use.
    socket.set_reuse_address(!cfg!(windows))?;
    socket.set_nonblocking(true)?;
    socket.bind(&address.into())?;
    socket.listen(BACKLOG)?;
    Ok(socket.into())
}

pub(crate) async fn serve(
    socket: TcpListener,
    router: Router,
    uplink: Arc<Uplink>,
    limits: Limits,
) {
    let (http, router) = (Arc::new(protocols(limits)), TowerToHyperService::new(router));
    let seats = Arc::new(Semaphore::new(limits.connections));
    let mut visitors = Visitors::default();
    while let Ok(seat) = seats.clone().acquire_owned().await {
        let Ok((stream, client)) = socket.accept().await else {
            tokio::time::sleep(AFTER_A_FAILED_ACCEPT).await;
            continue;
        };
        let Ok(own) = stream.local_addr() else { continue };
        let hub = SocketAddr::new(own.ip().to_canonical(), own.port());
        let ends = Ends { client: client.ip().to_canonical(), hub };
        let Some(badge) = visitors.admit(ends.client, limits.connections_per_address) else {
            continue;
        };
        let wire = TokioIo::new(Wire::new(stream, uplink.clone(), limits.idle));
        let (http, router) = (http.clone(), router.clone());
        let service = hyper::service::service_fn(move |mut request: Request<Incoming>| {
            request.extensions_mut().insert(ends);
            router.call(request)
        });
        tokio::spawn(async move {
            // A client that leaves, stalls or talks nonsense is no concern of the others'.
            let _ = http.serve_connection(wire, service).await;
            drop((seat, badge));
        });
    }
}

/// HTTP/1.1, and HTTP/2 for a client that opens with it.
fn protocols(limits: Limits) -> Builder<TokioExecutor> {
    let mut http = Builder::new(TokioExecutor::new());
    http.http1()
        .timer(TokioTimer::new())
        .header_read_timeout(limits.idle)
        .max_buf_size(BUFFER_BYTES);
    http.http2().max_concurrent_streams(STREAMS_PER_CONNECTION).max_send_buf_size(BUFFER_BYTES);
    http
}

/// Counts each address's connections, by the clones of its badge that are alive.
#[derive(Default)]
struct Visitors(HashMap<IpAddr, Arc<()>>);

impl Visitors {
    fn admit(&mut self, address: IpAddr, most: usize) -> Option<Arc<()>> {
        self.0.retain(|_, badge| Arc::strong_count(badge) > 1);
        let badge = self.0.entry(address).or_default();
        (Arc::strong_count(badge) <= most).then(|| badge.clone())
    }
}
