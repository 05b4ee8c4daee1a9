//! Materials and skins. The small mips are painted at once, and the large ones are postponed.

use std::collections::BTreeMap;

use content::baked::{Blob, Material, Part};
use serde::{Deserialize, Serialize};

use super::{
    is_recipe,
    picture::{self, Decode, Decoded},
    stem,
};
use crate::{
    engine::{Asset, Context, Fault, Generator, Kind, Made, Task, finisher},
    materials::{self, Cut, Image, Recipe, SmallSides},
};

const FOLDERS: &[&str] = &["materials", "skins"];
/// What a plain picture covers. A skin's is the length of a tank.
const TEXTURE_TILE_M: f32 = 4.0;
const SKIN_TILE_M: f32 = 6.0;

pub(super) struct Materials;

impl Generator for Materials {
    fn kind(&self) -> &'static Kind {
        &Kind {
            name: "material",
            version: 2,
            schedules: &[Decode::KIND, PaintSmall::KIND, PaintLarge::KIND],
        }
    }

    fn id(&self, path: &str) -> Option<String> {
        stem(path, FOLDERS, &["ron"]).or_else(|| stem(path, FOLDERS, picture::EXTENSIONS))
    }

    fn needs(&self, asset: &Asset) -> Result<Vec<String>, Fault> {
        if !is_recipe(asset) {
            return Ok(Vec::new());
        }
        let recipe = Recipe::parse(&asset.text()?)?;
        Ok(recipe.like().map(String::from).into_iter().chain(recipe.pictures()).collect())
    }

    fn build(&self, asset: &Asset, context: &Context) -> Result<Made, Fault> {
        let job = if is_recipe(asset) {
            Job::of_recipe(asset, context)?
        } else {
            let tile_m = if asset.id.starts_with("skins/") { SKIN_TILE_M } else { TEXTURE_TILE_M };
            Job::of_picture(asset.bytes, tile_m, context)?
        };
        let mut made = Made::default().with_product(context.put_value(&job)?);
        let (parts, large) = job.paint_small(context)?;
        made.parts = parts;
        match large {
            Some(large) if job.recipe.is_streamed() => return made.postponing(&large, context),
            Some(large) => made.parts.extend(context.run(&large)?),
            None => {}
        }
        Ok(made)
    }

    fn finish(&self, task: Blob, context: &Context) -> Result<Vec<Part>, Fault> {
        finisher::<PaintLarge>(task, context)
    }
}

/// Every part of a material that a model brings with it, named for `own`, such as `#0`.
pub(super) fn embedded(own: &str, file: &[u8], context: &Context) -> Result<Vec<Part>, Fault> {
    let (mut parts, large) = Job::of_picture(file, 1.0, context)?.paint_small(context)?;
    if let Some(large) = large {
        parts.extend(context.run(&large)?);
    }
    Ok(parts
        .into_iter()
        .map(|it| Part { name: Material::part_name(own, &it.name), ..it })
        .collect())
}

/// A recipe with all that it needs in it. Comments and layout are gone, so they rebuild nothing.
#[derive(Clone, Serialize, Deserialize)]
struct Job {
    recipe: Recipe,
    pictures: BTreeMap<String, Decoded>,
}

impl Job {
    fn of_recipe(asset: &Asset, context: &Context) -> Result<Self, Fault> {
        let source = asset.text()?;
        let recipe = Recipe::parse(&source)?;
        let mut pictures = BTreeMap::new();
        for id in recipe.pictures() {
            if !id.starts_with("images/") {
                return Err(format!("uses `{id}` as a picture, and those are in `images`").into());
            }
            pictures.insert(id.clone(), context.get_value(asset.product_of(&id)?)?);
        }
        let Some(like) = recipe.like() else { return Ok(Self { recipe, pictures }) };
        if !like.split_once('/').is_some_and(|(folder, _)| FOLDERS.contains(&folder)) {
            return Err(source.fault("like", "must be a material or a skin").into());
        }
        let parent: Self = context.get_value(asset.product_of(like)?)?;
        pictures.extend(parent.pictures);
        let recipe = recipe.over(&parent.recipe).map_err(|cause| source.fault("like", cause))?;
        Ok(Self { recipe, pictures })
    }

    fn of_picture(file: &[u8], tile_m: f32, context: &Context) -> Result<Self, Fault> {
        // No recipe can name it, and it does not change when the file is renamed.
        const ID: &str = "its own picture";
        let decoded = picture::decode(file, context)?;
        let recipe = Recipe::of_picture(ID, &decoded.load(context)?, tile_m);
        Ok(Self { recipe, pictures: [(ID.into(), decoded)].into() })
    }

    /// The parts that are quick to paint, and the task that paints the rest, if there are more.
    fn paint_small(&self, context: &Context) -> Result<(Vec<Part>, Option<PaintLarge>), Fault> {
        let (parts, small_sides) = context.run(&PaintSmall(self.clone()))?;
        let has_more = small_sides.iter().any(|&side| side < self.recipe.side());
        Ok((parts, has_more.then(|| PaintLarge(self.clone(), small_sides))))
    }

    fn load_pictures(&self, context: &Context) -> Result<BTreeMap<String, Image>, Fault> {
        self.pictures.iter().map(|(id, picture)| Ok((id.clone(), picture.load(context)?))).collect()
    }

    fn picture_bytes(&self) -> u64 {
        self.pictures.values().map(|picture| picture.bytes()).sum()
    }
}

#[derive(Serialize)]
pub(super) struct PaintSmall(Job);

impl Task for PaintSmall {
    type Output = (Vec<Part>, SmallSides);
    const KIND: &'static Kind = &Kind { name: "paint small mips", version: 2, schedules: &[] };

    fn memory_bytes(&self) -> u64 {
        (48 << 20) + self.0.picture_bytes()
    }

    fn run(&self, context: &Context) -> Result<Self::Output, Fault> {
        let small = materials::paint_small(&self.0.recipe, &self.0.load_pictures(context)?);
        let main = Part { name: Part::MAIN.into(), blob: context.put_value(&small.about)? };
        Ok(([vec![main], put_all(&small.parts, context)?].concat(), small.sides))
    }
}

#[derive(Serialize, Deserialize)]
pub(super) struct PaintLarge(Job, SmallSides);

impl Task for PaintLarge {
    type Output = Vec<Part>;
    const KIND: &'static Kind = &Kind { name: "paint large mips", version: 2, schedules: &[] };

    fn memory_bytes(&self) -> u64 {
        materials::memory_bytes(&self.0.recipe) + self.0.picture_bytes()
    }

    fn run(&self, context: &Context) -> Result<Vec<Part>, Fault> {
        let Self(job, small_sides) = self;
        let pictures = job.load_pictures(context)?;
        put_all(&materials::paint_large(&job.recipe, &pictures, *small_sides), context)
    }
}

fn put_all(cuts: &[Cut], context: &Context) -> Result<Vec<Part>, Fault> {
    cuts.iter()
        .map(|(name, bytes)| Ok(Part { name: name.clone(), blob: context.put(bytes)? }))
        .collect()
}
