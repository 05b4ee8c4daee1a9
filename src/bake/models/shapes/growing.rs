//! Rocks and plants.

use glam::{FloatExt, UVec3, Vec2, Vec3, Vec4};
use sim::Random;

use super::{Detail, Polyhedron, turned::across};
use crate::models::face::{Corner, Face, Mapping, bounds, on_plan, way};

const GOLDEN_TURN: f32 = 0.381_966;

/// Smooth noise from about -1 to 1, with a wavelength of about one.
struct Ripples([(Vec3, f32); 5]);

impl Ripples {
    fn new(random: &mut Random) -> Self {
        Self(
            [0.7, 0.9, 1.1, 1.4, 1.9]
                .map(|pitch| (any_way(random) * pitch, random.between(0.0, 1.0))),
        )
    }

    fn at(&self, point: Vec3) -> f32 {
        self.0.iter().map(|&(wave, phase)| way(wave.dot(point) + phase).y).sum::<f32>() / 2.8
    }
}

fn on_sphere(height: f32, turns: f32) -> Vec3 {
    on_plan(way(turns) * (1.0 - height * height).max(0.0).sqrt(), height)
}

fn any_way(random: &mut Random) -> Vec3 {
    on_sphere(random.between(-1.0, 1.0), random.between(0.0, 1.0))
}

/// A block with slices chiselled off it. `facets` is how many there are, and how many are kept.
pub(super) fn rock(
    at: Vec3,
    size_m: Vec3,
    facets: [u32; 2],
    squareness: f32,
    random: &mut Random,
) -> Polyhedron {
    let spin = random.between(0.0, 1.0);
    let mut cut = |index: u32| {
        let height = 1.0 - 1.3 * (index as f32 + 0.3) / (facets[0] - 1) as f32;
        let normal = (on_sphere(height, index as f32 * GOLDEN_TURN + spin)
            + any_way(random) * 0.16)
            .normalize();
        let boxed = normal.abs().element_sum() * 0.9;
        (normal, random.between(0.88, 1.0) * 1.0.lerp(boxed, squareness))
    };
    let mut cuts: Vec<(Vec3, f32)> = vec![(Vec3::NEG_Y, 1.0)];
    cuts.extend((0..facets[0] - 1).map(&mut cut));
    let side = |cuts: &[(Vec3, f32)], index: usize| {
        let (normal, distance) = cuts[index];
        let (right, up) = across(normal);
        let sheet = [-right - up, right - up, right + up, up - right]
            .map(|it| normal * distance + it * 4.0);
        let others = cuts.iter().enumerate().filter(|&(other, _)| other != index);
        others.fold(Face::flat(&sheet), |face, (_, cut)| face.clipped(cut.0, cut.1))
    };
    let sides =
        |cuts: &[(Vec3, f32)]| (0..cuts.len()).map(|index| side(cuts, index)).collect::<Vec<_>>();
    let (low, high) = bounds(sides(&cuts).iter().flat_map(Face::points));
    while cuts.len() > facets[1] as usize {
        let areas: Vec<f32> = sides(&cuts).iter().map(|side| side.area().length()).collect();
        cuts.remove((1..cuts.len()).min_by(|&a, &b| areas[a].total_cmp(&areas[b])).unwrap_or(1));
        cuts[1..].iter_mut().for_each(|cut| cut.1 *= 0.994);
    }
    let fitted = |point: Vec3| at + ((point - low) / (high - low) - 0.5) * size_m;
    Polyhedron::of(
        &sides(&cuts).iter().map(|side| side.points().map(fitted).collect()).collect::<Vec<_>>(),
    )
}

/// Between a ball and a box, with a soft, uneven skin.
pub(super) fn lump(
    at: Vec3,
    size_m: Vec3,
    squareness: f32,
    rough_m: f32,
    cells: u32,
    random: &mut Random,
) -> Vec<Face> {
    let ripples = Ripples::new(random);
    let least = if cells > 2 { 2 } else { 1 };
    let grid =
        (size_m / size_m.max_element() * cells as f32).round().as_uvec3().max(UVec3::splat(least));
    // A coarse grid cuts corners, so it must be squarer to take the same room.
    let squareness = if cells > 2 { squareness } else { squareness.lerp(1.0, 0.6) };
    let corner = |node: UVec3| {
        let on_box = node.as_vec3() / grid.as_vec3() * 2.0 - 1.0;
        let point = on_box.normalize().lerp(on_box, squareness) * size_m / 2.0;
        let normal =
            (on_box * on_box.abs()).lerp(on_box / size_m * size_m.min_element(), 0.5).normalize();
        let swell = ripples.at(point / size_m.min_element()) * f32::from(cells > 2);
        let shade = 1.0 + (swell * 0.3 + on_box.y * 0.25) * (rough_m * 5.0).min(1.0);
        Corner::new(at + point + normal * swell * rough_m, normal, shade)
    };
    let mut faces = Vec::new();
    for (axis, end) in (0..3).flat_map(|axis| [(axis, 0), (axis, grid[axis])]) {
        let (first, second) = ((axis + 1) % 3, (axis + 2) % 3);
        for cell in 0..grid[first] * grid[second] {
            let quad = [(0, 0), (1, 0), (1, 1), (0, 1)].map(|(along, up)| {
                let mut node = UVec3::splat(end);
                (node[first], node[second]) = (cell % grid[first] + along, cell / grid[first] + up);
                corner(node)
            });
            faces.push(Face::smooth(quad, Mapping::Boxed));
        }
    }
    faces
}

/// Sprays of leaves that break up the outline. They are lit as the surface beneath them is.
pub(super) fn add_tufts(faces: &mut Vec<Face>, count: u32, length_m: f32, random: &mut Random) {
    let hosts = faces.len();
    for tuft in (0..count as usize).filter(|_| hosts > 0) {
        let host = &faces[tuft * hosts / count as usize];
        let normal = host.corners.iter().map(|corner| corner.normal).sum::<Vec3>();
        let root = Corner { normal: normal.normalize_or(Vec3::Y), ..host.corners[0] };
        let at = host.points().sum::<Vec3>() / host.corners.len() as f32;
        let normal = host.area().normalize_or(Vec3::Y);
        // It hangs along the surface like a shingle; standing upright, it would be a thorn.
        let along =
            (any_way(random) * 0.8 - Vec3::Y).reject_from_normalized(normal).normalize_or_zero();
        let out = (along + normal * random.between(0.35, 0.9)).normalize_or(Vec3::Y);
        let length_m = length_m * random.between(0.8, 1.3);
        let aside = out.cross(normal).normalize_or_zero() * length_m * 0.62;
        let (foot, shade) = (at - out * length_m * 0.35, random.between(1.05, 1.45));
        let blade = [(foot - aside, 1.0), (foot + aside, 1.0), (at + out * length_m, shade)]
            .map(|(at, shade)| Corner::new(at, root.normal, root.shade * shade));
        faces.push(Face::new(blade, Mapping::Boxed));
        faces.push(Face::new([blade[2], blade[1], blade[0]], Mapping::Boxed));
    }
}

/// The triangles of a unit ball: two rings of `around` corners, with every edge cut in `cuts`.
fn ball(around: u32, cuts: u32, spin: f32) -> Vec<[Vec3; 3]> {
    let ring = |step: u32| {
        let turns = (step % (around * 2)) as f32 / (around * 2) as f32 + spin;
        on_sphere(if step.is_multiple_of(2) { 0.447 } else { -0.447 }, turns)
    };
    let mut triangles = Vec::new();
    for step in 0..around * 2 {
        let pole = Vec3::Y * ring(step).y.signum();
        for [a, b, c] in
            [[ring(step), ring(step + 1), ring(step + 2)], [pole, ring(step), ring(step + 2)]]
        {
            let (b, c) = if a.dot(b.cross(c)) > 0.0 { (b, c) } else { (c, b) };
            let node = |i: u32, j: u32| {
                (a * (cuts - i - j) as f32 + b * i as f32 + c * j as f32).normalize()
            };
            for (i, j) in (0..cuts).flat_map(|i| (0..cuts - i).map(move |j| (i, j))) {
                triangles.push([node(i, j), node(i + 1, j), node(i, j + 1)]);
                triangles.extend(
                    (i + j + 1 < cuts)
                        .then(|| [node(i + 1, j), node(i + 1, j + 1), node(i, j + 1)]),
                );
            }
        }
    }
    triangles
}

/// Clumps are balls of their own, until at the coarsest level one skin is shrunk over them all.
pub(super) fn foliage(
    clumps: &[Vec4],
    tufts: u32,
    detail: Detail,
    random: &mut Random,
) -> Vec<Face> {
    const SQUASH: Vec3 = Vec3::new(1.0, 0.8, 1.0);
    let ripples = Ripples::new(random);
    let reach = |clump: &Vec4| [-1.0, 1.0].map(|sign| clump.truncate() + SQUASH * clump.w * sign);
    let (low, high) = bounds(clumps.iter().flat_map(reach));
    let (middle, half_m) = (low.midpoint(high), (high - low) / 2.0);
    let depth = |at: Vec3, clump: &Vec4| ((at - clump.truncate()) / SQUASH).length() / clump.w;
    let corner = |at: Vec3, own: Vec3, shade: f32| {
        let in_crown = (at - middle) / half_m;
        let normal =
            (own + in_crown.normalize_or_zero() * 0.8 + Vec3::Y * 0.25).normalize_or(Vec3::Y);
        Corner::new(at, normal, shade * (1.05 + own.y * 0.3 + in_crown.y * 0.22))
    };
    if detail.level == 2 {
        let shrunk = |way: Vec3| {
            let mut inward = (0..24).map(|step| middle + way * half_m * (1.3 - step as f32 * 0.04));
            let touch = inward.find(|&at| clumps.iter().any(|clump| depth(at, clump) < 1.2));
            corner(touch.unwrap_or(middle + way * half_m * 0.4), way, 1.0 + ripples.at(way) * 0.25)
        };
        // Three staggered rings between the poles give it shoulders, where two would give a cone.
        let node = |ring: usize, step: usize| {
            let turns = ((step * 2 + ring) % 14) as f32 / 14.0;
            shrunk(on_sphere([-1.0, -0.62, 0.08, 0.74, 1.0][ring], turns))
        };
        let cells = (0..4).flat_map(|ring| (0..7).map(move |step| (ring, step)));
        let halves = cells.flat_map(|(ring, step)| {
            let (low, high) = (node(ring, step + 1), node(ring + 1, step));
            [[node(ring, step), high, low], [low, high, node(ring + 1, step + 1)]]
        });
        return halves.map(|corners| Face::new(corners, Mapping::Boxed)).collect();
    }
    let mut faces = Vec::new();
    let mean_m = clumps.iter().map(|clump| clump.w).sum::<f32>() / clumps.len() as f32;
    for clump in clumps {
        let (spin, shade) = (random.between(0.0, 1.0), random.between(0.82, 1.15));
        let on_clump = |way: Vec3| {
            let at = clump.truncate() + way * SQUASH * clump.w;
            let swell = ripples.at(at / clump.w * 0.9);
            let out_m =
                clump.w * (swell * detail.pick([0.13, 0.06, 0.0]) + detail.pick([0.0, 0.14, 0.0]));
            corner(at + way * out_m, way, shade * (1.0 + swell * 0.12))
        };
        let around = if clump.w > mean_m { 4 } else { 3 };
        for triangle in if detail.level == 0 { ball(around, 2, spin) } else { ball(5, 1, spin) } {
            let face = Face::new(triangle.map(on_clump), Mapping::Boxed);
            let is_within =
                |other: &Vec4| other != clump && face.points().all(|at| depth(at, other) < 0.86);
            faces.extend((!clumps.iter().any(is_within)).then(|| face.clone()));
        }
    }
    add_tufts(&mut faces, detail.pick([tufts, 0, 0]), mean_m * 0.4, random);
    faces
}

/// Each tier is a drooping star of boughs, dark at the trunk and light at the tips.
pub(super) fn boughs(
    span_m: Vec2,
    radius_m: f32,
    tiers: u32,
    detail: Detail,
    random: &mut Random,
) -> Vec<Face> {
    let tiers = detail.pick([tiers, tiers, tiers.min(4)]);
    let height_m = span_m.y - span_m.x;
    let rise_m = height_m / (tiers as f32 + 0.9);
    let mut faces = Vec::new();
    for tier in 0..tiers {
        let share = tier as f32 / tiers as f32;
        let reach_m = radius_m * (1.0 - share * 0.9) * random.between(0.93, 1.07);
        let foot =
            Vec3::new(random.between(-0.04, 0.04) * reach_m, span_m.x + tier as f32 * rise_m, 0.0);
        let (spin, shade) = (random.between(0.0, 1.0), 0.95 + share * 0.35);
        let ripples = Ripples::new(random);
        let count =
            detail.pick([2 * (13.0 - share * 7.0) as u32, 2 * (7.5 - share * 3.5) as u32, 5]);
        let rim = |index: u32, out: f32| {
            let way = way((index % count) as f32 / count as f32 + spin);
            let wobble = ripples.at(on_plan(way, 0.0) * 1.3);
            let tip = if detail.level == 2 { 0.9 } else { f32::from(index.is_multiple_of(2)) };
            let out_m = reach_m * out * (0.7 + 0.34 * tip + wobble * 0.1);
            let up_m = rise_m
                * ((1.0 - out) * 1.55 + (0.32 - 0.32 * tip + wobble * 0.14) * (out * 2.6 - 1.6));
            let normal = on_plan(way, 0.85).normalize();
            Corner::new(
                foot + on_plan(way * out_m, up_m),
                normal,
                shade * (0.35 + out * (0.45 + 0.55 * tip)),
            )
        };
        let top = Corner::new(
            foot.with_x(0.0) + Vec3::Y * rise_m * 1.9,
            Vec3::Y,
            shade * (0.55 + share * 0.5),
        );
        let under = |at: Vec3| {
            Corner::new(at, (at - foot).normalize_or_zero().with_y(-0.5).normalize(), 0.6)
        };
        for index in 0..count {
            let [a, b] = [index, index + 1].map(|index| rim(index, 1.0));
            if detail.level == 0 {
                let [c, d] = [index, index + 1].map(|index| rim(index, 0.55));
                faces.extend(
                    [[a, c, d], [a, d, b], [c, top, d]].map(|it| Face::new(it, Mapping::Boxed)),
                );
            } else {
                faces.push(Face::new([a, top, b], Mapping::Boxed));
            }
            let hollow = foot + Vec3::Y * rise_m * 0.55;
            faces.push(Face::new([a.at, b.at, hollow].map(under), Mapping::Boxed));
        }
    }
    faces
}
