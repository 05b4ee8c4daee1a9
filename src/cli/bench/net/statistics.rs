//! Telling a difference in scores from chance.

use serde::Serialize;
use sim::Random;

const SPLITS: usize = 200;

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub(super) struct Ratio {
    pub share: f32,
    /// One match on each side gives none.
    pub standard_error: Option<f32>,
}

impl Ratio {
    /// Of two independent samples.
    pub(super) fn of_means(part: &[f32], whole: &[f32]) -> Option<Self> {
        let variance_of_mean = |values: &[f32]| {
            let (gaps, count) = (centred(values), values.len() as f32);
            dot(&gaps, &gaps) / (count * (count - 1.0))
        };
        let share = Some(mean(part) / mean(whole)).filter(|it| it.is_finite())?;
        let variance = variance_of_mean(part) + share * share * variance_of_mean(whole);
        let standard_error = Some(variance.sqrt() / mean(whole)).filter(|it| it.is_finite());
        Some(Self { share, standard_error })
    }
}

/// Each bot's score over all the matches.
pub(super) fn sum(matches: &[&[f32]]) -> Vec<f32> {
    let bots = matches.first().map_or(0, |scores| scores.len());
    (0..bots).map(|bot| matches.iter().map(|scores| scores[bot]).sum()).collect()
}

/// Spearman's.
pub(super) fn rank_correlation(a: &[f32], b: &[f32]) -> Option<f32> {
    let (a, b) = (centred(&ranks(a)), centred(&ranks(b)));
    Some(dot(&a, &b) / (dot(&a, &a) * dot(&b, &b)).sqrt()).filter(|it| it.is_finite())
}

/// The rank correlation to expect between these matches and as many more of the same kind: that
/// between random halves of them, stepped up to the whole by the Spearman–Brown formula.
pub(super) fn ceiling(matches: &[&[f32]], random: &mut Random) -> Option<f32> {
    let (mut matches, half) = (matches.to_vec(), matches.len() / 2);
    let splits = Vec::from_iter((0..SPLITS).filter_map(|_| {
        (1..matches.len()).for_each(|last| matches.swap(last, random.index(last + 1)));
        rank_correlation(&sum(&matches[..half]), &sum(&matches[half..2 * half]))
    }));
    let halves = Some(mean(&splits)).filter(|it| it.is_finite())?.max(0.0);
    let times = matches.len() as f32 / half as f32;
    Some(times * halves / (1.0 + (times - 1.0) * halves))
}

/// Equal values share the mean of their ranks.
fn ranks(values: &[f32]) -> Vec<f32> {
    let count =
        |is_one: &dyn Fn(f32) -> bool| values.iter().filter(|&&other| is_one(other)).count() as f32;
    values
        .iter()
        .map(|&value| count(&|other| other < value) + count(&|other| other == value) / 2.0)
        .collect()
}

fn mean(values: &[f32]) -> f32 {
    values.iter().sum::<f32>() / values.len() as f32
}

fn centred(values: &[f32]) -> Vec<f32> {
    let mean = mean(values);
    values.iter().map(|value| value - mean).collect()
}

fn dot(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rank_correlation_goes_by_order_alone_and_shares_ties() {
        assert_eq!(rank_correlation(&[1.0, 2.0, 3.0], &[1.0, 10.0, 1000.0]), Some(1.0));
        assert_eq!(rank_correlation(&[1.0, 2.0, 3.0], &[9.0, 5.0, 4.0]), Some(-1.0));
        assert_eq!(rank_correlation(&[1.0, 2.0, 3.0, 4.0], &[1.0, 3.0, 2.0, 4.0]), Some(0.8));
        assert_eq!(ranks(&[5.0, 5.0, 1.0]), [2.0, 2.0, 0.5]);
        assert_eq!(rank_correlation(&[1.0, 1.0], &[1.0, 2.0]), None);
    }

    #[test]
    fn the_ceiling_foretells_how_well_a_second_pool_agrees() {
        let mut random = Random::new(1, 0);
        let mut play =
            || Vec::from_iter((0..200).map(|bot| bot as f32 + random.between(0.0, 500.0)));
        let matches = Vec::from_iter((0..32).map(|_| play()));
        let matches = Vec::from_iter(matches.iter().map(Vec::as_slice));
        let (first, second) = matches.split_at(16);
        let found = rank_correlation(&sum(first), &sum(second)).unwrap();
        let foretold = ceiling(first, &mut random).unwrap();
        assert!(found < 0.85 && (found - foretold).abs() < 0.08, "{found} and {foretold}");
        assert_eq!(ceiling(&first[..1], &mut random), None);
    }

    #[test]
    fn a_ratio_has_an_error_only_where_there_is_a_spread_to_go_by() {
        let ratio = |share, standard_error| Some(Ratio { share, standard_error });
        assert_eq!(Ratio::of_means(&[1.0, 3.0], &[4.0, 4.0]), ratio(0.5, Some(0.25)));
        assert_eq!(Ratio::of_means(&[1.0], &[4.0]), ratio(0.25, None));
        assert_eq!(Ratio::of_means(&[1.0], &[0.0]), None);
    }
}
