//! What a sceptic asks of a verdict: how it moves, whether it repeats, what confounds it, and what would settle it.

use std::sync::Arc;

use super::recorded;
use super::terms::Terms;
use crate::analysis::{Comparison, Contrast, Plan, Scope, Shortage};
use crate::phrase::{count, counted, list, list_if_any, paragraph};
use crate::render::document::Item;
use crate::render::view::View;
use crate::stats::Verdict;
use crate::study::RunId;

pub fn as_recorded(view: &View, contrast: &Contrast) -> Option<Item> {
    let (a, b) = (&contrast.a.of, &contrast.b.of);
    let scope = Scope { runs: a.runs.clone(), conditions: a.conditions.clone() };
    let story = recorded::another_story(view, &scope, [a.mode, b.mode], contrast.a.measure)?;
    Some(Item { label: "As recorded".to_owned(), ..story })
}

pub fn points(view: &View, contrast: &Contrast, comparison: &Comparison) -> Vec<Item> {
    let terms = Terms::of(view, contrast);
    let points = [left_out(view, &terms, contrast, comparison), repeats(&terms, &view.evaluator.by_run(contrast))];
    points.into_iter().flatten().collect()
}

fn left_out(view: &View, terms: &Terms, contrast: &Contrast, comparison: &Comparison) -> Option<Item> {
    let lacks = (0..2).filter_map(|side| {
        // Only those that are named get redacted, and there may be a million.
        let shown = |&case| std::fmt::from_fn(move |out| out.write_str(view.study.shown(case)));
        let cases = list_if_any(comparison.left_out[side].cases.iter().map(shown), 5)?;
        let (noun, why) =
            if contrast.a.statistic.is_pass() { ("case", "has too few tries at") } else { ("record", "lacks") };
        let (records, other) = (counted(comparison.left_out[side].records, noun), &terms.names[1 - side]);
        Some(format!("{records} of {}, since {other} {why} {cases}.", terms.names[side]))
    });
    Some(paragraph(lacks.map(Some))).filter(|said| !said.is_empty()).map(|said| Item::new("Left out", said))
}

fn repeats(terms: &Terms, runs: &[(RunId, Arc<Comparison>)]) -> Option<Item> {
    let judged: Vec<&Comparison> = runs.iter().map(|(_, it)| &**it).filter(|it| it.lack.is_none()).collect();
    judged.get(1)?;
    let leads = |sign: f64| judged.iter().filter_map(|it| it.headline()).any(|it| it.estimate.value * sign > 0.0);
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
        None => "every run is inconclusive".to_owned(),
    };
    Some(Item::new("Across runs", format!("Taken one by one, {tally}. {lead}")))
}

/// Nothing for a result that is settled, or that no larger experiment would settle.
///
/// `effect` is the share that a plan is made for.
pub fn plan(view: &View, contrast: &Contrast, effect: f64) -> Option<String> {
    let Plan { short, count: needed, records, shuffle, rough } = view.evaluator.plan(contrast, effect)?;
    let are_repeated = records > needed;
    let (needed, how) = (count(two_digits(needed)), if shuffle { ", in shuffled turns" } else { "" });
    let step = match short {
        Shortage::Records => format!("Take about {needed} records of each{how}."),
        Shortage::Cases if are_repeated => {
            format!("Measure about {needed} distinct cases{how}: more repeats of these would not do.")
        }
        Shortage::Cases => format!("Measure about {needed} distinct cases{how}."),
        Shortage::Runs => {
            format!("Make about {needed} runs of each: they differ by more than their own records explain.")
        }
    };
    let finds = format!("That would find a true {}% difference four times in five.", (effect * 1e6).round() / 1e4);
    Some(paragraph([Some(step), Some(finds), rough.then(|| "That is rough, as it comes from few records.".to_owned())]))
}

/// Rounded up to two significant digits, since a plan is no more exact than that.
fn two_digits(number: u64) -> u64 {
    let step = 10_u64.pow(number.checked_ilog10().unwrap_or(0).saturating_sub(1));
    number.div_ceil(step).saturating_mul(step)
}

/// "a wins 2 runs, b wins 1 run and 3 runs are inconclusive".
fn tally(terms: &Terms, verdicts: &[Verdict]) -> String {
    let with = |side| verdicts.iter().filter(|verdict| terms.winner(**verdict) == side).count();
    let won = (0..2).filter(|side| with(Some(*side)) > 0);
    let won = won.map(|side| format!("{} wins {}", terms.names[side], counted(with(Some(side)), "run")));
    let are = if with(None) == 1 { "is" } else { "are" };
    list(won.chain((with(None) > 0).then(|| format!("{} {are} inconclusive", counted(with(None), "run")))), 3)
}
