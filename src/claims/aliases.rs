//! Keeps a name such as `host-1` from coming to mean another host. Aliases are numbered in order of appearance, so a
//! new file can shift them.

use indexmap::IndexSet;

use super::term::{is_of_runs, run_label};
use crate::Error;
use crate::study::{LabelId, Study, Text};

/// A label's value that a claim or a marker names by its alias.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Alias {
    pub label: LabelId,
    pub text: Text,
}

impl Alias {
    /// The aliased values of its label in each file that has any, in order of appearance.
    fn by_file(self, study: &Study) -> Vec<IndexSet<Text>> {
        let aliased = |values: IndexSet<Text>| IndexSet::from_iter(values.into_iter().filter(|it| study.is_alias(*it)));
        let files: Vec<IndexSet<Text>> = if is_of_runs(self.label) {
            (0..study.runs.len()).map(|run| run_label(study, run, self.label).into_iter().collect()).collect()
        } else {
            let values = |rows: std::ops::Range<_>| rows.filter_map(|row| study.table.label(self.label, row)).collect();
            study.inputs.iter().map(|input| values(input.rows.clone())).collect()
        };
        files.into_iter().map(aliased).filter(|values| !values.is_empty()).collect()
    }

    /// Whether it would be numbered otherwise without some of the files.
    pub fn may_have_moved(self, study: &Study) -> bool {
        let files = self.by_file(study);
        let Some((place, own)) = files.iter().find_map(|file| Some((file.get_index_of(&self.text)?, file))) else {
            return false;
        };
        !files.iter().all(|file| file.iter().zip(own).take(place + 1).all(|(theirs, ours)| theirs == ours))
    }

    pub fn refusal(self, study: &Study) -> Error {
        Error::new(format!(
            "`{}` may have come to mean another {}, since aliases are numbered in the order of the records. Write \
             the recorded name, or give it a public one under [names] in report.toml",
            study.shown(self.text),
            study.publishable(&study.label(self.label).name),
        ))
    }
}
