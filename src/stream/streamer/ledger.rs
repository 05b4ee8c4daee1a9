//! The day's data use, in a file of one line such as `2031-05-04 1048576`.

use std::{
    fs::{self, File},
    io::{self, Read},
    path::{Path, PathBuf},
    process,
    sync::Mutex,
};

use jiff::{Zoned, civil::Date};

use super::lock;

pub(super) struct Ledger {
    file: Option<PathBuf>,
    tally: Mutex<Tally>,
}

#[derive(Clone, Copy)]
struct Tally {
    date: Date,
    saved_bytes: u64,
    unsaved_bytes: u64,
}

impl Ledger {
    pub(super) fn open(file: Option<PathBuf>) -> Self {
        let date = Zoned::now().date();
        let saved_bytes = file.as_deref().and_then(|file| read(file, date)).unwrap_or(0);
        Self { file, tally: Mutex::new(Tally { date, saved_bytes, unsaved_bytes: 0 }) }
    }

    pub(super) fn add(&self, bytes: u64) {
        lock(&self.tally).unsaved_bytes += bytes;
    }

    pub(super) fn today_bytes(&self) -> u64 {
        let tally = lock(&self.tally);
        tally.saved_bytes.saturating_add(tally.unsaved_bytes)
    }

    /// Adds to what the file says now, so that two games share one cap. If it cannot be written,
    /// the count goes on in memory.
    pub(super) fn settle(&self) {
        let (date, before) = (Zoned::now().date(), *lock(&self.tally));
        let known_bytes = if before.date == date { before.saved_bytes } else { 0 };
        let filed_bytes = self.file.as_deref().and_then(|file| read(file, date)).unwrap_or(0);
        let saved_bytes = known_bytes.max(filed_bytes).saturating_add(before.unsaved_bytes);
        if let Some(file) = self.file.as_deref().filter(|_| saved_bytes != filed_bytes) {
            let _ = write(file, date, saved_bytes);
        }
        let mut tally = lock(&self.tally);
        let unsaved_bytes = tally.unsaved_bytes - before.unsaved_bytes;
        *tally = Tally { date, saved_bytes, unsaved_bytes };
    }
}

fn read(file: &Path, today: Date) -> Option<u64> {
    let mut text = String::new();
    File::open(file).ok()?.take(64).read_to_string(&mut text).ok()?;
    let (date, bytes) = text.trim().split_once(' ')?;
    bytes.parse().ok().filter(|_| date.parse().is_ok_and(|date: Date| date == today))
}

fn write(file: &Path, date: Date, bytes: u64) -> io::Result<()> {
    file.parent().map_or(Ok(()), fs::create_dir_all)?;
    let draft = file.with_extension(format!("{}.new", process::id()));
    let written = fs::write(&draft, format!("{date} {bytes}\n"));
    written.and_then(|()| fs::rename(&draft, file)).inspect_err(|_| drop(fs::remove_file(&draft)))
}
