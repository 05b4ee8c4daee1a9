//! The rows that menus are made of. One has the focus, and the pointer moves it as the keys do.

use std::{collections::BTreeSet, ops::RangeInclusive};

use audio::{UI_ACCEPT, UI_BACK, UI_MOVE};
use bevy::{
    ecs::system::SystemParam,
    prelude::{Res, ResMut, Resource, Result},
};
use bevy_egui::{
    EguiContexts,
    egui::{
        self, Align2, Id, LayerId, Pos2, Rect, Response, Sense, Ui, UiBuilder, pos2,
        text::{CCursor, CCursorRange},
        vec2,
    },
};

use crate::{
    input::{Nav, Navigation},
    kit::{ACCENT, INK, MUTED, PAPER, Pen, Type},
    sound::Speakers,
};

const ROW_PITCH: f32 = 52.0;
const ROW_HEIGHT: f32 = 46.0;
const LABEL_WIDTH: f32 = 124.0;

#[derive(Resource, Default)]
pub(super) struct Focus {
    page: &'static str,
    row: i32,
    /// How many rows the page had when it was last drawn.
    rows: i32,
    drawn_in_pass: u64,
}

#[derive(SystemParam)]
pub(super) struct Menu<'w, 's> {
    contexts: EguiContexts<'w, 's>,
    focus: ResMut<'w, Focus>,
    navigation: ResMut<'w, Navigation>,
    speakers: Res<'w, Speakers>,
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
        if focus.page != page || focus.drawn_in_pass + 1 < drawn_in_pass {
            *focus = Focus { page, row: first_focus, rows: 0, drawn_in_pass };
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
    next: Rect,
}

struct Row {
    rect: Rect,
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
        self.rect.with_min_x(self.rect.left() + LABEL_WIDTH).shrink(6.0)
    }
}

impl Rows<'_> {
    pub(super) fn gap(&mut self) {
        self.next = self.next.translate(vec2(0.0, 14.0));
    }

    /// Puts the next rows in another column.
    pub(super) fn continue_at(&mut self, top_left: Pos2, width: f32) {
        self.next = Rect::from_min_size(top_left, vec2(width, ROW_HEIGHT));
    }

    fn row(&mut self) -> Row {
        let (rect, index) = (self.next, self.focus.rows);
        self.next = rect.translate(vec2(0.0, ROW_PITCH));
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
        Row { rect, has_focus, step: self.step.filter(|_| has_focus) }
    }

    fn labelled(&mut self, label: &str) -> Row {
        let row = self.row();
        self.pen.panel(row.rect);
        if row.has_focus {
            self.pen.painter.rect_stroke(row.rect, 6.0, (1.5, ACCENT), egui::StrokeKind::Inside);
        }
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
        let rect = self.row().rect;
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
        let row = self.row();
        if row.has_focus {
            self.pen.fill(row.rect, ACCENT);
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

    /// Shows the options side by side, or as many around the chosen one as fit. Returns a new choice.
    pub(super) fn choice<T: PartialEq + Clone>(
        &mut self,
        label: &str,
        chosen: &T,
        options: &[T],
        name: impl Fn(&T) -> String,
    ) -> Option<T> {
        const MOST_SHOWN: usize = 4;
        let row = self.labelled(label);
        let current = options.iter().position(|option| option == chosen);
        let turn = row.sideways() + isize::from(row.step == Some(Nav::Confirm));
        let turned = |by: isize| {
            current.map_or(0, |current| current as isize + by).rem_euclid(options.len() as isize)
                as usize
        };
        let mut picked = (turn != 0).then(|| turned(turn));

        let mut field = row.field();
        let mut shown = 0..options.len();
        if options.len() > MOST_SHOWN {
            field = field.shrink2(vec2(30.0, 0.0));
            let first = current.unwrap_or(0).saturating_sub(1).min(options.len() - 3);
            shown = first..first + 3;
            for (part, by, x) in [
                (options.len(), -1, field.left() - 15.0),
                (options.len() + 1, 1, field.right() + 15.0),
            ] {
                let arrow =
                    Rect::from_center_size(pos2(x, field.center().y), vec2(30.0, field.height()));
                self.pen.polygon(arrow.center(), vec2(8.0 * by as f32, 0.0), 3, PAPER);
                picked = self
                    .pointer_on(arrow, part, Sense::CLICK)
                    .clicked()
                    .then(|| turned(by))
                    .or(picked);
            }
        }
        let width = field.width() / shown.len() as f32;
        for (place, index) in shown.enumerate() {
            let chip = Rect::from_min_size(
                field.min + vec2(width * place as f32, 0.0),
                vec2(width, field.height()),
            );
            let pointer = self.pointer_on(chip, index, Sense::CLICK);
            let is_chosen = current == Some(index);
            if is_chosen || pointer.hovered() {
                self.pen.fill(chip, PAPER.gamma_multiply(if is_chosen { 1.0 } else { 0.12 }));
            }
            let colour = if is_chosen { INK } else { PAPER };
            self.pen.fitted(
                chip.center(),
                Align2::CENTER_CENTER,
                width - 8.0,
                Type::Body,
                colour,
                &name(&options[index]),
            );
            picked = pointer.clicked().then_some(index).or(picked);
        }
        picked
            .filter(|&index| current != Some(index))
            .inspect(|_| self.speakers.play(UI_MOVE))
            .map(|index| options[index].clone())
    }

    /// The same, for a value that can be changed in place.
    pub(super) fn pick<T: PartialEq + Copy>(
        &mut self,
        label: &str,
        value: &mut T,
        options: &[T],
        name: fn(T) -> &'static str,
    ) {
        *value =
            self.choice(label, value, options, |&option| name(option).into()).unwrap_or(*value);
    }

    /// One of the `usual` numbers, or whichever other has been typed into the settings file.
    pub(super) fn amount(
        &mut self,
        label: &str,
        value: &mut u32,
        usual: &[u32],
        name: impl Fn(u32) -> String,
    ) {
        let options = Vec::from_iter(BTreeSet::from_iter(usual.iter().copied().chain([*value])));
        *value = self.choice(label, value, &options, |&option| name(option)).unwrap_or(*value);
    }

    pub(super) fn switch(&mut self, label: &str, value: &mut bool) {
        self.pick(label, value, &[false, true], |is_on| if is_on { "On" } else { "Off" });
    }

    /// Returns a new value, in whole steps.
    pub(super) fn slider(
        &mut self,
        label: &str,
        value: f32,
        range: RangeInclusive<f32>,
        step: f32,
        text: &str,
    ) -> Option<f32> {
        let row = self.labelled(label);
        let (field, (low, high)) = (row.field(), range.into_inner());
        let rail = Rect::from_x_y_ranges(
            field.left() + 12.0..=field.right() - 64.0,
            field.center().y - 3.0..=field.center().y + 3.0,
        );
        let share = (value - low) / (high - low);
        self.pen.fill(rail, PAPER.gamma_multiply(0.2));
        self.pen.fill(rail.with_max_x(rail.left() + rail.width() * share), PAPER);
        self.pen.painter.circle_filled(rail.lerp_inside(vec2(share, 0.5)), 9.0, PAPER);
        self.pen.text(
            field.right_center() - vec2(10.0, 0.0),
            Align2::RIGHT_CENTER,
            Type::Body,
            PAPER,
            text,
        );

        let pointer =
            self.pointer_on(rail.expand2(vec2(12.0, 16.0)), 0, Sense::CLICK | Sense::DRAG);
        let pointed = pointer
            .interact_pointer_pos()
            .map(|at| low + (high - low) * (at.x - rail.left()) / rail.width());
        let stepped = (row.sideways() != 0).then(|| value + step * row.sideways() as f32);
        pointed.or(stepped).map(|wanted| ((wanted / step).round() * step).clamp(low, high))
    }

    /// Says whether Enter was pressed on it.
    pub(super) fn text(&mut self, label: &str, text: &mut String, most_chars: usize) -> bool {
        self.field(label, text, most_chars, false)
    }

    pub(super) fn secret(&mut self, label: &str, text: &mut String, most_chars: usize) {
        self.field(label, text, most_chars, true);
    }

    fn field(
        &mut self,
        label: &str,
        text: &mut String,
        most_chars: usize,
        is_secret: bool,
    ) -> bool {
        let row = self.labelled(label);
        self.pen.fill(row.field(), PAPER.gamma_multiply(0.08));
        let editor = egui::TextEdit::singleline(text)
            .char_limit(most_chars)
            .password(is_secret)
            .return_key(None)
            .font(Type::Body.font())
            .text_color(PAPER)
            .vertical_align(egui::Align::Center)
            .frame(egui::Frame::NONE);
        let response = self.ui.put(row.field().shrink2(vec2(10.0, 0.0)), editor);
        let all = CCursorRange::two(CCursor::new(0), CCursor::new(text.chars().count()));
        // Coming to it selects all of it, so that typing replaces it.
        if (response.gained_focus() || response.clicked() || !response.has_focus())
            && let Some(mut state) = egui::TextEdit::load_state(self.ui.ctx(), response.id)
        {
            state.cursor.set_char_range(Some(all));
            state.store(self.ui.ctx(), response.id);
        }
        if row.has_focus && !response.has_focus() {
            response.request_focus();
        } else if !row.has_focus && self.step.is_some() {
            // A nudge of the mouse moves the row's focus, and must not interrupt typing.
            response.surrender_focus();
        }
        row.step == Some(Nav::Confirm)
    }
}
