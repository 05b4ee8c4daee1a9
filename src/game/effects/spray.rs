//! A burst of particles, each at the place that its seed and age give it.

use bevy::prelude::*;
use sim::{Random, smoothstep};

use super::sprites::{Shape, Sprites};

pub(super) const FIRE: Vec3 = Vec3::new(1.0, 0.3, 0.04);
pub(super) const SPARK: Vec3 = Vec3::new(1.0, 0.62, 0.18);
pub(super) const SOOT: Vec3 = Vec3::new(0.045, 0.042, 0.04);
pub(super) const ASH: Vec3 = Vec3::new(0.5, 0.48, 0.45);
const SPARK_SHUTTER_S: f32 = 0.035;

#[derive(Debug, Clone, Copy)]
pub(super) struct Spray {
    /// A glow is drawn as a spark: a streak along its path.
    pub shape: Shape,
    pub count: u32,
    pub colour: Vec3,
    pub opacity: f32,
    /// The longest; each particle lives between half of this and all of it.
    pub life_s: f32,
    /// Births are spread evenly over this time.
    pub over_s: f32,
    pub velocity: Vec3,
    /// Up to this speed is added, in any direction.
    pub scatter_m_s: f32,
    pub drag_per_s: f32,
    /// Negative to rise.
    pub gravity_m_s2: f32,
    /// At birth and at death.
    pub radii_m: [f32; 2],
}

impl Spray {
    pub(super) const SMOKE: Self = Self {
        shape: Shape::Smoke,
        count: 6,
        colour: ASH,
        opacity: 0.7,
        life_s: 1.4,
        over_s: 0.0,
        velocity: Vec3::ZERO,
        scatter_m_s: 4.0,
        drag_per_s: 3.0,
        gravity_m_s2: -1.5,
        radii_m: [0.6, 2.0],
    };
    pub(super) const FLAMES: Self = Self {
        shape: Shape::Flame,
        colour: FIRE,
        opacity: 1.0,
        life_s: 0.4,
        drag_per_s: 6.0,
        ..Self::SMOKE
    };
    pub(super) const SPARKS: Self = Self {
        shape: Shape::Glow,
        count: 14,
        colour: SPARK,
        opacity: 1.6,
        life_s: 0.55,
        scatter_m_s: 20.0,
        drag_per_s: 1.5,
        gravity_m_s2: 14.0,
        radii_m: [0.11, 0.05],
        ..Self::SMOKE
    };
    pub(super) const CHIPS: Self = Self {
        shape: Shape::Chip,
        count: 12,
        opacity: 1.0,
        life_s: 1.5,
        velocity: Vec3::new(0.0, 8.0, 0.0),
        scatter_m_s: 7.0,
        drag_per_s: 0.3,
        gravity_m_s2: 16.0,
        radii_m: [0.22, 0.2],
        ..Self::SMOKE
    };

    pub(super) fn draw(self, sprites: &mut Sprites, origin: Vec3, seed: u64, age_s: f32) {
        if age_s > self.life_s + self.over_s || !sprites.sees(origin, self.reach_m(age_s)) {
            return;
        }
        let mut random = Random::new(seed, u64::from(self.count) << 8 | self.shape as u64);
        for particle in 0..self.count {
            let height = random.between(-1.0, 1.0);
            let [bearing, thrown, scattered] =
                [(0.0, std::f32::consts::TAU), (0.35, 1.0), (0.3, 1.0)]
                    .map(|(least, most)| random.between(least, most));
            let (life_s, size, variant) =
                (self.life_s * random.between(0.5, 1.0), random.between(0.7, 1.2), random.unit());
            let age_s = age_s - self.over_s * particle as f32 / self.count as f32;
            let lived = age_s / life_s;
            if !(0.0..1.0).contains(&lived) {
                continue;
            }
            let around = Vec2::from_angle(bearing) * (1.0 - height * height).sqrt();
            let velocity =
                self.velocity * thrown + around.extend(height).xzy() * self.scatter_m_s * scattered;
            let at = origin + self.travel(velocity, age_s);
            let radius_m = self.radii_m[0].lerp(self.radii_m[1], lived.sqrt()) * size;
            let colour = (self.colour * (0.8 + variant * 0.4))
                .extend(self.opacity * smoothstep(1.0, 0.35, lived));
            match self.shape {
                Shape::Glow => {
                    let before = origin + self.travel(velocity, (age_s - SPARK_SHUTTER_S).max(0.0));
                    sprites.streak(before, at, radius_m * 2.0, colour);
                }
                Shape::Chip | Shape::Splinter => {
                    sprites.disc(self.shape, at, radius_m, colour, variant + age_s * 1.5)
                }
                _ => sprites.disc(self.shape, at, radius_m, colour, variant),
            }
        }
    }

    /// No particle is further from the origin.
    fn reach_m(&self, age_s: f32) -> f32 {
        let (flown_s, speed_m_s) = (age_s.clamp(0.0, self.life_s), self.velocity.length());
        (speed_m_s + self.scatter_m_s) * flown_s.min(1.0 / self.drag_per_s)
            + self.gravity_m_s2.abs() * flown_s * flown_s / 2.0
            + self.radii_m[0].max(self.radii_m[1]) * 1.2
    }

    /// Motion under drag and gravity, in closed form.
    fn travel(&self, velocity: Vec3, age_s: f32) -> Vec3 {
        let terminal = Vec3::NEG_Y * self.gravity_m_s2 / self.drag_per_s;
        terminal * age_s
            + (velocity - terminal) * (1.0 - (-self.drag_per_s * age_s).exp()) / self.drag_per_s
    }
}

/// A light that is brightest at once, and gone after `life_s`.
pub(super) fn flash(sprites: &mut Sprites, at: Vec3, radius_m: f32, life_s: f32, age_s: f32) {
    if age_s < life_s {
        let left = 1.0 - age_s / life_s;
        sprites.disc(Shape::Glow, at, radius_m, SPARK.extend(1.6 * left), 0.0);
        sprites.firelight(at, 3.0 + radius_m * 1.4, SPARK.extend(0.8 * left));
    }
}
