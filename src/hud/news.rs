//! Turns what has happened in the match into the UI's events.

use std::{collections::HashSet, sync::Arc};

use sim::{Event, EventId, Frame, Ruling, TankId, Tick, What};
use ui::TextStyle;

use crate::{
    Hud, Model,
    parts::{Announcement, Blow},
    readings::{Kill, Ping},
    theme::{BODY, HEADING, LABEL, SMALL, STRONG, TINY, TITLE},
};

/// Each style that a player's name is shown in.
const NAME_STYLES: [TextStyle; 5] = [TINY, SMALL, BODY, LABEL.haloed(), STRONG.haloed()];

/// Orders a feed, and names an event in it.
pub(crate) type Stamp = (Tick, EventId);

/// Finds the events of a frame that are new since the last.
#[derive(Debug, Default)]
pub struct Announcer {
    heard: Option<Heard>,
}

#[derive(Debug, Clone, Copy)]
struct Heard {
    cut: u32,
    viewer: Option<TankId>,
    time_s: f64,
    last: Option<EventId>,
}

impl Announcer {
    /// With `true`, the frame does not follow on from the last: forget all that was announced, for
    /// these are all its events.
    pub fn news<'a>(&mut self, frame: &'a Frame) -> (bool, &'a [Event]) {
        let Frame { cut, viewer, time_s, ref events, .. } = *frame;
        let now = Heard { cut, viewer, time_s, last: events.last().map(|event| event.id) };
        let leads_here = |it: &Heard| (it.cut, it.viewer) == (cut, viewer) && it.time_s <= time_s;
        let before = self.heard.replace(now).filter(leads_here);
        // New events are added at the end, so the search is short.
        let known = before.and_then(|before| match before.last {
            Some(last) => events.iter().rposition(|event| event.id == last).map(|at| at + 1),
            None => events.is_empty().then_some(0),
        });
        (known.is_none(), &events[known.unwrap_or(0)..])
    }
}

/// A name that the HUD has not seen before.
struct Joined(Arc<str>);

fn is_news(model: &Model, what: &What) -> bool {
    let is_viewer = |tank: TankId| model.frame.viewer == Some(tank);
    match *what {
        What::Hit(hit) => is_viewer(hit.shooter) || is_viewer(hit.victim),
        What::Ruled { ref ruling, .. } => {
            matches!(
                ruling,
                Ruling::PadTaken { .. } | Ruling::FlagChanged { .. } | Ruling::PointChanged { .. }
            )
        }
        _ => matches!(what, What::Destroyed { .. } | What::Pinged { .. } | What::Ricocheted { .. }),
    }
}

pub(crate) fn announce(hud: &mut Hud) {
    let (root, mut announcer) = (hud.root(), Announcer::default());
    let (mut names, mut newest, mut was_spectating) = (HashSet::new(), None, false);
    hud.poll(root, "news", move |hud, model: &Model| {
        // Who "you" is has changed.
        if std::mem::replace(&mut was_spectating, model.player.is_spectating) != was_spectating {
            announcer = Announcer::default();
        }
        let (has_jumped, events) = announcer.news(&model.frame);
        if has_jumped {
            hud.forget_events();
        }
        // Most are shots and the coordinator's bookkeeping.
        for event in events.iter().filter(|event| is_news(model, &event.what)) {
            Kill::of(model, event).inspect(|it| hud.emit(model, it));
            Ping::of(event).inspect(|it| hud.emit(model, it));
            Blow::of(model, event).inspect(|it| hud.emit(model, it));
            Announcement::of(model, event).inspect(|it| hud.emit(model, it));
        }
        let tanks = &model.frame.tanks;
        let roster = tanks.last().map(|last| (tanks.len(), last.id));
        if std::mem::replace(&mut newest, roster) != roster || has_jumped {
            for tank in tanks.iter().filter(|tank| names.insert(tank.name.clone())) {
                hud.emit(model, &Joined(tank.name.clone()));
            }
        }
    });
    hud.listen(root, "priming", |canvas, _, Joined(name)| {
        NAME_STYLES.into_iter().for_each(|style| canvas.prime(style, name));
    });
    let plain = [TINY, SMALL, BODY, LABEL, STRONG, HEADING];
    for style in plain.into_iter().chain([LABEL, STRONG, HEADING].map(TextStyle::haloed)) {
        hud.prime(style, "0123456789:0.0 m");
        hud.prime(style, "…");
    }
    hud.prime(TITLE.haloed(), "12345GO");
}
