//! A material as its author wrote it.

use content::{Colour, FileError, Source};
use serde::{Deserialize, Serialize};

use super::{
    Image,
    bricks::Bricks,
    cells::Cells,
    limits,
    noise::Noise,
    pattern::{Elements, Stripes},
    relief::{Contour, Relief},
    resample::Decal,
    scatter::Scatter,
};

const DEFAULT_SIDE: u32 = 2048;
const DEFAULT_TILE_M: f32 = 4.0;
/// What shows through a transparent picture.
const NEUTRAL: Colour = Colour::hex(0x85_85_80);

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Recipe {
    /// The recipe that this one paints over. It also gives the settings that are left out here.
    pub(super) like: Option<String>,
    pub(super) side: Option<u32>,
    pub(super) tile_m: Option<f32>,
    pub(super) metallic: Option<f32>,
    pub(super) seed: Option<u32>,
    /// `false` puts every mip in `base`.
    pub(super) stream: Option<bool>,
    pub(super) layers: Vec<Layer>,
    /// Painted last, even over the layers of a recipe that is like this one.
    pub(super) finish: Vec<Layer>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Layer {
    pub pattern: Pattern,
    /// Covers what the pattern leaves bare instead.
    pub invert: bool,
    pub warp: Option<Warp>,
    /// The layer shows only where all of these cover.
    pub only: Vec<Pattern>,
    /// A ramp of colours that the pattern picks from.
    pub paint: Vec<Colour>,
    /// A ramp that multiplies the colour beneath, where `#808080` changes nothing.
    pub glaze: Vec<Colour>,
    pub opacity: f32,
    pub roughness: Option<f32>,
    /// Flattens what is beneath to this height first.
    pub level_m: Option<f32>,
    pub height_m: f32,
    /// Layers with the same seed throw the same dice. Without one, its place in the list serves.
    pub seed: Option<u32>,
}

impl Default for Layer {
    fn default() -> Self {
        Self {
            pattern: Pattern::Fill,
            invert: false,
            warp: None,
            only: Vec::new(),
            paint: Vec::new(),
            glaze: Vec::new(),
            opacity: 1.0,
            roughness: None,
            level_m: None,
            height_m: 0.0,
            seed: None,
        }
    }
}

/// Bends a pattern by about `by_m`, in wobbles about `size_m` long.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Warp {
    pub by_m: f32,
    pub size_m: f32,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) enum Pattern {
    Fill,
    Noise(Noise),
    Cells(Cells),
    Bricks(Bricks),
    Stripes(Stripes),
    Scatter(Scatter),
    Picture(Decal),
    Relief(Relief),
    Hollows(Relief),
    Edges(Relief),
    Above(Contour),
    Below(Contour),
    Elements(Elements),
}

impl Recipe {
    pub(crate) fn parse(source: &Source) -> Result<Self, FileError> {
        // This lets authors write `Noise(..)` for `Noise((..))`. It shares line 1, so that no
        // line's number changes.
        const SINGLE_BRACKETS: &str = "#![enable(unwrap_variant_newtypes)] ";
        let header = if source.text().trim().is_empty() { "" } else { SINGLE_BRACKETS };
        let recipe = Source::new(source.name(), &format!("{header}{}", source.text())).parse()?;
        limits::check(&recipe, source)?;
        Ok(recipe)
    }

    /// A plain picture as a material. One that is far from square repeats to keep its shape.
    pub(crate) fn of_picture(id: &str, picture: &Image, tile_m: f32) -> Self {
        let (width, height) = (picture.width.max(1), picture.height.max(1));
        let times = |long: u32, short: u32| {
            ((long as f32 / short as f32).round() as u32).clamp(1, limits::MAX_REPEATS)
        };
        let repeats = (times(height, width), times(width, height));
        let decal = Decal { id: id.into(), repeats, size: None };
        let (least_m, most_m) = limits::TILE_M.into_inner();
        Self {
            side: Some(width.max(height).clamp(limits::MIN_SIDE, DEFAULT_SIDE).next_power_of_two()),
            tile_m: (!tile_m.is_nan()).then(|| tile_m.clamp(least_m, most_m)),
            layers: vec![
                Layer { paint: vec![NEUTRAL], roughness: Some(0.7), ..Layer::default() },
                Layer { pattern: Pattern::Picture(decal), ..Layer::default() },
            ],
            ..Self::default()
        }
    }

    pub(crate) fn like(&self) -> Option<&str> {
        self.like.as_deref()
    }

    /// The ids of the pictures that it paints with, sorted, each once.
    pub(crate) fn pictures(&self) -> Vec<String> {
        let patterns = self.all_layers().flat_map(|it| it.only.iter().chain([&it.pattern]));
        let mut ids: Vec<_> = patterns
            .filter_map(|pattern| match pattern {
                Pattern::Picture(decal) => Some(decal.id.clone()),
                _ => None,
            })
            .collect();
        ids.sort();
        ids.dedup();
        ids
    }

    /// This recipe painted over `parent`, which is like no other itself.
    pub(crate) fn over(&self, parent: &Self) -> Result<Self, String> {
        let whole = Self {
            like: None,
            side: self.side.or(parent.side),
            tile_m: self.tile_m.or(parent.tile_m),
            metallic: self.metallic.or(parent.metallic),
            seed: self.seed.or(parent.seed),
            stream: self.stream.or(parent.stream),
            layers: [&parent.layers[..], &self.layers].concat(),
            finish: [&parent.finish[..], &self.finish].concat(),
        };
        match limits::excess(&whole) {
            Some(cause) => Err(format!("with the recipe that it is like, it {cause}")),
            None => Ok(whole),
        }
    }

    pub(crate) fn side(&self) -> u32 {
        self.side.unwrap_or(DEFAULT_SIDE)
    }

    pub(crate) fn is_streamed(&self) -> bool {
        self.stream.unwrap_or(true)
    }

    pub(super) fn tile_m(&self) -> f32 {
        self.tile_m.unwrap_or(DEFAULT_TILE_M)
    }

    pub(super) fn metallic(&self) -> f32 {
        self.metallic.unwrap_or(0.0)
    }

    pub(super) fn all_layers(&self) -> impl Iterator<Item = &Layer> {
        self.layers.iter().chain(&self.finish)
    }
}
