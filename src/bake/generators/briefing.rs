//! Briefings. The captions are shipped, and the film is postponed.

use content::{
    Source, Specs,
    baked::{Blob, Briefing, Part},
};
use serde::{Deserialize, Serialize};
use sim::{Arena, Stage};

use super::stem;
use crate::{
    briefings::{self, Flight, Recipe, Script},
    engine::{Asset, Context, Fault, Generator, Kind, Made, Task, finisher},
};

const SPECS: &str = "tanks";

pub(super) struct Briefings;

impl Generator for Briefings {
    fn kind(&self) -> &'static Kind {
        &Kind { name: "briefing", version: 1, schedules: &[Film::KIND] }
    }

    fn id(&self, path: &str) -> Option<String> {
        stem(path, &["briefings"], &["ron"])
    }

    fn needs(&self, asset: &Asset) -> Result<Vec<String>, Fault> {
        Ok(vec![map_of(asset), SPECS.into()])
    }

    fn build(&self, asset: &Asset, context: &Context) -> Result<Made, Fault> {
        let recipe = Recipe::parse(&asset.text()?)?;
        let film = Film {
            script: recipe.script(),
            map: asset.product_of(&map_of(asset))?,
            specs: asset.product_of(SPECS)?,
        };
        let main = context.put_value(&recipe.briefing())?;
        Made::default().with_part(Part::MAIN, main).postponing(&film, context)
    }

    fn finish(&self, task: Blob, context: &Context) -> Result<Vec<Part>, Fault> {
        finisher::<Film>(task, context)
    }
}

fn map_of(asset: &Asset) -> String {
    asset.id.replacen("briefings/", "maps/", 1)
}

#[derive(Serialize, Deserialize)]
struct Film {
    script: Script,
    /// The texts of both.
    map: Blob,
    specs: Blob,
}

impl Task for Film {
    type Output = Vec<Part>;
    /// A new replay format is a new output too.
    const KIND: &'static Kind =
        &Kind { name: "film briefing", version: 1000 * replay::FORMAT_VERSION + 1, schedules: &[] };

    fn memory_bytes(&self) -> u64 {
        128 << 20
    }

    fn run(&self, context: &Context) -> Result<Vec<Part>, Fault> {
        let stage = Stage {
            arena: Arena::build(&Source::decode("its map", &context.get(self.map)?)?)?.into(),
            specs: Specs::parse(&Source::decode(SPECS, &context.get(self.specs)?)?)?.into(),
        };
        let flight = Flight::over(&stage.arena, &self.script);
        let movie = briefings::record(&stage, &self.script, &flight)
            .map_err(|error| format!("cannot be recorded: {error}"))?;
        Ok(vec![
            Part { name: Briefing::MOVIE.into(), blob: context.put(&movie)? },
            Part { name: Briefing::PATH.into(), blob: context.put(flight.to_notes().as_bytes())? },
        ])
    }
}
