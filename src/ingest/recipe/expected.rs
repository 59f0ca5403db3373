//! Rows that say what their case injects and expects.

use super::worked::Worked;
use crate::ingest::fields::{flag, is_one_of};
use crate::ingest::names::Name;
use crate::study::{Batch, Class, Expected, LabelKind, Reply, Role, Row};
use crate::{Error, Result};

/// What a failure of the form `<kind>: <text>` may start with, where the service never judged the input.
const OUTAGES: [&str; 5] = ["provider", "authentication", "transport", "timeout", "protocol"];
/// How the rows without a fault say so, beside a blank and a no.
const NO_FAULT: [&str; 7] = ["nofault", "normal", "baseline", "control", "healthy", "off", "ok"];

pub(super) fn hold_to_expectations(worked: &Worked, batch: &mut Batch) -> Result<()> {
    let columns = [Role::Class, Role::Fault, Role::ExpectedBehavior].map(|role| worked.first_as(role));
    for row in (0..batch.len()).take_while(|_| columns.iter().any(Option::is_some)) {
        let [class, fault, expected] =
            columns.map(|view| view.filter(|it| !it.cell(row).is_blank()).map(|it| it.text(row)));
        let fault =
            fault.filter(|it| flag(it) != Some(false) && !is_one_of(&Name::whole(it).words.concat(), &NO_FAULT));
        let at_line = |error: Error| error.at_line(worked.table.lines[row]);
        let class =
            class.map(|class| class.parse::<Class>()).transpose().map_err(at_line)?.filter(|it| *it != Class::All);
        let expected = match expected {
            Some(expected) => expected.parse().map_err(at_line)?,
            None if fault.as_ref().is_some_and(|fault| fault.contains("disagreement")) => Expected::Warn,
            None if fault.is_some() || class == Some(Class::FaultInjection) => Expected::RecoverOrExplain,
            None if class == Some(Class::InvalidInput) => Expected::Reject,
            None => Expected::Complete,
        };
        let mut status = *batch.status(row as Row);
        // A timeout or an outage is no refusal, however welcome a refusal would be.
        let kind = status.failure.map(|failure| batch.texts.get(failure).split(':').next().unwrap_or_default().trim());
        if expected == Expected::Reject && kind.is_some_and(|kind| !is_one_of(kind, &OUTAGES)) {
            status.reply = Reply::Rejected;
        }
        batch.set_status(row as Row, status.held_to(expected));
        let mut record = batch.record(row as Row);
        record.class(class.unwrap_or(Class::of_case(fault.is_some(), expected)));
        record.label_of_kind("fault", LabelKind::Detail, fault.as_deref());
        let unusual = (expected != Expected::Complete).then_some(expected.as_str());
        record.label_of_kind("expected_behavior", LabelKind::Detail, unusual);
    }
    Ok(())
}
