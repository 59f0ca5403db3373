//! pass@k, pass^k, the cost of a right answer and the frontiers of one environment.

use serde_json::Value;

use super::text::{each, object};
use super::values::computed;
use crate::analysis::{Evaluator, Frontier, Scope, Statistic, Tries};
use crate::study::{MeasureId, Text};

fn name(evaluator: &Evaluator, measure: MeasureId) -> String {
    evaluator.study.publishable(&evaluator.study.measure(measure).name)
}

/// Null unless the study has a right-or-wrong score, and repeated cases or a cost.
pub(super) fn evals(evaluator: &Evaluator, scope: &Scope) -> Value {
    let (tries, cost) = (evaluator.tries(scope), evaluator.cost_of_right_answer());
    if tries.is_none() && cost.is_none() {
        return Value::Null;
    }
    let of_mode = |mode: Text| {
        let scope = scope.of_mode(evaluator.study, mode);
        let figure = |(measure, statistic)| evaluator.figure(&scope.figure(mode, measure, statistic));
        let pass = |statistic: fn(u16) -> Statistic| tries.and_then(|Tries { score, k }| figure((score, statistic(k))));
        object! {
            "mode": evaluator.study.shown(mode),
            "cases": pass(Statistic::PassAny).map(|it| it.n),
            "pass_any": pass(Statistic::PassAny).map(|it| computed(it.estimate)),
            "pass_all": pass(Statistic::PassAll).map(|it| computed(it.estimate)),
            "cost_per_right": cost.and_then(figure).map(|it| computed(it.estimate)),
        }
    };
    object! {
        "measure": name(evaluator, Statistic::PassAny(1).default_measure(evaluator.study)),
        "k": tries.map(|tries| tries.k),
        "modes": each(evaluator.modes(scope), of_mode),
    }
}

pub(super) fn frontiers(evaluator: &Evaluator, scope: &Scope) -> Value {
    let names = |modes: &[Text]| each(modes, |mode| evaluator.study.shown(*mode).into());
    let written = |Frontier { measures, modes, behind }| {
        object! {
            "measures": measures.map(|measure| name(evaluator, measure)),
            "modes": names(&modes),
            "behind": each(&behind, |(mode, by)| object! { "mode": evaluator.study.shown(*mode), "beaten_by": names(by) }),
        }
    };
    evaluator.tradeoffs().into_iter().filter_map(|measures| evaluator.frontier(scope, measures)).map(written).collect()
}
