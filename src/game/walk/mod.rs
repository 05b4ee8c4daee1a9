//! The whole game, worked by one device. Its messages go in where a real device's do.

mod rounds;
mod screens;

use std::{
    collections::HashSet,
    fs,
    net::Ipv4Addr,
    path::{Path, PathBuf},
    sync::LazyLock,
    time::{Duration, Instant},
};

use app::{Assets, Connection, DataDir, Device, Library, Origin, Settings};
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
