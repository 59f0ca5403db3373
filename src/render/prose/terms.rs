//! The words for two sides and the figure that they are compared by.

use crate::analysis::{Contrast, Selection, Statistic};
use crate::phrase::{decimals_for, fixed};
use crate::render::caveat::Subject;
use crate::render::notation::Notation;
use crate::render::view::View;
use crate::stats::{Difference, Lead, Verdict};
use crate::study::{Direction, Unit};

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
    /// " in time to first token", where "faster" alone would be taken for the main measure.
    pub aspect: String,
    /// It is one total divided by another, so it is neither a speed nor a price.
    is_quotient: bool,
}

impl Terms {
    pub fn of(view: &View, contrast: &Contrast) -> Self {
        let (study, figure) = (view.study, &contrast.a);
        let (measure, unit) = (study.measure(figure.measure), Notation::unit_of(study, figure));
        let is_of_measure = figure.statistic.is_of_measure();
        let name = |own: &Selection, other: &Selection| match study.shown(own.mode) {
            mode if own.mode != other.mode => mode.to_owned(),
            mode if own.conditions != other.conditions => format!("{mode} at {}", view.group_name(&own.conditions)),
            mode => format!("{mode}{}", view.in_runs(&own.runs)),
        };
        let title = view.measure_title(figure.measure);
        let is_quotient = matches!(figure.statistic, Statistic::Per(_));
        let is_aside = is_of_measure && !is_quotient && measure.is_pace() && figure.measure != study.main_measure();
        let names = [name(&contrast.a.of, &contrast.b.of), name(&contrast.b.of, &contrast.a.of)];
        let are_long = names.iter().any(|name| name.chars().count() > LONG_NAME);
        Self {
            again: if are_long { ["the first", "the second"].map(str::to_owned) } else { names.clone() },
            names,
            is_quotient,
            figure: view.figure_title(figure.measure, figure.statistic),
            unit,
            good: if measure.better == Direction::Higher || (!is_of_measure && figure.statistic != Statistic::Failed) {
                Verdict::Higher
            } else {
                Verdict::Lower
            },
            wins: if measure.better == Direction::Unknown && is_of_measure { "is lower" } else { "wins" },
            aspect: if is_aside { format!(" in {title}") } else { String::new() },
        }
    }

    pub fn is_pace(&self) -> bool {
        matches!(self.unit, Unit::Time | Unit::PerSecond) && !self.is_quotient
    }

    /// What is found about times says nothing of a score or a cost.
    pub fn subject(&self) -> Subject {
        if self.is_pace() { Subject::Comparison } else { Subject::Success }
    }

    /// "output tokens", where the figure is the mean of things that are counted.
    pub fn things(&self) -> Option<&str> {
        self.figure.strip_prefix("mean ").filter(|it| self.unit == Unit::Number && it.ends_with(" tokens"))
    }

    /// "is faster", "has a higher mean score".
    pub fn predicate(&self, verdict: Verdict) -> String {
        match (self.unit, verdict == Verdict::Lower) {
            (_, is_lower) if self.is_quotient => {
                format!("has a {} {}", if is_lower { "lower" } else { "higher" }, self.figure)
            }
            (Unit::Time, true) | (Unit::PerSecond, false) => "is faster".to_owned(),
            (Unit::Time | Unit::PerSecond, _) => "is slower".to_owned(),
            (Unit::Usd, is_lower) => format!("costs {}", if is_lower { "less" } else { "more" }),
            (_, is_lower) if self.figure == "share right" => {
                format!("is right {} often", if is_lower { "less" } else { "more" })
            }
            (_, is_lower) => match self.things() {
                Some(things) => format!("has {} {things}", if is_lower { "fewer" } else { "more" }),
                None => format!("has a {} {}", if is_lower { "lower" } else { "higher" }, self.figure),
            },
        }
    }

    /// "a is faster than b".
    pub fn statement(&self, verdict: Verdict) -> String {
        let [a, b] = &self.names;
        format!("{a} {} than {b}{}", self.predicate(verdict), self.aspect)
    }

    /// "Is a faster than b?"
    pub fn question(&self) -> String {
        let ([a, b], predicate) = (&self.names, self.predicate(self.good));
        match predicate.split_once(' ').unwrap_or_default() {
            ("is", rest) => format!("Is {a} {rest} than {b}{}?", self.aspect),
            ("has", rest) => format!("Does {a} have {rest} than {b}?"),
            (_, rest) => format!("Does {a} cost {rest} than {b}?"),
        }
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

/// "2.8" or "104", and with as many digits as it takes where it is near 1.
pub fn times(factor: f64) -> String {
    fixed(factor, decimals_for(factor, 2).max(if factor < 1.5 { decimals_for(factor - 1.0, 1).max(2) } else { 0 }))
}

/// The size of a difference, to follow "by": "12%", or from 2 on "a factor of 2.8".
pub fn margin(difference: Difference) -> Option<String> {
    let (factor, percent) = (factor(difference)?, difference.relative?.value.abs() * 100.0);
    let decimals = decimals_for(percent, 2);
    Some(if factor < 2.0 { fixed(percent, decimals) + "%" } else { format!("a factor of {}", times(factor)) })
}
