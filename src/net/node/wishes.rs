//! What this member wants in the log: its choices, skin, offer and chat. Each is asked for until the
//! log shows it, so none is lost with a coordinator.

use std::{collections::VecDeque, time::Duration};

use sim::Skin;

use super::Node;
use crate::{
    MAX_CHAT_CHARS, Offer, to_line,
    wire::{Message, Wish},
};

const REPEATS_EVERY: Duration = Duration::from_millis(500);
const MOST_UNSAID: usize = 8;

#[derive(Debug, Default)]
pub(super) struct Wishes {
    pub skin: Option<Skin>,
    /// It waits until this member is one whose offer is taken.
    pub offer: Option<Offer>,
    unsaid: VecDeque<String>,
    /// How many of this member's lines came before those.
    said: u32,
    last: Option<(Wish, Duration)>,
}

impl Wishes {
    pub(super) fn say(&mut self, text: &str) {
        let line = to_line(text, MAX_CHAT_CHARS);
        if !line.is_empty() && self.unsaid.len() < MOST_UNSAID {
            self.unsaid.push_back(line);
        }
    }

    /// As a new member, which has said nothing.
    pub(super) fn start_afresh(&mut self) {
        (self.said, self.last) = (0, None);
    }
}

impl Node {
    pub(super) fn press_wishes(&mut self) {
        let Some(member) = self.roster.member(self.me) else { return };
        let (wishes, now) = (&mut self.wishes, self.post.now);
        if std::mem::replace(&mut wishes.said, member.said) != member.said {
            wishes.unsaid.pop_front();
        }
        let is_linked =
            member.is_linked || self.post.contacts.range(..self.me).all(|(_, it)| it.was_tried);
        let choice = self.applicant.choice;
        let wish = if (choice, is_linked) != (member.choice, member.is_linked) {
            Wish::Choose { choice, is_linked }
        } else if wishes.skin != member.skin {
            Wish::Wear(wishes.skin)
        } else if let Some(offer) = wishes.offer.filter(|&it| self.roster.would_take(self.me, it)) {
            Wish::Offer(offer)
        } else if let Some(text) = wishes.unsaid.front() {
            Wish::Say { earlier: member.said, text: text.clone() }
        } else {
            return;
        };
        if wishes.last.as_ref().is_some_and(|(last, at)| *last == wish && now < *at + REPEATS_EVERY)
        {
            return;
        }
        wishes.last = Some((wish.clone(), now));
        if self.is_coordinator() {
            self.grant(self.me, wish);
        } else {
            self.post.send(self.leader, &Message::Wish(wish));
        }
    }
}
