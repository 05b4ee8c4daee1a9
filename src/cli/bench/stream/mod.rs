//! `bench stream`: real HTTP over shaped links, beside downloads with no throttle and in manifest order.

mod picture;
pub(super) mod ping;
mod report;
mod scenery;
mod viewer;
mod window;

use std::{error::Error, net::Ipv4Addr, path::Path, time::Duration};

use app::{Library, MB};
use clap::{Args, ValueEnum};
use hub::Hub;
use stream::LinkShape;

use self::{picture::Field, report::Report};
use super::bake::folder_bytes;
use crate::output;

type Failed = Box<dyn Error>;

const LINK: LinkShape = LinkShape {
    kbit: 20_000,
    delay: Duration::from_millis(10),
    buffer: Duration::from_millis(200),
};

#[derive(Debug, Args)]
pub(crate) struct Flags {
    /// Only this part; may be repeated [default: all but kernel]
    #[arg(long, value_name = "PART")]
    only: Vec<Section>,
    /// How many frames of the moving camera the window draws
    #[arg(long, value_name = "N", default_value_t = 300)]
    frames: usize,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Section {
    /// How soon a view is sharp, and a second visit
    Picture,
    /// The GPU's budget, on a tour of every map
    Budget,
    /// What downloading adds to a match's ping
    Ping,
    /// The same through the kernel's own queue, in network namespaces; it needs root on Linux
    Kernel,
    /// The main thread's time and missing textures, in the game's window
    Window,
}

pub(super) fn measure(
    flags: &Flags,
    library: &Library,
    has_window: bool,
) -> Result<Report, Failed> {
    let wants = |section: Section| match flags.only.is_empty() {
        true => section != Section::Kernel,
        false => flags.only.contains(&section),
    };
    let mut report = Report::default();
    if wants(Section::Kernel) {
        report.ping_in_kernel = ping::measure_in_kernel()?;
    }
    if wants(Section::Ping) {
        report.ping = ping::measure(library)?;
    }
    if ![Section::Picture, Section::Budget, Section::Window].into_iter().any(wants) {
        return Ok(report);
    }

    let (catalogue, content) = super::baked_whole(library)?;
    let [base_bytes, cdn_bytes] = ["base", "cdn"].map(|shelf| folder_bytes(&content.0.join(shelf)));
    (report.base_bytes, report.cdn_bytes) = (base_bytes, cdn_bytes);

    let bind = Some(Ipv4Addr::LOCALHOST.into());
    let hub = Hub::start(hub::Options { bind, content: vec![content], ..hub::Options::default() })?;
    let field = |name| Ok(Field::new(name, library.stage(Path::new(name), None)?, &catalogue));
    let fields = catalogue.map_names().map(field).collect::<Result<Vec<_>, Failed>>()?;
    for field in fields.iter().filter(|_| wants(Section::Picture)) {
        output::note(format_args!("sharpening two views of {}", field.name));
        report.sharpening.extend(picture::sharpen(field, &catalogue, hub.address())?);
    }
    let budgets = [(256 * MB, true), (256 * MB, false), (1000 * MB, true), (1000 * MB, false)];
    for budget in budgets.into_iter().filter(|_| wants(Section::Budget)) {
        output::note(format_args!("touring the maps in {} MB", budget.0 / MB));
        report.budgets.push(picture::tour(&fields, &catalogue, hub.address(), budget)?);
    }
    if wants(Section::Window) && has_window {
        output::note("opening the game three times; leave its window alone");
        match window::watch(library, hub.address(), flags.frames) {
            Ok(watched) => report.window = watched,
            Err(cause) => report.skipped.push(format!("window: {cause}")),
        }
    } else if wants(Section::Window) {
        report.skipped.push("window: it needs `hulldown`, and not `hulldown-headless`".into());
    }
    Ok(report)
}
