//! Contact sheets of a bake, drawn from its parts, so that they show what the game gets.

use std::collections::BTreeMap;

use content::baked::{
    Entry, Folder, Layer, Material, Mips, Model, Part, Shelf, Sound, Surface, Unreadable,
};
use glam::Vec2;
use rayon::prelude::*;

use crate::{Picture, materials::swatch, models::portrait, sounds::spectrogram};

const CELL_PX: u32 = 384;
const COLUMNS: u32 = 5;
const SWATCH_SIDE: u32 = 512;
const PER_SHEET: usize = 20;
const SHOWN_SKIN: &str = "skins/woodland";

/// Each with a name for its file.
pub fn contact_sheets(folder: &Folder) -> Result<Vec<(String, Picture)>, Unreadable> {
    let manifest = folder.manifest()?;
    let read = |entry: &Entry, name: &str| folder.part(Shelf::Base, entry.part(name)?).ok();
    let looks: BTreeMap<&str, Look> = (manifest.0.iter())
        .filter_map(|(id, entry)| Some((id.as_str(), Look::new(folder, entry, "")?)))
        .collect();

    let material = |entry: &Entry| {
        let about = Material::decode(&read(entry, Part::MAIN)?)?;
        let [colour, normal] = Layer::ALL.map(|it| level(folder, entry, "", it, SWATCH_SIDE));
        Some(swatch(&about, &[colour?, normal?], CELL_PX))
    };
    let model = |entry: &Entry| {
        let own = (0..).map_while(|index| {
            let own = format!("#{index}");
            Look::new(folder, entry, &own).map(|look| (own, look))
        });
        let own: BTreeMap<String, Look> = own.collect();
        let colour = |id: &str, uv_m: Vec2| {
            let look = own.get(id).or(looks.get(if id == Surface::SKIN { SHOWN_SKIN } else { id }));
            look.map_or([255, 40, 220], |look| look.at(uv_m))
        };
        Some(portrait(&Model::decode(&read(entry, Part::MAIN)?)?, 0, 35.0, CELL_PX, &colour))
    };
    let sound = |entry: &Entry| {
        Some(spectrogram(&Sound::decode(&read(entry, Part::MAIN)?)?, CELL_PX, CELL_PX * 2 / 3))
    };

    type Draw<'a> = &'a (dyn Fn(&Entry) -> Option<Picture> + Sync);
    let sorts: [(&str, Draw); 4] =
        [("materials", &material), ("skins", &material), ("models", &model), ("sounds", &sound)];
    let mut sheets = Vec::new();
    for (sort, draw) in sorts {
        let cell = |(id, entry): (&String, &Entry)| {
            let name = id.strip_prefix(sort)?.strip_prefix('/')?;
            Some(draw(entry)?.captioned(name))
        };
        let cells: Vec<Picture> = manifest.0.par_iter().filter_map(cell).collect();
        let pages = cells.chunks(PER_SHEET).zip(1..);
        sheets.extend(
            pages.map(|(cells, page)| (format!("{sort}-{page}"), Picture::grid(cells, COLUMNS))),
        );
    }
    Ok(sheets)
}

/// The side and the texels of a layer's largest baked mip that is small, or no larger than
/// `most_side`.
fn level(
    folder: &Folder,
    entry: &Entry,
    own: &str,
    layer: Layer,
    most_side: u32,
) -> Option<(u32, Vec<u8>)> {
    let Entry::Built { parts, later, .. } = entry else { return None };
    let record = later.and_then(|key| folder.record(key)).map_or(Vec::new(), |it| it.0);
    let mips = Mips::of(own, layer, &[&parts[..], &record].concat())?;
    let read =
        |blob| [Shelf::Base, Shelf::Cdn].into_iter().find_map(|it| folder.part(it, blob).ok());
    let large = mips.large.iter().rfind(|mip| mip.side <= most_side);
    let large = large.and_then(|mip| Some((mip.side, Mips::inflate(&read(mip.blob)?, mip.side)?)));
    let small =
        || Some((mips.small_side, Mips::inflate_small(&read(mips.small)?, mips.small_side)?));
    large.or_else(small).map(|(side, blocks)| (side, layer.unpack(&blocks, side)))
}

/// A material's largest small mip.
struct Look {
    about: Material,
    side: u32,
    texels: Vec<u8>,
}

impl Look {
    fn new(folder: &Folder, entry: &Entry, own: &str) -> Option<Self> {
        let (side, texels) = level(folder, entry, own, Layer::Colour, 0)?;
        let main = entry.part(&Material::part_name(own, Part::MAIN))?;
        Some(Self { about: Material::decode(&folder.part(Shelf::Base, main).ok()?)?, side, texels })
    }

    fn at(&self, uv_m: Vec2) -> [u8; 3] {
        let side = self.side;
        let texel = ((uv_m / self.about.tile_m).fract_gl() * side as f32).as_uvec2() % side;
        let index = (texel.y * side + texel.x) as usize * 4;
        [0, 1, 2].map(|channel| self.texels[index + channel])
    }
}
