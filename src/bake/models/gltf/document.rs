//! As much of a glTF file as a prop needs. Every index in it is untrusted, and is looked up with
//! [`entry`]. The `gltf` crate is not used, as its accessors panic on some damaged files.

use std::collections::BTreeMap;

use base64::{
    Engine, alphabet,
    engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig},
};
use serde::Deserialize;

use crate::percent::percent_decoded;

/// Required extensions that change nothing that is read here, or that are understood.
const HARMLESS: [&str; 5] = [
    "KHR_mesh_quantization",
    "KHR_texture_transform",
    "KHR_materials_unlit",
    "KHR_materials_emissive_strength",
    "KHR_lights_punctual",
];
const MOST_FILES: usize = 256;
/// Two bytes of text can stand for a node, which takes nearly 200 to hold.
const MOST_VALUES: usize = 2_000_000;

macro_rules! json {
    ($($name:ident { $($field:ident: $kind:ty),* $(,)? })*) => {$(
        #[derive(Default, Deserialize)]
        #[serde(default, rename_all = "camelCase")]
        pub(super) struct $name { $(pub $field: $kind),* }
    )*};
}

json! {
    Document {
        asset: Asset,
        extensions_required: Vec<String>,
        scene: Option<usize>,
        scenes: Vec<Scene>,
        nodes: Vec<Node>,
        meshes: Vec<Mesh>,
        accessors: Vec<Accessor>,
        buffer_views: Vec<View>,
        buffers: Vec<Stored>,
        images: Vec<Stored>,
        textures: Vec<Texture>,
        materials: Vec<Material>,
        animations: Vec<serde::de::IgnoredAny>,
    }
    Asset { version: String }
    Scene { nodes: Vec<usize> }
    Node {
        children: Vec<usize>,
        mesh: Option<usize>,
        matrix: Option<[f32; 16]>,
        translation: [f32; 3],
        rotation: Option<[f32; 4]>,
        scale: Option<[f32; 3]>,
    }
    Mesh { primitives: Vec<Primitive> }
    Primitive {
        attributes: BTreeMap<String, usize>,
        indices: Option<usize>,
        material: Option<usize>,
        mode: Option<u32>,
    }
    Accessor {
        buffer_view: Option<usize>,
        byte_offset: usize,
        component_type: u32,
        normalized: bool,
        count: usize,
        r#type: String,
        sparse: Option<Sparse>,
    }
    Sparse { count: usize, indices: Run, values: Run }
    Run { buffer_view: usize, byte_offset: usize, component_type: u32 }
    View { buffer: usize, byte_offset: usize, byte_length: usize, byte_stride: Option<usize> }
    Stored { uri: Option<String>, buffer_view: Option<usize> }
    Texture { source: Option<usize> }
    Material { pbr_metallic_roughness: Colouring, double_sided: bool, alpha_mode: Option<String> }
    Colouring { base_color_factor: Option<[f32; 4]>, base_color_texture: Option<TextureUse> }
    TextureUse { index: usize, tex_coord: usize, extensions: BTreeMap<String, UvPlacing> }
    UvPlacing { offset: [f32; 2], rotation: f32, scale: Option<[f32; 2]> }
}

pub(super) enum Uri {
    Data(Vec<u8>),
    File(String),
}

pub(super) fn entry<'a, T>(list: &'a [T], index: usize, what: &str) -> Result<&'a T, String> {
    list.get(index).ok_or_else(|| format!("it refers to {what} {index}, which it does not have"))
}

impl Document {
    /// With the binary chunk, if it is a .glb that has one.
    pub(super) fn parse(bytes: &[u8]) -> Result<(Self, Option<&[u8]>), String> {
        let (json, binary) = match bytes.strip_prefix(b"glTF") {
            Some([2, 0, 0, 0, _, _, _, _, chunks @ ..]) => {
                let (json, rest) = chunk(chunks, b"JSON").ok_or("it is damaged or cut short")?;
                (json, chunk(rest, b"BIN\0").map(|(binary, _)| binary))
            }
            Some(_) => return Err("it is not glTF 2, or it is cut short; export it again".into()),
            None => (bytes, None),
        };
        if json.iter().filter(|byte| matches!(byte, b'{' | b'[' | b',')).count() > MOST_VALUES {
            return Err(format!("its text has more than {MOST_VALUES} values; join its meshes"));
        }
        let json = json.strip_prefix("\u{feff}".as_bytes()).unwrap_or(json);
        let padding = json.iter().rev().take_while(|&&byte| byte == 0).count();
        let document: Self = serde_json::from_slice(&json[..json.len() - padding])
            .map_err(|error| format!("it is not a glTF file: {error}"))?;
        if !document.asset.version.starts_with("2.") {
            return Err("it is not glTF 2; export it again".into());
        }
        if document.buffers.len() + document.images.len() > MOST_FILES {
            return Err(format!("it has more than {MOST_FILES} buffers and pictures"));
        }
        match document.extensions_required.iter().find(|it| !HARMLESS.contains(&it.as_str())) {
            Some(name) if name.contains("draco") => {
                Err("it is compressed with Draco; export it without compression".into())
            }
            Some(name) => Err(format!("it needs the extension {name:?}; export it without that")),
            None => Ok((document, binary)),
        }
    }
}

/// Its contents, and what follows it.
fn chunk<'a>(bytes: &'a [u8], kind: &[u8; 4]) -> Option<(&'a [u8], &'a [u8])> {
    let (length, rest) = bytes.split_first_chunk()?;
    rest.strip_prefix(kind)?.split_at_checked(u32::from_le_bytes(*length) as usize)
}

impl Uri {
    pub(super) fn parse(uri: &str) -> Result<Self, String> {
        if let Some(data) = uri.strip_prefix("data:") {
            let lenient = GeneralPurposeConfig::new()
                .with_decode_padding_mode(DecodePaddingMode::Indifferent);
            let decode = |text| GeneralPurpose::new(&alphabet::STANDARD, lenient).decode(text).ok();
            let bytes = data.split_once(";base64,").and_then(|(_, text)| decode(text));
            return bytes.map(Self::Data).ok_or_else(|| "its embedded data is not base64".into());
        }
        let path = percent_decoded(uri).replace('\\', "/");
        let steps: Vec<&str> = path.split('/').filter(|step| !["", "."].contains(step)).collect();
        let is_elsewhere = path.starts_with('/') || path.contains(':') || steps.contains(&"..");
        if is_elsewhere || steps.is_empty() || path.contains(char::is_control) {
            return Err(format!(
                "it refers to {uri:?}; its files must be in its own folder or below"
            ));
        }
        Ok(Self::File(steps.join("/")))
    }
}
