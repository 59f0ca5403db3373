//! Finds the sheets of a workbook that only repeat others. Each is given as CSV text.

use foldhash::HashSet;

use crate::stats::MIN_UNITS;

fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(|byte| *byte == b'\n').filter(|line| !line.is_empty())
}

/// Whether each of its rows stands in the other sheet. Coarse numbers are alike by chance.
fn is_within(sheet: &[u8], other: &[u8]) -> bool {
    let is_fine =
        |cell: &str| cell.contains('.') && cell.trim_start_matches(['0', '.']).len() > 3 && cell.parse::<f64>().is_ok();
    let has_fine_number = |line: &&[u8]| str::from_utf8(line).is_ok_and(|line| line.split(',').any(is_fine));
    // Most sheets differ in their first record, and need no set of all the other's.
    lines(sheet).take(2).all(|line| lines(other).any(|it| it == line))
        && HashSet::from_iter(lines(sheet).filter(has_fine_number)).len() >= MIN_UNITS
        && HashSet::from_iter(lines(sheet)).is_subset(&HashSet::from_iter(lines(other)))
}

/// For each sheet that is another sorted or filtered, or others joined, one of those. Two modes may score just alike.
pub(super) fn originals(sheets: &[Vec<u8>]) -> Vec<Option<usize>> {
    let mut found = vec![None; sheets.len()];
    for (place, whole) in sheets.iter().enumerate() {
        let is_part = |other: &usize| {
            let part = &sheets[*other];
            (whole.len(), *other) > (part.len(), place) && part != whole && is_within(part, whole)
        };
        let parts = Vec::from_iter((0..sheets.len()).filter(is_part));
        let records = |sheet: &[u8]| lines(sheet).count().saturating_sub(1);
        let joined = || HashSet::from_iter(parts.iter().flat_map(|it| lines(&sheets[*it])));
        let adds_up = || parts.iter().map(|it| records(&sheets[*it])).sum::<usize>() == records(whole);
        if parts.len() > 1 && adds_up() && joined() == HashSet::from_iter(lines(whole)) {
            found[place] = Some(parts[0]);
        } else {
            parts.into_iter().for_each(|part| found[part] = Some(place));
        }
    }
    found
}
