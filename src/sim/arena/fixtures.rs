//! The parts of an arena that change during a match.

use std::sync::Arc;

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::Arena;
use crate::Tick;

const GATE_TRAVEL_S: f32 = 0.7;

/// Each list runs parallel to the arena's.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Fixtures {
    /// Shared between frames, which nearly always agree.
    #[serde(with = "crate::shared")]
    pub broken: Arc<Vec<Option<Breakage>>>,
    pub gates: Vec<GateState>,
    pub pads_ready_at: Vec<Tick>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Breakage {
    pub tick: Tick,
    pub falls_toward: Vec2,
}

#[derive(Debug, Clone, Copy, PartialEq, Default, Serialize, Deserialize)]
pub struct GateState {
    pub open: bool,
    pub since: Option<Tick>,
}

impl Fixtures {
    pub fn new(arena: &Arena) -> Self {
        Self {
            broken: Arc::new(vec![None; arena.props.len()]),
            gates: vec![GateState::default(); arena.gates.len()],
            pads_ready_at: vec![Tick(0); arena.sites.pads.len()],
        }
    }
}

impl GateState {
    /// From 0, shut, to 1, sunk into the ground.
    pub fn openness(self, time_s: f64) -> f32 {
        let travelled = self.since.map_or(1.0, |since| {
            ((time_s - since.as_seconds()) as f32 / GATE_TRAVEL_S).clamp(0.0, 1.0)
        });
        if self.open { travelled } else { 1.0 - travelled }
    }
}
