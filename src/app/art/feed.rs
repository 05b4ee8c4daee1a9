//! Keeps the catalogue up to date: by baking, or by following a folder that another bake fills.

use std::{
    fs,
    sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError, Weak},
    thread,
    time::Duration,
};

use bake::engine::{News, Options, Pipeline, Status, Watcher};
use content::baked::{Folder, Manifest};

use super::{Bulletin, Catalogue, Saying, bulletins::Board};
use crate::{Library, Origin};

const POLL: Duration = Duration::from_millis(200);

#[derive(Debug)]
struct State {
    catalogue: Arc<Catalogue>,
    /// The share of the first bake that is done, until it ends.
    baking: Option<f32>,
    large_to_come: usize,
    board: Board,
}

#[derive(Debug)]
struct Shared {
    state: Mutex<State>,
    is_ready: Condvar,
}

pub struct Feed {
    shared: Arc<Shared>,
    watcher: Option<Watcher>,
}

impl Feed {
    /// It cannot fail. Where nothing can be baked, a bulletin says why.
    pub fn start(library: &Library) -> Self {
        let folder = match &library.origin {
            Origin::Baked(folder) => folder.clone(),
            _ => Folder(library.data_dir.content_folder()),
        };
        let catalogue = Arc::new(Catalogue::empty(folder.clone()));
        let state =
            State { catalogue, baking: Some(0.0), large_to_come: 0, board: Board::default() };
        let shared = Arc::new(Shared { state: Mutex::new(state), is_ready: Condvar::new() });
        let started = match library.origin {
            Origin::Baked(_) => follow(folder, Arc::downgrade(&shared)).map(|()| None),
            _ => bake(library.bake_options(None), shared.clone()).map(Some),
        };
        let watcher = started.unwrap_or_else(|cause| {
            shared.fail(&cause);
            None
        });
        Self { shared, watcher }
    }

    /// `Err` is the share of the first bake that is done. It is a new `Arc` after every change.
    pub fn catalogue(&self) -> Result<Arc<Catalogue>, f32> {
        let state = self.shared.lock();
        state.baking.map_or_else(|| Ok(state.catalogue.clone()), Err)
    }

    pub fn wait_for_catalogue(&self) -> Arc<Catalogue> {
        let ready = self.shared.is_ready.wait_while(self.shared.lock(), |it| it.baking.is_some());
        ready.unwrap_or_else(PoisonError::into_inner).catalogue.clone()
    }

    /// How many materials are still to be baked at full size.
    pub fn large_to_come(&self) -> usize {
        self.shared.lock().large_to_come
    }

    pub fn take_bulletins(&self) -> Vec<Bulletin> {
        std::mem::take(&mut self.shared.lock().board.unread)
    }

    /// These materials are on screen, so they are baked at full size before the others.
    pub fn prefer(&self, ids: &[String]) {
        self.watcher.iter().for_each(|watcher| watcher.prefer(ids));
    }

    /// Has the parts that could not be read baked again, where this game does the baking.
    pub fn mend(&self) {
        let catalogue = self.shared.lock().catalogue.clone();
        let damaged =
            std::mem::take(&mut *catalogue.damaged.lock().unwrap_or_else(PoisonError::into_inner));
        let paths = Vec::from_iter(
            damaged.iter().map(|&(shelf, it)| catalogue.folder.part_file(shelf, it.digest)),
        );
        match (&self.watcher, paths.first()) {
            (_, None) => {}
            (Some(watcher), _) => {
                paths.iter().for_each(|path| drop(fs::remove_file(path)));
                watcher.nudge();
            }
            (None, Some(path)) => {
                self.shared.fail(&format!("{} is missing or damaged; bake again", path.display()))
            }
        }
    }
}

impl Shared {
    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn change(&self, change: impl FnOnce(&mut Catalogue)) {
        // Outside the lock, which a frame takes, as a change reads the disk.
        let mut catalogue = Catalogue::clone(&self.lock().catalogue.clone());
        change(&mut catalogue);
        let mut state = self.lock();
        (state.catalogue, state.baking) = (Arc::new(catalogue), None);
        self.is_ready.notify_all();
    }

    /// The game goes on with what it has, or at the start with what an earlier bake left.
    fn fail(&self, cause: &str) {
        self.lock().board.say_once("", Saying::Fault(cause.into()));
        if self.lock().baking.is_some() {
            self.change(|catalogue| {
                catalogue.follow(&catalogue.folder.manifest().unwrap_or_default())
            });
        }
    }
}

fn bake(options: Options, shared: Arc<Shared>) -> Result<Watcher, String> {
    let pipeline = Pipeline::new(bake::GENERATORS, options).map_err(|error| error.to_string())?;
    let tell = move |news: News| match news {
        News::Progress(progress) => {
            let share = progress.done as f32 / progress.total as f32;
            shared.lock().baking.iter_mut().for_each(|done| *done = share.max(*done));
        }
        News::Baked { report, manifest, waiting } => {
            let is_first = shared.lock().baking.is_some();
            shared.lock().board.post_report(report, is_first);
            shared.lock().large_to_come = waiting;
            shared.change(|catalogue| catalogue.follow(manifest));
        }
        News::Finished { asset, waiting } => {
            if asset.status == Status::Failed {
                shared.lock().board.post_asset(asset, false);
            }
            shared.lock().large_to_come = waiting;
            shared.change(|catalogue| _ = catalogue.find_large_parts());
        }
        News::Failed(error) => {
            shared.lock().large_to_come = 0;
            shared.fail(&error.to_string());
        }
    };
    Watcher::start(pipeline, true, tell).map_err(|error| error.to_string())
}

fn follow(folder: Folder, shared: Weak<Shared>) -> Result<(), String> {
    let mut followed: Option<Manifest> = None;
    let mut look = move |shared: Arc<Shared>| match folder.manifest() {
        Ok(manifest) if followed.as_ref() != Some(&manifest) => {
            shared.lock().board.post_manifest(&manifest, followed.as_ref());
            shared.change(|catalogue| catalogue.follow(&manifest));
            followed = Some(manifest);
        }
        Err(error) if shared.lock().baking.is_some() => shared.fail(&error.to_string()),
        _ => {
            let mut catalogue = Catalogue::clone(&shared.lock().catalogue.clone());
            if catalogue.find_large_parts() {
                shared.change(|old| *old = catalogue);
            }
        }
    };
    let run = move || {
        while shared.upgrade().map(&mut look).is_some() {
            thread::sleep(POLL);
        }
    };
    let spawned = thread::Builder::new().name("content".into()).spawn(run);
    spawned.map(drop).map_err(|error| format!("a thread cannot be started: {error}"))
}
