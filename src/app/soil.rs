//! Which of a map's six ground materials lies where. `ground.wgsl` draws by it.

use content::Map;
use glam::{Vec2, Vec3, Vec4};
use sim::{Random, noise, smoothstep};

/// The shader's noise moves each border by no more than this, and it blends between these.
const RAGGED: Vec4 = Vec4::new(0.45, 0.45, 0.15, 0.25);
const BLENDS: [Vec4; 2] = [Vec4::new(0.25, 0.35, 0.35, 0.4), Vec4::new(0.75, 0.75, 0.65, 0.58)];
/// Rock shows where the ground's normal is less upright than this.
const ROCK_UNDER: f32 = 0.9;
/// The way that fields lie, which the shader's furrows follow.
const FURROW: Vec2 = Vec2::new(0.96, 0.28);
const FIELD_M: Vec2 = Vec2::new(62.0, 40.0);
/// Of grass, round each field.
const HEADLAND_M: f32 = 2.5;
/// Nothing is sown in a field whose middle is this near a building.
const YARD_M: f32 = 26.0;

/// How much of the low ground is covered by the high, by patches, and by the shore.
pub fn cover(map: &Map, at: Vec2, height_m: f32) -> Vec3 {
    let mottle = |layer: u32, size_m: f32| noise(map.seed.wrapping_add(layer), at / size_m);
    let high = smoothstep(-6.0, 8.0, height_m + mottle(1, 45.0) * 6.0);
    let patch = smoothstep(0.15, 0.6, mottle(2, 38.0) * 0.75 + mottle(3, 11.0) * 0.35);
    let shore =
        map.water_level_m.map_or(0.0, |level_m| smoothstep(level_m + 1.0, level_m + 0.1, height_m));
    let wild = Vec2::new(high, patch * (1.0 - map.look.farmland * 0.5));
    crop(map, at).unwrap_or(wild).extend(shore)
}

/// In a field, how much of it is covered by the high ground's material, and by that of patches.
fn crop(map: &Map, at: Vec2) -> Option<Vec2> {
    let mut plot = Vec2::new(FURROW.x, -FURROW.y).rotate(at) / FIELD_M;
    // Rows are staggered, as bricks are.
    let stagger = plot.y.floor() * 0.37;
    plot.x += stagger;
    let [column, row] = plot.floor().to_array().map(|it| u64::from(it as i32 as u32));
    let mut random = Random::new(map.seed.into(), column << 32 | row);
    let middle = FURROW.rotate((plot.floor() + 0.5 - Vec2::X * stagger) * FIELD_M);
    let is_near = |at: Vec2| at.distance_squared(middle) < YARD_M * YARD_M;
    if random.unit() >= map.look.farmland
        || map.props.iter().any(|prop| is_near(prop.at) || map.mirrored && is_near(-prop.at))
    {
        return None;
    }
    let inside_m = ((0.5 - (plot.fract_gl() - 0.5).abs()) * FIELD_M).min_element();
    let crop = if random.unit() < 0.62 { Vec2::ONE } else { Vec2::X };
    Some(crop * smoothstep(HEADLAND_M - 1.0, HEADLAND_M + 1.0, inside_m))
}

/// A bit for each of the ground's layers that can show between some points, each given as its
/// [`cover`] followed by its share of road, and its normal.
pub fn layers_at(points: impl IntoIterator<Item = (Vec4, Vec3)>) -> u8 {
    let widen = |(least, most, upright): (Vec4, Vec4, f32), (cover, normal): (Vec4, Vec3)| {
        (least.min(cover), most.max(cover), upright.min(normal.y))
    };
    let (least, most, upright) = points.into_iter().fold((Vec4::MAX, Vec4::MIN, 1.0), widen);
    let showing = 1 | (most + RAGGED).cmpgt(BLENDS[0]).bitmask() << 1;
    // Each covers those before it, so nothing shows under the last that is whole.
    let whole = 1 | (least - RAGGED).cmpge(BLENDS[1]).bitmask() << 1;
    (showing >> whole.ilog2() << whole.ilog2()) as u8 | u8::from(upright < ROCK_UNDER) << 5
}
