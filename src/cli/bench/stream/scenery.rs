//! A map and its tanks as boxes with materials: what the game's entities are to streaming, with no
//! engine.

use std::collections::HashMap;

use app::{Catalogue, cover, layers_at};
use content::baked::Surface;
use glam::{Affine3A, Quat, Vec2, Vec3};
use sim::{Arena, Frame};
use stream::{Bounds, Glimpse, Sight};

/// As the game's terrain has them.
const PATCH_M: f32 = 8.0;

/// Each with the id of its material.
type Boxes = Vec<(Bounds, String)>;

pub(super) struct Scenery {
    fixed: Boxes,
    tanks: HashMap<&'static str, Boxes>,
    skins: Vec<String>,
}

impl Scenery {
    pub(super) fn of(arena: &Arena, catalogue: &Catalogue) -> Self {
        let (look, mut models) = (&arena.map.look, HashMap::new());
        let mut fixed = ground(arena);
        for (index, prop) in arena.props.iter().enumerate() {
            let kind = format!("models/{:?}", prop.kind).to_lowercase();
            let kind = look.swapped(&kind);
            let is_a_variant = |id: &&str| {
                let rest = id.strip_prefix(kind).and_then(|rest| rest.strip_prefix('_'));
                *id == kind || rest.is_some_and(|number| number.parse::<u8>().is_ok())
            };
            let variants = Vec::from_iter(catalogue.ids().filter(is_a_variant));
            let Some(&id) = variants.get(index % variants.len().max(1)) else { continue };
            let turn = Quat::from_rotation_y(prop.yaw);
            let placing = Affine3A::from_scale_rotation_translation(
                Vec3::splat(prop.scale),
                turn,
                prop.position,
            );
            let boxes = models.entry(id).or_insert_with(|| surfaces(id, catalogue)).iter();
            fixed.extend(
                boxes.map(|(bounds, id)| (bounds.placed(&placing), look.swapped(id).into())),
            );
        }
        let tank = |class: content::Class| {
            (class.id(), surfaces(&format!("models/{}", class.id()), catalogue))
        };
        let skins = catalogue.ids().filter(|id| app::is_a_skin(id)).map(String::from).collect();
        Self { fixed, tanks: content::Class::ALL.map(tank).into(), skins }
    }

    /// What is seen of each material. A tank is not seen from its own sight.
    pub(super) fn survey(
        &self,
        sight: &Sight,
        frame: &Frame,
        is_sniping: bool,
    ) -> HashMap<&str, Glimpse> {
        let tanks = frame.tanks.iter().filter(|tank| !is_sniping || frame.viewer != Some(tank.id));
        let moving = tanks.flat_map(|tank| {
            let placing =
                Affine3A::from_rotation_translation(tank.pose.rotation, tank.pose.position);
            let skin = self.skins.get(tank.id.0 as usize % self.skins.len().max(1));
            self.tanks[tank.class.id()].iter().map(move |(bounds, id)| {
                (bounds.placed(&placing), skin.filter(|_| id == Surface::SKIN).unwrap_or(id))
            })
        });
        let mut seen = HashMap::new();
        for (bounds, id) in self.fixed.iter().map(|(bounds, id)| (*bounds, id)).chain(moving) {
            if let Some(glimpse) = sight.glimpse(bounds) {
                let all = seen.entry(id.as_str()).or_insert(Glimpse::NONE);
                *all = all.and(glimpse);
            }
        }
        seen
    }
}

/// Of its finest level, at rest.
fn surfaces(id: &str, catalogue: &Catalogue) -> Boxes {
    let pieces = catalogue.model(id).map_or(Vec::new(), |model| model.pieces);
    let boxes = pieces.iter().flat_map(|piece| {
        piece.lods[0].surfaces.iter().filter(|it| !it.vertices.is_empty()).map(|surface| {
            let corners = surface.vertices.iter().map(|vertex| vertex.position + piece.at_m);
            (Bounds::around(corners), surface.material.clone())
        })
    });
    boxes.collect()
}

fn ground(arena: &Arena) -> Boxes {
    let (terrain, look) = (&arena.terrain, &arena.map.look);
    let (lattice, materials) = (terrain.lattice, look.ground.layers().map(|id| look.swapped(id)));
    let mut patches: HashMap<_, Vec<_>> = HashMap::new();
    for (index, (&height_m, &road)) in terrain.heights_m.iter().zip(&terrain.roads).enumerate() {
        let at = lattice.place(index);
        let fall_m =
            |way: Vec2| terrain.height_m(at - way * 2.0) - terrain.height_m(at + way * 2.0);
        let normal = Vec3::new(fall_m(Vec2::X), 4.0, fall_m(Vec2::Y)).normalize();
        let point = (terrain.ground(at), cover(&arena.map, at, height_m).extend(road), normal);
        // A point on a border belongs to the patches on both sides of it.
        let sides = [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE].map(|it| (at - it * 0.1) / PATCH_M);
        sides
            .into_iter()
            .for_each(|it| patches.entry(it.floor().as_ivec2()).or_default().push(point));
    }
    let boxes = patches.values().flat_map(|points| {
        let bounds = Bounds::around(points.iter().map(|point| point.0));
        let layers = layers_at(points.iter().map(|point| (point.1, point.2)));
        let showing =
            materials.iter().enumerate().filter(move |(layer, _)| layers >> layer & 1 == 1);
        showing.map(move |(_, id)| (bounds, (*id).to_owned()))
    });
    boxes.collect()
}
