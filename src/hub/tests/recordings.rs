//! Real replays, of short matches.

use std::{
    fs::{self, File},
    io,
    path::PathBuf,
    sync::{Arc, LazyLock},
};

use content::{Class, Skill, Source, Specs};
use replay::Heading;
use session::{Archive, Lineup, Outcome, Player, Session};
use sim::{Arena, Mode, Rules, Stage};

pub(crate) static TDM: LazyLock<(Vec<u8>, Outcome)> =
    LazyLock::new(|| record("Ada", Mode::Tdm, 60.0));
pub(crate) static FFA: LazyLock<(Vec<u8>, Outcome)> =
    LazyLock::new(|| record("<b>Bo</b>", Mode::Ffa, 40.0));

#[derive(Debug)]
struct OneFile(PathBuf);

impl Archive for OneFile {
    fn create(&self, _: &Heading, _: &str) -> io::Result<Option<(PathBuf, File)>> {
        Ok(Some((self.0.clone(), File::create(&self.0)?)))
    }
}

pub(crate) fn stage() -> Stage {
    let map = Source::new("map", include_str!("../../../assets/maps/quarry.ron"));
    let tanks = Source::new("tanks", include_str!("../../../assets/tanks.ron"));
    let (arena, specs) =
        (Arc::new(Arena::build(&map).unwrap()), Arc::new(Specs::parse(&tanks).unwrap()));
    Stage { arena, specs }
}

pub(crate) fn record(name: &str, mode: Mode, duration_s: f32) -> (Vec<u8>, Outcome) {
    let player = Player { name: name.into(), class: Class::Striker, autopilot: Some(Skill::Hard) };
    let lineup = Lineup { player: Some(player), bots: 9, skills: Some([Skill::Hard; 2]) };
    let (rules, folder) =
        (Rules { mode, duration_s, score_limit: None, seed: 1 }, tempfile::tempdir().unwrap());
    let file = folder.path().join("match");
    let mut session =
        Session::solo(stage(), rules, &lineup).recorded_in(Arc::new(OneFile(file.clone())));
    let outcome = session.play_out(|_| {});
    drop(session);
    (fs::read(file).unwrap(), outcome)
}
