//! What `bench stream` prints.

use std::fmt;

use serde::Serialize;

use super::{
    LINK,
    picture::{Budgeted, PATIENCE, Sharpening, Way},
    ping,
    window::Watched,
};
use crate::{cache::megabytes, output::Table};

#[derive(Debug, Default, Serialize)]
pub(crate) struct Report {
    pub(super) base_bytes: u64,
    pub(super) cdn_bytes: u64,
    pub(super) sharpening: Vec<Sharpening>,
    pub(super) budgets: Vec<Budgeted>,
    pub(super) ping: Vec<ping::Row>,
    pub(super) ping_in_kernel: Vec<ping::Row>,
    pub(super) window: Vec<Watched>,
    pub(super) skipped: Vec<String>,
}

fn seconds(time_s: Option<f32>, otherwise: &str) -> String {
    time_s.map_or(otherwise.into(), |time_s| format!("{time_s:.1} s"))
}

impl Report {
    fn sharpening(&self) -> Table {
        let numbers = ["textures", "within a mip", "exact", "downloaded", "second visit"];
        let (mut table, late) = (
            Table::new(&["map", "view", "order"], &numbers),
            format!("over {} s", PATIENCE.as_secs()),
        );
        for row in &self.sharpening {
            let way = match row.way {
                Way::Throttled => "demand, throttled",
                Way::Unthrottled => "demand, no throttle",
                Way::ManifestOrder => "manifest order",
            };
            table.row(&[
                &row.map,
                &row.view,
                &way,
                &row.textures,
                &seconds(row.within_one_mip_s, &late),
                &seconds(row.exact_s, &late),
                &megabytes(row.downloaded_bytes),
                &row.second_visit_bytes.map_or("-".into(), |bytes| format!("{bytes} bytes")),
            ]);
        }
        table
    }

    fn budgets(&self) -> Table {
        let numbers = ["budget", "peak", "parts", "uploads", "fetched twice", "uploads at rest"];
        let mut table = Table::new(&["formats"], &numbers);
        for row in &self.budgets {
            table.row(&[
                &if row.has_bc { "BC" } else { "RGBA" },
                &megabytes(row.budget_bytes),
                &megabytes(row.peak_bytes),
                &row.parts,
                &row.uploads,
                &row.parts_fetched_twice,
                &row.uploads_at_rest,
            ]);
        }
        table
    }

    fn window(&self) -> Table {
        let numbers = ["frames", "lacking", "median", "p99", "GPU peak", "within a mip", "exact"];
        let mut table = Table::new(&["case"], &numbers);
        for row in &self.window {
            table.row(&[
                &row.case,
                &row.frames,
                &row.frames_lacking_a_texture,
                &format!("{} µs", row.main_thread_median_us),
                &format!("{} µs", row.main_thread_p99_us),
                &megabytes(row.peak_bytes),
                &seconds(row.within_one_mip_s, "-"),
                &seconds(row.exact_s, "-"),
            ]);
        }
        table
    }
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let all_bytes = self.base_bytes + self.cdn_bytes;
        let (base, all) = (megabytes(self.base_bytes), megabytes(all_bytes));
        let percent = self.base_bytes as f64 * 100.0 / all_bytes as f64;
        if all_bytes > 0 {
            writeln!(out, "base is {base} of {all}: {percent:.1}%")?;
        }
        let (mbit, buffer_ms) = (LINK.kbit / 1000, LINK.buffer.as_millis());
        let shaped = format!("A match's ping through {mbit} Mbit/s with a {buffer_ms} ms buffer");
        let in_kernel = format!("{shaped}, in the kernel");
        let cold = format!("A cold cache at {mbit} Mbit/s, at 1920x1080");
        let tables = [
            (cold.as_str(), self.sharpening()),
            ("The GPU's budget, on a tour of every map", self.budgets()),
            (shaped.as_str(), ping::table(&self.ping)),
            (in_kernel.as_str(), ping::table(&self.ping_in_kernel)),
            ("The game's window, and streaming's time on its main thread", self.window()),
        ];
        for (title, table) in tables.into_iter().filter(|(_, table)| !table.is_empty()) {
            write!(out, "\n{title}\n{table}")?;
        }
        self.skipped.iter().try_for_each(|why| writeln!(out, "\nSkipped {why}"))
    }
}
