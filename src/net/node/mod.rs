//! One peer of a networked match, from its first knock to its farewell.

mod clock;
mod coordinator;
mod courier;
mod decrees;
mod door;
mod election;
mod hearing;
mod links;
mod log;
mod parcels;
mod post;
mod reunion;
mod seating;
mod sleep;
mod wishes;

use std::{collections::VecDeque, net::SocketAddr, time::Duration};

use content::{FileError, Skill, baked::Blob};
pub use post::Contact;
use sim::{Controls, Peer, PeerId, Skin, Stage, Tick, World};

use self::{
    clock::Clock, door::Doorstep, election::Election, log::Log, parcels::Parcels, post::Post,
    sleep::Sleep, wishes::Wishes,
};
use crate::{
    Choice, Fingerprint, Game, Gaze, MAX_NAME_CHARS, Member, Offer, Output, PackedStage, Role,
    Roster, Setup, Sharing, Stages, Uplink, Verdict,
    roster::MOST_ADDRESSES,
    to_line,
    wire::{Decree, Farewell},
};

const TENDS_EVERY: Duration = Duration::from_millis(100);
/// After a longer hold-up, the ticks that were missed are skipped.
const MOST_TICKS_AT_ONCE: u32 = 45;

/// Who this peer is, and what it comes as.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Applicant {
    /// It is cut to [one line](to_line), and numbered if a member has it already.
    pub name: String,
    /// It cannot change without joining again.
    pub role: Role,
    /// Until a [`Command::Choose`].
    pub choice: Choice,
    /// A bot of this skill drives the player's tank, and is always ready.
    pub autopilot: Option<Skill>,
    /// Of the key that its carrier proves on every link.
    pub fingerprint: Fingerprint,
    /// Random, and new each time that the game joins or hosts.
    pub instance: u64,
    /// Where others may reach it.
    pub addresses: Vec<SocketAddr>,
}

/// How far a peer has come with its match.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Status {
    /// It has yet to be let in, and its roster holds only itself.
    Knocking,
    /// In the lobby or in play.
    Joined,
    /// For good: joining again takes a new node.
    Ended(Ending),
}

/// Why a peer is out of its match. It displays as a sentence for the player.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Ending {
    /// By its own [`Command::Leave`].
    #[error("you have left the match")]
    Left,
    /// Every seat has a player.
    #[error("the match is full; wait for a seat, or join as a spectator")]
    Full,
    /// A match takes 16 members that have no tank.
    #[error("the match has all the spectators that it can take; try again later")]
    NoRoomToWatch,
    /// Its key is barred from this match.
    #[error("the host has removed you from this match")]
    Kicked,
    /// It sent something garbled, oversized or in a flood.
    #[error(
        "the match dropped you for sending what it could not read; check that you run the same build"
    )]
    Shunned,
    /// The member that it knocked at, or a coordinator that nobody replaced, sent something
    /// garbled.
    #[error("the host sent something that could not be read; check that you run the same build")]
    HostMisbehaved,
    /// A link opened, but no welcome came.
    #[error(
        "the match answered but did not let you in; it may be ending or changing hosts, so try again"
    )]
    NotLetIn,
    /// It woke to find the match over, and itself alone.
    #[error(
        "the match ended while this machine was asleep or stopped, and nobody is left to give the result"
    )]
    Missed,
    /// The host's map or tank specs do not build here.
    #[error("the match cannot be played: {0}")]
    BadStage(FileError),
}

/// What the player asks for. All but the first five are ignored unless this peer is
/// [in charge](Node::is_in_charge).
#[derive(Debug, Clone, PartialEq)]
pub enum Command {
    /// Replaces this member's team, class and readiness.
    Choose(Choice),
    /// Chat. It is cut to one line of [`MAX_CHAT_CHARS`](crate::MAX_CHAT_CHARS).
    Say(String),
    /// At any time, even before this peer is let in.
    Wear(Option<Skin>),
    /// The match takes its founder's, or else its coordinator's. Anyone else's waits until that
    /// member takes over. It must be [sound](Offer::is_sound).
    Offer(Offer),
    /// Says farewell on every link. Send those outputs before dropping the node.
    Leave,
    /// Begins a match, whatever is going on.
    Start,
    /// Ends the match under way, and makes everyone unready.
    BackToLobby,
    /// For the next match.
    SetUp(Setup),
    /// For the next match. It must be one that builds. One that is given during a match is known to
    /// the coordinator alone, so give it again if another takes over.
    Stage(PackedStage),
    /// Removes a member, and bars its key.
    Kick(PeerId),
}

/// Times are measured from any fixed moment. After [`Node::handle`], [`Node::command`] or
/// [`Node::advance`], take the [`Output`]s.
#[derive(Debug)]
pub struct Node {
    applicant: Applicant,
    status: Status,
    me: PeerId,
    /// Whose log this peer takes: the coordinator, or one who has just said that it now is.
    leader: PeerId,
    /// Until it is welcomed, a peer is alone on a roster of its own.
    roster: Roster,
    /// Counts changes of the roster and the stage.
    revision: u32,
    stages: Stages,
    stage: Option<(PackedStage, Stage)>,
    /// It waits for the match under way to end.
    next_stage: Option<PackedStage>,
    game: Option<Game>,
    sharing: Sharing,
    is_sketchy: bool,

    post: Post,
    doorstep: Doorstep,
    clock: Clock,
    log: Log,
    awaiting_the_log: Vec<PeerId>,
    election: Election,
    wishes: Wishes,
    sleep: Sleep,
    parcels: Parcels,
    /// When the first player in the lobby became ready.
    readied_at: Option<Duration>,
    tends_at: Duration,
    looks_at: Duration,
    last_looked_for: PeerId,

    result: Option<World>,
    /// The length of the log at the last results.
    results_at: u32,
}

impl Node {
    fn new(now: Duration, mut applicant: Applicant, setup: Setup, stages: Stages) -> Self {
        applicant.name = Some(to_line(&applicant.name, MAX_NAME_CHARS))
            .filter(|it| !it.is_empty())
            .unwrap_or("?".into());
        applicant.choice.is_ready |= applicant.autopilot.is_some();
        let me = PeerId(0);
        let member = Member {
            id: me,
            name: applicant.name.clone(),
            role: applicant.role,
            choice: applicant.choice,
            skin: None,
            is_linked: true,
            fingerprint: applicant.fingerprint,
            instance: applicant.instance,
            addresses: applicant.addresses.iter().copied().take(MOST_ADDRESSES).collect(),
            said: 0,
        };
        let roster = Roster::founded(applicant.instance, setup, member);
        Self {
            applicant,
            status: Status::Knocking,
            me,
            leader: me,
            log: Log::starting_at(0, roster.reign),
            roster,
            revision: 0,
            stages,
            stage: None,
            next_stage: None,
            game: None,
            sharing: Sharing::default(),
            is_sketchy: false,
            post: Post::at(now),
            clock: Clock::showing(Tick(0), now),
            awaiting_the_log: Vec::new(),
            election: Election::default(),
            wishes: Wishes::default(),
            doorstep: Doorstep::default(),
            sleep: Sleep::default(),
            parcels: Parcels::default(),
            readied_at: None,
            tends_at: now,
            looks_at: now,
            last_looked_for: me,
            result: None,
            results_at: 0,
        }
    }

    /// Founds a match, with this peer as its coordinator. It refuses what its guests would.
    pub fn host(
        now: Duration,
        applicant: Applicant,
        setup: Setup,
        packed: PackedStage,
        stages: Stages,
    ) -> Result<Self, FileError> {
        if !setup.is_sound() {
            let cause = "its name, its seats or its length is out of range";
            return Err(FileError::new("the match's set-up", None, cause.into()));
        }
        let stage = Some((packed.clone(), stages.build(&packed)?));
        Ok(Self { status: Status::Joined, stage, ..Self::new(now, applicant, setup, stages) })
    }

    /// Knocks at whichever of a member's addresses answers.
    pub fn join(
        now: Duration,
        applicant: Applicant,
        addresses: Vec<SocketAddr>,
        stages: Stages,
    ) -> Self {
        let mut node = Self::new(now, applicant, Setup::default(), stages);
        node.doorstep = Doorstep::at(addresses, now);
        node.call_the_door();
        node
    }

    /// Does all that is due by `now`. `controls` and `camera` are the player's.
    pub fn advance(
        &mut self,
        now: Duration,
        controls: &Controls,
        camera: Option<Gaze>,
        uplink: Uplink,
    ) {
        self.post.now = now;
        self.post.read_uplink(uplink);
        self.clock.slew(now);
        self.notice_sleep();
        if now >= self.tends_at {
            self.tends_at = now + TENDS_EVERY;
            self.tend();
        }
        if self.status != Status::Joined || self.has_slept_through_the_end() {
            return;
        }
        let (tick, capacity_bytes_s) =
            (self.tick(), self.post.capacity_bytes_s(self.parcels.has_the_floor));
        let Self { sharing, is_sketchy, .. } = *self;
        let has_stepped = self.with_game(|game, mail| {
            let behind = tick.0.saturating_sub(game.world().now().0);
            if behind > MOST_TICKS_AT_ONCE {
                game.peer.skip_to(Tick(tick.0 - 1));
            }
            while game.world().now() < tick {
                game.step(controls, mail);
            }
            game.review(camera, sharing, capacity_bytes_s);
            if is_sketchy {
                game.keep_only_the_ranked_moving();
            }
            behind > 0
        });
        if self.is_coordinator() {
            self.spread_log();
        }
        if has_stepped == Some(true) {
            self.with_game(|game, mail| game.tell(mail));
        }
        if !self.is_coordinator() && self.clock.is_overdue(now) {
            self.send_bare_datagram(self.leader);
        }
        self.send_parcels();
    }

    fn tend(&mut self) {
        self.call_the_door();
        self.keep_links();
        if self.status == Status::Joined {
            if self.is_coordinator() { self.coordinate() } else { self.watch_coordinator() }
        }
        if self.status == Status::Joined {
            self.press_wishes();
        }
    }

    /// What goes through the coordinator shows in the roster only once the log has it.
    pub fn command(&mut self, now: Duration, command: Command) {
        (self.post.now, self.tends_at) = (now, now);
        match command {
            Command::Choose(choice) => self.applicant.choice = choice,
            Command::Say(text) => self.wishes.say(&text),
            Command::Wear(skin) => self.wishes.skin = skin,
            Command::Offer(offer) if offer.is_sound() => self.wishes.offer = Some(offer),
            Command::Leave => self.end(Ending::Left, Farewell::Leaving),
            Command::Offer(_) => {}
            Command::Start => self.decree(Decree::Start),
            Command::BackToLobby => self.decree(Decree::BackToLobby),
            Command::SetUp(setup) => self.decree(Decree::SetUp(Box::new(setup))),
            Command::Stage(packed) => self.decree(Decree::Stage(packed)),
            Command::Kick(peer) => self.decree(Decree::Kick(peer)),
        }
    }

    /// The next thing for the carrier to do. Call it until it gives `None`.
    pub fn poll(&mut self) -> Option<Output> {
        self.post.outbox.pop_front()
    }

    fn end(&mut self, ending: Ending, farewell: Farewell) {
        if !matches!(self.status, Status::Ended(_)) {
            self.status = Status::Ended(ending);
            self.post.close_all_but(None, farewell);
            self.post.contacts.clear();
        }
    }

    fn open_game(&mut self, world: World) {
        let mut peer = Peer::new(self.me, world);
        if let Some(skill) = self.applicant.autopilot {
            peer = peer.with_autopilot(skill);
        }
        peer.skip_to(self.tick());
        let mut game = Game::new(self.roster.games, peer);
        game.note_sharing(self.sharing);
        for (&peer, _) in self.post.contacts.iter().filter(|(_, contact)| contact.link.is_some()) {
            game.note_link(peer, true);
        }
        self.game = Some(game);
    }
}

/// Questions and settings.
impl Node {
    /// Once it is `Ended`, only the last outputs are left to take.
    pub fn status(&self) -> &Status {
        &self.status
    }

    /// It changes when the peer rejoins.
    pub fn id(&self) -> PeerId {
        self.me
    }

    /// Whether this peer writes the log. That may pass to another at any time.
    pub fn is_coordinator(&self) -> bool {
        self.leader == self.me
    }

    /// The coordinator has fallen silent, or this peer is finding its way back in.
    pub fn is_out_of_touch(&self) -> bool {
        !self.has_coordinator() || self.is_knocking()
    }

    /// As far as this peer has had the log.
    pub fn roster(&self) -> &Roster {
        &self.roster
    }

    /// Changes with the roster and the stage, so that a copy of them need not be taken more often.
    pub fn revision(&self) -> u32 {
        self.revision
    }

    /// The map and the tank specs. `None` until this peer is let in.
    pub fn stage(&self) -> Option<&Stage> {
        self.stage.as_ref().map(|(_, stage)| stage)
    }

    /// `None` in the lobby.
    pub fn game(&self) -> Option<&Game> {
        self.game.as_ref()
    }

    /// `None` for this peer itself, and for anyone who is not a member.
    pub fn contact(&self, peer: PeerId) -> Option<&Contact> {
        self.post.contacts.get(&peer)
    }

    /// Where this peer finds the hub that is offered, and its catalogue. There is none until it has
    /// had a straight link to that member.
    pub fn hub(&self) -> Option<(SocketAddr, Blob)> {
        let (peer, offer) = self.roster.offer()?;
        let mut address = match peer == self.me {
            true => *self.applicant.addresses.first()?,
            false => self.contact(peer)?.address?,
        };
        address.set_port(offer.port);
        Some((address, offer.catalogue))
    }

    /// The coordinator's clock as this peer reckons it, at the last time that it was given.
    pub fn tick(&self) -> Tick {
        self.clock.tick(self.post.now)
    }

    /// When a tick begins, by the times that this node is given.
    pub fn time_of(&self, tick: Tick) -> Duration {
        self.clock.time_of(tick)
    }

    /// The world as it stood when the last match ended, once.
    pub fn take_result(&mut self) -> Option<World> {
        self.result.take()
    }

    /// Whether this peer can go without keeping the last results from anyone.
    pub fn has_shared_the_results(&self) -> bool {
        let mut contacts = self.post.contacts.values();
        !self.is_coordinator()
            || contacts.all(|it| it.link.is_none() || it.follower.reached >= self.results_at)
    }

    /// Of the latest few hundred claims, those not taken before.
    // Public only for the benchmarks.
    #[doc(hidden)]
    pub fn take_verdicts(&mut self) -> VecDeque<Verdict> {
        self.game.as_mut().map(Game::take_verdicts).unwrap_or_default()
    }

    /// Hands the player's tank to a bot, or with `None` takes it back.
    pub fn set_autopilot(&mut self, skill: Option<Skill>) {
        self.applicant.autopilot = skill;
        self.game.iter_mut().for_each(|game| game.peer.set_autopilot(skill));
    }

    /// Focus sets, unless [`Self::set_sharing`] has said otherwise.
    pub fn sharing(&self) -> Sharing {
        self.sharing
    }

    /// All peers of a match must share in the same way.
    pub fn set_sharing(&mut self, sharing: Sharing) {
        self.sharing = sharing;
        self.game.iter_mut().for_each(|game| game.note_sharing(sharing));
    }

    /// Keeps only the attended replicas moving, to spare a simulation of hundreds of peers.
    // Public only for the benchmarks.
    #[doc(hidden)]
    pub fn make_sketchy(&mut self) {
        self.is_sketchy = true;
    }
}
