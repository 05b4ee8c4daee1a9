//! One recipe as a part of another.

use std::collections::{BTreeMap, BTreeSet};

use super::{
    limits,
    recipe::{Recipe, Shape},
};

impl Recipe {
    /// The ids of the models that it includes, in order.
    pub(crate) fn uses(&self) -> Vec<String> {
        let mut ids = BTreeSet::new();
        let mut unseen: Vec<&Shape> = self.pieces.iter().flat_map(|piece| &piece.shapes).collect();
        while let Some(shape) = unseen.pop() {
            if let Shape::Group { part, shapes, .. } = shape {
                ids.extend(part.clone());
                unseen.extend(shapes);
            }
        }
        ids.into_iter().collect()
    }

    /// Takes in its parts, which have taken in their own. Where two coats have one name this
    /// recipe's wins, which is how it repaints a part.
    pub(crate) fn with_parts(&self, parts: &BTreeMap<String, Self>) -> Result<Self, String> {
        let mut whole = self.clone();
        for id in self.uses() {
            let part = parts.get(&id).ok_or_else(|| format!("the part `{id}` is missing"))?;
            if part.pieces.len() != 1 {
                return Err(format!("`{id}` has several pieces, and a part must have one"));
            }
            for coat in &part.coats {
                match whole.coat(&coat.name) {
                    None => whole.coats.push(coat.clone()),
                    Some(other) if other == coat || self.coat(&coat.name).is_some() => {}
                    Some(_) => {
                        let name = &coat.name;
                        return Err(format!(
                            "`{id}` and another part differ about the coat {name:?}; define it here"
                        ));
                    }
                }
            }
        }
        if whole.coats.len() > limits::MAX_COATS {
            return Err(format!("with its parts, it has more than {} coats", limits::MAX_COATS));
        }
        let mut taken = 0;
        (whole.pieces.iter_mut())
            .try_for_each(|piece| inline(&mut piece.shapes, parts, &mut taken))
            .and_then(|()| limits::extent(&whole))
            .map_err(|cause| format!("with its parts, it {cause}"))?;
        Ok(whole)
    }
}

/// `taken` counts as it goes, so that too much is refused before it is copied.
fn inline(
    within: &mut [Shape],
    parts: &BTreeMap<String, Recipe>,
    taken: &mut usize,
) -> Result<(), String> {
    for shape in within {
        let Shape::Group { part, shapes, .. } = shape else { continue };
        inline(shapes, parts, taken)?;
        if let Some(id) = part.take() {
            let included = &parts[&id].pieces[0].shapes;
            *taken += limits::count(included, 0)?;
            if *taken > limits::MAX_SHAPES {
                return Err(limits::too_many());
            }
            shapes.extend_from_slice(included);
        }
    }
    Ok(())
}
