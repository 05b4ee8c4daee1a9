//! What stands around a LAN match: its hub, which opens when this game is or becomes the host, and
//! the steward, who tells the hub of the match and carries out the organiser's orders.

mod publisher;
mod scoreboard;
mod steward;

use std::{
    collections::HashSet,
    net::IpAddr,
    sync::{Arc, Mutex, OnceLock, PoisonError, Weak},
    thread,
    time::Duration,
};

use net::{Dismissal, News};
use session::{Driver, Lan, Party, Playable, Remote};
use sim::Tick;
use stream::Url;

use self::{publisher::Publisher, steward::Steward};
use crate::{
    Choices, Connection, Entrance, Error, Guest, HubLink, Library, Portal,
    portal::{as_key, secret},
};

const POLL: Duration = Duration::from_millis(100);

/// This game's place in a LAN match. Dropping it leaves the match.
pub struct Gathering {
    pub driver: Driver,
    pub venue: Arc<Venue>,
}

/// What a host plays.
#[derive(Debug, Clone, Default)]
pub struct Programme {
    /// The first match's.
    pub choices: Choices,
    /// Played in turn, and it begins with `choices`. With none, each match is like the last.
    pub rotation: Vec<Choices>,
    /// The first match starts once this many players are in.
    pub wait_for: Option<u32>,
    /// It goes back to the lobby after a match that everyone has left.
    pub is_endless: bool,
}

pub struct Venue {
    library: Library,
    entrance: Entrance,
    /// The match's own number, so that one firewall rule can name both.
    port: u16,
    pub(crate) pass: u128,
    steward: Arc<Steward>,
    publisher: Arc<Publisher>,
    portal: OnceLock<Option<Portal>>,
}

/// What has gone wrong, for whoever is at the game.
#[derive(Debug, Clone, Default)]
struct Notices(Arc<Mutex<Vec<String>>>);

impl Notices {
    fn give(&self, notice: String) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).push(notice);
    }
}

impl Gathering {
    pub fn host(
        connection: &Connection,
        guest: &Guest,
        programme: Programme,
        library: &Library,
    ) -> Result<Self, Error> {
        let lan = connection.host(guest, &programme.choices, programme.wait_for, library)?;
        let gathering = Self::start(lan, connection, programme, library)?;
        gathering.venue.open();
        Ok(gathering)
    }

    pub fn join(
        connection: &Connection,
        guest: &Guest,
        address: &str,
        library: &Library,
    ) -> Result<Self, Error> {
        Self::start(
            connection.join(guest, address, library)?,
            connection,
            Programme::default(),
            library,
        )
    }

    fn start(
        lan: Lan,
        connection: &Connection,
        programme: Programme,
        library: &Library,
    ) -> Result<Self, Error> {
        let (entrance, notices) =
            (library.entrance(connection.bind, &connection.password), Notices::default());
        let port = lan.addresses().first().map_or(0, |own| own.port());
        let publisher = Arc::new(Publisher::new(library.clone(), notices.clone()));
        let lan = Box::new(lan.recorded_in(publisher.clone()));
        let driver = Driver::start(Playable::Lan(lan)).map_err(Error::Thread)?;
        let steward = Arc::new(Steward::new(library.clone(), driver.remote(), programme, notices));
        let (library, portal) = (library.clone(), OnceLock::new());
        let venue =
            Arc::new(Venue { library, entrance, port, pass: secret(), steward, publisher, portal });
        let (weak, remote) = (Arc::downgrade(&venue), driver.remote());
        let spawned =
            thread::Builder::new().name("venue".into()).spawn(move || tend(&weak, &remote));
        spawned.map(|_| Self { driver, venue }).map_err(Error::Thread)
    }
}

impl Venue {
    /// This game's own hub, once it has one.
    pub fn portal(&self) -> Option<&Portal> {
        self.portal.get()?.as_ref()
    }

    /// Sentences for whoever is at the game. Each is given once.
    pub fn take_notices(&self) -> Vec<String> {
        std::mem::take(&mut self.steward.notices.0.lock().unwrap_or_else(PoisonError::into_inner))
    }

    /// A match can be played without one, so a failure is only a notice.
    fn open(&self) {
        let open_on = |port: u16| {
            self.entrance.open(&self.library, port, Some((self.steward.clone(), self.pass)))
        };
        self.portal.get_or_init(|| {
            let portal = open_on(self.port).or_else(|_| open_on(0));
            let tell =
                |error| self.steward.notices.give(format!("this match has no web page: {error}"));
            portal
                .map_err(tell)
                .ok()
                .inspect(|_| self.publisher.publish_in(self.entrance.replays.clone()))
        });
    }
}

/// Where a member fetches art from the match's hub and sends it its own, with the pass in it.
pub fn seat_url(party: &Party) -> Option<Url> {
    let ((hub, _), (_, offer)) = party.hub.zip(party.roster.offer())?;
    format!("http://seat:{}@{hub}", as_key(offer.pass)).parse().ok()
}

fn tend(venue: &Weak<Venue>, remote: &Remote) {
    let (mut seats, mut remembered) = (Seats::default(), None);
    while let Some(venue) = venue.upgrade().filter(|_| remote.is_connected()) {
        if let Some(party) = remote.party().filter(|party| party.has_joined) {
            if party.is_coordinator && party.hub.is_none() {
                venue.open();
            }
            if let Some(portal) = venue.portal() {
                portal.hub.seat(seats.follow(&party));
                venue.steward.tend(&party);
            }
            let offered =
                party.hub.zip(party.roster.offer()).map(|((hub, _), (_, it))| (hub, it.pass));
            if let Some((hub, pass)) = offered.filter(|&it| remembered.replace(it) != Some(it)) {
                HubLink::with_key(hub, as_key(pass))
                    .inspect(|it| it.remember(&venue.library.data_dir));
            }
        }
        drop(venue);
        thread::sleep(POLL);
    }
}

/// The addresses of those who have sat in the match. They keep their seat at the hub when they leave,
/// since the replay browser is outside the match; but when anyone is barred, only those present do.
#[derive(Default)]
struct Seats {
    addresses: HashSet<IpAddr>,
    last_barring: Option<Tick>,
}

impl Seats {
    fn follow(&mut self, party: &Party) -> &HashSet<IpAddr> {
        let is_barring =
            |news: &News| matches!(news, News::Went(Dismissal::Kicked | Dismissal::Misbehaved));
        let barring = party.roster.lines.iter().rfind(|line| is_barring(&line.news));
        if let Some(line) = barring
            && self.last_barring.replace(line.tick) != Some(line.tick)
        {
            self.addresses.clear();
        }
        self.addresses.extend(&party.member_ips);
        &self.addresses
    }
}
