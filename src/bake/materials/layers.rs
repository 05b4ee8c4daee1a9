//! Paints a recipe's layers on a canvas, one after another.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::{
    Image,
    canvas::{Canvas, Plane, Row, Scale, mix},
    dice::Dice,
    light::Ramp,
    noise::{Fractal, Noise},
    pattern::Strip,
    recipe::{Layer, Pattern, Recipe, Warp},
    scatter,
};

pub(super) fn paint(recipe: &Recipe, pictures: &BTreeMap<String, Image>, side: u32) -> Canvas {
    let mut canvas = Canvas::new(Scale { side: side as usize, tile_m: recipe.tile_m() });
    let dice = Dice(recipe.seed.unwrap_or(0));
    for (list, layers) in [(1, &recipe.layers), (2, &recipe.finish)] {
        for (index, layer) in (0..).zip(layers) {
            let dice = layer.seed.map_or(dice.of(list).of(index), |seed| dice.of(0).of(seed));
            let mask = mask(layer, &canvas, pictures, dice);
            match &layer.pattern {
                Pattern::Scatter(it) => scatter::paint(it, layer, mask.as_ref(), dice, &mut canvas),
                _ => paint_field(layer, mask.as_ref(), pictures, dice, &mut canvas),
            }
        }
    }
    canvas
}

/// Where all of the layer's `only` patterns cover. `None` is everywhere.
fn mask(
    layer: &Layer,
    canvas: &Canvas,
    pictures: &BTreeMap<String, Image>,
    dice: Dice,
) -> Option<Plane> {
    let (scale, mut mask) = (canvas.scale, None);
    for (index, pattern) in (1000..).zip(&layer.only) {
        let field = pattern.field(canvas, pictures, false, dice.of(index));
        let plane = mask.get_or_insert_with(|| Plane::from_rows(scale, |_, row| row.fill(1.0)));
        plane.rows_mut().enumerate().for_each_init(
            || Strip::new(scale),
            |strip, (y, row)| {
                strip.v.fill(scale.middle(y));
                field.fill(y, &canvas.rows[y], strip);
                multiply(row, &strip.cover);
            },
        );
    }
    mask
}

fn paint_field(
    layer: &Layer,
    mask: Option<&Plane>,
    pictures: &BTreeMap<String, Image>,
    dice: Dice,
    canvas: &mut Canvas,
) {
    let scale = canvas.scale;
    let field = layer.pattern.field(canvas, pictures, layer.warp.is_some(), dice);
    let bend = layer.warp.map(|warp| Bend::new(warp, scale, dice.of(2000)));
    let (paint, glaze) = (Ramp::of_paint(&layer.paint), Ramp::of_glaze(&layer.glaze));
    canvas.rows.par_iter_mut().enumerate().for_each_init(
        || Strip::new(scale),
        |strip, (y, row)| {
            match &bend {
                Some(bend) => bend.place(y, strip),
                None => strip.v.fill(scale.middle(y)),
            }
            field.fill(y, row, strip);
            if layer.invert {
                strip.cover.iter_mut().for_each(|cover| *cover = 1.0 - *cover);
                strip.relief.fill(1.0);
            }
            if let Some(mask) = mask {
                multiply(&mut strip.cover, mask.row(y as i32));
            }
            shape(layer, strip, row);
            colour(layer, paint.as_ref(), glaze.as_ref(), strip, row);
        },
    );
}

/// Everything that a layer does to a row but colour it.
fn shape(layer: &Layer, strip: &Strip, row: &mut Row) {
    let toward = |channel: &mut [f32], to: f32, strength: f32| {
        for (value, cover) in channel.iter_mut().zip(&strip.cover) {
            *value = mix(*value, to, cover * strength);
        }
    };
    if let Some(roughness) = layer.roughness {
        toward(&mut row.roughness, roughness, layer.opacity);
    }
    if let Some(level_m) = layer.level_m {
        toward(&mut row.height_m, level_m, 1.0);
    }
    if layer.height_m != 0.0 {
        for ((height_m, cover), relief) in
            row.height_m.iter_mut().zip(&strip.cover).zip(&strip.relief)
        {
            *height_m += layer.height_m * cover * relief;
        }
    }
    let has_elements = matches!(layer.pattern, Pattern::Cells(_) | Pattern::Bricks(_));
    if has_elements && !layer.paint.is_empty() && !layer.invert {
        for ((element, &cover), &new) in
            row.element.iter_mut().zip(&strip.cover).zip(&strip.element)
        {
            *element = if cover > 0.0 { new } else { *element };
        }
    }
}

fn colour(
    layer: &Layer,
    paint: Option<&Ramp>,
    glaze: Option<&Ramp>,
    strip: &mut Strip,
    row: &mut Row,
) {
    match paint.or(glaze) {
        Some(ramp) => {
            strip.colour.iter_mut().zip(&strip.pick).for_each(|(it, &pick)| *it = ramp.at(pick));
        }
        // A picture brings its own colours.
        None if matches!(layer.pattern, Pattern::Picture(_)) => {}
        None => return,
    }
    let (opacity, is_glaze) = (layer.opacity, glaze.is_some());
    let [red, green, blue] = &mut row.colour;
    let texels = red.iter_mut().zip(green).zip(blue);
    for (((red, green), blue), (new, cover)) in texels.zip(strip.colour.iter().zip(&strip.cover)) {
        for (old, &new) in [red, green, blue].into_iter().zip(new) {
            *old = mix(*old, if is_glaze { *old * new } else { new }, cover * opacity);
        }
    }
}

fn multiply(values: &mut [f32], factors: &[f32]) {
    values.iter_mut().zip(factors).for_each(|(value, factor)| *value *= factor);
}

/// A [`Warp`] made ready for one canvas.
struct Bend {
    scale: Scale,
    by_tiles: f32,
    noises: [Fractal; 2],
}

impl Bend {
    fn new(warp: Warp, scale: Scale, dice: Dice) -> Self {
        let noise = Noise { size_m: warp.size_m, octaves: 3, grit: 0.35, ..Noise::default() };
        let noises = [0, 1].map(|axis| Fractal::new(&noise, scale, dice.of(axis)));
        Self { scale, by_tiles: 0.5 * warp.by_m / scale.tile_m, noises }
    }

    fn place(&self, y: usize, strip: &mut Strip) {
        self.noises[0].row(y, &mut strip.u);
        self.noises[1].row(y, &mut strip.v);
        let moved = |from: f32, noise: f32| {
            let to = from + (noise * self.by_tiles).clamp(-0.9, 0.9);
            to + f32::from(to < 0.0) - f32::from(to >= 1.0)
        };
        let (texel, v) = (1.0 / self.scale.side as f32, self.scale.middle(y));
        (0..)
            .zip(&mut strip.u)
            .for_each(|(x, u): (i32, _)| *u = moved((x as f32 + 0.5) * texel, *u));
        strip.v.iter_mut().for_each(|noise| *noise = moved(v, *noise));
    }
}
