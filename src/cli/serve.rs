//! `serve`: the hub by itself.

use std::{error::Error, net::IpAddr, sync::mpsc};

use app::{Feed, Library, Saying};
use clap::Args;
use serde_json::json;
use session::DEFAULT_PORT;

use crate::{
    cache::megabytes,
    output::{self, Output},
};

#[derive(Debug, Args)]
pub(crate) struct Flags {
    /// Listen only on this address of yours [default: all of them]
    #[arg(long, value_name = "IP")]
    pub bind: Option<IpAddr>,
    /// The TCP port; 0 for any
    #[arg(long, value_name = "N", default_value_t = DEFAULT_PORT)]
    port: u16,
    /// Ask for this password, and show the matches that were played under it too
    #[arg(long, value_name = "TEXT", env = "HULLDOWN_PASSWORD", hide_env_values = true)]
    password: Option<String>,
}

impl Flags {
    /// Without `--content` it bakes the game's own assets, and serves each part once it is baked.
    pub(crate) fn run(self, library: &Library, output: Output) -> Result<(), Box<dyn Error>> {
        let (stop, stopped) = mpsc::channel();
        ctrlc::set_handler(move || _ = stop.send(()))?;
        let password = self.password.unwrap_or_default();
        let portal = library.entrance(self.bind, &password).open(library, self.port, None)?;
        let (feed, urls) = (Feed::start(library)?, portal.links());
        let result = json!({
            "url": urls.first(), "urls": urls, "port": portal.hub.address().port(),
            "organiser_url": portal.organisers_link(),
        });
        let [open, secret] = portal.announcement();
        output.print_line(
            &result,
            format!("{open}\nIt is also the address for --cdn.\n{secret}\nCtrl-C stops it."),
        )?;
        while stopped.recv_timeout(crate::lan::LOOKS_EVERY).is_err() {
            faults_of(&feed).for_each(|fault| output::note(format_args!("warning: {fault}")));
        }
        output::note(format_args!("Sent {}.", megabytes(portal.hub.sent_bytes())));
        Ok(())
    }
}

pub(crate) fn faults_of(feed: &Feed) -> impl Iterator<Item = String> {
    feed.take_bulletins().into_iter().filter_map(|bulletin| match bulletin.says {
        Saying::Fault(cause) => Some(cause),
        _ => None,
    })
}
