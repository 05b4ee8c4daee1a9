//! `replay info` and `replay state`.

use std::{error::Error, fmt::Write, path::Path};

use app::{exact_clock, match_time_s};
use glam::{Vec3, Vec3Swizzles};
use replay::{About, Notes, Replay, SeatSummary};
use serde_json::{Value, json};
use sim::{Phase, Side, Team};

use super::{name_of, rounded, warn_of_gaps};
use crate::output::{self, Output, Table};

pub(super) fn summary(file: &Path, output: Output) -> Result<(), Box<dyn Error>> {
    let replay = Replay::open_checked(file)?;
    let (about, highlights) = (replay.about(), replay::highlights(&replay));
    let start_s = *about.span_s.start();
    let notes = Notes::of(file, start_s)
        .inspect_err(|error| output::note(format_args!("warning: {error}")));

    let (mut result, mut text) =
        (facts(file, about), format!("{}\n{}", headline(about), scoreboard(about)));
    if !highlights.is_empty() {
        text += "\nHighlights\n";
    }
    let mut listed = Vec::new();
    for highlight in &highlights {
        let [from_s, to_s] =
            [highlight.span_s.start(), highlight.span_s.end()].map(|it| it - start_s);
        writeln!(
            text,
            "  {} to {}  {}",
            exact_clock(from_s),
            exact_clock(to_s),
            highlight.caption
        )?;
        listed.push(
            json!({"from_s": rounded(from_s), "to_s": rounded(to_s), "caption": highlight.caption}),
        );
    }
    result["highlights"] = listed.into();
    result["notes"] = notes.map_or(Value::Null, |notes| describe(&notes, start_s, &mut text));
    Ok(output.print(&result, text)?)
}

/// What `clip` and `merge` say of the file that they made.
pub(super) fn written(file: &Path, output: Output) -> Result<(), Box<dyn Error>> {
    let about = About::read(file)?;
    Ok(output
        .print(&facts(file, &about), format!("Wrote {}.\n{}", file.display(), headline(&about)))?)
}

fn facts(file: &Path, about: &About) -> Value {
    let player = |seat: &SeatSummary| {
        json!({
            "name": *seat.name, "id": seat.id.0, "team": seat.side.team().map(Team::id),
            "bot": seat.is_bot, "class": seat.class, "kills": seat.tally.kills,
            "deaths": seat.tally.deaths, "damage": seat.tally.damage, "captures": seat.tally.captures,
            "estimated_s": seat.estimated_s,
        })
    };
    json!({
        "file": file.to_string_lossy(),
        "format_version": about.format_version,
        "map": about.map,
        "mode": about.rules.mode,
        "seed": about.rules.seed,
        "recorded_at": about.recorded_at,
        "recorded_by": about.own_tank.map(|tank| name_of(tank, about)),
        "content": Some(&about.manifest).filter(|name| !name.is_empty()),
        "duration_s": rounded(about.duration_s()),
        "battle_s": battle_s(about).map(rounded),
        "complete": about.is_complete,
        "missing": about.missing,
        "winner": winner(about),
        "team_scores": about.rules.mode.has_teams().then_some(about.team_scores),
        "players": Vec::from_iter(best_first(about).map(player)),
    })
}

fn headline(about: &About) -> String {
    let (mode, length) = (about.rules.mode.name(), exact_clock(about.duration_s()));
    let by = about.own_tank.map_or(String::new(), |tank| format!(" by {}", name_of(tank, about)));
    let (date, version) = (app::local_date(about.recorded_at), about.format_version);
    let verdict = match (winner(about), battle_s(about)) {
        (Some(winner), _) => format!("Winner: {winner}"),
        (None, Some(_)) => "A draw".into(),
        (None, None) => "The match is not over when it ends".into(),
    };
    let [blue, orange] = about.team_scores;
    let score = if about.rules.mode.has_teams() {
        format!(" (blue {blue}, orange {orange})")
    } else {
        String::new()
    };
    let state = match about.is_complete {
        true => "It is complete.".into(),
        false => format!("It is incomplete.\n  {}", about.missing.join("\n  ")),
    };
    let map = &about.map;
    format!(
        "{mode} on {map}, {length} long. Recorded {date}{by}, in format {version}.\n{verdict}{score}.\n{state}\n"
    )
}

fn scoreboard(about: &About) -> Table {
    let mut table =
        Table::new(&["name", "team", "class"], &["kills", "deaths", "damage", "captures"])
            .with_remarks("track");
    for SeatSummary { name, side, class, tally, estimated_s, is_exact, .. } in best_first(about) {
        let team = side.team().map_or("-", Team::id);
        let track = if *is_exact { "exact".into() } else { format!("{estimated_s} s estimated") };
        table.row(&[
            name,
            &team,
            &class.id(),
            &tally.kills,
            &tally.deaths,
            &tally.damage,
            &tally.captures,
            &track,
        ]);
    }
    table
}

/// As JSON, and added to `text`.
fn describe(notes: &Notes, start_s: f64, text: &mut String) -> Value {
    let mut lines = Vec::from_iter(notes.is_favourite.then(|| "A favourite".to_owned()));
    let (mut bookmarks, mut paths) = (Vec::new(), Vec::new());
    for mark in &notes.bookmarks {
        lines.push(format!("Bookmark at {} {}", exact_clock(mark.time_s - start_s), mark.name));
        bookmarks.push(json!({"time_s": rounded(mark.time_s - start_s), "name": mark.name}));
    }
    for path in &notes.paths {
        let times_s =
            Vec::from_iter(path.keyframes().iter().map(|it| rounded(it.time_s - start_s)));
        let span = times_s.first().zip(times_s.last());
        let span = span
            .map_or("empty".into(), |(&a, &b)| format!("{} to {}", exact_clock(a), exact_clock(b)));
        lines.push(format!("Camera path `{}`, {span}", path.name));
        paths.push(json!({"name": path.name, "keyframes_s": times_s}));
    }
    if !lines.is_empty() {
        *text += &format!("\nNotes\n  {}", lines.join("\n  "));
    }
    json!({"favourite": notes.is_favourite, "bookmarks": bookmarks, "paths": paths})
}

pub(super) fn best_first(about: &About) -> impl Iterator<Item = &SeatSummary> {
    let mut seats = Vec::from_iter(&about.seats);
    seats.sort_by_key(|seat| seat.tally.ranking());
    seats.into_iter()
}

fn winner(about: &About) -> Option<String> {
    about.winner.map(|side| match side {
        Side::Team(team) => team.id().to_owned(),
        Side::Alone(tank) => name_of(tank, about),
    })
}

fn battle_s(about: &About) -> Option<f32> {
    if let Phase::Results { lasted_s, .. } = about.phase { Some(lasted_s) } else { None }
}

/// Degrees clockwise from north.
pub(super) fn bearing_deg(yaw: f32) -> f64 {
    rounded((-yaw.to_degrees()).rem_euclid(360.0)) % 360.0
}

pub(super) fn state(file: &Path, at_s: f64, output: Output) -> Result<(), Box<dyn Error>> {
    let mut replay = Replay::open(file)?;
    let frame = replay.frame(match_time_s(replay.about(), at_s)?, None);
    warn_of_gaps(file, replay.about());
    let numbers = ["health", "x", "y", "z", "bearing", "m/s", "kills", "deaths"];
    let mut table = Table::new(&["name", "team", "class"], &numbers).with_remarks("track");
    let mut tanks = Vec::new();
    for tank in &frame.tanks {
        let (team, is_exact) =
            (tank.side.team().map(Team::id), replay.is_exact(frame.time_s, tank.id));
        let bearing = bearing_deg(sim::yaw_of((tank.pose.rotation * Vec3::NEG_Z).xz()));
        let [x, y, z] = tank.pose.position.to_array().map(|metres| format!("{metres:.1}"));
        table.row(&[
            &tank.name,
            &team.unwrap_or("-"),
            &tank.class.id(),
            &tank.health,
            &x,
            &y,
            &z,
            &bearing.round(),
            &format!("{:.1}", tank.speed_m_s),
            &tank.tally.kills,
            &tank.tally.deaths,
            &if is_exact { "exact" } else { "estimated" },
        ]);
        tanks.push(json!({
            "name": *tank.name, "id": tank.id.0, "team": team, "class": tank.class,
            "position": tank.pose.position.to_array().map(rounded), "health": tank.health,
            "bearing_deg": bearing, "speed_m_s": rounded(tank.speed_m_s), "kills": tank.tally.kills,
            "deaths": tank.tally.deaths, "damage": tank.tally.damage, "exact": is_exact,
        }));
    }
    let time_s = frame.time_s - replay.about().span_s.start();
    let scores = frame.rules.mode.has_teams().then_some(frame.team_scores);
    let score =
        scores.map_or(String::new(), |[blue, orange]| format!(": blue {blue}, orange {orange}"));
    let result = json!({"time_s": rounded(time_s), "team_scores": scores, "tanks": tanks});
    Ok(output.print(&result, format!("At {}{score}.\n\n{table}", exact_clock(time_s)))?)
}
