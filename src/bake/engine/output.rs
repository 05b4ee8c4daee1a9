//! The folder that a bake fills. Parts go in before whatever names them, and none is ever changed,
//! so a reader sees whole content at every moment.

use std::{
    collections::HashSet,
    fs::{self, File},
    path::Path,
    time::{Duration, SystemTime},
};

use content::baked::{Blob, Digest, Entry, Folder, Manifest, Part, Record, Shelf};
use serde::Serialize;

use super::{Error, cache::Cache, drafts::Drafts, fault::cannot_write};

/// A part is given this date, 1 January 2020, once it has been hashed. Writing to it takes the date
/// away, so a part that has it need not be hashed again.
fn seal() -> SystemTime {
    SystemTime::UNIX_EPOCH + Duration::from_secs(1_577_836_800)
}

/// What [`Pipeline::collect`](super::Pipeline::collect) removed.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
pub struct Collected {
    /// Parts and records alike.
    pub files: u64,
    /// Their total length. A file that the cache shares frees no disk.
    pub bytes: u64,
}

pub(super) struct Output {
    pub folder: Folder,
    drafts: Drafts,
    /// Locked by all who are using the folder, so that none collects another's parts.
    in_use: File,
    links_parts: bool,
}

fn open_lock(path: &Path) -> Result<File, Error> {
    File::options().append(true).read(true).create(true).open(path).map_err(cannot_write(path))
}

impl Output {
    pub(super) fn open(folder: Folder, links_parts: bool) -> Result<Self, Error> {
        for shelf in [Shelf::Base, Shelf::Cdn] {
            fs::create_dir_all(folder.parts_folder(shelf)).map_err(cannot_write(&folder.0))?;
        }
        let in_use = open_lock(&folder.0.join(".in-use"))?;
        // Some network drives have no locks. Only collecting would be unsafe there, and it is not done.
        let _ = in_use.lock_shared();
        Ok(Self { drafts: Drafts(folder.0.join(".drafts")), folder, in_use, links_parts })
    }

    pub(super) fn has(&self, shelf: Shelf, blob: Blob) -> bool {
        let path = self.folder.part_file(shelf, blob.digest);
        let Ok(metadata) = fs::metadata(&path) else { return false };
        if metadata.len() == blob.bytes && metadata.modified().is_ok_and(|time| time == seal()) {
            return true;
        }
        let is_whole = self.folder.part(shelf, blob).is_ok();
        if is_whole {
            let _ = File::options().write(true).open(path).and_then(|it| it.set_modified(seal()));
        }
        is_whole
    }

    pub(super) fn place(&self, shelf: Shelf, parts: &[Part], cache: &Cache) -> Result<(), Error> {
        for &Part { blob, .. } in parts.iter().filter(|part| !self.has(shelf, part.blob)) {
            let path = self.folder.part_file(shelf, blob.digest);
            let link = |draft: &Path| fs::hard_link(cache.blob_file(blob), draft);
            if self.links_parts && self.drafts.place(&path, link).is_ok() && self.has(shelf, blob) {
                continue;
            }
            let bytes = cache.get(blob)?.ok_or(Error::Unsettled)?;
            self.drafts.write_dated(&path, &bytes, Some(seal()))?;
        }
        Ok(())
    }

    pub(super) fn has_record(&self, key: Digest) -> bool {
        let is_placed = |record: Record| record.0.iter().all(|it| self.has(Shelf::Cdn, it.blob));
        let [base, cdn] = [Shelf::Base, Shelf::Cdn].map(|shelf| self.folder.record_on(shelf, key));
        base == cdn && base.is_some_and(is_placed)
    }

    pub(super) fn place_record(
        &self,
        key: Digest,
        record: &Record,
        cache: &Cache,
    ) -> Result<(), Error> {
        self.place(Shelf::Cdn, &record.0, cache)?;
        let bytes = record.to_bytes(key);
        let write = |shelf| self.drafts.write(&self.folder.record_file(shelf, key), &bytes);
        [Shelf::Cdn, Shelf::Base].into_iter().try_for_each(write)
    }

    /// With `is_patch`, the entries that `manifest` lacks stay as they are, and are added to it.
    pub(super) fn publish(&self, manifest: &mut Manifest, is_patch: bool) -> Result<(), Error> {
        let path = self.folder.manifest_file();
        let writing = open_lock(&self.folder.0.join(".writing"))?;
        let _ = writing.lock();
        if is_patch && path.exists() {
            let mut patched = self.folder.manifest().map_err(Error::CannotPatch)?;
            patched.0.append(&mut manifest.0);
            *manifest = patched;
        }
        let bytes = manifest.to_bytes();
        if fs::read(&path).is_ok_and(|old| old == bytes) {
            return Ok(());
        }
        self.drafts.write(&path, &bytes)
    }

    /// The parts and the records that a manifest leads to.
    pub(super) fn named_by(&self, manifest: &Manifest) -> HashSet<Digest> {
        let mut named = HashSet::new();
        for entry in manifest.0.values() {
            let Entry::Built { parts, later, .. } = entry else { continue };
            let large = later.and_then(|key| self.folder.record(key)).map_or(Vec::new(), |it| it.0);
            named.extend(parts.iter().chain(&large).map(|part| part.blob.digest).chain(*later));
        }
        named
    }

    /// Removes what the manifest does not lead to. `None` if someone else is using the folder.
    pub(super) fn collect(&self) -> Option<Collected> {
        let _ = self.in_use.unlock();
        let is_alone = self.in_use.try_lock().is_ok();
        let collected = is_alone.then(|| self.remove_unnamed());
        let _ = self.in_use.unlock().and_then(|()| self.in_use.lock_shared());
        collected
    }

    fn remove_unnamed(&self) -> Collected {
        let mut collected = Collected::default();
        let Ok(manifest) = self.folder.manifest() else { return collected };
        let (named, folder) = (self.named_by(&manifest), &self.folder);
        // Records first, so that none outlives its parts.
        let folders = [
            folder.records_folder(Shelf::Base),
            folder.records_folder(Shelf::Cdn),
            folder.parts_folder(Shelf::Base),
            folder.parts_folder(Shelf::Cdn),
        ];
        for entry in folders.iter().flat_map(fs::read_dir).flatten().flatten() {
            let digest = entry.file_name().to_str().and_then(Digest::parse);
            let bytes = entry.metadata().map_or(0, |metadata| metadata.len());
            if digest.is_some_and(|it| !named.contains(&it))
                && fs::remove_file(entry.path()).is_ok()
            {
                collected =
                    Collected { files: collected.files + 1, bytes: collected.bytes + bytes };
            }
        }
        self.drafts.clear(Duration::ZERO);
        collected
    }
}
