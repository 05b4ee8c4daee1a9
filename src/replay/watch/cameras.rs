//! Cameras that follow from one frame alone, so that they show the same after any jump and in
//! either direction. Each is `None` while its tank is not in the match.

use std::f32::consts::PI;

use glam::{Vec2, Vec3, Vec3Swizzles};
use sim::{Frame, Stage, TankId, TankView, smoothstep};

use super::skyline::Skyline;
use crate::Shot;

const CHASE_BEHIND_M: f32 = 18.0;
const CHASE_ABOVE_M: f32 = 4.8;
/// Shorter than a trail, so that no point still counts when it is dropped.
const SMOOTHED_OVER_S: f32 = 1.2;
const SNIPER_ZOOM: f32 = 4.0;
const KILLCAM_BEHIND_M: f32 = 15.0;
const KILLCAM_ASIDE_M: f32 = 3.0;
const KILLCAM_ABOVE_M: f32 = 3.8;

/// From behind the hull, glancing toward wherever the gun points.
pub fn chase_shot(frame: &Frame, stage: &Stage, tank: TankId) -> Option<Shot> {
    let tank = frame.tank(tank)?;
    let (subject, ahead) = (top_of(tank, stage), level(smoothed_heading(frame, tank)));
    let skyline = Skyline::around(subject.xz(), CHASE_BEHIND_M, frame, stage);
    let wanted = subject - ahead * CHASE_BEHIND_M + Vec3::Y * CHASE_ABOVE_M;
    let eye = skyline.overlooking(wanted, subject);
    // From high up, to look ahead would be to lose the tank off the foot of the picture.
    let lead = 1.0 - 0.8 * smoothstep(0.0, 10.0, eye.y - wanted.y);
    let glance = ahead * 5.0 + level(tank.pose.gun_direction().xz()) * 4.0;
    Some(Shot::looking_at(eye, subject + glance * lead, Shot::USUAL_FOV_DEG))
}

/// Along the gun, from the commander's eye. The tank's own model should not be drawn.
pub fn sniper_shot(frame: &Frame, stage: &Stage, tank: TankId) -> Option<Shot> {
    let tank = frame.tank(tank)?;
    let half_height = (Shot::USUAL_FOV_DEG.to_radians() / 2.0).tan() / SNIPER_ZOOM;
    Some(Shot {
        eye: tank.pose.eye(stage.specs.tank(tank.class)),
        direction: tank.pose.gun_direction(),
        fov_deg: half_height.atan().to_degrees() * 2.0,
    })
}

/// Over the killer's shoulder, with a longer lens the farther off the victim is. If either has left
/// the match, it chases the other.
pub fn killcam_shot(frame: &Frame, stage: &Stage, killer: TankId, victim: TankId) -> Option<Shot> {
    let (Some(near), Some(far)) = (frame.tank(killer), frame.tank(victim)) else {
        return chase_shot(frame, stage, killer).or_else(|| chase_shot(frame, stage, victim));
    };
    let (subject, target) = (top_of(near, stage), top_of(far, stage));
    let way = (target - subject).xz().normalize_or(smoothed_heading(frame, near));
    let length = smoothstep(20.0, 160.0, subject.distance(target));
    let behind_m = KILLCAM_BEHIND_M * (1.0 + length * 0.6);
    let wanted =
        subject + level(way.perp() * KILLCAM_ASIDE_M - way * behind_m) + Vec3::Y * KILLCAM_ABOVE_M;
    let eye = Skyline::around(subject.xz(), behind_m, frame, stage).overlooking(wanted, subject);
    let shot = framing_both(eye, subject, target, 46.0 - 20.0 * length);
    // The foot of the picture has the respawn panel.
    let direction = (shot.direction - Vec3::Y * shot.half_height() * 0.25).normalize();
    Some(Shot { direction, ..shot })
}

/// Holds two places in the picture, widening the lens if it must.
pub(super) fn framing_both(eye: Vec3, near: Vec3, far: Vec3, least_fov_deg: f32) -> Shot {
    let [to_near, to_far] = [near, far].map(|place| (place - eye).normalize_or(Vec3::NEG_Z));
    // Each needs room around it for a tank.
    let margin_deg = (3.0 / near.distance(eye).max(3.0)).atan().to_degrees();
    let needed_deg = to_near.angle_between(to_far).to_degrees() * 1.1 + margin_deg * 2.0;
    Shot {
        eye,
        direction: to_near.lerp(to_far, 0.5).normalize_or(to_near),
        fov_deg: needed_deg.clamp(least_fov_deg, 80.0),
    }
}

/// Straight above the hull's place, so that rocking does not shake a camera.
pub(super) fn top_of(tank: &TankView, stage: &Stage) -> Vec3 {
    let spec = stage.specs.tank(tank.class);
    tank.pose.position + Vec3::Y * (spec.hull.height_m + spec.turret.height_m)
}

pub(super) fn level(way: Vec2) -> Vec3 {
    Vec3::new(way.x, 0.0, way.y)
}

/// The mean heading of late. A point's weight rises from nothing and falls to nothing, so the mean
/// has no steps as points come and go.
fn smoothed_heading(frame: &Frame, tank: &TankView) -> Vec2 {
    let now = (tank.pose.rotation * Vec3::NEG_Z).xz().normalize_or(Vec2::NEG_Y);
    let points = tank.trail.iter().filter(|point| point.tick > tank.timers.spawned);
    let weighted = points.map(|point| {
        let part = (frame.age_s(point.tick) / SMOOTHED_OVER_S).clamp(0.0, 1.0);
        -Vec2::from(point.yaw.sin_cos()) * (part * PI).sin().powi(2)
    });
    (weighted.sum::<Vec2>() + now * 0.3).normalize_or(now)
}
