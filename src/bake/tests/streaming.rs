//! What is shipped, what is streamed, and what is left out.

use std::fs;

use content::baked::{Entry, Layer, Mips, Shelf};

use crate::{
    game_assets::{FILES, baked, tasks, workshop},
    notes::*,
};

const GRAVEL: &str = r##"(side: 1024, layers: [
(pattern: Noise(size_m: 0.04, octaves: 3, grit: 1), paint: ["#000000", "#ffffff"])])"##;
const CLOUDS: &str = r##"(side: 1024, layers: [
(pattern: Noise(size_m: 2, octaves: 1), paint: ["#707070", "#909090"])])"##;
/// One line, a texel wide.
const HAIRLINE: &str = r##"(side: 1024, layers: [(paint: ["#808080"]),
(pattern: Stripes(count: (1, 0), width: 0.001), paint: ["#606060"])])"##;

fn material(recipe: &str) -> Workshop {
    let shop = workshop(&[("materials/it.ron", recipe)]);
    baked(&shop);
    shop
}

fn mips(shop: &Workshop, layer: Layer) -> Mips {
    let Entry::Built { mut parts, later, .. } = shop.entry("materials/it") else { panic!() };
    parts.extend(later.into_iter().flat_map(|key| shop.out().record(key).unwrap().0));
    Mips::of("", layer, &parts).unwrap()
}

fn sides(shop: &Workshop) -> [(u32, u32); 2] {
    Layer::ALL.map(|layer| mips(shop, layer)).map(|mips| (mips.small_side, mips.side()))
}

#[test]
fn a_noisy_layer_ships_more_and_a_smooth_one_is_never_fetched() {
    let gravel = material(GRAVEL);
    assert_eq!(sides(&gravel), [(256, 1024), (128, 128)]);
    for mip in mips(&gravel, Layer::Colour).large {
        let part = gravel.out().part(Shelf::Cdn, mip.blob).unwrap();
        assert!(part.len() < Mips::inflate(&part, mip.side).unwrap().len());
        assert!(mip.gain > 0.1, "{mip:?}");
    }
    let clouds = material(CLOUDS);
    assert_eq!(sides(&clouds), [(128, 128); 2]);
    assert!(files_under(&clouds.out().parts_folder(Shelf::Cdn)).is_empty());
    assert_eq!(built(&baked(&clouds)), NONE);
}

#[test]
fn thin_crisp_detail_is_kept_at_a_low_priority() {
    let colour = mips(&material(HAIRLINE), Layer::Colour);
    assert_eq!((colour.small_side, colour.side()), (128, 1024));
    assert!(colour.large.iter().all(|mip| mip.gain < 0.05), "{colour:?}");
}

#[test]
fn a_recipe_that_opts_out_is_all_in_base_and_so_is_one_like_it() {
    let shop = workshop(&[
        ("materials/parent.ron", &GRAVEL.replace("side:", "stream: false, side:")),
        ("materials/it.ron", r#"(like: "materials/parent", side: 512)"#),
    ]);
    shop.bake_with(|it| it.is_base_only = true);
    let top = *mips(&shop, Layer::Colour).large.last().unwrap();
    assert_eq!(top.side, 512);
    assert!(shop.out().part(Shelf::Base, top.blob).is_ok());
    assert_eq!(tasks(&baked(&shop), "materials/it"), NONE);
    assert!(files_under(&shop.path("out/cdn")).is_empty());
}

#[test]
fn cdn_has_the_records_too_and_keeps_its_operators_flag() {
    let shop = material(GRAVEL);
    let records = |shelf| files_under(&shop.out().records_folder(shelf));
    fs::write(shop.path("out/cdn/limit.txt"), "stop").unwrap();
    fs::remove_dir_all(shop.out().records_folder(Shelf::Cdn)).unwrap();
    baked(&shop);
    assert_eq!(records(Shelf::Cdn), records(Shelf::Base));

    shop.write("materials/it.ron", GRAVEL.replace("1024", "512"));
    baked(&shop);
    shop.pipeline(|_| {}).collect().unwrap();
    assert_eq!((records(Shelf::Cdn).len(), records(Shelf::Cdn)), (1, records(Shelf::Base)));
    assert_eq!(fs::read_to_string(shop.path("out/cdn/limit.txt")).unwrap(), "stop");
}

#[test]
fn a_maps_list_has_what_stands_on_it_and_no_tank() {
    let shop = workshop(&FILES);
    let painted = |material: &str| FILES[2].1.replace("materials/soil", material);
    for (model, material) in [("barn", "planks"), ("flag", "cloth"), ("scout", "steel")] {
        shop.write(&format!("models/{model}.ron"), painted(&format!("materials/{material}")));
        shop.write(&format!("materials/{material}.ron"), "(side: 64, layers: [()])");
    }
    baked(&shop);
    assert_eq!(
        Vec::from_iter(shop.out().manifest().unwrap().drawn_with("maps/field")),
        [
            "maps/field",
            "materials/cloth",
            "materials/planks",
            "materials/soil",
            "models/barn",
            "models/flag"
        ]
    );
}
