//! The cells of a like-for-like comparison in words: how many there are, who won them, and the worst losses.

use super::terms::{Terms, margin};
use crate::analysis::LikeForLike;
use crate::phrase::{count, counted, list_if_any};
use crate::render::view::View;
use crate::stats::{Difference, Verdict};
use crate::study::{LabelId, Unit};

const MOST_LOSSES: usize = 2;

/// "13 cases", "3 values of size", "17 combinations of workload and size".
pub fn counted_cells(view: &View, found: &LikeForLike) -> String {
    let (cells, names) = (found.won.of, view.label_names(&found.labels, 3));
    match found.labels[..] {
        [LabelId::CASE] => counted(cells, "case"),
        [LabelId::MODE, ..] => counted(cells, "benchmark"),
        [_] => format!("{} of {names}", counted(cells, "value")),
        _ => format!("{} of {names}", counted(cells, "combination")),
    }
}

/// "zstd leads in 12 of the 13 cases, and trails the most at case=a.bin (by 14%)". `leader` is 0 for `a`.
pub fn tally(view: &View, terms: &Terms, found: &LikeForLike, leader: Option<usize>) -> String {
    let (won, cells, side) = (terms.won(found.won), counted_cells(view, found), leader.unwrap_or(0));
    let (name, other, leads) = (&terms.again[side], &terms.again[1 - side], terms.leads);
    let mut said = match (&found.named[..], won[side]) {
        ([(only, _)], _) if found.won.of == 1 => {
            format!("that is with {}, the only work that both did", view.group_name(only))
        }
        _ if won == [0, 0] => format!("neither {leads} in any of the {cells}"),
        (_, 2) if found.won.of == 2 => format!("{name} {leads} in both {}", cells.trim_start_matches("2 ")),
        (_, all) if all == found.won.of => format!("{name} {leads} in all {cells}"),
        // Right or wrong, most cases are ties, and no one loss is the worst.
        (_, some) if leader.is_none() || terms.unit == Unit::Flag => {
            format!("{name} {leads} in {} of the {cells} and {other} in {}", count(some), count(won[1 - side]))
        }
        (_, some) => {
            let losses = losses(view, terms, found, side).map(|losses| format!(", and {losses}"));
            format!("{name} {leads} in {} of the {cells}{}", count(some), losses.unwrap_or_default())
        }
    };
    let failed = (0..2).filter(|side| found.failed[*side] > 0);
    let failed =
        list_if_any(failed.map(|side| format!("{} failed {}", terms.again[side], count(found.failed[side]))), 2);
    said.extend(failed.filter(|_| found.won.of > 1).map(|failed| format!(" ({failed} of them)")));
    said
}

/// "trails the most at case=a.bin (by 14%)", of the side that leads overall.
pub fn losses(view: &View, terms: &Terms, found: &LikeForLike, side: usize) -> Option<String> {
    let losing = if side == 0 { terms.good.mirrored() } else { terms.good };
    let mut lost =
        Vec::from_iter(found.named.iter().filter(|(_, it)| Verdict::of_sign(it.estimate.value) == Some(losing)));
    let size = |it: &Difference| it.relative.map_or(it.estimate.value.abs(), |share| share.value.ln_1p().abs());
    lost.sort_by(|(_, x), (_, y)| size(y).total_cmp(&size(x)));
    let named = lost.iter().take(MOST_LOSSES).map(|(cell, it)| {
        format!("{}{}", view.group_name(cell), margin(*it).map(|by| format!(" (by {by})")).unwrap_or_default())
    });
    let most = if terms.won(found.won)[1 - side] > MOST_LOSSES { " the most" } else { "" };
    list_if_any(named, MOST_LOSSES).map(|named| format!("{}{most} at {named}", terms.trails))
}
