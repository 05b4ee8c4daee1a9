//! What is rebuilt, what is not, and the reason that is given.

use std::{
    fs,
    sync::atomic::{AtomicU64, Ordering},
    time::SystemTime,
};

use bake::engine::{
    Asset, Context, Error, Fault, Generator, Kind, Layer, Made, Sources, Status, Task,
};
use content::baked::Entry;
use serde::Serialize;

use crate::notes::*;

#[test]
fn an_edit_rebuilds_what_needs_it_and_not_what_refers_to_it() {
    let shop = Workshop::with(THREE);
    assert_eq!(built(&shop.bake()), ["a", "b", "c"]);
    assert!(shop.bake().assets.iter().all(|asset| !asset.is_news()));

    shop.note("a", "one;five");
    let report = shop.bake();
    assert_eq!(built(&report), ["a", "b"]);
    assert_eq!(reason(&report, "a"), "`a.txt` changed");
    assert_eq!(reason(&report, "b"), "`a`, which it needs, changed");
    assert_eq!(report.asset("a").unwrap().tasks, ["word", "shout", "count", "repeat"]);
    assert_eq!(shop.text("b"), "ONE FIVE THREE");
}

#[test]
fn a_change_that_leaves_a_tasks_output_equal_stops_there() {
    let shop = Workshop::with(THREE);
    shop.bake();
    shop.note("a", "one;Two");
    let report = shop.bake();
    assert_eq!(report.asset("a").unwrap().tasks, ["word", "shout"]);
    assert!(!report.asset("b").unwrap().is_news());

    shop.write("a.txt", "\u{feff}# a comment\r\none\r\nTwo\r\n");
    let report = shop.bake();
    assert_eq!(built(&report), NONE);
    assert_eq!(reason(&report, "a"), "`a.txt` changed, but what it makes is the same");
}

#[test]
fn sources_that_are_touched_copied_or_changed_back_rebuild_nothing() {
    let shop = Workshop::with(THREE);
    shop.bake();
    let before = files_under(&shop.path("out"));
    let file = fs::File::options().write(true).open(shop.path("sources/a.txt")).unwrap();
    file.set_modified(SystemTime::UNIX_EPOCH).unwrap();
    assert_eq!(built(&shop.bake()), NONE);

    let copy = Workshop::with(THREE);
    assert_eq!(built(&copy.bake_with(|it| it.cache = shop.path("cache"))), NONE);
    assert_eq!(files_under(&copy.path("out")), before);

    shop.note("a", "other");
    shop.bake();
    shop.note("a", THREE[0].1);
    let report = shop.bake();
    assert_eq!(built(&report), NONE);
    assert_eq!(reason(&report, "a"), "`a.txt` changed; taken from the local cache");
}

#[test]
fn an_edit_that_keeps_the_size_and_the_date_is_still_seen() {
    let shop = Workshop::with(&[("a", "aaa")]);
    let path = shop.path("sources/a.txt");
    let date = fs::metadata(&path).unwrap().modified().unwrap();
    for word in ["bbb", "ccc", "ddd", "eee"] {
        shop.bake();
        fs::write(&path, word).unwrap();
        fs::File::options().write(true).open(&path).unwrap().set_modified(date).unwrap();
        shop.bake();
        assert_eq!(shop.text("a"), word.to_uppercase());
    }
}

#[test]
fn a_second_bake_only_adds_parts_and_stale_ones_can_be_collected() {
    let shop = Workshop::with(THREE);
    shop.bake();
    let before = files_under(&shop.path("out"));
    shop.note("c", "see a;five");
    shop.bake();
    let after = files_under(&shop.path("out"));
    let changed =
        Vec::from_iter(before.keys().filter(|path| after.get(*path) != before.get(*path)));
    assert_eq!(changed, [std::path::Path::new("base/manifest")]);
    // Its main part, its large part, and the record of that on both shelves.
    assert_eq!(after.len(), before.len() + 4);

    let (other, own) = (shop.pipeline(|_| {}), shop.pipeline(|_| {}));
    assert_eq!(own.collect(), None);
    drop(other);
    assert_eq!(own.collect().unwrap().files, 4);
    drop(own);
    shop.assert_as_clean();
}

#[test]
fn only_lays_one_asset_and_its_needs_over_what_is_there() {
    let shop = Workshop::with(THREE);
    shop.bake();
    shop.note("a", "new");
    shop.note("c", "newer");
    let report = shop.bake_with(|it| it.only = vec!["sources/b.txt".into()]);
    assert_eq!((built(&report), report.assets.len()), (vec!["a", "b"], 2));
    assert_eq!([shop.text("b"), shop.text("c")], ["NEW THREE", "FOUR"]);
    assert_eq!(built(&shop.bake()), ["c"]);

    shop.note("deep/note", "x");
    let error = shop.pipeline(|it| it.only = vec!["Note".into()]).bake(&|_| {}).unwrap_err();
    assert_eq!(error.to_string(), "there is no asset `Note`; did you mean `deep/note`?");
    fs::write(shop.out().manifest_file(), "junk").unwrap();
    let error = shop.pipeline(|it| it.only = vec!["a".into()]).bake(&|_| {}).unwrap_err();
    assert!(matches!(error, Error::CannotPatch(_)), "{error}");
}

#[test]
fn large_parts_come_later_under_the_same_manifest() {
    let shop = Workshop::with(THREE);
    shop.bake_with(|it| it.is_base_only = true);
    let manifest = shop.out().manifest().unwrap();
    let Entry::Built { later: Some(key), .. } = shop.entry("a") else { panic!() };
    assert_eq!(shop.out().record(key), None);
    assert_eq!(reason(&shop.bake(), "a"), "its large parts were not baked yet");
    assert_eq!(shop.out().record(key).unwrap().0[0].name, "large");
    assert_eq!(shop.out().manifest().unwrap(), manifest);
}

#[test]
fn a_relaxed_result_is_marked_and_never_taken_for_exact() {
    let shop = Workshop::with(&[("a", "one")]);
    shop.bake();
    shop.note("a", "one;two");
    for _ in 0..2 {
        let report = shop.bake_with(|it| it.relaxed = vec!["count"]);
        assert_eq!(report.assets[0].relaxed, ["count"]);
        assert_eq!((shop.text("a"), shop.part("a", "count")), ("ONE TWO".into(), b"1".to_vec()));
    }
    let report = shop.bake();
    assert_eq!((reason(&report, "a"), report.assets[0].relaxed.len()), ("it was not exact", 0));
    shop.assert_as_clean();
}

#[test]
fn warnings_stay_until_their_cause_has_gone() {
    let shop = Workshop::with(&[("a", "odd;see gone"), ("notes/b", "x")]);
    shop.write("notes/picture.xcf", "x");
    for report in [shop.bake(), shop.bake(), shop.bake_with(|it| it.out = shop.path("other"))] {
        assert_eq!(report.assets[0].warnings, ["is odd", "refers to `gone`, which is not there"]);
        assert_eq!(report.warnings, ["`notes/picture.xcf` is not a kind of file that is baked"]);
    }
    shop.note("gone", "here");
    fs::remove_file(shop.path("sources/notes/b.txt")).unwrap();
    let report = shop.bake();
    assert_eq!((built(&report), report.assets[0].warnings.len()), (vec!["gone"], 1));
    assert_eq!(report.removed, ["notes/b"]);
}

#[test]
fn a_later_layer_hides_an_earlier_one_whatever_its_extension() {
    let shop = Workshop::with(&[]);
    shop.write("own/a.text", "mine");
    shop.write("elsewhere/b.txt", "ignored");
    let built_in = Layer::BuiltIn(vec![("own/a.txt", b"shipped"), ("b.txt", b"needs own/a")]);
    let sources =
        Sources(vec![built_in, Layer::Subfolders(shop.path("sources"), &["own", "absent"])]);
    assert_eq!(built(&shop.bake_with(|it| it.sources = sources)), ["b", "own/a"]);
    assert_eq!(shop.text("b"), "MINE");
}

static IN_USE: AtomicU64 = AtomicU64::new(0);
static MOST_IN_USE: AtomicU64 = AtomicU64::new(0);

/// Each line is a task that takes that much memory.
struct Loads<const VERSION: u32>;

#[derive(Serialize)]
struct Load<const VERSION: u32>(String, usize, u64);

impl<const VERSION: u32> Task for Load<VERSION> {
    type Output = ();
    const KIND: &'static Kind = &Kind { name: "load", version: VERSION, schedules: &[] };

    fn memory_bytes(&self) -> u64 {
        self.2
    }

    fn run(&self, _: &Context) -> Result<(), Fault> {
        MOST_IN_USE
            .fetch_max(IN_USE.fetch_add(self.2, Ordering::SeqCst) + self.2, Ordering::SeqCst);
        // Gives the others every chance to overlap with it.
        (0..200).for_each(|_| std::thread::yield_now());
        IN_USE.fetch_sub(self.2, Ordering::SeqCst);
        Ok(())
    }
}

impl<const VERSION: u32> Generator for Loads<VERSION> {
    fn kind(&self) -> &'static Kind {
        const { &Kind { name: "loads", version: 1, schedules: &[Load::<VERSION>::KIND] } }
    }

    fn id(&self, path: &str) -> Option<String> {
        Some(path.into())
    }

    fn build(&self, asset: &Asset, context: &Context) -> Result<Made, Fault> {
        let load = |(index, line): (usize, &str)| {
            Load::<VERSION>(asset.id.into(), index, line.parse().unwrap())
        };
        context.run_all(&Vec::from_iter(asset.text()?.text().lines().enumerate().map(load)))?;
        Ok(Made::default())
    }
}

#[test]
fn tasks_keep_within_the_memory_budget_and_a_new_version_of_one_rebuilds_its_users() {
    let loads = "40;10;60;30;50;20;40;60";
    let mut shop = Workshop::with(&[("a", loads), ("b", loads), ("c", loads), ("d", loads)]);
    shop.generators = &[&Loads::<1>];
    assert_eq!(
        shop.bake_with(|it| (it.threads, it.memory_bytes) = (8, 100)).count(Status::Built),
        4
    );
    assert!((60..=100).contains(&MOST_IN_USE.load(Ordering::SeqCst)));

    shop.generators = &[&Loads::<2>];
    // Each of these is larger than the whole budget, and still runs.
    let report = shop.bake_with(|it| it.memory_bytes = 5);
    assert_eq!(
        (report.count(Status::Built), reason(&report, "a.txt")),
        (4, "its generator changed")
    );
}

#[test]
fn an_overlay_has_only_what_its_own_layer_changes() {
    let shop = Workshop::with(&[THREE, &[("d", "needs b;needs e;five"), ("e", "six")]].concat());
    fs::create_dir(shop.path("own")).unwrap();
    let overlay = || {
        shop.bake_with(|it| {
            it.sources.0.push(Layer::Folder(shop.path("own")));
            it.is_overlay = true;
        });
        Vec::from_iter(shop.out().manifest().unwrap().0.into_keys())
    };
    assert_eq!(overlay(), NONE);
    fs::write(shop.path("own/a.txt"), "mine").unwrap();
    assert_eq!(overlay(), ["a", "b", "d", "e"]);
    fs::rename(shop.path("own/a.txt"), shop.path("own/f.txt")).unwrap();
    assert_eq!(overlay(), ["f"]);
}
