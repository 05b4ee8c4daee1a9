//! A user's glTF file as a prop. Each error is a sentence about the file, which it calls "it".

mod cluster;
mod data;
mod document;
mod primitive;

use std::collections::{BTreeMap, BTreeSet};

use content::baked::{Lod, Model, Piece, Surface, Vertex};
use glam::{Affine3A, Mat4, Quat, Vec3, Vec4};

use self::{
    data::Data,
    document::{Document, Material, Node, Primitive, Uri, entry},
    primitive::{triangles, uv_set, vertices},
};
use super::{
    face::{area_of, bounds, boxed_uv},
    sculpt::{MAX_REACH_M, levels_from_m},
};

const MAX_TRIANGLES: usize = 500_000;
/// With no more than this, a model's bytes stay within what `content::codec` will decode.
const MAX_VERTICES: usize = 1_000_000;
const MAX_PRIMITIVES: usize = 100_000;
const MAX_PICTURES: usize = 32;
const MAX_PICTURE_BYTES: usize = 256 << 20;
const UNTEXTURED: &str = "materials/paint";

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Imported {
    pub model: Model,
    /// PNG or JPEG bytes. The material `#0` is the first.
    pub pictures: Vec<Vec<u8>>,
    pub warnings: Vec<String>,
}

/// The files that it refers to, relative to its own folder.
pub(crate) fn gltf_files(bytes: &[u8]) -> Result<Vec<String>, String> {
    let (document, _) = Document::parse(bytes)?;
    let mut names = BTreeSet::new();
    for uri in document.buffers.iter().chain(&document.images).filter_map(|it| it.uri.as_ref()) {
        if let Uri::File(name) = Uri::parse(uri)? {
            names.insert(name);
        }
    }
    Ok(names.into_iter().collect())
}

pub(crate) fn import_gltf(
    bytes: &[u8],
    files: &BTreeMap<String, Vec<u8>>,
) -> Result<Imported, String> {
    let (document, binary) = Document::parse(bytes)?;
    let data = Data::load(&document, binary, files)?;
    let mut gathered = Gathered::default();
    let mut primitives = 0;
    for (mesh, placing) in placed_meshes(&document)? {
        for primitive in &entry(&document.meshes, mesh, "mesh")?.primitives {
            primitives += 1;
            if primitives > MAX_PRIMITIVES {
                return Err(format!("it has more than {MAX_PRIMITIVES} meshes; join them"));
            }
            gathered.add(primitive, placing, &document, &data)?;
        }
    }
    if !document.animations.is_empty() {
        gathered.warnings.insert("its animations are ignored".into());
    }
    gathered.finish()
}

fn too_large() -> String {
    format!("it has more than {MAX_TRIANGLES} triangles or {MAX_VERTICES} vertices; simplify it")
}

fn placed_meshes(document: &Document) -> Result<Vec<(usize, Affine3A)>, String> {
    let nodes = &document.nodes;
    if nodes.is_empty() {
        return Ok((0..document.meshes.len()).map(|mesh| (mesh, Affine3A::IDENTITY)).collect());
    }
    let roots = if document.scenes.is_empty() {
        let children: BTreeSet<_> = nodes.iter().flat_map(|node| &node.children).collect();
        let orphans: Vec<_> = (0..nodes.len()).filter(|node| !children.contains(node)).collect();
        if orphans.is_empty() { vec![0] } else { orphans }
    } else {
        entry(&document.scenes, document.scene.unwrap_or(0), "scene")?.nodes.clone()
    };
    let mut waiting: Vec<_> = roots.iter().rev().map(|&root| (root, Affine3A::IDENTITY)).collect();
    let (mut placed, mut seen) = (Vec::new(), BTreeSet::new());
    while let Some((index, outer)) = waiting.pop() {
        let node = entry(nodes, index, "node")?;
        if !seen.insert(index) {
            return Err(format!("node {index} is its own ancestor, or has two parents"));
        }
        let placing = outer * placing_of(node);
        placed.extend(node.mesh.map(|mesh| (mesh, placing)));
        waiting.extend(node.children.iter().rev().map(|&child| (child, placing)));
    }
    Ok(placed)
}

fn placing_of(node: &Node) -> Affine3A {
    if let Some(matrix) = &node.matrix {
        return Affine3A::from_mat4(Mat4::from_cols_array(matrix));
    }
    let turn = node.rotation.map_or(Vec4::W, |turn| Vec4::from(turn).normalize_or(Vec4::W));
    let scale = node.scale.map_or(Vec3::ONE, Vec3::from);
    Affine3A::from_scale_rotation_translation(scale, Quat::from_vec4(turn), node.translation.into())
}

#[derive(Default)]
struct Gathered {
    surfaces: BTreeMap<String, (Vec<Vertex>, Vec<u32>)>,
    /// By image, the material that it became.
    materials: BTreeMap<usize, String>,
    pictures: Vec<Vec<u8>>,
    warnings: BTreeSet<String>,
}

impl Gathered {
    fn add(
        &mut self,
        primitive: &Primitive,
        placing: Affine3A,
        document: &Document,
        data: &Data,
    ) -> Result<(), String> {
        let (Some(&positions), mode @ 4..=6) =
            (primitive.attributes.get("POSITION"), primitive.mode.unwrap_or(4))
        else {
            self.warnings.insert("its points and lines are left out".into());
            return Ok(());
        };
        let plain = Material::default();
        let material = primitive
            .material
            .map_or(Ok(&plain), |it| entry(&document.materials, it, "material"))?;
        let (vertices, has_normals) = vertices(primitive, positions, placing, material, data)?;
        let order: Vec<usize> = match primitive.indices {
            Some(indices) => data.read(indices, 1)?.iter().map(|index| index.x as usize).collect(),
            None => (0..vertices.len()).collect(),
        };
        order.iter().try_for_each(|&index| entry(&vertices, index, "vertex").map(drop))?;
        let mut triangles = triangles(&order, mode);
        if placing.matrix3.determinant() < 0.0 {
            triangles.iter_mut().for_each(|triangle| triangle.reverse());
        }
        triangles.retain(|it| area_of(it.map(|index| vertices[index].position)) != Vec3::ZERO);
        if triangles.len() > MAX_TRIANGLES {
            return Err(too_large());
        }
        let name = self.material(material, document, data)?;
        let has_uvs = name != UNTEXTURED && primitive.attributes.contains_key(&uv_set(material));

        let (kept, indices) = self.surfaces.entry(name).or_default();
        for side in [1.0, -1.0].into_iter().take(1 + usize::from(material.double_sided)) {
            // A vertex that has no normal takes its triangle's, and is shared only where they agree.
            let mut known = BTreeMap::new();
            for triangle in &mut triangles {
                let flat =
                    area_of(triangle.map(|index| vertices[index].position)).normalize_or(Vec3::Y);
                for &index in &*triangle {
                    let facing = if has_normals { Vec3::ZERO } else { (flat * 8.0).round() };
                    indices.push(
                        *known.entry((index, facing.as_i8vec3().to_array())).or_insert_with(|| {
                            let vertex = &vertices[index];
                            let normal = (vertex.normal * side).normalize_or(flat);
                            let uv =
                                if has_uvs { vertex.uv } else { boxed_uv(vertex.position, normal) };
                            kept.push(Vertex { normal, uv, ..*vertex });
                            kept.len() as u32 - 1
                        }),
                    );
                }
                triangle.reverse();
            }
        }
        let (vertices, indices) =
            self.surfaces.values().fold((0, 0), |sum, it| (sum.0 + it.0.len(), sum.1 + it.1.len()));
        if vertices > MAX_VERTICES || indices > MAX_TRIANGLES * 3 {
            Err(too_large())
        } else {
            Ok(())
        }
    }

    fn material(
        &mut self,
        material: &Material,
        document: &Document,
        data: &Data,
    ) -> Result<String, String> {
        if material.alpha_mode.as_ref().is_some_and(|mode| mode != "OPAQUE") {
            self.warnings.insert("its transparent materials are drawn opaque".into());
        }
        let Some(texture) = &material.pbr_metallic_roughness.base_color_texture else {
            return Ok(UNTEXTURED.into());
        };
        let Some(image) = entry(&document.textures, texture.index, "texture")?.source else {
            self.warnings.insert("a texture that is not a PNG or a JPEG is left out".into());
            return Ok(UNTEXTURED.into());
        };
        if let Some(name) = self.materials.get(&image) {
            return Ok(name.clone());
        }
        let bytes = data.picture(entry(&document.images, image, "picture")?)?;
        let name = if bytes.starts_with(b"\x89PNG") || bytes.starts_with(b"\xff\xd8") {
            let total = self.pictures.iter().map(Vec::len).sum::<usize>() + bytes.len();
            if self.pictures.len() == MAX_PICTURES || total > MAX_PICTURE_BYTES {
                let most_mib = MAX_PICTURE_BYTES >> 20;
                return Err(format!(
                    "it uses more than {MAX_PICTURES} pictures, or {most_mib} MiB of them"
                ));
            }
            self.pictures.push(bytes.into());
            format!("#{}", self.pictures.len() - 1)
        } else {
            self.warnings.insert("a texture that is not a PNG or a JPEG is left out".into());
            UNTEXTURED.into()
        };
        self.materials.insert(image, name.clone());
        Ok(name)
    }

    fn finish(mut self) -> Result<Imported, String> {
        let finest: Vec<Surface> = (self.surfaces.into_iter())
            .map(|(material, (vertices, indices))| Surface { material, vertices, indices })
            .filter(|surface| !surface.indices.is_empty())
            .collect();
        if finest.is_empty() {
            return Err("it has no triangles".into());
        }
        let (low, high) = bounds(finest.iter().flat_map(|it| &it.vertices).map(|it| it.position));
        let across_m = low.distance(high);
        if !(0.2..=100.0).contains(&across_m) {
            self.warnings.insert(format!("it is {across_m:.2} m across; are its units metres?"));
        }
        let from_m = levels_from_m(across_m / 2.0);
        let middle = cluster::coarsened(&finest, (across_m / 64.0).max(1e-4), 2000);
        let coarsest = cluster::coarsened(&middle, (across_m / 20.0).max(1e-4), 250);
        let levels = from_m.into_iter().zip([finest, middle, coarsest]);
        let lods = levels.map(|(from_m, surfaces)| Lod { from_m, surfaces }).collect();
        let body = Piece { name: "body".into(), at_m: Vec3::ZERO, fits_m: None, lods };
        let warnings = self.warnings.into_iter().collect();
        Ok(Imported { model: Model { pieces: vec![body] }, pictures: self.pictures, warnings })
    }
}
