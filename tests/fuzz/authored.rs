//! What people write: maps, tank files and recipes.

use std::{
    fs,
    sync::{Arc, LazyLock},
};

use bake::engine::{Layer, Options, Pipeline, Sources, Status};
use content::{Skill, Source, Specs};
use session::{Lineup, Session};
use sim::{Arena, Controls, Mode, Rules, Stage};

use crate::{Target, files_under, in_checkout, sample};

/// A map or a tank file, which bots then play with.
pub(crate) const MAPS: Target = Target {
    name: "maps",
    is_text: true,
    seeds: || vec![sample("assets/maps/yard.ron"), sample("assets/tanks.ron")],
    try_out: play,
};

/// Each is tried as a material, a model and a sound, and baked if it is one.
pub(crate) const RECIPES: Target = Target {
    name: "recipes",
    is_text: true,
    seeds: || {
        let roots = ["tests/samples/v1/assets", "assets"].map(in_checkout);
        let folders = roots.iter().flat_map(|root| FOLDERS.map(|folder| root.join(folder)));
        folders.flat_map(|folder| files_under(&folder)).collect()
    },
    try_out: bake,
};

const FOLDERS: [&str; 3] = ["materials", "models", "sounds"];

static STAGE: LazyLock<Stage> = LazyLock::new(|| {
    let text = |path: &str| Source::decode(path, &sample(path)).unwrap();
    Stage {
        specs: Specs::parse(&text("assets/tanks.ron")).unwrap().into(),
        arena: Arena::build(&text("assets/maps/yard.ron")).unwrap().into(),
    }
});

fn play(text: &[u8]) -> bool {
    let Ok(source) = Source::decode("", text) else { return false };
    let stage = match (Arena::build(&source), Specs::parse(&source)) {
        (Ok(arena), _) => Stage { arena: Arc::new(arena), ..STAGE.clone() },
        (_, Ok(specs)) => Stage { specs: Arc::new(specs), ..STAGE.clone() },
        _ => return false,
    };
    let mode = Mode::ALL[text.len() % Mode::ALL.len()];
    let rules = Rules { mode, duration_s: 60.0, score_limit: None, seed: 1 };
    let lineup = Lineup { player: None, bots: 4, skills: Some([Skill::Hard; 2]) };
    let mut session = Session::solo(stage, rules, &lineup);
    (0..420).for_each(|_| session.step(&Controls::default()));
    assert!(
        session
            .frame()
            .tanks
            .iter()
            .all(|it| it.pose.position.is_finite() && it.pose.rotation.is_finite())
    );
    true
}

fn bake(text: &[u8]) -> bool {
    let scratch = tempfile::tempdir().unwrap();
    let [assets, out, cache] = ["assets", "out", "cache"].map(|name| scratch.path().join(name));
    for folder in FOLDERS.map(|name| assets.join(name)) {
        fs::create_dir_all(&folder).and_then(|()| fs::write(folder.join("it.ron"), text)).unwrap();
    }
    let options = Options {
        is_base_only: true,
        threads: 1,
        ..Options::new(Sources(vec![Layer::Folder(assets)]), out, cache)
    };
    let report = Pipeline::new(bake::GENERATORS, options).unwrap().bake(&|_| {}).unwrap();
    report.assets.iter().any(|asset| asset.status == Status::Built)
}
