//! Sounds, from recipes and from WAV files.

use content::baked::{Blob, Part};
use serde::Serialize;

use super::{AUDIO, is_recipe, stem};
use crate::{
    engine::{Asset, Context, Fault, Generator, Kind, Made, Task},
    sounds::{self, Recipe},
};

pub(super) struct Sounds;

impl Generator for Sounds {
    fn kind(&self) -> &'static Kind {
        &Kind { name: "sound", version: 2, schedules: &[Render::KIND] }
    }

    /// The last three are claimed so that they can be refused with a sentence on what to do.
    fn id(&self, path: &str) -> Option<String> {
        stem(path, &["sounds"], &["ron", "wav", "mp3", "ogg", "flac"])
    }

    fn build(&self, asset: &Asset, context: &Context) -> Result<Made, Fault> {
        let task = if is_recipe(asset) {
            Render::Recipe(Recipe::parse(&asset.text()?)?)
        } else {
            Render::Wav(context.put(asset.bytes)?)
        };
        let Some(sound) = context.run_or_skip(AUDIO, &task)? else {
            context.warn("is silent until an exact bake");
            return Ok(Made::default());
        };
        Ok(Made::default().with_part(Part::MAIN, sound))
    }
}

#[derive(Serialize)]
enum Render {
    Recipe(Recipe),
    Wav(Blob),
}

impl Task for Render {
    type Output = Blob;
    const KIND: &'static Kind = &Kind { name: "render sound", version: 2, schedules: &[] };

    fn memory_bytes(&self) -> u64 {
        (64 << 20) + if let Self::Wav(file) = self { file.bytes * 3 } else { 0 }
    }

    fn run(&self, context: &Context) -> Result<Blob, Fault> {
        let sound = match self {
            Self::Recipe(recipe) => sounds::synthesise(recipe),
            Self::Wav(file) => sounds::import_wav(&context.get(*file)?)?,
        };
        context.put(&sound.to_bytes())
    }
}
