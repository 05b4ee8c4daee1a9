//! What every pattern gives a layer, and the simplest of the patterns.

use std::{collections::BTreeMap, f32::consts::PI};

use serde::{Deserialize, Serialize};

use super::{
    Image,
    bricks::Wall,
    canvas::{Canvas, Row, Scale, ease, fraction, unit},
    cells::Paving,
    dice::Dice,
    noise::NoiseField,
    recipe::Pattern,
    relief::{Reading, ReliefField},
    resample::DecalField,
};

/// One row of a pattern.
pub(super) struct Strip {
    /// Where each texel reads the pattern, from 0 to 1, after any warp.
    pub u: Vec<f32>,
    pub v: Vec<f32>,
    pub cover: Vec<f32>,
    /// The place on the layer's ramp.
    pub pick: Vec<f32>,
    /// A share of the layer's height.
    pub relief: Vec<f32>,
    pub element: Vec<u32>,
    /// In linear light.
    pub colour: Vec<[f32; 3]>,
}

impl Strip {
    /// It begins wholly covered, with the middle of the ramp, at full height.
    pub(super) fn new(scale: Scale) -> Self {
        let filled = |value: f32| vec![value; scale.side];
        Self {
            u: (0..scale.side).map(|x| scale.middle(x)).collect(),
            v: filled(0.0),
            cover: filled(1.0),
            pick: filled(0.5),
            relief: filled(1.0),
            element: vec![0; scale.side],
            colour: vec![[0.0; 3]; scale.side],
        }
    }
}

/// A pattern made ready for one canvas.
pub(super) trait Field: Sync {
    /// Sets the strip's `cover`, and whatever else it has to give.
    fn fill(&self, y: usize, beneath: &Row, strip: &mut Strip);
}

impl Pattern {
    pub(super) fn field<'a>(
        &'a self,
        canvas: &Canvas,
        pictures: &'a BTreeMap<String, Image>,
        is_warped: bool,
        dice: Dice,
    ) -> Box<dyn Field + 'a> {
        let scale = canvas.scale;
        match self {
            Self::Fill => Box::new(Even(1.0)),
            // Stamps are drawn one by one instead.
            Self::Scatter(_) => Box::new(Even(0.0)),
            Self::Noise(noise) => Box::new(NoiseField::new(noise, is_warped, scale, dice)),
            Self::Cells(cells) => Box::new(Paving::new(cells, scale, dice)),
            Self::Bricks(bricks) => Box::new(Wall::new(bricks, scale, dice)),
            Self::Stripes(stripes) => Box::new(StripeField::new(stripes, scale, dice)),
            Self::Picture(decal) => match pictures.get(&decal.id).filter(|it| it.is_sound()) {
                Some(image) => Box::new(DecalField::new(decal, image, scale)),
                None => Box::new(Even(0.0)),
            },
            Self::Relief(relief) => Box::new(ReliefField::new(relief, Reading::Both, canvas)),
            Self::Hollows(relief) => Box::new(ReliefField::new(relief, Reading::Hollows, canvas)),
            Self::Edges(relief) => Box::new(ReliefField::new(relief, Reading::Edges, canvas)),
            Self::Above(contour) => Box::new(*contour),
            Self::Below(contour) => Box::new(contour.reversed()),
            Self::Elements(elements) => Box::new(Chosen { share: elements.share, dice }),
        }
    }
}

struct Even(f32);

impl Field for Even {
    fn fill(&self, _: usize, _: &Row, strip: &mut Strip) {
        strip.cover.fill(self.0);
    }
}

/// Some of the cells or bricks that were last painted.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Elements {
    pub share: f32,
}

struct Chosen {
    share: f32,
    dice: Dice,
}

impl Field for Chosen {
    fn fill(&self, _: usize, beneath: &Row, strip: &mut Strip) {
        for (&element, (cover, pick)) in
            beneath.element.iter().zip(strip.cover.iter_mut().zip(&mut strip.pick))
        {
            let luck = self.dice.of(element).share();
            (*cover, *pick) = (f32::from(luck < self.share), luck / self.share.max(1e-6));
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Stripes {
    /// How many are crossed along u and along v.
    pub count: (i32, i32),
    /// A stripe's share of the distance from one to the next.
    pub width: f32,
    /// Moves them by a share of that distance.
    pub shift: f32,
    pub profile: Profile,
    /// Turns them another way in each cell or brick beneath.
    pub per_element: bool,
}

impl Default for Stripes {
    fn default() -> Self {
        Self { count: (8, 0), width: 1.0, shift: 0.0, profile: Profile::Flat, per_element: false }
    }
}

/// A stripe's cross-section.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) enum Profile {
    Flat,
    Round,
    Wave,
    /// Rises slowly and falls steeply, like a ripple or a slat.
    Saw,
}

const TURNS: usize = 16;

struct StripeField<'a> {
    stripes: &'a Stripes,
    /// For each way that they turn: the counts, the phase, and stripes a texel.
    turns: [[f32; 4]; TURNS],
}

impl<'a> StripeField<'a> {
    fn new(stripes: &'a Stripes, scale: Scale, mut dice: Dice) -> Self {
        let given = (stripes.count.0 as f32, stripes.count.1 as f32);
        let length = |(u, v): (f32, f32)| (u * u + v * v).sqrt().max(1.0);
        let turns = std::array::from_fn(|index| {
            let (mut counts, mut phase) = (given, stripes.shift);
            if stripes.per_element {
                let (sin, cos) = libm::sincosf(PI * (index as f32 + 0.5) / TURNS as f32);
                let count = length(given) * (1.0 + 0.3 * dice.signed());
                // Only whole counts tile.
                (counts, phase) = (((count * cos).round(), (count * sin).round()), dice.share());
            }
            [counts.0, counts.1, phase, length(counts) / scale.side as f32]
        });
        Self { stripes, turns }
    }
}

impl Field for StripeField<'_> {
    fn fill(&self, _: usize, beneath: &Row, strip: &mut Strip) {
        let Stripes { width, profile, .. } = *self.stripes;
        for (x, &element) in beneath.element.iter().enumerate() {
            let [along_u, along_v, phase, step] = self.turns[element as usize % TURNS];
            let from_middle = fraction(strip.u[x] * along_u + strip.v[x] * along_v - phase) - 0.5;
            let within = |from_middle: f32| {
                let edge = |edge: f32| unit((edge - from_middle) / step + 0.5);
                edge(width / 2.0) - edge(-width / 2.0)
            };
            let across = (2.0 * from_middle / width.max(1e-6)).clamp(-1.0, 1.0);
            let (height, mean) = match profile {
                Profile::Flat => (1.0, 1.0),
                Profile::Round => (1.0 - across * across, 0.667),
                Profile::Wave => (ease(1.0 - across.abs()), 0.5),
                Profile::Saw => (ease(((across + 1.0) / 1.6).min((1.0 - across) / 0.4)), 0.5),
            };
            // Stripes too fine to draw fade to their average.
            let clarity = unit(2.5 - 5.0 * step);
            let cover = within(from_middle.abs()) + within(1.0 - from_middle.abs());
            strip.cover[x] = width + (cover - width) * clarity;
            strip.relief[x] = mean + (height - mean) * clarity;
            strip.pick[x] = strip.relief[x];
        }
    }
}
