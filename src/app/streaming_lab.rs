//! The Streaming lab's plumbing: a hub on this machine, a slow link to it, and a scratch cache.

use std::{net::Ipv4Addr, ops::RangeInclusive, time::Duration};

use hub::Hub;
use stream::{Cache, LinkShape, Pacer, ShapedLink, Sources, Streamer};

use crate::{Error, Library, MB, hub_url};

const CACHE_BYTES: u64 = 256 * MB;
/// As a home router has them.
const DELAY: Duration = Duration::from_millis(10);
const BUFFER: Duration = Duration::from_millis(200);

/// Its cache is emptied when it is dropped.
pub struct StreamingLab {
    /// It has no source but the hub.
    pub streamer: Streamer,
    link: ShapedLink,
    _hub: Hub,
}

impl StreamingLab {
    pub const KBIT: RangeInclusive<u32> = 250..=128_000;

    /// The hub has what this game has: its content, and its own cache.
    pub fn start(library: &Library, kbit: u32) -> Result<Self, Error> {
        let hub = Hub::start(hub::Options {
            bind: Some(Ipv4Addr::LOCALHOST.into()),
            content: library.content_folders(),
            cache: Some(library.streamer()?.cache().clone()),
            ..hub::Options::default()
        })?;
        let shape = LinkShape { kbit, delay: DELAY, buffer: BUFFER };
        let link = ShapedLink::start(hub.address(), shape).map_err(Error::Thread)?;
        let cache = Cache::open(&library.data_dir.lab_cache(), CACHE_BYTES);
        // A game that was killed has left its own. If this fails, so does caching, which is told.
        drop(cache.clear());
        let streamer = Streamer::start(cache, Pacer::default(), None).map_err(Error::Thread)?;
        streamer.set_sources(Sources { host: hub_url(link.address()), ..Sources::default() });
        // It is pinged as a match would ping it.
        link.echo_to(Some(streamer.pacer().clone()));
        Ok(Self { streamer, link, _hub: hub })
    }

    pub fn adjust(&self, kbit: u32, is_throttled: bool) {
        self.link.set_kbit(kbit);
        self.streamer.pacer().set_ignored(!is_throttled);
    }
}

impl Drop for StreamingLab {
    fn drop(&mut self) {
        self.streamer.set_sources(Sources::default());
        drop(self.streamer.cache().clear());
    }
}
