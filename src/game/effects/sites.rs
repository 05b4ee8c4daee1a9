//! Rings and beams that mark objectives, pads, pings and a killcam's victim.

use bevy::prelude::*;
use sim::{FlagState, Frame, Ruling, Stage, Team, What};

use super::sprites::Sprites;
use crate::kit::{pad_colour, team_colour};

const PULSE_S: f32 = 0.7;

pub(super) fn draw(sprites: &mut Sprites, frame: &Frame, stage: &Stage) {
    let [blue, orange, nobody] =
        [Some(Team::Blue), Some(Team::Orange), None].map(|team| sprites.tint(team_colour(team)));
    let tint = |team: Option<Team>, opacity: f32| {
        team.map_or(nobody, |team| [blue, orange][team as usize]).extend(opacity)
    };
    let radius_m = stage.specs.modes.point_radius_m;
    for point in &frame.points {
        let (at, grip) = (point.position.xz(), point.state.grip_at(frame.time_s));
        let gripper = if grip > 0.0 { Team::Blue } else { Team::Orange };
        sprites.ring(at, radius_m, 0.7, 1.0, tint(point.state.owner, 0.9));
        sprites.ring(at, radius_m - 1.4, 1.5, grip.abs(), tint(Some(gripper), 0.55));
    }
    for flag in &frame.flags {
        sprites.ring(flag.home.xz(), 6.0, 0.8, 1.0, tint(Some(flag.team), 0.9));
        if !matches!(flag.state, FlagState::Carried { tank, .. } if frame.viewer == Some(tank)) {
            sprites.streak(
                flag.position - Vec3::Y * 30.0,
                flag.position + Vec3::Y * 60.0,
                1.6,
                tint(Some(flag.team), 0.55),
            );
        }
    }
    for (event, age_s) in frame.aged_events().filter(|&(_, age_s)| age_s < PULSE_S) {
        let colour = match event.what {
            What::Ruled { ruling: Ruling::PadTaken { pad, .. }, .. } => {
                stage.arena.sites.pads.get(pad).map(|pad| pad_colour(pad.kind))
            }
            What::Ruled { ruling: Ruling::FlagChanged { team, .. }, .. } => {
                Some(team_colour(Some(team)))
            }
            What::Pinged { .. } => Some(team_colour(None)),
            _ => None,
        };
        if let Some(colour) = colour {
            let part = age_s / PULSE_S;
            sprites.ring(
                event.at.xz(),
                2.0 + 8.0 * part.sqrt(),
                1.0,
                1.0,
                sprites.tint(colour).extend(1.0 - part),
            );
        }
    }
}

/// A killcam stands behind the killer, where the player's own tank is one of many.
pub(super) fn mark_the_victim(sprites: &mut Sprites, frame: &Frame) {
    let Some(victim) = frame.viewer() else { return };
    let (at, colour) = (victim.pose.position, sprites.tint(team_colour(None)).extend(0.9));
    sprites.ring(at.xz(), 5.5, 0.8, 1.0, colour);
    sprites.streak(at + Vec3::Y * 4.0, at + Vec3::Y * 16.0, 0.8, colour);
}
