//! A replay shows what the match did.

use glam::Vec3Swizzles;
use replay::{ANGLE_STEP_RAD, MomentKind, POSITION_STEP_M};
use sim::{EVENT_MEMORY_S, Frame, Phase, TankId, TankView, What, wrap_angle};

use crate::{
    live::{LIVE, PLAYER},
    skirmish::opened,
};

/// For the rounding of floats.
const HAIR: f32 = 1.01;

#[track_caller]
fn assert_alike(shown: &TankView, live: &TankView, frame: &Frame) {
    let exact = |it: &TankView| {
        let sim::Timers { spawned, destroyed, fired, reloaded_at, .. } = it.timers;
        let times = (spawned, destroyed, fired, reloaded_at);
        (it.id, it.name.clone(), it.side, it.is_bot, it.tally, it.class, it.life, it.health, times)
    };
    let deadlines = |it: &TankView| {
        let t = it.timers;
        let pads = [t.speed_pad_until, t.reload_pad_until];
        let damage = [t.track_broken_until, t.engine_damaged_until];
        [[t.protected_until, t.ability_until], [t.ability_ready_at; 2], damage, pads]
            .map(|pair| pair.map(|tick| frame.until_s(tick)))
    };
    assert_eq!(
        (exact(shown), deadlines(shown)),
        (exact(live), deadlines(live)),
        "{}",
        frame.time_s
    );
    let error = (shown.pose.position - live.pose.position).abs();
    assert!(error.xz().max_element() <= POSITION_STEP_M * HAIR && error.y < 0.1, "{error}");
    assert!((shown.pose.gun_pitch - live.pose.gun_pitch).abs() <= ANGLE_STEP_RAD * HAIR);
    assert!(
        wrap_angle(shown.pose.turret_yaw - live.pose.turret_yaw).abs()
            <= ANGLE_STEP_RAD * 2.0 * HAIR
    );
    assert!(shown.pose.rotation.angle_between(live.pose.rotation) < 0.03);
    assert!((shown.speed_m_s - live.speed_m_s).abs() <= 0.25 * HAIR);
    assert!(shown.lean.distance(live.lean) < 0.008);
    // A tank that is hit leaves its point of that tick before it has moved.
    let points = shown.trail.iter().zip(&live.trail);
    for (shown, point) in points.filter(|(_, it)| it.tick > live.timers.spawned && live.is_alive())
    {
        assert!(
            shown.tick == point.tick && shown.position.xz().distance(point.position.xz()) < 0.5
        );
    }
}

#[test]
fn every_tick_has_the_tanks_the_score_the_chat_and_the_map_as_they_were() {
    let (_folder, mut replay) = opened(&LIVE.bytes);
    for (live, _) in &LIVE.frames {
        let shown = replay.frame(live.time_s, Some(PLAYER));
        assert_eq!(shown.tanks.len(), live.tanks.len());
        shown.tanks.iter().zip(&live.tanks).for_each(|(shown, it)| assert_alike(shown, it, live));
        let standing = |it: &Frame| {
            let broken = Vec::from_iter(it.fixtures.broken.iter().map(|it| it.map(|it| it.tick)));
            let map = (broken, it.fixtures.gates.clone(), it.fixtures.pads_ready_at.clone());
            (it.time_s, it.cut, it.rules, it.phase, it.team_scores, it.chat.clone(), map)
        };
        assert_eq!(standing(&shown), standing(live));
        for (shown, live) in shown.flags.iter().zip(&live.flags) {
            assert!(shown.position.xz().distance(live.position.xz()) < 0.05);
        }
    }
    let last = &LIVE.frames.last().unwrap().0;
    assert!(last.fixtures.broken.iter().any(Option::is_some) && last.chat.len() == 50);
}

/// So after a jump nothing fires at once, twice, or where its tank has since gone.
#[test]
fn a_jump_finds_each_event_and_mark_once_with_its_own_time_and_place() {
    let (_folder, mut replay) = opened(&LIVE.bytes);
    let (count, mut shells) = (LIVE.frames.len(), 0);
    for (live, _) in (0..300).map(|jump| &LIVE.frames[jump * 1543 % count]) {
        let shown = replay.frame(live.time_s, Some(PLAYER));
        let mut events = Vec::from_iter(live.aged_events().filter(|it| it.1 <= EVENT_MEMORY_S));
        events.sort_by_key(|(event, _)| (event.tick, event.id));
        assert_eq!(shown.events.len(), events.len());
        for ((shown, age_s), (live, live_age_s)) in shown.aged_events().zip(events) {
            assert_eq!(
                (shown.id, age_s, shown.what.author()),
                (live.id, live_age_s, live.what.author())
            );
            assert!(shown.at.distance(live.at) < 0.01);
        }
        for shell in live.shells().filter(|shell| shell.landed_s.is_none()) {
            let same = shown.shells().find(|it| it.flight == shell.flight).unwrap();
            let [at, live_at] = [same, shell].map(|it| it.trajectory.position(it.age_s));
            assert!(same.landed_s.is_none() && at.distance(live_at) < 0.06);
            shells += 1;
        }
        let marks = |it: &Frame| Vec::from_iter(it.marks.iter().map(|it| (it.id, it.born)));
        assert_eq!(marks(&shown), marks(live));
    }
    assert!(shells > 20);
}

#[test]
fn nothing_slides_between_two_ticks_not_even_from_a_wreck_to_its_next_life() {
    let (_folder, mut replay) = opened(&LIVE.bytes);
    let mut respawns = 0;
    for pair in LIVE.frames.windows(2) {
        let (before, after) = (&pair[0].0, &pair[1].0);
        let between = replay.frame(before.time_s.midpoint(after.time_s), None);
        for ((tank, before), after) in between.tanks.iter().zip(&before.tanks).zip(&after.tanks) {
            let is_reborn = before.life != after.life;
            let end = if is_reborn { before } else { after };
            let expected = before.pose.position.midpoint(end.pose.position);
            assert!(
                tank.life == before.life && tank.pose.position.xz().distance(expected.xz()) < 0.04
            );
            respawns += usize::from(is_reborn);
        }
    }
    assert!(respawns > 3);
}

#[test]
fn a_player_s_view_has_their_camera_and_only_what_their_side_had_spotted() {
    let (_folder, mut replay) = opened(&LIVE.bytes);
    let mut counts = [0; 2];
    for (live, look) in &LIVE.frames {
        let gaze = replay.gaze(live.time_s, PLAYER).unwrap();
        assert_eq!(gaze.is_sniping, look.is_sniping);
        assert!(
            gaze.eye.distance(look.eye) < 0.15 && gaze.direction.distance(look.direction) < 0.002
        );
        assert!(gaze.aim.distance(look.aim) < 1.5);
        for (shown, tank) in replay.frame(live.time_s, Some(PLAYER)).tanks.iter().zip(&live.tanks) {
            let seen = tank.last_seen.filter(|&(tick, _)| live.age_s(tick) <= 20.0);
            assert_eq!(shown.is_spotted, tank.is_spotted);
            assert_eq!(shown.last_seen.map(|it| it.0), seen.map(|it| it.0));
            assert!(shown.last_seen.zip(seen).is_none_or(|(a, b)| a.1.distance(b.1) < 0.6));
            counts[usize::from(tank.is_spotted)] += 1;
        }
    }
    assert!(counts[0] > 0 && counts[1] > 0);
    assert_eq!(replay.gaze(20.0, TankId(1)), None);
    assert!(replay.frame(1.0, None).tanks.iter().all(|tank| tank.is_spotted));
}

#[test]
fn the_summary_and_the_moments_agree_with_the_match_s_scoreboard() {
    let ((_folder, replay), last) = (opened(&LIVE.bytes), &LIVE.frames.last().unwrap().0);
    let about = replay.about();
    assert!(about.is_complete && matches!(about.phase, Phase::Results { .. }));
    assert_eq!(
        (about.phase, about.team_scores, about.own_tank),
        (last.phase, last.team_scores, Some(PLAYER))
    );
    assert_eq!(about.span_s, LIVE.frames[0].0.time_s..=last.time_s);
    assert_eq!((&*about.map, &*about.manifest, about.recorded_at), ("Village", "abc", 1_000));
    let kills = replay.moments().iter().filter_map(|moment| match moment.kind {
        MomentKind::Kill { killer, victim, range_m, .. } => {
            Some((moment.tick, killer, victim, range_m))
        }
        _ => None,
    });
    for (seat, tank) in about.seats.iter().zip(&last.tanks) {
        assert_eq!((&seat.name, seat.tally, seat.is_exact), (&tank.name, tank.tally, true));
        assert_eq!(kills.clone().filter(|kill| kill.1 == seat.id).count() as u32, seat.tally.kills);
    }
    for (tick, killer, victim, range_m) in kills {
        let frame = &LIVE.frames[tick.0 as usize - 1].0;
        assert!(
            frame
                .events
                .iter()
                .any(|it| (it.tick, &it.what) == (tick, &What::Destroyed { victim, killer }))
        );
        let [from, to] = [killer, victim].map(|id| frame.tank(id).unwrap().pose.position);
        assert!((from.distance(to) - range_m).abs() < 25.0);
    }
    let count = |is_it: fn(&MomentKind) -> bool| {
        replay.moments().iter().filter(|it| is_it(&it.kind)).count()
    };
    assert_eq!(count(|kind| matches!(kind, MomentKind::Phase(_))), 3);
    assert_eq!(
        count(|kind| matches!(kind, MomentKind::FlagCaptured { .. })) as u32,
        last.team_scores.iter().sum()
    );
}

#[test]
fn the_killcam_shows_the_last_fifteen_seconds_as_the_file_will() {
    let ((_folder, mut file), mut recent) =
        (opened(&LIVE.bytes), LIVE.recent.clone().replay().unwrap());
    let now_s = *recent.about().span_s.end();
    assert_eq!(now_s, sim::Tick(40 * 60 + 17).as_seconds());
    for time_s in (1..=30).map(|half| now_s - f64::from(half) / 2.0) {
        assert_eq!(recent.frame(time_s, None), file.frame(time_s, None));
    }
    let live = &LIVE.frames[40 * 60 + 16].0;
    for (shown, tank) in recent.frame(now_s, None).tanks.iter().zip(&live.tanks) {
        assert_alike(shown, tank, live);
    }
}
