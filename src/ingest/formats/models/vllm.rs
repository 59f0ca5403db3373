//! vLLM's serving benchmark, with `--save-detailed`: lists side by side, with a place in each for every request.

use super::replies::{NO_TOKENS, QUEUE, TPOT};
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
        // Without `errors`, the lists do not say which requests failed.
        let completed = benchmark.require("completed")?.whole::<usize>()?;
        let all_completed = benchmark.has("latencies") && benchmark.list("latencies")?.len() == completed;
        if benchmark.has("ttfts") || all_completed || benchmark.has("latencies") && benchmark.has("errors") {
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
    Ok(Content::one_mode(traits, "time from `latencies` or `ttfts` and `itls` (s), failure from an error or no tokens"))
}

fn read_benchmark(benchmark: &Fields, context: Context, batch: &mut Batch) -> Result<()> {
    let leading = if benchmark.has("ttfts") { "ttfts" } else { "latencies" };
    let requests = benchmark.list(leading)?;
    let beside = |name: &str| {
        let list = benchmark.require(name)?.list()?;
        let uneven = || Error::new(format!("there are {} `{leading}` but {} `{name}`", requests.len(), list.len()));
        if list.len() == requests.len() { Ok(list) } else { Err(uneven().at_line(benchmark.line)) }
    };
    let optional = |name: &str| benchmark.read(name, |_| beside(name));
    // A benchmark of embeddings, and one that was saved without details, have no tokens one by one.
    let streamed = |name: &str| if leading == "ttfts" { beside(name).map(Some) } else { optional(name) };
    let (gaps, errors) = (streamed("itls")?, streamed("errors")?);
    let (inputs, outputs) = (streamed("input_lens")?, streamed("output_lens")?);
    let (starts, latencies) = (optional("start_times")?, optional("latencies")?);
    // At an infinite rate all requests are due at once, and the queue is only how the concurrency is kept.
    let has_schedule = benchmark.get("request_rate").is_some_and(|rate| rate.number().is_ok_and(f64::is_finite));
    let queues = optional("queue_times")?.filter(|_| has_schedule);
    let model = benchmark.read("model_id", Field::text)?;
    for (place, request) in requests.iter().enumerate() {
        let count = |list: &Option<Vec<Field>>| list.as_ref().map(|list| list[place].whole::<u64>()).transpose();
        let ms = |list: &Option<Vec<Field>>| list.as_ref().map(|it| it[place].time_ms(TimeUnit::Seconds)).transpose();
        let (input, output) = (count(&inputs)?, count(&outputs)?);
        let error = errors.as_ref().and_then(|errors| errors[place].trimmed().ok()).unwrap_or_default();
        // The error is a Python traceback, whose last line names the cause.
        let failure = error.lines().last().or((output == Some(0)).then_some(NO_TOKENS));
        let mut record = batch.push(request.line, failure);
        let queue_ms = if failure.is_none() { ms(&queues)? } else { None };
        let waited_ms = queue_ms.unwrap_or(0.0);
        if failure.is_none() {
            let mut whole_ms = ms(&latencies)?;
            if let Some((gaps, output)) = gaps.as_ref().zip(output) {
                let first_ms = request.time_ms(TimeUnit::Seconds)?;
                let gaps = gaps[place].list()?;
                let rest_ms = gaps.iter().map(|gap| gap.time_ms(TimeUnit::Seconds)).sum::<Result<f64>>()?;
                let whole_ms = *whole_ms.get_or_insert(first_ms + rest_ms);
                record.measure(&Measure::TTFT, waited_ms + first_ms);
                record.measure(&Measure::TOKENS_PER_S, output as f64 / whole_ms * 1e3);
                record.measure(&TPOT, (output > 1).then(|| rest_ms / (output - 1) as f64));
            }
            record.elapsed_ms(whole_ms.map(|ms| waited_ms + ms)).measure(&QUEUE, queue_ms);
        }
        // A request that could not be sent has the start 0.
        record.started(ms(&starts)?.filter(|ms| *ms > 0.0).map(|ms| ((ms - waited_ms) * 1e6) as i64));
        let tokens = Tokens { input, output, ..Tokens::default() };
        let call = ModelCall { tokens, cost_usd: None, models: Vec::from_iter(model.as_deref()) };
        Bill::default().charge(&[call], context.stem, context.config, &mut record)?;
        for (label, key) in LABELS {
            record.label(label, benchmark.read(key, Field::text)?.as_deref());
        }
    }
    Ok(())
}
