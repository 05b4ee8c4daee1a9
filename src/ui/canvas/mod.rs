//! The tree of elements, and all that is cached about it.

mod layout;
mod painting;
mod setters;
mod tree;
mod update;

use std::collections::VecDeque;

use glam::{UVec2, Vec2};

use crate::{
    Buffer, Change, Colour, Fonts, Invalidation, Paint, Placement, Quad, Stats, Style, TextStyle,
    art::Studio,
    behaviour::Agenda,
    output::{Atlas, DrawList, Tracked, box_around},
    text::{Label, Typesetter},
};

const ROOT: u32 = 0;

/// Names an element. Once that is removed, whatever is done with its id does nothing.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Id {
    index: u32,
    generation: u32,
}

/// What a canvas may use.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Limits {
    /// In texels. It starts lower, and grows to this before it forgets anything.
    pub atlas: UVec2,
    /// How much a frame spends on work that can wait: new rows, panels and priming. Setting a letter
    /// costs 1, making an element 8, and shaping a new string 150 and more.
    pub budget: u32,
}

impl Default for Limits {
    fn default() -> Self {
        Self { atlas: UVec2::new(2048, 4096), budget: 500 }
    }
}

/// What an element has yet to do.
#[derive(Debug, Clone, Copy, Default)]
struct Dirty {
    measure: bool,
    /// In a parent whose flow is free, where no sibling cares.
    place: bool,
    arrange: bool,
    paint: bool,
    is_queued_to_paint: bool,
}

/// All that moving an element needs, apart from the rest so that many fit in a line of the CPU's cache.
#[derive(Debug, Clone, Copy, Default)]
struct Spot {
    /// Odd while the element is in use.
    generation: u32,
    /// Where layout has put it, in pixels.
    laid_at: Vec2,
    /// In points.
    shift: Vec2,
}

#[derive(Debug)]
struct Element {
    is_shown: bool,
    /// It and all its ancestors are shown.
    is_visible: bool,
    dirty: Dirty,
    opacity: f32,
    /// The size that it asks its parent for, in pixels.
    wanted: Vec2,
    label: Option<Box<Label>>,
    parent: u32,
    place_in_parent: u32,
    depth: usize,
    children: Vec<u32>,
    /// Those that run only while it is visible.
    behaviours: Vec<u32>,
    /// Of its latest invalidation.
    cause: &'static str,
    style: Style,
    paint: Paint,
}

/// A tree of elements, with their layout and quads cached. See the [crate's page](crate).
pub struct Canvas {
    elements: Vec<Element>,
    spots: Vec<Spot>,
    /// Unused elements: ordinary ones, and those among the [moving](Style::moving).
    vacant: [Vec<u32>; 2],
    size_px: Vec2,
    scale: f32,

    needs_layout: bool,
    /// By depth.
    to_measure: Vec<Vec<u32>>,
    to_arrange: Vec<Vec<u32>>,
    to_paint: Vec<u32>,
    /// Their text is with the fallback thread.
    to_compose: Vec<Id>,
    primed: VecDeque<(TextStyle, String)>,
    /// How many at the front of `primed` are done.
    primed_count: usize,
    /// Frames until another try, while the atlas cannot hold all that is visible.
    recovers_in: u32,

    placements: Tracked<Placement>,
    draw_list: DrawList,
    atlas: Atlas,
    studio: Studio,
    substitutes: Vec<[Colour; 2]>,
    typesetter: Typesetter,
    scratch_quads: Vec<Quad>,
    scratch_text: String,
    scratch_indices: Vec<u32>,

    budget: u32,
    spent: u32,
    has_afforded: bool,
    pub(crate) agenda: Agenda,
    pub(crate) cause: &'static str,
    pub(crate) stats: Stats,
    trace: Option<Vec<Invalidation>>,
}

impl Canvas {
    /// Empty, and of no size until it is [resized](Canvas::resize).
    pub(crate) fn new(fonts: Fonts, limits: Limits) -> Self {
        let mut canvas = Self {
            elements: Vec::with_capacity(1 << 12),
            spots: Vec::with_capacity(1 << 12),
            vacant: Default::default(),
            size_px: Vec2::ZERO,
            scale: 1.0,
            needs_layout: false,
            to_measure: vec![Vec::new()],
            to_arrange: vec![Vec::new()],
            to_paint: Vec::new(),
            to_compose: Vec::new(),
            primed: VecDeque::new(),
            primed_count: 0,
            recovers_in: 0,
            placements: Tracked::new(Buffer::Placements, 1 << 12),
            draw_list: DrawList::new(),
            atlas: Atlas::new(limits.atlas),
            studio: Studio::default(),
            substitutes: Vec::new(),
            typesetter: Typesetter::new(fonts),
            scratch_quads: Vec::new(),
            scratch_text: String::new(),
            scratch_indices: Vec::new(),
            budget: limits.budget,
            spent: 0,
            has_afforded: false,
            agenda: Agenda::default(),
            cause: "building",
            stats: Stats::default(),
            trace: None,
        };
        canvas.occupy(ROOT, Style::FILL);
        canvas.elements[ROOT as usize].is_visible = true;
        canvas
    }

    /// The element that covers the screen.
    pub fn root(&self) -> Id {
        self.id(ROOT)
    }

    /// Of the screen, in points.
    pub fn size(&self) -> Vec2 {
        self.size_px / self.scale
    }

    /// Pixels to the point.
    pub fn scale(&self) -> f32 {
        self.scale
    }

    /// What the last update and flush cost.
    pub fn stats(&self) -> Stats {
        self.stats
    }

    /// How many elements there are.
    pub fn element_count(&self) -> usize {
        self.elements.len() - self.vacant.iter().map(Vec::len).sum::<usize>()
    }

    /// Whether it and all its ancestors are shown.
    pub fn is_visible(&self, id: Id) -> bool {
        self.find(id).is_some_and(|index| self.elements[index].is_visible)
    }

    /// What an element says.
    fn text(&self, id: Id) -> Option<&str> {
        Some(&self.elements[self.find(id)?].label.as_ref()?.string)
    }

    /// Every visible element that has text, in the order of the tree: for tests, and screen readers.
    pub fn visible_texts(&self) -> Vec<(Id, &str)> {
        let mut all = Vec::new();
        self.gather(ROOT, &mut all);
        let ids = all.into_iter().map(|index| self.id(index)).filter(|&id| self.is_visible(id));
        ids.filter_map(|id| Some((id, self.text(id).filter(|text| !text.is_empty())?))).collect()
    }

    /// The least and greatest corners of the upright box around it, in pixels, as of the last update.
    pub fn bounds(&self, id: Id) -> Option<[Vec2; 2]> {
        let mut index = self.find(id)?;
        let mut bounds = [Vec2::ZERO, self.placements[index].size.into()];
        while index != ROOT as usize {
            bounds = box_around(self.placements[index].transform(), bounds);
            index = self.elements[index].parent as usize;
        }
        Some(bounds)
    }

    /// Starts or stops keeping a [trace](Canvas::trace).
    pub fn set_tracing(&mut self, is_tracing: bool) {
        self.trace = is_tracing.then(|| self.trace.take().unwrap_or_default());
    }

    /// Each invalidation of the last update, while tracing.
    pub fn trace(&self) -> &[Invalidation] {
        self.trace.as_deref().unwrap_or_default()
    }

    fn id(&self, index: u32) -> Id {
        Id { index, generation: self.spots[index as usize].generation }
    }

    #[inline]
    fn find(&self, id: Id) -> Option<usize> {
        (self.spots.get(id.index as usize)?.generation == id.generation)
            .then_some(id.index as usize)
    }

    #[inline]
    fn note(&mut self, index: usize, change: Change) {
        if let Some(trace) = &mut self.trace {
            let element = Id { index: index as u32, generation: self.spots[index].generation };
            trace.push(Invalidation { element, change, cause: self.cause });
        }
    }

    /// Whole pixels, so that edges and text are sharp.
    #[inline]
    fn px(&self, points: Vec2) -> Vec2 {
        // Adding this much leaves no bits for a fraction. `round` is a call into the C library.
        const NO_FRACTION: f32 = 12_582_912.0;
        points * self.scale + NO_FRACTION - NO_FRACTION
    }
}
