//! Baked models, textures and sounds, as the engine holds them. Any of them can change at any time.

mod courier;
mod images;
mod meshes;
mod store;

use std::sync::{Arc, Mutex, mpsc::Receiver};

use app::Feed;
use bevy::{image::CompressedImageFormats, prelude::*, render::renderer::RenderDevice};

pub(crate) use images::image;
pub(crate) use meshes::{Shape, Surfaces, TRAVEL_PERIOD_M};
pub(crate) use store::{Coat, Store};

use self::courier::{Delivery, Order};
use crate::{Library, Step};

/// The window's end of the pipeline.
#[derive(Resource, Deref)]
pub(crate) struct Art(pub Arc<Feed>);

#[derive(Resource)]
struct Courier {
    deliveries: Mutex<Receiver<Delivery>>,
    order: Order,
}

/// Whether there is anything to show yet, be it only placeholders.
pub(crate) fn is_stocked(store: Res<Store>) -> bool {
    store.is_stocked()
}

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<Store>()
        .add_systems(Startup, send_for_art)
        .add_systems(Update, receive.before(Step::Load));
}

/// Before the engine is built, so that the first bake runs meanwhile.
pub(crate) fn start_baking(library: &Library) -> Art {
    Art(Arc::new(Feed::start(library)))
}

fn send_for_art(mut commands: Commands, art: Res<Art>, device: Res<RenderDevice>) -> Result {
    let formats = CompressedImageFormats::from_features(device.features());
    let (deliveries, order) =
        courier::start(art.clone(), !formats.contains(CompressedImageFormats::BC))?;
    commands.insert_resource(Courier { deliveries: Mutex::new(deliveries), order });
    Ok(())
}

fn receive(
    mut courier: ResMut<Courier>,
    mut store: ResMut<Store>,
    (mut meshes, mut images): (ResMut<Assets<Mesh>>, ResMut<Assets<Image>>),
) {
    // A frame has been drawn since these came. `bench bake` times an edit by this line.
    for line in store.take_arrivals() {
        debug!("{line}");
    }
    if let Some(in_use) = store.take_newly_used() {
        courier.order.set(in_use);
    }
    let Ok(deliveries) = courier.deliveries.get_mut() else { return };
    for delivery in deliveries.try_iter().take(courier::MOST_PER_FRAME) {
        store.shelve(delivery, &mut meshes, &mut images);
    }
}
