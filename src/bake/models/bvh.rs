//! Finds what a ray meets among many triangles.

use glam::{Vec3, Vec3A};

use super::face::bounds;

const LEAF_TRIANGLES: usize = 4;
/// A ray gives up after this many boxes, so that a heap of overlapping triangles cannot hang a bake.
const MOST_VISITS: usize = 400;

struct Node {
    low: Vec3A,
    high: Vec3A,
    /// The first node that is not below this one.
    after: u32,
    /// Empty unless it is a leaf.
    triangles: (u32, u32),
}

pub(super) struct Bvh {
    nodes: Vec<Node>,
    /// A corner, and the two edges from it.
    triangles: Vec<[Vec3A; 3]>,
}

pub(super) struct Met {
    /// The distance to the nearest front, or the ray's whole length.
    pub front_m: f32,
    /// Whether it came out of something before that.
    pub is_from_within: bool,
}

impl Bvh {
    pub(super) fn new(triangles: &[[Vec3; 3]]) -> Self {
        let (mut nodes, mut sorted) = (Vec::new(), triangles.to_vec());
        grow(&mut nodes, &mut sorted, 0);
        let edges = |&[a, b, c]: &[Vec3; 3]| [a, b - a, c - a].map(Vec3A::from);
        Self { nodes, triangles: sorted.iter().map(edges).collect() }
    }

    pub(super) fn cast(&self, from: Vec3, way: Vec3, length_m: f32) -> Met {
        let (from, way) = (Vec3A::from(from), Vec3A::from(way));
        let per_m = way.recip();
        let (mut front_m, mut back_m, mut index) = (length_m, f32::INFINITY, 0);
        for _ in 0..MOST_VISITS {
            let Some(node) = self.nodes.get(index) else { break };
            let (one, other) = ((node.low - from) * per_m, (node.high - from) * per_m);
            if one.min(other).max_element().max(0.0) > one.max(other).min_element().min(front_m) {
                index = node.after as usize;
                continue;
            }
            index += 1;
            for &[corner, first, second] in
                &self.triangles[node.triangles.0 as usize..node.triangles.1 as usize]
            {
                let (across, offset) = (way.cross(second), from - corner);
                let (facing, lever) = (first.dot(across), offset.cross(first));
                let Vec3 { x: u, y: v, z: distance_m } =
                    Vec3::new(offset.dot(across), way.dot(lever), second.dot(lever))
                        * facing.recip();
                if u >= 0.0 && v >= 0.0 && u + v <= 1.0 && distance_m > 0.0 {
                    let nearest_m = if facing > 0.0 { &mut front_m } else { &mut back_m };
                    *nearest_m = nearest_m.min(distance_m);
                }
            }
        }
        Met { front_m, is_from_within: back_m < front_m }
    }
}

fn grow(nodes: &mut Vec<Node>, triangles: &mut [[Vec3; 3]], first: usize) {
    let (low, high) = bounds(triangles.as_flattened().iter().copied());
    let (index, count) = (nodes.len(), triangles.len());
    nodes.push(Node { low: low.into(), high: high.into(), after: 0, triangles: (0, 0) });
    if count <= LEAF_TRIANGLES {
        nodes[index].triangles = (first as u32, (first + count) as u32);
    } else {
        let middle = |[a, b, c]: &[Vec3; 3]| a + b + c;
        let (low, high) = bounds(triangles.iter().map(middle));
        let axis = (high - low).max_position();
        triangles
            .select_nth_unstable_by(count / 2, |a, b| middle(a)[axis].total_cmp(&middle(b)[axis]));
        let (left, right) = triangles.split_at_mut(count / 2);
        grow(nodes, left, first);
        grow(nodes, right, first + count / 2);
    }
    nodes[index].after = nodes.len() as u32;
}
