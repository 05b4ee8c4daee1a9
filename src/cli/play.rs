//! `play`, and whatever opens the window.

use std::{
    error::Error,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
};

use app::{Choices, Connection, Launch, Library, Opening, Settings};
use session::{Outcome, Recording};

use crate::{
    Window,
    output::{self, Output, Table},
};

pub(crate) fn headless(
    choices: &Choices,
    library: &Library,
    output: Output,
) -> Result<(), Box<dyn Error>> {
    let mut session = choices.start(library, true)?;
    let outcome = session.play_out(|_| {});
    warn(session.recording().and_then(Recording::take_notice));
    Ok(output.print(&outcome, scoreboard(&outcome))?)
}

fn warn(notice: Option<String>) {
    notice.into_iter().for_each(|notice| output::note(format_args!("warning: {notice}")));
}

pub(crate) fn in_window(
    window: Window,
    opening: Opening,
    connection: Connection,
    library: Library,
    (settings, warnings): (Settings, Vec<String>),
    output: Output,
) -> Result<(), Box<dyn Error>> {
    let has_printed = Arc::new(AtomicBool::new(false));
    let printed = has_printed.clone();
    // A window can see many matches or none, and JSON is one document: the first match's, or null.
    let on_outcome = Box::new(move |outcome: &Outcome| {
        if !printed.swap(true, Ordering::Relaxed) || !output.json {
            output.print(outcome, scoreboard(outcome)).unwrap_or_else(output::note);
        }
    });
    window(Launch { library, settings, warnings, opening, connection, on_outcome })?;
    if output.json && !has_printed.load(Ordering::Relaxed) {
        output.print(&None::<Outcome>, "")?;
    }
    Ok(())
}

pub(crate) fn scoreboard(outcome: &Outcome) -> String {
    let mut table =
        Table::new(&["name", "team", "class"], &["kills", "deaths", "damage", "captures"]);
    for player in &outcome.players {
        let (team, class) = (player.team.unwrap_or("-"), player.class.id());
        table.row(&[
            &player.name,
            &team,
            &class,
            &player.kills,
            &player.deaths,
            &player.damage,
            &player.captures,
        ]);
    }
    let verdict =
        outcome.winner.as_ref().map_or("A draw".to_owned(), |winner| format!("Winner: {winner}"));
    let score = outcome
        .team_scores
        .map_or(String::new(), |[blue, orange]| format!(" (blue {blue}, orange {orange})"));
    let replay = outcome.replay.as_ref();
    let replay = replay.map_or(String::new(), |path| format!("\nReplay: {}", path.display()));
    format!(
        "{verdict}{score}, after {}. Seed {}.\n\n{table}{replay}",
        app::clock(outcome.duration_s),
        outcome.seed
    )
}
