//! Every screen, visited with one device alone.

use app::{Action, Device, Origin};
use bevy::prelude::*;
use content::Class;

use super::Walker;
use crate::{Overlay, Screen, input::Nav};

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
    walker.choose("Main menu", Screen::Title, none);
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
