//! The kills and pings that are still to be shown, kept for the baselines as cheaply as for our HUD.

use hud::{
    Announcer, Model,
    readings::{Kill, Ping},
};

#[derive(Default)]
pub(crate) struct Recent {
    announcer: Announcer,
    pub kills: Vec<Kill>,
    pub pings: Vec<Ping>,
}

impl Recent {
    pub(crate) fn follow(&mut self, model: &Model) {
        let (has_jumped, events) = self.announcer.news(&model.frame);
        self.kills.retain(|_| !has_jumped);
        self.pings.retain(|_| !has_jumped);
        self.kills.extend(events.iter().filter_map(|event| Kill::of(model, event)));
        self.pings.extend(events.iter().filter_map(Ping::of));
        self.kills.retain(|kill| kill.opacity(&model.frame) > 0.0);
        self.pings.retain(|ping| ping.opacity(&model.frame) > 0.0);
        self.kills.drain(..self.kills.len().saturating_sub(Kill::MOST));
        self.pings.drain(..self.pings.len().saturating_sub(Ping::MOST));
    }
}
