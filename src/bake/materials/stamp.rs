//! Draws one blade, leaf, stone or stain. Lengths are in texels, and four are drawn at a time.

use std::{f32::consts::TAU, ops::RangeInclusive};

use glam::{Vec2, Vec4};

use super::{
    canvas::{Row, Scale},
    dice::Dice,
    recipe::Layer,
    scatter::Scatter,
    shapes::{Shape, Touch, angular, bar, round, slender, unit},
};

const OUTLINES: usize = 32;
const SIDES: usize = 7;
/// Anything smaller is drawn this large and fainter, so that it cannot fall between texels.
const LEAST_RADIUS: f32 = 0.6;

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
            Shape::Bar => self.sweep(stamp, weight, first_row, rows, |x, y| bar(radii, x, y)),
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

fn floor(value: f32) -> i32 {
    value as i32 - i32::from(value < value as i32 as f32)
}
