//! The settings of texture streaming.

use std::collections::HashSet;

use bevy::prelude::*;
use bevy_egui::egui::{Rect, vec2};

use super::{rows::Menu, title::heading};
use crate::{
    Library, Overlay,
    art::{Art, Expected},
    kit::{ACCENT, MUTED, PAPER, Type},
    preferences::Preferences,
    streaming::{Insight, megabytes},
};

const ABOUT: &str = "Textures start small, and sharpen as they are seen. The large ones come from \
    this machine, from the match's host, or from the web. In a match, downloads slow down before \
    your ping would show them.";

pub(super) fn show(
    mut menu: Menu,
    (mut preferences, mut insight): (ResMut<Preferences>, ResMut<Insight>),
    (art, library, mut expected): (Res<Art>, Res<Library>, ResMut<Expected>),
    mut overlay: ResMut<NextState<Overlay>>,
) -> Result {
    let pen = menu.pen()?;
    let top_left = heading(&pen, "Streaming", 250.0);
    let (goes_back, downloads) = (menu.goes_back(), &mut preferences.downloads);
    let mut rows = menu.rows("downloads", 0, top_left, 580.0)?.compact();
    rows.switch("Downloads", &mut downloads.is_on);
    let limit = |unit: &'static str| {
        move |count: u32| if count == 0 { "No limit".into() } else { format!("{count} {unit}") }
    };
    rows.amount("Speed", &mut downloads.speed_mbit, &[0, 1, 5, 20, 100], limit("Mbit/s"));
    rows.amount("Data a day", &mut downloads.daily_mb, &[0, 50, 200, 500, 2000], limit("MB"));
    rows.amount("Disk writes", &mut downloads.write_mb_s, &[0, 1, 5, 20, 50], limit("MB/s"));
    match library.cache_limit_mb {
        Some(mb) => rows.note(&format!("--cache-limit has set the cache to {mb} MB"), MUTED),
        None => rows.amount(
            "Disk cache",
            &mut downloads.cache_mb,
            &[250, 500, 1000, 2000, 5000],
            limit("MB"),
        ),
    }
    rows.amount("GPU memory", &mut downloads.gpu_mb, &[128, 256, 500, 1000, 2000], limit("MB"));
    rows.switch("Panel", &mut insight.has_panel);
    rows.switch("Tint by mips", &mut insight.is_tinted);

    let (streamer, catalogue) = (art.streamer(), art.catalogue().ok());
    let parts =
        catalogue.iter().flat_map(|it| it.ids().filter_map(|id| it.large_parts(id))).flatten();
    let blobs: HashSet<_> = parts.map(|part| part.blob).collect();
    let all_bytes: u64 = blobs.iter().map(|blob| blob.bytes).sum();
    let had_bytes: u64 = blobs.iter().filter(|&&blob| streamer.has(blob)).map(|it| it.bytes).sum();
    let progress = format!("{} of {}", megabytes(had_bytes), megabytes(all_bytes));
    let (label, detail) = match expected.wants_everything {
        true if had_bytes == all_bytes => ("Everything is here", megabytes(all_bytes)),
        true => ("Stop downloading everything", progress),
        false => ("Download everything", megabytes(all_bytes)),
    };
    if rows.detailed_button(label, &detail) {
        expected.wants_everything ^= true;
    }
    rows.gap();
    if rows.button("Back") || goes_back {
        overlay.set(Overlay::Settings);
    }
    if insight.has_panel {
        return Ok(());
    }

    let card = Rect::from_min_size(top_left + vec2(600.0, 0.0), vec2(430.0, 254.0));
    pen.panel(card);
    let (inner, status, cache) = (card.shrink(18.0), streamer.status(), streamer.cache().status());
    let about = pen.paragraph(inner.min, inner.width(), Type::Body, PAPER, ABOUT);
    let (cached, today) = (megabytes(cache.bytes), megabytes(status.today_bytes));
    let usage = format!("The cache holds {cached}, and {today} has come today.");
    let usage = pen.paragraph(
        about.left_bottom() + vec2(0.0, 12.0),
        inner.width(),
        Type::Body,
        MUTED,
        &usage,
    );
    if expected.wants_everything && had_bytes < all_bytes {
        let bar =
            Rect::from_min_size(usage.left_bottom() + vec2(0.0, 16.0), vec2(inner.width(), 8.0));
        pen.bar(bar, had_bytes as f32 / all_bytes as f32, ACCENT);
        let has_no_cdn = library.cdn.is_none() && downloads.cdn.is_none();
        let hindrance = match status.paused {
            Some(why) => why,
            None if all_bytes > cache.limit_bytes => {
                "The disk cache is too small to hold it all.".into()
            }
            None if has_no_cdn => {
                "No CDN is set, so only a match's host has the rest. Start the game with --cdn URL."
                    .into()
            }
            None => String::new(),
        };
        pen.paragraph(
            bar.left_bottom() + vec2(0.0, 12.0),
            inner.width(),
            Type::Body,
            ACCENT,
            &hindrance,
        );
    }
    Ok(())
}
