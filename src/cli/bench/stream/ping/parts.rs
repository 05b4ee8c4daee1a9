//! Parts to download. Nothing on the way looks inside them, so no bake is needed.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use content::baked::{Blob, Digest, Folder, Shelf};

/// The mips of a texture from 256 to 2048 pixels.
const SIZES: [usize; 4] = [64 << 10, 256 << 10, 1 << 20, 4 << 20];

fn shelf(content: &Path) -> PathBuf {
    Folder(content.into()).parts_folder(Shelf::Cdn)
}

pub(super) fn write(content: &Path, least_bytes: u64) -> io::Result<()> {
    fs::create_dir_all(shelf(content))?;
    let textures = least_bytes.div_ceil(SIZES.iter().sum::<usize>() as u64);
    for (texture, size) in (0..textures).flat_map(|texture| SIZES.map(|size| (texture, size))) {
        let bytes = texture.to_le_bytes().repeat(size / size_of::<u64>());
        fs::write(shelf(content).join(Digest::of(&bytes).to_string()), bytes)?;
    }
    Ok(())
}

/// In the order of their hashes, which mixes the sizes.
pub(super) fn list(content: &Path) -> io::Result<Vec<Blob>> {
    let mut blobs = Vec::new();
    for entry in fs::read_dir(shelf(content))? {
        let entry = entry?;
        let (digest, bytes) =
            (Digest::parse(&entry.file_name().to_string_lossy()), entry.metadata()?.len());
        blobs.extend(digest.map(|digest| Blob { digest, bytes }));
    }
    blobs.sort();
    Ok(blobs)
}
