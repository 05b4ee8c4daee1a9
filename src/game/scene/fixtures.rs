//! Props and gates: standing, falling and sinking.

use bevy::prelude::*;
use content::{Footprint, PropKind, Toughness};
use sim::{Arena, Breakage, Frame, PlacedGate, PlacedProp, Random, Terrain};

use super::{
    figures::{Figure, Livery},
    land::outer_height_m,
};
use crate::battle::{Shown, Staged};

pub(crate) const TREE_FALL_S: f32 = 1.3;
const FENCE_FALL_S: f32 = 0.25;
const SETTLES_S: f32 = 2.5;
const OUTER_WOODS: usize = 46;
const TREES_PER_WOOD: usize = 9;

#[derive(Component)]
pub(super) struct Breakable {
    /// In the arena.
    index: usize,
    /// What it was last placed for, if that has stopped moving. `Some(None)` is standing.
    at_rest: Option<Option<Breakage>>,
}

#[derive(Component)]
pub(super) struct GateLeaf(usize);

fn standing(prop: &PlacedProp) -> Transform {
    Transform {
        translation: prop.position,
        rotation: Quat::from_rotation_y(prop.yaw),
        scale: Vec3::splat(prop.scale),
    }
}

/// The kind's own model, unless the map names another for this prop or its mirror image.
fn figure(prop: &PlacedProp, arena: &Arena) -> Figure {
    let at = prop.position.xz();
    let written = arena
        .map
        .props
        .iter()
        .find(|it| it.model.is_some() && it.kind == prop.kind && (it.at == at || it.at == -at));
    let own = || format!("models/{:?}", prop.kind).to_lowercase();
    let solid = prop.kind.solids()[0];
    let plan_m = match solid.footprint {
        Footprint::Round { radius_m } => Vec2::splat(radius_m * 1.8),
        Footprint::Box { half_m } => half_m * 2.0,
    };
    let model = written.and_then(|it| it.model.clone()).unwrap_or_else(own);
    let seed = (Random::new(at.x.to_bits().into(), at.y.to_bits().into()).unit() * 840.0) as u32;
    Figure { seed, ..Figure::whole(model, plan_m.extend(solid.height_m).xzy()) }
}

pub(super) fn spawn(mut commands: Commands, staged: Res<Staged>) {
    let arena = &staged.arena;
    let livery = Livery { has_snow: arena.map.look.snow, ..default() };
    let mut place =
        |figure: Figure, transform: Transform| commands.spawn((figure, livery, transform)).id();
    let post_m = Vec3::splat(PlacedGate::POST_WIDTH_M).with_y(PlacedGate::POST_HEIGHT_M);
    let leaf_m = Vec3::new(1.0, PlacedGate::LEAF_HEIGHT_M, PlacedGate::LEAF_THICKNESS_M);
    let mut breakables = Vec::new();
    for (index, prop) in arena.props.iter().enumerate() {
        let entity = place(figure(prop, arena), standing(prop));
        breakables.extend(
            (prop.kind.toughness() != Toughness::Solid)
                .then_some((entity, Breakable { index, at_rest: None })),
        );
    }
    let mut leaves = Vec::new();
    for (index, gate) in arena.gates.iter().enumerate() {
        let frame = Transform::from_translation(gate.position)
            .with_rotation(Quat::from_rotation_y(gate.yaw));
        for side in [-0.5, 0.5] {
            let aside_m = side * (gate.width_m + PlacedGate::POST_WIDTH_M);
            place(
                Figure::whole("models/gate_post", post_m),
                frame * Transform::from_xyz(aside_m, 0.0, 0.0),
            );
        }
        leaves.push((
            place(
                Figure::whole("models/gate_leaf", leaf_m),
                frame.with_scale(Vec3::new(gate.width_m, 1.0, 1.0)),
            ),
            GateLeaf(index),
        ));
    }

    // Woods beyond the edge, so that the world does not stop where the map does.
    let tree = arena
        .props
        .iter()
        .map(|prop| prop.kind)
        .find(|kind| matches!(kind, PropKind::Tree | PropKind::Pine));
    let (mut random, half_m) =
        (Random::new(arena.map.seed.into(), 0), arena.terrain.lattice.half_m());
    for kind in tree.into_iter().flat_map(|kind| [kind; OUTER_WOODS]) {
        let way = Vec2::from_angle(random.between(0.0, std::f32::consts::TAU));
        let wood = way / way.abs().max_element() * (half_m + random.between(30.0, 110.0));
        for _ in 0..TREES_PER_WOOD {
            let at = wood + random.in_disc(26.0);
            let position = at.extend(outer_height_m(arena, at) - 1.0).xzy();
            let prop = PlacedProp { kind, position, yaw: at.x, scale: random.between(1.0, 1.6) };
            place(figure(&prop, arena), standing(&prop));
        }
    }
    commands.insert_batch(breakables);
    commands.insert_batch(leaves);
}

pub(super) fn topple(
    shown: Res<Shown>,
    staged: Res<Staged>,
    mut props: Query<(&mut Breakable, &mut Transform)>,
) {
    for (mut breakable, mut transform) in &mut props {
        let broken = shown.fixtures.broken[breakable.index];
        let is_still = broken.is_none_or(|it| shown.age_s(it.tick) > TREE_FALL_S + SETTLES_S);
        if is_still && breakable.at_rest == Some(broken) {
            continue;
        }
        breakable.at_rest = is_still.then_some(broken);
        let prop = &staged.arena.props[breakable.index];
        transform.set_if_neq(match broken {
            Some(breakage) => fallen(prop, breakage, &shown, &staged.arena.terrain),
            None => standing(prop),
        });
    }
}

fn fallen(prop: &PlacedProp, breakage: Breakage, frame: &Frame, terrain: &Terrain) -> Transform {
    let (upright, age_s) = (standing(prop), frame.age_s(breakage.tick).max(0.0));
    let face = upright.forward().xz();
    let face = face * face.dot(breakage.falls_toward).signum();
    // It comes to rest on the ground so far from its foot.
    let (toward, fall_s, rests_m) = match prop.kind {
        PropKind::Tree | PropKind::Pine => (breakage.falls_toward, TREE_FALL_S, 9.0 * prop.scale),
        PropKind::Fence => (face, FENCE_FALL_S, 4.0),
        // What is left of a crate is its floor.
        _ => return upright.with_scale(upright.scale * Vec3::new(1.15, 0.06, 1.15)),
    };
    let settled = sim::smoothstep(fall_s, fall_s + SETTLES_S, age_s)
        * f32::from(prop.kind != PropKind::Fence);
    // A tree is propped on its boughs, until they give way.
    let propped_m = rests_m * rests_m / 70.0 * (1.0 - 0.6 * settled);
    let rest = terrain.ground(prop.position.xz() + toward * rests_m) + Vec3::Y * propped_m;
    let lying = (rest - prop.position).normalize();
    let fallen = (age_s / fall_s).min(1.0).powi(2);
    let tilt = Quat::IDENTITY.slerp(Quat::from_rotation_arc(Vec3::Y, lying), fallen);
    // A fallen crown stops neither shells nor sight, so it lands on its face and sinks lower than a tank.
    let twist = Quat::from_rotation_y(toward.perp_dot(face).atan2(toward.dot(face)) * fallen);
    Transform {
        translation: upright.translation + Vec3::Y * settled * 0.1,
        rotation: tilt * twist * upright.rotation,
        scale: upright.scale * Vec3::ONE.lerp(Vec3::new(0.7, 0.85, 0.24), settled),
    }
}

pub(super) fn sink_gates(
    shown: Res<Shown>,
    staged: Res<Staged>,
    mut leaves: Query<(&GateLeaf, &mut Transform)>,
) {
    for (&GateLeaf(index), mut transform) in &mut leaves {
        let sunk_m = shown.fixtures.gates[index].openness(shown.time_s) * PlacedGate::LEAF_HEIGHT_M;
        let at = transform.translation.with_y(staged.arena.gates[index].position.y - sunk_m);
        transform.set_if_neq(transform.with_translation(at));
    }
}
