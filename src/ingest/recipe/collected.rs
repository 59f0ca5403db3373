//! The roles of the columns that `report run` writes, which need no inference.

use crate::ingest::unfold::Table;
use crate::study::Role;

const SIGNATURE: [&str; 5] = ["round", "warmup", "exit_code", "seed", "machine"];
/// It lists the columns of `--param`.
const PARAM_NAMES: &str = "param_names";
const ROLES: [(&str, Role); 9] = [
    ("cpu_ms", Role::Lower),
    ("peak_rss_bytes", Role::Lower),
    ("output_bytes", Role::Lower),
    ("concurrency", Role::Group),
    ("seed", Role::Detail),
    ("commit", Role::Detail),
    ("follows", Role::Detail),
    ("unbuilt", Role::Detail),
    (PARAM_NAMES, Role::Ignored),
];

/// Empty for any other table.
pub fn roles_of_run(table: &Table) -> Vec<(String, Role)> {
    if SIGNATURE.iter().any(|name| table.find(name).is_none()) {
        return Vec::new();
    }
    let names = table.find(PARAM_NAMES).map(|place| table.view(place).text(0).into_owned()).unwrap_or_default();
    let params = names.split(',').filter(|name| !name.is_empty()).map(|name| (name, Role::Group));
    ROLES.into_iter().chain(params).map(|(name, role)| (name.to_owned(), role)).collect()
}
