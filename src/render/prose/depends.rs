//! A verdict on unlike work, told from its groups.

use indexmap::{IndexMap, IndexSet};

use super::effect::values;
use super::terms::{Terms, factor, margin};
use crate::analysis::{Comparison, Contrast, Scope, Split};
use crate::phrase::{either, list, of};
use crate::render::view::View;
use crate::stats::Verdict;
use crate::study::Condition;

/// Beyond this many groups a sentence counts them, and a table has them.
const MOST_NAMED: usize = 3;

type Group = (Vec<Condition>, Comparison);

/// The verdict, and what it rests on. Both start in lower case.
pub fn conclusion(view: &View, terms: &Terms, verdict: Verdict, split: &Split) -> (String, Option<String>) {
    let with = |verdict| split.groups.iter().filter(|(_, it)| it.verdict == verdict).collect::<Vec<&Group>>();
    let labels = view.label_names(&split.labels, MOST_NAMED);
    let each = format!("{} of {labels}", if split.labels.len() > 1 { "combination" } else { "value" });
    if terms.winner(verdict).is_some() {
        let alike = with(verdict);
        let reach = match alike[..] {
            [(only, _)] => format!("with {}, the only work that can be judged", view.group_name(only)),
            _ if alike.len() == split.groups.len() => format!("for each {each}"),
            _ => format!("for each {each} that can be judged"),
        };
        return (format!("{} {reach}", terms.statement(verdict)), margins(view, alike));
    }
    let bad = if terms.good == Verdict::Lower { Verdict::Higher } else { Verdict::Lower };
    let (wins, [a, b]) = ([with(terms.good), with(bad)], &terms.names);
    if wins.iter().all(Vec::is_empty) {
        let grounds = match &split.groups[..] {
            [(only, comparison)] => values(terms, comparison)
                .map(|values| format!("with {}, the only work that both did, {values}", view.group_name(only))),
            _ => Some(format!("no {each} has a winner")),
        };
        return (format!("the records cannot tell {} on the same work", terms.whether()), grounds);
    }
    let deciding = deciding_label(split);
    let label = deciding.map(|place| view.label_name(split.groups[0].0[place].label));
    let at = |groups: &[&Group], deciding: Option<usize>| {
        let value = |it: &Condition| it.value.as_ref().map_or("not given".to_owned(), |it| view.study.publishable(it));
        let values = IndexSet::<String>::from_iter(groups.iter().filter_map(|it| Some(value(&it.0[deciding?]))));
        match (&label, values.len()) {
            (Some(label), 1..=MOST_NAMED) => format!("where {label} is {}", either(values)),
            _ if groups.len() == 1 => format!("at {}", view.group_name(&groups[0].0)),
            _ => format!("in {} groups", of(groups.len(), split.groups.len())),
        }
    };
    let won = wins.iter().zip(&terms.names).filter(|(groups, _)| !groups.is_empty()).map(|(groups, name)| {
        let by =
            if let [(_, only)] = groups[..] { factor(only).filter(|it| *it >= 2.0).and(margin(only)) } else { None };
        let by = by.map(|by| format!(" (by {by})")).unwrap_or_default();
        format!("{name} {} {}{by}", terms.wins, at(groups, deciding))
    });
    let open: Vec<&Group> = split.groups.iter().filter(|(_, it)| !it.is_settled()).collect();
    let open = (!open.is_empty())
        .then(|| format!("there is no verdict {}", at(&open, deciding.filter(|_| split.labels.len() == 1))));
    let mut clauses: Vec<String> = won.chain(open).collect();
    let mark = if clauses.iter().any(|clause| clause.contains(',')) { ';' } else { ',' };
    let last = clauses.pop().unwrap_or_default();
    let on = label.as_ref().unwrap_or(&labels);
    (
        format!("between {a} and {b}, which {}{} depends on {on}", terms.predicate(terms.good), terms.aspect),
        Some(if clauses.is_empty() { last } else { format!("{}{mark} and {last}", clauses.join(&format!("{mark} "))) }),
    )
}

/// The place of the one label whose value alone tells which way each group leans, if there is such a label.
fn deciding_label(split: &Split) -> Option<usize> {
    let leans = |comparison: &Comparison| comparison.estimate().map(|estimate| estimate.value < 0.0);
    (0..split.groups.first()?.0.len()).find(|place| {
        let mut ways = IndexMap::new();
        split.groups.iter().all(|(group, it)| *ways.entry(&group[*place]).or_insert(leans(it)) == leans(it))
    })
}

/// "the gap is 12% at size=1 and 15% at size=64", or the least and the greatest of many.
fn margins(view: &View, mut groups: Vec<&Group>) -> Option<String> {
    groups.retain(|(_, comparison)| factor(comparison).is_some());
    let at = |(group, comparison): &Group| {
        format!("{} at {}", margin(comparison).unwrap_or_default(), view.group_name(group))
    };
    match groups[..] {
        [] => None,
        [(_, only)] => Some(format!("the gap there is {}", margin(only)?)),
        _ if groups.len() <= MOST_NAMED => Some(format!("the gap is {}", list(groups.into_iter().map(at), MOST_NAMED))),
        _ => {
            groups.sort_by(|x, y| factor(&x.1).unwrap_or(1.0).total_cmp(&factor(&y.1).unwrap_or(1.0)));
            Some(format!("the gap runs from {} to {}", at(groups[0]), at(groups[groups.len() - 1])))
        }
    }
}

/// The group whose share differs the most between the two sides.
pub fn mix(view: &View, terms: &Terms, contrast: &Contrast, split: &Split) -> Option<String> {
    const MOST_SEARCHED: usize = 200;
    let records =
        |contrast: &Contrast| contrast.sides().map(|it| view.evaluator.counts(&it.of).map_or(0, |it| it.records));
    let totals = records(contrast);
    let groups = view.evaluator.groups(&Scope::of(&contrast.a.of.runs), &split.labels).into_iter().take(MOST_SEARCHED);
    let sized = groups.map(|group| (records(&contrast.within(&group.conditions)), group.conditions));
    let excess = |[a, b]: [u64; 2]| a as f64 / totals[0] as f64 - b as f64 / totals[1] as f64;
    let (sizes, group) = sized.max_by(|x, y| excess(x.0).total_cmp(&excess(y.0)))?;
    let ([a, b], [of_a, of_b]) = (&terms.again, [0, 1].map(|side| of(sizes[side], totals[side])));
    Some(format!("{a} had more of {} than {b} ({of_a} against {of_b})", view.group_name(&group)))
}
