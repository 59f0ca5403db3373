//! Finds a study's files and its configuration under the paths that the user gave.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use globset::Glob;
use walkdir::WalkDir;

use crate::study::{HOSTED, LOCAL};
use crate::{Error, Result};

const DATA_EXTENSIONS: [&str; 13] =
    ["json", "jsonl", "ndjson", "csv", "tsv", "jtl", "parquet", "eval", "xlsx", "xls", "db", "sqlite", "sqlite3"];
/// Some tools write results under these, but most such files are notes.
const LOOSE_EXTENSIONS: [&str; 6] = ["txt", "out", "bench", "log", "dat", "xml"];
const PACKINGS: [&str; 5] = ["gz", "zst", "bz2", "xz", "zip"];
const CONFIG: &str = "report.toml";
const MOST_FILES: usize = 100_000;

pub struct StudyFiles {
    /// By side, then by relative path, so that the order does not depend on the file system.
    pub files: Vec<File>,
    pub config: Option<PathBuf>,
    /// Where a new configuration would be found, as the user would type it.
    pub config_place: PathBuf,
    /// The study's folder: the deepest one that holds every given path.
    pub folder: PathBuf,
    /// The same for each side alone.
    pub side_folders: Vec<PathBuf>,
}

#[derive(Default)]
pub struct File {
    /// Empty for standard input.
    pub absolute: PathBuf,
    /// As the user would type it, for errors.
    pub typed: String,
    /// From the study's folder, for outputs.
    pub relative: String,
    /// The same from the folder of its side, which differs only in a diff.
    pub in_side: String,
    /// Its name without the extension, unless a neighbour has the same.
    pub stem: String,
    pub size: u64,
    /// Given by the user, not met in a folder.
    pub named: bool,
    /// From a folder named `hosted` or `local`, at or below the given path.
    pub environment: Option<&'static str>,
    /// Which of the sets of paths it is under.
    pub side: usize,
}

fn extension_among(path: &Path, known: &[&'static str]) -> Option<&'static str> {
    known.iter().copied().find(|known| path.extension().is_some_and(|own| own.eq_ignore_ascii_case(known)))
}

fn unpacked(path: &Path) -> PathBuf {
    if File::packing(path).is_some() { path.with_extension("") } else { path.to_owned() }
}

impl File {
    /// The extension of a compressed file.
    pub fn packing(path: &Path) -> Option<&'static str> {
        extension_among(path, &PACKINGS)
    }

    /// The path without its extension, or both of those in `.json.gz`.
    pub fn bare(path: &Path) -> PathBuf {
        unpacked(path).with_extension("")
    }

    /// Met in a folder, under an extension that mostly stands for something other than records.
    pub fn is_loose(&self) -> bool {
        !self.named && extension_among(&unpacked(&self.absolute), &LOOSE_EXTENSIONS).is_some()
    }

    /// Whether one of these paths or globs of `report.toml` names it, or a folder that holds it.
    pub fn is_among(&self, globs: &[String]) -> bool {
        let paths = [&self.relative, &self.in_side];
        let matches = |glob: &String| {
            let glob = glob.trim_start_matches("./").trim_end_matches('/');
            let is_under =
                |path: &str| path.strip_prefix(glob).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'));
            let matcher = glob.contains(['*', '?', '[', '{']).then(|| Glob::new(glob).ok()).flatten();
            let matcher = matcher.map(|it| it.compile_matcher());
            paths.iter().any(|path| is_under(path) || matcher.as_ref().is_some_and(|it| it.is_match(path)))
        };
        globs.iter().any(matches)
    }

    pub fn is_config(&self) -> bool {
        self.absolute.ends_with(CONFIG)
    }

    pub fn folder(&self) -> &Path {
        self.absolute.parent().unwrap_or(&self.absolute)
    }

    fn standard_input(side: usize) -> Self {
        let name = || "stdin".to_owned();
        Self { typed: name(), relative: name(), stem: name(), named: true, side, ..Self::default() }
    }
}

/// A path that the user gave.
struct Root<'a> {
    typed: &'a Path,
    absolute: PathBuf,
    is_folder: bool,
    side: usize,
}

impl<'a> Root<'a> {
    fn new(typed: &'a Path, side: usize) -> Result<Self> {
        let failed = |cause| Error::io(typed, cause);
        let is_folder = typed.metadata().map_err(failed)?.is_dir();
        // A file keeps its own name: a link's target, or a pipe, may have none of use.
        let absolute = match (is_folder, typed.parent(), typed.file_name()) {
            (false, Some(parent), Some(name)) => Path::new(".").join(parent).canonicalize().map_err(failed)?.join(name),
            _ => typed.canonicalize().map_err(failed)?,
        };
        Ok(Self { typed, absolute, is_folder, side })
    }

    fn folder(&self) -> &Path {
        if self.is_folder { &self.absolute } else { self.absolute.parent().unwrap_or(&self.absolute) }
    }

    fn typed_folder(&self) -> &Path {
        if self.is_folder { self.typed } else { self.typed.parent().unwrap_or(self.typed) }
    }

    /// The file at `below`, a path from this root's folder.
    fn file(&self, below: &Path, study_folder: &Path, side_folder: &Path) -> File {
        let absolute = self.folder().join(below);
        let own_name = self.absolute.file_name().filter(|_| self.is_folder);
        let folders = own_name.into_iter().chain(below.parent().into_iter().flatten());
        let labelled = |name: &OsStr| [HOSTED, LOCAL].into_iter().find(|label| name.eq_ignore_ascii_case(label));
        File {
            typed: self.typed_folder().join(below).display().to_string(),
            relative: relative_to(study_folder, &absolute),
            in_side: relative_to(side_folder, &absolute),
            stem: File::bare(below).file_name().unwrap_or_default().to_string_lossy().into_owned(),
            size: absolute.metadata().map_or(0, |metadata| metadata.len()),
            named: absolute == self.absolute,
            environment: folders.filter_map(labelled).next_back(),
            side: self.side,
            absolute,
        }
    }

    /// The root's files, as paths from its folder.
    fn contents(&self) -> Result<Vec<PathBuf>> {
        if self.is_folder {
            data_files(&self.absolute)
        } else {
            Ok(self.absolute.file_name().into_iter().map(PathBuf::from).collect())
        }
    }
}

pub fn find(sides: &[&[PathBuf]], config: Option<&Path>) -> Result<StudyFiles> {
    let paths = sides.iter().enumerate().flat_map(|(side, paths)| paths.iter().map(move |path| (path, side)));
    let (piped, on_disk): (Vec<_>, Vec<_>) = paths.partition(|(path, _)| path.as_os_str() == "-");
    let roots = on_disk.into_iter().map(|(path, side)| Root::new(path, side)).collect::<Result<Vec<_>>>()?;
    let folder = common_folder(roots.iter());
    let side_folders: Vec<PathBuf> =
        (0..sides.len()).map(|side| common_folder(roots.iter().filter(|root| root.side == side))).collect();
    let mut files = Vec::new();
    for root in &roots {
        files.extend(root.contents()?.iter().map(|below| root.file(below, &folder, &side_folders[root.side])));
    }
    if files.len() > MOST_FILES {
        return Err(Error::new(format!("there are {} files, which is over the limit of {MOST_FILES}", files.len())));
    }
    let found_config = || {
        side_folders.iter().rev().chain([&folder]).map(|folder| config_path(folder, &roots)).find(|path| path.is_file())
    };
    let config = config.map(Path::to_owned).or_else(found_config);
    let in_use = config.as_ref().and_then(|path| path.canonicalize().ok());
    let is_stray =
        |file: &File| file.folder() != side_folders[file.side] && file.absolute.canonicalize().ok() != in_use;
    files.retain(|file| !file.is_config() || is_stray(file));
    files.sort_by(|a, b| (a.side, &a.relative, b.named).cmp(&(b.side, &b.relative, a.named)));
    files.dedup_by(|later, first| (later.side, &later.absolute) == (first.side, &first.absolute));
    tell_stems_apart(&mut files);
    files.extend(piped.first().map(|(_, side)| File::standard_input(*side)));
    files.sort_by_key(|file| file.side);
    let config_place = config_path(&folder, &roots);
    Ok(StudyFiles { files, config, config_place, folder, side_folders })
}

/// A stem may become a mode, and `api.json` beside `api.csv` must not become one. Nor may `api.log` rename it.
fn tell_stems_apart(files: &mut [File]) {
    let key = |file: &File| (file.side, File::bare(&file.absolute));
    let mut uses = foldhash::HashMap::<_, foldhash::HashSet<PathBuf>>::default();
    for file in files.iter().filter(|file| !file.is_loose()) {
        uses.entry(key(file)).or_default().insert(unpacked(&file.absolute));
    }
    for file in files.iter_mut() {
        if uses.get(&key(file)).is_some_and(|names| names.len() > 1 || file.is_loose()) {
            file.stem = unpacked(&file.absolute).file_name().unwrap_or_default().to_string_lossy().into_owned();
        }
    }
}

/// The files under `folder` that may hold data, as paths from it.
pub fn data_files(folder: &Path) -> Result<Vec<PathBuf>> {
    let is_wanted = |entry: &walkdir::DirEntry| {
        let name = entry.file_name().to_string_lossy();
        entry.depth() == 0 || !(name.starts_with('.') || name.starts_with("~$") || name == "node_modules")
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

/// What kinds of file a folder holds, such as "3 .png", the commonest first.
pub fn kinds_of_files(folder: &Path) -> Vec<String> {
    let mut counts = indexmap::IndexMap::<String, usize>::new();
    let entries = WalkDir::new(folder)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(|it| it.depth() == 0 || !it.file_name().to_string_lossy().starts_with('.'));
    for entry in entries.flatten().filter(|entry| entry.file_type().is_file()).take(MOST_FILES) {
        let extension =
            entry.path().extension().and_then(OsStr::to_str).filter(|it| it.chars().all(char::is_alphanumeric));
        let kind = extension.map_or("without an extension".to_owned(), |it| format!(".{it}"));
        *counts.entry(kind).or_default() += 1;
    }
    counts.sort_by_key(|_, count| std::cmp::Reverse(*count));
    counts.into_iter().map(|(kind, count)| format!("{count} {kind}")).collect()
}

fn may_hold_data(path: &Path) -> bool {
    let path = unpacked(path);
    path.ends_with(CONFIG)
        || extension_among(&path, &DATA_EXTENSIONS).or(extension_among(&path, &LOOSE_EXTENSIONS)).is_some()
}

fn common_folder<'r>(roots: impl Iterator<Item = &'r Root<'r>> + Clone) -> PathBuf {
    let holds_all = |folder: &&Path| roots.clone().all(|root| root.folder().starts_with(folder));
    let deepest = roots.clone().next().and_then(|first| first.folder().ancestors().find(holds_all));
    deepest.unwrap_or(Path::new("")).to_owned()
}

/// The `report.toml` of a folder, by the path that the user would type if there is one.
fn config_path(folder: &Path, roots: &[Root]) -> PathBuf {
    let typed = roots.iter().find(|root| root.folder() == folder).map_or(folder, Root::typed_folder);
    typed.join(CONFIG)
}

pub fn relative_to(folder: &Path, path: &Path) -> String {
    let below = path.strip_prefix(folder).unwrap_or(path);
    below.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/")
}
