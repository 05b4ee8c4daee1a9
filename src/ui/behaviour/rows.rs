//! Lists of pooled rows: a scoreboard's lines, or the markers over a crowd.

use std::{collections::HashMap, hash::Hash};

use super::{Behaviour, Keepable, Ui};
use crate::{Canvas, Flow, Id};

/// The elements that show one item of a [list](Ui::list) or a [feed](Ui::feed). When its item goes, a
/// row is hidden and kept for the next.
pub trait Row: Keepable {
    /// All that the row shows.
    type Item: PartialEq + Clone + Keepable;
    /// An item keeps its row for as long as its key is in the list.
    type Key: Ord + Hash + Copy + Keepable;

    /// No two items of one list may have the same.
    fn key(item: &Self::Item) -> Self::Key;

    /// The child of the list's element that holds the rest.
    fn root(&self) -> Id;

    /// `before` is what it showed last, unless that was another key's. Then all must be set afresh.
    fn show(&self, canvas: &mut Canvas, item: &Self::Item, before: Option<&Self::Item>);
}

type Build<R> = Box<dyn Fn(&mut Canvas, Id) -> R + Send + Sync>;

pub(super) struct Pool<R: Row> {
    parent: Id,
    build: Build<R>,
    /// A row that is placed freely is a marker, and must never lag behind what it marks.
    can_lag: bool,
    pub shown: Vec<(R::Item, R)>,
    spare: Vec<R>,
    /// Empty between frames.
    leaving: HashMap<R::Key, (R::Item, R)>,
    staying: Vec<Option<(R::Item, R)>>,
}

impl<R: Row> Pool<R> {
    pub(super) fn new(
        canvas: &Canvas,
        parent: Id,
        build: impl Fn(&mut Canvas, Id) -> R + Keepable,
    ) -> Self {
        Self {
            parent,
            build: Box::new(build),
            can_lag: canvas.flow(parent) != Some(Flow::Free),
            shown: Vec::new(),
            spare: Vec::new(),
            leaving: HashMap::new(),
            staying: Vec::new(),
        }
    }

    /// Makes the rows show these, and says whether the budget went that far.
    pub(super) fn show<'a>(
        &mut self,
        canvas: &mut Canvas,
        items: impl ExactSizeIterator<Item = &'a R::Item> + Clone,
        is_caching: bool,
    ) -> bool {
        let (keys, deferred) = (items.clone().map(R::key), canvas.stats.deferred);
        if keys.eq(self.shown.iter().map(|(item, _)| R::key(item))) {
            for (item, (before, row)) in items.zip(&mut self.shown) {
                if !is_caching {
                    row.show(canvas, item, None);
                    before.clone_from(item);
                }
                refresh(canvas, row, before, item, self.can_lag);
            }
        } else {
            self.deal(canvas, items);
        }
        canvas.stats.deferred == deferred
    }

    fn deal<'a>(&mut self, canvas: &mut Canvas, items: impl Iterator<Item = &'a R::Item> + Clone) {
        for (item, row) in self.shown.drain(..) {
            // Two of one key are the caller's mistake, and must not leave a row showing for ever.
            if let Some((_, twin)) = self.leaving.insert(R::key(&item), (item, row)) {
                canvas.set_shown(twin.root(), false);
                self.spare.push(twin);
            }
        }
        self.staying.extend(items.clone().map(|item| self.leaving.remove(&R::key(item))));
        for (_, (_, row)) in self.leaving.drain() {
            canvas.set_shown(row.root(), false);
            self.spare.push(row);
        }
        for (item, known) in items.zip(self.staying.drain(..)) {
            if let Some((mut before, row)) = known {
                refresh(canvas, &row, &mut before, item, self.can_lag);
                self.shown.push((before, row));
            } else if canvas.can_afford() {
                let row = self.spare.pop().unwrap_or_else(|| (self.build)(canvas, self.parent));
                canvas.stats.changes += 1;
                canvas.set_shown(row.root(), true);
                row.show(canvas, item, None);
                self.shown.push((item.clone(), row));
            }
        }
        canvas.put_in_order(self.parent, self.shown.iter().map(|(_, row)| row.root()));
    }
}

fn refresh<R: Row>(
    canvas: &mut Canvas,
    row: &R,
    before: &mut R::Item,
    item: &R::Item,
    can_lag: bool,
) {
    if before != item && (!can_lag || canvas.can_afford()) {
        canvas.stats.changes += 1;
        row.show(canvas, item, Some(before));
        before.clone_from(item);
    }
}

struct List<R: Row, F, D> {
    is_due: D,
    /// It has not been read yet, or the budget has left some of it unshown.
    is_behind: bool,
    read: F,
    items: Vec<R::Item>,
    pool: Pool<R>,
}

impl<M: 'static, R: Row, F, D> Behaviour<M> for List<R, F, D>
where
    F: Fn(&M, &mut Vec<R::Item>) + Keepable,
    D: FnMut(&M) -> bool + Keepable,
{
    fn run(&mut self, ui: &mut Ui<M>, model: &M) -> bool {
        if (self.is_due)(model) || self.is_behind || ui.is_settling || !ui.is_caching {
            ui.canvas.stats.bindings += 1;
            self.items.clear();
            (self.read)(model, &mut self.items);
            self.is_behind = !self.pool.show(&mut ui.canvas, self.items.iter(), ui.is_caching);
        }
        true
    }
}

impl<M: 'static> Ui<M> {
    /// While `id` is visible, keeps a row in it for each item that `read` adds to its empty list.
    /// `build` adds a row's elements to `id`.
    ///
    /// A new row waits for budget. In a row or a column, so does a change to an old one.
    pub fn list<R: Row>(
        &mut self,
        id: Id,
        name: &'static str,
        read: impl Fn(&M, &mut Vec<R::Item>) + Keepable,
        build: impl Fn(&mut Canvas, Id) -> R + Keepable,
    ) {
        self.paced_list(id, name, |_| true, read, build);
    }

    /// A list that is read only when `is_due`: when the model says that it may have changed, or a few
    /// times a second for what changes slowly. [`Ui::settle`] reads it regardless.
    pub fn paced_list<R: Row>(
        &mut self,
        id: Id,
        name: &'static str,
        is_due: impl FnMut(&M) -> bool + Keepable,
        read: impl Fn(&M, &mut Vec<R::Item>) + Keepable,
        build: impl Fn(&mut Canvas, Id) -> R + Keepable,
    ) {
        let pool = Pool::new(&self.canvas, id, build);
        self.keep(id, name, true, List { is_due, is_behind: true, read, items: Vec::new(), pool });
    }
}
