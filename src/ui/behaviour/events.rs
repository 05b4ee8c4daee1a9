//! Events, which go straight to those who subscribe to their type, and the animations that they start.

use std::{
    any::{Any, TypeId},
    marker::PhantomData,
};

use super::{Behaviour, Keepable, Row, Ui, rows::Pool};
use crate::{Canvas, Id};

/// A [`Row`] that an event starts, and that moves or fades until it is over.
pub trait Animated<M>: Row {
    /// Asked on each frame, before [`Animated::animate`].
    fn is_over(model: &M, event: &Self::Item) -> bool;

    /// Called on each frame while it lasts.
    fn animate(&self, canvas: &mut Canvas, model: &M, event: &Self::Item);
}

struct Listener<E, F>(F, PhantomData<fn(&E)>);

impl<M: 'static, E: Any, F: FnMut(&mut Canvas, &M, &E) + Keepable> Behaviour<M> for Listener<E, F> {
    fn run(&mut self, _: &mut Ui<M>, _: &M) -> bool {
        false
    }

    fn hear(&mut self, canvas: &mut Canvas, model: &M, event: &dyn Any) -> bool {
        event.downcast_ref().into_iter().for_each(|event| self.0(canvas, model, event));
        false
    }
}

struct Feed<R: Row> {
    capacity: usize,
    /// In order of key.
    events: Vec<R::Item>,
    /// The rows do not show `events` yet.
    is_behind: bool,
    pool: Pool<R>,
}

impl<M: 'static, R: Animated<M>> Behaviour<M> for Feed<R> {
    fn run(&mut self, ui: &mut Ui<M>, model: &M) -> bool {
        self.events.retain(|event| !R::is_over(model, event));
        if self.is_behind || self.events.len() != self.pool.shown.len() || !ui.is_caching {
            self.is_behind = !self.pool.show(&mut ui.canvas, self.events.iter(), ui.is_caching);
        }
        for (event, row) in &self.pool.shown {
            ui.canvas.stats.ticks += 1;
            row.animate(&mut ui.canvas, model, event);
        }
        !self.events.is_empty()
    }

    fn hear(&mut self, _: &mut Canvas, model: &M, event: &dyn Any) -> bool {
        let Some(event) = event.downcast_ref().filter(|event| !R::is_over(model, event)) else {
            return false;
        };
        match self.events.binary_search_by_key(&R::key(event), R::key) {
            Ok(known) => self.events[known].clone_from(event),
            Err(place) => self.events.insert(place, event.clone()),
        }
        self.events.drain(..self.events.len().saturating_sub(self.capacity));
        self.is_behind = true;
        true
    }

    /// The rows stay until the next run, so an event that is told again keeps its own.
    fn forget_events(&mut self) -> bool {
        self.events.clear();
        !self.pool.shown.is_empty()
    }
}

impl<M: 'static> Ui<M> {
    /// Hands an event to the subscribers of its type, visible or not. No element is visited.
    pub fn emit<E: Any>(&mut self, model: &M, event: &E) {
        let cause = self.canvas.cause;
        for &index in self.subscribers.get(&TypeId::of::<E>()).into_iter().flatten() {
            let Some(subscriber) = &mut self.behaviours[index as usize] else { continue };
            if self.canvas.agenda.is_owned(index) {
                self.canvas.stats.events += 1;
                self.canvas.cause = self.canvas.agenda.name(index);
                if subscriber.hear(&mut self.canvas, model, event) {
                    self.canvas.agenda.set_awake(index, true);
                }
            }
        }
        self.canvas.cause = cause;
    }

    /// Calls `handle` with each event of its type, until `id` is removed.
    pub fn listen<E: Any>(
        &mut self,
        id: Id,
        name: &'static str,
        handle: impl FnMut(&mut Canvas, &M, &E) + Keepable,
    ) {
        let index = self.keep(id, name, false, Listener(handle, PhantomData));
        self.subscribers.entry(TypeId::of::<E>()).or_default().push(index);
    }

    /// Gives each event of the row's item type a pooled row in `id`, in order of key, until it is
    /// over. Of more than `capacity`, those with the least keys go. With no event it does not run.
    pub fn feed<R: Animated<M>>(
        &mut self,
        id: Id,
        name: &'static str,
        capacity: usize,
        build: impl Fn(&mut Canvas, Id) -> R + Keepable,
    ) {
        let pool = Pool::new(&self.canvas, id, build);
        let index = self.keep(
            id,
            name,
            false,
            Feed { capacity, events: Vec::new(), is_behind: false, pool },
        );
        self.subscribers.entry(TypeId::of::<R::Item>()).or_default().push(index);
    }

    /// Empties every feed, for when time has jumped or runs backwards. An event that is emitted again
    /// before the feeds next run goes on undisturbed.
    pub fn forget_events(&mut self) {
        for &index in self.subscribers.values().flatten() {
            let Some(subscriber) = &mut self.behaviours[index as usize] else { continue };
            if subscriber.forget_events() {
                self.canvas.agenda.set_awake(index, true);
            }
        }
    }
}
