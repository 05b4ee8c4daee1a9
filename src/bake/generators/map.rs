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
        &Kind { name: "tank specs", version: 2, schedules: &[] }
    }

    fn id(&self, path: &str) -> Option<String> {
        (path == "tanks.ron").then(|| "tanks".into())
    }

    fn build(&self, asset: &Asset, context: &Context) -> Result<Made, Fault> {
        let source = asset.text()?;
        Specs::parse(&source)?;
        let text = context.put(source.text().as_bytes())?;
        Ok(Made::default().with_part(Part::MAIN, text).with_product(text))
    }
}

pub(super) struct Maps;

impl Generator for Maps {
    fn kind(&self) -> &'static Kind {
        &Kind { name: "map", version: 2, schedules: &[Occlude::KIND] }
    }

    fn id(&self, path: &str) -> Option<String> {
        stem(path, &["maps"], &["ron"])
    }

    fn build(&self, asset: &Asset, context: &Context) -> Result<Made, Fault> {
        let source = asset.text()?;
        let arena = Arena::build(&source)?;
        let ground = Ground::of(&arena);
        let name = Occlusion::part_for(Digest::of_value(&ground));
        let text = context.put(source.text().as_bytes())?;
        let mut made = Made::default()
            .with_part(Part::MAIN, text)
            .with_part(name, context.run_or_stale(OCCLUSION, &Occlude(ground))?)
            .with_product(text)
            .referring_to(drawn_with(&arena));
        made.swaps = arena.map.look.swaps;
        Ok(made)
    }
}

/// The ids of what the map names, and of the models of all that stands on it, before its swaps.
fn drawn_with(arena: &Arena) -> impl Iterator<Item = String> {
    let props = arena.props.iter().map(|prop| format!("{:?}", prop.kind));
    let pads = arena
        .sites
        .pads
        .iter()
        .flat_map(|pad| ["pad", "pickup"].map(|sort| format!("{sort}_{:?}", pad.kind)));
    let gates = arena.gates.iter().flat_map(|_| ["gate_post", "gate_leaf"]);
    let names = props.chain(pads).chain(gates.chain(["flag"]).map(String::from));
    let models = names.map(|name| format!("models/{}", name.to_lowercase()));
    models.chain(arena.map.references().map(String::from))
}

#[derive(Serialize)]
struct Occlude(Ground);

impl Task for Occlude {
    type Output = Blob;
    const KIND: &'static Kind =
        &Kind { name: "occlude ground", version: 2, schedules: &[Tile::KIND] };

    fn run(&self, context: &Context) -> Result<Blob, Fault> {
        context.put(&self.0.assemble(&context.run_all(&self.0.tiles)?).to_bytes())
    }
}

impl Task for Tile {
    type Output = Vec<u8>;
    const KIND: &'static Kind = &Kind { name: "occlude tile", version: 1, schedules: &[] };

    fn run(&self, _: &Context) -> Result<Vec<u8>, Fault> {
        Ok(self.openness())
    }
}
