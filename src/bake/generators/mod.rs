//! Hulldown's sorts of asset, each as the tasks that make it.

mod briefing;
mod map;
mod material;
mod model;
mod picture;
mod sound;

use crate::engine::{Asset, Generator};

/// The first that claims a file has it.
pub static GENERATORS: &[&dyn Generator] = &[
    &briefing::Briefings,
    &map::Maps,
    &map::TankSpecs,
    &material::Materials,
    &model::Models,
    &model::Attachments,
    &picture::Pictures,
    &sound::Sounds,
];

/// For [`Options::relaxed`](crate::engine::Options::relaxed): an edited map or model keeps the
/// occlusion that it had.
pub const OCCLUSION: &str = "ao";
/// For [`Options::relaxed`](crate::engine::Options::relaxed): an edited sound keeps what it had,
/// and a new one is silent.
pub const AUDIO: &str = "audio";

/// The path without its extension, if it lies in one of `folders` and has one of `extensions`.
fn stem(path: &str, folders: &[&str], extensions: &[&str]) -> Option<String> {
    let ((folder, _), (stem, extension)) = (path.split_once('/')?, path.rsplit_once('.')?);
    (folders.contains(&folder) && extensions.iter().any(|it| it.eq_ignore_ascii_case(extension)))
        .then(|| stem.into())
}

/// Otherwise it is a file that another program made.
fn is_recipe(asset: &Asset) -> bool {
    asset.path.rsplit('.').next().is_some_and(|extension| extension.eq_ignore_ascii_case("ron"))
}
