//! Models, from recipes and from glTF files. Occlusion is traced from the geometry alone, so a new
//! tint or material costs no tracing.

use std::collections::{BTreeMap, BTreeSet};

use content::{
    Class,
    baked::{Blob, Model, Part, Surface},
};
use serde::Serialize;

use super::{
    OCCLUSION, is_recipe,
    material::{self, PaintLarge, PaintSmall},
    picture::Decode,
    stem,
};
use crate::{
    engine::{Asset, Context, Fault, Generator, Kind, Made, Task},
    models::{self, Geometry, Recipe, Shading},
};

/// Recipes that only other recipes use. Nothing is baked for them.
const PARTS: &str = "models/parts/";

pub(super) struct Models;

impl Generator for Models {
    fn kind(&self) -> &'static Kind {
        &Kind {
            name: "model",
            version: 2,
            schedules: &[
                Sculpt::KIND,
                Import::KIND,
                Trace::KIND,
                Decode::KIND,
                PaintSmall::KIND,
                PaintLarge::KIND,
            ],
        }
    }

    fn id(&self, path: &str) -> Option<String> {
        stem(path, &["models"], &["ron", "glb", "gltf"])
    }

    fn needs(&self, asset: &Asset) -> Result<Vec<String>, Fault> {
        if is_recipe(asset) {
            return Ok(Recipe::parse(&asset.text()?)?.uses());
        }
        Ok(models::gltf_files(asset.bytes)?.iter().map(|file| beside(asset, file)).collect())
    }

    fn build(&self, asset: &Asset, context: &Context) -> Result<Made, Fault> {
        let mut made = Made::default();
        let unshaded = if is_recipe(asset) {
            let recipe = flattened(asset, context)?;
            made.product = Some(context.put_value(&recipe)?);
            if asset.id.starts_with(PARTS) {
                return Ok(made);
            }
            context.run(&Sculpt(recipe))?
        } else {
            let attached =
                |file: String| Ok((file.clone(), asset.product_of(&beside(asset, &file))?));
            let files = models::gltf_files(asset.bytes)?.into_iter().map(attached);
            let import = Import {
                files: files.collect::<Result<_, Fault>>()?,
                gltf: context.put(asset.bytes)?,
            };
            let (model, pictures) = context.run(&import)?;
            for (index, &picture) in pictures.iter().enumerate() {
                made.parts.extend(material::embedded(
                    &format!("#{index}"),
                    &context.get(picture)?,
                    context,
                )?);
            }
            model
        };

        let mut model: Model = context.get_value(unshaded)?;
        check_fit(asset.id, &model, context);
        let trace = Trace(context.put_value(&Geometry::of(&model))?);
        models::shade(
            &mut model,
            &context.get_value::<Shading>(context.run_or_stale(OCCLUSION, &trace)?)?,
        );
        let materials = materials_of(&model).filter(|id| id.contains('/')).map(String::from);
        Ok(made.referring_to(materials).with_part(Part::MAIN, context.put(&model.to_bytes())?))
    }
}

/// Warns of what would bake, and then be a placeholder in the game.
fn check_fit(id: &str, model: &Model, context: &Context) {
    let is_tank = Class::ALL.iter().any(|class| id.strip_prefix("models/") == Some(class.id()));
    let wanted: &[&str] = if is_tank { &["hull", "track", "turret", "barrel"] } else { &["body"] };
    let missing = Vec::from_iter(wanted.iter().copied().filter(|name| model.piece(name).is_none()));
    if !missing.is_empty() {
        context.warn(format!("lacks pieces that the game looks for: {}", missing.join(", ")));
    }
    let is_material = |id: &&str| {
        *id == Surface::SKIN || ["materials/", "skins/", "#"].iter().any(|it| id.starts_with(it))
    };
    for id in BTreeSet::from_iter(materials_of(model).filter(|id| !is_material(id))) {
        context.warn(format!("is painted with `{id}`, which is no material"));
    }
}

fn materials_of(model: &Model) -> impl Iterator<Item = &str> {
    let surfaces = model.pieces.iter().flat_map(|piece| &piece.lods).flat_map(|lod| &lod.surfaces);
    surfaces.map(|surface| surface.material.as_str())
}

fn flattened(asset: &Asset, context: &Context) -> Result<Recipe, Fault> {
    let recipe = Recipe::parse(&asset.text()?)?;
    let mut parts = BTreeMap::new();
    for id in recipe.uses() {
        if !id.starts_with("models/") || Attachments.id(&id).is_some() {
            return Err(format!("uses `{id}` as a part, and that is no model's recipe").into());
        }
        parts.insert(id.clone(), context.get_value(asset.product_of(&id)?)?);
    }
    Ok(recipe.with_parts(&parts)?)
}

/// The id of a file that a glTF names.
fn beside(asset: &Asset, file: &str) -> String {
    format!("{}/{file}", asset.path.rsplit_once('/').map_or("", |(folder, _)| folder))
}

/// The buffers and pictures beside a .gltf file. Their ids keep their extensions.
pub(super) struct Attachments;

impl Generator for Attachments {
    fn kind(&self) -> &'static Kind {
        &Kind { name: "attachment", version: 1, schedules: &[] }
    }

    fn id(&self, path: &str) -> Option<String> {
        stem(path, &["models"], &["bin", "png", "jpg", "jpeg"]).map(|_| path.into())
    }

    fn build(&self, asset: &Asset, context: &Context) -> Result<Made, Fault> {
        Ok(Made::default().with_product(context.put(asset.bytes)?))
    }
}

#[derive(Serialize)]
struct Sculpt(Recipe);

impl Task for Sculpt {
    type Output = Blob;
    const KIND: &'static Kind = &Kind { name: "sculpt", version: 1, schedules: &[] };

    fn memory_bytes(&self) -> u64 {
        64 << 20
    }

    fn run(&self, context: &Context) -> Result<Blob, Fault> {
        context.put_value(&models::sculpt(&self.0)?)
    }
}

#[derive(Serialize)]
struct Import {
    gltf: Blob,
    files: BTreeMap<String, Blob>,
}

impl Task for Import {
    /// The model, and the files of its pictures.
    type Output = (Blob, Vec<Blob>);
    const KIND: &'static Kind = &Kind { name: "import glTF", version: 1, schedules: &[] };

    fn memory_bytes(&self) -> u64 {
        (256 << 20)
            + self.files.values().chain([&self.gltf]).map(|file| file.bytes * 2).sum::<u64>()
    }

    fn run(&self, context: &Context) -> Result<Self::Output, Fault> {
        let files = self.files.iter().map(|(name, &file)| Ok((name.clone(), context.get(file)?)));
        let imported =
            models::import_gltf(&context.get(self.gltf)?, &files.collect::<Result<_, Fault>>()?)?;
        imported.warnings.into_iter().for_each(|warning| context.warn(warning));
        let pictures = imported.pictures.iter().map(|picture| context.put(picture));
        Ok((context.put_value(&imported.model)?, pictures.collect::<Result<_, _>>()?))
    }
}

#[derive(Serialize)]
struct Trace(Blob);

impl Task for Trace {
    type Output = Blob;
    const KIND: &'static Kind = &Kind { name: "trace occlusion", version: 1, schedules: &[] };

    fn memory_bytes(&self) -> u64 {
        self.0.bytes * 8
    }

    fn run(&self, context: &Context) -> Result<Blob, Fault> {
        context.put_value(&models::trace(&context.get_value(self.0)?))
    }
}
