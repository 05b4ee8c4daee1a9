//! Runs ffmpeg, and pipes an export to it.

use std::{
    io::{self, BufRead, BufReader},
    path::{Path, PathBuf},
    process::{Child, ChildStderr, ChildStdin, Command, Stdio},
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    thread::{self, JoinHandle},
};

use super::{
    FilmError, Sink, Take, Video,
    draft::{Draft, folder_of},
    matroska,
};

/// Browsers slow a faster one to a crawl.
pub(super) const MOST_GIF_FPS: u32 = 50;
/// The first lines have the cause, and the rest its consequences.
const QUOTED_LINES: usize = 6;
/// 16 Mbit/s in 1080p at 60 frames a second.
const PIXELS_PER_BIT: u64 = 8;

/// Shared, so that a cancel can end it while its thread is stuck in a write.
#[derive(Clone)]
pub(super) struct Process(Arc<Mutex<Child>>);

impl Process {
    fn child(&self) -> MutexGuard<'_, Child> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn stop(&self) {
        let mut child = self.child();
        let _ = child.kill().and_then(|()| child.wait());
    }
}

pub(super) struct Ffmpeg {
    pub process: Process,
    video: Video,
    input: Option<ChildStdin>,
    complaint: Option<JoinHandle<String>>,
    frames: u64,
    name: String,
    draft: Draft,
}

pub(super) fn find(program: &Path) -> Result<(), FilmError> {
    let mut command = command(program);
    command.arg("-version").stdin(Stdio::null()).stderr(Stdio::null());
    command.status().map(drop).map_err(|source| not_started(program, source))
}

fn command(program: &Path) -> Command {
    let mut command = Command::new(program);
    command.stdout(Stdio::null());
    // Or a console would open over the game.
    #[cfg(windows)]
    std::os::windows::process::CommandExt::creation_flags(&mut command, 0x0800_0000);
    command
}

fn not_started(program: &Path, source: io::Error) -> FilmError {
    let remedy = match std::env::consts::OS {
        "windows" => "`winget install ffmpeg`",
        "macos" => "`brew install ffmpeg`",
        _ => "your package manager, as in `sudo apt install ffmpeg`",
    };
    FilmError::NoFfmpeg { program: PathBuf::from(program), source, remedy }
}

/// The codecs are the container's usual ones, so that a build of ffmpeg that lacks one uses another.
fn options(extension: &str, video: &Video) -> String {
    // Players assume these colours of a large video, and ffmpeg older ones unless it is told.
    const COLOUR: &str = "-vf scale=out_color_matrix=bt709:out_range=tv,format=yuv420p \
        -colorspace bt709 -color_primaries bt709 -color_trc bt709";
    // A window's alpha channel holds whatever blending left there, and a GIF would show it as holes.
    const GIF: &str = "-an -filter_complex \
        format=rgb24,split[a][b];[a]palettegen[p];[b][p]paletteuse=dither=bayer";
    // x264 goes by `-crf`. Those that stand in for it go by the rate, which is otherwise 200 kbit/s.
    let pixels_s = u64::from(video.width) * u64::from(video.height) * u64::from(video.fps);
    let bits_s = (pixels_s / PIXELS_PER_BIT).clamp(200_000, 200_000_000);
    let quality = format!("-crf 18 -preset fast -b:v {bits_s} -b:a 192k");
    match extension {
        "gif" => GIF.into(),
        "webm" => format!("{COLOUR} -crf 28 -b:v 0 -cpu-used 4 -b:a 160k"),
        "mkv" => format!("{COLOUR} {quality}"),
        _ => format!("{COLOUR} {quality} -movflags +faststart"),
    }
}

impl Ffmpeg {
    pub(super) fn start(video: &Video, extension: &str) -> Result<Self, FilmError> {
        let (draft, name) = (Draft::inside(folder_of(&video.out))?, format!("video.{extension}"));
        // Without this, a colon in the path would name a protocol.
        let mut file = std::ffi::OsString::from("file:");
        file.push(draft.file(&name));
        let mut child = command(&video.ffmpeg)
            // Without `-xerror`, it reports success though the disk filled before the file's end.
            .args("-hide_banner -loglevel error -xerror -f matroska -i pipe:0".split(' '))
            .args(options(extension, video).split_whitespace())
            .args(["-r", &video.fps.to_string(), "-y"])
            .arg(file)
            .stdin(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .map_err(|source| not_started(&video.ffmpeg, source))?;
        let (input, errors) = (child.stdin.take(), child.stderr.take());
        let process = Process(Arc::new(Mutex::new(child)));
        let mut ffmpeg =
            Self { process, video: video.clone(), input, complaint: None, frames: 0, name, draft };
        let listen = move || errors.map(first_lines).unwrap_or_default();
        let listener = thread::Builder::new().name("ffmpeg's errors".into()).spawn(listen);
        ffmpeg.complaint = Some(listener.map_err(FilmError::NoThread)?);
        Ok(ffmpeg)
    }

    /// Ends its input and waits for it to exit.
    fn wait(&mut self) -> Result<(), FilmError> {
        self.input = None;
        // Its errors end when it does, so the wait below never holds up a cancel.
        let complaint = self.complaint.take().and_then(|listener| listener.join().ok());
        let status = match self.process.child().wait() {
            Ok(status) if status.success() => return Ok(()),
            Ok(status) => status.to_string(),
            Err(error) => error.to_string(),
        };
        let complaint = complaint.filter(|complaint| !complaint.is_empty());
        Err(self.failure(complaint.unwrap_or(format!("it ended with {status}"))))
    }

    fn failure(&self, complaint: String) -> FilmError {
        FilmError::Ffmpeg { path: self.video.out.clone(), complaint }
    }
}

/// Reads to the end, since ffmpeg would stop if its pipe filled.
fn first_lines(errors: ChildStderr) -> String {
    let mut lines = BufReader::new(errors).split(b'\n').map_while(Result::ok);
    let first = lines.by_ref().take(QUOTED_LINES);
    let first = Vec::from_iter(first.map(|line| String::from_utf8_lossy(&line).trim().to_owned()));
    lines.for_each(drop);
    first.join("\n").trim().to_owned()
}

impl Sink for Ffmpeg {
    fn write(&mut self, take: &Take) -> Result<(), FilmError> {
        let input = self.input.as_mut().ok_or(FilmError::Cancelled)?;
        let header =
            if self.frames == 0 { matroska::write_header(input, &self.video) } else { Ok(()) };
        let sent =
            header.and_then(|()| matroska::write_take(input, take, self.frames, self.video.fps));
        self.frames += 1;
        // A broken pipe says nothing of why; ffmpeg does.
        sent.or_else(|error| {
            self.wait().and(Err(self.failure(format!("it stopped early: {error}"))))
        })
    }

    fn finish(mut self: Box<Self>, is_wanted: &dyn Fn() -> bool) -> Result<(), FilmError> {
        self.wait()?;
        if !is_wanted() {
            return Err(FilmError::Cancelled);
        }
        self.draft.deliver(&self.name, &self.video.out)
    }
}

impl Drop for Ffmpeg {
    fn drop(&mut self) {
        self.process.stop();
    }
}
