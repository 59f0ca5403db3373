//! One figure of one mode, as a claim names it.

use super::unit::{Dimension, WrittenUnit};
use crate::analysis::{Evaluator, Figure, Selection, Statistic};
use crate::phrase::list;
use crate::stats::Rule;
use crate::study::{Class, Condition, LabelId, MeasureId, RunId, Study, Text, UNLABELLED, Unit};
use crate::{Error, Result};

/// Stands for the one estimate of several runs, in `run=all`.
pub const ALL_RUNS: &str = "all";
/// Stands for all the modes together, in `p95(*)`.
pub const EVERY_MODE: &str = "*";

/// How a figure is worked out, whichever records it is of.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Definition {
    pub statistic: Statistic,
    pub measure: MeasureId,
    pub class: Class,
    pub answered_only: bool,
    pub rule: Rule,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Term {
    pub definition: Definition,
    pub mode: Text,
    /// Those on the run, the environment and the phase are among them.
    pub conditions: Vec<Condition>,
    /// `run=all` was given.
    pub joins_runs: bool,
}

impl Definition {
    /// What a claim means where it gives no option.
    pub fn plain(study: &Study, statistic: Statistic) -> Self {
        let (measure, rule) = (statistic.default_measure(study), study.config.quantile);
        Self { statistic, measure, class: Class::Normal, answered_only: false, rule }
    }

    pub fn dimension(self, study: &Study) -> Dimension {
        let measure = study.measure(self.measure);
        let is_as_recorded = self.statistic.is_of_measure() && !matches!(self.statistic, Statistic::Per(_));
        let named = || WrittenUnit::ending(&measure.name, measure.unit == Unit::PerSecond).filter(|_| is_as_recorded);
        match self.statistic.unit(measure) {
            _ if self.statistic.is_rate() => Dimension::Rate,
            Unit::PerSecond => named().map_or(Dimension::Speed, Dimension::In),
            Unit::Time => Dimension::Time,
            Unit::Bytes => Dimension::Bytes,
            Unit::Usd => Dimension::Money,
            Unit::Flag if self.statistic == Statistic::Mean || self.statistic.is_pass() => Dimension::Share,
            Unit::Number if measure.is_in_per_cent() => Dimension::Percentage,
            Unit::Number if let Some(unit) = named() => Dimension::In(unit),
            Unit::Flag | Unit::Number => Dimension::Number,
        }
    }
}

impl Term {
    pub fn new(definition: Definition, mode: Text, conditions: Vec<Condition>) -> Self {
        Self { definition, mode, conditions, joins_runs: false }
    }

    /// The runs that it names and that have its mode.
    pub fn runs(&self, study: &Study) -> Vec<RunId> {
        let is_admitted = |run: &RunId| admits(study, &self.conditions, *run);
        match self.mode == study.every_mode {
            true => (0..study.runs.len()).filter(is_admitted).collect(),
            false => study.runs_with(self.mode).filter(is_admitted).collect(),
        }
    }

    pub fn figure(&self, runs: &[RunId]) -> Figure {
        let Definition { statistic, measure, class, answered_only, .. } = self.definition;
        let of = Selection {
            class,
            answered_only,
            conditions: on_records(&self.conditions),
            ..Selection::new(self.mode, runs)
        };
        Figure { measure, statistic, of }
    }

    /// The value alone, which is cheap enough for a search.
    pub fn point(&self, evaluator: &Evaluator, runs: &[RunId]) -> Option<f64> {
        evaluator.point(&self.figure(runs), self.definition.rule)
    }

    /// In the claim language. `show` gives the form in which a recorded name may appear.
    pub fn spelled(&self, study: &Study, show: &dyn Fn(&str) -> String) -> String {
        format!("{}({})", self.definition.statistic, self.arguments(None, study, show))
    }

    /// What stands in its brackets: its mode, any `rival`, and its options.
    pub fn arguments(&self, rival: Option<Text>, study: &Study, show: &dyn Fn(&str) -> String) -> String {
        let (definition, plain) = (self.definition, Definition::plain(study, self.definition.statistic));
        let name =
            |mode: Text| if mode == study.every_mode { EVERY_MODE.to_owned() } else { quoted(&show(study.raw(mode))) };
        let mut parts = Vec::from_iter([self.mode].into_iter().chain(rival).map(name));
        if definition.measure != plain.measure && definition.statistic.is_of_measure() {
            parts.push(format!("measure={}", quoted(&show(&study.measure(definition.measure).name))));
        }
        if let Statistic::Per(per) = definition.statistic {
            parts.push(format!("per={}", quoted(&show(&study.measure(per).name))));
        }
        parts.extend(self.joins_runs.then(|| format!("run={ALL_RUNS}")));
        for Condition { label, value, is_negated } in &self.conditions {
            let key = if *label == LabelId::ENVIRONMENT { "env".to_owned() } else { show(&study.label(*label).name) };
            let value = value.as_deref().map_or(UNLABELLED.to_owned(), show);
            parts.push(format!("{}{}={}", quoted(&key), if *is_negated { "!" } else { "" }, quoted(&value)));
        }
        parts.extend((definition.class != plain.class).then(|| format!("class={}", definition.class)));
        parts.extend(definition.answered_only.then(|| "of=answered".to_owned()));
        parts.extend((definition.rule != plain.rule).then(|| format!("quantile={}", rule_name(definition.rule))));
        parts.join(", ")
    }
}

/// As `report.toml` spells it.
pub fn rule_name(rule: Rule) -> &'static str {
    match rule {
        Rule::NearestRank => "nearest_rank",
        Rule::Linear => "linear",
    }
}

/// A quote inside quotes is doubled.
fn quoted(name: &str) -> String {
    let is_plain =
        !name.is_empty() && name.trim() == name && !name.contains([',', '(', ')', '[', ']', '"', '\'', '=', '!']);
    if is_plain { name.to_owned() } else { format!("\"{}\"", name.replace('"', "\"\"")) }
}

/// Whether all the records of a run share this label.
pub fn is_of_runs(label: LabelId) -> bool {
    matches!(label, LabelId::RUN | LabelId::ENVIRONMENT | LabelId::PHASE)
}

pub fn in_run(study: &Study, run: RunId) -> Condition {
    Condition::is(LabelId::RUN, Some(study.raw(study.runs[run].name)))
}

pub fn on_records(conditions: &[Condition]) -> Vec<Condition> {
    conditions.iter().filter(|condition| !is_of_runs(condition.label)).cloned().collect()
}

/// A run's own value for one of the labels that its records share.
pub fn run_label(study: &Study, run: RunId, label: LabelId) -> Option<Text> {
    let run = &study.runs[run];
    match label {
        LabelId::RUN => Some(run.name),
        LabelId::ENVIRONMENT => run.environment,
        _ => run.phase,
    }
}

pub fn admits(study: &Study, conditions: &[Condition], run: RunId) -> bool {
    conditions.iter().filter(|it| is_of_runs(it.label)).all(|Condition { label, value, is_negated }| {
        (run_label(study, run, *label).map(|text| study.raw(text)) == value.as_deref()) != *is_negated
    })
}

pub fn require_one_environment(study: &Study, runs: &[RunId]) -> Result<()> {
    let environments = indexmap::IndexSet::<_>::from_iter(runs.iter().map(|run| study.runs[*run].environment));
    if environments.len() < 2 {
        return Ok(());
    }
    let environments = environments.iter().map(|it| format!("env={}", it.map_or(UNLABELLED, |it| study.shown(it))));
    let runs = runs.iter().map(|run| format!("run={}", study.shown(study.runs[*run].name)));
    let choices = list(environments.chain(runs), 10);
    Err(Error::new(format!("the study has several environments, and no figure mixes them; the choices are {choices}")))
}
