//! Art that passes between the games of a real match.

use std::{fs, net::Ipv4Addr, sync::Arc};

use app::{
    Assets, Coating, Connection, DataDir, Feed, Gathering, Guest, Lender, Library, Loan, Programme,
    Venue, seat_url,
};
use content::{Class, baked::Mips};
use net::Role;
use session::{Driver, Party};
use stream::Want;
use tempfile::TempDir;

use crate::art::{NOISY, wait_for};

const PLAIN: &[u8] = b"(side: 64, layers: [(paint: [\"#808080\"])])";
const ASSETS: Assets = Assets(&[
    ("assets/maps/quarry.ron", crate::QUARRY.as_bytes()),
    ("assets/materials/floor.ron", PLAIN),
    ("assets/materials/wall.ron", PLAIN),
    ("assets/skins/woodland.ron", PLAIN),
    ("assets/tanks.ron", include_bytes!("../../../assets/tanks.ron")),
]);

struct Game {
    feed: Arc<Feed>,
    driver: Driver,
    _lending: (Lender, Arc<Venue>),
    _folder: TempDir,
}

impl Game {
    /// Joins through `door`, or hosts. It has a noisy picture as each of `own_files`.
    fn start(door: Option<&Self>, skin: &str, own_files: &[&str]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        for (seed, file) in own_files.iter().enumerate() {
            let path = folder.path().join(file);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            let seeded = format!("(seed: {}, ", seed + skin.len() * 10);
            fs::write(path, NOISY.replacen('(', &seeded, 1)).unwrap();
        }
        let library = Library::new(ASSETS, DataDir::locate(Some(folder.path().into())).unwrap());
        let bind = Some(Ipv4Addr::LOCALHOST.into());
        // With a password, even reading needs the pass that comes with a seat.
        let connection =
            Connection { bind, port: Some(0), password: "sesame".into(), ..Connection::default() };
        let guest =
            Guest { name: skin.into(), role: Role::Player, class: Class::Scout, autopilot: None };
        let gathering = match door.map(|door| wait_for(|| door.driver.party()).addresses[0]) {
            Some(address) => Gathering::join(&connection, &guest, &address.to_string(), &library),
            None => Gathering::host(&connection, &guest, Programme::default(), &library),
        };
        let Gathering { driver, venue } = gathering.unwrap();
        let feed = Arc::new(Feed::start(&library).unwrap());
        let lender =
            Lender::start(&library, feed.clone(), driver.remote(), Some(&venue), skin).unwrap();
        Self { feed, driver, _lending: (lender, venue), _folder: folder }
    }

    /// Borrows as the window does, until `id` is listed with large mips.
    #[track_caller]
    fn wait_for(&self, id: impl Fn() -> Option<String>) -> Coating {
        wait_for(|| {
            let party = self.driver.party()?;
            self.feed.borrow(Loan {
                hub: seat_url(&party),
                catalogue: party.catalogue.filter(|_| !party.is_coordinator),
                skins: self.driver.remote().skins().iter().filter_map(|it| it.bundle()).collect(),
            });
            let coating = self.feed.catalogue().ok()?.coating(&id()?)?;
            (!coating.layers[0].large.is_empty()).then_some(coating)
        })
    }

    fn skin_of(&self, name: &str) -> Option<String> {
        let party = self.driver.party()?;
        party.roster.players().find(|it| it.name == name)?.skin.map(app::skin_id)
    }

    #[track_caller]
    fn assert_streams(&self, coating: &Coating) {
        let mip = *coating.layers[0].large.last().unwrap();
        let (blob, label) = (mip.blob, "".into());
        let want = Want { blob, priority: 1.0, is_prefetch: false, label, distance_m: None };
        self.feed.streamer().want("test", vec![want]);
        assert!(Mips::inflate(&wait_for(|| self.feed.streamer().read(blob)), mip.side).is_some());
    }
}

#[test]
fn a_joiner_has_the_hosts_art_for_as_long_as_it_borrows() {
    let host = Game::start(None, "woodland", &["materials/wall.ron", "materials/new.ron"]);
    let guest = Game::start(Some(&host), "woodland", &[]);
    let own = guest.feed.wait_for_catalogue();
    for id in ["materials/wall", "materials/new"] {
        let coating = guest.wait_for(|| Some(id.into()));
        assert_eq!(coating, host.wait_for(|| Some(id.into())));
        guest.assert_streams(&coating);
    }
    let floor = guest.feed.wait_for_catalogue().coating("materials/floor").unwrap();
    assert!(!guest.feed.streamer().cache().has(floor.layers[0].small));

    guest.feed.borrow(Loan::default());
    let returned =
        wait_for(|| guest.feed.catalogue().ok().filter(|it| it.coating("materials/new").is_none()));
    assert_eq!(returned.coating("materials/wall"), own.coating("materials/wall"));
}

#[test]
fn the_first_hosts_art_outlasts_it_whether_or_not_its_heir_borrowed_any() {
    let id = || Some("materials/new".to_owned());
    for heir_borrows in [false, true] {
        let host = Game::start(None, "woodland", &["materials/new.ron"]);
        let heir = Game::start(Some(&host), "woodland", &[]);
        wait_for(|| heir.driver.party().filter(|it| it.has_joined));
        let guest = Game::start(Some(&host), "woodland", &[]);
        let coating = guest.wait_for(id);
        if heir_borrows {
            heir.wait_for(id);
        }
        drop(host);

        let heirs = heir.driver.party().unwrap().me;
        let is_heirs = |party: &Arc<Party>| party.roster.offer().is_some_and(|it| it.0 == heirs);
        let catalogue = wait_for(|| guest.driver.party().filter(is_heirs)).catalogue;
        guest.wait_for(|| id().filter(|_| guest.feed.streamer().has(catalogue.unwrap())));
        for game in [&guest].into_iter().chain(heir_borrows.then_some(&heir)) {
            let listed = || Some(game.feed.catalogue().ok()?.coating("materials/new"));
            game.feed.borrow(Loan::default());
            wait_for(|| listed().filter(Option::is_none));
            // As a replay borrows.
            game.feed.borrow(Loan { catalogue, ..Loan::default() });
            assert_eq!(wait_for(|| listed()?), coating);
        }
    }
}

#[test]
fn each_players_own_skin_reaches_the_others_and_a_built_in_one_goes_by_name() {
    let host = Game::start(None, "hosts", &["skins/hosts.ron"]);
    let painter = Game::start(Some(&host), "my own", &["skins/my own.ron"]);
    let plain = Game::start(Some(&painter), "woodland", &[]);
    for (owner, name) in [(&host, "hosts"), (&painter, "my own")] {
        let original = owner.wait_for(|| Some(format!("skins/{name}")));
        for other in [&host, &painter, &plain] {
            let coating = other.wait_for(|| other.skin_of(name));
            assert_eq!(coating, original);
            other.assert_streams(&coating);
        }
    }
    assert_eq!(wait_for(|| host.skin_of("woodland")), "skins/woodland");
}
