//! Rows that hold a value: choices, sliders and text.

use std::{collections::BTreeSet, ops::RangeInclusive};

use audio::UI_MOVE;
use bevy_egui::egui::{
    self, Align2, Rect, Sense, pos2,
    text::{CCursor, CCursorRange},
    vec2,
};

use super::{Row, Rows};
use crate::{
    input::Nav,
    kit::{ACCENT, INK, MUTED, PAPER, Type},
};

const MOST_SHOWN: usize = 4;

impl Rows<'_> {
    /// Shows the options side by side, or as many around the chosen one as fit. Returns a new choice.
    pub(in crate::menus) fn choice<T: PartialEq + Clone>(
        &mut self,
        label: &str,
        chosen: &T,
        options: &[T],
        name: impl Fn(&T) -> String,
    ) -> Option<T> {
        let row = self.labelled(label);
        self.chips(&row, row.field(), MOST_SHOWN, chosen, options, name)
    }

    /// A row of a page's parts, all in view.
    pub(in crate::menus) fn tabs<T: PartialEq + Copy>(
        &mut self,
        tab: &mut T,
        all: &[T],
        name: fn(T) -> &'static str,
    ) {
        let row = self.framed("Tabs");
        let chosen =
            self.chips(&row, row.rect.shrink(6.0), all.len(), tab, all, |&it| name(it).into());
        *tab = chosen.unwrap_or(*tab);
    }

    fn chips<T: PartialEq + Clone>(
        &mut self,
        row: &Row,
        mut field: Rect,
        most_shown: usize,
        chosen: &T,
        options: &[T],
        name: impl Fn(&T) -> String,
    ) -> Option<T> {
        let current = options.iter().position(|option| option == chosen);
        let turn = row.sideways() + isize::from(row.step == Some(Nav::Confirm));
        let turned = |by: isize| {
            current.map_or(0, |current| current as isize + by).rem_euclid(options.len() as isize)
                as usize
        };
        let mut picked = (turn != 0 && !options.is_empty()).then(|| turned(turn));

        let mut shown = 0..options.len();
        if options.len() > most_shown {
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
            let is_chosen = picked.or(current) == Some(index);
            if is_chosen || pointer.hovered() {
                self.pen.fill(
                    chip,
                    if is_chosen { row.highlight() } else { PAPER.gamma_multiply(0.12) },
                );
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
    pub(in crate::menus) fn pick<T: PartialEq + Copy>(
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
    pub(in crate::menus) fn amount(
        &mut self,
        label: &str,
        value: &mut u32,
        usual: &[u32],
        name: impl Fn(u32) -> String,
    ) {
        let options = Vec::from_iter(BTreeSet::from_iter(usual.iter().copied().chain([*value])));
        *value = self.choice(label, value, &options, |&option| name(option)).unwrap_or(*value);
    }

    pub(in crate::menus) fn switch(&mut self, label: &str, value: &mut bool) {
        self.pick(label, value, &[false, true], |is_on| if is_on { "On" } else { "Off" });
    }

    /// Returns a new value, in whole steps.
    pub(in crate::menus) fn slider(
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
            field.left() + 12.0..=field.right() - 76.0,
            field.center().y - 3.0..=field.center().y + 3.0,
        );
        let share = (value - low) / (high - low);
        self.pen.fill(rail, PAPER.gamma_multiply(0.2));
        self.pen.fill(rail.with_max_x(rail.left() + rail.width() * share), row.highlight());
        self.pen.painter.circle_filled(rail.lerp_inside(vec2(share, 0.5)), 8.0, row.highlight());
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

    /// A slider from 0 to 1 or beyond, which reads in hundredths.
    pub(in crate::menus) fn percent(
        &mut self,
        label: &str,
        value: &mut f32,
        range: RangeInclusive<f32>,
        step: f32,
    ) {
        let text = format!("{:.0}%", *value * 100.0);
        *value = self.slider(label, *value, range, step, &text).unwrap_or(*value);
    }

    /// Cells side by side after a wide label, one of which has the focus. Returns one that is pressed.
    pub(in crate::menus) fn cells(
        &mut self,
        label: &str,
        cells: &[&str],
        column: &mut usize,
    ) -> Option<usize> {
        let row = self.labelled(label);
        *column = (*column as isize + row.sideways()).rem_euclid(cells.len() as isize) as usize;
        let field = row.rect.with_min_x(row.rect.left() + 240.0).shrink(6.0);
        let (width, mut pressed) = (field.width() / cells.len() as f32, None);
        for (index, text) in cells.iter().enumerate() {
            let corner = field.min + vec2(width * index as f32, 0.0);
            let cell = Rect::from_min_size(corner, vec2(width - 4.0, field.height()));
            let pointer = self.pointer_on(cell, index, Sense::CLICK);
            let is_pointed_at = pointer.hovered() && self.ui.input(|it| it.pointer.is_moving());
            *column = if is_pointed_at || pointer.clicked() { index } else { *column };
            let is_lit = row.has_focus && *column == index;
            self.pen.fill(cell, if is_lit { ACCENT } else { PAPER.gamma_multiply(0.08) });
            let colour = if is_lit {
                INK
            } else if text.is_empty() {
                MUTED
            } else {
                PAPER
            };
            let text = if text.is_empty() { "–" } else { text };
            self.pen.fitted(
                cell.center(),
                Align2::CENTER_CENTER,
                width - 12.0,
                Type::Body,
                colour,
                text,
            );
            let is_pressed = pointer.clicked() || is_lit && row.step == Some(Nav::Confirm);
            pressed = is_pressed.then_some(index).or(pressed);
        }
        pressed
    }

    /// Says whether Enter was pressed on it.
    pub(in crate::menus) fn text(
        &mut self,
        label: &str,
        text: &mut String,
        most_chars: usize,
    ) -> bool {
        self.field(label, text, most_chars, false)
    }

    pub(in crate::menus) fn secret(&mut self, label: &str, text: &mut String, most_chars: usize) {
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
        // Unlike the response, this holds while the window has no focus, which a gamepad does not need.
        let is_typed_in = self.ui.memory(|memory| memory.has_focus(response.id));
        let all = CCursorRange::two(CCursor::new(0), CCursor::new(text.chars().count()));
        // Coming to it selects all of it, so that typing replaces it.
        if (response.gained_focus() || response.clicked() || !is_typed_in)
            && let Some(mut state) = egui::TextEdit::load_state(self.ui.ctx(), response.id)
        {
            state.cursor.set_char_range(Some(all));
            state.store(self.ui.ctx(), response.id);
        }
        if row.has_focus && !is_typed_in {
            response.request_focus();
        } else if !row.has_focus && self.step.is_some() {
            // A nudge of the mouse moves the row's focus, and must not interrupt typing.
            response.surrender_focus();
        }
        row.step == Some(Nav::Confirm)
    }
}
