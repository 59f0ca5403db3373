//! How the modes of one environment stand: what a page and the terminal open with.

use indexmap::IndexSet;
use rayon::prelude::*;

use super::versions::Versions;
use super::view::View;
use crate::analysis::{Comparison, Contrast, Place, Ranking, Scope, SplitCause, Statistic};
use crate::stats::{Level, Verdict, finite_extremes};
use crate::study::{Direction, LabelId, MeasureId, RunId, Text, Unit};

/// The environments that a page or a screen has room for.
pub const MOST_ENVIRONMENTS: usize = 6;
/// The measures that stand beside the main one in a ranking.
const MOST_OTHER_MEASURES: usize = 4;
/// The best modes, among which unlike work is looked for.
const MOST_SEARCHED: usize = 24;
const FEWEST_IN_SUITE: usize = 5;

pub struct Standing {
    pub environment: Option<Text>,
    pub scope: Scope,
    pub measure: MeasureId,
    pub ranking: Ranking,
    /// The labels whose groups are shown apart.
    pub labels: Vec<LabelId>,
    /// Figures over all groups would mislead, so only those of the groups are shown.
    pub is_unlike: bool,
    /// The other measures that a reader would choose a mode by.
    pub others: Vec<MeasureId>,
    /// Where its two runs are no repeats of each other.
    pub versions: Option<Versions>,
    /// The best two are compared over cells of very unlike work, each of which was measured in its own right.
    pub is_suite: bool,
}

impl Standing {
    /// The environment with the most records comes first, and those without a verdict come last.
    pub fn of_study(view: &View) -> Vec<Self> {
        let mut environments = view.study.environments();
        let records = |runs: &[RunId]| runs.iter().map(|run| view.study.runs[*run].records()).sum::<usize>();
        environments.sort_by_cached_key(|(_, runs)| std::cmp::Reverse(records(runs)));
        let of_runs = |(_, runs): (_, Vec<RunId>)| Self::new(view, Scope::of(&runs), view.study.main_measure());
        let mut standings: Vec<Self> = environments.into_iter().take(MOST_ENVIRONMENTS).map(of_runs).collect();
        standings.sort_by_key(|standing| !standing.has_verdicts());
        standings
    }

    /// The scope has at least one run.
    pub fn new(view: &View, scope: Scope, measure: MeasureId) -> Self {
        let ranking = view.evaluator.ranking(&scope, measure);
        let against_first = |place: &Place| {
            let of = |mode| scope.of_mode(view.study, mode).figure(mode, measure, ranking.statistic);
            view.evaluator.comparison(&Contrast {
                a: of(place.mode),
                b: of(ranking.places[0].mode),
                level: Level::STANDARD,
            })
        };
        let comparisons: Vec<_> = ranking.places.par_iter().take(MOST_SEARCHED).skip(1).map(against_first).collect();
        let splits = Vec::from_iter(comparisons.iter().filter_map(|it| Some((it.split.as_ref()?, it.depends()))));
        let mut labels: IndexSet<LabelId> = view.evaluator.grouping(&scope.runs).iter().copied().collect();
        labels.extend(splits.iter().flat_map(|(split, _)| &split.labels));
        labels.retain(|label| scope.conditions.iter().all(|fixed| fixed.label != *label || fixed.is_negated));
        // Two runs that differ are shown side by side already.
        let versions = Versions::of(view, &scope, measure);
        labels.retain(|label| *label != LabelId::PHASE || versions.is_none());
        let misleads = ranking.places.len() < 2
            || labels.contains(&LabelId::PHASE)
            || splits.iter().any(|(it, depends)| *depends || it.cause == SplitCause::MixDiffers);
        Self {
            environment: view.study.runs[scope.runs[0]].environment,
            is_unlike: misleads && !labels.is_empty(),
            labels: labels.into_iter().collect(),
            others: other_measures(view, &scope, &ranking, measure),
            versions,
            is_suite: comparisons.first().is_some_and(|top| is_suite(view, &scope, &ranking, measure, top)),
            scope,
            measure,
            ranking,
        }
    }

    /// Whether its modes are rivals, and not the benchmarks of two versions.
    pub fn is_race(&self) -> bool {
        self.versions.as_ref().is_none_or(|versions| !versions.are_benchmarks)
    }

    pub fn has_verdicts(&self) -> bool {
        let mut comparisons = self.ranking.places.iter().filter_map(|place| place.against_best.as_ref());
        comparisons.any(|comparison| comparison.verdict != Verdict::InsufficientData)
    }

    /// Best first.
    pub fn modes(&self) -> impl ExactSizeIterator<Item = Text> + Clone {
        self.ranking.places.iter().map(|place| place.mode)
    }

    /// The labels that no table may pool.
    pub fn apart(&self) -> &[LabelId] {
        if self.is_unlike { &self.labels } else { &[] }
    }

    pub fn contrast(&self, a: Text, b: Text) -> Contrast {
        self.scope.contrast(a, b, self.measure, self.ranking.statistic)
    }

    /// "Hosted runs". Empty where the study names no environment.
    pub fn title(&self, view: &View) -> String {
        view.environment_title(self.environment)
    }
}

/// Those that the best modes all have: scores, then times and speeds, then costs.
fn other_measures(view: &View, scope: &Scope, ranking: &Ranking, main: MeasureId) -> Vec<MeasureId> {
    const MOST_TRIED: usize = 40;
    let best = || ranking.places.iter().take(MOST_OTHER_MEASURES);
    let is_held = |id: MeasureId| best().all(|place| view.usual_figure(scope, place.mode, id).is_some());
    let directed = view.study.measures().filter(|(id, it)| *id != main && it.better != Direction::Unknown);
    let mut others: Vec<_> = directed.take(MOST_TRIED).filter(|(id, _)| is_held(*id)).collect();
    others.sort_by_key(|(_, measure)| match measure.unit {
        Unit::Flag | Unit::Number if measure.better == Direction::Higher => 0,
        Unit::Time => 1,
        Unit::PerSecond => 2,
        Unit::Usd => 3,
        _ => 4,
    });
    // One of each unit first, so that five scores do not crowd out the cost.
    let is_first = |place: &usize| others[..*place].last().is_none_or(|it| it.1.unit != others[*place].1.unit);
    let (first, rest): (Vec<usize>, Vec<usize>) = (0..others.len()).partition(is_first);
    let mut chosen: Vec<usize> = first.into_iter().chain(rest).take(MOST_OTHER_MEASURES).collect();
    chosen.sort_unstable();
    chosen.into_iter().map(|place| others[place].0).collect()
}

fn is_suite(view: &View, scope: &Scope, ranking: &Ranking, measure: MeasureId, top: &Comparison) -> bool {
    let Some(found) = top.over_cells().filter(|found| found.won.of >= FEWEST_IN_SUITE) else { return false };
    let spans_widely = |factor: f64| {
        let contrast = scope.contrast(ranking.places[0].mode, ranking.places[1].mode, measure, ranking.statistic);
        let figures =
            Vec::from_iter(view.evaluator.cell_figures(&contrast, &found.labels).iter().map(|(_, [a, _])| *a));
        finite_extremes(&figures).is_some_and(|[least, most]| most >= factor * least)
    };
    // Cases with few repeats also spread by chance, and single tries may do so without any limit.
    let are_unlike = || match top.sizes[0] / found.won.of {
        _ if view.study.measure(measure).is_batch_mean => true,
        ..2 => false,
        2..5 => spans_widely(10.0),
        _ => spans_widely(3.0),
    };
    ranking.statistic == Statistic::P50 && (!found.labels.contains(&LabelId::CASE) || are_unlike())
}

/// The pairs that a report compares, the one whose figures come closest first.
pub fn closest_pairs(view: &View, scope: &Scope, measure: MeasureId) -> Vec<(Text, Text)> {
    let value = |mode| Some(view.usual_figure(&scope.of_mode(view.study, mode), mode, measure)?.estimate.value);
    let distance = |(a, b): (Text, Text)| {
        let (x, y) = (value(a)?, value(b)?);
        // Two figures that are both 0, or both infinite, have no ratio.
        let share = Some((x - y).abs() / x.abs().max(y.abs())).filter(|share| !share.is_nan());
        Some((share.unwrap_or(if x == 0.0 { 0.0 } else { f64::INFINITY }), (a, b)))
    };
    let mut pairs: Vec<_> = view.evaluator.pairs(&scope.runs).into_iter().filter_map(distance).collect();
    pairs.sort_by(|x, y| x.0.total_cmp(&y.0));
    pairs.into_iter().map(|(_, pair)| pair).collect()
}
