//! Rows that say what their case injects and expects.

use super::failure::may_be_refusal;
use super::sample::is_blank;
use crate::Result;
use crate::ingest::fields::{Cells, Field};
use crate::study::{Batch, Class, Expected, KnownColumn, LabelKind, NewRecord, Reply, Status};

/// `places` are those of the columns `class`, `fault` and `expected_behavior`.
pub fn push_expected<'b>(
    places: &[(usize, KnownColumn)],
    row: &Cells,
    failure: Option<&str>,
    batch: &'b mut Batch,
) -> Result<NewRecord<'b>> {
    let get = |wanted: KnownColumn| {
        let places = places.iter().filter(|(_, column)| *column == wanted);
        places.filter_map(|(place, _)| row.get(*place)).find(|cell| !is_blank(cell))
    };
    let fault = get(KnownColumn::Fault).as_ref().map(Field::trimmed).transpose()?;
    let class = get(KnownColumn::Class).map(|cell| {
        let class = cell.word().ok().filter(|class| *class != Class::All);
        class.ok_or_else(|| cell.refuse("normal, fault_injection or invalid_input"))
    });
    let class = class.transpose()?;
    let expected = match get(KnownColumn::ExpectedBehavior) {
        Some(cell) => cell.word()?,
        None if fault.as_ref().is_some_and(|fault| fault.contains("disagreement")) => Expected::Warn,
        None if fault.is_some() || class == Some(Class::FaultInjection) => Expected::RecoverOrExplain,
        None if class == Some(Class::InvalidInput) => Expected::Reject,
        None => Expected::Complete,
    };
    let mut status = failure.map_or(Status::ANSWERED, |message| Status::failed(batch.text(message)));
    if expected == Expected::Reject && failure.is_some_and(may_be_refusal) {
        status.reply = Reply::Rejected;
    }
    let status = batch.status_id(status.held_to(expected));
    let mut record = batch.push_with(row.line, status);
    record.class(class.unwrap_or(Class::of_case(fault.is_some(), expected)));
    record.label_of_kind("fault", LabelKind::Detail, fault.as_deref());
    record.label_of_kind(
        "expected_behavior",
        LabelKind::Detail,
        (expected != Expected::Complete).then_some(expected.as_str()),
    );
    Ok(record)
}
