//! A range of commits that were measured together, and the steps from one to the next at which the speed changed.

use indexmap::{IndexMap, IndexSet};
use rayon::prelude::*;

use super::matching::{self, Facing};
use crate::analysis::comparison::Comparison;
use crate::analysis::evaluator::Evaluator;
use crate::analysis::figure::{Contrast, Figure, Scope};
use crate::stats::Level;
use crate::study::{Class, Condition, MeasureId, Study, Text};

#[derive(Debug)]
pub struct History {
    /// From the oldest.
    pub commits: Vec<Text>,
    /// Those of them that mostly fail, which the steps pass over.
    pub failing: Vec<Text>,
    pub measure: MeasureId,
    pub series: Vec<Series>,
}

/// One kind of work, over all the commits.
#[derive(Debug)]
pub struct Series {
    pub scope: Scope,
    pub steps: Vec<Step>,
    /// From the first commit to the last, which shows what many small steps add up to.
    pub overall: Option<Step>,
}

#[derive(Debug)]
pub struct Step {
    /// Before and after.
    pub commits: [Text; 2],
    /// With after as `a`, at a level that all the steps share.
    pub comparison: Comparison,
    /// Whether it is shown to be larger than [`History::LEAST_CHANGE`].
    pub is_change: bool,
}

impl History {
    /// The label that names the commit which was measured before a record's own.
    pub const FOLLOWS: &str = "follows";
    /// The label that lists the commits between those two, which did not build.
    pub const UNBUILT: &str = "unbuilt";
    /// Two builds of the same code differ a little, by where they lie in memory, and enough rounds would show it.
    pub const LEAST_CHANGE: f64 = 0.02;

    /// `None` unless the study's modes are a chain of commits.
    pub fn of(evaluator: &Evaluator) -> Option<Self> {
        let (study, commits) = (evaluator.study, chain(evaluator.study)?);
        let (measure, all) = (study.main_measure(), Scope::of(&Vec::from_iter(0..study.runs.len())));
        let statistic = evaluator.usual(measure);
        let works = |commit: &Text| {
            evaluator.point(&all.figure(*commit, measure, statistic), study.config.quantile).is_some_and(f64::is_finite)
        };
        let (working, failing): (Vec<Text>, Vec<Text>) = commits.iter().copied().partition(works);
        let mut pairs = Vec::from_iter(working.windows(2).map(|two| [two[0], two[1]]));
        let whole = (pairs.len() > 1).then(|| [working[0], working[working.len() - 1]]);
        pairs.first()?;
        pairs.extend(whole);
        let faced =
            Vec::from_iter(matching::facing(evaluator, &pairs).into_iter().flatten().filter(Facing::is_matched));
        let level = Level::STANDARD.shared_among(faced.len());
        let step = |facing: &Facing| {
            let [b, a] = facing.sides.clone().map(|of| Figure { measure, statistic, of });
            Step::new(facing.sides.each_ref().map(|side| side.mode), evaluator.verdict(&Contrast { a, b, level }))
        };
        let steps: Vec<Step> = faced.par_iter().map(step).collect();
        let mut series = IndexMap::<&[Condition], Series>::new();
        for (facing, step) in faced.iter().zip(steps) {
            let conditions = &facing.sides[0].conditions;
            let scope = Scope { conditions: conditions.clone(), ..all.clone() };
            let own = series.entry(conditions).or_insert(Series { scope, steps: Vec::new(), overall: None });
            if Some(step.commits) == whole { own.overall = Some(step) } else { own.steps.push(step) }
        }
        Some(Self { commits, failing, measure, series: series.into_values().collect() })
    }

    pub fn steps(&self) -> impl Iterator<Item = &Step> {
        self.series.iter().flat_map(|series| &series.steps)
    }

    /// The commits just before this one that did not build, as recorded.
    pub fn unbuilt_before(study: &Study, commit: Text) -> Option<Text> {
        label_of(study, Self::UNBUILT, commit)
    }
}

impl Step {
    fn new(commits: [Text; 2], comparison: Comparison) -> Self {
        let is_beyond = |share: Option<f64>, sign: f64| {
            share.is_some_and(|share| sign * share.ln_1p() > History::LEAST_CHANGE.ln_1p())
        };
        let is_change = match comparison.relative() {
            Some(relative) => is_beyond(relative.lo, 1.0) || is_beyond(relative.hi, -1.0),
            None => comparison.is_settled(),
        };
        Self { commits, comparison, is_change }
    }
}

fn label_of(study: &Study, name: &str, mode: Text) -> Option<Text> {
    let (label, _) = study.labels().find(|(_, label)| label.name == name)?;
    let records = study.records(study.runs_with(mode).next()?, mode)?;
    study.table.label(label, *records.rows(Class::All).first()?)
}

/// The modes in order, if each but the first follows another and they were all measured in one environment.
fn chain(study: &Study) -> Option<Vec<Text>> {
    study.labels().find(|(_, label)| label.name == History::FOLLOWS)?;
    let next = IndexMap::<_, _>::from_iter(study.modes().map(|mode| (label_of(study, History::FOLLOWS, mode), mode)));
    let mut commits = IndexSet::from([*next.get(&None)?]);
    while next.get(&commits.last().copied()).is_some_and(|commit| commits.insert(*commit)) {}
    let is_whole = commits.len() == study.modes().len() && study.environments().len() == 1;
    (is_whole && study.runs.iter().all(|run| run.side == 0)).then(|| commits.into_iter().collect())
}
