//! Rows in which a spreadsheet sums up the others. Their word alone does not tell them: a case may be called `sum`.

use indexmap::IndexMap;

use crate::ingest::names::{Hint, Name};
use crate::ingest::unfold::{Cell, Table, View};

/// A row's word is looked for in so many cells.
const FIRST_CELLS: usize = 3;

fn word_of(text: &str) -> Option<String> {
    let name = (text.len() < 20).then(|| Name::whole(text))?;
    (name.is(Hint::Total) || name.is(Hint::Summary)).then(|| name.words.concat())
}

/// The figure that the word names, of these rows.
fn figure(word: &str, view: View, rows: impl Iterator<Item = usize>) -> Option<f64> {
    let mut values = Vec::from_iter(rows.filter_map(|row| view.cell(row).number()));
    values.sort_by(f64::total_cmp);
    let (sum, count) = (values.iter().sum::<f64>(), values.len());
    (values.first() != values.last()).then(|| match word {
        "average" | "avg" | "mean" => sum / count as f64,
        "median" => (values[(count - 1) / 2] + values[count / 2]) / 2.0,
        _ => sum,
    })
}

/// The rows of totals, rising.
pub fn totals(table: &Table) -> Vec<usize> {
    /// With more rows than this, a word names a case or a mode. Each row costs a pass over the table.
    const MOST_ROWS: usize = 200;
    let mut marked = IndexMap::<usize, (String, View)>::new();
    for view in table.views().take(FIRST_CELLS).filter(|view| view.words().any(|word| word_of(word).is_some())) {
        let rows =
            view.map_distinct(|row| word_of(&view.text(row)).is_some()).enumerate().filter(|(_, is_marked)| *is_marked);
        marked.extend(rows.filter_map(|(row, _)| Some((row, (word_of(&view.text(row))?, view)))));
    }
    if marked.is_empty() {
        return Vec::new();
    }
    marked.sort_keys();
    let plain = Vec::from_iter((0..table.height()).filter(|row| !marked.contains_key(row)));
    let Some(last_plain) = plain.last().copied() else { return Vec::new() };
    let (numbers, texts): (Vec<View>, Vec<View>) =
        table.views().partition(|it| plain.iter().all(|row| !matches!(it.cell(*row), Cell::Text(_))));
    let always = Vec::from_iter(table.views().filter(|view| plain.iter().all(|row| !view.cell(*row).is_blank())));
    let is_no_record = |row: usize| {
        always.iter().any(|view| view.cell(row).is_blank())
            || numbers.iter().any(|it| matches!(it.cell(row), Cell::Text(_)))
    };
    let adds_up = |row: usize, word: &str, own: View| {
        let above = &plain[..plain.partition_point(|other| *other < row)];
        let stretch = || {
            above
                .iter()
                .rev()
                .zip(0..)
                .take_while(|(other, back)| **other + back == above[above.len() - 1])
                .map(|(row, _)| *row)
        };
        let labels =
            Vec::from_iter(texts.iter().filter(|it| it.name() != own.name() && !it.cell(row).is_blank()).take(1));
        let kin = || plain.iter().copied().filter(|other| labels.iter().all(|it| it.cell(*other) == it.cell(row)));
        numbers.iter().any(|view| {
            let figures = [
                figure(word, *view, plain.iter().copied()),
                figure(word, *view, stretch()),
                figure(word, *view, kin()),
            ];
            view.cell(row)
                .number()
                .is_some_and(|own| figures.iter().flatten().any(|it| (own - it).abs() <= 0.005 * own))
        })
    };
    let mut by_word = IndexMap::<&str, Vec<(usize, View)>>::new();
    marked
        .iter()
        .filter(|(_, (word, _))| Hint::Total.fits(word))
        .for_each(|(row, (word, view))| by_word.entry(word).or_default().push((*row, *view)));
    let mut rows = Vec::new();
    for (word, marks) in by_word {
        let is_lone_last =
            !["sum", "mean", "median"].contains(&word) && matches!(marks[..], [(row, _)] if row > last_plain);
        let are_totals = is_lone_last
            || (marks.len() < plain.len().min(MOST_ROWS) && marks.iter().all(|(row, view)| adds_up(*row, word, *view)));
        rows.extend(marks.iter().map(|(row, _)| *row).filter(|row| are_totals || is_no_record(*row)));
    }
    // A least value or a deviation may stand beside a total at the end.
    if rows.iter().any(|row| *row > last_plain) {
        rows.extend(last_plain + 1..table.height());
    }
    rows.sort_unstable();
    rows.dedup();
    rows
}
