//! Strews stamps over a tile, singly or in bunches, and paints them in bands of rows.

use glam::Vec2;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    canvas::{Canvas, Plane, Scale, fraction, mix},
    dice::Dice,
    light::Ramp,
    noise::{Fractal, Noise},
    recipe::Layer,
    shapes::Shape,
    stamp::{Brush, Stamp},
};

const BAND_ROWS: usize = 64;
/// A shadow's reach, as a share of its stamp's width.
const SHADOW_REACH: f32 = 0.4;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Scatter {
    pub shape: Shape,
    /// Of bunches, before the layer's `only` thins them out.
    pub count: u32,
    /// Sets them in columns and rows instead, each at `shift` within its square.
    pub grid: Option<(u32, u32)>,
    pub shift: (f32, f32),
    /// The length and width of the largest.
    pub size_m: (f32, f32),
    /// How much smaller the smallest is.
    pub vary: f32,
    /// Where they point, turning from down the tile toward the right, and the range round that.
    pub angle_deg: f32,
    pub spread_deg: f32,
    /// Neighbours point alike, in swirls of about this size.
    pub swirl_m: Option<f32>,
    pub bend: f32,
    /// Stamps in a bunch, which fan out from within `huddle_m` of its middle or along a stem.
    pub bunch: u32,
    pub fan_deg: f32,
    pub huddle_m: f32,
    pub stem_m: f32,
    /// How dark it is round each stamp.
    pub shadow: f32,
    /// How much darker the first, and so the lowest, are.
    pub depth: f32,
}

impl Default for Scatter {
    fn default() -> Self {
        Self {
            shape: Shape::Pebble,
            count: 100,
            grid: None,
            shift: (0.5, 0.5),
            size_m: (0.1, 0.08),
            vary: 0.5,
            angle_deg: 0.0,
            spread_deg: 360.0,
            swirl_m: None,
            bend: 0.0,
            bunch: 1,
            fan_deg: 360.0,
            huddle_m: 0.0,
            stem_m: 0.0,
            shadow: 0.0,
            depth: 0.0,
        }
    }
}

impl Scatter {
    fn bunch_count(&self) -> u32 {
        self.grid.map_or(self.count, |(columns, rows)| columns * rows)
    }

    pub(super) fn stamp_count(&self) -> u32 {
        self.bunch_count() * self.bunch
    }

    /// The box that holds the largest stamp with its bend and its shadow.
    fn box_m(&self) -> Vec2 {
        let (length_m, width_m) = self.size_m;
        let shadow_m = if self.shadow > 0.0 { SHADOW_REACH * width_m.min(length_m) } else { 0.0 };
        Vec2::new(length_m, width_m + self.bend * length_m) + 2.0 * shadow_m
    }

    pub(super) fn span_m(&self) -> f32 {
        self.box_m().max_element()
    }

    /// How many times over its stamps' boxes cover the tile, which is what painting them costs.
    pub(super) fn coats(&self, tile_m: f32) -> f32 {
        const MARGIN_TILES: f32 = 0.004;
        self.stamp_count() as f32 * (self.box_m() / tile_m + MARGIN_TILES).element_product()
    }

    /// In tiles. Without a grid, it is a low-discrepancy sequence shaken a little: even enough to
    /// leave no landmark, and loose enough to show no rows.
    fn place(&self, index: u32, start: Dice, dice: &mut Dice) -> Vec2 {
        if let Some((columns, rows)) = self.grid {
            let square = Vec2::new((index % columns) as f32, (index / columns) as f32);
            return (square + Vec2::from(self.shift)) / Vec2::new(columns as f32, rows as f32);
        }
        let even = [(0, 0xc13f_a9a9_u32), (1, 0x91e1_0da5)].map(|(axis, step)| {
            start.of(axis).0.wrapping_add(index.wrapping_mul(step)) as f32 / u32::MAX as f32
        });
        let shake = Vec2::new(dice.signed(), dice.signed()) * 0.55 / (self.count as f32).sqrt();
        (Vec2::from(even) + shake).map(fraction)
    }

    /// One stamp's root in metres from the middle of its bunch, its heading and its size.
    fn member(&self, index: u32, heading_deg: f32, dice: &mut Dice) -> (Vec2, Vec2, f32) {
        if self.bunch == 1 {
            return (Vec2::ZERO, heading(heading_deg), 1.0);
        }
        let along = (index as f32 + 0.5 + self.vary * dice.signed()) / self.bunch as f32;
        let size = 1.0 - 0.7 * self.vary * dice.share();
        let huddle_m = self.huddle_m * dice.share();
        if self.stem_m > 0.0 {
            let side = if index.is_multiple_of(2) { 0.5 } else { -0.5 };
            let way = heading(heading_deg + side * self.fan_deg * (1.0 - 0.8 * along * along));
            let root_m = heading(heading_deg) * self.stem_m * along + way * huddle_m;
            return (root_m, way, size * (1.0 - 0.3 * along));
        }
        // Out of order, so that a bunch does not overlap itself like a turbine.
        let along = if self.vary > 0.0 {
            fraction(0.618 * index as f32 + 0.1 * dice.share())
        } else {
            along
        };
        let way = heading(heading_deg + self.fan_deg * (along - 0.5));
        // Roots stray sideways too, or a tuft would look like a palm's frond.
        (way * huddle_m + way.perp() * 0.8 * self.huddle_m * dice.signed(), way, size)
    }

    fn stamps(
        &self,
        layer: &Layer,
        mask: Option<&Plane>,
        dice: Dice,
        canvas: &Canvas,
    ) -> Vec<Stamp> {
        let Scale { side, tile_m } = canvas.scale;
        let texels_a_metre = side as f32 / tile_m;
        let ramp = Ramp::of_paint(&layer.paint).or_else(|| Ramp::of_glaze(&layer.glaze));
        let swirls = self.swirl_m.map(|size_m| swirls(size_m, tile_m, dice.of(u32::MAX)));
        let mut stamps = Vec::new();
        for index in 0..self.bunch_count() {
            let mut own = dice.of(index + 2);
            let middle = self.place(index, dice, &mut own);
            let luck = own.share();
            if mask.is_some_and(|mask| mask.at(middle.x, middle.y) <= luck) {
                continue;
            }
            let turn = own.signed();
            let turn =
                swirls.as_ref().map_or(turn, |it| 0.6 * it.at(middle.x, middle.y) + 0.1 * turn);
            let heading_deg = self.angle_deg + 0.5 * self.spread_deg * turn;
            let (bunch_size, bunch_pick) = (1.0 - self.vary * own.share(), own.share());
            let order = (index + 1) as f32 / self.bunch_count() as f32;
            let ground_m = layer.level_m.unwrap_or_else(|| ground_m(canvas, middle));
            let kinship = if self.bunch == 1 { 0.0 } else { 0.35 };
            for member in 0..self.bunch {
                let (root_m, way, size) = self.member(member, heading_deg, &mut own);
                let size = size * bunch_size;
                let half = Vec2::from(self.size_m) * size * texels_a_metre / 2.0;
                let from_root = if self.shape.has_root() { way * half.x } else { Vec2::ZERO };
                let at = middle + (root_m * bunch_size / tile_m).map(fraction);
                let pick = mix(bunch_pick, own.share(), kinship);
                let light = 1.0 - self.depth * (1.0 - order);
                stamps.push(Stamp {
                    middle: at * side as f32 + from_root,
                    way,
                    half,
                    bend: self.bend * half.x * own.signed(),
                    shadow: if self.shadow > 0.0 {
                        2.0 * SHADOW_REACH * half.min_element()
                    } else {
                        0.0
                    },
                    colour: ramp.as_ref().map_or([1.0; 3], |it| it.at(pick).map(|it| it * light)),
                    ground_m: ground_m + layer.height_m * self.depth * order,
                    height_m: layer.height_m * size,
                    variant: own.of(1).0 as u8,
                });
            }
        }
        stamps
    }
}

fn heading(angle_deg: f32) -> Vec2 {
    libm::sincosf(angle_deg.to_radians()).into()
}

/// Of one fineness on every canvas, so that stamps point the same way on all.
fn swirls(size_m: f32, tile_m: f32, dice: Dice) -> Plane {
    let scale = Scale { side: 64, tile_m };
    let noise = Fractal::new(&Noise { size_m, octaves: 1, ..Noise::default() }, scale, dice);
    Plane::from_rows(scale, |y, row| noise.row(y, row))
}

/// The height round a place, from samples that fall alike on a canvas of any size.
fn ground_m(canvas: &Canvas, at: Vec2) -> f32 {
    let scale = canvas.scale;
    let height_m = |step: Vec2| {
        let texel = ((at + 1.0 + step * 0.002) * scale.side as f32).as_ivec2();
        canvas.rows[scale.wrap(texel.y)].height_m[scale.wrap(texel.x)]
    };
    [Vec2::X, Vec2::Y, -Vec2::X, -Vec2::Y].map(height_m).iter().sum::<f32>() / 4.0
}

pub(super) fn paint(
    scatter: &Scatter,
    layer: &Layer,
    mask: Option<&Plane>,
    dice: Dice,
    canvas: &mut Canvas,
) {
    let scale = canvas.scale;
    let stamps = scatter.stamps(layer, mask, dice, canvas);
    let brush = Brush::new(scatter, layer, scale, dice);
    // For each band, the stamps that reach it, and its first row as each of them counts rows.
    let mut bands = vec![Vec::new(); scale.side / BAND_ROWS];
    let band_count = bands.len() as i32;
    for (index, stamp) in (0_u32..).zip(&stamps) {
        let (first, last) = stamp.rows().into_inner();
        for band in first.div_euclid(BAND_ROWS as i32)..=last.div_euclid(BAND_ROWS as i32) {
            bands[band.rem_euclid(band_count) as usize].push((index, band * BAND_ROWS as i32));
        }
    }
    canvas.rows.par_chunks_mut(BAND_ROWS).zip(bands).for_each(|(rows, band)| {
        for (index, first_row) in band {
            brush.paint(&stamps[index as usize], first_row, rows);
        }
    });
}
