//! llmperf's individual responses.

use super::replies::NO_TOKENS;
use crate::Result;
use crate::ingest::fields::{Field, Fields, message};
use crate::ingest::reader::{Content, Context, Extras, Format, Source};
use crate::study::{Batch, Measure, TimeUnit, Tokens, Traits};

pub const FORMAT: Format = Format { name: "llmperf", recognises: |head, _| head.has_column(LATENCY), read };

const LATENCY: &str = "end_to_end_latency_s";

fn read(source: &mut Source) -> Result<Content> {
    let context = source.context;
    source.each_row(|response, batch| read_response(response, context, batch))?;
    Ok(Content::one_mode(
        Traits::timed_in(TimeUnit::Seconds),
        "time from `end_to_end_latency_s`, failure from an error or no tokens",
    ))
}

fn read_response(response: &Fields, context: Context, batch: &mut Batch) -> Result<()> {
    let tokens = Tokens {
        input: response.read("number_input_tokens", Field::whole)?,
        output: response.read("number_output_tokens", Field::whole)?,
        ..Tokens::default()
    };
    let failure = failure_of(response, tokens)?;
    let seconds = |time: &Field| time.time_ms(TimeUnit::Seconds);
    let mut record = batch.push(response.line, failure.as_deref());
    if failure.is_some() {
        record.elapsed_ms(response.read(LATENCY, seconds)?);
    } else {
        record.elapsed_ms(seconds(response.require(LATENCY)?)?);
        record.measure(&Measure::TTFT, response.read("ttft_s", seconds)?);
        record.measure(&Measure::TOKENS_PER_S, response.read("request_output_throughput_token_per_s", Field::number)?);
    }
    Extras { tokens, ..Extras::default() }.apply(&mut record, context.stem, context.config)
}

/// An error in the middle of a stream has the server's own code, which may be null.
fn failure_of(response: &Fields, tokens: Tokens) -> Result<Option<String>> {
    // A data frame writes "nothing" as NaN.
    let is_said = |text: &str| !matches!(text, "" | "NaN");
    let code = response.read("error_code", Field::trimmed)?.filter(|code| is_said(code));
    let said = response.get("error_msg").map(|said| said.trimmed().unwrap_or_else(|_| said.written()));
    Ok(match (code, said.filter(|said| is_said(said))) {
        (None, None) => (tokens.output == Some(0)).then(|| NO_TOKENS.to_owned()),
        (code, said) => Some(message([code.map(|code| format!("error {}", code.trim_end_matches(".0")).into()), said])),
    })
}
