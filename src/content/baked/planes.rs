//! Compresses texture blocks. Each field of a block is gathered into a plane of its own, since
//! end colours and indices have nothing in common for a compressor to find.

use std::ops::Range;

use super::Layer;
use crate::codec;

pub(super) const BLOCK_BYTES: usize = 16;

/// Where each field lies in a block.
fn fields(layer: Layer) -> &'static [Range<usize>] {
    match layer {
        Layer::Colour => &[0..2, 2..8, 8..12, 12..16],
        Layer::Normal => &[0..2, 2..8, 8..10, 10..16],
    }
}

/// The layer's number, and then a zstd frame for each plane.
pub(super) fn deflate(layer: Layer, blocks: &[u8]) -> Vec<u8> {
    let mut part = vec![layer as u8];
    for field in fields(layer) {
        let mut plane = Vec::with_capacity(blocks.len() / BLOCK_BYTES * field.len());
        for block in blocks.as_chunks::<BLOCK_BYTES>().0 {
            plane.extend_from_slice(&block[field.clone()]);
        }
        part.extend(codec::compress(&plane));
    }
    part
}

/// `None` unless it holds exactly `bytes` of blocks.
pub(super) fn inflate(part: &[u8], bytes: usize) -> Option<Vec<u8>> {
    let (&layer, frames) = part.split_first()?;
    let planes = codec::decompress(frames, bytes).ok().filter(|it| it.len() == bytes)?;
    let (mut blocks, count) = (vec![0; bytes], bytes / BLOCK_BYTES);
    for field in fields(*Layer::ALL.get(usize::from(layer))?) {
        let plane = planes[field.start * count..field.end * count].chunks_exact(field.len());
        for (block, value) in blocks.as_chunks_mut::<BLOCK_BYTES>().0.iter_mut().zip(plane) {
            block[field.clone()].copy_from_slice(value);
        }
    }
    Some(blocks)
}
