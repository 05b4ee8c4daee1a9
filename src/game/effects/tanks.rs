//! What goes with a tank: dust, the smoke of damage, its ability, and its protection.

use bevy::prelude::*;
use content::Ability;
use sim::{Frame, Random, Stage, TankView, What, smoothstep};

use super::{
    spray::{FIRE, SOOT},
    sprites::{Shape, Sprites},
};
use crate::{kit::side_colour, scene::linear};

/// A little less than the trail lasts, so that no puff vanishes before it has faded.
const DUST_S: f32 = 1.25;
const SMOKES_BELOW: f32 = 0.35;
const SCREEN_PUFFS: u32 = 22;

pub(super) fn draw(sprites: &mut Sprites, frame: &Frame, stage: &Stage) {
    for tank in &frame.tanks {
        let is_hidden = sprites.is_sniping() && frame.viewer == Some(tank.id);
        if tank.is_alive() && !is_hidden && sprites.sees(tank.pose.position, 20.0) {
            wake(sprites, tank, frame, stage);
            aura(sprites, tank, frame, stage);
        }
    }
    for (event, age_s) in frame.aged_events() {
        if let What::AbilityUsed { ability: Ability::Smoke, .. } = event.what {
            smoke_screen(sprites, event.at, event.id.seed(), age_s, stage);
        }
    }
}

fn wake(sprites: &mut Sprites, tank: &TankView, frame: &Frame, stage: &Stage) {
    let spec = stage.specs.tank(tank.class);
    let is_smoking = (tank.health as f32) < spec.health as f32 * SMOKES_BELOW
        || frame.until_s(tank.timers.engine_damaged_until) > 0.0;
    // The camera follows the viewer through its own dust.
    let thickness = if frame.viewer == Some(tank.id) { 0.6 } else { 1.0 };
    for point in tank.trail.iter().filter(|point| point.tick > tank.timers.spawned) {
        let lived = frame.age_s(point.tick) / DUST_S;
        if !(0.0..1.0).contains(&lived) {
            continue;
        }
        let mut random = Random::new(tank.id.0.into(), point.tick.0.into());
        let on_hull = |offset: Vec3| point.position + Quat::from_rotation_y(point.yaw) * offset;
        let fade = smoothstep(0.0, 0.1, lived) * (1.0 - lived) * thickness;
        let is_wading = stage.arena.terrain.water_depth_m(point.position.xz()) > 0.0;
        let colour = if is_wading { Vec3::splat(0.85) } else { sprites.dust };
        let raised = smoothstep(2.0, 14.0, point.speed_m_s.abs());
        for side in [-0.4, 0.4] {
            let behind_m = spec.hull.length_m * 0.45 * point.speed_m_s.signum();
            let at = on_hull(Vec3::new(
                side * spec.hull.width_m * (1.0 + lived * 0.5),
                0.4 + lived * 0.7,
                behind_m,
            ));
            let radius_m = (0.6 + lived * 1.5) * random.between(0.7, 1.2);
            sprites.disc(
                Shape::Smoke,
                at,
                radius_m,
                colour.extend(0.55 * raised * fade),
                random.unit(),
            );
        }
        if is_smoking {
            let at = on_hull(Vec3::new(
                random.between(-0.4, 0.4),
                spec.hull.height_m + 0.2 + lived * 3.0,
                spec.hull.length_m * 0.35,
            ));
            sprites.disc(
                Shape::Smoke,
                at,
                0.45 + lived * 1.1,
                SOOT.extend(0.6 * fade),
                random.unit(),
            );
        }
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
    let shield = linear(side_colour(tank.side, frame)).lerp(Vec3::ONE, 0.3);
    sprites.disc(
        Shape::Bubble,
        centre,
        radius_m,
        shield.extend(strength * lasting(timers.protected_until)),
        0.0,
    );
    sprites.disc(
        Shape::Bubble,
        centre,
        radius_m,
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
