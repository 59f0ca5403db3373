//! The samples of pass@k, pass^k and `per=`, and the tries that a study has.

use std::sync::Arc;

use foldhash::HashMap;
use indexmap::IndexMap;

use super::cells::merged;
use super::evaluator::Evaluator;
use super::figure::{Figure, Scope};
use super::row_set::RowSet;
use super::sample::Sample;
use super::sampler::Sampler;
use super::sides::Sides;
use super::statistic::Statistic;
use crate::stats::{Level, MIN_CASES, MIN_UNITS, count_rose, linearised_ratio, pass_all, pass_any};
use crate::study::{LabelId, MeasureId, Row, RunId, Text, Unit};

/// The tries at one case.
struct Case {
    /// Stands for it in a sample: an answered one, if any is.
    row: Row,
    tries: usize,
    right: usize,
}

/// The repeats of a study that has a right-or-wrong score.
#[derive(Debug, Clone, Copy)]
pub struct Tries {
    pub score: MeasureId,
    /// Every mode tried most of its cases this often.
    pub k: u16,
}

/// The tries that a case was allowed, where each was tried until it was right. Those with fewer are then the easy ones.
fn budget_of_tries(cases: &[Case]) -> Option<usize> {
    let (mut unsolved, solved): (Vec<&Case>, Vec<_>) = cases.iter().partition(|case| case.right == 0);
    // A few may have had a try more after an error, or been run again.
    unsolved.sort_unstable_by_key(|case| case.tries);
    let limit = unsolved.get(unsolved.len() / 2).or(solved.iter().max_by_key(|case| case.tries))?.tries;
    let again = solved.iter().filter(|case| case.right > 1).count();
    // Others were given up, but tries that are lost at random shorten both kinds alike.
    let short = |cases: &[&Case]| cases.iter().filter(|case| case.right < 2 && case.tries < limit).count();
    let (shorts, all) =
        ([&unsolved, &solved].map(|it| short(it) as u64), [unsolved.len(), solved.len()].map(|it| it as u64));
    let at_once = solved.iter().filter(|case| case.tries == 1).count();
    let has_stopped = short(&solved) >= MIN_UNITS * (1 + again)
        && shorts[1] * all[0] >= 2 * shorts[0] * all[1]
        && (shorts[0] == 0 || at_once >= MIN_UNITS || count_rose(shorts, all, Level::STANDARD.shared_among(MIN_CASES)))
        // Else they are several such runs in one heap.
        && (solved.len() < 2 * MIN_CASES || at_once > 0);
    has_stopped.then_some(if unsolved.is_empty() { usize::MAX } else { limit })
}

impl Sampler<'_> {
    /// The labels that name a case. Tasks may number theirs alike.
    pub fn labels_of_case(&self) -> Vec<LabelId> {
        let tasks = self.labels_of_work.iter().filter(|it| **it != LabelId::CASE && self.study.tasks.contains(it));
        [LabelId::CASE].into_iter().chain(tasks.copied()).collect()
    }

    /// `apart` keeps the tries under each of its values apart.
    fn cases(&self, figure: &Figure, rows: &RowSet, apart: Option<LabelId>) -> Vec<Case> {
        let (table, labels) = (&self.study.table, Vec::from_iter(self.labels_of_case().into_iter().chain(apart)));
        let Some(scores) = rows.cases.as_ref().and_then(|_| self.of_measure(figure, rows)) else { return Vec::new() };
        let (ids, mut cases) =
            (self.cases_of(rows, &labels), IndexMap::<usize, Case, foldhash::fast::FixedState>::default());
        for (place, (row, score)) in rows.iter().copied().zip(scores).enumerate() {
            if !score.is_nan() && table.case(row).is_some() {
                let case = cases.entry(ids.number_at(place)).or_insert(Case { row, tries: 0, right: 0 });
                case.tries += 1;
                case.right += usize::from(score == 1.0);
                case.row = if table.status(case.row).is_answered() { case.row } else { row };
            }
        }
        cases.into_values().collect()
    }

    /// A value for each case with enough tries.
    pub fn sample_of_cases(&self, figure: &Figure, rows: &RowSet, sitting: usize) -> Sample {
        let of_all_tries = || {
            let cases = self.cases(figure, rows, None);
            // Too few may have stopped at a right answer to show the rule, and they must not be left out for it.
            let fewest = cases.iter().filter(|it| it.right != 1).map(|it| it.tries).min().unwrap_or(0);
            let estimate = |Case { row, tries, right }| match figure.statistic {
                Statistic::PassAny(k) if tries < k.into() && fewest >= k.into() => Some((row, 1.0)),
                Statistic::PassAny(k) => Some((row, pass_any(right, tries, k.into())?)),
                Statistic::PassAll(k) => Some((row, pass_all(right, tries, k.into())?)),
                _ => None,
            };
            cases.into_iter().filter_map(estimate).unzip()
        };
        let (rows, values) = self.until_right(figure, rows).unwrap_or_else(of_all_tries);
        Sample { is_of_cases: true, ..Sample::of(RowSet::new(&self.study.table, rows), values, sitting) }
    }

    /// The budget and the tries, where they stopped at a right answer in each run, or else in all together.
    fn stopped(&self, figure: &Figure, rows: &RowSet) -> Option<(usize, Vec<Case>)> {
        rows.cases.as_ref().filter(|cases| cases.count() < rows.len())?;
        let has_runs = figure.of.runs.len() > 1;
        let by_run = self.cases(figure, rows, has_runs.then_some(LabelId::RUN));
        match budget_of_tries(&by_run) {
            Some(budget) => Some((budget, by_run)),
            None => has_runs.then(|| self.stopped_across_runs(figure, rows, by_run))?,
        }
    }

    /// The run that solved a case then came after the others that have it, and all cases agree on that order.
    fn stopped_across_runs(&self, figure: &Figure, rows: &RowSet, by_run: Vec<Case>) -> Option<(usize, Vec<Case>)> {
        /// One later try in so many may be at a solved case by mistake.
        const SLIP_ONE_IN: usize = 20;
        let mut cases = self.cases(figure, rows, None);
        let budget = budget_of_tries(&cases)?;
        let (table, labels) = (&self.study.table, self.labels_of_case());
        let name = |case: &Case| Vec::from_iter(labels.iter().map(|label| table.label(*label, case.row)));
        let places = HashMap::from_iter(cases.iter().map(name).zip(0..));
        let mut parts_of = vec![Vec::new(); cases.len()];
        by_run.iter().for_each(|part| parts_of[places[&name(part)]].push(part));
        // For a run that has a case and another that solved it: those cases, with their tries in the first.
        let mut before = HashMap::<_, Vec<(usize, usize)>>::default();
        for (place, parts) in parts_of.iter().enumerate() {
            let run = |part: &Case| table.label(LabelId::RUN, part.row);
            for solved in parts.iter().filter(|it| it.right > 0) {
                for other in parts.iter().filter(|it| run(it) != run(solved)) {
                    before.entry([run(other), run(solved)]).or_default().push((place, other.tries));
                }
            }
        }
        let mut slips = 0;
        for ([other, solved], own) in &before {
            let is_outvoted = before.get(&[*solved, *other]).is_some_and(|it| (own.len(), solved) < (it.len(), other));
            for (place, tries) in own.iter().filter(|_| is_outvoted) {
                (cases[*place].tries, slips) = (cases[*place].tries.saturating_sub(*tries).max(1), slips + 1);
            }
        }
        (slips <= 1 + (by_run.len() - cases.len()) / SLIP_ONE_IN).then_some((budget, cases))
    }

    /// Whether it is a share right, and each of its runs tried again what the ones before got wrong.
    pub fn retries_in_later_runs(&self, figure: &Figure) -> bool {
        self.is_share_right(figure) && {
            let rows = self.row_set_of(&figure.of, &figure.of.runs);
            let by_run = self.cases(figure, &rows, Some(LabelId::RUN));
            budget_of_tries(&by_run).is_none() && self.stopped_across_runs(figure, &rows, by_run).is_some()
        }
    }

    /// A row and a value for each case, where the tries stopped at a right answer. They then show when that came, and
    /// nothing after it. Hard cases have the most tries, so a mean is that of the first ones.
    pub fn until_right(&self, figure: &Figure, rows: &RowSet) -> Option<(Vec<Row>, Vec<f64>)> {
        let (budget, cases) = self.stopped(figure, rows)?;
        let k = match figure.statistic {
            Statistic::PassAny(k) if usize::from(k) <= budget => usize::from(k),
            Statistic::Mean | Statistic::PassAll(1) => 1,
            _ => return Some(Default::default()),
        };
        let (labels, mut solved) = (self.labels_of_case(), IndexMap::<_, (Row, f64, f64)>::new());
        for Case { row, tries, right } in cases {
            let case = Vec::from_iter(labels.iter().map(|label| self.study.table.label(*label, row)));
            let (_, sum, runs) = solved.entry(case).or_insert((row, 0.0, 0.0));
            (*sum, *runs) = (*sum + f64::from(right > 0 && tries <= k), *runs + 1.0);
        }
        Some(solved.into_values().map(|(row, sum, runs)| (row, sum / runs)).unzip())
    }

    /// A failure adds what it is recorded to have taken, and nothing to the divisor that it is not recorded to have.
    pub fn pairs_per(&self, figure: &Figure, per: MeasureId, rows: &RowSet) -> Option<Vec<[f64; 2]>> {
        let [above, below] = [figure.measure, per].map(|measure| self.study.table.values_of(measure, rows));
        above.iter().find(|value| !value.is_nan())?;
        let mut pairs = Vec::from_iter(above.into_iter().zip(below).map(<[f64; 2]>::from));
        for place in &rows.failed {
            pairs[*place] = pairs[*place].map(|value| if value.is_nan() { 0.0 } else { value });
        }
        Some(pairs)
    }

    /// The sides of a quotient as if neither had tried a cell more often than the other. `None` where neither has.
    pub fn with_even_tries(&self, figure: &Figure, per: MeasureId, sides: &Sides) -> Option<Sides> {
        let samples = sides.samples.each_ref().map(|side| &**side);
        let labels = &self.cells_between(samples).labels;
        let cells = samples.map(|side| self.cases_of(&side.rows, labels));
        let mut weights = cells.each_ref().map(|cells| vec![0.0; cells.count()]);
        for numbers in merged([&cells[0], &cells[1]]).filter_map(|[a, b]| Some([a?, b?])) {
            let sizes = [0, 1].map(|side| cells[side].sizes()[numbers[side]] as f64);
            (0..2).for_each(|side| weights[side][numbers[side]] = sizes[0].min(sizes[1]) / sizes[side]);
        }
        weights.iter().flatten().find(|weight| **weight != 1.0)?;
        let [a, b] = [0, 1].map(|side| {
            let (rows, weight) = (&samples[side].rows, |place: usize| weights[side][cells[side].number_at(place)]);
            let pairs = self.pairs_per(figure, per, rows).unwrap_or_default().into_iter().enumerate();
            let values =
                linearised_ratio(&Vec::from_iter(pairs.map(|(place, pair)| pair.map(|it| it * weight(place)))));
            samples[side].beside(Arc::clone(rows), values.unwrap_or_else(|| vec![f64::INFINITY; rows.len()]))
        });
        Some(Sides::matched(&self.study.table, [&a, &b]))
    }
}

impl Evaluator<'_> {
    /// `None` unless each mode with such a score tried most of its cases more than once.
    pub fn tries(&self, scope: &Scope) -> Option<Tries> {
        let (score, _) = self.study.measures().find(|(_, measure)| measure.is_right_or_wrong())?;
        let usual_tries = |mode| {
            let figure = scope.of_mode(self.study, mode).figure(mode, score, Statistic::Mean);
            let rows = self.sampler.row_set_of(&figure.of, &figure.of.runs);
            if let Some((budget, cases)) = self.sampler.stopped(&figure, &rows) {
                return cases.iter().map(|case| case.tries.min(budget)).max();
            }
            let cases = self.sampler.cases(&figure, &rows, None);
            let mut tries = Vec::from_iter(cases.iter().map(|case| case.tries));
            tries.sort_unstable();
            // One case is no sample of cases.
            tries.get(tries.len().saturating_sub(1) / 2).copied().filter(|_| tries.len() > 1)
        };
        let k = self.modes(scope).into_iter().filter_map(usual_tries).min().filter(|k| *k > 1)?;
        Some(Tries { score, k: k.try_into().unwrap_or(u16::MAX) })
    }

    /// Those that tried each case until it was right: within the one run, or from each of several to the next.
    pub fn modes_that_retry(&self, runs: &[RunId]) -> Vec<Text> {
        let Some((measure, _)) = self.study.measures().find(|(_, it)| it.is_right_or_wrong()) else {
            return Vec::new();
        };
        let retries = |mode: &Text| {
            let figure = Scope::of(runs).of_mode(self.study, *mode).figure(*mode, measure, Statistic::Mean);
            match runs {
                [_] => self.sampler.stopped(&figure, &self.sampler.row_set_of(&figure.of, runs)).is_some(),
                _ => self.sampler.retries_in_later_runs(&figure),
            }
        };
        self.modes(&Scope::of(runs)).into_iter().filter(retries).collect()
    }

    /// The measure and the statistic, where the study has a cost and a right-or-wrong score.
    pub fn cost_of_right_answer(&self) -> Option<(MeasureId, Statistic)> {
        let (score, _) = self.study.measures().find(|(_, measure)| measure.is_right_or_wrong())?;
        let (cost, _) = self.study.measures().find(|(_, measure)| measure.unit == Unit::Usd)?;
        Some((cost, Statistic::Per(score)))
    }

    /// The labels of work in which the tries at one case differ.
    pub fn labels_across_tries(&self, figure: &Figure) -> Vec<LabelId> {
        let (rows, own) = (self.sampler.row_set_of(&figure.of, &figure.of.runs), self.sampler.labels_of_case());
        let count = |labels: &[LabelId]| self.sampler.cases_of(&rows, labels).count();
        let differs = |label: &LabelId| !own.contains(label) && count(&[&own[..], &[*label]].concat()) > count(&own);
        self.labels_of_work().iter().copied().filter(differs).collect()
    }
}
