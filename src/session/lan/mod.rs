//! One peer of a match on a real network.

mod browser;
mod echoes;
mod listing;

use std::{
    io::{self, ErrorKind},
    net::{IpAddr, SocketAddr},
    sync::Arc,
    time::{Duration, Instant},
};

pub use browser::Browser;
use content::FileError;
pub use echoes::EchoListener;
pub use listing::Listing;
use net::{Applicant, Command, Gaze, Node, PackedStage, Setup, Stages, Status};
use sim::Controls;
use transport::{Beacon, Identity, Limiter, MeshConfig, Password, Socket};

use crate::{
    Archive, Failure, Recording,
    wiring::{self, Wiring},
};

/// Tried first by hosts and joiners alike, so that any peer can be joined by its address alone.
pub const DEFAULT_PORT: u16 = 47_810;
/// Then these, so that a few on one machine still fit one firewall rule; and then any.
const SPARE_PORTS: u16 = 9;
/// Under a flood the match still gets its turn.
const MOST_PACKETS_AT_ONCE: usize = 2048;
const BEACON_RETRIES_EVERY: Duration = Duration::from_secs(2);

#[derive(Debug, thiserror::Error)]
pub enum LanError {
    #[error("UDP port {0} is in use; stop what is using it, or choose another with --port")]
    PortInUse(u16),
    #[error(
        "{0} is not an address of this machine; choose one of its own for --bind, or leave that out"
    )]
    NotThisMachine(IpAddr),
    #[error("cannot open a UDP port: {0}")]
    Socket(io::Error),
    #[error("{address} cannot be reached from {}", .bind.map_or("this machine, which has no IPv6".into(),
        |ip| format!("{ip}; leave --bind out, or give an address on the match's network")))]
    OutOfReach { address: SocketAddr, bind: Option<IpAddr> },
    #[error(transparent)]
    Stage(#[from] FileError),
}

#[derive(Debug, Clone)]
pub struct LanOptions {
    pub identity: Identity,
    pub password: Password,
    /// `None` is every address of this machine.
    pub bind: Option<IpAddr>,
    /// `None` is [`DEFAULT_PORT`] if that is free, and 0 is any.
    pub port: Option<u16>,
    /// `None` backs off by itself when delay or loss grows.
    pub uplink_kbit: Option<u32>,
}

pub struct Lan {
    node: Node,
    wiring: Wiring,
    socket: Socket,
    bind: Option<IpAddr>,
    has_password: bool,
    /// The coordinator's, whoever that is just now.
    beacon: Option<Beacon>,
    opens_beacon_at: Duration,
    began: Instant,
    listener: Option<Box<dyn EchoListener>>,
    pub(crate) recording: Option<Recording>,
}

impl Lan {
    /// The applicant's fingerprint and addresses are filled in here.
    pub fn host(
        options: LanOptions,
        applicant: Applicant,
        setup: Setup,
        stage: PackedStage,
        stages: Stages,
    ) -> Result<Self, LanError> {
        Self::open(options, applicant, |applicant, _| {
            Ok(Node::host(Duration::ZERO, applicant, setup, stage, stages)?)
        })
    }

    /// `addresses` are those of any one member.
    pub fn join(
        options: LanOptions,
        applicant: Applicant,
        mut addresses: Vec<SocketAddr>,
        stages: Stages,
    ) -> Result<Self, LanError> {
        let bind = options.bind;
        Self::open(options, applicant, |applicant, socket| {
            let first = addresses.first().copied();
            addresses.retain(|&address| socket.can_reach(address));
            match first.filter(|_| addresses.is_empty()) {
                Some(address) => Err(LanError::OutOfReach { address, bind }),
                None => Ok(Node::join(Duration::ZERO, applicant, addresses, stages)),
            }
        })
    }

    fn open(
        options: LanOptions,
        applicant: Applicant,
        node: impl FnOnce(Applicant, &Socket) -> Result<Node, LanError>,
    ) -> Result<Self, LanError> {
        let LanOptions { identity, password, bind, port, uplink_kbit } = options;
        let socket = open_socket(bind, port)?;
        let applicant = Applicant {
            fingerprint: identity.fingerprint(),
            addresses: socket.addresses(),
            ..applicant
        };
        let has_password = password.is_set();
        Ok(Self {
            node: node(applicant, &socket)?,
            wiring: Wiring::new(MeshConfig {
                identity,
                password,
                protocol: net::PROTOCOL,
                uplink_kbit,
                seed: None,
            }),
            socket,
            bind,
            has_password,
            beacon: None,
            opens_beacon_at: Duration::ZERO,
            began: Instant::now(),
            listener: None,
            recording: None,
        })
    }

    /// Records each match, and exchanges exact tracks with the other peers that do.
    pub fn recorded_in(self, archive: Arc<dyn Archive>) -> Self {
        Self { recording: Some(Recording::new(archive)), ..self }
    }

    pub fn heard_by(self, listener: impl EchoListener + 'static) -> Self {
        Self { listener: Some(Box::new(listener)), ..self }
    }

    /// Where others can join through this peer, the likeliest first.
    pub fn addresses(&self) -> Vec<SocketAddr> {
        self.socket.addresses()
    }

    pub(crate) fn node(&mut self) -> &mut Node {
        &mut self.node
    }

    pub(crate) fn parts(&self) -> (&Node, &Limiter) {
        (&self.node, self.wiring.mesh.limiter())
    }

    pub(crate) fn failure(&self) -> Option<Failure> {
        self.wiring.failure(&self.node)
    }

    pub(crate) fn now(&self) -> Duration {
        self.began.elapsed()
    }

    pub(crate) fn command(&mut self, command: Command) {
        self.node.command(self.now(), command);
        self.exchange();
    }

    /// Answers packets as they come, until `time`.
    pub(crate) fn listen_until(&mut self, time: Duration) {
        loop {
            let mut count = 0;
            while let Some(packet) = self.socket.receive() {
                self.wiring.mesh.handle_packet(self.now(), &packet);
                self.exchange();
                count += 1;
                if count >= MOST_PACKETS_AT_ONCE && self.now() >= time {
                    return;
                }
            }
            match time.checked_sub(self.now()) {
                Some(left) => self.socket.wait(left),
                None => return,
            }
        }
    }

    pub(crate) fn advance(&mut self, controls: &Controls, camera: Option<Gaze>) {
        let now = self.now();
        self.node.advance(now, controls, camera, wiring::uplink(self.wiring.mesh.limiter(), now));
        let listener = self.listener.as_ref().filter(|_| self.node.game().is_some());
        self.wiring.mesh.sound_every(listener.map(|listener| listener.echo_every()));
        self.exchange();
        if let Some(recording) = &self.recording {
            recording.follow_node(&mut self.node, controls, camera);
        }
        self.advertise(now);
    }

    fn exchange(&mut self) {
        let now = self.now();
        self.wiring.exchange(&mut self.node, now);
        while let Some(packet) = self.wiring.mesh.poll_packet() {
            self.socket.send(&packet);
        }
        while let Some(sounding) = self.wiring.mesh.poll_sounding() {
            self.listener.iter().for_each(|listener| listener.hear(sounding));
        }
    }

    fn advertise(&mut self, now: Duration) {
        if *self.node.status() != Status::Joined || !self.node.is_coordinator() {
            self.beacon = None;
        } else if let Some(beacon) = &mut self.beacon {
            beacon
                .answer(now, self.socket.port(), || listing::advert(&self.node, self.has_password));
        } else if now >= self.opens_beacon_at {
            // Without one the match can still be joined by its address.
            (self.beacon, self.opens_beacon_at) =
                (Beacon::open(self.bind).ok(), now + BEACON_RETRIES_EVERY);
        }
    }
}

fn open_socket(bind: Option<IpAddr>, port: Option<u16>) -> Result<Socket, LanError> {
    let mut usual = (DEFAULT_PORT..=DEFAULT_PORT + SPARE_PORTS).filter(|_| port.is_none());
    let socket = usual.find_map(|port| Socket::bind(bind, port).ok());
    socket
        .map_or_else(|| Socket::bind(bind, port.unwrap_or(0)), Ok)
        .map_err(|error| explain(error, bind, port))
}

fn explain(error: io::Error, bind: Option<IpAddr>, port: Option<u16>) -> LanError {
    match (error.kind(), bind, port) {
        (ErrorKind::AddrInUse, _, Some(port)) => LanError::PortInUse(port),
        (ErrorKind::AddrNotAvailable, Some(ip), _) => LanError::NotThisMachine(ip),
        _ => LanError::Socket(error),
    }
}
