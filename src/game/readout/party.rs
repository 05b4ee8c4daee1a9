//! What a LAN match adds: chat, the state of the link to the host, and whom a spectator is watching.

use bevy_egui::egui::{Align2, Rect, pos2, vec2};
use session::Party;
use sim::smoothstep;

use super::Readout;
use crate::ui::{ACCENT, PAPER, Type, chat_lines};

const LINE_SHOWN_S: f32 = 10.0;

pub(super) fn draw(readout: &Readout, party: &Party, is_typing: bool) {
    let Readout { pen, frame, .. } = readout;
    let area = Rect::from_min_size(pos2(26.0, pen.screen.bottom() - 382.0), vec2(440.0, 180.0));
    let lines = party.roster.lines.iter().map(|line| {
        (
            line,
            if is_typing {
                1.0
            } else {
                smoothstep(LINE_SHOWN_S, LINE_SHOWN_S - 1.0, frame.age_s(line.tick))
            },
        )
    });
    chat_lines(pen, area, lines.filter(|&(_, opacity)| opacity > 0.0));
    if party.is_out_of_touch {
        banner(readout, 200.0, "The host is not answering. Play on: someone will take over.");
    }
}

pub(super) fn draw_spectating(readout: &Readout, is_on_gamepad: bool) {
    let change = if is_on_gamepad { "Right trigger" } else { "Click, A or D" };
    let text = format!("Watching {}. {change} for another tank.", readout.me.name);
    readout.pen.outlined(
        readout.pen.screen.center_bottom() - vec2(0.0, 40.0),
        Align2::CENTER_CENTER,
        Type::Strong,
        PAPER,
        text,
    );
}

fn banner(readout: &Readout, y: f32, text: &str) {
    let pen = &readout.pen;
    let panel = Rect::from_center_size(
        pos2(pen.screen.center().x, y),
        vec2(pen.width(Type::Body, text) + 32.0, 32.0),
    );
    pen.panel(panel);
    pen.text(panel.center(), Align2::CENTER_CENTER, Type::Body, ACCENT, text);
}
