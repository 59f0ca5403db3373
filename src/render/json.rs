//! `summary.json`, and the `--json` of `compare` and `check`. Scripts rely on these names.

use rust_decimal::Decimal;
use serde_json::{Value, json};

use super::{GENERATOR, prose};
use crate::analysis::{
    Cell, Code, Comparison, Finding, Gap, Lack, Latency, LeftOut, Question, RunSummary, Spend, Summary, Verification,
};
use crate::claims::{Judged, Review};
use crate::stats::{Estimate, Rate};
use crate::study::stored::escape_controls;

const SCHEMA_VERSION: u32 = 1;

/// Control characters are escaped, the C1 ones too, so that the text is safe to print.
fn pretty(value: &Value) -> String {
    format!("{value:#}").lines().map(|line| escape_controls(line.to_owned()) + "\n").collect()
}

fn each<T>(items: impl IntoIterator<Item = T>, write: impl FnMut(T) -> Value) -> Value {
    Value::Array(items.into_iter().map(write).collect())
}

pub fn summary(summary: &Summary, claims: &[Judged]) -> String {
    pretty(&json!({
        "schema_version": SCHEMA_VERSION,
        "generator": GENERATOR,
        "title": summary.title,
        "simulated": summary.is_simulated(),
        "quantile": summary.rule,
        "tolerance": summary.tolerance,
        "config_sha256": summary.config_sha256,
        "runs": each(&summary.runs, run),
        "findings": each(&summary.findings, finding),
        "claims": each(claims, claim),
        "inputs": each(&summary.inputs, |input| {
            json!({"path": input.path, "sha256": input.sha256, "format": input.format, "records": input.records})
        }),
    }))
}

pub fn compare(summary: &Summary, questions: &[Question]) -> String {
    let of_run = |question: &Question, (run, compared): &(&RunSummary, &Comparison)| {
        json!({
            "name": run.name,
            "environment": run.environment,
            "simulated": run.simulated,
            "comparisons": each(compared.gaps(), |gap| comparison(compared, gap)),
            "as_recorded_p50_difference": question.as_recorded(run),
            "needed": compared.plan,
            "verification": run.verification.as_ref().map(verification),
        })
    };
    let runs = questions.iter().flat_map(|question| question.runs.iter().map(move |run| of_run(question, run)));
    let is_of_a_run = |finding: &&Finding| {
        let mut runs = questions.iter().flat_map(Question::summaries);
        (finding.code == Code::SkippedInput && finding.run.is_none())
            || runs.any(|run| finding.run.as_ref() == Some(&run.name))
    };
    pretty(&json!({
        "schema_version": SCHEMA_VERSION,
        "a": questions.first().map(|question| question.a),
        "b": questions.first().map(|question| question.b),
        "effect": summary.effect,
        "runs": runs.collect::<Value>(),
        "findings": each(summary.findings.iter().filter(is_of_a_run), finding),
        "conclusions": each(questions, |question| {
            json!({
                "environment": question.environment,
                "verdict": question.verdict(),
                "sentence": prose::verdict::publishable(question),
            })
        }),
    }))
}

pub fn check(summary: &Summary, claims: &[Judged], writeups: &[(String, Review)], status: u8) -> String {
    pretty(&json!({
        "schema_version": SCHEMA_VERSION,
        "status": status,
        "simulated": summary.is_simulated(),
        "claims": each(claims, claim),
        "writeups": each(writeups, |(file, review)| json!({
            "file": file,
            "markers": review.markers,
            "stale": each(&review.stale, |stale| json!({"line": stale.line, "message": stale.message})),
            "changed_claims": each(&review.changed_claims, |(line, claim)| json!({
                "line": line,
                "id": claim.id,
                "verdict": claim.verdict,
            })),
        })),
        "findings": each(&summary.findings, finding),
    }))
}

fn run(run: &RunSummary) -> Value {
    let spend =
        |spend: Option<Spend>| spend.map(|spend| json!({"records": spend.records, "total": spend.total.normalize()}));
    let mean = |mean: Option<Decimal>| mean.map(|mean| mean.round_dp(12).normalize());
    let comparisons = run.comparisons.iter().flat_map(|compared| compared.gaps().map(|gap| comparison(compared, gap)));
    json!({
        "name": run.name,
        "environment": run.environment,
        "phase": run.phase,
        "simulated": run.simulated,
        "records": run.records,
        "cells": each(&run.cells, cell),
        "comparisons": comparisons.collect::<Value>(),
        "verification": run.verification.as_ref().map(verification),
        "faults": each(&run.faults, |it| json!({
            "fault": it.fault,
            "mode": it.mode,
            "response": it.response,
            "records": it.records,
        })),
        "failures": each(&run.failures, |it| json!({
            "mode": it.mode,
            "class": it.class,
            "leg": it.leg,
            "kind": it.kind,
            "count": it.count,
        })),
        "legs": each(&run.legs, |it| {
            json!({
                "mode": it.mode,
                "n": it.records,
                "mcp": it.mcp.map(estimate),
                "a2a": it.a2a.map(estimate),
                "overhead": it.overhead.map(estimate),
            })
        }),
        "usage": each(&run.usage.modes, |it| json!({
            "mode": it.mode,
            "input_tokens": spend(it.input_tokens),
            "output_tokens": spend(it.output_tokens),
            "cost_usd": spend(it.cost_usd),
        })),
        "verification_extra": each(&run.usage.extras, |it| json!({
            "over": it.over,
            "input_tokens": mean(it.input_tokens),
            "output_tokens": mean(it.output_tokens),
            "cost_usd": mean(it.cost_usd),
        })),
    })
}

fn cell(cell: &Cell) -> Value {
    let counts = &cell.counts;
    let latency = |latency: Latency| {
        json!({
            "n": latency.n,
            "p50": estimate(latency.p50.estimate),
            "p95": estimate(latency.p95.estimate),
        })
    };
    json!({
        "mode": cell.mode,
        "class": cell.class,
        "records": counts.records,
        "success": rate(counts.success),
        "answered": rate(counts.answered),
        "agreement": counts.agreement.map(|it| json!({
            "agreed": it.agreed,
            "compared": it.compared,
            "unverified": it.unverified,
        })),
        "agreeing_records": counts.agreement.and_then(|agreement| agreement.records).map(rate),
        "latency": cell.latency.map(latency),
        "latency_answered": cell.latency_answered.map(latency),
        "fixtures_only": counts.fixtures_only,
        "fixtures_left_out": cell.fixtures_left_out,
    })
}

/// Rounded, since its last digits would differ with the system's mathematics library.
fn portable(share: f64) -> f64 {
    (share * 1e10).round() / 1e10
}

fn rate(rate: Rate) -> Value {
    json!({"k": rate.k, "n": rate.n, "lo": portable(rate.lo), "hi": portable(rate.hi)})
}

/// JSON has no infinity, so an infinite part is `null` with a flag beside it.
fn estimate(estimate: Estimate) -> Value {
    let mut written = json!({"value": estimate.value, "lo": estimate.lo, "hi": estimate.hi});
    for (flag, part) in
        [("no_answer", Some(estimate.value)), ("lo_no_answer", estimate.lo), ("hi_no_answer", estimate.hi)]
    {
        if part.is_some_and(f64::is_infinite) {
            written[flag] = true.into();
        }
    }
    written
}

fn gap(gap: &Gap) -> Value {
    let relative = gap.relative().map(|it| Estimate { lo: it.lo.map(portable), hi: it.hi.map(portable), ..it });
    json!({
        "stat": gap.percentile,
        "difference": gap.estimate().map_or(json!({"value": null, "lo": null, "hi": null}), estimate),
        "relative": relative.map(estimate),
        "verdict": gap.verdict(),
        "records_for_a_verdict": if let Some(Lack::Records(needed)) = gap.lack { Some(needed) } else { None },
    })
}

fn comparison(compared: &Comparison, at: &Gap) -> Value {
    /// The cases that are named. Their records are all counted.
    const MOST_CASES: usize = 100;
    let left_out =
        |side: &LeftOut| json!({"records": side.records, "cases": side.cases[..side.cases.len().min(MOST_CASES)]});
    let mut written = json!({"a": compared.a, "b": compared.b, "stat": at.percentile, "pairs": compared.pairs()});
    let rest = json!({
        "n": {"a": compared.sizes[0], "b": compared.sizes[1]},
        "won": compared.wins.map(|wins| json!({"a": wins.a, "b": wins.b})),
        "left_out": {"a": left_out(&compared.left_out[0]), "b": left_out(&compared.left_out[1])},
    });
    for (key, value) in [gap(at), rest].iter().filter_map(Value::as_object).flatten() {
        written[key] = value.clone();
    }
    written
}

fn verification(verification: &Verification) -> Value {
    let disagreements = verification.disagreements;
    json!({
        "against_sum": verification.against_sum.as_ref().map(gap),
        "against_max": verification.against_max.as_ref().map(gap),
        "disagreements": {
            "injected_and_caught": disagreements.injected_and_caught,
            "injected_and_missed": disagreements.injected_and_missed,
            "unprovoked": disagreements.unprovoked,
        },
        "closeness": verification.closeness.as_ref().map(|closeness| json!({
            "quotes": closeness.quotes,
            "median": closeness.median.map(|it| it.normalize()),
            "largest": closeness.largest.map(|it| it.normalize()),
            "by_tolerance": each(&closeness.agreed_within, |(tolerance, agreed)| json!({
                "tolerance": tolerance.normalize(),
                "agreed": agreed,
            })),
        })),
    })
}

fn finding(finding: &Finding) -> Value {
    json!({
        "code": finding.code,
        "run": finding.run,
        "message": finding.message,
        "modes": finding.modes,
        "records": finding.records,
        "first_records": each(&finding.places, |(file, line)| format!("{file}:{line}").into()),
    })
}

fn claim(claim: &Judged) -> Value {
    json!({
        "id": claim.id,
        "verdict": claim.verdict,
        "expect": claim.expected,
        "says": claim.says,
        "test": claim.test,
        "runs": each(&claim.runs, |run| json!({"run": run.run, "verdict": run.verdict, "evidence": run.evidence})),
    })
}
