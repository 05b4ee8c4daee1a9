//! Hulldown's sorts of asset, each as the tasks that make it.

mod map;

use crate::engine::Generator;

/// The first that claims a file has it.
pub static GENERATORS: &[&dyn Generator] = &[&map::Maps, &map::TankSpecs];

/// What a bake can be relaxed about.
pub const OCCLUSION: &str = "ao";
pub const AUDIO: &str = "audio";

/// The path without its extension, if it lies in one of `folders` and has one of `extensions`.
fn stem(path: &str, folders: &[&str], extensions: &[&str]) -> Option<String> {
    let ((folder, _), (stem, extension)) = (path.split_once('/')?, path.rsplit_once('.')?);
    (folders.contains(&folder) && extensions.iter().any(|it| it.eq_ignore_ascii_case(extension)))
        .then(|| stem.into())
}
