//! One pair of modes, run by run.

use super::caption;
use crate::analysis::{Comparison, Gap, Question, RunSummary, Subject};
use crate::phrase::{self, count};
use crate::render::document::{Cell, Table};
use crate::render::figures::{Times, relative, verdict};
use crate::render::view::View;
use crate::stats::Percentile;
use crate::study::Class;

pub fn differences(view: &View, question: &Question) -> Option<Table> {
    let Question { a, b, .. } = *question;
    let times = Times::of_gaps(question.runs.iter().flat_map(|(_, comparison)| comparison.gaps()));
    let row = |run: &RunSummary, comparison: &Comparison, gap: &Gap| {
        let is_first = gap.percentile == Percentile::P50;
        let won = comparison.wins.filter(|_| is_first).map(|wins| phrase::of(wins.a, comparison.sizes[0]));
        let sizes = format!("n = {} and {}", count(comparison.sizes[0]), count(comparison.sizes[1]));
        vec![
            Cell::new(format!("{} {}", run.name, gap.percentile)).detail(if comparison.paired || !is_first {
                ""
            } else {
                &sizes
            }),
            verdict(gap),
            view.sourced(times.gap(gap), run, &[a, b], Class::Normal, Subject::Comparison),
            relative(gap),
            Cell::new(won.unwrap_or_default()),
        ]
    };
    let rows =
        question.runs.iter().flat_map(|(run, comparison)| comparison.gaps().map(|gap| row(run, comparison, gap)));
    Table::new(
        caption(
            format_args!("{a} minus {b} on normal cases, in {}, with 95% intervals", times.symbol()),
            question.summaries(),
        ),
        &["Run", "Verdict", "Difference", "Per cent", "Pairs won"],
        2,
        rows.collect(),
        format!("Below 0, {a} is the faster. Per cent is of the time of {b}."),
    )
}
