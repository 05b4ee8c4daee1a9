//! Where the game's own assets come from.

use std::path::{Path, PathBuf};

use bake::engine::{Layer, Options, Sources};
use content::{
    FileError, Source,
    baked::{Entry, Folder, Part, Shelf},
};

use crate::{Error, Library};

/// The folders of the data folder whose files are laid over the game's own.
const OWN_FOLDERS: &[&str] = &["images", "materials", "models", "skins", "sounds"];

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub enum Origin {
    /// The sources inside the binary.
    #[default]
    BuiltIn,
    /// A folder of sources.
    Folder(PathBuf),
    /// A bake's output, used as it is.
    Baked(Folder),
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

    /// The names of its maps, where it is not the binary.
    pub(crate) fn map_names(&self) -> Vec<String> {
        let stem = |path: PathBuf| Some(path.file_stem()?.to_str()?.to_owned());
        match self {
            Self::BuiltIn => Vec::new(),
            Self::Folder(folder) => {
                ron_files(&folder.join("maps")).into_iter().filter_map(stem).collect()
            }
            Self::Baked(folder) => {
                let ids = folder.manifest().unwrap_or_default().0.into_keys();
                ids.filter_map(|id| Some(id.strip_prefix("maps/")?.to_owned())).collect()
            }
        }
    }

    /// The text of a map or of the tank specs, if it has them.
    pub(crate) fn text(&self, id: &str) -> Option<Result<Source, Error>> {
        let file = format!("{id}.ron");
        match self {
            Self::BuiltIn => None,
            Self::Folder(folder) => {
                let path = folder.join(file);
                path.exists().then(|| Ok(Source::read(&path)?))
            }
            Self::Baked(folder) => Some(match folder.manifest().ok()?.0.remove(id)? {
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
