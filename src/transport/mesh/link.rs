//! One QUIC connection, and when it is allowed to speak.
//!
//! It is asked for packets only when it has a reason to send one, so acknowledgements wait for a
//! ride. That would leave a lost message unnoticed for a second or more. So a message that travels
//! without a datagram is acknowledged promptly, and chased with pings until it is.

use std::{
    collections::VecDeque,
    time::{Duration, Instant},
};

use quinn_proto::{Connection, ConnectionHandle, FrameStats, Side};

use super::{
    Closure, Event, Lane, LinkId, MeshConfig, greeting,
    lanes::Lanes,
    quic::{self, MAX_ACK_DELAY},
    route::Route,
};
use crate::{Fingerprint, bucket::Bucket};

/// Just past quinn's own 25 ms, before which it has no acknowledgement ready.
const PROMPT_ACK: Duration = Duration::from_millis(27);
const LAZY_ACK: Duration = MAX_ACK_DELAY.saturating_sub(Duration::from_millis(100));
const CHASE_MARGIN: Duration = Duration::from_millis(70);
const CHASES_AT_LEAST_EVERY: Duration = Duration::from_millis(800);
/// A link that has been quiet this long is pinged, so that a longer silence means a fault.
const QUIET: Duration = Duration::from_millis(1400);
const PROBE_EVERY: Duration = Duration::from_millis(200);
/// Beyond this the other end has probably gone, and is asked less often.
const SILENT: Duration = Duration::from_secs(4);
const SILENT_PROBE_EVERY: Duration = Duration::from_millis(700);
const LOST_AFTER: Duration = Duration::from_secs(12);
const OPENS_WITHIN: Duration = Duration::from_secs(6);
/// A closed link stays this long, to repeat its last words to an end that missed them.
const LINGERS_FOR: Duration = Duration::from_secs(3);
/// Datagrams and messages together. An honest peer sends under a quarter of this.
const FLOOD_PER_S: f32 = 600.0;
const FLOOD_BURST: f32 = 2000.0;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Stage {
    Handshake,
    Greeting,
    Open,
    Closed,
}

/// What a link needs of its mesh.
pub(super) struct Context<'a> {
    pub now: Duration,
    pub instant: Instant,
    pub config: &'a MeshConfig,
    pub events: &'a mut VecDeque<Event>,
}

pub(super) struct Link {
    pub id: LinkId,
    pub handle: ConnectionHandle,
    pub connection: Connection,
    pub route: Route,
    pub lanes: Lanes,
    pub stage: Stage,
    /// Expected, and then seen.
    pub fingerprint: Option<Fingerprint>,
    pub heard_at: Duration,
    /// It has a reason to send.
    pub is_due: bool,
    /// When the mesh is next going to look at it.
    pub booked_for: Duration,
    stage_began: Duration,
    received: Frames,
    sent: Frames,
    lost_packets: u64,
    ack_by: Option<Duration>,
    probe_at: Duration,
    chase: Option<Chase>,
    has_urgent_bytes: bool,
    allowance: Bucket,
}

#[derive(Debug, Clone, Copy)]
struct Chase {
    sent: Instant,
    next_at: Duration,
    wait: Duration,
}

/// Running counts, whose changes tell what a packet held.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
struct Frames {
    datagrams: u64,
    streams: u64,
    /// Pings, and the rest of what wants a prompt answer.
    prompts: u64,
    acks: u64,
}

impl From<FrameStats> for Frames {
    fn from(all: FrameStats) -> Self {
        let prompts = all.ping + all.immediate_ack + all.crypto + u64::from(all.handshake_done);
        Self { datagrams: all.datagram, streams: all.stream, prompts, acks: all.acks }
    }
}

impl Link {
    pub(super) fn new(
        id: LinkId,
        (handle, connection): (ConnectionHandle, Connection),
        route: Route,
        pin: Option<Fingerprint>,
        now: Duration,
    ) -> Self {
        Self {
            id,
            handle,
            connection,
            route,
            lanes: Lanes::default(),
            stage: Stage::Handshake,
            fingerprint: pin,
            heard_at: now,
            is_due: true,
            booked_for: Duration::MAX,
            stage_began: now,
            received: Frames::default(),
            sent: Frames::default(),
            lost_packets: 0,
            ack_by: None,
            probe_at: now + QUIET,
            chase: None,
            has_urgent_bytes: false,
            allowance: Bucket::full(FLOOD_PER_S, FLOOD_BURST),
        }
    }

    pub(super) fn is_opening(&self) -> bool {
        matches!(self.stage, Stage::Handshake | Stage::Greeting)
    }

    pub(super) fn is_quiet(&self, now: Duration) -> bool {
        now >= self.heard_at + QUIET
    }

    pub(super) fn is_finished(&self, now: Duration) -> bool {
        self.stage == Stage::Closed && now >= self.stage_began + LINGERS_FOR
    }

    pub(super) fn send_urgently(&mut self, message: &[u8]) {
        self.lanes.queue(Lane::Urgent, message);
        (self.has_urgent_bytes, self.is_due) = (true, true);
    }

    /// Follows a packet. Gives whether it was really from the other end, and how many of this
    /// end's it showed to be lost.
    pub(super) fn digest(&mut self, context: &mut Context) -> (bool, u32) {
        let (now, stats) = (context.now, self.connection.stats());
        let before = std::mem::replace(&mut self.received, stats.frame_rx.into());
        let lost = stats.path.lost_packets - self.lost_packets;
        self.lost_packets = stats.path.lost_packets;
        let has_datagram = self.received.datagrams > before.datagrams;
        let has_stream = self.received.streams > before.streams;
        if self.received != before {
            (self.heard_at, self.probe_at) = (now, now + QUIET);
        }
        if self.received.prompts > before.prompts || has_stream && !has_datagram {
            self.acknowledge_by(now + PROMPT_ACK);
        } else if has_datagram {
            self.acknowledge_by(now + LAZY_ACK);
        }
        self.is_due |= lost > 0 || self.stage != Stage::Open;
        if let Some(chase) = self.chase
            && quic::newest_acknowledged(&self.connection) >= Some(chase.sent)
        {
            self.chase = None;
        }
        if let Err(closure) = self.read(has_stream, context) {
            self.fail(closure, context);
        }
        (self.received != before, lost as u32)
    }

    fn acknowledge_by(&mut self, time: Duration) {
        self.ack_by = Some(self.ack_by.map_or(time, |sooner| sooner.min(time)));
    }

    fn read(&mut self, has_stream: bool, context: &mut Context) -> Result<(), Closure> {
        let mut closure = None;
        while let Some(event) = self.connection.poll() {
            match event {
                quinn_proto::Event::Connected => self.begin_greeting(context)?,
                quinn_proto::Event::ConnectionLost { reason } => {
                    closure = Some(Closure::from_the_other_end(reason));
                }
                _ => {}
            }
        }
        if has_stream || self.stage == Stage::Greeting {
            self.read_lanes(context)?;
        }
        while let Some(bytes) = self.connection.datagrams().recv() {
            if self.stage == Stage::Open {
                self.deliver(Event::Datagram { link: self.id, bytes: bytes.into() }, context)?;
            }
        }
        closure.map_or(Ok(()), Err)
    }

    fn begin_greeting(&mut self, context: &Context) -> Result<(), Closure> {
        let shown = greeting::fingerprint(&self.connection).ok_or(Closure::Impostor)?;
        if *self.fingerprint.get_or_insert(shown) != shown {
            return Err(Closure::Impostor);
        }
        Lanes::open(&mut self.connection).ok_or(Closure::Lost)?;
        self.stage = Stage::Greeting;
        if self.connection.side() == Side::Client { self.greet(context) } else { Ok(()) }
    }

    fn greet(&mut self, context: &Context) -> Result<(), Closure> {
        self.send_urgently(
            &greeting::write(&self.connection, context.config).ok_or(Closure::Lost)?,
        );
        Ok(())
    }

    fn read_lanes(&mut self, context: &mut Context) -> Result<(), Closure> {
        if self.stage == Stage::Greeting {
            self.lanes.fill(Lane::Urgent, &mut self.connection);
            let Some(greeting) = self.lanes.next(Lane::Urgent, greeting::MOST_BYTES)? else {
                return Ok(());
            };
            greeting::check(&greeting, &self.connection, context.config)?;
            if self.connection.side() == Side::Server {
                self.greet(context)?;
            }
            self.stage = Stage::Open;
            context.events.push_back(Event::Opened {
                link: self.id,
                fingerprint: self.fingerprint.ok_or(Closure::Lost)?,
                address: self.route.direct(),
            });
        }
        for lane in Lane::ALL {
            if self.stage == Stage::Open {
                self.lanes.fill(lane, &mut self.connection);
                while let Some(bytes) = self.lanes.next(lane, lane.most_bytes())? {
                    self.deliver(Event::Message { link: self.id, bytes }, context)?;
                }
            }
        }
        Ok(())
    }

    fn deliver(&mut self, event: Event, context: &mut Context) -> Result<(), Closure> {
        if !self.allowance.try_spend(context.now, 1.0) {
            return Err(Closure::Flooded);
        }
        context.events.push_back(event);
        Ok(())
    }

    /// Closes it, and tells the owner of the mesh why, unless that has never heard of it.
    pub(super) fn fail(&mut self, closure: Closure, context: &mut Context) {
        let is_known = self.stage == Stage::Open
            || self.is_opening() && self.connection.side() == Side::Client;
        self.close(&closure, context);
        if is_known {
            context.events.push_back(Event::Closed { link: self.id, closure });
        }
    }

    pub(super) fn close(&mut self, closure: &Closure, context: &Context) {
        if self.stage != Stage::Closed {
            let (code, words) = closure.for_the_other_end(context.config.protocol);
            self.connection.close(context.instant, code, words);
            (self.stage, self.stage_began, self.is_due) = (Stage::Closed, context.now, true);
            self.lanes = Lanes::default();
        }
    }

    /// Does what has come due. Gives whether it had to probe a quiet link.
    pub(super) fn tend(&mut self, context: &mut Context) -> bool {
        let now = context.now;
        let has_expired = match self.stage {
            Stage::Closed => return false,
            Stage::Open => now >= self.heard_at + LOST_AFTER,
            _ => now >= self.stage_began + OPENS_WITHIN,
        };
        if has_expired {
            self.fail(Closure::Lost, context);
            return false;
        }
        self.is_due |= self.is_opening() || self.ack_by.is_some_and(|time| now >= time);
        let must_probe = self.stage == Stage::Open && now >= self.probe_at;
        if must_probe {
            let is_silent = now >= self.heard_at + SILENT;
            self.probe_at = now + if is_silent { SILENT_PROBE_EVERY } else { PROBE_EVERY };
        }
        let chase = self.chase.as_mut().filter(|chase| now >= chase.next_at).map(|chase| {
            chase.wait = chase.wait.mul_f32(1.3).min(CHASES_AT_LEAST_EVERY);
            chase.next_at = now + chase.wait;
        });
        if must_probe || chase.is_some() {
            self.connection.ping();
            self.is_due = true;
        }
        must_probe
    }

    /// Gives each packet that it has to `send`.
    pub(super) fn speak(&mut self, context: &Context, mut send: impl FnMut(&Route, Vec<u8>)) {
        self.is_due = false;
        self.connection.handle_timeout(context.instant);
        if matches!(self.stage, Stage::Greeting | Stage::Open) {
            self.lanes.write(Lane::Urgent, usize::MAX, &mut self.connection);
            self.lanes.write(Lane::Spare, usize::MAX, &mut self.connection);
        }
        let mut bytes = Vec::new();
        while self.connection.poll_transmit(context.instant, 1, &mut bytes).is_some() {
            send(&self.route, bytes.clone());
            bytes.clear();
        }
        let before = std::mem::replace(&mut self.sent, self.connection.stats().frame_tx.into());
        if self.sent.acks > before.acks || self.ack_by.is_some_and(|time| context.now >= time) {
            self.ack_by = None;
        }
        let is_alone =
            self.sent.streams > before.streams && self.sent.datagrams == before.datagrams;
        if std::mem::take(&mut self.has_urgent_bytes) || is_alone {
            let round_trip = self.route.round_trip.unwrap_or_else(|| self.connection.min_rtt());
            let wait = (round_trip + CHASE_MARGIN).min(CHASES_AT_LEAST_EVERY);
            self.chase = Some(Chase { sent: context.instant, next_at: context.now + wait, wait });
        }
    }

    /// When [`Self::tend`] next has something to do. `epoch` is the instant of time zero.
    pub(super) fn wakes_at(&mut self, epoch: Instant) -> Duration {
        let own = match self.stage {
            Stage::Closed => return self.stage_began + LINGERS_FOR,
            Stage::Open => self.probe_at,
            _ => {
                let quic = self.connection.poll_timeout().map(|at| at.duration_since(epoch));
                quic.unwrap_or(Duration::MAX).min(self.stage_began + OPENS_WITHIN)
            }
        };
        [self.ack_by, self.chase.map(|chase| chase.next_at)]
            .into_iter()
            .flatten()
            .fold(own, Ord::min)
    }
}
