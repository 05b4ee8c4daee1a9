//! Packs this build as an archive: for a release, or for a guest at the hub.

use std::{
    collections::BTreeSet,
    env::consts::{ARCH, EXE_SUFFIX, OS},
    fs::{self, File},
    io::{self, Write},
    net::SocketAddr,
    path::{Path, PathBuf},
    time::SystemTime,
};

use content::baked::{Digest, Entry, Folder, Shelf};
use flate2::{Compression, write::GzEncoder};
use hub::KitLabel;
use stream::Url;

use super::{CONTENT, NOTICES, SOURCES, Sources, home};
use crate::{Library, Origin};

const GAME: &str = "hulldown";
const HEADLESS: &str = "hulldown-headless";
const ONLY_FOR_LINUX: [&str; 3] = [".desktop", ".service", ".sh"];

pub struct Kit {
    library: Library,
    /// Each by its name in the archive.
    binaries: Vec<(String, PathBuf)>,
    /// The dependencies' licences, which only a release has.
    pub notices: PathBuf,
    /// What a locked hub is read with.
    key: Option<String>,
}

enum Body {
    Bytes(Vec<u8>),
    /// With its length and its time, which say whether it has changed.
    File(PathBuf, u64, SystemTime),
}

impl Body {
    /// Never through a link, which could lead anywhere.
    fn of(path: PathBuf) -> Option<Self> {
        let about = fs::symlink_metadata(&path).ok().filter(fs::Metadata::is_file)?;
        Some(Self::File(path, about.len(), about.modified().ok()?))
    }
}

impl Kit {
    /// `None` if the binaries have been renamed or removed.
    pub fn of(library: &Library, key: Option<String>) -> Option<Self> {
        let home = home()?;
        let names = [GAME, HEADLESS].map(|name| format!("{name}{EXE_SUFFIX}"));
        let binaries = names.into_iter().map(|name| (name.clone(), home.join(name)));
        let binaries =
            Vec::from_iter(binaries.filter(|(_, path)| Body::of(path.clone()).is_some()));
        let notices = home.join(NOTICES);
        (!binaries.is_empty()).then(|| Self { library: library.clone(), binaries, notices, key })
    }

    /// Of the archive without its ending, and of the one folder in it.
    pub fn name(&self) -> String {
        let kind = if self.has_window() { GAME } else { HEADLESS };
        format!("{kind}-{}-{OS}-{ARCH}", env!("CARGO_PKG_VERSION"))
    }

    fn has_window(&self) -> bool {
        self.binaries.iter().any(|(name, _)| name.strip_suffix(EXE_SUFFIX) == Some(GAME))
    }

    /// As small as it can be made. It names the CDN that `--cdn` does, if any.
    pub fn write_release(&self, out: impl Write) -> io::Result<()> {
        if self.library.cdn.as_ref().is_some_and(Url::has_secret) {
            return Err(io::Error::other("a release cannot name a CDN that needs a password"));
        }
        let cdn = self.library.cdn.as_ref().map(ToString::to_string);
        let items = self.items(&Sources { cdn, hub: None })?;
        if !items.iter().any(|(name, _)| name == SOURCES) {
            return Err(io::Error::other("a part of the content's `base` is missing; bake again"));
        }
        self.write(&items, out, Compression::best())
    }

    /// A guest fetches from wherever this game does, and from this game if that bakes for itself or has
    /// a password for its CDN.
    fn sources_for_a_guest(&self, hub: SocketAddr) -> Sources {
        let library = &self.library;
        let has_all = matches!(&library.origin, Origin::Packaged(it) if it.has_large_parts());
        let key = self.key.as_ref().map_or(String::new(), |key| format!("guest:{key}@"));
        match (library.own_cdn(), &library.origin) {
            (Some(cdn), _) if !has_all && !cdn.has_secret() => {
                Sources { cdn: Some(cdn.to_string()), hub: None }
            }
            (None, Origin::Packaged(it)) if !has_all && it.cdn().is_some() => it.sources.clone(),
            _ => Sources { cdn: None, hub: Some(format!("http://{key}{hub}")) },
        }
    }

    fn items(&self, sources: &Sources) -> io::Result<Vec<(String, Body)>> {
        let mut items = Vec::new();
        for (name, path) in &self.binaries {
            items.push((name.clone(), Body::of(path.clone()).ok_or(io::ErrorKind::NotFound)?));
        }
        let assets = self.library.assets;
        let is_for_here =
            |name: &str| OS == "linux" || !ONLY_FOR_LINUX.iter().any(|it| name.ends_with(it));
        let extras = assets.under("assets/package").filter(|(name, _)| is_for_here(name));
        let licences = [
            ("licences/Hulldown-MIT.txt", "LICENSE-MIT"),
            ("licences/Hulldown-Apache-2.0.txt", "LICENSE-APACHE"),
            ("licences/Inter-OFL.txt", "assets/fonts/OFL.txt"),
        ];
        let licences =
            licences.into_iter().filter_map(|(name, file)| Some((name, assets.get(file)?)));
        items
            .extend(extras.chain(licences).map(|(name, it)| (name.into(), Body::Bytes(it.into()))));
        items.extend(Body::of(self.notices.clone()).map(|body| (NOTICES.into(), body)));
        if let Some(base) = base(&self.library.shipped_folder()) {
            let sources = toml::to_string(sources).map_err(io::Error::other)?;
            items.push((SOURCES.into(), Body::Bytes(sources.into())));
            items.extend(base);
        }
        Ok(items)
    }

    fn write(
        &self,
        items: &[(String, Body)],
        out: impl Write,
        effort: Compression,
    ) -> io::Result<()> {
        let mut archive = tar::Builder::new(GzEncoder::new(out, effort));
        // The binary's, so that an archive that is packed again is the same, and can be resumed.
        let built_at = items.iter().find_map(|(_, body)| match body {
            Body::File(_, _, time) => time.duration_since(SystemTime::UNIX_EPOCH).ok(),
            Body::Bytes(_) => None,
        });
        for (name, body) in items {
            let is_a_program =
                name.ends_with(".sh") || self.binaries.iter().any(|(it, _)| it == name);
            let (mut header, path) = (tar::Header::new_gnu(), format!("{}/{name}", self.name()));
            header.set_mode(if is_a_program { 0o755 } else { 0o644 });
            header.set_mtime(built_at.unwrap_or_default().as_secs());
            match body {
                Body::Bytes(bytes) => {
                    header.set_size(bytes.len() as u64);
                    archive.append_data(&mut header, path, bytes.as_slice())?;
                }
                Body::File(source, ..) => {
                    let file = File::open(source)?;
                    header.set_size(file.metadata()?.len());
                    archive.append_data(&mut header, path, file)?;
                }
            }
        }
        archive.into_inner()?.finish()?.flush()
    }
}

/// Just what the manifest leads to. With none, or with a part missing, a guest's game bakes its own.
fn base(folder: &Folder) -> Option<Vec<(String, Body)>> {
    let (manifest, shelf) = (folder.manifest().ok()?, Shelf::Base);
    let item = |path: &Path, body: Body| {
        let inside = path.strip_prefix(&folder.0).ok()?.to_str()?.replace('\\', "/");
        Some((format!("{CONTENT}/{inside}"), body))
    };
    let (mut parts, mut records) = (BTreeSet::new(), BTreeSet::new());
    for entry in manifest.0.values() {
        if let Entry::Built { parts: own, later, .. } = entry {
            parts.extend(own.iter().map(|part| folder.part_file(shelf, part.blob.digest)));
            records.extend(later.map(|key| folder.record_file(shelf, key)));
        }
    }
    let on_disk = |path: &PathBuf| item(path, Body::of(path.clone())?);
    let mut items = parts.iter().map(on_disk).collect::<Option<Vec<_>>>()?;
    items.extend(records.iter().filter_map(on_disk));
    items.extend(item(&folder.manifest_file(), Body::Bytes(manifest.to_bytes())));
    Some(items)
}

impl hub::Kit for Kit {
    fn label(&self) -> KitLabel {
        KitLabel { name: self.name(), os: OS, arch: ARCH, has_window: self.has_window() }
    }

    fn stamp(&self, hub: SocketAddr) -> io::Result<Digest> {
        let describe = |(name, body): (String, Body)| match body {
            Body::Bytes(bytes) => format!("{name} {}", Digest::of(&bytes)),
            Body::File(_, length, time) => format!("{name} {length} {time:?}"),
        };
        let items = self.items(&self.sources_for_a_guest(hub))?;
        Ok(Digest::of_value(&Vec::from_iter(items.into_iter().map(describe))))
    }

    /// A LAN is faster than any tighter packing.
    fn pack(&self, hub: SocketAddr, out: &mut File) -> io::Result<()> {
        self.write(&self.items(&self.sources_for_a_guest(hub))?, out, Compression::fast())
    }
}
