//! `bake --sheets`.

use std::{error::Error, fs, path::Path};

use content::baked::Folder;

/// Gives how many it wrote.
pub(crate) fn draw(content: &Folder, folder: &Path) -> Result<usize, Box<dyn Error>> {
    let sheets = bake::contact_sheets(content)?;
    let write = |(name, sheet): &(String, bake::Picture)| {
        fs::write(folder.join(format!("{name}.png")), sheet.to_png())
    };
    let written = fs::create_dir_all(folder).and_then(|()| sheets.iter().try_for_each(write));
    written.map_err(|error| format!("cannot write the sheets to {}: {error}", folder.display()))?;
    Ok(sheets.len())
}
