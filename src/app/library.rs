//! Finds maps and tank specs: built in, in the data folder, or at a path.

use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
    sync::Arc,
};

use content::{Source, Specs};
use net::{PackedStage, Stages};
use sim::{Arena, Stage};
use stream::Url;

use crate::{
    Assets, DataDir, Error, Logbook, Origin,
    downloads::Traffic,
    origin::{is_ron, ron_files},
};

#[derive(Debug, Clone)]
pub struct Library {
    pub assets: Assets,
    pub data_dir: DataDir,
    pub origin: Origin,
    /// The file to record to, in place of the replays folder.
    pub record: Option<PathBuf>,
    /// From `--cdn` and `--cache-limit`, in place of the settings'.
    pub cdn: Option<Url>,
    pub cache_limit_mb: Option<u32>,
    pub logbook: Logbook,
    pub(crate) stages: Stages,
    pub(crate) traffic: Traffic,
}

enum Shelf {
    /// Among the game's own assets.
    Shipped,
    File(PathBuf),
}

impl Library {
    pub fn new(assets: Assets, data_dir: DataDir) -> Self {
        Self {
            assets,
            data_dir,
            origin: Origin::BuiltIn,
            record: None,
            cdn: None,
            cache_limit_mb: None,
            logbook: Logbook::default(),
            stages: Stages::default(),
            traffic: Traffic::default(),
        }
    }

    /// The built-in maps, then those in the data folder.
    pub fn map_names(&self) -> Vec<String> {
        self.maps().into_iter().map(|(name, _)| name).collect()
    }

    pub fn built_in_map_names(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.assets.under("assets/maps").filter_map(|(file, _)| file.strip_suffix(".ron"))
    }

    /// A map or the tank specs, by id. The binary's stand in for any that the origin lacks.
    fn shipped(&self, id: &str) -> Result<Source, Error> {
        self.origin.text(id).unwrap_or_else(|| {
            let file = format!("{id}.ron");
            let bytes = self.assets.get(&format!("assets/{file}")).unwrap_or_default();
            Ok(Source::decode(file, bytes)?)
        })
    }

    fn maps(&self) -> Vec<(String, Shelf)> {
        let names = self.built_in_map_names().map(String::from).chain(self.origin.map_names());
        let mut maps: Vec<(String, Shelf)> =
            BTreeSet::from_iter(names).into_iter().map(|name| (name, Shelf::Shipped)).collect();
        for path in ron_files(&self.data_dir.maps_folder()) {
            let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
            // An edited copy of a built-in map keeps its name, and must not be hidden by it.
            let is_taken = maps.iter().any(|(known, _)| known.eq_ignore_ascii_case(&name));
            maps.push((if is_taken { format!("{name} (yours)") } else { name }, Shelf::File(path)));
        }
        maps
    }

    /// `map` is a path, or a name in any case, with or without `.ron`.
    pub fn map_source(&self, map: &Path) -> Result<Source, Error> {
        let is_path = map.components().count() > 1 || is_ron(map) && map.exists();
        if is_path {
            return Ok(Source::read(map)?);
        }
        let name = map.to_string_lossy().to_lowercase();
        let wanted = name.strip_suffix(".ron").unwrap_or(&name);
        match self.maps().into_iter().find(|(name, _)| name.to_lowercase() == wanted) {
            Some((name, Shelf::Shipped)) => self.shipped(&format!("maps/{name}")),
            Some((_, Shelf::File(path))) => Ok(Source::read(&path)?),
            None if map.is_file() => Ok(Source::read(map)?),
            None => {
                Err(Error::UnknownMap { name: map.display().to_string(), known: self.map_names() })
            }
        }
    }

    /// The built-in specs, unless a file is given.
    pub fn specs(&self, file: Option<&Path>) -> Result<Specs, Error> {
        Ok(Specs::parse(&self.specs_source(file)?)?)
    }

    pub(crate) fn specs_source(&self, file: Option<&Path>) -> Result<Source, Error> {
        file.map_or_else(|| self.shipped("tanks"), |file| Ok(Source::read(file)?))
    }

    pub fn stage(&self, map: &Path, tanks: Option<&Path>) -> Result<Stage, Error> {
        build(&self.map_source(map)?, &self.specs_source(tanks)?)
    }

    /// For a host to send. It is built here, so that a fault is blamed on the user's own file and the
    /// match's thread finds it ready.
    pub fn packed_stage(&self, map: &Path, tanks: Option<&Path>) -> Result<PackedStage, Error> {
        let (map, tanks) = (self.map_source(map)?, self.specs_source(tanks)?);
        let packed = PackedStage::new(&map, &tanks);
        self.stages.remember(packed.clone(), build(&map, &tanks)?);
        Ok(packed)
    }
}

fn build(map: &Source, tanks: &Source) -> Result<Stage, Error> {
    let specs = Arc::new(Specs::parse(tanks)?);
    Ok(Stage { arena: Arc::new(Arena::build(map)?), specs })
}
