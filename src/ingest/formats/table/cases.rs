//! Which column names a row's piece of work, so that its repeats do not count as independent.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::hash::BuildHasher;

use foldhash::HashMap;
use foldhash::quality::FixedState;

use super::columns::{WorkName, work_name};
use crate::stats::MIN_CASES;
use crate::study::{Batch, LabelId, LabelKind, Row, Text};

/// So many of a column's values are looked at: those with the lowest hashes, which are the same in every table.
const VALUES_DRAWN: usize = 200;

/// What the tables that are read together hold in the columns that may be the case.
#[derive(Default)]
pub struct CaseColumns {
    tables_with_column: HashMap<String, usize>,
    tables_with_value: HashMap<u64, usize>,
}

struct Uses {
    first_mode: Option<Text>,
    modes_differ: bool,
    repeats_in_a_mode: bool,
}

struct Candidate {
    label: LabelId,
    name: WorkName,
    /// By their hashes.
    values: BTreeMap<u64, Uses>,
}

fn candidates(batch: &Batch, modes: LabelId) -> Vec<Candidate> {
    let candidate = |label: LabelId| {
        let name = work_name(batch.label_name(label))?;
        let (mut values, mut highest) = (BTreeMap::<u64, Uses>::new(), u64::MAX);
        for row in 0..batch.len() as Row {
            let hash = FixedState::default().hash_one(batch.label_text(label, row)?);
            if hash > highest {
                continue;
            }
            let mode = batch.label(modes, row);
            let again = |uses: &mut Uses| {
                uses.modes_differ |= uses.first_mode != mode;
                uses.repeats_in_a_mode |= uses.first_mode == mode;
            };
            let first = Uses { first_mode: mode, modes_differ: false, repeats_in_a_mode: false };
            values.entry(hash).and_modify(again).or_insert(first);
            if values.len() > VALUES_DRAWN {
                highest = values.pop_last()?.0;
            }
        }
        Some(Candidate { label, name, values })
    };
    batch.label_ids().filter(|label| !label.has_meaning() && *label != modes).filter_map(candidate).collect()
}

impl Candidate {
    fn repeats(&self) -> bool {
        self.values.values().any(|uses| uses.repeats_in_a_mode)
    }

    fn may_count_rows(&self) -> bool {
        self.name == WorkName::Bare && !self.repeats()
    }

    /// The lowest is the case: of columns with many values the coarsest, since all rows of one value are akin.
    fn rank(&self) -> impl Ord + use<> {
        let count = self.values.len();
        let fineness = if count < MIN_CASES { usize::MAX - count } else { count };
        let density = Reverse(self.values.last_key_value().map(|(hash, _)| *hash));
        (self.name != WorkName::Id, self.may_count_rows(), fineness, density, self.label)
    }
}

impl CaseColumns {
    pub fn note(&mut self, batch: &Batch) {
        for Candidate { label, values, .. } in candidates(batch, LabelId::MODE) {
            let name = batch.label_name(label);
            *self.tables_with_column.entry(name.to_owned()).or_default() += 1;
            values.keys().for_each(|hash| *self.tables_with_value.entry(in_column(name, *hash)).or_default() += 1);
        }
    }

    /// Values that never come again in another mode would leave the modes no case to be compared on.
    fn pairs(&self, candidate: &Candidate, batch: &Batch, modes: LabelId) -> bool {
        let (name, values) = (batch.label_name(candidate.label), &candidate.values);
        let is_elsewhere = |hash: u64| self.tables_with_value.get(&in_column(name, hash)) > Some(&1);
        let shared = values.iter().filter(|(hash, uses)| uses.modes_differ || is_elsewhere(**hash)).count();
        let is_only_mode = || {
            let first = batch.label(modes, 0);
            self.tables_with_column.get(name) <= Some(&1) && batch.label_values(modes).all(|mode| Some(mode) == first)
        };
        let is_other_work = |label: LabelId| {
            let mut values = batch.label_values(label);
            let is_work = !label.has_meaning() && label != modes && batch.kind(label) == LabelKind::Work;
            is_work && values.next().is_some_and(|first| values.any(|other| other != first))
        };
        match candidate.name {
            WorkName::Id => shared > 0 || candidate.repeats(),
            _ if values.len() < 2 => false,
            // A row is left out if the other mode lacks its number, in the whole or in its group.
            _ if candidate.may_count_rows() => shared == values.len() && !batch.label_ids().any(is_other_work),
            _ => 2 * shared >= values.len() || (candidate.repeats() && is_only_mode()),
        }
    }

    /// Takes the case from another column, unless the table has its own. `modes` is the label that will be the mode.
    pub fn take(&self, batch: &mut Batch, modes: LabelId) {
        let found = candidates(batch, modes);
        let lacks_cases = batch.label_values(LabelId::CASE).next().is_none();
        let pairing = found.iter().filter(|candidate| lacks_cases && self.pairs(candidate, batch, modes));
        if let Some(&Candidate { label, .. }) = pairing.min_by_key(|candidate| candidate.rank()) {
            batch.set_kind(label, LabelKind::Detail);
            batch.copy_label(label, LabelId::CASE);
        }
        // A few prompts are no sample of the work but kinds of it, whose mix can decide a comparison.
        let is_mode =
            |it: &Candidate| (0..batch.len() as Row).all(|row| batch.label(it.label, row) == batch.label(modes, row));
        let kinds = found.iter().filter(|it| it.name == WorkName::Piece && it.values.len() < MIN_CASES && !is_mode(it));
        for label in Vec::from_iter(kinds.map(|it| it.label)) {
            batch.set_kind(label, LabelKind::Work);
        }
    }
}

fn in_column(name: &str, hash: u64) -> u64 {
    FixedState::default().hash_one((name, hash))
}
