//! An incremental build of assets. It knows nothing of what they are: a [`Generator`] does.
//!
//! One source file is one asset. A bake scans the [`Sources`], asks each asset what it *needs*,
//! and builds those that have changed, in order and in parallel. An asset's build runs [`Task`]s,
//! each cached by the hash of its input and its version, and may postpone one slow task until
//! everything else is done. The parts that it makes are named by their content, and listed in a
//! manifest.
//!
//! Three things are remembered, and any of them may be lost or damaged without harm: the *journal*,
//! which makes an unchanged asset cost two `stat` calls and gives the reasons; the local *cache*;
//! and a *remote* one behind it.

mod action;
mod build;
mod cache;
mod crew;
mod drafts;
mod fault;
mod generator;
mod journal;
mod output;
mod pipeline;
mod plan;
mod remote;
mod report;
mod sources;
mod sweep;
mod task;
mod watcher;

// So that a user need not depend on `content` to write a generator or read its output.
#[doc(no_inline)]
pub use content::baked::{Blob, Folder, Part, Shelf};
pub use fault::{Error, Fault};
pub use generator::{Asset, Generator, Made, finisher};
pub use output::Collected;
pub use pipeline::{Options, Pipeline};
pub use remote::RemoteUrl;
pub use report::{AssetReport, Progress, Report, Status};
pub use sources::{Layer, Sources};
pub use task::{Context, Kind, Task};
pub use watcher::{News, Watcher};
