//! Finding matches on the LAN. A finder broadcasts a query, and each beacon answers with its advert.

use std::{
    io,
    net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr},
    ops::RangeInclusive,
    time::Duration,
};

use crate::{
    Packet, Socket,
    bucket::Bucket,
    interfaces::{self, Networks},
};

/// A beacon takes the first that is free, so that several fit one machine.
const PORTS: RangeInclusive<u16> = 47_820..=47_835;
const QUERY: &[u8] = b"hulldown?";
const ANSWER: &[u8] = b"hulldown!";
/// For 64 finders that each ask twice a second, by IPv4 and by IPv6.
const ANSWERS_PER_S: f32 = 256.0;
const MOST_PACKETS_AT_ONCE: usize = 256;

#[derive(Debug)]
pub struct Beacon {
    socket: Socket,
    networks: Networks,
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
        Ok(Self::on(socket?, bind))
    }

    fn on(socket: Socket, bind: Option<IpAddr>) -> Self {
        let answers = Bucket::full(ANSWERS_PER_S, ANSWERS_PER_S);
        Self { socket, networks: Networks::new(bind), answers }
    }

    /// Answers the queries that have come in. `port` is where to join.
    pub fn answer(&mut self, now: Duration, port: u16, advert: impl Fn() -> Vec<u8>) {
        for query in std::iter::from_fn(|| self.socket.receive()).take(MOST_PACKETS_AT_ONCE) {
            if query.bytes.starts_with(QUERY)
                && self.networks.include(query.address.ip(), now)
                && self.answers.try_spend(now, 1.0)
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

impl Reply {
    /// `None` for a packet that is no beacon's answer.
    pub fn read(Packet { mut address, bytes }: Packet) -> Option<Self> {
        let (port, advert) = bytes.strip_prefix(ANSWER)?.split_first_chunk()?;
        address.set_port(u16::from_le_bytes(*port));
        Some(Self { address, advert: advert.to_vec() })
    }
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
        packets.take(MOST_PACKETS_AT_ONCE).find_map(Reply::read)
    }

    pub fn wait(&mut self, at_most: Duration) {
        self.socket.wait(at_most);
    }
}

/// Every version must find every other's matches, so these bytes and ports never change.
#[cfg(test)]
mod tests {
    use std::time::Instant;

    use super::*;

    const LOOPBACK: IpAddr = IpAddr::V4(Ipv4Addr::LOCALHOST);

    fn socket() -> Socket {
        Socket::bind(Some(LOOPBACK), 0).unwrap()
    }

    fn send(from: &Socket, to: &Socket, bytes: &[u8]) {
        from.send(&Packet { address: (LOOPBACK, to.port()).into(), bytes: bytes.to_vec() });
    }

    #[track_caller]
    fn wait_for<T>(mut find: impl FnMut() -> Option<T>) -> T {
        let began = Instant::now();
        loop {
            if let Some(found) = find() {
                return found;
            }
            assert!(began.elapsed() < Duration::from_secs(30), "nothing came");
            std::thread::yield_now();
        }
    }

    #[test]
    fn the_query_and_the_reply_are_pinned_and_a_roomful_of_finders_is_answered() {
        assert_eq!((QUERY, PORTS), (&b"hulldown?"[..], 47_820..=47_835));
        let (asker, mut beacon) = (socket(), Beacon::on(socket(), Some(LOOPBACK)));
        for _ in 0..64 * 4 {
            send(&asker, &beacon.socket, b"hulldown?");
            let reply = wait_for(|| {
                beacon.answer(Duration::ZERO, 0x1234, || b"advert".to_vec());
                asker.receive()
            });
            assert_eq!(reply.bytes, b"hulldown!\x34\x12advert");
        }
    }

    /// Only Linux has a loopback address to spare.
    #[cfg(target_os = "linux")]
    #[test]
    fn a_beacon_past_the_last_port_opens_once_another_has_closed() {
        let [.., high, low] = std::process::id().to_be_bytes();
        let open = || Beacon::open(Some(Ipv4Addr::new(127, 77, high, low).into()));
        let mut beacons = Vec::from_iter(PORTS.map_while(|_| open().ok()));
        assert_eq!(open().unwrap_err().kind(), io::ErrorKind::AddrInUse);
        beacons.pop().expect("a beacon opened");
        assert!(open().is_ok());
    }

    #[test]
    fn a_finder_reads_the_pinned_reply_and_passes_over_anything_else() {
        let (answerer, finder) = (socket(), Finder::open(Some(LOOPBACK)).unwrap());
        for bytes in [&b""[..], b"hulldown?", b"hulldown!\x34", b"hulldown!\x34\x12advert"] {
            send(&answerer, &finder.socket, bytes);
        }
        let reply = Reply { address: (LOOPBACK, 0x1234).into(), advert: b"advert".to_vec() };
        assert_eq!(wait_for(|| finder.reply()), reply);
    }
}
