//! The table of who has done what: on Tab, and with the results.

use bevy_egui::egui::{Align2, Rect, pos2, vec2};
use sim::{Frame, Mode, TankView, Team};

use super::{ACCENT, MUTED, PAPER, Pen, Type, ink, team_colour, words};

const COLUMN_WIDTH: f32 = 470.0;
const ROW_HEIGHT: f32 = 23.0;
const HEADER_HEIGHT: f32 = 44.0;
/// Of a longer list, the best are shown, and always the viewer.
const MOST_ROWS: usize = 16;

/// A tank, after its place in the list.
type Ranked<'a> = (usize, &'a TankView);

/// Centred, from `top` down. Returns where it ends.
pub(crate) fn scoreboard(pen: &Pen, frame: &Frame, top: f32) -> f32 {
    let mut ranked: Vec<&TankView> = frame.tanks.iter().collect();
    ranked.sort_by_key(|tank| tank.tally.ranking());
    let columns: Vec<(Option<Team>, Vec<Ranked>)> = if frame.rules.mode.has_teams() {
        let members =
            |team: Team| ranked.iter().copied().filter(move |tank| tank.side.team() == Some(team));
        Team::BOTH.map(|team| (Some(team), (1..).zip(members(team)).collect())).into()
    } else {
        let mut first: Vec<Ranked> = (1..).zip(ranked).collect();
        let rest = first.split_off(first.len().min(MOST_ROWS));
        [first, rest].into_iter().filter(|rows| !rows.is_empty()).map(|rows| (None, rows)).collect()
    };
    let rows = columns.iter().map(|(_, rows)| rows.len().min(MOST_ROWS)).max().unwrap_or(0);
    let size = vec2(COLUMN_WIDTH, HEADER_HEIGHT + rows as f32 * ROW_HEIGHT + 10.0);
    let left = pen.screen.center().x - (columns.len() as f32 * (COLUMN_WIDTH + 12.0) - 12.0) / 2.0;
    for (index, (team, mut rows)) in columns.into_iter().enumerate() {
        if let Some(own) = rows
            .iter()
            .position(|(_, tank)| frame.viewer == Some(tank.id))
            .filter(|&own| own >= MOST_ROWS)
        {
            rows.swap(own, MOST_ROWS - 1);
        }
        column(
            pen,
            frame,
            Rect::from_min_size(pos2(left + index as f32 * (COLUMN_WIDTH + 12.0), top), size),
            team,
            &rows,
        );
    }
    top + size.y
}

fn column(pen: &Pen, frame: &Frame, rect: Rect, team: Option<Team>, rows: &[Ranked]) {
    pen.panel(rect);
    let has_captures = frame.rules.mode == Mode::Ctf;
    let numbers = |y: f32, kind: Type, colour, cells: [String; 4]| {
        let shown = cells.into_iter().skip(usize::from(!has_captures)).rev();
        for (place, cell) in shown.enumerate() {
            let x = rect.right() - 16.0 - [0.0, 62.0, 114.0, 154.0][place];
            pen.text(pos2(x, y), Align2::RIGHT_CENTER, kind, colour, cell);
        }
    };
    let y = rect.top() + HEADER_HEIGHT / 2.0;
    let title = team.map_or("Standings".into(), |team| {
        format!("{}  {}", words::team(team), frame.team_scores[team as usize])
    });
    pen.text(
        pos2(rect.left() + 16.0, y),
        Align2::LEFT_CENTER,
        Type::Strong,
        ink(team_colour(team)),
        title,
    );
    numbers(y, Type::Small, MUTED, ["Flags", "Kills", "Deaths", "Damage"].map(String::from));
    if rows.len() > MOST_ROWS {
        let more = format!("{} more not shown", rows.len() - MOST_ROWS);
        pen.text(pos2(rect.left() + 140.0, y), Align2::LEFT_CENTER, Type::Small, MUTED, more);
    }
    for (row, &(rank, tank)) in rows.iter().take(MOST_ROWS).enumerate() {
        let y = rect.top() + HEADER_HEIGHT + (row as f32 + 0.5) * ROW_HEIGHT;
        let is_viewer = frame.viewer == Some(tank.id);
        if is_viewer {
            pen.fill(
                Rect::from_center_size(
                    pos2(rect.center().x, y),
                    vec2(rect.width() - 12.0, ROW_HEIGHT),
                ),
                ACCENT.gamma_multiply(0.16),
            );
        }
        let colour = if is_viewer { ACCENT } else { PAPER };
        pen.text(pos2(rect.left() + 30.0, y), Align2::RIGHT_CENTER, Type::Small, MUTED, rank);
        pen.fitted(
            pos2(rect.left() + 40.0, y),
            Align2::LEFT_CENTER,
            165.0,
            Type::Body,
            colour,
            &tank.name,
        );
        pen.text(
            pos2(rect.left() + 212.0, y),
            Align2::LEFT_CENTER,
            Type::Small,
            MUTED,
            words::class(tank.class),
        );
        let tally = tank.tally;
        numbers(
            y,
            Type::Body,
            colour,
            [tally.captures, tally.kills, tally.deaths, tally.damage]
                .map(|count| count.to_string()),
        );
    }
}
