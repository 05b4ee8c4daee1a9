//! Lazy bindings: a value is read only while something visible wants it, and applied only when it has
//! changed.

use std::{any::Any, marker::PhantomData};

use super::{Behaviour, Keepable, Ui};
use crate::{Canvas, Id};

/// A value that several elements of one [`Ui`] can [subscribe](Ui::subscribe) to. It is read once a
/// frame while any of them is visible, and lasts as long as the `Ui`.
#[derive(Debug)]
pub struct Source<T>(u32, PhantomData<fn() -> T>);

impl<T> Clone for Source<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Source<T> {}

type Apply<T> = Box<dyn FnMut(&mut Canvas, &T) + Send + Sync>;

struct Subscriber<T> {
    element: Id,
    apply: Apply<T>,
    /// It has not been given the latest value.
    is_behind: bool,
}

struct Shared<M, T> {
    read: Box<dyn Fn(&M) -> T + Send + Sync>,
    value: Option<T>,
    subscribers: Vec<Subscriber<T>>,
}

impl<M: 'static, T: PartialEq + Keepable> Behaviour<M> for Shared<M, T> {
    fn run(&mut self, ui: &mut Ui<M>, model: &M) -> bool {
        ui.canvas.stats.bindings += 1;
        let value = (self.read)(model);
        let has_changed = self.value.as_ref() != Some(&value) || !ui.is_caching;
        self.subscribers.retain_mut(|subscriber| {
            subscriber.is_behind |= has_changed;
            if subscriber.is_behind && ui.is_visible(subscriber.element) {
                ui.canvas.stats.changes += 1;
                (subscriber.apply)(ui, &value);
                subscriber.is_behind = false;
            }
            !subscriber.is_behind || ui.parent(subscriber.element).is_some()
        });
        self.value = Some(value);
        true
    }
}

/// With one subscriber, it is all one allocation, and the closures can be inlined.
struct Binding<T, R, A> {
    value: Option<T>,
    read: R,
    apply: A,
}

impl<M: 'static, T, R, A> Behaviour<M> for Binding<T, R, A>
where
    T: PartialEq + Keepable,
    R: Fn(&M) -> T + Keepable,
    A: FnMut(&mut Canvas, &T) + Keepable,
{
    fn run(&mut self, ui: &mut Ui<M>, model: &M) -> bool {
        ui.canvas.stats.bindings += 1;
        let value = (self.read)(model);
        if self.value.as_ref() != Some(&value) || !ui.is_caching {
            ui.canvas.stats.changes += 1;
            (self.apply)(ui, self.value.insert(value));
        }
        true
    }
}

impl<M: 'static> Ui<M> {
    /// While `id` is visible, reads a value each frame and applies it if it has changed. Have `read`
    /// round it to what can be seen, so that it changes no more often than the picture does.
    pub fn bind<T: PartialEq + Keepable>(
        &mut self,
        id: Id,
        name: &'static str,
        read: impl Fn(&M) -> T + Keepable,
        apply: impl FnMut(&mut Canvas, &T) + Keepable,
    ) {
        self.keep(id, name, true, Binding { value: None, read, apply });
    }

    /// Shows `id` only while `is_wanted`, which is asked while its parent is visible.
    pub fn show_when(
        &mut self,
        id: Id,
        name: &'static str,
        is_wanted: impl Fn(&M) -> bool + Keepable,
    ) {
        self.bind_or_hide(id, name, move |model| is_wanted(model).then_some(()), |_, ()| {});
    }

    /// A binding that hides `id` while there is no value. It is read while the parent is visible.
    pub fn bind_or_hide<T: PartialEq + Keepable>(
        &mut self,
        id: Id,
        name: &'static str,
        read: impl Fn(&M) -> Option<T> + Keepable,
        mut apply: impl FnMut(&mut Canvas, &T) + Keepable,
    ) {
        let Some(parent) = self.parent(id) else { return };
        self.set_shown(id, false);
        self.bind(parent, name, read, move |canvas, value| {
            canvas.set_shown(id, value.is_some());
            value.iter().for_each(|value| apply(canvas, value));
        });
    }

    /// For a value that is costly, and wanted in several places.
    pub fn source<T: PartialEq + Keepable>(
        &mut self,
        name: &'static str,
        read: impl Fn(&M) -> T + Keepable,
    ) -> Source<T> {
        let shared = Shared { read: Box::new(read), value: None, subscribers: Vec::new() };
        let root = self.root();
        let index = self.keep(root, name, true, shared);
        // The root keeps it, but does not watch it.
        self.canvas.agenda.watch(index, false);
        Source(index, PhantomData)
    }

    /// While `id` is visible, applies each new value of `source`.
    pub fn subscribe<T: Keepable>(
        &mut self,
        id: Id,
        source: Source<T>,
        apply: impl FnMut(&mut Canvas, &T) + Keepable,
    ) {
        let kept = self.behaviours.get_mut(source.0 as usize).and_then(Option::as_deref_mut);
        if let Some(shared) =
            kept.and_then(|it| (it as &mut dyn Any).downcast_mut::<Shared<M, T>>())
        {
            shared.subscribers.push(Subscriber {
                element: id,
                apply: Box::new(apply),
                is_behind: true,
            });
            self.canvas.attach(id, source.0);
        }
    }
}
