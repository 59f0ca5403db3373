//! Finds a study's files and its configuration under the paths that the user gave.

use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::study::Environment;
use crate::{Error, Result};

const DATA_EXTENSIONS: [&str; 7] = ["json", "jsonl", "ndjson", "csv", "tsv", "jtl", "parquet"];
const CASE_LIST: &str = "cases.jsonl";
const CONFIG: &str = "report.toml";

pub struct Found {
    /// By relative path, so that the order does not depend on the file system.
    pub files: Vec<File>,
    pub config: Option<PathBuf>,
    /// The study's folder: the deepest one that holds every given path.
    pub folder: PathBuf,
    /// The given paths, for messages.
    pub typed: String,
}

pub struct File {
    /// Empty for standard input.
    pub absolute: PathBuf,
    /// As the user would type it, for errors.
    pub typed: String,
    /// From the study's folder, for outputs.
    pub relative: String,
    /// Its name without the extension, unless a neighbour has the same.
    pub stem: String,
    pub size: u64,
    /// Given by the user, not met in a folder.
    pub named: bool,
    /// From a folder named `hosted` or `local`, at or below the given path.
    pub environment: Option<Environment>,
}

impl File {
    pub fn is_standard_input(&self) -> bool {
        self.absolute.as_os_str().is_empty()
    }

    pub fn is_case_list(&self) -> bool {
        self.absolute.ends_with(CASE_LIST)
    }

    pub fn is_config(&self) -> bool {
        self.absolute.ends_with(CONFIG)
    }

    pub fn folder(&self) -> &Path {
        self.absolute.parent().unwrap_or(&self.absolute)
    }

    fn standard_input() -> Self {
        let name = || "stdin".to_owned();
        Self {
            absolute: PathBuf::new(),
            typed: name(),
            relative: name(),
            stem: name(),
            size: 0,
            named: true,
            environment: None,
        }
    }
}

/// A path that the user gave.
struct Root<'a> {
    typed: &'a Path,
    absolute: PathBuf,
    is_folder: bool,
}

impl<'a> Root<'a> {
    fn new(typed: &'a Path) -> Result<Self> {
        let failed = |cause| Error::io(typed, cause);
        let is_folder = typed.metadata().map_err(failed)?.is_dir();
        // A file keeps its own name: a link's target, or a pipe, may have none of use.
        let absolute = match (is_folder, typed.parent(), typed.file_name()) {
            (false, Some(parent), Some(name)) => Path::new(".").join(parent).canonicalize().map_err(failed)?.join(name),
            _ => typed.canonicalize().map_err(failed)?,
        };
        Ok(Self { typed, absolute, is_folder })
    }

    fn folder(&self) -> &Path {
        if self.is_folder { &self.absolute } else { self.absolute.parent().unwrap_or(&self.absolute) }
    }

    fn typed_folder(&self) -> &Path {
        if self.is_folder { self.typed } else { self.typed.parent().unwrap_or(self.typed) }
    }

    /// The file at `below`, a path from this root's folder.
    fn file(&self, below: &Path, study_folder: &Path) -> File {
        let absolute = self.folder().join(below);
        let own_name = self.absolute.file_name().filter(|_| self.is_folder);
        let mut folders = own_name.into_iter().chain(below.parent().into_iter().flatten());
        let labelled = |name: &std::ffi::OsStr| {
            [Environment::Hosted, Environment::Local]
                .into_iter()
                .find(|label| name.eq_ignore_ascii_case(label.as_str()))
        };
        File {
            typed: self.typed_folder().join(below).display().to_string(),
            relative: relative_to(study_folder, &absolute),
            stem: below.file_stem().unwrap_or_default().to_string_lossy().into_owned(),
            size: absolute.metadata().map_or(0, |metadata| metadata.len()),
            named: absolute == self.absolute,
            environment: folders.by_ref().filter_map(labelled).last(),
            absolute,
        }
    }

    /// The root's files, as paths from its folder.
    fn contents(&self) -> Result<Vec<PathBuf>> {
        if self.is_folder {
            return data_files(&self.absolute);
        }
        let own = self.absolute.file_name().map(PathBuf::from);
        let case_list = self.folder().join(CASE_LIST).is_file().then(|| CASE_LIST.into());
        Ok(own.into_iter().chain(case_list).collect())
    }
}

pub fn find(paths: &[PathBuf], config: Option<&Path>) -> Result<Found> {
    let (piped, on_disk): (Vec<_>, Vec<_>) = paths.iter().partition(|path| path.as_os_str() == "-");
    let roots = on_disk.into_iter().map(|path| Root::new(path)).collect::<Result<Vec<_>>>()?;
    let folder = common_folder(&roots);
    let mut files = Vec::new();
    for root in &roots {
        files.extend(root.contents()?.iter().map(|below| root.file(below, &folder)));
    }
    let config = match config {
        Some(path) => Some(path.to_owned()),
        None => config_in(&folder, &roots),
    };
    let in_use = config.as_ref().and_then(|path| path.canonicalize().ok());
    files.retain(|file| !file.is_config() || (file.folder() != folder && file.absolute.canonicalize().ok() != in_use));
    files.sort_by(|a, b| a.relative.cmp(&b.relative).then(b.named.cmp(&a.named)));
    files.dedup_by(|later, first| later.absolute == first.absolute);
    tell_stems_apart(&mut files);
    if !piped.is_empty() {
        files.push(File::standard_input());
    }
    let typed = paths.iter().map(|path| path.display().to_string()).collect::<Vec<_>>().join(", ");
    Ok(Found { files, config, folder, typed })
}

/// A stem may become a mode, and `api.json` beside `api.csv` must not become one.
fn tell_stems_apart(files: &mut [File]) {
    let mut uses = foldhash::HashMap::<PathBuf, usize>::default();
    files.iter().for_each(|file| *uses.entry(file.absolute.with_extension("")).or_default() += 1);
    for file in files.iter_mut().filter(|file| uses[&file.absolute.with_extension("")] > 1) {
        file.stem = file.absolute.file_name().unwrap_or_default().to_string_lossy().into_owned();
    }
}

/// The files under `folder` that may hold data, as paths from it.
pub fn data_files(folder: &Path) -> Result<Vec<PathBuf>> {
    let is_wanted = |entry: &walkdir::DirEntry| {
        let name = entry.file_name().to_string_lossy();
        entry.depth() == 0 || !(name.starts_with('.') || name == "node_modules")
    };
    let mut files = Vec::new();
    for entry in WalkDir::new(folder).follow_links(true).into_iter().filter_entry(is_wanted) {
        match entry {
            Ok(entry) if entry.file_type().is_file() && may_hold_data(entry.path()) => {
                files.extend(entry.path().strip_prefix(folder).map(Path::to_owned));
            }
            Ok(_) => {}
            // A loop leads only to what is read anyway, and a dead link to nothing.
            Err(cause) if cause.path().is_some_and(|path| path.is_symlink() && !may_hold_data(path)) => {}
            Err(cause) if cause.path().is_some_and(Path::is_symlink) => {
                files.extend(cause.path().and_then(|path| path.strip_prefix(folder).ok()).map(Path::to_owned))
            }
            Err(cause) => return Err(Error::new(cause)),
        }
    }
    Ok(files)
}

pub fn is_compressed(path: &Path) -> bool {
    path.extension().is_some_and(|extension| ["gz", "zst", "bz2", "xz", "zip"].iter().any(|known| extension == *known))
}

fn may_hold_data(path: &Path) -> bool {
    // An archive of records is not read, and must not be passed over in silence.
    let path = if is_compressed(path) { &path.with_extension("") } else { path };
    let extension = path.extension().unwrap_or_default();
    path.ends_with(CONFIG) || DATA_EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known))
}

fn common_folder(roots: &[Root]) -> PathBuf {
    let holds_all = |folder: &&Path| roots.iter().all(|root| root.folder().starts_with(folder));
    let deepest = roots.first().and_then(|first| first.folder().ancestors().find(holds_all));
    deepest.unwrap_or(Path::new("")).to_owned()
}

/// The `report.toml` of the study's folder, by the path that the user would type if there is one.
fn config_in(folder: &Path, roots: &[Root]) -> Option<PathBuf> {
    let typed = roots.iter().find(|root| root.folder() == folder).map_or(folder, Root::typed_folder);
    Some(typed.join(CONFIG)).filter(|path| path.is_file())
}

pub fn relative_to(folder: &Path, path: &Path) -> String {
    let below = path.strip_prefix(folder).unwrap_or(path);
    below.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/")
}
