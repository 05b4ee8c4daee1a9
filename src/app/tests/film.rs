//! Export without its window: which instants are filmed, and what ffmpeg makes of them.

use std::{f32::consts::TAU, fs, path::Path, process::Command, thread};

use app::{Encoder, ExportPlan, FilmError, Soundtrack, Video};
use glam::Vec3;
use replay::{CameraPath, Keyframe, Shot};
use serde_json::Value;

const COLOURS: [[u8; 3]; 3] = [[200, 40, 30], [30, 180, 60], [40, 60, 210]];

fn small(out: impl AsRef<Path>) -> Video {
    Video { width: 64, height: 36, fps: 30, ..Video::to(out.as_ref()) }
}

/// Each frame has the next colour, and there is a tone on the left alone.
fn push(encoder: &mut Encoder, video: &Video, index: usize) -> Result<(), FilmError> {
    let [red, green, blue] = COLOURS[index % 3];
    let rgba = [red, green, blue, 0].repeat((video.width * video.height) as usize);
    let count = (Soundtrack::RATE_HZ / video.fps) as usize;
    let tone = |sample: usize| [(sample as f32 * TAU / 100.0).sin() / 2.0, 0.0];
    encoder.push(rgba, (index * count..).take(count).map(tone).collect())
}

fn export(video: &Video, frames: usize) -> Result<(), FilmError> {
    Encoder::check(video)?;
    let mut encoder = Encoder::start(video, frames)?;
    (0..frames).try_for_each(|index| push(&mut encoder, video, index))?;
    encoder.finish()
}

fn run(program: &str, file: &Path, words: &str) -> Vec<u8> {
    let mut command = Command::new(program);
    command.args(["-v", "error", "-i"]).arg(file).args(words.split(' '));
    let output = command.output().expect("these tests need ffmpeg");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    output.stdout
}

fn names_in(folder: &Path) -> Vec<String> {
    let names = fs::read_dir(folder).unwrap().map(|file| file.unwrap().file_name());
    let mut names = Vec::from_iter(names.map(|name| name.into_string().unwrap()));
    names.sort();
    names
}

fn times_s(plan: &ExportPlan) -> Vec<f64> {
    plan.exposures.iter().map(|exposure| (exposure.time_s * 1e6).round() / 1e6).collect()
}

#[test]
fn a_plan_has_a_fixed_step_in_either_direction() {
    let plan = |fps, speed| ExportPlan::new(&[5.0..=15.0], fps, speed, None).unwrap();
    assert_eq!((plan(60, 1.0).exposures.len(), plan(60, 1.0).length_s()), (600, 10.0));
    assert_eq!(plan(24, 0.25).exposures.len(), 960);
    assert_eq!(times_s(&plan(1, -2.5)), [15.0, 12.5, 10.0, 7.5]);
    let endless = ExportPlan::new(&[0.0..=80_000.0], 1, 0.0625, None).unwrap_err();
    assert!(endless.to_string().contains("6 hours"));
}

#[test]
fn a_plan_cuts_between_highlights_and_slows_with_its_path() {
    let plan = ExportPlan::new(&[1.0..=2.0, 8.0..=9.0], 2, 1.0, None).unwrap();
    assert_eq!(times_s(&plan), [1.0, 1.5, 8.0, 8.5]);
    let cuts =
        Vec::from_iter(plan.exposures.iter().map(|exposure| (exposure.is_cut, exposure.cuts)));
    assert_eq!(cuts, [(true, 1), (false, 1), (true, 2), (false, 2)]);

    let mut path = CameraPath::new("slow");
    path.set(Keyframe { time_s: 0.0, shot: Shot::turned(Vec3::ZERO, 0.0, 0.0, 50.0), speed: 0.25 });
    assert_eq!(ExportPlan::new(&[0.0..=2.0], 10, 2.0, Some(&path)).unwrap().length_s(), 4.0);
}

#[test]
fn a_video_has_every_frame_in_its_colour_and_its_sound() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("new/-a: é 100%.MP4");
    export(&small(&file), 45).unwrap();
    assert_eq!(names_in(&folder.path().join("new")), ["-a: é 100%.MP4"]);

    let probe: Value =
        serde_json::from_slice(&run("ffprobe", &file, "-show_streams -of json")).unwrap();
    let (picture, sound) = (&probe["streams"][0], &probe["streams"][1]);
    let facts = ["nb_frames", "r_frame_rate", "pix_fmt"].map(|key| picture[key].as_str().unwrap());
    assert_eq!(facts, ["45", "30/1", "yuv420p"]);
    assert!((sound["duration"].as_str().unwrap().parse::<f64>().unwrap() - 1.5).abs() < 0.03);

    let pixels = run("ffmpeg", &file, "-f rawvideo -pix_fmt rgb24 -");
    for (frame, colour) in pixels.chunks(64 * 36 * 3).zip(COLOURS.iter().cycle()) {
        assert!(frame.iter().zip(colour).all(|(got, wanted)| got.abs_diff(*wanted) < 6));
    }
    let samples = run("ffmpeg", &file, "-f s8 -");
    let peak = |side: usize| samples[side..].iter().step_by(2).map(|&it| it as i8).max().unwrap();
    assert!(peak(0) > 55 && peak(1) < 3);
}

#[test]
fn every_kind_of_video_keeps_its_frames_and_is_opaque() {
    let folder = tempfile::tempdir().unwrap();
    for extension in Video::EXTENSIONS {
        let file = folder.path().join("clip").with_extension(extension);
        export(&Video { fps: 25, ..small(&file) }, 7).unwrap();
        let words =
            "-select_streams v -count_frames -show_entries stream=nb_read_frames -of csv=p=0";
        assert_eq!(run("ffprobe", &file, words)[0], b'7', "{extension}");
        let pixels = run("ffmpeg", &file, "-f rawvideo -pix_fmt rgba -");
        assert!(pixels.chunks(4).all(|pixel| pixel[3] == 255), "{extension} has holes");
    }
}

#[test]
fn frames_and_a_wav_need_no_ffmpeg_and_never_mix_with_earlier_ones() {
    for (out, names) in [
        ("out/", ["frame-000001.png", "frame-000002.png", "sound.wav"]),
        ("out/kill_%03d.png", ["kill.wav", "kill_001.png", "kill_002.png"]),
        ("out/##b.PNG", ["01b.png", "02b.png", "sound.wav"]),
        ("out/a.png", ["a-000001.png", "a-000002.png", "a.wav"]),
    ] {
        let folder = tempfile::tempdir().unwrap();
        let video = Video { ffmpeg: folder.path().join("none"), ..small(folder.path().join(out)) };
        export(&video, 2).unwrap();
        assert!(export(&video, 1).unwrap_err().to_string().contains("already there"));
        let folder = folder.path().join("out");
        assert_eq!(names_in(&folder), names);
        let named = |ending| folder.join(names.iter().rfind(|it| it.ends_with(ending)).unwrap());
        assert_eq!(hound::WavReader::open(named("wav")).unwrap().duration(), 3200);
        let png = std::io::Cursor::new(fs::read(named("png")).unwrap());
        let mut reader = png::Decoder::new(png).read_info().unwrap();
        assert_eq!(reader.next_row().unwrap().unwrap().data(), COLOURS[1].repeat(64));
    }
}

#[test]
fn a_cancel_leaves_no_half_file_and_spares_the_old_one() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("old.mp4"), "precious").unwrap();
    for out in ["old.mp4", "new/deeper/clip.mp4", "frames/"] {
        let video = small(folder.path().join(out));
        let mut encoder = Encoder::start(&video, 100).unwrap();
        (0..20).for_each(|index| push(&mut encoder, &video, index).unwrap());
        drop(encoder);
        assert_eq!(names_in(folder.path()), ["old.mp4"]);
        assert_eq!(fs::read(folder.path().join("old.mp4")).unwrap(), b"precious");
    }
}

#[test]
fn what_cannot_be_made_is_refused_with_its_remedy() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("file"), "").unwrap();
    let to = |out: &str| small(folder.path().join(out));
    for (video, causes) in [
        (
            Video { ffmpeg: folder.path().join("none"), ..to("a.mp4") },
            ["Install it", "--out frames/"],
        ),
        (Video { width: 65, ..to("a.mp4") }, ["even", "64x36"]),
        (Video { height: 9000, ..to("a/") }, ["16", "8192"]),
        (Video { fps: 60, ..to("a.gif") }, ["GIF", "--fps 25"]),
        (to("a.hdreplay"), [".mp4", ".png"]),
        (to("file/a.mp4"), ["cannot write", "file"]),
    ] {
        let error = Encoder::check(&video).unwrap_err().to_string();
        assert!(causes.iter().all(|cause| error.contains(cause)), "{error}");
    }
    assert_eq!(names_in(folder.path()), ["file"]);
}

/// A stand-in for an ffmpeg that misbehaves. A shell writes it, since a file that this process has
/// had open may be held by another test's child, and then cannot be run.
#[cfg(unix)]
fn with_script(folder: &Path, script: &str) -> Video {
    let ffmpeg = folder.join("ffmpeg");
    let write = r#"printf '#!/bin/sh\n%s\n' "$1" > "$0" && chmod +x "$0""#;
    assert!(
        Command::new("sh").args(["-c", write]).arg(&ffmpeg).arg(script).status().unwrap().success()
    );
    Video { ffmpeg, width: 640, height: 360, ..small(folder.join("clip.mp4")) }
}

#[cfg(unix)]
#[test]
fn a_failure_quotes_ffmpeg() {
    let folder = tempfile::tempdir().unwrap();
    let video = with_script(folder.path(), "echo 'No space left on device' >&2; exit 1");
    let error = export(&video, 50).unwrap_err().to_string();
    assert!(error.contains("clip.mp4: No space left on device"), "{error}");
    assert_eq!(names_in(folder.path()), ["ffmpeg"]);
}

#[cfg(unix)]
#[test]
fn a_video_whose_end_finds_no_room_is_a_failure_and_spares_the_old_one() {
    let folder = tempfile::tempdir().unwrap();
    // No file of its own may pass one block.
    let video = with_script(folder.path(), r#"trap '' XFSZ; ulimit -f 1; exec ffmpeg "$@""#);
    fs::write(&video.out, "precious").unwrap();
    let error = export(&video, 7).unwrap_err().to_string();
    assert!(error.contains("ffmpeg could not make"), "{error}");
    assert_eq!(fs::read(&video.out).unwrap(), b"precious");
}

#[cfg(unix)]
#[test]
fn a_stuck_ffmpeg_holds_frames_back_and_can_still_be_cancelled() {
    let folder = tempfile::tempdir().unwrap();
    let video = with_script(folder.path(), "exec sleep 600");
    let mut encoder = Encoder::start(&video, 100).unwrap();
    let mut pushed = 0;
    while encoder.has_room() {
        push(&mut encoder, &video, pushed).unwrap();
        pushed += 1;
        thread::yield_now();
    }
    assert_eq!((pushed, encoder.written()), (4, 0));
    drop(encoder);
    assert_eq!(names_in(folder.path()), ["ffmpeg"]);
}
