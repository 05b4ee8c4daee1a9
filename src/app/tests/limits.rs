//! Each limit, at it and just past it.

use std::{collections::BTreeMap, fs, io::Write, sync::Arc};

use app::{Assets, Encoder, ExportPlan, Feed, Lender, Library, Loan, Logbook, Settings, Video};
use content::{
    Class, Source, Specs,
    baked::{Blob, Digest, Entry, Manifest, Part, Record, Shelf},
    codec,
};
use session::{Driver, Lineup, Playable, Player, Session};
use sim::{Arena, Mode, Rules, Stage};

use crate::{QUARRY, art::wait_for, folder_with};

fn complaints(text: &str) -> Vec<String> {
    Settings::load(&folder_with("settings.toml", text).1).1
}

#[test]
fn a_setting_past_either_end_of_its_range_is_named_with_that_range() {
    for (keys, least, most, step) in [
        ("bots", 0.0, 63.0, 1.0),
        ("uplink", 32.0, 1e6, 1.0),
        ("resolution_scale", 0.25, 1.0, 0.01),
        ("frame_cap", 10.0, 1000.0, 1.0),
        ("fov", 40.0, 90.0, 0.01),
        ("hud_scale", 0.6, 1.2, 0.01),
        ("sensitivity stick_sensitivity", 0.1, 4.0, 0.01),
        ("drive_dead_zone aim_dead_zone", 0.0, 0.6, 0.01),
        ("volume effects_volume engines_volume", 0.0, 1.0, 0.01),
        ("ambience_volume music_volume menus_volume", 0.0, 1.0, 0.01),
        ("replays_mb download_mbit daily_mb disk_write_mb", 0.0, 1e6, 1.0),
        ("cache_mb", 1.0, 1e6, 1.0),
        ("gpu_mb", 32.0, 64_000.0, 1.0),
    ] {
        for key in keys.split(' ') {
            let values: [f64; 4] = [least, most, least - step, most + step];
            let said = complaints(&values.map(|value| format!("{key} = {value}\n")).concat());
            assert_eq!(said.len(), 2, "{said:?}");
            for (line, said) in (3..).zip(said) {
                let range = format!("from {least} to {most}");
                assert!(said.contains(&format!("line {line}:")) && said.contains(&range), "{said}");
            }
        }
    }
}

#[test]
fn the_settings_files_other_limits_are_named_too() {
    let most_bytes = content::MAX_FILE_BYTES as usize;
    for ([last, past], cause) in [
        ([24, 25].map(|count| format!("name = {}", "é".repeat(count))), "24 characters"),
        ([360, 359].map(|height| format!("window_size = [640, {height}]")), "360 to 8192"),
        ([8192, 8193].map(|width| format!("window_size = [{width}, 8192]")), "640 to 8192"),
        (["J, K", "J, K, L"].map(|keys| format!("keys.fire = {keys}")), "2 buttons"),
        ([0, 1].map(|extra| "#".repeat(most_bytes + extra)), "4 MiB"),
    ] {
        assert!(complaints(&last).is_empty(), "{cause}");
        assert!(complaints(&past)[0].contains(cause), "{cause}");
    }
    assert_eq!(complaints(&"fov = 0\n".repeat(21)).len(), 20);
    assert_eq!(complaints(&format!("fov = {}", "[".repeat(10_000))).len(), 1);
}

#[test]
fn a_settings_file_of_very_many_lines_is_read_and_saved() {
    const LINES: usize = 50_000;
    let (folder, data_dir) = folder_with("settings.toml", "fov = 60\n".repeat(LINES));
    let before = Settings::load(&data_dir).0;
    let mut now = before.clone();
    now.video.fov_deg = 70.0;
    now.save(&before, &data_dir).unwrap();
    let saved = fs::read_to_string(folder.path().join("settings.toml")).unwrap();
    assert!(saved.starts_with(&"fov = 70.0\n".repeat(LINES)));
}

#[test]
fn an_export_past_a_limit_is_refused_before_it_begins() {
    let folder = tempfile::tempdir().unwrap();
    let check = |out: &str, [width, height, fps]: [u32; 3]| {
        Encoder::check(&Video { width, height, fps, ..Video::to(folder.path().join(out)) })
    };
    for (out, last, past, cause) in [
        ("a/", [16, 16, 1], [15, 16, 1], "16 to 8192"),
        ("a/", [8192, 8192, 1], [8192, 8193, 1], "16 to 8192"),
        ("a/", [16, 16, 1], [16, 16, 0], "1 to 240"),
        ("a/", [16, 16, 240], [16, 16, 241], "1 to 240"),
        ("a.gif", [16, 16, 50], [16, 16, 51], "at most 50"),
    ] {
        check(out, last).unwrap();
        let refusal = check(out, past).unwrap_err().to_string();
        assert!(refusal.contains(cause), "{refusal}");
    }
    let plan = |length_s: f64| ExportPlan::new(&[0.0..=length_s], 1, 1.0, None);
    assert_eq!(plan(21_600.0).unwrap().length_s(), 21_600.0);
    assert!(plan(21_601.0).unwrap_err().to_string().contains("6 hours"));
}

#[test]
fn a_picture_of_over_64_mib_is_refused_for_its_size() {
    let (folder, data_dir) = folder_with("cat.png", "");
    let (library, picture) = (Library::new(Assets(&[]), data_dir), folder.path().join("cat.png"));
    for extra in [0, 1] {
        fs::File::create(&picture).unwrap().set_len((64 << 20) + extra).unwrap();
        let refusal = library.import_skin(&picture, &[]).unwrap_err();
        assert_eq!(refusal.contains("larger than 64 MiB"), extra == 1, "{refusal}");
    }
}

#[test]
fn a_folder_lists_its_first_2000_pictures() {
    let folder = tempfile::tempdir().unwrap();
    (0..2001).for_each(|index| fs::write(folder.path().join(format!("{index}.png")), "").unwrap());
    assert_eq!(app::pictures_in(folder.path()).unwrap().len(), 2000);
}

#[test]
fn a_log_stops_at_8_mib_and_20_crashes_are_kept() {
    let (_folder, data_dir) = folder_with("settings.toml", "");
    let logs = data_dir.logs_folder();
    fs::create_dir(&logs).unwrap();
    (10..31).for_each(|day| fs::write(logs.join(format!("running {day}.log")), "").unwrap());
    let mut logbook = Logbook::default();
    assert!(logbook.open(&data_dir).unwrap().contains("crash 30.log"));
    assert!(logs.join("crash 11.log").exists() && !logs.join("crash 10.log").exists());

    for text in [" ".repeat((8 << 20) - 1).as_str(), "a", "b"] {
        logbook.write_all(text.as_bytes()).unwrap();
    }
    logbook.close();
    assert!(fs::read_to_string(logs.join("latest.log")).unwrap().ends_with(" a"));
}

/// A bundle of `assets` that share one part, in the feed's cache with that part.
fn lend(feed: &Feed, assets: usize, base_bytes: usize) -> Blob {
    let cached = |bytes: Vec<u8>| {
        let blob = Blob::of(&bytes);
        feed.streamer().cache().insert(blob, &bytes).unwrap();
        blob
    };
    let parts = vec![Part { name: Part::MAIN.into(), blob: cached(vec![0; base_bytes]) }];
    let entry = Entry::Built { parts, later: None, references: Vec::new(), swaps: BTreeMap::new() };
    let manifest = Manifest((0..assets).map(|it| (format!("lent/{it}"), entry.clone())).collect());
    let contents = codec::encode(&(manifest, BTreeMap::<Digest, Record>::new()));
    cached([b"hulldown bundle 1\n", contents.as_slice()].concat())
}

#[test]
fn a_hosts_assets_past_256_mib_of_base_are_left_out() {
    for (extra, kept) in [(0, 256), (1, 255)] {
        let (_folder, data_dir) = folder_with("settings.toml", "");
        let feed = Feed::following(&Library::new(Assets(&[]), data_dir)).unwrap();
        let catalogue = Some(lend(&feed, 256, (1 << 20) + extra));
        feed.borrow(Loan { catalogue, ..Loan::default() });
        let count = || Some(feed.catalogue().ok()?.under("lent/").count()).filter(|&it| it > 0);
        assert_eq!(wait_for(count), kept);
    }
}

#[test]
fn art_that_is_lent_past_a_limit_is_left_out() {
    for extra in [0, 1] {
        let (_folder, data_dir) = folder_with("settings.toml", "");
        let feed = Feed::following(&Library::new(Assets(&[]), data_dir)).unwrap();
        let bundle = |assets, base_bytes| lend(&feed, assets, base_bytes);
        // The small skin shows when the loan has been taken up.
        let skins = [bundle(1, 1), bundle(1, (4 << 20) + extra)].into();
        feed.borrow(Loan { hub: None, catalogue: Some(bundle(4096 + extra, 2)), skins });
        let catalogue =
            wait_for(|| feed.catalogue().ok().filter(|it| it.under("worn/").count() > 0));
        let counts = ["lent/", "worn/"].map(|folder| catalogue.under(folder).count());
        assert_eq!(counts, [[4096, 2], [0, 1]][extra]);
        let is_told = feed.take_bulletins().iter().any(|it| it.subject == "borrowed art");
        assert_eq!(is_told, extra == 1);
    }
}

#[test]
fn a_skin_is_lent_without_its_mips_of_over_4_3_mb() {
    let key = Digest::of(b"large");
    let record = |sizes: &[u64]| {
        let part = |&bytes: &u64| Part { name: "mip".into(), blob: Blob { digest: key, bytes } };
        Record(sizes.iter().map(part).collect())
    };
    let (parts, references, swaps) = Default::default();
    let entry = Entry::Built { parts, later: Some(key), references, swaps };
    let manifest = Manifest([("skins/mine".into(), entry)].into());
    let (_folder, data_dir) = folder_with("settings.toml", "");
    let library = Library::new(Assets(&[]), data_dir);
    let (content, baked) = (library.content_folder(), record(&[4_300_000, 4_300_001]));
    fs::create_dir_all(content.records_folder(Shelf::Base)).unwrap();
    fs::write(content.record_file(Shelf::Base, key), baked.to_bytes(key)).unwrap();
    fs::write(content.manifest_file(), manifest.to_bytes()).unwrap();

    let tanks = Source::new("tanks", include_str!("../../../assets/tanks.ron"));
    let stage = Stage {
        arena: Arc::new(Arena::build(&Source::new("map", QUARRY)).unwrap()),
        specs: Arc::new(Specs::parse(&tanks).unwrap()),
    };
    let rules = Rules { mode: Mode::Tdm, duration_s: 60.0, score_limit: None, seed: 1 };
    let player = Player { name: "Ada".into(), class: Class::Scout, autopilot: None };
    let session =
        Session::solo(stage, rules, &Lineup { player: Some(player), bots: 1, skills: None });
    let driver = Driver::start(Playable::Solo(Box::new(session))).unwrap();
    let feed = Arc::new(Feed::following(&library).unwrap());
    let _lender = Lender::start(&library, feed, driver.remote(), None, "mine").unwrap();

    let worn = wait_for(|| driver.remote().skins().iter().find_map(|skin| skin.bundle()));
    let lent = codec::encode(&(manifest, BTreeMap::from([(key, record(&[4_300_000]))])));
    assert_eq!(worn, Blob::of(&[b"hulldown bundle 1\n", lent.as_slice()].concat()));
}
