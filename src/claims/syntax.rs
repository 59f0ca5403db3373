//! What claims and markers are made of.

use super::quantity::{Dimension, Quantity};
use crate::analysis::Selection;
use crate::stats::Percentile;
use crate::study::{Environment, vocabulary};

#[derive(Debug, Clone, PartialEq)]
pub enum Test {
    /// The figure rounds to the digits written.
    Equals(Figure, Quantity),
    /// The figure's whole interval is on one side of a bound.
    Bounded(Figure, Relation, Quantity),
    /// The comparison of the two finds the first on that side.
    Ordered(Term, Relation, Term),
    /// The interval of their difference lies inside a margin.
    Alike(Term, Term, Quantity),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Relation {
    pub is_below: bool,
    pub or_equal: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Figure {
    pub term: Term,
    pub minus: Option<Term>,
    pub part: Option<Part>,
}

/// One statistic of one mode.
#[derive(Debug, Clone, PartialEq)]
pub struct Term {
    pub statistic: Statistic,
    pub mode: String,
    pub selection: Selection,
    pub scope: Scope,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Statistic {
    Latency(Percentile),
    Success,
    Answered,
    Agreement,
}

/// The runs that a claim is about. Both terms of a claim have the same.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Scope {
    pub run: Option<String>,
    pub environment: Option<Environment>,
}

vocabulary! {
    Part, "part" { Lo = "lo", Hi = "hi", K = "k", N = "n" }
}

/// What a write-up's marker stands for.
#[derive(Debug, Clone, PartialEq)]
pub enum Directive {
    Number(Figure),
    /// A sentence that rests on the `[[claim]]` with this id.
    Claim(String),
    Exhibit(Exhibit),
}

/// A table or a chart.
#[derive(Debug, Clone, PartialEq)]
pub struct Exhibit {
    pub kind: ExhibitKind,
    pub name: String,
    pub scope: Scope,
    /// The modes `a` and `b`, where it is of a pair.
    pub pair: Option<(String, String)>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ExhibitKind {
    Table,
    Chart { as_png: bool },
}

impl Statistic {
    pub fn dimension(self) -> Dimension {
        if matches!(self, Self::Latency(_)) { Dimension::Time } else { Dimension::Share }
    }
}

impl Figure {
    pub fn whole(term: Term, minus: Option<Term>) -> Self {
        Self { term, minus, part: None }
    }

    pub fn dimension(&self) -> Dimension {
        if matches!(self.part, Some(Part::K | Part::N)) { Dimension::Count } else { self.term.statistic.dimension() }
    }

    pub fn terms(&self) -> Vec<&Term> {
        std::iter::once(&self.term).chain(&self.minus).collect()
    }
}

impl Test {
    pub fn terms(&self) -> Vec<&Term> {
        match self {
            Self::Equals(figure, _) | Self::Bounded(figure, ..) => figure.terms(),
            Self::Ordered(a, _, b) | Self::Alike(a, b, _) => vec![a, b],
        }
    }
}
