//! Rows in which a spreadsheet sums up the others. Their word alone does not tell them: a case may be called `sum`.

use crate::ingest::fields::{Cells, Value, trimmed};
use crate::ingest::reader::Source;
use crate::study::{Batch, LabelId, LabelKind, MeasureId, Row, Text};

/// These are seldom anything else.
const SURE: [&str; 6] = ["total", "totals", "subtotal", "grand total", "average", "avg"];
const OTHERS: [&str; 3] = ["sum", "mean", "median"];
/// The label that holds a row's word until the file is read.
const MARK: &str = "\0total";
/// In place of the word, for a row that cannot be a record.
const UNREADABLE: &str = "?";

#[inline]
pub fn word_in(row: &Cells) -> Option<&'static str> {
    row.values.iter().take(3).find_map(|value| match value {
        Some(Value::Cell(text, _))
            if (3..16).contains(&text.len())
                && matches!(text.as_bytes()[0] | 0x20, b't' | b's' | b'g' | b'a' | b'm' | b' ') =>
        {
            let text = trimmed(text).trim_end_matches(':');
            SURE.iter().chain(&OTHERS).find(|word| word.eq_ignore_ascii_case(text)).copied()
        }
        _ => None,
    })
}

/// Marks the row at this line, for which the batch had so many records before it.
#[cold]
pub fn mark(word: &str, is_readable: bool, (before, line): (usize, u32), batch: &mut Batch) {
    let mut record = if batch.len() == before { batch.push(line, None) } else { batch.record(before as Row) };
    record.label_of_kind(MARK, LabelKind::Detail, if is_readable { word } else { UNREADABLE });
}

pub fn leave_out(source: &mut Source) {
    let Some(mark) = source.batch.label_called(MARK) else { return };
    let rows = totals(source.batch, mark);
    source.batch.remove_label(mark);
    let lines: Vec<u32> = rows.iter().map(|row| source.batch.line(*row)).collect();
    lines.iter().take(3).for_each(|line| source.leave_out(&[*line], "it is a row of totals"));
    source.leave_out(lines.get(3..).unwrap_or_default(), "it is a row of totals");
    source.batch.remove(&rows);
}

/// The sum, mean and median of some times.
fn figures(mut times: Vec<f64>) -> [f64; 3] {
    times.sort_by(f64::total_cmp);
    let (sum, count) = (times.iter().sum::<f64>(), times.len());
    if count < 2 { [f64::NAN; 3] } else { [sum, sum / count as f64, (times[(count - 1) / 2] + times[count / 2]) / 2.0] }
}

fn totals(batch: &Batch, mark: LabelId) -> Vec<Row> {
    let (time, mode) = (|row| batch.value(MeasureId::ELAPSED, row), |row| batch.label(LabelId::MODE, row));
    let (marked, plain): (Vec<Row>, Vec<Row>) =
        (0..batch.len() as Row).partition(|row| batch.label(mark, *row).is_some());
    let mut by_mode = foldhash::HashMap::<Option<Text>, Vec<f64>>::default();
    plain.iter().for_each(|row| by_mode.entry(mode(*row)).or_default().extend(time(*row)));
    let of_all = figures(by_mode.values().flatten().copied().collect());
    let by_mode: foldhash::HashMap<_, _> = by_mode.into_iter().map(|(mode, times)| (mode, figures(times))).collect();
    let (mut by_word, mut of_stretch, mut last_end) =
        (indexmap::IndexMap::<&str, Vec<(Row, bool)>>::new(), [f64::NAN; 3], 0);
    for row in marked {
        let end = plain.partition_point(|above| *above < row);
        if end > last_end {
            of_stretch = figures(
                plain[std::mem::replace(&mut last_end, end)..end].iter().filter_map(|row| time(*row)).collect(),
            );
        }
        let word = batch.label(mark, row).map_or("", |word| batch.texts.get(word));
        let figure = match word {
            "average" | "avg" | "mean" => 1,
            "median" => 2,
            _ => 0,
        };
        let adds_up = |figures: &[f64; 3]| time(row).is_some_and(|time| (time - figures[figure]).abs() <= 0.005 * time);
        let adds_up = [of_all, of_stretch].iter().chain(by_mode.get(&mode(row))).any(adds_up);
        by_word.entry(word).or_default().push((row, adds_up));
    }
    let is_total = |(word, rows): &(&str, Vec<(Row, bool)>)| {
        let is_lone_last =
            SURE.contains(word) && matches!(rows[..], [(row, _)] if plain.last().is_some_and(|last| *last < row));
        *word == UNREADABLE || is_lone_last || (rows.len() < plain.len() && rows.iter().all(|(_, adds_up)| *adds_up))
    };
    let mut rows: Vec<Row> =
        by_word.into_iter().filter(is_total).flat_map(|(_, rows)| rows).map(|(row, _)| row).collect();
    rows.sort_unstable();
    rows
}
