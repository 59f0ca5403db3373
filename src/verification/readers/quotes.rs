//! The parts that a coordinator's formats record alike.

use rust_decimal::Decimal;

use crate::Result;
use crate::ingest::fields::{Field, Fields, Value, is_same_name};
use crate::ingest::reader::read_other;
use crate::study::{Class, KnownColumn, NewRecord};
use crate::verification::amounts::Amounts;
use crate::verification::outcome::LegFailure;

/// `failures`: an object with a message for each leg that failed.
pub fn failures_by_leg(record: &Fields) -> Result<Vec<LegFailure>> {
    let legs = record.read("failures", Field::object)?.map(|failures| failures.all).unwrap_or_default();
    let failed = legs.iter().filter(|leg| !matches!(leg.value, Value::Null | Value::Json(b"false")));
    failed.map(|leg| Ok(LegFailure { leg: Some(leg.name.to_string()), message: leg.text()?.into_owned() })).collect()
}

/// The texts of the list `warnings`.
pub fn warnings_of(record: &Fields) -> Result<Vec<String>> {
    record.list("warnings")?.iter().map(|warning| Ok(warning.text()?.into_owned())).collect()
}

/// Keeps the two amounts of a quote, and says whether they agree. `None` unless both are there.
pub fn compare([primary, verifier]: [Option<Decimal>; 2], tolerance: Decimal, kept: &mut Vec<Amounts>) -> Option<bool> {
    let amounts = Amounts { primary: primary?, verifier: verifier? };
    kept.push(amounts);
    Some(amounts.agree_within(tolerance))
}

/// `all` selects records, and is no class that one can have.
pub fn class_of_record(field: &Field) -> Result<Class> {
    let class = field.word().ok().filter(|class| *class != Class::All);
    class.ok_or_else(|| field.refuse("normal, fault_injection or invalid_input"))
}

/// Whether a key that a format does not know is the user's own, and no column with a meaning.
pub fn is_added(key: &str) -> bool {
    !KnownColumn::ALL.iter().flat_map(|column| column.names()).any(|name| is_same_name(name, key))
}

/// Keeps a key that a format does not know as a label or a measure.
pub fn read_added(field: &Field, record: &mut NewRecord) {
    if is_added(&field.name) {
        read_other(field, record);
    }
}
