//! A release: both binaries with `base` beside them. This is how a game finds its own, and `kit` how
//! one is made.

mod kit;

use std::{
    env,
    fmt::Display,
    net::TcpStream,
    path::{Path, PathBuf},
    sync::OnceLock,
    time::Duration,
};

use content::baked::{Folder, Shelf};
use serde::{Deserialize, Serialize};
use stream::Url;

pub use self::kit::Kit;
use crate::Error;

const CONTENT: &str = "content";
const SOURCES: &str = "content/sources.toml";
const NOTICES: &str = "licences/dependencies.txt";
/// The game starts this much later away from the LAN that it was downloaded on.
const HUB_ANSWERS_WITHIN: Duration = Duration::from_millis(500);

/// It is only ever read.
#[derive(Debug)]
pub struct Package {
    pub(crate) content: Folder,
    sources: Sources,
    cdn: OnceLock<Option<Url>>,
}

/// Where the content's `cdn` folder is served.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Sources {
    cdn: Option<String>,
    /// The hub that the game was downloaded from. It is gone after the party, and then is no source.
    hub: Option<String>,
}

impl Sources {
    fn read(path: &Path) -> Result<Self, Error> {
        if !path.exists() {
            return Ok(Self::default());
        }
        let refuse = |cause: &dyn Display| Error::Sources {
            path: path.into(),
            cause: cause.to_string().trim_end().into(),
        };
        let sources: Self =
            toml::from_str(content::Source::read(path)?.text()).map_err(|it| refuse(&it))?;
        for url in sources.cdn.iter().chain(&sources.hub) {
            url.parse::<Url>().map_err(|it| refuse(&it))?;
        }
        Ok(sources)
    }
}

/// Where the running binary really is, though it was started through a link.
fn home() -> Option<PathBuf> {
    let binary = env::current_exe().ok()?;
    binary.canonicalize().unwrap_or(binary).parent().map(Path::to_owned)
}

impl Package {
    /// A binary that has no content beside it bakes its own.
    pub(crate) fn beside_this_binary() -> Result<Option<Self>, Error> {
        home().map_or(Ok(None), |home| Self::at(&home))
    }

    pub fn at(folder: &Path) -> Result<Option<Self>, Error> {
        let content = Folder(folder.join(CONTENT));
        if content.manifest().is_err() {
            return Ok(None);
        }
        let sources = Sources::read(&folder.join(SOURCES))?;
        Ok(Some(Self { content, sources, cdn: OnceLock::new() }))
    }

    pub(crate) fn has_large_parts(&self) -> bool {
        self.content.parts_folder(Shelf::Cdn).is_dir()
    }

    pub(crate) fn cdn(&self) -> Option<Url> {
        let parse = |text: &Option<String>| text.as_ref()?.parse::<Url>().ok();
        let answers = |hub: &Url| {
            hub.socket_address()
                .is_some_and(|it| TcpStream::connect_timeout(&it, HUB_ANSWERS_WITHIN).is_ok())
        };
        let choose =
            || parse(&self.sources.hub).filter(answers).or_else(|| parse(&self.sources.cdn));
        self.cdn.get_or_init(choose).clone()
    }
}
