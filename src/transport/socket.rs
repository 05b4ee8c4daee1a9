//! A real UDP port, for IPv4 and IPv6 at once where the machine has both.

use std::{
    io::{self, ErrorKind},
    net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr},
    time::Duration,
};

use mio::{Events, Interest, Poll, Token, net::UdpSocket};
use socket2::{Domain, Protocol, Type};

use crate::{Packet, interfaces};

/// Above the largest that a mesh or a beacon sends.
const LARGEST_PACKET_BYTES: usize = 1500;
/// Holds what 63 peers send during a stall of a second or two.
const RECEIVE_BUFFER_BYTES: usize = 2 << 20;

#[derive(Debug)]
pub struct Socket {
    socket: UdpSocket,
    bind: Option<IpAddr>,
    local: SocketAddr,
    poll: Poll,
    events: Events,
}

impl Socket {
    /// With no `ip`, on every address. Port 0 is any free one.
    pub fn bind(ip: Option<IpAddr>, port: u16) -> io::Result<Self> {
        let socket = match ip {
            Some(ip) => open(ip, port),
            None => open(Ipv6Addr::UNSPECIFIED.into(), port).or_else(|error| match error.kind() {
                ErrorKind::AddrInUse => Err(error),
                _ => open(Ipv4Addr::UNSPECIFIED.into(), port),
            }),
        }?;
        let mut socket = UdpSocket::from_std(socket.into());
        let poll = Poll::new()?;
        poll.registry().register(&mut socket, Token(0), Interest::READABLE)?;
        let local = socket.local_addr()?;
        Ok(Self { socket, bind: ip, local, poll, events: Events::with_capacity(2) })
    }

    pub fn port(&self) -> u16 {
        self.local.port()
    }

    /// Where others may reach it, the likeliest first.
    pub fn addresses(&self) -> Vec<SocketAddr> {
        let ips = interfaces::own_ips(self.bind).into_iter();
        ips.map(|ip| (ip, self.port()).into()).filter(|&address| self.can_reach(address)).collect()
    }

    /// Whether the address is of a family that this socket speaks. One that is bound to loopback
    /// sends nowhere else.
    pub fn can_reach(&self, address: SocketAddr) -> bool {
        let own = self.local.ip();
        (own == Ipv6Addr::UNSPECIFIED || own.is_ipv4() == address.is_ipv4())
            && (!own.is_loopback() || address.ip().is_loopback())
    }

    /// A packet that cannot be sent is lost, as it might have been further on.
    pub fn send(&self, packet: &Packet) {
        let address = match packet.address {
            address if !self.can_reach(address) => return,
            SocketAddr::V4(v4) if self.local.is_ipv6() => {
                (v4.ip().to_ipv6_mapped(), v4.port()).into()
            }
            address => address,
        };
        let _ = self.socket.send_to(&packet.bytes, address);
    }

    pub fn receive(&self) -> Option<Packet> {
        let mut buffer = [0; LARGEST_PACKET_BYTES];
        // Windows reports an earlier packet's refusal, or an overlong one, as an error here.
        for _ in 0..64 {
            match self.socket.recv_from(&mut buffer) {
                Ok((length, mut address)) => {
                    address.set_ip(address.ip().to_canonical());
                    return Some(Packet { address, bytes: buffer[..length].to_vec() });
                }
                Err(error) if error.kind() == ErrorKind::WouldBlock => break,
                Err(_) => {}
            }
        }
        None
    }

    /// Until a packet arrives after [`Self::receive`] has given none.
    pub fn wait(&mut self, at_most: Duration) {
        // A signal cuts it short, which does no harm.
        let _ = self.poll.poll(&mut self.events, Some(at_most));
    }
}

fn open(ip: IpAddr, port: u16) -> io::Result<socket2::Socket> {
    let address = SocketAddr::new(ip, port);
    let socket =
        socket2::Socket::new(Domain::for_address(address), Type::DGRAM, Some(Protocol::UDP))?;
    if ip == Ipv6Addr::UNSPECIFIED {
        socket.set_only_v6(false)?;
    }
    // Where the system allows less, the default serves.
    let _ = socket.set_recv_buffer_size(RECEIVE_BUFFER_BYTES);
    socket.set_broadcast(true)?;
    socket.set_nonblocking(true)?;
    socket.bind(&address.into())?;
    Ok(socket)
}
