//! The rows that menus are made of. One has the focus, and the pointer moves it as the keys do.

mod values;

use audio::{UI_ACCEPT, UI_BACK, UI_MOVE};
use bevy::{
    ecs::system::SystemParam,
    prelude::{Res, ResMut, Resource, Result, debug},
};
use bevy_egui::{
    EguiContexts,
    egui::{
        self, Align2, Id, LayerId, Pos2, Rect, Response, Sense, Stroke, Ui, UiBuilder, pos2, vec2,
    },
};

use crate::{
    input::{Nav, Navigation},
    kit::{ACCENT, INK, MUTED, PAPER, Pen, Type},
    sound::Speakers,
};

pub(super) const ROW_PITCH: f32 = 52.0;
const ROW_HEIGHT: f32 = 46.0;
const LABEL_WIDTH: f32 = 124.0;
/// The pitch, height and width of label on a page with many rows.
const COMPACT: [f32; 3] = [44.0, 40.0, 160.0];

#[derive(Resource, Default)]
pub(crate) struct Focus {
    page: &'static str,
    row: i32,
    /// How many rows the page had when it was last drawn.
    rows: i32,
    /// Of the row that has it.
    label: String,
    /// The first item in view of a list that scrolls.
    scroll: usize,
    drawn_in_pass: u64,
    /// The pages that led to this one, and the row that each was left by.
    trail: Vec<(&'static str, i32)>,
}

#[derive(SystemParam)]
pub(super) struct Menu<'w, 's> {
    contexts: EguiContexts<'w, 's>,
    focus: ResMut<'w, Focus>,
    navigation: ResMut<'w, Navigation>,
    speakers: Res<'w, Speakers>,
}

impl Focus {
    /// Going back to a page finds the focus where it was, unless the menus were closed between.
    fn open(&mut self, page: &'static str, first_focus: i32, were_closed: bool) {
        let mut trail = std::mem::take(&mut self.trail);
        trail.push((self.page, self.row));
        trail.retain(|_| !were_closed);
        let known = trail.iter().position(|&(earlier, _)| earlier == page);
        let row =
            known.and_then(|index| trail.drain(index..).next()).map_or(first_focus, |it| it.1);
        *self = Self { page, row, trail, ..Self::default() };
    }

    #[cfg(test)]
    pub(crate) fn label(&self) -> &str {
        &self.label
    }
}

impl Menu<'_, '_> {
    pub(super) fn pen(&mut self) -> Result<Pen> {
        Ok(Pen::new(self.contexts.ctx_mut()?))
    }

    /// For a page that has no rows.
    pub(super) fn step(&mut self) -> Option<Nav> {
        self.navigation.menu_is_open = true;
        self.navigation.step
    }

    pub(super) fn texture(&mut self, image: bevy_egui::EguiTextureHandle) -> egui::TextureId {
        self.contexts.add_image(image)
    }

    /// Takes this frame's step away from all that is drawn after.
    pub(super) fn swallow_step(&mut self) -> Option<Nav> {
        self.navigation.menu_is_open = true;
        self.navigation.step.take()
    }

    /// Has a page start again from its first focus.
    pub(super) fn reopen(&mut self, page: &str) {
        if self.focus.page == page {
            self.focus.page = "";
        }
    }

    pub(super) fn goes_back(&self) -> bool {
        matches!(self.navigation.step, Some(Nav::Back | Nav::Menu))
    }

    /// `first_focus` is the row that has the focus when `page` opens.
    pub(super) fn rows(
        &mut self,
        page: &'static str,
        first_focus: i32,
        top_left: Pos2,
        width: f32,
    ) -> Result<Rows<'_>> {
        let pen = self.pen()?;
        let (focus, step) = (&mut *self.focus, self.navigation.step);
        self.navigation.menu_is_open = true;
        let drawn_in_pass = pen.painter.ctx().cumulative_pass_nr();
        let were_closed = focus.drawn_in_pass + 1 < drawn_in_pass;
        if focus.page != page || were_closed {
            focus.open(page, first_focus, were_closed);
        }
        focus.drawn_in_pass = drawn_in_pass;
        focus.row += i32::from(step == Some(Nav::Down)) - i32::from(step == Some(Nav::Up));
        // A page that has just opened has not been counted yet; it wraps on its next frame.
        focus.row = focus.row.checked_rem_euclid(focus.rows).unwrap_or(focus.row);
        focus.rows = 0;
        match step {
            Some(Nav::Up | Nav::Down) => self.speakers.play(UI_MOVE),
            Some(Nav::Back | Nav::Menu) => self.speakers.play(UI_BACK),
            _ => {}
        }
        let builder = UiBuilder::new().layer_id(LayerId::background()).max_rect(pen.screen);
        let ui = Ui::new(pen.painter.ctx().clone(), Id::new(page), builder);
        Ok(Rows {
            ui,
            pen,
            focus,
            speakers: &self.speakers,
            step,
            pitch: ROW_PITCH,
            label_width: LABEL_WIDTH,
            explained: None,
            next: Rect::from_min_size(top_left, vec2(width, ROW_HEIGHT)),
        })
    }
}

pub(super) struct Rows<'a> {
    ui: Ui,
    pen: Pen,
    focus: &'a mut Focus,
    speakers: &'a Speakers,
    step: Option<Nav>,
    pitch: f32,
    label_width: f32,
    /// The title and the text of the row that has the focus, if it has any.
    pub explained: Option<[&'static str; 2]>,
    next: Rect,
}

struct Row {
    rect: Rect,
    label_width: f32,
    has_focus: bool,
    /// This frame's step, if it is for this row.
    step: Option<Nav>,
}

impl Row {
    fn sideways(&self) -> isize {
        isize::from(self.step == Some(Nav::Right)) - isize::from(self.step == Some(Nav::Left))
    }

    /// The part beside the label.
    fn field(&self) -> Rect {
        self.rect.with_min_x(self.rect.left() + self.label_width).shrink(6.0)
    }

    fn highlight(&self) -> egui::Color32 {
        if self.has_focus { ACCENT } else { PAPER }
    }
}

impl Rows<'_> {
    pub(super) fn gap(&mut self) {
        self.next = self.next.translate(vec2(0.0, 14.0));
    }

    pub(super) fn compact(mut self) -> Self {
        (self.pitch, self.label_width) = (COMPACT[0], COMPACT[2]);
        self.next.set_height(COMPACT[1]);
        self
    }

    /// Whether the last row has the focus.
    pub(super) fn is_focused(&self) -> bool {
        self.focus.row == self.focus.rows - 1
    }

    /// Says what the last row is for.
    pub(super) fn explain(&mut self, title: &'static str, text: &'static str) {
        self.explained = self.is_focused().then_some([title, text]).or(self.explained);
    }

    /// Has `item` add a row for each of those in view. It scrolls with the focus, which the wheel moves.
    pub(super) fn list(
        &mut self,
        count: usize,
        in_view: usize,
        mut item: impl FnMut(&mut Self, usize),
    ) {
        let (first_row, top, last) = (self.focus.rows, self.next, count.saturating_sub(in_view));
        let notches = self.ui.input(|input| {
            let wheeled = |event: &egui::Event| match event {
                egui::Event::MouseWheel { delta, .. } if delta.y != 0.0 => {
                    -delta.y.signum() as isize
                }
                _ => 0,
            };
            input.events.iter().map(wheeled).sum::<isize>()
        });
        let Focus { row, scroll, .. } = &mut *self.focus;
        if notches != 0 && count > 0 {
            *scroll = scroll.saturating_add_signed(notches).min(last);
            let ends =
                [*scroll, (*scroll + in_view).min(count) - 1].map(|it| first_row + it as i32);
            *row = (*row).clamp(ends[0], ends[1]);
        } else if let Some(index) = usize::try_from(*row - first_row).ok().filter(|&it| it < count)
        {
            *scroll = (*scroll).clamp((index + 1).saturating_sub(in_view), index);
        }
        let first = self.focus.scroll.min(last);
        self.focus.rows += first as i32;
        (first..count.min(first + in_view)).for_each(|index| item(self, index));
        self.focus.rows = first_row + count as i32;
        self.next = top.translate(vec2(0.0, self.pitch * in_view as f32));
        if last > 0 {
            let height = self.pitch * in_view as f32 - 4.0;
            let rail = Rect::from_min_size(pos2(top.right() + 6.0, top.top()), vec2(5.0, height));
            let length = (height * in_view as f32 / count as f32).max(20.0);
            let thumb_top = rail.top() + (height - length) * first as f32 / last as f32;
            self.pen.fill(rail, INK.gamma_multiply(0.7));
            self.pen.fill(rail.with_min_y(thumb_top).with_max_y(thumb_top + length), PAPER);
        }
    }

    /// Puts the next rows in another column.
    pub(super) fn continue_at(&mut self, top_left: Pos2, width: f32) {
        self.next = Rect::from_min_size(top_left, vec2(width, self.next.height()));
    }

    fn row(&mut self, label: &str) -> Row {
        let (rect, index) = (self.next, self.focus.rows);
        self.next = rect.translate(vec2(0.0, self.pitch));
        self.focus.rows += 1;
        let pointer = self.ui.input(|input| {
            let is_active =
                input.pointer.delta() != egui::Vec2::ZERO || input.pointer.any_pressed();
            input.pointer.latest_pos().filter(|_| is_active)
        });
        if pointer.is_some_and(|at| rect.contains(at)) && self.focus.row != index {
            self.focus.row = index;
            self.speakers.play(UI_MOVE);
        }
        let has_focus = self.focus.row == index;
        if has_focus && self.focus.label != label {
            self.focus.label = label.into();
            debug!("focus={label:?}");
        }
        Row {
            rect,
            label_width: self.label_width,
            has_focus,
            step: self.step.filter(|_| has_focus),
        }
    }

    fn framed(&mut self, label: &str) -> Row {
        let row = self.row(label);
        self.pen.panel(row.rect);
        if row.has_focus {
            self.pen.plate(
                row.rect.shrink(0.75),
                PAPER.gamma_multiply(0.05),
                Stroke::new(1.5, ACCENT),
            );
        }
        row
    }

    fn labelled(&mut self, label: &str) -> Row {
        let row = self.framed(label);
        let colour = if row.has_focus { PAPER } else { MUTED };
        self.pen.text(
            row.rect.left_center() + vec2(18.0, 0.0),
            Align2::LEFT_CENTER,
            Type::Body,
            colour,
            label,
        );
        row
    }

    /// It does not take egui's own focus, which would answer Enter a second time.
    fn pointer_on(&self, rect: Rect, part: usize, sense: Sense) -> Response {
        self.ui.interact(rect, self.ui.id().with((self.focus.rows, part)), sense)
    }

    /// A row that only says something. It holds a place, so that the focus can wait for a button there.
    pub(super) fn note(&mut self, text: &str, colour: egui::Color32) {
        let rect = self.row(text).rect;
        self.pen.panel(rect);
        self.pen.fitted(
            rect.left_center() + vec2(18.0, 0.0),
            Align2::LEFT_CENTER,
            rect.width() - 36.0,
            Type::Body,
            colour,
            text,
        );
    }

    pub(super) fn button(&mut self, label: &str) -> bool {
        self.detailed_button(label, "")
    }

    /// With small print at its right.
    pub(super) fn detailed_button(&mut self, label: &str, detail: &str) -> bool {
        let row = self.row(label);
        if row.has_focus {
            self.pen.plate(row.rect, ACCENT, Stroke::NONE);
        } else {
            self.pen.panel(row.rect);
        }
        let (inner, colours) = (
            row.rect.shrink2(vec2(18.0, 0.0)),
            if row.has_focus { [INK; 2] } else { [PAPER, MUTED] },
        );
        let detail = self.pen.fitted(
            inner.right_center(),
            Align2::RIGHT_CENTER,
            inner.width() * 0.7,
            Type::Body,
            colours[1],
            detail,
        );
        self.pen.fitted(
            inner.left_center(),
            Align2::LEFT_CENTER,
            inner.width() - detail.width() - 8.0,
            Type::Strong,
            colours[0],
            label,
        );
        let is_clicked = self.pointer_on(row.rect, 0, Sense::CLICK).clicked();
        let is_pressed = is_clicked || row.step == Some(Nav::Confirm);
        if is_pressed {
            self.speakers.play(UI_ACCEPT);
        }
        is_pressed
    }
}
