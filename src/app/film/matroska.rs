//! Raw picture and sound in one Matroska stream. A child process has only one standard input, and
//! this lets both reach ffmpeg through it, on any system, with no file between.

use std::io::{self, Write};

use super::{Soundtrack, Take, Video};

const EBML: u32 = 0x1a45_dfa3;
const DOC_TYPE: u32 = 0x4282;
const SEGMENT: u32 = 0x1853_8067;
const INFO: u32 = 0x1549_a966;
const TIMESTAMP_SCALE: u32 = 0x2a_d7b1;
const TRACKS: u32 = 0x1654_ae6b;
const TRACK_ENTRY: u32 = 0xae;
const TRACK_NUMBER: u32 = 0xd7;
const TRACK_TYPE: u32 = 0x83;
const CODEC_ID: u32 = 0x86;
const DEFAULT_DURATION: u32 = 0x23_e383;
const VIDEO: u32 = 0xe0;
const PIXEL_WIDTH: u32 = 0xb0;
const PIXEL_HEIGHT: u32 = 0xba;
const FOUR_CC: u32 = 0x2e_b524;
const AUDIO: u32 = 0xe1;
const SAMPLING_FREQUENCY: u32 = 0xb5;
const CHANNELS: u32 = 0x9f;
const BIT_DEPTH: u32 = 0x6264;
const CLUSTER: u32 = 0x1f43_b675;
const TIMESTAMP: u32 = 0xe7;
const SIMPLE_BLOCK: u32 = 0xa3;

const UNKNOWN_SIZE: u64 = (1 << 56) - 1;
/// Each is both a track's number and its type.
const PICTURE: u8 = 1;
const SOUND: u8 = 2;
const NS_PER_STAMP: u64 = 1000;
const NS_PER_S: u64 = 1_000_000_000;

pub(super) fn write_header(out: &mut impl Write, video: &Video) -> io::Result<()> {
    let track = |kind: u8, codec: &str, rest: &[Vec<u8>]| {
        let kinds = [number(TRACK_NUMBER, kind.into()), number(TRACK_TYPE, kind.into())];
        let codec = element(CODEC_ID, codec.as_bytes());
        element(TRACK_ENTRY, &[kinds.concat(), codec, rest.concat()].concat())
    };
    let picture = [
        number(PIXEL_WIDTH, video.width.into()),
        number(PIXEL_HEIGHT, video.height.into()),
        element(FOUR_CC, b"RGBA"),
    ];
    let sound = [
        element(SAMPLING_FREQUENCY, &f64::from(Soundtrack::RATE_HZ).to_be_bytes()),
        number(CHANNELS, 2),
        number(BIT_DEPTH, 32),
    ];
    let duration = number(DEFAULT_DURATION, NS_PER_S / u64::from(video.fps));
    let tracks = [
        track(PICTURE, "V_UNCOMPRESSED", &[duration, element(VIDEO, &picture.concat())]),
        track(SOUND, "A_PCM/FLOAT/IEEE", &[element(AUDIO, &sound.concat())]),
    ];
    let header = [
        element(EBML, &element(DOC_TYPE, b"matroska")),
        head(SEGMENT, UNKNOWN_SIZE),
        element(INFO, &number(TIMESTAMP_SCALE, NS_PER_STAMP)),
        element(TRACKS, &tracks.concat()),
    ];
    out.write_all(&header.concat())
}

pub(super) fn write_take(
    out: &mut impl Write,
    take: &Take,
    index: u64,
    fps: u32,
) -> io::Result<()> {
    // The track, no offset from the cluster's time, and the mark of a key frame.
    let block_head = |track: u8, bytes: usize| {
        [head(SIMPLE_BLOCK, bytes as u64 + 4), vec![0x80 | track, 0, 0, 0x80]].concat()
    };
    let mut lead = number(TIMESTAMP, index * (NS_PER_S / NS_PER_STAMP) / u64::from(fps));
    if !take.sound.is_empty() {
        lead.extend(block_head(SOUND, size_of_val(&*take.sound)));
        lead.extend(take.sound.as_flattened().iter().flat_map(|sample| sample.to_le_bytes()));
    }
    lead.extend(block_head(PICTURE, take.rgba.len()));
    out.write_all(&[head(CLUSTER, (lead.len() + take.rgba.len()) as u64), lead].concat())?;
    out.write_all(&take.rgba)
}

/// An id, and a size in its longest form.
fn head(id: u32, size: u64) -> Vec<u8> {
    let id = id.to_be_bytes().into_iter().skip_while(|&byte| byte == 0);
    id.chain((1 << 56 | size).to_be_bytes()).collect()
}

fn element(id: u32, contents: &[u8]) -> Vec<u8> {
    [&head(id, contents.len() as u64), contents].concat()
}

fn number(id: u32, value: u64) -> Vec<u8> {
    element(id, &value.to_be_bytes())
}
