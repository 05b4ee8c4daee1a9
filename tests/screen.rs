//! A virtual screen with the real game on it, worked by a real keyboard and mouse.

use std::{
    fs,
    io::{BufRead, BufReader, Read},
    path::{Path, PathBuf},
    process::{Command, Stdio},
    sync::{
        LazyLock,
        mpsc::{self, Receiver},
    },
    thread,
    time::{Duration, Instant},
};

use crate::{Owned, Said};

/// Only a guard against hanging. Drawing in software on a busy machine is very slow.
const PATIENCE: Duration = Duration::from_secs(150);
const THUMBNAIL: (usize, usize) = (128, 72);

pub(crate) struct Screen {
    display: String,
    _server: Owned,
}

pub(crate) fn game_command(data_dir: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_hulldown"));
    command.env("HULLDOWN_DATA_DIR", data_dir).env("XDG_RUNTIME_DIR", data_dir);
    command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").env_remove("WAYLAND_SOCKET");
    // No sound device, so that a test is not heard.
    command.env("ALSA_CONFIG_PATH", "/dev/null").env_remove("HULLDOWN_ASSETS");
    command
}

/// The game's `base`, baked from nothing once for all the tests.
pub(crate) fn content() -> &'static Path {
    static OUT: LazyLock<PathBuf> = LazyLock::new(|| {
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("content");
        let _ = fs::remove_dir_all(&folder);
        let mut bake = game_command(&folder);
        let report = Said::by(bake.args(["bake", "--base-only", "--json"])).json();
        assert!(
            report["assets"].as_array().unwrap().iter().all(|it| it["warnings"][0].is_null()),
            "{report}"
        );
        folder.join("content")
    });
    &OUT
}

impl Screen {
    pub(crate) fn new() -> Self {
        let mut server = Command::new("Xvfb")
            .args([
                "-displayfd",
                "1",
                "-screen",
                "0",
                "1280x720x24",
                "-nolisten",
                "tcp",
                "-noreset",
            ])
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .map(Owned)
            .expect("Xvfb starts; `./x test` installs it");
        let mut number = String::new();
        BufReader::new(server.0.stdout.as_mut().unwrap()).read_line(&mut number).unwrap();
        Self { display: format!(":{}", number.trim()), _server: server }
    }

    pub(crate) fn display(&self) -> &str {
        &self.display
    }

    pub(crate) fn open(&self, data_dir: &Path, words: &str) -> Game {
        self.show(
            game_command(data_dir).args(words.split_whitespace()).arg("--content").arg(content()),
        )
    }

    pub(crate) fn show(&self, game: &mut Command) -> Game {
        let mut process = game
            .envs([
                ("DISPLAY", self.display()),
                ("RUST_LOG", "error,game=debug"),
                ("NO_COLOR", "1"),
            ])
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let (lines, log) = mpsc::channel();
        let stderr = BufReader::new(process.stderr.take().unwrap());
        thread::spawn(move || {
            stderr.lines().map_while(Result::ok).try_for_each(|line| lines.send(line))
        });
        Game { process: Owned(process), log, heard: String::new() }
    }

    fn run(&self, program: &str, words: &str) -> Vec<u8> {
        let output = Command::new(program)
            .env("DISPLAY", &self.display)
            .args(words.split(' '))
            .output()
            .unwrap();
        assert!(
            output.status.success(),
            "{program} {words}: {}",
            String::from_utf8_lossy(&output.stderr)
        );
        output.stdout
    }

    /// Takes xdotool's words. With no window manager, nothing else would give the window the keys.
    pub(crate) fn input(&self, words: &str) {
        self.run("xdotool", "search --sync --onlyvisible --name Hulldown windowfocus");
        self.run("xdotool", words);
    }

    /// How much neighbouring pixels of the ground in front of the camera differ.
    pub(crate) fn grain(&self) -> f32 {
        let greys = self.run("import", "-window root -crop 120x60+340+540 -depth 8 gray:-");
        greys.windows(2).map(|it| f32::from(it[0].abs_diff(it[1]))).sum::<f32>()
            / greys.len() as f32
    }

    /// The first picture that `is_so`.
    #[track_caller]
    pub(crate) fn wait_for_picture(&self, is_so: impl Fn(&Picture) -> bool) -> Picture {
        let (began, (width, height)) = (Instant::now(), THUMBNAIL);
        loop {
            let picture =
                Picture(self.run(
                    "import",
                    &format!("-window root -resize {width}x{height} -depth 8 rgb:-"),
                ));
            if is_so(&picture) {
                return picture;
            }
            assert!(began.elapsed() < PATIENCE, "the picture never came");
        }
    }
}

pub(crate) struct Picture(Vec<u8>);

impl Picture {
    /// At a place on the full-size screen.
    pub(crate) fn colour(&self, x: usize, y: usize) -> [u8; 3] {
        self.0.as_chunks().0[y / 10 * THUMBNAIL.0 + x / 10]
    }

    pub(crate) fn share_unlike(&self, other: &Self) -> f32 {
        let unlike = self.0.iter().zip(&other.0).filter(|(a, b)| a.abs_diff(**b) > 16);
        unlike.count() as f32 / self.0.len() as f32
    }
}

pub(crate) struct Game {
    process: Owned,
    log: Receiver<String>,
    heard: String,
}

/// A line of the game's journal.
pub(crate) struct Line(String);

impl Line {
    /// A field is matched from its start, or `listed=1` would be found in `unlisted=1`.
    pub(crate) fn has(&self, text: &str) -> bool {
        let gap = if text.contains('=') { " " } else { "" };
        self.0.contains(&format!("{gap}{text}"))
    }

    pub(crate) fn after(&self, text: &str) -> &str {
        self.0.split_once(text).unwrap().1
    }

    /// NaN where the line has no such field, which fails every comparison.
    pub(crate) fn number(&self, name: &str) -> f32 {
        let value = self.0.split(' ').find_map(|word| word.strip_prefix(name)?.strip_prefix('='));
        value.map_or(f32::NAN, |value| value.parse().unwrap())
    }
}

impl Game {
    #[track_caller]
    pub(crate) fn wait_for(&mut self, is_so: impl Fn(&Line) -> bool) -> Line {
        let deadline = Instant::now() + PATIENCE;
        loop {
            let line = self.log.recv_timeout(deadline.saturating_duration_since(Instant::now()));
            let Ok(line) = line.map(Line) else {
                panic!("it never happened; the game said:\n{}", self.heard)
            };
            self.heard += &format!("{}\n", line.0);
            // A shader that fails to compile is only logged. A machine may have no gamepad service.
            assert!(!line.has("ERROR") || line.has("gilrs"), "{}", self.heard);
            if is_so(&line) {
                return line;
            }
        }
    }

    pub(crate) fn terminate(&self) {
        let id = self.process.0.id().to_string();
        assert!(Command::new("sh").args(["-c", "kill $0", &id]).status().unwrap().success());
    }

    /// Waits for it to end well, and returns its standard output.
    #[track_caller]
    pub(crate) fn finish(mut self) -> String {
        let began = Instant::now();
        while let Ok(line) = self.log.recv_timeout(PATIENCE) {
            self.heard += &format!("{line}\n");
            assert!(began.elapsed() < PATIENCE, "it did not quit; it said:\n{}", self.heard);
        }
        let mut out = String::new();
        self.process.0.stdout.take().unwrap().read_to_string(&mut out).unwrap();
        assert!(self.process.0.wait().unwrap().success(), "{}", self.heard);
        out
    }
}
