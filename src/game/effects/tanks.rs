//! What goes with a tank: its shadow, its ability, and its protection.

use bevy::prelude::*;
use content::Ability;
use sim::{Frame, Random, Stage, TankView, What, smoothstep};

use super::{
    spray::FIRE,
    sprites::{Shape, Sprites},
};
use crate::{kit::side_colour, scene::toward_sun};

const SHADOW: Vec4 = Vec4::new(0.01, 0.015, 0.035, 0.78);
const SCREEN_PUFFS: u32 = 22;
/// To an onlooker, a screen thins to this between these distances, so that the action stays in view.
const VEIL: f32 = 0.14;
const VEILED_M: (f32, f32) = (32.0, 60.0);

pub(super) fn draw(sprites: &mut Sprites, frame: &Frame, stage: &Stage) {
    for tank in &frame.tanks {
        let is_hidden = sprites.is_sniping() && frame.viewer == Some(tank.id);
        if tank.is_alive() && !is_hidden && sprites.sees(tank.pose.position, 20.0) {
            aura(sprites, tank, frame, stage);
        }
    }
    for (event, age_s) in frame.aged_events() {
        if let What::AbilityUsed { ability: Ability::Smoke, .. } = event.what {
            smoke_screen(sprites, event.at, event.id.seed(), age_s, stage);
        }
    }
}

/// For the preset that has no shadow maps.
pub(super) fn shadows(sprites: &mut Sprites, frame: &Frame, stage: &Stage) {
    let sun = toward_sun(&stage.arena.map.look.sun);
    let aside = (-sun.xz() / sun.y * 0.7).clamp_length_max(1.0);
    for tank in &frame.tanks {
        let (hull, at) = (stage.specs.tank(tank.class).hull, tank.pose.position.xz());
        let ahead = (tank.pose.rotation * Vec3::NEG_Z).xz() * (hull.length_m / 2.0 + 0.8);
        sprites.shadow(at + aside, ahead, hull.width_m / 2.0 + 0.8, SHADOW);
    }
}

fn aura(sprites: &mut Sprites, tank: &TankView, frame: &Frame, stage: &Stage) {
    let (spec, timers) = (stage.specs.tank(tank.class), &tank.timers);
    let lasting = |until| smoothstep(0.0, 0.3, frame.until_s(until));
    let using = |ability: Ability| {
        if spec.ability == ability { lasting(timers.ability_until) } else { 0.0 }
    };
    let (centre, radius_m) =
        (tank.pose.turret_centre(spec) - Vec3::Y * 0.8, spec.hull.length_m * 0.66);
    let strength = if frame.viewer == Some(tank.id) { 0.3 } else { 0.8 };
    let shield = sprites.tint(side_colour(tank.side, frame)).lerp(Vec3::ONE, 0.3);
    sprites.disc(
        Shape::Bubble,
        centre,
        radius_m,
        shield.extend(strength * lasting(timers.protected_until)),
        0.0,
    );
    let hardened_s = stage.specs.abilities.harden_s - frame.until_s(timers.ability_until);
    sprites.disc(
        Shape::Bubble,
        centre,
        radius_m * (0.4 + 0.6 * smoothstep(0.0, 0.18, hardened_s)),
        Vec4::new(1.0, 0.75, 0.15, strength * using(Ability::Harden)),
        0.0,
    );

    let thrust = using(Ability::Boost).max(lasting(timers.speed_pad_until) * 0.6);
    for side in [-0.16, 0.16].into_iter().filter(|_| thrust > 0.0) {
        let flicker = 1.0 + 0.25 * (frame.time_s * 55.0 + f64::from(side) * 9.0).sin() as f32;
        let pipe =
            Vec3::new(side * spec.hull.width_m, spec.hull.height_m * 0.6, spec.hull.length_m / 2.0);
        let [from, to] = [0.0, 2.0 * thrust * flicker]
            .map(|back_m| tank.pose.position + tank.pose.rotation * (pipe + Vec3::Z * back_m));
        sprites.streak(from, to, 0.8, FIRE.extend(1.6 * thrust));
    }
}

/// Fills the sphere that blocks spotting, for as long as it does.
fn smoke_screen(sprites: &mut Sprites, at: Vec3, seed: u64, age_s: f32, stage: &Stage) {
    let abilities = &stage.specs.abilities;
    let opacity = smoothstep(0.0, 0.25, age_s)
        * smoothstep(abilities.smoke_s + 0.8, abilities.smoke_s - 0.8, age_s);
    let near = smoothstep(VEILED_M.1, VEILED_M.0, sprites.distance_m(at));
    let opacity = opacity * 1.0.lerp(VEIL, near * f32::from(sprites.is_for_an_onlooker));
    let spread_m = abilities.smoke_radius_m * (1.0 - 0.7 * (-age_s * 3.5).exp());
    let mut random = Random::new(seed, 0);
    for _ in 0..SCREEN_PUFFS {
        let offset = random.in_disc(0.72);
        let height = 0.1 + (0.72 - offset.length()) * random.between(0.1, 0.8);
        let drift = Vec2::from_angle(age_s * random.between(-0.07, 0.07));
        let place = at + drift.rotate(offset).extend(height).xzy() * spread_m;
        let colour = Vec3::splat(random.between(0.62, 0.8)).extend(opacity * 0.9);
        sprites.disc(
            Shape::Smoke,
            place,
            spread_m * random.between(0.38, 0.52),
            colour,
            random.unit(),
        );
    }
}
