//! The thread that reads `base`, so that no frame does. It brings all that has changed in one
//! delivery, and tells the bake and the downloads what to do first.

use std::{
    collections::HashMap,
    io,
    sync::{
        Arc,
        mpsc::{self, Receiver, RecvTimeoutError, Sender},
    },
    thread,
    time::Duration,
};

use app::{Catalogue, Coating, Feed, Outlook};
use bevy::prelude::Mesh;
use content::baked::{Digest, Sound};
use stream::Streamer;

use super::{images::Pair, meshes::Shape};

const POLL: Duration = Duration::from_millis(25);

/// By id. `None` is an asset that has gone.
#[derive(Default)]
pub(super) struct Delivery {
    pub models: Vec<(String, Option<Vec<Shape<Mesh>>>)>,
    pub sounds: Vec<(String, Option<Sound>)>,
    pub materials: Vec<(String, Option<Pair>)>,
    /// The materials that were delivered before their large mips were known.
    pub listings: Vec<(String, Coating)>,
}

/// What is likely to be seen, and who is to prefetch it. The thread ends when its sender is dropped.
pub(super) type Order = (Outlook, Streamer);

struct Held {
    version: Digest,
    edition: u32,
    awaits_its_list: bool,
}

struct Courier {
    feed: Arc<Feed>,
    unpacks: bool,
    held: HashMap<String, Held>,
}

pub(super) fn start(
    feed: Arc<Feed>,
    unpacks: bool,
) -> io::Result<(Receiver<Delivery>, Sender<Order>)> {
    let ((sender, deliveries), (orders, theirs)) = (mpsc::channel(), mpsc::channel());
    let courier = Courier { feed, unpacks, held: HashMap::new() };
    thread::Builder::new().name("courier".into()).spawn(move || courier.run(&sender, &theirs))?;
    Ok((deliveries, orders))
}

impl Courier {
    fn run(mut self, sender: &Sender<Delivery>, orders: &Receiver<Order>) -> Option<()> {
        let (mut stocked, mut order, mut is_news) = (None, None::<Order>, false);
        loop {
            let catalogue = self.feed.wait_for_catalogue();
            if stocked.replace(catalogue.clone()).is_none_or(|it| !Arc::ptr_eq(&it, &catalogue)) {
                sender.send(self.restock(&catalogue)).ok()?;
                is_news = true;
            }
            if let Some((outlook, streamer)) = order.as_ref().filter(|_| is_news) {
                self.feed.prefer(&outlook.in_use);
                streamer.want("prefetch", outlook.wants(&catalogue));
            }
            self.feed.mend();
            is_news = match orders.recv_timeout(POLL) {
                Ok(latest) => {
                    let latest = orders.try_iter().last().unwrap_or(latest);
                    order.replace(latest).inspect(|(_, old)| old.want("prefetch", Vec::new()));
                    true
                }
                Err(RecvTimeoutError::Timeout) => false,
                Err(RecvTimeoutError::Disconnected) => return None,
            };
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
            let awaits_its_list = catalogue.large_parts(id).is_none();
            match self.held.get_mut(id) {
                Some(held) if held.version == version => {
                    if held.awaits_its_list && !awaits_its_list {
                        held.awaits_its_list = false;
                        delivery.listings.extend(catalogue.coating(id).map(|it| (id.into(), it)));
                    }
                }
                held => {
                    let edition = held.map_or(0, |held| held.edition) + 1;
                    // What cannot be read is tried again after the next bake, and the last version stays.
                    if self.fetch(catalogue, id, edition, &mut delivery).is_some() {
                        self.held.insert(id.into(), Held { version, edition, awaits_its_list });
                    }
                }
            }
        }
        delivery
    }

    fn fetch(
        &self,
        catalogue: &Catalogue,
        id: &str,
        edition: u32,
        delivery: &mut Delivery,
    ) -> Option<()> {
        let mut material = |id: &str| {
            let pair = Pair::read(catalogue, id, self.unpacks, edition)?;
            delivery.materials.push((id.into(), Some(pair)));
            Some(())
        };
        match id.split('/').next()? {
            "models" => {
                let shapes = Shape::all_of(id, &catalogue.model(id)?);
                Shape::own_materials(id, &shapes).iter().try_for_each(|own| material(own))?;
                delivery.models.push((id.into(), Some(shapes)));
            }
            "sounds" => delivery.sounds.push((id.into(), Some(catalogue.sound(id)?))),
            folder if folder == "materials" || app::is_a_skin(id) => material(id)?,
            _ => {}
        }
        Some(())
    }
}
