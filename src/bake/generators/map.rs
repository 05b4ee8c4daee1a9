//! Maps and tank specs. Their main part is their text, checked: the rules need nothing baked.

use content::{
    Specs,
    baked::{Blob, Digest, Occlusion, Part},
};
use serde::Serialize;
use sim::Arena;

use super::{OCCLUSION, stem};
use crate::{
    engine::{Asset, Context, Fault, Generator, Kind, Made, Task},
    occlusion::{Ground, Tile},
};

pub(super) struct TankSpecs;

impl Generator for TankSpecs {
    fn kind(&self) -> &'static Kind {
        &Kind { name: "tank specs", version: 1, schedules: &[] }
    }

    fn id(&self, path: &str) -> Option<String> {
        (path == "tanks.ron").then(|| "tanks".into())
    }

    fn build(&self, asset: &Asset, context: &Context) -> Result<Made, Fault> {
        let source = asset.text()?;
        Specs::parse(&source)?;
        Ok(Made::default().with_part(Part::MAIN, context.put(source.text().as_bytes())?))
    }
}

pub(super) struct Maps;

impl Generator for Maps {
    fn kind(&self) -> &'static Kind {
        &Kind { name: "map", version: 1, schedules: &[Occlude::KIND] }
    }

    fn id(&self, path: &str) -> Option<String> {
        stem(path, &["maps"], &["ron"])
    }

    fn build(&self, asset: &Asset, context: &Context) -> Result<Made, Fault> {
        let source = asset.text()?;
        let arena = Arena::build(&source)?;
        let ground = Ground::of(&arena);
        let name = Occlusion::part_for(Digest::of_value(&ground));
        Ok(Made::default()
            .with_part(Part::MAIN, context.put(source.text().as_bytes())?)
            .with_part(name, context.run_or_stale(OCCLUSION, &Occlude(ground))?)
            .referring_to(arena.map.references().map(String::from)))
    }
}

#[derive(Serialize)]
struct Occlude(Ground);

impl Task for Occlude {
    type Output = Blob;
    const KIND: &'static Kind =
        &Kind { name: "occlude ground", version: 1, schedules: &[Tile::KIND] };

    fn run(&self, context: &Context) -> Result<Blob, Fault> {
        context.put_value(&self.0.assemble(&context.run_all(&self.0.tiles)?))
    }
}

impl Task for Tile {
    type Output = Vec<u8>;
    const KIND: &'static Kind = &Kind { name: "occlude tile", version: 1, schedules: &[] };

    fn run(&self, _: &Context) -> Result<Vec<u8>, Fault> {
        Ok(self.openness())
    }
}
