//! The content at one moment. Reading from it waits for the disk, so no frame should.

use std::{
    collections::BTreeMap,
    sync::{Arc, Mutex, PoisonError},
};

use bake::Ground;
use content::{
    Colour,
    baked::{
        Blob, Digest, Entry, Folder, Layer, Manifest, Material, Mips, Model, Occlusion, Part,
        Shelf, Sound,
    },
};
use sim::Arena;

#[derive(Debug, Clone)]
pub struct Catalogue {
    pub(super) folder: Folder,
    listings: BTreeMap<String, Listing>,
    /// The parts that were missing or not whole when they were read.
    pub(super) damaged: Arc<Mutex<Vec<(Shelf, Blob)>>>,
}

#[derive(Debug, Clone, PartialEq)]
struct Listing {
    parts: Vec<Part>,
    later: Option<Digest>,
    /// Empty until they are baked.
    large: Vec<Part>,
}

/// A material's two chains of mips, each from `side` down to 1.
#[derive(Debug, Clone, PartialEq)]
pub struct Textures {
    pub about: Material,
    pub side: u32,
    pub colour: Vec<u8>,
    pub normal: Vec<u8>,
}

impl Catalogue {
    pub(super) fn empty(folder: Folder) -> Self {
        Self { folder, listings: BTreeMap::new(), damaged: Arc::default() }
    }

    /// An asset that has failed keeps its last good version.
    pub(super) fn follow(&mut self, manifest: &Manifest) {
        self.listings.retain(|id, _| manifest.0.contains_key(id));
        for (id, entry) in &manifest.0 {
            let Entry::Built { parts, later, .. } = entry else { continue };
            let kept = self.listings.get(id).filter(|old| old.later == *later);
            let large = kept.map_or(Vec::new(), |old| old.large.clone());
            self.listings
                .insert(id.clone(), Listing { parts: parts.clone(), later: *later, large });
        }
        self.find_large_parts();
    }

    /// Says whether any have come.
    pub(super) fn find_large_parts(&mut self) -> bool {
        let mut has_found = false;
        for listing in self.listings.values_mut().filter(|listing| listing.large.is_empty()) {
            listing.large =
                listing.later.and_then(|key| self.folder.record(key)).map_or(Vec::new(), |it| it.0);
            has_found |= !listing.large.is_empty();
        }
        has_found
    }

    /// The assets in a folder such as `skins/`, each with what changes whenever it does.
    pub fn under<'a>(&'a self, folder: &'a str) -> impl Iterator<Item = (&'a str, Digest)> {
        let listings = self.listings.range(folder.to_owned()..);
        (listings.take_while(move |(id, _)| id.starts_with(folder)))
            .map(|(id, it)| (id.as_str(), Digest::of_value(&(&it.parts, it.later))))
    }

    pub fn has_large_parts(&self, id: &str) -> bool {
        self.listings.get(id).is_some_and(|listing| !listing.large.is_empty())
    }

    fn read(&self, id: &str, shelf: Shelf, name: &str) -> Option<Vec<u8>> {
        let listing = self.listings.get(id)?;
        let parts = [&listing.parts, &listing.large][shelf as usize];
        self.read_blob(shelf, parts.iter().find(|part| part.name == name)?.blob)
    }

    fn read_blob(&self, shelf: Shelf, blob: Blob) -> Option<Vec<u8>> {
        let note =
            |_: &_| self.damaged.lock().unwrap_or_else(PoisonError::into_inner).push((shelf, blob));
        self.folder.part(shelf, blob).inspect_err(note).ok()
    }

    pub fn model(&self, id: &str) -> Option<Model> {
        Model::decode(&self.read(id, Shelf::Base, Part::MAIN)?)
    }

    pub fn sound(&self, id: &str) -> Option<Sound> {
        Sound::decode(&self.read(id, Shelf::Base, Part::MAIN)?)
    }

    /// What a material averages to.
    pub fn colour(&self, id: &str) -> Option<Colour> {
        Material::decode(&self.read(id, Shelf::Base, Part::MAIN)?).map(|about| about.colour())
    }

    /// As sharp as there are whole parts for, up to `most_side`. A model's own material is named as in
    /// `models/lorry#0`. With `unpacks`, a texel is four bytes and not part of a block.
    pub fn textures(&self, name: &str, most_side: u32, unpacks: bool) -> Option<Textures> {
        let own = name.rfind('#').filter(|_| !self.listings.contains_key(name));
        let (id, prefix) = name.split_at(own.unwrap_or(name.len()));
        let main = Material::part_name(prefix, Part::MAIN);
        let about = Material::decode(&self.read(id, Shelf::Base, &main)?)?;
        let listing = self.listings.get(id)?;
        let parts = [&listing.parts[..], &listing.large].concat();
        let shelf = if listing.later.is_some() { Shelf::Cdn } else { Shelf::Base };
        let [colour, normal] = Layer::ALL.map(|layer| {
            let mips = Mips::of(prefix, layer, &parts)?;
            let small = self.read_blob(Shelf::Base, mips.small)?;
            let (mut side, mut blocks) =
                (mips.small_side, Mips::inflate_small(&small, mips.small_side)?);
            for mip in mips.large.iter().take_while(|mip| mip.side <= most_side) {
                let level =
                    self.read_blob(shelf, mip.blob).and_then(|it| Mips::inflate(&it, mip.side));
                let Some(level) = level else { break };
                (side, blocks) = (mip.side, [level, blocks].concat());
            }
            Some((layer, side, blocks))
        });
        let chains = [colour?, normal?];
        let side = chains[0].1.min(chains[1].1);
        let [colour, normal] = chains.map(|(layer, top, blocks)| {
            let (mut rest, mut kept) = (&blocks[..], Vec::new());
            for own in (0..=top.ilog2()).map(|it| top >> it) {
                let level = rest.split_off(..Mips::level_bytes(own)).unwrap_or_default();
                if own <= side {
                    kept.extend(if unpacks { layer.unpack(level, own) } else { level.to_vec() });
                }
            }
            kept
        });
        Some(Textures { about, side, colour, normal })
    }

    /// The baked one, if any map has this ground. Otherwise it is worked out here.
    pub fn occlusion(&self, arena: &Arena) -> Occlusion {
        let ground = Ground::of(arena);
        let name = Occlusion::part_for(Digest::of_value(&ground));
        let baked = self.under("maps/").find_map(|(id, _)| self.read(id, Shelf::Base, &name));
        baked.and_then(|bytes| Occlusion::decode(&bytes)).unwrap_or_else(|| ground.occlusion())
    }
}
