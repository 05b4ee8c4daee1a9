//! The answer to a shot: a miss, a ricochet, a hit and a kill each look different.

use bevy::prelude::*;
use content::PropKind;
use sim::{Event, Frame, Ruling, Stage, Surface, What, smoothstep};

use super::{
    spray::{ASH, FIRE, SOOT, Spray, flash},
    sprites::{Shape, Sprites},
};
use crate::scene::{Soil, TREE_FALL_S};

const WOOD: Vec3 = Vec3::new(0.36, 0.2, 0.07);
const FOAM: Vec3 = Vec3::new(0.8, 0.88, 0.95);

pub(super) fn draw(sprites: &mut Sprites, frame: &Frame, stage: &Stage, soil: &Soil) {
    for mark in frame.marks.iter() {
        // A mark is seen at a slant, and from afar is thinner than a pixel.
        if !sprites.resolves(mark.at.extend(0.0).xzy(), mark.radius_m * 0.2) {
            continue;
        }
        let variant = (mark.id.seed() % 256) as f32 / 256.0;
        let strength = 0.75 * smoothstep(0.0, 0.2, frame.age_s(mark.born));
        sprites.stain(mark.at, mark.radius_m, (SOOT * 0.4).extend(strength), variant);
    }
    for (event, age_s) in frame.aged_events() {
        let lasts_s = match event.what {
            What::Destroyed { .. } => sim::EVENT_MEMORY_S,
            What::Ruled { .. } => TREE_FALL_S + 2.4,
            _ => 1.8,
        };
        if age_s < lasts_s && sprites.sees(event.at, 24.0) {
            answer(sprites, event, age_s, stage, soil);
        }
    }
}

fn answer(sprites: &mut Sprites, event: &Event, age_s: f32, stage: &Stage, soil: &Soil) {
    let (at, seed) = (event.at, event.id.seed());
    let sprays: &[Spray] = match event.what {
        What::Landed { surface: Surface::Water, .. } => &[
            Spray {
                count: 12,
                colour: FOAM,
                opacity: 0.85,
                velocity: Vec3::Y * 19.0,
                scatter_m_s: 2.5,
                drag_per_s: 0.8,
                gravity_m_s2: 17.0,
                radii_m: [0.5, 1.3],
                ..Spray::SMOKE
            },
            Spray { colour: FOAM, radii_m: [0.12, 0.08], ..Spray::CHIPS },
        ],
        What::Landed { surface: Surface::Tank(_), normal, .. } => {
            &[Spray { count: 6, velocity: normal * 8.0, scatter_m_s: 10.0, ..Spray::SPARKS }]
        }
        What::Landed { surface, normal, .. } => {
            flash(sprites, at + normal * 0.5, 2.2, 0.1, age_s);
            let colour = if surface == Surface::Ground { sprites.dust * 0.75 } else { ASH };
            &[
                Spray {
                    count: 9,
                    colour,
                    opacity: 0.85,
                    life_s: 1.8,
                    velocity: normal * 17.0,
                    radii_m: [0.7, 2.2],
                    gravity_m_s2: 1.5,
                    ..Spray::SMOKE
                },
                Spray {
                    colour: colour * 0.4,
                    velocity: normal * 12.0,
                    radii_m: [0.17, 0.14],
                    ..Spray::CHIPS
                },
            ]
        }
        What::Ricocheted { velocity, .. } => {
            flash(sprites, at, 1.5, 0.12, age_s);
            let velocity = velocity.normalize_or_zero() * 48.0;
            &[Spray {
                count: 18,
                colour: Vec3::new(0.8, 0.9, 1.0),
                velocity,
                scatter_m_s: 9.0,
                ..Spray::SPARKS
            }]
        }
        What::Hit(hit) => {
            flash(sprites, at - hit.direction, 4.0, 0.16, age_s);
            let back = -hit.direction;
            &[
                Spray {
                    velocity: back * 10.0,
                    scatter_m_s: 8.0,
                    radii_m: [0.6, 1.4],
                    ..Spray::FLAMES
                },
                Spray { count: 22, velocity: back * 12.0, ..Spray::SPARKS },
                Spray {
                    count: 5,
                    colour: SOOT * 2.0,
                    opacity: 0.6,
                    velocity: back * 5.0,
                    radii_m: [0.4, 1.6],
                    ..Spray::SMOKE
                },
            ]
        }
        What::Destroyed { .. } => {
            flash(sprites, at + Vec3::Y * 2.0, 13.0, 0.3, age_s);
            if age_s < 0.5 {
                let wave = sprites.dust.extend(0.7 * (1.0 - age_s / 0.5));
                sprites.ring(at.xz(), 3.0 + 20.0 * age_s.sqrt(), 2.5, 1.0, wave);
            }
            let burning_s = (stage.specs.modes.respawn_s - 0.5).min(5.5);
            let flicker = 0.3 + 0.06 * (age_s * 23.0).sin() + 0.05 * (age_s * 37.0).sin();
            let left = smoothstep(burning_s + 0.6, burning_s - 0.4, age_s);
            sprites.firelight(at + Vec3::Y, 9.0, FIRE.extend(flicker * left));
            let up = Vec3::Y;
            &[
                Spray {
                    count: 18,
                    life_s: 1.0,
                    velocity: up * 16.0,
                    scatter_m_s: 19.0,
                    drag_per_s: 4.5,
                    gravity_m_s2: -8.0,
                    radii_m: [1.6, 3.4],
                    ..Spray::FLAMES
                },
                Spray {
                    count: 12,
                    colour: SOOT,
                    opacity: 0.8,
                    life_s: 2.6,
                    over_s: 0.5,
                    velocity: up * 15.0,
                    scatter_m_s: 11.0,
                    gravity_m_s2: -6.0,
                    radii_m: [1.0, 4.2],
                    ..Spray::SMOKE
                },
                Spray {
                    count: 30,
                    life_s: 1.3,
                    velocity: up * 16.0,
                    scatter_m_s: 26.0,
                    radii_m: [0.16, 0.07],
                    ..Spray::SPARKS
                },
                Spray {
                    count: 16,
                    colour: SOOT,
                    life_s: 2.2,
                    velocity: up * 15.0,
                    scatter_m_s: 12.0,
                    radii_m: [0.32, 0.3],
                    ..Spray::CHIPS
                },
                Spray {
                    count: 44,
                    life_s: 0.9,
                    over_s: burning_s,
                    velocity: up * 9.0,
                    scatter_m_s: 5.0,
                    gravity_m_s2: -16.0,
                    radii_m: [1.5, 0.5],
                    ..Spray::FLAMES
                },
                Spray {
                    count: 24,
                    colour: SOOT,
                    opacity: 0.6,
                    life_s: 4.0,
                    over_s: burning_s,
                    velocity: up * 9.0,
                    scatter_m_s: 3.5,
                    gravity_m_s2: -11.0,
                    radii_m: [0.6, 3.6],
                    ..Spray::SMOKE
                },
            ]
        }
        What::Ruled { ruling: Ruling::PropBroken { prop, falls_toward }, .. } => {
            let velocity = (falls_toward * 7.0).extend(9.0).xzy();
            let is_tree = stage
                .arena
                .props
                .get(prop)
                .is_some_and(|prop| matches!(prop.kind, PropKind::Tree | PropKind::Pine));
            if is_tree && age_s > TREE_FALL_S {
                let crown = stage.arena.terrain.ground(at.xz() + falls_toward * 8.0) + Vec3::Y;
                let leaves = Spray {
                    count: 36,
                    colour: soil.foliage * 1.4,
                    life_s: 2.4,
                    velocity: Vec3::Y * 13.0,
                    scatter_m_s: 14.0,
                    drag_per_s: 3.0,
                    gravity_m_s2: 5.0,
                    ..Spray::CHIPS
                };
                let dust =
                    Spray { colour: sprites.dust, opacity: 0.5, scatter_m_s: 12.0, ..Spray::SMOKE };
                [leaves, dust]
                    .iter()
                    .for_each(|it| it.draw(sprites, crown, seed, age_s - TREE_FALL_S));
            }
            &[
                Spray {
                    shape: Shape::Splinter,
                    count: if is_tree { 8 } else { 20 },
                    colour: WOOD,
                    velocity,
                    scatter_m_s: 5.0,
                    radii_m: [0.55, 0.5],
                    ..Spray::CHIPS
                },
                Spray {
                    count: 4,
                    colour: sprites.dust,
                    opacity: 0.5,
                    velocity: Vec3::Y * 4.0,
                    ..Spray::SMOKE
                },
            ]
        }
        _ => &[],
    };
    sprays.iter().for_each(|spray| spray.draw(sprites, at, seed, age_s));
}
