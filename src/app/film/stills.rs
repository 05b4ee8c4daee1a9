//! An export with no ffmpeg: a PNG for each frame, and a WAV.

use std::{
    fs::{self, File},
    io::{self, BufWriter},
    path::{Path, PathBuf},
};

use hound::{SampleFormat, WavSpec, WavWriter};

use super::{
    FilmError, Sink, Soundtrack, Take, Video,
    draft::{Draft, folder_of},
};

const USUAL_DIGITS: usize = 6;
const SOUND: &str = "sound.wav";

/// How frames are named: a number from 1, with text on each side.
pub(super) struct Pattern {
    folder: PathBuf,
    before: String,
    digits: usize,
    after: String,
    sound: String,
}

impl Pattern {
    pub(super) fn in_folder(folder: &Path) -> Self {
        let (before, after) = ("frame-".into(), ".png".into());
        Self { folder: folder.to_owned(), before, digits: USUAL_DIGITS, after, sound: SOUND.into() }
    }

    /// The number stands in place of `%04d` or `####`, or else before the extension.
    pub(super) fn like(file: &Path) -> Self {
        let stem = file.file_stem().unwrap_or_default().to_string_lossy();
        let printf = stem.split_once('%').and_then(|(before, rest)| {
            let (width, after) = rest.split_once('d')?;
            let digits = if width.is_empty() { 1 } else { width.parse::<u8>().ok()? };
            Some((before.to_owned(), usize::from(digits), after))
        });
        let hashes = stem.split_once('#').map(|(before, rest)| {
            let after = rest.trim_start_matches('#');
            (before.to_owned(), rest.len() - after.len() + 1, after)
        });
        let (before, digits, after) =
            printf.or(hashes).unwrap_or_else(|| (format!("{stem}-"), USUAL_DIGITS, ""));
        let sound = match before.trim_end_matches(['-', '_', ' ', '.']) {
            "" => SOUND.into(),
            name => format!("{name}.wav"),
        };
        let (folder, after) = (folder_of(file).to_owned(), format!("{after}.png"));
        Self { folder, before, digits, after, sound }
    }

    fn frame(&self, index: usize) -> String {
        format!("{}{:0digits$}{}", self.before, index + 1, self.after, digits = self.digits)
    }

    /// Frames of two exports must not mix, so any earlier one is in the way, whatever its number.
    pub(super) fn require_room(&self) -> Result<(), FilmError> {
        let is_ours = |name: &String| {
            let number =
                name.strip_prefix(&self.before).and_then(|it| it.strip_suffix(&self.after));
            *name == self.sound || number.is_some_and(|number| number.parse::<u64>().is_ok())
        };
        let files = fs::read_dir(&self.folder).into_iter().flatten().flatten();
        match files.filter_map(|file| file.file_name().into_string().ok()).filter(is_ours).min() {
            Some(name) => Err(FilmError::Refused(format!(
                "{} is already there; move the earlier export away, or choose another place",
                self.folder.join(name).display()
            ))),
            None => Ok(()),
        }
    }

    pub(super) fn folder(&self) -> &Path {
        &self.folder
    }
}

pub(super) struct Stills {
    pattern: Pattern,
    size: (u32, u32),
    frames: usize,
    /// Before the draft, so that it is closed before that is removed.
    sound: WavWriter<BufWriter<File>>,
    draft: Draft,
}

impl Stills {
    pub(super) fn start(video: &Video, pattern: Pattern) -> Result<Self, FilmError> {
        pattern.require_room()?;
        let draft = Draft::inside(&pattern.folder)?;
        let spec = WavSpec {
            channels: 2,
            sample_rate: Soundtrack::RATE_HZ,
            bits_per_sample: 16,
            sample_format: SampleFormat::Int,
        };
        let sound = WavWriter::create(draft.file(&pattern.sound), spec)
            .map_err(|error| draft.failure(io::Error::other(error)))?;
        Ok(Self { pattern, size: (video.width, video.height), frames: 0, sound, draft })
    }

    fn write_files(&mut self, take: &Take) -> io::Result<()> {
        for sample in take.sound.as_flattened() {
            let sample = (sample * f32::from(i16::MAX)).round() as i16;
            self.sound.write_sample(sample).map_err(io::Error::other)?;
        }
        // A window's alpha channel holds whatever blending left there.
        let rgb = Vec::from_iter(take.rgba.chunks_exact(4).flat_map(|it| [it[0], it[1], it[2]]));
        let mut png = Vec::new();
        let mut encoder = png::Encoder::new(&mut png, self.size.0, self.size.1);
        encoder.set_color(png::ColorType::Rgb);
        encoder.set_compression(png::Compression::Fast);
        encoder.write_header()?.write_image_data(&rgb)?;
        fs::write(self.draft.file(self.pattern.frame(self.frames)), png)
    }
}

impl Sink for Stills {
    fn write(&mut self, take: &Take) -> Result<(), FilmError> {
        self.write_files(take).map_err(|source| self.draft.failure(source))?;
        self.frames += 1;
        Ok(())
    }

    fn finish(self: Box<Self>, is_wanted: &dyn Fn() -> bool) -> Result<(), FilmError> {
        let Self { pattern, frames, sound, draft, .. } = *self;
        sound.finalize().map_err(|error| draft.failure(io::Error::other(error)))?;
        if !is_wanted() {
            return Err(FilmError::Cancelled);
        }
        pattern.require_room()?;
        let mut names =
            (0..frames).map(|index| pattern.frame(index)).chain([pattern.sound.clone()]);
        names.try_for_each(|name| draft.deliver(&name, &pattern.folder.join(&name)))
    }
}
