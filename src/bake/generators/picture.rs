//! A user's PNG or JPEG, decoded once for all that is painted with it.

use content::baked::Blob;
use serde::{Deserialize, Serialize};

use super::stem;
use crate::{
    engine::{Asset, Context, Fault, Generator, Kind, Made, Task},
    materials::Image,
};

/// The last three are claimed so that they can be refused with a sentence on what to do.
pub(super) const EXTENSIONS: &[&str] = &["png", "jpg", "jpeg", "gif", "webp", "bmp"];

/// The files of `images`, which only materials use.
pub(super) struct Pictures;

impl Generator for Pictures {
    fn kind(&self) -> &'static Kind {
        &Kind { name: "picture", version: 1, schedules: &[Decode::KIND] }
    }

    fn id(&self, path: &str) -> Option<String> {
        stem(path, &["images"], EXTENSIONS)
    }

    fn build(&self, asset: &Asset, context: &Context) -> Result<Made, Fault> {
        Ok(Made::default().with_product(context.put_value(&decode(asset.bytes, context)?)?))
    }
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(super) struct Decoded {
    width: u32,
    height: u32,
    rgba: Blob,
}

impl Decoded {
    pub(super) fn load(self, context: &Context) -> Result<Image, Fault> {
        Ok(Image { width: self.width, height: self.height, rgba: context.get(self.rgba)? })
    }

    pub(super) fn bytes(self) -> u64 {
        self.rgba.bytes
    }
}

pub(super) fn decode(file: &[u8], context: &Context) -> Result<Decoded, Fault> {
    context.run(&Decode(context.put(file)?))
}

#[derive(Serialize)]
pub(super) struct Decode(Blob);

impl Task for Decode {
    type Output = Decoded;
    const KIND: &'static Kind = &Kind { name: "decode picture", version: 1, schedules: &[] };

    /// A file's size says little of its picture's, so this is for the largest that is let in.
    fn memory_bytes(&self) -> u64 {
        600 << 20
    }

    fn run(&self, context: &Context) -> Result<Decoded, Fault> {
        let Image { width, height, rgba } = Image::decode(&context.get(self.0)?)?;
        Ok(Decoded { width, height, rgba: context.put(&rgba)? })
    }
}
