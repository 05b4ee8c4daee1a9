//! What follows from a frame: ages, shells in flight, and where lines and shots would end.

use content::Ability;
use glam::{Vec3, Vec3Swizzles};

use super::{Frame, TankView};
use crate::{
    Contact, Event, EventId, Stage, Surface, TankId, Tick, Trajectory, What,
    arena::Scenery,
    contact::{first_contact, passes_within},
    tank::gun::LONGEST_FLIGHT_S,
};

/// Chords this short stray from the arc by under 2 cm.
const CHORD_S: f32 = 0.1;

/// A shell in the air, or one that has just landed and whose tracer is still catching up.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct ShellView {
    pub flight: EventId,
    pub shooter: TankId,
    pub trajectory: Trajectory,
    pub age_s: f32,
    /// Its age when it landed, if it has.
    pub landed_s: Option<f32>,
}

impl Frame {
    pub fn tank(&self, id: TankId) -> Option<&TankView> {
        Some(&self.tanks[self.tanks.binary_search_by_key(&id, |tank| tank.id).ok()?])
    }

    pub fn viewer(&self) -> Option<&TankView> {
        self.tank(self.viewer?)
    }

    /// Negative for a tick that is still to come.
    pub fn age_s(&self, tick: Tick) -> f32 {
        (self.time_s - tick.as_seconds()) as f32
    }

    /// 0 once it has come.
    pub fn until_s(&self, tick: Tick) -> f32 {
        (-self.age_s(tick)).max(0.0)
    }

    /// The events that have happened by now, each with its age.
    pub fn aged_events(&self) -> impl DoubleEndedIterator<Item = (&Event, f32)> {
        self.events
            .iter()
            .map(|event| (event, self.age_s(event.tick)))
            .filter(|&(_, age_s)| age_s >= 0.0)
    }

    pub fn shells(&self) -> impl Iterator<Item = ShellView> {
        let ends: std::collections::HashMap<EventId, Vec3> = self
            .events
            .iter()
            .filter_map(|event| match event.what {
                What::Landed { flight, .. } | What::Ricocheted { flight, .. } => {
                    Some((flight, event.at))
                }
                _ => None,
            })
            .collect();
        self.aged_events().filter(|&(_, age_s)| age_s < LONGEST_FLIGHT_S).filter_map(
            move |(event, age_s)| {
                let (What::Fired { tank: shooter, velocity }
                | What::Ricocheted { shooter, velocity, .. }) = event.what
                else {
                    return None;
                };
                // It landed between two ticks, at the age when it had come that far over the ground.
                let landed_s = ends.get(&event.id).map(|&end| {
                    ((end - event.at).xz().dot(velocity.xz())
                        / velocity.xz().length_squared().max(1e-6))
                    .max(0.0)
                });
                let trajectory = Trajectory { origin: event.at, velocity };
                Some(ShellView { flight: event.id, shooter, trajectory, age_s, landed_s })
            },
        )
    }

    fn scenery<'a>(&'a self, stage: &'a Stage) -> Scenery<'a> {
        Scenery {
            arena: &stage.arena,
            fixtures: &self.fixtures,
            time_s: self.time_s,
            are_gates_open: false,
        }
    }

    /// The first thing on a line that would stop a shell, apart from the viewer's own tank and any
    /// that smoke hides from it: a rangefinder would give those away.
    pub fn cast(&self, stage: &Stage, from: Vec3, to: Vec3) -> Option<Contact> {
        let cast_at = |is_met: &dyn Fn(&TankView) -> bool| {
            let met = self.tanks.iter().filter(|tank| Some(tank.id) != self.viewer && is_met(tank));
            let tanks = met.map(|tank| (tank.id, &tank.pose, stage.specs.tank(tank.class)));
            first_contact(self.scenery(stage), tanks, from, to)
        };
        // Looking for smoke is the dearer part, and seldom matters.
        let contact = cast_at(&|_| true)?;
        let is_hidden = |tank: &TankView| self.is_hidden_by_smoke(stage, tank);
        match contact.surface {
            Surface::Tank(id) if self.tank(id).is_some_and(is_hidden) => {
                cast_at(&|tank| !is_hidden(tank))
            }
            _ => Some(contact),
        }
    }

    /// The same, through all tanks.
    pub fn cast_at_scenery(&self, stage: &Stage, from: Vec3, to: Vec3) -> Option<Contact> {
        first_contact(self.scenery(stage), std::iter::empty(), from, to)
    }

    fn is_hidden_by_smoke(&self, stage: &Stage, tank: &TankView) -> bool {
        let Some(viewer) = self.viewer().filter(|_| !tank.is_spotted) else { return false };
        let (abilities, line) = (&stage.specs.abilities, [viewer, tank].map(|it| it.pose.position));
        self.aged_events().any(|(event, age_s)| {
            matches!(event.what, What::AbilityUsed { ability: Ability::Smoke, .. })
                && age_s < abilities.smoke_s
                && passes_within(line, event.at, abilities.smoke_radius_m)
        })
    }

    /// Where a shell would land if the viewer fired now with no spread, or how far it would have
    /// got at `range_m` if it has met nothing by then.
    pub fn landing(&self, stage: &Stage, range_m: f32) -> Option<(Vec3, Option<Contact>)> {
        let viewer = self.viewer()?;
        let spec = stage.specs.tank(viewer.class);
        let shot = Trajectory::of_shot(&viewer.pose, spec, viewer.pose.gun_direction());
        let last_s = (range_m / spec.shell_m_s).min(LONGEST_FLIGHT_S);
        let mut from = viewer.pose.trunnion(spec);
        for chord in 1..=(last_s / CHORD_S).ceil() as u32 {
            let to = shot.position((chord as f32 * CHORD_S).min(last_s));
            if let Some(contact) = self.cast(stage, from, to) {
                return Some((contact.point, Some(contact)));
            }
            from = to;
        }
        Some((from, None))
    }
}
