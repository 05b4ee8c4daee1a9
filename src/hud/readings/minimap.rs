//! What is on the minimap, in points from its middle, with north up.

use std::f32::consts::PI;

use glam::{Vec2, Vec3, Vec3Swizzles};
use ui::{Colour, Icon};

use crate::{
    Model, icons,
    theme::{ink, pad_colour, team_ink},
    words,
};

pub const MINIMAP_SIDE: f32 = 196.0;
/// After this an enemy could be anywhere.
const LAST_SEEN_FOR_S: f32 = 20.0;
/// Places are rounded to this many to the point: a pixel, on a 4K screen.
const STEPS: f32 = 3.0;

/// A pad, a tank or an objective.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Blip {
    /// Its kind, and which of those it is.
    pub key: (u8, u32),
    pub at: Vec2,
    pub icon: Icon,
    pub side: f32,
    pub colour: Colour,
    /// 0 for one that is not shown.
    pub opacity: f32,
    pub letter: &'static str,
}

pub fn on_minimap(model: &Model, place: Vec2) -> Vec2 {
    let half = MINIMAP_SIDE / 2.0;
    let at = place * (half / model.stage.arena.terrain.lattice.half_m());
    ((at.clamp(Vec2::splat(-half), Vec2::splat(half)) + half) * STEPS + 0.5).as_ivec2().as_vec2()
        / STEPS
        - half
}

/// From the back to the front.
pub fn blips(model: &Model, blips: &mut Vec<Blip>) {
    let (frame, own_side) = (&*model.frame, model.own_side());
    let blip = |key: (u8, usize), place: Vec2, icon: Icon, side: f32, colour: Colour| {
        let (key, at) = ((key.0, key.1 as u32), on_minimap(model, place));
        Blip { key, at, icon, side, colour, opacity: 1.0, letter: "" }
    };
    let pads = model.stage.arena.sites.pads.iter().zip(&frame.fixtures.pads_ready_at);
    for (index, (pad, &ready_at)) in pads.enumerate() {
        let plain = blip((0, index), pad.at, icons::pad(pad.kind), 7.0, ink(pad_colour(pad.kind)));
        blips.push(Blip { opacity: f32::from(frame.until_s(ready_at) == 0.0), ..plain });
    }
    for tank in &frame.tanks {
        let (here, is_friend) = (tank.pose.position.xz(), tank.side == own_side);
        let (place, icon, opacity) = match tank.last_seen {
            _ if !tank.is_alive() || frame.viewer == Some(tank.id) => {
                (Vec2::ZERO, icons::dot(is_friend), 0.0)
            }
            _ if tank.is_spotted => (here, icons::dot(is_friend), 1.0),
            // It fades in steps, so that it is rewritten twice a second and not on every frame.
            Some((seen, there)) if frame.age_s(seen) < LAST_SEEN_FOR_S => {
                let gone = (frame.age_s(seen) * 2.0).floor() / (LAST_SEEN_FOR_S * 2.0);
                (there, icons::HOLLOW_DIAMOND, 1.0 - gone * gone)
            }
            _ => (Vec2::ZERO, icons::dot(is_friend), 0.0),
        };
        let side = if is_friend { 6.0 } else { 9.0 };
        blips.push(Blip {
            opacity,
            ..blip((2, tank.id.0 as usize), place, icon, side, model.colour(tank.side))
        });
    }
    for (index, (point, letter)) in frame.points.iter().zip(words::POINT_LETTERS).enumerate() {
        let colour = team_ink(point.state.owner);
        blips.push(Blip {
            letter,
            ..blip((1, index), point.position.xz(), icons::HEXAGON, 15.0, colour)
        });
    }
    for (index, flag) in frame.flags.iter().enumerate() {
        blips.push(blip((3, index), flag.position.xz(), icons::FLAG, 15.0, team_ink(flag.team)));
    }
}

/// The viewer, or else the camera. Angles are in radians clockwise from north.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Bearing {
    pub at: Vec2,
    pub hull: f32,
    pub view: f32,
    /// The width of the picture, in turns.
    pub cone_turns: f32,
}

impl Bearing {
    pub fn of(model: &Model) -> Self {
        let angle = |way: Vec2| Vec2::NEG_Y.angle_to(way);
        let hull =
            model.viewer().map_or(model.facing(), |it| (it.pose.rotation * Vec3::NEG_Z).xz());
        let half_width = model.lens.half_height * model.screen.x / model.screen.y.max(1.0);
        Self {
            at: on_minimap(model, model.standpoint().xz()),
            hull: angle(hull),
            view: angle(model.facing()),
            cone_turns: Vec2::X.angle_to(Vec2::new(1.0, half_width)) / PI,
        }
    }
}
