//! Draws one blade, leaf, stone or stain. Lengths are in texels, and four are drawn at a time.

use std::{f32::consts::TAU, ops::RangeInclusive};

use glam::{Vec2, Vec4};
use serde::{Deserialize, Serialize};

use super::{
    canvas::{Row, Scale},
    dice::Dice,
    recipe::Layer,
    scatter::Scatter,
};

const OUTLINES: usize = 32;
const SIDES: usize = 7;
/// Anything smaller is drawn this large and fainter, so that it cannot fall between texels.
const LEAST_RADIUS: f32 = 0.6;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) enum Shape {
    /// Tapers from a dark root to a light tip.
    Blade,
    /// Pointed, and folded along its rib.
    Leaf,
    /// A dome.
    Pebble,
    /// Angular, with facets and a flat top.
    Stone,
    /// A flat polygon with few sides.
    Shard,
    /// A flat ellipse.
    Spot,
    /// An ellipse that fades to its edge.
    Smudge,
    /// A line that tapers to both ends.
    Scratch,
    /// A stain that fades as it runs.
    Streak,
}

impl Shape {
    /// Whether it grows from its place, rather than lying centred on it.
    pub(super) fn has_root(self) -> bool {
        matches!(self, Self::Blade | Self::Leaf | Self::Streak)
    }

    /// Whether it lies on the surface and hides its relief, rather than marking it.
    fn is_solid(self) -> bool {
        matches!(self, Self::Blade | Self::Leaf | Self::Pebble | Self::Stone)
    }
}

pub(super) struct Stamp {
    pub middle: Vec2,
    pub way: Vec2,
    /// Half its length and half its width.
    pub half: Vec2,
    /// How far aside its tip is bent.
    pub bend: f32,
    /// How far its shadow reaches.
    pub shadow: f32,
    pub colour: [f32; 3],
    pub ground_m: f32,
    pub height_m: f32,
    pub variant: u8,
}

impl Stamp {
    /// The middle and the half-size of the box that it can touch, along and across its way.
    fn bounds(&self) -> (Vec2, Vec2) {
        let half = self.half + Vec2::new(0.0, self.bend.abs() / 2.0) + self.shadow.max(0.5) + 0.5;
        (self.middle + self.way.perp() * self.bend / 2.0, half)
    }

    pub(super) fn rows(&self) -> RangeInclusive<i32> {
        let (middle, half) = self.bounds();
        let reach = self.way.y.abs() * half.x + self.way.x.abs() * half.y;
        floor(middle.y - reach + 0.5)..=floor(middle.y + reach - 0.5)
    }
}

/// Four texels of a stamp.
struct Touch {
    cover: Vec4,
    /// How far beyond its edge they are.
    outside: Vec4,
    relief: Vec4,
    /// Multiplies its colour.
    tone: Vec4,
}

/// What the stamps of one layer share.
pub(super) struct Brush<'a> {
    layer: &'a Layer,
    shape: Shape,
    shadow: f32,
    scale: Scale,
    /// Polygons within the unit circle: each side's normal over its distance, and its tone.
    outlines: [[(Vec2, f32); SIDES]; OUTLINES],
}

impl<'a> Brush<'a> {
    pub(super) fn new(scatter: &Scatter, layer: &'a Layer, scale: Scale, mut dice: Dice) -> Self {
        let (sides, near) = if scatter.shape == Shape::Shard { (4, 0.5) } else { (SIDES, 0.8) };
        let outlines = std::array::from_fn(|_| {
            let start = dice.share();
            std::array::from_fn(|side| {
                let turn = start + (side as f32 + 0.3 * dice.signed()) / sides as f32;
                let normal = Vec2::from(libm::sincosf(TAU * turn)) * f32::from(side < sides);
                (normal / (near * (1.0 - 0.25 * dice.share())), 0.82 + 0.16 * dice.signed())
            })
        });
        Self { layer, shape: scatter.shape, shadow: scatter.shadow, scale, outlines }
    }

    /// `rows` begin at `first_row`, as the stamp counts them.
    pub(super) fn paint(&self, stamp: &Stamp, first_row: i32, rows: &mut [Row]) {
        let outline = &self.outlines[usize::from(stamp.variant) % OUTLINES];
        let radii = stamp.half.max(Vec2::splat(LEAST_RADIUS));
        // A soft edge adds a twelfth of a texel's area to each radius squared.
        let weight = stamp.half.element_product() / (radii.element_product() + 1.0 / 12.0);
        match self.shape {
            Shape::Blade | Shape::Leaf | Shape::Scratch | Shape::Streak => {
                self.sweep(stamp, 1.0, first_row, rows, |x, y| slender(self.shape, stamp, x, y));
            }
            Shape::Pebble | Shape::Spot | Shape::Smudge => {
                self.sweep(stamp, weight, first_row, rows, |x, y| round(self.shape, radii, x, y));
            }
            Shape::Stone | Shape::Shard => {
                let touch = |x, y| angular(self.shape, outline, radii, x, y);
                self.sweep(stamp, weight, first_row, rows, touch);
            }
        }
    }

    /// Visits the texels in the stamp's box. `touch` is told how far along and across they are.
    fn sweep(
        &self,
        stamp: &Stamp,
        weight: f32,
        first_row: i32,
        rows: &mut [Row],
        touch: impl Fn(Vec4, Vec4) -> Touch,
    ) {
        let ((middle, half), way) = (stamp.bounds(), stamp.way);
        let (top, bottom) = stamp.rows().into_inner();
        // Each pair of the box's sides cuts a row in a span that slides as the rows go down.
        let slabs = [(way, half.x), (way.perp(), half.y)].map(|(axis, half)| {
            let run = if axis.x.abs() < 1e-3 { 1e-3 } else { axis.x };
            (-axis.y / run, half / run.abs())
        });
        let (reach, dark) = (stamp.shadow.max(1.0), self.shadow * stamp.shadow.min(1.0) * weight);
        for y in top.max(first_row)..=bottom.min(first_row + rows.len() as i32 - 1) {
            let row = &mut rows[(y - first_row) as usize];
            let [a, b] = slabs.map(|(slide, half)| (slide * (y as f32 + 0.5 - middle.y), half));
            let left = floor(middle.x + (a.0 - a.1).max(b.0 - b.1) + 0.5);
            let right = floor(middle.x + (a.0 + a.1).min(b.0 + b.1) - 0.5);
            let down = y as f32 + 0.5 - stamp.middle.y;
            for four in left >> 2..=right >> 2 {
                let aside = Vec4::new(0.5, 1.5, 2.5, 3.5) + ((4 * four) as f32 - stamp.middle.x);
                let it = touch(aside * way.x + down * way.y, down * way.x - aside * way.y);
                let near = unit(1.0 - it.outside / reach);
                let x = self.scale.wrap(4 * four);
                self.blend(
                    stamp,
                    &Touch { cover: it.cover * weight, ..it },
                    dark * near * near,
                    x,
                    row,
                );
            }
        }
    }

    #[inline(always)]
    fn blend(&self, stamp: &Stamp, touch: &Touch, shadow: Vec4, x: usize, row: &mut Row) {
        let layer = self.layer;
        let change = |channel: &mut [f32], change: &dyn Fn(Vec4) -> Vec4| {
            let four = &mut channel[x..x + 4];
            change(Vec4::from_slice(four)).write_to_slice(four);
        };
        let ink = touch.cover * layer.opacity;
        for (channel, new) in row.colour.iter_mut().zip(stamp.colour) {
            change(channel, &|old| {
                let new = if layer.paint.is_empty() { old * new } else { touch.tone * new };
                old * (1.0 - shadow) * (1.0 - ink) + new * ink
            });
        }
        if let Some(roughness) = layer.roughness {
            change(&mut row.roughness, &|old| old + (roughness - old) * ink);
        }
        change(&mut row.height_m, &|old| {
            let ground_m = if self.shape.is_solid() { stamp.ground_m - old } else { Vec4::ZERO };
            old + (ground_m + touch.relief * stamp.height_m) * touch.cover
        });
    }
}

#[inline(always)]
fn slender(shape: Shape, stamp: &Stamp, along: Vec4, across: Vec4) -> Touch {
    let grown = unit(along * (0.5 / stamp.half.x) + 0.5);
    let across = across - stamp.bend * grown * grown;
    let bulge = 4.0 * grown * (1.0 - grown);
    let half_width = stamp.half.y
        * match shape {
            Shape::Blade => (1.0 - grown * grown) * (0.5 + 3.0 * grown).min(Vec4::ONE),
            Shape::Leaf => bulge * (1.35 - 0.75 * grown).min(Vec4::splat(1.02)),
            Shape::Streak => 1.0 - 0.6 * grown,
            _ => bulge,
        };
    // The share of a texel that lies between two edges, however close they are.
    let between = |half: Vec4, at: Vec4| unit(half - at + 0.5) - unit(0.5 - half - at);
    let (aside, past_end) = (across.abs(), along.abs() - stamp.half.x);
    let cover = between(half_width, aside) * between(Vec4::splat(stamp.half.x), along.abs());
    let outside = (aside - half_width).max(Vec4::ZERO) + past_end.max(Vec4::ZERO);
    let to_edge = unit(aside / (half_width + 0.5));
    let fold = unit(across + 0.5) - 0.5;
    let (cover, relief, tone) = match shape {
        Shape::Blade => (cover, grown * (1.0 - 0.3 * to_edge), 0.6 + 0.8 * grown + 0.16 * fold),
        Shape::Leaf => {
            let rib = between(Vec4::splat(0.07 * stamp.half.y), aside);
            let relief = 0.5 * grown + 0.5 * bulge * (1.0 - to_edge * to_edge);
            (cover, relief, 0.72 + 0.5 * grown + 0.22 * fold + 0.25 * rib)
        }
        Shape::Streak => {
            let fade = (1.0 - grown) * unit(12.0 * grown) * (1.0 - to_edge * to_edge);
            (cover * fade, Vec4::ONE, Vec4::ONE)
        }
        _ => (cover, 1.0 - 0.5 * to_edge, Vec4::ONE),
    };
    Touch { cover, outside, relief, tone }
}

#[inline(always)]
fn round(shape: Shape, radii: Vec2, along: Vec4, across: Vec4) -> Touch {
    let (x, y) = (along / radii.x, across / radii.y);
    let squared = x * x + y * y + 1e-6;
    let (steep_x, steep_y) = (x / radii.x, y / radii.y);
    let steepness = (steep_x * steep_x + steep_y * steep_y + 1e-14).sqrt();
    let outside = (squared - squared.sqrt()) / steepness;
    let (cover, dome) = (unit(0.5 - outside), unit(1.0 - squared));
    match shape {
        Shape::Pebble => Touch { cover, outside, relief: dome, tone: 0.75 + 0.45 * dome },
        Shape::Smudge => Touch { cover: dome * dome, outside, relief: Vec4::ONE, tone: Vec4::ONE },
        _ => Touch { cover, outside, relief: Vec4::ONE, tone: Vec4::ONE },
    }
}

#[inline(always)]
fn angular(shape: Shape, outline: &[(Vec2, f32)], radii: Vec2, along: Vec4, across: Vec4) -> Touch {
    let (x, y) = (along / radii.x, across / radii.y);
    // 1 on the edge. The circle trims any corner that would leave the box.
    let (mut out, mut facet) = ((x * x + y * y).sqrt(), Vec4::splat(0.8));
    for &(side, tone) in outline {
        let toward = x * side.x + y * side.y;
        (out, facet) = (out.max(toward), Vec4::select(toward.cmpgt(out), Vec4::splat(tone), facet));
    }
    let size = radii.min_element() * 0.75;
    let outside = (out - 1.0) * size;
    let cover = unit(0.5 - outside);
    if shape == Shape::Shard {
        return Touch { cover, outside, relief: Vec4::ONE, tone: Vec4::ONE };
    }
    let (slope, top) = (2.2 * (1.0 - out), 0.9 + 0.3 * x + 0.15 * y);
    let on_top = unit((slope - top) * size * 0.5 + 0.5);
    let relief = slope.min(top).max(Vec4::ZERO);
    Touch { cover, outside, relief, tone: facet + (1.18 - facet) * on_top }
}

fn unit(values: Vec4) -> Vec4 {
    values.clamp(Vec4::ZERO, Vec4::ONE)
}

fn floor(value: f32) -> i32 {
    value as i32 - i32::from(value < value as i32 as f32)
}
