//! Elements laid in courses.

use glam::{Vec2, Vec4};
use serde::{Deserialize, Serialize};

use super::{
    canvas::{Row, Scale, fraction, mix},
    dice::Dice,
    masonry::{Element, Rim},
    pattern::{Field, Strip},
};

/// Bricks, planks, tiles, panels or strata. What it shares with `Cells` means the same.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Bricks {
    /// The bricks in a course, and the courses.
    pub count: (u32, u32),
    /// Courses run down the tile, as boards do.
    pub upright: bool,
    /// How far every other course is moved, and each at random, in bricks.
    pub stagger: f32,
    pub shuffle: f32,
    /// How much bricks differ in length, and courses in thickness.
    pub uneven: (f32, f32),
    pub gap_m: f32,
    pub bevel_m: f32,
    pub round_m: f32,
    pub lift: f32,
    pub tilt: f32,
    /// Each rises toward its lower edge, as if it lay on the next.
    pub lap: f32,
    /// Each is arched from side to side.
    pub barrel: f32,
    /// How far its lower edge bulges, and how far that edge strays, in courses.
    pub scallop: f32,
    pub ragged: f32,
}

/// Where a line from 0 to 1 is cut, with both ends.
struct Cuts(Vec<f32>);

impl Cuts {
    fn new(count: u32, uneven: f32, mut dice: Dice) -> Self {
        let cut = |index: u32| {
            let stray = if index.is_multiple_of(count) { 0.0 } else { 0.42 * dice.signed() };
            (index as f32 + uneven * stray) / count as f32
        };
        Self((0..=count).map(cut).collect())
    }

    /// The piece that holds `along`, and its ends.
    fn piece(&self, along: f32) -> (usize, f32, f32) {
        let last = self.0.len() - 2;
        let guess = ((along * (last + 1) as f32) as u16 as usize).min(last);
        let (early, late) = (along < self.0[guess], along >= self.0[guess + 1]);
        let index = (guess + usize::from(late)).saturating_sub(usize::from(early)).min(last);
        (index, self.0[index], self.0[index + 1])
    }
}

pub(super) struct Wall<'a> {
    bricks: &'a Bricks,
    tile_m: f32,
    rim: Rim,
    beds: Cuts,
    courses: Vec<Course>,
}

struct Course {
    shift: f32,
    joints: Cuts,
    elements: Vec<Element>,
}

/// A brick, and how far across it a texel is.
struct Crossing<'a> {
    element: &'a Element,
    share: f32,
    length: f32,
}

impl<'a> Wall<'a> {
    pub(super) fn new(bricks: &'a Bricks, scale: Scale, dice: Dice) -> Self {
        let (columns, rows) = bricks.count;
        let course = |row: u32| {
            let mut dice = dice.of(row);
            let shift = (row % 2) as f32 * bricks.stagger + dice.share() * bricks.shuffle;
            let element = |column: u32| Element::new(dice.of(column + 1), bricks.lift, bricks.tilt);
            Course {
                shift: shift / columns as f32,
                joints: Cuts::new(columns, bricks.uneven.0, dice),
                elements: (0..columns).map(element).collect(),
            }
        };
        Self {
            bricks,
            tile_m: scale.tile_m,
            rim: Rim::new(bricks.gap_m, bricks.bevel_m, bricks.round_m, scale),
            beds: Cuts::new(rows, bricks.uneven.1, dice.of(rows)),
            courses: (0..rows).map(course).collect(),
        }
    }

    fn crossing(&self, row: usize, u: f32) -> Crossing<'_> {
        let course = &self.courses[row];
        let along = fraction(u + course.shift);
        let (column, start, end) = course.joints.piece(along);
        let length = end - start;
        Crossing { element: &course.elements[column], share: (along - start) / length, length }
    }

    fn overhangs(&self) -> bool {
        self.bricks.scallop + self.bricks.ragged > 0.0
    }

    /// How far a brick hangs over the course below, in tiles.
    fn overhang(&self, brick: &Crossing) -> f32 {
        let arch = 4.0 * brick.share * (1.0 - brick.share);
        let stray = f32::from(brick.element.id as u8) / 255.0;
        0.5 * (self.bricks.scallop * arch + self.bricks.ragged * stray) / self.courses.len() as f32
    }

    /// The brick at a place, with its top and bottom.
    fn brick(&self, u: f32, v: f32) -> (Crossing<'_>, f32, f32) {
        let (row, top, bottom) = self.beds.piece(v);
        let brick = self.crossing(row, u);
        if !self.overhangs() {
            return (brick, top, bottom);
        }
        let above = self.crossing(row.checked_sub(1).unwrap_or(self.courses.len() - 1), u);
        let (hem, own_hem) = (top + self.overhang(&above), bottom + self.overhang(&brick));
        if v < hem { (above, hem - (bottom - top), hem) } else { (brick, hem, own_hem) }
    }
}

impl Field for Wall<'_> {
    fn fill(&self, _: usize, _: &Row, strip: &mut Strip) {
        let Bricks { upright, lap, barrel, .. } = *self.bricks;
        for x in 0..strip.u.len() {
            let (u, v) = if upright { (strip.v[x], strip.u[x]) } else { (strip.u[x], strip.v[x]) };
            let (Crossing { element, share, length }, top, bottom) = self.brick(u, v);
            let joints = Vec4::new(share * length, (1.0 - share) * length, v - top, bottom - v);
            let (cover, bevel) = self.rim.at([joints * self.tile_m]);
            // Where bricks overhang, part of each is hidden, and its top is not its own.
            let height =
                if self.overhangs() { 1.0 / self.courses.len() as f32 } else { bottom - top };
            let down = 1.0 - (bottom - v) / height;
            let face = element.height + element.lean.dot(Vec2::new(share, down) - 0.5);
            let arch = mix(1.0, 4.0 * share * (1.0 - share), barrel);
            strip.relief[x] = bevel * (face * arch + lap * (down - 1.0));
            (strip.cover[x], strip.pick[x], strip.element[x]) = (cover, element.pick, element.id);
        }
    }
}
