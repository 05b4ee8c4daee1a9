//! The window's log file, and what is said after a crash.
//!
//! A game holds a lock on its log, and renames it when it ends well. So a log that is still named as
//! running and is not locked is of a game that died, even of something that no handler could catch.

use std::{
    backtrace::Backtrace,
    fs::{self, File},
    io::{self, Write},
    panic,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    thread,
};

use jiff::{Timestamp, tz::TimeZone};

use crate::DataDir;

const RUNNING: &str = "running ";
const CRASHED: &str = "crash ";
/// What the line begins with that names the replay being recorded.
const RECORDING: &str = "recording to ";
const MOST_BYTES: usize = 8 << 20;
const MOST_CRASHES_KEPT: usize = 20;

/// It writes nothing until it is opened, and its clones share the one file.
#[derive(Debug, Clone, Default)]
pub struct Logbook(Arc<Mutex<Option<Open>>>);

#[derive(Debug)]
struct Open {
    file: File,
    path: PathBuf,
    written: usize,
    replay: Option<PathBuf>,
    panicked: Vec<String>,
}

impl Logbook {
    /// Returns a sentence on the last game, if that crashed. Where no log can be written, none is kept.
    pub fn open(&self, data_dir: &DataDir) -> Option<String> {
        let folder = data_dir.logs_folder();
        let last_crash = file_the_crashes(&folder);
        let now = Timestamp::now().to_zoned(TimeZone::system()).strftime("%Y-%m-%d %H.%M.%S");
        let path = folder.join(format!("{RUNNING}{now} {}.log", std::process::id()));
        if let Ok(file) = fs::create_dir_all(&folder).and_then(|()| File::create(&path)) {
            drop(file.try_lock());
            *self.lock() =
                Some(Open { file, path, written: 0, replay: None, panicked: Vec::new() });
            let (version, os) = (env!("CARGO_PKG_VERSION"), std::env::consts::OS);
            self.note(&format!("Hulldown {version} on {os} {}", std::env::consts::ARCH));
        }
        last_crash
    }

    /// Has every panic written to it, with a backtrace.
    pub fn catch_panics(&self) {
        let (logbook, usual) = (self.clone(), panic::take_hook());
        panic::set_hook(Box::new(move |panic| {
            let thread = thread::current().name().unwrap_or_default().to_owned();
            logbook.note(&format!("thread `{thread}` {panic}\n{}", Backtrace::force_capture()));
            logbook.lock().iter_mut().for_each(|open| open.panicked.push(thread.clone()));
            usual(panic);
        }));
    }

    pub fn has_panicked(&self, thread: &str) -> bool {
        self.lock().iter().flat_map(|open| &open.panicked).any(|name| name == thread)
    }

    pub(crate) fn note_recording(&self, replay: &Path) {
        let replay = std::path::absolute(replay).unwrap_or_else(|_| replay.to_owned());
        self.note(&format!("{RECORDING}{}", replay.display()));
        self.lock().iter_mut().for_each(|open| open.replay = Some(replay.clone()));
    }

    /// For a game that ends well. Its log takes the place of the last such.
    pub fn close(&self) {
        if let Some(Open { file, path, .. }) = self.lock().take() {
            drop(fs::rename(&path, path.with_file_name("latest.log")));
            drop(file);
        }
    }

    /// For one that does not. Returns a sentence on where its log and its replay are.
    pub fn close_after_a_crash(&self) -> String {
        let Some(Open { path, replay, .. }) = self.lock().take() else {
            return "Hulldown has crashed, and the data folder could not take a log".into();
        };
        // The copy is for the next game to find, since a player may have no terminal to read this in.
        let kept = as_crashed(&path);
        let log = if fs::copy(&path, &kept).is_ok() { kept } else { path };
        format!("Hulldown has crashed. {}", whereabouts(&log, replay.as_deref()))
    }

    fn note(&self, text: &str) {
        self.lock().iter_mut().for_each(|open| drop(writeln!(open.file, "{text}")));
    }

    fn lock(&self) -> MutexGuard<'_, Option<Open>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// For the game's ordinary log, which stops at a limit. A panic is written all the same.
impl Write for Logbook {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if let Some(open) = self.lock().as_mut().filter(|open| open.written < MOST_BYTES) {
            open.written += bytes.len();
            drop(open.file.write_all(bytes));
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn logs_named(folder: &Path, prefix: &str) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let named = entries.filter(|it| it.file_name().to_string_lossy().starts_with(prefix));
    let mut logs = Vec::from_iter(named.map(|entry| entry.path()));
    logs.sort();
    logs
}

fn as_crashed(log: &Path) -> PathBuf {
    let name = log.file_name().unwrap_or_default().to_string_lossy();
    log.with_file_name(name.replacen(RUNNING, CRASHED, 1))
}

fn file_the_crashes(folder: &Path) -> Option<String> {
    let is_abandoned = |log: &PathBuf| File::open(log).is_ok_and(|file| file.try_lock().is_ok());
    let abandoned = logs_named(folder, RUNNING).into_iter().filter(is_abandoned);
    let filed = abandoned.filter_map(|log| fs::rename(&log, as_crashed(&log)).ok().map(|()| log));
    let log = as_crashed(&Vec::from_iter(filed).pop()?);
    let crashes = logs_named(folder, CRASHED);
    crashes.iter().rev().skip(MOST_CRASHES_KEPT).for_each(|old| drop(fs::remove_file(old)));
    let text = String::from_utf8_lossy(&fs::read(&log).unwrap_or_default()).into_owned();
    let replay = text.lines().rev().find_map(|line| line.strip_prefix(RECORDING)).map(Path::new);
    Some(format!("Hulldown did not close properly last time. {}", whereabouts(&log, replay)))
}

fn whereabouts(log: &Path, replay: Option<&Path>) -> String {
    let replay = replay.filter(|it| it.exists());
    let replay = replay.map(|it| format!(", and the last match's replay is {}", it.display()));
    format!("The log is {}{}", log.display(), replay.unwrap_or_default())
}
