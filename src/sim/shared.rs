//! Stores what an `Arc` holds, for `#[serde(with)]`. Asking serde for its own support would give
//! the engine's copy of serde another feature.

use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

pub(crate) fn serialize<T, S>(value: &Arc<T>, out: S) -> Result<S::Ok, S::Error>
where
    T: Serialize + ?Sized,
    S: Serializer,
{
    (**value).serialize(out)
}

pub(crate) fn deserialize<'de, T, D>(input: D) -> Result<Arc<T>, D::Error>
where
    T: ?Sized,
    Box<T>: Deserialize<'de>,
    D: Deserializer<'de>,
{
    Box::deserialize(input).map(Arc::from)
}
