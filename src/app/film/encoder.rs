//! Takes frames from the window and writes them on a thread of its own.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, AtomicUsize, Ordering},
        mpsc::{Receiver, SyncSender, sync_channel},
    },
    thread::{self, JoinHandle},
};

use super::{
    FilmError, Sink, Take, Video,
    draft::{Draft, folder_of},
    ffmpeg::{Ffmpeg, Process},
    stills::Stills,
    video::Target,
};

/// Frames that may wait in memory, at 8 MB each in 1080p.
const QUEUED_FRAMES: usize = 4;

#[derive(Default)]
struct Shared {
    written: AtomicUsize,
    is_cancelled: AtomicBool,
}

/// Dropping it cancels. Nothing is at the destination until the last frame is written, and a file
/// that was there stays until then.
pub struct Encoder {
    bytes_per_frame: usize,
    frames: usize,
    pushed: usize,
    queue: Option<SyncSender<Take>>,
    shared: Arc<Shared>,
    ffmpeg: Option<Process>,
    worker: Option<JoinHandle<Result<(), FilmError>>>,
}

impl Encoder {
    /// Finds what would stop an export from starting, and leaves nothing behind.
    pub fn check(video: &Video) -> Result<(), FilmError> {
        match video.target()? {
            Target::File(_) => video.find_ffmpeg().and(Draft::inside(folder_of(&video.out))),
            Target::Stills(pattern) => pattern.require_room().and(Draft::inside(pattern.folder())),
        }
        .map(drop)
    }

    /// It finishes by itself once it has been given this many frames.
    pub fn start(video: &Video, frames: usize) -> Result<Self, FilmError> {
        let (ffmpeg, sink): (_, Box<dyn Sink>) = match video.target()? {
            Target::File(extension) => {
                let ffmpeg = Ffmpeg::start(video, extension)?;
                (Some(ffmpeg.process.clone()), Box::new(ffmpeg))
            }
            Target::Stills(pattern) => (None, Box::new(Stills::start(video, pattern)?)),
        };
        let ((queue, takes), shared) = (sync_channel(QUEUED_FRAMES), Arc::<Shared>::default());
        let progress = shared.clone();
        let work = move || write_all(sink, &takes, frames, &progress);
        let worker = thread::Builder::new().name("export".into()).spawn(work);
        Ok(Self {
            bytes_per_frame: video.bytes_per_frame(),
            frames,
            pushed: 0,
            queue: Some(queue),
            shared,
            ffmpeg,
            worker: Some(worker.map_err(FilmError::NoThread)?),
        })
    }

    /// Whether [`Self::push`] would return at once.
    pub fn has_room(&self) -> bool {
        self.pushed - self.written() < QUEUED_FRAMES || self.is_finished()
    }

    /// The next frame, as sRGB rows from the top with no padding, and its sound. It waits for room.
    pub fn push(&mut self, rgba: Vec<u8>, sound: Vec<[f32; 2]>) -> Result<(), FilmError> {
        if rgba.len() != self.bytes_per_frame || self.pushed == self.frames {
            return Err(FilmError::Refused(format!(
                "frame {} has {} bytes, in a video of {} frames of {}",
                self.pushed + 1,
                rgba.len(),
                self.frames,
                self.bytes_per_frame
            )));
        }
        self.pushed += 1;
        match self.queue.as_ref().map(|queue| queue.send(Take { rgba, sound })) {
            Some(Ok(())) => Ok(()),
            _ => self.join(),
        }
    }

    pub fn written(&self) -> usize {
        self.shared.written.load(Ordering::Relaxed)
    }

    /// Whether [`Self::finish`] would return at once, with success or not.
    pub fn is_finished(&self) -> bool {
        self.worker.as_ref().is_none_or(JoinHandle::is_finished)
    }

    /// Waits until the export is at its destination. With frames still to come, it is a cancel.
    pub fn finish(mut self) -> Result<(), FilmError> {
        self.join()
    }

    fn join(&mut self) -> Result<(), FilmError> {
        self.queue = None;
        let outcome = self.worker.take().and_then(|worker| worker.join().ok());
        outcome.unwrap_or(Err(FilmError::Cancelled))
    }
}

impl Drop for Encoder {
    fn drop(&mut self) {
        self.shared.is_cancelled.store(true, Ordering::Relaxed);
        self.ffmpeg.iter().for_each(Process::stop);
        let _ = self.join();
    }
}

fn write_all(
    mut sink: Box<dyn Sink>,
    takes: &Receiver<Take>,
    frames: usize,
    shared: &Shared,
) -> Result<(), FilmError> {
    let is_wanted = || !shared.is_cancelled.load(Ordering::Relaxed);
    for _ in 0..frames {
        let take = takes.recv().ok().filter(|_| is_wanted());
        sink.write(&take.ok_or(FilmError::Cancelled)?)?;
        shared.written.fetch_add(1, Ordering::Relaxed);
    }
    sink.finish(&is_wanted)
}
