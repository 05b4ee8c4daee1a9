//! Pictures for people to look at: contact sheets and spectrograms.

/// sRGB, in rows from the top left.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Picture {
    pub width: u32,
    pub height: u32,
    pub pixels: Vec<[u8; 3]>,
}

impl Picture {
    pub fn from_fn(width: u32, height: u32, pixel: impl Fn(u32, u32) -> [u8; 3]) -> Self {
        let pixels = (0..width * height).map(|index| pixel(index % width, index / width));
        Self { width, height, pixels: pixels.collect() }
    }

    /// Equally large pictures side by side, in rows of `columns`.
    pub fn grid(cells: &[Self], columns: u32) -> Self {
        let (width, height) = cells.first().map_or((1, 1), |cell| (cell.width, cell.height));
        let rows = (cells.len() as u32).div_ceil(columns).max(1);
        Self::from_fn(width * columns, height * rows, |x, y| {
            let cell = cells.get((y / height * columns + x / width) as usize);
            cell.map_or([0; 3], |cell| cell.pixels[(y % height * width + x % width) as usize])
        })
    }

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
