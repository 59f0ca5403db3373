//! What a sceptic asks of a verdict: how it moves, whether it repeats, what confounds it, and what would settle it.

use super::{findings, per_run};
use crate::analysis::{Question, RunSummary, Subject};
use crate::phrase::{count, counted, list, list_if_any, of};
use crate::render::document::Item;
use crate::render::figures::{Times, verdict_words};
use crate::render::view::View;
use crate::stats::Verdict;

/// A page points to its findings, and the terminal spells them out.
pub fn points(view: &View, question: &Question, spells_out: bool) -> Vec<Item> {
    let confounds = Some(confounds(view, question, spells_out));
    [as_recorded(question), left_out(question), repeats(question), confounds, plan(view, question)]
        .into_iter()
        .flatten()
        .collect()
}

fn as_recorded(question: &Question) -> Option<Item> {
    let times = Times::of_medians(question);
    let moves = per_run(question, |run, comparison| {
        let normal =
            comparison.p50.estimate().filter(|it| it.value.is_finite() && !comparison.p50.neither_answers())?;
        let [from, to] = [question.as_recorded(run)?, normal.value].map(|time| times.difference(normal, time));
        (from != to).then(|| format!("from {from} to {to} {}", times.symbol()))
    })?;
    Some(Item::new(
        "As recorded",
        format!("From all records as recorded to the normal ones that are compared, the p50 difference moves {moves}."),
    ))
}

fn left_out(question: &Question) -> Option<Item> {
    let said = per_run(question, |_, comparison| {
        let sides = comparison.left_out.iter().zip([(question.a, question.b), (question.b, question.a)]);
        let sides = sides.filter(|(left_out, _)| left_out.records > 0).map(|(left_out, (mode, other))| {
            let why = if left_out.cases.is_empty() {
                "surplus repeats".to_owned()
            } else {
                format!("{other} lacks {}", list(&left_out.cases, 5))
            };
            format!("{} of {mode} ({why})", counted(left_out.records, "record"))
        });
        list_if_any(sides, 2)
    })?;
    Some(Item::new("Left out", format!("Only shared cases are compared, which leaves out {said}.")))
}

fn repeats(question: &Question) -> Option<Item> {
    let judged = question.judged()?;
    let text = if judged.runs.len() == 1 {
        "There is one run to judge by, so nothing shows whether this repeats. An interval speaks of \
         these cases in this sitting."
            .to_owned()
    } else {
        let verdicts = tally(judged.runs.iter().map(|(_, comparison)| comparison.p50.verdict()).collect());
        let sign = if judged.changes_sign() { "changes sign between runs" } else { "keeps its sign in every run" };
        format!("The p50 verdict is {verdicts}, and the difference {sign}.")
    };
    Some(Item::new("Across runs", text))
}

fn confounds(view: &View, question: &Question, spells_out: bool) -> Item {
    let modes = [question.a, question.b];
    let mut found: Vec<_> =
        question.summaries().flat_map(|run| view.findings_on(run, &modes, Subject::Comparison)).collect();
    found.sort_by_key(|finding| finding.code);
    let meanings: indexmap::IndexSet<&str> = found.iter().map(|finding| findings::meaning(finding.code)).collect();
    match () {
        _ if found.is_empty() && question.runs.iter().all(|(_, comparison)| comparison.has_start_times) => {
            Item::new("Confounds", "The records show none.")
        }
        _ if found.is_empty() => {
            Item::new("Confounds", "The records have no start times, so the order of the modes is not known.")
        }
        _ if spells_out => Item { details: findings::said_once(view, found), ..Item::new("Confounds", "") },
        _ => {
            let notes = view.notes(question.summaries(), &modes, Subject::Comparison);
            Item { notes, ..Item::new("Confounds", Vec::from_iter(meanings).join(" ")) }
        }
    }
}

fn plan(view: &View, question: &Question) -> Option<Item> {
    let plans: Vec<_> =
        question.runs.iter().filter_map(|(_, comparison)| Some((comparison.plan?, comparison.paired))).collect();
    let effect = format!("{}%", (view.summary.effect * 1e6).round() / 1e4);
    let Some((_, paired)) = plans.first() else {
        return Some(Item::new(
            "To settle it",
            format!("These records cannot say how many would settle a {effect} difference."),
        ));
    };
    let needed = per_run(question, |_, comparison| comparison.plan.map(|plan| count(two_digits(plan.records))))?;
    let (unit, basis) = (
        if *paired { "pairs" } else { "records a side" },
        if question.runs.len() > 1 { ", going by the spread in each run," } else { "" },
    );
    let rough = if plans.iter().any(|(plan, _)| plan.rough) {
        " That is rough: a run of under 72 shows its spread poorly."
    } else {
        ""
    };
    let text = format!(
        "To find a true {effect} difference in the p50 four times in five, the {unit} needed{basis} \
         are about {needed}.{rough}"
    );
    Some(Item::new("To settle it", text))
}

/// How `verified` does against the other two modes together.
pub fn verification<'r>(runs: impl Iterator<Item = &'r RunSummary>) -> Option<String> {
    let gaps = runs.filter_map(|run| run.verification.as_ref()).filter_map(|it| it.against_sum.zip(it.against_max));
    let (sum, max): (Vec<Verdict>, Vec<Verdict>) = gaps.map(|(sum, max)| (sum.verdict(), max.verdict())).unzip();
    sum.iter().find(|verdict| **verdict != Verdict::InsufficientData)?;
    Some(format!(
        "Against the sum of the other two modes, verified is {}. Against their maximum it is {}.",
        tally(sum),
        tally(max)
    ))
}

/// "faster in 2 of 3 runs and inconclusive in 1 of 3 runs", or just the verdict of a single run.
fn tally(verdicts: Vec<Verdict>) -> String {
    let kinds = [Verdict::Faster, Verdict::Slower, Verdict::Inconclusive, Verdict::InsufficientData];
    let counted = kinds.into_iter().filter(|kind| verdicts.contains(kind)).map(|kind| {
        let (words, runs) = (verdict_words(kind).0, verdicts.iter().filter(|verdict| **verdict == kind).count());
        if verdicts.len() == 1 { words.to_owned() } else { format!("{words} in {} runs", of(runs, verdicts.len())) }
    });
    list(counted, kinds.len())
}

/// Rounded up to two significant digits, since a plan is no more exact than that.
fn two_digits(number: u64) -> u64 {
    let step = 10_u64.pow(number.checked_ilog10().unwrap_or(0).saturating_sub(1));
    number.div_ceil(step).saturating_mul(step)
}
