//! Reading a replay. No frame depends on any other, so nothing that a jump passes over is played,
//! nothing slides from where it was, and reverse is no special case.

mod about;
mod cache;
mod frame;
mod stretch;
mod volume;
mod walk;

use std::{
    fmt,
    path::Path,
    sync::{Arc, mpsc::SyncSender},
};

pub use about::{About, SeatSummary};
use content::baked::Blob;
pub(crate) use frame::SIGHTINGS_KEPT_TICKS;
use sim::{Frame, Stage, TankId, Tick};
pub(crate) use stretch::{Stretch, keep_the_last};
pub(crate) use volume::Volume;
pub use walk::Entry;

use self::{
    cache::Cache,
    frame::{EVENTS_KEPT_TICKS, Memo, Window},
};
use crate::{
    Error, Look, Moment,
    format::{STRETCH_TICKS, Source, stretch_of},
};

/// Checking this much takes about as long as building a map. It is some 40 minutes of 64 tanks.
const CHECKED_ON_OPENING_BYTES: u64 = 16 << 20;
/// A frame this near the last is taken for playing, and one further off for a jump.
const PLAYING_WITHIN_S: f32 = 2.0;

/// A clone shares the open file and the stage, and keeps its own place.
pub struct Replay {
    cache: Arc<Cache>,
    about: About,
    moments: Arc<[Moment]>,
    memo: Memo,
    /// The tick of the last frame, and the stretch whose neighbours were last asked for.
    last: Option<Tick>,
    prepared_around: Option<u32>,
    read_ahead: Option<SyncSender<u32>>,
}

impl Replay {
    /// A finished file of over 16 MiB is not checked here, and [`Replay::about`] tells of its damage
    /// once a frame has met it.
    pub fn open(path: &Path) -> Result<Self, Error> {
        Self::of(Volume::open(path, CHECKED_ON_OPENING_BYTES)?)
    }

    /// Checks every block, however long the file.
    pub fn open_checked(path: &Path) -> Result<Self, Error> {
        Self::of(Volume::open(path, u64::MAX)?)
    }

    /// For one that is not in a file. `name` stands for it in errors.
    pub fn from_bytes(name: &str, bytes: Vec<u8>) -> Result<Self, Error> {
        Self::of(Volume::new(name.into(), Source::Memory(bytes), u64::MAX)?)
    }

    pub(crate) fn in_memory(bytes: Vec<u8>, stage: Stage) -> Result<Self, Error> {
        Ok(Self::new(Volume::new("the killcam".into(), Source::Memory(bytes), 0)?, stage))
    }

    fn of(volume: Volume) -> Result<Self, Error> {
        let stage = volume.stage()?;
        Ok(Self::new(volume, stage))
    }

    fn new(volume: Volume, stage: Stage) -> Self {
        let (about, moments) = (About::of(&volume), volume.moments().into());
        Self::sharing(Arc::new(Cache::new(volume, stage)), about, moments)
    }

    fn sharing(cache: Arc<Cache>, about: About, moments: Arc<[Moment]>) -> Self {
        let memo = Memo::default();
        Self { cache, about, moments, memo, last: None, prepared_around: None, read_ahead: None }
    }

    /// Its arena can be shown and cast against, but not played on.
    pub fn stage(&self) -> &Stage {
        &self.cache.stage
    }

    /// It may gain damage as frames meet it: see [`Self::open`].
    pub fn about(&self) -> &About {
        &self.about
    }

    /// Of the art that the host last offered, up to the whistle.
    pub fn catalogue(&self) -> Option<Blob> {
        self.about.catalogue
    }

    /// In order of time.
    pub fn moments(&self) -> &[Moment] {
        &self.moments
    }

    /// It depends on nothing that was asked before. A time outside the replay is taken as its nearer
    /// end. With no viewer, every tank counts as spotted.
    pub fn frame(&mut self, time_s: f64, viewer: Option<TankId>) -> Frame {
        let back_ticks = if viewer.is_some() { SIGHTINGS_KEPT_TICKS } else { EVENTS_KEPT_TICKS };
        let window = Window::new(&self.cache, time_s, back_ticks);
        let (frame, tick) = (window.frame(viewer, &mut self.memo), window.tick);
        window.stretches.iter().for_each(|stretch| self.about.note_losses(stretch));
        self.prepare_around(tick);
        frame
    }

    /// A player's camera. There is none for a bot, nor where the track is an estimate.
    pub fn gaze(&mut self, time_s: f64, tank: TankId) -> Option<Look> {
        Window::new(&self.cache, time_s, EVENTS_KEPT_TICKS).look(tank)
    }

    /// Whether a tank's track is its owner's own just then, with all of its shots.
    pub fn is_exact(&self, time_s: f64, tank: TankId) -> bool {
        let window = Window::new(&self.cache, time_s, 0);
        window.lap(tank, window.tick).is_some_and(|lap| lap.track.is_exact)
    }

    /// Has what comes next read, whichever way time goes on.
    fn prepare_around(&mut self, tick: Tick) {
        let (last, number) = (self.last.replace(tick), stretch_of(tick));
        let is_playing = last.is_some_and(|last| tick.seconds_since(last).abs() < PLAYING_WITHIN_S);
        if !is_playing || self.prepared_around.replace(number) == Some(number) {
            return;
        }
        let behind = SIGHTINGS_KEPT_TICKS / STRETCH_TICKS + 1;
        let wanted = [Some(number + 1), number.checked_sub(1), number.checked_sub(behind)];
        let sender = self.read_ahead.get_or_insert_with(|| self.cache.clone().read_ahead());
        for number in wanted.into_iter().flatten() {
            // If it is that far behind, the frame will read for itself.
            let _ = sender.try_send(number);
        }
    }
}

impl Clone for Replay {
    fn clone(&self) -> Self {
        Self::sharing(self.cache.clone(), self.about.clone(), self.moments.clone())
    }
}

impl fmt::Debug for Replay {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_tuple("Replay").field(&self.cache.volume.path).finish()
    }
}
