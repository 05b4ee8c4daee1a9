//! Statistics, and telling a cheat from an honest tank.

use std::collections::BTreeSet;

use replay::{Offence, Stats, verify};
use sim::{Event, Fact, Hit, Mode, Peer, Stage, Tick, What};

use crate::skirmish::{QUARRY, STREET_FIGHT, TANKS, opened, recorded, recorded_while, stage};

#[test]
fn statistics_add_up_to_the_scoreboard() {
    let (_folder, replay) = opened(&STREET_FIGHT);
    let stats = Stats::of(&replay);
    for seat in &replay.about().seats {
        let (tank, tally) = (stats.tanks[&seat.id], seat.tally);
        let damage: u32 = tank.dealt.damage.iter().sum();
        assert_eq!((tank.kills, tank.deaths, damage), (tally.kills, tally.deaths, tally.damage));
        assert!(tank.hits() <= tank.shots && tank.driven_m > 100.0);
    }
    let deaths: u32 = stats.tanks.values().map(|tank| tank.deaths).sum();
    assert_eq!(stats.wrecks.len() as u32, deaths);
    // All the battle, less five seconds for each death.
    let dead_s = 16.0 * 150.0 - stats.presence_s.iter().sum::<f32>();
    assert!((0.85..1.05).contains(&(dead_s / 5.0 / deaths as f32)), "{dead_s}");
}

#[test]
fn honest_tanks_pass() {
    let verdict = verify(&opened(&STREET_FIGHT).1);
    assert_eq!((verdict.findings, verdict.judged_share), (vec![], 1.0));
}

#[test]
fn each_cheat_is_named_with_its_tank_and_nobody_else_is_blamed() {
    let honest = stage(QUARRY, TANKS);
    // The third and the fourth tank are the strikers.
    for (number, cheat, offence, cheats) in [
        ("forward_m_s: 14", "forward_m_s: 24", Offence::Speed, 2..4),
        ("reload_s: 3,", "reload_s: 2.5,", Offence::FireRate, 2..4),
        ("damage: 250", "damage: 300", Offence::Hit, 2..4),
        ("shell_m_s: 180", "shell_m_s: 250", Offence::Shell, 2..4),
        ("health: 900", "health: 950", Offence::Health, 2..4),
        ("cooldown_s: 20", "cooldown_s: 10", Offence::Ability, 0..6),
        ("respawn_s: 5", "respawn_s: 2", Offence::Respawn, 0..6),
    ] {
        let specs = content::Specs::parse(&content::Source::new("", &TANKS.replace(number, cheat)));
        let played = Stage { specs: specs.unwrap().into(), ..honest.clone() };
        let (_folder, replay) = opened(&recorded(&played, &honest, Mode::Tdm, 6, 60.0));
        let findings = verify(&replay).findings;
        assert_eq!(BTreeSet::from_iter(findings.iter().map(|it| it.offence)), [offence].into());
        for finding in findings {
            assert!(cheats.contains(&finding.tank.0), "{finding:?}");
            assert!(replay.about().span_s.contains(&finding.time_s));
        }
    }
}

#[test]
fn a_shot_through_a_wall_is_found() {
    let field = |rows: &str| {
        let map = format!(
            "(name: \"Field\", size_m: 300, tanks: 6, mirrored: true, rows: [{rows}],
              points: [(-40, 0), (0, 0), (40, 0)], blue: (flag: (0, 110), spawns: [(0, 100)]))"
        );
        stage(&map, TANKS)
    };
    let walled = field("(kind: Hedge, path: [(-90, 20), (90, 20)])");
    let (_folder, replay) = opened(&recorded(&field(""), &walled, Mode::Tdm, 6, 30.0));
    assert!(verify(&replay).findings.iter().any(|it| it.deed.contains("through a wall or a hill")));
}

#[test]
fn a_hit_that_no_shell_could_have_made_is_found() {
    let honest = stage(QUARRY, TANKS);
    for (earlier, farther_m, deed) in [(1, 0.0, "never fired"), (0, 900.0, "after firing")] {
        let forge = |peer: &mut Peer| {
            let world = peer.world();
            let fresh = world.events().filter(|event| event.tick == world.now());
            let forged = Vec::from_iter(fresh.filter_map(|event| {
                let What::Hit(hit) = event.what else { return None };
                let what = What::Hit(Hit { fired: Tick(hit.fired.0 - earlier), ..hit });
                let mut forged = Event { what, ..event.clone() };
                forged.id.sequence += 1_000_000;
                forged.at.x += farther_m;
                Some(Fact::Event(forged))
            }));
            forged.iter().for_each(|fact| peer.handle_fact(fact));
        };
        let (_folder, replay) = opened(&recorded_while(forge, [&honest; 2], Mode::Tdm, 6, 30.0));
        let findings = verify(&replay).findings;
        assert!(!findings.is_empty(), "{deed}");
        assert!(findings.iter().all(|it| it.deed.contains(deed)), "{findings:?}");
    }
}
