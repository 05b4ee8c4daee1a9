use std::collections::BTreeMap;

use png::{BitDepth, ColorType};

use super::{assert_near, recipe, small_levels};
use crate::materials::{Image, Recipe, dice::Dice};

/// The samples are 17 by 9 pixels, and all but the grey one are red on the left and blue on the right.
const PLAIN_JPEG: &[u8] = include_bytes!("../samples/plain.jpg");
const PROGRESSIVE_JPEG: &[u8] = include_bytes!("../samples/progressive.jpg");
const CMYK_JPEG: &[u8] = include_bytes!("../samples/cmyk.jpg");
const GREY_JPEG: &[u8] = include_bytes!("../samples/grey.jpg");
const INTERLACED_PNG: &[u8] = include_bytes!("../samples/interlaced.png");
const RED: [u8; 4] = [200, 40, 40, 255];
const BLUE: [u8; 4] = [40, 40, 200, 255];

fn png(size: (u32, u32), kind: (ColorType, BitDepth), clear: &[u8], data: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, size.0, size.1);
    encoder.set_color(kind.0);
    encoder.set_depth(kind.1);
    if kind.0 == ColorType::Indexed {
        encoder.set_palette(&[1, 2, 3, 4, 5, 6][..]);
    }
    if !clear.is_empty() {
        encoder.set_trns(clear);
    }
    let mut writer = encoder.write_header().unwrap();
    if !data.is_empty() {
        writer.write_image_data(data).unwrap();
    }
    drop(writer);
    bytes
}

fn pixel(image: &Image, x: u32, y: u32) -> &[u8] {
    &image.rgba[4 * (y * image.width + x) as usize..][..4]
}

#[test]
fn every_kind_of_png_is_read() {
    use {BitDepth::*, ColorType::*};
    let check = |kind, clear: &[u8], data: &[u8], wanted: [u8; 4]| {
        assert_eq!(
            Image::decode(&png((1, 1), kind, clear, data)).unwrap().rgba,
            wanted,
            "{kind:?}"
        );
    };
    check((Grayscale, One), &[], &[0x80], [255; 4]);
    check((Grayscale, Sixteen), &[], &[9, 9], [9, 9, 9, 255]);
    check((Grayscale, Eight), &[0, 7], &[7], [7, 7, 7, 0]);
    check((GrayscaleAlpha, Eight), &[], &[9, 99], [9, 9, 9, 99]);
    check((Indexed, Four), &[255, 50], &[0x10], [4, 5, 6, 50]);
    check((Rgb, Eight), &[0, 1, 0, 2, 0, 3], &[1, 2, 3], [1, 2, 3, 0]);
    check((Rgba, Sixteen), &[], &[1, 1, 2, 2, 3, 3, 4, 4], [1, 2, 3, 4]);
}

#[test]
fn files_from_another_encoder_are_read() {
    for bytes in [PLAIN_JPEG, PROGRESSIVE_JPEG, CMYK_JPEG, INTERLACED_PNG] {
        let image = Image::decode(bytes).unwrap();
        assert_eq!((image.width, image.height), (17, 9));
        assert_near(pixel(&image, 1, 8), &RED, 12);
        assert_near(pixel(&image, 16, 0), &BLUE, 12);
    }
    assert_near(pixel(&Image::decode(GREY_JPEG).unwrap(), 16, 8), &[96, 96, 96, 255], 2);
}

#[test]
fn a_photograph_is_turned_upright() {
    for (orientation, width, top_left) in [(2, 17, BLUE), (3, 17, BLUE), (6, 9, RED), (8, 9, BLUE)]
    {
        let exif = b"\xff\xe1\0\x22Exif\0\0MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0";
        let bytes = [&PLAIN_JPEG[..2], exif, &[orientation], &[0; 6], &PLAIN_JPEG[2..]].concat();
        let image = Image::decode(&bytes).unwrap();
        assert_eq!(image.width, width);
        assert_near(pixel(&image, 0, 0), &top_left, 12);
    }
}

#[test]
fn a_large_picture_shrinks_in_linear_light_without_its_clear_pixels() {
    let row = [[0, 255], [255, 255]].repeat(2048).concat();
    let grey = (ColorType::GrayscaleAlpha, BitDepth::Eight);
    let image = Image::decode(&png((4096, 1), grey, &[], &row)).unwrap();
    assert_eq!((image.width, image.height), (2048, 1));
    assert_near(pixel(&image, 2047, 0), &[188, 188, 188, 255], 1);
    let row = [[0, 0], [255, 255]].repeat(2048).concat();
    let image = Image::decode(&png((1, 4096), grey, &[], &row)).unwrap();
    assert_near(pixel(&image, 0, 5), &[255, 255, 255, 128], 1);
}

#[test]
fn what_cannot_be_read_says_why() {
    let header = |size| png(size, (ColorType::Rgb, BitDepth::Eight), &[], &[]);
    let mut huge_jpeg = PLAIN_JPEG.to_vec();
    let frame = huge_jpeg.windows(2).position(|it| it == [0xff, 0xc0]).unwrap();
    huge_jpeg[frame + 5..][..4].fill(0xf0);
    for (bytes, cause) in [
        (&b""[..], "empty"),
        (b"GIF89a", "a GIF"),
        (b"RIFF\0\0\0\0WEBPVP8 ", "a WebP"),
        (b"BM\x36\0\0\0\0\0\0\0", "a BMP"),
        (b"<html>", "not a PNG or a JPEG"),
        (&INTERLACED_PNG[..60], "cut short"),
        (&PLAIN_JPEG[..40], "cut short"),
        (&PROGRESSIVE_JPEG[..PROGRESSIVE_JPEG.len() - 20], "cut short"),
        (&header((100_000, 100_000)), "100000 by 100000"),
        (&header((16_385, 1)), "scale it down"),
        (&header((8193, 8192)), "scale it down"),
        (&huge_jpeg, "61680 by 61680"),
    ] {
        let error = Image::decode(bytes).unwrap_err();
        assert!(error.contains(cause), "{error:?} should say {cause:?}");
    }
}

#[test]
fn a_damaged_file_never_panics() {
    let mut dice = Dice(7);
    for sample in [PLAIN_JPEG, PROGRESSIVE_JPEG, CMYK_JPEG, INTERLACED_PNG].repeat(200) {
        let mut bytes = sample.to_vec();
        bytes[(dice.share() * sample.len() as f32) as usize] ^= 1 << (dice.0 % 8);
        assert!(Image::decode(&bytes).ok().is_none_or(|image| image.is_sound()));
    }
}

#[test]
fn a_plain_picture_keeps_its_shape_and_shows_grey_where_it_is_clear() {
    let image = Image { width: 2, height: 1, rgba: [RED, [0; 4]].concat() };
    let recipe = Recipe::of_picture("images/flag", &image, 6.0);
    assert_eq!((recipe.side(), recipe.pictures()), (64, vec!["images/flag".to_owned()]));
    let top = &small_levels(&recipe, &BTreeMap::from([("images/flag".into(), image)]))[0];
    assert_near(&top.at(16, 50), &RED[..3], 8);
    assert_near(&top.at(48, 10), &[133, 133, 128], 8);
    let wide = Image { width: 1500, height: 1, rgba: vec![0; 6000] };
    assert_eq!(Recipe::of_picture("images/wide", &wide, 6.0).side(), 2048);
}

#[test]
fn a_badge_lies_in_the_middle_of_each_repeat() {
    let recipe = recipe(
        r##"(side: 64, layers: [
            (paint: ["#2828c8"]), (pattern: Picture(id: "badge", repeats: (2, 2), size: 0.5)),
        ])"##,
    );
    let badge = Image { width: 8, height: 8, rgba: RED.repeat(64) };
    let top = &small_levels(&recipe, &BTreeMap::from([("badge".into(), badge)]))[0];
    assert_near(&top.at(48, 16), &RED[..3], 4);
    assert_near(&top.at(32, 16), &BLUE[..3], 4);
}
