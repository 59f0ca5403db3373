//! Gives each run the shortest name that tells it from the others.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use indexmap::IndexMap;

use crate::study::{Environment, Phase};

/// What makes records one sitting.
#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Origin<'f> {
    /// A `[[run]]`, with its place in `report.toml` and its name.
    Configured(usize, String),
    File(&'f Path),
    Folder(&'f Path),
    /// The name that the records of this file carry.
    Recorded(String, &'f Path),
}

/// Environments and phases are never pooled, so one origin may hold several runs.
#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct RunKey<'f> {
    pub origin: Origin<'f>,
    pub environment: Environment,
    pub phase: Option<Phase>,
}

impl Origin<'_> {
    /// The name with up to `depth` parts of the path before it, but none above the study's folder.
    fn name(&self, depth: usize, study: &Path) -> String {
        let path = match self {
            Self::Configured(_, name) => return name.clone(),
            Self::Recorded(name, _) if depth == 0 => return name.clone(),
            Self::Recorded(name, file) => file.with_extension("").join(name),
            Self::File(file) => file.with_extension(""),
            Self::Folder(folder) => folder.to_path_buf(),
        };
        let below = study.parent().and_then(|above| path.strip_prefix(above).ok()).unwrap_or(&path);
        let parts: Vec<_> = below.iter().map(|part| part.to_string_lossy()).filter(|part| part != "/").collect();
        let name = parts[parts.len().saturating_sub(depth + 1)..].join("/");
        if name.is_empty() { "stdin".to_owned() } else { name }
    }

    fn extension(&self) -> Option<String> {
        match self {
            Self::File(file) | Self::Recorded(_, file) => Some(file.extension()?.to_string_lossy().into_owned()),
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

/// The distinct runs with their names: those of `report.toml` in its order, then the rest by name.
pub fn name_runs<'k, 'f: 'k>(keys: impl Iterator<Item = &'k RunKey<'f>>, study: &Path) -> IndexMap<RunKey<'f>, String> {
    let keys: BTreeSet<&RunKey> = keys.collect();
    let bases = name_origins(keys.iter().map(|key| &key.origin).collect(), study);
    let mut taken = BTreeSet::new();
    let mut names = IndexMap::new();
    for key in &keys {
        let mut siblings = keys.iter().filter(|other| other.origin == key.origin);
        let mut name = bases[&key.origin].clone();
        if siblings.clone().any(|other| other.environment != key.environment) {
            name = format!("{name}-{}", key.environment);
        }
        if let Some(phase) = key.phase.filter(|_| siblings.any(|other| other.phase != key.phase)) {
            name = format!("{name}-{phase}");
        }
        let mut candidates = std::iter::once(name.clone()).chain((2..).map(|number| format!("{name}-{number}")));
        names.insert((*key).clone(), candidates.find(|candidate| taken.insert(candidate.clone())).unwrap_or_default());
    }
    let place = |key: &RunKey| if let Origin::Configured(place, _) = key.origin { place } else { usize::MAX };
    names.sort_by(|a, a_name, b, b_name| (place(a), a_name).cmp(&(place(b), b_name)));
    names
}

fn name_origins<'k, 'f>(origins: BTreeSet<&'k Origin<'f>>, study: &Path) -> BTreeMap<&'k Origin<'f>, String> {
    let mut by_short_name = BTreeMap::<String, Vec<&Origin>>::new();
    for origin in origins {
        by_short_name.entry(origin.name(0, study)).or_default().push(origin);
    }
    let mut names = BTreeMap::new();
    for alike in by_short_name.values() {
        for origin in alike {
            let is_alone = |depth: usize| {
                alike.iter().filter(|other| other.name(depth, study) == origin.name(depth, study)).count() == 1
            };
            let name = match ((0..=MAX_NAME_DEPTH).find(|depth| is_alone(*depth)), origin.extension()) {
                (Some(depth), _) => origin.name(depth, study),
                (None, Some(extension)) => format!("{}.{extension}", origin.name(0, study)),
                (None, None) => origin.name(0, study),
            };
            names.insert(*origin, name);
        }
    }
    names
}

/// Paths that are still alike this far up differ only in their extension.
const MAX_NAME_DEPTH: usize = 16;
