//! Finds the labels that may stand for unlike work, and those among them that set a measure far apart.

use std::cmp::Ordering;
use std::hash::BuildHasher;

use foldhash::quality::FixedState;
use indexmap::IndexMap;

use super::figure::Selection;
use super::sampler::Sampler;
use crate::stats::{Percentile, nearest_rank, sets_apart};
use crate::study::{Class, Condition, LabelId, LabelKind, Row, RunId, Study, Text, naturally};

/// Groups lie far apart where the median of one is this many times that of another.
const FAR_APART: f64 = 1.5;
/// So many times apart, and with no overlap, a few records a group are enough.
const VERY_FAR_APART: f64 = 3.0;
const MIN_IN_GROUP: usize = 3;
/// This many records of a mode show whether its groups lie far apart.
const MOST_LOOKED_AT: usize = 4096;

/// The labels of work. A case that pairs is not among them: it makes cells, but no groups to show.
pub(super) fn candidates(study: &Study) -> Vec<LabelId> {
    let are_unpaired = |rows: &[Row]| {
        let table = &study.table;
        table.traits_of(rows).iter().any(|it| !it.cases_pair) && rows.iter().any(|row| table.case(*row).is_some())
    };
    let has_unpaired_cases =
        || study.runs.iter().flat_map(|run| &run.modes).any(|it| are_unpaired(it.rows(Class::Normal)));
    let is_work = |id: LabelId| study.label(id).kind.may_be_unlike_work();
    let is_open = |id: LabelId| !id.has_meaning() || (id == LabelId::CASE && has_unpaired_cases());
    let ids = study.labels().map(|(id, _)| id).filter(|id| study.table.varies(*id) && !study.pooled.contains(id));
    let mut found: Vec<LabelId> = ids.filter(|id| (is_work(*id) || study.by.contains(id)) && is_open(*id)).collect();
    // Of labels that split the records alike the first is used, and a scenario's name says more than its URL.
    found.sort_by_key(|id| *id == LabelId::CASE);
    found
}

/// The labels of `--by`, the settings, and then each that sets some mode's values far apart within the groups of those before it.
pub(super) fn grouping(sampler: &Sampler, runs: &[RunId]) -> Vec<LabelId> {
    let (study, mut chosen) = (sampler.study, sampler.study.by.clone());
    // A phase makes no cells, since each run has one, but it sets runs apart.
    let has_phases = runs.iter().any(|run| study.runs[*run].phase != study.runs[runs[0]].phase);
    let phase = Some(LabelId::PHASE).filter(|phase| has_phases && !study.pooled.contains(phase));
    let candidates = &Vec::from_iter(sampler.labels_of_work.iter().copied().chain(phase));
    if candidates.iter().all(|label| chosen.contains(label)) {
        return chosen;
    }
    let modes: indexmap::IndexSet<Text> =
        runs.iter().flat_map(|run| &study.runs[*run].modes).map(|it| it.mode).collect();
    let measure = study.main_measure();
    let looked_at = |mode: Text| {
        let selection = Selection::new(mode, &[]);
        let rows = Vec::from_iter(runs.iter().map(|run| sampler.rows(&selection, *run)));
        // Every nth row could fall on one group of a regular pattern, so rows are drawn by their hash.
        let one_in = rows.iter().map(|rows| rows.len()).sum::<usize>().div_ceil(MOST_LOOKED_AT) as u64;
        let rows = rows.iter().flat_map(|rows| rows.iter().copied());
        let drawn = rows.filter(|row| FixedState::default().hash_one(row) % one_in == 0);
        let answered = drawn.filter(|row| study.table.status(*row).is_full_answer());
        Vec::from_iter(answered.filter_map(|row| Some((row, study.table.value(measure, row).filter(|it| *it > 0.0)?))))
    };
    let samples: Vec<Vec<(Row, f64)>> = modes.iter().copied().map(looked_at).collect();
    for label in candidates.iter().filter(|label| study.label(**label).kind == LabelKind::Setting) {
        if !chosen.contains(label) && modes.iter().any(|mode| splits_further(sampler, *mode, runs, &chosen, *label)) {
            chosen.push(*label);
        }
    }
    // One label's effect may show only once that of a later one is taken out.
    for (turn, label) in candidates.iter().chain(candidates).enumerate() {
        let others = Vec::from_iter(candidates.iter().copied().filter(|it| it != label));
        // Two may hide each other's. The cells of all the others are the same in both passes, and too small for a test.
        let may_be_hidden = turn < candidates.len() && others.iter().any(|it| !chosen.contains(it));
        let shows = |sample: &Vec<(Row, f64)>| {
            let groups = groups_within(study, sample, &chosen, *label);
            are_very_far_apart(&groups)
                || are_far_apart(&groups)
                || (may_be_hidden && are_very_far_apart(&groups_within(study, sample, &others, *label)))
        };
        if !chosen.contains(label) && samples.iter().any(shows) {
            chosen.push(*label);
        }
    }
    chosen[study.by.len()..].sort_by_key(|label| candidates.iter().position(|it| it == label));
    chosen
}

/// Whether a mode has more groups with this label than without it.
fn splits_further(sampler: &Sampler, mode: Text, runs: &[RunId], chosen: &[LabelId], label: LabelId) -> bool {
    let (selection, labels) = (Selection::new(mode, &[]), [chosen, &[label]].concat());
    let runs = runs.iter().filter(|run| sampler.study.records(**run, mode).is_some());
    let parts = Vec::from_iter(runs.map(|run| sampler.parts(&selection, *run, &labels)));
    let groups = |width| {
        foldhash::HashSet::from_iter(parts.iter().flat_map(|it| it.keys()).map(|values| &values[..width])).len()
    };
    groups(labels.len()) > groups(chosen.len())
}

fn median(values: &[f64]) -> f64 {
    nearest_rank(values, Percentile::P50)
}

/// For each value of the label, the values over the median of their cell of `chosen`. The lowest group comes first.
fn groups_within(study: &Study, sample: &[(Row, f64)], chosen: &[LabelId], label: LabelId) -> Vec<Vec<f64>> {
    let table = &study.table;
    let mut cells = IndexMap::<Vec<Option<Text>>, Vec<(Option<Text>, f64)>>::new();
    for (row, value) in sample {
        let cell = chosen.iter().map(|label| table.label(*label, *row)).collect();
        cells.entry(cell).or_default().push((table.label(label, *row), *value));
    }
    let mut groups = IndexMap::<Option<Text>, Vec<f64>>::new();
    for cell in cells.values().filter(|cell| cell.iter().any(|(group, _)| *group != cell[0].0)) {
        let usual = median(&Vec::from_iter(cell.iter().map(|(_, value)| *value)));
        cell.iter().for_each(|(group, value)| groups.entry(*group).or_default().push(value / usual));
    }
    let mut groups: Vec<Vec<f64>> = groups.into_values().filter(|group| group.len() >= MIN_IN_GROUP).collect();
    groups.sort_by_cached_key(|group| median(group).to_bits());
    groups
}

fn are_very_far_apart(groups: &[Vec<f64>]) -> bool {
    let [low, .., high] = groups else { return false };
    high.iter().copied().fold(f64::INFINITY, f64::min) / low.iter().copied().fold(0.0, f64::max) >= VERY_FAR_APART
}

fn are_far_apart(groups: &[Vec<f64>]) -> bool {
    matches!(groups, [low, .., high] if median(high) / median(low) >= FAR_APART && sets_apart(groups))
}

/// Numbers by their size, and other values as people sort names. A missing value comes last.
pub(super) fn in_order(study: &Study, a: &[Option<Text>], b: &[Option<Text>]) -> Ordering {
    let order = |(a, b): (&Option<Text>, &Option<Text>)| {
        let (Some(a), Some(b)) = (a.map(|it| study.raw(it)), b.map(|it| study.raw(it))) else { return b.cmp(a) };
        let size = |value: &str| value.parse::<f64>().ok().filter(|size| size.is_finite()).unwrap_or(f64::INFINITY);
        size(a).total_cmp(&size(b)).then_with(|| naturally(a, b))
    };
    a.iter().zip(b).map(order).find(|order| order.is_ne()).unwrap_or(Ordering::Equal)
}

pub(super) fn conditions(study: &Study, labels: &[LabelId], values: &[Option<Text>]) -> Vec<Condition> {
    labels.iter().zip(values).map(|(label, value)| Condition::is(*label, value.map(|it| study.raw(it)))).collect()
}
