//! Which server to ask for a part, given how each has answered. Time is an argument.

use std::{collections::HashMap, time::Instant};

use content::baked::Blob;

use super::{
    Flag, Sources, Timing,
    fault::{Fault, MOST_PART_BYTES, Obstacle, Role},
    server::{Server, Setback},
};

/// Many times the parts of a whole game. Beyond it, all histories are forgotten.
const MOST_HISTORIES: usize = 1 << 17;

pub(super) struct Routes {
    servers: [Option<Server>; 2],
    histories: HashMap<Blob, History>,
    timing: Timing,
}

#[derive(Default)]
struct History {
    setbacks: [Option<Setback>; 2],
    downloads: u32,
    /// A part that is lost again and again waits ever longer, so that a small cache makes no loop.
    again_at: Option<Instant>,
}

#[derive(Default)]
pub(super) struct Route {
    /// The server to ask now.
    pub(super) via: Option<Role>,
    /// There may be one although the part is tried again.
    pub(super) obstacle: Option<Obstacle>,
    /// It has failed there repeatedly, and must not hold up the parts behind it.
    pub(super) is_suspect: bool,
}

impl Route {
    pub(super) fn blocked(obstacle: Obstacle) -> Self {
        Self { obstacle: Some(obstacle), ..Self::default() }
    }
}

impl Routes {
    pub(super) fn new(timing: Timing) -> Self {
        Self { servers: [None, None], histories: HashMap::new(), timing }
    }

    pub(super) fn server(&self, role: Role) -> Option<&Server> {
        self.servers[role as usize].as_ref()
    }

    pub(super) fn server_mut(&mut self, role: Role) -> Option<&mut Server> {
        self.servers[role as usize].as_mut()
    }

    pub(super) fn servers(&self) -> impl Iterator<Item = (Role, &Server)> {
        Role::IN_ORDER.into_iter().filter_map(|role| Some((role, self.server(role)?)))
    }

    /// Says whether it is a different server from before.
    pub(super) fn set_server(&mut self, role: Role, sources: &Sources) -> bool {
        let url = role.url(sources);
        let is_new = self.server(role).map(|server| &server.url) != url;
        if is_new {
            self.servers[role as usize] = url.map(|url| Server::new(url.clone(), self.timing));
            self.histories.values_mut().for_each(|it| it.setbacks[role as usize] = None);
        }
        is_new
    }

    /// Lets every part be tried at once. A server still gets its rest.
    pub(super) fn forgive_parts(&mut self) {
        for history in self.histories.values_mut() {
            *history = History { downloads: history.downloads, ..History::default() };
        }
    }

    pub(super) fn was_downloaded(&self, blob: Blob) -> bool {
        self.histories.get(&blob).is_some_and(|history| history.downloads > 0)
    }

    pub(super) fn route(&self, blob: Blob, is_pacing: bool, now: Instant) -> Route {
        let history = self.histories.get(&blob);
        if blob.bytes > MOST_PART_BYTES {
            return Route::blocked(Obstacle::TooLarge);
        }
        if history.and_then(|history| history.again_at).is_some_and(|at| now < at) {
            return Route::blocked(Obstacle::NoRoom);
        }
        let (mut route, mut has_hope) = (Route::blocked(Obstacle::NoServer), false);
        let mut roles = Role::IN_ORDER;
        roles.sort_by_key(|&role| self.server(role).is_some_and(|server| server.is_demoted));
        for role in roles {
            let Some(server) = self.server(role) else { continue };
            let setback = history.and_then(|history| history.setbacks[role as usize].as_ref());
            let barrier = if server.flag == Flag::Stop {
                Some(Obstacle::Stopped(role))
            } else {
                let is_unsafe = is_pacing && server.ignores_ranges(now);
                is_unsafe.then_some(Obstacle::Failed(role, Fault::NoRanges))
            };
            let is_resting = server.is_resting(now) || setback.is_some_and(|it| it.is_resting(now));
            let own_fault = setback.filter(|it| it.is_serious()).map(|it| &it.fault);
            let fault = server.ailment().or(own_fault);
            // A server that has failed this part comes after one that has not.
            let is_better = route.via.is_none() || (route.is_suspect && own_fault.is_none());
            if barrier.is_none() && !is_resting && is_better {
                (route.via, route.is_suspect) = (Some(role), own_fault.is_some());
            }
            match barrier.or_else(|| Some(Obstacle::Failed(role, fault?.clone()))) {
                None => has_hope = true,
                // That one server lacks a part says less than whatever ails the other.
                Some(Obstacle::Failed(_, Fault::Missing))
                    if route.obstacle != Some(Obstacle::NoServer) => {}
                obstacle => route.obstacle = obstacle,
            }
        }
        route.obstacle.take_if(|_| has_hope);
        route
    }

    pub(super) fn succeed(&mut self, blob: Blob, role: Role, now: Instant) {
        self.server_mut(role).into_iter().for_each(Server::recover);
        let longest_rest = self.timing.longest_rest;
        let history = self.history(blob);
        history.setbacks = [None, None];
        history.downloads += 1;
        let repeats = history.downloads.checked_sub(2);
        history.again_at = repeats.map(|repeats| now + longest_rest * (2 << (2 * repeats.min(3))));
    }

    /// `has_advanced` says that a resumed download got further before it was cut.
    /// Gives whether the player should hear of it.
    pub(super) fn fail(
        &mut self,
        blob: Blob,
        role: Role,
        fault: &Fault,
        has_advanced: bool,
        now: Instant,
    ) -> bool {
        if *fault == Fault::NoRanges {
            self.server_mut(role).into_iter().for_each(|server| server.ignore_ranges(now));
            return false;
        }
        let timing = self.timing;
        let slot = &mut self.history(blob).setbacks[role as usize];
        let last = slot.take().filter(|_| !has_advanced);
        *slot = Some(Setback::after(last.as_ref(), fault.clone(), &timing, now));
        let Some(server) = self.server_mut(role) else { return false };
        if *fault == Fault::Missing {
            server.recover();
            return self.servers().all(|(role, _)| self.lacks(role, blob));
        }
        if has_advanced {
            server.recover();
        } else if fault.is_of_whole_server() || last.is_none() || server.ailment().is_some() {
            // One bad part, however often it fails, says little about its server.
            server.strike(fault.clone(), now);
        }
        true
    }

    fn lacks(&self, role: Role, blob: Blob) -> bool {
        let setback = self.histories.get(&blob).and_then(|it| it.setbacks[role as usize].as_ref());
        setback.is_some_and(|setback| setback.fault == Fault::Missing)
    }

    fn history(&mut self, blob: Blob) -> &mut History {
        if self.histories.len() > MOST_HISTORIES {
            self.histories.clear();
        }
        self.histories.entry(blob).or_default()
    }
}
