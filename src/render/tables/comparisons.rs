//! One pair of modes: over all, group by group and run by run.

use rayon::prelude::*;

use super::rows::level_of_groups;
use crate::analysis::{Comparison, Contrast, Judgement, Lack, Scope};
use crate::phrase::{self, paragraph};
use crate::render::document::{Cell, Table};
use crate::render::figures::{multiple, relative, verdict};
use crate::render::notation::Notation;
use crate::render::prose::basis::at_the_tail;
use crate::render::prose::terms::Terms;
use crate::render::view::View;
use crate::stats::Verdict;
use crate::study::{Direction, Unit};

const MOST_RUNS: usize = 12;
const MOST_GROUPS: usize = 40;

struct Line {
    name: String,
    contrast: Contrast,
    comparison: Comparison,
}

pub fn differences(view: &View, contrast: &Contrast) -> Option<Table> {
    let (terms, judgement) = (Terms::of(view, contrast), view.evaluator.judge(contrast));
    let (groups, more_groups) = group_lines(view, contrast, &judgement);
    let runs =
        if judgement.runs.len() > 1 { &judgement.runs[judgement.runs.len().saturating_sub(MOST_RUNS)..] } else { &[] };
    let line = |name: &str, contrast: &Contrast, comparison: &Comparison| Line {
        name: name.to_owned(),
        contrast: contrast.clone(),
        comparison: comparison.clone(),
    };
    let tail = at_the_tail(view, contrast).map(|tail| (view.evaluator.judge(&tail), tail));
    let is_alone = runs.is_empty() && groups.is_empty();
    let whole = if !runs.is_empty() { "all runs" } else { "all together" };
    // A pooled difference of unlike work may point the wrong way.
    let is_pooled = judgement.overall.split.is_none();
    let mut lines = Vec::new();
    if is_pooled {
        let figure = if tail.is_some() { "median" } else { &terms.figure };
        lines.push(line(if is_alone { figure } else { whole }, contrast, &judgement.overall));
        lines.extend(runs.iter().map(|(run, it)| line(view.run_name(*run), &contrast.in_runs(&[*run]), it)));
    }
    lines.extend(groups);
    if let Some((at_tail, tail)) = &tail
        && is_pooled
        && at_tail.overall.lack.is_none()
        && at_tail.overall.split.is_none()
    {
        lines.push(line(&if is_alone { "p95".to_owned() } else { format!("p95, {whole}") }, tail, &at_tail.overall));
    }
    let is_too_few = tail.is_some_and(|(it, _)| matches!(it.overall.lack, Some(Lack::Records(_))));
    let no_tail = (is_too_few && judgement.overall.lack.is_none())
        .then(|| "These records are too few to compare the p95.".to_owned());
    let notation = Notation::of_comparisons(terms.unit, lines.iter().map(|line| &line.comparison));
    let ([a, b], measure) = (&terms.names, view.study.measure(contrast.a.measure));
    // Past this, a per cent is harder to read than a ratio.
    let is_far = lines.iter().any(|line| line.comparison.relative().is_some_and(|share| share.value >= 2.0));
    let statistic = contrast.a.statistic;
    let row = |Line { name, contrast, comparison }: &Line| {
        let of = &contrast.a.of;
        let notes = view.notes(&of.runs, &[of.mode, contrast.b.of.mode], terms.subject());
        let difference = Cell { notes, ..view.sourced(notation.gap(comparison), of, terms.subject()) };
        let difference = difference.and_mode(view.study, contrast.b.of.mode);
        // Where runs pair, their count would be taken for one of records.
        let pairs = comparison.difference.and_then(|it| it.pairs).filter(|pairs| pairs.of == comparison.sizes[0]);
        // Pairs are won by single values, which say nothing of a p95.
        let won = pairs.filter(|_| contrast.a.statistic == statistic);
        let won = won.map(|it| phrase::of(if terms.good == Verdict::Lower { it.a } else { it.b }, it.of));
        let share = match terms.unit {
            Unit::Flag => Cell::default(),
            _ if is_far => multiple(comparison),
            _ => relative(comparison),
        };
        vec![Cell::new(name), verdict(measure, comparison), difference, share, Cell::new(won.unwrap_or_default())]
    };
    let older = (judgement.runs.len() > MOST_RUNS)
        .then(|| format!("The last {} runs are shown by themselves.", phrase::of(MOST_RUNS, judgement.runs.len())));
    let side = if terms.good == Verdict::Lower { "below" } else { "above" };
    let reading =
        (measure.better != Direction::Unknown).then(|| format!("A difference {side} 0 favours {}.", terms.again[0]));
    let labels = judgement.overall.split.iter().flat_map(|split| &split.labels).map(|label| view.label_name(*label));
    let labels = Vec::from_iter(labels).join(", ");
    let first = match (is_alone, is_pooled) {
        (true, _) => "Figure",
        (false, true) => "Of",
        (false, false) => &labels,
    };
    let what = if is_alone && view.has_tail(contrast.a.measure) {
        view.measure_title(contrast.a.measure)
    } else {
        terms.figure.clone()
    };
    Table::new(
        view.caption(format_args!("The {what} of {a} minus that of {b}, with 95% intervals"), &contrast.a.of.runs),
        &[first, "Verdict", "Difference", if is_far { "Ratio" } else { "Per cent" }, "Pairs won"],
        2,
        lines.iter().map(row).collect(),
        paragraph([reading, no_tail, older, more_groups]),
    )
}

/// The groups that the verdict rests on, or else those that the study is shown by.
fn group_lines(view: &View, contrast: &Contrast, judgement: &Judgement) -> (Vec<Line>, Option<String>) {
    let line = |group: &[_], comparison: &Comparison| Line {
        // Where there are only groups, the head of the column names their labels.
        name: if judgement.overall.split.is_some() { view.group_values(group) } else { view.group_name(group) },
        contrast: contrast.within(group),
        comparison: comparison.clone(),
    };
    let (lines, all): (Vec<Line>, usize) = if let Some(split) = &judgement.overall.split {
        (split.groups.iter().take(MOST_GROUPS).map(|(group, it)| line(group, it)).collect(), split.groups.len())
    } else {
        let of = &contrast.a.of;
        let labels = view.pooled_labels(of);
        let mut groups =
            if labels.is_empty() { Vec::new() } else { view.evaluator.groups(&Scope::of(&of.runs), &labels) };
        let has_both = |it: &Contrast| it.sides().iter().all(|side| view.evaluator.counts(&side.of).is_some());
        groups.retain(|group| has_both(&contrast.within(&group.conditions)));
        let level = level_of_groups(view, contrast.level, &labels, groups.len());
        let judged = |group: &Scope| {
            let judgement = view.evaluator.judge(&Contrast { level, ..contrast.within(&group.conditions) });
            line(&group.conditions, &judgement.overall)
        };
        (groups.par_iter().take(MOST_GROUPS).map(judged).collect(), groups.len())
    };
    let is_searched = all > 1 && lines[0].contrast.a.of.conditions.iter().any(|it| !view.study.by.contains(&it.label));
    let is_widened = is_searched && !(judgement.overall.split.is_some() && judgement.overall.is_settled());
    let remarks = [
        is_widened.then(|| "The intervals of the groups are widened for their number.".to_owned()),
        (all > MOST_GROUPS).then(|| format!("These are the first {} groups.", phrase::of(MOST_GROUPS, all))),
    ];
    (lines, Some(paragraph(remarks)))
}
