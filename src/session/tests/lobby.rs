//! Who is in a match, and how they come and go.

use content::Class;
use net::{Choice, Command, Dismissal, Ending, News, Role, Setup};
use session::{Failure, Newcomer};
use sim::{Mode, Phase, Pilot, Team};
use transport::Password;

use crate::gathering::*;

fn person(number: usize, name: &str) -> Newcomer {
    Newcomer { name: name.into(), autopilot: None, ..bot(number, THIN) }
}

fn names(gathering: &Gathering, host: usize) -> Vec<&str> {
    gathering.node(host).roster().members().map(|member| member.name.as_str()).collect()
}

#[test]
fn a_lobby_shares_choices_chat_and_the_host_s_own_map_and_starts_when_all_are_ready() {
    let mut it =
        Gathering::hosted_by(person(0, "Ada"), Setup { wait_for: None, ..setup(0, 2, 5.0) });
    it.join(person(1, "ada"), 0);
    it.join(person(2, "Bo\u{1b}[2J\u{202e}b"), 1);
    it.command(0, Command::Stage(packed(&QUARRY.replace("\"Quarry\"", "\"Mine\""))));
    it.command(0, Command::SetUp(Setup { mode: Mode::Ctf, ..it.node(0).roster().setup.clone() }));
    it.command(1, Command::SetUp(Setup { mode: Mode::Ffa, ..it.node(0).roster().setup.clone() }));
    for text in ["one", "  ", "<b>two</b>\n$(three)", &"é".repeat(500)] {
        it.command(2, Command::Say(text.into()));
    }
    let ready = Choice { team: Some(Team::Orange), class: Class::Scout, is_ready: true };
    (1..3).for_each(|host| it.command(host, Command::Choose(ready)));
    it.run(5.0);
    for host in 0..3 {
        assert_eq!(names(&it, host), ["Ada", "ada (2)", "Bo [2J b"]);
        let lines = it.node(host).roster().lines.iter();
        let said =
            Vec::from_iter(lines.filter_map(|line| {
                if let News::Said(text) = &line.news { Some(text) } else { None }
            }));
        assert_eq!(said, ["one", "<b>two</b> $(three)", &"é".repeat(200)]);
        assert!(it.node(host).game().is_none());
    }

    it.command(0, Command::Choose(Choice { is_ready: true, ..Choice::default() }));
    it.run(2.0);
    let outcome = it.finish();
    assert_eq!((outcome.map.as_str(), outcome.mode), ("Mine", Mode::Ctf));
    let line_up = |team: &str| {
        Vec::from_iter(
            outcome.players.iter().filter(|it| it.team == Some(team)).map(|it| (it.bot, it.class)),
        )
    };
    assert_eq!(line_up("orange"), [(false, Class::Scout); 2]);
    assert_eq!(line_up("blue").len(), 3);
}

#[test]
fn the_next_match_and_the_lobby_need_no_reconnecting() {
    let mut it = Gathering::in_battle(setup(3, 1, 2.0), THIN);
    let first = it.finish();
    it.run_until(25.0, |it| {
        (0..3).all(|host| it.node(host).roster().games == 2 && it.ledger(host).is_battle())
    });
    assert_ne!(it.finish().seed, first.seed);
    it.simulation.node_mut(2).set_autopilot(None);
    it.command(0, Command::BackToLobby);
    it.run(3.0);
    assert!(
        (0..3).all(|host| it.node(host).game().is_none() && it.node(host).id().0 == host as u32)
    );
}

#[test]
fn a_latecomer_joins_through_any_peer_and_takes_a_bot_s_seat() {
    let mut it = Gathering::in_battle(setup(3, 5, 70.0), THIN);
    it.run(20.0);
    let late = it.join(bot(3, THIN), 2);
    it.run_until(5.0, |it| it.is_whole() && it.game(late).world().tanks().len() == 8);
    let seats = Vec::from_iter(it.ledger(0).seats().iter().filter(|seat| seat.present));
    let players = |team| {
        seats
            .iter()
            .filter(|it| it.entrant.pilot == Pilot::Player && it.entrant.team == Some(team))
            .count()
    };
    assert_eq!((seats.len(), players(Team::Blue), players(Team::Orange)), (8, 2, 2));
    assert!(it.finish().players.iter().any(|player| player.name == "Peer 3" && player.damage > 0));
}

#[test]
fn a_bot_minds_the_tank_of_one_who_leaves_or_crashes_until_they_are_back_with_their_score() {
    for (crashes, away_s) in [(false, 5.0), (true, 0.1), (true, 12.0)] {
        let mut it = Gathering::in_battle(setup(3, 5, 80.0), THIN);
        let tank = it.tank(1);
        it.run_until(55.0, |it| it.ledger(0).seat(tank).unwrap().tally.damage > 0);
        let earned = it.ledger(0).seat(tank).unwrap().tally.damage;
        if crashes {
            it.simulation.set_asleep(1, true)
        } else {
            it.command(1, Command::Leave)
        }
        it.run(away_s);
        if away_s > 1.0 {
            assert!(matches!(it.ledger(2).seat(tank).unwrap().entrant.pilot, Pilot::Bot(_)));
        }
        let back = it.join(Newcomer { name: "Renamed".into(), ..bot(1, THIN) }, 2);
        assert_eq!(it.tank(back), tank, "crashes: {crashes}, away for {away_s} s");
        let outcome = it.finish();
        assert_eq!(outcome.players.len(), 8);
        assert!(
            outcome.players.iter().any(|it| it.name == "Peer 1" && !it.bot && it.damage >= earned)
        );
    }
}

#[test]
fn two_copies_with_one_identity_and_one_name_both_play() {
    let mut it = Gathering::in_battle(setup(2, 0, 15.0), THIN);
    let twins = [it.join(bot(0, THIN), 1), it.join(bot(1, THIN), 0)];
    it.run(8.0);
    assert!(it.is_whole() && twins.iter().all(|&twin| it.simulation.is_playing(twin)));
    assert_eq!(names(&it, 0), ["Peer 0", "Peer 1", "Peer 0 (2)", "Peer 1 (2)"]);
    assert_eq!(it.finish().players.len(), 4);
}

#[test]
fn a_dedicated_host_and_a_spectator_have_no_tank_and_see_the_whole_match() {
    let mut it =
        Gathering::hosted_by(Newcomer { role: Role::Dedicated, ..bot(0, THIN) }, setup(2, 4, 40.0));
    it.join(Newcomer { role: Role::Spectator, ..bot(1, THIN) }, 0);
    it.join(bot(2, THIN), 0);
    it.run(3.0);
    assert!(it.node(0).game().is_none(), "it waits for two players");
    it.join(bot(3, THIN), 1);
    it.run(5.0);
    let owned = |host: usize| {
        it.ledger(0).seats().iter().filter(|seat| seat.entrant.owner == it.node(host).id()).count()
    };
    assert_eq!([0, 1, 2, 3].map(owned), [2, 0, 2, 2]);
    assert!(
        [0, 1]
            .iter()
            .all(|&host| it.game(host).player().is_none()
                && it.game(host).world().tanks().len() == 6)
    );
    assert!(total_damage(&it.finish()) > 0);
}

#[test]
fn whoever_is_turned_away_is_told_why_within_five_seconds_at_any_door() {
    let knows = |who: Newcomer| Newcomer { password: Password::new("sesame"), ..who };
    let mut it =
        Gathering::hosted_by(knows(bot(0, THIN)), Setup { seats: 2, ..setup(2, 0, 600.0) });
    it.join(knows(bot(1, THIN)), 0);
    for (who, failure) in [
        (bot(2, THIN), Failure::PasswordNeeded),
        (Newcomer { password: Password::new("barley"), ..bot(2, THIN) }, Failure::WrongPassword),
        (knows(bot(2, THIN)), Failure::Ended(Ending::Full)),
    ] {
        for (door, failure) in [(0, &failure), (1, &failure), (99, &Failure::Unreachable)] {
            let host = it.simulation.join(who.clone(), door);
            it.run_until(5.0, |it| it.simulation.failure(host).as_ref() == Some(failure));
        }
    }
    let watcher = it.join(Newcomer { role: Role::Spectator, ..knows(bot(2, THIN)) }, 1);
    assert!(it.simulation.is_playing(watcher));
}

#[test]
fn sixteen_may_watch_and_the_next_is_told_that_there_is_no_room() {
    let mut it = Gathering::hosted_by(bot(0, LAN), setup(2, 0, 600.0));
    for number in 1..=17 {
        let host = it.join(Newcomer { role: Role::Spectator, ..bot(number, LAN) }, 0);
        let refusal = (number == 17).then_some(Failure::Ended(Ending::NoRoomToWatch));
        assert_eq!(it.simulation.failure(host), refusal);
    }
}

#[test]
fn only_the_coordinator_kicks_and_the_kicked_stay_out_under_its_successor() {
    let mut it = Gathering::in_battle(setup(4, 0, 600.0), THIN);
    it.command(1, Command::Kick(it.node(2).id()));
    it.command(0, Command::Kick(it.node(3).id()));
    it.run(2.0);
    assert_eq!(it.simulation.failure(3), Some(Failure::Ended(Ending::Kicked)));
    assert_eq!(it.node(2).roster().lines.back().unwrap().news, News::Went(Dismissal::Kicked));
    it.command(0, Command::Leave);
    it.run_until(1.5, Gathering::is_whole);
    let again = it.join(bot(3, THIN), 2);
    assert_eq!(it.simulation.failure(again), Some(Failure::Ended(Ending::Kicked)));
    assert!(matches!(it.ledger(2).phase, Phase::Battle { .. }));
}

#[test]
fn a_player_takes_over_before_a_spectator_and_a_lost_player_s_seat_is_kept() {
    let mut it = Gathering::hosted_by(bot(0, THIN), Setup { seats: 2, ..setup(2, 0, 600.0) });
    it.join(Newcomer { role: Role::Spectator, ..bot(1, THIN) }, 0);
    it.join(bot(2, THIN), 0);
    it.run(5.0);
    it.simulation.set_asleep(0, true);
    it.run_until(5.0, Gathering::is_whole);
    let stranger = it.join(bot(3, THIN), 1);
    assert!(it.node(2).is_coordinator());
    assert_eq!(it.simulation.failure(stranger), Some(Failure::Ended(Ending::Full)));
    it.simulation.resume(0);
    it.run_until(15.0, Gathering::is_whole);
}

#[test]
fn a_host_with_a_person_at_it_waits_for_them_and_one_without_waits_a_minute_for_the_unready() {
    for autopilot in [None, Some(content::Skill::Easy)] {
        let host = Newcomer { role: Role::Dedicated, autopilot, ..bot(0, THIN) };
        let mut it = Gathering::hosted_by(host, Setup { wait_for: None, ..setup(0, 0, 600.0) });
        it.join(person(1, "Idle"), 0);
        it.join(bot(2, THIN), 0);
        it.run(55.0);
        assert!(it.node(1).game().is_none());
        it.run(10.0);
        assert_eq!(it.node(1).game().is_some(), autopilot.is_some());
        assert_eq!(it.node(1).roster().starts_by_itself(), autopilot.is_some());
    }
}

#[test]
fn a_dedicated_host_sets_the_next_map_and_kicks_whoever_coordinates() {
    let dedicated = Newcomer { role: Role::Dedicated, ..bot(0, LAN) };
    let mut it = Gathering::hosted_by(dedicated, setup(3, 1, 40.0));
    (1..4).for_each(|number| _ = it.join(bot(number, LAN), 0));
    let stage = |name: &str| Command::Stage(packed(&QUARRY.replace("Quarry", name)));
    let all_play = |it: &Gathering, games: u32, map: &str| {
        it.playing().map(|host| it.node(host)).all(|node| {
            let played = node.game().map(|game| game.world().arena().map.name.as_str());
            (node.roster().games, played) == (games, Some(map))
        })
    };
    it.run_until(10.0, |it| all_play(it, 1, "Quarry"));
    it.command(0, stage("Second"));
    it.run(2.0);
    assert!(all_play(&it, 1, "Quarry"));
    it.run_until(90.0, |it| all_play(it, 2, "Second"));

    it.cut(&[0], true);
    it.run(10.0);
    it.cut(&[0], false);
    it.run_until(15.0, Gathering::is_whole);
    assert!(!it.node(0).is_coordinator() && it.node(0).is_in_charge());
    let player = (1..4).find(|&host| !it.node(host).is_in_charge()).unwrap();
    it.command(player, stage("A player's"));
    it.command(0, stage("Third"));
    it.command(0, Command::Kick(it.node(player).id()));
    it.command(0, Command::Start);
    it.run_until(5.0, |it| all_play(it, 3, "Third"));
    assert_eq!(it.simulation.failure(player), Some(Failure::Ended(Ending::Kicked)));
}
