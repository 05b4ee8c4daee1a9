//! Irregular elements that fit together.

use glam::{IVec2, Vec2, Vec4};
use serde::{Deserialize, Serialize};

use super::{
    canvas::{Row, Scale},
    dice::Dice,
    masonry::{Element, Rim},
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
