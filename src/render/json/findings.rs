//! A finding as JSON.

use serde_json::Value;

use super::text::{each, object};
use crate::render::caveat::Caveat;
use crate::study::Study;

pub fn finding(study: &Study, caveat: &Caveat) -> Value {
    let of_records = caveat.first_rows.iter().map(|row| (study.input_of(*row).path, study.table.line(*row)));
    object! {
        "code": caveat.code,
        "run": caveat.run.map(|run| study.shown(study.runs[run].name)),
        "message": &*caveat.message,
        "modes": each(&caveat.modes, |mode| study.shown(*mode).into()),
        "records": caveat.records,
        "first_records": each(of_records.chain(caveat.place), |(file, line)| {
            format!("{}:{line}", study.shown(file)).into()
        }),
    }
}
