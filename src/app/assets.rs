//! The files that are compiled into the binaries.

/// Paths, such as `assets/maps/quarry.ron`, with their contents. The binary passes this down, so
/// editing an asset recompiles no library.
#[derive(Debug, Clone, Copy)]
pub struct Assets(pub &'static [(&'static str, &'static [u8])]);

impl Assets {
    pub fn get(self, path: &str) -> Option<&'static [u8]> {
        self.0.iter().find(|(known, _)| *known == path).map(|&(_, bytes)| bytes)
    }

    pub fn font(self, file: &str) -> Option<&'static [u8]> {
        self.get(&format!("assets/fonts/{file}"))
    }

    /// The files under a folder, each by the rest of its path.
    pub fn under(self, folder: &str) -> impl Iterator<Item = (&'static str, &'static [u8])> {
        self.0.iter().filter_map(move |&(path, bytes)| {
            Some((path.strip_prefix(folder)?.strip_prefix('/')?, bytes))
        })
    }
}
