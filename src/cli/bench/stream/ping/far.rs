//! The host of the match, and the server of the parts.

use std::{
    net::{IpAddr, SocketAddr},
    path::Path,
};

use app::{Choices, Connection, Library};
use content::baked::Folder;
use hub::Hub;
use serde::{Deserialize, Serialize};
use session::{Driver, Playable};
use stream::Pacer;
use tempfile::TempDir;

use super::{Failed, Source, Trial, player};
use crate::bench::bake::nginx::Nginx;

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(super) struct Ports {
    pub game: SocketAddr,
    pub parts: SocketAddr,
}

pub(super) struct FarEnd {
    pub ports: Ports,
    _running: (Driver, Hub, Option<Nginx>, TempDir),
}

impl FarEnd {
    /// The match starts when the near end has joined.
    pub(super) fn start(
        library: &Library,
        trial: Trial,
        ip: IpAddr,
        content: &Path,
    ) -> Result<Self, Failed> {
        let folder = tempfile::tempdir()?;
        let (guest, library) = player("Far", library, folder.path())?;
        let connection = Connection { bind: Some(ip), port: Some(0), ..Connection::default() };
        let choices = Choices { seed: Some(1), ..Choices::default() };
        let (lan, pacer) =
            (connection.host(&guest, &choices, Some(2), &library)?, Pacer::default());
        let game = *lan.addresses().first().ok_or("the host has no address")?;
        let driver =
            Driver::start(Playable::Lan(Box::new(app::pace_by_match(lan, pacer.clone()))))?;

        let hub = Hub::start(hub::Options {
            bind: Some(ip),
            content: vec![Folder(content.into())],
            pacer: if trial.throttled { pacer } else { Pacer::default() },
            ..hub::Options::default()
        })?;
        let nginx = (trial.source == Source::Nginx)
            .then(|| Nginx::serving(&content.join("cdn"), ip, &folder.path().join("nginx")))
            .transpose()?;
        let parts = nginx.as_ref().map_or(hub.address(), |nginx| nginx.address);
        Ok(Self { ports: Ports { game, parts }, _running: (driver, hub, nginx, folder) })
    }
}
