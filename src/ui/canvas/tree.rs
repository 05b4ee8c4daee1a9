//! Adding, removing, ordering, showing and hiding elements.

use std::fmt::Display;

use bytemuck::Zeroable;
use glam::Vec2;

use super::{Canvas, Dirty, Element, Id, ROOT, Spot};
use crate::{Flow, Paint, Placement, Style, TextStyle, text::Label};

/// A vertex shader follows this many placements, not counting the root's.
const DEEPEST: usize = 64;
/// Elements are reserved this many at a time: the ordinary, and the moving.
const PAGES: [u32; 2] = [64, 512];
/// In the units of [`Limits::budget`](crate::Limits::budget).
const COST_OF_AN_ELEMENT: u32 = 8;

impl Element {
    fn new(parent: u32, style: Style) -> Self {
        Self {
            is_shown: true,
            is_visible: false,
            dirty: Dirty::default(),
            opacity: 1.0,
            wanted: Vec2::ZERO,
            label: None,
            parent,
            place_in_parent: 0,
            depth: 0,
            children: Vec::new(),
            behaviours: Vec::new(),
            cause: "",
            style,
            paint: Paint::None,
        }
    }
}

impl Canvas {
    /// Adds an element in front of its siblings. If `parent` is gone or is already 64 deep, nothing
    /// is added, and the id that this gives is gone too.
    pub fn add(&mut self, parent: Id, style: Style) -> Id {
        let Some(above) = self.find(parent).filter(|&it| self.elements[it].depth < DEEPEST) else {
            return Id { index: u32::MAX, generation: 0 };
        };
        let index = self.occupy(parent.index, style);
        let above = &mut self.elements[above];
        above.children.push(index);
        let (place, depth, is_visible) =
            (above.children.len() - 1, above.depth + 1, above.is_visible);
        let element = &mut self.elements[index as usize];
        (element.place_in_parent, element.depth, element.is_visible) =
            (place as u32, depth, is_visible);
        for queues in [&mut self.to_measure, &mut self.to_arrange] {
            queues.resize(queues.len().max(depth + 1), Vec::new());
        }
        self.stats.built += 1;
        self.spent += COST_OF_AN_ELEMENT;
        self.measure_again(index as usize);
        self.tell_parent(index as usize);
        self.id(index)
    }

    /// Adds an element with a paint.
    pub fn add_painted(&mut self, parent: Id, style: Style, paint: Paint) -> Id {
        let id = self.add(parent, style);
        self.set_paint(id, paint);
        id
    }

    /// Adds an element with text.
    pub fn add_text(
        &mut self,
        parent: Id,
        style: Style,
        look: TextStyle,
        text: impl Display,
    ) -> Id {
        let id = self.add(parent, style);
        if let Some(index) = self.find(id) {
            let mut label = Label::new(look);
            label.string = text.to_string();
            self.elements[index].label = Some(Box::new(label));
            self.compose(index);
        }
        id
    }

    pub(super) fn occupy(&mut self, parent: u32, style: Style) -> u32 {
        let vacant = &mut self.vacant[usize::from(style.moves)];
        let index = vacant.pop().unwrap_or_else(|| {
            let (first, count) = (self.elements.len() as u32, PAGES[usize::from(style.moves)]);
            vacant.extend((first + 1..first + count).rev());
            self.elements.extend((0..count).map(|_| Element::new(ROOT, style)));
            self.spots.resize(self.elements.len(), Spot::default());
            self.placements.resize(self.elements.len(), Placement::zeroed());
            first
        });
        self.renew(index as usize, Element::new(parent, style));
        let parent = if style.clips { parent | Placement::CLIPS } else { parent };
        let placement = Placement { zoom: 1.0, opacity: 1.0, parent, ..Placement::zeroed() };
        self.placements.set(index as usize, placement);
        index
    }

    fn renew(&mut self, index: usize, element: Element) {
        self.elements[index] = element;
        self.spots[index] =
            Spot { generation: self.spots[index].generation + 1, ..Spot::default() };
    }

    /// Removes an element and all that it holds, with their bindings. The root stays.
    pub fn remove(&mut self, id: Id) {
        let Some(index) = self.find(id).filter(|_| id.index != ROOT) else { return };
        self.set_shown(id, false);
        let Element { parent, place_in_parent, .. } = self.elements[index];
        self.elements[parent as usize].children.remove(place_in_parent as usize);
        self.number_children(parent as usize);
        let mut gone = Vec::new();
        self.gather(id.index, &mut gone);
        for index in gone {
            self.draw_list.release(index);
            let element = &self.elements[index as usize];
            element.behaviours.iter().for_each(|&behaviour| self.agenda.disown(behaviour));
            self.vacant[usize::from(element.style.moves)].push(index);
            self.renew(index as usize, Element::new(ROOT, Style::FIT));
        }
    }

    /// Puts these children of `parent` first, in this order. The others follow as they were.
    pub fn put_in_order(&mut self, parent: Id, first: impl IntoIterator<Item = Id>) {
        let Some(above) = self.find(parent) else { return };
        let mut order = std::mem::take(&mut self.scratch_indices);
        order.clear();
        for index in first.into_iter().filter(|id| id.index != ROOT) {
            let Some(element) = self.find(index).map(|index| &mut self.elements[index]) else {
                continue;
            };
            if element.parent == parent.index && element.place_in_parent != u32::MAX {
                element.place_in_parent = u32::MAX;
                order.push(index.index);
            }
        }
        let is_left = |&&child: &&u32| self.elements[child as usize].place_in_parent != u32::MAX;
        order.extend(self.elements[above].children.iter().filter(is_left));
        let has_changed = self.elements[above].children != order;
        self.elements[above].children.clone_from(&order);
        self.number_children(above);
        if has_changed {
            order.clear();
            self.gather(parent.index, &mut order);
            self.draw_list.reorder(&order);
            if self.elements[above].style.flow != Flow::Free {
                self.arrange_again(above);
            }
        }
        self.scratch_indices = order;
    }

    fn number_children(&mut self, parent: usize) {
        for place in 0..self.elements[parent].children.len() {
            let child = self.elements[parent].children[place];
            self.elements[child as usize].place_in_parent = place as u32;
        }
    }

    /// An element and all that it holds, in the order that they are drawn.
    pub(super) fn gather(&self, index: u32, into: &mut Vec<u32>) {
        into.push(index);
        self.elements[index as usize].children.iter().for_each(|&child| self.gather(child, into));
    }

    /// A hidden element keeps its quads, takes no room, and has none of its bindings evaluated.
    pub fn set_shown(&mut self, id: Id, is_shown: bool) {
        let Some(index) = self.find(id).filter(|_| id.index != ROOT) else { return };
        if std::mem::replace(&mut self.elements[index].is_shown, is_shown) == is_shown {
            return;
        }
        self.fade(index);
        let above = &self.elements[self.elements[index].parent as usize];
        let (is_visible, style) = (above.is_visible, above.style);
        if style.flow != Flow::Free || style.follows_content() {
            self.tell_parent(index);
        }
        self.spread_visibility(index, is_visible);
    }

    fn spread_visibility(&mut self, index: usize, parent_is_visible: bool) {
        let element = &mut self.elements[index];
        let is_visible = parent_is_visible && element.is_shown;
        if std::mem::replace(&mut element.is_visible, is_visible) == is_visible {
            return;
        }
        element.behaviours.iter().for_each(|&behaviour| self.agenda.watch(behaviour, is_visible));
        self.queue_to_paint(index);
        for place in 0..self.elements[index].children.len() {
            self.spread_visibility(self.elements[index].children[place] as usize, is_visible);
        }
    }

    /// Has a behaviour run while `id` is visible, and end with it.
    pub(crate) fn attach(&mut self, id: Id, behaviour: u32) {
        let Some(element) = self.find(id).map(|index| &mut self.elements[index]) else { return };
        element.behaviours.push(behaviour);
        self.agenda.own(behaviour, element.is_visible);
    }

    pub(crate) fn parent(&self, id: Id) -> Option<Id> {
        self.find(id).map(|index| self.id(self.elements[index].parent))
    }

    pub(crate) fn flow(&self, id: Id) -> Option<Flow> {
        self.find(id).map(|index| self.elements[index].style.flow)
    }
}
