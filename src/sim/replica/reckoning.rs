//! Dead reckoning: the driving model, run on from an update with the controls that it reported.

use crate::{
    Body, Drive, Motion, TICK_S, TankState, Tick, World,
    arena::Scenery,
    crowd::Crowd,
    tank::{
        collision::{self, Outline},
        driving,
    },
};

/// A turn is rarely held for long, so after this it is let go over the same time again.
const HOLDS_A_TURN_S: f32 = 0.3;
/// With no news for this long, a tank is braked instead of being driven into the unknown.
const GIVES_UP_AFTER_S: f32 = 1.6;
const MOST_TICKS_AT_ONCE: u32 = 120;

#[derive(Debug)]
pub(super) struct Reckoning {
    pub body: Body,
    tick: Tick,
}

impl Reckoning {
    pub(super) fn to_the_present(
        motion: &Motion,
        shown: &TankState,
        world: &World,
        crowd: &Crowd,
    ) -> Self {
        let Motion { tick, at, yaw, speed_m_s, turn_rad_s, .. } = *motion;
        let mut reckoning =
            Self { body: Body { at, yaw, speed_m_s, turn_rad_s, ..shown.body }, tick };
        if tick > world.now() {
            // The owner's clock is a little ahead of this one.
            let early_s = tick.seconds_since(world.now());
            reckoning.body.at -= reckoning.body.velocity() * early_s;
            reckoning.body.yaw -= turn_rad_s * early_s;
            reckoning.tick = world.now();
        }
        reckoning.carry(motion, shown, world, crowd);
        // The tracks and springs have lived through these ticks once already.
        let Body { odometer_m, lean, lean_per_s, .. } = shown.body;
        reckoning.body = Body { odometer_m, lean, lean_per_s, ..reckoning.body };
        reckoning
    }

    pub(super) fn carry(
        &mut self,
        motion: &Motion,
        state: &TankState,
        world: &World,
        crowd: &Crowd,
    ) {
        self.tick = self.tick.max(Tick(world.now().0.saturating_sub(MOST_TICKS_AT_ONCE)));
        while self.tick < world.now() {
            self.tick = self.tick + 1;
            let age_s = self.tick.seconds_since(motion.tick);
            step(&mut self.body, held(motion.drive, age_s), self.tick, state, world, Some(crowd));
        }
    }
}

/// The likeliest controls of a tank whose own were `drive` when last known, `age_s` ago.
pub(super) fn held(drive: Drive, age_s: f32) -> Drive {
    Drive {
        throttle: if age_s > GIVES_UP_AFTER_S { 0.0 } else { drive.throttle },
        steer: drive.steer * (2.0 - (age_s - TICK_S) / HOLDS_A_TURN_S).clamp(0.0, 1.0),
    }
}

pub(super) fn step(
    body: &mut Body,
    drive: Drive,
    tick: Tick,
    state: &TankState,
    world: &World,
    crowd: Option<&Crowd>,
) {
    // A gate opens for any tank, and news of that can be later than news of the tank.
    let scenery = Scenery { are_gates_open: true, ..world.scenery() };
    let (before, spec) = (*body, world.specs().tank(state.class));
    driving::drive(body, drive, spec, state.mobility(world.specs(), tick), &world.arena().terrain);
    match crowd {
        Some(crowd) => {
            // Other tanks stop it, but never push it. Only its owner can do that, and a push guessed
            // after every update would add up in the blend.
            let others = Outline::near(state.id, body.at, world, crowd)
                .map(|other| other.clear_of(&Outline::new(&before, spec)));
            collision::resolve(body, &before, spec, scenery, others);
        }
        None => collision::resolve(body, &before, spec, scenery, std::iter::empty()),
    }
}
