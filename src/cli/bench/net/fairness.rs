//! Whether a thin uplink changes who does well. The same bots play many matches on each kind of
//! link, and their pooled scores are compared. The field names are the JSON keys.

use std::{
    collections::BTreeMap,
    sync::{Mutex, PoisonError},
};

use content::{Class, Skill};
use indicatif::ProgressBar;
use net::Sharing;
use rayon::prelude::*;
use serde::Serialize;
use sim::Random;

use super::{
    BOTH,
    figures::name,
    statistics::{Ratio, ceiling, rank_correlation, sum},
    trial::Trial,
};
use crate::output::note;

/// A whole run is long, so that one cut short should leave something.
const NOTES_EVERY_MATCHES: usize = 4;

#[derive(Debug, Serialize)]
pub(super) struct Fairness {
    pub uplink_kbit: Option<u32>,
    /// On each kind of link.
    pub matches: usize,
    /// The rank correlation to expect between two such pools that both have unlimited uplinks.
    pub ceiling: Measures<Option<f32>>,
    pub thin: Vec<Thin>,
    pub bots: Vec<Bot>,
}

#[derive(Debug, Clone, Copy, Serialize)]
pub(super) struct Measures<T> {
    pub kills: T,
    pub damage: T,
}

/// One way of sharing a thin uplink, against an unlimited one.
#[derive(Debug, Serialize)]
pub(super) struct Thin {
    pub sharing: &'static str,
    /// Spearman's, of each bot's pooled score.
    pub rank_correlation: Measures<Option<f32>>,
    /// All the bots, then those of each skill, then those of each class.
    pub groups: Vec<Group>,
}

/// What some of the bots scored, as a share of what they did with an unlimited uplink.
#[derive(Debug, Serialize)]
pub(super) struct Group {
    pub bots: &'static str,
    #[serde(flatten)]
    pub shares: Measures<Option<Ratio>>,
}

/// Summed over the matches.
#[derive(Debug, Serialize)]
pub(super) struct Bot {
    pub skill: &'static str,
    pub class: Class,
    pub unlimited: Measures<f32>,
    pub focus_sets: Measures<f32>,
    pub equal_rate: Measures<f32>,
}

/// One match's, by peer.
type Scores = Measures<Vec<f32>>;
/// A match with an unlimited uplink, and then one for each of [`BOTH`].
const SIDES: usize = 3;

impl<T> Measures<T> {
    fn map<U>(&self, change: impl Fn(&T) -> U) -> Measures<U> {
        Measures { kills: change(&self.kills), damage: change(&self.damage) }
    }

    fn zip<U>(&self, other: &Self, join: impl Fn(&T, &T) -> U) -> Measures<U> {
        Measures {
            kills: join(&self.kills, &other.kills),
            damage: join(&self.damage, &other.damage),
        }
    }
}

/// `thin` is the match to repeat, with its uplink and its first seed.
pub(super) fn measure(thin: &Trial, matches: usize) -> Result<Fairness, String> {
    let (bar, played) = (ProgressBar::new((matches * SIDES) as u64), Mutex::new(Played::default()));
    // A bridge starts them in order, so the figures so far are those of a shorter run.
    (0..matches * SIDES).par_bridge().try_for_each(|number| {
        let (uplink_kbit, sharing) = match number % SIDES {
            0 => (None, Sharing::FocusSets),
            side => (thin.uplink_kbit, BOTH[side - 1]),
        };
        // No two matches share a seed, so that only the bots can make their scores alike.
        let seed = thin.seed.wrapping_add(number as u64);
        let scores = play(&Trial { uplink_kbit, sharing, seed, ..thin.clone() })?;
        bar.inc(1);
        let mut played = played.lock().unwrap_or_else(PoisonError::into_inner);
        let noted = played.matches() / NOTES_EVERY_MATCHES;
        played.add(number, scores);
        if played.matches() / NOTES_EVERY_MATCHES > noted && played.matches() < matches {
            bar.suspend(|| note(format_args!("So far: {}", played.judge(thin))));
        }
        Ok::<_, String>(())
    })?;
    bar.finish_and_clear();
    Ok(played.into_inner().unwrap_or_else(PoisonError::into_inner).judge(thin))
}

fn play(trial: &Trial) -> Result<Scores, String> {
    let outcome = trial.begin()?.finish().swap_remove(0).ok_or("a match did not end")?;
    let scores = (0..trial.peers).map(|host| {
        let name = trial.bot(host).name;
        let player = outcome.players.iter().find(|it| it.name == name);
        player.map_or((0.0, 0.0), |it| (it.kills as f32, it.damage as f32))
    });
    let (kills, damage) = scores.unzip();
    Ok(Scores { kills, damage })
}

#[derive(Default)]
struct Played {
    in_order: Vec<Scores>,
    /// By number, those that ended before an earlier one.
    early: BTreeMap<usize, Scores>,
}

impl Played {
    fn add(&mut self, number: usize, scores: Scores) {
        self.early.insert(number, scores);
        while let Some(next) = self.early.remove(&self.in_order.len()) {
            self.in_order.push(next);
        }
    }

    /// That every side has had.
    fn matches(&self) -> usize {
        self.in_order.len() / SIDES
    }

    /// By match and peer.
    fn side(&self, side: usize) -> Measures<Vec<&[f32]>> {
        let matches = self.in_order.chunks_exact(SIDES).map(|sides| &sides[side]);
        let (kills, damage) = matches.map(|it| (&it.kills[..], &it.damage[..])).unzip();
        Measures { kills, damage }
    }

    fn judge(&self, trial: &Trial) -> Fairness {
        let sides: [_; SIDES] = std::array::from_fn(|side| self.side(side));
        let pooled = sides.each_ref().map(|side| side.map(|matches| sum(matches)));
        let bots = Vec::from_iter((0..trial.peers).map(|host| {
            let [unlimited, focus_sets, equal_rate] =
                pooled.each_ref().map(|side| side.map(|scores| scores[host]));
            let (skill, class) = (trial.skill(host).id(), trial.bot(host).choice.class);
            Bot { skill, class, unlimited, focus_sets, equal_rate }
        }));
        let group = |side: usize, group: &'static str| {
            let is_in = |bot: &Bot| ["all", bot.skill, bot.class.id()].contains(&group);
            let total = |scores: &&[f32]| {
                scores.iter().zip(&bots).filter(|it| is_in(it.1)).map(|it| it.0).sum::<f32>()
            };
            let totals = |matches: &[&[f32]]| Vec::from_iter(matches.iter().map(total));
            let shares = sides[side].zip(&sides[0], |a, b| Ratio::of_means(&totals(a), &totals(b)));
            Group { bots: group, shares }
        };
        let groups =
            [&["all"][..], &Skill::ALL.map(Skill::id), &Class::ALL.map(Class::id)].concat();
        let thin = BOTH.into_iter().zip(1..).map(|(sharing, side)| Thin {
            sharing: name(sharing),
            rank_correlation: pooled[side].zip(&pooled[0], |a, b| rank_correlation(a, b)),
            groups: groups.iter().map(|name| group(side, name)).collect(),
        });
        Fairness {
            uplink_kbit: trial.uplink_kbit,
            matches: self.matches(),
            ceiling: sides[0].map(|matches| ceiling(matches, &mut Random::new(trial.seed, 0))),
            thin: thin.collect(),
            bots,
        }
    }
}
