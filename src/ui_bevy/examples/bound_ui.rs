//! Three gauges that are bound to a model, and a table of what each binding has invalidated.
//!
//! Space stops the model. The bindings are still read, and then invalidate nothing.

use std::f32::consts::TAU;

use bevy::prelude::*;
use ui::{Colour, Fonts, Length, Limits, Paint, Style, TextStyle, Ui, anchor};
use ui_bevy::{Retained, RetainedUiPlugin, ShowsRetainedUi};

const FONT: &[u8] = include_bytes!("../../../assets/fonts/Inter-Medium.otf");
const TEXT: TextStyle = TextStyle::new(0, 16.0);
const INK: Colour = Colour::hex(0x5cc8ff);
const BINDINGS: [&str; 3] = ["wind", "humidity", "sky"];

/// For each binding, by `ui::Change`: transform, paint and layout.
type Counts = [[u32; 3]; BINDINGS.len()];

/// Any type will do.
#[derive(Default)]
struct Weather {
    time_s: f32,
    is_stopped: bool,
    last_second: Counts,
}

fn main() -> Result<(), ui::FontError> {
    let ui = build(Fonts::new([FONT])?);
    App::new()
        .add_plugins((DefaultPlugins, RetainedUiPlugin::<Weather>::default()))
        .insert_resource(Retained::new(ui, vec2(640.0, 360.0)))
        .add_systems(Startup, |mut commands: Commands| {
            commands.spawn((Camera2d, ShowsRetainedUi));
        })
        .add_systems(Update, advance)
        .run();
    Ok(())
}

fn build(fonts: Fonts) -> Ui<Weather> {
    let mut ui = Ui::<Weather>::new(fonts, Limits::default());
    ui.set_tracing(true);
    let (root, card) = (ui.root(), Paint::fill(Colour::hex(0x141a24), 8.0));
    let style = Style::sized(460.0, 90.0).at(anchor::TOP, 0.0, 40.0).row(24.0).padded(24.0, 0.0);
    let gauges = ui.add_painted(root, style, card.clone());

    // Turning rewrites one placement.
    let vane = ui.add_painted(gauges, Style::sized(50.0, 6.0).moving(), Paint::fill(INK, 3.0));
    ui.bind(vane, "wind", |it| it.time_s % TAU, move |canvas, &turn| canvas.set_turn(vane, turn));

    // A bar keeps its size, so it is only painted; and being rounded, only ten times a second.
    let bar = ui.add(gauges, Style::sized(160.0, 14.0));
    let percent = |it: &Weather| (it.time_s * 10.0 + 30.0) as u32 % 100;
    ui.bind(bar, "humidity", percent, move |canvas, &percent| {
        let (share, track) = (percent as f32 / 100.0, INK.faded(0.1));
        canvas.set_paint(bar, Paint::Bar { share, fill: INK, track });
    });

    // Text that sets its own size is laid out, but no further up than the card, whose size is fixed.
    let sky = ui.add_text(gauges, Style::FIT, TEXT, "");
    let word = |it: &Weather| ["Clear", "Scattered showers", "Overcast"][it.time_s as usize % 3];
    ui.bind(sky, "sky", word, move |canvas, word| canvas.set_text(sky, word));

    let style = Style::sized(460.0, Length::Fit).at(anchor::TOP, 0.0, 150.0);
    let table = ui.add_painted(root, style.column(8.0).padded(24.0, 16.0), card);
    let add_row = |ui: &mut Ui<Weather>, texts: [&str; 4], colour: Colour| {
        let row = ui.add(table, Style::FIT.row(0.0));
        texts.map(|text| ui.add_text(row, Style::sized(103.0, 22.0), TEXT.coloured(colour), text))
    };
    add_row(&mut ui, ["last second", "transform", "paint", "layout"], INK);
    for (index, name) in BINDINGS.into_iter().enumerate() {
        let [label, cells @ ..] = add_row(&mut ui, [name, "", "", ""], Colour::WHITE);
        let counts = move |it: &Weather| it.last_second[index];
        ui.bind(label, "table", counts, move |canvas, counts| {
            cells.iter().zip(counts).for_each(|(&cell, count)| canvas.set_text(cell, count));
        });
    }
    let foot = Style::FIT.at(anchor::BOTTOM, 0.0, -24.0);
    ui.add_text(root, foot, TEXT, "Space stops and starts the weather.");
    ui
}

fn advance(
    retained: ResMut<Retained<Weather>>,
    keys: Res<ButtonInput<KeyCode>>,
    time: Res<Time<Real>>,
    mut tally: Local<(u64, Counts)>,
) {
    let (Retained { ui, model, .. }, (second, counts)) = (retained.into_inner(), &mut *tally);
    let weather = model.get_or_insert_default();
    weather.is_stopped ^= keys.just_pressed(KeyCode::Space);
    weather.time_s += if weather.is_stopped { 0.0 } else { time.delta_secs() };

    for invalidation in ui.trace() {
        if let Some(index) = BINDINGS.iter().position(|&name| name == invalidation.cause) {
            counts[index][invalidation.change as usize] += 1;
        }
    }
    if std::mem::replace(second, time.elapsed().as_secs()) != *second {
        weather.last_second = std::mem::take(counts);
    }
}
