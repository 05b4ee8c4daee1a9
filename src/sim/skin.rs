//! What a player's tank is painted with. The rules only carry its name from peer to peer.

use std::fmt;

use content::baked::Blob;
use serde::{Deserialize, Serialize};

/// One of the game's own skins by name, or a player's own by the hash of its bundle.
///
/// It is within its limits however it was made, and that includes decoding it.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "Unchecked", into = "Unchecked")]
pub struct Skin(Checked);

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
enum Checked {
    /// UTF-8, padded with zeros.
    Named([u8; Skin::MOST_NAME_BYTES]),
    Bundled(Blob),
}

#[derive(Serialize, Deserialize)]
enum Unchecked {
    Named(String),
    Bundled(Blob),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum SkinError {
    #[error("a skin's name must be one line of 1 to {} bytes", Skin::MOST_NAME_BYTES)]
    Name,
    #[error("the skin takes {0} bytes, and must take 1 to {most}", most = Skin::MOST_BUNDLE_BYTES)]
    Size(u64),
}

impl Skin {
    pub const MOST_NAME_BYTES: usize = 40;
    pub const MOST_BUNDLE_BYTES: u64 = 4 << 20;

    /// One that others are expected to have, such as `woodland`.
    pub fn named(name: &str) -> Result<Self, SkinError> {
        if !(1..=Self::MOST_NAME_BYTES).contains(&name.len()) || name.contains(char::is_control) {
            return Err(SkinError::Name);
        }
        let mut padded = [0; Self::MOST_NAME_BYTES];
        padded[..name.len()].copy_from_slice(name.as_bytes());
        Ok(Self(Checked::Named(padded)))
    }

    /// One that others must fetch.
    pub fn bundled(bundle: Blob) -> Result<Self, SkinError> {
        match bundle.bytes {
            1..=Self::MOST_BUNDLE_BYTES => Ok(Self(Checked::Bundled(bundle))),
            bytes => Err(SkinError::Size(bytes)),
        }
    }

    /// A skin has either this or a [bundle](Self::bundle). It is another player's text, so look it up
    /// and never make a path of it.
    pub fn name(&self) -> Option<&str> {
        let Checked::Named(padded) = &self.0 else { return None };
        Some(str::from_utf8(padded).ok()?.trim_end_matches('\0'))
    }

    pub fn bundle(&self) -> Option<Blob> {
        if let Checked::Bundled(bundle) = self.0 { Some(bundle) } else { None }
    }
}

/// Its name, or its bundle's hash.
impl fmt::Display for Skin {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self.bundle() {
            Some(bundle) => write!(out, "{}", bundle.digest),
            None => out.write_str(self.name().unwrap_or_default()),
        }
    }
}

impl fmt::Debug for Skin {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "Skin({self})")
    }
}

impl TryFrom<Unchecked> for Skin {
    type Error = SkinError;

    fn try_from(skin: Unchecked) -> Result<Self, SkinError> {
        match skin {
            Unchecked::Named(name) => Self::named(&name),
            Unchecked::Bundled(bundle) => Self::bundled(bundle),
        }
    }
}

impl From<Skin> for Unchecked {
    fn from(skin: Skin) -> Self {
        match skin.bundle() {
            Some(bundle) => Self::Bundled(bundle),
            None => Self::Named(skin.name().unwrap_or_default().into()),
        }
    }
}
