//! Which records a figure is of, and what value each counts with.

use std::borrow::Cow;
use std::sync::Arc;

use foldhash::fast::FixedState;
use indexmap::IndexMap;

use super::counts::Counts;
use super::figure::{Figure, Lack, Selection, Statistic};
use super::memo::Memo;
use crate::stats::{Level, MIN_RECORDS, Method, Percentile, recorded_step};
use crate::study::{Class, Condition, Direction, LabelId, LabelKind, MeasureId, Row, RunId, Status, Study, Text, Unit};

/// Throughput is counted in this many equal spans of time, whose spread gives its interval.
const SPANS: usize = 10;

/// The values behind a figure in one run.
#[derive(Debug, Clone, Default)]
pub struct Sample {
    /// In time order.
    pub rows: Vec<Row>,
    /// One for each row, but for throughput. A time or speed without a full answer is infinitely bad.
    pub values: Vec<f64>,
}

/// Rows by the values that they have for some labels.
pub(super) type Parts = IndexMap<Vec<Option<Text>>, Vec<Row>, FixedState>;

pub(super) struct Sampler<'s> {
    pub study: &'s Study,
    /// One split serves every group, where selecting each would read all the rows again.
    parts: Memo<(Selection, Vec<LabelId>), Arc<Parts>>,
}

impl<'s> Sampler<'s> {
    pub fn new(study: &'s Study) -> Self {
        Self { study, parts: Memo::default() }
    }

    /// The selection's rows in one run, answered or not.
    pub fn rows(&self, selection: &Selection, run: RunId) -> Cow<'s, [Row]> {
        let study = self.study;
        let all = study.records(run, selection.mode).map_or(&[][..], |records| records.rows(selection.class));
        if selection.conditions.is_empty() || all.is_empty() {
            return all.into();
        }
        let names_a_group = |it: &Condition| !it.is_negated && study.label(it.label).kind != LabelKind::Unique;
        let (grouping, others): (Vec<Condition>, Vec<_>) =
            selection.conditions.iter().cloned().partition(names_a_group);
        let whole = Selection { class: selection.class, ..Selection::new(selection.mode, &[run]) };
        let parts = self.parts(&whole, run, &Vec::from_iter(grouping.iter().map(|it| it.label)));
        let value = |it: &Condition| it.value.as_ref().map_or(Some(None), |value| study.text_of(value).map(Some));
        let rows = grouping.iter().map(value).collect::<Option<Vec<_>>>().and_then(|values| parts.get(&values));
        study.select(rows.map_or(&[], |rows| rows), &others).into()
    }

    pub fn parts(&self, selection: &Selection, run: RunId, labels: &[LabelId]) -> Arc<Parts> {
        let question = (Selection { answered_only: false, ..selection.in_runs(&[run]) }, labels.to_vec());
        let split = || self.study.table.partition(&self.rows(selection, run), labels).into_iter().collect();
        self.parts.get(&question, || Arc::new(split()))
    }

    /// The selection's runs that have its mode.
    pub fn runs(&self, selection: &Selection) -> Vec<RunId> {
        // The shorter list is walked: thousands of runs may each have a mode of their own.
        let own = || self.study.runs_with(selection.mode);
        if own().nth(selection.runs.len() / 2).is_none() {
            return own().filter(|run| selection.runs.binary_search(run).is_ok()).collect();
        }
        selection.runs.iter().copied().filter(|run| self.study.records(*run, selection.mode).is_some()).collect()
    }

    pub fn counts(&self, selection: &Selection) -> Option<Counts> {
        let (table, mut tally, mut verifies, mut assumes_answers) = (&self.study.table, Vec::new(), false, false);
        for run in self.runs(selection) {
            let rows = self.rows(selection, run);
            tally.extend(table.tally(&rows));
            verifies |= self.study.records(run, selection.mode)?.verifies;
            assumes_answers |= table.traits_of(&rows).iter().any(|traits| traits.assumes_answers);
        }
        Counts::of(&tally, verifies, assumes_answers)
    }

    pub fn sample(&self, figure: &Figure, run: RunId) -> Sample {
        let (table, rows) = (&self.study.table, self.rows(&figure.of, run));
        let flag = |holds: fn(&Status) -> bool| move |row| Some(f64::from(holds(table.status(row))));
        match figure.statistic {
            Statistic::Percentile(_) | Statistic::Mean => self.of_measure(figure, &rows),
            Statistic::Success => Sample::of(&rows, flag(|status| status.succeeded)),
            Statistic::Answered => Sample::of(&rows, flag(|status| status.is_answered())),
            Statistic::Agreement => Sample::of(&rows, |row| {
                let checks = table.status(row).checks;
                (checks.compared() > 0).then_some(f64::from(checks.disagreed == 0))
            }),
            Statistic::Throughput => self.throughput(&rows).unwrap_or_default(),
        }
    }

    /// The samples of the runs that have any.
    pub fn samples(&self, figure: &Figure) -> Vec<(RunId, Sample)> {
        let samples = self.runs(&figure.of).into_iter().map(|run| (run, self.sample(figure, run)));
        samples.filter(|(_, sample)| !sample.values.is_empty()).collect()
    }

    fn of_measure(&self, figure: &Figure, rows: &[Row]) -> Sample {
        let (table, measure) = (&self.study.table, self.study.measure(figure.measure));
        let value = |row| table.value(figure.measure, row);
        let none_answered =
            || figure.measure == MeasureId::ELAPSED && !rows.iter().any(|row| table.status(*row).is_answered());
        if !rows.iter().any(|row| value(*row).is_some()) && !none_answered() {
            return Sample::default();
        }
        let is_headline = figure.of.class == Class::Normal && !figure.of.answered_only;
        let values = table.values_of(figure.measure, rows, |row| match (table.status(row), measure.unit) {
            (status, _) if status.is_full_answer() => value(row),
            (status, _) if figure.of.answered_only && !status.is_answered() => None,
            // A mode must gain nothing by failing fast, or by failing where it would have been wrong.
            (_, Unit::Time) if is_headline => Some(f64::INFINITY),
            (_, Unit::PerSecond) if is_headline => Some(f64::NEG_INFINITY),
            (_, Unit::Flag) if is_headline && measure.better == Direction::Higher => value(row).or(Some(0.0)),
            _ => value(row),
        });
        Sample::without_gaps(rows, values)
    }

    /// `None` unless every record has a start on a real clock.
    fn throughput(&self, rows: &[Row]) -> Option<Sample> {
        let table = &self.study.table;
        if !table.have_starts(rows) || table.traits_of(rows).iter().any(|traits| traits.starts_only_order) {
            return None;
        }
        let (span_s, mut answers) = (self.span_s(rows)?, [0_u32; SPANS]);
        for row in rows.iter().filter(|row| table.status(**row).is_answered()) {
            answers[((self.end_s(*row, rows[0]) / span_s) as usize).min(SPANS - 1)] += 1;
        }
        Some(Sample { rows: rows.to_vec(), values: answers.map(|count| f64::from(count) / span_s).into() })
    }

    /// When a record ended, in seconds from the start of the `first`.
    fn end_s(&self, row: Row, first: Row) -> f64 {
        let table = &self.study.table;
        let started =
            table.started_ns(row).zip(table.started_ns(first)).map_or(0, |(own, first)| own.saturating_sub(first));
        started as f64 / 1e9 + table.value(MeasureId::ELAPSED, row).unwrap_or(0.0) / 1e3
    }

    fn span_s(&self, rows: &[Row]) -> Option<f64> {
        let whole = rows.iter().map(|row| self.end_s(*row, rows[0])).fold(0.0, f64::max);
        (whole > 0.0).then_some(whole / SPANS as f64)
    }

    /// Whether a change in the machine could move the figure. It leaves a score or a price as it is.
    pub fn may_drift(&self, figure: &Figure) -> bool {
        let measure = self.study.measure(figure.measure);
        let is_judgement = matches!(measure.unit, Unit::Flag | Unit::Usd) || measure.better == Direction::Higher;
        self.is_pace(figure) || (figure.statistic.is_of_measure() && !is_judgement)
    }

    /// Whether it is a time or a speed.
    pub fn is_pace(&self, figure: &Figure) -> bool {
        figure.statistic == Statistic::Throughput
            || (figure.statistic.is_of_measure() && self.study.measure(figure.measure).is_pace())
    }

    pub fn method<'v>(&self, figure: &Figure, level: Level, samples: impl IntoIterator<Item = &'v Sample>) -> Method {
        let samples: Vec<&Sample> = samples.into_iter().filter(|_| self.is_pace(figure)).collect();
        let step = match figure.statistic {
            // A span holds a whole number of answers.
            Statistic::Throughput => {
                samples.iter().filter_map(|it| self.span_s(&it.rows)).fold(0.0, |step, span| f64::max(step, 1.0 / span))
            }
            _ => recorded_step(&Vec::from_iter(samples.iter().map(|it| &it.values[..]))),
        };
        Method {
            aggregate: figure.statistic.aggregate(self.study.measure(figure.measure)),
            rule: self.study.config.quantile,
            level,
            step,
        }
    }

    /// Each value's case, where a case means the same work in every mode. Records without one share a case.
    pub fn cases(&self, sample: &Sample) -> Option<Vec<u32>> {
        let (table, rows) = (&self.study.table, &sample.rows);
        let has_cases = rows.len() == sample.values.len()
            && rows.iter().any(|row| table.case(*row).is_some())
            && table.traits_of(rows).iter().any(|traits| traits.cases_pair);
        has_cases.then(|| table.case_numbers(rows))
    }

    /// What rules out a verdict on this sample, however large it is.
    pub fn bar(&self, figure: &Figure, sample: &Sample) -> Option<Lack> {
        let table = &self.study.table;
        let has_fixtures = || {
            table.statuses().iter().any(|status| status.is_fixture())
                && sample.rows.iter().any(|row| table.status(*row).is_fixture())
        };
        match figure.statistic {
            Statistic::Success | Statistic::Answered => {
                table.traits_of(&sample.rows).iter().any(|it| it.assumes_answers).then_some(Lack::FailureUnknown)
            }
            Statistic::Throughput if sample.rows.len() < MIN_RECORDS => Some(Lack::Records(MIN_RECORDS)),
            Statistic::Percentile(it) if it != Percentile::P50 && self.study.measure(figure.measure).is_batch_mean => {
                Some(Lack::BatchMeans)
            }
            _ => (self.is_pace(figure) && has_fixtures()).then_some(Lack::Fixtures),
        }
    }
}

impl Sample {
    fn of(rows: &[Row], value: impl Fn(Row) -> Option<f64>) -> Self {
        Self::without_gaps(rows, rows.iter().map(|row| value(*row).unwrap_or(f64::NAN)).collect())
    }

    /// There is a value for each row, and NaN is a gap.
    fn without_gaps(rows: &[Row], mut values: Vec<f64>) -> Self {
        let (mut rows, mut kept) = (rows.to_vec(), 0);
        if values.iter().fold(false, |any, value| any | value.is_nan()) {
            for place in 0..rows.len() {
                (rows[kept], values[kept]) = (rows[place], values[place]);
                kept += usize::from(!values[place].is_nan());
            }
            rows.truncate(kept);
            values.truncate(kept);
        }
        Self { rows, values }
    }

    pub(super) fn keeping(&self, is_kept: impl Fn(Row) -> bool) -> Self {
        if self.rows.iter().all(|row| is_kept(*row)) {
            return self.clone();
        }
        let (rows, values) = self.rows.iter().zip(&self.values).filter(|(row, _)| is_kept(**row)).unzip();
        Self { rows, values }
    }

    /// Several samples, one after another.
    pub(super) fn joined<'v>(samples: impl IntoIterator<Item = &'v Self>) -> Self {
        samples.into_iter().fold(Self::default(), |mut all, sample| {
            all.rows.extend(&sample.rows);
            all.values.extend(&sample.values);
            all
        })
    }
}
