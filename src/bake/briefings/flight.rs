//! The camera's way over a map, clear of the ground and of all that stands on it.

use glam::{Vec2, Vec3, Vec3Swizzles};
use replay::{CameraPath, Keyframe, Shot};
use sim::{Arena, PlacedGate, smoothstep};

use super::{Script, recipe::Key};

/// How the camera stands off a stop, and how far it swings around it.
const STAND_OFF_M: f32 = 46.0;
const ABOVE_M: f32 = 19.0;
const SWING_RAD: f32 = 0.3;
/// Of each stop's time. The rest is spent on the way from the last and to the next.
const LINGER_SHARE: f32 = 0.5;
const KEYFRAMES_A_SECOND: f32 = 4.0;
const CLEARANCE_M: f32 = 4.0;
/// A crown, a spire or a jib reaches beyond what stops a shell.
const OVERHANG_M: f32 = 6.0;
const OVERHEIGHT: f32 = 1.4;
/// The camera starts to climb this long before an obstacle.
const CLIMB_S: f32 = 2.5;

/// Its times count from the start of the film.
pub(crate) struct Flight(CameraPath);

impl Flight {
    pub(crate) fn over(arena: &Arena, script: &Script) -> Self {
        let keys =
            if script.camera.is_empty() { tour(arena, script) } else { script.camera.clone() };
        let wanted = Self::through(keys.iter().map(|key| (key.time_s, shot_of(key, arena))));
        let most_steps = (CameraPath::MOST_KEYFRAMES - 1) as f32;
        let steps = (script.duration_s * KEYFRAMES_A_SECOND).ceil().min(most_steps);
        let step_s = script.duration_s / steps;
        let times_s = Vec::from_iter((0..=steps as u32).map(|step| step as f32 * step_s));
        let eye = |time_s: f32| wanted.shot(time_s).eye;
        // Each keyframe answers for the way to both of its neighbours.
        let lacking_m = |&time_s: &f32| {
            let eyes = (-8..=8).map(|eighth| eye(time_s + eighth as f32 / 8.0 * step_s));
            eyes.map(|eye| floor_m(arena, eye.xz()) - eye.y).fold(0.0, f32::max)
        };
        let lacks_m = Vec::from_iter(times_s.iter().map(lacking_m));
        Self::through(times_s.iter().map(|&time_s| {
            let lifts_m = times_s.iter().zip(&lacks_m).map(|(other_s, lack_m)| {
                lack_m * smoothstep(CLIMB_S, 0.0, (other_s - time_s).abs())
            });
            let shot = wanted.shot(time_s);
            let lifted = shot.eye + Vec3::Y * lifts_m.fold(0.0, f32::max);
            let subject = shot.eye + shot.direction * STAND_OFF_M.hypot(ABOVE_M);
            (time_s, Shot::looking_at(lifted, subject, shot.fov_deg))
        }))
    }

    fn through(shots: impl Iterator<Item = (f32, Shot)>) -> Self {
        let mut path = CameraPath::new("Briefing");
        for (time_s, shot) in shots {
            path.set(Keyframe { time_s: time_s.into(), shot, speed: 1.0 });
        }
        Self(path)
    }

    pub(super) fn shot(&self, time_s: f32) -> Shot {
        self.0.sample(time_s.into()).expect("a flight has keyframes").shot
    }

    /// The notes file of the film's replay, with this as its one path.
    pub(crate) fn to_notes(&self) -> String {
        let line = |Keyframe { time_s, shot, .. }: &Keyframe| {
            let Vec3 { x, y, z } = shot.eye;
            let (bearing, pitch) = (-shot.yaw().to_degrees(), shot.pitch().to_degrees());
            format!(
                "    (time_s: {time_s:.3}, x: {x:.2}, y: {y:.2}, z: {z:.2}, \
                 bearing_deg: {bearing:.2}, pitch_deg: {pitch:.2}),\n"
            )
        };
        let lines = String::from_iter(self.0.keyframes().iter().map(line));
        format!("(paths: [(name: {:?}, keyframes: [\n{lines}])])\n", self.0.name)
    }
}

/// Visits each stop, looking the way that blue attacks. One with no place is a control point.
fn tour(arena: &Arena, script: &Script) -> Vec<Key> {
    let (points, [blue, orange]) = (arena.sites.points, arena.sites.flags);
    let stops = script.stops.iter().zip(points.iter().cycle());
    let stops = Vec::from_iter(stops.map(|(at, &point)| at.unwrap_or(point)));
    let (back, last) = ((blue - orange).normalize_or(Vec2::Y), stops.len() - 1);
    let share_s = script.duration_s / stops.len() as f32;
    let keys = |(index, &at): (usize, &Vec2)| {
        // It swings the way that it travels, so it never doubles back.
        let travel = stops[(index + 1).min(last)] - stops[index.saturating_sub(1)];
        let swing = SWING_RAD.copysign(back.perp_dot(travel));
        let arrives = if index == 0 { 0.0 } else { 0.5 - LINGER_SHARE / 2.0 };
        let leaves = if index == last { 1.0 } else { 0.5 + LINGER_SHARE / 2.0 };
        [(arrives, -swing), (leaves, swing)].map(|(share, angle)| Key {
            time_s: (index as f32 + share) * share_s,
            from: at + Vec2::from_angle(angle).rotate(back) * STAND_OFF_M,
            above_m: ABOVE_M,
            at,
        })
    };
    stops.iter().enumerate().flat_map(keys).collect()
}

fn shot_of(key: &Key, arena: &Arena) -> Shot {
    let half_m = Vec2::splat(arena.terrain.lattice.half_m());
    let [from, at] = [key.from, key.at].map(|place| place.clamp(-half_m, half_m));
    let subject = arena.terrain.ground(at);
    Shot::looking_at(
        Vec3::new(from.x, subject.y + key.above_m, from.y),
        subject,
        Shot::USUAL_FOV_DEG,
    )
}

/// The lowest that the camera may be over a place.
fn floor_m(arena: &Arena, at: Vec2) -> f32 {
    let props = arena.props.iter().map(|prop| {
        let height_m = prop.kind.solids().iter().map(|it| it.height_m).fold(0.0, f32::max);
        (prop.position, prop.kind.reach_m() * prop.scale, height_m * prop.scale)
    });
    let gates =
        arena.gates.iter().map(|it| (it.position, it.width_m / 2.0, PlacedGate::POST_HEIGHT_M));
    let near = props
        .chain(gates)
        .filter(|(foot, reach_m, _)| foot.xz().distance(at) < reach_m + OVERHANG_M);
    let tops_m = near.map(|(foot, _, height_m)| foot.y + height_m * OVERHEIGHT);
    let surface_m = arena.terrain.height_m(at) + arena.terrain.water_depth_m(at);
    tops_m.fold(surface_m, f32::max) + CLEARANCE_M
}
