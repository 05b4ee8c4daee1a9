//! What a game gives the others in its match: the host its catalogue, through the hub that it runs
//! beside the match, and each player their skin.

use std::{
    collections::HashSet,
    ffi::OsStr,
    fs,
    net::SocketAddr,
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
use crate::{Error, Library, Venue, seat_url};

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
    venue: Weak<Venue>,
    offered: Option<Arc<Catalogue>>,
    offers_at: Instant,
    /// What the skin that is worn was made from, and the hub that has its parts.
    worn: Option<(String, Option<Bundle>, Option<Url>)>,
    uploaded: HashSet<(Url, Blob)>,
    wears_at: Instant,
}

pub fn hub_url(address: SocketAddr) -> Option<Url> {
    format!("http://{address}").parse().ok()
}

impl Lender {
    /// `skin` is the name of one in `skins`. A solo match has no `venue`.
    pub fn start(
        library: &Library,
        feed: Arc<Feed>,
        remote: Remote,
        venue: Option<&Arc<Venue>>,
        skin: &str,
    ) -> Result<Self, Error> {
        let errand = Errand {
            library: library.clone(),
            feed,
            remote,
            venue: venue.map(Arc::downgrade).unwrap_or_default(),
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
                let venue = self.venue.upgrade();
                let own = venue.as_ref().and_then(|venue| Some((&venue.portal()?.hub, venue.pass)));
                if let Some((party, own)) = party.as_ref().zip(own) {
                    self.offer(party, &catalogue, own);
                }
                let (own, hub) = (own.map(|(hub, _)| hub), party.as_deref().and_then(seat_url));
                if let Err(cause) = self.wear(skin, &catalogue, own, hub) {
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
    fn offer(&mut self, party: &Party, catalogue: &Arc<Catalogue>, (hub, pass): (&Hub, u128)) {
        let is_offered = self.offered.as_ref().is_some_and(|it| Arc::ptr_eq(it, catalogue));
        if is_offered && party.hub.is_some() || Instant::now() < self.offers_at {
            return;
        }
        self.offers_at = Instant::now() + OFFERS_EVERY;
        let (streamer, is_heir) = (self.feed.streamer(), !party.roster.is_founder(party.me));
        // An heir that never fetched the last catalogue, as a headless one does not, names it again.
        // Any other would take its art from the players who have that.
        let unseen = party.catalogue.filter(|&it| is_heir && !streamer.has(it));
        let offered = unseen.unwrap_or_else(|| {
            let bytes = bundle_of(catalogue).to_bytes();
            if is_heir {
                // Its own replay of the match will look for the borrowed art through this.
                let _ = streamer.cache().insert(Blob::of(&bytes), &bytes);
            }
            hub.keep(bytes)
        });
        let offer = Offer { port: hub.address().port(), catalogue: offered, pass };
        if !offer.is_sound() {
            self.complain("catalogue", "the others cannot see your art: there is too much".into());
        }
        self.remote.command(Command::Offer(offer));
        // The hub keeps only the latest few, so the skin's bundle is given to it again.
        (self.offered, self.worn) = (Some(catalogue.clone()), None);
    }

    fn wear(
        &mut self,
        name: String,
        catalogue: &Catalogue,
        own: Option<&Hub>,
        hub: Option<Url>,
    ) -> Result<(), String> {
        let bundle =
            self.is_the_players_own(&name).then(|| skin_bundle(&name, catalogue)).flatten();
        let worn = (name, bundle, hub);
        if self.worn.as_ref() == Some(&worn) || Instant::now() < self.wears_at {
            return Ok(());
        }
        let skin = match &worn {
            (_, Some(bundle), hub) => Skin::bundled(self.hand_over(bundle, own, hub.as_ref())?),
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
    fn hand_over(
        &mut self,
        bundle: &Bundle,
        own: Option<&Hub>,
        hub: Option<&Url>,
    ) -> Result<Blob, String> {
        let bytes = bundle.to_bytes();
        let (blob, content) = (Blob::of(&bytes), self.library.content_folders());
        if let Some(own) = own {
            return Ok(own.keep(bytes));
        }
        let Some(hub) = hub else { return Ok(blob) };
        let large = bundle.records.values().flat_map(|record| &record.0).map(|part| part.blob);
        for part in bundle.base_blobs().chain(large) {
            let mut shelves = content.iter().flat_map(|it| [(it, Shelf::Base), (it, Shelf::Cdn)]);
            let read = || shelves.find_map(|(folder, shelf)| folder.part(shelf, part).ok());
            if let Some(bytes) =
                (!self.uploaded.contains(&(hub.clone(), part))).then(read).flatten()
            {
                self.feed.streamer().upload(hub, bytes)?;
                self.uploaded.insert((hub.clone(), part));
            }
        }
        self.feed.streamer().upload(hub, bytes).map(|()| blob)
    }
}

fn bundle_of(catalogue: &Catalogue) -> Bundle {
    let (listed, mut bundle) = (catalogue.listed(), Bundle::default());
    let entries = listed.manifest.0.iter().filter(|(id, _)| !id.starts_with(WORN));
    entries.for_each(|(id, entry)| bundle.adopt(id, entry, listed));
    bundle
}

fn skin_bundle(name: &str, catalogue: &Catalogue) -> Option<Bundle> {
    let (id, mut bundle) = (format!("skins/{name}"), Bundle::default());
    bundle.adopt(&id, catalogue.own.manifest.0.get(&id)?, &catalogue.own);
    for record in bundle.records.values_mut() {
        record.0.retain(|part| part.blob.bytes <= MOST_SKIN_PART_BYTES);
    }
    Some(bundle)
}
