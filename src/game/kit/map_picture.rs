//! A map seen from above, for the set-up menu and the minimap.

use bevy::prelude::{Color, LinearRgba, Resource, UVec2, Vec2, Vec3, Vec3Swizzles};
use bevy_egui::egui::{
    Color32, ColorImage, Pos2, Rect, TextureHandle, TextureOptions, epaint::RectShape, pos2,
};
use content::{PropKind, Toughness};
use sim::{Arena, smoothstep};

use super::Pen;
use crate::scene::{Soil, linear};

/// About as fine as the minimap on a 4K screen.
const SIDE_PX: usize = 600;

#[derive(Resource)]
pub(crate) struct MapPicture {
    pub for_the_hud: Option<ui::Picture>,
    image: ColorImage,
    texture: Option<TextureHandle>,
    half_m: f32,
}

impl MapPicture {
    pub(crate) fn new(arena: &Arena, soil: &Soil) -> Self {
        let (terrain, lattice, look) = (&arena.terrain, arena.terrain.lattice, &arena.map.look);
        let to_light = Vec3::new(-0.5, 0.6, -0.6).normalize();
        let ground: Vec<Vec3> = (terrain.roads.iter().enumerate())
            .map(|(index, &road)| {
                let at = lattice.place(index);
                let (normal, depth_m) = (terrain.normal(at), terrain.water_depth_m(at));
                let ground = soil.colour(
                    &arena.map,
                    terrain.ground(at),
                    road,
                    smoothstep(0.88, 0.82, normal.y),
                );
                let lit = ground * (0.15 + 0.85 * normal.dot(to_light).max(0.0));
                lit.lerp(linear(look.water), smoothstep(0.0, 1.2, depth_m))
            })
            .collect();
        let (half_m, last) = (lattice.half_m(), lattice.side() - 1);
        let pixel_m = half_m * 2.0 / SIDE_PX as f32;
        let middle_of =
            |x: usize, y: usize| (Vec2::new(x as f32, y as f32) + 0.5) * pixel_m - half_m;
        let between = |index: usize| {
            let at =
                (middle_of(index % SIDE_PX, index / SIDE_PX) / half_m + 1.0) / 2.0 * last as f32;
            let corner = |x, y| {
                ground[lattice.index((at.as_uvec2() + UVec2::new(x, y)).min(UVec2::splat(last)))]
            };
            let row = |y| corner(0, y).lerp(corner(1, y), at.x.fract());
            row(0).lerp(row(1), at.y.fract())
        };
        let mut colours = Vec::from_iter((0..SIDE_PX * SIDE_PX).map(between));
        for prop in &arena.props {
            let colour = match (prop.kind, prop.kind.toughness()) {
                (PropKind::Tree | PropKind::Pine | PropKind::Hedge, _) => soil.foliage * 0.5,
                (_, Toughness::Solid) => Vec3::splat(0.05),
                _ => continue,
            };
            let (at, reach_m) = (prop.position.xz(), prop.kind.reach_m() * prop.scale + 2.0);
            let pixel = |metres: f32| (((metres + half_m) / pixel_m) as usize).min(SIDE_PX - 1);
            for y in pixel(at.y - reach_m)..=pixel(at.y + reach_m) {
                for x in pixel(at.x - reach_m)..=pixel(at.x + reach_m) {
                    let cover = smoothstep(0.5 + pixel_m, 0.5, prop.distance_m(middle_of(x, y)));
                    colours[y * SIDE_PX + x] = colours[y * SIDE_PX + x].lerp(colour, cover);
                }
            }
        }
        let pixel = |colour: Vec3| {
            let srgb = Color::from(LinearRgba::rgb(colour.x, colour.y, colour.z)).to_srgba();
            let [red, green, blue] =
                [srgb.red, srgb.green, srgb.blue].map(|part| (part * 255.0) as u8);
            Color32::from_rgb(red, green, blue)
        };
        let image = ColorImage::new([SIDE_PX; 2], colours.into_iter().map(pixel).collect());
        let pixels = image.pixels.iter().map(Color32::to_array).collect();
        let for_the_hud = ui::Picture::new(UVec2::splat(SIDE_PX as u32), pixels);
        Self { for_the_hud, image, texture: None, half_m }
    }

    /// North is up. Returns where a place on the map is in the picture.
    pub(crate) fn draw(&mut self, pen: &Pen, rect: Rect) -> impl Fn(Vec2) -> Pos2 + use<> {
        let load =
            || pen.painter.ctx().load_texture("map", self.image.clone(), TextureOptions::LINEAR);
        let texture = self.texture.get_or_insert_with(load).id();
        let whole = Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0));
        pen.painter.add(RectShape::filled(rect, 4.0, Color32::WHITE).with_texture(texture, whole));
        let scale = rect.width() / 2.0 / self.half_m;
        move |at| pos2(rect.center().x + at.x * scale, rect.center().y + at.y * scale)
    }
}
