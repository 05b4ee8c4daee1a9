//! What the GPU holds, and which parts of it have changed.

mod atlas;
mod draw_list;
mod mirror;
mod tracked;

use bytemuck::{Pod, Zeroable};
use glam::{Affine2, UVec2, Vec2};

pub(crate) use atlas::Atlas;
pub(crate) use draw_list::DrawList;
pub use mirror::{Drawn, Mirror};
pub(crate) use tracked::Tracked;

/// One rectangle, in pixels from the top left of its element.
#[derive(Debug, Clone, Copy, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Quad {
    /// Left, top, right and bottom.
    pub rect: [f32; 4],
    /// See `shape`.
    pub values: [f32; 4],
    /// Each as a [`Colour`](crate::Colour).
    pub colours: [[u8; 4]; 2],
    /// The index of its [`Placement`].
    pub element: u32,
    /// | | shape | `values` | second colour |
    /// |---|---|---|---|
    /// | 0 | nothing | | |
    /// | 1 | panel | radius, width of the edge | the edge |
    /// | 2 | ramp | | the right end |
    /// | 3 | arc | inner radius, from and to in turns, 1 to fade outward | |
    /// | 4 | vignette | inner and outer radius | |
    /// | 5 | texels | left, top, right and bottom in the atlas | |
    pub shape: u32,
}

pub(crate) enum Shape {
    Panel = 1,
    Ramp,
    Arc,
    Vignette,
    Texels,
}

/// Where an element is in its parent. It is zoomed and turned about its middle, and then offset.
#[derive(Debug, Clone, Copy, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Placement {
    /// Of its top left corner, in pixels.
    pub offset: [f32; 2],
    /// In pixels. The root's is the screen's.
    pub size: [f32; 2],
    /// Radians, clockwise.
    pub turn: f32,
    /// 1 for none.
    pub zoom: f32,
    /// 0 if it is hidden.
    pub opacity: f32,
    /// Its parent's index, with [`Placement::CLIPS`] added if it clips. The root is at 0, and ends the chain.
    pub parent: u32,
}

impl Placement {
    /// A flag in `parent`.
    pub const CLIPS: u32 = 1 << 31;

    /// Into its parent's space.
    pub(crate) fn transform(&self) -> Affine2 {
        let (middle, zoom) = (Vec2::from(self.size) / 2.0, Vec2::splat(self.zoom));
        Affine2::from_scale_angle_translation(zoom, self.turn, Vec2::from(self.offset) + middle)
            * Affine2::from_translation(-middle)
    }
}

pub(crate) fn box_around(transform: Affine2, [min, max]: [Vec2; 2]) -> [Vec2; 2] {
    let middle = transform.transform_point2((min + max) / 2.0);
    let reach = transform.matrix2.abs() * ((max - min) / 2.0);
    [middle - reach, middle + reach]
}

/// The buffers that persist on the GPU.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Buffer {
    /// Every element's [`Quad`]s, in no order.
    Quads,
    /// Every element's [`Placement`].
    Placements,
    /// One `u32` for each instance to draw, back to front: a quad's index, or `u32::MAX` for none.
    Order,
}

/// Whatever [`Canvas::flush`](crate::Canvas::flush) hands its changes to.
pub trait Gpu {
    /// Replaces a buffer. All that it needs is written next.
    fn create(&mut self, buffer: Buffer, bytes: usize);
    /// `offset` and the length are multiples of 4.
    fn write(&mut self, buffer: Buffer, offset: usize, bytes: &[u8]);
    /// Replaces the atlas, which is sRGB with alpha. All that it needs is written next.
    fn create_atlas(&mut self, size: UVec2);
    /// `texels` starts at `corner`, and its rows are as far apart as the atlas is wide.
    fn write_atlas(&mut self, corner: UVec2, size: UVec2, texels: &[u8]);
}
