//! What has just happened, in words.

use bevy_egui::egui::{Align2, Color32, Rect, pos2, vec2};
use sim::{FlagChange, Ruling, TankId, What, smoothstep};

use super::Readout;
use crate::ui::{ACCENT, BAD, MUTED, PAPER, Type, ink, team_colour, words};

const KILL_SHOWN_S: f32 = 6.0;
const NEWS_SHOWN_S: f32 = 3.0;
const MOST_KILLS: usize = 5;

pub(super) fn draw(readout: &Readout, is_spectating: bool) {
    let Readout { pen, frame, me, .. } = readout;
    let kills = frame.aged_events().rev().filter_map(|(event, age_s)| match event.what {
        What::Destroyed { victim, killer } if age_s < KILL_SHOWN_S => Some((killer, victim, age_s)),
        _ => None,
    });
    for (row, (killer, victim, age_s)) in kills.take(MOST_KILLS).enumerate() {
        kill_line(
            readout,
            row,
            [killer, victim],
            smoothstep(KILL_SHOWN_S, KILL_SHOWN_S - 0.6, age_s),
        );
    }

    // The rest speaks to the viewer as the one at the controls.
    if is_spectating {
        return;
    }
    let recent = frame.aged_events().rev().filter(|&(_, age_s)| age_s < NEWS_SHOWN_S);
    let items = recent.filter_map(|(event, age_s)| Some((news(readout, &event.what)?, age_s)));
    for (row, ((text, colour), age_s)) in items.take(2).enumerate() {
        let at = pos2(pen.screen.center().x, 134.0 + row as f32 * 26.0);
        pen.faded(smoothstep(NEWS_SHOWN_S, NEWS_SHOWN_S - 0.5, age_s)).outlined(
            at,
            Align2::CENTER_CENTER,
            Type::Strong,
            colour,
            text,
        );
    }

    if let Some(died) = me.timers.destroyed {
        let killer = frame.events.iter().rev().find_map(|event| match event.what {
            What::Destroyed { victim, killer } if victim == me.id => frame.tank(killer),
            _ => None,
        });
        let cause =
            killer.map_or("Destroyed".into(), |killer| format!("Destroyed by {}", killer.name));
        let wait_s = (readout.stage.specs.modes.respawn_s - frame.age_s(died)).ceil().max(1.0);
        let panel = Rect::from_center_size(
            pen.screen.center_bottom() - vec2(0.0, 170.0),
            vec2(pen.width(Type::Heading, &cause).max(300.0) + 48.0, 80.0),
        );
        pen.panel(panel);
        pen.text(
            panel.center() - vec2(0.0, 13.0),
            Align2::CENTER_CENTER,
            Type::Heading,
            BAD,
            cause,
        );
        pen.text(
            panel.center() + vec2(0.0, 19.0),
            Align2::CENTER_CENTER,
            Type::Body,
            PAPER,
            format!("Back in {wait_s}. Change tank in the menu."),
        );
    }
}

fn kill_line(readout: &Readout, row: usize, tanks: [TankId; 2], opacity: f32) {
    let pen = readout.pen.faded(opacity);
    let [killer, victim] = tanks.map(|id| match readout.frame.tank(id) {
        Some(tank) => {
            (&*tank.name, if id == readout.me.id { ACCENT } else { readout.colour(tank.side) })
        }
        None => ("?", MUTED),
    });
    let width = pen.width(Type::Label, killer.0) + pen.width(Type::Label, victim.0) + 50.0;
    let rect = Rect::from_min_size(
        pos2(pen.screen.right() - 20.0 - width, 14.0 + row as f32 * 27.0),
        vec2(width, 24.0),
    );
    pen.panel(rect);
    let first = pen.text(
        rect.left_center() + vec2(10.0, 0.0),
        Align2::LEFT_CENTER,
        Type::Label,
        killer.1,
        killer.0,
    );
    pen.polygon(first.right_center() + vec2(14.0, 0.0), vec2(6.0, 0.0), 3, PAPER);
    pen.text(
        rect.right_center() - vec2(10.0, 0.0),
        Align2::RIGHT_CENTER,
        Type::Label,
        victim.1,
        victim.0,
    );
}

fn news(readout: &Readout, what: &What) -> Option<(String, Color32)> {
    let Readout { frame, me, stage, .. } = readout;
    match *what {
        What::Destroyed { victim, killer } if killer == me.id => {
            Some((format!("You destroyed {}", frame.tank(victim)?.name), ACCENT))
        }
        What::Ruled { ruling: Ruling::PadTaken { pad, tank, .. }, .. } if tank == me.id => {
            let kind = stage.arena.sites.pads.get(pad)?.kind;
            Some((
                ["Repaired", "Speed", "Rapid reload"][kind as usize].into(),
                ink(crate::ui::pad_colour(kind)),
            ))
        }
        What::Ruled { ruling: Ruling::FlagChanged { team, change, by, .. }, .. } => {
            let flag = if me.side.team() == Some(team) { "your flag" } else { "the enemy's flag" };
            let deed = match change {
                FlagChange::Taken => "took",
                FlagChange::Dropped => "dropped",
                FlagChange::Returned => "returned",
                FlagChange::Captured => "captured",
            };
            Some(match by.and_then(|id| frame.tank(id)) {
                Some(tank) if tank.id == me.id => (format!("You {deed} {flag}"), ACCENT),
                Some(tank) => (format!("{} {deed} {flag}", tank.name), readout.colour(tank.side)),
                None => (format!("{}'s flag is back at its base", words::team(team)), PAPER),
            })
        }
        // The ruling that ends a pull: the grip is whole and no longer moving.
        What::Ruled { ruling: Ruling::PointChanged { point, state }, .. }
            if state.grip.abs() == 1.0 && state.grip_per_s == 0.0 =>
        {
            let text =
                format!("{} holds {}", words::team(state.owner?), words::POINT_LETTERS.get(point)?);
            Some((text, ink(team_colour(state.owner))))
        }
        _ => None,
    }
}
