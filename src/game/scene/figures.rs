//! A figure is one piece of a model. Its children are the meshes of the level of detail that its
//! distance calls for, and are replaced when that, or the model, changes.

use std::sync::Arc;

use bevy::{mesh::MeshTag, prelude::*};
use content::{Colour, baked::Surface};

use super::{OnStage, materials::Paint, wardrobe::Wardrobe};
use crate::{
    art::{Shape, Store, Surfaces, TRAVEL_PERIOD_M},
    battle::{Shown, Staged},
    camera::View,
    graphics::Quality,
};

/// A figure must come this much nearer again to get its finer level back.
const HYSTERESIS: f32 = 0.92;

#[derive(Component, Debug, Clone, PartialEq)]
#[require(OnStage, Transform, Visibility, Livery, Worn)]
pub(super) struct Figure {
    pub model: Arc<str>,
    pub piece: &'static str,
    /// Picks among the model's variants.
    pub seed: u32,
    pub skin: Option<Arc<str>>,
    /// The box that is drawn if the piece is missing: its middle, and its size.
    pub stand_in_m: [Vec3; 2],
}

impl Figure {
    /// A model of one piece, about as large as `size_m`.
    pub(super) fn whole(model: impl Into<Arc<str>>, size_m: Vec3) -> Self {
        let stand_in_m = [Vec3::Y * size_m.y / 2.0, size_m];
        Self { model: model.into(), piece: "body", seed: 0, skin: None, stand_in_m }
    }
}

/// What differs between figures of one model.
#[derive(Component, Debug, Clone, Copy, PartialEq, Default)]
pub(super) struct Livery {
    pub team: Option<Colour>,
    pub travel_m: f32,
    pub has_snow: bool,
    pub is_burnt: bool,
}

impl Livery {
    /// As `paint.wgsl` reads it: 15 bits of colour, 15 of travel, snow and soot.
    fn tag(self) -> MeshTag {
        let [red, green, blue] = self.team.map_or([255; 3], |it| it.0).map(|it| u32::from(it >> 3));
        let travel = ((self.travel_m / TRAVEL_PERIOD_M).rem_euclid(1.0) * 32768.0) as u32 & 0x7fff;
        let weather = u32::from(self.has_snow) | u32::from(self.is_burnt) << 1;
        MeshTag(red | green << 5 | blue << 10 | travel << 15 | weather << 30)
    }
}

/// What its children were made from.
#[derive(Component, Default)]
pub(super) struct Worn {
    model_changes: u32,
    /// Its level is right between these distances.
    range_m: (f32, f32),
    /// It would be chosen afresh from here on. Nearer than that, it only lingers.
    from_m: f32,
}

type Dressing<'a> = (Entity, Ref<'a, Figure>, &'a Transform, &'a Livery, &'a mut Worn);

pub(super) fn dress(
    mut commands: Commands,
    mut figures: Query<Dressing>,
    (store, staged, shown): (Res<Store>, Res<Staged>, Res<Shown>),
    mut cut: Local<u32>,
    (view, quality): (Res<View>, Res<Quality>),
    (mut wardrobe, paints): (ResMut<Wardrobe>, Res<Assets<Paint>>),
) {
    let look = &staged.arena.map.look;
    // The sniper sight brings everything nearer.
    let farness = view.half_height / View::default().half_height / quality.reach();
    // After a jump, the picture must not depend on where the camera came from.
    let is_a_cut = std::mem::replace(&mut *cut, shown.cut) != shown.cut;
    for (entity, figure, transform, livery, mut worn) in &mut figures {
        let distance_m = transform.translation.distance(view.transform.translation) * farness
            / transform.scale.y.max(1.0);
        let is_current = !figure.is_changed() && worn.model_changes == store.model_changes;
        let near_m = if is_a_cut { worn.from_m } else { worn.range_m.0 };
        if is_current && (near_m..worn.range_m.1).contains(&distance_m) {
            continue;
        }
        let model = store.variant(look.swapped(&figure.model), figure.seed);
        let level = store.shape(model, figure.piece).map(|shape| level_at(shape, distance_m));
        let range_m = level.map_or((0.0, f32::INFINITY), |(range_m, _)| range_m);
        *worn =
            Worn { model_changes: store.model_changes, range_m, from_m: range_m.0 / HYSTERESIS };

        let mut entity = commands.entity(entity);
        entity.despawn_children();
        let mut add = |material: &str, mesh: &Handle<Mesh>, transform: Transform| {
            let material = match material {
                Surface::SKIN => figure.skin.as_deref().unwrap_or_default(),
                id => look.swapped(id),
            };
            let paint = MeshMaterial3d(wardrobe.paint(material, &paints));
            entity.with_child((Mesh3d(mesh.clone()), paint, livery.tag(), transform));
        };
        match (level, figure.stand_in_m) {
            (Some((_, surfaces)), _) => {
                surfaces.iter().for_each(|(id, mesh)| add(id, mesh, default()))
            }
            (None, [middle, size]) => {
                add(
                    "",
                    &store.placeholder_mesh,
                    Transform::from_translation(middle).with_scale(size),
                );
            }
        }
    }
}

fn level_at(shape: &Shape, distance_m: f32) -> ((f32, f32), &Surfaces) {
    let index = shape.lods.iter().rposition(|&(from_m, _)| from_m <= distance_m).unwrap_or(0);
    let near_m = if index == 0 { 0.0 } else { shape.lods[index].0 * HYSTERESIS };
    let far_m = shape.lods.get(index + 1).map_or(f32::INFINITY, |&(from_m, _)| from_m);
    ((near_m, far_m), &shape.lods[index].1)
}

pub(super) fn pass_liveries_on(
    figures: Query<(&Livery, &Children), Changed<Livery>>,
    mut tags: Query<&mut MeshTag>,
) {
    for (livery, children) in &figures {
        let mut each = tags.iter_many_mut(children);
        while let Some(mut tag) = each.fetch_next() {
            tag.set_if_neq(livery.tag());
        }
    }
}
