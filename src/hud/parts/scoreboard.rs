//! The table of who has done what: on Tab, and under the verdict at the end.

use std::sync::Arc;

use content::Class;
use sim::{Phase, Side, TankId, smoothstep};
use ui::{Canvas, Colour, Id, Length, Paint, Row, Style, TextStyle, anchor};

use super::{Minutes, awards::awards, differs, square};
use crate::{
    Hud, Model,
    readings::{self, Standing, Standings},
    theme::{ACCENT, BAD, BANNER, BODY, INK, MUTED, PAPER, PLATE, SMALL, STRONG},
    words,
};

/// The menu of the results goes under this, in points.
pub const RESULTS_END_BELOW_MIDDLE: f32 = 180.0;
const COLUMN_WIDTH: f32 = 480.0;
const NUMBERS: [(&str, f32); 4] =
    [("Flags", 38.0), ("Kills", 34.0), ("Deaths", 46.0), ("Damage", 54.0)];

fn is_over(model: &Model) -> bool {
    matches!(model.frame.phase, Phase::Results { .. })
}

pub(crate) fn scoreboard(hud: &mut Hud, parent: Id) {
    let layer = hud.add(parent, Style::FILL);
    let opacity = |model: &Model| match model.frame.phase {
        _ if model.player.wants_scoreboard => Some(1.0),
        Phase::Results { until, .. } => Some(smoothstep(
            0.0,
            0.4,
            model.stage.specs.modes.results_s - model.frame.until_s(until),
        )),
        _ => None,
    };
    hud.bind_or_hide(layer, "scoreboard", opacity, move |canvas, &it| {
        canvas.set_opacity(layer, it)
    });
    hud.build_on_first_use(layer, "scoreboard", move |hud| build(hud, layer));
    let titles = NUMBERS.map(|(title, _)| title).into_iter().chain(["bot"]);
    titles.chain(Class::ALL.map(words::class)).for_each(|word| hud.prime(SMALL, word));
    ["Blue  0", "Orange  0", "Standings"].into_iter().for_each(|word| hud.prime(STRONG, word));
}

fn build(hud: &mut Hud, layer: Id) {
    let shade = hud.add_painted(layer, Style::FILL, Paint::fill(INK.faded(0.8), 0.0));
    hud.show_when(shade, "results", is_over);
    let board = hud.add(layer, Style::FIT);
    let has_verdict = |model: &Model| is_over(model) && !model.player.wants_scoreboard;
    hud.bind(board, "results", has_verdict, move |canvas, &has_verdict| {
        let style = Style::FIT.column(8.0);
        canvas.set_style(
            board,
            match has_verdict {
                true => style.at(anchor::CENTRE, 0.0, RESULTS_END_BELOW_MIDDLE).by(anchor::BOTTOM),
                false => style.at(anchor::TOP, 0.0, 76.0),
            },
        );
    });
    let head = hud.add(board, Style::FIT.column(0.0));
    hud.show_when(head, "results", has_verdict);
    hud.build_on_first_use(head, "verdict", move |hud| verdict(hud, head));
    let columns = hud.add(board, Style::FIT.row(10.0));
    (0..2).for_each(|index| column(hud, columns, index));
}

fn verdict(hud: &mut Hud, head: Id) {
    let title = hud.add_text(head, Style::FIT, BANNER, "");
    let line = hud.add(head, Style::FIT.row(4.0));
    let [setting, winner, ending] = [420.0, 200.0, 200.0]
        .map(|most| hud.add_text(line, Style::FIT.no_wider_than(most), BODY, ""));
    awards(hud, head);
    let read = |model: &Model| {
        let Phase::Results { winner, lasted_s, .. } = model.frame.phase else { return None };
        let verdict = match winner {
            None if model.frame.rules.mode.has_teams() => ("Draw", PAPER),
            // Those who are level at the top need not include the viewer.
            None => ("No winner", PAPER),
            Some(_) if model.player.is_spectating || model.viewer().is_none() => ("Results", PAPER),
            Some(side) if side == model.own_side() => ("Victory", ACCENT),
            Some(_) => ("Defeat", BAD),
        };
        let (team, name) = match winner {
            Some(Side::Alone(tank)) => ("", model.frame.tank(tank).map(|tank| tank.name.clone())),
            _ => (winner.and_then(Side::team).map_or("level", words::team), None),
        };
        let arena = ArenaName(model.stage.arena.clone());
        Some((
            verdict,
            model.frame.rules.mode,
            arena,
            team,
            name,
            winner.is_some(),
            lasted_s.round() as u32,
        ))
    };
    hud.bind(head, "verdict", read, move |canvas, results| {
        let Some(((word, colour), mode, arena, team, name, is_won, lasted_s)) = results else {
            return;
        };
        canvas.set_text(title, word);
        canvas.set_colour(title, *colour);
        canvas.set_text(setting, format_args!("{} on {}:", mode.name(), arena.0.map.name));
        canvas.set_text(winner, name.as_deref().unwrap_or(team));
        let verb = if *is_won { "wins " } else { "" };
        canvas.set_text(ending, format_args!("{verb}after {}", Minutes(*lasted_s)));
    });
}

/// Compares a map's name without copying it.
pub(super) struct ArenaName(pub Arc<sim::Arena>);

impl PartialEq for ArenaName {
    fn eq(&self, other: &Self) -> bool {
        self.0.map.name == other.0.map.name
    }
}

fn numbers(canvas: &mut Canvas, row: Id, look: TextStyle, texts: [&str; 4]) -> [Id; 4] {
    let cell = |index: usize| Style::sized(NUMBERS[index].1, Length::Fill);
    [0, 1, 2, 3].map(|index| canvas.add_text(row, cell(index), look.to_the_right(), texts[index]))
}

fn line(height: f32) -> Style {
    Style::sized(Length::Fill, height).row(6.0).padded(8.0, 0.0)
}

fn column(hud: &mut Hud, parent: Id, index: usize) {
    let style = Style::sized(COLUMN_WIDTH, Length::Fit).column(0.0).padded(6.0, 6.0);
    let panel = hud.add_painted(parent, style.at(anchor::TOP, 0.0, 0.0), PLATE);
    let head = hud.add(panel, line(30.0));
    let title = hud.add_text(head, Style::FIT, STRONG, "");
    let more = hud.add_text(head, Style::FILL.padded(6.0, 0.0), SMALL.coloured(MUTED), "");
    let [captures, ..] = numbers(hud, head, SMALL.coloured(MUTED), NUMBERS.map(|(title, _)| title));
    hud.bind_or_hide(
        panel,
        "standings",
        move |it| Standings::of(it, index),
        move |canvas, head| {
            match head.score {
                Some(score) => canvas.set_text(title, format_args!("{}  {score}", head.title)),
                None => canvas.set_text(title, head.title),
            }
            canvas.set_colour(title, head.colour);
            canvas.set_shown(captures, head.has_captures);
            match head.unlisted {
                0 => canvas.set_text(more, ""),
                count => canvas.set_text(more, format_args!("{count} more not shown")),
            }
        },
    );
    let rows = hud.add(panel, Style::sized(Length::Fill, Length::Fit).column(0.0));
    let read = move |model: &_, rows: &mut _| readings::standings(model, index, rows);
    hud.list(rows, "standings", read, StandingRow::build);
}

struct StandingRow {
    root: Id,
    rank: Id,
    icon: Id,
    name: Id,
    bot: Id,
    class: Id,
    numbers: [Id; 4],
}

impl StandingRow {
    fn build(canvas: &mut Canvas, parent: Id) -> Self {
        let (root, quiet) = (canvas.add(parent, Style::FIT), SMALL.coloured(MUTED));
        Self {
            root,
            rank: canvas.add_text(root, Style::sized(18.0, Length::Fill), quiet.to_the_right(), ""),
            icon: canvas.add(root, square(12.0)),
            name: canvas.add_text(root, Style::FILL, SMALL, ""),
            bot: canvas.add_text(root, Style::sized(22.0, Length::Fill), quiet, "bot"),
            class: canvas.add_text(root, Style::sized(48.0, Length::Fill), quiet, ""),
            numbers: numbers(canvas, root, SMALL, [""; 4]),
        }
    }
}

impl Row for StandingRow {
    type Item = Standing;
    type Key = TankId;

    fn key(standing: &Standing) -> TankId {
        standing.tank
    }

    fn root(&self) -> Id {
        self.root
    }

    fn show(&self, canvas: &mut Canvas, row: &Standing, before: Option<&Standing>) {
        if before.is_none_or(|it| {
            *it != Standing { rank: it.rank, tally: it.tally, is_alive: it.is_alive, ..row.clone() }
        }) {
            let (height, text) = if row.is_compact { (17.0, SMALL) } else { (22.0, BODY) };
            let text = text.coloured(if row.is_viewer { ACCENT } else { PAPER });
            let behind = if row.is_viewer { ACCENT.faded(0.05) } else { Colour::CLEAR };
            canvas.set_style(self.root, line(height));
            canvas.set_paint(self.root, Paint::fill(behind, 4.0));
            canvas.set_paint(self.icon, Paint::icon(row.icon, row.colour));
            canvas.set_text_style(self.name, text);
            canvas.set_text(self.name, &row.name);
            canvas.set_shown(self.bot, row.is_bot);
            canvas.set_text(self.class, words::class(row.class));
            canvas.set_shown(self.numbers[0], row.has_captures);
            self.numbers
                .into_iter()
                .for_each(|cell| canvas.set_text_style(cell, text.to_the_right()));
        }
        canvas.set_opacity(self.root, if row.is_alive { 1.0 } else { 0.35 });
        canvas.set_text(self.rank, row.rank);
        if differs(row, before, |it| &it.tally) {
            let counts = [row.tally.captures, row.tally.kills, row.tally.deaths, row.tally.damage];
            self.numbers
                .into_iter()
                .zip(counts)
                .for_each(|(cell, count)| canvas.set_text(cell, count));
        }
    }
}
