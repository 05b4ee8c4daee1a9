//! The replays folder as the browser holds it. The disk is only ever touched on another thread.

use std::path::PathBuf;

use bevy::{
    prelude::*,
    tasks::{IoTaskPool, Task, futures::check_ready},
};
use replay::{Query, Row, Shelf, ShelfError};

use crate::Library;

/// What an errand came to, with the file to select if it says; and the folder after it.
type Report = (Result<Option<PathBuf>, ShelfError>, Result<Vec<Row>, ShelfError>);

#[derive(Resource)]
pub(super) struct Listing {
    pub shelf: Shelf,
    /// `None` until the folder has been read.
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
    let look = |_: &Shelf| Ok(None);
    if let Some(mut listing) = listing {
        return listing.send(look);
    }
    let (shelf, query) = (library.data_dir.replays(), Query::default());
    let mut listing =
        Listing { shelf, rows: None, query, shown: Vec::new(), selected: 0, errand: None };
    listing.send(look);
    commands.insert_resource(listing);
}

impl Listing {
    /// Does something to the folder, and reads it again.
    pub(super) fn send(
        &mut self,
        errand: impl FnOnce(&Shelf) -> Result<Option<PathBuf>, ShelfError> + Send + 'static,
    ) {
        let (shelf, earlier) = (self.shelf.clone(), self.errand.take());
        self.errand = Some(IoTaskPool::get().spawn(async move {
            let earlier = if let Some(task) = earlier { task.await.0 } else { Ok(None) };
            (earlier.and(errand(&shelf)), shelf.list())
        }));
    }

    /// Takes in a finished errand and a new query.
    pub(super) fn refresh(&mut self, query: &Query) -> Result<(), ShelfError> {
        let report = self.errand.as_mut().and_then(check_ready);
        if report.is_none() && self.query == *query {
            return Ok(());
        }
        let (mut kept, mut result) = (self.row(self.selected).map(|row| row.path.clone()), Ok(()));
        if let Some((errand, rows)) = report {
            self.errand = None;
            let listed = rows.map(|rows| self.rows = Some(rows));
            result = errand.map(|renamed| kept = renamed.or(kept.take())).and(listed);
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

    /// How many match the query, and how many there are once that is known.
    pub(super) fn counts(&self) -> (usize, Option<usize>) {
        (self.shown.len(), self.rows.as_ref().map(Vec::len))
    }
}
