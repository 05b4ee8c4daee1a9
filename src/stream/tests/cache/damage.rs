//! Torn and flipped bytes, at every offset of a slice.

use super::*;

const HEADERS_BYTES: usize = 40;
const SLOT_BYTES: usize = 44;

/// A slice of three small parts, which a test puts back in a damaged form.
struct Specimen {
    scratch: TempDir,
    path: PathBuf,
    bytes: Vec<u8>,
    parts: [Part; 3],
}

impl Specimen {
    fn new() -> Self {
        let scratch = TempDir::new().unwrap();
        let cache = Cache::open(scratch.path(), LIMIT_BYTES);
        let parts = [1, 2, 3].map(|seed| Part::new(seed, 20));
        parts.iter().for_each(|part| part.put(&cache));
        let path = slice_files(scratch.path()).remove(0);
        Self { bytes: fs::read(&path).unwrap(), scratch, path, parts }
    }

    fn open_as(&self, bytes: &[u8]) -> Cache {
        slice_files(self.scratch.path()).iter().for_each(|path| fs::remove_file(path).unwrap());
        fs::write(&self.path, bytes).unwrap();
        Cache::open(self.scratch.path(), LIMIT_BYTES)
    }

    fn slot(index: usize) -> Range<usize> {
        HEADERS_BYTES + index * SLOT_BYTES..HEADERS_BYTES + (index + 1) * SLOT_BYTES
    }

    fn body(&self, index: usize) -> Range<usize> {
        let start = self.bytes.len() - (3 - index) * 20;
        start..start + 20
    }

    /// With a slot that has a sound checksum, and says that its part is at `body`.
    fn with_slot(&self, index: usize, body: Range<usize>) -> Vec<u8> {
        let mut bytes = self.bytes.clone();
        let slot = &mut bytes[Self::slot(index)];
        slot[32..36].copy_from_slice(&(body.start as u32).to_le_bytes());
        slot[36..40].copy_from_slice(&(body.len() as u32).to_le_bytes());
        seal(slot);
        bytes
    }

    fn survivors(&self, cache: &Cache) -> [bool; 3] {
        self.parts.each_ref().map(|part| part.is_in(cache))
    }

    /// What was lost can be stored again, and the damage is not counted after a restart.
    #[track_caller]
    fn assert_heals(&self, cache: Cache, offset: usize) {
        self.parts.iter().for_each(|part| part.put(&cache));
        let cache = restart(cache);
        assert!(all_in(&cache, &self.parts), "at {offset}");
        assert_eq!(cache.status().read_errors, 0, "at {offset}");
        assert_eq!(cache.status().bytes, bytes_on_disk(cache.folder()), "at {offset}");
    }
}

/// Ends a header or a slot with the checksum of the rest.
fn seal(bytes: &mut [u8]) {
    let (body, checksum) = bytes.split_last_chunk_mut().unwrap();
    *checksum = crc32fast::hash(body).to_le_bytes();
}

#[test]
fn the_format_is_pinned() {
    let specimen = Specimen::new();
    assert_eq!(specimen.bytes.len(), HEADERS_BYTES + 32 * SLOT_BYTES + 3 * 20);
    assert_eq!(
        Digest::of(&specimen.bytes).to_string(),
        "217c8ff7413b57e6d144ee833032ababcd8181c395779f0ed3ff8abd48ca8915"
    );
}

#[test]
fn a_flipped_bit_anywhere_is_counted_once_and_costs_one_part_at_most() {
    let specimen = Specimen::new();
    for offset in 0..specimen.bytes.len() {
        let mut bytes = specimen.bytes.clone();
        bytes[offset] ^= 1 << (offset % 8);
        let spared = [0, 1, 2].map(|index| {
            !Specimen::slot(index).contains(&offset) && !specimen.body(index).contains(&offset)
        });
        let mut cache = specimen.open_as(&bytes);
        for read_errors in [1, 0] {
            assert_eq!(specimen.survivors(&cache), spared, "at {offset}");
            assert_eq!(specimen.parts.each_ref().map(|part| cache.has(part.blob)), spared);
            assert_eq!(cache.status().read_errors, read_errors, "at {offset}");
            cache = restart(cache);
        }
        specimen.assert_heals(cache, offset);
    }
}

#[test]
fn a_slice_cut_at_any_byte_keeps_the_parts_before_the_cut() {
    let specimen = Specimen::new();
    for length in 0..specimen.bytes.len() {
        let cache = specimen.open_as(&specimen.bytes[..length]);
        let whole = [0, 1, 2].map(|index| specimen.body(index).end <= length);
        assert_eq!(specimen.survivors(&cache), whole, "at {length}");
        specimen.assert_heals(cache, length);
    }
}

#[test]
fn an_insertion_stopped_at_any_byte_costs_only_its_own_part() {
    let specimen = Specimen::new();
    let (body, slot) = (specimen.body(2), Specimen::slot(2));
    for written in 0..body.len() + slot.len() {
        let mut bytes = specimen.bytes[..body.start + written.min(body.len())].to_vec();
        bytes[slot.start + written.saturating_sub(body.len())..slot.end].fill(0);
        let cache = specimen.open_as(&bytes);
        assert_eq!(specimen.survivors(&cache), [true, true, false], "at {written}");
        specimen.assert_heals(cache, written);
    }
}

#[test]
fn a_slot_may_claim_neither_the_table_nor_another_part_nor_more_than_the_file() {
    let specimen = Specimen::new();
    let [first, second, third] = [0, 1, 2].map(|index| specimen.body(index));
    for (index, body) in [
        (0, first.start - 1..first.end - 1),
        (1, second.start - 1..second.end - 1),
        (2, third.start..third.end + 1),
        (2, third.start..third.start + (256 << 20) + 1),
    ] {
        let cache = specimen.open_as(&specimen.with_slot(index, body.clone()));
        assert_eq!((cache.status().parts, cache.status().read_errors), (2, 1), "{body:?}");
        assert_eq!(specimen.survivors(&cache), [0, 1, 2].map(|it| it != index));
        specimen.assert_heals(cache, body.start);
    }
}

#[test]
fn a_slot_with_the_wrong_length_does_not_keep_its_part_out() {
    let specimen = Specimen::new();
    let body = specimen.body(1);
    let cache = specimen.open_as(&specimen.with_slot(1, body.start..body.end - 1));
    assert_eq!(specimen.survivors(&cache), [true, false, true]);
    specimen.assert_heals(cache, body.start);
}

#[test]
fn a_table_has_at_most_8192_slots() {
    for (slots, read_errors) in [(8192_u32, 0), (8193, 1)] {
        let specimen = Specimen::new();
        let mut bytes = specimen.bytes[..HEADERS_BYTES].to_vec();
        for header in bytes.chunks_mut(HEADERS_BYTES / 2) {
            header[12..16].copy_from_slice(&slots.to_le_bytes());
            seal(header);
        }
        bytes.resize(HEADERS_BYTES + slots as usize * SLOT_BYTES, 0);
        fs::write(&specimen.path, bytes).unwrap();
        let cache = Cache::open(specimen.scratch.path(), u64::MAX);
        assert_eq!(cache.status().read_errors, read_errors);
        assert_eq!(specimen.path.exists(), read_errors == 0);
    }
}

#[test]
fn a_slice_zeroed_by_a_power_cut_is_counted_and_removed() {
    let specimen = Specimen::new();
    let cache = specimen.open_as(&vec![0; specimen.bytes.len()]);
    assert_eq!((cache.status().read_errors, bytes_on_disk(cache.folder())), (1, 0));
}

#[test]
fn verifying_drops_the_damaged_and_reports_progress() {
    let (_scratch, cache) = new_cache();
    let parts = fill(&cache, 0..10);
    spoil(cache.folder(), &parts[4]);
    let mut heard = Vec::new();
    let verified = cache.verify(|done, total| heard.push((done, total)));
    assert_eq!((verified.parts, verified.damaged), (10, 1));
    assert!(heard.is_sorted() && heard.last() == Some(&(50_000, 50_000)));
    assert!(!cache.has(parts[4].blob));
    let verified = restart(cache).verify(|_, _| ());
    assert_eq!((verified.parts, verified.damaged), (9, 0));
}

#[test]
fn opening_reads_no_part() {
    let (_scratch, cache) = new_cache();
    let parts = fill(&cache, 0..1);
    spoil(cache.folder(), &parts[0]);
    let cache = restart(cache);
    assert!(cache.has(parts[0].blob) && cache.status().read_errors == 0);
}

#[test]
fn a_damaged_part_is_not_carried_forward() {
    let (_scratch, cache) = new_cache();
    let kept = fill(&cache, 0..2);
    cache.keep(digests(&kept));
    spoil(cache.folder(), &kept[0]);
    fill(&cache, 2..60);
    assert!(!cache.has(kept[0].blob) && kept[1].is_in(&cache));
    assert_eq!(cache.status().read_errors, 1);
}

#[test]
fn bytes_that_do_not_match_their_name_are_refused() {
    let (_scratch, cache) = new_cache();
    let part = Part::new(1, 100);
    let longer = Blob { bytes: 101, ..part.blob };
    for (blob, bytes) in [(part.blob, &Part::new(2, 100).bytes), (longer, &part.bytes)] {
        assert!(matches!(cache.insert(blob, bytes), Err(stream::CacheError::Mismatch(_))));
    }
    assert_eq!(cache.status().parts, 0);
    part.put(&cache);
    assert!(!cache.has(longer) && cache.read(longer).is_none());
    assert_eq!(cache.read_by_digest(part.blob.digest), Some(part.bytes));
}
