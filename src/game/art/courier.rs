//! The thread that reads baked parts, so that no frame does.
//!
//! It brings all of `base` that has changed in one delivery. Then it brings the large mips of the
//! materials in use, one material at a time, and the small ones again of those that are not.

use std::{
    collections::HashMap,
    io,
    sync::{
        Arc, Mutex, PoisonError, Weak,
        mpsc::{self, Receiver, SyncSender},
    },
    thread,
    time::Duration,
};

use app::{Catalogue, Feed};
use bevy::prelude::Mesh;
use content::baked::{Digest, Material, Sound};

use super::{images::Pair, meshes::Shape};

/// A full-size material is 11 MB to upload.
pub(super) const MOST_PER_FRAME: usize = 3;
const POLL: Duration = Duration::from_millis(25);
/// Unpacked textures take four times the memory.
const MOST_UNPACKED_SIDE: u32 = 1024;

/// By id. `None` is an asset that has gone.
#[derive(Default)]
pub(super) struct Delivery {
    pub models: Vec<(String, Option<Vec<Shape<Mesh>>>)>,
    pub sounds: Vec<(String, Option<Sound>)>,
    pub materials: Vec<(String, Option<Pair>)>,
}

/// The materials in use, the most seen first. The thread ends when this is dropped.
pub(super) struct Order(Arc<Mutex<Vec<String>>>);

impl Order {
    pub(super) fn set(&self, ids: Vec<String>) {
        *self.0.lock().unwrap_or_else(PoisonError::into_inner) = ids;
    }
}

struct Held {
    version: Digest,
    /// Of a material: how many versions of it there have been, and whether its large mips were sent.
    edition: u32,
    is_large: bool,
}

struct Courier {
    feed: Arc<Feed>,
    unpacks: bool,
    held: HashMap<String, Held>,
}

pub(super) fn start(feed: Arc<Feed>, unpacks: bool) -> io::Result<(Receiver<Delivery>, Order)> {
    let ((sender, deliveries), order) = (mpsc::sync_channel(MOST_PER_FRAME), Arc::default());
    let (courier, theirs) =
        (Courier { feed, unpacks, held: HashMap::new() }, Arc::downgrade(&order));
    thread::Builder::new().name("courier".into()).spawn(move || courier.run(&sender, &theirs))?;
    Ok((deliveries, Order(order)))
}

impl Courier {
    fn run(
        mut self,
        sender: &SyncSender<Delivery>,
        order: &Weak<Mutex<Vec<String>>>,
    ) -> Option<()> {
        let (mut stocked, mut in_use, mut tried) = (None, Vec::new(), Vec::new());
        loop {
            let catalogue = self.feed.wait_for_catalogue();
            let wanted = order.upgrade()?.lock().ok()?.clone();
            if wanted != in_use {
                self.feed.prefer(&wanted);
                (in_use, tried) = (wanted, Vec::new());
            }
            let is_new =
                stocked.replace(catalogue.clone()).is_none_or(|it| !Arc::ptr_eq(&it, &catalogue));
            if is_new {
                tried.clear();
                sender.send(self.restock(&catalogue)).ok()?;
            } else if let Some((id, large)) = self.to_resize(&catalogue, &in_use, &tried) {
                let pair = self.material(&catalogue, &id, large);
                tried.push(id.clone());
                let materials = Vec::from_iter(pair.map(|pair| (id, Some(pair))));
                sender.send(Delivery { materials, ..Delivery::default() }).ok()?;
            } else {
                self.feed.mend();
                thread::sleep(POLL);
            }
        }
    }

    fn restock(&mut self, catalogue: &Catalogue) -> Delivery {
        let mut delivery = Delivery::default();
        let listed: HashMap<&str, Digest> = catalogue.under("").collect();
        for (id, _) in self.held.extract_if(|id, _| !listed.contains_key(id.as_str())) {
            match id.split('/').next() {
                Some("models") => delivery.models.push((id, None)),
                Some("sounds") => delivery.sounds.push((id, None)),
                _ => delivery.materials.push((id, None)),
            }
        }
        for (id, version) in listed {
            let held = self.held.get(id);
            if held.is_some_and(|held| held.version == version) {
                continue;
            }
            let edition = held.map_or(0, |held| held.edition) + 1;
            let earlier = self.held.insert(id.into(), Held { version, edition, is_large: false });
            // What cannot be read is tried again after the next bake, and the last version stays.
            if self.fetch(catalogue, id, &mut delivery).is_none() {
                self.held.remove(id);
                self.held.extend(earlier.map(|held| (id.into(), held)));
            }
        }
        delivery
    }

    fn fetch(&mut self, catalogue: &Catalogue, id: &str, delivery: &mut Delivery) -> Option<()> {
        match id.split('/').next()? {
            "models" => {
                let shapes = Shape::all_of(id, &catalogue.model(id)?);
                for own in Shape::own_materials(id, &shapes) {
                    let textures = catalogue.textures(&own, self.most_side(), self.unpacks)?;
                    delivery
                        .materials
                        .push((own, Some(Pair::new(textures, self.unpacks, 0, true))));
                }
                delivery.models.push((id.into(), Some(shapes)));
            }
            "sounds" => delivery.sounds.push((id.into(), Some(catalogue.sound(id)?))),
            "materials" | "skins" => {
                delivery.materials.push((id.into(), Some(self.material(catalogue, id, false)?)));
            }
            _ => {}
        }
        Some(())
    }

    /// First what can make room, and then the first in use that can be sharper.
    fn to_resize(
        &self,
        catalogue: &Catalogue,
        in_use: &[String],
        tried: &[String],
    ) -> Option<(String, bool)> {
        let is_large = |id: &String| self.held.get(id).is_some_and(|held| held.is_large);
        let idle = self.held.keys().filter(|id| is_large(id) && !in_use.contains(id));
        let blurred = in_use.iter().filter(|id| !is_large(id) && catalogue.has_large_parts(id));
        let mut all = idle.map(|id| (id, false)).chain(blurred.map(|id| (id, true)));
        all.find(|(id, _)| !tried.contains(id)).map(|(id, large)| (id.clone(), large))
    }

    fn material(&mut self, catalogue: &Catalogue, id: &str, large: bool) -> Option<Pair> {
        let textures =
            catalogue.textures(id, if large { self.most_side() } else { 0 }, self.unpacks)?;
        let is_sharp = textures.side >= textures.about.side.min(self.most_side());
        let held = self.held.get_mut(id)?;
        held.is_large = large && is_sharp;
        Some(Pair::new(textures, self.unpacks, held.edition, is_sharp))
    }

    fn most_side(&self) -> u32 {
        if self.unpacks { MOST_UNPACKED_SIDE } else { Material::MAX_SIDE }
    }
}
