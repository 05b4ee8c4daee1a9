//! Behind the player's tank, or at its sniper sight.

use bevy::prelude::*;
use sim::{Frame, Stage, TankId, TankView, What};

use super::View;
use crate::{
    Overlay, Screen,
    battle::{AtTheControls, Battle, Kind, Shown, Staged},
    input::{Action, Actions},
    preferences::Preferences,
};

pub(crate) const SNIPER_ZOOM: f32 = 4.0;
/// The view's centre passes this far over the turret, so the tank never hides its target.
const OVER_TURRET_M: f32 = 2.2;
const STARTING_PITCH: f32 = -0.05;
const PITCH: (f32, f32) = (-1.0, 0.5);
const DISTANCE_M: (f32, f32) = (7.0, 24.0);
/// More than the corners of the near plane reach, on the widest screen.
const CLEARANCE_M: f32 = 0.5;
pub(crate) const AIM_RANGE_M: f32 = 700.0;
/// The pitch and distance while another drives: high enough to see the field, or in the Streaming
/// lab near enough to see a texture's finest mips.
const RIDING: (f32, f32) = (-0.36, 42.0);
const RIDING_CLOSE: (f32, f32) = (-0.24, 7.0);
const RUSH_WIDENS: f32 = 0.1;
const SHAKE_S: f32 = 0.45;
/// A spectator who has not looked around for this long follows the tank's gun again.
const LOOKS_AROUND_S: f32 = 3.0;

#[derive(Resource)]
pub(super) struct Orbit {
    yaw: f32,
    pitch: f32,
    wanted_m: f32,
    /// Shorter than wanted while a wall is in the way.
    boom_m: f32,
    /// From 0 to 1 as the tank passes its usual top speed.
    rush: f32,
    /// Since the player last turned it.
    idle_s: f32,
    /// The cut, tank and life that it last followed.
    following: Option<(u32, TankId, u32)>,
}

impl Default for Orbit {
    fn default() -> Self {
        Self {
            yaw: 0.0,
            pitch: 0.0,
            wanted_m: 15.5,
            boom_m: 15.5,
            rush: 0.0,
            idle_s: LOOKS_AROUND_S,
            following: None,
        }
    }
}

pub(super) fn follow(
    (shown, staged, battle): (Res<Shown>, Res<Staged>, Res<Battle>),
    (actions, at_the_controls): (Res<Actions>, Res<AtTheControls>),
    (preferences, screen, overlay): (Res<Preferences>, Res<State<Screen>>, Res<State<Overlay>>),
    time: Res<Time>,
    mut orbit: ResMut<Orbit>,
    mut view: ResMut<View>,
) {
    let Some(tank) = shown.viewer() else { return };
    let is_sniping = at_the_controls.0 && tank.is_alive() && actions.is_held(Action::Snipe);
    let zoom = if is_sniping { SNIPER_ZOOM } else { 1.0 };
    let spec = staged.specs.tank(tank.class);
    let anchor = if is_sniping {
        tank.pose.eye(spec)
    } else {
        tank.pose.position + Vec3::Y * (spec.hull.height_m + spec.turret.height_m + OVER_TURRET_M)
    };

    let subject = Some((shown.cut, tank.id, tank.life));
    // A stage that changes in the middle of a battle has only been edited.
    let is_new_battle = staged.is_changed() && *screen != Screen::Battle;
    if std::mem::replace(&mut orbit.following, subject) != subject || is_new_battle {
        orbit.yaw = sim::yaw_of((tank.pose.rotation * Vec3::NEG_Z).xz());
        (orbit.pitch, orbit.boom_m) = (STARTING_PITCH, orbit.wanted_m);
    } else if is_sniping != view.is_sniping {
        // The two views look from different heights; what is aimed at stays the same.
        orbit.pitch = (view.aim - anchor).normalize_or_zero().y.asin();
    }
    if at_the_controls.0 {
        let turn = actions.look / zoom;
        orbit.yaw = sim::wrap_angle(orbit.yaw - turn.x);
        orbit.pitch += turn.y;
        orbit.wanted_m =
            (orbit.wanted_m * 0.9_f32.powf(actions.zoom)).clamp(DISTANCE_M.0, DISTANCE_M.1);
    }
    let is_riding_along = *overlay == Overlay::Lab;
    let (riding_pitch, riding_m) =
        if battle.kind == Kind::StreamingLab { RIDING_CLOSE } else { RIDING };
    let is_turned = at_the_controls.0 && actions.look != Vec2::ZERO;
    orbit.idle_s = if is_turned { 0.0 } else { orbit.idle_s + time.delta_secs() };
    if is_riding_along || battle.is_spectating && orbit.idle_s >= LOOKS_AROUND_S {
        // Another has the controls, so the camera goes where the gun does.
        let swing = sim::wrap_angle(sim::yaw_of(tank.pose.gun_direction().xz()) - orbit.yaw);
        let part = 1.0 - (-3.0 * time.delta_secs()).exp();
        orbit.yaw = sim::wrap_angle(orbit.yaw + swing * part);
        orbit.pitch += (riding_pitch - orbit.pitch) * part;
    }
    orbit.pitch = orbit.pitch.clamp(PITCH.0, PITCH.1);

    let rotation = Quat::from_euler(EulerRot::YXZ, orbit.yaw, orbit.pitch, 0.0);
    let forward = rotation * Vec3::NEG_Z;
    let (kick_m, roll) =
        if preferences.video.camera_shake { shake(&shown, tank) } else { (0.0, 0.0) };
    let is_rushing = preferences.video.camera_shake && tank.speed_m_s > spec.forward_m_s * 1.1;
    orbit.rush.smooth_nudge(&f32::from(is_rushing), 4.0, time.delta_secs());
    let half_height = match is_sniping {
        true => View::default().half_height / zoom * (1.0 + kick_m * 0.1),
        false => {
            (preferences.video.fov_deg.to_radians() / 2.0).tan() * (1.0 + orbit.rush * RUSH_WIDENS)
        }
    };
    let wanted_m = if is_riding_along { riding_m } else { orbit.wanted_m };
    orbit.boom_m.smooth_nudge(&wanted_m, 5.0, time.delta_secs());
    let room_m = room_behind_m(&shown, &staged, anchor, rotation, orbit.boom_m + kick_m);
    orbit.boom_m = orbit.boom_m.min(room_m);

    let far = anchor + forward * AIM_RANGE_M;
    *view = View {
        transform: Transform {
            translation: if is_sniping { anchor } else { anchor - forward * room_m },
            rotation: rotation * Quat::from_rotation_z(roll),
            ..default()
        },
        half_height,
        is_sniping,
        // From the tank onward: what stands between it and the camera is never the target.
        aim: shown.cast(&staged, anchor, far).map_or(far, |contact| contact.point),
    };
}

/// How far back the camera can stand, up to `most_m`, with nothing touching its picture.
pub(crate) fn room_behind_m(
    frame: &Frame,
    stage: &Stage,
    anchor: Vec3,
    rotation: Quat,
    most_m: f32,
) -> f32 {
    let back = rotation * Vec3::Z;
    let reach_m = most_m + CLEARANCE_M;
    let free_m = |aside: Vec3| {
        // A cone, since the anchor itself may be close beside a wall.
        let end = anchor + back * reach_m + rotation * aside * CLEARANCE_M * 2.0;
        let contact = frame.cast_at_scenery(stage, anchor, end);
        contact.map_or(reach_m, |contact| (contact.point - anchor).dot(back))
    };
    let rays = [Vec3::ZERO, Vec3::X, Vec3::NEG_X, Vec3::Y, Vec3::NEG_Y];
    (rays.map(free_m).into_iter().fold(reach_m, f32::min) - CLEARANCE_M).max(0.0)
}

/// A push back along the line of sight, and a roll about it. Neither moves the aim.
fn shake(frame: &Frame, tank: &TankView) -> (f32, f32) {
    let recent = frame.aged_events().filter(|&(_, age_s)| age_s < SHAKE_S);
    recent.fold((0.0, 0.0), |(kick_m, roll), (event, age_s)| {
        let (push_m, twist) = match event.what {
            What::Fired { tank: by, .. } if by == tank.id => (1.0, 0.004),
            What::Hit(hit) if hit.victim == tank.id => (0.4, 0.028),
            What::Destroyed { .. } => {
                (0.0, 0.02 * sim::smoothstep(45.0, 5.0, event.at.distance(tank.pose.position)))
            }
            _ => (0.0, 0.0),
        };
        let left = (1.0 - age_s / SHAKE_S).powi(3);
        (
            kick_m + push_m * left * (age_s / 0.04).min(1.0),
            roll + twist * left * (age_s * 48.0).sin(),
        )
    })
}

#[cfg(test)]
mod tests {
    use content::{Source, Specs, Toughness};
    use sim::{Arena, Mode, PeerId, Random, Rules, World};

    use super::*;

    #[test]
    fn the_camera_stays_out_of_walls_and_ground() {
        let arena =
            Arena::build(&Source::new("map", include_str!("../../../assets/maps/village.ron")));
        let specs = Specs::parse(&Source::new("tanks", include_str!("../../../assets/tanks.ron")));
        let stage = Stage { arena: arena.unwrap().into(), specs: specs.unwrap().into() };
        let rules = Rules { mode: Mode::Tdm, duration_s: 1.0, score_limit: None, seed: 0 };
        let frame = World::new(stage.clone(), rules, PeerId(0)).frame(None);
        let solids = Vec::from_iter(
            stage.arena.props.iter().filter(|prop| prop.kind.toughness() == Toughness::Solid),
        );
        let (terrain, mut random, mut shortened) = (&stage.arena.terrain, Random::new(1, 0), 0);
        for _ in 0..3000 {
            let at = solids[random.index(solids.len())].position.xz() + random.in_disc(16.0);
            if solids.iter().any(|prop| prop.distance_m(at) < 1.5) {
                continue;
            }
            let anchor = terrain.ground(at) + Vec3::Y * 4.5;
            let rotation = Quat::from_euler(
                EulerRot::YXZ,
                random.between(0.0, 6.3),
                random.between(PITCH.0, PITCH.1),
                0.0,
            );
            let room_m = room_behind_m(&frame, &stage, anchor, rotation, DISTANCE_M.1);
            let camera = anchor + rotation * Vec3::Z * room_m;
            shortened += u32::from(room_m < DISTANCE_M.1 - 0.01);
            assert!(camera.y > terrain.height_m(camera.xz()) + 0.05, "underground at {camera}");
            // A cast that starts inside something meets it at once.
            assert_eq!(frame.cast_at_scenery(&stage, camera, camera + Vec3::Y * 0.01), None);
        }
        assert!(shortened > 300);
    }
}
