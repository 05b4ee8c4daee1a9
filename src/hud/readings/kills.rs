//! A line of the kill feed.

use std::sync::Arc;

use sim::{Event, EventId, Frame, TankId, Tick, What, smoothstep};
use ui::{Colour, Icon};

use crate::{
    Model, icons,
    theme::{ACCENT, MUTED},
};

#[derive(Debug, Clone, PartialEq)]
pub struct Kill {
    pub stamp: (Tick, EventId),
    /// The killer, then the victim: each a name, a colour and a badge.
    pub tanks: [(Arc<str>, Colour, Icon); 2],
}

impl Kill {
    /// How many the feed holds.
    pub const MOST: usize = 5;
    const SHOWN_S: f32 = 6.0;

    pub fn of(model: &Model, event: &Event) -> Option<Self> {
        let What::Destroyed { victim, killer } = event.what else { return None };
        let describe = |id: TankId| match model.frame.tank(id) {
            Some(tank) => {
                let is_viewer = model.frame.viewer == Some(id);
                let colour = if is_viewer { ACCENT } else { model.colour(tank.side) };
                (tank.name.clone(), colour, icons::badge(tank.class, tank.side == model.own_side()))
            }
            None => ("?".into(), MUTED, icons::DISC),
        };
        Some(Self { stamp: (event.tick, event.id), tanks: [killer, victim].map(describe) })
    }

    /// 0 once it is over.
    pub fn opacity(&self, frame: &Frame) -> f32 {
        smoothstep(Self::SHOWN_S, Self::SHOWN_S - 0.6, frame.age_s(self.stamp.0))
    }
}
