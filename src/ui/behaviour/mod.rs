//! What drives a canvas from a model: bindings, lists, events and animations.

mod agenda;
mod events;
mod rows;
mod source;

use std::{
    any::{Any, TypeId},
    collections::HashMap,
    ops::{Deref, DerefMut},
};

pub(crate) use agenda::Agenda;
pub use events::Animated;
pub use rows::Row;
pub use source::Source;

use crate::{Canvas, Fonts, Id, Limits};

/// What a closure needs in order to be kept in a [`Ui`].
pub trait Keepable: Send + Sync + 'static {}
impl<T: Send + Sync + 'static> Keepable for T {}

trait Behaviour<M>: Any + Send + Sync {
    /// Says whether to run in the next frame too.
    fn run(&mut self, ui: &mut Ui<M>, model: &M) -> bool;

    /// Says whether to wake.
    fn hear(&mut self, _canvas: &mut Canvas, _model: &M, _event: &dyn Any) -> bool {
        false
    }

    /// Says whether to wake.
    fn forget_events(&mut self) -> bool {
        false
    }
}

/// A [`Canvas`], which it derefs to, and all that keeps it in step with a model of type `M`.
///
/// Each behaviour has a name, which a [trace](Canvas::trace) gives as the cause of what it changes.
pub struct Ui<M> {
    canvas: Canvas,
    /// One is `None` while it runs.
    behaviours: Vec<Option<Box<dyn Behaviour<M>>>>,
    subscribers: HashMap<TypeId, Vec<u32>>,
    is_caching: bool,
    is_settling: bool,
}

impl<M> Deref for Ui<M> {
    type Target = Canvas;

    fn deref(&self) -> &Canvas {
        &self.canvas
    }
}

impl<M> DerefMut for Ui<M> {
    fn deref_mut(&mut self) -> &mut Canvas {
        &mut self.canvas
    }
}

impl<M: 'static> Ui<M> {
    /// Empty, and of no size until it is [resized](Canvas::resize).
    pub fn new(fonts: Fonts, limits: Limits) -> Self {
        let canvas = Canvas::new(fonts, limits);
        Self {
            canvas,
            behaviours: Vec::new(),
            subscribers: HashMap::new(),
            is_caching: true,
            is_settling: false,
        }
    }

    /// One frame: runs the visible bindings and the animations, then lays out and paints what they
    /// and any setters have invalidated.
    pub fn update(&mut self, model: &M) {
        self.step(model, false);
    }

    /// Updates with no budget, waiting for system fonts, until nothing is left for a later frame.
    /// For a loading screen, a film or a test.
    pub fn settle(&mut self, model: &M) {
        let budget = self.canvas.budget();
        self.canvas.set_budget(u32::MAX);
        self.step(model, true);
        while !self.canvas.is_settled() {
            self.step(model, true);
        }
        self.canvas.set_budget(budget);
    }

    /// With caching off, every frame applies every value, and lays out, paints and uploads everything,
    /// as most UIs do. Only shaped strings and the atlas are kept. It is for seeing the difference.
    pub fn set_caching(&mut self, is_caching: bool) {
        self.is_caching = is_caching;
    }

    fn step(&mut self, model: &M, is_settling: bool) {
        self.is_settling = is_settling;
        self.canvas.begin_frame(is_settling);
        let mut turn = 0;
        while let Some(index) = self.canvas.agenda.next(&mut turn) {
            let Some(mut behaviour) = self.behaviours[index as usize].take() else { continue };
            self.canvas.cause = self.canvas.agenda.name(index);
            if !behaviour.run(self, model) {
                self.canvas.agenda.set_awake(index, false);
            }
            self.behaviours[index as usize] = Some(behaviour);
        }
        self.canvas.agenda.close_gaps();
        while let Some(orphan) = self.canvas.agenda.orphans.pop() {
            self.behaviours[orphan as usize] = None;
            self.subscribers.values_mut().for_each(|each| each.retain(|&it| it != orphan));
            self.canvas.agenda.vacant.push(orphan);
        }
        if !self.is_caching {
            self.canvas.cause = "no caching";
            self.canvas.invalidate_all();
        }
        self.canvas.end_frame();
    }

    fn keep(&mut self, id: Id, name: &'static str, is_awake: bool, it: impl Behaviour<M>) -> u32 {
        let index = self.canvas.agenda.enter(name, is_awake);
        self.behaviours.resize_with(self.behaviours.len().max(index as usize + 1), || None);
        self.behaviours[index as usize] = Some(Box::new(it));
        self.canvas.attach(id, index);
        if !self.canvas.agenda.is_owned(index) {
            self.canvas.agenda.orphans.push(index);
        }
        index
    }

    /// Calls `poll` on each frame in which `id` is visible, as for turning the model into events.
    pub fn poll(&mut self, id: Id, name: &'static str, poll: impl FnMut(&mut Self, &M) + Keepable) {
        self.keep(id, name, true, Poll(poll));
    }

    /// Leaves a heavy panel unbuilt until `id` is first visible in a frame with some budget left.
    pub fn build_on_first_use(
        &mut self,
        id: Id,
        name: &'static str,
        build: impl FnOnce(&mut Self) + Keepable,
    ) {
        self.keep(id, name, true, Unbuilt(Some(build)));
    }
}

struct Poll<F>(F);

impl<M: 'static, F: FnMut(&mut Ui<M>, &M) + Keepable> Behaviour<M> for Poll<F> {
    fn run(&mut self, ui: &mut Ui<M>, model: &M) -> bool {
        ui.canvas.stats.bindings += 1;
        self.0(ui, model);
        true
    }
}

struct Unbuilt<F>(Option<F>);

impl<M: 'static, F: FnOnce(&mut Ui<M>) + Keepable> Behaviour<M> for Unbuilt<F> {
    fn run(&mut self, ui: &mut Ui<M>, _: &M) -> bool {
        if let Some(build) = self.0.take_if(|_| ui.canvas.can_afford()) {
            build(ui);
        }
        self.0.is_some()
    }
}
