//! The latest lines of chat.

use sim::{Remark, Tick, smoothstep};
use ui::{Canvas, Id, Length, Row, Style, anchor};

use super::status;
use crate::{
    Hud, Model,
    theme::{ACCENT, BODY, CHIP, MARGIN, MUTED, PAPER},
};

const SHOWN_S: f32 = 10.0;
const MOST_LINES: usize = 8;
const WRAP: f32 = 280.0;

pub(crate) fn chat(hud: &mut Hud, parent: Id) {
    // Between the team list and the tank's conditions. Older lines leave by the top.
    let window = hud.add(parent, Style::FIT);
    hud.bind(
        window,
        "chat",
        |model| model.player.is_typing,
        move |canvas, &is_typing| {
            let (height, y) = if is_typing { (230.0, 100.0) } else { (116.0, 34.0) };
            let style = Style::sized(440.0, height).clipping();
            canvas.set_style(
                window,
                style.at(anchor::BOTTOM_LEFT, MARGIN, -MARGIN - status::HEIGHT - y),
            );
        },
    );
    let lines =
        Style::sized(Length::Fill, Length::Fit).column(2.0).at(anchor::BOTTOM_LEFT, 0.0, 0.0);
    let lines = hud.add(window, lines);
    hud.list(lines, "chat", recent, LineRow::build);
    hud.prime(BODY.wrapped(WRAP), "The quick brown fox jumps over a lazy dog, 0123456789 times?!");
}

#[derive(Clone, PartialEq)]
struct Line {
    /// Its tick, and how many came before it in that tick.
    key: (Tick, usize),
    remark: Remark,
    opacity: f32,
}

fn recent(model: &Model, lines: &mut Vec<Line>) {
    let chat = &*model.frame.chat;
    for (index, remark) in chat.iter().enumerate().skip(chat.len().saturating_sub(MOST_LINES)) {
        let age_s = if model.player.is_typing { 0.0 } else { model.frame.age_s(remark.tick) };
        let opacity = smoothstep(SHOWN_S, SHOWN_S - 1.0, age_s);
        if opacity > 0.0 {
            let twins = chat[..index].iter().filter(|earlier| earlier.tick == remark.tick).count();
            lines.push(Line { key: (remark.tick, twins), remark: remark.clone(), opacity });
        }
    }
}

/// The name is an element of its own, so that its direction of writing never reorders the message.
struct LineRow {
    root: Id,
    name: Id,
    text: Id,
}

impl LineRow {
    fn build(canvas: &mut Canvas, parent: Id) -> Self {
        let style = Style::FIT.row(6.0).padded(7.0, 2.0).at(anchor::LEFT, 0.0, 0.0);
        let (root, top) =
            (canvas.add_painted(parent, style, CHIP), Style::FIT.at(anchor::TOP, 0.0, 0.0));
        Self {
            root,
            name: canvas.add_text(root, top.no_wider_than(130.0), BODY, ""),
            text: canvas.add_text(root, top, BODY.wrapped(WRAP), ""),
        }
    }
}

impl Row for LineRow {
    type Item = Line;
    type Key = (Tick, usize);

    fn key(line: &Line) -> (Tick, usize) {
        line.key
    }

    fn root(&self) -> Id {
        self.root
    }

    fn show(&self, canvas: &mut Canvas, Line { remark, opacity, .. }: &Line, _: Option<&Line>) {
        let colours = if remark.is_spoken { [ACCENT, PAPER] } else { [MUTED; 2] };
        for ((id, text), colour) in
            [(self.name, &remark.name), (self.text, &remark.text)].into_iter().zip(colours)
        {
            canvas.set_text(id, text);
            canvas.set_colour(id, colour);
        }
        canvas.set_opacity(self.root, *opacity);
    }
}
