//! Keeps the catalogue up to date: by baking, or by following a folder that another bake fills. A
//! release starts from the `base` that it came with, and lays what it bakes over that.

use std::{
    fs, io,
    sync::{
        Arc, Condvar, Mutex, MutexGuard, PoisonError, Weak,
        atomic::{AtomicBool, Ordering},
    },
    thread,
    time::Duration,
};

use bake::engine::{News, Options, Pipeline, Status, Watcher};
use content::baked::{Entry, Folder, Manifest};
use stream::Streamer;

use super::{Bulletin, Catalogue, Loan, Saying, bulletins::Board, errands, records::Records};
use crate::{Error, Library, Origin};

const POLL: Duration = Duration::from_millis(200);
/// A CDN that lacks this many records in a row is taken to lack the rest.
const MOST_RECORDS_MISSED: usize = 3;

pub(super) struct State {
    catalogue: Arc<Catalogue>,
    /// The share of the first bake that is done, until it ends.
    baking: Option<f32>,
    large_to_come: usize,
    pub board: Board,
    pub loan: Loan,
}

pub(super) struct Shared {
    state: Mutex<State>,
    is_ready: Condvar,
    /// Held while a new catalogue is made from the last, so that no change is lost.
    changing: Mutex<()>,
    /// The one that is baked into, or followed.
    folder: Folder,
    /// Empty but in a release.
    shipped: Manifest,
    records: Records,
    pub streamer: Streamer,
}

pub struct Feed {
    shared: Arc<Shared>,
    watcher: Option<Watcher>,
}

impl Feed {
    /// Where nothing can be baked, it starts all the same, and a bulletin says why.
    pub fn start(library: &Library) -> Result<Self, Error> {
        Self::open(library, !matches!(library.origin, Origin::Baked(_)))
    }

    /// Bakes nothing: it has what `--content` or an earlier bake left, if anything.
    pub fn following(library: &Library) -> Result<Self, Error> {
        Self::open(library, false)
    }

    fn open(library: &Library, bakes: bool) -> Result<Self, Error> {
        let (folder, streamer) = (library.content_folder(), library.streamer()?);
        let (is_packaged, is_overlay) =
            (matches!(library.origin, Origin::Packaged(_)), library.is_supplied());
        let shipped = is_packaged.then(|| library.shipped_folder().manifest().ok()).flatten();
        // A record promises its parts, so a game that is to bake them waits for its own.
        let content = if is_overlay { library.content_folders() } else { vec![folder.clone()] };
        let state = State {
            catalogue: Arc::new(Catalogue::empty(library.content_folders(), streamer.clone())),
            baking: Some(0.0),
            large_to_come: 0,
            board: Board::default(),
            loan: Loan::default(),
        };
        let shared = Arc::new(Shared {
            state: Mutex::new(state),
            is_ready: Condvar::new(),
            changing: Mutex::default(),
            folder,
            shipped: shipped.unwrap_or_default(),
            records: Records { content, kept: library.data_dir.kept_records() },
            streamer,
        });
        if is_packaged {
            shared.follow(&Manifest::default());
        }
        let watcher = if bakes {
            let started =
                bake(Options { is_overlay, ..library.bake_options(None) }, shared.clone());
            started.inspect_err(|cause| shared.fail(cause)).ok()
        } else {
            follow(Arc::downgrade(&shared)).map_err(Error::Thread)?;
            None
        };
        let (weak, sources) = (Arc::downgrade(&shared), library.sources());
        let errands = move || errands::run(&weak, &sources);
        thread::Builder::new().name("errands".into()).spawn(errands).map_err(Error::Thread)?;
        Ok(Self { shared, watcher })
    }

    /// `Err` is the share of the first bake that is done. It is a new `Arc` after every change.
    pub fn catalogue(&self) -> Result<Arc<Catalogue>, f32> {
        self.shared.catalogue()
    }

    pub fn wait_for_catalogue(&self) -> Arc<Catalogue> {
        let ready = self.shared.is_ready.wait_while(self.shared.lock(), |it| it.baking.is_some());
        ready.unwrap_or_else(PoisonError::into_inner).catalogue.clone()
    }

    /// The same, once the CDN has been asked for the records that the content lacks.
    pub fn wait_for_records(&self) -> Arc<Catalogue> {
        self.wait_for_catalogue();
        self.shared.fetch_records();
        self.wait_for_catalogue()
    }

    pub fn streamer(&self) -> &Streamer {
        &self.shared.streamer
    }

    /// Lays other games' assets over this one's as they come, in place of those of the last loan.
    pub fn borrow(&self, loan: Loan) {
        self.shared.lock().loan = loan;
    }

    /// How many assets are still to be baked at full size.
    pub fn large_to_come(&self) -> usize {
        self.shared.lock().large_to_come
    }

    pub fn take_bulletins(&self) -> Vec<Bulletin> {
        std::mem::take(&mut self.shared.lock().board.unread)
    }

    pub(crate) fn say_once(&self, subject: &str, says: Saying) {
        self.shared.lock().board.say_once(subject, says);
    }

    /// These assets are on screen, so they are baked at full size before the others.
    pub fn prefer(&self, ids: &[String]) {
        self.watcher.iter().for_each(|watcher| watcher.prefer(ids));
    }

    /// Has the parts that could not be read baked again, where this game does the baking.
    pub fn mend(&self) {
        let catalogue = self.shared.lock().catalogue.clone();
        let mut paths = self.shared.streamer.take_damaged();
        paths.append(&mut catalogue.damaged.lock().unwrap_or_else(PoisonError::into_inner));
        let (own, foreign): (Vec<_>, Vec<_>) = paths
            .into_iter()
            .partition(|it| self.watcher.is_some() && it.starts_with(&self.shared.folder.0));
        if let Some(path) = foreign.first() {
            let is_packaged = !self.shared.shipped.0.is_empty();
            let remedy = if is_packaged { "unpack the game again" } else { "bake again" };
            self.shared.fail(&format!("{} is missing or damaged; {remedy}", path.display()));
        }
        if let Some(watcher) = self.watcher.as_ref().filter(|_| !own.is_empty()) {
            own.iter().for_each(|path| drop(fs::remove_file(path)));
            watcher.nudge();
        }
    }
}

impl Shared {
    pub(super) fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn catalogue(&self) -> Result<Arc<Catalogue>, f32> {
        let state = self.lock();
        state.baking.map_or_else(|| Ok(state.catalogue.clone()), Err)
    }

    pub(super) fn change(&self, change: impl FnOnce(&mut Catalogue)) {
        let _turn = self.changing.lock();
        // Outside the lock that a frame takes, as a change reads the disk.
        let mut catalogue = Catalogue::clone(&self.lock().catalogue.clone());
        change(&mut catalogue);
        let mut state = self.lock();
        (state.catalogue, state.baking) = (Arc::new(catalogue), None);
        self.is_ready.notify_all();
    }

    pub(super) fn fetch_records(&self) {
        let (unlisted, mut missed) = (self.lock().catalogue.own.unlisted(), 0);
        for key in unlisted {
            let Some(record) = self.records.fetch(key, &self.streamer) else {
                missed += 1;
                if missed == MOST_RECORDS_MISSED {
                    return;
                }
                continue;
            };
            missed = 0;
            self.change(|catalogue| catalogue.add_record(key, record));
        }
    }

    fn follow(&self, manifest: &Manifest) {
        let built = manifest.0.iter().filter(|(id, entry)| {
            matches!(entry, Entry::Built { .. }) || !self.shipped.0.contains_key(*id)
        });
        let entries =
            self.shipped.0.iter().chain(built).map(|(id, entry)| (id.clone(), entry.clone()));
        let manifest = Manifest(entries.collect());
        self.change(|catalogue| catalogue.follow(&manifest, &self.records));
    }

    /// The game goes on with what it has, or at the start with what an earlier bake left.
    fn fail(&self, cause: &str) {
        self.lock().board.say_once("", Saying::Fault(cause.into()));
        if self.lock().baking.is_some() {
            self.follow(&self.folder.manifest().unwrap_or_default());
        }
    }
}

fn bake(options: Options, shared: Arc<Shared>) -> Result<Watcher, String> {
    // An overlay names few of the parts that a bake without a CDN has left, and may want again.
    let (collects, has_baked) = (!options.is_overlay, AtomicBool::new(false));
    let pipeline = Pipeline::new(bake::GENERATORS, options).map_err(|error| error.to_string())?;
    let tell = move |news: News| match news {
        News::Progress(progress) => {
            let share = progress.done as f32 / progress.total as f32;
            shared.lock().baking.iter_mut().for_each(|done| *done = share.max(*done));
        }
        News::Baked { report, manifest, waiting } => {
            let is_first = !has_baked.swap(true, Ordering::Relaxed);
            shared.lock().board.post_report(report, is_first);
            shared.lock().large_to_come = waiting;
            shared.follow(manifest);
        }
        News::Finished { asset, waiting } => {
            if asset.status == Status::Failed {
                shared.lock().board.post_asset(asset, false);
            }
            shared.lock().large_to_come = waiting;
            shared.change(|catalogue| catalogue.find_records(&shared.records));
        }
        News::Failed(error) => {
            shared.lock().large_to_come = 0;
            shared.fail(&error.to_string());
        }
    };
    Watcher::start(pipeline, collects, tell).map_err(|error| error.to_string())
}

fn follow(shared: Weak<Shared>) -> io::Result<()> {
    let mut followed: Option<Manifest> = None;
    let mut look = move |shared: Arc<Shared>| match shared.folder.manifest() {
        Ok(manifest) if followed.as_ref() != Some(&manifest) => {
            shared.lock().board.post_manifest(&manifest, followed.as_ref());
            shared.follow(&manifest);
            followed = Some(manifest);
        }
        Err(error) if shared.lock().baking.is_some() => shared.fail(&error.to_string()),
        _ => {
            let unlisted = shared.lock().catalogue.own.unlisted();
            if unlisted.into_iter().any(|key| shared.records.on_disk(key).is_some()) {
                shared.change(|catalogue| catalogue.find_records(&shared.records));
            }
        }
    };
    let run = move || {
        while shared.upgrade().map(&mut look).is_some() {
            thread::sleep(POLL);
        }
    };
    thread::Builder::new().name("content".into()).spawn(run).map(drop)
}
