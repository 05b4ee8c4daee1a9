//! All that could be heard in one frame.

use sim::{Frame, Stage, Team};

use crate::{
    cues::{self, Cue},
    machinery::Machine,
    place::Ears,
};

/// Plain data, which can be sent to the thread that mixes.
#[derive(Debug, Clone, PartialEq)]
pub struct Scene {
    pub(crate) time_s: f64,
    pub(crate) cut: u32,
    pub(crate) ears: Ears,
    /// The one-shots of the last few seconds, whether or not they have been played.
    pub(crate) cues: Vec<Cue>,
    /// In order of id.
    pub(crate) machines: Vec<Machine>,
    /// Who holds each point. No event tells a point that was won from one that was only defended.
    pub(crate) holders: Vec<Option<Team>>,
    pub(crate) team: Option<Team>,
}

impl Scene {
    pub fn of(frame: &Frame, stage: &Stage, ears: Ears) -> Self {
        Self {
            time_s: frame.time_s,
            cut: frame.cut,
            ears,
            cues: cues::of(frame, stage, ears),
            machines: frame
                .tanks
                .iter()
                .map(|tank| Machine::of(tank, frame, stage, ears))
                .collect(),
            holders: frame.points.iter().map(|point| point.state.owner).collect(),
            team: frame.viewer().and_then(|viewer| viewer.side.team()),
        }
    }
}
