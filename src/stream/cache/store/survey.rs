//! Catching up with the folder, which other processes and the player also change.

use std::{
    collections::{BTreeSet, HashSet},
    fs, io,
};

use super::{Place, Slice, SliceName, Store, places};

impl Store {
    /// Loads the slices that are new or have changed, and forgets those that have gone.
    pub(super) fn survey(&mut self, may_mend: bool) {
        let files = fs::read_dir(&self.folder).into_iter().flatten().flatten();
        let mut names: BTreeSet<_> = files
            .filter(|file| file.file_type().is_ok_and(|kind| kind.is_file()))
            .filter_map(|file| SliceName::parse(file.file_name().to_str()?))
            .collect();
        names.extend(self.order());
        // Forgetting comes last, so that a part which was carried forward is never missing.
        let mut stale = Vec::new();
        for name in names {
            if self.slices.peek(&name).is_none_or(Slice::has_changed) {
                stale.extend(self.load(name, may_mend));
            }
        }
        stale.into_iter().for_each(|place| self.index.forget(place));
    }

    /// Loads and mends a slice even if it seems unchanged. The folder must be locked.
    pub(super) fn reload(&mut self, name: SliceName) {
        self.load(name, true).into_iter().for_each(|place| self.index.forget(place));
    }

    /// Returns the places that the slice no longer has.
    fn load(&mut self, name: SliceName, may_mend: bool) -> Vec<Place> {
        let loaded = match Slice::load(name.path_in(&self.folder), may_mend) {
            Ok(loaded) => loaded,
            Err(error) if error.kind() == io::ErrorKind::NotFound => Default::default(),
            // It may be readable next time.
            Err(_) => return Vec::new(),
        };
        self.count_damage(loaded.damaged);
        let mut stale = self.slices.peek(&name).map_or_else(Vec::new, |old| places(name, old));
        let Some(slice) = loaded.slice else {
            self.slices.pop(&name);
            return stale;
        };
        let entries: HashSet<_> = slice.entries().collect();
        stale.retain(|place| !entries.contains(&place.entry));
        places(name, &slice).into_iter().for_each(|place| self.index.add(place));
        self.slices.put(name, slice);
        stale
    }

    /// Least recently used first.
    pub(super) fn order(&self) -> Vec<SliceName> {
        self.slices.iter().rev().map(|(&name, _)| name).collect()
    }

    /// Takes the folder's order of use, followed by this process's uses since it last wrote it.
    pub(super) fn adopt_order(&mut self, written: &[SliceName]) {
        // These were made just before a kill, so they are the most recent.
        let mut unwritten: BTreeSet<_> = self.order().into_iter().collect();
        for name in written {
            unwritten.remove(name);
        }
        for name in written.iter().chain(&unwritten) {
            self.slices.promote(name);
        }
        self.apply_uses();
    }

    pub(super) fn apply_uses(&mut self) {
        for name in self.index.take_uses() {
            self.slices.promote(&name);
        }
    }
}
