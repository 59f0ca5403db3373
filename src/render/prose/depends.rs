//! The verdict where a few cells name different winners, and the clause on a mix of work that differs.

use indexmap::{IndexMap, IndexSet};

use super::cells::counted_cells;
use super::effect::values;
use super::terms::{Terms, factor, margin};
use crate::analysis::{Comparison, Contrast, LikeForLike, Scope};
use crate::phrase::{count, either, of};
use crate::render::view::View;
use crate::stats::Difference;
use crate::study::{Condition, shell_word};

/// Beyond this many values a sentence counts them.
const MOST_NAMED: usize = 3;

type Cell = (Vec<Condition>, Difference);

/// The verdict, and what it rests on. Both start in lower case.
pub fn conclusion(view: &View, terms: &Terms, found: &LikeForLike) -> (String, String) {
    let with = |verdict| Vec::from_iter(found.named.iter().filter(|(_, it)| it.verdict == verdict));
    let (wins, [a, b]) = ([with(terms.good), with(terms.good.mirrored())], &terms.names);
    let deciding = deciding_label(found);
    let label = deciding.map(|place| view.label_name(found.labels[place]));
    let at = |cells: &[&Cell], deciding: Option<usize>| {
        let value = |it: &Condition| it.value.as_ref().map_or("not given".to_owned(), |it| view.study.publishable(it));
        let values = IndexSet::<String>::from_iter(cells.iter().filter_map(|it| Some(value(&it.0[deciding?]))));
        match (&label, values.len()) {
            (Some(label), 1..=MOST_NAMED) => format!("where {label} is {}", either(values)),
            _ if cells.len() == 1 => format!("at {}", view.group_name(&cells[0].0)),
            _ => format!("in {} of them", count(cells.len())),
        }
    };
    let won = |side: usize| match wins[side][..] {
        [] => format!("{} leads overall", terms.names[side]),
        ref cells => {
            let by =
                if let [(_, only)] = cells { factor(*only).filter(|it| *it >= 2.0).and(margin(*only)) } else { None };
            let by = by.map(|by| format!(" (by {by})")).unwrap_or_default();
            format!("{} {} {}{by}", terms.names[side], terms.wins, at(cells, deciding))
        }
    };
    let leads =
        format!("{a} {} in {} of the {}", terms.leads, count(terms.won(found.won)[0]), counted_cells(view, found));
    let on = label.clone().unwrap_or_else(|| view.label_names(&found.labels, MOST_NAMED));
    (
        format!("between {a} and {b}, which {}{} depends on {on}", terms.predicate(terms.good), terms.aspect),
        format!("{leads}; {}, and {}", won(0), won(1)),
    )
}

/// The place of the one label whose value alone tells which way each cell leans, if there is such a label.
fn deciding_label(found: &LikeForLike) -> Option<usize> {
    (0..found.labels.len()).find(|place| {
        let (mut ways, leans) = (IndexMap::new(), |it: &Difference| it.estimate.value < 0.0);
        found.named.iter().all(|(cell, it)| *ways.entry(&cell[*place]).or_insert(leans(it)) == leans(it))
    })
}

/// The value whose share differs the most between the two sides, and the gap if that is a result and no setting.
pub fn mix(view: &View, terms: &Terms, contrast: &Contrast, comparison: &Comparison) -> Option<String> {
    const MOST_SEARCHED: usize = 200;
    let label = *comparison.like_for_like.as_ref()?.uneven.first()?;
    let records =
        |contrast: &Contrast| contrast.sides().map(|it| view.evaluator.counts(&it.of).map_or(0, |it| it.records));
    let totals = records(contrast);
    let groups = view.evaluator.groups(&Scope::of(&contrast.a.of.runs), &[label]).into_iter().take(MOST_SEARCHED);
    let sized = groups.map(|group| (records(&contrast.within(&group.conditions)), group.conditions));
    let excess = |[a, b]: [u64; 2]| a as f64 / totals[0] as f64 - b as f64 / totals[1] as f64;
    // Of two values, the excess of one is the lack of the other, and the excess is said.
    let weight = |sizes| excess(sizes).abs() + 1e-9 * excess(sizes);
    let (sizes, group) = sized.max_by(|x, y| weight(x.0).total_cmp(&weight(y.0)))?;
    let more = if excess(sizes) < 0.0 { "less" } else { "more" };
    let ([a, b], [of_a, of_b]) = (&terms.again, [0, 1].map(|side| of(sizes[side], totals[side])));
    Some(format!(
        "{a} had {more} of {} than {b} ({of_a} against {of_b}); over all the records together {}, which is the gap \
         that counts if that mix is itself a result (`--pool {}`)",
        view.group_name(&group),
        values(terms, comparison)?,
        shell_word(&view.label_name(label))
    ))
}
