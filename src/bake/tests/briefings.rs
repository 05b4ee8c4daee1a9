//! Briefings, played as the game plays them.

use std::fs;

use bake::engine::Status;
use content::baked::{Briefing, Entry, Part, Shelf};
use glam::{Vec2, Vec3Swizzles};
use replay::{CameraPath, Notes, Replay};

use crate::{
    game_assets::{MAP, TANKS, baked, tasks, workshop},
    notes::*,
};

const ID: &str = "briefings/field";
const WORDS: &str = r#"(duration_s: 6, captions: [(text: "One."), (text: "Two.", at: (0, 0))])"#;

fn field(map: &str, briefing: &str) -> Workshop {
    workshop(&[("maps/field.ron", map), ("tanks.ron", TANKS), ("briefings/field.ron", briefing)])
}

fn film(shop: &Workshop) -> (Replay, CameraPath) {
    let Entry::Built { later: Some(key), .. } = shop.entry(ID) else { panic!() };
    let (record, movie) = (shop.out().record(key).unwrap(), shop.path("film.hdreplay"));
    for (name, file) in [(Briefing::MOVIE, &movie), (Briefing::PATH, &Notes::file_beside(&movie))] {
        let part = record.0.iter().find(|part| part.name == name).unwrap();
        fs::write(file, shop.out().part(Shelf::Cdn, part.blob).unwrap()).unwrap();
    }
    let replay = Replay::open_checked(&movie).unwrap();
    let mut notes = Notes::of(&movie, *replay.about().span_s.start()).unwrap();
    (replay, notes.paths.remove(0))
}

/// Ten a second.
fn times_s(path: &CameraPath) -> impl Iterator<Item = f64> + use<> {
    let (start_s, end_s) = path.span_s().unwrap().into_inner();
    (0..).map(move |step| start_s + f64::from(step) / 10.0).take_while(move |&it| it <= end_s)
}

#[test]
fn each_of_the_games_maps_has_a_whole_film_with_tanks_in_the_picture() {
    let assets = concat!(env!("CARGO_MANIFEST_DIR"), "/../../assets");
    for file in fs::read_dir(format!("{assets}/maps")).unwrap() {
        let name = file.unwrap().file_name().into_string().unwrap();
        let read = |folder| fs::read_to_string(format!("{assets}/{folder}/{name}")).unwrap();
        let shop = field(&read("maps"), &read("briefings"));
        baked(&shop);
        let briefing = Briefing::decode(&shop.part(ID, Part::MAIN)).unwrap();
        let (mut replay, path) = film(&shop);
        assert_eq!(replay.about().missing, NONE);
        for span_s in [replay.about().span_s.clone(), path.span_s().unwrap()] {
            assert!((span_s.end() - span_s.start() - f64::from(briefing.duration_s)).abs() < 0.1);
        }
        let has_a_tank = |&time_s: &f64| {
            let shot = path.sample(time_s).unwrap().shot;
            replay.frame(time_s, None).tanks.iter().map(|it| it.pose.position - shot.eye).any(
                |way| way.length() < 120.0 && way.angle_between(shot.direction).to_degrees() < 30.0,
            )
        };
        let share =
            times_s(&path).filter(has_a_tank).count() as f32 / times_s(&path).count() as f32;
        println!("{name}: a tank is near and in the picture for {share:.2} of the film");
        assert!(share > 0.6, "{name}: {share}");
    }
}

#[test]
fn a_camera_sent_through_a_hill_and_a_mast_climbs_over_them() {
    let map = MAP.replace(
        "props: [",
        "shapes: [Hill(at: (-60, 140), radius_m: 40, height_m: 15)], props: [(kind: Mast, at: (40, 140)), ",
    );
    let shop = field(
        &map,
        r#"(duration_s: 10, captions: [(text: "Low.")], camera: [
        (time_s: 0, from: (-150, 140), above_m: 0, at: (0, 0)),
        (time_s: 10, from: (900, 140), above_m: 0, at: (0, 0))])"#,
    );
    baked(&shop);
    let (replay, path) = film(&shop);
    let (terrain, mut has_passed_the_mast) = (&replay.stage().arena.terrain, false);
    for eye in times_s(&path).map(|time_s| path.sample(time_s).unwrap().shot.eye) {
        let is_at_the_mast = eye.xz().distance(Vec2::new(40.0, 140.0)) < 5.0;
        has_passed_the_mast |= is_at_the_mast;
        assert!(
            eye.y - terrain.height_m(eye.xz()) > if is_at_the_mast { 31.0 } else { 3.0 },
            "{eye}"
        );
        assert!(eye.x < 201.0, "{eye}");
    }
    assert!(has_passed_the_mast);
}

#[test]
fn a_film_is_made_again_for_a_new_map_or_new_tanks_but_not_for_new_words() {
    let shop = field(MAP, WORDS);
    let is_filmed = || tasks(&baked(&shop), ID).contains(&"film briefing");
    assert_eq!(tasks(&shop.bake_with(|it| it.is_base_only = true), ID), NONE);
    assert!(is_filmed());
    shop.write("briefings/field.ron", WORDS.replace("One.", "First."));
    assert!(!is_filmed());
    assert_eq!(
        Briefing::decode(&shop.part(ID, Part::MAIN)).unwrap().caption_at(1.0),
        Some("First.")
    );
    shop.write("maps/field.ron", MAP.replace("tanks: 2", "tanks: 4"));
    assert!(is_filmed());
    shop.write("tanks.ron", TANKS.replacen("reload_s: ", "reload_s: 1", 1));
    assert!(is_filmed());
    shop.assert_as_clean();
}

#[test]
fn a_wrong_briefing_is_refused_with_its_cause() {
    let key = "(time_s: 2, from: (0, 50), above_m: 9, at: (0, 0))";
    let twice = format!(r#"(captions: [(text: "A")], camera: [{key}, {key}])"#);
    let shop = field(MAP, WORDS);
    shop.write("briefings/field.ron", "()");
    shop.write("briefings/moor.ron", WORDS);
    assert!(
        reason(&shop.bake(), "briefings/moor").contains("needs `maps/moor`, which is not there")
    );
    for (text, cause) in [
        ("()", "`captions` has 0 entries"),
        (&WORDS.replace('6', "600"), "`duration_s` is 600"),
        (&WORDS.replace("One.", " "), "`captions[0].text` must be one line"),
        (&WORDS.replace("(0, 0)", "(0, NaN)"), "`captions[1].at` is NaN"),
        (&twice, "`camera[1].time_s` must be later"),
    ] {
        shop.write("briefings/field.ron", text);
        let report = shop.bake();
        assert_eq!(report.asset(ID).unwrap().status, Status::Failed);
        assert!(reason(&report, ID).contains(cause), "{}", reason(&report, ID));
    }
}
