//! What a recording takes of the disk, and of the match's thread.

use std::{fmt, path::Path, time::Instant};

use app::{Choices, Library};
use glam::Vec3;
use net::Gaze;
use serde::Serialize;
use session::Session;
use sim::{Controls, TICKS_PER_S, TankState};

use super::{Failed, battle, kb_per_tank_minute, kept_in};
use crate::{bench::percentile, output::Table};

const TANKS: u32 = 32;

#[derive(Debug, Serialize)]
pub(super) struct Report {
    tanks: u32,
    duration_s: f32,
    /// The baseline: every state that the rules announce, as it lies in memory.
    plain_kb_per_tank_minute: f64,
    maps: Vec<Row>,
}

#[derive(Debug, Serialize)]
struct Row {
    map: String,
    kb_per_tank_minute: f64,
    /// What one player's camera adds. It follows the gun, and is not a person's.
    camera_kb_per_minute: f64,
    step_us: f32,
    step_p99_us: f32,
    unrecorded_step_us: f32,
}

pub(super) fn measure(library: &Library, folder: &Path) -> Result<Report, Failed> {
    let duration_s = Choices::default().duration_s;
    let row = |map: &str| {
        let stage = library.stage(map.as_ref(), None)?;
        let [filmed, unfilmed] =
            ["filmed", "unfilmed"].map(|name| folder.join(format!("{map}-{name}")));
        let session = || battle(&stage, TANKS, duration_s);
        let (unrecorded_step_us, _) = play(session(), false);
        let (step_us, step_p99_us) = play(session().recorded_in(kept_in(&filmed)), true);
        play(session().recorded_in(kept_in(&unfilmed)), false);
        let kb = kb_per_tank_minute(&filmed)?;
        Ok(Row {
            map: map.into(),
            kb_per_tank_minute: kb,
            camera_kb_per_minute: (kb - kb_per_tank_minute(&unfilmed)?) * f64::from(TANKS),
            step_us,
            step_p99_us,
            unrecorded_step_us,
        })
    };
    Ok(Report {
        tanks: TANKS,
        duration_s,
        plain_kb_per_tank_minute: size_of::<TankState>() as f64 * f64::from(TICKS_PER_S) * 0.06,
        maps: library.built_in_map_names().map(row).collect::<Result<_, Failed>>()?,
    })
}

/// The mean time of a step, and the 99th percentile.
fn play(mut session: Session, has_a_camera: bool) -> (f32, f32) {
    let mut steps_us = Vec::new();
    while session.outcome().is_none() {
        let pose = session.world().tanks().first().filter(|_| has_a_camera).map(|tank| tank.pose);
        let camera = pose.map(|pose| {
            let direction = pose.gun_direction();
            Gaze {
                eye: pose.position + Vec3::Y * 5.0 - direction * 12.0,
                direction,
                is_sniping: false,
            }
        });
        let started = Instant::now();
        session.step_with_camera(&Controls::default(), camera);
        steps_us.push(started.elapsed().as_secs_f32() * 1e6);
    }
    steps_us.sort_by(f32::total_cmp);
    (
        steps_us.iter().sum::<f32>() / steps_us.len() as f32,
        percentile(&steps_us, 0.99).unwrap_or_default(),
    )
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let numbers = [
            "kB per tank-minute",
            "a camera, kB per minute",
            "step µs",
            "p99 µs",
            "unrecorded step µs",
        ];
        let mut table = Table::new(&["map"], &numbers);
        for row in &self.maps {
            table.row(&[
                &row.map,
                &format!("{:.2}", row.kb_per_tank_minute),
                &format!("{:.1}", row.camera_kb_per_minute),
                &format!("{:.0}", row.step_us),
                &format!("{:.0}", row.step_p99_us),
                &format!("{:.0}", row.unrecorded_step_us),
            ]);
        }
        let (tanks, length) = (self.tanks, app::clock(self.duration_s));
        let plain = self.plain_kb_per_tank_minute;
        write!(
            out,
            "Size: {tanks} tanks for {length}. Every state in full would be {plain:.0} kB per tank-minute.\n\n{table}"
        )
    }
}
