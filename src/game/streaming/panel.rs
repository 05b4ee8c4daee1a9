//! The streaming panel: the throttle, the three tiers and the queue.

use app::MB;
use bevy::prelude::*;
use bevy_egui::{
    EguiContexts, EguiPrimaryContextPass,
    egui::{Align2, Color32, Rect, pos2, vec2},
};
use stream::{CacheStatus, Health, Queued, Stage, Status, ThrottleReport, ThrottleState};
use stream_bevy::{Figures, StreamedTextures};

use super::Insight;
use crate::{
    Screen,
    input::Action,
    kit::{ACCENT, BAD, GOOD, Layer, MUTED, PAPER, Pen, Type},
    preferences::Preferences,
};

const WIDTH: f32 = 380.0;
const LINE: f32 = 17.0;
const QUEUE_ROWS: usize = 12;
const MOST_SLICES: usize = 32;
/// As `light.wgsl` tints them.
const TINTS: [(&str, Color32); 4] = [
    ("sharp", Color32::from_rgb(60, 200, 90)),
    ("1 mip short", Color32::from_rgb(240, 220, 50)),
    ("2", Color32::from_rgb(250, 140, 30)),
    ("3 or more", Color32::from_rgb(235, 50, 50)),
];

/// Writes down the panel, line by line.
struct Sheet {
    pen: Pen,
    area: Rect,
}

pub(super) fn plugin(app: &mut App) {
    let is_open = |insight: Res<Insight>| insight.has_panel;
    let draw = draw.run_if(is_open.and_then(not(in_state(Screen::Loading))));
    app.add_systems(EguiPrimaryContextPass, draw.in_set(Layer::Tools));
}

pub(crate) fn megabytes(bytes: u64) -> String {
    match bytes as f64 / MB as f64 {
        small @ ..100.0 => format!("{small:.1} MB"),
        large => format!("{large:.0} MB"),
    }
}

fn megabits(bytes_s: f32) -> String {
    format!("{:.1} Mbit/s", bytes_s * 8.0 / MB as f32)
}

fn draw(
    mut contexts: EguiContexts,
    (textures, insight): (Res<StreamedTextures>, Res<Insight>),
    preferences: Res<Preferences>,
) -> Result {
    let (pen, streamer) = (Pen::new(contexts.ctx_mut()?), textures.streamer());
    let panel =
        Rect::from_min_size(pos2(pen.screen.right() - WIDTH - 20.0, 20.0), vec2(WIDTH, 586.0));
    pen.panel(panel);
    let (mut sheet, status) =
        (Sheet { pen, area: panel.shrink2(vec2(12.0, 4.0)) }, streamer.status());
    let [tints, hides] = [Action::MipTint, Action::StreamingPanel].map(|it| preferences.key(it));
    sheet.heading("Streaming", &format!("{tints} tints, {hides} hides"), MUTED);
    sheet.picture(&textures.figures(), textures.unpacks(), insight.is_tinted);
    sheet.throttle(&streamer.pacer().report(), &status);
    sheet.cache(&streamer.cache().status());
    sheet.queue(&status);
    Ok(())
}

impl Sheet {
    fn take(&mut self, height: f32) -> Rect {
        let taken;
        (taken, self.area) = self.area.split_top_bottom_at_y(self.area.top() + height);
        taken
    }

    fn heading(&mut self, title: &str, remark: &str, colour: Color32) {
        self.take(8.0);
        let line = self.take(LINE + 2.0);
        let title =
            self.pen.text(line.left_center(), Align2::LEFT_CENTER, Type::Label, PAPER, title);
        let room = line.width() - title.width() - 12.0;
        self.pen.fitted(
            line.right_center(),
            Align2::RIGHT_CENTER,
            room,
            Type::Small,
            colour,
            remark,
        );
    }

    fn line(&mut self, name: &str, value: String) {
        let line = self.take(LINE);
        self.pen.text(line.left_center(), Align2::LEFT_CENTER, Type::Small, MUTED, name);
        self.pen.text(line.right_center(), Align2::RIGHT_CENTER, Type::Small, PAPER, value);
    }

    fn picture(&mut self, figures: &Figures, unpacks: bool, is_tinted: bool) {
        let stream::Sharpness { seen, blurred, worst_mips, unlisted, .. } = figures.sharpness;
        let verdict = match (blurred, unlisted) {
            (0, 0) => "all sharp".into(),
            (0, _) => format!("{unlisted} not baked yet"),
            _ => format!("{blurred} blurred, the worst by {worst_mips}"),
        };
        self.line("Textures in view", format!("{seen}, {verdict}"));
        self.line("Main thread", format!("{} µs a frame", figures.cpu_time.as_micros()));
        let (used, budget) = (figures.gpu_bytes, figures.budget_bytes);
        let name = if unpacks { "On the GPU, unpacked" } else { "On the GPU" };
        self.line(name, format!("{} of {}", megabytes(used), megabytes(budget)));
        let bar = self.take(10.0).shrink2(vec2(0.0, 3.0));
        self.pen.bar(bar, used as f32 / budget as f32, PAPER);
        let mut at = self.take(LINE).left_center();
        for (name, colour) in TINTS.into_iter().filter(|_| is_tinted) {
            self.pen.painter.circle_filled(at + vec2(5.0, 0.0), 5.0, colour);
            let name =
                self.pen.text(at + vec2(14.0, 0.0), Align2::LEFT_CENTER, Type::Small, MUTED, name);
            at.x = name.right() + 16.0;
        }
    }

    fn throttle(&mut self, report: &ThrottleReport, status: &Status) {
        let colour = match report.state {
            ThrottleState::BackingOff | ThrottleState::Resting => ACCENT,
            _ => GOOD,
        };
        let state = match report.rate_bytes_s {
            Some(rate) => format!("{}, at {}", report.state, megabits(rate)),
            None => report.state.to_string(),
        };
        match status.paused.as_ref().or(status.operator.as_ref()) {
            Some(why) => self.heading("Throttle", why, ACCENT),
            None => self.heading("Throttle", &state, colour),
        }
        let health = |Health { ping_ms, loss }: Health| match ping_ms {
            Some(ping_ms) => format!("{ping_ms:.0} ms, {:.1}% lost", loss * 100.0),
            None => "not measured".into(),
        };
        self.line("Ping while downloading", health(report.active));
        self.line("Ping without", health(report.idle));
        self.line("Speed", megabits(status.speed_bytes_s));
        let (now, today) = (megabytes(status.downloaded_bytes), megabytes(status.today_bytes));
        self.line("Data used", format!("{now}, and {today} today"));
    }

    fn cache(&mut self, cache: &CacheStatus) {
        let fill = format!(
            "{} parts, {} of {}",
            cache.parts,
            megabytes(cache.bytes),
            megabytes(cache.limit_bytes)
        );
        self.heading("Disk cache", &fill, MUTED);
        let (strip, count) = (self.take(34.0).shrink2(vec2(0.0, 3.0)), cache.slices.len());
        let places = count.clamp(16, MOST_SLICES);
        let mut slices = cache.slices.iter().skip(count.saturating_sub(places));
        for place in 0..places {
            let [left, right] = [place, place + 1]
                .map(|it| strip.left() + strip.width() * it as f32 / places as f32);
            let slot = Rect::from_x_y_ranges(left..=right - 3.0, strip.y_range());
            self.pen.painter.rect_filled(slot, 0.0, PAPER.gamma_multiply(0.1));
            if let Some(slice) = slices.next() {
                let share = (slice.bytes as f32 / slice.capacity_bytes as f32).clamp(0.04, 1.0);
                let filled = slot.with_min_y(slot.bottom() - slot.height() * share);
                self.pen.painter.rect_filled(filled, 0.0, GOOD);
            }
        }
        let carried = megabytes(cache.carried_bytes);
        self.line(
            "Slices evicted",
            format!("{}, with {carried} carried forward", cache.evicted_slices),
        );
        self.line("Read errors", cache.read_errors.to_string());
    }

    fn queue(&mut self, status: &Status) {
        let (parts, bytes) = (status.waiting_parts, megabytes(status.waiting_bytes));
        let summary = format!("{parts} parts, {bytes}, {} failures", status.failures);
        self.heading("Queue", &summary, if status.failures > 0 { ACCENT } else { MUTED });
        status.queue.iter().take(QUEUE_ROWS).for_each(|queued| self.queued(queued));
    }

    fn queued(&mut self, queued: &Queued) {
        let line = self.take(LINE + 1.0);
        let (doing, colour) = match queued.stage {
            Stage::Downloading => (megabits(queued.speed_bytes_s), ACCENT),
            Stage::Waiting => ("waiting".into(), PAPER),
            Stage::Prefetch => ("prefetch".into(), MUTED),
            Stage::Done => (queued.source.into(), GOOD),
            Stage::Failed => ("failed".into(), BAD),
        };
        let share = queued.received_bytes as f32 / queued.bytes.max(1) as f32;
        let done = line.with_max_x(line.left() + line.width() * share.min(1.0));
        self.pen.painter.rect_filled(done.shrink2(vec2(0.0, 1.0)), 0.0, colour.gamma_multiply(0.2));
        let label = queued.label.strip_prefix("materials/").unwrap_or(&queued.label);
        self.pen.fitted(line.left_center(), Align2::LEFT_CENTER, 170.0, Type::Small, PAPER, label);
        let distance = queued.distance_m.map_or(String::new(), |it| format!("{it:.0} m"));
        let size = format!("{} kB", queued.bytes.div_ceil(1000));
        for (inset, colour, text) in
            [(142.0, MUTED, distance), (80.0, MUTED, size), (0.0, colour, doing)]
        {
            let at = line.right_center() - vec2(inset, 0.0);
            self.pen.text(at, Align2::RIGHT_CENTER, Type::Small, colour, text);
        }
    }
}
