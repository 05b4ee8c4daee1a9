//! Whether memory, threads and open files stay flat.

use std::{collections::BTreeMap, fs};

/// Each with how much more of it the last quarter of the evening may take than the second: a share,
/// and a number. The first quarter is left to meet every map, and for the host's bake. A guest who
/// takes over in a split opens a hub, once, with 3 threads and up to 6 files; a leak of one a match
/// would add 12 in an hour.
const MEASURES: [(&str, f64, f64); 3] =
    [("MB", 0.1, 4.0), ("threads", 0.0, 4.0), ("files", 0.0, 8.0)];

/// In the order of [`MEASURES`].
pub(crate) struct Usage([f64; 3]);

impl Usage {
    pub(crate) fn of(process: u32) -> Option<Self> {
        let status = fs::read_to_string(format!("/proc/{process}/status")).ok()?;
        let number = |name: &str| -> Option<f64> {
            status.split_once(name)?.1.split_whitespace().next()?.parse().ok()
        };
        let files = fs::read_dir(format!("/proc/{process}/fd")).ok()?.count();
        Some(Self([number("VmRSS:")? * 1.024 / 1000.0, number("Threads:")?, files as f64]))
    }
}

fn median(usages: &[Usage], measure: usize) -> f64 {
    let mut values = Vec::from_iter(usages.iter().map(|usage| usage.0[measure]));
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

pub(crate) fn judge(usages: &BTreeMap<String, Vec<Usage>>) -> Vec<String> {
    let mut faults = Vec::new();
    println!("\nThe median in each quarter:");
    for (name, usages) in usages.iter().filter(|(_, usages)| usages.len() >= 4) {
        let quarter = |number: usize| &usages[usages.len() * number / 4..][..usages.len() / 4];
        for (measure, (unit, share, slack)) in MEASURES.into_iter().enumerate() {
            let medians = [0, 1, 2, 3].map(|number| median(quarter(number), measure));
            println!("{name:8} {unit:8} {medians:4.0?}");
            if medians[3] > medians[1] * (1.0 + share) + slack {
                faults.push(format!("{name}'s {unit} grew: {medians:.0?}"));
            }
        }
    }
    faults
}
