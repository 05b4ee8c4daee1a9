//! The first thing that a line meets. Shells, reticles and the camera all ask it the same way.

use content::TankSpec;
use glam::Vec3;

use crate::{Plate, Pose, Surface, TankId, arena::Scenery, tank::armour};

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Contact {
    pub point: Vec3,
    pub normal: Vec3,
    pub surface: Surface,
    /// Set when the surface is a tank.
    pub plate: Option<Plate>,
}

pub(crate) fn first_contact<'a>(
    scenery: Scenery,
    tanks: impl Iterator<Item = (TankId, &'a Pose, &'a TankSpec)>,
    from: Vec3,
    to: Vec3,
) -> Option<Contact> {
    let on_tanks = tanks.filter_map(|(id, pose, spec)| {
        let (crossing, plate) = armour::cast(pose, spec, from, to)?;
        Some((crossing, Surface::Tank(id), Some(plate)))
    });
    let on_scenery = scenery.cast(from, to).map(|(crossing, surface)| (crossing, surface, None));
    let (crossing, surface, plate) =
        on_tanks.chain(on_scenery).min_by(|a, b| a.0.along.total_cmp(&b.0.along))?;
    Some(Contact { point: from.lerp(to, crossing.along), normal: crossing.normal, surface, plate })
}

pub(crate) fn passes_within([from, to]: [Vec3; 2], centre: Vec3, radius_m: f32) -> bool {
    let line = to - from;
    let along = ((centre - from).dot(line) / line.length_squared()).clamp(0.0, 1.0);
    (from + line * along).distance(centre) < radius_m
}
