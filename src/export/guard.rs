//! Keeps text as text in a CSV file that a spreadsheet opens.

use std::borrow::Cow;

use crate::render::json::escape_controls;

/// Starts a CSV cell whose rest is the inside of a JSON string. Spreadsheets take such a cell as text.
const GUARD: char = '\'';

/// A CSV cell that is no formula and no command to a CI runner, is not empty and holds no control character.
pub fn guard_cell(text: &str) -> Cow<'_, str> {
    let starts_well = text.starts_with(|first: char| !first.is_whitespace() && !"=+-@:'\u{feff}".contains(first));
    if starts_well && !text.contains(char::is_control) && !text.contains("##") {
        return text.into();
    }
    let quoted = escape_controls(serde_json::Value::from(text).to_string());
    format!("{GUARD}{}", &quoted[1..quoted.len() - 1]).into()
}

/// The inverse of [`guard_cell`].
pub fn unguard_cell(cell: Cow<'_, str>) -> serde_json::Result<Cow<'_, str>> {
    match cell.strip_prefix(GUARD) {
        Some(escaped) => serde_json::from_str(&format!("\"{escaped}\"")).map(Cow::Owned),
        None => Ok(cell),
    }
}
