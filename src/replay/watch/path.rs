//! A camera's journey through keyframes.

use std::ops::RangeInclusive;

use glam::Vec3;
use sim::{TICK_S, wrap_angle};

use crate::{Shot, Transport};

/// Less than a tick, so that each tick can have a keyframe.
const SAME_TIME_S: f64 = TICK_S as f64 / 2.0;

/// Where a camera is at one time of its path.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Keyframe {
    /// Match time.
    pub time_s: f64,
    /// The path passes through it exactly.
    pub shot: Shot,
    /// How fast the replay plays here.
    pub speed: f64,
}

/// A camera's journey through keyframes, which also sets the speed of play.
#[derive(Debug, Clone, PartialEq)]
pub struct CameraPath {
    /// [`Notes::path`](crate::Notes::path) finds it by this.
    pub name: String,
    keyframes: Vec<Keyframe>,
}

impl CameraPath {
    /// With more, [`Notes::save`](crate::Notes::save) fails.
    pub const MOST_KEYFRAMES: usize = 256;

    /// With no keyframes, and so nothing to sample.
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), keyframes: Vec::new() }
    }

    /// In order of time.
    pub fn keyframes(&self) -> &[Keyframe] {
        &self.keyframes
    }

    /// Adds a keyframe, in place of any at that time, and returns its index.
    pub fn set(&mut self, mut keyframe: Keyframe) -> usize {
        let (speeds, fovs) = (Transport::SPEEDS, Shot::FOV_DEG);
        keyframe.speed = keyframe.speed.abs().clamp(*speeds.start(), *speeds.end());
        keyframe.shot.fov_deg = keyframe.shot.fov_deg.clamp(*fovs.start(), *fovs.end());
        self.keyframes.retain(|other| (other.time_s - keyframe.time_s).abs() >= SAME_TIME_S);
        let index = self.keyframes.partition_point(|other| other.time_s < keyframe.time_s);
        self.keyframes.insert(index, keyframe);
        index
    }

    /// `None` if there is none at that index. Later ones move down.
    pub fn remove(&mut self, index: usize) -> Option<Keyframe> {
        (index < self.keyframes.len()).then(|| self.keyframes.remove(index))
    }

    /// From its first keyframe to its last.
    pub fn span_s(&self) -> Option<RangeInclusive<f64>> {
        Some(self.keyframes.first()?.time_s..=self.keyframes.last()?.time_s)
    }

    /// Passes through each keyframe with no jolt, eases away from the first and into the last, and
    /// waits there outside its span. `None` if it has no keyframes.
    pub fn sample(&self, time_s: f64) -> Option<Keyframe> {
        let span_s = self.span_s()?;
        let clamped_s = time_s.clamp(*span_s.start(), *span_s.end());
        let next = self.keyframes.partition_point(|keyframe| keyframe.time_s <= clamped_s);
        let near = [0, 1, 2, 3].map(|step| {
            &self.keyframes[(next + step).saturating_sub(2).min(self.keyframes.len() - 1)]
        });
        let times_s = near.map(|keyframe| (keyframe.time_s - clamped_s) as f32);
        let scalar = |values: [f32; 4]| curve(times_s, values.map(|value| Vec3::X * value)).x;

        // Each turn goes the shorter way round.
        let mut yaws = near.map(|keyframe| keyframe.shot.yaw());
        for index in 1..yaws.len() {
            yaws[index] = yaws[index - 1] + wrap_angle(yaws[index] - yaws[index - 1]);
        }
        // A zoom or a change of speed looks even when it goes by equal ratios.
        let fov_deg = scalar(near.map(|keyframe| keyframe.shot.fov_deg.ln())).exp();
        let speed = scalar(near.map(|keyframe| keyframe.speed.log2() as f32)).exp2().into();
        let eye = curve(times_s, near.map(|keyframe| keyframe.shot.eye));
        let pitch = scalar(near.map(|keyframe| keyframe.shot.pitch()));
        Some(Keyframe { time_s, shot: Shot::turned(eye, scalar(yaws), pitch, fov_deg), speed })
    }
}

/// The value at time 0, which lies between the middle two of four. An end is given twice.
fn curve(times_s: [f32; 4], values: [Vec3; 4]) -> Vec3 {
    let length_s = times_s[2] - times_s[1];
    if length_s <= 0.0 {
        return values[1];
    }
    let [before, during, after] = [0, 1, 2].map(|from| {
        (values[from + 1] - values[from]) / (times_s[from + 1] - times_s[from]).max(1e-6)
    });
    let part = -times_s[1] / length_s;
    let rest = 1.0 - part;
    let bend = tangent(before, during) * rest - tangent(during, after) * part;
    values[1].lerp(values[2], part * part * (3.0 - 2.0 * part)) + bend * part * rest * length_s
}

/// The harmonic mean of two rates, in the direction between them. It is nothing where either is
/// nothing or they are opposed, so a curve neither drifts in a hold nor overshoots a keyframe.
fn tangent(arriving: Vec3, leaving: Vec3) -> Vec3 {
    let (arrives, leaves) = (arriving.length(), leaving.length());
    (arriving * leaves + leaving * arrives) / (arrives + leaves).max(1e-9)
}
