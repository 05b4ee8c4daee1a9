//! The score, the clock and the countdown.

use bevy_egui::egui::{Align2, Pos2, Rect, pos2, vec2};
use sim::{Phase, PointView, Team, smoothstep};

use super::Readout;
use crate::ui::{ACCENT, BAD, INK, MUTED, PAPER, Type, ink, team_colour, words};

const HURRY_S: f32 = 30.0;

pub(super) fn draw(readout: &Readout) {
    let Readout { pen, frame, stage, me, .. } = readout;
    let middle = pen.screen.center().x;
    let panel = Rect::from_center_size(pos2(middle, 42.0), vec2(320.0, 56.0));
    pen.panel(panel);

    let left_s = match frame.phase {
        Phase::Battle { until, .. } => frame.until_s(until),
        _ => frame.rules.duration_s,
    };
    pen.text(
        pos2(middle, 34.0),
        Align2::CENTER_CENTER,
        Type::Strong,
        if left_s < HURRY_S { BAD } else { PAPER },
        app::clock(left_s.ceil()),
    );
    let limit = frame.rules.score_limit;
    pen.text(
        pos2(middle, 54.0),
        Align2::CENTER_CENTER,
        Type::Small,
        MUTED,
        limit.map_or("no limit".into(), |limit| format!("first to {limit}")),
    );

    let rival =
        frame.tanks.iter().filter(|tank| tank.id != me.id).max_by_key(|tank| tank.tally.kills);
    let sides = if frame.rules.mode.has_teams() {
        Team::BOTH.map(|team| (words::team(team), frame.team_scores[team as usize]))
    } else {
        [("You", me.tally.kills), rival.map_or(("", 0), |rival| (&*rival.name, rival.tally.kills))]
    };
    for ((name, score), (team, side)) in
        sides.into_iter().zip([(Team::Blue, -1.0), (Team::Orange, 1.0)])
    {
        let (x, colour) = (middle + side * 102.0, ink(team_colour(Some(team))));
        pen.text(pos2(x, 33.0), Align2::CENTER_CENTER, Type::Heading, colour, score);
        pen.fitted(pos2(x, 55.0), Align2::CENTER_CENTER, 100.0, Type::Small, MUTED, name);
    }
    for (index, (point, letter)) in frame.points.iter().zip(words::POINT_LETTERS).enumerate() {
        point_badge(readout, pos2(middle + (index as f32 - 1.0) * 40.0, 94.0), point, letter);
    }

    let banner = pos2(middle, pen.screen.center().y - 150.0);
    match frame.phase {
        Phase::Countdown { until } => {
            pen.outlined(
                banner,
                Align2::CENTER_BOTTOM,
                Type::Title,
                PAPER,
                frame.until_s(until).ceil().max(1.0),
            );
            let title = format!("{} on {}", words::mode(frame.rules.mode), stage.arena.map.name);
            pen.outlined(banner, Align2::CENTER_TOP, Type::Heading, ACCENT, title);
            pen.outlined(
                banner + vec2(0.0, 36.0),
                Align2::CENTER_TOP,
                Type::Strong,
                PAPER,
                words::goal(frame.rules.mode),
            );
        }
        Phase::Battle { began, .. } if frame.age_s(began) < 1.0 => {
            pen.faded(smoothstep(1.0, 0.5, frame.age_s(began))).outlined(
                banner,
                Align2::CENTER_BOTTOM,
                Type::Title,
                ACCENT,
                "GO",
            );
        }
        _ => {}
    }
}

/// A control point's letter, in its owner's colour, ringed by the grip on it.
pub(super) fn point_badge(readout: &Readout, at: Pos2, point: &PointView, letter: &str) {
    let (pen, grip) = (&readout.pen, point.state.grip_at(readout.frame.time_s));
    pen.polygon(at, vec2(0.0, 13.0), 6, ink(team_colour(point.state.owner)));
    pen.text(at, Align2::CENTER_CENTER, Type::Label, INK, letter);
    if grip != 0.0 && grip.abs() < 1.0 {
        let gripper = if grip > 0.0 { Team::Blue } else { Team::Orange };
        pen.arc(at, 16.5, [0.0, grip.abs()], 3.0, ink(team_colour(Some(gripper))));
    }
}
