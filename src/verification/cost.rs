//! What verification costs in time, tokens and money, and where a record's time goes.

use rayon::prelude::*;
use rust_decimal::Decimal;

use super::ledger::Ledger;
use super::legs::{A2A_ONLY, Leg, MCP_ONLY, VERIFIED};
use crate::analysis::{Comparison, Evaluator, Sample, Scope, Spend, Statistic};
use crate::stats::{self, Aggregate, Estimate, Level, Method, Percentile, Series};
use crate::study::{Class, MeasureId, ModeRecords, Row, RunId, Text};

/// The p50 of `verified` against that of the other two modes together, case by case.
pub struct TimeCost {
    /// Calling one and then the other.
    pub against_sum: Comparison,
    /// The slower of the two, which is the best that running both at once can do.
    pub against_max: Comparison,
}

/// What a record of `verified` takes beyond one of `over`, on average over the cases that both have.
pub struct Surcharge {
    pub over: Text,
    /// Input tokens, output tokens and US dollars.
    pub amounts: [Option<Decimal>; 3],
}

/// Medians over the normal records with a full answer.
pub struct LegTimes {
    pub mode: Text,
    pub records: usize,
    /// The MCP leg, the A2A leg, and the record's time less that of its slower leg.
    pub medians: [Option<Estimate>; 3],
}

impl Ledger<'_> {
    fn verified(&self, run: RunId) -> Option<&ModeRecords> {
        self.records(run, VERIFIED).filter(|records| records.verifies)
    }

    fn pairs_by_case(&self, rows: &[Row]) -> bool {
        let table = &self.study.table;
        rows.iter().any(|row| table.case(*row).is_some()) && table.traits_of(rows).iter().any(|it| it.cases_pair)
    }

    /// The places of the nth record of a case in `a`, and of the nth in `b`.
    fn matched(&self, a: &[Row], b: &[Row]) -> Vec<(usize, usize)> {
        let case = |row: &Row| self.study.table.case(*row);
        if a.iter().map(case).eq(b.iter().map(case)) {
            return (0..a.len()).zip(0..).collect();
        }
        let mut waiting = foldhash::HashMap::<Option<Text>, Vec<usize>>::default();
        b.iter().enumerate().rev().for_each(|(place, row)| waiting.entry(case(row)).or_default().push(place));
        a.iter().enumerate().filter_map(|(place, row)| Some((place, waiting.get_mut(&case(row))?.pop()?))).collect()
    }

    pub(super) fn time_cost(&self, evaluator: &Evaluator, run: RunId) -> Option<TimeCost> {
        let sample = |records: Option<&ModeRecords>| {
            let sample =
                evaluator.sample(&Scope::of(&[run]).figure(records?.mode, MeasureId::ELAPSED, Statistic::P50), run);
            self.pairs_by_case(&sample.rows).then_some(sample)
        };
        let verified = sample(self.verified(run))?;
        let (mcp, a2a) = (sample(self.records(run, MCP_ONLY))?, sample(self.records(run, A2A_ONLY))?);
        let pairs = self.matched(&a2a.rows, &mcp.rows);
        // One row stands for both. If either is a fixture it must be that one, so that no verdict rests on it.
        let row = |(of_a2a, of_mcp): &(usize, usize)| {
            if self.study.table.status(mcp.rows[*of_mcp]).is_fixture() { mcp.rows[*of_mcp] } else { a2a.rows[*of_a2a] }
        };
        let against = |blend: fn(f64, f64) -> f64| {
            let values = pairs.iter().map(|(of_a2a, of_mcp)| blend(a2a.values[*of_a2a], mcp.values[*of_mcp])).collect();
            let both = Sample { rows: pairs.iter().map(row).collect(), values };
            evaluator.judge_values([&verified, &both], Percentile::P50).filter(|it| it.difference.is_some())
        };
        let (against_sum, against_max) = rayon::join(|| against(|a, b| a + b), || against(f64::max));
        Some(TimeCost { against_sum: against_sum?, against_max: against_max? })
    }

    pub(super) fn time_costs(&self, evaluator: &Evaluator, runs: &[RunId]) -> Vec<(RunId, TimeCost)> {
        runs.par_iter()
            .with_min_len(runs.len() / 64 + 1)
            .filter_map(|run| Some((*run, self.time_cost(evaluator, *run)?)))
            .collect()
    }

    pub(super) fn surcharges(&self, run: RunId) -> Vec<Surcharge> {
        let surcharge = |other: &str| {
            let sides = [self.verified(run)?, self.records(run, other)?];
            let amounts = self.spent.map(|measure| self.difference_of_means(sides, measure?));
            amounts.iter().any(Option::is_some).then_some(Surcharge { over: sides[1].mode, amounts })
        };
        [MCP_ONLY, A2A_ONLY].into_iter().filter_map(surcharge).collect()
    }

    fn difference_of_means(&self, sides: [&ModeRecords; 2], measure: MeasureId) -> Option<Decimal> {
        let holds_it = |row: &Row| self.study.table.value(measure, *row).is_some();
        let [mut a, mut b] = sides.map(|it| Vec::from_iter(it.rows(Class::Normal).iter().copied().filter(holds_it)));
        if self.pairs_by_case(&a) && self.pairs_by_case(&b) {
            (a, b) = self.matched(&a, &b).into_iter().map(|(of_a, of_b)| (a[of_a], b[of_b])).unzip();
        }
        Spend::of(self.study, &a, measure)?.mean().checked_sub(Spend::of(self.study, &b, measure)?.mean())
    }

    pub(super) fn times_by_leg(&self, run: RunId) -> Vec<LegTimes> {
        if self.leg_times == [None; 2] {
            return Vec::new();
        }
        self.study.runs[run].modes.iter().filter_map(|records| self.times_of_mode(records)).collect()
    }

    fn times_of_mode(&self, records: &ModeRecords) -> Option<LegTimes> {
        let (table, mode) = (&self.study.table, self.study.raw(records.mode));
        let time = |leg: Leg, row: Row| table.value(self.leg_times[leg as usize]?, row);
        let is_timed = |row: &Row| {
            let status = table.status(*row);
            status.annex.is_some() && status.is_full_answer() && Leg::ALL.iter().any(|leg| time(*leg, *row).is_some())
        };
        let rows = Vec::from_iter(records.rows(Class::Normal).iter().copied().filter(is_timed));
        // Without the time of a leg that the mode used, the slower one is not known.
        let overhead = |row: Row| {
            let [mcp, a2a] =
                [Leg::Mcp, Leg::A2a].map(|leg| if leg.is_used_by(mode) { time(leg, row) } else { Some(0.0) });
            Some((table.value(MeasureId::ELAPSED, row)? - mcp?.max(a2a?)).max(0.0))
        };
        let median = |time: &dyn Fn(Row) -> Option<f64>| {
            let values = Vec::from_iter(rows.iter().filter_map(|row| time(*row)));
            let (aggregate, rule) = (Aggregate::Percentile(Percentile::P50), self.study.config.quantile);
            let method = Method { aggregate, rule, level: Level::STANDARD, step: stats::recorded_step(&[&values]) };
            Some(stats::estimate(Series { values: &values, cases: None }, method)?.estimate)
        };
        let medians = [median(&|row| time(Leg::Mcp, row)), median(&|row| time(Leg::A2a, row)), median(&overhead)];
        (!rows.is_empty()).then_some(LegTimes { mode: records.mode, records: rows.len(), medians })
    }
}
