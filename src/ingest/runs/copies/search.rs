//! What the searches for each kind of copy share: the parts, and the taking out of a copy.

use std::cmp::Ordering;
use std::ops::Add;

use foldhash::HashSet;

use super::identity::Identity;
use crate::ingest::files::File;
use crate::ingest::runs::part::RunPart;
use crate::study::{Batch, LabelId, MeasureId, Row, Text};

/// How often, in a whole study, chance may pass for a partial copy.
pub(super) const BY_CHANCE: f64 = 1e-4;

pub struct Repeated<'f> {
    pub file: &'f File,
    pub original: &'f File,
    pub records: usize,
    /// How many records it holds, against the original.
    pub extent: Ordering,
    /// Its records are of another mode than the original's.
    pub is_renamed: bool,
}

pub(super) struct Search<'s, 'f> {
    pub parts: &'s mut [RunPart<'f>],
    pub batch: &'s Batch,
    pub found: &'s mut Vec<Repeated<'f>>,
}

impl Search<'_, '_> {
    /// Leaves the copy only these rows, which join the original's run.
    pub fn note(&mut self, copy: usize, original: usize, own_rows: Vec<Row>) {
        let (key, whole) = (self.parts[original].key.clone(), self.parts[original].rows.len());
        let is_renamed = self.modes_of(&[copy]).is_disjoint(&self.modes_of(&[original]));
        let may_differ = |measure| is_renamed || self.batch.measure(measure).is_score();
        let both = [copy, original];
        if self.differ_in_a_measure(both, may_differ) && (is_renamed || self.differ_in_a_label(both)) {
            return;
        }
        let original = self.parts[original].source.file;
        let part = &mut self.parts[copy];
        let records = part.rows.len() - own_rows.len();
        self.found.push(Repeated {
            file: part.source.file,
            original,
            records,
            is_renamed,
            extent: if own_rows.is_empty() { records.cmp(&whole) } else { Ordering::Less },
        });
        if (&part.key.environment, &part.key.phase) == (&key.environment, &key.phase) {
            part.key = key;
        }
        part.rows = own_rows;
    }

    /// Whether each has its own value of one, such as the name of its grader.
    fn differ_in_a_label(&self, parts: [usize; 2]) -> bool {
        let differs = |label: LabelId| {
            let [ours, theirs] = parts.map(|part| self.values_of(label, &[part]));
            ours.is_disjoint(&theirs) && !ours.contains(&None) && !theirs.contains(&None)
        };
        self.batch.label_ids().filter(|label| !label.has_meaning()).any(differs)
    }

    /// As the same replies do under two graders: in a total, which rounding moves by less, or in a whole grade of one.
    fn differ_in_a_measure(&self, parts: [usize; 2], counts: impl Fn(MeasureId) -> bool) -> bool {
        let (batch, sides @ [ours, theirs]) = (self.batch, parts.map(|part| &self.parts[part].rows));
        let differs = |measure| {
            let [own, mut other] = sides.map(|rows| {
                let pair = |row: &Row| Some((Identity::Time.of(batch, *row), batch.value(measure, *row)?));
                Vec::from_iter(rows.iter().filter_map(pair))
            });
            other.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
            let room = own.iter().chain(&other).map(|(_, value)| value.abs() / 2.0).fold(0.0, f64::max);
            let is_flipped = |(time, value): &(u64, f64)| {
                let alike = &other[other.partition_point(|it| it.0 < *time)..other.partition_point(|it| it.0 <= *time)];
                let nearest = alike.get(alike.partition_point(|it| it.1 < value - room));
                !alike.is_empty() && nearest.is_none_or(|it| it.1 > value + room)
            };
            let [a, b] = [&own, &other].map(|pairs| pairs.iter().map(|(_, value)| *value).reduce(f64::add));
            let totals = a.zip(b).filter(|_| ours.len() == theirs.len());
            totals.is_some_and(|(a, b)| (a - b).abs() > 0.01 * a.abs()) || own.iter().any(is_flipped)
        };
        // A grader may skip a few.
        10 * ours.len().abs_diff(theirs.len()) < theirs.len()
            && batch.measure_ids().filter(|it| *it != MeasureId::ELAPSED && counts(*it)).any(differs)
    }

    pub fn are_apart(&self, one: usize, other: usize) -> bool {
        !std::ptr::eq(self.parts[one].source, self.parts[other].source)
    }

    pub fn limit(&self) -> f64 {
        (BY_CHANCE / self.parts.len() as f64).ln()
    }

    pub fn rows_of<'p>(&'p self, parts: &'p [usize]) -> impl Iterator<Item = Row> + Clone {
        parts.iter().flat_map(|part| self.parts[*part].rows.iter().copied())
    }

    pub fn modes_of(&self, parts: &[usize]) -> HashSet<Option<Text>> {
        self.values_of(LabelId::MODE, parts)
    }

    fn values_of(&self, label: LabelId, parts: &[usize]) -> HashSet<Option<Text>> {
        self.rows_of(parts).map(|row| self.batch.label(label, row)).collect()
    }
}
