//! Takes the mode, and perhaps the run, from the path of a file whose records name none.

use foldhash::{HashMap, HashSet};

use super::read::Yield;
use crate::ingest::fields::is_one_of;
use crate::ingest::files::{File, StudyFiles};
use crate::ingest::reader::{Content, RunIs};
use crate::study::{HOSTED, LOCAL, LabelId};

const JOINTS: [char; 4] = ['_', '-', '.', ' '];
const RUN_WORDS: &[&str] = &["run", "trial", "rep", "repeat"];

/// `fast_run_2` as `fast` and `run_2`. Nothing comes before the run in `run2`.
fn split_run(name: &str) -> Option<(&str, &str)> {
    let unnumbered =
        Some(name.trim_end_matches(|letter: char| letter.is_ascii_digit())).filter(|rest| rest.len() < name.len())?;
    let unnumbered = unnumbered.trim_end_matches(JOINTS);
    let (before, word) = unnumbered.rsplit_once(JOINTS).unwrap_or(("", unnumbered));
    is_one_of(word, RUN_WORDS).then(|| (before, &name[unnumbered.len() - word.len()..]))
}

fn is_run(name: &str) -> bool {
    split_run(name).is_some_and(|(before, _)| before.is_empty())
}

/// The folders below the side's own that name no run or environment. `None` unless the path numbers a run.
fn folders_left<'f>(file: &'f File, found: &StudyFiles) -> Option<Vec<&'f str>> {
    let below = file.folder().strip_prefix(&found.side_folders[file.side]).ok()?;
    let folders = || below.iter().filter_map(|folder| folder.to_str());
    let left = folders().filter(|folder| !is_run(folder) && !is_one_of(folder, &[HOSTED, LOCAL]));
    (is_run(&file.stem) || folders().any(is_run)).then(|| left.collect())
}

fn is_one_mode(given: &Yield) -> bool {
    let (batch, stem) = (&given.batch, &given.file.stem);
    matches!(&given.content, Content::Records(recording) if recording.run_is == RunIs::Folder)
        && batch.label_values(LabelId::MODE).all(|mode| batch.texts.get(mode) == stem)
}

/// The mode is the file's stem, unless that numbers a run, or is the same in all the numbered runs of several folders.
pub fn name_after_paths(yields: &mut [Yield], found: &StudyFiles) {
    let lacks_modes = |given: &Yield<'_>| is_one_mode(given) && !given.batch.is_empty();
    let numbered = yields.iter().map(|given| folders_left(given.file, found).filter(|_| lacks_modes(given)));
    let numbered: Vec<Option<Vec<&str>>> = numbered.collect();
    let (mut uses, mut stems) = (HashMap::<&str, usize>::default(), HashSet::default());
    for (file, folders) in
        yields.iter().zip(&numbered).filter_map(|(given, folders)| Some((given.file, folders.as_ref()?)))
    {
        folders.iter().for_each(|folder| *uses.entry(folder).or_default() += 1);
        stems.insert(&*file.stem);
    }
    let files = numbered.iter().flatten().count();
    // The sides of a diff have this in common, and must have their modes in common.
    let study =
        found.folder.file_name().and_then(|name| name.to_str()).filter(|_| files > 1 || found.side_folders.len() > 1);
    for (given, folders) in yields.iter_mut().zip(&numbered) {
        let stem = &*given.file.stem;
        let of_folders = folders.as_ref().and_then(|folders| {
            let telling = Vec::from_iter(folders.iter().copied().filter(|folder| uses[folder] < files));
            match telling[..] {
                [] => folders.last().copied().or(study).filter(|_| is_run(stem)).map(str::to_owned),
                _ => (is_run(stem) || stems.len() == 1).then(|| telling.join("/")),
            }
        });
        let (mode, run) = match (&of_folders, split_run(stem)) {
            (Some(mode), run) => (&**mode, run.map(|(_, run)| run)),
            (None, Some((mode, run))) if !mode.is_empty() && is_one_mode(given) => (mode, Some(run)),
            _ => (stem, None),
        };
        let Content::Records(recording) = &mut given.content else { continue };
        if of_folders.is_some() {
            recording.reading = recording.reading.replace("the file's name", "the folder's name");
        }
        if mode != stem {
            given.batch.remove_label(LabelId::MODE);
        }
        given.batch.fill_label(LabelId::MODE, mode);
        run.into_iter().for_each(|run| given.batch.fill_label(LabelId::RUN, run));
    }
}
