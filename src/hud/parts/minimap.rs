//! The map in the corner.

use glam::Vec3Swizzles;
use ui::{Animated, Canvas, Colour, Id, Paint, Row, Style, anchor};

use super::{pin, square};
use crate::{
    Hud, Model, icons,
    news::Stamp,
    readings::{self, Bearing, Blip, MINIMAP_SIDE, Pace, Ping},
    theme::{ACCENT, INK, LABEL, MARGIN, PANEL, PAPER},
};

/// With its frame.
pub(super) const OUTER_SIDE: f32 = MINIMAP_SIDE + 8.0;
/// Snow must be dark enough for blips to stand out on.
const DIMMED: Colour = Colour::hex(0xa4a4a4);

pub(crate) fn minimap(hud: &mut Hud, parent: Id) {
    let corner = square(OUTER_SIDE).at(anchor::BOTTOM_RIGHT, -MARGIN, -MARGIN);
    let frame = hud.add_painted(parent, corner, Paint::fill(PANEL, 5.0));
    hud.show_when(frame, "minimap", |model| !model.player.hides_the_right);
    let terrain = hud.add(frame, square(MINIMAP_SIDE).clipping());
    hud.bind(
        terrain,
        "terrain",
        |model| model.map.clone(),
        move |canvas, map| {
            let paint = map.clone().map(|picture| Paint::Picture { picture, tint: DIMMED });
            canvas.set_paint(terrain, paint.unwrap_or_default());
        },
    );
    let cone = hud.add(terrain, square(150.0).moving());
    let blips = hud.add(terrain, Style::FILL);
    let mut pace = Pace::BLIPS;
    hud.paced_list(
        blips,
        "blips",
        move |model| pace.is_due(model),
        readings::blips,
        BlipRow::build,
    );
    let pings = hud.add(terrain, Style::FILL);
    hud.feed(pings, "minimap pings", Ping::MOST, PingRing::build);
    let arrow = hud.add_painted(terrain, square(13.0).moving(), Paint::haloed(icons::ARROW, PAPER));
    let mut turns = 0.0;
    hud.bind(terrain, "bearing", Bearing::of, move |canvas, bearing| {
        if std::mem::replace(&mut turns, bearing.cone_turns) != turns {
            canvas.set_paint(cone, Paint::Cone { turns, colour: PAPER.faded(0.5) });
        }
        for (id, turn) in [(cone, bearing.view), (arrow, bearing.hull)] {
            canvas.set_shift(id, bearing.at);
            canvas.set_turn(id, turn);
        }
    });
}

struct BlipRow(Id);

impl BlipRow {
    fn build(canvas: &mut Canvas, parent: Id) -> Self {
        Self(canvas.add_text(parent, square(0.0).moving(), LABEL.coloured(INK).centred(), ""))
    }
}

impl Row for BlipRow {
    type Item = Blip;
    type Key = (u8, u32);

    fn key(blip: &Blip) -> (u8, u32) {
        blip.key
    }

    fn root(&self) -> Id {
        self.0
    }

    fn show(&self, canvas: &mut Canvas, blip: &Blip, before: Option<&Blip>) {
        canvas.set_shift(self.0, blip.at);
        if before.is_none_or(|before| *before != Blip { at: before.at, ..*blip }) {
            canvas.set_opacity(self.0, blip.opacity);
            canvas.set_style(self.0, square(blip.side));
            canvas.set_paint(self.0, Paint::haloed(blip.icon, blip.colour));
            canvas.set_text(self.0, blip.letter);
        }
    }
}

struct PingRing(Id);

impl PingRing {
    fn build(canvas: &mut Canvas, parent: Id) -> Self {
        let id = pin(canvas, parent);
        let ring =
            Paint::Arc { radius: 10.0, from: 0.0, to: 1.0, width: 2.0, colour: ACCENT, halo: true };
        canvas.set_paint(id, ring);
        Self(id)
    }
}

impl Row for PingRing {
    type Item = Ping;
    type Key = Stamp;

    fn key(ping: &Ping) -> Stamp {
        ping.stamp
    }

    fn root(&self) -> Id {
        self.0
    }

    fn show(&self, _: &mut Canvas, _: &Ping, _: Option<&Ping>) {}
}

impl Animated<Model> for PingRing {
    fn is_over(model: &Model, ping: &Ping) -> bool {
        ping.opacity(&model.frame) == 0.0
    }

    fn animate(&self, canvas: &mut Canvas, model: &Model, ping: &Ping) {
        canvas.set_shift(self.0, readings::on_minimap(model, ping.place.xz()));
        canvas.set_zoom(self.0, ping.ripple(&model.frame));
        canvas.set_opacity(self.0, ping.opacity(&model.frame));
    }
}
