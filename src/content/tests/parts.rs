//! Baked parts as a client meets them: named by a stranger's manifest, and perhaps not what they claim.

use content::baked::{
    Blob, Briefing, Caption, Entry, Finish, Layer, Lod, Manifest, Mips, Model, Occlusion, Part,
    Piece, Sound, Surface, Vertex,
};
use glam::{Vec2, Vec3};
use proptest::{collection::vec, prelude::*};

fn parts(names: &[&str]) -> Vec<Part> {
    names.iter().map(|&name| Part { name: name.into(), blob: Blob::of(name.as_bytes()) }).collect()
}

fn large(own: &str, layer: Layer, names: &[&str]) -> Option<Vec<(u32, f32)>> {
    let mips = Mips::of(own, layer, &parts(names))?;
    Some(mips.large.iter().map(|mip| (mip.side, mip.gain)).collect())
}

#[test]
fn a_layers_mips_are_found_by_name_in_any_order() {
    let top = Mips::large_name(Layer::Colour, 512, 0.1234);
    let small = Mips::small_name(Layer::Colour, 128);
    let names = [&top, "normal to 256", "colour 256 gains 0.300", &small, "#0 colour to 64"];
    assert_eq!(large("", Layer::Colour, &names), Some(vec![(256, 0.3), (512, 0.123)]));
    assert_eq!(large("", Layer::Normal, &names), Some(vec![]));
    assert_eq!(Mips::of("#0", Layer::Colour, &parts(&names)).unwrap().side(), 64);
    assert_eq!(large("#0", Layer::Normal, &names), None);
}

#[test]
fn a_chain_ends_at_a_gap_or_a_senseless_name() {
    for next in ["colour 512 gains 0.1", "colour 256 gains NaN", "colour 256 gains 7"] {
        assert_eq!(large("", Layer::Colour, &["colour to 128", next]), Some(vec![]), "{next}");
    }
    assert_eq!(
        large("", Layer::Colour, &["colour to 4096", "colour 8192 gains 0.1"]),
        Some(vec![])
    );
    for small in ["colour to 0", "colour to 2", "colour to 100", "colour to 8192", "colour to x"] {
        assert_eq!(large("", Layer::Colour, &[small]), None, "{small}");
    }
}

#[test]
fn a_part_of_another_size_or_cut_short_is_refused() {
    let part = Mips::deflate(Layer::Normal, &vec![7; Mips::level_bytes(64)]);
    assert!(Mips::inflate(&part, 64).is_some());
    for side in [0, 32, 63, 128, u32::MAX] {
        assert_eq!((Mips::inflate(&part, side), Mips::inflate_small(&part, side)), (None, None));
    }
    assert!((0..part.len()).all(|length| Mips::inflate(&part[..length], 64).is_none()));
}

#[test]
fn a_maps_list_follows_references_swaps_and_variants() {
    let built = |references: &[&str], swaps: &[(&str, &str)]| Entry::Built {
        parts: Vec::new(),
        later: None,
        references: references.iter().map(|&id| id.into()).collect(),
        swaps: swaps.iter().map(|&(from, to)| (from.into(), to.into())).collect(),
    };
    let entries = [
        ("maps/pit", built(&["models/rock", "models/gone"], &[("materials/a", "materials/b")])),
        ("models/rock", built(&["materials/a", "maps/pit"], &[])),
        ("models/rock_2", built(&["materials/c"], &[])),
        ("models/rock_face", built(&[], &[])),
        ("materials/a", built(&[], &[])),
        ("materials/b", built(&[], &[])),
        ("materials/c", Entry::Failed { cause: "is broken".into() }),
        ("materials/c_2", built(&[], &[])),
    ];
    let manifest = Manifest(entries.map(|(id, entry)| (id.into(), entry)).into());
    assert_eq!(
        Vec::from_iter(manifest.drawn_with("maps/pit")),
        ["maps/pit", "materials/b", "materials/c", "models/rock", "models/rock_2"]
    );
    assert!(manifest.drawn_with("maps/none").is_empty());
}

#[test]
fn a_caption_must_lie_within_its_briefing() {
    let decoded = |from_s, to_s| {
        let captions = vec![Caption { from_s, to_s, text: "Hold the ford.".into() }];
        Briefing::decode(&content::codec::encode(&Briefing { duration_s: 10.0, captions }))
    };
    let briefing = decoded(1.0, 4.0).unwrap();
    assert_eq!([0.0, 2.0].map(|it| briefing.caption_at(it)), [None, Some("Hold the ford.")]);
    for (from_s, to_s) in [(4.0, 1.0), (1.0, 11.0), (-1.0, 4.0), (f32::NAN, 4.0), (1.0, f32::NAN)] {
        assert_eq!(decoded(from_s, to_s), None);
    }
}

/// One triangle, repeated.
fn model(pieces: usize, lods: usize, surfaces: usize) -> Model {
    let vertex = Vertex {
        position: Vec3::ZERO,
        normal: Vec3::Y,
        uv: Vec2::ZERO,
        tint: Vertex::UNTINTED,
        openness: 0,
        finish: Finish::Plain,
    };
    let surface = Surface { material: "skin".into(), vertices: vec![vertex], indices: vec![0; 3] };
    let lods = vec![Lod { from_m: 0.0, surfaces: vec![surface; surfaces] }; lods];
    let piece = Piece { name: "body".into(), at_m: Vec3::ZERO, fits_m: None, lods };
    Model { pieces: vec![piece; pieces] }
}

#[test]
fn a_part_with_more_than_a_bake_makes_is_refused() {
    let models = [model(16, 3, 64), model(17, 1, 1), model(1, 4, 1), model(1, 1, 65)];
    assert_eq!(
        models.map(|it| Model::decode(&it.to_bytes()).is_some()),
        [true, false, false, false]
    );
    let sounds =
        [8, 9].map(|takes| Sound { rate_hz: 8000, takes: vec![vec![1]; takes], gain: 1.0 });
    assert_eq!(sounds.map(|it| Sound::decode(&it.to_bytes()).is_some()), [true, false]);
}

#[test]
fn a_model_with_a_senseless_number_is_refused() {
    fn vertex(piece: &mut Piece) -> &mut Vertex {
        &mut piece.lods[0].surfaces[0].vertices[0]
    }
    let damages: [fn(&mut Piece); 7] = [
        |it| it.at_m.x = 1e30,
        |it| it.fits_m = Some(Vec3::splat(1e-40)),
        |it| it.lods[0].from_m = f32::NAN,
        |it| it.lods[0].surfaces[0].indices[2] = 1,
        |it| vertex(it).position.y = -10_001.0,
        |it| vertex(it).normal.z = f32::NAN,
        |it| vertex(it).finish = Finish::Wheel { axle_m: Vec2::ZERO, radius_m: f32::INFINITY },
    ];
    for damage in damages {
        let mut model = model(1, 1, 1);
        damage(&mut model.pieces[0]);
        assert_eq!(Model::decode(&model.to_bytes()), None);
    }
}

#[test]
fn an_id_that_is_named_again_and_again_is_followed_once() {
    let failed = |number| (format!("models/a_{number}"), Entry::Failed { cause: String::new() });
    let mut manifest = Manifest((0..4000).map(failed).collect());
    let references = vec!["models/a".to_owned(); 500_000];
    let map = Entry::Built { parts: Vec::new(), later: None, references, swaps: [].into() };
    manifest.0.insert("maps/pit".into(), map);
    // The map, and the variants from 0 to 255.
    assert_eq!(manifest.drawn_with("maps/pit").len(), 257);
}

proptest! {
    #[test]
    fn blocks_and_samples_survive_compression(
        blocks in vec(any::<u8>(), Mips::level_bytes(16)),
        take in vec(any::<i16>(), 1..200),
    ) {
        for layer in Layer::ALL {
            prop_assert_eq!(Mips::inflate(&Mips::deflate(layer, &blocks), 16), Some(blocks.clone()));
        }
        let sound = Sound { rate_hz: 48_000, takes: vec![take], gain: 1.0 };
        prop_assert_eq!(Sound::decode(&sound.to_bytes()), Some(sound));
    }

    #[test]
    fn a_damaged_part_never_panics(at in any::<usize>(), byte in any::<u8>()) {
        let ground = Occlusion { side: 8, openness: Vec::from_iter(0..64) };
        let blocks = Vec::from_iter((0..=255).cycle().take(Mips::level_bytes(32)));
        for mut part in [ground.to_bytes(), Mips::deflate(Layer::Colour, &blocks)] {
            let at = at % part.len();
            part[at] = byte;
            let _ = (Occlusion::decode(&part), Model::decode(&part), Sound::decode(&part));
            prop_assert!(Mips::inflate(&part, 32).is_none_or(|it| it.len() == blocks.len()));
        }
    }
}
