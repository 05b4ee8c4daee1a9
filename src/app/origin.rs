//! Where the game's own assets come from.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use bake::engine::{Layer, Options, Sources};
use content::{
    FileError, Source,
    baked::{Entry, Folder, Part, Shelf},
};

use crate::{Error, Library, Package};

/// The folders of the data folder whose files are laid over the game's own.
const OWN_FOLDERS: &[&str] = &["images", "materials", "models", "skins", "sounds"];

#[derive(Debug, Clone, Default)]
pub enum Origin {
    /// The sources inside the binary.
    #[default]
    BuiltIn,
    /// A folder of sources.
    Folder(PathBuf),
    /// A bake's output, used as it is.
    Baked(Folder),
    /// The sources inside the binary, with their `base` baked already.
    Packaged(Arc<Package>),
}

impl Origin {
    /// From `--assets` and `--content`. A folder that is not what it should be is refused.
    pub fn new(assets: Option<PathBuf>, content: Option<PathBuf>) -> Result<Self, Error> {
        match (assets, content.map(Folder)) {
            (_, Some(folder)) => {
                folder.manifest().map(|_| Self::Baked(folder)).map_err(Error::NoContent)
            }
            (Some(folder), None) if folder.is_dir() => Ok(Self::Folder(folder)),
            (Some(folder), None) => Err(Error::NoAssets(folder)),
            (None, None) => Ok(Self::BuiltIn),
        }
    }

    /// Takes up the release that this binary is part of, unless other assets have been named.
    pub fn or_packaged(self) -> Result<Self, Error> {
        let package = match self {
            Self::BuiltIn => Package::beside_this_binary()?,
            _ => None,
        };
        Ok(package.map_or(self, |package| Self::Packaged(Arc::new(package))))
    }

    fn baked(&self) -> Option<&Folder> {
        match self {
            Self::Baked(folder) => Some(folder),
            Self::Packaged(package) => Some(&package.content),
            Self::BuiltIn | Self::Folder(_) => None,
        }
    }

    /// The names of its maps, where it is not the binary.
    pub(crate) fn map_names(&self) -> Vec<String> {
        let stem = |path: PathBuf| Some(path.file_stem()?.to_str()?.to_owned());
        match (self, self.baked()) {
            (Self::Folder(folder), _) => {
                ron_files(&folder.join("maps")).into_iter().filter_map(stem).collect()
            }
            (_, None) => Vec::new(),
            (_, Some(folder)) => {
                let ids = folder.manifest().unwrap_or_default().0.into_keys();
                ids.filter_map(|id| Some(id.strip_prefix("maps/")?.to_owned())).collect()
            }
        }
    }

    /// The text of a map or of the tank specs, if it has them.
    pub(crate) fn text(&self, id: &str) -> Option<Result<Source, Error>> {
        let file = format!("{id}.ron");
        match (self, self.baked()) {
            (Self::Folder(folder), _) => {
                let path = folder.join(file);
                path.exists().then(|| Ok(Source::read(&path)?))
            }
            (_, None) => None,
            (_, Some(folder)) => Some(match folder.manifest().ok()?.0.remove(id)? {
                Entry::Failed { cause } => Err(Error::FailedToBake(cause)),
                entry => match folder.part(Shelf::Base, entry.part(Part::MAIN)?) {
                    Ok(bytes) => Source::decode(file, &bytes).map_err(FileError::into),
                    Err(error) => Err(Error::NoContent(error)),
                },
            }),
        }
    }
}

/// In order of name, less an editor's hidden ones.
pub(crate) fn ron_files(folder: &Path) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
    let shown = entries.filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
    let mut files: Vec<PathBuf> =
        shown.map(|entry| entry.path()).filter(|path| is_ron(path)).collect();
    files.sort();
    files
}

pub(crate) fn is_ron(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("ron"))
}

impl Library {
    /// Where the baked content is, or is going to be.
    pub fn content_folder(&self) -> Folder {
        match &self.origin {
            Origin::Baked(folder) => folder.clone(),
            _ => Folder(self.data_dir.content_folder()),
        }
    }

    /// The content that the game came with, or else that which it bakes.
    pub(crate) fn shipped_folder(&self) -> Folder {
        self.origin.baked().cloned().unwrap_or_else(|| self.content_folder())
    }

    /// All that may have a part.
    pub(crate) fn content_folders(&self) -> Vec<Folder> {
        let mut folders = vec![self.content_folder(), self.shipped_folder()];
        folders.dedup();
        folders
    }

    /// Whether this is a release that has somewhere to get its large parts, and so bakes only the
    /// player's own art. Any other makes them for itself.
    pub(crate) fn is_supplied(&self) -> bool {
        matches!(&self.origin, Origin::Packaged(it) if it.has_large_parts() || self.sources().cdn.is_some())
    }

    /// For a bake into `out`, or into the game's own content. Only that takes the data folder's own
    /// files, so that content which is meant for others follows from its sources alone.
    pub fn bake_options(&self, out: Option<PathBuf>) -> Options {
        let mut layers = vec![match &self.origin {
            Origin::Folder(folder) => Layer::Folder(folder.clone()),
            _ => Layer::BuiltIn(self.assets.under("assets").collect()),
        }];
        let is_own = out.is_none();
        layers.extend(is_own.then(|| Layer::Subfolders(self.data_dir.path().into(), OWN_FOLDERS)));
        let out = out.unwrap_or_else(|| self.data_dir.content_folder());
        Options {
            links_parts: is_own,
            ..Options::new(Sources(layers), out, self.data_dir.bake_cache())
        }
    }
}
