//! Downloads a replay into the replays folder, where it is like any that was recorded there.

use std::{
    fs,
    io::Write,
    path::{Path, PathBuf},
};

use replay::{EXTENSION, Replay};
use stream::Url;

use super::{agent, body_of, escaped, successful, unescaped};
use crate::{Error, Library};

/// Twice what a hub takes.
const MOST_BYTES: u64 = 256 << 20;

/// A drive's letter is no scheme.
fn is_a_url(file: &Path) -> bool {
    let is_scheme = |scheme: &str| scheme.len() > 1 && scheme.chars().all(char::is_alphabetic);
    file.to_string_lossy().split_once("://").is_some_and(|(it, _)| is_scheme(it)) && !file.exists()
}

impl Library {
    /// For what a user typed: a path, the address of a replay, or that of its page at a hub.
    pub fn replay_file(&self, typed: &Path) -> Result<PathBuf, Error> {
        if !is_a_url(typed) {
            return Ok(typed.to_owned());
        }
        let (title, bytes) = download(typed.to_string_lossy().trim())?;
        let shelf = self.data_dir.replays();
        let is_the_same = |row: &replay::Row| {
            row.bytes == bytes.len() as u64 && fs::read(&row.path).is_ok_and(|it| it == bytes)
        };
        if let Some(row) = shelf.list()?.into_iter().find(is_the_same) {
            return Ok(row.path);
        }
        let unsaved = |source| Error::Save { path: shelf.folder().into(), source };
        let (path, mut file) = shelf.create(&title).map_err(unsaved)?;
        let written = file.write_all(&bytes);
        drop(file);
        written.inspect_err(|_| drop(fs::remove_file(&path))).map_err(unsaved)?;
        Ok(path)
    }
}

/// Gives its title and its bytes, which are a replay's.
fn download(typed: &str) -> Result<(String, Vec<u8>), Error> {
    let address = typed.split('#').next().unwrap_or_default();
    let (place, query) = address.split_at(address.find('?').unwrap_or(address.len()));
    let server = place.parse::<Url>().map_err(|error| Error::Web(error.to_string()))?;
    let get = |ending: &str| {
        let url = escaped(&format!("{place}{ending}{query}"), "%/:?@!$&'()*+,;=[]");
        successful(agent(&server).get(url).call(), &server).map_err(Error::Web)
    };
    let mut reply = get("")?;
    if reply.body().mime_type() == Some("text/html") {
        let is_a_match_page = place.rsplit('/').nth(1) == Some("replays");
        if !is_a_match_page {
            return Err(Error::Web(format!("{server} is a web page, and not a replay")));
        }
        reply = get(&format!(".{EXTENSION}"))?;
    }
    let given = reply.headers().get("content-disposition").and_then(|it| it.to_str().ok());
    let given = given.and_then(|it| it.split_once("filename*=UTF-8''")?.1.split(';').next());
    let name = unescaped(given.or(place.rsplit('/').next()).unwrap_or_default());
    let title = name.strip_suffix(&format!(".{EXTENSION}")).unwrap_or(&name).to_owned();

    let bytes = body_of(reply, MOST_BYTES, &server).map_err(Error::Web)?;
    Replay::from_bytes(&server.to_string(), bytes.clone())?;
    Ok((title, bytes))
}
