//! Who is in a take, and where they are all through it.

use glam::Vec3;
use sim::{FlagState, Frame, Stage, TankId, TankView, What};

use super::schedule::{Take, Topic};
use crate::watch::cameras::top_of;

/// Each list of places has one for each of the take's frames.
pub(super) struct Cast {
    pub subject: Option<TankId>,
    pub places: Vec<Vec3>,
    /// Those of the tank that it is fighting.
    pub foe: Option<Vec<Vec3>>,
    /// The index of the last frame before the climax.
    pub climax: usize,
}

pub(super) fn cast(take: &Take, frames: &[Frame], own: Option<TankId>, stage: &Stage) -> Cast {
    let climax = frames.iter().rposition(|frame| frame.time_s < take.climax_s).unwrap_or(0);
    let (subject, foe) = match take.topic {
        Topic::Kill { killer, victim } => (Some(killer), Some(victim)),
        Topic::Tank(tank) => (Some(tank), None),
        Topic::Point(_) => (None, None),
        Topic::Anyone => (busiest(take, frames, own), None),
    };
    let foe = foe.or_else(|| chief_foe(subject?, take, frames));
    let follow = |tank: Option<TankId>| places_of(tank?, climax, frames, stage);
    let Some(places) = follow(subject) else {
        let (arena, point) =
            (&stage.arena, if let Topic::Point(point) = take.topic { point } else { 1 });
        let site = arena.terrain.ground(arena.sites.points.get(point).copied().unwrap_or_default());
        return Cast {
            subject: None,
            places: vec![site + Vec3::Y * 2.0; frames.len()],
            foe: None,
            climax,
        };
    };
    Cast { subject, places, foe: follow(foe), climax }
}

/// Only in the life that it has at the climax: the camera stays where that began or ended.
fn places_of(tank: TankId, climax: usize, frames: &[Frame], stage: &Stage) -> Option<Vec<Vec3>> {
    let life = frames[climax].tank(tank)?.life;
    let place =
        |index: usize| Some(top_of(frames[index].tank(tank).filter(|it| it.life == life)?, stage));
    let nearest = |index: usize| match index < climax {
        true => (index..=climax).find_map(place),
        false => (climax..=index).rev().find_map(place),
    };
    (0..frames.len()).map(nearest).collect()
}

/// Each hit in the take that `tank` gave or took, as the other tank and the damage.
fn exchanges(tank: TankId, take: &Take, frames: &[Frame]) -> impl Iterator<Item = (TankId, u32)> {
    let events = frames[frames.len() - 1].events.iter();
    let during =
        events.filter(|event| (take.start_s..take.end_s).contains(&event.tick.as_seconds()));
    during.filter_map(move |event| match event.what {
        What::Hit(hit) if hit.shooter == tank => Some((hit.victim, hit.damage)),
        What::Hit(hit) if hit.victim == tank => Some((hit.shooter, hit.damage)),
        _ => None,
    })
}

fn chief_foe(tank: TankId, take: &Take, frames: &[Frame]) -> Option<TankId> {
    exchanges(tank, take, frames).max_by_key(|&(_, damage)| damage).map(|(foe, _)| foe)
}

fn busiest(take: &Take, frames: &[Frame], own: Option<TankId>) -> Option<TankId> {
    let (first, middle, last) = (&frames[1], &frames[frames.len() / 2], &frames[frames.len() - 1]);
    let interest = |tank: &TankView| {
        let lives_through = [first, last].iter().all(|frame| {
            frame.tank(tank.id).is_some_and(|then| then.life == tank.life && then.is_alive())
        });
        let carries_flag = (middle.flags.iter())
            .any(|flag| matches!(flag.state, FlagState::Carried { tank: by, .. } if by == tank.id));
        let enemies =
            middle.tanks.iter().filter(|other| other.side != tank.side && other.is_alive());
        let nearest_m = (enemies.map(|enemy| enemy.pose.position.distance(tank.pose.position)))
            .fold(1000.0, f32::min);
        let bonuses = [
            (lives_through, 10.0),
            (carries_flag, 5.0),
            (!tank.is_bot, 0.5),
            (own == Some(tank.id), 0.3),
        ];
        bonuses.into_iter().filter_map(|(applies, bonus)| applies.then_some(bonus)).sum::<f32>()
            + exchanges(tank.id, take, frames).count() as f32
            + tank.speed_m_s.abs() / 15.0
            - nearest_m / 150.0
    };
    let rated = middle.tanks.iter().map(|tank| (interest(tank), tank.id));
    rated.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, tank)| tank)
}
