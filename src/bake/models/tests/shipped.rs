//! What the game relies on in the models of `assets/models`.

use std::{collections::BTreeMap, fs, path::PathBuf, sync::LazyLock};

use content::{Class, Footprint, PropKind, Specs, baked::Finish, codec};
use glam::{Vec2, Vec3};

use super::{super::bvh::Bvh, *};
use crate::models::face::{on_plan, way};

const PROPS: [PropKind; 20] = {
    use PropKind::*;
    [
        Rock, Blocks, Wall, Hedge, Container, Shed, House, Barn, Bunker, Church, Windmill, Silo,
        Conveyor, Crane, Radar, Mast, Fence, Crate, Tree, Pine,
    ]
};

static MODELS: LazyLock<BTreeMap<String, Model>> = LazyLock::new(|| {
    let paths = fs::read_dir(asset("models")).unwrap().map(|entry| entry.unwrap().path());
    let names =
        paths.filter_map(|it| Some(it.file_name()?.to_str()?.strip_suffix(".ron")?.to_owned()));
    names.map(|name| (name.clone(), sculpt(&recipe(&format!("models/{name}"))).unwrap())).collect()
});

fn asset(name: &str) -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "../../assets", name].iter().collect()
}

fn recipe(id: &str) -> Recipe {
    let own = Recipe::parse(&Source::read(&asset(&format!("{id}.ron"))).unwrap()).unwrap();
    assert_eq!(codec::decode(&codec::encode(&own)).as_ref(), Ok(&own));
    own.with_parts(&own.uses().into_iter().map(|id| (id.clone(), recipe(&id))).collect()).unwrap()
}

/// Every prop with its variants.
fn props() -> impl Iterator<Item = (PropKind, &'static str, &'static Model)> {
    PROPS.into_iter().flat_map(|kind| {
        let base = format!("{kind:?}").to_lowercase();
        assert!(MODELS.contains_key(&base), "{base}");
        let variants = MODELS.iter().filter(move |(name, _)| name.split('_').next() == Some(&base));
        variants.map(move |(name, model)| (kind, name.as_str(), model))
    })
}

fn corners(model: &Model, level: usize) -> Vec<[Vec3; 3]> {
    let surfaces = rest::surfaces(model, level).into_iter();
    surfaces
        .flat_map(|(at, it)| rest::triangles(it).map(move |it| it.map(|it| at + it.position)))
        .collect()
}

#[test]
fn all_are_sound_and_small() {
    assert!(MODELS.values().all(is_sound));
    assert!(MODELS.values().map(|model| codec::encode(model).len()).sum::<usize>() < 5_000_000);
    for name in ["gate_post", "gate_leaf", "flag", "pad_speed", "pickup_speed"] {
        assert!(MODELS[name].piece("body").is_some());
    }
}

#[test]
fn each_keeps_to_its_budget() {
    let tanks =
        ["scout", "striker", "bulwark"].map(|name| (name, &MODELS[name], [7000, 1500, 350], 2));
    let props = props().map(|(kind, name, model)| match kind {
        PropKind::Tree | PropKind::Pine => (name, model, [900, 220, 50], 2),
        PropKind::Hedge | PropKind::Wall | PropKind::Fence | PropKind::Rock => {
            (name, model, [600, 150, 30], 2)
        }
        _ => (name, model, [4000, 800, 120], 3),
    });
    for (name, model, budget, draws) in props.chain(tanks) {
        let counts = [0, 1, 2].map(|level| corners(model, level).len());
        assert!(
            (0..3).all(|level| (1..=budget[level]).contains(&counts[level])),
            "{name} {counts:?}"
        );
        assert!(model.pieces.iter().all(|piece| piece.lods[2].surfaces.len() <= draws), "{name}");
    }
}

/// Level shots from all round that pass well inside a solid must meet the model, at every level.
#[test]
fn what_stops_a_shell_can_be_seen() {
    let mut gaps = Vec::new();
    for (kind, name, model) in props().filter(|prop| prop.0 != PropKind::Fence) {
        for level in 0..3 {
            let bvh = Bvh::new(&corners(model, level));
            for solid in kind.solids() {
                let is_lattice =
                    matches!(kind, PropKind::Crane | PropKind::Mast) && solid.height_m > 20.0;
                let is_trunk = matches!(kind, PropKind::Tree | PropKind::Pine);
                for (turn, side, rise) in (0..8).flat_map(|turn| {
                    [(-0.75, 0.3), (0.75, 0.3), (-0.65, 0.8), (0.65, 0.8), (0.0, 0.9)]
                        .map(|it| (turn, it.0, it.1))
                }) {
                    let toward = way(turn as f32 / 8.0 + 0.01);
                    let half_m = match solid.footprint {
                        Footprint::Round { radius_m } => radius_m,
                        Footprint::Box { half_m } => half_m.dot(toward.perp().abs()),
                    };
                    // A lattice or a trunk is solid only at its core.
                    let (side, rise) =
                        if is_lattice || is_trunk { (0.0, rise * 0.4) } else { (side, rise) };
                    let through: Vec2 = solid.offset_m + toward.perp() * half_m * side;
                    let from = on_plan(through - toward * 40.0, solid.height_m * rise);
                    if bvh.cast(from, on_plan(toward, 0.0), 80.0).front_m == 80.0 {
                        gaps.push(format!("{name} {level} {turn} {side} {rise}"));
                    }
                }
            }
        }
    }
    assert!(gaps.is_empty(), "{gaps:?}");
}

/// Between a tank's belly and its gun, nothing stands far outside the solids.
#[test]
fn what_looks_like_cover_is_cover() {
    for (kind, name, model) in props() {
        for at in corners(model, 0).into_iter().flatten().filter(|at| (1.0..3.0).contains(&at.y)) {
            let outside_m = kind.solids().iter().map(|solid| {
                let offset = Vec2::new(at.x, at.z) - solid.offset_m;
                let aside_m = match solid.footprint {
                    Footprint::Round { radius_m } => offset.length() - radius_m,
                    Footprint::Box { half_m } => (offset.abs() - half_m).max_element(),
                };
                aside_m.max(at.y - solid.height_m)
            });
            assert!(outside_m.fold(f32::MAX, f32::min) < 0.9, "{name} at {at}");
        }
    }
}

#[test]
fn props_reach_into_a_slope_and_trees_keep_their_leaves_high() {
    for (kind, name, model) in props() {
        let lowest_m = finest(model).map(|it| it.position.y).fold(0.0, f32::min);
        let is_tree = matches!(kind, PropKind::Tree | PropKind::Pine);
        let is_shallow = is_tree || matches!(kind, PropKind::Fence | PropKind::Crate);
        assert!(lowest_m <= if is_shallow { -0.35 } else { -2.99 }, "{name}");
        for surface in model.pieces[0].lods.iter().flat_map(|lod| &lod.surfaces).filter(|_| is_tree)
        {
            let least_m = if surface.material.ends_with("bark") { -1.0 } else { 4.9 };
            let is_right = |it: &Vertex| it.finish == Finish::Leaves && it.position.y > least_m;
            assert!(surface.vertices.iter().all(is_right), "{name}");
        }
    }
}

#[test]
fn tanks_fit_their_specs_and_their_tracks_run_forward() {
    let specs = Specs::parse(&Source::read(&asset("tanks.ron")).unwrap()).unwrap();
    for class in Class::ALL {
        let (model, spec) = (&MODELS[&format!("{class:?}").to_lowercase()], specs.tank(class));
        let [hull, turret] =
            [&spec.hull, &spec.turret].map(|it| Vec3::new(it.width_m, it.height_m, it.length_m));
        for (name, at, fits) in [
            ("hull", Vec3::ZERO, hull),
            ("turret", Vec3::Y * hull.y, turret),
            (
                "barrel",
                Vec3::new(0.0, hull.y + turret.y / 2.0, -0.4 * turret.z),
                Vec3::ONE.with_z(spec.barrel_m),
            ),
        ] {
            let piece = model.piece(name).unwrap();
            assert!(
                piece.at_m.distance(at) < 1e-3 && piece.fits_m == Some(fits),
                "{class:?} {name}"
            );
        }
        for lod in &model.piece("track").unwrap().lods {
            let belt: Vec<_> = triangles(lod).filter(|it| it[0].finish == Finish::Track).collect();
            let length = belt.iter().flatten().map(|it| it.uv.y).fold(0.0, f32::max);
            assert!(length > 5.0 && length.fract() == 0.0);
            let mut on_ground =
                belt.iter().filter(|it| it.iter().all(|it| it.position.y < 0.05)).peekable();
            assert!(on_ground.peek().is_some(), "{class:?}");
            assert!(
                on_ground.all(|[a, _, c]| (a.uv.y - c.uv.y) * (a.position.z - c.position.z) >= 0.0)
            );
        }
    }
}
