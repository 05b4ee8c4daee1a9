//! Notices edits to the map and the tank specs of a solo match.

use std::{path::PathBuf, sync::Arc};

use content::{Map, Source, Specs};
use sim::{Arena, Stage};

use crate::{Choices, Error, Library};

#[derive(Debug, Clone)]
pub struct StageWatch {
    map: PathBuf,
    tanks: Option<PathBuf>,
    /// The two texts at the last look, or why they could not be read.
    seen: Option<Result<[Source; 2], String>>,
}

impl StageWatch {
    pub fn new(choices: &Choices) -> Self {
        Self { map: choices.map.clone(), tanks: choices.tanks.clone(), seen: None }
    }

    /// The stage that the files now describe, if it is not `playing`. It shares what has not changed.
    /// A fault is given once, and not again until a file is saved.
    pub fn look(&mut self, library: &Library, playing: &Stage) -> Result<Option<Stage>, Error> {
        let map = library.map_source(&self.map);
        let texts = map.and_then(|map| Ok([map, library.specs_source(self.tanks.as_deref())?]));
        let seen = Some(texts.as_ref().cloned().map_err(Error::to_string));
        if std::mem::replace(&mut self.seen, seen) == self.seen {
            return Ok(None);
        }
        let [map, specs] = texts?;
        let (specs, is_same_map) = (Specs::parse(&specs)?, Map::parse(&map)? == playing.arena.map);
        if is_same_map && specs == *playing.specs {
            return Ok(None);
        }
        let arena = if is_same_map { playing.arena.clone() } else { Arc::new(Arena::build(&map)?) };
        Ok(Some(Stage { arena, specs: Arc::new(specs) }))
    }
}
