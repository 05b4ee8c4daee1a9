//! What has been delivered, by id.

use std::{collections::BTreeMap, sync::Arc};

use bevy::{platform::collections::HashMap, prelude::*};
use content::baked::Sound;
use stream_bevy::StreamedTextures;

use super::{
    courier::Delivery,
    images::Coat,
    meshes::{self, Shape},
};

#[derive(Resource)]
pub(crate) struct Store {
    models: BTreeMap<String, Vec<Shape>>,
    coats: BTreeMap<String, Coat>,
    pub sounds: HashMap<String, Arc<Sound>>,
    /// Each counts the deliveries that changed its sort.
    pub model_changes: u32,
    pub coat_changes: u32,
    pub sound_changes: u32,
    pub placeholder_mesh: Handle<Mesh>,
    placeholder_coat: Coat,
    is_stocked: bool,
    arrivals: Vec<String>,
    /// The edited materials that are not yet as sharp as the picture needs, with their editions.
    sharpening: BTreeMap<String, u32>,
}

impl FromWorld for Store {
    fn from_world(world: &mut World) -> Self {
        Self {
            models: default(),
            coats: default(),
            sounds: default(),
            model_changes: 0,
            coat_changes: 0,
            sound_changes: 0,
            placeholder_mesh: world.add_asset(meshes::placeholder()),
            placeholder_coat: Coat::placeholder(&mut world.resource_mut()),
            is_stocked: false,
            arrivals: Vec::new(),
            sharpening: default(),
        }
    }
}

impl Store {
    pub(crate) fn is_stocked(&self) -> bool {
        self.is_stocked
    }

    pub(crate) fn has(&self, id: &str) -> bool {
        self.coats.contains_key(id) || self.models.contains_key(id) || self.sounds.contains_key(id)
    }

    pub(crate) fn shape(&self, model: &str, piece: &str) -> Option<&Shape> {
        self.models.get(model)?.iter().find(|shape| shape.name == piece)
    }

    /// One of `models/house`, `models/house_2` and so on.
    pub(crate) fn variant<'a>(&'a self, model: &'a str, seed: u32) -> &'a str {
        let prefix = format!("{model}_");
        let others = self.models.range(prefix.clone()..).map(|(id, _)| id.as_str());
        let others = others.map_while(|id| Some((id, id.strip_prefix(&prefix)?)));
        let numbered = others.filter(|(_, rest)| rest.parse::<u8>().is_ok()).map(|(id, _)| id);
        let all = Vec::from_iter([model].into_iter().chain(numbered));
        all[seed as usize % all.len()]
    }

    /// The placeholder, if there is no such material.
    pub(crate) fn coat(&self, id: &str) -> &Coat {
        self.coats.get(id).unwrap_or(&self.placeholder_coat)
    }

    /// Their ids, in order.
    pub(crate) fn skins(&self) -> impl Iterator<Item = &str> {
        self.coats.keys().map(String::as_str).filter(|id| id.starts_with("skins/"))
    }

    pub(super) fn notice_what_is_sharp(&mut self, textures: &StreamedTextures) {
        let is_whole =
            |image: &Handle<Image>| textures.residency().missing_mips(image.id()) == Some(0);
        let is_sharp = |id: &String, _: &mut u32| {
            self.coats.get(id).is_none_or(|coat| is_whole(&coat.colour) && is_whole(&coat.normal))
        };
        let sharp = self.sharpening.extract_if(.., is_sharp);
        self.arrivals
            .extend(sharp.map(|(id, edition)| format!("drawn={id} edition={edition} sharp=true")));
    }

    pub(super) fn take_arrivals(&mut self) -> Vec<String> {
        std::mem::take(&mut self.arrivals)
    }

    pub(super) fn shelve(
        &mut self,
        delivery: Delivery,
        meshes: &mut Assets<Mesh>,
        images: &mut Assets<Image>,
        textures: &mut StreamedTextures,
    ) {
        let Delivery { models, sounds, materials, listings } = delivery;
        let is_news = std::mem::replace(&mut self.is_stocked, true);
        self.model_changes += u32::from(!models.is_empty());
        self.sound_changes += u32::from(!sounds.is_empty());
        self.coat_changes += u32::from(!materials.is_empty() || !listings.is_empty());
        for (id, shapes) in models {
            self.arrivals.extend(is_news.then(|| format!("drawn={id}")));
            match shapes {
                Some(shapes) => self
                    .models
                    .insert(id, shapes.into_iter().map(|it| it.shelved(meshes)).collect()),
                None => self.models.remove(&id),
            };
        }
        for (id, sound) in sounds {
            self.arrivals.extend(is_news.then(|| format!("heard={id}")));
            match sound {
                Some(sound) => self.sounds.insert(id, Arc::new(sound)),
                None => self.sounds.remove(&id),
            };
        }
        for (id, pair) in materials {
            let Some(pair) = pair else {
                self.coats.remove(&id);
                continue;
            };
            if is_news {
                self.arrivals.push(format!("drawn={id} edition={} sharp=false", pair.edition));
            }
            if is_news || !pair.coating.is_listed {
                self.sharpening.insert(id.clone(), pair.edition);
            }
            let coat = pair.streamed(&id, textures, images);
            self.coats.insert(id, coat);
        }
        for (id, coating) in listings {
            if let Some(coat) = self.coats.get_mut(&id) {
                coat.list(coating, textures);
            }
        }
    }
}
