//! Single records: describing them, and choosing those that a page has room for.

use rayon::prelude::*;

use crate::phrase::counted;
use crate::study::{Backing, Class, ModeRecords, Outcome, Row, Run, Study, Table};

/// Keeps a page small enough to open at once, however many records there are.
const PAGE_RECORDS: usize = 1500;

/// A record, ready to be shown.
#[derive(Debug, Clone)]
pub struct Listed {
    pub run: String,
    pub mode: String,
    pub class: Class,
    pub case: Option<String>,
    pub elapsed_ms: Option<f64>,
    pub answered: bool,
    pub rejected: bool,
    pub fixture: bool,
    pub disagreed: bool,
    pub unverified: bool,
    pub failed: bool,
    /// Its failures and warnings, and how it missed its expectation.
    pub cause: String,
    pub file: String,
    pub line: u32,
}

/// The records that a page embeds.
#[derive(Debug, Clone)]
pub struct Listing {
    /// In the order of the runs and their files.
    pub records: Vec<Listed>,
    pub total: usize,
}

pub(super) fn is_unverified(records: &ModeRecords, outcome: &Outcome) -> bool {
    records.verifies && outcome.uncompared() > 0
}

pub(super) fn is_notable(records: &ModeRecords, outcome: &Outcome) -> bool {
    outcome.disagreed > 0 || is_unverified(records, outcome) || outcome.has_failed()
}

impl Listed {
    pub fn of(study: &Study, run: &Run, row: Row) -> Self {
        let (table, shown) = (&study.table, |text| study.shown(text).to_owned());
        let outcome = table.outcome(row);
        Self {
            run: shown(run.name),
            mode: shown(outcome.mode.name),
            class: outcome.class,
            case: table.case(row).map(shown),
            elapsed_ms: table.elapsed_ms(row),
            answered: outcome.is_answered(),
            rejected: outcome.rejected,
            fixture: outcome.backing == Backing::Fixture,
            disagreed: outcome.disagreed > 0,
            unverified: run.mode(outcome.mode.name).is_some_and(|records| is_unverified(records, outcome)),
            failed: outcome.has_failed(),
            cause: cause(study, outcome),
            file: shown(study.input_of(row).path),
            line: table.line(row),
        }
    }

    pub fn is_notable(&self) -> bool {
        self.disagreed || self.unverified || self.failed
    }
}

fn cause(study: &Study, outcome: &Outcome) -> String {
    let fault = outcome.fault.map(|fault| format!("injected {}", study.shown(fault.name)));
    let failures = outcome.failures.iter().map(|failure| match failure.leg {
        Some(leg) => format!("{}: {}", study.shown(leg), study.shown(failure.message)),
        None => study.shown(failure.message).to_owned(),
    });
    let warnings = outcome.warnings.iter().map(|warning| study.shown(*warning).to_owned());
    let mut parts: Vec<String> = failures.chain(warnings).collect();
    if parts.is_empty() && outcome.disagreed > 0 {
        parts.push(format!("{} beyond the tolerance", counted(outcome.disagreed, "quote")));
    }
    if !outcome.succeeded() && outcome.failures.is_empty() {
        let did = if outcome.rejected {
            "rejected"
        } else if outcome.is_answered() {
            "answered"
        } else {
            "no result"
        };
        parts.push(format!("{did}, where the case expects {}", outcome.expected));
    }
    fault.into_iter().chain(parts).collect::<Vec<_>>().join("; ")
}

/// The `most` slowest, slowest first. Records without a time come last.
pub(super) fn slowest<T>(
    table: &Table,
    items: impl Iterator<Item = T>,
    most: usize,
    row_of: impl Fn(&T) -> Row,
) -> Vec<T> {
    let rank = |item: &T| (std::cmp::Reverse(table.elapsed_ms(row_of(item)).map(f64::to_bits)), row_of(item));
    let (mut kept, mut cut) = (Vec::new(), None);
    // Thinning whenever the list doubles leaves a cut that nearly every later record fails at once.
    for item in items {
        if cut.is_none_or(|cut| rank(&item) < cut) {
            kept.push(item);
        }
        if kept.len() > most.saturating_mul(2) {
            cut = Some(rank(kept.select_nth_unstable_by_key(most, rank).1));
            kept.truncate(most);
        }
    }
    kept.sort_unstable_by_key(rank);
    kept.truncate(most);
    kept
}

impl Listing {
    /// Every record if there is room. Else each mode of each run gets its share: notable records, then the slowest.
    pub(super) fn of(study: &Study) -> Self {
        let mut groups: Vec<(usize, &ModeRecords)> = study
            .runs
            .iter()
            .enumerate()
            .flat_map(|(place, run)| run.modes.iter().map(move |it| (place, it)))
            .collect();
        groups.sort_by_key(|(_, records)| records.rows(Class::All).len());
        let (mut room, mut shares) = (PAGE_RECORDS, Vec::new());
        for (index, (_, records)) in groups.iter().enumerate() {
            shares.push(records.rows(Class::All).len().min(room / (groups.len() - index)));
            room -= shares[index];
        }
        let choose =
            |(&(place, records), share)| chosen(&study.table, records, share).into_iter().map(move |row| (place, row));
        let mut rows: Vec<(usize, Row)> = groups.par_iter().zip(shares).flat_map_iter(choose).collect();
        rows.sort_unstable();
        let records = rows.into_iter().map(|(place, row)| Listed::of(study, &study.runs[place], row)).collect();
        Self { records, total: study.runs.iter().map(Run::records).sum() }
    }
}

fn chosen(table: &Table, records: &ModeRecords, share: usize) -> Vec<Row> {
    let rows_where = |class, notable| {
        let is_wanted = move |outcome: &Outcome| is_notable(records, outcome) == notable;
        let rows = records.rows(class).iter().copied().filter(move |row| is_wanted(table.outcome(*row)));
        rows.take(records.tally(table, class).count(is_wanted) as usize)
    };
    let (total, notable) =
        (records.rows(Class::All).len(), records.tally(table, Class::All).count(|it| is_notable(records, it)) as usize);
    let mut rows: Vec<Row> = if notable <= share {
        rows_where(Class::All, true).collect()
    } else {
        // Injected faults are notable by design, so they must not crowd out the unprovoked.
        let by_class = Class::OF_RECORDS.into_iter().flat_map(|class| rows_where(class, true));
        by_class.take(share - (total - notable).min(share / 5)).collect()
    };
    rows.extend(slowest(table, rows_where(Class::All, false), share - rows.len(), |row| *row));
    rows
}
