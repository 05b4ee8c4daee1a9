//! The shells that this peer's tanks have fired. It flies them against the tanks that it sees.

use content::Toughness;
use glam::{Vec3, Vec3Swizzles};

use super::Voice;
use crate::{
    Claim, Contact, EventId, PeerId, Request, Surface, TankId, Tick, What, World,
    contact::first_contact,
    crowd::Crowd,
    tank::gun::{LONGEST_FLIGHT_S, Trajectory},
};

const SPEED_KEPT_IN_RICOCHET: f32 = 0.7;
/// From a tank's centre to its farthest corner.
const TANK_REACH_M: f32 = 5.5;

#[derive(Debug, Default)]
pub(crate) struct Shells(Vec<Shell>);

#[derive(Debug)]
struct Shell {
    shooter: TankId,
    round: u32,
    fired: Tick,
    flight: EventId,
    flight_began: Tick,
    trajectory: Trajectory,
    /// How far it has been swept. It starts inside the turret, so that a barrel poked through a
    /// wall does not shoot from the other side.
    reached: Vec3,
    ricocheted_off: Option<TankId>,
}

/// A real shell's events are announced, and those of one for show are imagined.
type Tell = fn(&mut Voice, Vec3, What) -> EventId;

impl Shells {
    pub(super) fn fire(
        &mut self,
        shooter: TankId,
        breech: Vec3,
        trajectory: Trajectory,
        voice: &mut Voice,
    ) {
        self.launch(shooter, breech, trajectory, Voice::announce_event, voice);
    }

    /// It is seen by this peer alone, and harms nothing.
    pub(crate) fn fire_for_show(
        &mut self,
        shooter: TankId,
        breech: Vec3,
        trajectory: Trajectory,
        voice: &mut Voice,
    ) {
        self.launch(shooter, breech, trajectory, Voice::imagine_event, voice);
    }

    fn launch(
        &mut self,
        shooter: TankId,
        breech: Vec3,
        trajectory: Trajectory,
        tell: Tell,
        voice: &mut Voice,
    ) {
        let what = What::Fired { tank: shooter, velocity: trajectory.velocity };
        self.0.push(Shell {
            shooter,
            round: voice.world.ledger().round,
            fired: voice.world.now(),
            flight: tell(voice, trajectory.origin, what),
            flight_began: voice.world.now(),
            trajectory,
            reached: breech,
            ricocheted_off: None,
        });
    }

    pub(super) fn fly(&mut self, voice: &mut Voice, crowd: &Crowd) {
        self.0.retain_mut(|shell| shell.fly(voice, crowd));
    }
}

impl Shell {
    /// Sweeps the whole of one step's path, and says whether the shell flies on.
    fn fly(&mut self, voice: &mut Voice, crowd: &Crowd) -> bool {
        let world = &voice.world;
        if world.ledger().round != self.round
            || world.now().seconds_since(self.fired) > LONGEST_FLIGHT_S
        {
            return false;
        }
        let age_s = world.now().seconds_since(self.flight_began);
        let (from, to) = (self.reached, self.trajectory.position(age_s));
        let contact = self.first_contact(from, to, world, crowd);
        self.reached = contact.map_or(to, |contact| contact.point);

        if self.flight.peer == PeerId::SHOW {
            if let Some(Contact { point, normal, surface, .. }) = contact {
                let Self { shooter, flight, .. } = *self;
                voice.imagine_event(point, What::Landed { flight, shooter, surface, normal });
            }
            return contact.is_none();
        }

        let mut broken: Vec<usize> = world
            .scenery()
            .breakables_along(from, self.reached, Toughness::Flimsy)
            .map(|(_, prop)| prop)
            .collect();
        if let Some(Contact { surface: Surface::Breakable(prop), .. }) = contact {
            broken.push(prop);
        }
        for prop in broken {
            let falls_toward = (to - from).xz().normalize_or_zero();
            voice.ask(Request::Break { tank: self.shooter, round: self.round, prop, falls_toward });
        }
        contact.is_none_or(|contact| self.strike(contact, age_s, voice))
    }

    fn first_contact(&self, from: Vec3, to: Vec3, world: &World, crowd: &Crowd) -> Option<Contact> {
        let tanks = crowd
            .near(world, from.midpoint(to).xz(), from.distance(to) / 2.0 + TANK_REACH_M)
            .filter(|tank| tank.id() != self.ricocheted_off.unwrap_or(self.shooter))
            .map(|tank| (tank.id(), &tank.pose, world.spec_of(tank)));
        first_contact(world.scenery(), tanks, from, to)
    }

    fn strike(&mut self, contact: Contact, age_s: f32, voice: &mut Voice) -> bool {
        let Self { shooter, fired, flight, .. } = *self;
        let Contact { point, normal, surface, plate } = contact;
        let world = &voice.world;
        if let (Surface::Tank(victim), Some(plate)) = (surface, plate)
            && let Some(tank) = world.living(victim)
            && world.tank(shooter).is_some_and(|shooter| shooter.side != tank.side)
        {
            let ricocheted = self.ricocheted_off.is_some();
            if !ricocheted && plate.is_glancing(world.spec_of(tank), &world.specs().armour) {
                let velocity =
                    self.trajectory.velocity_at(age_s).reflect(normal) * SPEED_KEPT_IN_RICOCHET;
                self.trajectory = Trajectory { origin: point, velocity };
                self.flight_began = world.now();
                self.ricocheted_off = Some(victim);
                self.flight = voice.announce_event(
                    point,
                    What::Ricocheted { flight, shooter, off: victim, velocity },
                );
                return true;
            }
            let life = tank.state.life;
            voice.ask(Request::Claim(Claim { shooter, fired, victim, life, plate, ricocheted }));
        }
        voice.announce_event(point, What::Landed { flight, shooter, surface, normal });
        false
    }
}
