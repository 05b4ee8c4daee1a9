//! Turns a file into text, and a fault in that text into a message that points at it.

use std::{fs::File, io::Read, path::Path};

use serde::{Deserialize, Serialize, de::DeserializeOwned};

use crate::{explain::explain, locate};

pub const MAX_FILE_BYTES: u64 = 4 << 20;
/// Three bytes of text can stand for hundreds in memory, and a list is checked only once it is
/// read. The fullest map has about 200,000.
const MOST_COMMAS: usize = 250_000;
/// Of each end of a cause. It may quote its file, in which one word can be megabytes long.
const KEPT_CAUSE_BYTES: usize = 400;

/// Why a file was refused.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error, Serialize, Deserialize)]
#[error("{file}{}: {cause}", .line.map(|line| format!(", line {line}")).unwrap_or_default())]
pub struct FileError {
    pub file: String,
    pub line: Option<usize>,
    pub cause: String,
}

impl FileError {
    /// The middle of a very long cause is left out.
    pub fn new(file: impl Into<String>, line: Option<usize>, mut cause: String) -> Self {
        if cause.len() > 2 * KEPT_CAUSE_BYTES {
            let head = cause.floor_char_boundary(KEPT_CAUSE_BYTES);
            let tail = cause.ceil_char_boundary(cause.len() - KEPT_CAUSE_BYTES);
            cause = format!("{}…{}", &cause[..head], &cause[tail..]);
        }
        Self { file: file.into(), line, cause }
    }
}

/// The text of an authored file, and the name to blame it by.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Source {
    name: String,
    text: String,
}

impl Source {
    pub fn new(name: impl Into<String>, text: &str) -> Self {
        let text = text.trim_start_matches('\u{feff}');
        Self { name: name.into(), text: text.replace("\r\n", "\n").replace('\r', "\n") }
    }

    pub fn read(path: &Path) -> Result<Self, FileError> {
        let name = path.display().to_string();
        let refuse = |cause: String| FileError::new(&name, None, cause);
        if path.is_dir() {
            return Err(refuse("this is a folder; name a file inside it".into()));
        }
        let mut bytes = Vec::new();
        File::open(path)
            .and_then(|file| file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes))
            .map_err(|error| refuse(format!("cannot be read: {error}")))?;
        Self::decode(name, &bytes)
    }

    /// A file's bytes, in whatever encoding its editor chose.
    pub fn decode(name: impl Into<String>, bytes: &[u8]) -> Result<Self, FileError> {
        let name = name.into();
        let refuse = |cause: String| FileError::new(&name, None, cause);
        if bytes.len() as u64 > MAX_FILE_BYTES {
            let limit = MAX_FILE_BYTES >> 20;
            return Err(refuse(format!("is larger than the limit of {limit} MiB")));
        }
        match decode_text(bytes) {
            Some(text) => Ok(Self::new(name, &text)),
            None => Err(refuse("is not a text file; save it as UTF-8".into())),
        }
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// Blames the value at `path`, written as in `props[3].at`.
    pub fn fault(&self, path: &str, cause: impl std::fmt::Display) -> FileError {
        let line = locate::line_of(&self.text, path);
        FileError::new(&self.name, Some(line), format!("`{path}` {cause}"))
    }

    /// Reads it as RON.
    pub fn parse<T: DeserializeOwned>(&self) -> Result<T, FileError> {
        if let Some((offset, _)) = self.text.match_indices(',').nth(MOST_COMMAS) {
            let line = self.text[..offset].matches('\n').count() + 1;
            let cause = format!("the file has more than {MOST_COMMAS} commas; shorten its lists");
            return Err(FileError::new(&self.name, Some(line), cause));
        }
        let options = ron::Options::default()
            .with_default_extension(ron::extensions::Extensions::IMPLICIT_SOME);
        // The parser wants a line comment to end with a newline, even on the last line.
        let text = format!("{}\n", self.text);
        options.from_str(&text).map_err(|error| {
            let (line, cause) = explain(&text, &error);
            FileError::new(&self.name, Some(line), cause)
        })
    }
}

/// Reads UTF-8, UTF-16 or Windows-1252, as editors save them. `None` means that it is not text.
fn decode_text(bytes: &[u8]) -> Option<String> {
    let marked = encoding_rs::Encoding::for_bom(bytes).map(|(encoding, _)| encoding);
    let encoding = marked.unwrap_or(match bytes {
        [0, 1..=255, ..] => encoding_rs::UTF_16BE,
        [1..=255, 0, ..] => encoding_rs::UTF_16LE,
        _ if str::from_utf8(bytes).is_ok() => encoding_rs::UTF_8,
        _ => encoding_rs::WINDOWS_1252,
    });
    let (text, _) = encoding.decode_with_bom_removal(bytes);
    // Old DOS tools end a file with Ctrl-Z, and text pasted from a page brings no-break spaces.
    let text = text.trim_end_matches('\u{1a}').replace('\u{a0}', " ");
    (!text.contains('\0')).then_some(text)
}
