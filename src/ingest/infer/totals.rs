//! Rows and tables that sum up other rows. A word alone does not tell them: a case may be called `sum`.

use indexmap::IndexMap;

use super::clocks::is_clock;
use super::levels::Levels;
use crate::ingest::names::{Hint, Name, TimeName};
use crate::ingest::unfold::{Cell, Origin, Table, View};
use crate::stats::MIN_UNITS;

/// A row's word is looked for in so many cells.
const FIRST_CELLS: usize = 3;

/// With more rows than this, a word names a case or a mode. Each row costs a pass over the table.
const MOST_ROWS: usize = 200;

fn word_of(text: &str) -> Option<String> {
    let name = (text.len() < 20).then(|| Name::whole(text))?;
    (name.is(Hint::Total) || name.is(Hint::Summary)).then(|| name.words.concat())
}

/// Whether the cell has the sum, the mean or the median of those rows of a column, to its last digit.
fn sums_up(cell: Cell, view: View, rows: &[usize]) -> bool {
    summaries(cell, rows.iter().map(|row| view.cell(*row))).contains(&true)
}

/// Whether most of a column's first rows have the mean or the median of these others.
pub(super) fn is_average_of(view: View, columns: &[View]) -> bool {
    let rows = 0..view.height().min(MOST_ROWS);
    let is_average =
        |row: &usize| summaries(view.cell(*row), columns.iter().map(|it| it.cell(*row)))[1..].contains(&true);
    2 * rows.clone().filter(is_average).count() > rows.len()
}

/// Whether the cell has the sum of the others, their mean, and their median.
fn summaries<'t>(cell: Cell, others: impl Iterator<Item = Cell<'t>>) -> [bool; 3] {
    let mut values = Vec::from_iter(others.filter_map(|it| it.number()));
    values.sort_by(f64::total_cmp);
    let (sum, count) = (values.iter().sum::<f64>(), values.len());
    let Some(own) = cell.number().filter(|_| values.first() != values.last()) else { return [false; 3] };
    let step = if let Cell::Decimal(_, places @ 1..) = cell { 0.1_f64.powi(places.into()) } else { 1.0 };
    let figures = [sum, sum / count as f64, (values[(count - 1) / 2] + values[count / 2]) / 2.0];
    figures.map(|it| (own - it).abs() <= (0.6 * step).clamp(1e-6 * own.abs(), 0.005 * own.abs()))
}

/// Whether most times of the first table sum up the times that the second has for the same labels.
/// Of stacked columns one will do, since the others may be its deviation and its bounds.
pub fn is_summary_of<'t>((table, times): (&'t Table, View), (records, theirs): (&'t Table, View)) -> bool {
    let stacked = table.views().find(|it| it.column.origin == Origin::Key && it.name() == "variant");
    let (most, mut members) = (records.height() / 2, IndexMap::<_, Vec<usize>>::new());
    for row in (0..table.height()).take_while(|_| table.height() <= MOST_ROWS) {
        members.entry(stacked.map(|it| it.text(row))).or_default().push(row);
    }
    members
        .values()
        .any(|rows| (2..=most).contains(&rows.len()) && sum_up_records(rows, (table, times), (records, theirs)))
}

fn sum_up_records<'t>(rows: &[usize], (table, times): (&'t Table, View), (records, theirs): (&'t Table, View)) -> bool {
    let labels = table.views().filter(|view| view.name() != times.name());
    let labels = labels.filter_map(|own| Some([own, records.view(records.find(own.name())?)]));
    let is_label =
        |[own, theirs]: &[View; 2]| own.profile().fractions == 0 || Levels::of_few(*theirs, rows.len()).is_some();
    let labels = Vec::from_iter(labels.filter(is_label));
    let key =
        |labels: &[[View<'t>; 2]], side: usize, row| Vec::from_iter(labels.iter().map(|pair| pair[side].text(row)));
    let groups_by = |labels: &[[View<'t>; 2]]| {
        let groups = IndexMap::<_, Vec<usize>>::from_iter(rows.iter().map(|row| (key(labels, 0, *row), Vec::new())));
        (groups.len() == rows.len()).then_some(groups)
    };
    let fits = |labels: &[[View<'t>; 2]]| {
        let Some(mut groups) = groups_by(labels) else { return false };
        (0..records.height())
            .for_each(|row| groups.get_mut(&key(labels, 1, row)).into_iter().for_each(|rows| rows.push(row)));
        2 * rows.iter().zip(groups.values()).filter(|(row, group)| sums_up(times.cell(**row), theirs, group)).count()
            > groups.len()
    };
    // A script writes what it grouped by first. What follows may be averaged too, even the number of the run.
    let leading = (1..labels.len()).map(|count| &labels[..count]).find(|it| groups_by(it).is_some());
    fits(&labels) || leading.is_some_and(fits)
}

/// Whether the last cell is the mean of the others, and shows it by two decimals that none of them has.
fn ends_in_bare_mean(view: View) -> bool {
    let places = |cell: Cell| match cell {
        Cell::Decimal(number, 0) if number.fract() != 0.0 => u8::MAX,
        Cell::Decimal(_, places) => places,
        _ => 0,
    };
    let Some(last) = view.height().checked_sub(1).filter(|above| *above >= MIN_UNITS) else { return false };
    let (own, above) = (view.cell(last), view.cells().take(last));
    above.clone().all(|cell| places(cell) < places(own).saturating_sub(1)) && summaries(own, above)[1]
}

/// The rows of totals, rising. Outside a sheet they are called `summary`, and `total` or `sum` is a stage or a task.
pub fn totals(table: &Table, is_sheet: bool) -> Vec<usize> {
    // Each has a word of ours, or else, in any language, lacks the number or the name that the others have.
    let mut marked = IndexMap::<usize, (String, View)>::new();
    for view in table.views().take(FIRST_CELLS) {
        let is_numeric = view.profile().is_numeric();
        let odd = view.height() - if is_numeric { view.profile().numbers } else { view.profile().filled() };
        let is_odd = |cell: Cell| if is_numeric { cell.number().is_none() } else { cell == Cell::Blank };
        let counts = is_sheet && view.profile().fractions == 0 && (1..=MOST_ROWS.min(view.height() / 2)).contains(&odd);
        if counts || view.words().any(|word| word_of(word).is_some()) {
            let is_marked = |row| word_of(&view.text(row)).is_some() || (counts && is_odd(view.cell(row)));
            for (row, _) in view.map_distinct(is_marked).enumerate().filter(|(_, is_marked)| *is_marked) {
                marked.entry(row).or_insert_with(|| (word_of(&view.text(row)).unwrap_or_default(), view));
            }
        }
    }
    let ends_in_name =
        table.views().any(|view| view.height() == 0 || matches!(view.cell(view.height() - 1), Cell::Text(_)));
    if let Some(view) = table.views().find(|view| is_sheet && !ends_in_name && ends_in_bare_mean(*view)) {
        marked.entry(view.height() - 1).or_insert((String::new(), view));
    }
    let plain =
        Vec::from_iter((0..table.height()).take_while(|_| !marked.is_empty()).filter(|row| !marked.contains_key(row)));
    let Some(last_plain) = plain.last().copied() else { return Vec::new() };
    let (numbers, texts): (Vec<View>, Vec<View>) =
        table.views().partition(|it| plain.iter().all(|row| !matches!(it.cell(*row), Cell::Text(_))));
    let always = Vec::from_iter(table.views().filter(|view| plain.iter().all(|row| !view.cell(*row).is_blank())));
    let is_no_record = |row: usize| {
        always.iter().any(|view| view.cell(row).is_blank())
            || numbers.iter().any(|it| matches!(it.cell(row), Cell::Text(_)))
    };
    // `summary` names a task as often as a total.
    let is_telling = |word: &str| is_sheet && Hint::Total.fits(word);
    // A setting or a clock is often at its own middle, so the time decides where it has a name.
    let is_time = |view: &View| TimeName::of(view.name()).is_some() && !is_clock(*view);
    let has_time = numbers.iter().any(is_time);
    let measures = Vec::from_iter(numbers.iter().filter(|it| if has_time { is_time(it) } else { !is_clock(**it) }));
    let adds_up = |row: usize, own: View| {
        let above = &plain[..plain.partition_point(|other| *other < row)];
        let stretch = &above[above.windows(2).rposition(|pair| pair[0] + 1 < pair[1]).map_or(0, |gap| gap + 1)..];
        let label = texts.iter().find(|it| it.name() != own.name() && !it.cell(row).is_blank());
        let kin = Vec::from_iter(
            plain.iter().copied().filter(|other| label.is_none_or(|it| it.cell(*other) == it.cell(row))),
        );
        // Without such a word, a count may equal the middle one by chance.
        let mut telling =
            measures.iter().filter(|it| is_telling(&marked[&row].0) || matches!(it.cell(row), Cell::Decimal(..)));
        telling.any(|view| [&plain, stretch, &kin].iter().any(|rows| sums_up(view.cell(row), **view, rows)))
    };
    let mut by_word = IndexMap::<&str, Vec<(usize, View)>>::new();
    marked.iter().for_each(|(row, (word, view))| by_word.entry(word).or_default().push((*row, *view)));
    let mut rows = std::collections::BTreeSet::new();
    by_word.retain(|word, _| ["", "summary"].contains(word) || is_telling(word));
    for (word, marks) in by_word {
        let is_lone_last = is_telling(word)
            && !["sum", "mean", "median"].contains(&word)
            && matches!(marks[..], [(row, _)] if row > last_plain);
        let are_totals = is_lone_last
            || (marks.len() < plain.len().min(MOST_ROWS) && marks.iter().all(|(row, view)| adds_up(*row, *view)));
        let is_total = |(row, view): &&(usize, View)| match word {
            "" => adds_up(*row, *view) && !plain.contains(&(row + 1)) || are_totals,
            _ => are_totals || (is_telling(word) && is_no_record(*row)),
        };
        rows.extend(marks.iter().filter(is_total).map(|(row, _)| *row));
    }
    // A least value or a deviation may stand beside a total at the end.
    if is_sheet && rows.last() > Some(&last_plain) {
        rows.extend(last_plain + 1..table.height());
    }
    rows.into_iter().collect()
}
