use std::collections::HashSet;

use content::{Class, Skill};
use session::{Lineup, Player, Session, Statistics};
use sim::{Mode, Rules, Team};

use crate::stage;

fn bots(map: &str, mode: Mode, duration_s: f32, skills: [Skill; 2]) -> Session {
    let stage = stage(map);
    let lineup = Lineup { player: None, bots: stage.arena.map.tanks, skills: Some(skills) };
    Session::solo(stage, Rules { mode, duration_s, score_limit: None, seed: 1 }, &lineup)
}

/// Matches with an objective are played to full length, and the rest for two minutes.
fn check_every_mode(map: &str) {
    for mode in Mode::ALL {
        let duration_s = if matches!(mode, Mode::Ctf | Mode::Control) { 480.0 } else { 120.0 };
        let (mut seen, mut early_kills) = (Statistics::default(), 0);
        let outcome = bots(map, mode, duration_s, [Skill::Normal; 2]).play_out(|world| {
            seen.watch(world);
            if world.now().as_seconds() <= 120.0 {
                early_kills = seen.kills as usize;
            }
        });
        assert!(early_kills * 3 >= outcome.players.len(), "{mode:?}: {early_kills} kills");
        assert!(
            seen.first_contact_s.unwrap() <= 15.0,
            "{mode:?}: contact after {:?} s",
            seen.first_contact_s
        );
        assert!(seen.longest_stall_s <= 10.0, "{mode:?}: stuck for {} s", seen.longest_stall_s);
        assert_eq!(
            (seen.captures > 0, seen.points_turned > 0),
            (mode == Mode::Ctf, mode == Mode::Control)
        );
        assert!(seen.pads_taken > 0);
    }
}

#[test]
fn quarry_makes_a_real_fight_in_every_mode() {
    check_every_mode("quarry");
}

#[test]
fn village_makes_a_real_fight_in_every_mode() {
    check_every_mode("village");
}

#[test]
fn tundra_makes_a_real_fight_in_every_mode() {
    check_every_mode("tundra");
}

#[test]
fn the_better_bots_win_from_either_side() {
    for (better, worse) in [(Skill::Hard, Skill::Normal), (Skill::Normal, Skill::Easy)] {
        for (skills, team) in [([better, worse], Team::Blue), ([worse, better], Team::Orange)] {
            let outcome = bots("quarry", Mode::Tdm, 480.0, skills).play_out(|_| {});
            assert_eq!(outcome.winner.as_deref(), Some(team.id()), "{skills:?}");
        }
    }
}

#[test]
fn a_full_lineup_has_even_teams_and_no_two_of_a_name() {
    let player = Player { name: "raven".into(), class: Class::Scout, autopilot: None };
    let lineup = Lineup { player: Some(player), bots: 63, skills: Some([Skill::Easy; 2]) };
    let rules = Rules { mode: Mode::Tdm, duration_s: 1.0, score_limit: None, seed: 1 };
    let frame = Session::solo(stage("quarry"), rules, &lineup).frame();
    let names: HashSet<String> = frame.tanks.iter().map(|tank| tank.name.to_lowercase()).collect();
    assert_eq!((names.len(), &*frame.viewer().unwrap().name), (64, "raven"));
    let classes = |team: Team| {
        Vec::from_iter(
            frame.tanks.iter().filter(|tank| tank.side.team() == Some(team)).map(|tank| tank.class),
        )
    };
    assert_eq!(classes(Team::Blue), classes(Team::Orange));
}
