//! Finding matches on the LAN. A finder broadcasts a query, and each beacon answers with its advert.

use std::{
    io,
    net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr},
    ops::RangeInclusive,
    time::Duration,
};

use crate::{Packet, Socket, bucket::Bucket, interfaces};

/// A beacon takes the first that is free, so that several fit one machine.
const PORTS: RangeInclusive<u16> = 47_820..=47_835;
const QUERY: &[u8] = b"hulldown?";
const ANSWER: &[u8] = b"hulldown!";
const ANSWERS_PER_S: f32 = 20.0;
const MOST_QUERIES_AT_ONCE: usize = 256;

#[derive(Debug)]
pub struct Beacon {
    socket: Socket,
    bind: Option<IpAddr>,
    answers: Bucket,
}

impl Beacon {
    /// It answers only its own networks, and with `bind` only that one.
    pub fn open(bind: Option<IpAddr>) -> io::Result<Self> {
        // A socket that is bound to one address hears no broadcast.
        let listens_on = bind.map(|ip| match ip {
            _ if ip.is_loopback() => ip,
            IpAddr::V4(_) => Ipv4Addr::UNSPECIFIED.into(),
            IpAddr::V6(_) => Ipv6Addr::UNSPECIFIED.into(),
        });
        let mut socket = Err(io::ErrorKind::AddrInUse.into());
        for port in PORTS {
            socket = socket.or_else(|_| Socket::bind(listens_on, port));
        }
        Ok(Self {
            socket: socket?,
            bind,
            answers: Bucket::full(ANSWERS_PER_S, 3.0 * ANSWERS_PER_S),
        })
    }

    /// Answers the queries that have come in. `port` is where to join.
    pub fn answer(&mut self, now: Duration, port: u16, advert: impl Fn() -> Vec<u8>) {
        for query in std::iter::from_fn(|| self.socket.receive()).take(MOST_QUERIES_AT_ONCE) {
            if query.bytes.starts_with(QUERY)
                && self.answers.try_spend(now, 1.0)
                && interfaces::is_neighbour(query.address.ip(), self.bind)
            {
                let bytes = [ANSWER, &port.to_le_bytes(), &advert()].concat();
                self.socket.send(&Packet { address: query.address, bytes });
            }
        }
    }
}

/// One match may reply from several addresses.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Reply {
    /// Where to join: the address that the reply came from, whatever the advert may say.
    pub address: SocketAddr,
    pub advert: Vec<u8>,
}

#[derive(Debug)]
pub struct Finder {
    socket: Socket,
    bind: Option<IpAddr>,
}

impl Finder {
    pub fn open(bind: Option<IpAddr>) -> io::Result<Self> {
        Ok(Self { socket: Socket::bind(bind, 0)?, bind })
    }

    pub fn ask(&self) {
        for mut address in interfaces::neighbourhoods(self.bind) {
            for port in PORTS {
                address.set_port(port);
                self.socket.send(&Packet { address, bytes: QUERY.to_vec() });
            }
        }
    }

    /// The next reply that has come in.
    pub fn reply(&self) -> Option<Reply> {
        let packets = std::iter::from_fn(|| self.socket.receive());
        packets.take(MOST_QUERIES_AT_ONCE).find_map(|Packet { mut address, bytes }| {
            let (port, advert) = bytes.strip_prefix(ANSWER)?.split_first_chunk()?;
            address.set_port(u16::from_le_bytes(*port));
            Some(Reply { address, advert: advert.to_vec() })
        })
    }

    pub fn wait(&mut self, at_most: Duration) {
        self.socket.wait(at_most);
    }
}
