//! Which assets there are, what each needs, and which of them can never be built.

use std::{collections::HashMap, sync::OnceLock, time::SystemTime};

use content::{FileError, baked::Digest};
use rayon::prelude::*;

use super::{
    Asset, Error, Fault, Generator,
    build::guarded,
    journal::{Inputs, Journal},
    sources::SourceFile,
};

pub(super) struct Plan {
    /// In order of id.
    pub nodes: Vec<Node>,
    /// Files that lie among assets and are none.
    pub strays: Vec<String>,
    /// For hints: the first asset whose id or path ends with each name, in lower case.
    by_name: OnceLock<HashMap<String, usize>>,
}

pub(super) struct Node {
    pub id: String,
    pub file: SourceFile,
    pub generator: &'static dyn Generator,
    /// Or why it has failed already.
    pub inputs: Result<Inputs, FileError>,
    /// By index. None of them leads back here.
    pub needs: Vec<usize>,
}

impl Node {
    pub(super) fn fault(&self, line: Option<usize>, cause: String) -> FileError {
        FileError::new(&self.file.path, line, cause)
    }

    /// Blames the line that names `id`, if one does.
    pub(super) fn fault_at(&self, id: &str, cause: String) -> FileError {
        let (bytes, quoted) = (self.file.read().unwrap_or_default(), format!("{id:?}"));
        let text = content::Source::decode("", &bytes).ok();
        let line = text.and_then(|it| it.text().lines().position(|line| line.contains(&quoted)));
        self.fault(line.map(|index| index + 1), cause)
    }
}

impl Plan {
    /// `scanned_at` is from just before the files were listed.
    pub(super) fn new(
        generators: &[&'static dyn Generator],
        files: Vec<SourceFile>,
        journal: &Journal,
        scanned_at: SystemTime,
    ) -> Self {
        let fingerprints: Vec<Digest> =
            generators.iter().map(|it| Digest::of_value(it.kind())).collect();
        let (mut claimed, mut strays) = (Vec::with_capacity(files.len()), Vec::new());
        for file in files {
            match (0..).zip(generators).find_map(|(index, it)| Some((it.id(&file.path)?, index))) {
                Some((id, index)) => claimed.push((id, index, file, None)),
                None => strays.push(file.path),
            }
        }
        // Of files with one id the last stays, and learns of any other in its own layer.
        claimed.sort_by(|a, b| a.0.cmp(&b.0));
        claimed.dedup_by(|later, kept| {
            let is_same = later.0 == kept.0;
            if is_same {
                later.3 = (later.2.layer == kept.2.layer).then(|| kept.2.path.clone());
                std::mem::swap(later, kept);
            }
            is_same
        });
        let node = |(id, index, file, twin): (String, usize, SourceFile, Option<String>)| {
            let generator = generators[index];
            let inputs = match twin {
                Some(twin) => Err(format!("is the same asset as `{twin}`; keep one").into()),
                None => declare(&id, &file, generator, fingerprints[index], journal, scanned_at),
            };
            let inputs = inputs.map_err(|fault| match fault {
                Fault::Source { line, cause } => FileError::new(&file.path, line, cause),
                Fault::Machine(error) => FileError::new(&file.path, None, error.to_string()),
            });
            Node { id, file, generator, inputs, needs: Vec::new() }
        };
        let nodes: Vec<Node> = claimed.into_par_iter().map(node).collect();
        strays.retain(|path| {
            let folder = path.split_inclusive('/').next().unwrap_or_default();
            let next = nodes.get(nodes.partition_point(|node| node.id.as_str() < folder));
            next.is_some_and(|node| node.id.starts_with(folder))
        });
        let mut plan = Self { nodes, strays, by_name: OnceLock::new() };
        plan.link();
        plan.break_cycles();
        plan
    }

    pub(super) fn find(&self, id: &str) -> Option<usize> {
        self.nodes.binary_search_by(|node| node.id.as_str().cmp(id)).ok()
    }

    fn link(&mut self) {
        for index in 0..self.nodes.len() {
            let Ok(inputs) = &self.nodes[index].inputs else { continue };
            let find = |id: &String| {
                let missing = || format!("needs `{id}`, which is not there{}", self.hint(id));
                self.find(id).ok_or_else(|| self.nodes[index].fault_at(id, missing()))
            };
            match inputs.needs.iter().map(find).collect() {
                Ok(needs) => self.nodes[index].needs = needs,
                Err(fault) => self.nodes[index].inputs = Err(fault),
            }
        }
    }

    /// Each asset on a cycle fails, and names it. The search keeps its own stack, as a chain of
    /// assets can be longer than a thread's.
    fn break_cycles(&mut self) {
        let mut is_done = vec![false; self.nodes.len()];
        let mut depths = HashMap::new();
        for root in 0..self.nodes.len() {
            let mut path = vec![(root, 0)];
            while let Some(&(index, tried)) = path.last() {
                let Some(&next) = self.nodes[index].needs.get(tried).filter(|_| !is_done[index])
                else {
                    is_done[index] = true;
                    depths.remove(&index);
                    path.pop();
                    continue;
                };
                let depth = path.len() - 1;
                depths.insert(index, depth);
                path[depth].1 += 1;
                match depths.get(&next) {
                    Some(&start) => {
                        self.fail_cycle(&Vec::from_iter(path[start..].iter().map(|step| step.0)));
                    }
                    None => path.push((next, 0)),
                }
            }
        }
    }

    fn fail_cycle(&mut self, cycle: &[usize]) {
        for (place, &index) in cycle.iter().enumerate() {
            let round = cycle.iter().cycle().skip(place).take(cycle.len() + 1);
            let ids: Vec<&str> = round.map(|&index| self.nodes[index].id.as_str()).collect();
            let fault =
                self.nodes[index].fault_at(ids[1], format!("needs itself: {}", ids.join(" → ")));
            self.nodes[index].inputs = Err(fault);
            self.nodes[index].needs.clear();
        }
    }

    /// Which assets are among `ids`, or needed by one. With no ids, all are.
    pub(super) fn select(&self, ids: &[String]) -> Result<Vec<bool>, Error> {
        if ids.is_empty() {
            return Ok(vec![true; self.nodes.len()]);
        }
        let named = ids.iter().map(|id| self.named(id)).collect::<Result<_, _>>()?;
        Ok(self.reached_from(named, |index| &self.nodes[index].needs))
    }

    /// Which assets are in a layer or built from one that is, or are needed by any of those.
    pub(super) fn select_layer(&self, layer: usize) -> Vec<bool> {
        let all = || 0..self.nodes.len();
        let mut needed_by = vec![Vec::new(); self.nodes.len()];
        all().for_each(|user| {
            self.nodes[user].needs.iter().for_each(|&it| needed_by[it].push(user))
        });
        let own = all().filter(|&index| self.nodes[index].file.layer == layer);
        let is_changed = self.reached_from(own.collect(), |index| &needed_by[index]);
        let changed = all().filter(|&index| is_changed[index]);
        self.reached_from(changed.collect(), |index| &self.nodes[index].needs)
    }

    fn reached_from<'a>(
        &self,
        mut waiting: Vec<usize>,
        next: impl Fn(usize) -> &'a [usize],
    ) -> Vec<bool> {
        let mut is_reached = vec![false; self.nodes.len()];
        while let Some(index) = waiting.pop() {
            if !std::mem::replace(&mut is_reached[index], true) {
                waiting.extend(next(index));
            }
        }
        is_reached
    }

    /// By its id, or by a path to its file, as a shell completes one.
    fn named(&self, name: &str) -> Result<usize, Error> {
        let path = format!("/{}", name.replace('\\', "/"));
        let is_its_file = |node: &Node| {
            path.strip_suffix(&node.file.path).is_some_and(|folder| folder.ends_with('/'))
        };
        self.find(name)
            .or_else(|| self.nodes.iter().position(is_its_file))
            .ok_or_else(|| Error::UnknownAsset { id: name.into(), hint: self.hint(name) })
    }

    /// Names an asset that differs from `id` only in its folder, its case or an extension.
    pub(super) fn hint(&self, id: &str) -> String {
        let last = |id: &str| id.rsplit('/').next().unwrap_or_default().to_lowercase();
        let by_name = self.by_name.get_or_init(|| {
            let nodes = self.nodes.iter().enumerate().rev();
            let names = |(index, node): (usize, &Node)| {
                [(last(&node.id), index), (last(&node.file.path), index)]
            };
            nodes.flat_map(names).collect()
        });
        let like = by_name.get(&last(id)).map(|&index| &self.nodes[index]);
        like.map_or(String::new(), |node| format!("; did you mean `{}`?", node.id))
    }
}

/// Opens the file only if its stamp has changed, and parses it only if its bytes have.
fn declare(
    id: &str,
    file: &SourceFile,
    generator: &dyn Generator,
    fingerprint: Digest,
    journal: &Journal,
    scanned_at: SystemTime,
) -> Result<Inputs, Fault> {
    let known = journal.0.get(id).map(|note| &note.inputs);
    let known = known.filter(|known| known.path == file.path && known.generator == fingerprint);
    if let Some(known) = known.filter(|known| known.stamp.is_some() && known.stamp == file.stamp) {
        return Ok(known.clone());
    }
    let bytes = file.read()?;
    let source = Digest::of(&bytes);
    let needs = match known.filter(|known| known.source == source) {
        Some(known) => known.needs.clone(),
        None => guarded(|| {
            generator.needs(&Asset { id, path: &file.path, bytes: &bytes, needed: &[] })
        })?,
    };
    let stamp = file.stamp.filter(|stamp| stamp.has_settled(scanned_at));
    Ok(Inputs { path: file.path.clone(), stamp, source, generator: fingerprint, needs })
}
