//! Finds the runs that a figure is about, and its value in each.

use super::quantity::Dimension;
use super::syntax::{Figure, Part, Scope, Statistic, Term};
use crate::analysis::{Agreement, Counts, Gap, Lack, Sides, Timed};
use crate::phrase::{self, counted, list};
use crate::stats::{Estimate, Rate, quantiles};
use crate::study::{ModeRecords, Run, Study};
use crate::{Error, Result};

/// A figure in one run.
#[derive(Debug, Clone, Copy)]
pub struct Measure {
    pub dimension: Dimension,
    /// A part of a figure is exact: its interval is the value itself. `None` is an open end.
    pub estimate: Option<Estimate>,
    pub k: Option<u64>,
    pub n: u64,
    /// Set for agreement, whose interval is of the records in which every compared quote agrees.
    pub agreement: Option<Agreement>,
    /// Why the times can settle nothing.
    pub lack: Option<Lack>,
    /// The comparison, where the figure is a difference.
    pub gap: Option<Gap>,
}

impl Scope {
    /// The runs in scope. Without a run or an environment, the study must have only one environment.
    pub fn runs<'s>(&self, study: &'s Study) -> Result<Vec<&'s Run>> {
        let environments = study.environments();
        if *self == Self::default() && environments.len() > 1 {
            let choices = environments.iter().map(|environment| format!("env={environment}"));
            let runs = study.runs.iter().map(|run| format!("run={}", study.shown(run.name)));
            return Err(Error::new(format!(
                "the study has several environments, and no figure mixes them; add one of {}",
                choices.chain(runs.take(8)).collect::<Vec<_>>().join(", ")
            )));
        }
        let is_in_scope = |run: &&Run| {
            self.run.as_ref().is_none_or(|name| study.raw(run.name) == name)
                && self.environment.is_none_or(|environment| run.environment == environment)
        };
        Ok(study.runs.iter().filter(is_in_scope).collect())
    }
}

/// The runs in the terms' scope that have all their modes.
pub fn runs_with<'s>(study: &'s Study, terms: &[&Term]) -> Result<Vec<&'s Run>> {
    let mut runs = terms[0].scope.runs(study)?;
    runs.retain(|run| terms.iter().all(|term| term.records(study, run).is_some()));
    Ok(runs)
}

/// The one run that a marker is about.
pub fn only_run<'s>(study: &Study, runs: &[&'s Run]) -> Result<&'s Run> {
    match runs {
        [run] => Ok(run),
        [] => Err(Error::new("no run has these records")),
        _ => {
            let choices = list(runs.iter().map(|run| format!("run={}", study.shown(run.name))), 8);
            Err(Error::new(format!("this stands for one run, and there are {}; the choices are {choices}", runs.len())))
        }
    }
}

impl Term {
    fn records<'r>(&self, study: &Study, run: &'r Run) -> Option<&'r ModeRecords> {
        run.mode(study.mode_named(&self.mode).ok()?.name)
    }

    /// `None` where no record is selected.
    pub fn measure(&self, study: &Study, run: &Run) -> Option<Measure> {
        let records = self.records(study, run)?;
        let counts = Counts::of(study, records, self.selection.class)?;
        Some(match self.statistic {
            Statistic::Success => Measure::of_rate(counts.success),
            Statistic::Answered => Measure::of_rate(counts.answered),
            Statistic::Agreement => {
                let agreement = counts.agreement?;
                let by_record = agreement.records?;
                let estimate = Estimate { value: agreement.share()?, lo: Some(by_record.lo), hi: Some(by_record.hi) };
                let quotes = Measure::new(Dimension::Share, estimate, agreement.compared);
                Measure { k: Some(agreement.agreed), agreement: Some(agreement), ..quotes }
            }
            Statistic::Latency(percentile) => {
                let times = self.selection.times(&study.table, records);
                let [quantile] = quantiles(&times, [percentile], study.config.quantile)?;
                let lack = (counts.fixtures > 0).then_some(Lack::Fixtures);
                Measure { lack, ..Measure::new(Dimension::Time, quantile.estimate, times.len() as u64) }
            }
        })
    }
}

impl Figure {
    /// `None` where no record is selected.
    pub fn measure(&self, study: &Study, run: &Run) -> Option<Measure> {
        let whole = match (&self.minus, self.term.statistic) {
            (Some(other), Statistic::Latency(percentile)) => {
                let timed = |term: &Term| Some(Timed::new(&study.table, term.records(study, run)?, term.selection));
                let (a, b) = (timed(&self.term)?, timed(other)?);
                let sides = Sides::new(study, &a, &b);
                let gap = sides.gap(percentile);
                // Two infinite times differ by 0, which must not pass for "alike".
                let unknown = Estimate { value: 0.0, lo: Some(f64::NEG_INFINITY), hi: Some(f64::INFINITY) };
                let estimate = if gap.neither_answers() && gap.lack.is_none() { unknown } else { gap.estimate()? };
                Measure {
                    lack: gap.lack,
                    gap: Some(gap),
                    ..Measure::new(Dimension::Time, estimate, sides.size() as u64)
                }
            }
            _ => self.term.measure(study, run)?,
        };
        let value = match self.part {
            None => return Some(whole),
            Some(Part::Lo) => whole.estimate?.lo,
            Some(Part::Hi) => whole.estimate?.hi,
            Some(Part::K) => Some(whole.k? as f64),
            Some(Part::N) => Some(whole.n as f64),
        };
        let estimate = value.map(|value| Estimate { value, lo: Some(value), hi: Some(value) });
        let lack = whole.lack.filter(|_| self.dimension() == Dimension::Time);
        Some(Measure { dimension: self.dimension(), estimate, k: None, n: whole.n, agreement: None, lack, gap: None })
    }
}

impl Measure {
    fn new(dimension: Dimension, estimate: Estimate, n: u64) -> Self {
        Self { dimension, estimate: Some(estimate), k: None, n, agreement: None, lack: None, gap: None }
    }

    fn of_rate(rate: Rate) -> Self {
        let estimate = Estimate { value: rate.share(), lo: Some(rate.lo), hi: Some(rate.hi) };
        Self { k: Some(rate.k), ..Self::new(Dimension::Share, estimate, rate.n) }
    }

    fn write(&self, value: Option<f64>) -> String {
        match (value, self.dimension) {
            (None, _) => phrase::OPEN.to_owned(),
            (Some(time), Dimension::Time) if time.is_infinite() && self.gap.is_some() => phrase::UNBOUNDED.to_owned(),
            (Some(time), Dimension::Time) => phrase::duration(time),
            (Some(share), Dimension::Share) => phrase::percent(share, 1),
            (Some(count), Dimension::Count) => phrase::number(count),
        }
    }

    /// The value alone, in the unit and digits that suit it.
    pub fn value_text(&self) -> String {
        self.write(self.estimate.map(|estimate| estimate.value))
    }

    /// The counts of a rate.
    pub fn counts(&self) -> Option<String> {
        let counts = phrase::of(self.k?, self.n);
        Some(
            self.agreement.map_or(counts.clone(), |it| {
                format!("{counts} quotes, with {} unverified", phrase::count(it.unverified))
            }),
        )
    }

    /// The value with its counts and interval.
    pub fn text(&self) -> String {
        if self.gap.is_some_and(|gap| gap.neither_answers()) {
            return "undefined, since neither mode has a full answer there".to_owned();
        }
        let Some(Estimate { lo, hi, .. }) = self.estimate.filter(|it| it.lo != it.hi || it.lo.is_none()) else {
            return self.value_text();
        };
        let interval = match (lo, hi) {
            (None, None) => "both ends open".to_owned(),
            _ => format!("95% interval {} to {}", self.write(lo), self.write(hi)),
        };
        let n = phrase::count(self.n);
        let basis = match (self.counts(), self.agreement.and_then(|it| it.records), self.lack) {
            (Some(counts), Some(records), _) => {
                format!("{counts}; all quotes agree in {} records, {interval}", phrase::of(records.k, records.n))
            }
            (Some(counts), ..) => format!("{counts}, {interval}"),
            (.., Some(Lack::Fixtures)) => format!("n = {n}, with fixtures, which support no verdict"),
            (.., Some(Lack::Records(needed))) => {
                format!("n = {n}, and a verdict needs {} a side", counted(needed, "record"))
            }
            _ => format!("{interval}, n = {n}"),
        };
        format!("{} ({basis})", self.value_text())
    }
}
