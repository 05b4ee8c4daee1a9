//! A hub with the web page, as a host and `serve` both open it.

use std::{
    net::{IpAddr, SocketAddr},
    sync::Arc,
};

use hub::{Hub, Keys, Lock, Match, Replays, Site};
use transport::Password;

use crate::{Error, Library, choices::random, package::Kit};

/// A token that is shorter could be guessed.
const LEAST_TOKEN_CHARS: usize = 16;

/// Who may come in, and where.
#[derive(Clone)]
pub struct Entrance {
    bind: Option<IpAddr>,
    lock: Option<Lock>,
    pub(crate) replays: Replays,
}

pub struct Portal {
    pub hub: Hub,
    bind: Option<IpAddr>,
    token: String,
}

impl Library {
    /// With no `bind`, on every address. An empty password is none.
    pub fn entrance(&self, bind: Option<IpAddr>, password: &str) -> Entrance {
        let (open, stretched) = (self.data_dir.hub_folder(), Password::new(password));
        let lock = stretched.derive("hub key").map(|key| Lock { password: password.into(), key });
        // What was played under a password stays under it, whatever is hosted from here later.
        let replays = match stretched.derive("hub folder") {
            Some(name) => Replays::new(open.join(format!("locked-{}", &name[..12])), Some(open)),
            None => Replays::new(open, None),
        };
        Entrance { bind, lock, replays }
    }

    /// It is kept, so that the organiser's link outlasts a restart. Where it cannot be, it is new each time.
    fn organisers_token(&self) -> String {
        let file = self.data_dir.token_file();
        let is_sound = |token: &String| {
            token.len() >= LEAST_TOKEN_CHARS && token.chars().all(|it| it.is_ascii_alphanumeric())
        };
        let kept = content::Source::read(&file).ok().map(|it| it.text().trim().to_owned());
        kept.filter(is_sound).unwrap_or_else(|| {
            let token = as_key(secret());
            drop(self.data_dir.write_secret(&file, &token));
            token
        })
    }
}

pub(crate) fn secret() -> u128 {
    (0..4).fold(0, |bits, _| bits << 32 | u128::from(random()))
}

pub(crate) fn as_key(secret: u128) -> String {
    format!("{secret:032x}")
}

impl Entrance {
    /// `game` is the match beside it, with its members' pass.
    pub fn open(
        &self,
        library: &Library,
        port: u16,
        game: Option<(Arc<dyn Match>, u128)>,
    ) -> Result<Portal, Error> {
        let (streamer, token) = (library.streamer()?, library.organisers_token());
        let (game, pass) = game.unzip();
        let lent = ["fonts/Inter-Medium.otf", "fonts/Inter-ExtraBold.otf", "package/hulldown.svg"];
        let lent = library.assets.under("assets").filter(|(name, _)| lent.contains(name));
        let kit = Kit::of(library, self.lock.as_ref().map(|lock| lock.key.clone()));
        let site = Site {
            page: library.assets.under("web/dist").chain(lent).collect(),
            replays: self.replays.clone(),
            game,
            kit: kit.map(|kit| Arc::new(kit) as _),
        };
        let hub = Hub::start(hub::Options {
            bind: self.bind,
            port,
            content: library.content_folders(),
            pacer: streamer.pacer().clone(),
            cache: Some(streamer.cache().clone()),
            keys: Keys {
                organiser: Some(token.clone()),
                seat: pass.map(as_key),
                lock: self.lock.clone(),
            },
            site: Some(site),
        })?;
        Ok(Portal { hub, bind: self.bind, token })
    }
}

impl Portal {
    /// One for each of this machine's addresses, the likeliest first.
    pub fn links(&self) -> Vec<String> {
        let port = self.hub.address().port();
        transport::own_ips(self.bind)
            .into_iter()
            .map(|ip| page_link(SocketAddr::new(ip, port)))
            .collect()
    }

    /// A line for everyone, and one for the organiser's eyes alone.
    pub fn announcement(&self) -> [String; 2] {
        [
            format!(
                "The web page, with the game and the replays, is at {}",
                self.links().join(" and ")
            ),
            format!("The organiser's link, to keep to yourself: {}", self.organisers_link()),
        ]
    }

    /// The token follows a `#`, which a browser sends nowhere.
    pub fn organisers_link(&self) -> String {
        format!("{}organiser#token={}", self.links().first().map_or("/", |it| it), self.token)
    }
}

pub fn page_link(hub: SocketAddr) -> String {
    format!("http://{hub}/")
}
