//! Passes over a million rows that look up a small key for each.

use std::hash::Hash;

use super::batch::NO_TEXT;
use super::texts::Text;
use super::words::Row;

/// Splits `rows` by `key`, in order of first appearance. `None` where that makes more than `most` parts.
pub fn split<Key: Hash + Eq + Clone>(
    rows: impl IntoIterator<Item = Row>,
    most: usize,
    mut key: impl FnMut(Row) -> Key,
) -> Option<Vec<Vec<Row>>> {
    let (mut places, mut parts) = (foldhash::HashMap::<Key, usize>::default(), Vec::<Vec<Row>>::new());
    let (mut last, mut place) = (None, 0);
    for row in rows {
        let key = key(row);
        if last.as_ref() != Some(&key) {
            place = match places.get(&key) {
                Some(place) => *place,
                None if parts.len() == most => return None,
                None => {
                    parts.push(Vec::new());
                    *places.entry(key.clone()).or_insert(parts.len() - 1)
                }
            };
            last = Some(key);
        }
        parts[place].push(row);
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
