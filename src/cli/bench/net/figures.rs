//! From observations to the figures that are reported. The field names are the JSON keys.

use std::time::Duration;

use net::Sharing;
use serde::Serialize;
use session::{Carrier, Outcome};
use sim::Refusal;

use super::trial::{Observations, Trial};
use crate::bench::percentile;

/// Beyond one round trip.
const CONFIRMED_WITHIN: Duration = Duration::from_millis(75);

pub(super) fn name(sharing: Sharing) -> &'static str {
    match sharing {
        Sharing::FocusSets => "focus sets",
        Sharing::EqualRate => "equal rate",
    }
}

fn share(part: usize, whole: usize) -> Option<f32> {
    (whole > 0).then(|| part as f32 / whole as f32)
}

#[derive(Debug, Serialize)]
pub(super) struct Scale {
    pub peers: usize,
    pub uplink_kbit: Option<u32>,
    pub sharing: &'static str,
    pub quic: bool,
    pub seconds: f32,
    pub median_upload_kbit_s: f32,
    pub most_upload_kbit_s: f32,
    /// Packets that found the uplink's queue full.
    pub overflow_share: f32,
    pub dropped_peers: usize,
    pub attended_median_m: Option<f32>,
    pub attended_p95_m: Option<f32>,
    pub others_median_m: Option<f32>,
    pub others_p95_m: Option<f32>,
    pub attended_at_10_hz_share: Option<f32>,
    pub claims: usize,
    /// Of those that were not refused.
    pub confirmed_in_time_share: Option<f32>,
    pub refused_share: Option<f32>,
    /// The part of those whose victim another shell had just destroyed.
    pub refused_as_too_late_share: Option<f32>,
    pub clock_error_p95_ms: Option<f32>,
}

impl Scale {
    pub(super) fn of(trial: &Trial, seen: &Observations, dropped_peers: usize) -> Self {
        let mut uploads =
            Vec::from_iter(seen.traffic.iter().map(|it| it.bytes as f32 / 125.0 / seen.seconds));
        uploads.sort_by(f32::total_cmp);
        let total = |count: fn(&transport::Traffic) -> u64| {
            seen.traffic.iter().map(count).sum::<u64>() as usize
        };
        let claims = seen.verdicts.len();
        let refused =
            Vec::from_iter(seen.verdicts.iter().filter_map(|(verdict, _)| verdict.refusal));
        let in_time = seen.verdicts.iter().filter(|(verdict, round_trip)| {
            verdict.refusal.is_none()
                && verdict.took.is_some_and(|took| took <= *round_trip + CONFIRMED_WITHIN)
        });
        Self {
            peers: trial.peers,
            uplink_kbit: trial.uplink_kbit,
            sharing: name(trial.sharing),
            quic: trial.carrier == Carrier::Quic,
            seconds: seen.seconds,
            median_upload_kbit_s: percentile(&uploads, 0.5).unwrap_or_default(),
            most_upload_kbit_s: percentile(&uploads, 1.0).unwrap_or_default(),
            overflow_share: share(total(|it| it.overflowed), total(|it| it.packets))
                .unwrap_or_default(),
            dropped_peers,
            attended_median_m: percentile(&seen.attended_errors_m, 0.5),
            attended_p95_m: percentile(&seen.attended_errors_m, 0.95),
            others_median_m: percentile(&seen.other_errors_m, 0.5),
            others_p95_m: percentile(&seen.other_errors_m, 0.95),
            attended_at_10_hz_share: share(
                seen.at_ten_hertz as usize,
                seen.attended_looks as usize,
            ),
            claims,
            confirmed_in_time_share: share(in_time.count(), claims - refused.len()),
            refused_share: share(refused.len(), claims),
            refused_as_too_late_share: share(
                refused.iter().filter(|&&it| it == Refusal::Outdated).count(),
                claims,
            ),
            clock_error_p95_ms: percentile(&seen.clock_errors_s, 0.95)
                .map(|seconds| seconds * 1000.0),
        }
    }
}

#[derive(Debug, Serialize)]
pub(super) struct Flag {
    pub peers: usize,
    pub uplink_kbit: Option<u32>,
    pub sharing: &'static str,
    pub samples: usize,
    pub median_age_ms: Option<f32>,
    pub p95_age_ms: Option<f32>,
}

impl Flag {
    pub(super) fn of(trial: &Trial, seen: &Observations) -> Self {
        let age_ms =
            |share| percentile(&seen.carrier_ages_s, share).map(|seconds| seconds * 1000.0);
        Self {
            peers: trial.peers,
            uplink_kbit: trial.uplink_kbit,
            sharing: name(trial.sharing),
            samples: seen.carrier_ages_s.len(),
            median_age_ms: age_ms(0.5),
            p95_age_ms: age_ms(0.95),
        }
    }
}

#[derive(Debug, Serialize)]
pub(super) struct Wifi {
    pub peers: usize,
    pub sharing: &'static str,
    pub blackouts: usize,
    pub dropped_peers: usize,
    /// How many different ones the peers ended with. Having none counts as another.
    pub scoreboards: usize,
    pub kills: u32,
}

impl Wifi {
    pub(super) fn of(
        trial: &Trial,
        blackouts: usize,
        dropped_peers: usize,
        outcomes: &[Option<Outcome>],
    ) -> Self {
        let is_new = |&(index, outcome): &(usize, &Option<Outcome>)| {
            outcome.is_none() || !outcomes[..index].contains(outcome)
        };
        Self {
            peers: trial.peers,
            sharing: name(trial.sharing),
            blackouts,
            dropped_peers,
            scoreboards: outcomes.iter().enumerate().filter(is_new).count(),
            kills: outcomes
                .iter()
                .flatten()
                .take(1)
                .flat_map(|it| &it.players)
                .map(|it| it.kills)
                .sum(),
        }
    }
}
