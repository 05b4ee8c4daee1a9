//! A match whose one peer is its coordinator and owns every tank.

use std::sync::Arc;

use net::Gaze;
use sim::{Controls, Frame, Order, Peer, PeerId, Rules, Skin, Stage, World};

use crate::{Archive, Lineup, Outcome, Recording};

#[derive(Debug)]
pub struct Session {
    peer: Peer,
    recording: Option<Recording>,
    has_a_stand_in: bool,
}

impl Session {
    /// Seats everyone and starts the countdown.
    pub fn solo(stage: Stage, rules: Rules, lineup: &Lineup) -> Self {
        let id = PeerId(0);
        let mut peer = Peer::new(id, World::new(stage, rules, id));
        if let Some(skill) = lineup.player.as_ref().and_then(|player| player.autopilot) {
            peer = peer.with_autopilot(skill);
        }
        let mut session = Self { peer, recording: None, has_a_stand_in: false };
        for entrant in lineup.entrants(id, rules.seed) {
            session.order(Order::Seat(entrant));
        }
        session.open_round();
        // The first step spawns the tanks, so that the first frame has them.
        session.step(&Controls::default());
        session
    }

    /// Records from here on.
    pub fn recorded_in(self, archive: Arc<dyn Archive>) -> Self {
        let recording = Recording::new(archive);
        recording.follow_solo(self.world(), &Controls::default(), None);
        Self { recording: Some(recording), ..self }
    }

    /// For a lab: a bot drives the player's tank whenever [`crate::LabSettings`] says so.
    pub fn with_stand_in(self) -> Self {
        Self { has_a_stand_in: true, ..self }
    }

    pub(crate) fn call_the_stand_in(&mut self, is_called: bool) {
        if self.has_a_stand_in {
            self.peer.set_autopilot(is_called.then_some(content::Skill::Hard));
        }
    }

    pub fn recording(&self) -> Option<&Recording> {
        self.recording.as_ref()
    }

    fn order(&mut self, order: Order) {
        self.peer.order(order).expect("a lone peer is the coordinator");
    }

    pub fn open_round(&mut self) {
        self.order(Order::OpenRound);
    }

    /// Paints the player's tank, if there is one.
    pub fn wear(&mut self, skin: Option<Skin>) {
        let seat = self.peer.player().and_then(|tank| self.world().ledger().seat(tank));
        if let Some(tank) = seat.filter(|seat| seat.skin != skin).map(|seat| seat.id) {
            self.order(Order::Dress { tank, skin });
        }
    }

    /// Plays on with an edited map or edited specs. The clock and the scores stay.
    pub fn restage(&mut self, stage: Stage) {
        self.peer.restage(stage);
        // As at the start, so that a tank that had to move is in the next frame.
        self.step(&Controls::default());
    }

    pub fn step(&mut self, controls: &Controls) {
        self.step_with_camera(controls, None);
    }

    /// The camera is only for the recording.
    pub fn step_with_camera(&mut self, controls: &Controls, camera: Option<Gaze>) {
        self.peer.step(controls);
        // Nobody else is there to be told.
        while self.peer.poll().is_some() {}
        if let Some(recording) = &self.recording {
            recording.follow_solo(self.peer.world(), controls, camera);
        }
    }

    /// Steps with nobody at the controls until the round ends, showing `watch` every tick. A
    /// recording is then played to its own end, and finished.
    pub fn play_out(&mut self, mut watch: impl FnMut(&World)) -> Outcome {
        loop {
            self.step(&Controls::default());
            watch(self.world());
            if let Some(outcome) = self.outcome() {
                let Some(recording) = self.recording.clone() else { return outcome };
                while self.outcome().is_some() && !recording.has_ended() {
                    self.step(&Controls::default());
                }
                recording.finish();
                return Outcome { replay: recording.path(), ..outcome };
            }
        }
    }

    pub fn world(&self) -> &World {
        self.peer.world()
    }

    pub fn frame(&self) -> Frame {
        self.world().frame(self.peer.player())
    }

    /// While the results are showing.
    pub fn outcome(&self) -> Option<Outcome> {
        Outcome::of(self.world())
    }
}
