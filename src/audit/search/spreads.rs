//! Finds the `±` of a ratio of two means, as hyperfine prints it.

use super::Search;
use crate::analysis::Statistic;
use crate::audit::figures::{Formula, Operation};
use crate::audit::number::{Number, NumberStatus, Placement, Shape};
use crate::claims::syntax::Form;
use crate::claims::term::{Definition, Term};

impl Search<'_> {
    pub(super) fn find_spreads(&mut self) {
        let spreads = self.open().filter(|(place, it)| it.wording.shape == Shape::Spread && *place > 0);
        let found = spreads.filter_map(|(place, it)| Some((place, self.propagated(it, &self.numbers[place - 1])?)));
        self.place(found.collect());
    }

    /// The relative deviations of the two sides add in quadrature.
    fn propagated(&self, number: &Number, before: &Number) -> Option<Placement> {
        let (evaluator, ratio) = (self.catalogue.evaluator, before.with_status(NumberStatus::Reproduced)?);
        let Formula::Joined(Operation::Claimed(Form::Ratio), sides) = &ratio.formula else { return None };
        let variation = |side: &Formula| {
            let mean = side.term().filter(|it| it.definition.statistic == Statistic::Mean)?;
            let definition = Definition { statistic: Statistic::Deviation, ..mean.definition };
            let runs = mean.runs(evaluator.study);
            Some(Term { definition, ..mean.clone() }.point(evaluator, &runs)? / mean.point(evaluator, &runs)?)
        };
        let value = ratio.value * variation(&sides[0])?.hypot(variation(&sides[1])?);
        number.matches(value, &ratio.scale)?;
        let formula = Formula::Propagated(Box::new(ratio.formula.clone()));
        Some(Placement { formula, value, method: !ratio.method, ..ratio.clone() })
    }
}
