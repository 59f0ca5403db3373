//! What a sceptic asks of a verdict: how it moves, whether it repeats, what confounds it, and what would settle it.

use super::terms::Terms;
use super::{basis, recorded};
use crate::analysis::{Comparison, Contrast, Judgement, Measured, Scope};
use crate::phrase::{count, counted, list, list_if_any, paragraph};
use crate::render::document::Item;
use crate::render::view::View;
use crate::stats::{MIN_CASES, Obstacle, Verdict};

pub fn as_recorded(view: &View, contrast: &Contrast) -> Option<Item> {
    let (a, b) = (&contrast.a.of, &contrast.b.of);
    let scope = Scope { runs: a.runs.clone(), conditions: a.conditions.clone() };
    let story = recorded::another_story(view, &scope, [a.mode, b.mode], contrast.a.measure)?;
    Some(Item { label: "As recorded".to_owned(), ..story })
}

pub fn points(view: &View, contrast: &Contrast, judgement: &Judgement) -> Vec<Item> {
    let terms = Terms::of(view, contrast);
    let points = [left_out(view, &terms, &judgement.overall), repeats(&terms, judgement)];
    points.into_iter().flatten().collect()
}

fn left_out(view: &View, terms: &Terms, comparison: &Comparison) -> Option<Item> {
    let lacks = (0..2).filter_map(|side| {
        // Only those that are named get redacted, and there may be a million.
        let shown = |&case| std::fmt::from_fn(move |out| out.write_str(view.study.shown(case)));
        let cases = list_if_any(comparison.left_out[side].cases.iter().map(shown), 5)?;
        let (records, other) = (counted(comparison.left_out[side].records, "record"), &terms.names[1 - side]);
        Some(format!("{records} of {}, since {other} lacks {cases}.", terms.names[side]))
    });
    Some(paragraph(lacks.map(Some))).filter(|said| !said.is_empty()).map(|said| Item::new("Left out", said))
}

fn repeats(terms: &Terms, judgement: &Judgement) -> Option<Item> {
    let judged: Vec<&Comparison> = judgement.runs.iter().map(|(_, it)| it).filter(|it| it.lack.is_none()).collect();
    judged.get(1)?;
    let leads = |sign: f64| judged.iter().filter_map(|it| it.estimate()).any(|it| it.value * sign > 0.0);
    let lead = if leads(1.0) && leads(-1.0) {
        "The lead changes sides between runs."
    } else {
        "The lead never changes sides."
    };
    let verdicts: Vec<Verdict> = judged.iter().map(|comparison| comparison.verdict).collect();
    let tally = match terms.winner(verdicts[0]) {
        _ if verdicts.iter().any(|verdict| *verdict != verdicts[0]) => tally(terms, &verdicts),
        Some(side) => {
            return Some(Item::new("Across runs", format!("{} wins every run by itself.", terms.names[side])));
        }
        None => "no run has a winner".to_owned(),
    };
    Some(Item::new("Across runs", format!("Taken one by one, {tally}. {lead}")))
}

/// Nothing for a result that is settled, or where the sentence to publish already says how to measure.
///
/// `effect` is the share that a plan is made for.
pub fn plan(view: &View, contrast: &Contrast, judgement: &Judgement, effect: f64) -> Option<String> {
    let overall = &judgement.overall;
    if overall.verdict != Verdict::Inconclusive || overall.split.is_some() || basis::remedy(overall).is_some() {
        return None;
    }
    if let Some(difference) = overall.difference.filter(|it| it.obstacle == Some(Obstacle::CasesDisagree)) {
        if difference.is_reversed_by_case() {
            return Some("Run every case equally often on both sides.".to_owned());
        }
        return Some(format!("Measure {MIN_CASES} or more distinct cases. More repeats of these would not help."));
    }
    let is_within = |end: Option<f64>| end.is_some_and(|end| end.abs() <= effect);
    if overall.relative().is_some_and(|share| is_within(share.lo) && is_within(share.hi)) {
        return None;
    }
    let singles = judgement.runs.iter().map(|(_, comparison)| comparison);
    let singles: Vec<&Comparison> = if judgement.runs.is_empty() { vec![overall] } else { singles.collect() };
    if singles.len() > 1 && singles.iter().any(|it| it.is_settled()) {
        return Some("Make more runs. They differ by more than their own records would explain.".to_owned());
    }
    let plans: Vec<_> = singles.iter().filter_map(|it| view.evaluator.plan(&contrast.a, it, effect)).collect();
    let needed = plans.iter().map(|plan| two_digits(plan.records));
    let mut range = vec![count(needed.clone().min()?), count(needed.max()?)];
    range.dedup();
    let how = if matches!(overall.measured, Measured::Shuffled) { "" } else { ", in shuffled turns" };
    let rough = plans.iter().any(|plan| plan.rough).then(|| "That is rough, as it comes from few records.".to_owned());
    let said = format!(
        "Take about {} records of each{how}. That would find a true {}% difference four times in five.",
        range.join(" to "),
        (effect * 1e6).round() / 1e4
    );
    Some(paragraph([Some(said), rough]))
}

/// Rounded up to two significant digits, since a plan is no more exact than that.
fn two_digits(number: u64) -> u64 {
    let step = 10_u64.pow(number.checked_ilog10().unwrap_or(0).saturating_sub(1));
    number.div_ceil(step).saturating_mul(step)
}

/// "a wins 2 runs, b wins 1 run and 3 runs have no winner".
fn tally(terms: &Terms, verdicts: &[Verdict]) -> String {
    let with = |side| verdicts.iter().filter(|verdict| terms.winner(**verdict) == side).count();
    let won = (0..2).filter(|side| with(Some(*side)) > 0);
    let won = won.map(|side| format!("{} wins {}", terms.names[side], counted(with(Some(side)), "run")));
    let have = if with(None) == 1 { "has" } else { "have" };
    list(won.chain((with(None) > 0).then(|| format!("{} {have} no winner", counted(with(None), "run")))), 3)
}
