//! What the browser lists: the replays folder, or a hub's library. The disk and the network are only
//! ever touched on another thread.

use std::path::PathBuf;

use app::{DataDir, Error, HubLink};
use bevy::{
    prelude::*,
    tasks::{IoTaskPool, Task, futures::check_ready},
};
use replay::{Query, Row, Shelf, ShelfError};

use crate::Library;

#[derive(Default)]
struct Done {
    /// The file to select.
    path: Option<PathBuf>,
    news: Option<String>,
}

struct Report {
    errand: Result<Done, Error>,
    rows: Result<Vec<Row>, Error>,
    last_hub: Option<HubLink>,
}

#[derive(Resource)]
pub(super) struct Listing {
    data_dir: DataDir,
    /// The one whose library is shown, in place of the folder.
    pub hub: Option<HubLink>,
    /// That of the last match, or the last that answered.
    pub last_hub: Option<HubLink>,
    /// `None` until they have been read.
    rows: Option<Vec<Row>>,
    query: Query,
    /// Indices into `rows`.
    shown: Vec<usize>,
    /// An index into `shown`.
    pub selected: usize,
    errand: Option<Task<Report>>,
}

pub(super) fn open(
    mut commands: Commands,
    library: Res<Library>,
    listing: Option<ResMut<Listing>>,
) {
    if let Some(mut listing) = listing {
        return listing.run(|| Ok(Done::default()));
    }
    let (hub, last_hub, rows, query, shown, selected, errand) = default();
    let data_dir = library.data_dir.clone();
    let mut listing = Listing { data_dir, hub, last_hub, rows, query, shown, selected, errand };
    listing.show(None);
    commands.insert_resource(listing);
}

impl Listing {
    pub(super) fn shelf(&self) -> Shelf {
        self.data_dir.replays()
    }

    /// A hub's library, or with none the folder.
    pub(super) fn show(&mut self, hub: Option<HubLink>) {
        (self.hub, self.rows, self.shown, self.selected) = (hub, None, Vec::new(), 0);
        self.run(|| Ok(Done::default()));
    }

    /// Does something to the folder, which may name the file to select.
    pub(super) fn send(
        &mut self,
        errand: impl FnOnce(&Shelf) -> Result<Option<PathBuf>, ShelfError> + Send + 'static,
    ) {
        let shelf = self.shelf();
        self.run(move || Ok(Done { path: errand(&shelf)?, news: None }));
    }

    pub(super) fn share(&mut self, replay: PathBuf, hub: HubLink) {
        let data_dir = self.data_dir.clone();
        self.run(move || {
            let url = hub.share(&replay)?;
            hub.remember(&data_dir);
            Ok(Done { path: None, news: Some(format!("Shared at {url}")) })
        });
    }

    /// After any that is under way; and then the list is read again.
    fn run(&mut self, errand: impl FnOnce() -> Result<Done, Error> + Send + 'static) {
        let (data_dir, hub, earlier) =
            (self.data_dir.clone(), self.hub.clone(), self.errand.take());
        self.errand = Some(IoTaskPool::get().spawn(async move {
            let earlier = if let Some(task) = earlier { task.await.errand } else { Ok(default()) };
            let errand = earlier.and(errand());
            let rows = match hub {
                Some(hub) => hub.list().inspect(|_| hub.remember(&data_dir)),
                None => data_dir.replays().list().map_err(Error::from),
            };
            Report { errand, rows, last_hub: HubLink::last(&data_dir) }
        }));
    }

    /// Takes in a finished errand and a new query, and gives any news of the errand.
    pub(super) fn refresh(&mut self, query: &Query) -> Result<Option<String>, Error> {
        let report = self.errand.as_mut().and_then(check_ready);
        if report.is_none() && self.query == *query {
            return Ok(None);
        }
        let (mut kept, mut result) =
            (self.row(self.selected).map(|row| row.path.clone()), Ok(None));
        if let Some(Report { errand, rows, last_hub }) = report {
            (self.errand, self.last_hub) = (None, last_hub);
            let listed = rows.map(|rows| self.rows = Some(rows));
            result = listed.and(errand).map(|Done { path, news }| {
                kept = path.or(kept.take());
                news
            });
        }
        let rows = self.rows.as_deref().unwrap_or_default();
        self.shown = query.select(rows, |row| {
            let mode = row.summary.as_ref().map_or("", |summary| summary.mode.name());
            format!("{} {mode}", app::local_date(row.date))
        });
        let place = self.shown.iter().position(|&index| Some(&rows[index].path) == kept.as_ref());
        let is_reordered = std::mem::replace(&mut self.query, query.clone()) != *query;
        self.selected = if is_reordered { 0 } else { place.unwrap_or(self.selected) }
            .min(self.shown.len().saturating_sub(1));
        debug!("replays={} listed={}", rows.len(), self.shown.len());
        result
    }

    pub(super) fn row(&self, place: usize) -> Option<&Row> {
        self.rows.as_ref()?.get(*self.shown.get(place)?)
    }

    /// Why no row is shown.
    pub(super) fn excuse(&self) -> &'static str {
        match (self.rows.as_ref().map(Vec::len), &self.hub) {
            (None, _) if self.errand.is_none() => "The list could not be read.",
            (None, None) => "Reading the folder",
            (None, Some(_)) => "Asking the hub",
            (Some(0), None) => {
                "No replays yet. Every match that you play is recorded, and a file can be dropped here."
            }
            (Some(0), Some(_)) => "This hub has no replays yet.",
            (Some(_), _) => "No replay matches.",
        }
    }

    /// How many match the query.
    pub(super) fn count(&self) -> usize {
        self.shown.len()
    }
}
