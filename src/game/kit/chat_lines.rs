//! The latest lines of a LAN match's chat.

use bevy_egui::egui::{Rect, pos2};
use net::{Line, News};

use super::{MUTED, PAPER, Pen, Type};

/// From the bottom of `area` up, for as many as fit. Each line comes with its opacity, oldest first.
pub(crate) fn chat_lines<'a>(
    pen: &Pen,
    area: Rect,
    lines: impl DoubleEndedIterator<Item = (&'a Line, f32)>,
) {
    let mut bottom = area.bottom();
    for (line, opacity) in lines.rev() {
        let colour = if matches!(line.news, News::Said(_)) { PAPER } else { MUTED };
        let text = pen.painter.layout(app::sentence(line), Type::Body.font(), colour, area.width());
        bottom -= text.size().y + 3.0;
        if bottom < area.top() - 3.0 {
            return;
        }
        let (pen, at) = (pen.faded(opacity), pos2(area.left(), bottom + 3.0));
        pen.panel(Rect::from_min_size(at, text.size()).expand2([6.0, 1.0].into()));
        pen.painter.galley(at, text, colour);
    }
}
