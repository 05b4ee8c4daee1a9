//! Match after match, with nothing left behind.

use std::collections::BTreeMap;

use app::Device;
use bevy::{
    pbr::PreparedMaterial,
    prelude::*,
    render::{
        RenderApp, erased_render_asset::ErasedRenderAssets, mesh::RenderMesh,
        render_asset::RenderAssets, texture::GpuImage,
    },
};

use super::Walker;
use crate::{Overlay, Screen, input::Nav, loading::Pending};

/// An asset goes a few frames after its last handle.
const SETTLING_FRAMES: u32 = 10;

/// What the engine holds in the garage, whose picture is the same every time.
fn census(walker: &mut Walker) -> BTreeMap<&'static str, usize> {
    walker.until(|it| !it.game.world().contains_resource::<Pending>(), Walker::frame);
    walker.choose("Garage", Screen::Garage, Overlay::None);
    (0..SETTLING_FRAMES).for_each(|_| walker.frame());
    let (world, render) = (walker.game.world(), walker.game.sub_app(RenderApp).world());
    let counts = BTreeMap::from([
        ("entities", world.entities().count_spawned() as usize),
        ("entities of the renderer", render.entities().count_spawned() as usize),
        ("images", world.resource::<Assets<Image>>().len()),
        ("images on the GPU", render.resource::<RenderAssets<GpuImage>>().iter().count()),
        ("meshes", world.resource::<Assets<Mesh>>().len()),
        ("meshes on the GPU", render.resource::<RenderAssets<RenderMesh>>().iter().count()),
        ("materials", render.resource::<ErasedRenderAssets<PreparedMaterial>>().iter().count()),
    ]);
    walker.leave(Nav::Back, Screen::Title, Overlay::None);
    counts
}

/// `HULLDOWN_ROUNDS=20` plays more, and `-- --nocapture` shows the counts.
#[test]
fn rounds_of_menu_match_and_replay_leave_nothing_behind() {
    let rounds = std::env::var("HULLDOWN_ROUNDS").map_or(2, |it| it.parse().unwrap());
    let (mut walker, none) = (Walker::new(Device::Desk), Overlay::None);
    let play = |round: u32| {
        walker.choose("Custom battle", Screen::Setup, none);
        walker.choose("Start battle", Screen::Battle, none);
        walker.until(|it| it.focus().starts_with("Next battle"), Walker::frame);
        walker.choose("Watch replay", Screen::Replay, none);
        walker.leave(Nav::Menu, Screen::Replay, Overlay::Pause);
        walker.choose("Main menu", Screen::Title, none);
        let counts = census(&mut walker);
        println!("{round}: {counts:?}");
        counts
    };
    // Round 0 sets the mark, since it loads what a menu does not need.
    let counts = Vec::from_iter((0..=rounds).map(play));
    assert!(counts.iter().all(|it| *it == counts[0]), "{counts:#?}");
}
