//! Short news and faults, in a corner of any screen: what an edit rebuilt, or why something failed.

use app::Saying;
use bevy::prelude::*;
use bevy_egui::{
    EguiContexts,
    egui::{Align2, Stroke, vec2},
};

use crate::{
    Overlay, Screen,
    art::Art,
    kit::{BAD, PAPER, Pen, Type},
    preferences::Preferences,
};

const NEWS_S: f32 = 5.0;
const FAULT_S: f32 = 20.0;
const MOST_SHOWN: usize = 3;
const WIDTH: f32 = 420.0;

#[derive(Resource, Default)]
pub(crate) struct Bulletins(Vec<Posted>);

struct Posted {
    subject: String,
    text: String,
    is_fault: bool,
    until_s: f32,
}

impl Bulletins {
    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn post(&mut self, subject: &str, says: Saying, time: &Time<Real>) {
        let shown_s = if matches!(says, Saying::Fault(_)) { FAULT_S } else { NEWS_S };
        self.post_for(subject, says, time, shown_s);
    }

    pub(crate) fn post_for(
        &mut self,
        subject: &str,
        says: Saying,
        time: &Time<Real>,
        shown_s: f32,
    ) {
        self.0.retain(|old| old.subject != subject);
        let (text, is_fault) = match says {
            Saying::News(text) => (text, false),
            Saying::Fault(text) => (text, true),
            Saying::Nothing => return,
        };
        if is_fault {
            warn!("{text}");
        } else {
            info!("{text}");
        }
        let until_s = time.elapsed_secs() + shown_s;
        self.0.push(Posted { subject: subject.into(), text, is_fault, until_s });
        self.0.sort_by_key(|posted| !posted.is_fault);
    }
}

pub(super) fn show(
    mut contexts: EguiContexts,
    mut bulletins: ResMut<Bulletins>,
    (art, time, screen): (Res<Art>, Res<Time<Real>>, Res<State<Screen>>),
    (overlay, preferences): (Res<State<Overlay>>, Res<Preferences>),
) -> Result {
    art.take_bulletins().into_iter().for_each(|it| bulletins.post(&it.subject, it.says, &time));
    bulletins.0.retain(|posted| time.elapsed_secs() < posted.until_s);
    let pen = Pen::new(contexts.ctx_mut()?);
    // The corner that the screen leaves free.
    let is_beside_the_hud = matches!(**screen, Screen::Battle | Screen::Replay)
        && matches!(**overlay, Overlay::None | Overlay::Lab | Overlay::Chat);
    let (side, margin, mut top) = if is_beside_the_hud {
        let scale = preferences.video.hud_scale;
        (Align2::LEFT_TOP, 156.0 * scale, 112.0 * scale)
    } else {
        (Align2::RIGHT_TOP, 24.0, if *screen == Screen::Title { 72.0 } else { 14.0 })
    };
    let more = bulletins
        .0
        .len()
        .checked_sub(MOST_SHOWN + 1)
        .map(|it| format!("and {} more, in the log", it + 1));
    let lines = bulletins.0.iter().take(MOST_SHOWN).map(|it| (it.text.as_str(), it.is_fault));
    for (text, is_fault) in lines.chain(more.as_deref().map(|text| (text, false))) {
        let size = pen.painter.layout(text.into(), Type::Small.font(), PAPER, WIDTH).size();
        let rect = side.align_size_within_rect(
            size + vec2(24.0, 14.0),
            pen.screen.shrink2(vec2(margin, 0.0)).with_min_y(top),
        );
        pen.panel(rect);
        if is_fault {
            pen.plate(rect, BAD.gamma_multiply(0.35), Stroke::NONE);
        }
        pen.paragraph(rect.min + vec2(12.0, 7.0), WIDTH, Type::Small, PAPER, text);
        top = rect.bottom() + 6.0;
    }
    if let (count @ 1.., Screen::Title) = (art.large_to_come(), screen.get()) {
        let corner = pen.screen.right_bottom() - vec2(24.0, 36.0);
        pen.outlined(
            corner,
            Align2::RIGHT_BOTTOM,
            Type::Small,
            PAPER,
            format!("Sharpening textures: {count} to go"),
        );
    }
    Ok(())
}
