//! Who is playing, and what goes wrong for them when.

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
    thread,
    time::{Duration, Instant},
};

use sim::Random;

use crate::{
    lan::{self, Lan},
    player::Player,
    usage::Usage,
};

pub(crate) const HOST: &str = "host";
const GUESTS: usize = 16;
/// The host and the first guests are never ended, so that their usage can be followed all evening.
const STAYERS: usize = 5;
const MATCH_S: f32 = 120.0;
/// A part of a split that reaches the whistle rightly has a result of its own, so splits and sleeps
/// end this long before it. Kills and loss come at any time.
const WHOLE_FOR_THE_LAST_S: f32 = 15.0;
const PATIENCE: Duration = Duration::from_secs(60);
const TURN: Duration = Duration::from_millis(250);
const MEASURES_EVERY_S: f32 = 5.0;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Mishap {
    /// SIGKILL, and the same player comes back.
    Crash,
    /// SIGTERM, and a newcomer takes the machine.
    Swap,
    Sleep,
    Split,
    Loss,
}

/// A mishap that is under way.
struct Spell {
    mishap: Mishap,
    machines: Vec<usize>,
    until_s: f32,
}

pub(crate) struct Evening {
    /// By machine. They come before `lan`, so that they end before their namespaces.
    players: Vec<Player>,
    lan: Lan,
    folder: PathBuf,
    random: Random,
    began: Instant,
    /// How many matches have begun, and when the last did.
    matches: (usize, f32),
    spells: Vec<Spell>,
    counts: BTreeMap<Mishap, usize>,
    usages: BTreeMap<String, Vec<Usage>>,
    faults: Vec<String>,
}

fn settings() -> String {
    let rounds = [("quarry", "tdm"), ("village", "ctf"), ("tundra", "control"), ("village", "ffa")];
    let rounds =
        rounds.map(|(map, mode)| format!("[[rotation]]\nmap = '{map}'\nmode = '{mode}'\n"));
    format!("bots = 8\nduration = {MATCH_S}\nscore_limit = 0\n{}", rounds.concat())
}

impl Evening {
    pub(crate) fn open(folder: &Path, seed: u64) -> Self {
        let lan = Lan::new(1 + GUESTS);
        fs::write(folder.join("evening.toml"), settings()).unwrap();
        let host = Player::start(folder, HOST, 0, "dedicated evening.toml");
        let began = Instant::now();
        while host.count_in_log("Others can join") == 0 {
            assert!(began.elapsed() < PATIENCE, "the host did not open");
            thread::sleep(TURN);
        }
        let mut evening = Self {
            players: vec![host],
            lan,
            folder: folder.into(),
            random: Random::new(seed, 0),
            began,
            matches: (0, 0.0),
            spells: Vec::new(),
            counts: BTreeMap::new(),
            usages: BTreeMap::new(),
            faults: Vec::new(),
        };
        for machine in 1..=GUESTS {
            evening.players.push(evening.guest(&format!("guest{machine}"), machine));
        }
        evening
    }

    fn guest(&self, name: &str, machine: usize) -> Player {
        // Every fourth has a thin uplink.
        let uplink = if machine.is_multiple_of(4) { " --uplink 256" } else { "" };
        let words = format!("join {} --name {name} --matches 0{uplink}", lan::address(0));
        Player::start(&self.folder, name, machine, &words)
    }

    fn now_s(&self) -> f32 {
        self.began.elapsed().as_secs_f32()
    }

    pub(crate) fn play_for(&mut self, length: Duration) {
        let (mut mishap_at_s, mut measured_at_s) = (20.0, 0.0);
        while self.began.elapsed() < length {
            self.take_a_turn();
            let now_s = self.now_s();
            if now_s >= mishap_at_s {
                self.cause_a_mishap();
                mishap_at_s = now_s + self.random.between(4.0, 16.0);
            }
            if now_s >= measured_at_s + MEASURES_EVERY_S {
                measured_at_s = now_s;
                for player in &self.players[..STAYERS] {
                    let usages = self.usages.entry(player.name.clone()).or_default();
                    usages.extend(Usage::of(player.process.id()));
                }
            }
        }
    }

    fn take_a_turn(&mut self) {
        thread::sleep(TURN);
        let (now_s, begun) = (self.now_s(), self.players[0].count_in_log(" is on: "));
        if begun > self.matches.0 {
            self.matches = (begun, now_s);
            println!("{now_s:6.0} s  match {begun}");
        }
        for spell in Vec::from_iter(self.spells.extract_if(.., |it| it.until_s <= now_s)) {
            spell.machines.iter().for_each(|&machine| self.mend(spell.mishap, machine));
        }
        for machine in 0..self.players.len() {
            let is_away = self.is_under(machine, &[Mishap::Crash, Mishap::Swap]);
            let player = &mut self.players[machine];
            let Some(status) = player.process.try_wait().unwrap().filter(|_| !is_away) else {
                continue;
            };
            assert!(machine > 0, "the host ended by itself: {status}");
            self.faults.push(format!("{} ended by itself at {now_s:.0} s: {status}", player.name));
            self.spells.push(Spell {
                mishap: Mishap::Crash,
                machines: vec![machine],
                until_s: now_s + 10.0,
            });
        }
    }

    fn is_under(&self, machine: usize, mishaps: &[Mishap]) -> bool {
        self.spells.iter().any(|it| mishaps.contains(&it.mishap) && it.machines.contains(&machine))
    }

    fn cause_a_mishap(&mut self) {
        use Mishap::*;
        let (mishap, most_machines, longest_s) = [
            (Crash, 2, 25.0),
            (Swap, 1, 15.0),
            (Sleep, 1, 12.0),
            (Split, 8, 25.0),
            (Loss, 6, 40.0),
        ][self.random.index(5)];
        let until_s = self.now_s() + self.random.between(2.0, longest_s);
        let is_late = until_s > self.matches.1 + MATCH_S - WHOLE_FOR_THE_LAST_S;
        let is_split = self.spells.iter().any(|it| it.mishap == Split);
        if matches!(mishap, Sleep | Split) && is_late || mishap == Split && is_split {
            return;
        }
        let first = match mishap {
            Crash | Swap => STAYERS,
            Sleep => 1,
            Split | Loss => 0,
        };
        let mut machines = Vec::new();
        for _ in 0..=self.random.index(most_machines) {
            let machine = first + self.random.index(self.players.len() - first);
            if !machines.contains(&machine)
                && !self.is_under(machine, &[Crash, Swap, Sleep, mishap])
            {
                machines.push(machine);
            }
        }
        for &machine in &machines {
            match mishap {
                Crash => self.players[machine].signal("KILL"),
                Swap => self.players[machine].signal("TERM"),
                Sleep => self.players[machine].signal("STOP"),
                Split => self.lan.set_apart(machine, true),
                Loss => self.lan.set_loss(machine, 2 + self.random.index(14) as u32),
            }
        }
        if !machines.is_empty() {
            println!("{:6.0} s    {mishap:?} of {machines:?} until {until_s:.0} s", self.now_s());
            *self.counts.entry(mishap).or_default() += 1;
            self.spells.push(Spell { mishap, machines, until_s });
        }
    }

    fn mend(&mut self, mishap: Mishap, machine: usize) {
        let is_apart = |machine| self.is_under(machine, &[Mishap::Split]);
        let is_leaving = mishap == Mishap::Swap;
        match mishap {
            // Nobody can join a host that they cannot reach.
            Mishap::Crash | Mishap::Swap if is_apart(machine) != is_apart(0) => {
                self.spells.push(Spell { mishap, machines: vec![machine], until_s: 0.0 });
            }
            Mishap::Crash | Mishap::Swap => {
                let name = match is_leaving {
                    true => format!("guest{machine}-{:.0}", self.now_s()),
                    false => self.players[machine].name.clone(),
                };
                if is_leaving {
                    self.see_off(machine);
                }
                self.players[machine] = self.guest(&name, machine);
            }
            Mishap::Sleep => self.players[machine].signal("CONT"),
            Mishap::Split => self.lan.set_apart(machine, false),
            Mishap::Loss => self.lan.set_loss(machine, 0),
        }
    }

    /// Of one that has been told to stop.
    fn see_off(&mut self, machine: usize) {
        let (player, began) = (&mut self.players[machine], Instant::now());
        while player.process.try_wait().unwrap().is_none() && began.elapsed() < PATIENCE {
            thread::sleep(TURN);
        }
        let status = player.process.try_wait().unwrap();
        if !status.is_some_and(|status| status.success()) {
            self.faults.push(format!("{} did not stop cleanly: {status:?}", player.name));
        }
    }

    /// Plays the last match out, and stops everyone.
    pub(crate) fn close(mut self) -> (Vec<String>, BTreeMap<String, Vec<Usage>>) {
        let (begun, deadline_s) = (self.matches.0, self.now_s() + 2.0 * MATCH_S);
        while self.matches.0 == begun && self.now_s() < deadline_s {
            self.take_a_turn();
        }
        for player in &self.players[..STAYERS] {
            let (name, printed) = (&player.name, player.results_printed());
            if printed != begun {
                self.faults.push(format!("{name} has the results of {printed} of {begun} matches"));
            }
        }
        while !self.spells.is_empty() {
            self.take_a_turn();
        }
        self.players.iter().for_each(|player| player.signal("TERM"));
        (0..self.players.len()).for_each(|machine| self.see_off(machine));
        println!("\n{begun} matches in {:.0} minutes, with {:?}", self.now_s() / 60.0, self.counts);
        (self.faults, self.usages)
    }
}
