//! The thread that compresses and writes one file.

use std::{
    fs::{self, File},
    io,
    path::{Path, PathBuf},
    sync::{
        Arc, Mutex, OnceLock, PoisonError,
        atomic::{AtomicUsize, Ordering},
        mpsc::{self, Receiver, SyncSender, TrySendError},
    },
    thread::{self, JoinHandle},
    time::SystemTime,
};

use replay::{Batch, Heading, Scribe};
use sim::Stage;

use super::Archive;

/// About an hour of the match. A disk that is so far behind is given up.
const MOST_WAITING_BATCHES: usize = 4096;

/// The latest thing that went wrong.
#[derive(Debug, Clone, Default)]
pub(super) struct Notices(Arc<Mutex<Option<String>>>);

impl Notices {
    fn give(&self, notice: String) {
        *self.0.lock().unwrap_or_else(PoisonError::into_inner) = Some(notice);
    }

    pub(super) fn take(&self) -> Option<String> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).take()
    }
}

#[derive(Debug)]
pub(super) struct Writer {
    batches: Option<SyncSender<Arc<Batch>>>,
    sent: usize,
    progress: Arc<Progress>,
    notices: Notices,
    thread: Option<JoinHandle<()>>,
}

#[derive(Debug, Default)]
struct Progress {
    path: OnceLock<PathBuf>,
    written: AtomicUsize,
}

struct Job {
    archive: Arc<dyn Archive>,
    heading: Heading,
    stage: Stage,
    player: Arc<str>,
    progress: Arc<Progress>,
}

impl Writer {
    pub(super) fn start(
        archive: Arc<dyn Archive>,
        heading: Heading,
        stage: Stage,
        player: Arc<str>,
        notices: Notices,
    ) -> Self {
        let (sender, batches) = mpsc::sync_channel(MOST_WAITING_BATCHES);
        let (progress, theirs) = (Arc::<Progress>::default(), notices.clone());
        let job = Job { archive, heading, stage, player, progress: progress.clone() };
        let run = move || job.run(&batches).unwrap_or_else(|notice| theirs.give(notice));
        let thread = thread::Builder::new().name("recording".into()).spawn(run);
        let thread = thread.map_err(|cause| notices.give(not_recorded(&cause))).ok();
        Self { batches: Some(sender), sent: 0, progress, notices, thread }
    }

    /// It never waits.
    pub(super) fn write(&mut self, batch: Arc<Batch>) {
        match self.batches.as_ref().map(|batches| batches.try_send(batch)) {
            Some(Ok(())) => self.sent += 1,
            Some(Err(TrySendError::Full(_))) => {
                self.notices
                    .give("The recording has stopped, since the disk cannot keep up.".into());
                self.close();
            }
            Some(Err(TrySendError::Disconnected(_))) | None => self.close(),
        }
    }

    pub(super) fn close(&mut self) {
        self.batches = None;
    }

    pub(super) fn wait(&mut self) {
        // If it panicked, it has already said why.
        self.thread.take().map(JoinHandle::join);
    }

    pub(super) fn path(&self) -> Option<PathBuf> {
        self.progress.path.get().cloned()
    }

    pub(super) fn has_finished(&self) -> bool {
        self.thread.as_ref().is_none_or(JoinHandle::is_finished)
    }

    pub(super) fn is_idle(&self) -> bool {
        self.progress.written.load(Ordering::Acquire) == self.sent || self.has_finished()
    }
}

fn not_recorded(cause: &io::Error) -> String {
    format!("This match is not being recorded: {cause}.")
}

/// Drops the estimates that exact tracks have replaced. If it cannot, the file plays as it is.
fn compact(path: &Path, file: File) {
    let draft = path.with_added_extension(std::process::id().to_string());
    let is_plain = path.symlink_metadata().is_ok_and(|found| found.is_file());
    if is_plain && replay::merge(&[path], &draft).is_ok() {
        // While it was open, nobody could rename it; and on Windows nor can this.
        drop(file);
        if fs::rename(&draft, path).is_err() {
            drop(fs::remove_file(&draft));
        }
    }
}

impl Job {
    /// The error is a notice for the player.
    fn run(mut self, batches: &Receiver<Arc<Batch>>) -> Result<(), String> {
        // A match that is left while it is loading is not worth a file.
        let Some(first) = batches.recv().ok() else { return Ok(()) };
        let since_1970 = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
        self.heading.recorded_at = since_1970.as_secs();
        self.heading.manifest = self.archive.manifest().into();
        let created = self.archive.create(&self.heading, &self.player);
        let Some((path, file)) = created.map_err(|cause| not_recorded(&cause))? else {
            return Ok(());
        };
        let write = || {
            let mut scribe = Scribe::new(file, &self.heading, &self.stage)?;
            for batch in [first].into_iter().chain(batches) {
                scribe.write(&batch)?;
                self.progress.path.get_or_init(|| path.clone());
                self.progress.written.fetch_add(1, Ordering::Release);
            }
            let _saving = self.archive.saving();
            let (is_wasteful, file) = (scribe.is_wasteful(), scribe.finish()?);
            if is_wasteful {
                compact(&path, file);
            }
            Ok(())
        };
        let result: io::Result<()> = write();
        let has_begun = self.progress.path.get().is_some();
        if !has_begun && path.is_file() {
            drop(fs::remove_file(&path));
        }
        self.archive.close(&path);
        result.map_err(|cause| {
            let cause = format!("{} cannot be written: {cause}", path.display());
            match has_begun {
                true => format!("The recording has stopped, and plays up to here: {cause}."),
                false => not_recorded(&io::Error::other(cause)),
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Barrier;

    use content::{Source, Specs};
    use sim::{Arena, Mode, Rules};

    use super::*;

    /// It meets the test once as it hangs, and again to be let go.
    #[derive(Debug)]
    struct Hung(Barrier);

    impl Archive for Hung {
        fn create(&self, _: &Heading, _: &str) -> io::Result<Option<(PathBuf, File)>> {
            self.0.wait();
            self.0.wait();
            Ok(None)
        }
    }

    #[test]
    fn a_disk_that_falls_over_4096_batches_behind_is_given_up_with_a_notice() {
        let map = Source::new("map", include_str!("../../../assets/maps/quarry.ron"));
        let tanks = Source::new("tanks", include_str!("../../../assets/tanks.ron"));
        let stage = Stage {
            arena: Arc::new(Arena::build(&map).unwrap()),
            specs: Arc::new(Specs::parse(&tanks).unwrap()),
        };
        let rules = Rules { mode: Mode::Tdm, duration_s: 60.0, score_limit: None, seed: 1 };
        let (map, manifest) = ("Quarry".into(), "".into());
        let heading = Heading { match_id: 0, round: 0, recorded_at: 0, map, rules, manifest };
        let (disk, notices) = (Arc::new(Hung(Barrier::new(2))), Notices::default());
        let mut writer = Writer::start(disk.clone(), heading, stage, "".into(), notices.clone());
        writer.write(Arc::default());
        disk.0.wait();

        (0..4096).for_each(|_| writer.write(Arc::default()));
        assert_eq!(notices.take(), None);
        writer.write(Arc::default());
        assert!(notices.take().unwrap().contains("the disk cannot keep up"));
        writer.write(Arc::default());
        assert_eq!(notices.take(), None);
        disk.0.wait();
        writer.wait();
    }
}
