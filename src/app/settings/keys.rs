//! The keys of the settings file: how each is read, written and explained.

use std::{collections::HashMap, sync::LazyLock};

use content::{Class, Skill};
use sim::Mode;
use toml::Value;

use super::{
    Action, Bindings, Button, Device, Graphics, Handling, Palette, Settings,
    VideoSettings as Video,
    values::{Typed, folded},
};
use crate::{Downloads, Lesson, MAX_BOTS, MENU_MINUTES, UPLINK_KBIT, clean_name};

pub(super) struct Plain {
    name: &'static str,
    about: &'static str,
    read: fn(&mut Settings, Typed) -> Result<(), String>,
    /// `None` leaves it out of the file.
    write: fn(&Settings) -> Option<Value>,
}

macro_rules! key {
    ($name:literal, $about:literal, $($field:ident).+, $read:expr, $write:expr) => {
        Plain {
            name: $name,
            about: $about,
            read: |settings, typed| {
                settings.$($field).+ = reading($read, typed)?;
                Ok(())
            },
            write: |settings| writing(&settings.$($field).+, $write),
        }
    };
    ($name:literal, $about:literal, $($field:ident).+ : switch) => {
        key!($name, $about, $($field).+, |it| it.switch(), |&it| Some(it.into()))
    };
    ($name:literal, $about:literal, $($field:ident).+ : whole $limits:expr) => {
        key!($name, $about, $($field).+, |it| it.whole($limits), |&it| Some(it.into()))
    };
    ($name:literal, $about:literal, $($field:ident).+ : decimal $limits:expr) => {
        key!($name, $about, $($field).+, |it| it.decimal($limits), |&it| Some(hundredths(it)))
    };
    ($name:literal, $about:literal, $($field:ident).+ : one_of $sort:ident) => {
        key!($name, $about, $($field).+, |it| it.one_of(&$sort::ALL, $sort::id), |it| Some(it.id().into()))
    };
}

// These two give the closures above their types.
fn reading<T>(read: impl Fn(Typed) -> Result<T, String>, typed: Typed) -> Result<T, String> {
    read(typed)
}

fn writing<T>(field: &T, write: impl Fn(&T) -> Option<Value>) -> Option<Value> {
    write(field)
}

#[rustfmt::skip]
const PLAIN: &[Plain] = &[
    key!("name", "", solo.name, |it| clean_name(&it.text()), |it| clean_name(it).ok().map(Value::from)),
    key!("class", "scout, striker or bulwark", solo.class: one_of Class),
    key!("skin", "", skin, |it| Ok(it.text()), |it| Some(it.as_str().into())),
    key!("map", "a name or a file", solo.map, |it| Ok(it.text().into()), |it| it.to_str().map(Value::from)),
    key!("mode", "tdm, ffa, ctf or control", solo.mode: one_of Mode),
    key!("skill", "of the bots: easy, normal or hard", solo.skill: one_of Skill),
    key!("bots", "0 to 63", solo.bots, |it| it.whole(0..=MAX_BOTS).map(Some), |it| it.map(Value::from)),
    key!("minutes", "1 to 30", solo.duration_s,
        |it| it.whole(MENU_MINUTES).map(|minutes| minutes as f32 * 60.0), |it| Some(((it / 60.0).ceil() as u32).into())),
    key!("quick_battles", "how many you have played", quick_battles: whole 0..=u32::MAX),
    key!("address", "the last match joined by address", address,
        |it| Ok(net::to_line(&it.text(), Settings::MAX_ADDRESS_CHARS)), |it| unless_empty(it)),
    key!("uplink", "kbit/s", uplink_kbit, |it| it.whole(UPLINK_KBIT).map(Some), |it| it.map(Value::from)),

    key!("graphics", "auto, low, medium or high", video.graphics: one_of Graphics),
    key!("fullscreen", "", video.fullscreen: switch),
    key!("window_size", "in pixels", video.window_size, window_size, |it| Some(it.to_vec().into())),
    key!("screen", "", video.screen, |it| Ok(it.text()), |it| unless_empty(it)),
    key!("resolution_scale", "0.25 to 1", video.resolution_scale: decimal Video::RESOLUTION_SCALE),
    key!("vsync", "", video.vsync: switch),
    key!("frame_cap", "10 to 1000, or 0 for none", video.frame_cap, frame_cap, |&it| Some(it.into())),
    key!("fov", "40 to 90 degrees, from top to bottom", video.fov_deg: decimal Video::FOV_DEG),
    key!("hud_scale", "0.6 to 1.2", video.hud_scale: decimal Video::HUD_SCALE),
    key!("palette", "standard, red_green or blue_yellow", video.palette: one_of Palette),
    key!("camera_shake", "", video.camera_shake: switch),

    key!("sensitivity", "0.1 to 4", handling.sensitivity: decimal Handling::SENSITIVITY),
    key!("stick_sensitivity", "0.1 to 4", handling.stick_sensitivity: decimal Handling::SENSITIVITY),
    key!("invert_look", "", handling.invert_look: switch),
    key!("swap_sticks", "", handling.swap_sticks: switch),
    key!("drive_dead_zone", "0 to 0.6", handling.drive_dead_zone: decimal Handling::DEAD_ZONE),
    key!("aim_dead_zone", "0 to 0.6", handling.aim_dead_zone: decimal Handling::DEAD_ZONE),

    key!("volume", "each from 0 to 1", volume: decimal 0.0..=1.0),
    key!("effects_volume", "", levels.effects: decimal 0.0..=1.0),
    key!("engines_volume", "", levels.engines: decimal 0.0..=1.0),
    key!("ambience_volume", "", levels.ambience: decimal 0.0..=1.0),
    key!("music_volume", "", levels.music: decimal 0.0..=1.0),
    key!("menus_volume", "", levels.interface: decimal 0.0..=1.0),

    key!("killcam", "", killcam: switch),
    key!("hints", "", hints: switch),
    key!("hints_seen", "", hints_seen,
        |it| it.list().iter().map(|name| Typed(name).one_of(&Lesson::ALL, Lesson::id)).collect(),
        |it| Some(Vec::from_iter(it.iter().map(|lesson| lesson.id())).into())),
    key!("replays_mb", "the room for recordings; 0 records none", replays_mb: whole Settings::REPLAYS_MB),

    key!("downloads", "", downloads.is_on: switch),
    key!("cdn", "", downloads.cdn, cdn, |it| it.as_ref().map(|url| url.to_string().into())),
    key!("download_mbit", "0 is no limit", downloads.speed_mbit: whole Downloads::LIMIT),
    key!("daily_mb", "0 is no limit", downloads.daily_mb: whole Downloads::LIMIT),
    key!("disk_write_mb", "a second; 0 is no limit", downloads.write_mb_s: whole Downloads::LIMIT),
    key!("cache_mb", "", downloads.cache_mb: whole Downloads::CACHE_MB),
    key!("gpu_mb", "for streamed textures", downloads.gpu_mb: whole Downloads::GPU_MB),
];

#[derive(Clone, Copy)]
pub(super) enum Key {
    Plain(&'static Plain),
    Binding(Device, Action),
}

impl Key {
    pub(super) fn all() -> impl Iterator<Item = Self> {
        let bindings =
            |device| Action::ALL.iter().map(move |&action| Self::Binding(device, action));
        PLAIN.iter().map(Self::Plain).chain(Device::BOTH.into_iter().flat_map(bindings))
    }

    pub(super) fn named(name: &str) -> Option<Self> {
        static BY_NAME: LazyLock<HashMap<String, Key>> =
            LazyLock::new(|| Key::all().map(|key| (folded(&key.name()), key)).collect());
        BY_NAME.get(&folded(name)).copied()
    }

    pub(super) fn name(self) -> String {
        match self {
            Self::Plain(plain) => plain.name.into(),
            Self::Binding(device, action) => format!("{}.{}", device.section(), action.id()),
        }
    }

    pub(super) fn about(self) -> &'static str {
        if let Self::Plain(plain) = self { plain.about } else { "" }
    }

    /// Returns the actions that have lost a button to it.
    pub(super) fn read(self, settings: &mut Settings, typed: Typed) -> Result<Vec<Action>, String> {
        match self {
            Self::Plain(plain) => (plain.read)(settings, typed).map(|()| Vec::new()),
            Self::Binding(device, action) => {
                Ok(settings.bindings.set(action, device, buttons(device, typed)?))
            }
        }
    }

    pub(super) fn value(self, settings: &Settings) -> Option<Value> {
        match self {
            Self::Plain(plain) => (plain.write)(settings),
            Self::Binding(device, action) => {
                let names = settings.bindings.of(action, device).iter().map(|it| it.name());
                Some(Vec::from_iter(names).into())
            }
        }
    }
}

fn hundredths(value: f32) -> Value {
    ((f64::from(value) * 100.0).round() / 100.0).into()
}

fn unless_empty(text: &str) -> Option<Value> {
    (!text.is_empty()).then(|| text.into())
}

fn frame_cap(typed: Typed) -> Result<u32, String> {
    if typed.switch() == Ok(false) {
        return Ok(0);
    }
    typed.whole(Video::FRAME_CAP).map_err(|cause| cause + ", or 0 for none")
}

fn window_size(typed: Typed) -> Result<[u32; 2], String> {
    let text = typed.list().join("x");
    let (width, height) = text.split_once(['x', 'X', '×']).ok_or("write it as [1280, 720]")?;
    let side = |text, least| Typed(text).whole(least..=Video::LONGEST_SIDE);
    Ok([side(width, Video::LEAST_WINDOW[0])?, side(height, Video::LEAST_WINDOW[1])?])
}

fn cdn(typed: Typed) -> Result<Option<stream::Url>, String> {
    let url = Some(typed.text()).filter(|it| !it.is_empty()).map(|it| it.parse::<stream::Url>());
    url.transpose().map_err(|error| error.to_string())
}

fn buttons(device: Device, typed: Typed) -> Result<Vec<Button>, String> {
    let mut buttons = Vec::new();
    for name in typed.list() {
        let unknown = || format!("`{name}` is not a button that can be bound");
        let button = Button::named(device, &name).ok_or_else(unknown)?;
        buttons.extend(Some(button).filter(|it| !buttons.contains(it)));
    }
    if buttons.len() > Bindings::SLOTS {
        return Err(format!("it can have {} buttons at most", Bindings::SLOTS));
    }
    Ok(buttons)
}
