//! What the match on screen borrows of other games' art, and what this game lends to it.

use std::sync::{Arc, Weak};

use app::{Lender, Loan};
use bevy::prelude::*;
use session::Driver;

use crate::{
    Library,
    art::Art,
    battle::{Battle, Kind, Shown},
    lan::Link,
    menus::Notice,
    preferences::Preferences,
    theatre::Theatre,
};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Last, (borrow, lend));
}

fn borrow(
    mut borrowed: Local<Loan>,
    (link, theatre): (Option<Res<Link>>, Option<Res<Theatre>>),
    (shown, art): (Option<Res<Shown>>, Res<Art>),
) {
    let party = link.as_ref().and_then(|link| link.party.as_ref());
    let catalogue = match (party, theatre) {
        // A host borrows nothing, and one who has taken a match over keeps what it had.
        (Some(party), _) if party.is_coordinator => {
            borrowed.catalogue.filter(|_| borrowed.hub.is_some())
        }
        (Some(party), _) => party.catalogue,
        (None, theatre) => theatre.and_then(|it| it.projector.replay.catalogue()),
    };
    let on_tanks = shown.iter().flat_map(|shown| &shown.tanks).filter_map(|tank| tank.skin);
    let chosen = party.iter().flat_map(|it| it.roster.players()).filter_map(|it| it.skin);
    let skins = on_tanks.chain(chosen).filter_map(|skin| skin.bundle()).collect();
    // Between one host and the next, the last is still tried.
    let hub = party.and_then(|party| app::seat_url(party).or_else(|| borrowed.hub.clone()));
    let loan = Loan { hub, catalogue, skins };
    if loan != *borrowed {
        *borrowed = loan;
        art.borrow(borrowed.clone());
    }
}

fn lend(
    mut lending: Local<Option<(Weak<Driver>, Option<Lender>)>>,
    (link, battle): (Option<Res<Link>>, Option<Res<Battle>>),
    (library, art): (Res<Library>, Res<Art>),
    (preferences, mut notice): (Res<Preferences>, ResMut<Notice>),
) {
    let played = battle.as_ref().filter(|it| ![Kind::Backdrop, Kind::Lan].contains(&it.kind));
    let driver = link.as_ref().map(|it| &it.driver).or(played.and_then(|it| it.driver.as_ref()));
    let Some(driver) = driver else { return *lending = None };
    match &*lending {
        Some((known, lender)) if known.as_ptr() == Arc::as_ptr(driver) => {
            lender.iter().for_each(|lender| lender.wear(&preferences.skin));
        }
        _ => {
            let (venue, skin) = (link.as_ref().map(|it| &it.venue), &preferences.skin);
            let lender = Lender::start(&library, art.clone(), driver.remote(), venue, skin);
            *lending = Some((Arc::downgrade(driver), lender.map_err(|it| notice.show(it)).ok()));
        }
    }
}
