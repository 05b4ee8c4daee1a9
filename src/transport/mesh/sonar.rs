//! Times a few links often, for whoever must notice a queue as it begins.
//!
//! QUIC's own round trips will not do, since its acknowledgements wait for a ride. A hail is
//! answered at once, and the pair weighs 78 bytes.

use std::{collections::VecDeque, time::Duration};

use super::{LinkId, Mesh, link::Stage};

/// Few enough that each is timed often, and enough that one odd link does not decide.
const LINKS_SOUNDED: usize = 3;
const LOST_AFTER: Duration = Duration::from_secs(1);
/// Beyond the silence after which any link is pinged.
const GRACE: Duration = Duration::from_secs(1);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Sounding {
    pub link: LinkId,
    /// The round trip, or how long a lost one was waited for.
    pub took: Duration,
    pub is_lost: bool,
}

#[derive(Debug, Default)]
pub(super) struct Sonar {
    every: Option<Duration>,
    /// The last beat, and the link that it went to.
    last: Option<(Duration, LinkId)>,
    turn: usize,
    unanswered: VecDeque<(LinkId, Duration)>,
    soundings: VecDeque<Sounding>,
}

impl Sonar {
    pub(super) fn hear(&mut self, link: LinkId, sent_us: u32, took: Duration) {
        let is_it = |&(to, at): &(LinkId, Duration)| to == link && at.as_micros() as u32 == sent_us;
        if let Some(place) = self.unanswered.iter().position(is_it) {
            self.unanswered.remove(place);
            self.soundings.push_back(Sounding { link, took, is_lost: false });
        }
    }

    pub(super) fn has_timed_since(&self, link: LinkId, time: Duration) -> bool {
        self.last.is_some_and(|(at, last)| last == link && at >= time)
    }
}

impl Mesh {
    /// Times one of three straight links this often, each in its turn. `None` stops it.
    pub fn sound_every(&mut self, every: Option<Duration>) {
        match every {
            Some(_) => self.sonar.every = every,
            None => self.sonar = Sonar::default(),
        }
    }

    pub fn poll_sounding(&mut self) -> Option<Sounding> {
        self.sonar.soundings.pop_front()
    }

    pub(super) fn sound(&mut self) {
        let (now, sonar) = (self.now, &mut self.sonar);
        let Some(every) = sonar.every else { return };
        while let Some((link, at)) = sonar.unanswered.pop_front_if(|it| now >= it.1 + LOST_AFTER) {
            sonar.soundings.push_back(Sounding { link, took: now - at, is_lost: true });
        }
        let due_at = sonar.last.map_or(now, |(at, _)| at + every);
        if now < due_at {
            return;
        }
        let links = self.links_to_sound();
        let Some(&id) = links.get(self.sonar.turn % links.len().max(1)) else { return };
        // Keeps the beat although it is called only now and then, without making up for a stall.
        self.sonar.last = Some((due_at.max(now.saturating_sub(every / 2)), id));
        self.sonar.turn += 1;
        self.sonar.unanswered.push_back((id, now));
        let link = &self.links[&id];
        self.hail(id, link.route.way, link.fingerprint);
    }

    /// Those that follow this peer in a ring of all the fingerprints. If all chose the nearest or
    /// the host, that peer would spend its uplink on answers; this way each gives as many as it gets.
    fn links_to_sound(&self) -> Vec<LinkId> {
        let own = Some(self.config.identity.fingerprint());
        let mut links = Vec::from_iter(self.links.values().filter(|link| {
            link.stage == Stage::Open && link.route.name.is_some() && link.route.direct().is_some()
        }));
        let is_failing = |link: &super::Link| link.is_quiet(self.now.saturating_sub(GRACE));
        // With all of them failing, it may be this peer's own link that is choked.
        if !links.iter().all(|link| is_failing(link)) {
            links.retain(|link| !is_failing(link));
        }
        links.sort_by_key(|link| (link.fingerprint < own, link.fingerprint));
        links.iter().take(LINKS_SOUNDED).map(|link| link.id).collect()
    }
}
