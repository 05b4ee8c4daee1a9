//! Carries connections, datagrams and pings through a link's two queues.

use std::{
    collections::HashMap,
    io,
    net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr},
    sync::Arc,
    time::Duration,
};

use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::{
        TcpListener, TcpStream, UdpSocket,
        tcp::{OwnedReadHalf, OwnedWriteHalf},
    },
    sync::mpsc,
    time::{Instant, MissedTickBehavior, sleep, sleep_until},
};

use super::{
    Path,
    queue::{LARGEST_PIECE_BYTES, Queue},
};
use crate::{Echo, Throttle};

/// Pieces or datagrams of one flow that are in the link. A full piece is a millisecond or more.
const MOST_UNDER_WAY: usize = 4096;
const LARGEST_DATAGRAM_BYTES: usize = 2048;
const MOST_UDP_CLIENTS: usize = 256;
const PING_BYTES: usize = 13;
const AFTER_A_FAILED_ACCEPT: Duration = Duration::from_millis(50);

pub(super) async fn connections(listener: TcpListener, to: SocketAddr, path: Arc<Path>) {
    loop {
        match listener.accept().await {
            Ok((client, _)) => drop(tokio::spawn(connection(client, to, path.clone()))),
            Err(_) => sleep(AFTER_A_FAILED_ACCEPT).await,
        }
    }
}

async fn connection(client: TcpStream, to: SocketAddr, path: Arc<Path>) -> io::Result<()> {
    // The handshake's round trip.
    sleep(path.up.delay() + path.down.delay()).await;
    let server = TcpStream::connect(to).await?;
    client.set_nodelay(true)?;
    server.set_nodelay(true)?;
    let ((from_client, to_client), (from_server, to_server)) =
        (client.into_split(), server.into_split());
    tokio::try_join!(
        bytes(from_client, &path.up, to_server),
        bytes(from_server, &path.down, to_client)
    )?;
    Ok(())
}

async fn bytes(mut from: OwnedReadHalf, queue: &Queue, mut to: OwnedWriteHalf) -> io::Result<()> {
    let (under_way, mut arrivals) = mpsc::channel(MOST_UNDER_WAY);
    let send = async move {
        let mut buffer = vec![0; LARGEST_PIECE_BYTES];
        // What was sent before a reset is still delivered.
        while let Ok(length @ 1..) = from.read(&mut buffer[..queue.piece_bytes()]).await {
            let arrives_at = queue.send_piece(length).await;
            let _ = under_way.send((arrives_at, buffer[..length].to_vec())).await;
        }
        Ok(())
    };
    let deliver = async move {
        while let Some((arrives_at, piece)) = arrivals.recv().await {
            sleep_until(arrives_at).await;
            to.write_all(&piece).await?;
        }
        to.shutdown().await
    };
    tokio::try_join!(send, deliver).map(drop)
}

/// Each client is given a socket of its own toward `to`, as a NAT would.
pub(super) async fn datagrams(near: UdpSocket, to: SocketAddr, path: Arc<Path>) {
    let near = Arc::new(near);
    let mut ways_up = HashMap::new();
    let mut buffer = [0; LARGEST_DATAGRAM_BYTES];
    loop {
        let Ok((length, client)) = near.recv_from(&mut buffer).await else { continue };
        if !ways_up.contains_key(&client)
            && ways_up.len() < MOST_UDP_CLIENTS
            && let Ok(far) = UdpSocket::bind((loopback_like(to), 0)).await
        {
            let far = Arc::new(far);
            ways_up.insert(client, Way::new(far.clone(), to));
            tokio::spawn(answers(far, Way::new(near.clone(), client), path.clone()));
        }
        if let Some(way) = ways_up.get(&client) {
            way.send(&path.up, &buffer[..length]);
        }
    }
}

async fn answers(far: Arc<UdpSocket>, way_down: Way, path: Arc<Path>) {
    let mut buffer = [0; LARGEST_DATAGRAM_BYTES];
    loop {
        if let Ok((length, _)) = far.recv_from(&mut buffer).await {
            way_down.send(&path.down, &buffer[..length]);
        }
    }
}

fn loopback_like(address: SocketAddr) -> IpAddr {
    if address.is_ipv4() { Ipv4Addr::LOCALHOST.into() } else { Ipv6Addr::LOCALHOST.into() }
}

/// Delivers datagrams to one address, each at its time.
struct Way(mpsc::Sender<(Instant, Vec<u8>)>);

impl Way {
    fn new(socket: Arc<UdpSocket>, to: SocketAddr) -> Self {
        let (way, mut arrivals) = mpsc::channel::<(Instant, Vec<u8>)>(MOST_UNDER_WAY);
        tokio::spawn(async move {
            while let Some((arrives_at, datagram)) = arrivals.recv().await {
                sleep_until(arrives_at).await;
                let _ = socket.send_to(&datagram, to).await;
            }
        });
        Self(way)
    }

    fn send(&self, queue: &Queue, datagram: &[u8]) {
        if let Some(arrives_at) = queue.send_datagram(Instant::now(), datagram.len()) {
            let _ = self.0.try_send((arrives_at, datagram.to_vec()));
        }
    }
}

/// Tells the link's listener, while it has one, what a match's pings would meet.
pub(super) async fn pings(path: Arc<Path>) {
    let mut beat = tokio::time::interval(Throttle::ECHO_EVERY);
    beat.set_missed_tick_behavior(MissedTickBehavior::Delay);
    loop {
        beat.tick().await;
        if path.listener().is_some() {
            tokio::spawn(ping(path.clone()));
        }
    }
}

async fn ping(path: Arc<Path>) {
    let mut echo = Echo { sent: 1, ..Echo::default() };
    for queue in [&path.up, &path.down] {
        let left_at = Instant::now();
        let arrives_at = queue.send_datagram(left_at, PING_BYTES);
        echo.lost |= u32::from(arrives_at.is_none());
        // A lost one is reported as having met the whole buffer.
        let took = arrives_at.map_or(queue.delay() + path.buffer, |at| at - left_at);
        echo.ping += took;
        sleep(took).await;
    }
    if let Some(pacer) = path.listener().as_ref() {
        pacer.hear(echo);
    }
}
