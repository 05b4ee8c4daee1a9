//! The limits on a map's numbers and lists, as `docs/maps.md` states them.

use std::ops::RangeInclusive;

use glam::Vec2;

use super::{Base, Ground, Map, Shape};
use crate::{Check, Checked, MAX_SEATS, Source, ranges};

const NEWEST_VERSION: u32 = 1;
const BEARING_DEG: RangeInclusive<f32> = -360.0..=360.0;
const HEIGHT_M: RangeInclusive<f32> = -100.0..=100.0;
const MAX_PATH_POINTS: usize = 64;
const MAX_SPAWNS: usize = 64;
const MAX_SWAPS: usize = 1024;

pub(super) fn check(map: &Map, source: &Source) -> Checked {
    let root = Check::root(source);
    if map.version > NEWEST_VERSION {
        return root.field("version").refuse(format!(
            "is {}, and this Hulldown reads maps up to version {NEWEST_VERSION}; update the game",
            map.version
        ));
    }
    root.text("name", &map.name, 1..=40)?;
    root.text("description", &map.description, 0..=200)?;
    ranges!(root, map, { version: 1..=NEWEST_VERSION, size_m: 100.0..=2000.0, tanks: 2..=MAX_SEATS });
    let look = root.field("look");
    ranges!(look, map.look, {
        visibility_m: 100.0..=10_000.0, snowfall: 0.0..=1.0, clouds: 0.0..=1.0, farmland: 0.0..=1.0,
    });
    ranges!(look.field("grade"), map.look.grade, {
        warmth: -1.0..=1.0, saturation: 0.0..=2.0, contrast: 0.5..=2.0,
    });
    ranges!(look.field("undergrowth"), map.look.undergrowth, {
        low: 0.0..=1.0, high: 0.0..=1.0, patches: 0.0..=1.0, flowers: 0.0..=1.0, stones: 0.0..=1.0,
    });
    ranges!(look.field("sun"), map.look.sun, {
        bearing_deg: BEARING_DEG, height_deg: 5.0..=90.0, strength: 0.0..=3.0,
    });

    for (name, id) in Ground::NAMES.into_iter().zip(map.look.ground.layers()) {
        asset(&look.field("ground").field(name), id, &["materials"])?;
    }
    asset(&look.field("ambience"), &map.look.ambience, &["sounds"])?;
    look.list("swaps", &Vec::from_iter(&map.look.swaps), 0..=MAX_SWAPS, |_, _| Ok(()))?;
    for (from, to) in &map.look.swaps {
        let sort = if from.starts_with("models/") { "models" } else { "materials" };
        asset(&look.field("swaps"), from, &["materials", "models"])?;
        asset(&look.field("swaps"), to, &[sort])?;
    }

    let edges = Edges { half_m: map.size_m / 2.0 };
    check_land(map, &root, edges)?;
    check_props(map, &root, edges)?;
    check_objectives(map, &root, edges)
}

/// Whether there is such an asset is for a bake to say: a missing one is only a placeholder.
fn asset(check: &Check, id: &str, folders: &[&str]) -> Checked {
    if id.len() > 200 {
        return check.refuse("has an id of more than 200 bytes");
    }
    let is_in_place = id.split_once('/').is_some_and(|(folder, _)| folders.contains(&folder));
    if is_in_place && !id.contains(char::is_control) {
        return Ok(());
    }
    let shown: String = id.chars().take(40).collect();
    check.refuse(format!("has {shown:?}; write an asset's id, as in \"{}/name\"", folders[0]))
}

fn check_land(map: &Map, root: &Check, edges: Edges) -> Checked {
    if let Some(level_m) = map.water_level_m {
        root.range("water_level_m", level_m, HEIGHT_M)?;
    }
    root.list("roughness", &map.roughness, 0..=8, |check, layer| {
        ranges!(check, layer, { height_m: 0.0..=50.0, wavelength_m: 4.0..=2000.0 });
        Ok(())
    })?;
    root.list("shapes", &map.shapes, 0..=256, |check, shape| match shape {
        Shape::Hill { at, radius_m, height_m } => {
            edges.place(&check.field("at"), *at)?;
            check.range("radius_m", *radius_m, 2.0..=500.0)?;
            check.range("height_m", *height_m, HEIGHT_M)
        }
        Shape::Ridge { path, width_m, height_m } => {
            edges.path(check, path, 2)?;
            check.range("width_m", *width_m, 4.0..=300.0)?;
            check.range("height_m", *height_m, HEIGHT_M)
        }
        Shape::Terrace { path, radius_m, level_m, edge_m } => {
            edges.path(check, path, 1)?;
            check.range("radius_m", *radius_m, 2.0..=300.0)?;
            check.range("level_m", *level_m, HEIGHT_M)?;
            check.range("edge_m", *edge_m, 2.0..=100.0)
        }
        Shape::Ramp { from, to, width_m } => {
            edges.place(&check.field("from"), *from)?;
            edges.place(&check.field("to"), *to)?;
            check.range("width_m", *width_m, 4.0..=100.0)
        }
        Shape::River { .. } if map.water_level_m.is_none() => {
            check.refuse("is a river, so the map needs a `water_level_m`")
        }
        Shape::River { path, width_m, fords } => {
            edges.path(check, path, 2)?;
            check.range("width_m", *width_m, 6.0..=100.0)?;
            edges.places(check, "fords", fords, 0..=16)
        }
    })?;
    root.list("roads", &map.roads, 0..=128, |check, road| {
        edges.path(check, &road.path, 2)?;
        check.range("width_m", road.width_m, 2.0..=60.0)
    })
}

fn check_props(map: &Map, root: &Check, edges: Edges) -> Checked {
    root.list("props", &map.props, 0..=10_000, |check, prop| {
        ranges!(check, prop, { facing_deg: BEARING_DEG, scale: 0.25..=4.0 });
        prop.model.iter().try_for_each(|id| asset(&check.field("model"), id, &["models"]))?;
        edges.place(&check.field("at"), prop.at)
    })?;
    root.list("rows", &map.rows, 0..=512, |check, row| {
        if let Some(spacing_m) = row.spacing_m {
            check.range("spacing_m", spacing_m, 1.0..=200.0)?;
        }
        edges.path(check, &row.path, 2)
    })?;
    root.list("scatter", &map.scatter, 0..=256, |check, scatter| {
        ranges!(check, scatter, { radius_m: 1.0..=1500.0, count: 1..=5000 });
        edges.place(&check.field("at"), scatter.at)
    })?;
    root.list("gates", &map.gates, 0..=32, |check, gate| {
        ranges!(check, gate, { facing_deg: BEARING_DEG, width_m: 8.0..=30.0 });
        edges.place(&check.field("at"), gate.at)
    })
}

fn check_objectives(map: &Map, root: &Check, edges: Edges) -> Checked {
    root.list("pads", &map.pads, 0..=64, |check, pad| edges.place(&check.field("at"), pad.at))?;
    let check_base = |name: &str, base: &Base| {
        let check = root.field(name);
        edges.place(&check.field("flag"), base.flag)?;
        edges.places(&check, "spawns", &base.spawns, 1..=MAX_SPAWNS)
    };
    check_base("blue", &map.blue)?;
    match (&map.orange, map.mirrored) {
        (Some(orange), _) => check_base("orange", orange)?,
        (None, true) => {}
        (None, false) => root
            .field("orange")
            .refuse("is missing; give that team a base, or set `mirrored: true`")?,
    }
    edges.places(root, "spawns", &map.spawns, 0..=MAX_SPAWNS)?;
    edges.places(root, "points", &map.points, 3..=3)
}

#[derive(Clone, Copy)]
struct Edges {
    half_m: f32,
}

impl Edges {
    fn place(self, check: &Check, at: Vec2) -> Checked {
        let Self { half_m } = self;
        if !at.is_finite() {
            check.refuse(format!("is ({}, {}); both must be numbers", at.x, at.y))
        } else if at.abs().max_element() > half_m {
            check.refuse(format!(
                "is off the map at ({}, {}); both must be from -{half_m} to {half_m}",
                at.x, at.y
            ))
        } else {
            Ok(())
        }
    }

    fn places(
        self,
        check: &Check,
        name: &str,
        places: &[Vec2],
        length: RangeInclusive<usize>,
    ) -> Checked {
        check.list(name, places, length, |check, &at| self.place(check, at))
    }

    fn path(self, check: &Check, path: &[Vec2], fewest_points: usize) -> Checked {
        self.places(check, "path", path, fewest_points..=MAX_PATH_POINTS)
    }
}
