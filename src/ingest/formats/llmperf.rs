//! llmperf's individual responses.

use crate::Result;
use crate::ingest::extras::Extras;
use crate::ingest::fields::{Field, Fields};
use crate::ingest::outcomes::{message, request};
use crate::ingest::source::{Content, Context, Format, Source};
use crate::study::{Batch, Record, TimeUnit, Tokens};

pub const FORMAT: Format = Format { name: "llmperf", recognises: |head, _| head.has_column(LATENCY), read };

const LATENCY: &str = "end_to_end_latency_s";

fn read(source: &mut Source) -> Result<Content> {
    let context = source.context;
    source.each_row(|response, batch| read_response(response, context, batch))?;
    Ok(Content::one_mode())
}

fn read_response(response: &Fields, context: Context, batch: &mut Batch) -> Result<()> {
    // A data frame writes "no code" as NaN.
    let code = response.read("error_code", Field::trimmed)?.filter(|code| !matches!(&**code, "" | "NaN"));
    let said = response.get("error_msg").map(|said| said.text().unwrap_or_else(|_| said.written()));
    let failure = code.map(|code| message([Some(format!("error {code}").into()), said]));
    let mut record = Record::new(response.line, request(context.stem, TimeUnit::Seconds, failure.as_deref(), batch));
    let time = if failure.is_some() { response.get(LATENCY) } else { Some(response.require(LATENCY)?) };
    record.elapsed_ms = time.map(|time| time.time_ms(TimeUnit::Seconds)).transpose()?;
    let tokens = Tokens {
        input: response.read("number_input_tokens", Field::whole)?,
        output: response.read("number_output_tokens", Field::whole)?,
    };
    Extras { tokens, ..Extras::default() }.apply(&mut record, context.config, batch)?;
    batch.push(record);
    Ok(())
}
