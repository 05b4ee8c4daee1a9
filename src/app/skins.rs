//! Making a skin of a player's own picture.

use std::{
    fs::{self, File},
    io::Read,
    path::{Path, PathBuf},
};

use crate::{Library, Origin};

const MOST_BYTES: u64 = 64 << 20;
const MOST_NAME_BYTES: usize = 32;
const MOST_LISTED: usize = 2000;

pub fn is_a_picture(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    ["png", "jpg", "jpeg"].iter().any(|it| extension.eq_ignore_ascii_case(it))
}

/// Where to start looking for a picture.
pub fn pictures_folder() -> PathBuf {
    let folders = directories::UserDirs::new();
    let usual = folders.iter().flat_map(|it| it.picture_dir().into_iter().chain([it.home_dir()]));
    let found = usual.map(Path::to_owned).find(|folder| folder.is_dir());
    found.or_else(|| std::env::current_dir().ok()).unwrap_or_default()
}

/// A folder's pictures and then its folders, less the hidden ones. `true` marks a folder.
pub fn pictures_in(folder: &Path) -> Result<Vec<(bool, PathBuf)>, String> {
    let entries =
        fs::read_dir(folder).map_err(|it| format!("cannot open {}: {it}", folder.display()))?;
    let shown = entries.flatten().filter(|it| !it.file_name().as_encoded_bytes().starts_with(b"."));
    let sorted = shown.map(|entry| entry.path()).map(|path| (path.is_dir(), path));
    let mut found =
        Vec::from_iter(sorted.filter(|(is_folder, path)| *is_folder || is_a_picture(path)));
    found.sort_by_cached_key(|(is_folder, path)| {
        (*is_folder, path.to_string_lossy().to_lowercase())
    });
    found.truncate(MOST_LISTED);
    Ok(found)
}

impl Library {
    pub fn can_import_skins(&self) -> bool {
        !matches!(self.origin, Origin::Baked(_))
    }

    /// Copies a picture among the player's skins, where the bake finds it, and returns its name. That
    /// is none of `taken`.
    pub fn import_skin(&self, picture: &Path, taken: &[String]) -> Result<String, String> {
        if !self.can_import_skins() {
            return Err("a skin cannot be imported with --content, which bakes nothing".into());
        }
        let blame = |cause: String| format!("{} cannot be a skin: {cause}", picture.display());
        let mut bytes = Vec::new();
        if !picture.is_file() {
            return Err(blame("it is not a file".into()));
        }
        let read =
            File::open(picture).and_then(|it| it.take(MOST_BYTES + 1).read_to_end(&mut bytes));
        if read.map_err(|error| blame(error.to_string()))? as u64 > MOST_BYTES {
            return Err(blame(format!("it is larger than {} MiB", MOST_BYTES >> 20)));
        }
        bake::check_picture(&bytes).map_err(blame)?;

        let (folder, stem) = (self.data_dir.path().join("skins"), name_of(picture));
        let extension = if bytes.starts_with(b"\x89PNG") { "png" } else { "jpg" };
        let names =
            (1..).map(|count| if count == 1 { stem.clone() } else { format!("{stem}_{count}") });
        for name in names {
            let path = folder.join(&name).with_added_extension(extension);
            match fs::read(&path) {
                Ok(there) if there == bytes => return Ok(name),
                Err(_) if !path.exists() && !taken.contains(&name) => {}
                _ => continue,
            }
            // Hidden until it is whole, or the bake would complain of half a picture.
            let draft = folder.join(format!(".{name}"));
            let copied = fs::create_dir_all(&folder)
                .and_then(|()| fs::write(&draft, &bytes))
                .and_then(|()| fs::rename(&draft, &path));
            return copied
                .inspect_err(|_| drop(fs::remove_file(&draft)))
                .map(|()| name)
                .map_err(|it| format!("cannot save {}: {it}", path.display()));
        }
        Err(blame("no name is free".into()))
    }
}

fn name_of(picture: &Path) -> String {
    let stem = picture.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
    let words =
        Vec::from_iter(stem.split(|it: char| !it.is_alphanumeric()).filter(|it| !it.is_empty()));
    let name = if words.is_empty() { "mine".into() } else { words.join("_") };
    name[..name.floor_char_boundary(MOST_NAME_BYTES)].into()
}
