//! What a bake writes and the game reads. `docs/pipeline.md` describes the folders.

mod briefing;
mod digest;
mod folder;
mod manifest;
mod material;
mod mips;
mod model;
mod planes;
mod sound;
mod terrain;

pub use briefing::{Briefing, Caption};
pub use digest::{Blob, Digest};
pub use folder::{Folder, Shelf, Unreadable};
pub use manifest::{Entry, Manifest, Part, Record};
pub use material::{Layer, Material};
pub use mips::{Mip, Mips};
pub use model::{Finish, Lod, Model, Piece, Surface, Vertex};
pub use sound::Sound;
pub use terrain::Occlusion;
