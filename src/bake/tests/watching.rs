//! Baking on save.

use std::{fs, sync::mpsc, time::Duration};

use bake::engine::{News, Status, Watcher};

use crate::notes::*;

/// Only a guard against hanging.
const PATIENCE: Duration = Duration::from_secs(60);

#[test]
fn each_save_is_baked_and_told_and_its_large_parts_follow() {
    let shop = Workshop::with(THREE);
    let (sender, heard) = mpsc::channel();
    let tell = move |news: News| {
        let lines = match news {
            News::Baked { report, .. } => {
                let news = report.assets.iter().filter(|it| it.status != Status::Cached);
                news.map(|it| format!("{} {}", it.id, it.status.id()))
                    .chain(report.removed.iter().map(|id| format!("{id} gone")))
                    .collect()
            }
            News::Finished { waiting: 0, .. } => vec!["all large".into()],
            News::Failed(error) => vec![error.to_string()],
            _ => Vec::new(),
        };
        lines.into_iter().for_each(|line| drop(sender.send(line)));
    };
    let expect = |lines: &[&str]| {
        assert_eq!(
            Vec::from_iter(lines.iter().map(|_| heard.recv_timeout(PATIENCE).unwrap())),
            lines
        )
    };
    let watcher = Watcher::start(shop.pipeline(|_| {}), true, tell).unwrap();
    expect(&["a built", "b built", "c built", "all large"]);
    shop.note("c", "broken");
    expect(&["c failed"]);
    shop.note("c", "mended");
    expect(&["c built", "all large"]);
    shop.note("a", "edited");
    expect(&["a built", "b built", "all large"]);
    fs::remove_file(shop.path("sources/c.txt")).unwrap();
    expect(&["c gone"]);

    drop(watcher);
    assert!(heard.recv().is_err(), "its threads end");
    assert_eq!(shop.text("b"), "EDITED THREE");
    assert_eq!(built(&shop.bake()), NONE);
}
