//! Which records a figure is of, and what value each counts with.

use std::sync::Arc;

use foldhash::fast::FixedState;
use indexmap::IndexMap;

use super::counts::Counts;
use super::figure::{Figure, Lack, Selection};
use super::memo::{Memo, ShortMemo};
use super::roster::Roster;
use super::sample::Sample;
use super::schedule::Measured;
use super::statistic::Statistic;
use crate::stats::{Level, MIN_RECORDS, Method, Percentile, Series, finite_extremes, recorded_step};
use crate::study::{
    Class, Condition, Direction, LabelId, LabelKind, MeasureId, ModeRecords, Row, Run, RunId, Study, Text, Unit,
};

/// Throughput is counted in this many equal spans of time, whose spread gives its interval.
const SPANS: usize = 10;

/// Comparisons, rankings and charts come back to the headline samples, so those of this many measures are kept.
const MEASURES_KEPT: usize = 3;
/// In values.
const LEAST_ROOM: usize = 1 << 18;
/// What rests on fewer records is sooner made again than looked up, and a study may have thousands of such cells.
const FEWEST_KEPT: usize = 256;

/// Rows by the values that they have for some labels.
pub(super) type Parts = IndexMap<Vec<Option<Text>>, Arc<[Row]>, FixedState>;

pub(super) struct Sampler<'s> {
    pub study: &'s Study,
    /// One split serves every group, where selecting each would read all the rows again.
    parts: Memo<(Selection, Vec<LabelId>), Arc<Parts>>,
    /// By whether they are a headline's.
    rosters: [ShortMemo<Selection, Arc<Roster>>; 2],
    samples: [ShortMemo<Figure, Arc<Sample>>; 2],
    schedules: Memo<([u64; 2], bool), Measured>,
}

impl<'s> Sampler<'s> {
    pub fn new(study: &'s Study) -> Self {
        let records = study.runs.iter().map(Run::records).sum::<usize>();
        // Any other sample is only wanted for a few figures in a row, but perhaps of all the runs of two modes.
        let rooms = [records / 2, MEASURES_KEPT * records].map(|room| LEAST_ROOM + room);
        Self {
            study,
            parts: Memo::default(),
            rosters: rooms.map(|room| ShortMemo::new(room, |roster: &Arc<Roster>| roster.len())),
            samples: rooms.map(|room| ShortMemo::new(room, |sample: &Arc<Sample>| sample.rows.len())),
            schedules: Memo::default(),
        }
    }

    /// The selection's rows in one run, answered or not.
    pub fn rows(&self, selection: &Selection, run: RunId) -> Arc<[Row]> {
        let study = self.study;
        let all = study.records(run, selection.mode).map(|it| it.shared_rows(selection.class)).unwrap_or_default();
        if selection.conditions.is_empty() || all.is_empty() {
            return all;
        }
        let names_a_group = |it: &Condition| !it.is_negated && study.label(it.label).kind != LabelKind::Unique;
        let (grouping, others): (Vec<Condition>, Vec<_>) =
            selection.conditions.iter().cloned().partition(names_a_group);
        let whole = Selection { class: selection.class, ..Selection::new(selection.mode, &[run]) };
        let parts = self.parts(&whole, run, &Vec::from_iter(grouping.iter().map(|it| it.label)));
        let value = |it: &Condition| it.value.as_ref().map_or(Some(None), |value| study.text_of(value).map(Some));
        let rows = grouping.iter().map(value).collect::<Option<Vec<_>>>().and_then(|values| parts.get(&values));
        let rows = rows.cloned().unwrap_or_default();
        if others.is_empty() { rows } else { study.select(&rows, &others).into() }
    }

    /// Of the selection's `rows` in one run.
    fn roster(&self, selection: &Selection, run: RunId, rows: Arc<[Row]>) -> Arc<Roster> {
        let (table, is_kept) = (&self.study.table, rows.len() >= FEWEST_KEPT);
        let anew = || {
            if !selection.answered_only {
                return Roster::new(table, rows);
            }
            let all = self.roster(&Selection { answered_only: false, ..selection.in_runs(&[]) }, run, rows);
            let unanswered = all.failed.iter().copied().filter(|place| !table.status(all[*place]).is_answered());
            all.without(table, &Vec::from_iter(unanswered))
        };
        if !is_kept {
            return anew();
        }
        let plainest = self.plainest(selection.in_runs(&[run]));
        self.rosters[usize::from(plainest.is_headline())].get(plainest, anew)
    }

    /// Where every record is normal, so are all those of a selection.
    pub fn plainest(&self, selection: Selection) -> Selection {
        let mut records = selection.runs.iter().filter_map(|run| self.study.records(*run, selection.mode));
        let is_normal = selection.class == Class::All && !records.any(ModeRecords::has_classes);
        Selection { class: if is_normal { Class::Normal } else { selection.class }, ..selection }
    }

    /// How two sides were measured.
    pub fn schedule(&self, sides: [&Roster; 2], in_one_run: bool) -> Measured {
        let anew = || Measured::of(self.study, sides, in_one_run);
        match sides[0].len().max(sides[1].len()) {
            ..FEWEST_KEPT => anew(),
            _ => self.schedules.get(&(sides.map(|side| side.serial), in_one_run), anew),
        }
    }

    pub fn parts(&self, selection: &Selection, run: RunId, labels: &[LabelId]) -> Arc<Parts> {
        let question = (Selection { answered_only: false, ..selection.in_runs(&[run]) }, labels.to_vec());
        let split = || self.study.table.partition(&self.rows(selection, run), labels).into_iter();
        self.parts.get(&question, || Arc::new(split().map(|(values, rows)| (values, rows.into())).collect()))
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

    pub fn sample(&self, figure: &Figure, run: RunId) -> Arc<Sample> {
        let (is_of_measure, rows) = (figure.statistic.is_of_measure(), self.rows(&figure.of, run));
        // Every statistic of a measure rests on the same values.
        let mut figure = figure.in_runs(&[run]);
        figure.statistic = if is_of_measure { Statistic::Mean } else { figure.statistic };
        figure.of.answered_only &= is_of_measure;
        let is_kept = rows.len() >= FEWEST_KEPT;
        let anew = || self.sample_of(&figure, self.roster(&figure.of, run, rows));
        if is_kept { self.samples[usize::from(figure.of.is_headline())].get(figure.clone(), anew) } else { anew() }
    }

    fn sample_of(&self, figure: &Figure, rows: Arc<Roster>) -> Arc<Sample> {
        let table = &self.study.table;
        let sample = match figure.statistic.counted() {
            Some(counted) => {
                let values = rows.iter().map(|row| counted(table.status(*row)).map_or(f64::NAN, f64::from));
                Some(Sample::without_gaps(table, Arc::clone(&rows), values.collect()))
            }
            None if figure.statistic == Statistic::Throughput => self.throughput(rows),
            None => self.of_measure(figure, rows),
        };
        sample.unwrap_or_else(|| Sample::new(Roster::new(table, []), Vec::new()))
    }

    /// The samples of the runs that have any.
    pub fn samples(&self, figure: &Figure) -> Vec<(RunId, Arc<Sample>)> {
        let samples = self.runs(&figure.of).into_iter().map(|run| (run, self.sample(figure, run)));
        samples.filter(|(_, sample)| !sample.values.is_empty()).collect()
    }

    /// `None` where no record holds the measure.
    fn of_measure(&self, figure: &Figure, rows: Arc<Roster>) -> Option<Arc<Sample>> {
        let (table, measure) = (&self.study.table, self.study.measure(figure.measure));
        let none_answered =
            || figure.measure == MeasureId::ELAPSED && !rows.iter().any(|row| table.status(*row).is_answered());
        let mut values = table.values_of(figure.measure, &rows);
        if values.iter().all(|value| value.is_nan()) && !none_answered() {
            return None;
        }
        for place in rows.failed.iter().filter(|_| figure.of.is_headline()) {
            // A mode must gain nothing by failing fast, or by failing where it would have been wrong.
            values[*place] = match (measure.unit, values[*place]) {
                (Unit::Time, _) => f64::INFINITY,
                (Unit::PerSecond, _) => f64::NEG_INFINITY,
                (Unit::Flag, gap) if gap.is_nan() && measure.better == Direction::Higher => 0.0,
                (_, recorded) => recorded,
            };
        }
        Some(Sample::without_gaps(table, rows, values))
    }

    /// `None` unless every record has a start on a real clock.
    fn throughput(&self, rows: Arc<Roster>) -> Option<Arc<Sample>> {
        let table = &self.study.table;
        if !table.have_starts(&rows) || rows.traits.iter().any(|traits| traits.starts_only_order) {
            return None;
        }
        let first = table.started_ns(*rows.first()?)?;
        let end_s = |(row, ms): (&Row, f64)| {
            let started = table.started_ns(*row).map_or(0, |own| own.saturating_sub(first));
            started as f64 / 1e9 + if ms.is_nan() { 0.0 } else { ms / 1e3 }
        };
        let ends = Vec::from_iter(rows.iter().zip(table.values_of(MeasureId::ELAPSED, &rows)).map(end_s));
        let span_s = Some(finite_extremes(&ends)?[1] / SPANS as f64).filter(|span_s| *span_s > 0.0)?;
        let (mut answers, span_of) = ([0_u32; SPANS], |end_s: f64| ((end_s / span_s) as usize).min(SPANS - 1));
        ends.iter().for_each(|end_s| answers[span_of(*end_s)] += 1);
        let unanswered = rows.failed.iter().filter(|place| !table.status(rows[**place]).is_answered());
        unanswered.for_each(|place| answers[span_of(ends[*place])] -= 1);
        let values = Series::new(answers.map(|count| f64::from(count) / span_s).into(), None);
        Some(Arc::new(Sample { rows, values, span_s: Some(span_s) }))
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

    pub fn method<'v>(
        &self,
        figure: &Figure,
        level: Level,
        samples: impl IntoIterator<Item = &'v Arc<Sample>>,
    ) -> Method {
        let samples: Vec<&Arc<Sample>> = samples.into_iter().filter(|_| self.is_pace(figure)).collect();
        let step = match figure.statistic {
            // A span holds a whole number of answers.
            Statistic::Throughput => {
                samples.iter().filter_map(|it| it.span_s).fold(0.0, |step, span| f64::max(step, 1.0 / span))
            }
            _ => recorded_step(&Vec::from_iter(samples.iter().map(|it| &it.values))),
        };
        Method {
            aggregate: figure.statistic.aggregate(self.study.measure(figure.measure)),
            rule: self.study.config.quantile,
            level,
            step,
        }
    }

    /// What rules out a verdict on this sample, however large it is.
    pub fn bar(&self, figure: &Figure, sample: &Sample) -> Option<Lack> {
        match figure.statistic {
            Statistic::Success | Statistic::Failed | Statistic::Answered => {
                sample.rows.assumes_answers().then_some(Lack::FailureUnknown)
            }
            Statistic::Throughput if sample.rows.len() < MIN_RECORDS => Some(Lack::Records(MIN_RECORDS)),
            Statistic::Percentile(it) if it != Percentile::P50 && self.study.measure(figure.measure).is_batch_mean => {
                Some(Lack::BatchMeans)
            }
            _ => (self.is_pace(figure) && sample.rows.has_fixtures).then_some(Lack::Fixtures),
        }
    }
}
