//! From two samples to a comparison: the like-for-like verdict, and the difference of the pooled figures beside it.

use super::cells::Cells;
use super::comparison::{Comparison, LikeForLike, Obstacle};
use super::design::design;
use super::figure::{Figure, Lack};
use super::sample::Sample;
use super::sampler::Sampler;
use super::sides::Sides;
use super::statistic::Statistic;
use crate::stats::{self, Aggregate, Design, Difference, Lead, Level, Method, Units, Verdict, runs};

#[derive(Clone, Copy)]
pub(super) struct Comparer<'c> {
    pub sampler: &'c Sampler<'c>,
    /// Of either side.
    pub figure: &'c Figure,
    pub method: Method,
    /// Asks what the same values would show under another design.
    pub redesign: fn(Design) -> Design,
}

impl<'c> Comparer<'c> {
    pub fn new(sampler: &'c Sampler<'c>, figure: &'c Figure, level: Level, sides: &Sides) -> Self {
        Self {
            sampler,
            figure,
            method: sampler.method(figure, level, &sides.samples),
            redesign: std::convert::identity,
        }
    }

    pub fn design(&self, sides: [&Sample; 2], is_one_cell: bool) -> Design {
        let between_runs = self.sampler.study.config.between_runs;
        (self.redesign)(design(self.sampler.schedule(sides), sides, self.method, between_runs, is_one_cell))
    }

    /// The mean of a batch stands for many operations, so one will do.
    pub fn fewest_records(&self) -> usize {
        let is_batch_mean = self.method.drifts && self.sampler.study.measure(self.figure.measure).is_batch_mean;
        if is_batch_mean { 1 } else { self.method.aggregate.fewest_records() }
    }

    /// Whether the figure is the one that sums its measure up, and so is compared like for like.
    pub fn is_usual(&self) -> bool {
        let Figure { statistic, measure, .. } = self.figure;
        !statistic.is_of_measure()
            || statistic.is_pass()
            || *statistic == Statistic::usual(self.sampler.study.measure(*measure))
    }

    /// The verdict alone, which is all that a ranking needs. The pooled difference has no interval.
    pub fn verdict(&self, sides: &Sides) -> Comparison {
        let samples = sides.samples.each_ref().map(|side| &**side);
        let has_values = samples.iter().all(|side| !side.values.is_empty());
        let figures = has_values.then(|| samples.map(|side| side.values.figure(self.method)));
        let mut comparison = Comparison {
            verdict: Verdict::InsufficientData,
            difference: figures.map(Difference::unjudged),
            like_for_like: None,
            lack: None,
            obstacle: None,
            sizes: samples.map(|side| side.rows.len()),
            failed: samples.map(|side| side.rows.failed.len()),
            assumes_answers: samples.iter().any(|side| side.rows.assumes_answers()),
            measured: self.sampler.schedule(samples),
            step: self.method.step,
            runs: sides.runs.clone(),
            from_other_times: sides.from_other_times,
            left_out: sides.left_out.clone(),
            pairs: None,
            cases: None,
            split: None,
        };
        let cells = has_values.then(|| self.sampler.cells_between(samples));
        comparison.lack = self.lack(samples, &comparison, cells.as_deref());
        if let Some(cells) = cells.filter(|_| self.is_usual()) {
            comparison.like_for_like = self.like_for_like(sides.samples.each_ref(), &cells);
        }
        match (comparison.lack, &mut comparison.like_for_like) {
            (Some(Lack::NoAnswers), _) => {
                (comparison.verdict, comparison.like_for_like) = (Verdict::Inconclusive, None)
            }
            (Some(_), Some(unfounded)) => unfounded.forget_verdicts(),
            (None, Some(found)) => {
                comparison.obstacle = match () {
                    _ if found.depends() => Some(Obstacle::CasesDisagree),
                    _ => self.is_lost_in_a_run(sides, found).then_some(Obstacle::RunsDisagree),
                };
                comparison.verdict = comparison.obstacle.map_or(found.difference.verdict, |_| Verdict::Inconclusive);
                let needed = self.method.aggregate.fewest_records();
                comparison.lack = (comparison.verdict == Verdict::InsufficientData).then_some(Lack::Records(needed));
            }
            (None, None) if self.is_usual() => {
                (comparison.verdict, comparison.lack) = (Verdict::Inconclusive, Some(Lack::NoAnswers))
            }
            _ => {}
        }
        comparison
    }

    fn lack(&self, samples: [&Sample; 2], comparison: &Comparison, cells: Option<&Cells>) -> Option<Lack> {
        let failures = comparison.difference.map_or([false; 2], |it| it.figures.map(f64::is_infinite));
        // Each run must bound a percentile in the tail by itself.
        let size = |side: &Sample| {
            let sizes = || side.values.runs().map(|run| run.len());
            let by_run = !self.method.aggregate.is_central() && runs::give_figures(sizes());
            sizes().min().filter(|_| by_run).unwrap_or(side.values.len())
        };
        let is_unshared = cells.map_or(comparison.left_out.iter().any(|it| it.records > 0), |it| !it.are_shared);
        let took_turns = self.figure.statistic == Statistic::Throughput && comparison.measured.is_in_rounds();
        let fewest = self.fewest_records();
        [
            samples.iter().find_map(|side| self.sampler.bar(self.figure, side)),
            is_unshared.then_some(Lack::SharedCases),
            took_turns.then_some(Lack::TookTurns),
            (self.method.aggregate == Aggregate::Mean && failures.contains(&true)).then_some(Lack::MeanOfFailures),
            samples.iter().any(|side| size(side) < fewest).then_some(Lack::Records(fewest)),
            (failures == [true; 2]).then_some(Lack::NoAnswers),
        ]
        .into_iter()
        .flatten()
        .next()
    }

    /// Where runs are not the units, a winner over all of them may still be shown to lose one.
    fn is_lost_in_a_run(&self, Sides { samples, .. }: &Sides, found: &LikeForLike) -> bool {
        let (verdict, sittings) = (found.difference.verdict, &samples[0].sittings);
        if !verdict.is_settled()
            || found.design.units.are_runs()
            || sittings.len() < 2
            || *sittings != samples[1].sittings
        {
            return false;
        }
        let strict =
            Self { method: Method { level: self.method.level.shared_among(sittings.len()), ..self.method }, ..*self };
        let [a, b] = samples.each_ref().map(|side| side.values.by_run(self.method));
        let runs = samples[0].values.runs().zip(samples[1].values.runs()).zip(a.iter().zip(&*b));
        let mut against = runs.filter(|(_, (a, b))| Verdict::of_sign(*a - *b) == Some(verdict.mirrored()));
        against.any(|((ours, theirs), _)| {
            let table = &self.sampler.study.table;
            let run = |side: usize, span: &std::ops::Range<usize>| {
                samples[side].keeping(table, |place| span.contains(&place))
            };
            ours.len().min(theirs.len()) >= self.fewest_records()
                && strict.verdict(&Sides::matched(table, [&run(0, &ours), &run(1, &theirs)])).verdict
                    == verdict.mirrored()
        })
    }

    /// The verdict, with the pooled difference, the pairs won, and what stands in the way of a winner.
    pub fn comparison(&self, sides: &Sides) -> Comparison {
        let mut comparison = self.verdict(sides);
        let Some(Difference { figures, .. }) = comparison.difference else { return comparison };
        let samples = sides.samples.each_ref().map(|side| &**side);
        (comparison.pairs, comparison.cases) = self.pairs_and_cases(samples, &comparison);
        match comparison.lack {
            // Two failures differ by 0, which must not pass for "alike".
            Some(Lack::NoAnswers) => comparison.difference = Some(Difference::unbounded(figures)),
            Some(_) => {}
            None => {
                let pooled = self.pooled(sides, comparison.like_for_like.as_ref());
                comparison.difference = Some(self.reconciled(pooled, sides, &comparison));
                if comparison.like_for_like.is_none() {
                    comparison.verdict = comparison.pooled_verdict();
                    comparison.lack =
                        (pooled.verdict == Verdict::InsufficientData).then_some(Lack::Records(self.fewest_records()));
                }
                comparison.obstacle = comparison.obstacle.or_else(|| self.obstacle(sides, &comparison));
            }
        }
        comparison
    }

    fn pooled(&self, sides: &Sides, found: Option<&LikeForLike>) -> Difference {
        let samples = sides.samples.each_ref().map(|side| &**side);
        let labels =
            found.map_or_else(|| self.sampler.cells_between(samples).labels.clone(), |found| found.labels.clone());
        let (values, design) = (samples.map(|side| &side.values), self.design(samples, labels.is_empty()));
        match labels[..] {
            [] if design.units == Units::Rounds => stats::compare_pooled(values, None, design, self.method),
            [] => found.map_or_else(|| stats::compare(values, design, self.method), |found| found.difference),
            _ => self.sampler.with_cells(samples, &labels, |by_cell| {
                stats::compare_pooled(values, Some(by_cell), design, self.method)
            }),
        }
    }

    /// The usual figure names no winner that like for like does not. Another figure may, unless the mix of work differs.
    fn reconciled(&self, pooled: Difference, sides: &Sides, comparison: &Comparison) -> Difference {
        let is_uneven = || {
            let cells = self.sampler.cells_between(sides.samples.each_ref().map(|it| &**it));
            cells.are_partial || !cells.uneven.is_empty()
        };
        let verdict = match &comparison.like_for_like {
            // A side that is the lower in every cell has the lower figure too, however wide the pooled interval is.
            Some(found)
                if found.is_unanimous(comparison.verdict)
                    && Verdict::of_sign(pooled.estimate.value) == Some(comparison.verdict) =>
            {
                return Difference { verdict: comparison.verdict, ..pooled };
            }
            Some(_) => comparison.verdict,
            None if !pooled.verdict.is_settled() => pooled.verdict,
            None if let Statistic::Per(per) = self.figure.statistic => {
                let even = self.sampler.with_even_tries(self.figure, per, sides);
                even.map_or(pooled, |even| self.pooled(&even, None)).verdict
            }
            None if is_uneven() => {
                let statistic = Statistic::usual(self.sampler.study.measure(self.figure.measure));
                let usual = Figure { statistic, ..self.figure.clone() };
                Comparer::new(self.sampler, &usual, self.method.level, sides).verdict(sides).verdict
            }
            None => pooled.verdict,
        };
        match pooled.verdict {
            own if own == verdict || !own.is_settled() => pooled,
            // An uneven mix explains why the pooled figures lean the other way.
            _ if verdict.is_settled() && comparison.like_for_like.is_some() && is_uneven() => {
                Difference { verdict, ..pooled.undecided() }
            }
            _ => pooled.undecided(),
        }
    }

    /// What about the design takes a winner away, if anything does.
    fn obstacle(&self, sides: &Sides, comparison: &Comparison) -> Option<Obstacle> {
        let found = comparison.like_for_like.as_ref().filter(|_| comparison.verdict == Verdict::Inconclusive)?;
        let has_winner = |redesign| Self { redesign, ..*self }.verdict(sides).verdict.is_settled();
        match found.design.units {
            units if !units.are_blocks() => None,
            Units::PairedBlocks if has_winner(|design| design.units.into()) => Some(Obstacle::FixedOrder),
            Units::Blocks if has_winner(|design| design.units.into()) => Some(Obstacle::SittingGap),
            _ => has_winner(|_| Units::Interleaved.into()).then_some(Obstacle::Drift),
        }
    }

    /// The pairs of runs or records that each side won, and the cases.
    fn pairs_and_cases(&self, sides: [&Sample; 2], comparison: &Comparison) -> (Option<Lead>, Option<Lead>) {
        if let Statistic::Per(_) = self.figure.statistic {
            // Only the total has a meaning.
            return (None, None);
        }
        let (values @ [a, b], Method { aggregate, rule, .. }) = (sides.map(|side| &side.values), self.method);
        let cases = a.by_case(aggregate, rule).zip(b.by_case(aggregate, rule)).map(|(a, b)| Lead::count(&a, &b));
        if self.design(sides, true).units == Units::PairedRuns {
            return (Some(Lead::count(&a.by_run(self.method), &b.by_run(self.method))), cases);
        }
        // The rounds that each side won are counted even where their order plays no part in the verdict.
        let partners =
            stats::partners(values, comparison.measured.is_in_rounds(), Method { drifts: true, ..self.method });
        (partners.map(|partners| Lead::count(a, &partners)), cases)
    }
}
