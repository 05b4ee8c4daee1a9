//! Colours.

/// Red, green and blue in sRGB, and an alpha that they are not multiplied by.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Default)]
pub struct Colour(pub [u8; 4]);

impl Colour {
    /// Draws nothing.
    pub const CLEAR: Self = Self([0; 4]);
    /// Leaves a picture as it is.
    pub const WHITE: Self = Self([255; 4]);
    /// Behind haloed text and icons.
    pub(crate) const HALO: Self = Self([4, 6, 10, 245]);

    /// Opaque, from `0xrrggbb`.
    pub const fn hex(rgb: u32) -> Self {
        let [_, red, green, blue] = rgb.to_be_bytes();
        Self([red, green, blue, 255])
    }

    /// With its alpha multiplied by `opacity`.
    pub const fn faded(self, opacity: f32) -> Self {
        let [red, green, blue, alpha] = self.0;
        Self([red, green, blue, (alpha as f32 * opacity + 0.5) as u8])
    }

    pub(crate) fn halo(self) -> Self {
        Self::HALO.faded(f32::from(self.0[3]) / 255.0)
    }
}
