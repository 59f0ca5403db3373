//! What a number of an article is: a figure, or arithmetic on figures.

use super::customs::Custom;
use crate::claims::syntax::{Expression, Form};
use crate::claims::term::Term;
use crate::study::Study;

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Formula {
    Figure(Expression, Option<Custom>),
    /// The value of a label, such as a count of threads.
    Setting(String),
    /// A factor that the records do not hold, and that a whole column fits.
    Fitted(String),
    Joined(Operation, Box<[Formula; 2]>),
    /// The deviation of a ratio, from those of its sides.
    Propagated(Box<Formula>),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Operation {
    /// One that the claim language has.
    Claimed(Form),
    Sum,
    Product,
}

impl Operation {
    pub fn of(self, a: f64, b: f64) -> f64 {
        match self {
            Self::Claimed(form) => form.of(a, b),
            Self::Sum => a + b,
            Self::Product => a * b,
        }
    }
}

impl Formula {
    pub fn joined(a: Self, operation: Operation, b: Self) -> Self {
        Self::Joined(operation, Box::new([a, b]))
    }

    /// The same in the claim language, whose value may differ by a custom.
    pub fn claim(&self) -> Option<Expression> {
        match self {
            Self::Figure(expression, custom) => custom.is_none_or(Custom::keeps_meaning).then(|| expression.clone()),
            Self::Joined(Operation::Claimed(form), sides) => {
                let (a, b) = (sides[0].term()?, sides[1].term()?);
                let is_alike =
                    (a.definition.statistic, a.definition.measure) == (b.definition.statistic, b.definition.measure);
                let b = Term { definition: a.definition, ..b.clone() };
                is_alike.then(|| Expression::between(a.clone(), *form, b))
            }
            _ => None,
        }
    }

    /// Its term, if it is one whole figure of the claim language.
    pub fn term(&self) -> Option<&Term> {
        match self {
            Self::Figure(expression, custom) if custom.is_none_or(Custom::keeps_meaning) => expression.lone_term(),
            _ => None,
        }
    }

    /// What it is made of, from the left.
    pub fn leaves(&self) -> Vec<&Self> {
        match self {
            Self::Joined(_, sides) => sides.iter().flat_map(Self::leaves).collect(),
            _ => vec![self],
        }
    }

    pub fn shown(&self, study: &Study) -> String {
        let (operation, sides) = match self {
            Self::Figure(expression, custom) => {
                return custom.map_or("{}", Custom::spelling).replace("{}", &expression.shown(study));
            }
            Self::Setting(value) | Self::Fitted(value) => return value.clone(),
            Self::Propagated(ratio) => return format!("the propagated sd of {}", ratio.shown(study)),
            Self::Joined(operation, sides) => (operation, sides),
        };
        let [a, b] = sides.each_ref().map(|side| match side {
            Self::Figure(..) if side.claim().is_none() => format!("({})", side.shown(study)),
            Self::Joined(..) => format!("({})", side.shown(study)),
            _ => side.shown(study),
        });
        match operation {
            Operation::Claimed(Form::Difference) => format!("{a} - {b}"),
            Operation::Claimed(Form::Ratio) => format!("{a} / {b}"),
            Operation::Claimed(Form::Change) => format!("{a} / {b} - 1"),
            Operation::Claimed(Form::Saving) => format!("1 - {a} / {b}"),
            Operation::Sum => format!("{a} + {b}"),
            Operation::Product => format!("{a} * {b}"),
        }
    }
}
