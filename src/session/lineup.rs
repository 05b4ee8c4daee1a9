//! Who takes the seats.

use content::{Class, Skill};
use sim::{Entrant, PeerId, Pilot, Random, Team, call_signs};

#[derive(Debug, Clone, PartialEq)]
pub struct Player {
    pub name: String,
    pub class: Class,
    /// A bot of this skill drives in the player's place.
    pub autopilot: Option<Skill>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Lineup {
    /// Plays for blue.
    pub player: Option<Player>,
    pub bots: u32,
    /// Blue's bots, then orange's. `None` leaves them parked, as a benchmark's baseline.
    pub skills: Option<[Skill; 2]>,
}

impl Lineup {
    pub fn tanks(&self) -> u32 {
        self.bots + u32::from(self.player.is_some())
    }

    /// Seats alternate between the teams, and each pair is of one class, so the teams match.
    pub(crate) fn entrants(&self, owner: PeerId, seed: u64) -> Vec<Entrant> {
        let mut random = Random::new(seed, u64::MAX);
        let player_name = self.player.as_ref().map_or("", |player| &player.name);
        let mut names =
            call_signs(&mut random).filter(|name| !name.eq_ignore_ascii_case(player_name));
        let first_class =
            self.player.as_ref().map_or_else(|| random.index(3), |player| player.class as usize);
        let entrant = |seat: usize| {
            let team = Team::BOTH[seat % 2];
            let (name, pilot) = match (seat, &self.player) {
                (0, Some(player)) => (player.name.clone(), Pilot::Player),
                _ => (
                    names.next().unwrap_or_default(),
                    self.skills.map_or(Pilot::Player, |skills| Pilot::Bot(skills[team as usize])),
                ),
            };
            let class = Class::ALL[(first_class + seat / 2) % Class::ALL.len()];
            Entrant { name: name.into(), team: Some(team), class, pilot, owner }
        };
        (0..self.tanks() as usize).map(entrant).collect()
    }
}
