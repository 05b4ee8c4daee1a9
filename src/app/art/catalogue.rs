//! The content at one moment. Reading from it waits for the disk, so no frame should.

use std::{
    collections::BTreeSet,
    path::PathBuf,
    sync::{Arc, Mutex, PoisonError},
};

use bake::Ground;
use content::{
    Class, Colour, Source,
    baked::{
        Blob, Briefing, Digest, Entry, Folder, Layer, Material, Mips, Model, Occlusion, Part,
        Record, Shelf, Sound,
    },
};
use sim::{Arena, Skin};
use stream::Streamer;

use super::{bundle::Bundle, records::Records};

/// The folder of the ids of other players' own skins, each named by its bundle's hash.
pub(super) const WORN: &str = "worn/";

pub fn is_a_skin(id: &str) -> bool {
    id.starts_with("skins/") || id.starts_with(WORN)
}

/// What it is listed as, if it is listed.
pub fn skin_id(skin: Skin) -> String {
    format!("{}{skin}", if skin.bundle().is_some() { WORN } else { "skins/" })
}

#[derive(Clone)]
pub struct Catalogue {
    folders: Vec<Folder>,
    streamer: Streamer,
    /// This game's assets, each in its last good version.
    pub(super) own: Bundle,
    /// Other games' assets, as far as their base parts have come.
    borrowed: Bundle,
    /// Both, the borrowed laid over the own.
    listed: Bundle,
    /// The files of `base` that were missing or not whole when they were read.
    pub(super) damaged: Arc<Mutex<Vec<PathBuf>>>,
}

/// A material or a skin, as far as it is known without reading its mips.
#[derive(Debug, Clone, PartialEq)]
pub struct Coating {
    pub about: Material,
    /// In the order of [`Layer::ALL`].
    pub layers: [Mips; 2],
    /// Whether the large mips are named yet. They are not until they are baked.
    pub is_listed: bool,
    /// All of it is in `base`.
    pub is_pinned: bool,
}

impl Catalogue {
    pub(super) fn empty(folders: Vec<Folder>, streamer: Streamer) -> Self {
        let [own, borrowed, listed] = Default::default();
        Self { folders, streamer, own, borrowed, listed, damaged: Arc::default() }
    }

    /// An asset that has failed keeps its last good version.
    pub(super) fn follow(&mut self, manifest: &content::baked::Manifest, records: &Records) {
        let before = std::mem::take(&mut self.own);
        for (id, entry) in &manifest.0 {
            let built = Some(entry).filter(|entry| matches!(entry, Entry::Built { .. }));
            if let Some(entry) = built.or(before.manifest.0.get(id)) {
                self.own.adopt(id, entry, &before);
            }
        }
        self.find_records(records);
    }

    /// Takes those that have come to the disk.
    pub(super) fn find_records(&mut self, records: &Records) {
        for key in self.own.unlisted() {
            self.own.records.extend(records.on_disk(key).map(|record| (key, record)));
        }
        self.lay_out();
    }

    pub(super) fn add_record(&mut self, key: Digest, record: Record) {
        self.own.records.entry(key).or_insert(record);
        self.lay_out();
    }

    pub(super) fn borrow(&mut self, borrowed: Bundle) {
        self.borrowed = borrowed;
        self.lay_out();
    }

    fn lay_out(&mut self) {
        self.listed = self.own.clone();
        for (id, entry) in &self.borrowed.manifest.0 {
            self.listed.adopt(id, entry, &self.borrowed);
        }
    }

    pub(crate) fn listed(&self) -> &Bundle {
        &self.listed
    }

    pub fn ids(&self) -> impl Iterator<Item = &str> {
        self.listed.manifest.0.keys().map(String::as_str)
    }

    /// The assets in a folder such as `skins/`, each with what changes whenever it does.
    pub fn under<'a>(&'a self, folder: &'a str) -> impl Iterator<Item = (&'a str, Digest)> {
        let entries = self.listed.manifest.0.range(folder.to_owned()..);
        (entries.take_while(move |(id, _)| id.starts_with(folder)))
            .map(|(id, entry)| (id.as_str(), Digest::of_value(entry)))
    }

    /// An asset's parts in `cdn`. `None` if it has some, and it is not known yet what they are.
    pub fn large_parts(&self, id: &str) -> Option<&[Part]> {
        match self.listed.manifest.0.get(id) {
            Some(Entry::Built { later: Some(key), .. }) => Some(&self.listed.records.get(key)?.0),
            _ => Some(&[]),
        }
    }

    /// All that a match on this map can draw, with its briefing. Any tank may wear any skin.
    pub fn needed_on(&self, map: &str) -> BTreeSet<&str> {
        let tanks = Class::ALL.map(|class| format!("models/{}", class.id()));
        let roots = [format!("maps/{map}"), format!("briefings/{map}")].into_iter().chain(tanks);
        let drawn = roots.flat_map(|id| self.listed.manifest.drawn_with(&id));
        drawn.chain(self.under("skins/").map(|(id, _)| id)).collect()
    }

    /// The materials and models of this map alone.
    pub(super) fn drawn_on(&self, map: &str) -> BTreeSet<&str> {
        self.listed.manifest.drawn_with(&format!("maps/{map}"))
    }

    pub fn map_names(&self) -> impl Iterator<Item = &str> {
        self.ids().filter_map(|id| id.strip_prefix("maps/"))
    }

    /// The name that this arena's map is listed under, if it is.
    pub fn map_name(&self, arena: &Arena) -> Option<&str> {
        self.map_names().find(|name| {
            let bytes = self.read(&format!("maps/{name}"), Part::MAIN).unwrap_or_default();
            Source::decode(String::new(), &bytes).is_ok_and(|it| it.text() == &*arena.text)
        })
    }

    /// A part of `base`: this game's, or another's that has been fetched.
    pub fn base_part(&self, blob: Blob) -> Option<Vec<u8>> {
        if !self.own.base_blobs().any(|own| own == blob) {
            return self.streamer.read(blob);
        }
        let mut faults = Vec::new();
        let mut read = |folder: &Folder| {
            folder.part(Shelf::Base, blob).map_err(|it| faults.push(it.path)).ok()
        };
        let bytes = self.folders.iter().find_map(&mut read);
        if bytes.is_none() {
            self.damaged.lock().unwrap_or_else(PoisonError::into_inner).extend(faults);
        }
        bytes
    }

    fn read(&self, id: &str, name: &str) -> Option<Vec<u8>> {
        self.base_part(self.listed.manifest.0.get(id)?.part(name)?)
    }

    pub fn model(&self, id: &str) -> Option<Model> {
        Model::decode(&self.read(id, Part::MAIN)?)
    }

    pub fn sound(&self, id: &str) -> Option<Sound> {
        Sound::decode(&self.read(id, Part::MAIN)?)
    }

    pub fn briefing(&self, id: &str) -> Option<Briefing> {
        Briefing::decode(&self.read(id, Part::MAIN)?)
    }

    /// What a material averages to.
    pub fn colour(&self, id: &str) -> Option<Colour> {
        Material::decode(&self.read(id, Part::MAIN)?).map(|about| about.colour())
    }

    /// A model's own material is named as in `models/lorry#0`.
    pub fn coating(&self, name: &str) -> Option<Coating> {
        let entries = &self.listed.manifest.0;
        let own = name.rfind('#').filter(|_| !entries.contains_key(name));
        let (id, own) = name.split_at(own.unwrap_or(name.len()));
        let Entry::Built { parts, later, .. } = entries.get(id)? else { return None };
        let about = Material::decode(&self.read(id, &Material::part_name(own, Part::MAIN))?)?;
        let large = self.large_parts(id);
        let parts = [parts, large.unwrap_or_default()].concat();
        let [colour, normal] = Layer::ALL.map(|layer| Mips::of(own, layer, &parts));
        let (is_listed, is_pinned) = (large.is_some(), later.is_none());
        Some(Coating { about, layers: [colour?, normal?], is_listed, is_pinned })
    }

    /// The baked one, if any map has this ground. Otherwise it is worked out here.
    pub fn occlusion(&self, arena: &Arena) -> Occlusion {
        let ground = Ground::of(arena);
        let name = Occlusion::part_for(Digest::of_value(&ground));
        let baked = self.under("maps/").find_map(|(id, _)| self.read(id, &name));
        baked.and_then(|bytes| Occlusion::decode(&bytes)).unwrap_or_else(|| ground.occlusion())
    }
}
