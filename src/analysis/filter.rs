//! Selects single records by run, mode, class, case and outcome.

use super::listing::{is_unverified, slowest};
use crate::study::{Class, Environment, ModeRecords, Outcome, Row, Run, Study, Text};
use crate::{Error, Result};

/// Which records to list. An empty list lets everything pass.
#[derive(Debug, Default)]
pub struct Filter {
    pub runs: Vec<String>,
    pub environments: Vec<Environment>,
    pub modes: Vec<String>,
    pub classes: Vec<Class>,
    pub cases: Vec<String>,
    /// A record passes with any one of the three outcomes that are asked for.
    pub disagreed: bool,
    pub unverified: bool,
    pub failed: bool,
    pub slowest: Option<usize>,
}

impl Filter {
    /// In the order of the runs and their files, or slowest first.
    pub fn select<'s>(&self, study: &'s Study) -> Result<Vec<(&'s Run, Row)>> {
        let runs = self.runs.iter().map(|name| Ok(study.run_named(name)?.name)).collect::<Result<Vec<_>>>()?;
        let modes = self.modes.iter().map(|name| study.mode_named(name)).collect::<Result<Vec<_>>>()?;
        let cases = self.cases.iter().map(|name| case_named(study, name).map(Some)).collect::<Result<Vec<_>>>()?;
        let classes = if self.classes.is_empty() { &[Class::All] } else { &self.classes[..] };
        let mut selected = Vec::new();
        for run in
            study.runs.iter().filter(|run| allows(&runs, run.name) && allows(&self.environments, run.environment))
        {
            let mut rows = Vec::new();
            for records in run.modes.iter().filter(|records| allows(&modes, records.mode)) {
                let passes = |row: &&Row| {
                    allows(&cases, study.table.case(**row)) && self.has_outcome(records, study.table.outcome(**row))
                };
                rows.extend(classes.iter().flat_map(|class| records.rows(*class)).filter(passes));
            }
            rows.sort_unstable();
            rows.dedup();
            selected.extend(rows.into_iter().map(|row| (run, row)));
        }
        if let Some(most) = self.slowest {
            let timed = selected.into_iter().filter(|(_, row)| study.table.elapsed_ms(*row).is_some());
            return Ok(slowest(&study.table, timed, most, |(_, row)| *row));
        }
        Ok(selected)
    }

    fn has_outcome(&self, records: &ModeRecords, outcome: &Outcome) -> bool {
        !(self.disagreed || self.unverified || self.failed)
            || (self.disagreed && outcome.disagreed > 0)
            || (self.unverified && is_unverified(records, outcome))
            || (self.failed && outcome.has_failed())
    }
}

fn allows<T: PartialEq>(allowed: &[T], value: T) -> bool {
    allowed.is_empty() || allowed.contains(&value)
}

fn case_named(study: &Study, name: &str) -> Result<Text> {
    let cases = || study.runs.iter().flat_map(Run::rows).filter_map(|row| study.table.case(row));
    cases().find(|case| study.is_called(*case, name)).ok_or_else(|| {
        let distinct: indexmap::IndexSet<Text> = cases().collect();
        Error::unknown("case", name, distinct.into_iter().map(|case| study.shown(case)))
    })
}
