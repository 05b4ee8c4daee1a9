//! Models, from recipes and from glTF files. `docs/models.md` is the author's manual.
//!
//! A [`Recipe`] takes in its parts, and [`sculpt`] makes its levels of detail. Ambient occlusion is
//! a task of its own, because it is slow and few edits change it: [`trace`] needs only the
//! [`Geometry`], and [`shade`] lays the result on the model.

mod bvh;
mod face;
mod gltf;
mod limits;
mod nearest;
mod occlusion;
mod paint;
mod parts;
mod portrait;
mod recipe;
mod rest;
mod sculpt;
mod shapes;
#[cfg(test)]
mod tests;
mod trim;

pub(crate) use self::gltf::{gltf_files, import_gltf};
pub(crate) use occlusion::{Geometry, Shading, shade, trace};
pub(crate) use portrait::portrait;
pub(crate) use recipe::Recipe;
pub(crate) use sculpt::sculpt;
