//! `cache`: the parts that have been downloaded.

use std::{collections::BTreeSet, error::Error};

use app::{Catalogue, Feed, Library, MB};
use clap::Subcommand;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use serde_json::json;
use stream::{Limits, Sources};

use crate::output::Output;

const NO_SOURCE: &str = "there is nowhere to download from; give --cdn the URL at which the \
    content's `cdn` folder is served";

#[derive(Debug, Subcommand)]
pub(crate) enum Tool {
    /// Download now what the game would fetch as it is seen
    Prime {
        /// Only what a match on this map needs [default: everything]
        #[arg(long, value_name = "NAME")]
        map: Option<String>,
    },
    /// Say how full the cache is
    Status,
    /// Check every part against its hash, and drop those that are damaged
    Verify,
    /// Empty the cache
    Clear,
}

impl Tool {
    pub(crate) fn run(self, library: &Library, output: Output) -> Result<(), Box<dyn Error>> {
        match self {
            Self::Prime { map } => prime(map.as_deref(), library, output),
            Self::Status => {
                let (cache, limit_bytes) = library.cache_as_it_is();
                let status = cache.status();
                let (bytes, parts) = (status.bytes, status.parts);
                let text = format!(
                    "{parts} parts take {} of {}, in {}",
                    megabytes(bytes),
                    megabytes(limit_bytes),
                    library.data_dir.part_cache().display()
                );
                let slices = status.slices.len();
                let result = json!({
                    "bytes": bytes, "parts": parts, "limit_bytes": limit_bytes, "slices": slices,
                });
                Ok(output.print(&result, text)?)
            }
            Self::Verify => {
                let (cache, _) = library.cache_as_it_is();
                let parts = cache.verify(bar("Checking")).parts;
                // Some damage is found by opening it.
                let damaged = cache.status().read_errors;
                let text = match damaged {
                    0 => format!("All {parts} parts are whole."),
                    _ => format!("{damaged} damaged parts were dropped, to be fetched again."),
                };
                Ok(output.print(&json!({ "parts": parts, "damaged": damaged }), text)?)
            }
            Self::Clear => {
                let (cache, _) = library.cache_as_it_is();
                let (bytes, parts) = (cache.status().bytes, cache.status().parts);
                cache.clear()?;
                let text = format!("Removed {parts} parts, {}.", megabytes(bytes));
                Ok(output
                    .print(&json!({ "removed_bytes": bytes, "removed_parts": parts }), text)?)
            }
        }
    }
}

pub(crate) fn megabytes(bytes: u64) -> String {
    format!("{:.1} MB", bytes as f64 / MB as f64)
}

/// It takes the bytes done and the bytes in all, and is cleared when it is dropped.
fn bar(doing: &'static str) -> impl FnMut(u64, u64) {
    let template =
        "{prefix} {bar:30} {decimal_bytes}/{decimal_total_bytes} {decimal_bytes_per_sec}";
    let style = ProgressStyle::with_template(template).expect("the template is fixed");
    let bar = ProgressBar::no_length().with_style(style).with_prefix(doing);
    let bar = bar.with_finish(ProgressFinish::AndClear);
    move |done, all| {
        bar.set_length(all);
        bar.set_position(done);
    }
}

fn prime(map: Option<&str>, library: &Library, output: Output) -> Result<(), Box<dyn Error>> {
    let (feed, sources) = (Feed::start(library)?, library.sources());
    let streamer = feed.streamer().clone();
    // It was asked for in so many words, so the switch in the settings does not hold it back.
    let limits = app::Settings::load(&library.data_dir).0.downloads.limits();
    streamer.set_limits(Limits { is_on: true, ..limits });
    let catalogue = feed.wait_for_records();
    let ids = assets(map, &catalogue)?;
    let listed = ids.iter().filter_map(|id| catalogue.large_parts(id)).flatten();
    let blobs = Vec::from_iter(BTreeSet::from_iter(listed.map(|part| part.blob)));
    let unlisted = Vec::from_iter(ids.iter().filter(|id| catalogue.large_parts(id).is_none()));
    let said = streamer.take_notices().pop();
    drop(feed);

    // The cache is to be whole by itself, whatever a folder has today.
    if sources.cdn.is_some() {
        streamer.set_sources(Sources { folders: Vec::new(), ..sources.clone() });
    }
    let primed = streamer.prime(&blobs, bar("Downloading"));
    let (bytes, parts, failed) =
        (primed.downloaded_bytes, primed.parts, primed.failed + unlisted.len());
    let result = json!({ "downloaded_bytes": bytes, "parts": parts, "failed": failed });
    output.print(
        &result,
        format_args!(
            "Downloaded {}. {parts} parts are ready, and {failed} failed.",
            megabytes(bytes)
        ),
    )?;
    match (primed.cause, unlisted.first(), sources.cdn) {
        _ if failed == 0 => Ok(()),
        (_, _, None) => Err(NO_SOURCE.into()),
        (None, Some(id), Some(cdn)) => Err(said
            .unwrap_or_else(|| format!("{cdn} has no record of {id}; it must serve the `cdn` folder of this game's own content"))
            .into()),
        (cause, ..) => Err(cause.unwrap_or_default().into()),
    }
}

fn assets<'a>(map: Option<&str>, catalogue: &'a Catalogue) -> Result<BTreeSet<&'a str>, String> {
    let Some(map) = map else { return Ok(catalogue.ids().collect()) };
    let wanted = map.strip_suffix(".ron").unwrap_or(map);
    match catalogue.map_names().find(|name| name.eq_ignore_ascii_case(wanted)) {
        Some(name) => Ok(catalogue.needed_on(name)),
        None => Err(format!(
            "the content has no map named `{map}`; choose one of {}",
            Vec::from_iter(catalogue.map_names()).join(", ")
        )),
    }
}
