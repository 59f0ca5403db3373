//! The words for two sides and the figure that they are compared by.

use crate::analysis::{Contrast, Selection, Statistic};
use crate::phrase::{decimals_for, fixed};
use crate::render::caveat::Subject;
use crate::render::notation::Notation;
use crate::render::view::View;
use crate::stats::{Difference, Lead, Verdict};
use crate::study::{Direction, LabelId, Unit};

/// A name with more characters is said once in a sentence.
const LONG_NAME: usize = 24;

pub struct Terms {
    /// Of `a` and `b`.
    pub names: [String; 2],
    /// The same for a second mention, where the names are long.
    pub again: [String; 2],
    /// "median time".
    pub figure: String,
    pub unit: Unit,
    /// The verdict that speaks for `a`. A measure without a direction is asked about as "lower".
    pub good: Verdict,
    /// "wins", or "is lower" where neither way is the better.
    pub wins: &'static str,
    /// The same for "leads" and "trails".
    pub leads: &'static str,
    pub trails: &'static str,
    /// " in time to first token", where "faster" alone would be taken for the main measure.
    pub aspect: String,
    pub quality: Quality,
    /// The figures are averages of phases that lie far apart, and so may be like no record.
    pub spans_phases: bool,
}

/// What the figure says of a side, which decides the verb.
#[derive(Debug, Clone, PartialEq)]
pub enum Quality {
    Speed,
    /// A speed whose name says what is counted, as "tokens a second" does.
    Pace(String),
    Price,
    Rightness,
    /// The mean number of these things, such as "output tokens".
    Count(String),
    /// Any other figure is lower or higher.
    Size,
}

impl Terms {
    pub fn of(view: &View, contrast: &Contrast) -> Self {
        let (study, figure) = (view.study, &contrast.a);
        let (measure, unit) = (study.measure(figure.measure), Notation::unit_of(study, figure));
        let is_of_measure = figure.statistic.is_of_measure();
        let name = |own: &Selection, other: &Selection| match study.shown(own.mode) {
            _ if own.mode == study.every_mode && own.runs.len() == 1 => view.run_name(own.runs[0]).to_owned(),
            mode if own.mode != other.mode => mode.to_owned(),
            mode if own.conditions != other.conditions => format!("{mode} at {}", view.group_name(&own.conditions)),
            mode => format!("{mode}{}", view.in_runs(&own.runs)),
        };
        let title = view.measure_title(figure.measure);
        let is_quotient = matches!(figure.statistic, Statistic::Per(_));
        let is_aside = is_of_measure && !is_quotient && measure.is_pace() && figure.measure != study.main_measure();
        let names = [name(&contrast.a.of, &contrast.b.of), name(&contrast.b.of, &contrast.a.of)];
        let [wins, leads, trails] = match measure.better == Direction::Unknown && is_of_measure {
            true => ["is lower", "is lower", "is higher"],
            false => ["wins", "leads", "trails"],
        };
        let are_long = names.iter().any(|name| name.chars().count() > LONG_NAME);
        Self {
            again: if are_long { ["the first", "the second"].map(str::to_owned) } else { names.clone() },
            names,
            quality: match (unit, figure.statistic) {
                _ if is_quotient => Quality::Size,
                (Unit::PerSecond, _) if is_of_measure && measure.title.ends_with(" a second") => {
                    Quality::Pace(title.clone())
                }
                (Unit::Time | Unit::PerSecond, _) => Quality::Speed,
                (Unit::Usd, _) => Quality::Price,
                (_, Statistic::Mean) if view.is_share_right(figure.measure) => Quality::Rightness,
                (Unit::Number, Statistic::Mean) if measure.name.ends_with("_tokens") => Quality::Count(title.clone()),
                _ => Quality::Size,
            },
            figure: view.figure_title(figure.measure, figure.statistic),
            unit,
            good: if measure.better == Direction::Higher || (!is_of_measure && figure.statistic != Statistic::Failed) {
                Verdict::Higher
            } else {
                Verdict::Lower
            },
            wins,
            leads,
            trails,
            spans_phases: study.table.varies(LabelId::PHASE)
                && view
                    .evaluator
                    .verdict(contrast)
                    .runs
                    .iter()
                    .any(|runs| view.evaluator.grouping(runs).contains(&LabelId::PHASE)),
            aspect: if is_aside { format!(" in {title}") } else { String::new() },
        }
    }

    pub fn is_pace(&self) -> bool {
        matches!(self.quality, Quality::Speed | Quality::Pace(_))
    }

    /// What is found about times says nothing of a score or a cost.
    pub fn subject(&self) -> Subject {
        if self.is_pace() { Subject::Comparison } else { Subject::Success }
    }

    /// What follows "3 times as".
    pub fn as_much(&self) -> &'static str {
        match (self.is_pace(), self.good) {
            (true, _) => "fast",
            (_, Verdict::Lower) => "low",
            _ => "high",
        }
    }

    /// The verb as in a statement and as in a question, and what follows it.
    fn verb_and_rest(&self, verdict: Verdict) -> ([&'static str; 2], String) {
        let pick = |lower: &str, higher: &str| if verdict == Verdict::Lower { lower } else { higher }.to_owned();
        let (is, has) = (["is", ""], ["has", "have "]);
        match &self.quality {
            Quality::Speed if self.unit == Unit::Time => (is, pick("faster", "slower")),
            Quality::Speed | Quality::Pace(_) => (is, pick("slower", "faster")),
            Quality::Price => (["costs", "cost "], pick("less", "more")),
            Quality::Rightness => (is, pick("right less often", "right more often")),
            Quality::Count(things) => (has, format!("{} {things}", pick("fewer", "more"))),
            Quality::Size => (has, format!("a {} {}", pick("lower", "higher"), self.figure)),
        }
    }

    /// "is faster", "has a higher mean score".
    pub fn predicate(&self, verdict: Verdict) -> String {
        let ([verb, _], rest) = self.verb_and_rest(verdict);
        format!("{verb} {rest}")
    }

    /// "a is faster than b".
    pub fn statement(&self, verdict: Verdict) -> String {
        let [a, b] = &self.names;
        format!("{a} {} than {b}{}", self.predicate(verdict), self.aspect)
    }

    /// "Is a faster than b?"
    pub fn question(&self) -> String {
        let ([a, b], ([_, verb], rest)) = (&self.names, self.verb_and_rest(self.good));
        format!("{} {a} {verb}{rest} than {b}{}?", if verb.is_empty() { "Is" } else { "Does" }, self.aspect)
    }

    /// "whether a or b is faster".
    pub fn whether(&self) -> String {
        let [a, b] = &self.names;
        format!("whether {a} or {b} {}{}", self.predicate(self.good), self.aspect)
    }

    /// How many `a` won, and how many `b`.
    pub fn won(&self, lead: Lead) -> [usize; 2] {
        if self.good == Verdict::Lower { [lead.a, lead.b] } else { [lead.b, lead.a] }
    }

    /// The side that a verdict speaks for, 0 for `a`.
    pub fn winner(&self, verdict: Verdict) -> Option<usize> {
        verdict.is_settled().then(|| usize::from(verdict != self.good))
    }
}

/// How many times the smaller figure the larger is.
pub fn factor(difference: Difference) -> Option<f64> {
    let ratio = difference.relative?.value + 1.0;
    Some(ratio.max(1.0 / ratio)).filter(|factor| ratio > 0.0 && factor.is_finite())
}

/// "2.8", "15.5" or "104", and with as many digits as it takes where it is near 1.
pub fn times(factor: f64) -> String {
    fixed(
        factor,
        decimals_for(factor, if (10.05..19.5).contains(&factor) { 3 } else { 2 }).max(if factor < 1.5 {
            decimals_for(factor - 1.0, 1).max(2)
        } else {
            0
        }),
    )
}

/// The size of a difference, to follow "by": "12%", or from 2 on "a factor of 2.8".
pub fn margin(difference: Difference) -> Option<String> {
    let (factor, percent) = (factor(difference)?, difference.relative?.value.abs() * 100.0);
    let decimals = decimals_for(percent, 2);
    Some(if factor < 2.0 { fixed(percent, decimals) + "%" } else { format!("a factor of {}", times(factor)) })
}
