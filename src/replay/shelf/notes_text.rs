//! Notes as RON, a bookmark or a keyframe to a line, for people to read and edit.

use std::ops::RangeInclusive;

use content::{FileError, Source};
use glam::Vec3;
use serde::Deserialize;

use super::notes::{Bookmark, Notes, is_same_name};
use crate::{CameraPath, Keyframe, Shot, Transport};

const HEADING: &str = "\
// Notes on the replay of the same name. Times are seconds from its start. x is east, y is up and z is
// south, in metres. A bearing is clockwise from north. The game rewrites this file, without comments.
";
const TIME_S: RangeInclusive<f64> = 0.0..=1e6;
const PLACE_M: RangeInclusive<f64> = -20_000.0..=20_000.0;

#[derive(Deserialize, Default)]
#[serde(rename = "Notes", default, deny_unknown_fields)]
struct Written {
    favourite: bool,
    bookmarks: Vec<WrittenBookmark>,
    paths: Vec<WrittenPath>,
}

#[derive(Deserialize)]
#[serde(rename = "Bookmark", deny_unknown_fields)]
struct WrittenBookmark {
    time_s: f64,
    #[serde(default)]
    name: String,
}

#[derive(Deserialize)]
#[serde(rename = "Path", deny_unknown_fields)]
struct WrittenPath {
    name: String,
    keyframes: Vec<WrittenKeyframe>,
}

#[derive(Deserialize)]
#[serde(rename = "Keyframe", deny_unknown_fields)]
struct WrittenKeyframe {
    time_s: f64,
    x: f64,
    y: f64,
    z: f64,
    bearing_deg: f64,
    pitch_deg: f64,
    fov_deg: Option<f64>,
    speed: Option<f64>,
}

pub(super) fn read(source: &Source, notes: &mut Notes) -> Result<(), FileError> {
    if source.text().trim().is_empty() {
        return Ok(());
    }
    let written: Written = source.parse()?;
    let reader = Reader { source, start_s: notes.start_s };
    reader.count("bookmarks", written.bookmarks.len(), Notes::MOST_BOOKMARKS)?;
    reader.count("paths", written.paths.len(), Notes::MOST_PATHS)?;
    let mut bookmarks = Vec::new();
    for (index, mark) in written.bookmarks.iter().enumerate() {
        let at = format!("bookmarks[{index}]");
        let (time_s, name) = (reader.time_s(&at, mark.time_s)?, reader.name(&at, &mark.name)?);
        bookmarks.push(Bookmark { time_s, name });
    }
    bookmarks.sort_by(|a, b| a.time_s.total_cmp(&b.time_s));
    let mut paths: Vec<CameraPath> = Vec::new();
    for (index, path) in written.paths.iter().enumerate() {
        let at = format!("paths[{index}]");
        if path.name.trim().is_empty() {
            return Err(source.fault(&format!("{at}.name"), "cannot be empty"));
        }
        if paths.iter().any(|earlier| is_same_name(&earlier.name, &path.name)) {
            return Err(source.fault(&format!("{at}.name"), "is the name of an earlier path"));
        }
        paths.push(reader.path(&at, path)?);
    }
    (notes.is_favourite, notes.bookmarks, notes.paths) = (written.favourite, bookmarks, paths);
    Ok(())
}

struct Reader<'a> {
    source: &'a Source,
    start_s: f64,
}

impl Reader<'_> {
    fn path(&self, at: &str, written: &WrittenPath) -> Result<CameraPath, FileError> {
        let list = format!("{at}.keyframes");
        self.count(&list, written.keyframes.len(), CameraPath::MOST_KEYFRAMES)?;
        let mut path = CameraPath::new(self.name(at, &written.name)?);
        for (index, keyframe) in written.keyframes.iter().enumerate() {
            let at = format!("{list}[{index}]");
            path.set(self.keyframe(&at, keyframe)?);
            if path.keyframes().len() <= index {
                let cause = "is the time of another keyframe; keep them a tick apart or more";
                return Err(self.source.fault(&format!("{at}.time_s"), cause));
            }
        }
        Ok(path)
    }

    fn keyframe(&self, at: &str, written: &WrittenKeyframe) -> Result<Keyframe, FileError> {
        let number =
            |field, value, limits| self.number(at, field, value, limits).map(|it| it as f32);
        let eye = Vec3::new(
            number("x", written.x, PLACE_M)?,
            number("y", written.y, PLACE_M)?,
            number("z", written.z, PLACE_M)?,
        );
        let yaw = -number("bearing_deg", written.bearing_deg, -720.0..=720.0)?.to_radians();
        let pitch = number("pitch_deg", written.pitch_deg, -90.0..=90.0)?.to_radians();
        let fov_deg = written.fov_deg.unwrap_or(Shot::USUAL_FOV_DEG.into());
        let fovs = f64::from(*Shot::FOV_DEG.start())..=f64::from(*Shot::FOV_DEG.end());
        Ok(Keyframe {
            time_s: self.time_s(at, written.time_s)?,
            shot: Shot::turned(eye, yaw, pitch, number("fov_deg", fov_deg, fovs)?),
            speed: self.number(at, "speed", written.speed.unwrap_or(1.0), Transport::SPEEDS)?,
        })
    }

    fn time_s(&self, at: &str, time_s: f64) -> Result<f64, FileError> {
        Ok(self.start_s + self.number(at, "time_s", time_s, TIME_S)?)
    }

    fn number(
        &self,
        at: &str,
        field: &str,
        value: f64,
        limits: RangeInclusive<f64>,
    ) -> Result<f64, FileError> {
        if limits.contains(&value) {
            return Ok(value);
        }
        let cause = format!("is {value}, and must be from {} to {}", limits.start(), limits.end());
        Err(self.source.fault(&format!("{at}.{field}"), cause))
    }

    fn name(&self, at: &str, name: &str) -> Result<String, FileError> {
        let (name, most) = (name.trim(), Notes::MOST_NAME_CHARS);
        if name.chars().count() > most || name.contains(char::is_control) {
            let cause = format!("must be one line of at most {most} characters");
            return Err(self.source.fault(&format!("{at}.name"), cause));
        }
        Ok(name.to_owned())
    }

    fn count(&self, list: &str, count: usize, most: usize) -> Result<(), FileError> {
        if count > most {
            return Err(self.source.fault(list, format!("has {count}, and the limit is {most}")));
        }
        Ok(())
    }
}

pub(super) fn write(notes: &Notes) -> String {
    let time_s = |time_s: f64| rounded(time_s - notes.start_s, 4);
    let mut text =
        format!("{HEADING}(\n    favourite: {},\n    bookmarks: [\n", notes.is_favourite);
    for mark in &notes.bookmarks {
        text += &format!("        (time_s: {}, name: {:?}),\n", time_s(mark.time_s), mark.name);
    }
    text += "    ],\n    paths: [\n";
    for path in &notes.paths {
        text += &format!("        (name: {:?}, keyframes: [\n", path.name);
        for Keyframe { time_s: at_s, shot, speed } in path.keyframes() {
            let (time_s, speed) = (time_s(*at_s), rounded(*speed, 4));
            let bearing = (-shot.yaw().to_degrees()).rem_euclid(360.0);
            let [x, y, z, bearing, pitch, fov] = [
                shot.eye.x,
                shot.eye.y,
                shot.eye.z,
                bearing,
                shot.pitch().to_degrees(),
                shot.fov_deg,
            ]
            .map(|value| rounded(value.into(), 2));
            text += &format!(
                "            (time_s: {time_s}, x: {x}, y: {y}, z: {z}, bearing_deg: {bearing}, \
                 pitch_deg: {pitch}, fov_deg: {fov}, speed: {speed}),\n"
            );
        }
        text += "        ]),\n";
    }
    text + "    ],\n)\n"
}

fn rounded(value: f64, places: i32) -> f64 {
    let scale = 10_f64.powi(places);
    // Adding zero turns a negative zero into a plain one.
    (value * scale).round() / scale + 0.0
}
