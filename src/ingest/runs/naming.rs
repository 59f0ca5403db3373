//! Gives each run the shortest name that tells it from the others.

use std::collections::BTreeSet;
use std::path::Path;

use foldhash::{HashMap, HashSet};
use indexmap::IndexMap;

use crate::ingest::files::File;
use crate::study::{UNLABELLED, naturally};

/// What makes records one sitting.
#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum RunOrigin<'f> {
    /// A `[[run]]`, with its place in `report.toml` and its name.
    Configured(usize, String),
    File(&'f Path),
    Folder(&'f Path),
    /// The name that the records of this file or folder carry.
    Recorded(&'f Path, String),
}

/// Environments and phases are never pooled, so one origin may hold several runs.
#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct RunKey<'f> {
    pub side: usize,
    pub origin: RunOrigin<'f>,
    pub environment: Option<String>,
    pub phase: Option<String>,
}

impl RunOrigin<'_> {
    /// The name with up to `depth` parts of the path before it, but none above the study's folder.
    fn name(&self, depth: usize, study: &Path) -> String {
        let path = match self {
            Self::Configured(_, name) => return name.clone(),
            Self::Recorded(_, name) if depth == 0 => return name.clone(),
            Self::Recorded(file, name) => File::bare(file).join(name),
            Self::File(file) => File::bare(file),
            Self::Folder(folder) => folder.to_path_buf(),
        };
        let below = study.parent().and_then(|above| path.strip_prefix(above).ok()).unwrap_or(&path);
        let parts: Vec<_> = below.iter().map(|part| part.to_string_lossy()).filter(|part| part != "/").collect();
        let name = parts[parts.len().saturating_sub(depth + 1)..].join("/");
        if name.is_empty() { "stdin".to_owned() } else { name }
    }

    fn extension(&self) -> Option<String> {
        match self {
            Self::File(file) | Self::Recorded(file, _) => Some(file.extension()?.to_string_lossy().into_owned()),
            _ => None,
        }
    }
}

/// The name of a `[[run]]` that gives none: its pattern's last part before any wildcard.
pub fn name_of_glob(pattern: &str, folder_of_a_match: &Path) -> String {
    let literal = pattern.split(['*', '?', '[', '{']).next().unwrap_or_default();
    let last = Path::new(literal.trim_end_matches(['-', '_', '.'])).file_stem();
    last.or(folder_of_a_match.file_name()).unwrap_or_default().to_string_lossy().into_owned()
}

/// The distinct runs with their names, side after side: those of `report.toml` in its order, then the rest by name.
pub fn name_runs<'k, 'f>(keys: impl Iterator<Item = &'k RunKey<'f>>, study: &Path) -> IndexMap<&'k RunKey<'f>, String> {
    let keys = Vec::from_iter(keys.collect::<BTreeSet<_>>());
    let bases = name_origins(keys.iter().map(|key| &key.origin).collect(), study);
    let (mut taken, mut uses, mut names) = (HashSet::default(), HashMap::<String, usize>::default(), IndexMap::new());
    for siblings in keys.chunk_by(|a, b| (a.side, &a.origin) == (b.side, &b.origin)) {
        let environments_differ = siblings.iter().any(|other| other.environment != siblings[0].environment);
        let phases_differ = siblings.iter().any(|other| other.phase != siblings[0].phase);
        for key in siblings {
            let environment = environments_differ.then(|| key.environment.as_deref().unwrap_or(UNLABELLED));
            let parts = [Some(&*bases[&key.origin]), environment, key.phase.as_deref().filter(|_| phases_differ)];
            let base = parts.into_iter().flatten().collect::<Vec<_>>().join("-");
            let (number, mut name) = (uses.entry(base.clone()).or_insert(1), base.clone());
            while !taken.insert(name.clone()) {
                *number += 1;
                name = format!("{base}-{number}");
            }
            names.insert(*key, name);
        }
    }
    let place =
        |key: &RunKey| (key.side, if let RunOrigin::Configured(place, _) = key.origin { place } else { usize::MAX });
    names.sort_by(|a, a_name, b, b_name| place(a).cmp(&place(b)).then_with(|| naturally(a_name, b_name)));
    names
}

fn name_origins<'k, 'f>(origins: HashSet<&'k RunOrigin<'f>>, study: &Path) -> HashMap<&'k RunOrigin<'f>, String> {
    let (mut names, mut unnamed) = (HashMap::default(), Vec::from_iter(origins));
    for depth in 0..=MAX_NAME_DEPTH {
        let mut by_name = HashMap::<String, Vec<&RunOrigin>>::default();
        unnamed.drain(..).for_each(|origin| by_name.entry(origin.name(depth, study)).or_default().push(origin));
        for (name, alike) in by_name {
            match alike[..] {
                [alone] => _ = names.insert(alone, name),
                _ => unnamed.extend(alike),
            }
        }
    }
    let with_extension = |origin: &RunOrigin| {
        let name = origin.name(0, study);
        origin.extension().map_or(name.clone(), |extension| format!("{name}.{extension}"))
    };
    names.extend(unnamed.into_iter().map(|origin| (origin, with_extension(origin))));
    names
}

/// Paths that are still alike this far up differ only in their extension.
const MAX_NAME_DEPTH: usize = 16;
