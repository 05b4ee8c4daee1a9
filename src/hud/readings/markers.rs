//! The markers over tanks.

use std::sync::Arc;

use content::Class;
use glam::{Vec2, Vec3};
use sim::TankId;
use ui::{Colour, Icon};

use crate::{Model, icons};

/// How large a metre must look, in points, for a friend's and an enemy's marker to say more. In the
/// usual view 10 is 74 m away; the sniper sight brings everything four times nearer.
const FULL_FROM: [f32; 2] = [7.0, 3.2];
const NAMED_FROM: [f32; 2] = [12.0, 7.0];
const AIMED_WITHIN: f32 = 70.0;
/// Two names nearer than this would overlap.
const NAME_ROOM: Vec2 = Vec2::new(84.0, 26.0);
/// A target whose foot is lower than this would have its words over the reticles.
const CLEAR_ABOVE: f32 = -10.0;
const MOST_NAMED: usize = 12;

#[derive(Debug, Clone, PartialEq)]
pub struct Marker {
    pub tank: TankId,
    /// Of its foot, in points from the middle of the screen.
    pub at: Vec2,
    pub detail: Detail,
    pub is_friend: bool,
    pub colour: Colour,
    pub class: Class,
    pub health: u32,
    pub health_share: f32,
    /// From [`Detail::Named`] on.
    pub name: Option<Arc<str>>,
    /// How far its words are raised, in points, to clear the reticles.
    pub lift: f32,
}

/// A large match would otherwise be all labels.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Detail {
    /// Dead, unspotted, off the screen, or the viewer's own.
    Hidden,
    Dot,
    /// A class and a health bar.
    Full,
    Named,
    /// The tank nearest to the aim also has its class and health in writing.
    Target,
}

impl Marker {
    pub fn icon(&self) -> Icon {
        match self.detail {
            Detail::Dot => icons::dot(self.is_friend),
            _ => icons::badge(self.class, self.is_friend),
        }
    }

    /// Of its icon, in points.
    pub fn icon_side(&self) -> f32 {
        if self.detail == Detail::Dot { 9.0 } else { 15.0 }
    }
}

/// One for every tank, so that markers keep their rows as they come and go. The target's is last, on top.
pub fn markers(model: &Model, markers: &mut Vec<Marker>) {
    let (frame, projector, own_side) = (&*model.frame, model.projector(), model.own_side());
    // An onlooker has to find the tank that the HUD is about.
    let unmarked = frame.viewer.filter(|_| !model.player.hides_sights);
    // Those near enough to be named, nearest first, as (metres ahead, index).
    let mut near = [(f32::INFINITY, 0); MOST_NAMED];
    let mut target = (AIMED_WITHIN, None);
    for (index, tank) in frame.tanks.iter().enumerate() {
        let (spec, is_friend) = (model.stage.specs.tank(tank.class), tank.side == own_side);
        let above = Vec3::Y * (spec.hull.height_m + spec.turret.height_m + 0.9);
        let is_marked = tank.is_spotted && tank.is_alive() && unmarked != Some(tank.id);
        let seen = is_marked.then(|| projector.on_screen(tank.pose.position + above)).flatten();
        let (at, ahead_m) = seen.unwrap_or((Vec2::ZERO, f32::INFINITY));
        let (size, stance) = (projector.points_per_radian / ahead_m, usize::from(!is_friend));
        let detail = match seen {
            None => Detail::Hidden,
            Some(_) if size < FULL_FROM[stance] => Detail::Dot,
            Some(_) => Detail::Full,
        };
        if size >= NAMED_FROM[stance] && ahead_m < near[MOST_NAMED - 1].0 {
            let place = near.partition_point(|&(other_m, _)| other_m <= ahead_m);
            near[place..].rotate_right(1);
            near[place] = (ahead_m, index);
        }
        // From the middle of the tank, and an enemy before a friend.
        let miss =
            (at + Vec2::Y * size * above.y * 0.6).length() * if is_friend { 2.0 } else { 1.0 };
        if seen.is_some() && miss < target.0 {
            target = (miss, Some(index));
        }
        let health = if seen.is_some() { tank.health } else { 0 };
        markers.push(Marker {
            tank: tank.id,
            at,
            detail,
            is_friend,
            colour: model.colour(tank.side),
            class: tank.class,
            health,
            health_share: health as f32 / spec.health as f32,
            name: None,
            lift: 0.0,
        });
    }
    let candidates =
        near.iter().filter(|(ahead_m, _)| ahead_m.is_finite()).map(|&(_, index)| index);
    let (mut taken, mut count) = ([Vec2::ZERO; MOST_NAMED + 1], 0);
    for index in target.1.into_iter().chain(candidates) {
        let (marker, tank) = (&mut markers[index], &frame.tanks[index]);
        if taken[..count].iter().all(|&other| (other - marker.at).abs().cmpge(NAME_ROOM).any()) {
            (taken[count], count) = (marker.at, count + 1);
            marker.detail = if target.1 == Some(index) { Detail::Target } else { Detail::Named };
            marker.name = Some(tank.name.clone());
        }
    }
    if let Some(index) = target.1 {
        let lift = (markers[index].at.y - CLEAR_ABOVE).max(0.0);
        markers[index].lift = if model.player.hides_sights { 0.0 } else { lift };
        markers[index..].rotate_left(1);
    }
}
