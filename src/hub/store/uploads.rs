//! Parts that players have sent, in a scratch folder, and how much room each may still take.

use std::{
    collections::HashMap,
    io::{self, Write},
    net::IpAddr,
    path::PathBuf,
    sync::Mutex,
};

use content::baked::Digest;
use sha2::{Digest as _, Sha256};
use tempfile::{NamedTempFile, TempDir};

use crate::{Limits, lock, reply::Refusal};

/// What a part counts as at least, which bounds the number of files as well.
const LEAST_CHARGE_BYTES: u64 = 64 << 10;

pub(crate) struct Uploads {
    limits: Limits,
    /// Uploads under way included.
    charged_bytes: Mutex<HashMap<IpAddr, u64>>,
    /// Made when it is first needed.
    folder: Mutex<Option<TempDir>>,
}

impl Uploads {
    pub(super) fn new(limits: Limits) -> Self {
        Self { limits, charged_bytes: Mutex::default(), folder: Mutex::default() }
    }

    pub(crate) fn folder(&self) -> io::Result<PathBuf> {
        let mut slot = lock(&self.folder);
        let folder = slot.take().map_or_else(|| TempDir::with_prefix("hulldown-uploads-"), Ok)?;
        Ok(slot.insert(folder).path().to_owned())
    }

    pub(super) fn file(&self, digest: Digest) -> Option<PathBuf> {
        Some(lock(&self.folder).as_ref()?.path().join(digest.to_string()))
    }

    /// `announced_bytes` lets too large a part be refused before it is sent.
    pub(crate) fn begin(&self, from: IpAddr, announced_bytes: u64) -> Result<Upload<'_>, Refusal> {
        let mut room = Room { uploads: self, from, bytes: 0 };
        room.grow_to(announced_bytes)?;
        let folder = self.folder()?;
        // Something may have tidied the system's temporary files.
        std::fs::create_dir_all(&folder)?;
        let file = NamedTempFile::new_in(&folder)?;
        Ok(Upload { room, folder, file, hasher: Sha256::new(), received_bytes: 0 })
    }
}

/// A part on its way in. Dropping it leaves nothing behind.
pub(crate) struct Upload<'a> {
    room: Room<'a>,
    folder: PathBuf,
    file: NamedTempFile,
    hasher: Sha256,
    received_bytes: u64,
}

impl Upload<'_> {
    pub(crate) fn add(&mut self, piece: &[u8]) -> Result<(), Refusal> {
        self.received_bytes += piece.len() as u64;
        self.room.grow_to(self.received_bytes)?;
        self.hasher.update(piece);
        Ok(self.file.write_all(piece)?)
    }

    pub(crate) fn finish(mut self, digest: Digest) -> Result<(), Refusal> {
        let name = format!("{:x}", self.hasher.finalize());
        if name != digest.to_string() {
            return Err(Refusal::WrongHash);
        }
        let path = self.folder.join(name);
        if !path.exists() {
            self.file.persist(path).map_err(|failure| failure.error)?;
            self.room.keep();
        }
        Ok(())
    }
}

/// Bytes charged to an address, and given back when this is dropped.
struct Room<'a> {
    uploads: &'a Uploads,
    from: IpAddr,
    bytes: u64,
}

impl Room<'_> {
    fn grow_to(&mut self, part_bytes: u64) -> Result<(), Refusal> {
        let limits = self.uploads.limits;
        if part_bytes > limits.upload_part_bytes {
            return Err(Refusal::TooLarge { what: "a part", most_bytes: limits.upload_part_bytes });
        }
        let more = part_bytes.max(LEAST_CHARGE_BYTES).saturating_sub(self.bytes);
        let charged = &mut lock(&self.uploads.charged_bytes);
        let all: u64 = charged.values().sum();
        let own = charged.entry(self.from).or_default();
        if all + more > limits.upload_bytes || *own + more > limits.upload_bytes_per_address {
            return Err(Refusal::NoRoom);
        }
        *own += more;
        self.bytes += more;
        Ok(())
    }

    fn keep(&mut self) {
        self.bytes = 0;
    }
}

impl Drop for Room<'_> {
    fn drop(&mut self) {
        if let Some(own) = lock(&self.uploads.charged_bytes).get_mut(&self.from) {
            *own -= self.bytes;
        }
    }
}
