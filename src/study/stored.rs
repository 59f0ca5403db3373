//! What the writer and the reader of exported records agree on.

use std::borrow::Cow;
use std::fmt::Write;

/// Rises only when a column changes its meaning. Columns may be added within a version.
pub const EXPORT_VERSION: u32 = 1;

/// Starts a CSV cell whose rest is the inside of a JSON string. Spreadsheets take such a cell as text.
const GUARD: char = '\'';

/// JSON may hold DEL and the C1 controls raw, and a terminal would act on them.
pub fn escape_controls(json: String) -> String {
    if !json.contains(char::is_control) {
        return json;
    }
    json.chars().fold(String::new(), |mut escaped, letter| {
        let _ =
            if letter.is_control() { write!(escaped, "\\u{:04x}", letter as u32) } else { escaped.write_char(letter) };
        escaped
    })
}

/// A CSV cell that is no formula, is not empty and holds no control character.
pub fn guard_cell(text: &str) -> Cow<'_, str> {
    let starts_well = text.starts_with(|first: char| !first.is_whitespace() && !"=+-@'\u{feff}".contains(first));
    if starts_well && !text.contains(char::is_control) {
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
