//! The garage: the player's tank on a turntable, in the map behind the menus.

use std::{f32::consts::PI, sync::Arc};

use bevy::prelude::*;
use sim::{Fixtures, Frame, PlacedProp, Pose, Side, Stage, TankView, Team};

use crate::{
    Screen, Step,
    battle::{Shown, Staged, TakeFrame, Viewpoint},
    camera::{View, room_behind_m},
    preferences::Preferences,
    scene::toward_sun,
};

const DECK_M: f32 = 0.45;
const DECK_RADIUS_M: f32 = 4.5;
const DISTANCE_M: f32 = 17.0;
/// What stands this far toward the sun may shade the deck.
const SHADED_FROM_M: [f32; 4] = [6.0, 13.0, 20.0, 27.0];
const FOV_DEG: f32 = 36.0;
const IDLE_TURN_RAD_S: f32 = 0.22;
/// The rows are on the left and the table below, so the tank goes right and up.
const ASIDE_RAD: Vec2 = Vec2::new(0.2, -0.065);

#[derive(Resource, Default)]
pub(crate) struct Garage {
    /// From facing the camera, anticlockwise.
    pub turn: f32,
    /// It turns by itself until the player turns it.
    pub is_held: bool,
}

/// Where the turntable and the camera stand on one map.
#[derive(Default)]
struct Layout {
    deck: Vec3,
    /// The camera's, before it is turned aside.
    yaw: f32,
    view: View,
}

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<Garage>()
        .add_systems(OnEnter(Screen::Garage), |mut garage: ResMut<Garage>| {
            *garage = Garage { turn: -0.9, is_held: false }
        })
        .add_systems(
            Update,
            show.run_if(in_state(Screen::Garage)).in_set(Step::Frame).after(TakeFrame),
        );
}

fn lay_out(frame: &Frame, stage: &Stage) -> Layout {
    // A flag's base is open ground in any map. This is the sunnier one.
    let arena = &stage.arena;
    let sun = toward_sun(&arena.map.look.sun);
    let shade = |site: &Vec2| {
        let sunward = SHADED_FROM_M.map(|way_m| *site + sun.xz().normalize_or_zero() * way_m);
        let is_in_the_way =
            |prop: &&PlacedProp| sunward.iter().any(|&at| prop.distance_m(at) < DECK_RADIUS_M);
        arena.props.iter().filter(is_in_the_way).count()
    };
    let site = arena.sites.flags.into_iter().min_by_key(shade).unwrap_or_default();
    let rim = (0..8).map(|step| site + Vec2::from_angle(step as f32 * PI / 4.0) * DECK_RADIUS_M);
    let deck = site
        .extend(rim.map(|at| arena.terrain.height_m(at)).fold(f32::MIN, f32::max) + DECK_M)
        .xzy();

    // With the sun over the camera's shoulder, or as near to that as there is room for.
    let (aim, sun_yaw) = (deck + Vec3::Y * 1.3, sim::yaw_of(-sun.xz()));
    let stand = |aside: f32| {
        let rotation = Quat::from_euler(EulerRot::YXZ, sun_yaw + aside, -0.2, 0.0);
        (sun_yaw + aside, rotation, room_behind_m(frame, stage, aim, rotation, DISTANCE_M))
    };
    let [first, others @ ..] = [0.7, -0.7, 0.0, 1.4, -1.4].map(stand);
    let (yaw, rotation, room_m) =
        others.into_iter().fold(first, |best, it| if it.2 > best.2 + 0.1 { it } else { best });
    let framing = Quat::from_euler(EulerRot::YXZ, yaw + ASIDE_RAD.x, -0.2 + ASIDE_RAD.y, 0.0);
    let transform =
        Transform::from_translation(aim + rotation * Vec3::Z * room_m).with_rotation(framing);
    let half_height = (FOV_DEG.to_radians() / 2.0).tan();
    Layout { deck, yaw, view: View { transform, aim, half_height, is_sniping: false } }
}

fn show(
    mut layout: Local<Layout>,
    (mut garage, time): (ResMut<Garage>, Res<Time<Real>>),
    (staged, preferences): (Res<Staged>, Res<Preferences>),
    (mut shown, mut viewpoint): (ResMut<Shown>, ResMut<Viewpoint>),
) {
    let unscathed = Frame {
        cut: !shown.cut,
        events: Vec::new(),
        marks: default(),
        points: Vec::new(),
        fixtures: Fixtures::new(&staged.arena),
        ..Frame::clone(&shown)
    };
    if staged.is_changed() {
        *layout = lay_out(&unscathed, &staged);
    }
    let Some(any) = unscathed.tanks.first() else { return };
    garage.turn = sim::wrap_angle(
        garage.turn + IDLE_TURN_RAD_S * time.delta_secs() * f32::from(!garage.is_held),
    );
    let (deck, class) = (layout.deck, preferences.solo.class);
    let rotation = Quat::from_rotation_y(layout.yaw + PI + garage.turn);
    let tank = TankView {
        side: Side::Team(Team::Blue),
        class,
        health: staged.specs.tank(class).health,
        pose: Pose { position: deck, rotation, turret_yaw: 0.2, gun_pitch: 0.06 },
        lean: Vec2::ZERO,
        speed_m_s: 0.0,
        odometer_m: [0.0; 2],
        trail: default(),
        timers: default(),
        ..any.clone()
    };
    viewpoint.own_tank = Some(tank.id);
    viewpoint.turntable = Some(Transform::from_translation(deck).with_rotation(rotation));
    viewpoint.view = Some(layout.view);
    shown.0 = Arc::new(Frame { tanks: vec![tank], ..unscathed });
}
