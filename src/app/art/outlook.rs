//! What idle time prefetches: the rest of this map, then the next one, then perhaps everything.

use std::{collections::HashSet, sync::Arc};

use content::baked::{Layer, Part};
use sim::Arena;
use stream::Want;

use super::Catalogue;

/// What is likely to be seen soon.
#[derive(Debug, Clone, Default)]
pub struct Outlook {
    pub arena: Option<Arc<Arena>>,
    /// The materials that the scene has drawn with, the most seen first.
    pub in_use: Vec<String>,
    /// Low graphics read no normals.
    pub has_normals: bool,
    pub wants_everything: bool,
}

impl Outlook {
    /// Within each round the small parts come first. It reads the maps, so it is for a thread.
    pub fn wants(&self, catalogue: &Catalogue) -> Vec<Want> {
        let map = self.arena.as_ref().and_then(|arena| catalogue.map_name(arena));
        let names = || catalogue.map_names();
        let next = names().skip_while(|&name| Some(name) != map).nth(1).or_else(|| names().next());
        let drawn_on = |map: Option<&str>| {
            Vec::from_iter(map.into_iter().flat_map(|it| catalogue.drawn_on(it)))
        };
        let here = self.in_use.iter().map(String::as_str).chain(drawn_on(map)).collect();
        let everything = catalogue.ids().filter(|_| self.wants_everything).collect();
        let rounds: [(Vec<&str>, bool); 3] =
            [(here, self.has_normals), (drawn_on(next), self.has_normals), (everything, true)];

        let (mut wants, mut taken) = (Vec::new(), HashSet::new());
        for (ids, has_normals) in rounds {
            let is_read =
                |part: &&Part| has_normals || !part.name.starts_with(Layer::Normal.name());
            let parts_of =
                |id| catalogue.large_parts(id).unwrap_or_default().iter().filter(is_read);
            let mut parts =
                Vec::from_iter(ids.into_iter().flat_map(|id| parts_of(id).map(move |it| (id, it))));
            parts.sort_by_key(|(_, part)| part.blob.bytes);
            for (id, part) in parts.into_iter().filter(|(_, part)| taken.insert(part.blob)) {
                let what = part.name.split(' ').next().unwrap_or_default();
                wants.push(Want {
                    blob: part.blob,
                    priority: -(wants.len() as f32),
                    is_prefetch: true,
                    label: format!("{id} {what}").into(),
                    distance_m: None,
                });
            }
        }
        wants
    }
}
