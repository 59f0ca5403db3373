//! vLLM's serving benchmark, with `--save-detailed`: lists side by side, with a place in each for every request.

use super::replies::{NO_TOKENS, TPOT};
use crate::ingest::fields::{Field, Fields};
use crate::ingest::reader::{Content, Context, Format, Source};
use crate::ingest::usage::{Bill, ModelCall};
use crate::study::{Batch, Measure, TimeUnit, Tokens, Traits};
use crate::{Error, Result};

pub const FORMAT: Format = Format {
    name: "vLLM",
    recognises: |head, _| head.has_keys(&["completed", "total_input_tokens", "request_throughput"]),
    read,
};

const LABELS: [(&str, &str); 3] =
    [("model", "model_id"), ("concurrency", "max_concurrency"), ("request_rate", "request_rate")];

fn read(source: &mut Source) -> Result<Content> {
    let (context, mut summaries) = (source.context, Vec::new());
    // `--append-result` writes a benchmark on each line.
    source.each_row_in_order(|benchmark, batch| {
        if benchmark.has("ttfts") {
            return read_benchmark(benchmark, context, batch);
        }
        summaries.push(benchmark.line);
        Ok(())
    })?;
    let advice = "add `--save-detailed` to `--save-result` to record single requests";
    if source.batch.is_empty() && !summaries.is_empty() {
        return Ok(Content::Unusable(format!("it is vLLM's summary; {advice}")));
    }
    source.leave_out(&summaries, &format!("it is a summary; {advice}"));
    let traits = Traits { time_unit: TimeUnit::Seconds, starts_are_relative: true, ..Traits::default() };
    Ok(Content::one_mode(traits, "time from `ttfts` and `itls` (s), failure from an error or no tokens"))
}

fn read_benchmark(benchmark: &Fields, context: Context, batch: &mut Batch) -> Result<()> {
    let firsts = benchmark.list("ttfts")?;
    let beside = |name: &str| {
        let list = benchmark.require(name)?.list()?;
        let uneven = || Error::new(format!("there are {} `ttfts` but {} `{name}`", firsts.len(), list.len()));
        if list.len() == firsts.len() { Ok(list) } else { Err(uneven().at_line(benchmark.line)) }
    };
    let (gaps, errors) = (beside("itls")?, beside("errors")?);
    let (inputs, outputs) = (beside("input_lens")?, beside("output_lens")?);
    let starts = benchmark.read("start_times", |_| beside("start_times"))?;
    let model = benchmark.read("model_id", Field::text)?;
    for (place, first) in firsts.iter().enumerate() {
        let (input, output): (u64, u64) = (inputs[place].whole()?, outputs[place].whole()?);
        let error = errors[place].trimmed().unwrap_or_default();
        // The error is a Python traceback, whose last line names the cause.
        let failure = error.lines().last().or((output == 0).then_some(NO_TOKENS));
        let mut record = batch.push(first.line, failure);
        if failure.is_none() {
            let first_ms = first.time_ms(TimeUnit::Seconds)?;
            let rest_ms = gaps[place].list()?.iter().map(|gap| gap.time_ms(TimeUnit::Seconds)).sum::<Result<f64>>()?;
            record.elapsed_ms(first_ms + rest_ms).measure(&Measure::TTFT, first_ms);
            record.measure(&Measure::TOKENS_PER_S, output as f64 / (first_ms + rest_ms) * 1e3);
            record.measure(&TPOT, (output > 1).then(|| rest_ms / (output - 1) as f64));
        }
        // A request that could not be sent has the start 0.
        let start_ms = starts.as_ref().map(|starts| starts[place].time_ms(TimeUnit::Seconds)).transpose()?;
        record.started(start_ms.filter(|ms| *ms > 0.0).map(|ms| (ms * 1e6) as i64));
        let tokens = Tokens { input: Some(input), output: Some(output), ..Tokens::default() };
        let call = ModelCall { tokens, cost_usd: None, models: Vec::from_iter(model.as_deref()) };
        Bill::default().charge(&[call], context.stem, context.config, &mut record)?;
        for (label, key) in LABELS {
            record.label(label, benchmark.read(key, Field::text)?.as_deref());
        }
    }
    Ok(())
}
