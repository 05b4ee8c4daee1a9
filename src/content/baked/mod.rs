//! What a bake writes and the game reads. `docs/pipeline.md` describes the folders.

mod digest;
mod folder;
mod manifest;
mod material;
mod model;
mod sound;
mod terrain;

pub use digest::{Blob, Digest};
pub use folder::{Folder, Shelf, Unreadable};
pub use manifest::{Entry, Manifest, Part, Record};
pub use material::{Level, Material};
pub use model::{Finish, Lod, Model, Piece, Surface, Vertex};
pub use sound::Sound;
pub use terrain::Occlusion;
