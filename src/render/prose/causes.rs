//! What failed records say of themselves, with the messages that differ only in a number counted as one.

use indexmap::IndexMap;

use crate::analysis::Selection;
use crate::render::view::View;

/// Each cause with its count, the commonest first. An empty cause stands for the records that give none.
pub fn causes(view: &View, of: &Selection) -> Vec<(String, u64)> {
    let mut kinds = IndexMap::<String, (String, u64)>::new();
    for run in &of.runs {
        let tally = view.study.table.tally(&view.evaluator.rows(of, *run));
        for (status, records) in tally.into_iter().filter(|(status, _)| status.has_failed()) {
            let message = status.failure.map_or("", |message| view.study.shown(message));
            let kind = without_later_numbers(message);
            let (said, count) = kinds.entry(kind.clone()).or_insert_with(|| (message.to_owned(), 0));
            *count += records;
            if said != message {
                *said = kind;
            }
        }
    }
    let mut causes: Vec<_> = kinds.into_values().collect();
    causes.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
    causes
}

/// The first number is often a code, and stays. The others are mostly counts, ports and times.
fn without_later_numbers(message: &str) -> String {
    let mut words: Vec<&str> = message.split(' ').collect();
    let is_number = |word: &str| word.trim_start_matches('-').starts_with(|letter: char| letter.is_ascii_digit());
    words.iter_mut().filter(|word| is_number(word)).skip(1).for_each(|word| *word = "…");
    words.join(" ")
}
