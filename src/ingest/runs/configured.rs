//! Matches files with the `[[run]]` entries of `report.toml`.

use std::path::Path;

use globset::{GlobBuilder, GlobSetBuilder};

use super::part::RecordFile;
use crate::ingest::files::{StudyFiles, data_files, relative_to};
use crate::study::Config;
use crate::{Error, Result};

const GLOBS_A_RUN: usize = 3;

/// For each file, the place of the first `[[run]]` that matches it.
pub fn match_runs(files: &[RecordFile], config: &Config, found: &StudyFiles) -> Result<Vec<Option<usize>>> {
    let patterns = config.runs.iter().map(|run| run.file.get_ref().trim_start_matches("./").trim_end_matches('/'));
    let mut globs = GlobSetBuilder::new();
    for (pattern, run) in patterns.clone().zip(&config.runs) {
        let literal = globset::escape(pattern);
        let spellings: [&str; GLOBS_A_RUN] = [pattern, &literal, &format!("{literal}/**")];
        for spelling in spellings {
            let glob = GlobBuilder::new(spelling).literal_separator(true).build();
            globs.add(glob.map_err(|cause| config.locate(&run.file, Error::new(cause)))?);
        }
    }
    let (globs, mut is_used) = (globs.build().map_err(Error::new)?, vec![false; config.runs.len()]);
    let mut first_match = |paths: &[&str]| {
        let places = paths.iter().flat_map(|path| globs.matches(Path::new(path))).map(|glob| glob / GLOBS_A_RUN);
        places.inspect(|place| is_used[*place] = true).min()
    };
    let configured: Vec<_> =
        files.iter().map(|source| first_match(&[&source.file.relative, &source.file.in_side])).collect();
    // The user may have asked for some of the study's files only.
    if configured.iter().flatten().collect::<foldhash::HashSet<_>>().len() < config.runs.len() {
        for folder in &found.side_folders {
            data_files(folder)
                .unwrap_or_default()
                .iter()
                .for_each(|path| _ = first_match(&[&relative_to(folder, path)]));
        }
    }
    match patterns.zip(&config.runs).zip(is_used).find(|(_, is_used)| !is_used) {
        Some(((pattern, run), _)) => {
            let paths = files.iter().map(|source| &*source.file.relative);
            Err(config.locate(&run.file, Error::unknown("file that matches", pattern, paths)))
        }
        None => Ok(configured),
    }
}
