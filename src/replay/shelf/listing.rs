//! Lists the folder without opening each file each time: what was read of it is kept in one more
//! file, for as long as its size and its time stay the same.

use std::{collections::BTreeMap, fs, time::SystemTime};

use content::codec;

use super::{Notes, Row, Shelf, ShelfError, Summary, replace};
use crate::{About, FORMAT_VERSION};

const CACHE: &str = ".summaries";

/// A file's name, size and time.
type Stamp = (String, u64, u128);
/// With the format that its writer could read.
type Cache = (u32, BTreeMap<Stamp, Summary>);

impl Shelf {
    /// In no order. A file that cannot be played is listed too, with the reason.
    pub fn list(&self) -> Result<Vec<Row>, ShelfError> {
        let cache_file = self.folder.join(CACHE);
        let cache =
            fs::read(&cache_file).ok().and_then(|bytes| codec::unseal::<Cache>(&bytes).ok());
        let known = cache.filter(|cache| cache.0 == FORMAT_VERSION).unwrap_or_default().1;
        let (mut rows, mut kept) = (Vec::new(), BTreeMap::new());
        for entry in self.entries()? {
            let written = entry.modified.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default();
            let file_name = entry.path.file_name().unwrap_or_default().to_string_lossy().into();
            let stamp = (file_name, entry.bytes, written.as_nanos());
            let summary = known.get(&stamp).cloned().map(Ok).unwrap_or_else(|| {
                let about = About::read(&entry.path).map_err(|error| error.to_string());
                // The row has the file's name already.
                let path = entry.path.display().to_string();
                about.map(|about| Summary::of(&about)).map_err(|why| why.replacen(&path, "It", 1))
            });
            kept.extend(summary.clone().map(|summary| (stamp, summary)));
            let has_notes = Notes::file_beside(&entry.path).exists();
            rows.push(Row {
                date: summary.as_ref().map_or(written.as_secs(), |summary| summary.recorded_at),
                is_favourite: has_notes
                    && Notes::of(&entry.path, 0.0).is_ok_and(|it| it.is_favourite),
                may_be_pruned: entry.is_automatic && !has_notes,
                path: entry.path,
                name: entry.name,
                bytes: entry.bytes,
                summary,
            });
        }
        if kept != known {
            // A folder that cannot be written is only slower to list.
            let _ = replace(&cache_file, &codec::seal(&(FORMAT_VERSION, kept)));
        }
        Ok(rows)
    }
}
