//! A player's limits on streaming, and the one streamer that a game has.

use std::{
    fmt,
    ops::RangeInclusive,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use content::baked::{Folder, Shelf};
use stream::{Cache, Hold, Limits, Pacer, Sources, Streamer, Url};

use crate::{Error, Library, Origin, Settings};

pub const MB: u64 = 1_000_000;

/// A speed or a cap of 0 is none.
#[derive(Debug, Clone, PartialEq)]
pub struct Downloads {
    pub is_on: bool,
    /// No menu sets it, so saving leaves it as it was typed.
    pub cdn: Option<Url>,
    pub speed_mbit: u32,
    pub daily_mb: u32,
    pub write_mb_s: u32,
    pub cache_mb: u32,
    pub gpu_mb: u32,
}

impl Default for Downloads {
    fn default() -> Self {
        Self {
            is_on: true,
            cdn: None,
            speed_mbit: 0,
            daily_mb: 0,
            write_mb_s: 0,
            cache_mb: 2000,
            gpu_mb: 1000,
        }
    }
}

impl Downloads {
    pub(crate) const LIMIT: RangeInclusive<u32> = 0..=1_000_000;
    pub const CACHE_MB: RangeInclusive<u32> = 1..=1_000_000;
    pub(crate) const GPU_MB: RangeInclusive<u32> = 32..=64_000;

    pub fn limits(&self) -> Limits {
        let bytes = |count: u32, each: u64| (count > 0).then(|| u64::from(count) * each);
        Limits {
            is_on: self.is_on,
            speed_bytes_s: bytes(self.speed_mbit, MB / 8),
            daily_bytes: bytes(self.daily_mb, MB),
            write_bytes_s: bytes(self.write_mb_s, MB),
        }
    }

    pub fn gpu_bytes(&self) -> u64 {
        u64::from(self.gpu_mb) * MB
    }
}

/// Shared by every clone of a library.
#[derive(Clone, Default)]
pub(crate) struct Traffic {
    /// The match's echoes reach the downloads and the hub's uploads through it.
    pub pacer: Pacer,
    /// Most commands never start it.
    streamer: Arc<Mutex<Option<Streamer>>>,
}

impl Traffic {
    fn streamer(&self) -> MutexGuard<'_, Option<Streamer>> {
        self.streamer.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl fmt::Debug for Traffic {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("Traffic").finish_non_exhaustive()
    }
}

impl Library {
    /// Starts it, the first time, under the limits in the settings file.
    pub fn streamer(&self) -> Result<Streamer, Error> {
        let mut started = self.traffic.streamer();
        if let Some(streamer) = &*started {
            return Ok(streamer.clone());
        }
        let (pacer, ledger) = (self.traffic.pacer.clone(), self.data_dir.data_ledger());
        let streamer = Streamer::start(self.cache(), pacer, Some(ledger)).map_err(Error::Thread)?;
        streamer.set_limits(self.saved_downloads().limits());
        streamer.set_sources(self.sources());
        Ok(started.insert(streamer).clone())
    }

    /// Opens it afresh. A game that is running has its streamer's.
    pub fn cache(&self) -> Cache {
        Cache::open(&self.data_dir.part_cache(), self.cache_bytes(&self.saved_downloads()))
    }

    /// To look at: opening it under a limit would evict what is over that. Also gives the limit.
    pub fn cache_as_it_is(&self) -> (Cache, u64) {
        let cache = Cache::open(&self.data_dir.part_cache(), u64::from(u32::MAX) * MB);
        (cache, self.cache_bytes(&self.saved_downloads()))
    }

    pub fn cache_bytes(&self, downloads: &Downloads) -> u64 {
        u64::from(self.cache_limit_mb.unwrap_or(downloads.cache_mb)) * MB
    }

    /// Outside a match.
    pub fn sources(&self) -> Sources {
        let shelves = |folder: Folder| [Shelf::Cdn, Shelf::Base].map(|it| folder.parts_folder(it));
        let packaged = || if let Origin::Packaged(it) = &self.origin { it.cdn() } else { None };
        Sources {
            folders: self.content_folders().into_iter().flat_map(shelves).collect(),
            host: None,
            cdn: self.own_cdn().or_else(packaged),
        }
    }

    /// The one that the player has named.
    pub(crate) fn own_cdn(&self) -> Option<Url> {
        self.cdn.clone().or_else(|| self.saved_downloads().cdn)
    }

    /// Keeps downloads off the disk until it is dropped, if there are any.
    pub fn hold_downloads(&self, why: &'static str) -> Option<Hold> {
        self.traffic.streamer().as_ref().map(|streamer| streamer.hold(why))
    }

    fn saved_downloads(&self) -> Downloads {
        Settings::load(&self.data_dir).0.downloads
    }
}
