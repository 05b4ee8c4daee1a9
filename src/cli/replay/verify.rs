//! `replay verify`.

use std::{error::Error, fmt::Write, path::Path};

use app::exact_clock;
use replay::Replay;
use serde_json::json;

use super::{name_of, rounded};
use crate::output::Output;

/// It prints its report whether or not the replay passes.
pub(super) fn run(file: &Path, output: Output) -> Result<(), Box<dyn Error>> {
    let replay = Replay::open_checked(file)?;
    let (about, verdict) = (replay.about(), replay::verify(&replay));
    let mut text = match about.is_complete {
        true => "Every block is there, and fits its checksum.\n".into(),
        false => format!("{}\n", about.missing.join("\n")),
    };
    let (mut findings, mut sentences) = (Vec::new(), Vec::new());
    for finding in &verdict.findings {
        let (time_s, name) = (finding.time_s - about.span_s.start(), name_of(finding.tank, about));
        writeln!(
            text,
            "{}",
            sentences.push_mut(format!("At {}, {name} {}.", exact_clock(time_s), finding.deed))
        )?;
        findings.push(json!({
            "time_s": rounded(time_s), "tank": name, "id": finding.tank.0,
            "kind": finding.offence.id(), "detail": finding.deed,
        }));
    }
    if findings.is_empty() {
        text += "No speed, fire rate or hit is impossible.\n";
    }
    if verdict.judged_share < 1.0 {
        let percent = ((1.0 - verdict.judged_share) * 100.0).ceil();
        write!(
            text,
            "{percent}% of the tracks are estimates, which are not judged; merge the other players' replays to judge them."
        )?;
    }
    let result = json!({
        "ok": about.is_complete && findings.is_empty(),
        "complete": about.is_complete,
        "missing": about.missing,
        "judged_share": rounded(verdict.judged_share),
        "findings": findings,
    });
    output.print(&result, text)?;
    let fault = match (about.missing.first(), sentences.first()) {
        _ if result["ok"] == true => return Ok(()),
        (None, Some(first)) => format!("shows what no honest tank can do. {first}"),
        (first, _) => format!(
            "is incomplete, though what is intact still plays. {}",
            first.map_or("", |it| it)
        ),
    };
    Err(format!("{} {fault}", file.display()).into())
}
