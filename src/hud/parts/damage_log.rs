//! The last few hits that the viewer has dealt and taken.

use sim::{EVENT_MEMORY_S, Module, Zone, smoothstep};
use ui::{Animated, Canvas, Id, Length, Paint, Row, Style, anchor};

use super::{Blow, minimap, square};
use crate::{
    Hud, Model, icons,
    news::Stamp,
    theme::{ACCENT, BAD, CHIP, LABEL, MARGIN, MUTED, SMALL},
};

const SHOWN_S: f32 = EVENT_MEMORY_S - 0.5;
const MOST: usize = 5;

pub(crate) fn damage_log(hud: &mut Hud, parent: Id) {
    let (x, y) = (MARGIN + minimap::OUTER_SIDE + 6.0, MARGIN + minimap::OUTER_SIDE);
    let style = Style::sized(260.0, 120.0)
        .column(2.0)
        .at(anchor::BOTTOM_RIGHT, -x, -y)
        .by(anchor::TOP_RIGHT);
    let log = hud.add(parent, style);
    hud.show_when(log, "damage log", |model| !model.player.hides_the_right);
    hud.feed(log, "damage log", MOST, Entry::build);
    let words = ["to", "from", "off", "(front)", "(side)", "(rear)", "(track)", "(engine)"];
    words.into_iter().for_each(|word| hud.prime(SMALL, word));
    hud.prime(LABEL, "Ricochet");
}

struct Entry {
    root: Id,
    icon: Id,
    damage: Id,
    way: Id,
    name: Id,
    part: Id,
}

impl Entry {
    fn build(canvas: &mut Canvas, parent: Id) -> Self {
        let style =
            Style::sized(Length::Fit, 20.0).row(4.0).padded(7.0, 0.0).at(anchor::RIGHT, 0.0, 0.0);
        let root = canvas.add_painted(parent, style, CHIP);
        Self {
            root,
            icon: canvas.add(root, square(12.0)),
            damage: canvas.add_text(root, Style::FIT, LABEL, ""),
            way: canvas.add_text(root, Style::FIT, SMALL.coloured(MUTED), ""),
            name: canvas.add_text(root, Style::FIT.no_wider_than(100.0), SMALL, ""),
            part: canvas.add_text(root, Style::FIT, SMALL.coloured(MUTED), ""),
        }
    }
}

impl Row for Entry {
    type Item = Blow;
    type Key = Stamp;

    fn key(blow: &Blow) -> Stamp {
        blow.stamp
    }

    fn root(&self) -> Id {
        self.root
    }

    fn show(&self, canvas: &mut Canvas, blow: &Blow, _: Option<&Blow>) {
        let (colour, way) = match (blow.harm.is_some(), blow.is_dealt) {
            (true, true) => (ACCENT, "to"),
            (true, false) => (BAD, "from"),
            (false, true) => (MUTED, "off"),
            (false, false) => (MUTED, "from"),
        };
        canvas.set_paint(
            self.icon,
            Paint::icon(if blow.is_dealt { icons::SHELL } else { icons::SHIELD }, colour),
        );
        canvas.set_colour(self.damage, colour);
        canvas.set_text(self.way, way);
        canvas.set_text(self.name, &blow.name);
        canvas.set_shown(self.part, blow.harm.is_some());
        let Some((damage, zone, module)) = blow.harm else {
            return canvas.set_text(self.damage, "Ricochet");
        };
        canvas.set_text(self.damage, damage);
        canvas.set_text(
            self.part,
            match (module, zone) {
                (Some(Module::Track), _) => "(track)",
                (Some(Module::Engine), _) => "(engine)",
                (None, Zone::Front) => "(front)",
                (None, Zone::Side) => "(side)",
                (None, Zone::Rear) => "(rear)",
            },
        );
    }
}

impl Animated<Model> for Entry {
    fn is_over(model: &Model, blow: &Blow) -> bool {
        blow.age_s(model) >= SHOWN_S
    }

    fn animate(&self, canvas: &mut Canvas, model: &Model, blow: &Blow) {
        canvas.set_opacity(self.root, smoothstep(SHOWN_S, SHOWN_S - 0.6, blow.age_s(model)));
    }
}
