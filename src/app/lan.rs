//! From what a player typed or picked to a peer on the LAN.

use std::{
    net::{IpAddr, SocketAddr, ToSocketAddrs},
    ops::RangeInclusive,
    sync::{Arc, mpsc},
    time::Duration,
};

use content::{Class, MAX_SEATS, Skill};
use net::{Applicant, Choice, Role, Setup};
use session::{DEFAULT_PORT, Lan, LanOptions};
use transport::{Identity, Password};

use crate::{Choices, Error, Library, choices::random, echoes::pace_by_match};

pub const UPLINK_KBIT: RangeInclusive<u32> = 32..=1_000_000;
const LOOKS_UP_FOR: Duration = Duration::from_secs(4);

/// How this game goes on the network, as host or joiner.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Connection {
    /// `None` is every address of this machine.
    pub bind: Option<IpAddr>,
    pub port: Option<u16>,
    /// Empty for none.
    pub password: String,
    pub uplink_kbit: Option<u32>,
}

/// What this game comes to a match as.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Guest {
    pub name: String,
    pub role: Role,
    pub class: Class,
    /// A bot of this skill drives in the player's place.
    pub autopilot: Option<Skill>,
}

impl Guest {
    fn applicant(&self) -> Applicant {
        Applicant {
            name: self.name.clone(),
            role: self.role,
            choice: Choice { class: self.class, ..Choice::default() },
            autopilot: self.autopilot,
            fingerprint: Default::default(),
            instance: u64::from(random()) << 32 | u64::from(random()),
            addresses: Vec::new(),
        }
    }
}

impl Choices {
    /// `wait_for` starts the first match once that many players are in.
    pub fn setup(&self, wait_for: Option<u32>) -> Setup {
        Setup {
            name: self.clean_name(),
            mode: self.mode,
            duration_s: self.duration_s,
            score_limit: self.score_limit,
            seed: self.seed_or_new(),
            bots: self.bots,
            skill: self.skill,
            wait_for,
            seats: self.seats.unwrap_or(MAX_SEATS),
        }
    }
}

impl Connection {
    pub fn host(
        &self,
        guest: &Guest,
        choices: &Choices,
        wait_for: Option<u32>,
        library: &Library,
    ) -> Result<Lan, Error> {
        let stage = library.packed_stage(&choices.map, choices.tanks.as_deref())?;
        let lan = Lan::host(
            self.options(library)?,
            guest.applicant(),
            choices.setup(wait_for),
            stage,
            library.stages.clone(),
        )?;
        Ok(attend(lan, library))
    }

    /// `address` is a name or an IP, with or without a port. This waits only to look a name up.
    pub fn join(&self, guest: &Guest, address: &str, library: &Library) -> Result<Lan, Error> {
        let addresses = resolve(address)?;
        let lan = Lan::join(
            self.options(library)?,
            guest.applicant(),
            addresses,
            library.stages.clone(),
        )?;
        Ok(attend(lan, library))
    }

    fn options(&self, library: &Library) -> Result<LanOptions, Error> {
        Ok(LanOptions {
            identity: Identity::load_or_create(&library.data_dir.identity_file())?,
            password: Password::new(&self.password),
            bind: self.bind,
            port: self.port,
            uplink_kbit: self.uplink_kbit,
        })
    }
}

/// Has its matches recorded, and this game's downloads and uploads give way to them.
fn attend(lan: Lan, library: &Library) -> Lan {
    pace_by_match(lan.recorded_in(Arc::new(library.clone())), library.traffic.pacer.clone())
}

/// The host and the port of an address as people write it, or why it is not one.
pub fn split_address(address: &str) -> Result<(&str, u16), String> {
    let address = address.trim();
    let (host, port) = match address.strip_prefix('[').and_then(|rest| rest.split_once(']')) {
        Some((host, "")) => (host, None),
        Some((host, rest)) => (host, Some(rest.strip_prefix(':').unwrap_or("?"))),
        // With more than one colon and no brackets, it is all an IPv6 address.
        None => match address.split_once(':') {
            Some((host, port)) if !port.contains(':') => (host, Some(port)),
            _ => (address, None),
        },
    };
    let is_plain = |c: char| c.is_alphanumeric() || ".:-_%".contains(c);
    let port = port.map_or(Some(DEFAULT_PORT), |port| port.parse().ok().filter(|&port| port > 0));
    match port.filter(|_| !host.is_empty() && host.chars().all(is_plain)) {
        Some(port) => Ok((host, port)),
        None => Err(format!(
            "write an address as 192.168.1.20, 192.168.1.20:{DEFAULT_PORT}, [fd00::20]:{DEFAULT_PORT} or a machine's name"
        )),
    }
}

fn resolve(address: &str) -> Result<Vec<SocketAddr>, Error> {
    let (host, port) = split_address(address).map_err(Error::BadAddress)?;
    if let Ok(ip) = host.parse::<IpAddr>() {
        return Ok(vec![(ip.to_canonical(), port).into()]);
    }
    // A resolver can take half a minute to fail, and cannot be interrupted, so it is left behind.
    let (sender, receiver) = mpsc::channel();
    let name = host.to_owned();
    let look_up = move || sender.send((name.as_str(), port).to_socket_addrs().map(Vec::from_iter));
    let found = std::thread::Builder::new()
        .spawn(look_up)
        .ok()
        .and_then(|_| receiver.recv_timeout(LOOKS_UP_FOR).ok()?.ok());
    found.filter(|all| !all.is_empty()).ok_or_else(|| Error::UnknownHost(host.to_owned()))
}
