//! Tries several places for the camera, and keeps the one that sees most.

use glam::{Vec2, Vec3, Vec3Swizzles};
use sim::{Frame, Random, Stage, smoothstep};

use super::casting::Cast;
use crate::{
    CameraPath, Keyframe, Shot,
    watch::{
        cameras::{framing_both, level},
        skyline::Skyline,
    },
};

/// The farthest that any angle stands from what it films.
const REACH_M: f32 = 45.0;
/// Chance decides between angles that are nearly as good, so that takes differ.
const WHIM: f32 = 0.12;
/// What it costs an angle to be pushed up by a metre.
const COST_PER_M: f32 = 0.03;

/// A camera that keeps its place beside a subject as that moves.
struct Angle<'a> {
    near: &'a [Vec3],
    far: Option<&'a [Vec3]>,
    /// From the subject, at the climax.
    offset: Vec3,
    /// A slow drift round the subject gives the picture depth.
    drift_rad_s: f32,
}

pub(super) fn clearest(
    cast: &Cast,
    times_s: &[f64],
    frames: &[Frame],
    stage: &Stage,
    mut random: Random,
) -> CameraPath {
    let centre = cast.places[cast.climax].xz();
    let places = cast.places.iter().chain(cast.foe.iter().flatten());
    let spread_m = places.map(|place| place.xz().distance(centre)).fold(0.0, f32::max);
    let skyline = Skyline::around(centre, spread_m + REACH_M, &frames[0], stage);
    let tried = angles(cast, &frames[cast.climax]).into_iter().map(|angle| {
        let (mut path, mut worth, mut weights) = (CameraPath::new(""), 0.0, 0.0);
        for (index, &time_s) in times_s.iter().enumerate() {
            let from_climax_s = (time_s - times_s[cast.climax]) as f32;
            let (shot, lifted_m) = angle.shot(index, from_climax_s, &skyline);
            let sees = |place: Vec3| {
                let is_hidden = frames[index].cast_at_scenery(stage, shot.eye, place).is_some()
                    || skyline.has_leaves_between(shot.eye, place);
                f32::from(!is_hidden)
            };
            let seen =
                sees(angle.near[index]) + angle.far.map_or(0.0, |far| sees(far[index]) * 0.7);
            let weight = 1.0 + 2.0 * smoothstep(2.0, 0.5, from_climax_s.abs());
            (worth, weights) = (worth + (seen - lifted_m * COST_PER_M) * weight, weights + weight);
            path.set(Keyframe { time_s, shot, speed: 1.0 });
        }
        (worth / weights + random.between(0.0, WHIM) - angle.offset.y * COST_PER_M, path)
    });
    tried.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, path)| path).expect("there are angles")
}

fn angles<'a>(cast: &'a Cast, climax: &Frame) -> Vec<Angle<'a>> {
    let mut angles = Vec::new();
    let mut add =
        |near, far, way: Vec2, turns_deg: &[f32], distance_m: f32, heights_m: [f32; 2]| {
            for turn in
                turns_deg.iter().flat_map(|turn_deg| [-turn_deg, *turn_deg]).map(f32::to_radians)
            {
                let offset = level(Vec2::from_angle(turn).rotate(-way) * distance_m);
                let drift_rad_s = turn.signum() * if cast.foe.is_some() { -0.015 } else { 0.06 };
                angles.extend(heights_m.map(|it| Angle {
                    near,
                    far,
                    offset: offset.with_y(it),
                    drift_rad_s,
                }));
            }
        };
    let (places, subject) = (&cast.places[..], cast.subject.and_then(|tank| climax.tank(tank)));
    match (&cast.foe, subject) {
        (Some(foe), _) => {
            let line = (foe[cast.climax] - places[cast.climax]).xz();
            let way = line.normalize_or(Vec2::X);
            // Farther back with a longer lens, so that a distant tank is more than a dot.
            let distance_m = 17.0 + 13.0 * smoothstep(30.0, 160.0, line.length());
            add(places, Some(&foe[..]), way, &[14.0, 28.0], distance_m, [3.5, 8.0]);
            add(&foe[..], Some(places), -way, &[14.0, 28.0], distance_m, [3.5, 8.0]);
        }
        (None, Some(tank)) => {
            let way = (tank.pose.rotation * Vec3::NEG_Z).xz().normalize_or(Vec2::X);
            add(places, None, way, &[25.0, 80.0, 140.0], 17.0, [3.0, 8.0]);
        }
        (None, None) => add(places, None, Vec2::X, &[30.0, 90.0, 150.0], 42.0, [15.0, 22.0]),
    }
    angles
}

impl Angle<'_> {
    /// With how far the scenery has pushed it up.
    fn shot(&self, index: usize, from_climax_s: f32, skyline: &Skyline) -> (Shot, f32) {
        let subject = self.near[index];
        let drifted = Vec2::from_angle(self.drift_rad_s * from_climax_s).rotate(self.offset.xz());
        let wanted = subject + level(drifted).with_y(self.offset.y);
        let eye = skyline.overlooking(wanted, subject);
        let shot = match self.far {
            Some(far) => framing_both(eye, subject, far[index], 24.0),
            None => Shot::looking_at(eye, subject, 42.0),
        };
        (shot, eye.y - wanted.y)
    }
}
