//! Bakes a few text files, edits them, and prints what each bake rebuilt and why.
//!
//! A page is lines of text, which are baked into capitals. `include ID` puts another page first, and
//! `#` begins a comment.

use std::{error::Error, fs};

use bake::engine::{
    Asset, Context, Fault, Generator, Kind, Layer, Made, Options, Part, Pipeline, Report, Shelf,
    Sources, Task,
};

/// Each step saves some files, and bakes.
const STEPS: [(&str, &[(&str, &str)]); 5] = [
    ("At first", &[("title", "The inn"), ("menu", "include title\nsoup\nbread"), ("sign", "open")]),
    ("With no edit", &[]),
    ("With a comment in `title`", &[("title", "# Ask the owner.\nThe inn")]),
    ("With new words in `title`", &[("title", "The old inn")]),
    ("With that edit undone", &[("title", "The inn")]),
];

struct Pages;

impl Generator for Pages {
    fn kind(&self) -> &'static Kind {
        &Kind { name: "page", version: 1, schedules: &[Capitals::KIND] }
    }

    fn id(&self, path: &str) -> Option<String> {
        path.strip_suffix(".txt").map(String::from)
    }

    fn needs(&self, asset: &Asset) -> Result<Vec<String>, Fault> {
        let source = asset.text()?;
        let included = source.text().lines().filter_map(|line| line.strip_prefix("include "));
        Ok(included.map(String::from).collect())
    }

    fn build(&self, asset: &Asset, context: &Context) -> Result<Made, Fault> {
        let mut lines: Vec<String> = Vec::new();
        for id in self.needs(asset)? {
            lines.extend(context.get_value::<Vec<String>>(asset.product_of(&id)?)?);
        }
        let source = asset.text()?;
        let is_text = |line: &&str| !line.starts_with('#') && !line.starts_with("include ");
        let tasks = source.text().lines().filter(is_text).map(|line| Capitals(line.into()));
        lines.extend(context.run_all(&Vec::from_iter(tasks))?);
        // The part is what a game loads, and the product is what other pages include.
        Ok(Made::default()
            .with_part(Part::MAIN, context.put(lines.join(" / ").as_bytes())?)
            .with_product(context.put_value(&lines)?))
    }
}

/// It stands for slow work. The value is all of its input, and so the key of its cached result.
#[derive(serde::Serialize)]
struct Capitals(String);

impl Task for Capitals {
    type Output = String;
    const KIND: &'static Kind = &Kind { name: "capitals", version: 1, schedules: &[] };

    fn run(&self, _: &Context) -> Result<String, Fault> {
        Ok(self.0.to_uppercase())
    }
}

/// Each step's report, with the baked `menu` as it then was.
fn bake_each_step() -> Result<Vec<(Report, String)>, Box<dyn Error>> {
    let folder = tempfile::tempdir()?;
    let [pages, out, cache] = ["pages", "out", "cache"].map(|name| folder.path().join(name));
    fs::create_dir(&pages)?;
    let sources = Sources(vec![Layer::Folder(pages.clone())]);
    let pipeline = Pipeline::new(&[&Pages], Options::new(sources, out, cache))?;
    let mut bakes = Vec::new();
    for (_, files) in STEPS {
        for (id, text) in files {
            fs::write(pages.join(format!("{id}.txt")), text)?;
        }
        let (report, baked) = (pipeline.bake(&|_| {})?, pipeline.folder());
        let menu = baked.manifest()?.0["menu"].part(Part::MAIN).ok_or("the menu failed")?;
        bakes.push((report, String::from_utf8(baked.part(Shelf::Base, menu)?)?));
    }
    Ok(bakes)
}

fn main() -> Result<(), Box<dyn Error>> {
    for ((step, _), (report, menu)) in STEPS.iter().zip(bake_each_step()?) {
        println!("{step}, the menu is {menu}");
        for asset in &report.assets {
            let (status, tasks) = (asset.status.id(), asset.tasks.len());
            println!("  {:5}  {status:6}  tasks run: {tasks}  {}", asset.id, asset.reason);
        }
    }
    Ok(())
}

#[test]
fn only_new_words_run_a_task_and_they_reach_the_page_that_includes_them() {
    let bakes = bake_each_step().unwrap();
    let tasks = |report: &Report| report.assets.iter().map(|it| it.tasks.len()).sum::<usize>();
    assert_eq!(Vec::from_iter(bakes.iter().map(|(report, _)| tasks(report))), [4, 0, 0, 1, 0]);
    assert!(!bakes[2].0.asset("menu").unwrap().is_news());
    assert_eq!(bakes[3].1, "THE OLD INN / SOUP / BREAD");
}
