//! Files of known tools that hold no single records. Read as tables, their means and percentiles would pass for some.

use crate::ingest::reader::{Content, Format, Head};

/// What a file is, its columns or outermost keys, some texts that it mentions, and the way to single records.
type Summary = (&'static str, &'static [&'static str], &'static [&'static str], &'static str);

const LISTEN: &str = "add a listener with `@events.request.add_listener` that writes a row for each request, with \
                      `name`, `response_time_ms` and `exception`";

#[rustfmt::skip]
const SUMMARIES: &[Summary] = &[
    ("Locust's summary", &["Name", "Requests/s", "50%"], &[], LISTEN),
    ("Locust's summary", &["Method", "Name", "Error", "Occurrences"], &[], LISTEN),
    ("Locust's summary", &["num_requests", "num_failures", "response_times"], &[], LISTEN),
    ("k6's summary", &["root_group", "metrics"], &[], "run it with `--out json=FILE`"),
    ("k6's summary", &["metadata"], &["\"k6Version\""], "run it with `--out json=FILE`"),
    ("hyperfine's summary", &["command", "mean", "stddev", "median", "user", "system"], &[],
        "run it with `--export-json FILE`"),
    ("vegeta's summary", &["latencies", "status_codes", "bytes_in"], &[],
        "use `vegeta encode` in place of `vegeta report`"),
    ("oha's summary", &["summary", "latencyPercentiles"], &[], "run it with `--output-format csv`"),
    ("hey or oha's summary", &[], &["Summary:", "Slowest:", "Response time histogram:"],
        "run hey with `-o csv`, or oha with `--output-format csv`"),
    ("Fortio's summary", &["RunType", "ActualQPS", "DurationHistogram"], &[],
        "run it with `-access-log-file FILE`"),
    ("JMeter's summary", &["Label", "# Samples", "Average", "Error %"], &[], "run it with `-l FILE.jtl`"),
    ("JMeter's summary", &["Total"], &["\"meanResTime\""], "run it with `-l FILE.jtl`"),
    ("JMeter's XML", &[], &["<testResults"], "run it with `-Jjmeter.save.saveservice.output_format=csv`"),
    ("Artillery's summary", &["aggregate"], &["\"counters\"", "\"firstCounterAt\""],
        "write a row for each request from an `afterResponse` hook"),
    ("llmperf's summary", &["results_end_to_end_latency_s_mean"], &[],
        "use the `individual_responses` file that it writes as well"),
    ("JMH's summary", &["Benchmark", "Mode", "Samples", "Score", "Unit"], &[], "run it with `-rf json`"),
    ("what JMH prints as it runs", &[], &["# JMH version", "# Benchmark mode"], "run it with `-rf json`"),
    ("the event log of `go test`", &["Action", "Package"], &["\"Action\""], "run it without `-json`"),
];

/// The mean time of each, for a study of several runs that kept nothing else. The first that a file mentions is its own.
const MEANS: &[(&str, &str, &str)] = &[
    ("k6's summary", "\"values\"", "metrics.http_req_duration.values.avg:ms"),
    ("k6's summary", "\"http_req_duration\"", "metrics.http_req_duration.avg:ms"),
    ("hyperfine's summary", "mean", "mean:s"),
    ("vegeta's summary", "mean", "latencies.mean:ns"),
    ("oha's summary", "average", "summary.average:s"),
];

fn summary_in(head: &Head) -> Option<&'static Summary> {
    SUMMARIES.iter().find(|(_, columns, texts, _)| {
        columns.iter().all(|name| head.has_column(name)) && texts.iter().all(|text| head.mentions(text))
    })
}

fn mean_in(head: &Head, (what, ..): &Summary) -> Option<&'static str> {
    MEANS.iter().find(|(own, text, _)| own == what && head.mentions(text)).map(|(.., time)| *time)
}

pub const FORMAT: Format = Format {
    name: "a summary",
    recognises: |head, config| {
        let mut times = config.time.iter().chain(config.tables.iter().flat_map(|recipe| &recipe.time));
        summary_in(head).is_some_and(|it| mean_in(head, it).is_none_or(|mean| !times.any(|time| time == mean)))
    },
    read: |source| {
        let why = |summary @ (what, .., advice): &Summary| {
            let mean = mean_in(&source.head, summary)
                .map(|time| format!(". To take each of its means for one record, add `--time {time}`"));
            format!("it is {what}, from which no single records are read; {advice}{}", mean.unwrap_or_default())
        };
        Ok(summary_in(&source.head).map(why).map_or(Content::Nothing, Content::Unusable))
    },
};
