//! A frame between two steps, for screens that are faster than the rules.

use glam::FloatExt;

use super::Frame;
use crate::FlagState;

impl Frame {
    /// This frame, moved back toward `earlier`: `part` is 0 at that one and 1 at this. Only motion
    /// is blended, and never across a respawn or a cut.
    pub fn blended_from(&self, earlier: &Self, part: f32) -> Self {
        let mut frame = self.clone();
        if earlier.cut != self.cut {
            return frame;
        }
        frame.time_s = earlier.time_s.lerp(self.time_s, part.into());
        for tank in &mut frame.tanks {
            if let Some(before) = earlier.tank(tank.id).filter(|before| before.life == tank.life) {
                tank.pose = before.pose.lerp(&tank.pose, part);
                tank.lean = before.lean.lerp(tank.lean, part);
                tank.odometer_m =
                    [0, 1].map(|track| before.odometer_m[track].lerp(tank.odometer_m[track], part));
            }
        }
        for flag in &mut frame.flags {
            if let FlagState::Carried { tank, .. } = flag.state
                && let Some(carrier) = frame.tanks.iter().find(|each| each.id == tank)
            {
                flag.position = carrier.pose.position;
            }
        }
        frame
    }
}
