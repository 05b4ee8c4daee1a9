//! The engine's materials for the baked ones that the stage uses. Each keeps its handle while its
//! textures are replaced, so an edit touches no entity.

use bevy::prelude::*;

use super::{
    Noise,
    materials::{Finish, Ground, Paint},
};
use crate::{
    art::{Coat, Expected, Store},
    battle::Staged,
    graphics::Quality,
    streaming::Insight,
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
    finish: Option<Finish>,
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
            finish: None,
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
    (mut wardrobe, store): (ResMut<Wardrobe>, Res<Store>),
    (insight, mut expected): (Res<Insight>, ResMut<Expected>),
    (staged, quality, noise): (Res<Staged>, Res<Quality>, Res<Noise>),
    (mut paints, mut grounds): (ResMut<Assets<Paint>>, ResMut<Assets<Ground>>),
) -> Result {
    let wardrobe = &mut *wardrobe;
    let has_grown = std::mem::take(&mut wardrobe.has_grown);
    let has_new_coats =
        std::mem::replace(&mut wardrobe.coat_changes, store.coat_changes) != store.coat_changes;
    let noise = noise.for_surfaces(*quality).clone();
    let finish = Finish { noise, quality: *quality, is_tinted: insight.is_tinted };
    let has_new_finish = wardrobe.finish.replace(finish.clone()) != wardrobe.finish;
    if !has_grown && !has_new_coats && !has_new_finish {
        return Ok(());
    }
    let look = &staged.arena.map.look;
    let layers = look.ground.layers().map(|id| look.swapped(id));
    let coats = layers.map(|id| store.coat(id).clone());
    if wardrobe.ground_coats.as_ref() != Some(&coats) || has_new_finish {
        let ground = Ground::new(&coats, &wardrobe.occlusion, &staged.arena, &finish);
        grounds.insert(&wardrobe.ground, ground)?;
        wardrobe.ground_coats = Some(coats);
    }
    for (id, handle, made_from) in &mut wardrobe.paints {
        let coat = store.coat(id);
        if made_from.as_ref() != Some(coat) || has_new_finish {
            paints.insert(&*handle, Paint::new(coat, app::is_a_skin(id), &finish))?;
            *made_from = Some(coat.clone());
        }
    }
    if has_grown {
        let painted = wardrobe.paints.iter().map(|(id, ..)| id.as_str());
        expected.in_use = layers.into_iter().chain(painted).map(String::from).collect();
        expected.arena = Some(staged.arena.clone());
    }
    Ok(())
}
