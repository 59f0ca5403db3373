//! How the quotes of the two legs agree.

use crate::analysis::{Outcome, Selection};
use crate::phrase::{count, of, percent};
use crate::render::figures::{class_name, decimal_percent, rate};
use crate::render::{Cell, Subject, Table, View};
use crate::study::{Class, ModeRecords, RunId};
use crate::verification::closeness::Closeness;
use crate::verification::ledger::Ledger;

pub fn agreement(view: &View, run: RunId) -> Option<Table> {
    let has_classes = view.has_classes(&[run]);
    let row = |class: Class, records: &ModeRecords| {
        let selection = Selection { class, ..Selection::new(records.mode, &[run]) };
        let agreement = records.verifies.then(|| view.evaluator.counts(&selection))??.agreement?;
        let share = agreement.share().map(|share| percent(share, 2)).unwrap_or_default();
        let agreed = Cell::new(of(agreement.agreed, agreement.compared)).detail(share);
        let sourced = |cell| view.sourced(cell, &selection, Subject::Agreement);
        let mut agreed = sourced(agreed).or_only(agreement.agreed < agreement.compared, Outcome::Disagreed);
        let link = sourced(Cell::new(agreement.unverified)).only(Outcome::Unverified).link;
        agreed.notes.retain(|_| matches!(class, Class::Normal | Class::All));
        Some(vec![
            Cell::new(if has_classes { class_name(class) } else { "" }),
            view.mode_cell(records.mode),
            agreed,
            Cell { link: link.filter(|_| agreement.unverified > 0), ..Cell::new(count(agreement.unverified)) },
            agreement.records.map(rate).unwrap_or_default(),
        ])
    };
    let (classes, modes) = (if has_classes { Class::ALL } else { &[Class::Normal] }, &view.study.runs[run].modes);
    Table::new(
        view.caption(format_args!("Agreement in {}", view.run_name(run)), &[run]),
        &["Class", "Mode", "Quotes agreed", "Unverified", "Records that wholly agree"],
        2,
        classes.iter().flat_map(|class| modes.iter().filter_map(|records| row(*class, records))).collect(),
        "Unverified quotes were never compared, and are not in the denominator. Quotes of one record are not \
         independent, so the 95% interval is for the records in which every compared quote agrees.",
    )
}

pub fn disagreements(view: &View, ledger: &Ledger, runs: &[RunId]) -> Option<Table> {
    let row = |run: &RunId| {
        let mut statuses =
            ledger.verifying(*run).flat_map(|it| it.rows(Class::All)).map(|row| view.study.table.status(*row));
        statuses.find(|status| status.checks.compared() > 0)?;
        let counts = ledger.disagreements(*run);
        let figures = [counts.injected_and_caught, counts.injected_and_missed, counts.unprovoked].map(count);
        Some([Cell::new(view.run_name(*run))].into_iter().chain(figures.map(Cell::new)).collect())
    };
    Table::new(
        view.caption("Disagreements, in quotes", runs),
        &["Run", "Injected and caught", "Injected and missed", "Unprovoked"],
        1,
        runs.iter().filter_map(row).collect(),
        "",
    )
}

pub fn closeness(view: &View, closeness: &Closeness, run: RunId) -> Option<Table> {
    let row = |(tolerance, agreed): &(_, usize)| {
        let in_use = if *tolerance == view.study.config.tolerance { "in use" } else { "" };
        vec![
            Cell::new(decimal_percent(Some(*tolerance))).detail(in_use),
            Cell::new(of(agreed, closeness.quotes)),
            Cell::new(percent(*agreed as f64 / closeness.quotes as f64, 1)),
        ]
    };
    Table::new(
        view.caption(format_args!("How agreement in {} would move with the tolerance", view.run_name(run)), &[run]),
        &["Tolerance", "Normal quotes that would agree", "Share"],
        1,
        closeness.agreed_within.iter().map(row).collect(),
        format!(
            "The two sources differ by {} at the median, and by {} at most.",
            decimal_percent(closeness.median),
            decimal_percent(closeness.largest)
        ),
    )
}
