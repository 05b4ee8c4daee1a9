//! What plugs into the engine: a way to turn one sort of source file into an asset.

use std::collections::BTreeMap;

use content::{
    Source,
    baked::{Blob, Digest, Part},
};
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use super::{Context, Fault, Kind, Task};

/// Claims source files, and builds an asset from each. It is called from many threads at once, and
/// what it makes must follow from the [`Asset`] alone.
pub trait Generator: Sync {
    /// Its version, and every task that it runs or postpones.
    fn kind(&self) -> &'static Kind;

    /// The id of the asset that a file is, if it is this generator's.
    fn id(&self, path: &str) -> Option<String>;

    /// The ids of the assets whose products its build reads. It is rebuilt when one of them changes,
    /// and can read no other.
    fn needs(&self, _asset: &Asset) -> Result<Vec<String>, Fault> {
        Ok(Vec::new())
    }

    /// Called when the file, the kind or a needed product has changed. Leave slow work to
    /// [tasks](Context::run), which are cached one by one.
    fn build(&self, asset: &Asset, context: &Context) -> Result<Made, Fault>;

    /// Runs the task that `build` postponed: give its type to [`finisher`].
    fn finish(&self, _task: Blob, _context: &Context) -> Result<Vec<Part>, Fault> {
        Ok(Vec::new())
    }
}

/// The body of [`Generator::finish`], for a generator that postpones a `T`.
pub fn finisher<T>(task: Blob, context: &Context) -> Result<Vec<Part>, Fault>
where
    T: Task<Output = Vec<Part>> + DeserializeOwned,
{
    context.run(&context.get_value::<T>(task)?)
}

/// A source file, and the products of what it needs.
pub struct Asset<'a> {
    /// As [`Generator::id`] gave it.
    pub id: &'a str,
    /// From the root of its layer, with `/` between its parts.
    pub path: &'a str,
    /// The whole file, of up to 128 MiB.
    pub bytes: &'a [u8],
    pub(super) needed: &'a [(&'a str, Option<Blob>)],
}

impl Asset<'_> {
    /// The same text however it was saved.
    pub fn text(&self) -> Result<Source, Fault> {
        Ok(Source::decode(self.path, self.bytes)?)
    }

    /// A fault unless [`Generator::needs`] named `id`, and that asset made a product.
    pub fn product_of(&self, id: &str) -> Result<Blob, Fault> {
        match self.needed.iter().find(|&&(needed, _)| needed == id) {
            Some(&(_, Some(product))) => Ok(product),
            Some(_) => Err(format!("needs `{id}`, which nothing can be made from").into()),
            None => Err(format!("reads `{id}` without declaring it").into()),
        }
    }
}

/// What an asset's build made. Start from the default, which is nothing.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Made {
    /// For `base`.
    pub(crate) parts: Vec<Part>,
    /// For the assets that need this one. While it stays equal, they are not rebuilt.
    pub(crate) product: Option<Blob>,
    /// Ids that are looked up when the asset is loaded. They rebuild nothing.
    pub(crate) references: Vec<String>,
    /// Ids that stand in for others among those that it [refers to](Self::referring_to), and among
    /// theirs.
    pub swaps: BTreeMap<String, String>,
    pub(super) later: Option<Later>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Later {
    pub key: Digest,
    pub task: Blob,
}

impl Made {
    /// Adds a part to `base`. Its name need differ only from those of this asset's other parts.
    pub fn with_part(mut self, name: impl Into<String>, blob: Blob) -> Self {
        self.parts.push(Part { name: name.into(), blob });
        self
    }

    /// Gives the assets that need this one something to read. While it stays equal, they are not
    /// rebuilt.
    pub fn with_product(self, product: Blob) -> Self {
        Self { product: Some(product), ..self }
    }

    /// Names assets that are looked up when this one is loaded. They rebuild nothing, and a missing
    /// one is a warning.
    pub fn referring_to(self, ids: impl IntoIterator<Item = String>) -> Self {
        let mut references = Vec::from_iter(ids);
        references.sort();
        references.dedup();
        Self { references, ..self }
    }

    /// Leaves a slow task until all of `base` is there. Its parts go to `cdn`.
    pub fn postponing<T>(self, task: &T, context: &Context) -> Result<Self, Fault>
    where
        T: Task<Output = Vec<Part>>,
    {
        let later = Later { key: context.admit(task), task: context.put_value(task)? };
        Ok(Self { later: Some(later), ..self })
    }
}
