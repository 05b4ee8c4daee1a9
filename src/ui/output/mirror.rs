//! A GPU in memory, for tests.

use std::hash::{DefaultHasher, Hash, Hasher};

use bytemuck::{Pod, pod_read_unaligned};
use glam::{Affine2, UVec2, Vec2};

use super::{Buffer, Gpu, Placement, Quad, Shape, box_around, draw_list::HOLE};
use crate::{Canvas, Colour};

/// Holds only what it was sent, so a range that should have been uploaded and was not shows up.
#[derive(Debug, Default)]
pub struct Mirror {
    buffers: [Vec<u8>; 3],
    atlas: Vec<u8>,
    atlas_width: usize,
    instances: u32,
}

/// One quad as it would reach the screen. It says nothing of where in a buffer or the atlas it was
/// kept, so two canvases that show the same give the same.
#[derive(Debug, Clone, PartialEq)]
pub struct Drawn {
    /// The least and greatest corners of the upright box around it, in pixels, after clipping.
    pub bounds: [Vec2; 2],
    /// From its element's space to the screen.
    pub transform: Affine2,
    /// With all its ancestors'.
    pub opacity: f32,
    /// Its first colour.
    pub colour: Colour,
    /// A digest of the rest: its shape, and the texels that it shows.
    look: u64,
}

impl Gpu for Mirror {
    fn create(&mut self, buffer: Buffer, bytes: usize) {
        // Not zeros, which could pass for something that was written.
        self.buffers[buffer as usize] = vec![0x7f; bytes];
    }

    fn write(&mut self, buffer: Buffer, offset: usize, bytes: &[u8]) {
        self.buffers[buffer as usize][offset..][..bytes.len()].copy_from_slice(bytes);
    }

    fn create_atlas(&mut self, size: UVec2) {
        (self.atlas, self.atlas_width) =
            (vec![0; size.element_product() as usize * 4], size.x as usize);
    }

    fn write_atlas(&mut self, corner: UVec2, size: UVec2, texels: &[u8]) {
        let (start, length) =
            (corner.y as usize * self.atlas_width + corner.x as usize, size.x as usize * 4);
        for row in (0..size.y as usize).map(|y| y * self.atlas_width * 4) {
            self.atlas[start * 4 + row..][..length].copy_from_slice(&texels[row..][..length]);
        }
    }
}

impl Mirror {
    /// Flushes the canvas into it.
    pub fn follow(&mut self, canvas: &mut Canvas) {
        self.instances = canvas.flush(self);
    }

    /// All that can be seen, from the back to the front.
    pub fn drawn(&self) -> Vec<Drawn> {
        let order = (0..self.instances).map(|instance| self.read::<u32>(Buffer::Order, instance));
        let quads = order.filter(|&quad| quad != HOLE).map(|quad| self.read(Buffer::Quads, quad));
        quads.filter(|quad: &Quad| quad.shape != 0).filter_map(|quad| self.resolve(quad)).collect()
    }

    fn read<T: Pod>(&self, buffer: Buffer, index: u32) -> T {
        let start = index as usize * size_of::<T>();
        pod_read_unaligned(&self.buffers[buffer as usize][start..][..size_of::<T>()])
    }

    fn resolve(&self, quad: Quad) -> Option<Drawn> {
        let (mut element, mut transform, mut opacity) = (quad.element, Affine2::IDENTITY, 1.0);
        let mut bounds = [Vec2::from_slice(&quad.rect[..2]), Vec2::from_slice(&quad.rect[2..])];
        loop {
            let placement: Placement = self.read(Buffer::Placements, element);
            if placement.parent & Placement::CLIPS != 0 {
                bounds = [bounds[0].max(Vec2::ZERO), bounds[1].min(placement.size.into())];
            }
            opacity *= placement.opacity;
            if opacity == 0.0 || !bounds[0].cmplt(bounds[1]).all() {
                return None;
            }
            let step = placement.transform();
            (transform, bounds) = (step * transform, box_around(step, bounds));
            if element == 0 {
                let colour = Colour(quad.colours[0]);
                return Some(Drawn { bounds, transform, opacity, colour, look: self.look(quad) });
            }
            element = placement.parent & !Placement::CLIPS;
        }
    }

    fn look(&self, quad: Quad) -> u64 {
        let mut digest = DefaultHasher::new();
        (quad.shape, quad.colours, quad.rect.map(f32::to_bits)).hash(&mut digest);
        if quad.shape == Shape::Texels as u32 {
            let [left, top, right, bottom] = quad.values.map(|value| value as usize);
            for row in (top..bottom).map(|y| y * self.atlas_width) {
                self.atlas[(row + left) * 4..(row + right) * 4].hash(&mut digest);
            }
        } else {
            quad.values.map(f32::to_bits).hash(&mut digest);
        }
        digest.finish()
    }
}
