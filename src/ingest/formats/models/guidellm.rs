//! guidellm's `benchmarks.json`: a benchmark for each rate or number of streams, with its requests by how they ended.

use super::replies::{NO_TOKENS, QUEUE, TPOT};
use crate::Result;
use crate::ingest::fields::{Field, Fields, message};
use crate::ingest::reader::{Content, Context, Endings, Extras, Format, Source};
use crate::study::{Batch, LabelKind, Measure, Row, TimeUnit, Tokens, Traits};

pub const FORMAT: Format = Format {
    name: "guidellm",
    recognises: |head, _| head.has_key("benchmarks") && head.mentions("\"generative_benchmark\""),
    read,
};

const MEASURES: [(&str, Measure); 2] = [
    ("output_tokens_per_second", Measure::TOKENS_PER_S),
    // guidellm's own `time_per_output_token_ms` includes the wait for the first token.
    ("inter_token_latency_ms", TPOT),
];

/// The strategies that send at set times. The others send as soon as they can, and so are never behind.
const SCHEDULED: [&str; 3] = ["constant", "poisson", "trace"];

#[derive(Default)]
struct Tally {
    /// The requests that guidellm counted, and those that it wrote down.
    counted: usize,
    written: usize,
    outside_window: usize,
    endings: Endings,
}

fn read(source: &mut Source) -> Result<Content> {
    let (context, mut tally) = (source.context, Tally::default());
    source.each_row_in_order(|report, batch| {
        (report.list("benchmarks")?.iter()).try_for_each(|it| read_benchmark(&it.object()?, context, &mut tally, batch))
    })?;
    let Tally { counted, written, outside_window, endings } = tally;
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
    endings.report(source);
    Ok(Content::one_mode(
        Traits::timed_in(TimeUnit::Seconds),
        "time from `request_latency` (s) and any wait behind the schedule, failure from `errored` and `incomplete`",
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
    let has_schedule = strategy.as_ref().is_some_and(|name| SCHEDULED.iter().any(|kind| name.starts_with(kind)));
    let first_row = batch.len() as Row;
    for outcome in ["successful", "errored", "incomplete"] {
        let usual_ms = (outcome == "incomplete").then(|| Endings::usual_ms(batch, first_row)).flatten();
        let listed = requests.list(outcome)?;
        let counted = totals.as_ref().and_then(|totals| totals.get(outcome)).map(Field::whole::<u32>).transpose()?;
        tally.counted += listed.len().max(counted.unwrap_or(0) as usize);
        tally.written += listed.len();
        for request in listed {
            let request = request.object()?;
            let instant = |name, old| request.get(name).or(request.get(old)).map(Field::instant_ns).transpose();
            let (start, end) = (instant("request_start_time", "start_time")?, instant("request_end_time", "end_time")?);
            let due = request.at(&["info", "timings", "targeted_start"]);
            let due = due.or_else(|| request.at(&["scheduler_info", "targeted_start_time"]));
            // Older versions write -1 for a time that never came.
            let due = due.and_then(|due| due.instant_ns().ok()).filter(|due| has_schedule && *due > 0);
            let span_ms = |from: Option<i64>, to: Option<i64>| Some(to?.saturating_sub(from?).max(0) as f64 / 1e6);
            let queue_ms = span_ms(due, start);
            let with_queue = |ms: f64| ms + queue_ms.unwrap_or(0.0);
            let latency_ms = request.read("request_latency", |time| time.time_ms(TimeUnit::Seconds))?;
            let elapsed_ms = match outcome {
                "incomplete" => latency_ms.map(with_queue).or(span_ms(due.or(start), end.or(closes))),
                _ => latency_ms.map(with_queue),
            };
            let window = match (end.zip(opens), start.zip(closes)) {
                (Some((end, opens)), _) if end < opens => "before",
                (_, Some((start, closes))) if start > closes => "after",
                _ => "measured",
            };
            let tokens = Tokens {
                input: request.read("prompt_tokens", Field::whole)?,
                output: request.read("output_tokens", Field::whole)?,
                ..Tokens::default()
            };
            let error = || request.at(&["info", "error"]).or(request.at(&["error"])).and_then(|it| it.text().ok());
            let failure = match outcome {
                "errored" => Some(message([error()])),
                "incomplete" => match tally.endings.cut_off_at_end(elapsed_ms, usual_ms) {
                    None => continue,
                    Some(failure) => Some(failure.to_owned()),
                },
                _ => (tokens.output == Some(0)).then(|| NO_TOKENS.to_owned()),
            };
            tally.outside_window += usize::from(window != "measured");
            let mut record = batch.push(request.line, failure.as_deref());
            record.elapsed_ms(elapsed_ms).started(due.into_iter().chain(start).min());
            let ttft_ms = request.read("time_to_first_token_ms", Field::number)?.filter(|_| failure.is_none());
            record.measure(&Measure::TTFT, ttft_ms.map(with_queue));
            record.label("strategy", strategy.as_deref()).label_of_kind("window", LabelKind::Detail, window);
            for (key, measure) in MEASURES.iter().filter(|_| failure.is_none()) {
                record.measure(measure, request.read(key, Field::number)?);
            }
            record.measure(&QUEUE, queue_ms);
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
