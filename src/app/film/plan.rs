//! Which instant of a replay each frame of a video shows.

use std::ops::RangeInclusive;

use replay::CameraPath;

use super::FilmError;

/// One frame of a video.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Exposure {
    /// Match time.
    pub time_s: f64,
    /// It does not follow on from the frame before. The first frame is a cut.
    pub is_cut: bool,
    /// The cuts so far. Add it to a frame's `cut`.
    pub cuts: u32,
}

#[derive(Debug, Clone, PartialEq)]
pub struct ExportPlan {
    pub fps: u32,
    /// Never empty.
    pub exposures: Vec<Exposure>,
}

impl ExportPlan {
    /// A WAV file cannot hold much more.
    const MOST_HOURS: u32 = 6;

    /// Films each of `spans_s` in turn. A negative `speed` films them backwards, from the end of the
    /// last. A path's own speeds multiply it.
    pub fn new(
        spans_s: &[RangeInclusive<f64>],
        fps: u32,
        speed: f64,
        path: Option<&CameraPath>,
    ) -> Result<Self, FilmError> {
        let most = (Self::MOST_HOURS * 3600) as usize * fps as usize;
        let step_s = |time_s: f64| {
            let keyframe = path.and_then(|path| path.sample(time_s));
            speed * keyframe.map_or(1.0, |keyframe| keyframe.speed) / f64::from(fps)
        };
        let mut ends_s = Vec::from_iter(spans_s.iter().map(|span| (*span.start(), *span.end())));
        if speed < 0.0 {
            ends_s = ends_s.into_iter().rev().map(|(start_s, end_s)| (end_s, start_s)).collect();
        }
        let mut exposures = Vec::new();
        for ((mut time_s, last_s), cuts) in ends_s.into_iter().zip(1..) {
            let mut is_cut = true;
            // A frame lasts for a step, so one is added while more than half of it fits.
            while is_cut || (last_s - time_s) / step_s(time_s) > 0.5 {
                if exposures.len() >= most {
                    return Err(FilmError::Refused(format!(
                        "the video would last over {} hours; film less, or at a higher speed",
                        Self::MOST_HOURS
                    )));
                }
                exposures.push(Exposure { time_s, is_cut, cuts });
                (time_s, is_cut) = (time_s + step_s(time_s), false);
            }
        }
        if exposures.is_empty() {
            return Err(FilmError::Refused("there is nothing to film".into()));
        }
        Ok(Self { fps, exposures })
    }

    /// Of the video.
    pub fn length_s(&self) -> f64 {
        self.exposures.len() as f64 / f64::from(self.fps)
    }
}
