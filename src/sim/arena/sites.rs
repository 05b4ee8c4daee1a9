//! The places that the modes are played around.

use content::{Map, Pad};
use glam::Vec2;

use super::signs;
use crate::Team;

#[derive(Debug, Clone)]
pub struct Sites {
    /// Indexed by team.
    pub flags: [Vec2; 2],
    pub points: [Vec2; 3],
    pub pads: Vec<Pad>,
    pub(crate) spawns: Vec<Spawn>,
    /// All of the above, as the file wrote them.
    pub(super) written: Vec<Written>,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Spawn {
    pub at: Vec2,
    /// `None` is for free for all alone.
    pub team: Option<Team>,
}

/// A site, and the value of the file to blame for it.
#[derive(Debug, Clone)]
pub(super) struct Written {
    pub at: Vec2,
    pub path: String,
    pub is_mirror_image: bool,
}

impl Sites {
    pub(super) fn new(map: &Map) -> Self {
        let mut written = Vec::new();
        let mut note = |path: String, at: Vec2, sign: f32| {
            written.push(Written { at: at * sign, path, is_mirror_image: sign < 0.0 });
            at * sign
        };
        let blue = ("blue", &map.blue, 1.0);
        let orange =
            map.orange.as_ref().map_or(("blue", &map.blue, -1.0), |base| ("orange", base, 1.0));
        let mut spawns = Vec::new();
        for (team, (name, base, sign)) in Team::BOTH.into_iter().zip([blue, orange]) {
            for (index, &at) in base.spawns.iter().enumerate() {
                let at = note(format!("{name}.spawns[{index}]"), at, sign);
                spawns.push(Spawn { at, team: Some(team) });
            }
        }
        let copies = |at: Vec2| signs(map).filter(move |&sign| sign > 0.0 || at.length() > 0.5);
        for (index, &at) in map.spawns.iter().enumerate() {
            for sign in copies(at) {
                spawns.push(Spawn { at: note(format!("spawns[{index}]"), at, sign), team: None });
            }
        }
        let mut pads = Vec::new();
        for (index, &pad) in map.pads.iter().enumerate() {
            for sign in copies(pad.at) {
                pads.push(Pad { at: note(format!("pads[{index}]"), pad.at, sign), ..pad });
            }
        }
        let flags =
            [blue, orange].map(|(name, base, sign)| note(format!("{name}.flag"), base.flag, sign));
        let points =
            [0, 1, 2].map(|index| note(format!("points[{index}]"), map.points[index], 1.0));
        Self { flags, points, pads, spawns, written }
    }

    /// Whether something this wide would stand too close to one of them.
    pub(super) fn crowded_by(&self, at: Vec2, reach_m: f32) -> bool {
        const KEPT_CLEAR_M: f32 = 14.0;
        self.written.iter().any(|site| site.at.distance(at) < KEPT_CLEAR_M + reach_m)
    }
}
