//! The lock that processes take turns at, and the order of use that they keep in its file.

use std::{
    fs::{File, TryLockError},
    io::{self, Read, Seek, Write},
    path::Path,
    thread,
    time::{Duration, Instant},
};

use super::{CacheError, name::SliceName};

/// It is never deleted, or two processes could each lock a file of this name.
const FILE_NAME: &str = "slices.lock";
const RETRY_AFTER: Duration = Duration::from_millis(1);
/// Enough for the names of 40,000 slices.
const MOST_ORDER_BYTES: u64 = 1 << 20;

/// The right to change the folder. It ends when dropped, or with the process.
pub(super) struct FolderLock(File);

impl FolderLock {
    /// Gives up after `patience`, since the holder may be suspended.
    pub(super) fn take(folder: &Path, patience: Duration) -> Result<Self, CacheError> {
        let path = folder.join(FILE_NAME);
        let file = File::options().read(true).write(true).create(true).truncate(false).open(&path);
        let file = file.map_err(CacheError::at(&path))?;
        let deadline = Instant::now() + patience;
        loop {
            match file.try_lock() {
                Ok(()) => return Ok(Self(file)),
                Err(TryLockError::Error(cause)) => return Err(CacheError::Disk { path, cause }),
                Err(TryLockError::WouldBlock) if Instant::now() >= deadline => {
                    return Err(CacheError::Busy { folder: folder.to_owned() });
                }
                Err(TryLockError::WouldBlock) => thread::sleep(RETRY_AFTER),
            }
        }
    }

    /// Least recently used first. It is only a hint, so lines that make no sense are passed over.
    pub(super) fn read_order(&self) -> Vec<SliceName> {
        let mut bytes = Vec::new();
        let _ = (&self.0).take(MOST_ORDER_BYTES).read_to_end(&mut bytes);
        String::from_utf8_lossy(&bytes).lines().filter_map(SliceName::parse).collect()
    }

    pub(super) fn write_order(&self, order: &[SliceName]) -> io::Result<()> {
        let text: String = order.iter().map(|name| format!("{name}\n")).collect();
        let mut file = &self.0;
        file.rewind()?;
        file.write_all(text.as_bytes())?;
        file.set_len(text.len() as u64)
    }
}

impl Drop for FolderLock {
    fn drop(&mut self) {
        // Closing is not enough while a child that is being spawned holds a copy of the handle.
        let _ = self.0.unlock();
    }
}
