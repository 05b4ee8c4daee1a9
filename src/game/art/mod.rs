//! Baked models, textures and sounds, as the engine holds them. Any of them can change at any time.

mod courier;
mod images;
mod meshes;
mod store;

use std::sync::{
    Arc, Mutex,
    mpsc::{Receiver, Sender},
};

use app::{Feed, Outlook};
use bevy::prelude::*;
use stream_bevy::{StreamedTextures, StreamingSystems};

pub(crate) use images::{Coat, image};
pub(crate) use meshes::{Shape, Surfaces, TRAVEL_PERIOD_M};
pub(crate) use store::Store;

use self::courier::{Delivery, Order};
use crate::Step;

/// The window's end of the pipeline.
#[derive(Resource, Deref)]
pub(crate) struct Art(pub Arc<Feed>);

/// What is to be baked first and prefetched. Each change is passed on.
#[derive(Resource, Default, Deref, DerefMut)]
pub(crate) struct Expected(Outlook);

#[derive(Resource)]
struct Courier {
    deliveries: Mutex<Receiver<Delivery>>,
    orders: Sender<Order>,
}

/// Whether there is anything to show yet, be it only placeholders.
pub(crate) fn is_stocked(store: Res<Store>) -> bool {
    store.is_stocked()
}

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<Store>()
        .init_resource::<Expected>()
        .add_systems(Startup, send_for_art)
        .add_systems(Update, receive.before(Step::Load))
        .add_systems(PostUpdate, notice_what_is_sharp.after(StreamingSystems::Plan))
        .add_systems(Last, pass_on.run_if(resource_changed::<Expected>));
}

fn send_for_art(mut commands: Commands, art: Res<Art>, textures: Res<StreamedTextures>) -> Result {
    let (deliveries, orders) = courier::start(art.clone(), textures.unpacks())?;
    commands.insert_resource(Courier { deliveries: Mutex::new(deliveries), orders });
    Ok(())
}

fn receive(
    (mut courier, mut store): (ResMut<Courier>, ResMut<Store>),
    (mut meshes, mut images): (ResMut<Assets<Mesh>>, ResMut<Assets<Image>>),
    mut textures: ResMut<StreamedTextures>,
) {
    // A frame has been drawn since these came. `bench bake` times an edit by this line.
    for line in store.take_arrivals() {
        debug!("{line}");
    }
    let Ok(deliveries) = courier.deliveries.get_mut() else { return };
    for delivery in deliveries.try_iter() {
        store.shelve(delivery, &mut meshes, &mut images, &mut textures);
    }
}

fn notice_what_is_sharp(mut store: ResMut<Store>, textures: Res<StreamedTextures>) {
    store.notice_what_is_sharp(&textures);
}

fn pass_on(expected: Res<Expected>, courier: Res<Courier>, textures: Res<StreamedTextures>) {
    drop(courier.orders.send((expected.clone(), textures.streamer().clone())));
}
