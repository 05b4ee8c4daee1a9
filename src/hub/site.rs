//! What a hub shows beside parts.

use std::{fs::File, io, net::SocketAddr, sync::Arc};

use content::baked::Digest;
use serde::Serialize;

use crate::{Match, Replays};

#[derive(Clone)]
pub struct Site {
    /// The built page: `index.html`, and what it loads from `page/`.
    pub page: Vec<(&'static str, &'static [u8])>,
    pub replays: Replays,
    pub game: Option<Arc<dyn Match>>,
    pub kit: Option<Arc<dyn Kit>>,
}

/// The game itself, as a guest downloads it. `hub` is where that guest has reached the hub.
pub trait Kit: Send + Sync {
    fn label(&self) -> KitLabel;

    /// It changes whenever the archive would.
    fn stamp(&self, hub: SocketAddr) -> io::Result<Digest>;

    /// As a `.tar.gz`.
    fn pack(&self, hub: SocketAddr, out: &mut File) -> io::Result<()>;
}

/// The field names are the keys of its JSON.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct KitLabel {
    /// Of the archive without its ending, and of the one folder in it.
    pub name: String,
    /// `linux`, `windows` or `macos`.
    pub os: &'static str,
    pub arch: &'static str,
    /// Without, it has only the dedicated host.
    pub has_window: bool,
}
