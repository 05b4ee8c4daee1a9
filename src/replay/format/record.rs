//! One fact with its time, framed so that a reader can skip a kind that it does not know.

use std::sync::Arc;

use glam::{Vec2, Vec3};
use sim::{Event, EventId, Mark, Rules, TankId, Tick, What};

use super::{
    Change, Field, Garbled, LAST_TICK, Moment, MomentKind, Read, Track,
    field::{choice, fields, take_bytes},
};

/// What is fixed before a recording begins.
#[derive(Debug, Clone, PartialEq)]
pub struct Heading {
    /// With `round`, the same in every peer's file of one match.
    pub match_id: u64,
    /// The world's. A tank whose state is of another round is not recorded.
    pub round: u32,
    /// In Unix seconds.
    pub recorded_at: u64,
    /// Its name. The text is stored apart.
    pub map: Arc<str>,
    /// The mode, the limits and the seed.
    pub rules: Rules,
    /// The name of the content's manifest. It is empty if nothing had been baked.
    pub manifest: Arc<str>,
}

fields!(Heading { match_id, round, recorded_at, map, rules, manifest });

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Record {
    pub tick: Tick,
    pub item: Item,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Item {
    Track(Track),
    Event {
        id: EventId,
        at: Vec3,
        what: What,
    },
    Change(Change),
    Mark {
        id: EventId,
        at: Vec2,
        radius_m: f32,
    },
    Moment(MomentKind),
    /// How many seconds of a tank's track are not its owner's own.
    Estimated {
        tank: TankId,
        seconds: u32,
    },
}

choice!(Item {
    0 => Track(track),
    1 => Event { id, at, what },
    2 => Change(change),
    3 => Mark { id, at, radius_m },
    4 => Moment(kind),
    5 => Estimated { tank, seconds },
});

/// What a jump does with a record that it passes over.
#[derive(Debug, Clone, Copy)]
enum Jump {
    Drops = 0,
    KeepsLast = 1,
    Applies = 2,
}

impl Item {
    fn jump(&self) -> Jump {
        match self {
            Self::Event { .. } => Jump::Drops,
            Self::Change(Change::Said(_)) | Self::Mark { .. } | Self::Moment(_) => Jump::Applies,
            Self::Track(_) | Self::Change(_) | Self::Estimated { .. } => Jump::KeepsLast,
        }
    }
}

impl Record {
    pub(crate) fn change(tick: Tick, change: Change) -> Self {
        Self { tick, item: Item::Change(change) }
    }

    /// Ticks are written as their distance from `base`.
    pub(crate) fn encode_all<'a>(
        records: impl IntoIterator<Item = &'a Self>,
        base: Tick,
    ) -> Vec<u8> {
        let (mut out, mut body) = (Vec::new(), Vec::new());
        for record in records {
            body.clear();
            (i64::from(record.tick.0) - i64::from(base.0)).put(&mut body);
            record.item.put(&mut body);
            (body.len() << 2 | record.item.jump() as usize).put(&mut out);
            out.extend(&body);
        }
        out
    }

    /// Leaves out any that it does not understand, and whatever follows the fields that it knows.
    pub(crate) fn decode_all(mut input: &[u8], base: Tick) -> impl Iterator<Item = Self> {
        let bodies = std::iter::from_fn(move || {
            let head = usize::take(&mut input).ok()?;
            take_bytes(&mut input, head >> 2).ok()
        });
        bodies.filter_map(move |body| Self::decode(body, base).ok())
    }

    fn decode(mut body: &[u8], base: Tick) -> Read<Self> {
        let tick = i64::take(&mut body)?.saturating_add(base.0.into());
        let tick = u32::try_from(tick).ok().map(Tick).filter(|&tick| tick <= LAST_TICK);
        Ok(Self { tick: tick.ok_or(Garbled)?, item: Item::take(&mut body)? })
    }

    pub(crate) fn event(&self) -> Option<Event> {
        let Item::Event { id, at, ref what } = self.item else { return None };
        Some(Event { id, tick: self.tick, at, what: what.clone() })
    }

    pub(crate) fn mark(&self) -> Option<Mark> {
        let Item::Mark { id, at, radius_m } = self.item else { return None };
        Some(Mark { id, born: self.tick, at, radius_m })
    }

    pub(crate) fn moment(&self) -> Option<Moment> {
        let Item::Moment(kind) = self.item else { return None };
        Some(Moment { tick: self.tick, kind })
    }
}

impl From<Event> for Record {
    fn from(Event { id, tick, at, what }: Event) -> Self {
        Self { tick, item: Item::Event { id, at, what } }
    }
}

impl From<Mark> for Record {
    fn from(Mark { id, born, at, radius_m }: Mark) -> Self {
        Self { tick: born, item: Item::Mark { id, at, radius_m } }
    }
}

impl From<Moment> for Record {
    fn from(Moment { tick, kind }: Moment) -> Self {
        Self { tick, item: Item::Moment(kind) }
    }
}
