//! Who is in the match: what the coordinator's log adds up to, apart from the battle itself.

use std::{
    collections::{BTreeMap, VecDeque},
    net::SocketAddr,
};

use content::{Class, baked::Blob};
use serde::{Deserialize, Serialize};
use sim::{PeerId, Rules, Ruling, Skin, TankId, Team, Tick};

use crate::{
    MAX_CHAT_CHARS, MAX_NAME_CHARS, Offer, PackedStage, Setup, is_line, setup::MOST_MEMBERS,
};

pub(crate) const MOST_ADDRESSES: usize = 4;
const MOST_LINES: usize = 50;
const MOST_ABSENTEES: usize = 128;

/// Of a peer's public key.
pub type Fingerprint = [u8; 16];

/// What a member does in a match.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Role {
    /// Takes a seat, and a share of the bots.
    Player,
    /// Owns nothing, and is told of what its camera watches.
    Spectator,
    /// Has no tank of its own, but takes its share of the bots.
    Dedicated,
}

/// What a member decides for itself.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize)]
pub struct Choice {
    /// `None` joins the smaller one.
    pub team: Option<Team>,
    /// Of the tank that it will be seated in.
    pub class: Class,
    /// A match can start by itself once all players are.
    pub is_ready: bool,
}

/// One peer on the roster.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Member {
    /// Higher for those who joined later. One who comes back has a new one.
    pub id: PeerId,
    /// No two are alike.
    pub name: String,
    /// As it knocked.
    pub role: Role,
    /// As the log has it, which may lag what it has asked for.
    pub choice: Choice,
    /// `None` until it has chosen one.
    pub skin: Option<Skin>,
    /// It has opened its links to those who came before it.
    pub is_linked: bool,
    pub(crate) fingerprint: Fingerprint,
    /// Tells apart two copies of the game that share one identity.
    pub(crate) instance: u64,
    pub(crate) addresses: Vec<SocketAddr>,
    /// How many of its chat lines are in the log, so that one sent twice is shown once.
    pub(crate) said: u32,
}

impl Member {
    pub(crate) fn is_sound(&self) -> bool {
        is_line(&self.name, MAX_NAME_CHARS)
            && self.addresses.len() <= MOST_ADDRESSES
            && self.id.0 < u32::MAX / 2
    }
}

/// Why a member went.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Dismissal {
    /// It said farewell, and may knock again.
    Left,
    /// It fell silent. It is looked for, and let back in.
    Lost,
    /// It is not let back in.
    Kicked,
    /// It sent something garbled, oversized or in a flood, and is not let back in.
    Misbehaved,
    /// Two others say that it did. It may knock again.
    Reported,
}

/// A former member.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Absentee {
    pub member: Member,
    pub why: Dismissal,
    pub since: Tick,
    /// The tank that a bot is minding for it.
    pub tank: Option<TankId>,
}

/// A line of the chat.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Line {
    /// When it was logged, by the coordinator's clock.
    pub tick: Tick,
    /// Of the member that it is by or about, who may have gone since.
    pub name: String,
    /// What that member said or did.
    pub news: News,
}

impl Line {
    /// In words, for a frame's chat.
    pub fn remark(&self) -> sim::Remark {
        let text = match &self.news {
            News::Said(text) => text,
            News::Joined => "joined",
            News::Went(Dismissal::Left) => "left",
            News::Went(Dismissal::Lost) => "lost the connection",
            News::Went(Dismissal::Kicked) => "was removed by the host",
            News::Went(Dismissal::Misbehaved | Dismissal::Reported) => {
                "was dropped for sending nonsense"
            }
            News::TookOver => "is the host now",
        };
        let is_spoken = matches!(self.news, News::Said(_));
        sim::Remark {
            tick: self.tick,
            name: self.name.as_str().into(),
            text: text.into(),
            is_spoken,
        }
    }
}

/// What a [`Line`] tells of its member.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum News {
    /// One line, of at most [`MAX_CHAT_CHARS`].
    Said(String),
    /// For the first time, or coming back.
    Joined,
    /// It is off the roster.
    Went(Dismissal),
    /// It is the coordinator now.
    TookOver,
}

/// One coordinator's time in charge.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Reign {
    pub term: u32,
    pub coordinator: PeerId,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) enum Entry {
    Ruled(Ruling),
    /// `returning` is the absentee that it was.
    Joined {
        member: Box<Member>,
        returning: Option<PeerId>,
    },
    Dismissed {
        peer: PeerId,
        why: Dismissal,
        tank: Option<TankId>,
    },
    Chose {
        peer: PeerId,
        choice: Choice,
        is_linked: bool,
    },
    Said {
        peer: PeerId,
        text: String,
    },
    Crowned(PeerId),
    SetUp(Box<Setup>),
    Staged(PackedStage),
    /// Opens a new world, with the players and this many bots in it.
    Began {
        rules: Rules,
        bots: u32,
    },
    BackToLobby,
    Wore {
        peer: PeerId,
        skin: Option<Skin>,
    },
    Offered {
        peer: PeerId,
        offer: Offer,
    },
}

impl Entry {
    /// As far as can be told without the stage.
    pub(crate) fn is_sound(&self) -> bool {
        match self {
            Self::Ruled(Ruling::Seated { entrant, .. }) => is_line(&entrant.name, MAX_NAME_CHARS),
            Self::Joined { member, .. } => member.is_sound(),
            Self::Said { text, .. } => is_line(text, MAX_CHAT_CHARS),
            Self::SetUp(setup) => setup.is_sound(),
            Self::Offered { offer, .. } => offer.is_sound(),
            Self::Began { rules, .. } => rules.is_sound(),
            _ => true,
        }
    }
}

/// Who is in the match, and what is to be played. Every member adds up the same from the log.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Roster {
    /// Chosen at random by the founder, and kept through every change of coordinator.
    pub match_id: u64,
    /// A change to it counts from the next match.
    pub setup: Setup,
    /// The latest few, oldest first.
    pub lines: VecDeque<Line>,
    /// How many matches have begun.
    pub games: u32,
    pub(crate) reign: Reign,
    pub(crate) next_peer: PeerId,
    pub(crate) absentees: VecDeque<Absentee>,
    members: BTreeMap<PeerId, Member>,
    /// With `match_id`, which is its instance, this tells the founder when it comes back.
    founder: Fingerprint,
    /// The last to be taken, and whose it is. It outlasts that member.
    offer: Option<(PeerId, Offer)>,
}

impl Roster {
    pub(crate) fn founded(match_id: u64, setup: Setup, founder: Member) -> Self {
        Self {
            match_id,
            setup,
            lines: VecDeque::new(),
            games: 0,
            reign: Reign { term: 0, coordinator: founder.id },
            next_peer: PeerId(founder.id.0 + 1),
            absentees: VecDeque::new(),
            founder: founder.fingerprint,
            offer: None,
            members: BTreeMap::from([(founder.id, founder)]),
        }
    }

    /// The last that the log has named, even if it has since fallen silent.
    pub fn coordinator(&self) -> PeerId {
        self.reign.coordinator
    }

    /// In the order that they joined.
    pub fn members(&self) -> impl ExactSizeIterator<Item = &Member> {
        self.members.values()
    }

    /// `None` once it has gone.
    pub fn member(&self, peer: PeerId) -> Option<&Member> {
        self.members.get(&peer)
    }

    /// Whether the match starts by itself when the players are ready, or waits for the coordinator.
    pub fn starts_by_itself(&self) -> bool {
        self.member(self.coordinator()).is_some_and(|host| host.choice.is_ready)
    }

    /// The members that take a seat, in the order that they joined.
    pub fn players(&self) -> impl Iterator<Item = &Member> {
        self.members().filter(|member| member.role == Role::Player)
    }

    /// The offer in force and whose it is, for as long as that peer is a member.
    pub fn offer(&self) -> Option<(PeerId, Offer)> {
        self.offer.filter(|(peer, _)| self.members.contains_key(peer))
    }

    /// The last that was offered, even if nobody serves it now.
    pub fn catalogue(&self) -> Option<Blob> {
        self.offer.map(|(_, offer)| offer.catalogue)
    }

    /// Whether this offer is to take the place of the one in force. The founder's comes before the
    /// coordinator's, or the two would replace each other for ever.
    pub(crate) fn would_take(&self, peer: PeerId, offer: Offer) -> bool {
        let founder_offers = self.offer.is_some_and(|(holder, _)| self.is_founder(holder));
        self.offer != Some((peer, offer))
            && (self.is_founder(peer) || peer == self.coordinator() && !founder_offers)
    }

    /// Whether this member is the very game that opened the match.
    pub fn is_founder(&self, peer: PeerId) -> bool {
        self.member(peer)
            .is_some_and(|it| (it.fingerprint, it.instance) == (self.founder, self.match_id))
    }

    pub(crate) fn is_organiser(&self, peer: PeerId) -> bool {
        self.is_founder(peer) && self.member(peer).is_some_and(|it| it.role == Role::Dedicated)
    }

    /// Puts first an address at which this peer has reached a member.
    pub(crate) fn note_address(&mut self, peer: PeerId, address: SocketAddr) {
        if let Some(member) = self.members.get_mut(&peer) {
            put_first(address, &mut member.addresses);
        }
    }

    pub(crate) fn is_sound(&self) -> bool {
        let is_sound_line = |line: &Line| {
            is_line(&line.name, MAX_NAME_CHARS)
                && !matches!(&line.news, News::Said(text) if !is_line(text, MAX_CHAT_CHARS))
        };
        self.setup.is_sound()
            && self.members.len() <= MOST_MEMBERS
            && self.absentees.len() <= MOST_ABSENTEES
            && self.lines.len() <= MOST_LINES
            && self.members.iter().all(|(&id, member)| id == member.id && member.is_sound())
            && self.absentees.iter().all(|absentee| absentee.member.is_sound())
            && self.offer.is_none_or(|(_, offer)| offer.is_sound())
            && self.lines.iter().all(is_sound_line)
            && [self.games, self.reign.term, self.next_peer.0].iter().all(|&n| n < u32::MAX / 2)
    }

    pub(crate) fn has_room_for(&self, entry: &Entry) -> bool {
        self.members.len() < MOST_MEMBERS || !matches!(entry, Entry::Joined { .. })
    }

    /// An entry about someone who is not here changes nothing.
    pub(crate) fn apply(&mut self, entry: &Entry, tick: Tick) {
        match *entry {
            Entry::Joined { ref member, returning } => {
                self.absentees.retain(|absentee| Some(absentee.member.id) != returning);
                self.next_peer = self.next_peer.max(PeerId(member.id.0 + 1));
                self.members.insert(member.id, (**member).clone());
                self.note(tick, member.id, News::Joined);
            }
            Entry::Dismissed { peer, why, tank } => {
                self.note(tick, peer, News::Went(why));
                if let Some(member) = self.members.remove(&peer) {
                    self.make_room_for_an_absentee();
                    self.absentees.push_back(Absentee { member, why, since: tick, tank });
                }
            }
            Entry::Chose { peer, choice, is_linked } => {
                if let Some(member) = self.members.get_mut(&peer) {
                    (member.choice, member.is_linked) = (choice, is_linked);
                }
            }
            Entry::Said { peer, ref text } => {
                self.members.entry(peer).and_modify(|it| it.said = it.said.wrapping_add(1));
                self.note(tick, peer, News::Said(text.clone()));
            }
            Entry::Wore { peer, skin } => {
                self.members.entry(peer).and_modify(|member| member.skin = skin);
            }
            Entry::Offered { peer, offer } if self.members.contains_key(&peer) => {
                self.offer = Some((peer, offer));
            }
            Entry::Crowned(coordinator) => {
                self.reign = Reign { term: self.reign.term + 1, coordinator };
                self.note(tick, coordinator, News::TookOver);
            }
            Entry::SetUp(ref setup) => self.setup = (**setup).clone(),
            Entry::Began { .. } => {
                self.games += 1;
                self.absentees.iter_mut().for_each(|absentee| absentee.tank = None);
            }
            Entry::BackToLobby => {
                self.members.values_mut().for_each(|member| member.choice.is_ready = false);
            }
            Entry::Ruled(_) | Entry::Staged(_) | Entry::Offered { .. } => {}
        }
    }

    /// Those who are barred are forgotten last.
    fn make_room_for_an_absentee(&mut self) {
        if self.absentees.len() >= MOST_ABSENTEES {
            self.absentees
                .remove(self.absentees.iter().position(|it| !it.is_barred()).unwrap_or(0));
        }
    }

    fn note(&mut self, tick: Tick, peer: PeerId, news: News) {
        if let Some(member) = self.members.get(&peer) {
            self.lines.push_back(Line { tick, name: member.name.clone(), news });
            self.lines.drain(..self.lines.len().saturating_sub(MOST_LINES));
        }
    }
}

impl Absentee {
    pub(crate) fn is_barred(&self) -> bool {
        matches!(self.why, Dismissal::Kicked | Dismissal::Misbehaved)
    }
}

pub(crate) fn put_first(address: SocketAddr, addresses: &mut Vec<SocketAddr>) {
    addresses.retain(|&known| known != address);
    addresses.insert(0, address);
    addresses.truncate(MOST_ADDRESSES);
}
