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

    /// Says each thing once, and then nothing until a file is saved.
    pub fn look(&mut self, library: &Library, playing: &Stage) -> Option<Result<Edit, Error>> {
        let map = library.map_source(&self.map);
        let texts = map.and_then(|map| Ok([map, library.specs_source(self.tanks.as_deref())?]));
        let seen = Some(texts.as_ref().cloned().map_err(Error::to_string));
        (std::mem::replace(&mut self.seen, seen) != self.seen).then(|| edit(texts?, playing))
    }
}

#[derive(Debug, Clone)]
pub enum Edit {
    /// The files describe what is being played.
    None,
    /// It shares what has not changed.
    Stage(Stage),
}

fn edit([map, specs]: [Source; 2], playing: &Stage) -> Result<Edit, Error> {
    let (specs, is_same_map) = (Specs::parse(&specs)?, Map::parse(&map)? == playing.arena.map);
    if is_same_map && specs == *playing.specs {
        return Ok(Edit::None);
    }
    let arena = if is_same_map { playing.arena.clone() } else { Arc::new(Arena::build(&map)?) };
    Ok(Edit::Stage(Stage { arena, specs: Arc::new(specs) }))
}
