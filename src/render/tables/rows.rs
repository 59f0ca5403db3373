//! Which rows a table has.

use crate::analysis::{Scope, Selection};
use crate::render::view::View;
use crate::study::LabelId;

/// Each mode in each group of a scope, up to `most` rows, and the sentence that says what found no room.
pub fn rows_by(view: &View, scope: &Scope, labels: &[LabelId], most: usize) -> (Vec<Selection>, Option<String>) {
    let groups = if labels.is_empty() { vec![scope.clone()] } else { view.evaluator.groups(scope, labels) };
    let of_group =
        |group: &Scope| Vec::from_iter(view.evaluator.modes(group).into_iter().map(|it| group.selection(it)));
    let mut rows: Vec<Selection> = groups.iter().flat_map(of_group).take(most + 1).collect();
    let rest = (rows.len() > most).then(|| format!("There is room for the first {most} rows only."));
    rows.truncate(most);
    (rows, rest)
}
