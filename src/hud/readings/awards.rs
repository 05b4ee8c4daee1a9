//! Who stood out in a match.

use std::sync::Arc;

use sim::Tally;
use ui::{Colour, Icon};

use crate::{Model, icons};

const MOST_AWARDS: usize = 4;

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Award {
    pub title: &'static str,
    pub icon: Icon,
    pub name: Arc<str>,
    pub colour: Colour,
    pub feat: String,
    pub is_viewer: bool,
}

/// A title and its icon, how well a tally deserves it, and what for. Nobody wins with 0.
type Category = (&'static str, Icon, fn(Tally) -> f32, fn(Tally) -> String);

const CATEGORIES: [Category; 5] = [
    ("FLAG RUNNER", icons::FLAG, |it| it.captures as f32, |it| counted(it.captures, "capture")),
    ("TOP GUN", icons::STAR, |it| it.kills as f32, |it| counted(it.kills, "kill")),
    ("HEAVY HITTER", icons::SHELL, |it| it.damage as f32, |it| format!("{} damage", it.damage)),
    (
        "SURVIVOR",
        icons::SHIELD,
        |it| it.damage as f32 / lives(it) as f32,
        |it| format!("{} damage a life", it.damage / lives(it)),
    ),
    (
        "UNSUNG",
        icons::CHEVRON,
        |it| if it.kills == 0 { it.damage as f32 } else { 0.0 },
        |it| format!("{} damage, no kill", it.damage),
    ),
];

fn lives(tally: Tally) -> u32 {
    tally.deaths.saturating_add(1)
}

fn counted(count: u32, thing: &str) -> String {
    format!("{count} {thing}{}", if count == 1 { "" } else { "s" })
}

pub(crate) fn awards(model: &Model, awards: &mut Vec<Award>) {
    for (title, icon, merit, feat) in CATEGORIES {
        let best =
            model.frame.tanks.iter().filter(|tank| merit(tank.tally) > 0.0).max_by(|one, other| {
                let by_merit = merit(one.tally).total_cmp(&merit(other.tally));
                by_merit.then(other.tally.ranking().cmp(&one.tally.ranking()))
            });
        if let Some(tank) = best.filter(|_| awards.len() < MOST_AWARDS) {
            awards.push(Award {
                title,
                icon,
                name: tank.name.clone(),
                colour: model.colour(tank.side),
                feat: feat(tank.tally),
                is_viewer: model.frame.viewer == Some(tank.id) && !model.player.is_spectating,
            });
        }
    }
}
