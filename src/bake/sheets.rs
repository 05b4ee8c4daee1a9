//! Contact sheets of a bake, drawn from its parts, so that they show what the game gets.

use std::collections::BTreeMap;

use content::baked::{
    Entry, Folder, Level, Material, Model, Part, Shelf, Sound, Surface, Unreadable,
};
use glam::Vec2;
use rayon::prelude::*;

use crate::{Picture, materials::swatch, models::portrait, sounds::spectrogram};

const CELL_PX: u32 = 384;
const COLUMNS: u32 = 5;
const PER_SHEET: usize = 20;
const SHOWN_SKIN: &str = "skins/woodland";

/// Each with a name for its file.
pub fn contact_sheets(folder: &Folder) -> Result<Vec<(String, Picture)>, Unreadable> {
    let manifest = folder.manifest()?;
    let read = |entry: &Entry, name: &str| folder.part(Shelf::Base, entry.part(name)?).ok();
    let looks: BTreeMap<&str, Look> = (manifest.0.iter())
        .filter_map(|(id, entry)| {
            Some((
                id.as_str(),
                Look::new(&read(entry, Part::MAIN)?, &read(entry, Material::SMALL)?)?,
            ))
        })
        .collect();

    let material = |entry: &Entry| {
        let about = Material::decode(&read(entry, Part::MAIN)?)?;
        let Entry::Built { later, .. } = entry else { return None };
        let large = later.and_then(|key| folder.record(key)).and_then(|record| {
            let part = record.0.into_iter().find(|part| part.name == "512")?;
            Some((512, folder.part(Shelf::Cdn, part.blob).ok()?))
        });
        let (side, bytes) =
            large.or_else(|| Some((about.small_side, read(entry, Material::SMALL)?)))?;
        Some(swatch(&about, &Level::split(&bytes, side)?[0], CELL_PX))
    };
    let model = |entry: &Entry| {
        let own = (0..).map_while(|index| {
            let part = |name: &str| read(entry, &Material::part_name(&format!("#{index}"), name));
            Some((format!("#{index}"), Look::new(&part(Part::MAIN)?, &part(Material::SMALL)?)?))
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

/// A material's largest small mip.
struct Look {
    about: Material,
    texels: Vec<u8>,
}

impl Look {
    fn new(main: &[u8], small: &[u8]) -> Option<Self> {
        let about = Material::decode(main)?;
        Some(Self { about, texels: Level::split(small, about.small_side)?[0].unpacked_colour() })
    }

    fn at(&self, uv_m: Vec2) -> [u8; 3] {
        let side = self.about.small_side;
        let texel = ((uv_m / self.about.tile_m).fract_gl() * side as f32).as_uvec2() % side;
        let index = (texel.y * side + texel.x) as usize * 4;
        [0, 1, 2].map(|channel| self.texels[index + channel])
    }
}
