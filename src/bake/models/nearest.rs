//! Finds the sample that is most like another, in a k-d tree laid out in a slice.

use super::occlusion::Sample;

/// A search settles for the best that it has after this many, however the samples lie.
const MOST_VISITS: u32 = 300;

pub(super) struct Nearest(Vec<(Sample, u8)>);

impl Nearest {
    pub(super) fn new(mut samples: Vec<(Sample, u8)>) -> Self {
        arrange(&mut samples, 0);
        Self(samples)
    }

    pub(super) fn openness(&self, wanted: &Sample) -> u8 {
        let mut search = Search { wanted, unlikeness: f32::INFINITY, openness: u8::MAX, visits: 0 };
        search.visit(&self.0, 0);
        search.openness
    }
}

fn arrange(samples: &mut [(Sample, u8)], axis: usize) {
    if samples.len() > 1 {
        let (before, _, after) = samples.select_nth_unstable_by(samples.len() / 2, |a, b| {
            a.0.at[axis].total_cmp(&b.0.at[axis])
        });
        arrange(before, (axis + 1) % 3);
        arrange(after, (axis + 1) % 3);
    }
}

struct Search<'a> {
    wanted: &'a Sample,
    unlikeness: f32,
    openness: u8,
    visits: u32,
}

impl Search<'_> {
    fn visit(&mut self, samples: &[(Sample, u8)], axis: usize) {
        let middle = samples.len() / 2;
        let Some(&(sample, openness)) = samples.get(middle).filter(|_| self.visits < MOST_VISITS)
        else {
            return;
        };
        self.visits += 1;
        let unlikeness = sample.at.distance_squared(self.wanted.at)
            + sample.normal.distance_squared(self.wanted.normal) * 0.25;
        if unlikeness < self.unlikeness {
            (self.unlikeness, self.openness) = (unlikeness, openness);
        }
        let beyond_m = self.wanted.at[axis] - sample.at[axis];
        let halves = [&samples[..middle], &samples[middle + 1..]];
        self.visit(halves[usize::from(beyond_m > 0.0)], (axis + 1) % 3);
        if beyond_m * beyond_m < self.unlikeness {
            self.visit(halves[usize::from(beyond_m <= 0.0)], (axis + 1) % 3);
        }
    }
}
