//! guidellm's `benchmarks.json`: a benchmark for each rate or number of streams, with its requests by how they ended.

use super::replies::{NO_TOKENS, TPOT};
use crate::Result;
use crate::ingest::fields::{Field, Fields, message};
use crate::ingest::reader::{Content, Context, Extras, Format, Source};
use crate::study::{Batch, LabelKind, Measure, TimeUnit, Tokens, Traits};

pub const FORMAT: Format = Format {
    name: "guidellm",
    recognises: |head, _| head.has_key("benchmarks") && head.mentions("\"generative_benchmark\""),
    read,
};

const MEASURES: [(&str, Measure); 3] = [
    ("time_to_first_token_ms", Measure::TTFT),
    ("output_tokens_per_second", Measure::TOKENS_PER_S),
    // guidellm's own `time_per_output_token_ms` includes the wait for the first token.
    ("inter_token_latency_ms", TPOT),
];

#[derive(Default)]
struct Tally {
    /// The requests that guidellm counted, and those that it wrote down.
    counted: usize,
    written: usize,
    outside_window: usize,
    cancelled: Vec<u32>,
}

fn read(source: &mut Source) -> Result<Content> {
    let (context, mut tally) = (source.context, Tally::default());
    source.each_row_in_order(|report, batch| {
        (report.list("benchmarks")?.iter()).try_for_each(|it| read_benchmark(&it.object()?, context, &mut tally, batch))
    })?;
    let Tally { counted, written, outside_window, cancelled } = tally;
    if written == 0 && counted > 0 {
        let advice = "run it without `--sample-requests` or `sample_size` to record single requests";
        return Ok(Content::Unusable(format!("it is guidellm's summary; {advice}")));
    }
    if written < counted {
        let sentence = format!(
            "guidellm wrote down a sample: {written} of its {counted} requests. It samples answers and errors apart, \
             so the share that failed and the throughput are not those of the test."
        );
        source.finding("sampled_records", written, sentence);
    }
    if outside_window > 0 {
        let sentence = format!(
            "{outside_window} of the requests ran in guidellm's warm-up or cool-down, which its own figures leave \
             out. The others have the label `window=measured`."
        );
        source.finding("outside_window", outside_window, sentence);
    }
    source.leave_out(&cancelled, "guidellm cancelled the request when the benchmark's time was up");
    Ok(Content::one_mode(
        Traits::timed_in(TimeUnit::Seconds),
        "time from `request_latency` (s), failure from `errored`",
    ))
}

fn read_benchmark(benchmark: &Fields, context: Context, tally: &mut Tally, batch: &mut Batch) -> Result<()> {
    // Before version 0.4, `config` was `args`, and `backend` lay in `worker`.
    let strategy = benchmark.at(&["config", "strategy"]).or_else(|| benchmark.at(&["args", "strategy"]));
    let strategy = strategy.map(|strategy| strategy_name(&strategy.object()?)).transpose()?;
    let model = benchmark.at(&["config", "backend", "model"]).or_else(|| benchmark.at(&["worker", "backend_model"]));
    let model = model.and_then(|model| model.text().ok());
    let totals = benchmark.at(&["metrics", "request_totals"]).or_else(|| benchmark.at(&["request_totals"]));
    let totals = totals.as_ref().map(Field::object).transpose()?;
    let opens = benchmark.read("start_time", Field::instant_ns)?;
    let closes = benchmark.read("end_time", Field::instant_ns)?;
    let requests = benchmark.require("requests")?.object()?;
    tally.cancelled.extend(requests.list("incomplete")?.iter().map(|request| request.line));
    for outcome in ["successful", "errored"] {
        let listed = requests.list(outcome)?;
        let counted = totals.as_ref().and_then(|totals| totals.get(outcome)).map(Field::whole::<u32>).transpose()?;
        tally.counted += listed.len().max(counted.unwrap_or(0) as usize);
        tally.written += listed.len();
        for request in listed {
            let request = request.object()?;
            let instant = |name, old| request.get(name).or(request.get(old)).map(Field::instant_ns).transpose();
            let (start, end) = (instant("request_start_time", "start_time")?, instant("request_end_time", "end_time")?);
            let window = match (end.zip(opens), start.zip(closes)) {
                (Some((end, opens)), _) if end < opens => "before",
                (_, Some((start, closes))) if start > closes => "after",
                _ => "measured",
            };
            tally.outside_window += usize::from(window != "measured");
            let tokens = Tokens {
                input: request.read("prompt_tokens", Field::whole)?,
                output: request.read("output_tokens", Field::whole)?,
                ..Tokens::default()
            };
            let error = || request.at(&["info", "error"]).or(request.at(&["error"])).and_then(|it| it.text().ok());
            let failure = match outcome {
                "errored" => Some(message([error()])),
                _ => (tokens.output == Some(0)).then(|| NO_TOKENS.to_owned()),
            };
            let mut record = batch.push(request.line, failure.as_deref());
            record.elapsed_ms(request.read("request_latency", |time| time.time_ms(TimeUnit::Seconds))?).started(start);
            record.label("strategy", strategy.as_deref()).label_of_kind("window", LabelKind::Detail, window);
            for (key, measure) in MEASURES.iter().filter(|_| failure.is_none()) {
                record.measure(measure, request.read(key, Field::number)?);
            }
            let extras = Extras { tokens, model: model.as_deref(), ..Extras::default() };
            extras.apply(&mut record, context.stem, context.config)?;
        }
    }
    Ok(())
}

/// As guidellm prints it: `synchronous`, `concurrent@8` or `constant@2.50`.
fn strategy_name(strategy: &Fields) -> Result<String> {
    let kind = strategy.require("type_")?.text()?;
    Ok(match (strategy.read("streams", Field::text)?, strategy.read("rate", Field::number)?) {
        (Some(streams), _) => format!("{kind}@{streams}"),
        (None, Some(rate)) => format!("{kind}@{rate:.2}"),
        (None, None) => kind.into_owned(),
    })
}
