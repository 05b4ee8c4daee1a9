//! Pictures and icons, and the bitmaps that they and glyphs become.

use std::{
    collections::HashMap,
    sync::{
        Arc, Weak,
        atomic::{AtomicU64, Ordering},
    },
};

use glam::{IVec2, UVec2};
use swash::zeno::{self, Fill, Join, Mask, Stroke, Transform};

/// Enough for every icon of a large UI at several sizes.
const MOST_ICONS: usize = 1024;
/// An icon on a larger element is stretched.
const LARGEST_ICON_PX: u32 = 1024;

/// A shape that is rasterised at the size at which it is shown, so it is sharp at any scale.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Icon {
    /// The side of the square that `path` is drawn in.
    pub side: u16,
    /// SVG path data, filled even-odd.
    pub path: &'static str,
}

impl Icon {
    /// Rows of alpha, and how many there are each way. With a `halo_px` above 0 this is its halo, which
    /// is larger by that much, rounded up, on each side.
    // Public only for the benchmark's baselines, which must draw the same icons.
    #[doc(hidden)]
    pub fn coverage(self, side_px: u32, halo_px: f32) -> (u32, Vec<u8>) {
        let zoom = side_px as f32 / f32::from(self.side.max(1));
        let style: zeno::Style =
            if halo_px > 0.0 { halo_stroke(halo_px / zoom).into() } else { Fill::EvenOdd.into() };
        let (margin, side) = (halo_px.ceil(), side_px + halo_px.ceil() as u32 * 2);
        let place = Transform::scale(zoom, zoom).then_translate(margin, margin);
        (side, Mask::new(self.path).style(style).transform(Some(place)).size(side, side).render().0)
    }
}

/// Pixels to show. Clones are equal, and cheap.
#[derive(Debug, Clone, PartialEq)]
pub struct Picture(pub(crate) Arc<Bitmap>);

impl Picture {
    /// From rows of sRGB and alpha, top first. `None` unless there are `size.x × size.y` of them.
    pub fn new(size: UVec2, pixels: Vec<[u8; 4]>) -> Option<Self> {
        (pixels.len() as u64 == size.as_u64vec2().element_product() && !pixels.is_empty())
            .then(|| Self(Bitmap::new(IVec2::ZERO, size, Pixels::Colours(pixels))))
    }
}

#[derive(Debug)]
pub(crate) enum Pixels {
    Coverage(Vec<u8>),
    Colours(Vec<[u8; 4]>),
}

#[derive(Debug)]
pub(crate) struct Bitmap {
    /// No two have the same.
    pub id: u64,
    /// Of its top left corner, from the point that it is drawn at.
    pub offset: IVec2,
    pub size: UVec2,
    pub pixels: Pixels,
}

impl PartialEq for Bitmap {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl Bitmap {
    pub(crate) fn new(offset: IVec2, size: UVec2, pixels: Pixels) -> Arc<Self> {
        static MADE: AtomicU64 = AtomicU64::new(0);
        Arc::new(Self { id: MADE.fetch_add(1, Ordering::Relaxed), offset, size, pixels })
    }

    /// Adds a clear border, so that the edge stays smooth when it is turned.
    pub(crate) fn of_coverage(offset: IVec2, size: UVec2, coverage: &[u8]) -> Arc<Self> {
        let (width, padded) = (size.x as usize, size + 2);
        let mut pixels = vec![0; padded.element_product() as usize];
        for (y, row) in coverage.chunks_exact(width.max(1)).enumerate() {
            pixels[(y + 1) * (width + 2) + 1..][..width].copy_from_slice(row);
        }
        Self::new(offset - 1, padded, Pixels::Coverage(pixels))
    }

    fn halved(&self) -> Option<Arc<Self>> {
        let Pixels::Colours(pixels) = &self.pixels else { return None };
        let (size, width) = (self.size / 2, self.size.x as usize);
        let average = |index: usize| {
            let corner = index / size.x as usize * 2 * width + index % size.x as usize * 2;
            let four = [0, 1, width, width + 1].map(|step| pixels[corner + step]);
            [0, 1, 2, 3]
                .map(|part| (four.iter().map(|it| u16::from(it[part])).sum::<u16>() / 4) as u8)
        };
        let pixels = (0..size.element_product() as usize).map(average).collect();
        Some(Self::new(IVec2::ZERO, size, Pixels::Colours(pixels)))
    }
}

/// The outline that makes a halo `halo_px` wide.
pub(crate) fn halo_stroke(halo_px: f32) -> Stroke<'static> {
    *Stroke::new(halo_px * 2.0).join(Join::Round)
}

/// Icons and pictures at the sizes that have been asked for.
#[derive(Debug, Default)]
pub(crate) struct Studio {
    /// By icon, side and the bits of the halo's width.
    icons: HashMap<(Icon, u32, u32), Arc<Bitmap>>,
    /// By the id of the whole, with that and its half.
    halves: HashMap<u64, (Weak<Bitmap>, Arc<Bitmap>)>,
}

impl Studio {
    pub(crate) fn clear(&mut self) {
        *self = Self::default();
    }

    /// With a `halo_px` above 0, its halo instead.
    pub(crate) fn icon(&mut self, icon: Icon, side_px: u32, halo_px: f32) -> Arc<Bitmap> {
        let side_px = side_px.clamp(1, LARGEST_ICON_PX);
        if self.icons.len() > MOST_ICONS {
            self.icons.clear();
        }
        let draw = || {
            let (side, coverage) = icon.coverage(side_px, halo_px);
            let offset = IVec2::splat((side_px as i32 - side as i32) / 2);
            Bitmap::of_coverage(offset, UVec2::splat(side), &coverage)
        };
        self.icons.entry((icon, side_px, halo_px.to_bits())).or_insert_with(draw).clone()
    }

    /// Halved for as long as it has pixels to spare, since the atlas has no mips.
    pub(crate) fn picture(&mut self, picture: &Picture, shown: UVec2) -> Arc<Bitmap> {
        let mut bitmap = picture.0.clone();
        while (bitmap.size / 2).cmpge(shown.max(UVec2::ONE)).all() {
            let Some(half) = self.half(&bitmap) else { break };
            bitmap = half;
        }
        bitmap
    }

    fn half(&mut self, whole: &Arc<Bitmap>) -> Option<Arc<Bitmap>> {
        if let Some((_, half)) = self.halves.get(&whole.id) {
            return Some(half.clone());
        }
        // A picture that has been dropped can never be asked for again.
        self.halves.retain(|_, (whole, _)| whole.strong_count() > 0);
        let half = whole.halved()?;
        self.halves.insert(whole.id, (Arc::downgrade(whole), half.clone()));
        Some(half)
    }
}
