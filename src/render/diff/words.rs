//! The sentences around a diff's table: its outcome, what it could have missed, and how it was judged.

use indexmap::IndexSet;

use crate::analysis::{Change, Circumstance, Diff, DiffOutcome, DiffRow};
use crate::phrase::{self, count, counted, decimals_for, fixed, list, list_if_any, paragraph};
use crate::render::document::{Item, Tone};
use crate::render::view::View;
use crate::stats::MIN_UNITS;

const MOST_NAMED: usize = 5;

pub(super) fn row_name(view: &View, row: &DiffRow) -> String {
    let [before, after] = row.modes.map(|mode| view.study.shown(mode));
    let mode = if row.modes[0] == row.modes[1] { before.to_owned() } else { format!("{before} → {after}") };
    // Where modes have different labels, a missing value says nothing.
    let values = Vec::from_iter(row.group.iter().filter(|it| it.value.is_some()).cloned());
    if values.is_empty() { mode } else { format!("{mode} ({})", view.group_name(&values)) }
}

/// A share that the user gave, with its own digits.
fn given(share: f64) -> String {
    format!("{}%", (share * 1e8).round() / 1e6)
}

fn at_most(share: f64) -> String {
    format!("{}%", fixed(share * 100.0, decimals_for(share * 100.0, 2)))
}

fn compared(diff: &Diff) -> impl Iterator<Item = &DiffRow> {
    diff.rows.iter().filter(|row| row.comparison.is_some())
}

pub(super) fn outcome(view: &View, diff: &Diff) -> Item {
    let named = |is_meant: fn(&DiffRow) -> bool| {
        list_if_any(diff.rows.iter().filter(|row| is_meant(row)).map(|row| row_name(view, row)), MOST_NAMED)
    };
    let beyond = if diff.allowed > 0.0 { format!(" by more than {}", given(diff.allowed)) } else { String::new() };
    let missing = list_if_any(diff.missing.iter().map(|mode| view.study.shown(*mode)), MOST_NAMED);
    let mut said = Vec::new();
    said.extend(named(|row| row.change == Change::Regression).map(|rows| format!("{rows} got worse{beyond}.")));
    said.extend(named(DiffRow::failures_rose).map(|rows| format!("Failures rose in {rows}.")));
    said.extend(missing.map(|modes| format!("The new records have nothing to set against {modes}.")));
    if said.is_empty() {
        let is_blind = compared(diff).all(|row| row.change == Change::Unjudged);
        let tail = if is_blind { ", but there are too few records to tell" } else { "" };
        said.push(format!("Nothing is shown to have got worse{beyond}{tail}."));
    }
    let (better, rows) = (compared(diff).filter(|row| row.change == Change::Better).count(), compared(diff).count());
    said.extend((better > 0 && rows > 1).then(|| format!("{} rows got better.", phrase::of(better, rows))));
    let (label, tone) = match diff.outcome() {
        DiffOutcome::Passed => ("Passed", Tone::Settled),
        DiffOutcome::Failed => ("Failed", Tone::Against),
        DiffOutcome::Incomplete => ("Incomplete", Tone::Against),
    };
    Item { tone, ..Item::new(label, said.join(" ")) }
}

pub(super) fn remarks(view: &View, diff: &Diff) -> Vec<Item> {
    let remarks = [
        ("Unseen", unseen(view, diff)),
        ("Also changed", circumstances(view, &diff.circumstances)),
        ("Left out", left_out(view, diff)),
        ("Method", method(view, diff)),
    ];
    remarks.into_iter().filter_map(|(label, text)| Some(Item::new(label, text?))).collect()
}

fn unseen(view: &View, diff: &Diff) -> Option<String> {
    let is_lone = compared(diff).count() == 1;
    let bounded = diff.unseen().map(|(usual, row)| match at_most(row.worst) {
        _ if row.worst == 0.0 && is_lone => "The records rule out a regression.".to_owned(),
        _ if row.worst == 0.0 => {
            "The records rule out a regression in each row that passed with an interval.".to_owned()
        }
        most if is_lone => format!("A regression of up to {most} could have gone unseen."),
        most if usual == 0.0 || at_most(usual) == most => {
            format!("A regression of up to {most} could have gone unseen, in {}.", row_name(view, row))
        }
        most => format!(
            "A regression of up to {} could have gone unseen in a typical row, and one of up to {most} in {}.",
            at_most(usual),
            row_name(view, row)
        ),
    });
    let open = compared(diff).filter(|row| row.change != Change::Regression && row.worst.is_infinite());
    let open = list_if_any(open.map(|row| row_name(view, row)), MOST_NAMED);
    let open = open.map(|rows| format!("A regression of any size could have gone unseen in {rows}."));
    Some(paragraph([bounded, open])).filter(|said| !said.is_empty())
}

fn circumstances(view: &View, circumstances: &[Circumstance]) -> Option<String> {
    let said = circumstances.iter().take(MOST_NAMED).map(|Circumstance { label, values }| {
        let [before, after] = values.map(|value| view.study.shown(value));
        format!("{} was \"{before}\" and is now \"{after}\".", view.label_name(*label))
    });
    Some(paragraph(said.map(Some))).filter(|said| !said.is_empty())
}

fn left_out(view: &View, diff: &Diff) -> Option<String> {
    let comparisons = diff.rows.iter().filter_map(|row| row.comparison.as_ref());
    let cases: IndexSet<_> = comparisons.flat_map(|it| &it.left_out).flat_map(|side| &side.cases).collect();
    let names = list(cases.iter().map(|case| view.study.shown(**case)), MOST_NAMED);
    (!cases.is_empty()).then(|| format!("{} that only one side has: {names}.", counted(cases.len(), "case")))
}

fn method(view: &View, diff: &Diff) -> Option<String> {
    let runs = |side: usize| compared(diff).filter_map(move |row| Some(row.comparison.as_ref()?.runs[side]));
    let span = |side: usize| match (runs(side).min()?, runs(side).max()?) {
        (least, most) if least == most => Some(counted(most, "run")),
        (least, most) => Some(format!("{} to {}", count(least), counted(most, "run"))),
    };
    let mut said = format!("{} before and {} after. ", span(1)?, span(0)?);
    said += &match compared(diff).count() {
        1 => "The interval is at 95%.".to_owned(),
        rows => format!("The {} intervals hold together at 95%.", count(rows)),
    };
    let found = || compared(diff).filter_map(|row| row.comparison.as_ref()?.like_for_like.as_ref());
    if found().any(|it| !it.labels.is_empty()) {
        said += " Where a row has several cases, its change is like for like: the average of their own changes.";
    }
    if found().any(|it| it.design.unmeasured > 0.0) {
        said += &format!(
            " Two runs of the same code are taken to differ by up to {}, nine times in ten. From {MIN_UNITS} runs a \
             side, made in turn, their own spread is used.",
            given(view.study.config.between_runs)
        );
    }
    Some(said)
}
