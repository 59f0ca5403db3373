//! Selects single records by run, mode, class, case and outcome.

use crate::Result;
use crate::study::{Class, Direction, HOSTED, LOCAL, LabelId, MeasureId, ModeRecords, Row, RunId, Status, Study};

/// Which records to list. An empty list lets everything pass.
#[derive(Debug, Default)]
pub struct Filter {
    pub runs: Vec<String>,
    pub environments: Vec<String>,
    pub modes: Vec<String>,
    pub classes: Vec<Class>,
    pub cases: Vec<String>,
    /// A record passes with any one of the three outcomes that are asked for.
    pub disagreed: bool,
    pub unverified: bool,
    pub failed: bool,
    /// Only so many, with the worst values of this measure.
    pub worst: Option<(usize, MeasureId)>,
}

impl Filter {
    /// In the order of the runs and their files, or the worst first.
    pub fn select(&self, study: &Study) -> Result<Vec<(RunId, Row)>> {
        let values = |label, names: &[String]| {
            names.iter().map(|name| Ok(study.condition(label, name)?.value)).collect::<Result<Vec<_>>>()
        };
        let runs = self.runs.iter().map(|name| study.run_named(name)).collect::<Result<Vec<_>>>()?;
        let modes = self.modes.iter().map(|name| study.mode_named(name)).collect::<Result<Vec<_>>>()?;
        let (environments, cases) = (self.environments(study)?, values(LabelId::CASE, &self.cases)?);
        let cases: Vec<Option<&str>> = cases.iter().map(Option::as_deref).collect();
        let classes = if self.classes.is_empty() { &[Class::All] } else { &self.classes[..] };
        let mut selected = Vec::new();
        for (id, run) in study.runs.iter().enumerate().filter(|(id, _)| allows(&runs, *id)) {
            if !allows(&environments, run.environment.map(|name| study.raw(name).to_owned())) {
                continue;
            }
            let mut rows = Vec::new();
            for records in run.modes.iter().filter(|records| allows(&modes, records.mode)) {
                let passes = |row: &&Row| {
                    allows(&cases, study.raw_label(LabelId::CASE, **row))
                        && self.has_outcome(records, study.table.status(**row))
                };
                rows.extend(classes.iter().flat_map(|class| records.rows(*class)).filter(passes));
            }
            rows.sort_unstable();
            rows.dedup();
            selected.extend(rows.into_iter().map(|row| (id, row)));
        }
        Ok(match self.worst {
            Some((most, measure)) => worst(study, selected, most, measure),
            None => selected,
        })
    }

    /// `hosted` and `local` are names whether or not a study has them.
    fn environments(&self, study: &Study) -> Result<Vec<Option<String>>> {
        let named = |name: &String| match name.to_ascii_lowercase() {
            known if [HOSTED, LOCAL].contains(&&*known) => Ok(Some(known)),
            _ => Ok(study.condition(LabelId::ENVIRONMENT, name)?.value.map(|it| it.to_string())),
        };
        self.environments.iter().map(named).collect()
    }

    fn has_outcome(&self, records: &ModeRecords, status: &Status) -> bool {
        !(self.disagreed || self.unverified || self.failed)
            || (self.disagreed && status.checks.disagreed > 0)
            || (self.unverified && records.verifies && status.checks.uncompared > 0)
            || (self.failed && status.has_failed())
    }
}

fn allows<T: PartialEq>(allowed: &[T], value: T) -> bool {
    allowed.is_empty() || allowed.contains(&value)
}

/// Of the records that hold the measure. Where neither way is better, the largest come first.
fn worst(study: &Study, records: Vec<(RunId, Row)>, most: usize, measure: MeasureId) -> Vec<(RunId, Row)> {
    let sign = if study.measure(measure).better == Direction::Higher { 1.0 } else { -1.0 };
    let ranked = |(run, row)| Some((sign * study.table.value(measure, row)?, run, row));
    let mut ranked: Vec<(f64, RunId, Row)> = records.into_iter().filter_map(ranked).collect();
    let order = |a: &(f64, RunId, Row), b: &(f64, RunId, Row)| a.0.total_cmp(&b.0).then(a.2.cmp(&b.2));
    if most < ranked.len() {
        ranked.select_nth_unstable_by(most, order);
        ranked.truncate(most);
    }
    ranked.sort_unstable_by(order);
    ranked.into_iter().map(|(_, run, row)| (run, row)).collect()
}
