//! Finds maps and tank specs: built in, in the data folder, or at a path.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use content::{Source, Specs};
use net::{PackedStage, Stages};
use sim::{Arena, Stage};

use crate::{Assets, DataDir, Error};

#[derive(Debug, Clone)]
pub struct Library {
    pub assets: Assets,
    pub data_dir: DataDir,
    pub(crate) stages: Stages,
}

enum Shelf {
    BuiltIn(&'static [u8]),
    File(PathBuf),
}

impl Library {
    pub fn new(assets: Assets, data_dir: DataDir) -> Self {
        Self { assets, data_dir, stages: Stages::default() }
    }

    /// The built-in maps, then those in the data folder.
    pub fn map_names(&self) -> Vec<String> {
        self.maps().into_iter().map(|(name, _)| name).collect()
    }

    pub fn built_in_map_names(&self) -> impl Iterator<Item = &'static str> {
        self.built_in_maps().map(|(name, _)| name)
    }

    fn built_in_maps(&self) -> impl Iterator<Item = (&'static str, &'static [u8])> {
        let files = self.assets.under("assets/maps");
        files.filter_map(|(file, bytes)| Some((file.strip_suffix(".ron")?, bytes)))
    }

    fn maps(&self) -> Vec<(String, Shelf)> {
        let mut maps: Vec<(String, Shelf)> = self
            .built_in_maps()
            .map(|(name, bytes)| (name.to_owned(), Shelf::BuiltIn(bytes)))
            .collect();
        let entries =
            std::fs::read_dir(self.data_dir.maps_folder()).into_iter().flatten().flatten();
        let mut files: Vec<PathBuf> =
            entries.map(|entry| entry.path()).filter(|path| is_ron(path)).collect();
        files.sort();
        for path in files {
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
            Some((name, Shelf::BuiltIn(bytes))) => {
                Ok(built_in_source(&format!("{name}.ron"), bytes))
            }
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

    fn specs_source(&self, file: Option<&Path>) -> Result<Source, Error> {
        let built_in = self.assets.get("assets/tanks.ron").unwrap_or_default();
        Ok(file.map_or_else(|| Ok(built_in_source("tanks.ron", built_in)), Source::read)?)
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

fn built_in_source(name: &str, bytes: &[u8]) -> Source {
    Source::new(name, &String::from_utf8_lossy(bytes))
}

fn is_ron(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("ron"))
}
