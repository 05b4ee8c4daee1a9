//! The sniper sight's rim and graticule.

use glam::Vec2;
use ui::{Colour, Id, Paint, Style, anchor};

use crate::{Hud, theme::PAPER};

const RIM: Colour = Colour::hex(0x020304);
const TICKS_APART: f32 = 48.0;

pub(crate) fn scope(hud: &mut Hud, parent: Id) {
    let layer = hud.add(parent, Style::FILL);
    hud.show_when(layer, "scope", |model| model.lens.is_sniping);
    hud.build_on_first_use(layer, "scope", move |hud| {
        hud.set_paint(layer, Paint::Vignette { inner: 0.92, outer: 1.3, colour: RIM.faded(0.97) });
        // Dark with a pale edge, to show on snow and in shadow.
        let hair = Paint::Panel { fill: RIM, radius: 0.0, edge: PAPER.faded(0.1), edge_width: 1.0 };
        for way in [Vec2::NEG_X, Vec2::X, Vec2::Y] {
            let mut line = |middle: f32, along: f32, across: f32| {
                let (size, at) = (way.abs() * along + way.perp().abs() * across, way * middle);
                let style = Style::sized(size.x, size.y).at(anchor::CENTRE, at.x, at.y);
                hud.add_painted(layer, style, hair.clone());
            };
            line(TICKS_APART * 4.5, TICKS_APART * 5.0, 3.0);
            line(TICKS_APART * 9.0, TICKS_APART * 4.0, 7.0);
            for tick in 2..7 {
                line(TICKS_APART * tick as f32, 3.0, if tick % 2 == 0 { 17.0 } else { 9.0 });
            }
        }
    });
}
