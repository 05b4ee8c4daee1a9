//! The content that a running game has.

use std::{
    fs,
    sync::Arc,
    thread,
    time::{Duration, Instant},
};

use app::{
    Assets, Bulletin, Catalogue, DataDir, Feed, Library, Origin, Package, Saying, StreamingLab,
};
use bake::engine::Pipeline;
use content::baked::{Folder, Mips, Shelf};
use tempfile::TempDir;

const ID: &str = "materials/wall";
const GREY: &[u8] = b"(side: 512, layers: [(paint: [\"#808080\"])])";
const RED: &str = "(side: 512, layers: [(paint: [\"#ff0000\"])])";

pub(crate) const NOISY: &str = r##"(side: 512, layers: [
    (pattern: Noise(size_m: 0.1, octaves: 3, grit: 1), paint: ["#000000", "#ffffff"]),
])"##;

fn library() -> (TempDir, Library) {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("materials")).unwrap();
    let data_dir = DataDir::locate(Some(folder.path().into())).unwrap();
    (folder, Library::new(Assets(&[("assets/materials/wall.ron", GREY)]), data_dir))
}

#[track_caller]
pub(crate) fn wait_for<T>(mut look: impl FnMut() -> Option<T>) -> T {
    let began = Instant::now();
    loop {
        if let Some(found) = look() {
            return found;
        }
        assert!(began.elapsed() < Duration::from_secs(60), "it never became so");
        thread::park_timeout(Duration::from_millis(5));
    }
}

#[track_caller]
fn sharp_and(feed: &Feed, colour: [u8; 3]) -> Arc<Catalogue> {
    let is_so = |it: &Arc<Catalogue>| {
        it.coating(ID).is_some_and(|it| it.is_listed && it.about.mean == colour)
    };
    wait_for(|| feed.catalogue().ok().filter(is_so))
}

#[track_caller]
fn fault(feed: &Feed) -> String {
    let text = |bulletin: Bulletin| {
        if let Saying::Fault(text) = bulletin.says { Some(text) } else { None }
    };
    wait_for(|| feed.take_bulletins().into_iter().find_map(text))
}

#[test]
fn a_users_file_hides_the_games_own_and_a_broken_one_leaves_the_last_good_version() {
    for is_baked_elsewhere in [false, true] {
        let (folder, mut library) = library();
        let options = library.bake_options(None);
        let bake = || {
            is_baked_elsewhere.then(|| {
                Pipeline::new(bake::GENERATORS, options.clone()).unwrap().bake(&|_| {}).unwrap()
            })
        };
        let save = |text: &str| {
            fs::write(folder.path().join("saving"), text).unwrap();
            fs::rename(folder.path().join("saving"), folder.path().join("materials/wall.ron"))
                .unwrap();
            bake();
        };
        if bake().is_some() {
            library.origin = Origin::Baked(Folder(options.out.clone()));
        }
        let feed = Feed::start(&library).unwrap();
        sharp_and(&feed, [128; 3]);
        save(RED);
        let good = sharp_and(&feed, [255, 0, 0]);
        save("(\n\nside: 3)");
        assert!(fault(&feed).starts_with("materials/wall.ron, line 3: `side`"));
        wait_for(|| feed.catalogue().ok().filter(|it| !Arc::ptr_eq(it, &good)));
        sharp_and(&feed, [255, 0, 0]);
        // A game that starts now has never seen it whole.
        assert_eq!(Feed::start(&library).unwrap().wait_for_catalogue().coating(ID), None);
    }
}

#[test]
fn a_part_that_rots_unseen_is_never_used_and_is_baked_again() {
    let (folder, library) = library();
    fs::write(folder.path().join("materials/wall.ron"), NOISY).unwrap();
    let feed = Feed::start(&library).unwrap();
    let listed = || feed.catalogue().ok()?.coating(ID).filter(|it| it.is_listed);
    let mip = *wait_for(listed).layers[0].large.last().unwrap();
    let part = Folder(library.data_dir.content_folder()).part_file(Shelf::Cdn, mip.blob.digest);
    let modified = part.metadata().unwrap().modified().unwrap();
    fs::write(&part, vec![0; mip.blob.bytes as usize]).unwrap();
    fs::File::options().write(true).open(&part).unwrap().set_modified(modified).unwrap();
    assert_eq!(feed.streamer().read(mip.blob), None);
    feed.mend();
    let mended = wait_for(|| feed.streamer().read(mip.blob));
    assert!(Mips::inflate(&mended, mip.side).is_some());
}

#[test]
fn where_nothing_can_be_written_the_last_content_is_used_and_the_cause_is_told() {
    let (folder, library) = library();
    Pipeline::new(bake::GENERATORS, library.bake_options(None)).unwrap().bake(&|_| {}).unwrap();
    fs::remove_dir_all(folder.path().join("cache")).unwrap();
    fs::write(folder.path().join("cache"), "").unwrap();
    let feed = Feed::start(&library).unwrap();
    assert!(fault(&feed).starts_with("cannot write"));
    sharp_and(&feed, [128; 3]);
}

#[test]
fn a_fault_is_told_by_its_cause_alone_and_withdrawn_with_its_file() {
    let (folder, library) = library();
    let file = |name: &str| folder.path().join(format!("materials/{name}.ron"));
    fs::write(file("a"), "(like: \"materials/root\")").unwrap();
    fs::write(file("root"), "(pant: 1)").unwrap();
    let feed = Feed::start(&library).unwrap();
    for _ in 0..2 {
        assert!(fault(&feed).starts_with("materials/root.ron, line 1"));
        fs::rename(file("root"), folder.path().join("aside")).unwrap();
        let withdrawal = Bulletin { subject: "materials/root".into(), says: Saying::Nothing };
        wait_for(|| feed.take_bulletins().contains(&withdrawal).then_some(()));
        fs::rename(folder.path().join("aside"), file("root")).unwrap();
    }
}

#[test]
fn a_file_that_is_mended_is_said_to_be() {
    let (folder, library) = library();
    let (file, saving) = (folder.path().join("materials/wall.ron"), folder.path().join("saving"));
    fs::write(&file, "(pant: 1)").unwrap();
    let feed = Feed::start(&library).unwrap();
    fault(&feed);
    fs::write(&saving, RED).unwrap();
    fs::rename(saving, file).unwrap();
    let news = Bulletin { subject: ID.into(), says: Saying::News(format!("{ID} is mended")) };
    wait_for(|| feed.take_bulletins().contains(&news).then_some(()));
}

#[test]
fn the_lab_downloads_this_games_own_parts_into_a_cache_that_goes_with_it() {
    let (folder, library) = library();
    fs::write(folder.path().join("materials/wall.ron"), NOISY).unwrap();
    let feed = Feed::start(&library).unwrap();
    let listed = || feed.catalogue().ok()?.coating(ID).filter(|it| it.is_listed);
    let blob = wait_for(listed).layers[0].large[0].blob;
    for is_throttled in [true, false] {
        let lab = StreamingLab::start(&library, 8000).unwrap();
        lab.adjust(16_000, is_throttled);
        wait_for(|| lab.streamer.pacer().report().idle.ping_ms);
        assert_eq!(lab.streamer.pacer().is_pacing(), is_throttled);
        assert_eq!(lab.streamer.prime(&[blob], |_, _| {}).downloaded_bytes, blob.bytes);
    }
    assert_eq!(library.cache().status().parts, 0);
}

#[test]
fn a_release_starts_from_its_base_and_bakes_only_what_it_cannot_get() {
    for has_cdn in [true, false] {
        let ((folder, mut library), home) = (library(), tempfile::tempdir().unwrap());
        library.assets = Assets(const { &[("assets/materials/wall.ron", NOISY.as_bytes())] });
        let shipped = home.path().join("content");
        let options = library.bake_options(Some(shipped.clone()));
        Pipeline::new(bake::GENERATORS, options).unwrap().bake(&|_| {}).unwrap();
        if !has_cdn {
            fs::remove_dir_all(shipped.join("cdn")).unwrap();
        }
        library.origin = Origin::Packaged(Package::at(home.path()).unwrap().unwrap().into());
        let feed = Feed::start(&library).unwrap();
        let grey = feed.catalogue().unwrap().coating(ID).unwrap().about.mean;

        fs::write(folder.path().join("materials/own.ron"), RED).unwrap();
        wait_for(|| feed.catalogue().unwrap().coating("materials/own"));
        let mip = sharp_and(&feed, grey).coating(ID).unwrap().layers[0].large[0];
        assert!(feed.streamer().read(mip.blob).is_some());
        assert_eq!(library.content_folder().manifest().unwrap().0.contains_key(ID), !has_cdn);

        fs::write(folder.path().join("materials/wall.ron"), RED).unwrap();
        sharp_and(&feed, [255, 0, 0]);
        fs::remove_file(folder.path().join("materials/wall.ron")).unwrap();
        sharp_and(&feed, grey);
    }
}

#[test]
fn a_slip_in_a_release_s_sources_is_named() {
    let ((_folder, library), home) = (library(), tempfile::tempdir().unwrap());
    let options = library.bake_options(Some(home.path().join("content")));
    Pipeline::new(bake::GENERATORS, options).unwrap().bake(&|_| {}).unwrap();
    let open = |text: &str| {
        fs::write(home.path().join("content/sources.toml"), text).unwrap();
        Package::at(home.path())
    };
    assert!(open("\u{feff}cdn = 'http://127.0.0.1/art'\r\n").unwrap().is_some());
    for (text, cause) in
        [("cdn = http://a", "line 1"), ("cnd = 'http://a'", "cnd"), ("cdn = 'a.lan'", "http://")]
    {
        let said = open(text).unwrap_err().to_string();
        assert!(said.contains("sources.toml") && said.contains(cause), "{said}");
    }
}
