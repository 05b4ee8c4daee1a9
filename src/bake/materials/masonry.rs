//! Patterns of elements that fit together: irregular cells, and bricks in courses.

use glam::{IVec2, Vec2, Vec4};
use serde::{Deserialize, Serialize};

use super::{
    canvas::{Row, Scale, fraction, mix, unit},
    dice::Dice,
    pattern::{Field, Strip},
};

/// Stones, plates, facets or cracks.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Cells {
    pub count: (u32, u32),
    /// At 0 they are a honeycomb.
    pub uneven: f32,
    pub gap_m: f32,
    /// How far in from its edge an element reaches its full height.
    pub bevel_m: f32,
    /// The radius of its corners.
    pub round_m: f32,
    /// How much elements differ in height, and how much they lean.
    pub lift: f32,
    pub tilt: f32,
}

impl Default for Cells {
    fn default() -> Self {
        let count = (8, 8);
        Self { count, uneven: 1.0, gap_m: 0.0, bevel_m: 0.0, round_m: 0.0, lift: 0.0, tilt: 0.0 }
    }
}

/// Bricks, planks, tiles, panels or strata. What it shares with [`Cells`] means the same.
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

/// What sets one element apart.
#[derive(Clone, Copy)]
struct Element {
    id: u32,
    pick: f32,
    height: f32,
    lean: Vec2,
}

impl Element {
    fn new(mut dice: Dice, lift: f32, tilt: f32) -> Self {
        let (pick, height) = (dice.share(), 1.0 - lift * dice.share());
        let lean = Vec2::new(dice.signed(), dice.signed()) * tilt;
        Self { id: dice.0, pick, height, lean }
    }
}

/// How an element ends.
struct Rim {
    half_gap_m: f32,
    round_m: f32,
    bevels_a_metre: f32,
    texels_a_metre: f32,
}

impl Rim {
    fn new(gap_m: f32, bevel_m: f32, round_m: f32, scale: Scale) -> Self {
        let (bevels_a_metre, texels_a_metre) = (1.0 / bevel_m.max(1e-6), 1.0 / scale.texel_m());
        Self { half_gap_m: gap_m / 2.0, round_m, bevels_a_metre, texels_a_metre }
    }

    /// The cover and the bevel's height, from the distances to the joints round a texel.
    fn at<const N: usize>(&self, joints_m: [Vec4; N]) -> (f32, f32) {
        let nearest_m = joints_m.into_iter().fold(Vec4::MAX, Vec4::min).min_element().max(0.0);
        let reach_m = self.round_m + self.half_gap_m;
        let mut inside_m = nearest_m - self.half_gap_m;
        if nearest_m < reach_m {
            let corner = joints_m.map(|it| (reach_m - it).max(Vec4::ZERO).length_squared());
            inside_m = self.round_m - corner.iter().sum::<f32>().sqrt();
        }
        // A texel wider than the gap also holds some of the neighbour.
        let neighbour = unit(0.5 - (nearest_m + self.half_gap_m) * self.texels_a_metre);
        let cover = unit(0.5 + inside_m * self.texels_a_metre) + neighbour;
        let short = 1.0 - unit(inside_m * self.bevels_a_metre);
        (cover.min(1.0), 1.0 - short * short)
    }
}

/// A Voronoi diagram, in a space where each cell is about 1 by 1.
pub(super) struct Paving {
    count: IVec2,
    rim: Rim,
    /// With a border of [`Paving::BORDER`] that repeats the far side.
    sites: Vec<Site>,
}

#[derive(Clone, Copy)]
struct Site {
    at: Vec2,
    element: Element,
    /// The eight nearest joints. The distance to one is `[0] - [1] * x - [2] * y` metres.
    joints: [[Vec4; 3]; 2],
}

impl Paving {
    const BORDER: i32 = 1;

    pub(super) fn new(cells: &Cells, scale: Scale, dice: Dice) -> Self {
        let count = IVec2::new(cells.count.0 as i32, cells.count.1 as i32);
        let cell_m = scale.tile_m / count.as_vec2();
        let dice_of = |cell: IVec2| dice.of(cell.rem_euclid(count).dot(IVec2::new(1, 999)) as u32);
        let place = |cell: IVec2| {
            let mut dice = dice_of(cell).of(1);
            let honeycomb = Vec2::new(0.25 + 0.5 * (cell.y.rem_euclid(count.y) % 2) as f32, 0.5);
            let random = Vec2::new(dice.share(), dice.share()) * 0.9 + 0.05;
            cell.as_vec2() + honeycomb.lerp(random, cells.uneven)
        };
        let site = |cell: IVec2| {
            let at = place(cell);
            let around = (0..25).filter(|&it| it != 12).map(|it| IVec2::new(it % 5, it / 5) - 2);
            let mut others: Vec<_> = around.map(|step| place(cell + step) - at).collect();
            others.sort_by(|a, b| a.length_squared().total_cmp(&b.length_squared()));
            let joint = |other: Vec2| {
                let to_metres = 1.0 / (other / cell_m).length();
                [other.length_squared() / 2.0, other.x, other.y].map(|it| it * to_metres)
            };
            let joints = [0, 4].map(|first| {
                let four = [0, 1, 2, 3].map(|index| joint(others[first + index]));
                [0, 1, 2].map(|term| Vec4::from(four.map(|joint| joint[term])))
            });
            Site { at, element: Element::new(dice_of(cell), cells.lift, cells.tilt), joints }
        };
        let range = |count: i32| -Self::BORDER..count + Self::BORDER;
        let all = range(count.y).flat_map(|y| range(count.x).map(move |x| IVec2::new(x, y)));
        let rim = Rim::new(cells.gap_m, cells.bevel_m, cells.round_m, scale);
        Self { count, rim, sites: all.map(site).collect() }
    }

    fn nearest(&self, at: Vec2) -> &Site {
        let cell = at.as_ivec2().min(self.count - 1);
        let width = (self.count.x + 2 * Self::BORDER) as usize;
        let corner = cell.y as usize * width + cell.x as usize;
        let mut best = (f32::MAX, corner);
        for index in (0..9).map(|step| corner + step / 3 * width + step % 3) {
            let distance = self.sites[index].at.distance_squared(at);
            best = if distance < best.0 { (distance, index) } else { best };
        }
        &self.sites[best.1]
    }
}

impl Site {
    fn joints_m(&self, at: Vec2) -> [Vec4; 2] {
        let from_site = at - self.at;
        self.joints.map(|[reach, x, y]| reach - x * from_site.x - y * from_site.y)
    }
}

impl Field for Paving {
    fn fill(&self, _: usize, _: &Row, strip: &mut Strip) {
        let count = self.count.as_vec2();
        let mut site = self.nearest(Vec2::new(strip.u[0], strip.v[0]) * count);
        for x in 0..strip.u.len() {
            let at = Vec2::new(strip.u[x], strip.v[x]) * count;
            let mut joints_m = site.joints_m(at);
            // Most texels lie in the same cell as the last, which saves the search.
            let has_left = joints_m[0].min(joints_m[1]).min_element() < 0.0;
            if has_left || site.at.distance_squared(at) > 0.5 {
                site = self.nearest(at);
                joints_m = site.joints_m(at);
            }
            let (cover, bevel) = self.rim.at(joints_m);
            let Element { id, pick, height, lean } = site.element;
            strip.relief[x] = bevel * (height + lean.dot(at - site.at));
            (strip.cover[x], strip.pick[x], strip.element[x]) = (cover, pick, id);
        }
    }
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
        if self.bricks.scallop + self.bricks.ragged == 0.0 {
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
            let down = (v - top) / (bottom - top).max(1e-6);
            let face = element.height + element.lean.dot(Vec2::new(share, down) - 0.5);
            let arch = mix(1.0, 4.0 * share * (1.0 - share), barrel);
            strip.relief[x] = bevel * (face * arch + lap * (down - 1.0));
            (strip.cover[x], strip.pick[x], strip.element[x]) = (cover, element.pick, element.id);
        }
    }
}
