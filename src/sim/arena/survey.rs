//! Refuses a map that cannot be played, and says which line to change.

use content::{FileError, Source};
use glam::Vec2;

use super::{Arena, colliders::Part, sites::Written};
use crate::{Team, nav::ROOM_TO_DRIVE_M};

/// Any closer, a flag would be captured as it was taken, and one tank would hold two points.
const APART_M: f32 = 30.0;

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
    keep_apart(arena, source)
}

fn keep_apart(arena: &Arena, source: &Source) -> Result<(), FileError> {
    let sites = &arena.sites;
    let refuse = |path: String, other: &str| {
        Err(source.fault(&path, format!("is within {APART_M} m of {other}; move them apart")))
    };
    let is_near = |a: Vec2, b: Vec2| a.distance(b) < APART_M;
    if is_near(sites.flags[0], sites.flags[1]) {
        return refuse("blue.flag".into(), "the other team's flag");
    }
    for (index, &at) in sites.points.iter().enumerate() {
        if sites.points[..index].iter().any(|&other| is_near(at, other)) {
            return refuse(format!("points[{index}]"), "another point");
        }
    }
    let spawns = |team: Team| sites.spawns.iter().filter(move |spawn| spawn.team == Some(team));
    match spawns(Team::Blue)
        .position(|blue| spawns(Team::Orange).any(|orange| is_near(blue.at, orange.at)))
    {
        Some(index) => refuse(format!("blue.spawns[{index}]"), "a spawn of the other team"),
        None => Ok(()),
    }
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
