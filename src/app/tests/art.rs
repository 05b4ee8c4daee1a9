//! The content that a running game has.

use std::{
    fs,
    sync::Arc,
    thread,
    time::{Duration, Instant},
};

use app::{Assets, Bulletin, Catalogue, DataDir, Feed, Library, Origin, Saying};
use bake::engine::Pipeline;
use content::baked::{Folder, Shelf};
use tempfile::TempDir;

const ID: &str = "materials/wall";
const GREY: &[u8] = b"(side: 512, layers: [(paint: [\"#808080\"])])";
const RED: &str = "(side: 512, layers: [(paint: [\"#ff0000\"])])";

fn library() -> (TempDir, Library) {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("materials")).unwrap();
    let data_dir = DataDir::locate(Some(folder.path().into())).unwrap();
    (folder, Library::new(Assets(&[("assets/materials/wall.ron", GREY)]), data_dir))
}

#[track_caller]
fn wait_for<T>(mut look: impl FnMut() -> Option<T>) -> T {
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
        it.textures(ID, 4096, false).is_some_and(|it| (it.side, it.about.mean) == (512, colour))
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
        let feed = Feed::start(&library);
        sharp_and(&feed, [128; 3]);
        save(RED);
        let good = sharp_and(&feed, [255, 0, 0]);
        save("(\n\nside: 3)");
        assert!(fault(&feed).starts_with("materials/wall.ron, line 3: `side`"));
        wait_for(|| feed.catalogue().ok().filter(|it| !Arc::ptr_eq(it, &good)));
        sharp_and(&feed, [255, 0, 0]);
        // A game that starts now has never seen it whole.
        assert_eq!(Feed::start(&library).wait_for_catalogue().textures(ID, 4096, false), None);
    }
}

#[test]
fn textures_are_whole_chains_as_blocks_or_unpacked() {
    let (_folder, library) = library();
    let catalogue = sharp_and(&Feed::start(&library), [128; 3]);
    let (blocks, texels) =
        (catalogue.textures(ID, 4096, false).unwrap(), catalogue.textures(ID, 300, true).unwrap());
    let sides = |top: usize| (0..=top.ilog2()).map(move |level| top >> level);
    assert_eq!(blocks.colour.len(), sides(512).map(|side| side.max(4).pow(2)).sum::<usize>());
    assert_eq!(
        (texels.side, texels.normal.len()),
        (256, sides(256).map(|side| side * side * 4).sum::<usize>())
    );
    assert!(
        texels.colour.chunks(4).all(|texel| texel[..3].iter().all(|part| part.abs_diff(128) < 5))
    );
}

#[test]
fn a_part_that_rots_unseen_is_never_used_and_is_baked_again() {
    let (_folder, library) = library();
    let feed = Feed::start(&library);
    let catalogue = sharp_and(&feed, [128; 3]);
    let parts = Folder(library.data_dir.content_folder()).parts_folder(Shelf::Cdn);
    let part = fs::read_dir(parts).unwrap().next().unwrap().unwrap();
    let metadata = part.metadata().unwrap();
    fs::write(part.path(), vec![0; metadata.len() as usize]).unwrap();
    fs::File::options()
        .write(true)
        .open(part.path())
        .unwrap()
        .set_modified(metadata.modified().unwrap())
        .unwrap();
    assert_eq!(catalogue.textures(ID, 4096, false).unwrap().side, 256);
    feed.mend();
    sharp_and(&feed, [128; 3]);
}

#[test]
fn where_nothing_can_be_written_the_last_content_is_used_and_the_cause_is_told() {
    let (folder, library) = library();
    Pipeline::new(bake::GENERATORS, library.bake_options(None)).unwrap().bake(&|_| {}).unwrap();
    fs::remove_dir_all(folder.path().join("cache")).unwrap();
    fs::write(folder.path().join("cache"), "").unwrap();
    let feed = Feed::start(&library);
    assert!(fault(&feed).starts_with("cannot write"));
    sharp_and(&feed, [128; 3]);
}

#[test]
fn a_fault_is_told_by_its_cause_alone_and_withdrawn_with_its_file() {
    let (folder, library) = library();
    let file = |name: &str| folder.path().join(format!("materials/{name}.ron"));
    fs::write(file("a"), "(like: \"materials/root\")").unwrap();
    fs::write(file("root"), "(pant: 1)").unwrap();
    let feed = Feed::start(&library);
    for _ in 0..2 {
        assert!(fault(&feed).starts_with("materials/root.ron, line 1"));
        fs::rename(file("root"), folder.path().join("aside")).unwrap();
        let withdrawal = Bulletin { subject: "materials/root".into(), says: Saying::Nothing };
        wait_for(|| feed.take_bulletins().contains(&withdrawal).then_some(()));
        fs::rename(folder.path().join("aside"), file("root")).unwrap();
    }
}
