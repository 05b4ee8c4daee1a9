//! Words across the middle: the countdown, announcements, a lost connection, and whom a spectator is
//! watching.

use std::sync::Arc;

use sim::{Event, FlagChange, Phase, Ruling, Team, What, smoothstep};
use ui::{Animated, Canvas, Colour, Id, Length, Paint, Row, Style, anchor};

use super::{scoreboard::ArenaName, square};
use crate::{
    Hud, Model, icons,
    news::Stamp,
    theme::{ACCENT, BODY, CHIP, HEADING, MUTED, PAPER, STRONG, TITLE, ink, pad_colour, team_ink},
    words,
};

const ANNOUNCED_S: f32 = 3.0;

pub(crate) fn banners(hud: &mut Hud, parent: Id) {
    countdown(hud, parent);
    let stack = hud.add(parent, Style::sized(800.0, 100.0).column(4.0).at(anchor::TOP, 0.0, 116.0));
    let warning = chip(hud, stack, Style::FIT);
    hud.add_painted(warning, square(16.0), Paint::icon(icons::WARNING, ACCENT));
    let advice = "The host is not answering. Play on: someone will take over.";
    hud.add_text(warning, Style::FIT, BODY.coloured(ACCENT), advice);
    hud.show_when(warning, "connection", |model| model.frame.is_out_of_touch);
    let news = hud.add(stack, Style::FIT.column(2.0));
    hud.feed(news, "announcements", 2, AnnouncementRow::build);
    let phrases = ["You destroyed", "You", "Repaired", "Speed", "Rapid reload", "holds"];
    let names = words::POINT_LETTERS.into_iter().chain(Team::BOTH.map(words::team));
    let deeds = DEEDS.into_iter().chain(FLAGS).chain(names);
    phrases.into_iter().chain(deeds).for_each(|phrase| hud.prime(STRONG.haloed(), phrase));
    watching(hud, parent);
}

fn chip(canvas: &mut Canvas, parent: Id, style: Style) -> Id {
    canvas.add_painted(parent, style.row(6.0).padded(12.0, 6.0), CHIP)
}

fn countdown(hud: &mut Hud, parent: Id) {
    let line = |height: f32, y: f32| Style::sized(Length::Fill, height).at(anchor::CENTRE, 0.0, y);
    let number = hud.add_text(parent, line(90.0, -195.0), TITLE.haloed().centred(), "");
    let read = |model: &Model| match model.frame.phase {
        Phase::Countdown { until } => {
            Some((model.frame.until_s(until).ceil().max(1.0) as u32, 1.0))
        }
        Phase::Battle { began, .. } => Some((0, smoothstep(1.0, 0.5, model.frame.age_s(began))))
            .filter(|&(_, opacity)| opacity > 0.0),
        _ => None,
    };
    hud.bind_or_hide(number, "countdown", read, move |canvas, &(left_s, opacity)| {
        match left_s {
            0 => canvas.set_text(number, "GO"),
            _ => canvas.set_text(number, left_s),
        }
        canvas.set_colour(number, if left_s == 0 { ACCENT } else { PAPER });
        canvas.set_opacity(number, opacity);
    });
    let briefing = hud.add(parent, line(64.0, -120.0).column(2.0));
    let title = hud.add_text(
        briefing,
        Style::FIT.no_wider_than(900.0),
        HEADING.coloured(ACCENT).haloed(),
        "",
    );
    let goal = hud.add_text(briefing, Style::FIT, STRONG.haloed(), "");
    let read = |model: &Model| {
        matches!(model.frame.phase, Phase::Countdown { .. })
            .then(|| (model.frame.rules.mode, ArenaName(model.stage.arena.clone())))
    };
    hud.bind_or_hide(briefing, "briefing", read, move |canvas, (mode, arena)| {
        canvas.set_text(title, format_args!("{} on {}", mode.name(), arena.0.map.name));
        canvas.set_text(goal, words::goal(*mode));
    });
}

fn watching(hud: &mut Hud, parent: Id) {
    let line = chip(hud, parent, Style::FIT.at(anchor::BOTTOM, 70.0, -24.0));
    hud.add_text(line, Style::FIT, BODY.coloured(MUTED), "Watching");
    let name = hud.add_text(line, Style::FIT.no_wider_than(160.0), BODY, "");
    let hint = hud.add_text(line, Style::FIT.padded(6.0, 0.0), BODY.coloured(MUTED), "");
    let read = |model: &Model| {
        let tank =
            model.viewer().filter(|_| model.player.is_spectating && !model.player.hides_keys)?;
        Some((tank.name.clone(), model.player.keys.fire))
    };
    hud.bind_or_hide(line, "watching", read, move |canvas, (watched, button)| {
        canvas.set_text(name, watched);
        canvas.set_text(hint, format_args!("{button} for another tank"));
    });
}

const DEEDS: [&str; 4] = ["took", "dropped", "returned", "captured"];
const FLAGS: [&str; 5] =
    ["your flag", "the enemy's flag", "Blue's flag", "Orange's flag", "is back at its base"];

/// A name is a phrase of its own, so that it is shaped already and cannot reorder the rest.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Announcement {
    stamp: Stamp,
    phrases: [Arc<str>; 3],
    colour: Colour,
}

impl Announcement {
    pub(crate) fn of(model: &Model, event: &Event) -> Option<Self> {
        let frame = &*model.frame;
        // A spectator is not "you".
        let you = model.viewer().filter(|_| !model.player.is_spectating);
        let is_you = |id| you.is_some_and(|tank| tank.id == id);
        let (phrases, colour) = match event.what {
            What::Destroyed { victim, killer } if is_you(killer) => {
                (["You destroyed", &frame.tank(victim)?.name, ""], ACCENT)
            }
            What::Ruled { ruling: Ruling::PadTaken { pad, tank, .. }, .. } if is_you(tank) => {
                let kind = model.stage.arena.sites.pads.get(pad)?.kind;
                (
                    [["Repaired", "Speed", "Rapid reload"][kind as usize], "", ""],
                    ink(pad_colour(kind)),
                )
            }
            What::Ruled { ruling: Ruling::FlagChanged { team, change, by, .. }, .. } => {
                let named = FLAGS[2 + team as usize];
                let flag =
                    you.map_or(named, |tank| FLAGS[usize::from(tank.side.team() != Some(team))]);
                let deed = DEEDS[match change {
                    FlagChange::Taken => 0,
                    FlagChange::Dropped => 1,
                    FlagChange::Returned => 2,
                    FlagChange::Captured => 3,
                }];
                match by.and_then(|id| frame.tank(id)) {
                    Some(tank) if is_you(tank.id) => (["You", deed, flag], ACCENT),
                    Some(tank) => ([&*tank.name, deed, flag], model.colour(tank.side)),
                    None => ([named, FLAGS[4], ""], PAPER),
                }
            }
            // The ruling that ends a pull: the grip is whole and no longer moving.
            What::Ruled { ruling: Ruling::PointChanged { point, state }, .. }
                if state.grip.abs() == 1.0 && state.grip_per_s == 0.0 =>
            {
                (
                    [words::team(state.owner?), "holds", words::POINT_LETTERS.get(point)?],
                    team_ink(state.owner),
                )
            }
            _ => return None,
        };
        Some(Self { stamp: (event.tick, event.id), phrases: phrases.map(Arc::from), colour })
    }
}

struct AnnouncementRow {
    root: Id,
    phrases: [Id; 3],
}

impl AnnouncementRow {
    fn build(canvas: &mut Canvas, parent: Id) -> Self {
        let root = canvas.add_painted(parent, Style::FIT.row(5.0).padded(10.0, 3.0), CHIP);
        let phrase =
            |()| canvas.add_text(root, Style::FIT.no_wider_than(240.0), STRONG.haloed(), "");
        Self { root, phrases: [(); 3].map(phrase) }
    }
}

impl Row for AnnouncementRow {
    type Item = Announcement;
    type Key = Stamp;

    fn key(announcement: &Announcement) -> Stamp {
        announcement.stamp
    }

    fn root(&self) -> Id {
        self.root
    }

    fn show(&self, canvas: &mut Canvas, announcement: &Announcement, _: Option<&Announcement>) {
        for (id, phrase) in self.phrases.into_iter().zip(&announcement.phrases) {
            canvas.set_shown(id, !phrase.is_empty());
            canvas.set_text(id, phrase);
            canvas.set_colour(id, announcement.colour);
        }
    }
}

impl Animated<Model> for AnnouncementRow {
    fn is_over(model: &Model, announcement: &Announcement) -> bool {
        model.frame.age_s(announcement.stamp.0) >= ANNOUNCED_S
    }

    fn animate(&self, canvas: &mut Canvas, model: &Model, announcement: &Announcement) {
        let age_s = model.frame.age_s(announcement.stamp.0);
        canvas.set_zoom(self.root, 1.0 + 0.25 * smoothstep(0.15, 0.0, age_s));
        canvas.set_opacity(self.root, smoothstep(ANNOUNCED_S, ANNOUNCED_S - 0.5, age_s));
    }
}
