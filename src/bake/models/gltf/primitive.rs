//! The vertices and triangles of one primitive.

use std::f32::consts::TAU;

use content::baked::{Finish, Vertex};
use glam::{Affine3A, Vec2, Vec3, Vec4};

use super::{
    MAX_REACH_M,
    data::Data,
    document::{Material, Primitive},
};
use crate::models::{face::way, paint::tint};

pub(super) fn uv_set(material: &Material) -> String {
    let texture = material.pbr_metallic_roughness.base_color_texture.as_ref();
    format!("TEXCOORD_{}", texture.map_or(0, |texture| texture.tex_coord))
}

/// And whether they have normals. Those that have none get zero.
pub(super) fn vertices(
    primitive: &Primitive,
    positions: usize,
    placing: Affine3A,
    material: &Material,
    data: &Data,
) -> Result<(Vec<Vertex>, bool), String> {
    let read = |accessor, width| {
        Ok::<Vec<Vec4>, String>(data.read(accessor, width)?.iter().map(|it| it.as_vec4()).collect())
    };
    let positions = read(positions, 3)?;
    let attribute = |name: &str, width| match primitive.attributes.get(name) {
        None => Ok(Vec::new()),
        Some(&accessor) => Some(read(accessor, width)?)
            .filter(|values| values.len() == positions.len())
            .ok_or_else(|| format!("a mesh has more or fewer of {name} than it has vertices")),
    };
    let normals = attribute("NORMAL", 3)?;
    let (uvs, colours) = (attribute(&uv_set(material), 2)?, attribute("COLOR_0", 3)?);

    let colouring = &material.pbr_metallic_roughness;
    let colour = colouring.base_color_factor.map_or(Vec4::ONE, Vec4::from);
    let uv_placing = colouring
        .base_color_texture
        .as_ref()
        .and_then(|it| it.extensions.get("KHR_texture_transform"));
    let (turn, scale, offset) = uv_placing.map_or((Vec2::X, Vec2::ONE, Vec2::ZERO), |it| {
        (way(-it.rotation / TAU), it.scale.map_or(Vec2::ONE, Vec2::from), it.offset.into())
    });
    let turn_normal = placing.matrix3.inverse().transpose();
    let vertex = |(index, position): (usize, &Vec4)| Vertex {
        position: placing.transform_point3(position.truncate()),
        normal: normals.get(index).map_or(Vec3::ZERO, |it| turn_normal * it.truncate()),
        uv: uvs
            .get(index)
            .map_or(Vec2::ZERO, |it| turn.rotate(Vec2::new(it.x, it.y) * scale) + offset),
        tint: tint((colour * colours.get(index).unwrap_or(&Vec4::ONE)).truncate()),
        openness: u8::MAX,
        finish: Finish::Plain,
    };
    let vertices: Vec<Vertex> = positions.iter().enumerate().map(vertex).collect();
    if !vertices.iter().all(|it| it.position.is_finite() && it.uv.is_finite()) {
        return Err("one of its transforms holds something that is not a number".into());
    }
    if vertices.iter().any(|it| it.position.length() > MAX_REACH_M) {
        return Err(format!(
            "it reaches more than {MAX_REACH_M} m from its origin; are its units metres?"
        ));
    }
    Ok((vertices, !normals.is_empty()))
}

/// By glTF's `mode`: 5 is a strip, 6 is a fan, and 4 is a plain list.
pub(super) fn triangles(order: &[usize], mode: u32) -> Vec<[usize; 3]> {
    let runs = order.windows(3);
    match mode {
        5 => {
            runs.enumerate().map(|(index, it)| [it[index % 2], it[1 - index % 2], it[2]]).collect()
        }
        6 => runs.map(|it| [order[0], it[1], it[2]]).collect(),
        _ => order.as_chunks().0.to_vec(),
    }
}
