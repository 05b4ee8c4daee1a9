//! Flat-coloured meshes, made when a map loads. [`sculpt_all`] is the only way in, so baked models
//! can take this folder's place.
//!
//! Each model fills the solids that the rules give it: what looks like cover is cover.

mod buildings;
mod clay;
mod nature;
mod tank;
mod tokens;
mod works;

use std::collections::BTreeSet;

use bevy::prelude::*;
use content::{Class, PadKind, PropKind};
use sim::Stage;

pub(crate) use tank::{TRACK_LINK_M, track_offset_m};

use self::clay::Clay;

/// Its origin is on the ground, or at the joint that it turns on, and it faces -Z.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Model {
    Hull(Class),
    Track(Class),
    Turret(Class),
    Barrel(Class),
    Prop(PropKind),
    GatePost,
    /// One metre wide, to be stretched.
    GateLeaf,
    Flag,
    Pad(PadKind),
    Pickup(PadKind),
}

pub(crate) fn sculpt_all(stage: &Stage) -> Vec<(Model, Mesh)> {
    let props: BTreeSet<PropKind> = stage.arena.props.iter().map(|prop| prop.kind).collect();
    let tanks = Class::ALL.map(|class| {
        [Model::Hull, Model::Track, Model::Turret, Model::Barrel].map(|part| part(class))
    });
    let pads = [PadKind::Repair, PadKind::Speed, PadKind::Reload]
        .map(|kind| [Model::Pad(kind), Model::Pickup(kind)]);
    (tanks.into_iter().flatten())
        .chain(pads.into_iter().flatten())
        .chain(props.into_iter().map(Model::Prop))
        .chain([Model::GatePost, Model::GateLeaf, Model::Flag])
        .map(|model| (model, sculpt(model, stage)))
        .collect()
}

fn sculpt(model: Model, stage: &Stage) -> Mesh {
    let (specs, look) = (&stage.specs, &stage.arena.map.look);
    let mut model_clay = Clay::default();
    let clay = &mut model_clay;
    match model {
        Model::Hull(class) => tank::hull(clay, class, specs.tank(class)),
        Model::Track(class) => tank::track(clay, class, specs.tank(class)),
        Model::Turret(class) => tank::turret(clay, class, specs.tank(class)),
        Model::Barrel(class) => tank::barrel(clay, class, specs.tank(class)),
        Model::GatePost => tokens::gate_post(clay),
        Model::GateLeaf => tokens::gate_leaf(clay),
        Model::Flag => tokens::flag(clay),
        Model::Pad(kind) => tokens::pad(clay, kind),
        Model::Pickup(kind) => tokens::pickup(clay, kind),
        Model::Prop(kind) => match kind {
            PropKind::Rock => nature::rock(clay, look),
            PropKind::Blocks => nature::blocks(clay, look),
            PropKind::Hedge => nature::hedge(clay, look),
            PropKind::Tree => nature::tree(clay, look),
            PropKind::Pine => nature::pine(clay, look),
            PropKind::Wall => buildings::wall(clay),
            PropKind::Shed => buildings::shed(clay),
            PropKind::House => buildings::house(clay),
            PropKind::Barn => buildings::barn(clay),
            PropKind::Bunker => buildings::bunker(clay),
            PropKind::Church => buildings::church(clay),
            PropKind::Windmill => buildings::windmill(clay),
            PropKind::Container => works::container(clay),
            PropKind::Silo => works::silo(clay),
            PropKind::Conveyor => works::conveyor(clay),
            PropKind::Crane => works::crane(clay),
            PropKind::Radar => works::radar(clay),
            PropKind::Mast => works::mast(clay),
            PropKind::Fence => works::fence(clay),
            PropKind::Crate => works::wooden_crate(clay),
        },
    }
    model_clay.into_mesh()
}
