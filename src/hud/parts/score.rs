//! The top of the screen: the clock, the score, and how the flags or points stand.

use std::sync::Arc;

use sim::{FlagState, Phase, Team};
use ui::{Id, Length, Paint, Style, anchor};

use super::{Minutes, square, waypoints::grip_ring};
use crate::{
    Hud, Model, icons, readings,
    theme::{
        BAD, CHIP, HEADING, INK, LABEL, MARGIN, MUTED, PAPER, PLATE, SMALL, STRONG, TRACK, team_ink,
    },
    words,
};

const HURRY_S: u32 = 30;
const SIDE_WIDTH: f32 = 104.0;

pub(crate) fn score(hud: &mut Hud, parent: Id) {
    let panel =
        hud.add_painted(parent, Style::sized(330.0, 58.0).at(anchor::TOP, 0.0, MARGIN), PLATE);
    let line = |height: f32, y: f32| Style::sized(92.0, height).at(anchor::TOP, 0.0, y);
    let clock = hud.add_text(panel, line(24.0, 8.0), STRONG.centred(), "");
    let left_s = |model: &Model| match model.frame.phase {
        Phase::Battle { until, .. } => model.frame.until_s(until).ceil() as u32,
        _ => model.frame.rules.duration_s.ceil() as u32,
    };
    hud.bind(clock, "clock", left_s, move |canvas, &left_s| {
        canvas.set_text(clock, Minutes(left_s));
        canvas.set_colour(clock, if left_s < HURRY_S { BAD } else { PAPER });
    });
    let limit = hud.add_text(panel, line(16.0, 32.0), SMALL.coloured(MUTED).centred(), "");
    hud.bind(
        limit,
        "limit",
        |model| model.frame.rules.score_limit,
        move |canvas, it| match it {
            Some(score) => canvas.set_text(limit, format_args!("first to {score}")),
            None => canvas.set_text(limit, "no limit"),
        },
    );
    Team::BOTH.into_iter().for_each(|team| side(hud, panel, team));

    let below = Style::sized(400.0, 36.0).at(anchor::TOP, 0.0, MARGIN + 62.0);
    let objectives = hud.add(parent, below);
    hud.show_when(objectives, "objectives", |model| !model.player.wants_scoreboard);
    (0..words::POINT_LETTERS.len()).for_each(|index| point(hud, objectives, index));
    Team::BOTH.into_iter().for_each(|team| flag(hud, objectives, team));
}

/// A team. In free for all, the viewer is on the left and the best of the rest on the right.
fn standing(model: &Model, team: Team) -> (Option<Arc<str>>, u32) {
    let frame = &*model.frame;
    if frame.rules.mode.has_teams() {
        return (None, frame.team_scores[team as usize]);
    }
    let best = |but: Option<sim::TankId>| {
        frame
            .tanks
            .iter()
            .filter(|tank| Some(tank.id) != but)
            .min_by_key(|tank| tank.tally.ranking())
    };
    let first = model.viewer().or_else(|| best(None));
    let tank = if team == Team::Blue { first } else { best(first.map(|tank| tank.id)) };
    tank.map_or((None, 0), |tank| (Some(tank.name.clone()), tank.tally.kills))
}

fn side(hud: &mut Hud, panel: Id, team: Team) {
    let (colour, way) = (team_ink(team), [-1.0, 1.0][team as usize]);
    let line =
        |height: f32, y: f32| Style::sized(SIDE_WIDTH, height).at(anchor::TOP, way * 100.0, y);
    let number = hud.add_text(panel, line(30.0, 2.0), HEADING.coloured(colour).centred(), "");
    let label = hud.add_text(panel, line(16.0, 30.0), SMALL.coloured(MUTED).centred(), "");
    let bar = hud.add(panel, line(3.0, 48.0));
    let read = move |model: &Model| (standing(model, team), model.frame.rules);
    hud.bind(panel, "score", read, move |canvas, ((name, score), rules)| {
        canvas.set_text(number, score);
        let nobody = if rules.mode.has_teams() { words::team(team) } else { "" };
        canvas.set_text(label, name.as_deref().unwrap_or(nobody));
        // Both grow toward the clock.
        let progress = |limit: u32| Paint::Bar {
            share: -way * *score as f32 / limit as f32,
            fill: colour,
            track: TRACK,
        };
        canvas.set_paint(bar, rules.score_limit.map(progress).unwrap_or_default());
    });
}

fn point(hud: &mut Hud, parent: Id, index: usize) {
    let style = square(24.0).at(anchor::CENTRE, (index as f32 - 1.0) * 42.0, 0.0);
    let badge =
        hud.add_text(parent, style, LABEL.coloured(INK).centred(), words::POINT_LETTERS[index]);
    let ring = hud.add(badge, square(0.0));
    let read = move |model: &Model| {
        model
            .frame
            .points
            .get(index)
            .map(|point| (point.state.owner, readings::grip(point, &model.frame)))
    };
    hud.bind_or_hide(badge, "point", read, move |canvas, &(owner, grip)| {
        canvas.set_paint(badge, Paint::haloed(icons::HEXAGON, team_ink(owner)));
        canvas.set_paint(ring, grip_ring(grip));
    });
}

#[derive(PartialEq)]
enum Whereabouts {
    Home,
    With(Arc<str>),
    BackIn(u32),
}

fn flag(hud: &mut Hud, parent: Id, team: Team) {
    let (x, pivot) = [(-3.0, anchor::TOP_RIGHT), (3.0, anchor::TOP_LEFT)][team as usize];
    let style =
        Style::sized(Length::Fit, 24.0).row(5.0).padded(8.0, 0.0).at(anchor::TOP, x, 0.0).by(pivot);
    let chip = hud.add_painted(parent, style, CHIP);
    hud.add_painted(chip, square(14.0), Paint::icon(icons::FLAG, team_ink(team)));
    let state = hud.add_text(chip, Style::FIT, SMALL, "");
    let carrier = hud.add_text(
        chip,
        Style::FIT.no_wider_than(110.0),
        SMALL.coloured(team_ink(team.other())),
        "",
    );
    let read = move |model: &Model| {
        let frame = &*model.frame;
        Some(match frame.flags.get(team as usize)?.state {
            FlagState::Home => Whereabouts::Home,
            FlagState::Carried { tank, .. } => Whereabouts::With(frame.tank(tank)?.name.clone()),
            FlagState::Dropped { returns, .. } => {
                Whereabouts::BackIn(frame.until_s(returns).ceil() as u32)
            }
        })
    };
    hud.bind_or_hide(chip, "flag", read, move |canvas, whereabouts| {
        canvas.set_shown(carrier, matches!(whereabouts, Whereabouts::With(_)));
        match whereabouts {
            Whereabouts::Home => canvas.set_text(state, "At base"),
            Whereabouts::BackIn(wait_s) => {
                canvas.set_text(state, format_args!("Dropped, back in {wait_s}"))
            }
            Whereabouts::With(name) => {
                canvas.set_text(state, "Taken by");
                canvas.set_text(carrier, name);
            }
        }
    });
    ["At base", "Dropped, back in 0", "Taken by"]
        .into_iter()
        .for_each(|words| hud.prime(SMALL, words));
}
