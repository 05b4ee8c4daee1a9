//! Who takes the seats.

use content::{Class, Skill};
use sim::{Entrant, PeerId, Pilot, Random, Team};

#[rustfmt::skip]
const CALL_SIGNS: [&str; 64] = [
    "Anvil", "Badger", "Basalt", "Beacon", "Bishop", "Bramble", "Buckle", "Cinder",
    "Cobalt", "Comet", "Copper", "Cricket", "Dagger", "Domino", "Drizzle", "Ember",
    "Falcon", "Ferret", "Flint", "Gasket", "Gecko", "Gravel", "Grizzly", "Hammer",
    "Heron", "Hornet", "Ingot", "Jackal", "Juniper", "Kestrel", "Kettle", "Lantern",
    "Lynx", "Magpie", "Mallet", "Marten", "Mortar", "Nettle", "Nickel", "Onyx",
    "Otter", "Pebble", "Pepper", "Piston", "Quartz", "Ratchet", "Raven", "Rivet",
    "Rook", "Saffron", "Shrike", "Sprocket", "Stoat", "Talon", "Thistle", "Tinder",
    "Torque", "Umber", "Viper", "Walnut", "Wasp", "Weasel", "Winch", "Zephyr",
];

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
        let mut names: Vec<&str> =
            CALL_SIGNS.into_iter().filter(|name| !name.eq_ignore_ascii_case(player_name)).collect();
        for last in (1..names.len()).rev() {
            names.swap(last, random.index(last + 1));
        }
        let first_class =
            self.player.as_ref().map_or_else(|| random.index(3), |player| player.class as usize);
        let first_bot = usize::from(self.player.is_some());
        let entrant = |seat: usize| {
            let team = Team::BOTH[seat % 2];
            let (name, pilot) = match seat.checked_sub(first_bot) {
                None => (player_name.to_owned(), Pilot::Player),
                Some(bot) => {
                    let name = match (names[bot % names.len()], bot / names.len()) {
                        (name, 0) => name.to_owned(),
                        (name, lap) => format!("{name} {}", lap + 1),
                    };
                    (
                        name,
                        self.skills
                            .map_or(Pilot::Player, |skills| Pilot::Bot(skills[team as usize])),
                    )
                }
            };
            let class = Class::ALL[(first_class + seat / 2) % Class::ALL.len()];
            Entrant { name: name.into(), team: Some(team), class, pilot, owner }
        };
        (0..self.tanks() as usize).map(entrant).collect()
    }
}
