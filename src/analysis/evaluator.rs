//! Gives every figure and comparison of a study, and remembers them.

use std::collections::BTreeSet;
use std::sync::Arc;

use indexmap::IndexSet;
use rayon::prelude::*;

use super::comparer::Comparer;
use super::comparison::Comparison;
use super::counts::Counts;
use super::figure::{Contrast, Figure, FigureValue, Scope, Selection};
use super::sample::Sample;
use super::sampler::Sampler;
use super::sides::Sides;
use super::statistic::Statistic;
use super::{grouping, single};
use crate::Result;
use crate::cache::Cache;
use crate::stats::{Level, Percentile, Rule};
use crate::study::{Class, LabelId, LabelKind, MeasureId, Row, RunId, Study, Text};
use crate::threads::in_shares;

/// Above this many modes, a list of every pair would drown the reader.
const MOST_MODES_PAIRED_FULLY: usize = 6;
/// Comparisons that are remembered. A study with more is of many runs or groups, each of which is asked about once.
const MOST_KEPT: usize = 1 << 14;

pub struct Evaluator<'s> {
    pub study: &'s Study,
    pub(super) sampler: Sampler<'s>,
    /// The mode that `report.toml` sets the others against.
    pub baseline: Option<Text>,
    figures: Cache<Figure, Option<FigureValue>>,
    counts: Cache<Selection, Option<Counts>>,
    verdicts: Cache<Contrast, Comparison>,
    comparisons: Cache<Contrast, Arc<Comparison>>,
}

impl<'s> Evaluator<'s> {
    pub fn new(study: &'s Study) -> Result<Self> {
        let config = &study.config;
        let baseline = config.baseline.as_ref().map(|name| match study.mode_named(name.get_ref()) {
            // A filter may have left it out.
            Err(_) if study.filtered_out > 0 => Ok(None),
            found => found.map(Some).map_err(|error| config.locate(name, error)),
        });
        Ok(Self {
            study,
            sampler: Sampler::new(study),
            baseline: baseline.transpose()?.flatten(),
            figures: Cache::limited(4 * MOST_KEPT, |_| 1),
            counts: Cache::default(),
            comparisons: Cache::limited(MOST_KEPT, |_| 1),
            verdicts: Cache::limited(MOST_KEPT, |_| 1),
        })
    }

    /// Several runs give one estimate of their own figures. `None` where no record is selected.
    pub fn figure(&self, figure: &Figure) -> Option<FigureValue> {
        let figure = self.plainest(figure);
        self.figures.get(&figure, || single::evaluate(&self.sampler, &figure))
    }

    /// The simplest figure of the same values, so that all of them are worked out once.
    fn plainest(&self, figure: &Figure) -> Figure {
        let mut plain = figure.in_runs(&self.sampler.runs(&figure.of));
        let is_narrowed = plain.of.answered_only || plain.of.class == Class::All;
        let Some(counts) = is_narrowed.then(|| self.counts(&plain.of)).flatten() else { return plain };
        let all_answered = counts.full_answers == counts.records;
        // Only in the normal class does a failure count with another value than it recorded.
        let measure = self.study.measure(figure.measure);
        let is_as_recorded = all_answered || plain.of.answered_only || !measure.ranks_failures_worst();
        plain.of.answered_only &= !all_answered;
        let normal = Selection { class: Class::Normal, ..plain.of.clone() };
        if is_as_recorded && plain.of.class == Class::All && self.counts(&normal) == Some(counts) {
            plain.of = normal;
        }
        plain
    }

    /// The value alone, under either rule. It is cheap enough for a search.
    pub fn point(&self, figure: &Figure, rule: Rule) -> Option<f64> {
        single::point(&self.sampler, figure, rule)
    }

    /// Summed over the runs, whether or not the selection is of the answered records only.
    pub fn counts(&self, selection: &Selection) -> Option<Counts> {
        let plainest = self.sampler.plainest(Selection { answered_only: false, ..selection.clone() });
        self.counts.get(&plainest, || self.sampler.counts(selection))
    }

    /// In time order, answered or not.
    pub fn rows(&self, selection: &Selection, run: RunId) -> Arc<[Row]> {
        self.sampler.rows(selection, run)
    }

    pub fn sample(&self, figure: &Figure, run: RunId) -> Arc<Sample> {
        self.sampler.sample(figure, &[run])
    }

    /// Over all the runs.
    pub fn comparison(&self, contrast: &Contrast) -> Arc<Comparison> {
        let contrast = self.in_own_runs(contrast);
        self.comparisons.get(&contrast, || {
            let whole = self.compare(&contrast);
            let [a, b] = [0, 1].map(|side| contrast.sides()[side].in_runs(&whole.runs[side]));
            Arc::new(Comparison { split: self.split(&Contrast { a, b, ..contrast }, &whole), ..whole })
        })
    }

    /// Each run that holds both sides, by itself.
    pub fn by_run(&self, contrast: &Contrast) -> Vec<(RunId, Arc<Comparison>)> {
        let by_itself = |run: RunId| (run, self.comparison(&contrast.in_runs(&[run])));
        in_shares(self.shared_runs(contrast)).map(by_itself).collect()
    }

    pub fn shared_runs(&self, contrast: &Contrast) -> Vec<RunId> {
        let Contrast { a, b, .. } = self.in_own_runs(contrast);
        a.of.runs.into_iter().filter(|run| b.of.runs.binary_search(run).is_ok()).collect()
    }

    /// The runs that play no part in a comparison: they hold only one side, or fixtures, or too few records.
    pub fn set_aside(&self, contrast: &Contrast) -> Vec<RunId> {
        let (Contrast { a, b, .. }, used) = (self.in_own_runs(contrast), &self.comparison(contrast).runs);
        let is_unused = |run: &RunId| used.iter().all(|side| side.binary_search(run).is_err());
        BTreeSet::from_iter(a.of.runs.into_iter().chain(b.of.runs)).into_iter().filter(is_unused).collect()
    }

    fn in_own_runs(&self, contrast: &Contrast) -> Contrast {
        let [a, b] = contrast.sides().map(|figure| figure.in_runs(&self.sampler.runs(&figure.of)));
        Contrast { a, b, level: contrast.level }
    }

    /// Without the groups of unlike work.
    pub(super) fn compare(&self, contrast: &Contrast) -> Comparison {
        let sides = Sides::of(&self.sampler, contrast);
        Comparer::new(&self.sampler, &contrast.a, contrast.level, &sides).comparison(&sides)
    }

    /// The like-for-like verdict of [`Self::comparison`] without the rest, which makes it cheap enough for a search.
    pub fn verdict(&self, contrast: &Contrast) -> Comparison {
        self.verdicts.get(contrast, || {
            let sides = Sides::of(&self.sampler, contrast);
            Comparer::new(&self.sampler, &contrast.a, contrast.level, &sides).verdict(&sides)
        })
    }

    /// Compares times that were made up from the records of one run, such as the sum of two modes' times.
    pub fn compare_values(&self, sides: [&Arc<Sample>; 2], percentile: Percentile) -> Comparison {
        let figure =
            Scope::of(&[]).figure(self.study.every_mode, MeasureId::ELAPSED, Statistic::Percentile(percentile));
        let sides = Sides::matched(&self.study.table, sides);
        Comparer::new(&self.sampler, &figure, Level::STANDARD, &sides).comparison(&sides)
    }

    /// What sums a measure up.
    pub fn usual(&self, measure: MeasureId) -> Statistic {
        Statistic::usual(self.study.measure(measure))
    }

    /// A winner that was searched for among many groups must hold at a stricter level than one that was asked for.
    pub fn level_of_groups(&self, level: Level, labels: &[LabelId], groups: usize) -> Level {
        let was_asked = labels.iter().all(|label| self.study.by.contains(label));
        level.shared_among(if was_asked { 1 } else { groups })
    }

    /// The modes with records in this scope, in the study's order.
    pub fn modes(&self, scope: &Scope) -> Vec<Text> {
        let mut modes = IndexSet::new();
        let runs = self.sampler.runs_meeting(&scope.runs, &scope.conditions);
        for (run, records) in runs.iter().flat_map(|run| self.study.runs[*run].modes.iter().map(move |it| (*run, it))) {
            let selection = Selection { conditions: scope.conditions.clone(), ..Selection::new(records.mode, &[]) };
            if scope.conditions.is_empty() || !self.rows(&selection, run).is_empty() {
                modes.insert(records.mode);
            }
        }
        modes.sort_by_cached_key(|mode| self.study.place_of_mode(*mode));
        modes.into_iter().collect()
    }

    /// Each pair of modes once, with the later as `a`. Among many modes, each is paired with the baseline only.
    pub fn pairs(&self, runs: &[RunId]) -> Vec<(Text, Text)> {
        let modes = self.modes(&Scope::of(runs));
        if modes.len() > MOST_MODES_PAIRED_FULLY {
            let baseline = self.baseline.filter(|mode| modes.contains(mode)).unwrap_or(modes[0]);
            return modes.into_iter().filter(|mode| *mode != baseline).map(|mode| (mode, baseline)).collect();
        }
        modes.iter().enumerate().flat_map(|(place, a)| modes[..place].iter().map(move |b| (*a, *b))).collect()
    }

    /// The labels to show apart: those of `--by`, the settings, and those that set the main measure far apart.
    ///
    /// Cases have a table of their own, so they do not cut up the groups that were asked for.
    pub fn grouping(&self, runs: &[RunId]) -> Arc<[LabelId]> {
        let finest = self.sampler.grouping(runs);
        let is_asked =
            |label: &LabelId| self.study.by.contains(label) || self.study.label(*label).kind == LabelKind::Setting;
        let is_shown = |label: &&LabelId| **label != LabelId::CASE || is_asked(label) || !finest.iter().any(is_asked);
        finest.iter().filter(is_shown).copied().collect()
    }

    /// The labels that may stand for unlike work anywhere in the study.
    pub fn labels_of_work(&self) -> &[LabelId] {
        &self.sampler.labels_of_work
    }

    /// The combinations of these labels' values that normal records have, in natural order.
    pub fn groups(&self, scope: &Scope, labels: &[LabelId]) -> Vec<Scope> {
        let mut found = IndexSet::new();
        for run in &scope.runs {
            for records in &self.study.runs[*run].modes {
                let selection = Selection { conditions: scope.conditions.clone(), ..Selection::new(records.mode, &[]) };
                found.extend(self.sampler.parts(&selection, *run, labels).keys().cloned());
            }
        }
        found.sort_by(|a, b| grouping::in_order(self.study, a, b));
        let group = |values: Vec<Option<Text>>| Scope {
            runs: scope.runs.clone(),
            conditions: [scope.conditions.clone(), grouping::conditions(self.study, labels, &values)].concat(),
        };
        found.into_iter().map(group).collect()
    }
}
