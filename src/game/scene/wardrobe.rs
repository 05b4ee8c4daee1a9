//! The engine's materials for the baked ones that the stage uses. Each keeps its handle while its
//! textures are replaced, so an edit or a sharper mip touches no entity.

use bevy::prelude::*;

use super::{
    Noise,
    materials::{Ground, Paint},
};
use crate::{
    art::{Coat, Store},
    battle::Staged,
    graphics::Quality,
};

#[derive(Resource)]
pub(super) struct Wardrobe {
    pub ground: Handle<Ground>,
    occlusion: Handle<Image>,
    ground_coats: Option<[Coat; 6]>,
    /// In the order that they were first asked for, each with what it was last made from.
    paints: Vec<(String, Handle<Paint>, Option<Coat>)>,
    has_grown: bool,
    coat_changes: u32,
}

impl Wardrobe {
    pub(super) fn new(ground: Handle<Ground>, occlusion: Handle<Image>) -> Self {
        Self {
            ground,
            occlusion,
            ground_coats: None,
            paints: Vec::new(),
            has_grown: true,
            coat_changes: 0,
        }
    }

    /// A new one is filled in before the frame is drawn.
    pub(super) fn paint(&mut self, id: &str, paints: &Assets<Paint>) -> Handle<Paint> {
        let index = self.paints.iter().position(|(known, ..)| known == id).unwrap_or_else(|| {
            self.paints.push((id.into(), paints.reserve_handle(), None));
            self.has_grown = true;
            self.paints.len() - 1
        });
        self.paints[index].1.clone()
    }
}

pub(super) fn refresh(
    (mut wardrobe, mut store): (ResMut<Wardrobe>, ResMut<Store>),
    (staged, quality, noise): (Res<Staged>, Res<Quality>, Res<Noise>),
    (mut paints, mut grounds): (ResMut<Assets<Paint>>, ResMut<Assets<Ground>>),
) -> Result {
    let wardrobe = &mut *wardrobe;
    let has_grown = std::mem::take(&mut wardrobe.has_grown);
    let has_new_coats =
        std::mem::replace(&mut wardrobe.coat_changes, store.coat_changes) != store.coat_changes;
    if !has_grown && !has_new_coats && !quality.is_changed() {
        return Ok(());
    }
    let (look, noise) = (&staged.arena.map.look, noise.for_surfaces(*quality));
    let layers = look.ground.layers().map(|id| look.swapped(id));
    let coats = layers.map(|id| store.coat(id).clone());
    if wardrobe.ground_coats.as_ref() != Some(&coats) || quality.is_changed() {
        let half_m = staged.arena.terrain.lattice.half_m();
        grounds.insert(
            &wardrobe.ground,
            Ground::new(&coats, &wardrobe.occlusion, half_m, noise, *quality),
        )?;
        wardrobe.ground_coats = Some(coats);
    }
    for (id, handle, made_from) in &mut wardrobe.paints {
        let coat = store.coat(id);
        if made_from.as_ref() != Some(coat) || quality.is_changed() {
            paints.insert(&*handle, Paint::new(coat, id.starts_with("skins/"), noise, *quality))?;
            *made_from = Some(coat.clone());
        }
    }
    if has_grown {
        let painted = wardrobe.paints.iter().map(|(id, ..)| id.as_str());
        store.set_in_use(layers.into_iter().chain(painted).map(String::from).collect());
    }
    Ok(())
}
