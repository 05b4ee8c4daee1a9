//! Hosting and joining, and keeping the screen in step with the match: its lobby while it waits, its
//! battle while it plays, and a sentence on why when it ends.

use std::{
    io::{self, Write},
    sync::Arc,
};

use app::{Connection, Gathering, Guest, Programme, Saying, Venue};
use bevy::{
    prelude::*,
    tasks::{AsyncComputeTaskPool, Task, futures::check_ready},
};
use net::{Choice, Command, Ending, Role};
use session::{Driver, Failure, Party};

use crate::{
    Library, Overlay, Screen, Step,
    battle::{Battle, Staged},
    menus::{Bulletins, Notice},
    preferences::Preferences,
};

/// This game's place in a LAN match, from the first knock on.
#[derive(Resource)]
pub(crate) struct Link {
    pub driver: Arc<Driver>,
    pub venue: Arc<Venue>,
    /// Set once it has been let in.
    pub party: Option<Arc<Party>>,
    /// What the player has picked, which the roster shows a moment later.
    pub choice: Choice,
    sent: Option<Choice>,
    has_told_of_the_hub: bool,
}

impl Link {
    pub(crate) fn new(Gathering { driver, venue }: Gathering) -> Self {
        let (party, choice, sent, has_told_of_the_hub) = default();
        Self { driver: Arc::new(driver), venue, party, choice, sent, has_told_of_the_hub }
    }

    /// The address of the match's web page, as others would type it.
    pub(crate) fn page(&self) -> Option<String> {
        let offered = self.party.as_ref().and_then(|party| party.hub).map(|(hub, _)| hub);
        let own = || {
            let (port, ip) = (
                self.venue.portal()?.hub.address().port(),
                self.party.as_ref()?.addresses.first()?.ip(),
            );
            Some((ip, port).into())
        };
        offered.or_else(own).map(app::page_link)
    }

    /// As its organiser, if the hub is this game's.
    pub(crate) fn open_page(&self) -> Result<(), String> {
        let link =
            self.venue.portal().map(|portal| portal.organisers_link()).or_else(|| self.page());
        app::open_in_browser(&link.ok_or("the match has no web page just now")?)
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
pub(crate) struct Connecting(Task<Result<Gathering, String>>);

pub(crate) fn plugin(app: &mut App) {
    app.add_observer(connect).add_systems(
        Update,
        (finish_connecting, follow_the_match, send_choice, tell_of_the_hub)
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
        // A LAN match fills its map unless the lobby says otherwise, whatever solo was set to.
        let programme = Programme { choices: app::Choices { bots: None, ..choices }, ..default() };
        let gathering = match address {
            Some(address) => Gathering::join(&connection, &guest, &address, &library),
            None => Gathering::host(&connection, &guest, programme, &library),
        };
        gathering.map_err(|error| error.to_string())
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
        Ok(gathering) => commands.insert_resource(Link::new(gathering)),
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
        // A game that the command line has joined opens on the lobby, before it has seen a party.
        if link.party.is_some() || *screen == Screen::Lobby {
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

fn tell_of_the_hub(
    mut link: If<ResMut<Link>>,
    mut bulletins: ResMut<Bulletins>,
    time: Res<Time<Real>>,
) {
    for notice in link.venue.take_notices() {
        bulletins.post("hub", Saying::Fault(notice), &time);
    }
    if let Some(portal) = link.venue.portal().filter(|_| !link.has_told_of_the_hub) {
        // Not through the log, which players send to others.
        drop(writeln!(io::stderr(), "{}", portal.announcement().join("\n")));
        link.has_told_of_the_hub = true;
    }
}
