//! The figures as tables.

use std::fmt;

use serde::Serialize;

use super::{
    fairness::{Fairness, Measures},
    figures::{Flag, Scale, Wifi},
    statistics::Ratio,
};
use crate::output::Table;

#[derive(Debug, Default, Serialize)]
pub(in crate::bench) struct Report {
    pub(super) scale: Vec<Scale>,
    pub(super) flag: Vec<Flag>,
    pub(super) fairness: Option<Fairness>,
    pub(super) wifi: Vec<Wifi>,
}

fn number(value: Option<f32>, decimals: usize) -> String {
    value.map_or("-".into(), |value| format!("{value:.decimals$}"))
}

fn percent(share: Option<f32>) -> String {
    share.map_or("-".into(), |share| format!("{:.1}%", share * 100.0))
}

fn centimetres(metres: Option<f32>) -> String {
    number(metres.map(|metres| metres * 100.0), 2)
}

impl Report {
    fn write_scale(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let table = |numbers: &[&str]| Table::new(&["match", "sharing"], numbers);
        let mut upload =
            table(&["median kbit/s", "most kbit/s", "lost at the cap", "peers dropped"]);
        let mut errors = table(&[
            "attended median",
            "of baseline",
            "p95",
            "others median",
            "p95",
            "attended at 10 Hz",
        ]);
        let mut hits =
            table(&["claims", "in a round trip + 75 ms", "refused", "for a victim just dead"]);
        for it in &self.scale {
            let carrier = if it.quic { "" } else { ", no QUIC" };
            let case =
                format!("{} at {} kbit/s{carrier}", it.peers, it.uplink_kbit.unwrap_or_default());
            let baseline = self
                .scale
                .iter()
                .rfind(|other| other.peers == it.peers)
                .filter(|other| other.sharing != it.sharing);
            let ratio = baseline
                .and_then(|baseline| Some(it.attended_median_m? / baseline.attended_median_m?));
            upload.row(&[
                &case,
                &it.sharing,
                &number(Some(it.median_upload_kbit_s), 1),
                &number(Some(it.most_upload_kbit_s), 1),
                &format!("{:.2}%", it.overflow_share * 100.0),
                &it.dropped_peers,
            ]);
            errors.row(&[
                &case,
                &it.sharing,
                &centimetres(it.attended_median_m),
                &number(ratio, 2),
                &centimetres(it.attended_p95_m),
                &centimetres(it.others_median_m),
                &centimetres(it.others_p95_m),
                &percent(it.attended_at_10_hz_share),
            ]);
            hits.row(&[
                &case,
                &it.sharing,
                &it.claims,
                &percent(it.confirmed_in_time_share),
                &percent(it.refused_share),
                &percent(it.refused_as_too_late_share),
            ]);
        }
        writeln!(out, "Upload per peer, at the IP level\n\n{upload}")?;
        if self.scale.iter().any(|it| !it.quic) {
            writeln!(out, "With no QUIC the coordinator alone has 10 Mbit/s, for the log.\n")?;
        }
        writeln!(
            out,
            "Position error in cm, of the four tanks attended to most and of all others\n\n{errors}"
        )?;
        writeln!(out, "Hits\n\n{hits}")
    }
}

impl fmt::Display for Fairness {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let mut ranks = Table::new(&["rank correlation"], &["kills", "damage"]);
        let thin = self.thin.iter().map(|it| (it.sharing, it.rank_correlation));
        for (name, Measures { kills, damage }) in thin.chain([("ceiling", self.ceiling)]) {
            ranks.row(&[&name, &number(kills, 3), &number(damage, 3)]);
        }
        let share = |ratio: Option<Ratio>| match ratio.and_then(|it| it.standard_error) {
            Some(error) => format!("{} ± {:.1}", percent(ratio.map(|it| it.share)), error * 100.0),
            None => percent(ratio.map(|it| it.share)),
        };
        let mut shares = Table::new(&["sharing", "bots"], &["kills", "damage"]);
        for it in &self.thin {
            for group in &it.groups {
                let Measures { kills, damage } = group.shares;
                shares.row(&[&it.sharing, &group.bots, &share(kills), &share(damage)]);
            }
        }
        let (bots, kbit) = (self.bots.len(), self.uplink_kbit.unwrap_or_default());
        writeln!(
            out,
            "{bots} bots of mixed skill at {kbit} kbit/s against unlimited, over {} matches of each\n\n{ranks}",
            self.matches
        )?;
        writeln!(out, "The ceiling is what chance leaves of unlimited against unlimited.\n")?;
        write!(out, "Scores as a share of those with no limit, ± one standard error\n\n{shares}")
    }
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        writeln!(out, "Bots on simulated links, with round trips of 40 to 80 ms and 1% loss\n")?;
        if !self.scale.is_empty() {
            self.write_scale(out)?;
        }
        if let Some(first) = self.flag.first() {
            let mut table = Table::new(&["sharing"], &["samples", "median ms", "p95 ms"]);
            for it in &self.flag {
                table.row(&[
                    &it.sharing,
                    &it.samples,
                    &number(it.median_age_ms, 0),
                    &number(it.p95_age_ms, 0),
                ]);
            }
            let (peers, kbit) = (first.peers, first.uplink_kbit.unwrap_or_default());
            writeln!(
                out,
                "Age of a flag carrier's state, {peers} peers at {kbit} kbit/s\n\n{table}"
            )?;
        }
        if let Some(fairness) = &self.fairness {
            writeln!(out, "{fairness}")?;
        }
        if let Some(first) = self.wifi.first() {
            let mut table =
                Table::new(&["sharing"], &["blackouts", "peers dropped", "scoreboards", "kills"]);
            for it in &self.wifi {
                table.row(&[
                    &it.sharing,
                    &it.blackouts,
                    &it.dropped_peers,
                    &it.scoreboards,
                    &it.kills,
                ]);
            }
            let peers = first.peers;
            writeln!(
                out,
                "Poor Wi-Fi, {peers} peers: 5% loss in bursts, 30 ms jitter, 2 s blackouts\n\n{table}"
            )?;
        }
        Ok(())
    }
}
