//! A camera flies to and fro past a row of posters, whose mips stream from a temporary folder.
//!
//! Each mip has an ink of its own, so that it can be seen to come: grey up to 32², which is always
//! there, and then blue, green, yellow, orange and red at 1024². The budget cannot hold them all.

use std::{error::Error, fs, io, path::Path};

use bevy::prelude::*;
use stream::{Blob, Cache, Chain, Layer, Mip, Mips, Pacer, Sources, Streamer};
use stream_bevy::{
    Small, StreamedMaterialPlugin, StreamedTextures, StreamsTextures, TextureStreamingPlugin,
};

const POSTERS: u32 = 8;
const SMALL_SIDE: u32 = 32;
/// Each side with its ink, as RGB565.
const LARGE: [(u32, u16); 5] =
    [(64, 0x22df), (128, 0x1587), (256, 0xde40), (512, 0xfbc0), (1024, 0xd841)];

fn main() -> Result<(), Box<dyn Error>> {
    let folder = tempfile::tempdir()?;
    let posters = (0..POSTERS).map(|poster| publish(poster, folder.path()));
    let posters = Posters(posters.collect::<io::Result<_>>()?);

    let cache = Cache::open(&folder.path().join("cache"), 64 << 20);
    let streamer = Streamer::start(cache, Pacer::default(), None)?;
    // With `cdn` in place of `folders`, the same files would come from a web server's `parts`.
    streamer.set_sources(Sources { folders: vec![folder.path().into()], ..default() });

    App::new()
        .add_plugins(DefaultPlugins)
        .add_plugins(TextureStreamingPlugin { streamer, budget_bytes: 6 << 20 })
        .add_plugins(StreamedMaterialPlugin::<StandardMaterial>::default())
        .insert_resource(posters)
        .add_systems(Startup, hang)
        .add_systems(Update, (fly, report))
        .run();
    Ok(())
}

/// What a game would ship: the names of each texture's parts, and the bytes of its small mips.
#[derive(Resource)]
struct Posters(Vec<(Mips, Vec<u8>)>);

/// Writes each large mip to a file that is named by its hash, as an asset pipeline would.
fn publish(poster: u32, folder: &Path) -> io::Result<(Mips, Vec<u8>)> {
    let (layer, mut large) = (Layer::Colour, Vec::new());
    for (side, ink) in LARGE {
        let part = Mips::deflate(layer, &rings(poster, side, ink));
        let blob = Blob::of(&part);
        fs::write(folder.join(blob.digest.to_string()), part)?;
        large.push(Mip { side, blob, gain: 0.1 });
    }
    let sides = (0..=SMALL_SIDE.ilog2()).map(|level| SMALL_SIDE >> level);
    let blocks = Vec::from_iter(sides.flat_map(|side| rings(poster, side, 0x528a)));
    let small = Mips::deflate(layer, &blocks);
    Ok((Mips { layer, small_side: SMALL_SIDE, small: Blob::of(&small), large }, small))
}

/// One level in BC3: each block of 4 by 4 is opaque, and picks white or `ink` for each texel.
fn rings(poster: u32, side: u32, ink: u16) -> Vec<u8> {
    let across = side.div_ceil(4);
    let block = |block: u32| {
        let picks = (0..16).fold(0_u32, |picks, texel| {
            let at = uvec2(block % across * 4 + texel % 4, block / across * 4 + texel / 4);
            let radius = ((at.as_vec2() + 0.5) / side as f32 - 0.5).length();
            picks | (((radius * (12 + poster) as f32) as u32 % 2) << (2 * texel))
        });
        [
            [255, 255, 0, 0],
            [0; 4],
            (u32::from(ink) << 16 | 0xffff).to_le_bytes(),
            picks.to_le_bytes(),
        ]
    };
    (0..across * across).flat_map(block).flatten().collect()
}

fn hang(
    mut commands: Commands,
    posters: Res<Posters>,
    mut textures: ResMut<StreamedTextures>,
    mut images: ResMut<Assets<Image>>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    commands.spawn((Camera3d::default(), StreamsTextures));
    for (place, (mips, part)) in posters.0.iter().enumerate() {
        let small = Small::decode(mips, part, textures.unpacks()).expect("it was made just now");
        let (label, large) = (format!("poster {place}").into(), Some(mips.large.clone()));
        let chain = Chain { label, small_side: mips.small_side, large, is_pinned: false };
        let base_color_texture = Some(textures.add(&mut images, small, chain));
        let material = StandardMaterial { base_color_texture, unlit: true, ..default() };
        commands.spawn((
            Mesh3d(meshes.add(Rectangle::new(1.0, 1.0))),
            MeshMaterial3d(materials.add(material)),
            Transform::from_xyz(1.6, 0.0, -4.0 * place as f32).with_scale(Vec3::splat(2.0)),
        ));
    }
}

fn fly(mut camera: Single<&mut Transform, With<Camera>>, time: Res<Time>) {
    let z = -10.0 + 14.0 * (time.elapsed_secs() * 0.2).cos();
    **camera = Transform::from_xyz(-1.0, 0.0, z).looking_to(vec3(0.45, 0.0, -1.0), Vec3::Y);
}

fn report(textures: Res<StreamedTextures>, mut resizes: Local<u64>) {
    let figures = textures.figures();
    if std::mem::replace(&mut *resizes, figures.resizes) != figures.resizes {
        let (used, budget) = (figures.gpu_bytes >> 10, figures.budget_bytes >> 10);
        let (seen, blurred) = (figures.sharpness.seen, figures.sharpness.blurred);
        println!("{used:4} of {budget} KiB on the GPU; of {seen} in view, {blurred} lack a mip");
    }
}
