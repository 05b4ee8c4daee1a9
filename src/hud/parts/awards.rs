//! The cards under the verdict.

use ui::{Canvas, Id, Length, Paint, Row, Style, anchor};

use super::square;
use crate::{
    Hud,
    readings::{self, Award},
    theme::{ACCENT, INK, LABEL, MUTED, PANEL, SMALL, STRONG},
};

pub(super) fn awards(hud: &mut Hud, parent: Id) {
    hud.add(parent, Style::sized(0.0, 12.0));
    let cards = hud.add(parent, Style::FIT.row(10.0));
    hud.list(cards, "awards", readings::awards, Card::build);
}

struct Card {
    root: Id,
    icon: Id,
    title: Id,
    feat: Id,
    name: Id,
}

impl Card {
    fn build(canvas: &mut Canvas, parent: Id) -> Self {
        let root = canvas.add(parent, Style::sized(235.0, 48.0).padded(10.0, 5.0));
        let line = |height: f32, place| Style::sized(Length::Fill, height).at(place, 0.0, 0.0);
        Self {
            root,
            icon: canvas.add(root, square(17.0).at(anchor::BOTTOM_LEFT, 0.0, -3.0)),
            title: canvas.add_text(root, line(15.0, anchor::TOP), LABEL, ""),
            feat: canvas.add_text(root, line(15.0, anchor::TOP), SMALL.to_the_right(), ""),
            name: canvas.add_text(
                root,
                Style::sized(191.0, 23.0).at(anchor::BOTTOM_RIGHT, 0.0, 0.0),
                STRONG,
                "",
            ),
        }
    }
}

impl Row for Card {
    type Item = Award;
    type Key = &'static str;

    fn key(award: &Award) -> &'static str {
        award.title
    }

    fn root(&self) -> Id {
        self.root
    }

    fn show(&self, canvas: &mut Canvas, award: &Award, _: Option<&Award>) {
        let [back, title, feat, name] = if award.is_viewer {
            [ACCENT, INK, INK, INK]
        } else {
            [PANEL, ACCENT, MUTED, award.colour]
        };
        canvas.set_paint(self.root, Paint::fill(back, 5.0));
        canvas.set_paint(self.icon, Paint::icon(award.icon, title));
        for (id, colour, text) in [
            (self.title, title, award.title),
            (self.feat, feat, &award.feat),
            (self.name, name, &award.name),
        ] {
            canvas.set_text(id, text);
            canvas.set_colour(id, colour);
        }
    }
}
