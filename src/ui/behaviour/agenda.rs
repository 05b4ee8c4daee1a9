//! Which behaviours run this frame: those that are awake, and whose element is visible.
//!
//! A binding is always awake. An animation is woken by an event and sleeps when it ends, so the awake
//! ones are the tick pool. The list changes when visibility does, and a frame never searches for them.

const STRUCK_OFF: u32 = u32::MAX;

#[derive(Debug, Default)]
struct Entry {
    name: &'static str,
    /// How many elements it is attached to, and how many of those are visible.
    owners: u32,
    watchers: u32,
    is_awake: bool,
    listed_at: Option<usize>,
}

#[derive(Debug, Default)]
pub(crate) struct Agenda {
    entries: Vec<Entry>,
    due: Vec<u32>,
    has_gaps: bool,
    /// Their elements have all been removed.
    pub(super) orphans: Vec<u32>,
    pub(super) vacant: Vec<u32>,
}

impl Agenda {
    pub(super) fn enter(&mut self, name: &'static str, is_awake: bool) -> u32 {
        let index = self.vacant.pop().unwrap_or(self.entries.len() as u32);
        self.entries.resize_with(self.entries.len().max(index as usize + 1), Entry::default);
        self.entries[index as usize] = Entry { name, is_awake, ..Entry::default() };
        index
    }

    pub(super) fn name(&self, behaviour: u32) -> &'static str {
        self.entries[behaviour as usize].name
    }

    pub(super) fn is_owned(&self, behaviour: u32) -> bool {
        self.entries[behaviour as usize].owners > 0
    }

    pub(crate) fn own(&mut self, behaviour: u32, is_visible: bool) {
        self.entries[behaviour as usize].owners += 1;
        if is_visible {
            self.watch(behaviour, true);
        }
    }

    /// By an element that has been hidden already.
    pub(crate) fn disown(&mut self, behaviour: u32) {
        self.entries[behaviour as usize].owners -= 1;
        if !self.is_owned(behaviour) {
            self.orphans.push(behaviour);
        }
    }

    pub(crate) fn watch(&mut self, behaviour: u32, is_visible: bool) {
        let entry = &mut self.entries[behaviour as usize];
        entry.watchers = if is_visible { entry.watchers + 1 } else { entry.watchers - 1 };
        if is_visible || entry.watchers == 0 {
            self.relist(behaviour);
        }
    }

    pub(super) fn set_awake(&mut self, behaviour: u32, is_awake: bool) {
        self.entries[behaviour as usize].is_awake = is_awake;
        self.relist(behaviour);
    }

    /// It goes to the end, so that it runs in this frame even if it has had its turn.
    fn relist(&mut self, behaviour: u32) {
        let entry = &mut self.entries[behaviour as usize];
        if let Some(at) = entry.listed_at.take() {
            (self.due[at], self.has_gaps) = (STRUCK_OFF, true);
        }
        if entry.is_awake && entry.watchers > 0 {
            entry.listed_at = Some(self.due.len());
            self.due.push(behaviour);
        }
    }

    /// The first that is due at or after `turn`, which it moves past that.
    pub(super) fn next(&self, turn: &mut usize) -> Option<u32> {
        loop {
            let behaviour = *self.due.get(*turn)?;
            *turn += 1;
            if behaviour != STRUCK_OFF {
                return Some(behaviour);
            }
        }
    }

    pub(super) fn close_gaps(&mut self) {
        if std::mem::take(&mut self.has_gaps) {
            self.due.retain(|&behaviour| behaviour != STRUCK_OFF);
            for (at, &behaviour) in self.due.iter().enumerate() {
                self.entries[behaviour as usize].listed_at = Some(at);
            }
        }
    }
}
