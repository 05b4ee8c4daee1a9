//! What a player is told of the bakes behind the game.

use std::collections::HashMap;

use bake::engine::{AssetReport, Report, Status};
use content::baked::{Entry, Manifest};

/// A later one on the same subject replaces it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Bulletin {
    pub subject: String,
    pub says: Saying,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Saying {
    News(String),
    Fault(String),
    /// What was said before no longer holds.
    Nothing,
}

#[derive(Debug, Default)]
pub(super) struct Board {
    pub unread: Vec<Bulletin>,
    /// By subject. Every bake reports each fault that stands, and the player is told once.
    standing: HashMap<String, Saying>,
}

/// A map or the tank specs. Those in play are watched for themselves, and the others do not matter.
fn is_stage(id: &str) -> bool {
    id == "tanks" || id.starts_with("maps/")
}

impl Board {
    pub(super) fn say_once(&mut self, subject: &str, says: Saying) {
        if !is_stage(subject)
            && self.standing.insert(subject.into(), says.clone()).as_ref() != Some(&says)
        {
            self.unread.push(Bulletin { subject: subject.into(), says });
        }
    }

    fn say(&mut self, subject: &str, says: Saying) {
        self.standing.remove(subject);
        self.unread
            .extend((!is_stage(subject)).then(|| Bulletin { subject: subject.into(), says }));
    }

    /// What the first bake builds is no news. Nor is an asset that only waits for a broken one, or
    /// it would crowd out the cause.
    pub(super) fn post_asset(&mut self, asset: &AssetReport, is_first: bool) {
        let AssetReport { id, reason, warnings, .. } = asset;
        match (asset.status, warnings.first()) {
            _ if asset.blocked_by.is_some() => {}
            (Status::Failed, _) => self.say_once(id, Saying::Fault(reason.clone())),
            (_, Some(warning)) => self.say_once(id, Saying::Fault(format!("{id}: {warning}"))),
            _ if asset.is_news() && matches!(self.standing.get(id), Some(Saying::Fault(_))) => {
                self.say(id, Saying::News(format!("{id} is mended")));
            }
            (status, None) if asset.is_news() && !is_first => {
                self.say(id, Saying::News(format!("{id} {}: {reason}", status.id())));
            }
            _ if self.standing.contains_key(id) => self.say(id, Saying::Nothing),
            _ => {}
        }
    }

    pub(super) fn post_report(&mut self, report: &Report, is_first: bool) {
        report.assets.iter().for_each(|asset| self.post_asset(asset, is_first));
        // One that was broken from the start was never known well enough to be reported as removed.
        let has_gone = |id: &&String| id.contains('/') && report.asset(id).is_none();
        for id in Vec::from_iter(self.standing.keys().filter(has_gone).cloned()) {
            self.say(&id, Saying::Nothing);
        }
        if let Some(warning) = report.warnings.last() {
            self.say_once("other files", Saying::News(warning.clone()));
        }
    }

    /// For content that another process bakes.
    pub(super) fn post_manifest(&mut self, manifest: &Manifest, before: Option<&Manifest>) {
        for (id, entry) in &manifest.0 {
            let is_changed = before.is_some_and(|it| it.0.get(id) != Some(entry));
            match entry {
                Entry::Failed { cause } => self.say_once(id, Saying::Fault(cause.clone())),
                Entry::Built { .. } if is_changed => {
                    self.say(id, Saying::News(format!("{id} changed")))
                }
                _ => {}
            }
        }
        let gone =
            before.iter().flat_map(|it| it.0.keys()).filter(|id| !manifest.0.contains_key(*id));
        gone.for_each(|id| self.say(id, Saying::Nothing));
    }
}
