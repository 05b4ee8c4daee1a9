//! A figure is one piece of a model. Its children are the meshes of the level of detail that its
//! distance calls for, and are replaced when that, or the model, changes. One level dissolves into the next.

use std::sync::Arc;

use bevy::{mesh::MeshTag, prelude::*};
use content::{Colour, baked::Surface};

use super::{OnStage, materials::Paint, wardrobe::Wardrobe};
use crate::{
    art::{Shape, Store, Surfaces, TRAVEL_PERIOD_M},
    battle::{Shown, Staged, Viewpoint},
    camera::View,
    graphics::Quality,
};

/// A figure must come this much nearer again to get its finer level back.
const HYSTERESIS: f32 = 0.92;
const DISSOLVES_S: f32 = 0.35;
/// The bits of a tag that say which of a mesh's pixels are drawn.
const DISSOLVE_BITS: u32 = 31 << 25;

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
    /// As `paint.wgsl` reads it: 12 bits of colour, 13 of travel, [`DISSOLVE_BITS`], snow and soot.
    fn tag(self) -> u32 {
        let [red, green, blue] =
            self.team.map_or([255; 3], |it| it.0).map(|it| (u32::from(it) + 8) / 17);
        let travel = ((self.travel_m / TRAVEL_PERIOD_M).rem_euclid(1.0) * 8192.0) as u32 & 0x1fff;
        let weather = u32::from(self.has_snow) | u32::from(self.is_burnt) << 1;
        red | green << 4 | blue << 8 | travel << 12 | weather << 30
    }
}

/// On the meshes of both levels, which share the figure's pixels between them until it is over.
#[derive(Component, Clone, Copy)]
pub(super) struct Dissolve {
    is_leaving: bool,
    age_s: f32,
}

impl Dissolve {
    /// The sixteenths that the new level has, and above them whether this is the old one.
    fn bits(self) -> u32 {
        let share = (self.age_s / DISSOLVES_S * 16.0).clamp(1.0, 15.0) as u32;
        (share | u32::from(self.is_leaving) << 4) << 25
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
    (meshes, dissolving): (Query<&Children>, Query<&Dissolve>),
    (store, staged, shown): (Res<Store>, Res<Staged>, Res<Shown>),
    mut cut: Local<u32>,
    (view, viewpoint, quality): (Res<View>, Res<Viewpoint>, Res<Quality>),
    (mut wardrobe, paints): (ResMut<Wardrobe>, Res<Assets<Paint>>),
) {
    let look = &staged.arena.map.look;
    // The sniper sight brings everything nearer.
    let farness = view.half_height / View::default().half_height / quality.reach();
    // After a jump or in a film, the picture must not depend on where the camera came from.
    let is_a_cut = std::mem::replace(&mut *cut, shown.cut) != shown.cut;
    for (entity, figure, transform, livery, mut worn) in &mut figures {
        let distance_m = transform.translation.distance(view.transform.translation) * farness
            / transform.scale.y.max(1.0);
        let is_current = !figure.is_changed() && worn.model_changes == store.model_changes;
        let near_m = if is_a_cut || viewpoint.is_filmed { worn.from_m } else { worn.range_m.0 };
        if is_current && (near_m..worn.range_m.1).contains(&distance_m) {
            continue;
        }
        let model = store.variant(look.swapped(&figure.model), figure.seed);
        let level = store.shape(model, figure.piece).map(|shape| level_at(shape, distance_m));
        let range_m = level.map_or((0.0, f32::INFINITY), |(range_m, _)| range_m);
        *worn =
            Worn { model_changes: store.model_changes, range_m, from_m: range_m.0 / HYSTERESIS };

        let old = meshes.get(entity).map_or(&[][..], |it| it);
        let dissolves = is_current && !is_a_cut && !old.iter().any(|&it| dissolving.contains(it));
        for &mesh in old {
            match dissolves {
                true => _ = commands.entity(mesh).insert(Dissolve { is_leaving: true, age_s: 0.0 }),
                false => commands.entity(mesh).despawn(),
            }
        }
        let mut add = |material: &str, mesh: &Handle<Mesh>, transform: Transform| {
            let material = match material {
                Surface::SKIN => figure.skin.as_deref().unwrap_or_default(),
                id => look.swapped(id),
            };
            let paint = MeshMaterial3d(wardrobe.paint(material, &paints));
            commands
                .spawn((
                    Mesh3d(mesh.clone()),
                    paint,
                    MeshTag(livery.tag()),
                    transform,
                    ChildOf(entity),
                ))
                .insert_if(Dissolve { is_leaving: false, age_s: 0.0 }, || dissolves);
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
            tag.set_if_neq(MeshTag(livery.tag() | tag.0 & DISSOLVE_BITS));
        }
    }
}

pub(super) fn dissolve(
    mut commands: Commands,
    mut meshes: Query<(Entity, &mut Dissolve, &mut MeshTag)>,
    (time, shown, viewpoint): (Res<Time<Real>>, Res<Shown>, Res<Viewpoint>),
    mut before: Local<(u32, f64)>,
) {
    let (cut, time_s) = std::mem::replace(&mut *before, (shown.cut, shown.time_s));
    // A film must not show how long its frames took to draw.
    let step_s =
        if viewpoint.is_filmed { (shown.time_s - time_s).abs() as f32 } else { time.delta_secs() };
    for (entity, mut dissolve, mut tag) in &mut meshes {
        dissolve.age_s += step_s;
        tag.0 &= !DISSOLVE_BITS;
        if dissolve.age_s < DISSOLVES_S && cut == shown.cut {
            tag.0 |= dissolve.bits();
        } else if dissolve.is_leaving {
            commands.entity(entity).despawn();
        } else {
            commands.entity(entity).remove::<Dissolve>();
        }
    }
}
