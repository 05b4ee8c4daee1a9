//! Solo and networked matches on the built-in maps, with the built-in numbers.

mod art;
mod driver;
mod editing;
mod faults;
mod focus;
mod gathering;
mod lobby;
mod matches;
mod names;
mod recording;
mod sharing;

use std::sync::Arc;

use content::{Source, Specs};
use sim::{Arena, Stage};

fn stage(map: &str) -> Stage {
    let read = |path: &str| {
        Source::read(
            &std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../../assets").join(path),
        )
        .unwrap()
    };
    Stage {
        arena: Arc::new(Arena::build(&read(&format!("maps/{map}.ron"))).unwrap()),
        specs: Arc::new(Specs::parse(&read("tanks.ron")).unwrap()),
    }
}
