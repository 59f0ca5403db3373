//! The parts that executions and smoke files record alike.

use rust_decimal::Decimal;

use crate::Result;
use crate::ingest::fields::{Field, Fields, Value};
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
