//! Text: shaped once, cached by string, and put together from cached pieces.

mod fallback;
mod label;
mod shaper;
mod typesetter;

use std::{fmt, sync::Arc};

use glam::Vec2;
use parley::fontique::{Blob, FontInfo, SourceId, SourceInfo, SourceKind};
use swash::FontRef;

pub(crate) use label::Label;
pub(crate) use typesetter::Typesetter;

use crate::{Colour, art::Bitmap};

const LINE_HEIGHT: f32 = 1.25;

/// The typefaces that a UI brings with it. What they lack is looked for in the system's fonts.
#[derive(Debug, Clone)]
pub struct Fonts {
    faces: Vec<Blob<u8>>,
    has_fallback: bool,
}

/// Why a list of fonts cannot be used.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FontError {
    /// There was none.
    Empty,
    /// The one at this index is not TrueType or OpenType.
    Unreadable(usize),
}

impl fmt::Display for FontError {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Empty => write!(out, "a UI needs at least one font"),
            Self::Unreadable(index) => write!(out, "font {index} is not TrueType or OpenType"),
        }
    }
}

impl std::error::Error for FontError {}

impl Fonts {
    /// From font files. A [`TextStyle`] names one by its index.
    pub fn new<F: AsRef<[u8]> + Send + Sync + 'static>(
        files: impl IntoIterator<Item = F>,
    ) -> Result<Self, FontError> {
        let faces = Vec::from_iter(files.into_iter().map(|file| Blob::new(Arc::new(file))));
        match faces.iter().position(|face| !is_readable(face)) {
            Some(index) => Err(FontError::Unreadable(index)),
            None if faces.is_empty() => Err(FontError::Empty),
            None => Ok(Self { faces, has_fallback: true }),
        }
    }

    /// Never looks at the system's fonts, so the picture is the same on every machine.
    #[must_use]
    pub fn without_fallback(self) -> Self {
        Self { has_fallback: false, ..self }
    }

    /// The system's fonts that `text` needs, each a file and an index in it, for other toolkits to
    /// draw with. It reads the disk if these faces lack a letter.
    pub fn borrowed_for(&self, text: &str) -> Vec<(Vec<u8>, u32)> {
        if !self.has_fallback || self.covers(0, text) {
            return Vec::new();
        }
        let mut used = shaper::Shaper::new(self, true).fonts_of(text);
        used.retain(|font| self.faces.iter().all(|own| own.id() != font.data.id()));
        used.into_iter().map(|font| (font.data.data().to_vec(), font.index)).collect()
    }

    fn covers(&self, face: usize, text: &str) -> bool {
        text.is_ascii()
            || FontRef::from_index(self.faces[face].data(), 0).is_some_and(|font| {
                let letters = font.charmap();
                text.chars().all(|letter| letters.map(letter) != 0)
            })
    }
}

/// swash looks only at the first bytes, and parley passes over a font that it cannot read in silence.
fn is_readable(face: &Blob<u8>) -> bool {
    let source = SourceInfo::new(SourceId::new(), SourceKind::Memory(face.clone()));
    FontRef::from_index(face.data(), 0).is_some() && FontInfo::from_source(source, 0).is_some()
}

/// How text looks. It is centred in its element's height, and its digits are all of one width.
#[derive(Debug, Clone, Copy, PartialEq)]
#[must_use]
pub struct TextStyle {
    face: usize,
    size: f32,
    pub(crate) colour: Colour,
    has_halo: bool,
    align: f32,
    wrap: Option<f32>,
}

impl TextStyle {
    /// White, on one line, and set to the left. `face` is an index into the [`Fonts`], and `size` is
    /// in points.
    pub const fn new(face: usize, size: f32) -> Self {
        Self { face, size, colour: Colour::WHITE, has_halo: false, align: 0.0, wrap: None }
    }

    /// Emoji keep their own colours.
    pub const fn coloured(self, colour: Colour) -> Self {
        Self { colour, ..self }
    }

    /// With a dark edge, to be read against anything.
    pub const fn haloed(self) -> Self {
        Self { has_halo: true, ..self }
    }

    /// In the middle of a wider element.
    pub const fn centred(self) -> Self {
        Self { align: 0.5, ..self }
    }

    /// At the right of a wider element.
    pub const fn to_the_right(self) -> Self {
        Self { align: 1.0, ..self }
    }

    /// Breaks into lines of at most this many points.
    pub const fn wrapped(self, width: f32) -> Self {
        Self { wrap: Some(width), ..self }
    }
}

/// All of a style that shaping depends on, in pixels.
#[derive(Debug, Clone, Copy, PartialEq)]
struct Cut {
    face: usize,
    size_px: f32,
    /// 0 for none.
    halo_px: f32,
    wrap_px: Option<f32>,
}

impl Cut {
    fn line_px(self) -> f32 {
        (self.size_px * LINE_HEIGHT).round()
    }
}

/// A string, shaped and rasterised.
#[derive(Debug, Default)]
struct Piece {
    glyphs: Vec<Glyph>,
    /// In whole pixels.
    size: Vec2,
    is_right_to_left: bool,
}

#[derive(Debug)]
struct Glyph {
    /// From the top left of its piece, in whole pixels.
    at: Vec2,
    /// The left and right of the letter that it is part of, which is kept or dropped whole.
    span: [f32; 2],
    ink: Arc<Bitmap>,
    halo: Option<Arc<Bitmap>>,
}
