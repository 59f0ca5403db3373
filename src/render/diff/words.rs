//! The sentences around a diff's table: its outcome, what it could have missed, and how it was judged.

use indexmap::IndexSet;

use super::doubts::{self, doubts};
use super::names::{MOST_NAMED, full_name, named, row_name};
use crate::analysis::{Change, Circumstance, Diff, DiffOutcome, DiffRow, Measured};
use crate::phrase::{self, count, counted, decimals_for, fixed, given, list, list_if_any, paragraph};
use crate::render::document::{Item, Tone};
use crate::render::view::View;
use crate::stats::MIN_UNITS;

fn at_most(share: f64) -> String {
    format!("{}%", fixed(share * 100.0, decimals_for(share * 100.0, 2)))
}

fn compared(diff: &Diff) -> impl Iterator<Item = &DiffRow> {
    diff.rows.iter().filter(|row| row.comparison.is_some())
}

pub(super) fn outcome(view: &View, diff: &Diff) -> Item {
    let beyond = if diff.allowed > 0.0 { format!(" by more than {}", given(diff.allowed)) } else { String::new() };
    let (label, tone, said) = match diff.outcome() {
        DiffOutcome::Passed => (
            "Passed",
            Tone::Settled,
            vec![unseen(view, diff), Some(format!("Nothing is shown to have got worse{beyond}."))],
        ),
        DiffOutcome::Failed => {
            let worse = named(view, diff, |row| row.change == Change::Regression);
            let failing = IndexSet::<String>::from_iter(
                diff.rows.iter().filter(|row| row.failures_rose()).map(|row| row_name(view, row)),
            );
            let failing = list_if_any(failing, MOST_NAMED).map(|rows| format!("Failures rose in {rows}."));
            ("Failed", Tone::Against, vec![worse.map(|rows| format!("{rows} got worse{beyond}.")), failing])
        }
        DiffOutcome::Incomplete => ("Incomplete", Tone::Against, vec![doubts::said(&doubts(view, diff))]),
    };
    let (better, rows) = (compared(diff).filter(|row| row.change == Change::Better).count(), compared(diff).count());
    let gains = (better > 0 && rows > 1).then(|| format!("{} rows got better.", phrase::of(better, rows)));
    Item { tone, ..Item::new(label, paragraph(said.into_iter().chain([gains]))) }
}

/// What the outcome has not said.
pub(super) fn remarks(view: &View, diff: &Diff) -> Vec<Item> {
    let remarks = [
        ("Not judged", doubts::said(&doubts(view, diff)).filter(|_| diff.outcome() == DiffOutcome::Failed)),
        ("Unseen", unseen(view, diff).filter(|_| diff.outcome() != DiffOutcome::Passed)),
        ("Also changed", circumstances(view, &diff.circumstances)),
        ("Left out", left_out(view, diff)),
        ("Method", method(view, diff)),
    ];
    remarks.into_iter().filter_map(|(label, text)| Some(Item::new(label, text?))).collect()
}

/// The largest comes first.
fn unseen(view: &View, diff: &Diff) -> Option<String> {
    /// A bound of a hundredfold or more says nothing.
    const NO_BOUND: f64 = 100.0;
    let (rows, is_lone) = (diff.unseen(), compared(diff).count() == 1);
    let (bounded, open) = rows.split_at(rows.partition_point(|row| row.worst < NO_BOUND));
    let any_size = list_if_any(open.iter().map(|row| full_name(view, diff, row)), MOST_NAMED);
    let any_size = any_size.map(|rows| format!("A regression of any size could have gone unseen in {rows}."));
    let others =
        if rows.len() > bounded.len() || rows.len() < compared(diff).count() { " in the other rows" } else { "" };
    let bounded = bounded.last().map(|row| {
        let (most, usual, name) = (at_most(row.worst), bounded[bounded.len() / 2].worst, full_name(view, diff, row));
        let said = format!("A regression of up to {most} could have gone unseen");
        match () {
            _ if row.worst == 0.0 => format!("The records rule out a regression{others}."),
            _ if is_lone => format!("{said}."),
            _ if usual == 0.0 || at_most(usual) == most => format!("{said} in {name}."),
            _ => format!("{said} in {name}, and one of up to {} in a typical row.", at_most(usual)),
        }
    });
    let in_a_cell = rows.iter().filter_map(|row| row.worst_in_a_cell.filter(|it| *it > row.worst)).reduce(f64::max);
    let in_a_cell = in_a_cell.map(|most| match most.is_finite() {
        true => format!("In a single case, one of up to {} could have gone unseen.", at_most(most)),
        false => "In a single case, one of any size could have gone unseen.".to_owned(),
    });
    Some(paragraph([any_size, bounded, in_a_cell])).filter(|said| !said.is_empty())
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
    let runs =
        |side: usize| compared(diff).filter_map(move |row| Some(row.comparison.as_ref()?.runs[side].len().max(1)));
    let span = |side: usize| match (runs(side).min()?, runs(side).max()?) {
        (least, most) if least == most => Some(counted(most, "run")),
        (least, most) => Some(format!("{} to {}", count(least), counted(most, "run"))),
    };
    let are_in_rounds = compared(diff).flat_map(|row| &row.comparison).all(|it| it.measured == Measured::Shuffled);
    let mut said = format!("{} before and {} after. ", span(1)?, span(0)?);
    if are_in_rounds {
        said = "Both sides were measured in the same shuffled rounds. ".to_owned();
    }
    said += &match compared(diff).count() {
        1 => "The interval holds at 95%.".to_owned(),
        rows => format!("The {} intervals hold together at 95%.", count(rows)),
    };
    for tail in &diff.judged_tails {
        said += &format!(" The slow end ({tail}) was checked too, and has a row only where it did not pass.");
    }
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
