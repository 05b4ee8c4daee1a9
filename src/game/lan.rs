//! Hosting and joining, and keeping the screen in step with the match: its lobby while it waits, its
//! battle while it plays, and a sentence on why when it ends.

use std::sync::Arc;

use app::{Connection, Guest};
use bevy::{
    prelude::*,
    tasks::{AsyncComputeTaskPool, Task, futures::check_ready},
};
use net::{Choice, Command, Ending, Role};
use session::{Driver, Failure, Party, Playable};

use crate::{
    Library, Overlay, Screen, Step,
    battle::{Battle, Staged},
    loading::start_driver,
    menus::Notice,
    preferences::Preferences,
};

/// This game's place in a LAN match, from the first knock on.
#[derive(Resource)]
pub(crate) struct Link {
    pub driver: Arc<Driver>,
    /// Set once it has been let in.
    pub party: Option<Arc<Party>>,
    /// What the player has picked, which the roster shows a moment later.
    pub choice: Choice,
    sent: Option<Choice>,
}

impl Link {
    pub(crate) fn new(driver: Driver) -> Self {
        Self { driver: Arc::new(driver), party: None, choice: Choice::default(), sent: None }
    }

    pub(crate) fn is_a_player(&self) -> bool {
        self.party
            .as_ref()
            .and_then(|party| party.member())
            .is_none_or(|me| me.role == Role::Player)
    }

    pub(crate) fn is_coordinator(&self) -> bool {
        self.party.as_ref().is_some_and(|party| party.is_coordinator)
    }

    pub(crate) fn leave(&self) {
        self.driver.command(Command::Leave);
    }
}

/// What the host and join pages have been told. The password is never saved.
#[derive(Resource)]
pub(crate) struct Network {
    pub connection: Connection,
    pub has_no_tank: bool,
}

/// Opens a match, or with an address joins one.
#[derive(Event)]
pub(crate) struct Connect(pub Option<String>);

/// Building the map, looking a name up and stretching the password all take a moment.
#[derive(Resource)]
pub(crate) struct Connecting(Task<Result<Driver, String>>);

pub(crate) fn plugin(app: &mut App) {
    app.add_observer(connect).add_systems(
        Update,
        (finish_connecting, follow_the_match, send_choice)
            .chain()
            .after(Step::Input)
            .before(Step::Load),
    );
}

fn connect(
    wish: On<Connect>,
    mut commands: Commands,
    (library, preferences, network): (Res<Library>, Res<Preferences>, Res<Network>),
    mut notice: ResMut<Notice>,
) {
    notice.clear();
    let (address, library, choices) = (wish.0.clone(), library.clone(), preferences.solo.clone());
    let role = match (network.has_no_tank, &address) {
        (false, _) => Role::Player,
        (true, None) => Role::Dedicated,
        (true, Some(_)) => Role::Spectator,
    };
    let guest = Guest { name: choices.clean_name(), role, class: choices.class, autopilot: None };
    let connection =
        Connection { uplink_kbit: preferences.uplink_kbit, ..network.connection.clone() };
    commands.insert_resource(Connecting(AsyncComputeTaskPool::get().spawn(async move {
        let lan = match address {
            Some(address) => connection.join(&guest, &address, &library),
            // A LAN match fills its map unless the lobby says otherwise, whatever solo was set to.
            None => {
                connection.host(&guest, &app::Choices { bots: None, ..choices }, None, &library)
            }
        };
        start_driver(Playable::Lan(Box::new(lan.map_err(|error| error.to_string())?)))
    })));
}

fn finish_connecting(
    mut commands: Commands,
    mut connecting: If<ResMut<Connecting>>,
    mut notice: ResMut<Notice>,
) {
    let Some(result) = check_ready(&mut connecting.0.0) else { return };
    commands.remove_resource::<Connecting>();
    match result {
        Ok(driver) => commands.insert_resource(Link::new(driver)),
        Err(cause) => notice.show(cause),
    }
}

fn follow_the_match(
    mut commands: Commands,
    mut link: If<ResMut<Link>>,
    (battle, staged): (Option<Res<Battle>>, Option<Res<Staged>>),
    (screen, mut next): (Res<State<Screen>>, ResMut<NextState<Screen>>),
    mut overlay: ResMut<NextState<Overlay>>,
    mut notice: ResMut<Notice>,
) {
    let Some(party) = link.driver.party() else { return };
    let mut go_to = |wanted: Screen| {
        next.set(wanted);
        overlay.set(Overlay::None);
    };
    if let Some(failure) = &party.failure {
        commands.remove_resource::<Link>();
        if *failure != Failure::Ended(Ending::Left) {
            let hint = if *failure == Failure::PasswordNeeded {
                ", and type it beside Password"
            } else {
                ""
            };
            notice.show(format_args!("{failure}{hint}"));
        }
        if link.party.is_some() {
            go_to(Screen::Title);
        }
        return;
    }
    let Some(me) = party.member().filter(|_| party.has_joined) else { return };
    if link.party.as_ref().is_none_or(|known| known.is_playing && !party.is_playing) {
        link.choice = me.choice;
    }
    // A host starts the match by hand.
    link.choice.is_ready &= !party.is_coordinator;
    let stage = link.driver.stage().filter(|_| party.is_playing);
    let is_on_screen = stage.as_ref().zip(staged).is_some_and(|(stage, staged)| {
        Arc::ptr_eq(&stage.arena, &staged.arena)
            && battle.is_some_and(|it| {
                it.driver.as_ref().is_some_and(|it| Arc::ptr_eq(it, &link.driver))
            })
    });
    match (**screen, stage) {
        (Screen::Lobby, None) | (Screen::Loading, Some(_)) => {}
        (Screen::Battle, Some(_)) if is_on_screen => {}
        (_, Some(_)) => go_to(Screen::Loading),
        (_, None) => go_to(Screen::Lobby),
    }
    link.party = Some(party);
}

fn send_choice(
    mut link: If<ResMut<Link>>,
    battle: Option<Res<Battle>>,
    screen: Res<State<Screen>>,
) {
    let next_class =
        battle.and_then(|battle| battle.next_class).filter(|_| *screen == Screen::Battle);
    let choice = Choice { class: next_class.unwrap_or(link.choice.class), ..link.choice };
    link.choice = choice;
    if link.party.is_some() && link.sent.replace(choice) != Some(choice) {
        link.driver.command(Command::Choose(choice));
    }
}
