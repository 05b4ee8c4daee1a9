//! Refuses a map that cannot be played, and says which line to change.

use content::{FileError, Source};
use glam::Vec2;

use super::{Arena, colliders::Part, sites::Written};
use crate::nav::ROOM_TO_DRIVE_M;

/// A flag that stood on the other would be captured as it was taken.
const FLAGS_APART_M: f32 = 30.0;

/// Also closes the ground that no site is joined to, so that no path is ever sought there.
pub(super) fn survey(arena: &mut Arena, source: &Source) -> Result<(), FileError> {
    let refuse = |site: &Written, cause: &str| {
        let copy = if site.is_mirror_image { "has its mirror image" } else { "is" };
        Err(source.fault(&site.path, format!("{copy} at ({}, {}), {cause}", site.at.x, site.at.y)))
    };
    for site in &arena.sites.written {
        if !arena.nav.is_open(site.at) {
            return refuse(site, &format!("{}; move it to open ground", hindrance(arena, site.at)));
        }
    }
    let places: Vec<Vec2> = arena.sites.written.iter().map(|site| site.at).collect();
    arena.nav.keep_region_with_most(&places);
    for site in &arena.sites.written {
        if !arena.nav.is_open(site.at) {
            let width_m = ROOM_TO_DRIVE_M * 2.0 + 2.0;
            let remedy =
                format!("open a way {width_m:.0} m wide through the cliffs, water or walls");
            return refuse(
                site,
                &format!("which no tank can reach from the rest of the map; {remedy}"),
            );
        }
    }
    let [blue, orange] = arena.sites.flags;
    if blue.distance(orange) < FLAGS_APART_M {
        let cause =
            format!("is within {FLAGS_APART_M} m of the other team's flag; move them apart");
        return Err(source.fault("blue.flag", cause));
    }
    Ok(())
}

fn hindrance(arena: &Arena, at: Vec2) -> String {
    let nearest = arena
        .solids
        .near(at)
        .map(|collider| (collider.room(at).0, collider.part))
        .filter(|&(room_m, _)| room_m < arena.footing.room(at).0)
        .min_by(|a, b| a.0.total_cmp(&b.0));
    let edge_m = arena.terrain.lattice.half_m() - at.abs().max_element();
    match nearest {
        Some((room_m, part)) => {
            let how = if room_m < 0.0 { "inside" } else { "too close to" };
            let (what, position) = match part {
                Part::Prop(index) => {
                    (format!("{:?}", arena.props[index].kind), arena.props[index].position)
                }
                Part::GatePost(index) | Part::GateLeaf(index) => {
                    ("gate".to_owned(), arena.gates[index].position)
                }
            };
            format!("{how} the {what} at ({:.0}, {:.0})", position.x, position.z)
        }
        None if edge_m < 16.0 => "on the bank at the map's edge".to_owned(),
        None if arena.terrain.water_depth_m(at) > 0.0 => "in or beside deep water".to_owned(),
        None => "on or beside a cliff".to_owned(),
    }
}
