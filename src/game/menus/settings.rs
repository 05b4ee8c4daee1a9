//! Settings. Each takes effect as it is changed, over the scene that shows it.

use app::{Graphics, Handling, Palette, Settings, VideoSettings};
use bevy::prelude::*;
use bevy_egui::egui::{Align2, Rect, vec2};

use super::{
    rows::{Menu, Rows},
    title::heading,
};
use crate::{
    Overlay, Screen,
    graphics::Adapter,
    kit::{INK, MUTED, Pen, Type, opaque, signals},
    preferences::Preferences,
    readout::Preview,
};

const WIDTH: f32 = 580.0;
const CARD_WIDTH: f32 = 380.0;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub(super) enum Tab {
    #[default]
    Picture,
    Sound,
    Controls,
    Game,
}

pub(super) fn show(
    mut menu: Menu,
    mut tab: Local<Tab>,
    (mut preferences, adapter, mut preview): (ResMut<Preferences>, Res<Adapter>, ResMut<Preview>),
    (screen, mut overlay): (Res<State<Screen>>, ResMut<NextState<Overlay>>),
) -> Result {
    let pen = menu.pen()?;
    let (top_left, goes_back) = (heading(&pen, "Settings", 250.0), menu.goes_back());
    let mut rows = menu.rows("settings", 0, top_left, WIDTH)?.compact();
    let tabs = [Tab::Picture, Tab::Sound, Tab::Controls, Tab::Game];
    rows.tabs(&mut *tab, &tabs, |tab| ["Picture", "Sound", "Controls", "Game"][tab as usize]);
    rows.gap();
    match *tab {
        Tab::Picture => picture(&mut rows, &mut preferences.video),
        Tab::Sound => sound(&mut rows, &mut preferences),
        Tab::Controls => controls(&mut rows, &mut preferences.handling, &mut overlay),
        Tab::Game => game(&mut rows, &mut preferences, &mut overlay),
    }
    rows.gap();
    if rows.button("Back") || goes_back {
        let is_paused = matches!(**screen, Screen::Battle | Screen::Replay);
        overlay.set(if is_paused { Overlay::Pause } else { Overlay::None });
    }

    preview.0 = matches!(rows.explained, Some(["HUD size" | "Colours", _]));
    let Some(words @ [title, _]) = rows.explained else { return Ok(()) };
    let extra = if matches!(title, "Graphics" | "Colours") { 44.0 } else { 0.0 };
    let room = pen.card(top_left + vec2(WIDTH + 20.0, 58.0), CARD_WIDTH, words, extra);
    if title == "Colours" {
        swatches(&pen, room.with_min_y(room.top() + 14.0), preferences.video.palette);
    } else if title == "Graphics" {
        let text = format!("Auto is {} on {}.", adapter.suits().name(), adapter.0.name);
        pen.fitted(
            room.left_bottom(),
            Align2::LEFT_BOTTOM,
            room.width(),
            Type::Small,
            MUTED,
            &text,
        );
    }
    Ok(())
}

fn picture(rows: &mut Rows, video: &mut VideoSettings) {
    rows.pick("Graphics", &mut video.graphics, &Graphics::ALL, |it| {
        ["Auto", "Low", "Medium", "High"][it as usize]
    });
    rows.explain(
        "Graphics",
        "Low has painted shadows and plain surfaces. Medium adds real shadows, grass, relief and smooth \
         edges. High draws all of that further and softer.",
    );
    rows.pick("Window", &mut video.fullscreen, &[false, true], |it| {
        if it { "Full screen" } else { "Windowed" }
    });
    rows.percent("Resolution", &mut video.resolution_scale, VideoSettings::RESOLUTION_SCALE, 0.05);
    rows.explain(
        "Resolution",
        "Draws the scene with fewer pixels, for speed. The HUD and the menus stay sharp.",
    );
    rows.switch("Vsync", &mut video.vsync);
    rows.explain(
        "Vsync",
        "Waits for the screen, so that the picture never tears. Off answers a little sooner.",
    );
    rows.amount("Frame cap", &mut video.frame_cap, &[0, 30, 60, 120, 144, 240], |cap| {
        if cap == 0 { "None".into() } else { cap.to_string() }
    });
    rows.explain(
        "Frame cap",
        "The most frames a second. The match itself always runs at 60 steps a second.",
    );
    let degrees = format!("{:.0}°", video.fov_deg);
    let fov_deg =
        rows.slider("Field of view", video.fov_deg, VideoSettings::FOV_DEG, 1.0, &degrees);
    video.fov_deg = fov_deg.unwrap_or(video.fov_deg);
    rows.explain("Field of view", "From the top of the picture to the bottom, behind your tank.");
    rows.percent("HUD size", &mut video.hud_scale, VideoSettings::HUD_SCALE, 0.05);
    rows.explain("HUD size", "It grows with the window, and this is on top of that.");
    rows.pick("Colours", &mut video.palette, &Palette::ALL, |it| {
        ["Standard", "Red-green", "Blue-yellow"][it as usize]
    });
    rows.explain(
        "Colours",
        "Choose the pair that you find hard to tell apart. The HUD and the tanks change to suit.",
    );
    rows.switch("Camera shake", &mut video.camera_shake);
    rows.explain(
        "Camera shake",
        "The kick of a shot, the jolt of a hit, and the wider view at speed.",
    );
}

fn swatches(pen: &Pen, area: Rect, palette: Palette) {
    let width = area.width() / 5.0;
    let names = ["Blue", "Orange", "Side", "Front", "Ricochet"];
    for (index, (colour, name)) in signals(palette).into_iter().zip(names).enumerate() {
        let corner = area.min + vec2(width * index as f32, 0.0);
        let swatch = Rect::from_min_size(corner, vec2(width - 4.0, area.height()));
        pen.fill(swatch, opaque(colour));
        pen.text(swatch.center(), Align2::CENTER_CENTER, Type::Label, INK, name);
    }
}

fn sound(rows: &mut Rows, Settings { volume, levels, .. }: &mut Settings) {
    for (label, level) in [
        ("Volume", volume),
        ("Guns and hits", &mut levels.effects),
        ("Engines", &mut levels.engines),
        ("Ambience", &mut levels.ambience),
        ("Music", &mut levels.music),
        ("Menus", &mut levels.interface),
    ] {
        rows.percent(label, level, 0.0..=1.0, 0.05);
    }
}

fn controls(rows: &mut Rows, handling: &mut Handling, overlay: &mut NextState<Overlay>) {
    if rows.button("Keys and buttons") {
        overlay.set(Overlay::Bindings);
    }
    rows.percent("Mouse speed", &mut handling.sensitivity, Handling::SENSITIVITY, 0.05);
    rows.percent("Stick speed", &mut handling.stick_sensitivity, Handling::SENSITIVITY, 0.05);
    rows.switch("Invert aim", &mut handling.invert_look);
    rows.switch("Swap sticks", &mut handling.swap_sticks);
    rows.explain("Swap sticks", "Drives with the right stick, and aims with the left.");
    for (label, dead_zone) in [
        ("Drive dead zone", &mut handling.drive_dead_zone),
        ("Aim dead zone", &mut handling.aim_dead_zone),
    ] {
        rows.percent(label, dead_zone, Handling::DEAD_ZONE, 0.02);
        rows.explain(
            label,
            "How far the stick moves before it counts. Raise it if a stick drifts.",
        );
    }
}

fn game(rows: &mut Rows, settings: &mut Settings, overlay: &mut NextState<Overlay>) {
    rows.switch("Killcam", &mut settings.killcam);
    rows.explain(
        "Killcam",
        "While you wait to respawn, shows the last seconds from behind whoever hit you.",
    );
    let had_hints = settings.hints;
    rows.switch("Hints", &mut settings.hints);
    rows.explain(
        "Hints",
        "Each shows once, in a battle. Turning them off and on again starts them over.",
    );
    if settings.hints && !had_hints {
        settings.hints_seen.clear();
    }
    let size = |mb: u32| if mb == 0 { "Record none".into() } else { format!("Keep {mb} MB") };
    rows.amount("Replays", &mut settings.replays_mb, &[0, 100, 250, 500, 1000, 2000, 5000], size);
    rows.explain(
        "Replays",
        "Every match is recorded. The oldest make room, but never a favourite.",
    );
    if rows.button("Streaming and downloads") {
        overlay.set(Overlay::Downloads);
    }
}
