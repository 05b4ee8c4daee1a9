//! Coarser levels for a mesh that has no recipe: the vertices in each cell of a grid become one.

use std::collections::{HashMap, HashSet};

use content::baked::{Surface, Vertex};
use glam::{IVec3, Vec3};

/// The finest grid, from `cell_m` up, that leaves no more than `budget` triangles.
pub(super) fn coarsened(surfaces: &[Surface], mut cell_m: f32, budget: usize) -> Vec<Surface> {
    let triangles = |all: &[Surface]| all.iter().map(|it| it.indices.len() / 3).sum::<usize>();
    let mut coarse = surfaces.to_vec();
    while triangles(&coarse) > budget {
        let coarser = clustered(surfaces, cell_m);
        if coarser.is_empty() || cell_m > super::MAX_REACH_M * 2.0 {
            break;
        }
        // Triangles go as the inverse square of the cell.
        cell_m *= (triangles(&coarser) as f32 / budget as f32).sqrt().clamp(1.2, 2.0);
        coarse = coarser;
    }
    coarse
}

fn clustered(surfaces: &[Surface], cell_m: f32) -> Vec<Surface> {
    let cell_of = |vertex: &Vertex| (vertex.position / cell_m).round().as_ivec3();
    // All surfaces share a cell's position, so that no crack opens between them.
    let mut sums: HashMap<IVec3, (Vec3, f32)> = HashMap::new();
    for vertex in surfaces.iter().flat_map(|surface| &surface.vertices) {
        let (sum, count) = sums.entry(cell_of(vertex)).or_default();
        (*sum, *count) = (*sum + vertex.position, *count + 1.0);
    }
    let cluster = |surface: &Surface| {
        let mut coarse =
            Surface { material: surface.material.clone(), vertices: vec![], indices: vec![] };
        let (mut known, mut drawn) = (HashMap::new(), HashSet::new());
        for corners in crate::models::rest::triangles(surface) {
            let mut cells = corners.map(|vertex| cell_of(vertex).to_array());
            let least = (0..3).min_by_key(|&corner| cells[corner]).unwrap_or(0);
            cells.rotate_left(least);
            let [a, b, c] = cells;
            if a == b || b == c || c == a || !drawn.insert(cells) {
                continue;
            }
            for vertex in corners {
                // Vertices that face different ways, or lie across a seam, stay apart.
                let patch = surface.material.starts_with('#').then(|| (vertex.uv * 4.0).as_ivec2());
                let likeness = (vertex.normal.round().as_ivec3(), patch);
                let index = *known.entry((cell_of(vertex), likeness)).or_insert_with(|| {
                    let (sum, count) = sums[&cell_of(vertex)];
                    coarse.vertices.push(Vertex { position: sum / count, ..*vertex });
                    coarse.vertices.len() as u32 - 1
                });
                coarse.vertices[index as usize].normal += vertex.normal;
                coarse.indices.push(index);
            }
        }
        coarse.vertices.iter_mut().for_each(|it| it.normal = it.normal.normalize_or(Vec3::Y));
        coarse
    };
    surfaces.iter().map(cluster).filter(|surface| !surface.indices.is_empty()).collect()
}
