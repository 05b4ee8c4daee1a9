//! Highlights, the director, and the cameras that follow one tank.

use glam::{Vec3, Vec3Swizzles};
use replay::{
    Director, HighlightKind, MarkKind, MomentKind, Replay, Shot, chase_shot, highlights,
    killcam_shot, sniper_shot, timeline_marks,
};
use sim::{Frame, Random, Stage, TankId};

use crate::skirmish::{STREET_FIGHT, opened};

fn times_s(replay: &Replay, per_s: f64) -> Vec<f64> {
    let (start_s, count) = (replay.about().span_s.start(), replay.about().duration_s() * per_s);
    (0..count as u32).map(|step| start_s + f64::from(step) / per_s).collect()
}

fn kills(replay: &Replay) -> Vec<(f64, TankId, TankId)> {
    let kills = replay.moments().iter().filter_map(|moment| match moment.kind {
        MomentKind::Kill { killer, victim, .. } => Some((moment.time_s(), killer, victim)),
        _ => None,
    });
    kills.collect()
}

#[track_caller]
fn assert_in_the_open(shot: Shot, frame: &Frame, stage: &Stage) {
    assert!(shot.direction.is_normalized() && Shot::FOV_DEG.contains(&shot.fov_deg), "{shot:?}");
    assert!(shot.eye.y > stage.arena.terrain.height_m(shot.eye.xz()) + 1.0, "{shot:?}");
    for way in [Vec3::X, Vec3::Y, Vec3::Z] {
        let contact = frame.cast_at_scenery(stage, shot.eye - way * 0.4, shot.eye + way * 0.4);
        assert_eq!(contact, None, "at {}", frame.time_s);
    }
}

fn top_of(tank: TankId, frame: &Frame, stage: &Stage) -> Vec3 {
    let tank = frame.tank(tank).unwrap();
    tank.pose.eye(stage.specs.tank(tank.class))
}

/// In a picture of 16 by 9.
fn is_framed(shot: Shot, place: Vec3) -> bool {
    let local = shot.rotation().inverse() * (place - shot.eye);
    let half_height = -local.z * shot.half_height();
    local.y.abs() < half_height && local.x.abs() < half_height * 16.0 / 9.0
}

fn shows(shot: Shot, tank: TankId, frame: &Frame, stage: &Stage) -> bool {
    let place = top_of(tank, frame, stage);
    is_framed(shot, place) && frame.cast_at_scenery(stage, shot.eye, place).is_none()
}

#[test]
fn the_timeline_marks_every_kill_and_highlights_are_a_small_part_of_the_match() {
    let (_folder, replay) = opened(&STREET_FIGHT);
    let (about, marks, highlights) = (replay.about(), timeline_marks(&replay), highlights(&replay));
    let count = |kind: MarkKind| marks.iter().filter(|mark| mark.kind == kind).count() as u32;
    assert_eq!(count(MarkKind::Kill), about.seats.iter().map(|seat| seat.tally.kills).sum::<u32>());
    assert!(count(MarkKind::Capture) >= 3);

    let length_s: f64 = highlights.iter().map(|it| it.span_s.end() - it.span_s.start()).sum();
    assert!(highlights.len() >= 3 && length_s < about.duration_s() / 2.0);
    assert!(highlights.is_sorted_by(|a, b| a.span_s.end() <= b.span_s.start()));
    for highlight in &highlights {
        assert!(highlight.moments.iter().all(|moment| highlight.span_s.contains(&moment.time_s())));
        assert_eq!(highlight.moments.len() > 1, highlight.kind == HighlightKind::MultiKill);
        let name = highlight.tank.map_or("Point", |tank| &about.seat(tank).unwrap().name);
        assert!(highlight.caption.contains(name), "{highlight:?}");
    }
}

#[test]
fn the_director_shows_the_same_in_any_order() {
    let (_folder, mut replay) = opened(&STREET_FIGHT);
    let (times_s, mut director) = (times_s(&replay, 2.0), Director::new(&replay));
    let forwards =
        Vec::from_iter(times_s.iter().map(|&time_s| director.direct(&mut replay, time_s)));
    let (mut director, mut random) = (Director::new(&replay), Random::new(1, 0));
    let jumps = [(); 40].map(|()| random.index(times_s.len()));
    for index in (0..times_s.len()).rev().chain(jumps) {
        assert_eq!(director.direct(&mut replay, times_s[index]), forwards[index]);
    }
}

#[test]
fn the_director_holds_steady_shots_in_the_open_and_is_there_for_the_kills() {
    let (_folder, mut replay) = opened(&STREET_FIGHT);
    let (stage, mut director) = (replay.stage().clone(), Director::new(&replay));
    let cuts_s = Vec::from_iter(director.cuts_s());
    assert!(
        cuts_s.windows(2).all(|pair| (2.99..12.0).contains(&(pair[1] - pair[0]))),
        "{cuts_s:?}"
    );

    let (mut last, mut seen, mut wanted) = (director.direct(&mut replay, 0.0), 0, 0);
    for time_s in times_s(&replay, 10.0) {
        let (now, frame) = (director.direct(&mut replay, time_s), replay.frame(time_s, None));
        assert_in_the_open(now.shot, &frame, &stage);
        if now.take == last.take {
            assert!(now.shot.eye.distance(last.shot.eye) < 4.0, "it leaps at {time_s}");
            assert!(
                now.shot.direction.angle_between(last.shot.direction) < 0.12,
                "it whips at {time_s}"
            );
        }
        wanted += u32::from(now.subject.is_some());
        seen += u32::from(now.subject.is_some_and(|tank| shows(now.shot, tank, &frame, &stage)));
        last = now;
    }
    let kills = kills(&replay);
    let filmed = kills.iter().filter(|&&(time_s, _, victim)| {
        let shot = director.direct(&mut replay, time_s).shot;
        shows(shot, victim, &replay.frame(time_s, None), &stage)
    });
    let filmed = filmed.count();
    assert!(seen * 10 > wanted * 8, "its subject is in sight in {seen} frames of {wanted}");
    assert!(filmed * 2 > kills.len(), "it sees {filmed} kills of {}", kills.len());
    for highlight in highlights(&replay) {
        let direction = director.direct(&mut replay, highlight.moments[0].time_s());
        assert_eq!(direction.subject, highlight.tank);
    }
}

#[test]
fn the_chase_camera_keeps_its_tank_in_the_picture_with_no_jolt() {
    let (_folder, mut replay) = opened(&STREET_FIGHT);
    let (stage, mut last) = (replay.stage().clone(), [None; 4]);
    for time_s in times_s(&replay, 30.0) {
        let frame = replay.frame(time_s, None);
        for (tank, last) in frame.tanks.iter().zip(&mut last) {
            let shot = chase_shot(&frame, &stage, tank.id).unwrap();
            assert_in_the_open(shot, &frame, &stage);
            assert!(is_framed(shot, tank.pose.position), "at {time_s}");
            if let Some((_, before)) =
                last.replace((tank.life, shot)).filter(|it| it.0 == tank.life)
            {
                assert!(shot.eye.distance(before.eye) < 3.0, "it leaps at {time_s}");
            }
        }
    }
    assert_eq!(chase_shot(&replay.frame(9.0, None), &stage, TankId(99)), None);
}

#[test]
fn the_killcam_frames_both_tanks_and_the_sniper_sight_the_victim() {
    let (_folder, mut replay) = opened(&STREET_FIGHT);
    let (stage, kills) = (replay.stage().clone(), kills(&replay));
    let mut sighted = 0;
    for &(time_s, killer, victim) in &kills {
        let frame = replay.frame(time_s, None);
        let shot = killcam_shot(&frame, &stage, killer, victim).unwrap();
        assert_in_the_open(shot, &frame, &stage);
        assert!([killer, victim].iter().all(|&tank| is_framed(shot, top_of(tank, &frame, &stage))));
        assert!(killcam_shot(&frame, &stage, TankId(99), victim).is_some());
        let sight = sniper_shot(&frame, &stage, killer).unwrap();
        sighted += usize::from(is_framed(sight, top_of(victim, &frame, &stage)));
    }
    assert!(kills.len() > 10 && sighted * 10 > kills.len() * 8);
}
