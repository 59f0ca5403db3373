//! Passes over a million rows that look up a small key for each.

use std::hash::Hash;

use super::batch::NO_TEXT;
use super::texts::Text;
use super::words::Row;

/// Splits `rows` by `key`, in order of first appearance. `None` where that makes more than `most` parts.
pub fn split<Key: Hash + Eq>(
    rows: impl IntoIterator<Item = Row>,
    most: usize,
    key: impl Fn(Row) -> Key,
) -> Option<Vec<Vec<Row>>> {
    let (mut places, mut parts) = (foldhash::HashMap::<Key, usize>::default(), Vec::<Vec<Row>>::new());
    for row in rows {
        match places.get(&key(row)) {
            Some(place) => parts[*place].push(row),
            None if parts.len() == most => return None,
            None => {
                places.insert(key(row), parts.len());
                parts.push(vec![row]);
            }
        }
    }
    Some(parts)
}

/// The values in a label's column, or `None` if there are more than `most`.
pub(super) fn distinct(column: &[u32], most: usize) -> Option<foldhash::HashSet<Text>> {
    // Most rows repeat a value that was just seen, and a short list tells that faster than the set does.
    let (mut found, mut recent) = (foldhash::HashSet::default(), [NO_TEXT; 256]);
    for text in column.iter().copied().filter(|text| *text != NO_TEXT) {
        if recent[text as usize % 256] != text {
            recent[text as usize % 256] = text;
            if found.insert(Text(text)) && found.len() > most {
                return None;
            }
        }
    }
    Some(found)
}
