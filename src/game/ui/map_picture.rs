//! A map seen from above, for the set-up menu and the minimap.

use bevy::prelude::{Color, LinearRgba, Resource, Vec2, Vec3, Vec3Swizzles};
use bevy_egui::egui::{
    Color32, ColorImage, Pos2, Rect, TextureHandle, TextureOptions, epaint::RectShape, pos2,
};
use content::{PropKind, Toughness};
use sim::{Arena, smoothstep};

use super::Pen;
use crate::scene::{Soil, linear};

#[derive(Resource)]
pub(crate) struct MapPicture {
    image: ColorImage,
    texture: Option<TextureHandle>,
    half_m: f32,
}

impl MapPicture {
    pub(crate) fn new(arena: &Arena, soil: &Soil) -> Self {
        let (terrain, lattice, look) = (&arena.terrain, arena.terrain.lattice, &arena.map.look);
        let to_light = Vec3::new(-0.5, 0.6, -0.6).normalize();
        let mut colours: Vec<Vec3> = (terrain.roads.iter().enumerate())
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
        for prop in &arena.props {
            let colour = match (prop.kind, prop.kind.toughness()) {
                (PropKind::Tree | PropKind::Pine | PropKind::Hedge, _) => soil.foliage * 0.5,
                (_, Toughness::Solid) => Vec3::splat(0.05),
                _ => continue,
            };
            let at = prop.position.xz();
            let near = lattice.around(at, at, prop.kind.reach_m() * prop.scale + 1.0);
            near.filter(|&index| prop.distance_m(lattice.place(index)) < 1.0)
                .for_each(|index| colours[index] = colour);
        }
        let pixel = |colour: Vec3| {
            let srgb = Color::from(LinearRgba::rgb(colour.x, colour.y, colour.z)).to_srgba();
            let [red, green, blue] =
                [srgb.red, srgb.green, srgb.blue].map(|part| (part * 255.0) as u8);
            Color32::from_rgb(red, green, blue)
        };
        let image =
            ColorImage::new([lattice.side() as usize; 2], colours.into_iter().map(pixel).collect());
        Self { image, texture: None, half_m: lattice.half_m() }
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
