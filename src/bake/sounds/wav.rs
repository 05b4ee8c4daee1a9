//! A user's own recording as a sound.
//!
//! `hound` decodes the samples. The chunks are walked here, because it refuses much that recorders
//! write: chunks of odd length, longer format chunks, and lengths that were never filled in.

use content::baked::Sound;
use hound::{Sample, SampleFormat};

use super::signal::{halve_rate, quantise};

const LONGEST_S: usize = 120;
/// A higher rate is halved until it is no higher than this.
const HIGHEST_KEPT_HZ: u32 = 48_000;
/// Floats may go over full scale, but one wild value must not make the rest inaudible.
const WILDEST: f32 = 4.0;

const INTEGERS: u16 = 1;
const FLOATS: u16 = 3;
const EXTENSIBLE: u16 = 0xfffe;

const ADVICE: &str = "export it as a WAV of 16-bit PCM";
const NO_SOUND: &str = "is a WAV file with no sound in it";

/// Mixes it down to one channel and keeps its level. An error reads on from the file's name.
pub(crate) fn import_wav(bytes: &[u8]) -> Result<Sound, String> {
    let (format, data) = chunks(body(bytes)?)?;
    let format = Format::read(format)?;
    let frames = data.chunks_exact(format.channels * format.width);
    if frames.len() == 0 {
        return Err(NO_SOUND.into());
    }
    if frames.len() > LONGEST_S * format.rate_hz as usize {
        let length_s = frames.len().div_ceil(format.rate_hz as usize);
        return Err(format!("lasts {length_s} seconds; a sound may last up to {LONGEST_S}"));
    }
    let mix_down = |frame: &[u8]| {
        let samples = frame.chunks_exact(format.width).map(|sample| format.decode(sample));
        samples.sum::<f32>() / format.channels as f32
    };
    let (mut signal, mut rate_hz) = (frames.map(mix_down).collect::<Vec<_>>(), format.rate_hz);
    while rate_hz > HIGHEST_KEPT_HZ {
        (signal, rate_hz) = (halve_rate(&signal, true), rate_hz / 2);
    }
    Ok(quantise(&[signal], rate_hz, 1.0))
}

/// What follows the file's header.
fn body(bytes: &[u8]) -> Result<&[u8], String> {
    let other = match bytes {
        [] => return Err("is empty".into()),
        [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'A', b'V', b'E', body @ ..]
        | [b'R', b'F', b'6', b'4', _, _, _, _, b'W', b'A', b'V', b'E', body @ ..] => {
            return Ok(body);
        }
        [b'I', b'D', b'3', ..] | [0xff, 0xe0..=0xfb, ..] => "an MP3",
        [b'O', b'g', b'g', b'S', ..] => "an Ogg",
        [b'f', b'L', b'a', b'C', ..] => "a FLAC",
        [b'F', b'O', b'R', b'M', ..] => "an AIFF",
        [_, _, _, _, b'f', b't', b'y', b'p', ..] => "an MP4",
        [b'R', b'I', b'F', b'X', ..] => return Err(format!("is a big-endian WAV; {ADVICE}")),
        _ => return Err(format!("is not a WAV file; {ADVICE}")),
    };
    Err(format!("is {other} file, whatever its name says; {ADVICE}"))
}

/// The format chunk and the data chunk.
fn chunks(mut rest: &[u8]) -> Result<(&[u8], &[u8]), String> {
    let (mut format, mut data) = (None, None);
    while let Some((&[name @ .., a, b, c, d], after)) = rest.split_first_chunk::<8>() {
        let stated = u32::from_le_bytes([a, b, c, d]) as usize;
        // A recorder that streams cannot go back to fill in the length.
        let is_unstated = &name == b"data" && stated == 0 && !after.starts_with(b"LIST");
        let length = if is_unstated { after.len() } else { stated.min(after.len()) };
        match &name {
            b"fmt " => format = format.or(Some(&after[..length])),
            b"data" => data = data.or(Some(&after[..length])),
            _ => {}
        }
        rest = &after[length..];
        // A chunk of odd length should be padded, and not every program does it.
        if length % 2 == 1 {
            rest = rest.strip_prefix(&[0]).unwrap_or(rest);
        }
    }
    Ok((format.ok_or_else(damaged)?, data.ok_or(NO_SOUND)?))
}

fn damaged() -> String {
    format!("is a damaged WAV file, which does not say what its samples are; {ADVICE}")
}

struct Format {
    encoding: u16,
    channels: usize,
    rate_hz: u32,
    /// The bytes in one sample. One with fewer bits than that fills the highest.
    width: usize,
}

impl Format {
    fn read(chunk: &[u8]) -> Result<Self, String> {
        let word = |at: usize| match chunk.get(at..at + 2) {
            Some(&[low, high]) => Ok(u16::from_le_bytes([low, high])),
            _ => Err(damaged()),
        };
        let encoding = if word(0)? == EXTENSIBLE { word(24)? } else { word(0)? };
        if ![INTEGERS, FLOATS].contains(&encoding) {
            return Err(format!("is a compressed WAV file; {ADVICE}"));
        }
        let channels = usize::from(word(2)?);
        let rate_hz = u32::from(word(4)?) | u32::from(word(6)?) << 16;
        let width = usize::from(word(12)?).checked_div(channels).ok_or_else(damaged)?;
        if !matches!((encoding, width), (INTEGERS, 1..=4) | (FLOATS, 4 | 8)) {
            return Err(format!("has samples of {} bits; {ADVICE}", width * 8));
        }
        if !(1000..=384_000).contains(&rate_hz) {
            return Err(format!(
                "has {rate_hz} samples a second; it must have from 1000 to 384000"
            ));
        }
        Ok(Self { encoding, channels, rate_hz, width })
    }

    fn decode(&self, mut bytes: &[u8]) -> f32 {
        let (width, bits) = (self.width as u16, 8 * self.width as u16);
        let value = match (self.encoding, bytes.try_into()) {
            (FLOATS, Ok(double)) => Ok(f64::from_le_bytes(double) as f32),
            (FLOATS, _) => f32::read(&mut bytes, SampleFormat::Float, width, bits),
            _ => i32::read(&mut bytes, SampleFormat::Int, width, bits)
                .map(|value| value as f32 / (1_u32 << (bits - 1)) as f32),
        };
        value.ok().filter(|value| value.is_finite()).unwrap_or(0.0).clamp(-WILDEST, WILDEST)
    }
}
