//! `serve`: the hub by itself.

use std::{
    error::Error,
    net::{IpAddr, SocketAddr},
    sync::mpsc,
};

use app::{Feed, Library, Saying};
use clap::Args;
use hub::Hub;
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
}

impl Flags {
    /// Without `--content` it bakes the game's own assets, and serves each part once it is baked.
    pub(crate) fn run(self, library: &Library, output: Output) -> Result<(), Box<dyn Error>> {
        let (stop, stopped) = mpsc::channel();
        ctrlc::set_handler(move || _ = stop.send(()))?;
        let streamer = library.streamer()?;
        let hub = Hub::start(hub::Options {
            bind: self.bind,
            port: self.port,
            content: library.content_folder(),
            pacer: streamer.pacer().clone(),
            cache: Some(streamer.cache().clone()),
        })?;
        let feed = Feed::start(library)?;
        let url = |ip: IpAddr| format!("http://{}/", SocketAddr::new(ip, hub.address().port()));
        let urls = Vec::from_iter(transport::own_ips(self.bind).into_iter().map(url));
        let text = format!("Serving at {}\nGive it to --cdn. Ctrl-C stops it.", urls.join(" and "));
        let result = json!({ "url": urls.first(), "urls": urls, "port": hub.address().port() });
        output.print_line(&result, text)?;
        while stopped.recv_timeout(crate::lan::LOOKS_EVERY).is_err() {
            tell_faults(&feed);
        }
        output::note(format_args!("Sent {}.", megabytes(hub.sent_bytes())));
        Ok(())
    }
}

fn tell_faults(feed: &Feed) {
    for bulletin in feed.take_bulletins() {
        if let Saying::Fault(cause) = bulletin.says {
            output::note(format_args!("warning: {cause}"));
        }
    }
}
