//! Records whatever one peer plays or watches: a file for each round, and for each edit of the stage.
//!
//! The match's thread only samples the world and encodes it. Each file has a thread of its own, and
//! whatever happens to that, the killcam and the other peers are still served.

mod writer;

use std::{
    fmt,
    fs::File,
    hash::{BuildHasher, RandomState},
    io,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use content::baked::Blob;
use net::{Gaze, Line, Node};
use replay::{Heading, Look, Recorder, Replay, Witness};
use sim::{Controls, PeerId, Phase, Remark, World};

use self::writer::{Notices, Writer};

/// Between the ids of one gathering's matches, so that rounds cannot make two alike.
const MATCH_ID_STRIDE: u64 = 37;
/// What an aim at nothing is taken for.
const DISTANT_AIM_M: f32 = 300.0;

/// Where recordings go. It is never called on the match's thread.
pub trait Archive: fmt::Debug + Send + Sync {
    /// An empty file and its path, or `None` to keep this match in memory only. `player` is empty
    /// for a spectator. An error should name the place.
    fn create(&self, heading: &Heading, player: &str) -> io::Result<Option<(PathBuf, File)>>;

    /// The name of the content's manifest.
    fn manifest(&self) -> String {
        String::new()
    }

    /// What it gives is held while a file is being finished or compacted, so that other work can keep
    /// off the disk.
    fn saving(&self) -> Box<dyn Send> {
        Box::new(())
    }

    /// Nothing more will be written to this file.
    fn close(&self, _path: &Path) {}
}

/// Clones are one recording. Dropping the last finishes its files, and waits for that.
#[derive(Debug, Clone)]
pub struct Recording(Arc<Mutex<Studio>>);

#[derive(Debug)]
struct Studio {
    archive: Arc<dyn Archive>,
    notices: Notices,
    solo_id: u64,
    chat: (u32, Arc<[Remark]>),
    catalogue: Option<Blob>,
    current: Option<Take>,
    /// It stays open through the next match, for owners' tracks that are still on their way.
    previous: Option<Take>,
    /// Those that may still be finishing their files.
    retired: Vec<Writer>,
}

#[derive(Debug)]
struct Take {
    recorder: Recorder,
    writer: Writer,
}

impl Recording {
    pub fn new(archive: Arc<dyn Archive>) -> Self {
        Self(Arc::new(Mutex::new(Studio {
            archive,
            notices: Notices::default(),
            solo_id: RandomState::new().hash_one(std::process::id()),
            chat: Default::default(),
            catalogue: None,
            current: None,
            previous: None,
            retired: Vec::new(),
        })))
    }

    fn studio(&self) -> MutexGuard<'_, Studio> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The file of the match under way or just ended, once something is in it.
    pub fn path(&self) -> Option<PathBuf> {
        self.studio().current.as_ref()?.writer.path()
    }

    /// Why a match is not being recorded. Each is given once.
    pub fn take_notice(&self) -> Option<String> {
        self.studio().notices.take()
    }

    /// The last 25 seconds or so. Of those, the last 15 have every effect that began before them.
    pub fn recent(&self) -> Option<Replay> {
        let recent = self.studio().current.as_ref()?.recorder.recent();
        recent.replay()
    }

    /// Whether the match is over, and so are the seconds that are recorded after it.
    pub fn has_ended(&self) -> bool {
        self.studio().current.as_ref().is_none_or(|take| take.recorder.has_ended())
    }

    /// Whether all that has been recorded so far is in the file, or never will be.
    pub(crate) fn is_written(&self) -> bool {
        self.studio().current.as_ref().is_none_or(|take| take.writer.is_idle())
    }

    /// Ends the files where they are, and waits until they are whole.
    pub fn finish(&self) {
        self.studio().finish();
    }

    /// For a solo match, which has no roster to say.
    pub(crate) fn set_catalogue(&self, catalogue: Blob) {
        self.studio().catalogue = Some(catalogue);
    }

    pub(crate) fn follow_solo(&self, world: &World, controls: &Controls, camera: Option<Gaze>) {
        let mut studio = self.studio();
        let is_restaged = studio.current.as_ref().is_some_and(|take| !take.is_on(world));
        studio.solo_id = studio.solo_id.wrapping_add(u64::from(is_restaged) * MATCH_ID_STRIDE);
        let (match_id, peer) = (studio.solo_id, world.ledger().coordinator);
        studio.follow(match_id, world, peer, look(controls, camera));
        for take in studio.takes() {
            while take.recorder.poll_share().is_some() {}
            take.write(true);
        }
    }

    pub(crate) fn follow_node(&self, node: &mut Node, controls: &Controls, camera: Option<Gaze>) {
        let mut studio = self.studio();
        if studio.chat.0 != node.revision() {
            studio.chat = (node.revision(), node.roster().lines.iter().map(Line::remark).collect());
        }
        studio.catalogue = node.roster().catalogue();
        match node.game().map(|game| game.world()) {
            Some(world) => {
                let games = u64::from(node.roster().games);
                let match_id = node.roster().match_id.wrapping_add(games * MATCH_ID_STRIDE);
                studio.follow(match_id, world, node.id(), look(controls, camera));
            }
            None => studio.current.iter_mut().for_each(Take::end),
        }
        if let Some(take) = &studio.current {
            node.want_parcels(take.recorder.first_tick());
        }
        while let Some((from, share)) = node.take_parcel() {
            studio.takes().for_each(|take| take.recorder.hear_share(from, &share));
        }
        for take in studio.takes() {
            while let Some((share, is_last)) = take.recorder.poll_share() {
                node.post_parcel(share, is_last);
            }
            take.recorder.wait(node.tick());
            take.write(take.recorder.has_ended() && node.has_exchanged_parcels());
        }
    }
}

fn look(controls: &Controls, camera: Option<Gaze>) -> Option<Look> {
    let Gaze { eye, direction, is_sniping } = camera?;
    Some(Look {
        eye,
        direction,
        is_sniping,
        aim: controls.aim.unwrap_or(eye + direction * DISTANT_AIM_M),
    })
}

impl Studio {
    /// The older first.
    fn takes(&mut self) -> impl Iterator<Item = &mut Take> {
        self.previous.iter_mut().chain(&mut self.current)
    }

    fn follow(&mut self, match_id: u64, world: &World, peer: PeerId, look: Option<Look>) {
        let (ledger, chat) = (world.ledger(), self.chat.1.clone());
        let witness = Witness { peer, look, chat: &chat };
        if let Some(take) = &mut self.current {
            let heading = take.recorder.heading();
            let is_same = (heading.match_id, heading.round) == (match_id, ledger.round);
            if is_same && take.is_on(world) && take.recorder.can_reach(world.now()) {
                if let Some(catalogue) = self.catalogue {
                    take.recorder.set_catalogue(catalogue);
                }
                return take.recorder.observe(world, witness);
            }
            take.end();
        }
        let is_on = matches!(ledger.phase, Phase::Countdown { .. } | Phase::Battle { .. });
        if !is_on || !world.tanks().iter().any(|tank| tank.state.round == ledger.round) {
            return;
        }
        let heading = Heading {
            match_id,
            round: ledger.round,
            recorded_at: 0,
            map: world.arena().map.name.as_str().into(),
            rules: *world.rules(),
            manifest: "".into(),
        };
        let seat = ledger.player_of(peer).and_then(|tank| ledger.seat(tank));
        let player = seat.map_or("".into(), |seat| seat.entrant.name.clone());
        let (archive, notices) = (self.archive.clone(), self.notices.clone());
        let writer =
            Writer::start(archive, heading.clone(), world.stage().clone(), player, notices);
        let take = Take { recorder: Recorder::new(heading, world, witness), writer };
        self.retired.retain(|writer| !writer.has_finished());
        if let Some(mut oldest) = std::mem::replace(&mut self.previous, self.current.replace(take))
        {
            oldest.close();
            self.retired.push(oldest.writer);
        }
    }

    fn finish(&mut self) {
        self.takes().for_each(Take::close);
        self.takes().for_each(|take| take.writer.wait());
        self.retired.iter_mut().for_each(Writer::wait);
    }
}

impl Drop for Studio {
    fn drop(&mut self) {
        self.finish();
    }
}

impl Take {
    fn is_on(&self, world: &World) -> bool {
        let (recorded, played) = (self.recorder.stage(), world.stage());
        Arc::ptr_eq(&recorded.arena, &played.arena) && Arc::ptr_eq(&recorded.specs, &played.specs)
    }

    fn end(&mut self) {
        if !self.recorder.has_ended() {
            self.recorder.finish();
        }
    }

    /// Passes its batches on, and closes the file once nothing more can come.
    fn write(&mut self, has_heard_all: bool) {
        let is_done = self.recorder.has_ended() && (has_heard_all || !self.recorder.lacks_tracks());
        if is_done {
            self.recorder.finish();
        }
        while let Some(batch) = self.recorder.poll() {
            self.writer.write(batch);
        }
        if is_done {
            self.writer.close();
        }
    }

    fn close(&mut self) {
        self.recorder.finish();
        self.write(true);
    }
}
