//! Puts files into a folder whole or not at all, and touches only those that `report` itself wrote there.

use std::collections::BTreeSet;
use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::{Component, Path};

use crate::hash::sha256;
use crate::render::OutputFile;
use crate::{Error, Result};

/// Lists the hash and path of each file that was written, as `sha256sum` does.
const MANIFEST: &str = ".report-files";
const STAGING_PREFIX: &str = ".report-staging-";

/// Paths, each with the hash of its file.
type Manifest = BTreeSet<(String, String)>;

/// Git may check a text file out with other line ends, which makes it no less ours.
fn entry(path: &str, bytes: &[u8]) -> (String, String) {
    let text = str::from_utf8(bytes).ok().filter(|text| text.contains('\r')).map(|text| text.replace("\r\n", "\n"));
    (path.to_owned(), sha256(text.as_ref().map_or(bytes, String::as_bytes)))
}

pub fn has_manifest(folder: &Path) -> bool {
    folder.join(MANIFEST).is_file()
}

/// Whether the folder already has this file.
pub fn holds(folder: &Path, file: &OutputFile) -> bool {
    fs::read(folder.join(&file.path)).is_ok_and(|bytes| entry(&file.path, &bytes) == entry(&file.path, &file.bytes))
}

/// Writes `files` in their order, and removes those of an earlier call that are no longer among them.
pub fn publish(folder: &Path, files: &[OutputFile]) -> Result<()> {
    let is_new = !folder.exists();
    fs::create_dir_all(folder).map_err(|cause| Error::io(folder, cause))?;
    // Two builds take turns. Some file systems cannot lock a folder, and a build must still work there.
    let _turn = fs::File::open(folder).and_then(|handle| handle.lock().map(|()| handle));
    let published = replace(folder, files);
    if published.is_err() && is_new {
        // Removes the folder only if nothing reached it.
        let _ = fs::remove_dir(folder);
    }
    published
}

fn replace(folder: &Path, files: &[OutputFile]) -> Result<()> {
    let earlier = read_manifest(folder);
    let current: Manifest = files.iter().map(|file| entry(&file.path, &file.bytes)).collect();
    let mut changed = Vec::new();
    for file in files {
        let path = folder.join(&file.path);
        match fs::read(&path) {
            Ok(bytes) if bytes == file.bytes => {}
            Ok(bytes) if !earlier.contains(&entry(&file.path, &bytes)) => {
                let message = "report did not write this file, or it was edited since; move it away first";
                return Err(Error::new(message).in_file(path.display()));
            }
            Err(cause) if cause.kind() != ErrorKind::NotFound => return Err(Error::io(&path, cause)),
            _ => changed.push(file),
        }
    }
    write(folder, &changed, &earlier, &current).map_err(|cause| Error::io(folder, cause))
}

/// All that can fail for want of space happens in a staging folder, before the first file is replaced.
fn write(folder: &Path, changed: &[&OutputFile], earlier: &Manifest, current: &Manifest) -> io::Result<()> {
    remove_abandoned_staging(folder)?;
    let staging = tempfile::Builder::new().prefix(STAGING_PREFIX).tempdir_in(folder)?;
    let staged = |name: &dyn ToString| staging.path().join(name.to_string());
    for (number, file) in changed.iter().enumerate() {
        stage(&staged(&number), &file.bytes, &folder.join(&file.path))?;
    }
    // While files are swapped the manifest owns both versions, so that a killed build can be run again.
    stage(&staged(&"during"), manifest_text(earlier.union(current)).as_bytes(), &folder.join(MANIFEST))?;
    stage(&staged(&"after"), manifest_text(current.iter()).as_bytes(), &folder.join(MANIFEST))?;
    for parent in changed.iter().filter_map(|file| Path::new(&file.path).parent()).collect::<BTreeSet<_>>() {
        fs::create_dir_all(folder.join(parent))?;
    }
    fs::rename(staged(&"during"), folder.join(MANIFEST))?;
    for (number, file) in changed.iter().enumerate() {
        fs::rename(staged(&number), folder.join(&file.path))?;
    }
    for stale in earlier.difference(current) {
        let path = folder.join(&stale.0);
        if fs::read(&path).is_ok_and(|bytes| entry(&stale.0, &bytes) == *stale) {
            fs::remove_file(path)?;
        }
    }
    fs::rename(staged(&"after"), folder.join(MANIFEST))
}

/// The permissions come first, so that a private file is never open to others.
fn stage(path: &Path, bytes: &[u8], replaces: &Path) -> io::Result<()> {
    let mut file = fs::File::create(path)?;
    if let Ok(earlier) = fs::metadata(replaces) {
        file.set_permissions(earlier.permissions())?;
    }
    file.write_all(bytes)
}

fn remove_abandoned_staging(folder: &Path) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        if entry.file_name().to_string_lossy().starts_with(STAGING_PREFIX) {
            fs::remove_dir_all(entry.path())?;
        }
    }
    Ok(())
}

fn manifest_text<'m>(entries: impl Iterator<Item = &'m (String, String)>) -> String {
    entries.map(|(path, hash)| format!("{hash}  {path}\n")).collect()
}

/// A manifest may come from someone else's repository, so no path in it may leave the folder.
fn read_manifest(folder: &Path) -> Manifest {
    let text = fs::read_to_string(folder.join(MANIFEST)).unwrap_or_default();
    let stays_inside = |path: &str| Path::new(path).components().all(|part| matches!(part, Component::Normal(_)));
    let entries = text.lines().filter_map(|line| line.split_once("  ")).filter(|(_, path)| stays_inside(path));
    entries.map(|(hash, path)| (path.to_owned(), hash.to_owned())).collect()
}
