//! The real game in its window, with only `base`, watching a match from behind one tank.

use std::{
    fs,
    io::{BufRead, BufReader},
    net::{Ipv4Addr, SocketAddr, TcpListener},
    path::Path,
    process::{Command, Stdio},
    sync::mpsc,
    thread,
    time::{Duration, Instant},
};

use app::{Choices, Library, MB};
use serde::Serialize;
use stream::ShapedLink;

use super::{Failed, LINK};
use crate::bench::{bake::process::Owned, percentile};

const PATIENCE: Duration = Duration::from_secs(180);
const BUDGET_MB: u64 = 256;

#[derive(Debug, Serialize)]
pub(super) struct Watched {
    pub case: &'static str,
    pub frames: usize,
    pub frames_lacking_a_texture: u64,
    pub main_thread_median_us: f32,
    pub main_thread_p99_us: f32,
    pub budget_bytes: u64,
    pub peak_bytes: u64,
    /// From the first frame of the scene.
    pub within_one_mip_s: Option<f32>,
    pub exact_s: Option<f32>,
}

pub(super) fn watch(
    library: &Library,
    server: SocketAddr,
    frames: usize,
) -> Result<Vec<Watched>, Failed> {
    let folder = tempfile::tempdir()?;
    copy(&library.content_folder().0.join("base"), &folder.path().join("content/base"))?;
    let mut recorder = library.clone();
    recorder.record = Some(folder.path().join("match.hdreplay"));
    let choices = Choices {
        map: "village".into(),
        seed: Some(1),
        score_limit: Some(0),
        ..Choices::default()
    };
    choices.start(&recorder, true)?.play_out(|_| {});

    let link = ShapedLink::start(server, LINK)?;
    let nobody = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?.local_addr()?;
    let cases = [
        ("cold cache, still", link.address(), true, frames / 5),
        ("cold cache, moving", link.address(), false, frames),
        ("offline, moving", nobody, false, frames / 5),
    ];
    let run = |(case, cdn, is_still, frames)| {
        let data = tempfile::tempdir()?;
        fs::write(
            data.path().join("settings.toml"),
            // The scale only spares a software renderer: textures are still fetched for the whole window.
            format!("graphics = 'medium'\nresolution_scale = 0.25\ngpu_mb = {BUDGET_MB}\n"),
        )?;
        let mut game = Command::new(std::env::current_exe()?);
        game.current_dir(folder.path()).arg("--data-dir").arg(data.path());
        game.args(["watch", "match.hdreplay", "--at", "40", "--content", "content"]);
        game.args(["--cdn", &format!("http://{cdn}")]).args(Some("--paused").filter(|_| is_still));
        follow(&mut game, case, frames)
    };
    cases.into_iter().map(run).collect()
}

fn follow(game: &mut Command, case: &'static str, frames: usize) -> Result<Watched, Failed> {
    game.envs([("RUST_LOG", "error,game::streaming=trace"), ("NO_COLOR", "1")]);
    let mut game = Owned(game.stdout(Stdio::null()).stderr(Stdio::piped()).spawn()?);
    let (lines, log) = mpsc::channel();
    let stderr = BufReader::new(game.0.stderr.take().ok_or("the game has no log")?);
    thread::spawn(move || stderr.lines().map_while(Result::ok).try_for_each(|it| lines.send(it)));

    let (mut times_us, mut sharp_s, mut began) = (Vec::new(), [None; 2], None::<Instant>);
    let (mut lacking, mut peak_bytes, mut line) = (0, 0, String::new());
    while times_us.len() < frames.max(1) {
        line = log
            .recv_timeout(PATIENCE)
            .map_err(|_| format!("the game stopped; it last said: {line}"))?;
        let number = |name: &str| -> Option<u64> {
            line.split(' ')
                .find_map(|word| word.strip_prefix(name)?.strip_prefix('=')?.parse().ok())
        };
        if let Some(worst_mips) = number("worst_mips").filter(|_| number("textures") > Some(0)) {
            let since_s = began.get_or_insert_with(Instant::now).elapsed().as_secs_f32();
            for (time_s, most_mips) in sharp_s.iter_mut().zip([1, 0]) {
                *time_s = time_s.or((worst_mips <= most_mips).then_some(since_s));
            }
        }
        if let Some(time_us) = number("streaming_us").filter(|_| began.is_some()) {
            times_us.push(time_us as f32);
            lacking = number("frames_lacking").unwrap_or(lacking);
            peak_bytes = number("gpu_bytes").unwrap_or(0).max(peak_bytes);
        }
    }
    times_us.sort_by(f32::total_cmp);
    Ok(Watched {
        case,
        frames: times_us.len(),
        frames_lacking_a_texture: lacking,
        main_thread_median_us: percentile(&times_us, 0.5).unwrap_or_default(),
        main_thread_p99_us: percentile(&times_us, 0.99).unwrap_or_default(),
        budget_bytes: BUDGET_MB * MB,
        peak_bytes,
        within_one_mip_s: sharp_s[0],
        exact_s: sharp_s[1],
    })
}

fn copy(from: &Path, to: &Path) -> Result<(), Failed> {
    fs::create_dir_all(to)?;
    for entry in fs::read_dir(from)? {
        let (from, to) = entry.map(|it| (it.path(), to.join(it.file_name())))?;
        if from.is_dir() { copy(&from, &to)? } else { _ = fs::copy(from, to)? }
    }
    Ok(())
}
