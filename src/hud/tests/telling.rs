//! What the HUD tells a player.

use content::{Ability, Class};
use glam::{Quat, Vec2, Vec3};
use hud::{
    icons,
    readings::{self, Detail},
    theme::{BAD, GOOD},
};
use sim::{
    FlagState, Frame, Hit, Mode, Module, Phase, Remark, Side, Tally, Team, Tick, What, Zone,
};

use crate::battle::{Screen, happen, model, now, quiet};

fn later(frame: &Frame, by_s: f64) -> Frame {
    Frame { time_s: frame.time_s + by_s, ..frame.clone() }
}

fn hit(frame: &mut Frame, [shooter, victim]: [usize; 2], direction: Vec3, module: Option<Module>) {
    let [shooter, victim] = [shooter, victim].map(|index| &frame.tanks[index]);
    let hit = Hit {
        shooter: shooter.id,
        victim: victim.id,
        fired: Tick(0),
        direction,
        zone: Zone::Side,
        module,
        damage: 251,
    };
    happen(frame, victim.pose.position, What::Hit(hit));
}

/// Puts the first enemy 25 m down the viewer's gun, turned by this much from facing away.
fn line_up(frame: &mut Frame, turn: f32) {
    let own = &mut frame.tanks[0].pose;
    (own.position.y, own.rotation, own.turret_yaw, own.gun_pitch) =
        (200.0, Quat::IDENTITY, 0.0, -0.03);
    let position = own.position + Vec3::NEG_Z * 25.0;
    let enemy = &mut frame.tanks[1];
    (enemy.pose.position, enemy.pose.rotation, enemy.pose.turret_yaw) =
        (position, Quat::from_rotation_y(turn), 0.0);
    (enemy.is_spotted, enemy.timers.protected_until) = (true, Tick(0));
}

#[test]
fn the_tanks_own_state() {
    let mut frame = quiet(Mode::Tdm, 2);
    let (now, tank) = (now(&frame), &mut frame.tanks[0]);
    (tank.health, tank.speed_m_s) = (312, -5.0);
    tank.timers = sim::Timers {
        fired: Some(now),
        reloaded_at: now.after(2.5),
        ability_ready_at: now.after(11.5),
        track_broken_until: now.after(2.0),
        reload_pad_until: now.after(7.0),
        ..Default::default()
    };
    let screen = Screen::showing(&model(&frame));
    for words in ["|312|Striker|R 18 km/h|12|Smoke|", "|Track 2|Rapid reload 7|", "|2.5|"] {
        screen.assert_says(words);
    }
}

#[test]
fn the_gun_reticle_gives_the_range_and_the_armour_under_it() {
    for (turn, word) in [(0.0, "Rear"), (1.57, "Side"), (3.1, "Front")] {
        let mut frame = quiet(Mode::Tdm, 2);
        line_up(&mut frame, turn);
        let screen = Screen::showing(&model(&frame));
        screen.assert_says(&format!(" m|{word}|"));
        let is_green = |it: &ui::Drawn| it.colour == GOOD && it.bounds[0].x > 500.0;
        assert_eq!(screen.drawn().iter().any(is_green), word != "Front");
        screen.assert_says(&format!("|{}|Striker 900|", frame.tanks[1].name));
    }
}

#[test]
fn the_range_does_not_give_away_a_tank_in_smoke() {
    let mut frame = quiet(Mode::Tdm, 2);
    line_up(&mut frame, 0.0);
    let has_a_range = |frame: &Frame| frame.landing(&model(frame).stage, 40.0).unwrap().1.is_some();
    let (tank, at) = (frame.tanks[1].id, frame.tanks[1].pose.position);
    happen(&mut frame, at, What::AbilityUsed { tank, ability: Ability::Smoke });
    assert!(has_a_range(&frame), "a teammate has spotted it");
    frame.tanks[1].is_spotted = false;
    assert!(!has_a_range(&frame) && has_a_range(&later(&frame, 9.9)));
}

#[test]
fn a_hit_is_a_number_and_a_line_of_the_log_until_it_is_old_and_again_in_reverse() {
    let mut frame = quiet(Mode::Tdm, 2);
    line_up(&mut frame, 0.0);
    let mut screen = Screen::showing(&model(&frame));
    let before = frame.clone();
    hit(&mut frame, [0, 1], Vec3::NEG_Z, Some(Module::Track));
    let line = format!("|251|to|{}|(track)|", frame.tanks[1].name);
    for (age_s, numbers) in [(0.0, 2), (3.0, 1), (9.9, 0), (3.0, 1), (0.5, 2)] {
        screen.settle(&model(&later(&frame, age_s)));
        assert_eq!(screen.words().matches("|251|").count(), numbers, "after {age_s} s");
        assert_eq!(screen.words().contains(&line), numbers > 0);
    }
    screen.settle(&model(&before));
    assert!(!screen.words().contains("251"));
}

#[test]
fn incoming_fire_is_shown_on_the_side_that_it_came_from() {
    for (direction, side) in
        [(Vec3::NEG_X, Vec2::X), (Vec3::X, Vec2::NEG_X), (Vec3::NEG_Z, Vec2::Y)]
    {
        let mut frame = quiet(Mode::Tdm, 2);
        line_up(&mut frame, 0.0);
        hit(&mut frame, [1, 0], direction, None);
        let screen = Screen::showing(&model(&later(&frame, 1.0)));
        let tip = Vec2::new(640.0, 360.0) + side * 162.0;
        let is_the_tip = |it: &ui::Drawn| {
            it.colour == BAD && ((it.bounds[0] + it.bounds[1]) / 2.0).distance(tip) < 2.0
        };
        assert!(screen.drawn().iter().any(is_the_tip), "{direction}");
    }
}

#[test]
fn an_unspotted_enemy_is_only_where_it_was_last_seen_and_only_for_a_while() {
    let mut frame = quiet(Mode::Tdm, 2);
    line_up(&mut frame, 0.0);
    let (there, now) = (Vec2::new(50.0, -80.0), now(&frame));
    (frame.tanks[1].is_spotted, frame.tanks[1].last_seen) = (false, Some((now, there)));
    for (age_s, is_shown) in [(6.0, true), (30.0, false)] {
        let (model, mut markers, mut blips, mut members) =
            (model(&later(&frame, age_s)), vec![], vec![], vec![]);
        readings::markers(&model, &mut markers);
        readings::blips(&model, &mut blips);
        readings::members(&model, 1, &mut members);
        assert_eq!((markers[1].detail, members[0].health_share), (Detail::Hidden, None));
        let blip = blips.last().unwrap();
        let expected = (readings::on_minimap(&model, there), icons::HOLLOW_DIAMOND);
        assert_eq!(blip.opacity > 0.0 && (blip.at, blip.icon) == expected, is_shown);
    }
}

#[test]
fn objectives_stay_on_the_screen_whichever_way_the_camera_looks() {
    let (mut model, mut held_at_the_edge) = (model(&quiet(Mode::Control, 2)), 0);
    for step in 0..64 {
        model.lens.rotation = Quat::from_rotation_y(step as f32 / 10.0)
            * Quat::from_rotation_x((step % 5) as f32 / 8.0 - 0.25);
        let mut waypoints = Vec::new();
        readings::waypoints(&model, &mut waypoints);
        assert_eq!(waypoints.len(), 3);
        assert!(waypoints.iter().all(|it| it.at.abs().cmplt(Vec2::new(500.0, 260.0)).all()));
        let mut held = waypoints.iter().enumerate().filter(|(_, it)| it.beyond.is_some());
        assert!(held.all(|(index, it)| {
            waypoints[..index].iter().all(|other| other.at.distance(it.at) > 50.0)
        }));
        held_at_the_edge += waypoints.iter().filter(|it| it.beyond.is_some()).count();
    }
    assert!((64..190).contains(&held_at_the_edge));
}

#[test]
fn names_in_a_crowd_do_not_overlap() {
    let mut frame = quiet(Mode::Tdm, 16);
    line_up(&mut frame, 0.0);
    let near = frame.tanks[1].pose.position;
    for (index, tank) in frame.tanks.iter_mut().enumerate().skip(1) {
        (tank.pose.position, tank.is_spotted) = (near + Vec3::X * (index as f32 - 8.0) * 1.5, true);
    }
    let mut markers = Vec::new();
    readings::markers(&model(&frame), &mut markers);
    let mut named = Vec::from_iter(markers.iter().filter(|it| it.name.is_some()).map(|it| it.at.x));
    named.sort_by(f32::total_cmp);
    assert!(
        named.len() >= 3 && named.windows(2).all(|pair| pair[1] - pair[0] >= 80.0),
        "{named:?}"
    );
}

#[test]
fn flags_chat_and_a_lost_connection() {
    let mut frame = quiet(Mode::Ctf, 4);
    frame.flags[0].state = FlagState::Carried { tank: frame.tanks[1].id, life: 1 };
    frame.flags[1].state = FlagState::Dropped { at: Vec2::ZERO, returns: now(&frame).after(12.0) };
    frame.chat = [Remark {
        tick: now(&frame),
        name: "Bob".into(),
        text: "<b>{0}</b>".into(),
        is_spoken: true,
    }]
    .into();
    frame.is_out_of_touch = true;
    let mut screen = Screen::showing(&model(&frame));
    let flags = format!("|Taken by|{}|Dropped, back in 12|", frame.tanks[1].name);
    for words in [&flags, "|Stop|", "|Bob|<b>{0}</b>|", "|The host is not answering."] {
        screen.assert_says(words);
    }
    let mut model = model(&later(&frame, 11.0));
    for is_typing in [false, true] {
        model.player.is_typing = is_typing;
        screen.settle(&model);
        assert_eq!(screen.words().contains("Bob"), is_typing);
    }
}

#[test]
fn a_wreck_has_its_killer_a_timer_and_a_choice_of_class() {
    let mut frame = quiet(Mode::Ffa, 4);
    let (victim, killer) = (frame.tanks[0].id, frame.tanks[3].clone());
    happen(&mut frame, Vec3::ZERO, What::Destroyed { victim, killer: killer.id });
    frame.tanks[0].timers.destroyed = Some(now(&frame));
    let mut model = model(&later(&frame, 1.5));
    let mut screen = Screen::showing(&model);
    screen.assert_says(&format!("|4|Destroyed by a Bulwark|{}|Scout|", killer.name));
    let before = screen.drawn();
    model.player.next_class = Some(Class::Scout);
    screen.settle(&model);
    assert_ne!(screen.drawn(), before);
}

#[test]
fn the_results_name_the_winner_and_always_list_the_viewer() {
    let mut frame = quiet(Mode::Tdm, 64);
    frame.phase = Phase::Results {
        winner: Some(Side::Team(Team::Orange)),
        lasted_s: 83.0,
        until: now(&frame),
    };
    frame.tanks.iter_mut().skip(1).for_each(|tank| tank.tally.kills = 3);
    let screen = Screen::showing(&model(&frame));
    for words in [
        "|Defeat|Team deathmatch on Quarry:|Orange|wins after 1:23|",
        "|16 more not shown|",
        "|32|Ada|",
    ] {
        screen.assert_says(words);
    }
}

#[test]
fn the_team_lists_follow_within_a_tenth_of_a_second_and_at_once_when_time_stops() {
    let mut frame = quiet(Mode::Tdm, 2);
    let mut screen = Screen::showing(&model(&frame));
    for (kills, steps_s) in [(7, [0.05, 0.06]), (8, [0.001, 0.0])] {
        frame.tanks[0].tally.kills = kills;
        for step_s in steps_s {
            frame.time_s += step_s;
            screen.frame(&model(&frame));
        }
        screen.assert_says(&format!("|Ada|{kills}|"));
    }
}

#[test]
fn the_reticles_say_nothing_of_a_tank_that_is_not_spotted() {
    let mut frame = quiet(Mode::Tdm, 2);
    line_up(&mut frame, 0.0);
    frame.tanks[1].is_spotted = false;
    let screen = Screen::showing(&model(&frame));
    assert!(!screen.words().contains("Rear"));
    assert!(!screen.drawn().iter().any(|it| it.colour == GOOD && it.bounds[0].x > 500.0));
}

#[test]
fn the_reload_stays_in_sight_while_the_gun_does_not() {
    let mut frame = quiet(Mode::Tdm, 2);
    let (now, timers) = (now(&frame), &mut frame.tanks[0].timers);
    (timers.fired, timers.reloaded_at) = (Some(now), now.after(2.5));
    let mut model = model(&frame);
    model.lens.rotation *= Quat::from_rotation_y(3.0);
    Screen::showing(&model).assert_says("|2.5|");
}

#[test]
fn the_results_give_each_award_to_the_best_at_it_and_none_for_nothing() {
    let mut frame = crate::battle::play(Mode::Tdm, 4, 6.0).pop().unwrap();
    for (tank, (kills, deaths, damage)) in
        frame.tanks.iter_mut().zip([(5, 4, 4000), (0, 4, 2500), (2, 0, 1200), (0, 3, 0)])
    {
        tank.tally = sim::Tally { kills, deaths, damage, captures: 0 };
    }
    let screen = Screen::showing(&model(&frame));
    let name = |index: usize| &frame.tanks[index].name;
    screen.assert_says(&format!("|TOP GUN|5 kills|{}|", name(0)));
    screen.assert_says(&format!("|HEAVY HITTER|4000 damage|{}|", name(0)));
    screen.assert_says(&format!("|SURVIVOR|1200 damage a life|{}|", name(2)));
    screen.assert_says(&format!("|UNSUNG|2500 damage, no kill|{}|", name(1)));
    assert!(!screen.words().contains("FLAG RUNNER"));
}

#[test]
fn only_teams_are_told_that_they_drew() {
    for (mode, verdict) in [(Mode::Tdm, "|Draw|"), (Mode::Ffa, "|No winner|")] {
        let mut frame = quiet(mode, 4);
        frame.phase = Phase::Results { winner: None, lasted_s: 83.0, until: now(&frame) };
        Screen::showing(&model(&frame)).assert_says(verdict);
    }
}

#[test]
fn the_awards_survive_the_largest_count_of_deaths() {
    let mut frame = quiet(Mode::Tdm, 2);
    frame.phase = Phase::Results { winner: None, lasted_s: 83.0, until: now(&frame) };
    for tank in &mut frame.tanks {
        tank.tally = Tally { deaths: u32::MAX, damage: 500, ..Tally::default() };
    }
    Screen::showing(&model(&frame)).assert_says("|0 damage a life|");
}

#[test]
fn the_kill_feed_and_the_chat_keep_their_latest_lines() {
    let mut frame = quiet(Mode::Tdm, 2);
    let nobody = sim::TankId(999);
    for _ in 0..6 {
        happen(&mut frame, Vec3::ZERO, What::Destroyed { victim: nobody, killer: nobody });
    }
    let tick = now(&frame);
    let remark = |number: u32| Remark {
        tick,
        name: "Bo".into(),
        text: format!("line {number}").into(),
        is_spoken: true,
    };
    frame.chat = (1..=9).map(remark).collect();
    let words = Screen::showing(&model(&frame)).words();
    assert_eq!((words.matches("?|?|").count(), words.matches("|line ").count()), (5, 8));
    assert!(!words.contains("|line 1|"), "{words}");
}

#[test]
fn a_substituted_colour_changes_everywhere_and_comes_back() {
    let model = model(&quiet(Mode::Tdm, 2));
    let (mut screen, cyan) = (Screen::showing(&model), ui::Colour::hex(0x00ffff));
    let count =
        |screen: &Screen, colour| screen.drawn().iter().filter(|it| it.colour == colour).count();
    let (before, greens) = (screen.drawn(), count(&screen, GOOD));
    screen.hud.substitute(&[[GOOD, cyan]]);
    screen.settle(&model);
    assert!(greens > 0 && count(&screen, cyan) == greens && count(&screen, GOOD) == 0);
    screen.hud.substitute(&[]);
    screen.settle(&model);
    assert!(screen.drawn() == before);
}
