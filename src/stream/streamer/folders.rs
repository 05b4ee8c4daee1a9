//! Parts in local folders, which a bake may still be filling.

use std::{
    collections::HashMap,
    fs::{self, File},
    io::{self, Read},
    mem,
    path::{Path, PathBuf},
    sync::{Arc, Mutex},
    time::{Duration, Instant},
};

use content::baked::{Blob, Digest};

use super::{fault::MOST_PART_BYTES, lock};

/// A damaged file is hashed again after this. Its dates do not tell whether it has been mended.
const RETRIAL_AFTER: Duration = Duration::from_secs(2);

/// Its lock is never held over disk work.
#[derive(Default)]
pub(super) struct Folders(Mutex<Findings>);

#[derive(Default)]
struct Findings {
    folders: Arc<[PathBuf]>,
    /// `None` for a part that was looked for in vain.
    places: HashMap<Blob, Option<PathBuf>>,
    /// Each with when it was last found so.
    damaged: HashMap<PathBuf, Instant>,
    unreported: Vec<PathBuf>,
}

impl Folders {
    pub(super) fn set(&self, folders: &[PathBuf]) {
        let mut findings = lock(&self.0);
        if *findings.folders != *folders {
            findings.folders = folders.into();
            findings.places.retain(|_, place| {
                let folder = place.as_deref().and_then(Path::parent);
                folders.iter().any(|it| Some(it.as_path()) == folder)
            });
        }
    }

    pub(super) fn has(&self, blob: Blob) -> bool {
        matches!(lock(&self.0).places.get(&blob), Some(Some(_)))
    }

    pub(super) fn has_looked_for(&self, blob: Blob) -> bool {
        let findings = lock(&self.0);
        findings.folders.is_empty() || findings.places.contains_key(&blob)
    }

    pub(super) fn look_for(&self, blob: Blob) -> Option<PathBuf> {
        let folders = lock(&self.0).folders.clone();
        let files = folders.iter().map(|folder| folder.join(blob.digest.to_string()));
        let place = files.into_iter().find(|file| self.may_be(file, blob));
        let mut findings = lock(&self.0);
        if !folders.is_empty() && findings.folders == folders {
            findings.places.insert(blob, place.clone());
        }
        place
    }

    fn may_be(&self, file: &Path, blob: Blob) -> bool {
        let Some(metadata) = fs::metadata(file).ok().filter(|it| it.is_file()) else {
            return false;
        };
        let fits = metadata.len() == blob.bytes;
        let condemned_at = lock(&self.0).damaged.get(file).copied();
        match condemned_at {
            None if fits => return true,
            Some(at) if at.elapsed() < RETRIAL_AFTER => return false,
            _ => {}
        }
        // The size may be a host's mistake, which is no reason to condemn a sound file.
        let is_sound = read(file, MOST_PART_BYTES).is_ok_and(|it| Digest::of(&it) == blob.digest);
        if is_sound {
            lock(&self.0).damaged.remove(file);
        } else {
            self.condemn(file);
        }
        is_sound && fits
    }

    /// Tries the next folder if the first one's copy is damaged.
    pub(super) fn read(&self, blob: Blob) -> Option<Vec<u8>> {
        let folders = lock(&self.0).folders.len();
        for _ in 0..=folders {
            let file = self.look_for(blob)?;
            match read(&file, blob.bytes) {
                Ok(bytes) if Blob::of(&bytes) == blob => return Some(bytes),
                Err(error) if error.kind() == io::ErrorKind::NotFound => {}
                _ => self.condemn(&file),
            }
        }
        None
    }

    fn condemn(&self, file: &Path) {
        let mut findings = lock(&self.0);
        if findings.damaged.insert(file.into(), Instant::now()).is_none() {
            findings.unreported.push(file.into());
        }
    }

    pub(super) fn take_damaged(&self) -> Vec<PathBuf> {
        mem::take(&mut lock(&self.0).unreported)
    }
}

fn read(file: &Path, most_bytes: u64) -> io::Result<Vec<u8>> {
    let file = File::open(file)?;
    let mut bytes = Vec::with_capacity(file.metadata()?.len().min(most_bytes) as usize);
    file.take(most_bytes).read_to_end(&mut bytes)?;
    Ok(bytes)
}
