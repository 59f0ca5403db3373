//! The tables and files that are inferred together, and the parts of their paths.

use crate::ingest::fields::is_one_of;
use crate::ingest::files::{File, StudyFiles, relative_to};
use crate::ingest::infer::{Part, PathNames};
use crate::ingest::names::{Hint, Name};
use crate::ingest::recipe::{Pattern, Worked};
use crate::study::{Batch, HOSTED, LOCAL};
use crate::{Error, Result};
use indexmap::IndexMap;

/// A table, or the records of a tool, with the place of its file among the yields.
pub(super) struct Member<'f> {
    pub place: usize,
    pub file: &'f File,
    pub worked: Option<Worked>,
    pub batch: Batch,
    /// Where its run's failures have a file of their own, that of the answers, whose name both go by.
    pub answers: Option<&'f File>,
}

/// As `--path` sees it: without the extension.
pub(super) fn whole_path(file: &File) -> String {
    Some(relative_to("/".as_ref(), &File::bare(&file.absolute)))
        .filter(|path| !path.is_empty())
        .unwrap_or(file.stem.clone())
}

/// Whether the file is one of the parts of a Parquet table.
pub(super) fn is_a_part(file: &File) -> bool {
    let is_numbered = file.stem.strip_prefix("part").is_some_and(|rest| rest.starts_with(['-', '.', '_']));
    let is_partitioned = file.folder().file_name().is_some_and(|folder| folder.to_string_lossy().contains('='));
    file.absolute.extension().is_some_and(|extension| extension == "parquet") && (is_numbered || is_partitioned)
}

pub(super) fn path_names(
    members: &[Member],
    found: &StudyFiles,
    pattern: Option<&str>,
    paths: &[String],
) -> Result<PathNames> {
    let study = found.folder.file_name().unwrap_or_default().to_string_lossy();
    let names_of = |file: &File| {
        let folders = relative_to(&found.side_folders[file.side], file.folder());
        let says_nothing =
            |name: &str| is_one_of(name, &["", HOSTED, LOCAL]) || (is_a_part(file) && name.contains('='));
        let folders = folders.split('/').filter(|name| !says_nothing(name));
        let mut names = Vec::from_iter(folders.map(str::to_owned));
        let last = if is_a_part(file) { names.pop().unwrap_or(study.to_string()) } else { file.stem.clone() };
        [names, vec![last]].concat()
    };
    let mut names = PathNames::of(
        &Vec::from_iter(members.iter().map(|member| names_of(member.answers.unwrap_or(member.file)))),
        &study,
    );
    // A column `file` says what was worked on, and not which file holds the row.
    let is_column =
        |name: &str| members.iter().flat_map(|it| &it.worked).any(|it| it.table.names().any(|own| own == name));
    names
        .parts
        .iter_mut()
        .filter(|part| part.is_unnamed() && is_column(&part.name))
        .for_each(|part| part.name += "_name");
    // The folders of a Parquet table, such as `mode=fast`, name their own labels.
    let decoded = |text| percent_encoding::percent_decode_str(text).decode_utf8_lossy().into_owned();
    let mut partitions = IndexMap::<String, Vec<String>>::new();
    for (place, path) in paths.iter().enumerate().filter(|(place, _)| is_a_part(members[*place].file)) {
        for (key, value) in path.rsplit('/').skip(1).map_while(|folder| folder.split_once('=')) {
            partitions.entry(decoded(key)).or_insert_with(|| vec![String::new(); paths.len()])[place] = decoded(value);
        }
    }
    names.parts.extend(
        partitions.into_iter().map(|(name, values)| Part::named(&name, values, Name::whole(&name).is_of(Hint::Mode))),
    );
    if let Some(pattern) = pattern {
        let unmatched = |place: usize| {
            Error::new(format!("its path does not end in `{pattern}`, as `--path` asks"))
                .in_file(&members[place].file.typed)
        };
        names.follow(&Pattern::parse(pattern, true)?, paths).map_err(unmatched)?;
    }
    let roles = members.iter().filter_map(|member| member.worked.as_ref()).map(|worked| &worked.recipe.roles).next();
    for part in &mut names.parts {
        part.role = roles.and_then(|roles| roles.get(&part.name).copied()).or(part.role);
    }
    Ok(names)
}
