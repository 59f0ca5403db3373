//! What evals publish beside the share right: pass@k, pass^k and the cost of a right answer.

use super::grid::FigureGrid;
use super::ranking::MOST_RANKED;
use crate::analysis::{Figure, Statistic, Tries};
use crate::phrase::{counted, of};
use crate::render::document::Table;
use crate::render::standing::Standing;
use crate::render::view::View;

/// In the order of the ranking.
pub fn evals(view: &View, standing: &Standing) -> Option<Table> {
    let (evaluator, scope) = (view.evaluator, &standing.scope);
    let (tries, cost) = (evaluator.tries(scope), evaluator.cost_of_right_answer());
    if tries.is_none() && cost.is_none() {
        return None;
    }
    let rows = Vec::from_iter(standing.modes().take(MOST_RANKED).map(|mode| scope.selection(mode)));
    let (mut grid, mut remarks) = (FigureGrid::of_modes(view, rows, &[]), Vec::new());
    if let Some(Tries { score, k }) = tries {
        grid.add_figure(score, Statistic::PassAny(k));
        grid.add_figure(score, Statistic::PassAll(k));
        let figure =
            |row: usize, k| Figure { measure: score, statistic: Statistic::PassAny(k), of: grid.rows[row].clone() };
        let has_all = |row| evaluator.figure(&Figure { statistic: Statistic::PassAll(k), ..figure(row, k) }).is_some();
        let all =
            if (0..grid.rows.len()).any(has_all) { format!(", and pass^{k} that all are") } else { String::new() };
        remarks.push(format!("pass@{k} is the chance that any of {k} tries at a case is right{all}."));
        let cases = |row, k| evaluator.figure(&figure(row, k)).map(|it| it.n);
        let counts = Vec::from_iter((0..grid.rows.len()).filter_map(|row| cases(row, k).zip(cases(row, 1))));
        let fewest = counts.iter().min_by_key(|(enough, all)| (enough == all, *enough));
        remarks.extend(fewest.map(|(enough, all)| match enough == all {
            true if counts.iter().all(|it| it.0 == *all) => format!("They rest on {}.", counted(all, "case")),
            true => format!("They rest on as few as {}.", counted(all, "case")),
            false => format!("Cases with fewer tries are left out, which leaves as few as {}.", of(enough, all)),
        }));
        let labels = if grid.rows.is_empty() { Vec::new() } else { evaluator.labels_across_tries(&figure(0, k)) };
        remarks.extend((!labels.is_empty()).then(|| format!("The tries differ in {}.", view.label_names(&labels, 3))));
    }
    if let Some((cost, per)) = cost {
        grid.add_figure(cost, per);
        remarks.push("The cost of a right answer is that of all attempts, divided by the right ones.".to_owned());
    }
    let has_failures = grid.rows.iter().any(|row| view.has_failures(row));
    remarks.extend(has_failures.then(|| "A failure counts as a wrong try.".to_owned()));
    let caption = format!("Right answers{}, with 95% intervals", view.in_runs(&scope.runs));
    grid.finish(caption, remarks.into_iter().map(Some)).filter(|table| table.columns.iter().any(|it| it.numeric))
}
