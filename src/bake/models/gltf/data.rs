//! The numbers and pictures that a glTF file holds, read without trusting any offset or count.

use std::{borrow::Cow, cell::Cell, collections::BTreeMap};

use glam::DVec4;

use super::document::{Document, Run, Stored, Uri, entry};

const MOST_ELEMENTS: usize = 3 * super::MAX_TRIANGLES;
/// Many nodes may share one large accessor, and each use reads it again.
const MOST_ELEMENTS_IN_ALL: usize = 40 * MOST_ELEMENTS;

pub(super) struct Data<'a> {
    document: &'a Document,
    files: &'a BTreeMap<String, Vec<u8>>,
    buffers: Vec<Cow<'a, [u8]>>,
    elements_read: Cell<usize>,
}

impl<'a> Data<'a> {
    pub(super) fn load(
        document: &'a Document,
        binary: Option<&'a [u8]>,
        files: &'a BTreeMap<String, Vec<u8>>,
    ) -> Result<Self, String> {
        let mut data = Self { document, files, buffers: Vec::new(), elements_read: Cell::new(0) };
        for buffer in &document.buffers {
            let bytes = match &buffer.uri {
                Some(uri) => data.fetch(uri)?,
                None => binary.ok_or("its binary data is missing or cut short")?.into(),
            };
            data.buffers.push(bytes);
        }
        Ok(data)
    }

    fn fetch(&self, uri: &str) -> Result<Cow<'a, [u8]>, String> {
        match Uri::parse(uri)? {
            Uri::Data(bytes) => Ok(bytes.into()),
            Uri::File(name) => (self.files.get(&name).map(Cow::from))
                .ok_or_else(|| format!("it needs the file {name:?}, which is missing")),
        }
    }

    pub(super) fn picture(&self, image: &Stored) -> Result<Cow<'_, [u8]>, String> {
        match (&image.uri, image.buffer_view) {
            (Some(uri), _) => self.fetch(uri),
            (None, Some(view)) => Ok(self.view(view)?.0.into()),
            (None, None) => Err("one of its pictures has no data".into()),
        }
    }

    /// With its stride.
    fn view(&self, index: usize) -> Result<(&[u8], Option<usize>), String> {
        let view = entry(&self.document.buffer_views, index, "buffer view")?;
        let buffer = entry(&self.buffers, view.buffer, "buffer")?;
        let bytes = buffer.get(view.byte_offset..).and_then(|rest| rest.get(..view.byte_length));
        let bytes = bytes.ok_or_else(|| format!("buffer view {index} reaches beyond its data"))?;
        Ok((bytes, view.byte_stride.filter(|&stride| stride > 0)))
    }

    /// Every element of an accessor, which must have `fewest` components or more.
    pub(super) fn read(&self, index: usize, fewest: usize) -> Result<Vec<DVec4>, String> {
        let accessor = entry(&self.document.accessors, index, "accessor")?;
        let blame = |cause: String| format!("accessor {index} {cause}");
        let kinds = ["SCALAR", "VEC2", "VEC3", "VEC4"];
        let width = kinds.iter().position(|&kind| kind == accessor.r#type).map_or(0, |it| it + 1);
        if width < fewest {
            return Err(blame(format!("is a {:?}, which does not suit its use", accessor.r#type)));
        }
        let sparse_count = accessor.sparse.as_ref().map_or(0, |sparse| sparse.count);
        let count = accessor.count.max(sparse_count);
        self.elements_read.set(self.elements_read.get().saturating_add(count));
        if count > MOST_ELEMENTS || self.elements_read.get() > MOST_ELEMENTS_IN_ALL {
            return Err(super::too_large());
        }
        let (component_type, normalized) = (accessor.component_type, accessor.normalized);
        let mut values = match accessor.buffer_view {
            Some(buffer_view) => {
                let run = Run { buffer_view, byte_offset: accessor.byte_offset, component_type };
                self.run(&run, accessor.count, width, normalized).map_err(blame)?
            }
            None => vec![DVec4::ZERO; accessor.count],
        };
        if let Some(sparse) = &accessor.sparse {
            let places = self.run(&sparse.indices, sparse.count, 1, false).map_err(blame)?;
            let run = Run { component_type, ..sparse.values };
            let changes = self.run(&run, sparse.count, width, normalized).map_err(blame)?;
            for (place, change) in places.iter().zip(changes) {
                let value = values.get_mut(place.x as usize);
                *value.ok_or_else(|| blame("changes an element that it lacks".into()))? = change;
            }
        }
        if values.iter().all(|value| value.is_finite()) {
            return Ok(values);
        }
        Err(blame("holds something that is not a number".into()))
    }

    fn run(
        &self,
        run: &Run,
        count: usize,
        width: usize,
        normalized: bool,
    ) -> Result<Vec<DVec4>, String> {
        type Decode = fn(&[u8]) -> f64;
        let (size, full, decode): (usize, f64, Decode) = match run.component_type {
            5120 => (1, 127.0, |it| (it[0] as i8).into()),
            5121 => (1, 255.0, |it| it[0].into()),
            5122 => (2, 32767.0, |it| i16::from_le_bytes([it[0], it[1]]).into()),
            5123 => (2, 65535.0, |it| u16::from_le_bytes([it[0], it[1]]).into()),
            5125 => (4, 1.0, |it| u32::from_le_bytes([it[0], it[1], it[2], it[3]]).into()),
            5126 => (4, 1.0, |it| f32::from_le_bytes([it[0], it[1], it[2], it[3]]).into()),
            other => return Err(format!("has the unknown component type {other}")),
        };
        let (bytes, stride) =
            self.view(run.buffer_view).map_err(|cause| format!("is unusable: {cause}"))?;
        let element = |index: usize| {
            let start = index.checked_mul(stride.unwrap_or(size * width))?;
            let bytes = bytes.get(run.byte_offset..)?.get(start..)?.get(..size * width)?;
            let mut value = DVec4::ZERO;
            bytes.chunks(size).enumerate().for_each(|(axis, bytes)| value[axis] = decode(bytes));
            Some(if normalized { value / full } else { value })
        };
        (0..count)
            .map(element)
            .collect::<Option<_>>()
            .ok_or_else(|| "reaches beyond its data".into())
    }
}
