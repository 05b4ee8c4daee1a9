//! Broken sources, damaged files and rival bakes.

use std::{fs, thread};

use bake::engine::{Error, Status};
use content::baked::Entry;

use crate::notes::*;

#[test]
fn a_broken_source_fails_alone_with_what_needs_it() {
    let shop = Workshop::with(THREE);
    shop.bake();
    shop.note("a", "one;broken");
    shop.note("p", "panic");
    shop.note("sly", "peeks at c");
    shop.note("lost", "x;needs nothing");
    shop.note("twin", "x");
    shop.write("twin.text", "y");
    let report = shop.bake();
    assert_eq!(with_status(&report, Status::Cached), ["c"]);
    for (id, cause) in [
        ("a", "a.txt, line 2: is broken"),
        ("p", "p.txt: met a bug in its generator: as asked"),
        ("sly", "sly.txt: reads `c` without declaring it"),
        ("lost", "lost.txt: needs `nothing`, which is not there"),
        ("twin", "twin.txt: is the same asset as `twin.text`; keep one"),
    ] {
        assert_eq!(
            (reason(&report, id), shop.entry(id)),
            (cause, Entry::Failed { cause: cause.into() })
        );
    }
    assert_eq!(shop.entry("b"), Entry::Blocked { by: "a".into() });
    shop.note("a", "mended");
    assert_eq!(built(&shop.bake()), ["a", "b"]);
}

#[test]
fn what_is_too_large_fails_alone_and_briefly() {
    let wordy = format!("needs {}", "x".repeat(100_000));
    let shop = Workshop::with(&[("fine", "x"), ("maker", "huge"), ("wordy", &wordy)]);
    let file = fs::File::create(shop.path("sources/long.txt")).unwrap();
    file.set_len((128 << 20) + 1).unwrap();
    let report = shop.bake();
    assert_eq!(built(&report), ["fine"]);
    for (id, cause) in [("long", "128 MiB"), ("maker", "256 MiB"), ("wordy", "is not there")] {
        let reason = reason(&report, id);
        assert!(reason.len() < 1000 && reason.contains(cause), "{reason}");
    }
}

#[test]
fn every_asset_on_a_cycle_names_it() {
    let notes = [
        ("a", "needs b"),
        ("b", "needs c"),
        ("c", "needs a"),
        ("d", "needs a"),
        ("e", "needs e"),
        ("f", "see f"),
    ];
    let report = Workshop::with(&notes).bake();
    assert_eq!(built(&report), ["f"]);
    assert_eq!(reason(&report, "a"), "a.txt: needs itself: a → b → c → a");
    assert_eq!(reason(&report, "c"), "c.txt: needs itself: c → a → b → c");
    assert_eq!(reason(&report, "d"), "d.txt: needs `a`, which failed");
    assert_eq!(reason(&report, "e"), "e.txt: needs itself: e → e");
}

#[test]
fn damage_to_any_one_file_of_the_cache_or_the_output_is_mended() {
    for links_parts in [false, true] {
        let shop = Workshop::with(&THREE[..2]);
        let bake = || shop.bake_with(|it| it.links_parts = links_parts);
        bake();
        let right = files_under(&shop.path("out"));
        let files = ["cache", "out"]
            .map(|it| files_under(&shop.path(it)).into_keys().map(move |file| (it, file)));
        for (count, (folder, file)) in files.into_iter().flatten().enumerate() {
            let path = shop.path(folder).join(&file);
            let mut bytes = fs::read(&path).unwrap();
            if bytes.is_empty() {
                continue;
            }
            let middle = bytes.len() / 2;
            match count % 2 {
                0 => bytes[middle] ^= 1,
                _ => bytes.truncate(middle),
            }
            fs::write(&path, bytes).unwrap();
            if folder == "cache" {
                fs::remove_dir_all(shop.path("out")).unwrap();
            }
            bake();
            assert_eq!(files_under(&shop.path("out")), right, "{}", path.display());
        }
    }
}

#[test]
fn cache_entries_under_the_wrong_keys_are_not_believed() {
    let shop = Workshop::with(THREE);
    shop.bake();
    let (names, mut entries): (Vec<_>, Vec<_>) =
        files_under(&shop.path("cache/ac")).into_iter().unzip();
    entries.rotate_left(1);
    names
        .iter()
        .zip(entries)
        .for_each(|(name, bytes)| fs::write(shop.path("cache/ac").join(name), bytes).unwrap());
    fs::remove_dir_all(shop.path("out")).unwrap();
    assert_eq!(built(&shop.bake()), ["a", "b", "c"]);
    shop.assert_as_clean();
}

#[test]
fn a_product_that_the_cache_has_lost_is_made_again_for_what_needs_it() {
    let shop = Workshop::with(THREE);
    shop.bake_with(|it| it.cache_bytes = 0);
    assert_eq!(fs::read_dir(shop.path("cache/ac")).unwrap().count(), 0);
    shop.note("b", "needs a;edited");
    shop.bake();
    assert_eq!(shop.text("b"), "ONE TWO EDITED");
    shop.assert_as_clean();
}

#[test]
fn bakes_at_once_give_what_one_would() {
    let notes = Vec::from_iter(
        (0..60).map(|index| (format!("n{index}"), format!("needs n{};w{index}", index / 2))),
    );
    let shop = Workshop::with(&Vec::from_iter(
        notes.iter().map(|(id, text)| (id.as_str(), text.as_str())),
    ));
    shop.note("n0", "root");
    thread::scope(|scope| {
        for only in [vec![], vec![], vec!["n7".to_owned()], vec!["n50".to_owned()]] {
            scope.spawn(|| {
                let pipeline = shop.pipeline(|it| it.only = only);
                assert_eq!(pipeline.bake(&|_| {}).unwrap().count(Status::Failed), 0);
                pipeline.collect();
            });
        }
    });
    shop.assert_as_clean();
}

#[test]
fn a_bake_that_cannot_write_leaves_the_last_content_whole() {
    for blocked in ["cache/drafts", "out/.drafts"] {
        let shop = Workshop::with(THREE);
        shop.bake();
        let before = files_under(&shop.path("out/base"));
        shop.note("a", "edited");
        fs::remove_dir(shop.path(blocked)).unwrap();
        fs::write(shop.path(blocked), "").unwrap();
        let error = shop.pipeline(|_| {}).bake(&|_| {}).unwrap_err();
        assert!(matches!(error, Error::Write { .. }), "{error}");
        assert_eq!(files_under(&shop.path("out/base")), before);

        fs::remove_file(shop.path(blocked)).unwrap();
        shop.bake();
        shop.assert_as_clean();
    }
}

#[test]
fn a_folder_with_no_assets_does_not_replace_the_content() {
    let (shop, empty) = (Workshop::with(THREE), Workshop::with(&[]));
    shop.bake();
    let baked = empty.pipeline(|it| it.out = shop.path("out")).bake(&|_| {});
    assert!(matches!(baked, Err(Error::NoAssets)));
    assert_eq!(shop.text("c"), "FOUR");
}

#[cfg(unix)]
#[test]
fn links_are_followed_but_not_round_in_circles_and_editors_files_are_ignored() {
    let shop = Workshop::with(&[("in/a", "x"), ("in/.a", "broken"), ("in/#a", "broken")]);
    shop.write("in/a.txt~", "broken");
    for (target, link) in [
        ("..", "in/up"),
        (".", "in/here"),
        ("nowhere", "in/dead.txt"),
        ("in/a.txt", "b.txt"),
        ("in", "one"),
        ("in", "two"),
    ] {
        std::os::unix::fs::symlink(target, shop.path("sources").join(link)).unwrap();
    }
    let report = shop.bake();
    assert_eq!(
        (built(&report), report.assets.len(), report.warnings.len()),
        (vec!["b", "in/a", "one/a", "two/a"], 4, 0)
    );
}
