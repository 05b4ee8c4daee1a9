//! Each tank as five figures: hull, two tracks, turret and barrel.

use std::{borrow::Cow, sync::Arc};

use bevy::{platform::collections::HashSet, prelude::*};
use content::{Class, Dimensions, TankSpec};
use sim::{Frame, Pose, Random, Stage, TankId, TankView, smoothstep};

use super::figures::{Figure, Livery};
use crate::{
    art::Store,
    battle::{Shown, Staged, Viewpoint},
    camera::View,
    kit::{recoloured, side_colour},
    preferences::Preferences,
};

const RECOIL_S: f32 = 0.55;
const TURRET_FLIGHT_S: f32 = 1.7;
const WRECK_SINKS_S: f32 = 0.6;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Piece {
    Hull,
    /// Left is 0.
    Track(usize),
    Turret,
    Barrel,
}

const PIECES: [Piece; 5] =
    [Piece::Hull, Piece::Track(0), Piece::Track(1), Piece::Turret, Piece::Barrel];

impl Piece {
    fn name(self) -> &'static str {
        match self {
            Self::Hull => "hull",
            Self::Track(_) => "track",
            Self::Turret => "turret",
            Self::Barrel => "barrel",
        }
    }

    /// The box that the rules give it, and the piece whose `fits_m` is stretched to that.
    fn fit(self, spec: &TankSpec) -> (Vec3, Self) {
        let size = |it: Dimensions| Vec3::new(it.width_m, it.height_m, it.length_m);
        match self {
            Self::Hull | Self::Track(_) => (size(spec.hull), Self::Hull),
            Self::Turret => (size(spec.turret), self),
            Self::Barrel => (Vec3::ONE.with_z(spec.barrel_m), self),
        }
    }

    fn stand_in_m(self, spec: &TankSpec) -> [Vec3; 2] {
        match (self, self.fit(spec).0) {
            (Self::Track(_), size) => [Vec3::ZERO, size * 0.01],
            (Self::Barrel, size) => [Vec3::NEG_Z * size.z / 2.0, Vec3::splat(0.25).with_z(size.z)],
            (_, size) => [Vec3::Y * size.y / 2.0, size],
        }
    }
}

#[derive(Component)]
pub(super) struct Part {
    tank: TankId,
    class: Class,
    piece: Piece,
    /// Of that, in [`PIECES`].
    index: usize,
}

pub(super) fn muster(
    mut commands: Commands,
    (shown, staged): (Res<Shown>, Res<Staged>),
    parts: Query<(Entity, &Part)>,
    mut roster: Local<Vec<(TankId, Class)>>,
) {
    let now = || shown.tanks.iter().map(|tank| (tank.id, tank.class));
    // A new stage takes the parts away.
    if parts.iter().len() == roster.len() * PIECES.len() && now().eq(roster.iter().copied()) {
        return;
    }
    *roster = now().collect();
    let mut present = HashSet::new();
    for (entity, part) in &parts {
        if shown.tank(part.tank).is_some_and(|tank| tank.class == part.class) {
            present.insert(part.tank);
        } else {
            commands.entity(entity).despawn();
        }
    }
    for &TankView { id, class, .. } in shown.tanks.iter().filter(|tank| !present.contains(&tank.id))
    {
        let model: Arc<str> = format!("models/{}", class.id()).into();
        for (index, piece) in PIECES.into_iter().enumerate() {
            let stand_in_m = piece.stand_in_m(staged.specs.tank(class));
            let figure = Figure {
                model: model.clone(),
                piece: piece.name(),
                seed: 0,
                skin: None,
                stand_in_m,
            };
            commands.spawn((Part { tank: id, class, piece, index }, figure));
        }
    }
}

type Looks<'a> = (&'a mut Figure, &'a mut Transform, &'a mut Livery, &'a mut Visibility);

pub(super) fn pose(
    (shown, staged, viewpoint): (Res<Shown>, Res<Staged>, Res<Viewpoint>),
    (store, preferences): (Res<Store>, Res<Preferences>),
    view: Res<View>,
    mut parts: Query<(&Part, Looks)>,
) {
    let skins = Vec::from_iter(store.skins());
    let own = [&preferences.skin, app::Settings::USUAL_SKIN].map(|name| format!("skins/{name}"));
    let own = own.into_iter().find(|id| store.has(id));
    // A tank's parts are spawned together, so this is worked out about once for each.
    let mut worn: (Option<&TankView>, Option<Cow<str>>) = (None, None);
    let mut fits = [[None; PIECES.len()]; Class::ALL.len()];
    for (part, (mut figure, mut transform, mut livery, mut visibility)) in &mut parts {
        let last = worn.0.filter(|tank| tank.id == part.tank);
        let Some(tank) = last.or_else(|| shown.tank(part.tank)) else { continue };
        if last.is_none() {
            let own = own.as_deref().map(Cow::from).filter(|_| viewpoint.own_tank == Some(tank.id));
            let chosen = || tank.skin.map(app::skin_id).filter(|id| store.has(id)).map(Cow::from);
            // The player's own choice shows at once, without going round by the host.
            let known = if viewpoint.is_recorded { chosen().or(own) } else { own.or_else(chosen) };
            worn = (Some(tank), known.or_else(|| by_name(tank, &skins).map(Cow::from)));
        }
        if figure.skin.as_deref() != worn.1.as_deref() {
            figure.skin = worn.1.as_deref().map(Arc::from);
        }

        let (scale, aside_m) = *fits[tank.class as usize][part.index].get_or_insert_with(|| {
            let (size_m, fitted) = part.piece.fit(staged.specs.tank(tank.class));
            let shape = |piece: Piece| store.shape(&figure.model, piece.name());
            let scale =
                shape(fitted).and_then(|it| it.fits_m).map_or(Vec3::ONE, |fits_m| size_m / fits_m);
            (scale, shape(part.piece).map_or(0.0, |it| it.at_m.x * scale.x))
        });
        *transform = place(part.piece, aside_m, tank, &shown, &staged).with_scale(scale);
        livery.set_if_neq(Livery {
            team: Some(recoloured(preferences.video.palette, side_colour(tank.side, &shown))),
            travel_m: if let Piece::Track(side) = part.piece { tank.odometer_m[side] } else { 0.0 },
            has_snow: false,
            is_burnt: !tank.is_alive(),
        });
        let is_in_the_way = view.is_sniping && shown.viewer == Some(tank.id);
        visibility.set_if_neq(if is_in_the_way {
            Visibility::Hidden
        } else {
            Visibility::Inherited
        });
    }
}

/// For a bot, and for a player whose own skin has not come yet.
fn by_name<'a>(tank: &TankView, skins: &[&'a str]) -> Option<&'a str> {
    let pick =
        tank.name.bytes().fold(0, |sum: usize, byte| (sum * 31 + usize::from(byte)) % 65_521);
    skins.get(pick % skins.len().max(1)).copied()
}

/// `aside_m` is how far the right-hand track is from the middle.
fn place(piece: Piece, aside_m: f32, tank: &TankView, frame: &Frame, stage: &Stage) -> Transform {
    let spec = stage.specs.tank(tank.class);
    let wrecked_s = tank.timers.destroyed.map(|tick| frame.age_s(tick).max(0.0));
    let gone_s = stage.specs.modes.respawn_s;
    let sunk = wrecked_s.map_or(0.0, |age_s| smoothstep(gone_s - WRECK_SINKS_S, gone_s, age_s));
    let sinking = Transform::from_xyz(0.0, -sunk * spec.hull.height_m * 1.1, 0.0);

    let ground = Transform::from_translation(tank.pose.position).with_rotation(tank.pose.rotation);
    let mut hull = Transform::IDENTITY;
    hull.rotate_around(
        Vec3::Y * spec.hull.height_m * 0.4,
        Quat::from_euler(EulerRot::XZY, tank.lean.x, tank.lean.y, 0.0),
    );
    let seated = ground
        * hull
        * Transform::from_xyz(0.0, spec.hull.height_m, 0.0)
            .with_rotation(Quat::from_rotation_y(tank.pose.turret_yaw));
    let turret = || wrecked_s.map_or(seated, |age_s| thrown(seated, tank, stage, age_s));
    sinking
        * match piece {
            Piece::Hull => ground * hull,
            Piece::Track(side) => {
                ground * Transform::from_xyz(aside_m * [-1.0, 1.0][side], 0.0, 0.0)
            }
            Piece::Turret => turret(),
            Piece::Barrel => turret() * barrel(tank, spec, frame),
        }
}

fn barrel(tank: &TankView, spec: &TankSpec, frame: &Frame) -> Transform {
    let since_s = tank.timers.fired.map_or(RECOIL_S, |tick| frame.age_s(tick));
    let recoil = smoothstep(0.0, 0.04, since_s) * smoothstep(RECOIL_S, 0.08, since_s);
    Transform::from_xyz(0.0, spec.turret.height_m / 2.0, -Pose::trunnion_offset_m(spec))
        .with_rotation(Quat::from_rotation_x(tank.pose.gun_pitch))
        * Transform::from_xyz(0.0, 0.0, recoil * spec.barrel_m * 0.17)
}

/// The turret's tumble from its ring to the ground beside the wreck.
fn thrown(seated: Transform, tank: &TankView, stage: &Stage, age_s: f32) -> Transform {
    let mut random = Random::new(tank.id.0.into(), tank.life.into());
    let way = Vec2::from_angle(random.between(0.0, std::f32::consts::TAU));
    let rest = stage.arena.terrain.ground(seated.translation.xz() + way * random.between(4.5, 7.0));
    let part = (age_s / TURRET_FLIGHT_S).min(1.0);
    let rise_m = random.between(4.5, 7.5) * 4.0 * part * (1.0 - part);
    let tumble =
        Quat::from_axis_angle(Vec3::new(way.y, 0.0, -way.x), part * (std::f32::consts::TAU + 0.25));
    Transform::from_translation(seated.translation.lerp(rest, part) + Vec3::Y * rise_m)
        .with_rotation(tumble * seated.rotation)
}
