//! Records a LAN match as any is, and copies it to the hub's library if this game is its host.

use std::{
    fs::File,
    io,
    path::{Path, PathBuf},
    sync::OnceLock,
};

use hub::Replays;
use replay::{About, Heading};
use session::Archive;
use sim::Phase;

use super::Notices;
use crate::{Library, local_date};

/// A match that was called off sooner than this is of no interest.
const LEAST_UNFINISHED_S: f64 = 8.0;

#[derive(Debug)]
pub(super) struct Publisher {
    library: Library,
    replays: OnceLock<Replays>,
    notices: Notices,
}

impl Publisher {
    pub(super) fn new(library: Library, notices: Notices) -> Self {
        Self { library, replays: OnceLock::new(), notices }
    }

    pub(super) fn publish_in(&self, replays: Replays) {
        self.replays.get_or_init(|| replays);
    }

    fn publish(&self, path: &Path) -> Option<io::Result<()>> {
        let replays = self.replays.get().filter(|_| path.is_file())?;
        let about = About::read(path).ok()?;
        let is_finished = matches!(about.phase, Phase::Results { .. });
        let date = local_date(about.recorded_at).replace(':', ".");
        let title = format!("{date} {} {}", about.map, about.rules.mode.id());
        (is_finished || about.duration_s() >= LEAST_UNFINISHED_S)
            .then(|| replays.add_hosted(path, &title))
    }
}

impl Archive for Publisher {
    fn create(&self, heading: &Heading, player: &str) -> io::Result<Option<(PathBuf, File)>> {
        self.library.create(heading, player)
    }

    fn manifest(&self) -> String {
        self.library.manifest()
    }

    fn saving(&self) -> Box<dyn Send> {
        self.library.saving()
    }

    /// On the recording's own thread, which a host that is stopping waits for.
    fn close(&self, path: &Path) {
        if let Some(Err(cause)) = self.publish(path) {
            self.notices.give(format!("the hub cannot have {}: {cause}", path.display()));
        }
        self.library.close(path);
    }
}
