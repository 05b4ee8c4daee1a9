use std::collections::BTreeMap;

use content::{
    Source,
    baked::{Layer, Material, Mips},
    codec,
};

use super::{Texels, assert_near, recipe, shipped, small_levels};
use crate::materials::{
    Recipe, dice::Dice, layers, light::Srgb, mips::Mip, paint_large, paint_small, swatch,
};

fn levels_of(layers: &str) -> Vec<Texels> {
    small_levels(&recipe(&format!("(side: 64, tile_m: 1, layers: [{layers}])")), &BTreeMap::new())
}

#[test]
fn the_small_levels_run_down_to_one() {
    let recipe = recipe(r##"(side: 1024, layers: [(paint: ["#c86432"], roughness: 0.4)])"##);
    let material = paint_small(&recipe, &BTreeMap::new()).about;
    assert_eq!(Material::decode(&codec::encode(&material)), Some(material));
    assert_eq!((material.side, material.mean), (1024, [200, 100, 50]));
    let levels = small_levels(&recipe, &BTreeMap::new());
    assert!(levels.iter().map(|it| it.side).eq((0..=7).rev().map(|power| 1 << power)));
    for level in &levels {
        assert_near(&level.at(0, 0), &[200, 100, 50, 102, 128, 128], 3);
    }
    let unlike = [(1, levels[7].colour.clone()), (4, levels[5].normal.clone())];
    assert_eq!(swatch(&material, &unlike, 9).pixels.len(), 81);
}

#[test]
fn mips_average_light_and_turn_bumps_into_roughness() {
    let checks = r##"(paint: ["#000000"]), (pattern: Stripes(width: 0.5), paint: ["#ffffff"])"##;
    assert_near(&levels_of(checks)[6].at(0, 0), &[188; 3], 3);
    let ribs = levels_of("(roughness: 0.2), (pattern: Stripes(profile: Wave), height_m: 0.03)");
    assert_near(&ribs[0].at(2, 0)[3..4], &[51], 1);
    assert!(ribs[6].at(0, 0)[3] > 110);
    assert_near(&ribs[6].at(0, 0)[4..], &[128, 128], 1);
}

#[test]
fn normals_lean_away_from_a_mound() {
    let mound = "(pattern: Scatter(grid: (1, 1), size_m: (0.8, 0.8), vary: 0), height_m: 0.2)";
    let top = &levels_of(mound)[0];
    // Halfway down, this dome's slope is one in two.
    assert_near(&top.at(44, 32)[4..], &[184, 128], 4);
    assert_near(&top.at(32, 19)[4..], &[128, 71], 4);
}

#[test]
fn every_pattern_tiles() {
    for pattern in [
        "Noise(size_m: 0.3)",
        "Noise(size_m: 0.3, ridged: true), warp: (by_m: 0.1, size_m: 0.3)",
        "Cells(count: (5, 3), bevel_m: 0.1), warp: (by_m: 0.05, size_m: 0.3)",
        "Bricks(count: (3, 5), shuffle: 1, bevel_m: 0.1, scallop: 0.5), warp: (by_m: 0.05, size_m: 0.3)",
        "Stripes(count: (2, -3), profile: Wave)",
        "Scatter(shape: Smudge, count: 30, size_m: (0.5, 0.3))",
    ] {
        let text = format!("(tile_m: 1, layers: [(pattern: {pattern}, height_m: 1)])");
        let canvas = layers::paint(&recipe(&text), &BTreeMap::new(), 256);
        for is_across in [false, true] {
            let height = |line: usize, along: usize| {
                let (x, y) = if is_across { (line % 256, along) } else { (along, line % 256) };
                canvas.rows[y].height_m[x]
            };
            let step = |line| {
                (0..256).map(|it| (height(line, it) - height(line + 1, it)).abs()).sum::<f32>()
            };
            assert!(step(255) < 1.5 * step(254).max(step(0)), "{pattern}");
        }
    }
}

#[test]
fn small_levels_look_like_the_large_ones_filtered() {
    for id in ["materials/grass", "materials/fieldstone", "skins/digital"] {
        let recipe = shipped(id);
        let small = &small_levels(&recipe, &BTreeMap::new())[0];
        let mut mip = Mip::of(&layers::paint(&recipe, &BTreeMap::new(), recipe.side()));
        while mip.side() as usize > small.side {
            mip = mip.halved();
        }
        let filtered = Texels::of(mip.side(), |layer| mip.compressed(layer, &Srgb::new()));
        let count = small.side.pow(2);
        for channel in 0..6 {
            let errors = (0..count).map(|index| {
                let [a, b] = [small, &filtered].map(|it| it.at(index, index / it.side)[channel]);
                (f32::from(a) - f32::from(b)) / count as f32
            });
            let (bias, error) = errors.fold((0.0, 0.0), |sum, it| (sum.0 + it, sum.1 + it.abs()));
            let (most_bias, most_error) = match channel {
                0..3 => (2.0, 4.0),
                // The small canvas lacks the finest bumps, so it comes out a little less rough.
                3 => (12.0, 12.0),
                // About four degrees.
                _ => (1.0, 9.0),
            };
            assert!(
                bias.abs() < most_bias && error < most_error,
                "{id}[{channel}]: {bias}, {error}"
            );
        }
    }
}

#[test]
fn the_first_large_level_agrees_with_the_small_ones() {
    let recipe = recipe(r#"(like: "materials/brick", side: 1024)"#)
        .over(&shipped("materials/brick"))
        .unwrap();
    let small = paint_small(&recipe, &BTreeMap::new());
    let large = paint_large(&recipe, &BTreeMap::new(), small.sides);
    let shipped = Layer::ALL.map(|layer| {
        let (side, (_, part)) = (small.sides[layer as usize], &small.parts[layer as usize]);
        (side, layer.unpack(&Mips::inflate_small(part, side).unwrap(), side))
    });
    let streamed = Layer::ALL.map(|layer| {
        let side = 2 * small.sides[layer as usize];
        let (_, part) = large.iter().rfind(|(name, _)| name.starts_with(layer.name())).unwrap();
        (side, layer.unpack(&Mips::inflate(part, side).unwrap(), side))
    });
    let [small, large] = [shipped, streamed].map(|levels| swatch(&small.about, &levels, 80).pixels);
    let pairs = small.as_flattened().iter().zip(large.as_flattened());
    let error = pairs.map(|(a, &b)| f32::from(a.abs_diff(b))).sum::<f32>() / (80.0 * 80.0 * 3.0);
    assert!(error < 4.0, "{error}");
}

#[test]
fn the_bytes_do_not_depend_on_the_threads() {
    let recipe = shipped("materials/scrub");
    let [one, three] = [1, 3].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| paint_small(&recipe, &BTreeMap::new()))
    });
    assert!(one == three);
}

#[test]
fn recipes_at_their_limits_paint_finite_values() {
    // Each `<a|b>` is one choice.
    let patterns = [
        "Noise(size_m: <0.001|100>, tall: <0.01|100>, octaves: <1|8>, grit: <0|1>, cover: <0|0.5|1>,
            blocks: <0|1|512>, per_element: <true|false>), warp: (by_m: <0|10>, size_m: <0.001|1|100>)",
        "Cells(count: (<1|128>, <1|9>), uneven: <0|1>, gap_m: <0|10>, round_m: <0|10>, tilt: 4),
            warp: (by_m: <0|10>, size_m: 1)",
        "Bricks(count: (<1|256>, <1|256>), uneven: (1, <0|1>), scallop: <0|1>, ragged: <0|1>, lap: 1,
            shuffle: <0|1>, stagger: <0|1>, bevel_m: <0|10>), warp: (by_m: <0|10>, size_m: 1)",
        "Stripes(count: (<-512|1>, <0|512>), width: <0|1>, profile: <Saw|Round>, per_element: <true|false>)",
        "Scatter(shape: <Blade|Leaf|Pebble|Stone|Bar|Shard|Smudge|Streak>, count: <1|20>, bend: <0|1>,
            size_m: (<0.001|0.1|100>, <0.001|0.1|100>), vary: <0|0.9>, bunch: <1|3>, spread_deg: <0|360>,
            huddle_m: <0|10>, stem_m: <0|10>, shadow: <0|1>, swirl_m: <None|0.001|100>)",
        "<Relief|Hollows|Edges>(radius_m: <0.001|100>, depth_m: <0.0001|2>, from_above: <0|1>)",
        "Elements(share: <0|1>), only: [Below(height_m: 0, soft_m: 0.0001), Picture(id: \"missing\")]",
    ];
    let (mut dice, mut painted) = (Dice(4), 0);
    for pattern in patterns.iter().cycle().take(700) {
        let template = format!(
            "(tile_m: <0.1|100>, layers: [(pattern: Cells(), paint: [\"#804020\"], height_m: 2),
                (pattern: {pattern}, <paint|glaze>: [\"#000000\", \"#ffffff\"], height_m: <-2|2>)])"
        );
        let choose = |part: &str| {
            let choices: Vec<_> = part.split('|').collect();
            choices[(dice.share() * choices.len() as f32) as usize].to_owned()
        };
        let text: String = template.split(['<', '>']).map(choose).collect();
        if let Ok(recipe) = Recipe::parse(&Source::new("test.ron", &text)) {
            let rows = layers::paint(&recipe, &BTreeMap::new(), 64).rows;
            let mut values = rows.iter().flat_map(|row| row.colour[0].iter().chain(&row.height_m));
            assert!(values.all(|value| value.is_finite()), "{text}");
            painted += 1;
        }
    }
    assert!(painted > 600, "{painted}");
}
