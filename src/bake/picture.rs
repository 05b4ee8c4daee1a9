//! Pictures for people to look at: contact sheets and spectrograms.

/// sRGB, in rows from the top left.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Picture {
    /// In pixels.
    pub width: u32,
    /// In rows.
    pub height: u32,
    /// There must be `width × height` of them.
    pub pixels: Vec<[u8; 3]>,
}

impl Picture {
    /// `pixel` is given x and then y.
    pub fn from_fn(width: u32, height: u32, pixel: impl Fn(u32, u32) -> [u8; 3]) -> Self {
        let pixels = (0..width * height).map(|index| pixel(index % width, index / width));
        Self { width, height, pixels: pixels.collect() }
    }

    /// Equally large pictures side by side, in rows of `columns`.
    pub(crate) fn grid(cells: &[Self], columns: u32) -> Self {
        let (width, height) = cells.first().map_or((1, 1), |cell| (cell.width, cell.height));
        let rows = (cells.len() as u32).div_ceil(columns).max(1);
        Self::from_fn(width * columns, height * rows, |x, y| {
            let cell = cells.get((y / height * columns + x / width) as usize);
            cell.map_or([0; 3], |cell| cell.pixels[(y % height * width + x % width) as usize])
        })
    }

    /// With `text` at its top left, in capitals three dots wide.
    pub(crate) fn captioned(mut self, text: &str) -> Self {
        const DOT_PX: u32 = 3;
        let glyphs = Vec::from_iter(text.chars().map(glyph));
        let width = ((glyphs.len() as u32 * 4 + 3) * DOT_PX).min(self.width);
        for (x, y) in
            (0..(9 * DOT_PX).min(self.height)).flat_map(|y| (0..width).map(move |x| (x, y)))
        {
            let (column, row) = ((x / DOT_PX).wrapping_sub(2), (y / DOT_PX).wrapping_sub(2));
            let glyph = glyphs.get(column as usize / 4).filter(|_| column % 4 < 3 && row < 5);
            let is_ink = glyph.is_some_and(|dots| dots >> (14 - row * 3 - column % 4) & 1 == 1);
            self.pixels[(y * self.width + x) as usize] = if is_ink { [240; 3] } else { [20; 3] };
        }
        self
    }

    /// The bytes of a file, compressed for speed. It panics if the sides do not fit the pixels.
    pub fn to_png(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, self.width, self.height);
        encoder.set_color(png::ColorType::Rgb);
        encoder.set_compression(png::Compression::Fast);
        encoder
            .write_header()
            .and_then(|mut writer| writer.write_image_data(self.pixels.as_flattened()))
            .expect("a picture has as many pixels as its sides say");
        bytes
    }
}

/// The light that an sRGB value from 0 to 1 stands for.
pub(crate) fn linear(encoded: f32) -> f32 {
    if encoded <= 0.04045 { encoded / 12.92 } else { libm::powf((encoded + 0.055) / 1.055, 2.4) }
}

/// Five rows from the top, each an octal digit of three dots.
fn glyph(letter: char) -> u16 {
    const DOTS: [u16; 36] = [
        0o75557, 0o26227, 0o61247, 0o61216, 0o55711, 0o74616, 0o34757, 0o71222, 0o75757, 0o75716,
        0o25755, 0o65656, 0o34443, 0o65556, 0o74647, 0o74644, 0o34553, 0o55755, 0o72227, 0o11152,
        0o55655, 0o44447, 0o57755, 0o65555, 0o25552, 0o65644, 0o25563, 0o65655, 0o34216, 0o72222,
        0o55557, 0o55552, 0o55775, 0o55255, 0o55222, 0o71247,
    ];
    letter.to_digit(36).map_or(0o00007, |index| DOTS[index as usize])
}
