//! What a bake writes, and what a download is kept in.

use std::fs;

use content::{
    baked::{
        Blob, Briefing, Digest, Layer, Manifest, Material, Mips, Model, Occlusion, Record, Sound,
    },
    codec,
};
use stream::Cache;

use crate::{Target, files_under, in_checkout};

/// A manifest, a record or any sort of part.
pub(crate) const PACKS: Target = Target {
    name: "packs",
    is_text: false,
    seeds: || {
        let files = files_under(&in_checkout("tests/samples/v1/content"));
        let opened = |file: &Vec<u8>| {
            let file = file.strip_prefix(MANIFEST_HEAD).unwrap_or(file);
            let unsealed = file.split_last_chunk::<32>().map(|(body, _)| body);
            let unsealed = unsealed.filter(|body| sealed(body) == file).map(Vec::from);
            unsealed.or(zstd::decode_all(file).ok())
        };
        files.iter().filter_map(opened).chain(files.clone()).collect()
    },
    try_out: unpack,
};

pub(crate) const SLICES: Target = Target {
    name: "slices",
    is_text: false,
    seeds: || {
        let folder = tempfile::tempdir().unwrap();
        let cache = Cache::open(folder.path(), LIMIT_BYTES);
        PARTS.iter().for_each(|part| cache.insert(Blob::of(part), part).unwrap());
        let mut files = files_under(folder.path());
        files.retain(|file| file.starts_with(b"HD-SLICE"));
        files
    },
    try_out: use_as_a_cache,
};

const MANIFEST_HEAD: &[u8] = b"hulldown content\n\x01";
const LIMIT_BYTES: u64 = 1 << 20;
const PARTS: [&[u8]; 3] = [b"one", b"and another", &[7; 300]];

fn sealed(body: &[u8]) -> Vec<u8> {
    [body, &codec::encode(&Digest::of(body))].concat()
}

fn unpack(bytes: &[u8]) -> bool {
    let manifest = Manifest::from_bytes(&[MANIFEST_HEAD, &sealed(bytes)].concat()).ok();
    for (id, manifest) in manifest.iter().flat_map(|it| it.0.keys().map(move |id| (id, it))) {
        manifest.drawn_with(id);
    }
    let key = bytes.first_chunk::<32>().and_then(|key| codec::decode(key).ok());
    let record = key.and_then(|key| Record::from_bytes(&sealed(bytes), key));
    for (Record(parts), layer) in record.iter().zip(Layer::ALL) {
        Mips::of("", layer, parts);
    }
    let is_packed = |part: &[u8]| {
        let mips =
            [4, 64, 256].map(|side| Mips::inflate(part, side).or(Mips::inflate_small(part, side)));
        Model::decode(part).is_some()
            | Sound::decode(part).is_some()
            | Occlusion::decode(part).is_some()
            | mips.iter().any(Option::is_some)
    };
    manifest.is_some()
        | record.is_some()
        | Material::decode(bytes).is_some()
        | Briefing::decode(bytes).is_some()
        | is_packed(bytes)
        | is_packed(&zstd::bulk::compress(bytes, 1).unwrap())
}

/// Two headers of 20 bytes and then slots of 44, each of which ends with its checksum.
fn with_true_checksums(slice: &[u8]) -> Vec<u8> {
    let mut slice = slice.to_vec();
    let Some((headers, rest)) = slice.split_at_mut_checked(40) else { return slice };
    let slots = u32::from_le_bytes(*headers[12..].first_chunk().unwrap()) as usize;
    for piece in headers.chunks_exact_mut(20).chain(rest.chunks_exact_mut(44).take(slots)) {
        let (body, sum) = piece.split_last_chunk_mut().unwrap();
        // Zeros stand for a vacant slot, and ones are left as damage.
        if ![[0; 4], [0xff; 4]].contains(sum) {
            *sum = crc32fast::hash(body).to_le_bytes();
        }
    }
    slice
}

fn use_as_a_cache(slice: &[u8]) -> bool {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("000001-00000000.slice"), with_true_checksums(slice)).unwrap();
    let cache = Cache::open(folder.path(), LIMIT_BYTES);
    let found = PARTS.map(|part| cache.read(Blob::of(part)).inspect(|read| assert_eq!(read, part)));
    cache.verify(|_, _| {});
    for part in PARTS {
        cache.insert(Blob::of(part), part).unwrap();
        assert_eq!(cache.read(Blob::of(part)).as_deref(), Some(part));
    }
    assert!(cache.status().bytes <= LIMIT_BYTES);
    found.iter().all(Option::is_some)
}
