//! One slice's file.
//!
//! No file stays open between calls, so Windows lets any process evict a slice, and lets a player
//! delete the folder.

use std::{
    fs::{self, File},
    io::{self, Read, Seek, SeekFrom, Write},
    path::{Path, PathBuf},
    time::SystemTime,
};

use content::baked::Blob;

use super::format::{Entry, HEADERS_BYTES, Headers, SLOT_BYTES, is_blank, slot_offset};

pub(super) struct Slice {
    path: PathBuf,
    slots: u32,
    /// Up to the last slot that is filled.
    table: Vec<Option<Entry>>,
    stamp: Stamp,
}

/// Shows, without a read, whether another process has written to a file.
#[derive(PartialEq)]
struct Stamp {
    bytes: u64,
    modified: Option<SystemTime>,
}

impl Stamp {
    fn of(path: &Path) -> io::Result<Self> {
        let metadata = fs::metadata(path)?;
        Ok(Self { bytes: metadata.len(), modified: metadata.modified().ok() })
    }
}

/// What a file with a slice's name turns out to hold.
#[derive(Default)]
pub(super) struct Loaded {
    pub(super) slice: Option<Slice>,
    pub(super) damaged: u64,
}

impl Slice {
    pub(super) fn create(path: PathBuf, slots: u32) -> io::Result<Self> {
        let mut empty = Headers::encode(slots);
        empty.resize(slot_offset(slots) as usize, 0);
        let written = File::create_new(&path)?.write_all(&empty);
        if written.is_err() {
            // Should this fail too, the next load finds the file unfinished and removes it.
            let _ = fs::remove_file(&path);
        }
        written?;
        Ok(Self { stamp: Stamp::of(&path)?, path, slots, table: Vec::new() })
    }

    /// Reads the table and none of the parts. Only the holder of the folder's lock `may_mend`,
    /// which erases damage so that it is counted once.
    pub(super) fn load(path: PathBuf, may_mend: bool) -> io::Result<Loaded> {
        let stamp = Stamp::of(&path)?;
        let (slots, mut damaged) = match Headers::decode(&read_at(&path, 0, HEADERS_BYTES as u64)?)
        {
            Headers::Sound { slots } => (slots, 0),
            Headers::Mendable { slots } => (slots, 1),
            Headers::Ruined => return discard(&path, 1, may_mend),
            Headers::Unfinished => return discard(&path, 0, may_mend),
            Headers::Foreign => return Ok(Loaded::default()),
        };
        if stamp.bytes < slot_offset(slots) {
            return discard(&path, damaged, may_mend);
        }
        let table = read_at(&path, slot_offset(0), slot_offset(slots) - slot_offset(0))?;
        let mut slice = Self { path, slots, table: Vec::new(), stamp };
        // Mending may fail, as on a read-only disk. What is sound can still be read.
        if damaged > 0 && may_mend {
            let _ = slice.write(&[(0, &Headers::encode(slots))]);
        }
        let filled = (0..).zip(table.chunks(SLOT_BYTES)).filter(|(_, bytes)| !is_blank(bytes));
        // Parts lie in the order of their slots, so reading them all reads no byte twice.
        let mut unclaimed = slot_offset(slots)..slice.bytes();
        for (slot, bytes) in filled {
            let fits =
                |entry: &Entry| unclaimed.start <= entry.offset && entry.end() <= unclaimed.end;
            if let Some(entry) = Entry::decode(bytes).filter(fits) {
                unclaimed.start = entry.end();
                slice.table.resize(slot as usize, None);
                slice.table.push(Some(entry));
            } else {
                damaged += 1;
                slice.vacate(slot, may_mend);
            }
        }
        Ok(Loaded { slice: Some(slice), damaged })
    }

    pub(super) fn bytes(&self) -> u64 {
        self.stamp.bytes
    }

    pub(super) fn parts(&self) -> usize {
        self.entries().count()
    }

    pub(super) fn entries(&self) -> impl Iterator<Item = Entry> {
        self.table.iter().flatten().copied()
    }

    pub(super) fn has_changed(&self) -> bool {
        Stamp::of(&self.path).map_or(true, |stamp| stamp != self.stamp)
    }

    pub(super) fn has_room(&self, slice_bytes: u64) -> bool {
        self.bytes() < slice_bytes && self.table.len() < self.slots as usize
    }

    /// Writes the part before its slot, so a kill at any byte leaves no slot without its part.
    pub(super) fn append(&mut self, blob: Blob, bytes: &[u8]) -> io::Result<Entry> {
        let entry = Entry { blob, offset: self.bytes() };
        let slot = slot_offset(self.table.len() as u32);
        // Even an empty part lengthens the file: modification times are too coarse to rely on.
        let bytes = if bytes.is_empty() { &[0] } else { bytes };
        if let Err(error) = self.write(&[(entry.offset, bytes), (slot, &entry.encode())]) {
            // A full disk gets its space back. Should this fail too, no slot names the tail.
            let _ = open_to_write(&self.path).and_then(|file| file.set_len(entry.offset));
            return Err(error);
        }
        self.table.push(Some(entry));
        Ok(entry)
    }

    /// The part's space stays taken until the slice is evicted.
    pub(super) fn drop_entry(&mut self, entry: Entry, may_mend: bool) {
        if let Some(slot) = self.table.iter().position(|slot| *slot == Some(entry)) {
            self.vacate(slot as u32, may_mend);
        }
    }

    fn vacate(&mut self, slot: u32, may_mend: bool) {
        if let Some(entry) = self.table.get_mut(slot as usize) {
            *entry = None;
        }
        if may_mend {
            // If the slot cannot be erased, the damage is only found again.
            let _ = self.write(&[(slot_offset(slot), &[0; SLOT_BYTES])]);
        }
    }

    fn write(&mut self, pieces: &[(u64, &[u8])]) -> io::Result<()> {
        let mut file = open_to_write(&self.path)?;
        for &(offset, bytes) in pieces {
            file.seek(SeekFrom::Start(offset))?;
            file.write_all(bytes)?;
        }
        // Windows settles the modification time when the file is closed.
        drop(file);
        self.stamp = Stamp::of(&self.path)?;
        Ok(())
    }
}

/// The part's bytes, if they are there and match their name. This needs no lock.
pub(super) fn read_verified(path: &Path, entry: Entry) -> Option<Vec<u8>> {
    read_at(path, entry.offset, entry.blob.bytes).ok().filter(|bytes| Blob::of(bytes) == entry.blob)
}

fn read_at(path: &Path, offset: u64, most_bytes: u64) -> io::Result<Vec<u8>> {
    let mut file = File::open(path)?;
    file.seek(SeekFrom::Start(offset))?;
    let mut bytes = Vec::with_capacity(most_bytes as usize);
    file.take(most_bytes).read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn open_to_write(path: &Path) -> io::Result<File> {
    File::options().write(true).open(path)
}

fn discard(path: &Path, damaged: u64, may_mend: bool) -> io::Result<Loaded> {
    if !may_mend {
        return Ok(Loaded::default());
    }
    fs::remove_file(path)?;
    Ok(Loaded { slice: None, damaged })
}
