//! A hub, as the game's replay browser uses it.

use std::{fmt, fs, net::SocketAddr, path::Path, str::FromStr};

use hub::Listed;
use replay::{MatchResult, Row, Summary};
use serde::{Deserialize, de::DeserializeOwned};
use stream::Url;

use super::{agent, body_of, escaped, successful, unescaped};
use crate::{DataDir, Error, split_address};

/// Several times what a full library's list takes.
const MOST_JSON_BYTES: u64 = 64 << 20;
const MOST_NAME_CHARS: usize = 160;
const CANNOT_SHARE: &str = "takes replays only from its organiser and from those who have had a \
    seat in its match; join the match first, or give the organiser's link";

/// It shows as its address alone.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct HubLink {
    server: Url,
    /// The organiser's token, a seat's pass, or what opens a locked hub.
    key: Option<String>,
}

/// Any link to its pages, or an address as `join` takes it.
impl FromStr for HubLink {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (scheme, rest) = text.trim().split_once("://").unwrap_or(("", text.trim()));
        let (address, rest) = rest.split_at(rest.find(['/', '?', '#']).unwrap_or(rest.len()));
        let server = if scheme.is_empty() {
            let (host, port) = split_address(address)?;
            if host.contains(':') {
                format!("http://[{host}]:{port}")
            } else {
                format!("http://{host}:{port}")
            }
        } else {
            format!("{scheme}://{address}")
        };
        let mut words = rest.split(['?', '#', '&']);
        let key = words.find_map(|it| it.strip_prefix("token=").or(it.strip_prefix("key=")));
        let password = || Some(address.rsplit_once('@')?.0.split_once(':')?.1);
        Ok(Self {
            server: server.parse::<Url>().map_err(|it| it.to_string())?,
            key: key.or_else(password).map(unescaped),
        })
    }
}

impl fmt::Display for HubLink {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.server.fmt(out)
    }
}

impl HubLink {
    pub(crate) fn with_key(hub: SocketAddr, key: String) -> Option<Self> {
        Some(Self { server: crate::hub_url(hub)?, key: Some(key) })
    }

    /// That of the last match, or the last that was typed.
    pub fn last(data_dir: &DataDir) -> Option<Self> {
        fs::read_to_string(data_dir.last_hub_file()).ok()?.parse().ok()
    }

    /// If it cannot be, it has to be typed the next time.
    pub fn remember(&self, data_dir: &DataDir) {
        drop(data_dir.write_secret(&data_dir.last_hub_file(), &self.url("/", "")));
    }

    /// Has it go on with the key of `last`, if it is the same hub and has none of its own.
    pub fn or_as_before(self, last: Option<Self>) -> Self {
        last.filter(|last| self.key.is_none() && last.server == self.server).unwrap_or(self)
    }

    fn url(&self, path: &str, query: &str) -> String {
        let key = self.key.as_ref().map(|key| format!("key={}", escaped(key, "")));
        let words =
            Vec::from_iter(key.as_deref().into_iter().chain([query]).filter(|it| !it.is_empty()));
        format!(
            "{}{path}{}{}",
            self.server,
            if words.is_empty() { "" } else { "?" },
            words.join("&")
        )
    }

    fn read<T: DeserializeOwned>(
        &self,
        outcome: Result<ureq::http::Response<ureq::Body>, ureq::Error>,
    ) -> Result<T, Error> {
        let reply = successful(outcome, &self.server).map_err(Error::Web)?;
        let body = body_of(reply, MOST_JSON_BYTES, &self.server).map_err(Error::Web)?;
        serde_json::from_slice(&body)
            .map_err(|_| Error::Web(format!("{self} does not answer as a Hulldown hub does")))
    }

    /// Each row's path is the web address of its file.
    pub fn list(&self) -> Result<Vec<Row>, Error> {
        #[derive(Deserialize)]
        struct Listing {
            replays: Vec<Listed>,
        }
        let Listing { replays } =
            self.read(agent(&self.server).get(self.url("/api/replays", "")).call())?;
        Ok(replays.into_iter().map(|listed| self.row(listed)).collect())
    }

    fn row(&self, listed: Listed) -> Row {
        let line = |text: &str| net::to_line(text, MOST_NAME_CHARS);
        let result = match &listed.winner {
            _ if !listed.finished => MatchResult::Unfinished,
            Some(winner) => MatchResult::WonBy(line(winner)),
            None => MatchResult::Draw,
        };
        let file = format!("/replays/{}.{}", escaped(&listed.id, ""), replay::EXTENSION);
        Row {
            path: self.url(&file, "").into(),
            name: line(&listed.name),
            bytes: listed.bytes,
            date: listed.recorded_at,
            is_favourite: false,
            may_be_pruned: false,
            summary: Ok(Summary {
                map: line(&listed.map),
                mode: listed.mode,
                recorded_at: listed.recorded_at,
                length_s: listed.duration_s,
                is_complete: listed.complete,
                result,
                team_scores: listed.team_scores,
                score: None,
                players: listed.people.iter().map(|name| line(name)).collect(),
            }),
        }
    }

    /// Uploads a replay, and gives the address of its page.
    pub fn share(&self, replay: &Path) -> Result<String, Error> {
        #[derive(Deserialize)]
        struct Welcome {
            you: String,
            most_replay_bytes: u64,
        }
        let unreadable = |cause| replay::Error::Unreadable { path: replay.into(), cause };
        let (agent, bytes) = (agent(&self.server), replay.metadata().map_err(unreadable)?.len());
        // A refusal that comes in the middle of a long upload is lost with the connection.
        let welcome: Welcome = self.read(agent.get(self.url("/api/hub", "")).call())?;
        if !["player", "organiser"].contains(&&*welcome.you) {
            return Err(Error::Web(format!("{self} {CANNOT_SHARE}")));
        }
        if bytes > welcome.most_replay_bytes {
            let most_mib = welcome.most_replay_bytes >> 20;
            return Err(Error::Web(format!(
                "{self} takes replays of up to {most_mib} MiB; share a clip of this one"
            )));
        }
        // Read first: the client would blame the hub for a file that fails or changes as it is sent.
        let contents = fs::read(replay).map_err(unreadable)?;
        let name = escaped(&replay.file_name().unwrap_or_default().to_string_lossy(), "");
        let request = agent.post(self.url("/api/replays", &format!("name={name}")));
        let listed: Listed = self.read(request.send(contents.as_slice()))?;
        Ok(format!("{self}/replays/{}", escaped(&listed.id, "")))
    }
}
