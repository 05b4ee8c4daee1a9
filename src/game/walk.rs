//! Every screen of the whole game, visited with one device alone. Its messages go in where a real
//! device's do.

use std::{
    collections::HashSet,
    fs,
    net::Ipv4Addr,
    path::{Path, PathBuf},
    sync::LazyLock,
    time::{Duration, Instant},
};

use app::{Action, Assets, Connection, DataDir, Device, Library, Origin, Settings};
use bake::engine::{Options, Pipeline};
use bevy::{
    camera::visibility::RenderLayers,
    input::{
        ButtonState,
        gamepad::{
            GamepadConnection, GamepadConnectionEvent, RawGamepadButtonChangedEvent,
            RawGamepadEvent,
        },
        keyboard::{Key, KeyboardInput},
    },
    prelude::*,
};
use content::Class;

use crate::{Overlay, Screen, input::Nav, menus::Focus, offscreen, preferences::Preferences};

/// Only a guard against hanging.
const PATIENCE: Duration = Duration::from_secs(150);

fn files_in(root: &Path, folder: &str) -> Vec<(&'static str, &'static [u8])> {
    let of = |entry: fs::DirEntry| match format!("{folder}/{}", entry.file_name().display()) {
        path if entry.path().is_dir() => files_in(root, &path),
        path => vec![(&*path.leak(), &*fs::read(entry.path()).unwrap().leak())],
    };
    fs::read_dir(root.join(folder)).unwrap().flatten().flat_map(of).collect()
}

/// The game's assets, and their `base`, baked once beside this test's binary.
static CONTENT: LazyLock<(Assets, PathBuf)> = LazyLock::new(|| {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let assets = Assets([files_in(&root, "assets"), files_in(&root, "shaders")].concat().leak());
    let folder = std::env::current_exe().unwrap().with_file_name("walked");
    let library = Library::new(assets, DataDir::locate(Some(folder.clone())).unwrap());
    let options = Options { is_base_only: true, ..library.bake_options(None) };
    Pipeline::new(bake::GENERATORS, options).unwrap().bake(&|_| {}).unwrap();
    (assets, folder.join("content"))
});

struct Walker {
    game: App,
    pad: Option<Entity>,
    screens: HashSet<Screen>,
    overlays: HashSet<Overlay>,
    _data: tempfile::TempDir,
}

impl Walker {
    fn new(device: Device) -> Self {
        let data = tempfile::tempdir().unwrap();
        let mut library =
            Library::new(CONTENT.0, DataDir::locate(Some(data.path().into())).unwrap());
        library.origin = Origin::new(None, Some(CONTENT.1.clone())).unwrap();
        let mut settings = Settings::default();
        (settings.solo.duration_s, settings.solo.bots) = (2.0, Some(1));
        let bind = Some(Ipv4Addr::new(127, 0, 0, 90 + device as u8).into());
        let connection = Connection { bind, ..default() };
        let mut game =
            offscreen::game(library, settings, connection, UVec2::new(320, 180)).unwrap();
        game.update();
        // The menus are the subject, and the scene is slow to draw in software.
        let world = game.world_mut();
        let camera = world.query_filtered::<Entity, With<Camera>>().single(world).unwrap();
        world.entity_mut(camera).insert(RenderLayers::none());
        let pad = (device == Device::Gamepad).then(|| world.spawn_empty().id());
        if let Some(pad) = pad {
            let connected = GamepadConnection::Connected {
                name: "Pad".into(),
                vendor_id: None,
                product_id: None,
            };
            let event = GamepadConnectionEvent::new(pad, connected);
            world.write_message(event.clone());
            world.write_message(RawGamepadEvent::Connection(event));
        }
        Self { game, pad, screens: default(), overlays: default(), _data: data }
    }

    fn page(&self) -> (Screen, Overlay) {
        let world = self.game.world();
        (**world.resource::<State<Screen>>(), **world.resource::<State<Overlay>>())
    }

    fn focus(&self) -> &str {
        self.game.world().resource::<Focus>().label()
    }

    fn settings(&self) -> &Settings {
        self.game.world().resource::<Preferences>()
    }

    fn frame(&mut self) {
        offscreen::draw_a_frame(&mut self.game);
        let (screen, overlay) = self.page();
        self.screens.insert(screen);
        self.overlays.insert(overlay);
    }

    /// Whichever of the two is on its device. Down and up are one frame apart, and no longer.
    fn press(&mut self, key_code: KeyCode, button: GamepadButton) {
        for state in [ButtonState::Pressed, ButtonState::Released] {
            let world = self.game.world_mut();
            match self.pad {
                Some(pad) => {
                    let event =
                        RawGamepadButtonChangedEvent::new(pad, button, state.is_pressed().into());
                    world.write_message(RawGamepadEvent::Button(event));
                }
                None => {
                    let (logical_key, window) = (Key::Dead(None), Entity::PLACEHOLDER);
                    world.write_message(KeyboardInput {
                        key_code,
                        logical_key,
                        state,
                        text: None,
                        repeat: false,
                        window,
                    });
                }
            }
            self.frame();
        }
    }

    fn step(&mut self, nav: Nav) {
        let (key, button) = match nav {
            Nav::Up => (KeyCode::ArrowUp, GamepadButton::DPadUp),
            Nav::Down => (KeyCode::ArrowDown, GamepadButton::DPadDown),
            Nav::Left => (KeyCode::ArrowLeft, GamepadButton::DPadLeft),
            Nav::Right => (KeyCode::ArrowRight, GamepadButton::DPadRight),
            Nav::Confirm => (KeyCode::Enter, GamepadButton::South),
            Nav::Back => (KeyCode::Escape, GamepadButton::East),
            Nav::Menu => (KeyCode::Escape, GamepadButton::Start),
        };
        self.press(key, button);
    }

    #[track_caller]
    fn until(&mut self, is_so: impl Fn(&Self) -> bool, meanwhile: impl Fn(&mut Self)) {
        let began = Instant::now();
        while !is_so(self) {
            assert!(
                began.elapsed() < PATIENCE,
                "stuck on {:?}, at {:?}",
                self.page(),
                self.focus()
            );
            meanwhile(self);
        }
    }

    #[track_caller]
    fn arrive(&mut self, screen: Screen, overlay: Overlay) {
        self.until(|it| it.page() == (screen, overlay), Self::frame);
    }

    #[track_caller]
    fn on(&mut self, label: &str, nav: Nav) {
        self.until(|it| it.focus().starts_with(label), |it| it.step(Nav::Down));
        self.step(nav);
    }

    #[track_caller]
    fn choose(&mut self, label: &str, screen: Screen, overlay: Overlay) {
        self.on(label, Nav::Confirm);
        self.arrive(screen, overlay);
    }

    #[track_caller]
    fn leave(&mut self, nav: Nav, screen: Screen, overlay: Overlay) {
        self.step(nav);
        self.arrive(screen, overlay);
    }
}

fn settings_and_garage(walker: &mut Walker) {
    let (title, none) = (Screen::Title, Overlay::None);
    walker.choose("Settings", title, Overlay::Settings);
    walker.on("Camera shake", Nav::Left);
    walker.on("Tabs", Nav::Right);
    walker.on("Music", Nav::Left);
    walker.on("Tabs", Nav::Right);
    walker.choose("Keys and buttons", title, Overlay::Bindings);
    walker.on("Ping", Nav::Left);
    walker.step(if walker.pad.is_some() { Nav::Left } else { Nav::Right });
    walker.step(Nav::Confirm);
    // What would go back, if it were not being bound.
    walker.press(KeyCode::KeyF, GamepadButton::East);
    let (device, name) =
        if walker.pad.is_some() { (Device::Gamepad, "B") } else { (Device::Desk, "F") };
    assert_eq!(walker.settings().bindings.name(Action::Ping, device), Some(name));
    assert!(!walker.settings().video.camera_shake && walker.settings().levels.music < 0.8);
    assert_eq!(walker.page(), (title, Overlay::Bindings));
    walker.leave(Nav::Back, title, Overlay::Settings);
    walker.on("Tabs", Nav::Right);
    walker.choose("Streaming and downloads", title, Overlay::Downloads);
    walker.leave(Nav::Back, title, Overlay::Settings);
    walker.leave(Nav::Back, title, none);

    walker.choose("Garage", Screen::Garage, none);
    walker.on("Tank", Nav::Right);
    walker.on("Skin", Nav::Left);
    assert_eq!(
        (walker.settings().solo.class, &*walker.settings().skin),
        (Class::Bulwark, "winter")
    );
    // The game has started on its baked content, and now only has to offer the page.
    walker.game.world_mut().resource_mut::<crate::Library>().0.origin = Origin::BuiltIn;
    walker.choose("Import", Screen::Garage, Overlay::Import);
    walker.leave(Nav::Back, Screen::Garage, none);
    assert!(walker.focus().starts_with("Import"));
    walker.leave(Nav::Back, title, none);
    assert_eq!(walker.focus(), "Garage");
}

fn battles_and_replays(walker: &mut Walker) {
    let none = Overlay::None;
    walker.choose("Quick battle", Screen::Battle, none);
    walker.leave(Nav::Menu, Screen::Battle, Overlay::Pause);
    walker.choose("Settings", Screen::Battle, Overlay::Settings);
    walker.leave(Nav::Back, Screen::Battle, Overlay::Pause);
    assert_eq!(walker.focus(), "Settings");
    walker.choose("Leave battle", Screen::Title, none);

    walker.choose("Custom battle", Screen::Setup, none);
    walker.leave(Nav::Back, Screen::Title, none);
    walker.choose("Custom battle", Screen::Setup, none);
    walker.choose("Start battle", Screen::Battle, none);
    walker.until(|it| it.focus().starts_with("Next battle"), Walker::frame);
    walker.choose("Watch replay", Screen::Replay, none);
    walker.leave(Nav::Menu, Screen::Replay, Overlay::Pause);
    walker.choose("Export a video", Screen::Replay, Overlay::Export);
    walker.leave(Nav::Back, Screen::Replay, Overlay::Pause);
    walker.choose("All replays", Screen::Replays, none);
    walker.leave(Nav::Back, Screen::Title, none);
}

fn lan(walker: &mut Walker) {
    let none = Overlay::None;
    walker.choose("Join a LAN match", Screen::Join, none);
    walker.leave(Nav::Back, Screen::Title, none);
    walker.choose("Host a LAN match", Screen::Host, none);
    walker.choose("Open the lobby", Screen::Lobby, none);
    walker.choose("Players and connections", Screen::Lobby, Overlay::Players);
    walker.leave(Nav::Back, Screen::Lobby, none);
    walker.choose("Start battle", Screen::Battle, none);
    walker.leave(Nav::Menu, Screen::Battle, Overlay::Pause);
    walker.choose("Chat", Screen::Battle, Overlay::Chat);
    walker.leave(Nav::Back, Screen::Battle, none);
    walker.leave(Nav::Menu, Screen::Battle, Overlay::Pause);
    walker.choose("Leave battle", Screen::Title, none);
}

fn how_it_works(walker: &mut Walker) {
    let none = Overlay::None;
    walker.choose("How it works", Screen::Guide, none);
    for lab in ["Netcode lab", "Streaming lab"] {
        walker.choose(lab, Screen::Battle, Overlay::Lab);
        walker.choose("Leave the lab", Screen::Guide, none);
    }
    for (trial, screen, way_out) in [
        ("HUD inspector", Screen::Battle, "Leave battle"),
        ("Sample replay", Screen::Replay, "Main menu"),
        ("Live editing", Screen::Battle, "Leave battle"),
    ] {
        walker.choose(trial, screen, none);
        walker.leave(Nav::Menu, screen, Overlay::Pause);
        walker.choose(way_out, Screen::Title, none);
        walker.choose("How it works", Screen::Guide, none);
    }
    walker.choose("Sample replay", Screen::Loading, none);
    walker.leave(Nav::Back, Screen::Title, none);
}

fn walk(device: Device) -> Walker {
    let mut walker = Walker::new(device);
    walker.until(|it| it.focus() == "Quick battle", Walker::frame);
    for part in [settings_and_garage, battles_and_replays, lan, how_it_works] {
        part(&mut walker);
    }
    let counts = (Screen::Replay as usize + 1, Overlay::Export as usize + 1);
    assert_eq!((walker.screens.len(), walker.overlays.len()), counts, "a page was never shown");
    walker
}

#[test]
fn the_keyboard_alone_reaches_every_screen_and_esc_leaves_each() {
    walk(Device::Desk);
}

#[test]
fn a_gamepad_alone_reaches_every_screen_and_types_a_name() {
    let mut walker = walk(Device::Gamepad);
    walker.on("Your name", Nav::Right);
    walker.press(KeyCode::KeyY, GamepadButton::North);
    for nav in [Nav::Down, Nav::Confirm, Nav::Right, Nav::Confirm, Nav::Confirm] {
        walker.step(nav);
    }
    walker.press(KeyCode::KeyX, GamepadButton::West);
    walker.step(Nav::Back);
    assert_eq!(walker.settings().solo.name, "qw");
}
