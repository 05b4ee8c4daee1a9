//! Thousands of small assets, for this engine and for ninja. Each is a note whose output is its own
//! text followed by the output of the note that it needs.

use std::{
    fmt::Write as _,
    fs,
    path::Path,
    process::{Command, Stdio},
    time::Instant,
};

use bake::engine::{
    Asset, Context, Fault, Generator, Kind, Layer, Made, Options, Pipeline, Sources, Status,
};
use content::baked::Part;

use super::{Case, Failed, REPEATS, Report, hulldown, median, process};
use crate::output;

const COUNTS: [usize; 2] = [1000, 10_000];
const PER_FOLDER: usize = 100;

struct Notes;

impl Generator for Notes {
    fn kind(&self) -> &'static Kind {
        &Kind { name: "note", version: 1, schedules: &[] }
    }

    fn id(&self, path: &str) -> Option<String> {
        path.strip_suffix(".txt").map(String::from)
    }

    fn needs(&self, asset: &Asset) -> Result<Vec<String>, Fault> {
        Ok(asset
            .text()?
            .text()
            .lines()
            .filter_map(|it| it.strip_prefix("needs "))
            .map(String::from)
            .collect())
    }

    fn build(&self, asset: &Asset, context: &Context) -> Result<Made, Fault> {
        let mut bytes = asset.bytes.to_vec();
        for id in self.needs(asset)? {
            bytes.extend(context.get(asset.product_of(&id)?)?);
        }
        let output = context.put(&bytes)?;
        Ok(Made::default().with_part(Part::MAIN, output).with_product(output))
    }
}

/// Prints only a count, as ninja prints only a line.
pub(crate) fn bake_notes(folder: &Path) -> Result<serde_json::Value, Failed> {
    let sources = Sources(vec![Layer::Folder(folder.join("notes"))]);
    let options = Options::new(sources, folder.join("out"), folder.join("cache"));
    let report = Pipeline::new(&[&Notes], options)?.bake(&|_| {})?;
    if report.count(Status::Failed) > 0 {
        return Err("a note failed".into());
    }
    Ok(serde_json::json!({ "built": report.count(Status::Built) }))
}

fn id(index: usize) -> String {
    format!("{:03}/{index:05}", index / PER_FOLDER)
}

/// Each note needs the first of its folder, and that needs the first of all.
fn needs(index: usize) -> Option<usize> {
    match index % PER_FOLDER {
        0 => (index > 0).then_some(0),
        place => Some(index - place),
    }
}

fn write_graph(folder: &Path, count: usize) -> Result<(), Failed> {
    let mut ninja = String::from("rule join\n  command = cat $in > $out\n");
    for index in 0..count {
        let (name, needed) = (id(index), needs(index).map(id));
        let file = folder.join(format!("notes/{name}.txt"));
        file.parent().map_or(Ok(()), fs::create_dir_all)?;
        let declaration = needed.iter().map(|id| format!("needs {id}\n"));
        fs::write(file, format!("Note {index}.\n{}", declaration.collect::<String>()))?;
        let input = needed.map_or(String::new(), |id| format!(" joined/{id}"));
        writeln!(ninja, "build joined/{name}: join notes/{name}.txt{input}")?;
    }
    Ok(fs::write(folder.join("build.ninja"), ninja)?)
}

fn ninja(folder: &Path) -> Option<f64> {
    let started = Instant::now();
    let status = Command::new("ninja").current_dir(folder).stdout(Stdio::null()).status().ok()?;
    status.success().then(|| process::milliseconds_since(started))
}

pub(super) fn measure(root: &Path, report: &mut Report) -> Result<(), Failed> {
    for count in COUNTS {
        output::note(format_args!("building {count} small assets, here and with ninja"));
        let folder = root.join(format!("many-{count}"));
        write_graph(&folder, count)?;
        let ours = || {
            process::bake(
                hulldown(&folder)?.args(["bench", "bake", "--json", "--notes"]).arg(&folder),
            )
        };
        let (baseline_ms, cold) = (ninja(&folder), ours()?);
        report.cases.push(Case {
            baseline_ms,
            ..Case::baked(&format!("{count} small assets, cold"), &cold)
        });

        // Turn about, so that whatever else the machine is doing falls on both.
        let (mut own, mut theirs, mut built) = (Vec::new(), Vec::new(), 0);
        for _ in 0..REPEATS {
            let again = ours()?;
            own.push(again.time_ms);
            built += again.built;
            theirs.push(ninja(&folder));
        }
        report.cases.push(Case {
            baseline_ms: theirs.into_iter().collect::<Option<_>>().map(median),
            built: Some(built),
            ..Case::timed(&format!("{count} small assets, nothing changed"), median(own))
        });
    }
    if report.cases.last().is_some_and(|case| case.baseline_ms.is_none()) {
        report.skipped.push("the baseline: ninja is not installed".into());
    }
    Ok(())
}
