//! The parts of an outcome that several formats record alike.

use rust_decimal::Decimal;

use super::fields::{Field, Fields, Value};
use crate::Result;
use crate::study::{Amounts, Batch, Failure, Outcome, Record, Text, TimeUnit};

/// One request of a load tool or timer, which either answers or fails. Such requests are never paired.
pub fn request(mode: &str, time_unit: TimeUnit, failure: Option<&str>, batch: &mut Batch) -> Outcome {
    Outcome {
        results: u32::from(failure.is_none()),
        failures: failure.map(|message| batch.failure(None, message)).into_iter().collect(),
        pairable: false,
        time_unit,
        ..Outcome::answered(batch.mode(mode))
    }
}

/// A failure's message, from those of its parts that say something.
pub fn message<S: AsRef<str>>(parts: impl IntoIterator<Item = Option<S>>) -> String {
    let parts: Vec<S> = parts.into_iter().flatten().collect();
    let said: Vec<&str> = parts.iter().map(|part| part.as_ref().trim()).filter(|part| !part.is_empty()).collect();
    if said.is_empty() { "failed".to_owned() } else { said.join(" ") }
}

/// The statuses that load tools count as success by default.
pub fn is_http_success(status: i64) -> bool {
    (200..400).contains(&status)
}

/// `failures`: an object with a message for each leg that failed.
pub fn failures_by_leg(record: &Fields, batch: &mut Batch) -> Result<Vec<Failure>> {
    let legs = record.read("failures", Field::object)?.map(|failures| failures.all).unwrap_or_default();
    let failed = legs.iter().filter(|leg| !matches!(leg.value, Value::Null | Value::Json(b"false")));
    failed.map(|leg| Ok(batch.failure(Some(&leg.name), &leg.text()?))).collect()
}

/// The distinct texts of a list of warnings.
pub fn warnings(list: &[Field], batch: &mut Batch) -> Result<Vec<Text>> {
    let texts = list.iter().map(Field::text).collect::<Result<Vec<_>>>()?;
    Ok(batch.warnings(texts.iter().map(|text| &**text)))
}

/// Counts one quote, and checks the verdict that was recorded for it.
pub fn count_quote(record: &mut Record, agreed: Option<bool>, recorded: Option<bool>) {
    record.outcome.agreed += u32::from(agreed == Some(true));
    record.outcome.disagreed += u32::from(agreed == Some(false));
    record.outcome.misjudged += u32::from(recorded.is_some() && recorded != agreed);
}

/// Keeps the two amounts of a quote, and says whether they agree. `None` unless both are there.
pub fn compare(record: &mut Record, amounts: [Option<Decimal>; 2], tolerance: Decimal) -> Option<bool> {
    let amounts = Amounts { primary: amounts[0]?, verifier: amounts[1]? };
    record.detail.amounts.push(amounts);
    Some(amounts.agree_within(tolerance))
}
