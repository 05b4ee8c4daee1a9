//! A toy generator that uses all of the engine, and a workshop to bake it in.
//!
//! A note is lines of text. `needs ID` and `see ID` name other notes, `#` begins a comment, and
//! `broken` is a fault. Its main part is its words in capitals after those of what it needs.

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
};

use bake::engine::{
    Asset, Context, Fault, Generator, Kind, Layer, Made, Options, Pipeline, Report, Sources,
    Status, Task, finisher,
};
use content::baked::{Blob, Entry, Folder, Part, Shelf};
use serde::{Deserialize, Serialize};
use tempfile::TempDir;

pub(crate) struct Notes;

pub(crate) static NOTES: &[&dyn Generator] = &[&Notes];

fn named(asset: &Asset, word: &str) -> Result<Vec<String>, Fault> {
    Ok(asset
        .text()?
        .text()
        .lines()
        .filter_map(|line| line.strip_prefix(word))
        .map(String::from)
        .collect())
}

impl Generator for Notes {
    fn kind(&self) -> &'static Kind {
        &Kind { name: "note", version: 1, schedules: &[Shout::KIND, Repeat::KIND, Count::KIND] }
    }

    fn id(&self, path: &str) -> Option<String> {
        path.strip_suffix(".txt").or(path.strip_suffix(".text")).map(String::from)
    }

    fn needs(&self, asset: &Asset) -> Result<Vec<String>, Fault> {
        named(asset, "needs ")
    }

    fn build(&self, asset: &Asset, context: &Context) -> Result<Made, Fault> {
        let mut words = Vec::new();
        for id in self.needs(asset)?.iter().chain(&named(asset, "peeks at ")?) {
            words.extend(context.get_value::<Vec<String>>(asset.product_of(id)?)?);
        }
        for (line, text) in (1..).zip(asset.text()?.text().lines()) {
            match text {
                "broken" => {
                    return Err(Fault::Source { line: Some(line), cause: "is broken".into() });
                }
                "panic" => panic!("as asked"),
                "huge" => _ = context.put(&vec![0; (256 << 20) + 1])?,
                _ if text.starts_with('#') || text.contains(' ') => {}
                word => words.push(word.into()),
            }
        }
        let loud = context.run(&Shout(words.clone()))?;
        let count = context.run_or_stale("count", &Count(loud.clone()))?;
        Made::default()
            .with_part(Part::MAIN, context.put(loud.join(" ").as_bytes())?)
            .with_part("count", context.put(count.to_string().as_bytes())?)
            .with_product(context.put_value(&loud)?)
            .referring_to(named(asset, "see ")?)
            .postponing(&Repeat(loud), context)
    }

    fn finish(&self, task: Blob, context: &Context) -> Result<Vec<Part>, Fault> {
        finisher::<Repeat>(task, context)
    }
}

#[derive(Serialize)]
struct Shout(Vec<String>);

impl Task for Shout {
    type Output = Vec<String>;
    const KIND: &'static Kind = &Kind { name: "shout", version: 1, schedules: &[Word::KIND] };

    fn run(&self, context: &Context) -> Result<Vec<String>, Fault> {
        context.run_all(&Vec::from_iter(self.0.iter().cloned().map(Word)))
    }
}

#[derive(Serialize)]
struct Word(String);

impl Task for Word {
    type Output = String;
    const KIND: &'static Kind = &Kind { name: "word", version: 1, schedules: &[] };

    fn run(&self, context: &Context) -> Result<String, Fault> {
        if self.0 == "odd" {
            context.warn("is odd");
        }
        Ok(self.0.to_uppercase())
    }
}

#[derive(Serialize)]
struct Count(Vec<String>);

impl Task for Count {
    type Output = usize;
    const KIND: &'static Kind = &Kind { name: "count", version: 1, schedules: &[] };

    fn run(&self, _: &Context) -> Result<usize, Fault> {
        Ok(self.0.len())
    }
}

#[derive(Serialize, Deserialize)]
struct Repeat(Vec<String>);

impl Task for Repeat {
    type Output = Vec<Part>;
    const KIND: &'static Kind = &Kind { name: "repeat", version: 1, schedules: &[] };

    fn run(&self, context: &Context) -> Result<Vec<Part>, Fault> {
        Ok(vec![Part {
            name: "large".into(),
            blob: context.put(self.0.join(" ").repeat(100).as_bytes())?,
        }])
    }
}

pub(crate) struct Workshop {
    folder: TempDir,
    pub generators: &'static [&'static dyn Generator],
}

impl Workshop {
    /// Each note is an id and its text, with `;` for a new line.
    pub(crate) fn with(notes: &[(&str, &str)]) -> Self {
        let shop = Self { folder: tempfile::tempdir().unwrap(), generators: NOTES };
        fs::create_dir(shop.path("sources")).unwrap();
        notes.iter().for_each(|(id, text)| shop.note(id, text));
        shop
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub(crate) fn note(&self, id: &str, text: &str) {
        self.write(&format!("{id}.txt"), text.replace(';', "\n"));
    }

    /// Whole at once, as a careful editor saves.
    pub(crate) fn write(&self, file: &str, bytes: impl AsRef<[u8]>) {
        let path = self.path("sources").join(file);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(self.path("saving"), bytes).unwrap();
        fs::rename(self.path("saving"), path).unwrap();
    }

    pub(crate) fn options(&self) -> Options {
        let sources = Sources(vec![Layer::Folder(self.path("sources"))]);
        Options { threads: 3, ..Options::new(sources, self.path("out"), self.path("cache")) }
    }

    pub(crate) fn pipeline(&self, change: impl FnOnce(&mut Options)) -> Pipeline {
        let mut options = self.options();
        change(&mut options);
        Pipeline::new(self.generators, options).unwrap()
    }

    pub(crate) fn bake(&self) -> Report {
        self.bake_with(|_| {})
    }

    pub(crate) fn bake_with(&self, change: impl FnOnce(&mut Options)) -> Report {
        self.pipeline(change).bake(&|_| {}).unwrap()
    }

    pub(crate) fn out(&self) -> Folder {
        Folder(self.path("out"))
    }

    pub(crate) fn entry(&self, id: &str) -> Entry {
        self.out().manifest().unwrap().0[id].clone()
    }

    pub(crate) fn part(&self, id: &str, name: &str) -> Vec<u8> {
        self.out().part(Shelf::Base, self.entry(id).part(name).unwrap()).unwrap()
    }

    pub(crate) fn text(&self, id: &str) -> String {
        String::from_utf8(self.part(id, Part::MAIN)).unwrap()
    }

    /// Once stale parts are collected, `out` holds the very bytes that a bake from nothing gives.
    #[track_caller]
    pub(crate) fn assert_as_clean(&self) {
        let clean = tempfile::tempdir().unwrap();
        self.bake_with(|it| {
            (it.out, it.cache, it.threads) =
                (clean.path().join("out"), clean.path().join("cache"), 1)
        });
        self.pipeline(|_| {}).collect().unwrap();
        assert_eq!(files_under(&self.path("out")), files_under(&clean.path().join("out")));
    }
}

pub(crate) fn files_under(root: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let (mut files, mut folders) = (BTreeMap::new(), vec![root.to_owned()]);
    while let Some(folder) = folders.pop() {
        for path in fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path()) {
            if path.is_dir() {
                folders.push(path);
            } else {
                files.insert(path.strip_prefix(root).unwrap().into(), fs::read(path).unwrap());
            }
        }
    }
    files
}

pub(crate) fn with_status(report: &Report, status: Status) -> Vec<&str> {
    report.assets.iter().filter(|it| it.status == status).map(|it| it.id.as_str()).collect()
}

pub(crate) fn built(report: &Report) -> Vec<&str> {
    with_status(report, Status::Built)
}

pub(crate) fn reason<'a>(report: &'a Report, id: &str) -> &'a str {
    &report.asset(id).unwrap().reason
}

pub(crate) const NONE: [&str; 0] = [];
/// `b` needs `a`, and `c` only refers to it.
pub(crate) const THREE: &[(&str, &str)] =
    &[("a", "one;two"), ("b", "needs a;three"), ("c", "see a;four")];
