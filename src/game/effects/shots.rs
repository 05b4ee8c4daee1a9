//! Muzzle blasts and tracers.

use bevy::prelude::*;
use sim::{Frame, Stage, What};

use super::{
    spray::{SPARK, Spray, flash},
    sprites::{Shape, Sprites},
};
use crate::kit::side_colour;

const TRACER_S: f32 = 0.07;
const VAPOUR_S: f32 = 0.3;

pub(super) fn draw(sprites: &mut Sprites, frame: &Frame, stage: &Stage) {
    for (event, age_s) in frame.aged_events().filter(|&(_, age_s)| age_s < 2.0) {
        let What::Fired { tank, velocity } = event.what else { continue };
        let (at, seed, ahead) = (event.at, event.id.seed(), velocity.normalize_or_zero());
        // Through the sight, one's own blast would hide where the shell goes.
        if sprites.is_sniping() && frame.viewer == Some(tank) {
            flash(sprites, at + ahead * 2.0, 0.8, 0.07, age_s);
        } else if sprites.sees(at, 10.0) {
            flash(sprites, at + ahead, 3.4, 0.12, age_s);
            let flames = Spray {
                velocity: ahead * 42.0,
                drag_per_s: 11.0,
                life_s: 0.2,
                radii_m: [0.5, 1.1],
                ..Spray::FLAMES
            };
            flames.draw(sprites, at, seed, age_s);
            // The muzzle brake throws a jet to each side.
            for aside in [-1.0, 1.0].map(|side| ahead.cross(Vec3::Y) * side) {
                let velocity = (aside + ahead * 0.3) * 20.0;
                let jet =
                    Spray { count: 3, velocity, scatter_m_s: 2.0, radii_m: [0.3, 0.6], ..flames };
                jet.draw(sprites, at, seed, age_s);
            }
            Spray {
                count: 7,
                opacity: 0.4,
                life_s: 1.1,
                velocity: ahead * 18.0,
                radii_m: [0.4, 1.6],
                ..Spray::SMOKE
            }
            .draw(sprites, at, seed, age_s);
            let dust = Spray {
                count: 5,
                colour: sprites.dust,
                opacity: 0.35,
                life_s: 0.9,
                scatter_m_s: 11.0,
                gravity_m_s2: 0.0,
                ..Spray::SMOKE
            };
            dust.draw(sprites, stage.arena.terrain.ground(at.xz()), seed, age_s);
        }
    }
    for shell in frame.shells() {
        let place = |ago_s: f32| {
            shell
                .trajectory
                .position((shell.age_s - ago_s).clamp(0.0, shell.landed_s.unwrap_or(f32::MAX)))
        };
        let past_s = shell.landed_s.map_or(0.0, |landed_s| (shell.age_s - landed_s).max(0.0));
        if past_s < VAPOUR_S {
            let tint = frame
                .tank(shell.shooter)
                .map_or(SPARK, |shooter| sprites.tint(side_colour(shooter.side, frame)));
            sprites.streak(
                place(VAPOUR_S),
                place(0.0),
                0.3,
                tint.extend(0.5 * (1.0 - past_s / VAPOUR_S)),
            );
        }
        if past_s < TRACER_S {
            sprites.streak(place(TRACER_S), place(0.0), 0.42, SPARK.extend(1.7));
            sprites.disc(Shape::Glow, place(0.0), 0.6, SPARK.extend(1.7), 0.0);
        }
    }
}
