//! Keeps unlike work from being pooled in silence: where a label confounds a comparison, its groups decide.

use indexmap::IndexMap;

use super::across_runs::{self, Joined};
use super::comparison::{Comparison, Split, SplitCause};
use super::figure::{Contrast, Figure};
use super::grouping::{conditions, in_order};
use super::sampler::Sampler;
use super::single::{self, holding};
use crate::stats::{Difference, Estimate, Verdict, mixes_differ};
use crate::study::{Condition, LabelId, Text};

/// Where groups lie far apart, a mix that differs by more than this share can move a median from one to another.
const SAME_MIX: f64 = 0.01;

/// How many records each side has in each group.
struct Mix(IndexMap<Vec<Option<Text>>, [usize; 2]>);

struct Examination<'e> {
    sampler: &'e Sampler<'e>,
    /// Of the runs that the pooled comparison rests on.
    contrast: Contrast,
    pooled: Verdict,
    /// How many ways of grouping are searched.
    searches: usize,
}

/// The pooled comparison, or the verdict of its groups where that one would mislead.
///
/// `far_apart` are those of the `candidates` that the study is grouped by.
pub(super) fn examine(
    sampler: &Sampler,
    contrast: &Contrast,
    Joined { comparison: pooled, used }: Joined,
    candidates: &[LabelId],
    far_apart: &[LabelId],
) -> Comparison {
    if candidates.is_empty() || pooled.lack.is_some() {
        return pooled;
    }
    let contrast = Contrast { a: contrast.a.in_runs(&used[0]), b: contrast.b.in_runs(&used[1]), ..*contrast };
    let mut examination = Examination { sampler, contrast, pooled: pooled.verdict, searches: 0 };
    // A label with no value that both sides share only restates which side a record is on.
    let mixes = candidates.iter().map(|label| (*label, examination.mix(&[*label])));
    let mixes = Vec::from_iter(mixes.filter(|(_, mix)| mix.0.len() > 1 && mix.shared().next().is_some()));
    let far_apart = Vec::from_iter(far_apart.iter().copied().filter(|label| mixes.iter().any(|(it, _)| it == label)));
    examination.searches = mixes.len() + usize::from(far_apart.len() > 1);

    let uneven = mixes.iter().filter(|(label, mix)| mix.differs(far_apart.contains(label)));
    let uneven = Vec::from_iter(uneven.map(|(label, _)| *label));
    let mut reversing = Vec::new();
    if !far_apart.is_empty() && examination.reverses(&far_apart) {
        reversing.clone_from(&far_apart);
    }
    for (label, _) in mixes.iter().filter(|(label, _)| far_apart != [*label]) {
        if !reversing.contains(label) && examination.reverses(&[*label]) {
            reversing.push(*label);
        }
    }
    let (cause, labels) = match (uneven.is_empty(), reversing.is_empty()) {
        (false, _) => (SplitCause::MixDiffers, [reversing, uneven].concat()),
        (true, false) => (SplitCause::Reverses, reversing),
        _ if pooled.is_settled() || far_apart.is_empty() => return pooled,
        _ => (SplitCause::FarApart, far_apart),
    };
    examination.split(pooled, examination.telling(labels), cause)
}

impl Examination<'_> {
    fn mix(&self, labels: &[LabelId]) -> Mix {
        let mut counts = IndexMap::<Vec<Option<Text>>, [usize; 2]>::new();
        for (side, figure) in self.contrast.sides().into_iter().enumerate() {
            for run in &figure.of.runs {
                for (values, rows) in self.sampler.parts(&figure.of, *run, labels).iter() {
                    counts.entry(values.clone()).or_default()[side] += rows.len();
                }
            }
        }
        Mix(counts)
    }

    /// The groups that both sides have, in order.
    fn groups(&self, labels: &[LabelId]) -> Vec<Vec<Condition>> {
        let (study, mix) = (self.sampler.study, self.mix(labels));
        let mut shared = Vec::from_iter(mix.shared());
        shared.sort_by(|a, b| in_order(study, a, b));
        shared.into_iter().map(|values| conditions(study, labels, values)).collect()
    }

    /// Without the labels that split nothing further.
    fn telling(&self, labels: Vec<LabelId>) -> Vec<LabelId> {
        let (mut kept, mut groups) = (Vec::new(), 1);
        for label in labels {
            kept.push(label);
            let now = self.mix(&kept).0.len();
            kept.truncate(kept.len() - usize::from(now == groups));
            groups = now;
        }
        kept
    }

    /// The comparison in one group, at a level shared among so many places.
    fn compare(&self, group: &[Condition], places: usize) -> Comparison {
        let contrast = Contrast { level: self.contrast.level.shared_among(places), ..self.contrast.within(group) };
        across_runs::compare(self.sampler, &contrast).comparison
    }

    /// Whether some group has a winner that loses another group, or loses the pooled comparison.
    fn reverses(&self, labels: &[LabelId]) -> bool {
        let groups = self.groups(labels);
        let point = |figure: &Figure| single::point(self.sampler, figure, self.sampler.study.config.quantile);
        let leans = |group: &Vec<Condition>| {
            let contrast = self.contrast.within(group);
            lean(point(&contrast.a)? - point(&contrast.b)?)
        };
        let leanings = Vec::from_iter(groups.iter().map(leans));
        let leaning = |verdict| groups.iter().zip(&leanings).filter(move |(_, it)| **it == Some(verdict));
        let is_won = |verdict| {
            let places = groups.len() * self.searches;
            self.pooled == verdict || leaning(verdict).any(|(group, _)| self.compare(group, places).verdict == verdict)
        };
        // The rarer way is the likelier to have no winner, and spares the rest of the search.
        let mut ways = [Verdict::Lower, Verdict::Higher];
        ways.sort_by_key(|verdict| leaning(*verdict).count());
        ways.into_iter().all(is_won)
    }

    fn split(&self, mut pooled: Comparison, labels: Vec<LabelId>, cause: SplitCause) -> Comparison {
        let groups = self.groups(&labels);
        let compare_all = |places| {
            let compared = groups.iter().map(|group| (group.clone(), self.compare(group, places)));
            Vec::from_iter(compared.filter(|(_, comparison)| comparison.difference.is_some()))
        };
        // That every group agrees needs no correction. Single winners do, unless the user asked for these groups.
        let mut compared = compare_all(1);
        let verdict = shared_verdict(&compared);
        if verdict == Verdict::Inconclusive && cause == SplitCause::FarApart {
            return pooled;
        }
        if verdict == Verdict::Inconclusive && !labels.iter().all(|label| self.sampler.study.by.contains(label)) {
            compared = compare_all(groups.len());
        }
        let judged = compared.iter().filter(|(_, it)| it.lack.is_none()).filter_map(|(_, it)| it.difference);
        let judged: Vec<Difference> = judged.collect();
        pooled.revise(|difference| {
            let spanned = |pooled: Estimate, groups: &mut dyn Iterator<Item = Estimate>| {
                let start = if judged.is_empty() { pooled } else { Estimate::exactly(pooled.value) };
                let start =
                    if verdict == Verdict::Inconclusive { holding(start, Estimate::exactly(0.0)) } else { start };
                groups.fold(start, holding)
            };
            difference.estimate = spanned(difference.estimate, &mut judged.iter().map(|it| it.estimate));
            difference.relative =
                difference.relative.map(|it| spanned(it, &mut judged.iter().filter_map(|it| it.relative)));
            difference.obstacle = None;
        });
        Comparison { verdict, split: Some(Split { labels, cause, groups: compared }), ..pooled }
    }
}

/// Which way a difference points.
fn lean(difference: f64) -> Option<Verdict> {
    (difference < 0.0).then_some(Verdict::Lower).or((difference > 0.0).then_some(Verdict::Higher))
}

/// The winner of every group. Those too small to judge must hold few of the records, and at least point the same way.
fn shared_verdict(groups: &[(Vec<Condition>, Comparison)]) -> Verdict {
    let way = |it: &Comparison| match it.verdict {
        Verdict::InsufficientData => it.estimate().and_then(|estimate| lean(estimate.value)),
        verdict => Some(verdict),
    };
    let first = groups.iter().find(|(_, it)| it.is_settled()).map(|(_, it)| it.verdict);
    let records = |is_settled| {
        groups.iter().filter(|(_, it)| it.is_settled() == is_settled).flat_map(|(_, it)| it.sizes).sum::<usize>()
    };
    first
        .filter(|_| records(true) > records(false) && groups.iter().all(|(_, it)| way(it) == first))
        .unwrap_or(Verdict::Inconclusive)
}

impl Mix {
    fn shared(&self) -> impl Iterator<Item = &Vec<Option<Text>>> {
        self.0.iter().filter(|(_, counts)| !counts.contains(&0)).map(|(values, _)| values)
    }

    fn differs(&self, lies_far_apart: bool) -> bool {
        let [a, b] = [0, 1].map(|side| Vec::from_iter(self.0.values().map(|counts| counts[side])));
        let [a_total, b_total] = [&a, &b].map(|counts| counts.iter().sum::<usize>() as f64);
        let moved: f64 = a.iter().zip(&b).map(|(a, b)| (*a as f64 / a_total - *b as f64 / b_total).max(0.0)).sum();
        (lies_far_apart && moved > SAME_MIX) || mixes_differ(&a, &b)
    }
}
