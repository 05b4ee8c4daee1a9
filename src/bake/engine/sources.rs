//! Where source files come from, and how to tell cheaply that one has not changed.

use std::{
    borrow::Cow,
    fs::{self, File, Metadata},
    io::{self, Read},
    path::{Path, PathBuf},
    time::{Duration, SystemTime},
};

use serde::{Deserialize, Serialize};

use super::Error;

const MAX_FILE_BYTES: u64 = 128 << 20;
const CLUTTER: [&str; 2] = ["Thumbs.db", "desktop.ini"];

/// Later layers hide assets of the same id in earlier ones.
#[derive(Debug, Clone, Default)]
pub struct Sources(pub Vec<Layer>);

/// One place that source files come from.
#[derive(Debug, Clone)]
pub enum Layer {
    /// Paths with their contents, compiled into a binary.
    BuiltIn(Vec<(&'static str, &'static [u8])>),
    /// Every file under it but hidden ones and editors' backups. It must exist.
    Folder(PathBuf),
    /// Some folders inside a folder. None of them need exist.
    Subfolders(PathBuf, &'static [&'static str]),
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct SourceFile {
    /// From the root of its layer, with `/` between its parts.
    pub path: String,
    pub layer: usize,
    pub stamp: Option<Stamp>,
    origin: Origin,
}

#[derive(Debug, Clone, PartialEq, Eq)]
enum Origin {
    BuiltIn(&'static [u8]),
    Disk(PathBuf),
}

/// While it stays the same, so does the file.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Stamp {
    bytes: u64,
    modified: Duration,
    /// Where the system has them. They give away an edit whose date has been set back.
    inode: u64,
    changed: Duration,
}

impl Stamp {
    fn of(metadata: &Metadata) -> Option<Self> {
        let modified = metadata.modified().ok()?.duration_since(SystemTime::UNIX_EPOCH).ok()?;
        #[cfg(unix)]
        let (inode, changed) = {
            use std::os::unix::fs::MetadataExt;
            let seconds = metadata.ctime().try_into().ok()?;
            (metadata.ino(), Duration::new(seconds, metadata.ctime_nsec() as u32))
        };
        #[cfg(not(unix))]
        let (inode, changed) = (0, modified);
        Some(Self { bytes: metadata.len(), modified, inode, changed })
    }

    /// A file that was written within a tick of the disk's clock could change again under the
    /// same stamp.
    pub(super) fn has_settled(self, now: SystemTime) -> bool {
        let is_coarse = self.changed.subsec_nanos() == 0;
        let tick = Duration::from_millis(if is_coarse { 2100 } else { 30 });
        SystemTime::UNIX_EPOCH + self.changed + tick < now
    }
}

impl SourceFile {
    /// The error completes a sentence that begins with the file's name.
    pub(super) fn read(&self) -> Result<Cow<'static, [u8]>, String> {
        let path = match &self.origin {
            Origin::BuiltIn(bytes) => return Ok(Cow::Borrowed(bytes)),
            Origin::Disk(path) => path,
        };
        if self.stamp.is_some_and(|stamp| stamp.bytes > MAX_FILE_BYTES) {
            return Err(format!("is larger than the limit of {} MiB", MAX_FILE_BYTES >> 20));
        }
        let mut bytes = Vec::with_capacity(self.stamp.map_or(0, |stamp| stamp.bytes as usize));
        File::open(path)
            .and_then(|file| file.take(MAX_FILE_BYTES).read_to_end(&mut bytes))
            .map_err(|error| format!("cannot be read: {error}"))?;
        Ok(Cow::Owned(bytes))
    }
}

impl Sources {
    /// Refuses a folder that is not there, before anything is written for it.
    pub(super) fn check(&self) -> Result<(), Error> {
        self.0.iter().try_for_each(|layer| match layer {
            Layer::Folder(path) => fs::read_dir(path)
                .map(drop)
                .map_err(|source| Error::Sources { path: path.clone(), source }),
            _ => Ok(()),
        })
    }

    /// Every file but the hidden ones, by layer and then by path.
    pub(super) fn scan(&self) -> Result<Vec<SourceFile>, Error> {
        let mut files = Vec::new();
        for (layer, source) in self.0.iter().enumerate() {
            let mut walk = Walk { layer, files: &mut files, linked: Vec::new() };
            match source {
                Layer::BuiltIn(built_in) => {
                    files.extend(built_in.iter().map(|&(path, bytes)| SourceFile {
                        path: path.into(),
                        layer,
                        stamp: None,
                        origin: Origin::BuiltIn(bytes),
                    }));
                }
                Layer::Folder(root) => walk.folder(root, "")?,
                Layer::Subfolders(root, names) => {
                    for name in names.iter().filter(|name| root.join(name).is_dir()) {
                        walk.folder(&root.join(name), &format!("{name}/"))?;
                    }
                }
            }
        }
        files.sort_unstable_by(|a, b| (a.layer, &a.path).cmp(&(b.layer, &b.path)));
        Ok(files)
    }
}

struct Walk<'a> {
    layer: usize,
    files: &'a mut Vec<SourceFile>,
    /// The folders that links have led through to get here, so that a loop of them ends.
    linked: Vec<PathBuf>,
}

impl Walk<'_> {
    fn folder(&mut self, folder: &Path, prefix: &str) -> Result<(), Error> {
        let unreadable = |source: io::Error| Error::Sources { path: folder.into(), source };
        for entry in fs::read_dir(folder).map_err(unreadable)? {
            let entry = entry.map_err(unreadable)?;
            let name = entry.file_name();
            let name = name.to_string_lossy();
            // What editors and file managers leave beside the files that they have open.
            if name.starts_with(['.', '#']) || name.ends_with('~') || CLUTTER.contains(&&*name) {
                continue;
            }
            // It may have gone since the folder was listed.
            let Ok(mut metadata) = entry.metadata() else { continue };
            let (place, depth) = (entry.path(), self.linked.len());
            if metadata.is_symlink() {
                let Ok(target) = place.canonicalize() else { continue };
                let leads_back = folder.canonicalize().is_ok_and(|it| it.starts_with(&target));
                if target.is_dir() && (leads_back || self.linked.contains(&target)) {
                    continue;
                }
                metadata = target.metadata().map_err(unreadable)?;
                self.linked.push(target);
            }
            if metadata.is_dir() {
                self.folder(&place, &format!("{prefix}{name}/"))?;
            } else if metadata.is_file() {
                self.files.push(SourceFile {
                    path: [prefix, &name].concat(),
                    layer: self.layer,
                    stamp: Stamp::of(&metadata),
                    origin: Origin::Disk(place),
                });
            }
            self.linked.truncate(depth);
        }
        Ok(())
    }
}
