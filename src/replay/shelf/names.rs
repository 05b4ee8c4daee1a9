//! File names that every system accepts, and the seal that marks one as automatic.

use std::path::Path;

/// Of a replay file, without the dot.
pub const EXTENSION: &str = "hdreplay";
/// With its notes' ending, a name still fits in the 255 bytes that file systems allow.
const MOST_BYTES: usize = 160;
const FORBIDDEN: &str = r#"<>:"/\|?*"#;

/// The nearest thing to `text` that is a file's name on Windows, macOS and Linux alike.
pub fn safe_name(text: &str) -> String {
    let allowed = text.chars().map(|letter| if is_forbidden(letter) { '_' } else { letter });
    let allowed = String::from_iter(allowed);
    let name = trimmed(&allowed[..allowed.floor_char_boundary(MOST_BYTES)]);
    if name.is_empty() || is_device(name) { format!("_{name}") } else { name.to_owned() }
}

/// A name that a person typed, without its extension, or why it will not do.
pub(super) fn typed_name(text: &str) -> Result<&str, String> {
    let name = text.trim();
    let name = match name.rsplit_once('.') {
        Some((stem, ending)) if ending.eq_ignore_ascii_case(EXTENSION) => stem,
        _ => name,
    };
    if let Some(letter) = name.chars().find(|&letter| is_forbidden(letter)) {
        let shown = if letter.is_ascii_graphic() { letter.into() } else { format!("{letter:?}") };
        return Err(format!("a name cannot contain {shown}"));
    }
    match name {
        "" => Err("a name cannot be empty".into()),
        _ if name.len() > MOST_BYTES => Err(format!("a name has at most {MOST_BYTES} bytes")),
        _ if trimmed(name) != name => Err("a name cannot start or end with a dot".into()),
        _ if is_device(name) => Err(format!("Windows keeps the name {name} for itself")),
        _ => Ok(name),
    }
}

fn is_forbidden(letter: char) -> bool {
    // Marks that turn the writing round can make a name seem to end in another extension.
    let turns_writing = matches!(letter, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    letter.is_control() || turns_writing || FORBIDDEN.contains(letter)
}

/// Windows drops a last dot or space, and a first dot hides a file elsewhere.
fn trimmed(name: &str) -> &str {
    name.trim_matches(|letter: char| letter == '.' || letter.is_whitespace())
}

fn is_device(name: &str) -> bool {
    let first = name.split('.').next().unwrap_or(name).trim_end().to_ascii_uppercase();
    let port = first.strip_prefix("COM").or(first.strip_prefix("LPT"));
    ["CON", "PRN", "AUX", "NUL", "CONIN$", "CONOUT$"].contains(&&*first)
        || port.is_some_and(|port| port.chars().count() == 1 && port.chars().all(char::is_numeric))
}

/// Ends an automatic name with a checksum of itself and its folder. A file that has been renamed in
/// any way, or copied in from a friend, no longer fits its seal, and so is never pruned.
pub(super) struct Seal(crc32fast::Hasher);

impl Seal {
    pub(super) fn of(folder: &Path) -> Self {
        let mut hasher = crc32fast::Hasher::new();
        let folder = folder.canonicalize().unwrap_or_else(|_| folder.to_owned());
        hasher.update(folder.as_os_str().as_encoded_bytes());
        Self(hasher)
    }

    pub(super) fn put_on(&self, name: &str) -> String {
        let mut hasher = self.0.clone();
        hasher.update(name.as_bytes());
        format!("{name} ~{:05x}", hasher.finalize() >> 12)
    }

    /// The name without its seal, if it has one that fits.
    pub(super) fn take_off<'a>(&self, sealed: &'a str) -> Option<&'a str> {
        sealed.rsplit_once(" ~").map(|(name, _)| name).filter(|name| self.put_on(name) == sealed)
    }
}
