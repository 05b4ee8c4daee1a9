//! Shapes a string with parley, and rasterises its glyphs with swash.

use std::{borrow::Cow, collections::HashMap, sync::Arc};

use glam::{IVec2, UVec2, Vec2};
use parley::{
    FontContext, FontData, FontFamily, FontFamilyName, FontFeatures, FontWeight, GenericFamily,
    Layout, LayoutContext, OverflowWrap, StyleProperty,
    fontique::{Collection, CollectionOptions, FontInfoOverride, SourceCache},
};
use swash::{
    FontRef,
    scale::{Render, ScaleContext, Scaler, Source, StrikeWith, image::Content},
    zeno::Vector,
};

use super::{Cut, Fonts, Glyph, Piece};
use crate::art::{Bitmap, Pixels, halo_stroke};

/// Small text is rasterised at this many places within a pixel, or its spacing would be uneven.
const SUBPIXEL_STEPS: f32 = 3.0;
const WHOLE_PIXELS_FROM_PX: f32 = 24.0;
const MOST_GLYPHS: usize = 1 << 14;
const INK: [Source; 3] =
    [Source::ColorOutline(0), Source::ColorBitmap(StrikeWith::BestFit), Source::Outline];

/// The font's file and index, its weight and size, the glyph, its step within a pixel, and its halo.
type GlyphKey = (u64, u32, [u32; 2], u32, u8, u32);

struct Face {
    family: String,
    weight: FontWeight,
    /// As a share of the size.
    capital_height: f32,
}

pub(super) struct Shaper {
    fonts: FontContext,
    faces: Vec<Face>,
    layouts: LayoutContext<()>,
    layout: Layout<()>,
    scalers: ScaleContext,
    /// `None` is a glyph with no ink.
    glyphs: HashMap<GlyphKey, Option<Arc<Bitmap>>>,
}

impl Shaper {
    /// Listing the system's fonts reads the disk, and can take a good part of a second.
    pub(super) fn new(fonts: &Fonts, system_fonts: bool) -> Self {
        let mut collection = Collection::new(CollectionOptions { shared: false, system_fonts });
        let faces = (fonts.faces.iter().enumerate())
            .map(|(index, file)| {
                let family = format!("bundled {index}");
                let named = FontInfoOverride { family_name: Some(&family), ..Default::default() };
                let found = collection.register_fonts(file.clone(), Some(named));
                let weight = found.iter().flat_map(|(_, fonts)| fonts).next().map(|it| it.weight());
                let metrics =
                    FontRef::from_index(file.data(), 0).map(|it| it.metrics(&[]).scale(1.0));
                let capital_height = metrics.map(|it| it.cap_height).filter(|&it| it > 0.0);
                Face {
                    family,
                    weight: weight.unwrap_or_default(),
                    capital_height: capital_height.unwrap_or(0.7),
                }
            })
            .collect();
        Self {
            fonts: FontContext { collection, source_cache: SourceCache::default() },
            faces,
            layouts: LayoutContext::new(),
            layout: Layout::new(),
            scalers: ScaleContext::new(),
            glyphs: HashMap::new(),
        }
    }

    /// How many glyphs it has rasterised and kept.
    pub(super) fn glyph_count(&self) -> usize {
        self.glyphs.len()
    }

    pub(super) fn shape(&mut self, cut: Cut, text: &str) -> Piece {
        if self.glyphs.len() > MOST_GLYPHS {
            self.glyphs.retain(|_, ink| ink.as_ref().is_some_and(|it| Arc::strong_count(it) > 1));
        }
        let breaks_the_line = |letter: char| {
            letter.is_control() && !(letter == '\n' && cut.wrap_px.is_some())
                || matches!(letter, '\u{2028}' | '\u{2029}')
        };
        let text = text.replace(breaks_the_line, " ");
        // A text face has plain drawings of some emoji, and a script's own fallback may be ornate.
        let has_emoji = text.chars().any(|it| matches!(it, '\u{fe0f}' | '\u{1f000}'..='\u{1faff}'));
        let mut others = [GenericFamily::SansSerif, GenericFamily::Emoji];
        others.rotate_left(has_emoji.into());
        self.lay_out(cut, &text, &others);
        self.rasterise(cut)
    }

    /// Each once.
    pub(super) fn fonts_of(&mut self, text: &str) -> Vec<FontData> {
        let cut = Cut { face: 0, size_px: 16.0, halo_px: 0.0, wrap_px: None };
        self.lay_out(cut, text, &[GenericFamily::SansSerif]);
        let mut fonts: Vec<FontData> = Vec::new();
        for run in self.layout.lines().flat_map(|line| line.runs()) {
            if !fonts.contains(run.font()) {
                fonts.push(run.font().clone());
            }
        }
        fonts
    }

    fn lay_out(&mut self, cut: Cut, text: &str, others: &[GenericFamily]) {
        let face = &self.faces[cut.face];
        let own = FontFamilyName::Named(face.family.as_str().into());
        let families =
            [own].into_iter().chain(others.iter().map(|&it| FontFamilyName::Generic(it)));
        let mut builder = self.layouts.ranged_builder(&mut self.fonts, text, 1.0, false);
        builder.push_default(StyleProperty::FontFamily(FontFamily::List(families.collect())));
        builder.push_default(StyleProperty::FontSize(cut.size_px));
        builder.push_default(StyleProperty::FontWeight(face.weight));
        builder.push_default(StyleProperty::OverflowWrap(OverflowWrap::Anywhere));
        if text.bytes().all(|byte| byte.is_ascii_digit()) {
            let tabular = FontFeatures::Source(Cow::Borrowed("\"tnum\""));
            builder.push_default(StyleProperty::FontFeatures(tabular));
        }
        builder.build_into(&mut self.layout, text);
        self.layout.break_all_lines(cut.wrap_px);
    }

    fn rasterise(&mut self, cut: Cut) -> Piece {
        // Capitals sit in the middle of the line, whatever a fallback font would like.
        let baseline = (cut.line_px() + self.faces[cut.face].capital_height * cut.size_px) / 2.0;
        let steps = if cut.size_px < WHOLE_PIXELS_FROM_PX { SUBPIXEL_STEPS } else { 1.0 };
        let mut piece = Piece { is_right_to_left: self.layout.is_rtl(), ..Piece::default() };
        for line in self.layout.lines() {
            let mut pen = Vec2::new(0.0, piece.size.y + baseline.round());
            for run in line.runs() {
                let file = run.font();
                let Some(font) = FontRef::from_index(file.data.data(), file.index as usize) else {
                    continue;
                };
                let builder =
                    self.scalers.builder_with_id(font, [file.data.id(), file.index.into()]);
                let mut scaler =
                    builder.size(cut.size_px).normalized_coords(run.normalized_coords()).build();
                let shape = [self.faces[cut.face].weight.value(), cut.size_px].map(f32::to_bits);
                for cluster in run.visual_clusters() {
                    let width: f32 = cluster.glyphs().map(|glyph| glyph.advance).sum();
                    let span = [pen.x, pen.x + width];
                    for glyph in cluster.glyphs() {
                        let x = ((pen.x + glyph.x) * steps).round();
                        let at = Vec2::new(x.div_euclid(steps), (pen.y + glyph.y).round());
                        let step = x.rem_euclid(steps);
                        pen.x += glyph.advance;
                        let mut bitmap = |halo_px: f32| {
                            let key = (
                                file.data.id(),
                                file.index,
                                shape,
                                glyph.id,
                                step as u8,
                                halo_px.to_bits(),
                            );
                            let draw = || draw(&mut scaler, glyph.id, step / steps, halo_px);
                            self.glyphs.entry(key).or_insert_with(draw).clone()
                        };
                        if let Some(ink) = bitmap(0.0) {
                            let is_plain = matches!(ink.pixels, Pixels::Coverage(_));
                            let halo = (cut.halo_px > 0.0 && is_plain).then(|| bitmap(cut.halo_px));
                            piece.glyphs.push(Glyph { at, span, ink, halo: halo.flatten() });
                        }
                    }
                }
            }
            let hangs =
                if cut.wrap_px.is_some() { line.metrics().trailing_whitespace } else { 0.0 };
            piece.size =
                Vec2::new(piece.size.x.max((pen.x - hangs).round()), piece.size.y + cut.line_px());
        }
        piece
    }
}

/// With a `halo_px` above 0, its halo instead.
fn draw(scaler: &mut Scaler, glyph: u32, shift: f32, halo_px: f32) -> Option<Arc<Bitmap>> {
    let mut render = Render::new(if halo_px > 0.0 { &INK[2..] } else { &INK });
    if halo_px > 0.0 {
        render.style(halo_stroke(halo_px));
    }
    let image = render.offset(Vector::new(shift, 0.0)).render(scaler, glyph.try_into().ok()?)?;
    let place = image.placement;
    let (offset, size) =
        (IVec2::new(place.left, -place.top), UVec2::new(place.width, place.height));
    let area = size.element_product() as usize;
    match image.content {
        _ if area == 0 => None,
        Content::Mask => Some(Bitmap::of_coverage(offset, size, image.data.get(..area)?)),
        _ => {
            let colours = image.data.as_chunks().0.get(..area)?.to_vec();
            Some(Bitmap::new(offset, size, Pixels::Colours(colours)))
        }
    }
}
