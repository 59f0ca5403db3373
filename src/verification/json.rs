//! This folder's keys in `summary.json` and `compare --json`.

use rust_decimal::Decimal;
use serde_json::{Value, json};

use super::ledger::Ledger;
use crate::analysis::{Evaluator, Statistic};
use crate::render::json::{each, estimate, gap, joined};
use crate::study::{Measure, RunId};

impl Ledger<'_> {
    /// What a run of `summary.json` holds besides its figures.
    pub fn summary_keys(&self, evaluator: &Evaluator, run: RunId) -> Value {
        let study = self.study;
        let rest = json!({
            "faults": each(self.fault_responses(run), |it| json!({
                "fault": study.publishable(&it.fault),
                "mode": study.shown(it.mode),
                "response": it.response,
                "records": it.records,
            })),
            "failures": each(self.failure_counts(run), |it| json!({
                "mode": study.shown(it.mode),
                "class": it.class,
                "leg": it.leg.map(|leg| study.publishable(&leg)),
                "kind": it.kind,
                "count": it.count,
            })),
            "legs": each(self.times_by_leg(run), |it| {
                let [mcp, a2a, overhead] = it.medians.map(|median| median.map(estimate));
                json!({"mode": study.shown(it.mode), "n": it.records, "mcp": mcp, "a2a": a2a, "overhead": overhead})
            }),
            "verification_extra": each(self.surcharges(run), |it| {
                let [input, output, cost] = it.amounts.map(|mean| mean.map(|mean| mean.round_dp(12).normalize()));
                json!({"over": study.shown(it.over), "input_tokens": input, "output_tokens": output, "cost_usd": cost})
            }),
        });
        joined(self.compare_keys(evaluator, run), rest)
    }

    /// `verification` is null for a run in which no mode compares quotes.
    pub fn compare_keys(&self, evaluator: &Evaluator, run: RunId) -> Value {
        json!({"verification": self.verifying(run).next().map(|_| self.verification(evaluator, run))})
    }

    fn verification(&self, evaluator: &Evaluator, run: RunId) -> Value {
        let (cost, disagreements) = (self.time_cost(evaluator, run), self.disagreements(run));
        let written = |comparison| gap(&Measure::ELAPSED, Statistic::P50, comparison);
        let plain = |decimal: Option<Decimal>| decimal.map(|it| it.normalize());
        json!({
            "against_sum": cost.as_ref().map(|cost| written(&cost.against_sum)),
            "against_max": cost.as_ref().map(|cost| written(&cost.against_max)),
            "disagreements": {
                "injected_and_caught": disagreements.injected_and_caught,
                "injected_and_missed": disagreements.injected_and_missed,
                "unprovoked": disagreements.unprovoked,
            },
            "closeness": self.closeness(run).map(|closeness| json!({
                "quotes": closeness.quotes,
                "median": plain(closeness.median),
                "largest": plain(closeness.largest),
                "by_tolerance": each(closeness.agreed_within, |(tolerance, agreed)| {
                    json!({"tolerance": tolerance.normalize(), "agreed": agreed})
                }),
            })),
        })
    }
}
