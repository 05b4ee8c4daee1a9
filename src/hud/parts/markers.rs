//! The markers over tanks.

use glam::Vec2;
use sim::TankId;
use ui::{Canvas, Id, Paint, Row, Style, anchor};

use super::{differs, pin, square, waypoints};
use crate::{
    Hud,
    readings::{self, Detail, Marker},
    theme::{DARK_TRACK, LABEL},
    words,
};

pub(crate) fn markers(hud: &mut Hud, parent: Id) {
    waypoints::waypoints(hud, parent);
    let layer = hud.add(parent, Style::FILL);
    hud.list(layer, "markers", readings::markers, MarkerRow::build);
    for class in content::Class::ALL {
        hud.prime(LABEL.haloed(), &format!("{} 0", words::class(class)));
    }
}

struct MarkerRow {
    root: Id,
    icon: Id,
    frame: Id,
    bar: Id,
    name: Id,
    figures: Id,
}

impl MarkerRow {
    fn build(canvas: &mut Canvas, parent: Id) -> Self {
        let (root, above) =
            (pin(canvas, parent), |style: Style, y: f32| style.at(anchor::BOTTOM, 0.0, -y));
        let icon = canvas.add(root, Style::FIT);
        let frame = canvas.add_painted(
            root,
            above(Style::sized(38.0, 6.0), 17.0),
            Paint::fill(DARK_TRACK, 3.0),
        );
        // Beside the marker, they would run into the range that is beside the reticle.
        let topmost = above(Style::sized(130.0, 15.0), 38.0);
        Self {
            root,
            icon,
            frame,
            bar: canvas.add(frame, Style::sized(36.0, 4.0)),
            name: canvas.add_text(
                root,
                above(Style::sized(130.0, 15.0), 24.0),
                LABEL.haloed().centred(),
                "",
            ),
            figures: canvas.add_text(root, topmost, LABEL.haloed().centred(), ""),
        }
    }
}

impl Row for MarkerRow {
    type Item = Marker;
    type Key = TankId;

    fn key(marker: &Marker) -> TankId {
        marker.tank
    }

    fn root(&self) -> Id {
        self.root
    }

    fn show(&self, canvas: &mut Canvas, marker: &Marker, before: Option<&Marker>) {
        canvas.set_shift(self.root, marker.at);
        if differs(marker, before, |it| &it.lift) {
            for words in [self.name, self.figures] {
                canvas.set_shift(words, Vec2::NEG_Y * marker.lift);
            }
        }
        let looks = |it: &Marker| {
            (it.detail, it.class, it.colour, it.health, it.health_share, it.is_friend)
        };
        if before.is_some_and(|it| looks(it) == looks(marker))
            && !differs(marker, before, |it| &it.name)
        {
            return;
        }
        canvas.set_shown(self.root, marker.detail > Detail::Hidden);
        if marker.detail == Detail::Hidden && before.is_some() {
            return;
        }
        canvas.set_style(self.icon, square(marker.icon_side()).at(anchor::BOTTOM, 0.0, 0.0));
        canvas.set_paint(self.icon, Paint::haloed(marker.icon(), marker.colour));
        canvas.set_shown(self.frame, marker.detail >= Detail::Full);
        let (share, track) = (marker.health_share, ui::Colour::CLEAR);
        canvas.set_paint(self.bar, Paint::Bar { share, fill: marker.colour, track });
        canvas.set_shown(self.name, marker.name.is_some());
        marker.name.iter().for_each(|name| canvas.set_text(self.name, name));
        canvas.set_shown(self.figures, marker.detail == Detail::Target);
        if marker.detail == Detail::Target {
            canvas.set_text(
                self.figures,
                format_args!("{} {}", words::class(marker.class), marker.health),
            );
        }
    }
}
