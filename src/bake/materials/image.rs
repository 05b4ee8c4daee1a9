//! Reads a user's PNG or JPEG, whatever wrote it.

use std::io::Cursor;

use zune_jpeg::{
    JpegDecoder,
    zune_core::{bytestream::ZCursor, colorspace::ColorSpace, options::DecoderOptions},
};

use super::resample;

const MAX_SIDE: u32 = 16_384;
const MAX_MEGAPIXELS: u64 = 64;
/// A larger picture is scaled down to this.
const KEPT_SIDE: u32 = 2048;
const CUT_SHORT: &str = "the picture ends too soon; was it cut short while it was being copied?";

/// sRGB with straight alpha, upright, in rows from the top left.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Image {
    pub width: u32,
    pub height: u32,
    pub rgba: Vec<u8>,
}

impl Image {
    /// Tells the format from the bytes. The error is a sentence for the picture's owner.
    pub(crate) fn decode(bytes: &[u8]) -> Result<Self, String> {
        let other = |kind: &str| Err(format!("this is {kind} picture; save it as a PNG or a JPEG"));
        let (image, exif) = match bytes {
            [] => return Err("the file is empty".into()),
            [0x89, b'P', b'N', b'G', ..] => png(bytes)?,
            [0xff, 0xd8, ..] => jpeg(bytes)?,
            [b'G', b'I', b'F', b'8', ..] => return other("a GIF"),
            [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..] => {
                return other("a WebP");
            }
            [b'B', b'M', _, _, _, _, 0, 0, ..] => return other("a BMP"),
            [b'I', b'I', 42, 0, ..] | [b'M', b'M', 0, 42, ..] => return other("a TIFF"),
            [_, _, _, _, b'f', b't', b'y', b'p', ..] => return other("a HEIC or AVIF"),
            _ => return Err("this is not a PNG or a JPEG, whatever its name says".into()),
        };
        Ok(image.fitted().upright(exif.as_deref().and_then(orientation).unwrap_or(1)))
    }

    /// Whether it has the pixels that its sides promise.
    pub(super) fn is_sound(&self) -> bool {
        check_size(self.width, self.height).is_ok()
            && self.rgba.len() == 4 * (self.width * self.height) as usize
    }

    fn fitted(self) -> Self {
        let longest = self.width.max(self.height);
        if longest <= KEPT_SIDE {
            return self;
        }
        let scaled = |side: u32| ((side * KEPT_SIDE + longest / 2) / longest).max(1);
        resample::shrunk(&self, scaled(self.width), scaled(self.height))
    }

    /// Undoes one of EXIF's eight ways of holding a camera.
    fn upright(self, orientation: u16) -> Self {
        if !(2..=8).contains(&orientation) {
            return self;
        }
        let is_turned = orientation >= 5;
        let (width, height) =
            if is_turned { (self.height, self.width) } else { (self.width, self.height) };
        let pixel = |index: u32| {
            let (x, y) = (index % width, index / width);
            let (x, y) = if is_turned { (y, x) } else { (x, y) };
            let x = if matches!(orientation, 2 | 3 | 7 | 8) { self.width - 1 - x } else { x };
            let y = if matches!(orientation, 3 | 4 | 6 | 7) { self.height - 1 - y } else { y };
            self.rgba.as_chunks::<4>().0[(y * self.width + x) as usize]
        };
        Self { width, height, rgba: (0..width * height).flat_map(pixel).collect() }
    }
}

fn check_size(width: u32, height: u32) -> Result<(), String> {
    let size = format!("the picture is {width} by {height} pixels");
    if width == 0 || height == 0 {
        Err(format!("{size}, so there is nothing in it"))
    } else if width.max(height) > MAX_SIDE || u64::from(width * height) > MAX_MEGAPIXELS << 20 {
        Err(format!(
            "{size}; scale it down to at most {MAX_SIDE} a side and {MAX_MEGAPIXELS} megapixels"
        ))
    } else {
        Ok(())
    }
}

/// A picture as it is stored, and its EXIF block.
type Stored = (Image, Option<Vec<u8>>);

fn png(bytes: &[u8]) -> Result<Stored, String> {
    let explain = |error: png::DecodingError| match error {
        png::DecodingError::IoError(_) => CUT_SHORT.to_owned(),
        other => format!("the PNG is damaged ({other}); save it again"),
    };
    let mut decoder = png::Decoder::new(Cursor::new(bytes));
    decoder.set_transformations(png::Transformations::normalize_to_color8());
    decoder.set_ignore_text_chunk(true);
    decoder.set_ignore_iccp_chunk(true);
    let (width, height) = decoder.read_header_info().map_err(explain)?.size();
    check_size(width, height)?;
    let mut reader = decoder.read_info().map_err(explain)?;
    let mut rgba = vec![0; 4 * (width * height) as usize];
    let frame = reader.next_frame(&mut rgba).map_err(explain)?;
    let image = widened(frame.width, frame.height, frame.color_type.samples(), rgba);
    Ok((image, reader.info().exif_metadata.as_deref().map(<[u8]>::to_vec)))
}

fn jpeg(bytes: &[u8]) -> Result<Stored, String> {
    let explain = |error: zune_jpeg::errors::DecodeErrors| {
        if jpeg_ends(bytes) {
            format!(
                "the JPEG is damaged or of a rare kind ({}); save it again",
                error.to_string().trim()
            )
        } else {
            CUT_SHORT.to_owned()
        }
    };
    // The decoder's own limits are lifted so that `check_size` can give the reason.
    let options = DecoderOptions::default()
        .set_max_width(usize::MAX)
        .set_max_height(usize::MAX)
        .jpeg_set_out_colorspace(ColorSpace::RGB);
    let mut decoder = JpegDecoder::new_with_options(ZCursor::new(bytes), options);
    decoder.decode_headers().map_err(explain)?;
    let (width, height) = decoder.info().map_or((0, 0), |it| (it.width.into(), it.height.into()));
    check_size(width, height)?;
    // The decoder would fill what is missing with grey.
    if !jpeg_ends(bytes) {
        return Err(CUT_SHORT.into());
    }
    let pixels = (width * height) as usize;
    let mut rgba = vec![0; 4 * pixels];
    decoder.decode_into(&mut rgba[..3 * pixels]).map_err(explain)?;
    Ok((widened(width, height, 3, rgba), decoder.exif().cloned()))
}

/// Whether the main picture reaches its end marker. Segments are stepped over, because a thumbnail
/// inside one has an end marker of its own.
fn jpeg_ends(mut bytes: &[u8]) -> bool {
    loop {
        let step = match *bytes {
            [] => return false,
            [0xff, 0xd9, ..] => return true,
            [0xff, 0xc0..=0xcf | 0xda..=0xfe, high, low, ..] => {
                2 + usize::from(u16::from_be_bytes([high, low]))
            }
            _ => 1,
        };
        bytes = bytes.get(step..).unwrap_or_default();
    }
}

/// Spreads pixels of fewer channels, packed at the start of `rgba`, over the whole of it.
fn widened(width: u32, height: u32, channels: usize, mut rgba: Vec<u8>) -> Image {
    let pixels = (width * height) as usize;
    for index in (0..pixels).rev() {
        let pixel = match rgba[index * channels..][..channels] {
            [grey] => [grey, grey, grey, 255],
            [grey, alpha] => [grey, grey, grey, alpha],
            [red, green, blue] => [red, green, blue, 255],
            _ => break,
        };
        rgba[4 * index..][..4].copy_from_slice(&pixel);
    }
    rgba.truncate(4 * pixels);
    Image { width, height, rgba }
}

/// The orientation tag in the first directory of an EXIF block.
fn orientation(exif: &[u8]) -> Option<u16> {
    const TAG: usize = 0x0112;
    const ENTRY_BYTES: usize = 12;
    let number = |at: usize, length: usize| {
        let bytes = exif.get(at..at.checked_add(length)?)?.iter();
        let push = |number: usize, &byte: &u8| number << 8 | usize::from(byte);
        Some(if exif.starts_with(b"II") { bytes.rev().fold(0, push) } else { bytes.fold(0, push) })
    };
    let directory = number(4, 4)?;
    let mut entries = (0..number(directory, 2)?).map(|index| directory + 2 + index * ENTRY_BYTES);
    let entry = entries.find(|&entry| number(entry, 2) == Some(TAG))?;
    number(entry + 8, 2).map(|value| value as u16)
}
