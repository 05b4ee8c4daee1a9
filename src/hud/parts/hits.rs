//! What a hit looks like: a cross and a number for one dealt, and for one taken a flash and an arc
//! toward the gun that fired it.

use std::sync::Arc;

use glam::{Vec2, Vec3, Vec3Swizzles};
use sim::{Event, Module, What, Zone, smoothstep};
use ui::{Animated, Canvas, Id, Paint, Row, Style, anchor};

use super::{pin, square};
use crate::{
    Hud, Model, icons,
    news::Stamp,
    theme::{ACCENT, BAD, HEADING, PAPER, STRONG},
};

const FLASH_S: f32 = 0.5;
const THREAT_S: f32 = 3.0;
const NUMBER_S: f32 = 1.4;
const CROSS_S: f32 = 0.5;

/// A shell that the viewer fired at a tank, or that was fired at the viewer.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Blow {
    pub stamp: Stamp,
    pub is_dealt: bool,
    /// The other tank's.
    pub name: Arc<str>,
    /// `None` for a ricochet.
    pub harm: Option<(u32, Zone, Option<Module>)>,
    place: Vec3,
    /// Over the ground, toward where it came from.
    source: Vec2,
}

impl Blow {
    pub(crate) fn of(model: &Model, event: &Event) -> Option<Self> {
        let frame = &*model.frame;
        let (shooter, victim, harm, travel) = match event.what {
            What::Hit(hit) => (
                hit.shooter,
                hit.victim,
                Some((hit.damage, hit.zone, hit.module)),
                Some(hit.direction),
            ),
            What::Ricocheted { shooter, off, .. } => (shooter, off, None, None),
            _ => return None,
        };
        let is_dealt = frame.viewer == Some(shooter);
        if !is_dealt && frame.viewer != Some(victim) {
            return None;
        }
        // A ricochet has only the way that it left, so its way in is taken from the shot.
        let muzzle = || match event.what {
            What::Ricocheted { flight, .. } => {
                frame.events.iter().find(|it| it.id == flight).map(|it| it.at)
            }
            _ => None,
        };
        let travel = travel.or_else(|| Some(event.at - muzzle()?));
        let travel = travel.or_else(|| Some(event.at - frame.tank(shooter)?.pose.position));
        let other = frame.tank(if is_dealt { victim } else { shooter });
        Some(Self {
            stamp: (event.tick, event.id),
            is_dealt,
            name: other.map_or_else(|| "?".into(), |tank| tank.name.clone()),
            harm,
            place: event.at,
            source: -travel.unwrap_or_default().xz(),
        })
    }

    pub(super) fn age_s(&self, model: &Model) -> f32 {
        model.frame.age_s(self.stamp.0).max(0.0)
    }
}

pub(crate) fn hits(hud: &mut Hud, parent: Id) {
    let [flashes, threats, numbers, crosses] = [(); 4].map(|()| hud.add(parent, Style::FILL));
    hud.feed(flashes, "flash", 1, |canvas, parent| {
        let paint = Paint::Vignette { inner: 0.9, outer: 2.1, colour: BAD.faded(0.45) };
        Flash(canvas.add_painted(parent, Style::FILL, paint))
    });
    hud.feed(threats, "incoming fire", 8, |canvas, parent| {
        let root = pin(canvas, parent);
        Threat { root, tip: canvas.add(root, square(16.0).at(anchor::CENTRE, 0.0, -162.0)) }
    });
    hud.feed(numbers, "damage numbers", 6, |canvas, parent| {
        let style = Style::sized(130.0, 32.0).by(anchor::BOTTOM_LEFT).moving();
        Number(canvas.add_text(parent, style, HEADING, ""))
    });
    // These are about the middle of the screen, which means nothing unless the viewer aims with it.
    for layer in [flashes, threats, crosses] {
        hud.show_when(layer, "sights", |model| !model.player.hides_sights);
    }
    hud.feed(crosses, "hit marker", 1, |canvas, parent| {
        Cross(canvas.add(parent, square(44.0).moving()))
    });
    hud.prime(STRONG.haloed(), "Ricochet");
}

struct Flash(Id);

impl Row for Flash {
    type Item = Blow;
    type Key = Stamp;

    fn key(blow: &Blow) -> Stamp {
        blow.stamp
    }

    fn root(&self) -> Id {
        self.0
    }

    fn show(&self, _: &mut Canvas, _: &Blow, _: Option<&Blow>) {}
}

impl Animated<Model> for Flash {
    fn is_over(model: &Model, blow: &Blow) -> bool {
        blow.is_dealt || blow.harm.is_none() || blow.age_s(model) >= FLASH_S
    }

    fn animate(&self, canvas: &mut Canvas, model: &Model, blow: &Blow) {
        canvas.set_opacity(self.0, 1.0 - blow.age_s(model) / FLASH_S);
    }
}

struct Threat {
    root: Id,
    tip: Id,
}

impl Row for Threat {
    type Item = Blow;
    type Key = Stamp;

    fn key(blow: &Blow) -> Stamp {
        blow.stamp
    }

    fn root(&self) -> Id {
        self.root
    }

    fn show(&self, canvas: &mut Canvas, blow: &Blow, _: Option<&Blow>) {
        let colour = if blow.harm.is_some() { BAD } else { PAPER };
        let arc =
            Paint::Arc { radius: 154.0, from: -0.045, to: 0.045, width: 7.0, colour, halo: true };
        canvas.set_paint(self.root, arc);
        canvas.set_paint(self.tip, Paint::haloed(icons::CHEVRON, colour));
    }
}

impl Animated<Model> for Threat {
    fn is_over(model: &Model, blow: &Blow) -> bool {
        blow.is_dealt || blow.source == Vec2::ZERO || blow.age_s(model) >= THREAT_S
    }

    fn animate(&self, canvas: &mut Canvas, model: &Model, blow: &Blow) {
        canvas.set_turn(self.root, model.facing().angle_to(blow.source));
        canvas.set_opacity(self.root, smoothstep(THREAT_S, THREAT_S / 2.0, blow.age_s(model)));
    }
}

struct Number(Id);

impl Row for Number {
    type Item = Blow;
    type Key = Stamp;

    fn key(blow: &Blow) -> Stamp {
        blow.stamp
    }

    fn root(&self) -> Id {
        self.0
    }

    fn show(&self, canvas: &mut Canvas, blow: &Blow, _: Option<&Blow>) {
        let look = if blow.harm.is_some() { HEADING.coloured(ACCENT) } else { STRONG };
        canvas.set_text(self.0, "");
        canvas.set_text_style(self.0, look.haloed());
        match blow.harm {
            Some((damage, ..)) => canvas.set_text(self.0, damage),
            None => canvas.set_text(self.0, "Ricochet"),
        }
    }
}

impl Animated<Model> for Number {
    fn is_over(model: &Model, blow: &Blow) -> bool {
        !blow.is_dealt || blow.age_s(model) >= NUMBER_S
    }

    fn animate(&self, canvas: &mut Canvas, model: &Model, blow: &Blow) {
        let (age_s, seen) = (blow.age_s(model), model.projector().on_screen(blow.place));
        let risen = Vec2::new(44.0, -34.0 - 34.0 * age_s.sqrt());
        seen.iter().for_each(|&(at, _)| canvas.set_shift(self.0, at + risen));
        let opacity = smoothstep(NUMBER_S, NUMBER_S * 0.6, age_s);
        canvas.set_opacity(self.0, if seen.is_some() { opacity } else { 0.0 });
    }
}

struct Cross(Id);

impl Row for Cross {
    type Item = Blow;
    type Key = Stamp;

    fn key(blow: &Blow) -> Stamp {
        blow.stamp
    }

    fn root(&self) -> Id {
        self.0
    }

    fn show(&self, canvas: &mut Canvas, blow: &Blow, _: Option<&Blow>) {
        let is_weak_spot = matches!(blow.harm, Some((_, Zone::Rear, _) | (_, _, Some(_))));
        canvas.set_paint(
            self.0,
            Paint::haloed(icons::HIT, if is_weak_spot { ACCENT } else { PAPER }),
        );
    }
}

impl Animated<Model> for Cross {
    fn is_over(model: &Model, blow: &Blow) -> bool {
        !blow.is_dealt || blow.harm.is_none() || blow.age_s(model) >= CROSS_S
    }

    fn animate(&self, canvas: &mut Canvas, model: &Model, blow: &Blow) {
        canvas.set_zoom(self.0, 1.0 + 0.4 * smoothstep(0.12, 0.0, blow.age_s(model)));
        canvas.set_opacity(self.0, smoothstep(CROSS_S, CROSS_S / 2.0, blow.age_s(model)));
    }
}
