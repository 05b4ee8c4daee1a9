//! The kill feed.

use ui::{Animated, Canvas, Id, Length, Paint, Row, Style, anchor};

use super::{square, teams};
use crate::{
    Hud, Model, icons,
    news::Stamp,
    readings::Kill,
    theme::{CHIP, MARGIN, PAPER, SMALL},
};

pub(crate) fn kills(hud: &mut Hud, parent: Id) {
    let feed = hud.add(parent, Style::FIT);
    let is_beside_a_list = |model: &Model| model.frame.rules.mode.has_teams();
    hud.bind(feed, "kill feed", is_beside_a_list, move |canvas, &is_beside_a_list| {
        let x = MARGIN + if is_beside_a_list { teams::WIDTH + 6.0 } else { 0.0 };
        canvas.set_style(
            feed,
            Style::sized(300.0, 130.0).column(3.0).at(anchor::TOP_RIGHT, -x, MARGIN),
        );
    });
    hud.feed(feed, "kill feed", Kill::MOST, KillRow::build);
}

struct KillRow {
    root: Id,
    /// A badge and a name each.
    tanks: [(Id, Id); 2],
}

impl KillRow {
    fn build(canvas: &mut Canvas, parent: Id) -> Self {
        let style =
            Style::sized(Length::Fit, 22.0).row(5.0).padded(7.0, 0.0).at(anchor::RIGHT, 0.0, 0.0);
        let root = canvas.add_painted(parent, style.moving(), CHIP);
        let tank = |canvas: &mut Canvas| {
            (
                canvas.add(root, square(12.0)),
                canvas.add_text(root, Style::FIT.no_wider_than(110.0), SMALL, ""),
            )
        };
        let killer = tank(canvas);
        canvas.add_painted(root, Style::sized(20.0, 14.0), Paint::icon(icons::SHELL, PAPER));
        Self { root, tanks: [killer, tank(canvas)] }
    }
}

impl Row for KillRow {
    type Item = Kill;
    type Key = Stamp;

    fn key(kill: &Kill) -> Stamp {
        kill.stamp
    }

    fn root(&self) -> Id {
        self.root
    }

    fn show(&self, canvas: &mut Canvas, kill: &Kill, _: Option<&Kill>) {
        for ((badge, label), (name, colour, icon)) in self.tanks.into_iter().zip(&kill.tanks) {
            canvas.set_paint(badge, Paint::icon(*icon, *colour));
            canvas.set_text(label, name);
            canvas.set_colour(label, *colour);
        }
    }
}

impl Animated<Model> for KillRow {
    fn is_over(model: &Model, kill: &Kill) -> bool {
        kill.opacity(&model.frame) == 0.0
    }

    fn animate(&self, canvas: &mut Canvas, model: &Model, kill: &Kill) {
        canvas.set_opacity(self.root, kill.opacity(&model.frame));
    }
}
