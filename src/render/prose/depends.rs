//! A verdict on unlike work, told from its groups.

use indexmap::IndexMap;

use super::terms::{Terms, factor, margin};
use crate::analysis::{Comparison, Contrast, Scope, Split};
use crate::phrase::{list, of};
use crate::render::view::View;
use crate::stats::Verdict;
use crate::study::Condition;

/// Beyond this many groups a sentence counts them, and a table has them.
const MOST_NAMED: usize = 3;

type Group = (Vec<Condition>, Comparison);

fn labels(view: &View, split: &Split) -> String {
    list(split.labels.iter().map(|label| view.label_name(*label)), MOST_NAMED)
}

/// The verdict, and what it rests on. Both start in lower case.
pub fn conclusion(view: &View, terms: &Terms, verdict: Verdict, split: &Split) -> (String, Option<String>) {
    let with = |verdict| split.groups.iter().filter(|(_, it)| it.verdict == verdict).collect::<Vec<&Group>>();
    if terms.winner(verdict).is_some() {
        let (alike, labels) = (with(verdict), labels(view, split));
        let reach = match alike.len() {
            all if all == split.groups.len() => format!("at every {labels}"),
            1 => format!("at {}, the one group that can be judged", view.group_name(&alike[0].0)),
            _ => format!("at every {labels} that can be judged"),
        };
        return (format!("{} {reach}", terms.statement(verdict)), margins(view, alike));
    }
    let bad = if terms.good == Verdict::Lower { Verdict::Higher } else { Verdict::Lower };
    let (wins, [a, b]) = ([with(terms.good), with(bad)], &terms.names);
    if wins.iter().all(Vec::is_empty) {
        return (format!("the records cannot tell {} at any one {}", terms.whether(), labels(view, split)), None);
    }
    let deciding = deciding_label(split);
    let at = |groups: &[&Group]| {
        let name = |group: &&Group| view.group_name(deciding.map_or(&group.0, |place| &group.0[place..=place]));
        let names: indexmap::IndexSet<String> = groups.iter().map(name).collect();
        match groups {
            _ if names.len() > MOST_NAMED => format!("in {} groups", of(groups.len(), split.groups.len())),
            _ => format!("at {}", names.into_iter().collect::<Vec<_>>().join(" and at ")),
        }
    };
    let won = wins.iter().zip(&terms.names).filter(|(groups, _)| !groups.is_empty()).map(|(groups, name)| {
        let by =
            if let [(_, only)] = groups[..] { factor(only).filter(|it| *it >= 2.0).and(margin(only)) } else { None };
        format!("{name} wins {}{}", at(groups), by.map(|by| format!(" (by {by})")).unwrap_or_default())
    });
    let open: Vec<&Group> = split.groups.iter().filter(|(_, it)| terms.winner(it.verdict).is_none()).collect();
    let open = (!open.is_empty()).then(|| format!("there is no verdict {}", at(&open)));
    let mut clauses: Vec<String> = won.chain(open).collect();
    let last = clauses.pop().unwrap_or_default();
    let on = deciding.map_or_else(|| labels(view, split), |place| view.label_name(split.groups[0].0[place].label));
    (
        format!("between {a} and {b}, which {}{} depends on {on}", terms.predicate(terms.good), terms.aspect),
        Some(if clauses.is_empty() { last } else { format!("{}, and {last}", clauses.join(", ")) }),
    )
}

/// The place of the one label whose value alone tells each group's verdict, if there is such a label.
fn deciding_label(split: &Split) -> Option<usize> {
    (0..split.groups.first()?.0.len()).find(|place| {
        let mut verdicts = IndexMap::new();
        split.groups.iter().all(|(group, it)| *verdicts.entry(&group[*place]).or_insert(it.verdict) == it.verdict)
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
    let ([a, b], [of_a, of_b]) = (&terms.names, [0, 1].map(|side| of(sizes[side], totals[side])));
    Some(format!("their work differed, with {} in {of_a} records of {a} and {of_b} of {b}", view.group_name(&group)))
}
