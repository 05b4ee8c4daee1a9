//! Smooth shapes and lettering on a picture.

use content::Colour;
use glam::{IVec2, Vec2, Vec3};
use swash::{
    FontRef,
    scale::{Render, ScaleContext, Source},
};

/// sRGB, from 0 to 1.
pub(crate) fn rgb(hex: u32) -> Vec3 {
    Vec3::from(Colour::hex(hex).0.map(f32::from)) / 255.0
}

#[derive(Clone, Copy)]
pub(crate) struct Type<'a> {
    pub font: FontRef<'a>,
    pub size_px: f32,
    pub colour: Vec3,
}

impl Type<'_> {
    pub(crate) fn width_px(&self, text: &str) -> f32 {
        text.chars().map(|letter| self.glyph(letter).1).sum()
    }

    /// With its advance. One that the font lacks is a question mark.
    fn glyph(&self, letter: char) -> (u16, f32) {
        let letters = self.font.charmap();
        let glyph = Some(letters.map(letter)).filter(|&it| it != 0).unwrap_or(letters.map('?'));
        (glyph, self.font.glyph_metrics(&[]).scale(self.size_px).advance_width(glyph))
    }
}

pub(crate) struct Canvas {
    size: IVec2,
    pixels: Vec<Vec3>,
    /// Nothing is drawn outside these corners.
    pub clip: (Vec2, Vec2),
}

impl Canvas {
    pub(crate) fn new(size: Vec2, colour: Vec3) -> Self {
        let pixels = vec![colour; size.as_ivec2().element_product() as usize];
        Self { size: size.as_ivec2(), pixels, clip: (Vec2::ZERO, size) }
    }

    /// Gives `paint` the centre and colour of each pixel between two corners.
    pub(crate) fn paint(&mut self, from: Vec2, to: Vec2, paint: impl Fn(Vec2, Vec3) -> Vec3) {
        let first = from.max(self.clip.0).floor().as_ivec2().max(IVec2::ZERO);
        let end = to.min(self.clip.1).ceil().as_ivec2().min(self.size);
        for (x, y) in (first.y..end.y).flat_map(|y| (first.x..end.x).map(move |x| (x, y))) {
            let pixel = &mut self.pixels[(y * self.size.x + x) as usize];
            *pixel = paint(Vec2::new(x as f32, y as f32) + 0.5, *pixel);
        }
    }

    /// Fills where `outside_px`, given the offset from `centre`, is negative.
    pub(crate) fn shape(
        &mut self,
        centre: Vec2,
        reach_px: f32,
        (colour, opacity): (Vec3, f32),
        outside_px: impl Fn(Vec2) -> f32,
    ) {
        self.paint(centre - reach_px - 1.0, centre + reach_px + 1.0, |at, under| {
            under.lerp(colour, (0.5 - outside_px(at - centre)).clamp(0.0, 1.0) * opacity)
        });
    }

    /// From the left end of its baseline.
    pub(crate) fn write(&mut self, mut pen: Vec2, style: Type, text: &str) {
        let mut context = ScaleContext::new();
        let mut scaler = context.builder(style.font).size(style.size_px).build();
        for (glyph, advance_px) in text.chars().map(|letter| style.glyph(letter)) {
            let between_pixels = swash::zeno::Vector::new(pen.x.fract(), 0.0);
            let mask =
                Render::new(&[Source::Outline]).offset(between_pixels).render(&mut scaler, glyph);
            if let Some(mask) = mask {
                let place = mask.placement;
                let corner = pen.floor() + Vec2::new(place.left as f32, -place.top as f32);
                let size = Vec2::new(place.width as f32, place.height as f32);
                self.paint(corner, corner + size, |at, under| {
                    let dot = (at - corner).as_uvec2();
                    let cover = mask.data[(dot.y * place.width + dot.x) as usize];
                    under.lerp(style.colour, f32::from(cover) / 255.0)
                });
            }
            pen.x += advance_px;
        }
    }

    pub(crate) fn into_png(self) -> Vec<u8> {
        let bytes = |pixel: &Vec3| pixel.to_array().map(|part| (part * 255.0).round() as u8);
        let (pixels, mut file) = (Vec::from_iter(self.pixels.iter().flat_map(bytes)), Vec::new());
        let mut encoder = png::Encoder::new(&mut file, self.size.x as u32, self.size.y as u32);
        encoder.set_color(png::ColorType::Rgb);
        let written = encoder.write_header().and_then(|mut it| it.write_image_data(&pixels));
        written.expect("the pixels fit the size, and memory takes any write");
        file
    }
}
