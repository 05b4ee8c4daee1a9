//! What a game gives the others in its match: the host its catalogue, through a hub that it runs
//! beside the match, and each player their skin.

use std::{
    collections::HashSet,
    ffi::OsStr,
    fs,
    net::{IpAddr, SocketAddr},
    sync::{Arc, Mutex, PoisonError, Weak},
    thread,
    time::{Duration, Instant},
};

use content::baked::{Blob, Shelf};
use hub::Hub;
use net::{Command, Offer};
use session::{Party, Remote};
use sim::Skin;
use stream::Url;

use super::{Catalogue, Feed, Saying, bundle::Bundle, catalogue::WORN};
use crate::{Error, Library};

const POLL: Duration = Duration::from_millis(100);
/// A bake that is under way changes the catalogue every second or two.
const OFFERS_EVERY: Duration = Duration::from_secs(5);
const RETRIES_AFTER: Duration = Duration::from_secs(10);
/// Others see a skin at up to 2048 texels a side.
const MOST_SKIN_PART_BYTES: u64 = 4_300_000;

/// It lends until it is dropped, or the match's driver is.
pub struct Lender(Arc<Mutex<String>>);

struct Errand {
    library: Library,
    feed: Arc<Feed>,
    remote: Remote,
    bind: Option<IpAddr>,
    hub: Option<Hub>,
    offered: Option<Arc<Catalogue>>,
    offers_at: Instant,
    /// What the skin that is worn was made from, and the hub that has its parts.
    worn: Option<(String, Option<Bundle>, Option<SocketAddr>)>,
    uploaded: HashSet<(SocketAddr, Blob)>,
    wears_at: Instant,
}

pub fn hub_url(address: SocketAddr) -> Option<Url> {
    format!("http://{address}").parse().ok()
}

impl Lender {
    /// `skin` is the name of one in `skins`. A hub listens on `bind`, or on every address.
    pub fn start(
        library: &Library,
        feed: Arc<Feed>,
        remote: Remote,
        bind: Option<IpAddr>,
        skin: &str,
    ) -> Result<Self, Error> {
        let errand = Errand {
            library: library.clone(),
            feed,
            remote,
            bind,
            hub: None,
            offered: None,
            offers_at: Instant::now(),
            worn: None,
            uploaded: HashSet::new(),
            wears_at: Instant::now(),
        };
        let skin = Arc::new(Mutex::new(skin.to_owned()));
        let chosen = Arc::downgrade(&skin);
        let spawned =
            thread::Builder::new().name("lender".into()).spawn(move || errand.run(&chosen));
        spawned.map(|_| Self(skin)).map_err(Error::Thread)
    }

    pub fn wear(&self, skin: &str) {
        skin.clone_into(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner));
    }
}

impl Errand {
    fn run(mut self, skin: &Weak<Mutex<String>>) -> Option<()> {
        while self.remote.is_connected() {
            let (skin, party) = (skin.upgrade()?.lock().ok()?.clone(), self.remote.party());
            let is_knocking = party.as_ref().is_some_and(|party| !party.has_joined);
            if let (Ok(catalogue), false) = (self.feed.catalogue(), is_knocking) {
                if let Some(Err(error)) = party.as_ref().map(|party| self.host(party, &catalogue)) {
                    self.complain("hub", format!("the others cannot have your art: {error}"));
                }
                let hub = party.and_then(|party| Some(party.hub?.0));
                if let Err(cause) = self.wear(skin, &catalogue, hub) {
                    self.complain("skin", format!("the others cannot see your skin: {cause}"));
                    self.wears_at = Instant::now() + RETRIES_AFTER;
                }
            }
            thread::sleep(POLL);
        }
        Some(())
    }

    fn complain(&self, subject: &str, cause: String) {
        self.feed.say_once(subject, Saying::Fault(cause));
    }

    /// A peer that takes a match over offers what it has, and that includes the first host's art.
    fn host(&mut self, party: &Party, catalogue: &Arc<Catalogue>) -> Result<(), Error> {
        self.hub.iter().for_each(|hub| hub.admit_uploads_from(party.member_ips.clone()));
        let is_ours = self.hub.is_some() || party.is_coordinator && party.hub.is_none();
        let is_offered = self.offered.as_ref().is_some_and(|it| Arc::ptr_eq(it, catalogue));
        if !is_ours || is_offered && party.hub.is_some() || Instant::now() < self.offers_at {
            return Ok(());
        }
        self.offers_at = Instant::now() + OFFERS_EVERY;
        let hub = match self.hub.take() {
            Some(hub) => hub,
            // The match's own number, so that one firewall rule can name both.
            None => (party.addresses.first().and_then(|own| self.open_hub(own.port()).ok()))
                .map_or_else(|| self.open_hub(0), Ok)?,
        };
        hub.admit_uploads_from(party.member_ips.clone());
        let (listed, mut bundle) = (catalogue.listed(), Bundle::default());
        let entries = listed.manifest.0.iter().filter(|(id, _)| !id.starts_with(WORN));
        entries.for_each(|(id, entry)| bundle.adopt(id, entry, listed));
        let offer =
            Offer { port: hub.address().port(), catalogue: hub.keep(bundle.to_bytes()), pass: 0 };
        self.remote.command(Command::Offer(offer));
        // The hub keeps only the latest few, so the skin's bundle is given to it again.
        (self.hub, self.offered, self.worn) = (Some(hub), Some(catalogue.clone()), None);
        Ok(())
    }

    fn open_hub(&self, port: u16) -> Result<Hub, Error> {
        let streamer = self.feed.streamer();
        Ok(Hub::start(hub::Options {
            bind: self.bind,
            port,
            content: self.library.content_folder(),
            pacer: streamer.pacer().clone(),
            cache: Some(streamer.cache().clone()),
        })?)
    }

    fn wear(
        &mut self,
        name: String,
        catalogue: &Catalogue,
        hub: Option<SocketAddr>,
    ) -> Result<(), String> {
        let bundle =
            self.is_the_players_own(&name).then(|| skin_bundle(&name, catalogue)).flatten();
        let worn = (name, bundle, hub);
        if self.worn.as_ref() == Some(&worn) || Instant::now() < self.wears_at {
            return Ok(());
        }
        let skin = match &worn {
            (_, Some(bundle), hub) => Skin::bundled(self.hand_over(bundle, *hub)?),
            (name, None, _) => Skin::named(name),
        };
        self.remote.command(Command::Wear(skin.ok()));
        self.worn = Some(worn);
        Ok(())
    }

    /// Every game has the built-in skins, unless a file of the player's hides one.
    fn is_the_players_own(&self, name: &str) -> bool {
        let files = fs::read_dir(self.library.data_dir.path().join("skins")).into_iter().flatten();
        self.library.assets.get(&format!("assets/skins/{name}.ron")).is_none()
            || files.flatten().any(|file| file.path().file_stem() == Some(OsStr::new(name)))
    }

    /// The bundle goes last, so that whoever has it finds all that it names.
    fn hand_over(&mut self, bundle: &Bundle, hub: Option<SocketAddr>) -> Result<Blob, String> {
        let bytes = bundle.to_bytes();
        let (blob, content) = (Blob::of(&bytes), self.library.content_folder());
        if let Some(own) = &self.hub {
            return Ok(own.keep(bytes));
        }
        let Some((hub, url)) = hub.and_then(|hub| Some((hub, hub_url(hub)?))) else {
            return Ok(blob);
        };
        let large = bundle.records.values().flat_map(|record| &record.0).map(|part| part.blob);
        for part in bundle.base_blobs().chain(large) {
            let mut shelves = [Shelf::Base, Shelf::Cdn].into_iter();
            let read = || shelves.find_map(|shelf| content.part(shelf, part).ok());
            if let Some(bytes) = (!self.uploaded.contains(&(hub, part))).then(read).flatten() {
                self.feed.streamer().upload(&url, bytes)?;
                self.uploaded.insert((hub, part));
            }
        }
        self.feed.streamer().upload(&url, bytes).map(|()| blob)
    }
}

fn skin_bundle(name: &str, catalogue: &Catalogue) -> Option<Bundle> {
    let (id, mut bundle) = (format!("skins/{name}"), Bundle::default());
    bundle.adopt(&id, catalogue.own.manifest.0.get(&id)?, &catalogue.own);
    for record in bundle.records.values_mut() {
        record.0.retain(|part| part.blob.bytes <= MOST_SKIN_PART_BYTES);
    }
    Some(bundle)
}
