mod imports;
mod recipes;
mod shipped;

use content::{
    Source,
    baked::{Lod, Model, Vertex},
};

use super::*;

fn parse(text: &str) -> Result<Recipe, String> {
    Recipe::parse(&Source::new("test.ron", text)).map_err(|error| error.to_string())
}

fn triangles(lod: &Lod) -> impl Iterator<Item = [&Vertex; 3]> {
    lod.surfaces.iter().flat_map(rest::triangles)
}

fn finest(model: &Model) -> impl Iterator<Item = &Vertex> {
    model.pieces[0].lods[0].surfaces.iter().flat_map(|surface| &surface.vertices)
}

fn is_sound(model: &Model) -> bool {
    Model::decode(&model.to_bytes()).as_ref() == Some(model)
}
