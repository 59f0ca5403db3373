//! Files of known tools that hold no single records. Read as tables, their means and percentiles would pass for some.

use crate::Result;
use crate::ingest::reader::{Content, Format, Head};

fn has_columns(head: &Head, names: &[&str]) -> bool {
    names.iter().all(|name| head.has_column(name))
}

fn mentions(head: &Head, texts: &[&str]) -> bool {
    texts.iter().all(|text| head.mentions(text))
}

fn summary(tool: &str, advice: &str) -> Result<Content> {
    Ok(Content::Unusable(format!("it is {tool}'s summary, and holds no single records; {advice}")))
}

pub const FORMATS: &[Format] = &[
    Format {
        name: "Locust",
        recognises: |head, _| {
            has_columns(head, &["Name", "Requests/s", "50%"])
                || has_columns(head, &["Method", "Name", "Error", "Occurrences"])
                || head.has_keys(&["num_requests", "num_failures", "response_times"])
        },
        read: |_| {
            summary(
                "Locust",
                "add a listener with `@events.request.add_listener` that writes a row for each request, with `name`, \
                 `response_time_ms` and `exception`",
            )
        },
    },
    Format {
        name: "k6",
        recognises: |head, _| head.has_keys(&["root_group", "metrics"]),
        read: |_| summary("k6", "run it with `--out json=FILE`"),
    },
    Format {
        name: "hyperfine",
        recognises: |head, _| has_columns(head, &["command", "mean", "stddev", "median", "user", "system"]),
        read: |_| summary("hyperfine", "run it with `--export-json FILE`"),
    },
    Format {
        name: "vegeta",
        recognises: |head, _| head.has_keys(&["latencies", "status_codes", "bytes_in"]),
        read: |_| summary("vegeta", "use `vegeta encode` in place of `vegeta report`"),
    },
    Format {
        name: "oha",
        recognises: |head, _| head.has_keys(&["summary", "latencyPercentiles"]),
        read: |_| summary("oha", "run it with `--output-format csv`"),
    },
    Format {
        name: "hey",
        recognises: |head, _| mentions(head, &["Summary:", "Slowest:", "Response time histogram:"]),
        read: |_| summary("hey or oha", "run hey with `-o csv`, or oha with `--output-format csv`"),
    },
    Format {
        name: "JMeter",
        recognises: |head, _| {
            has_columns(head, &["Label", "# Samples", "Average", "Error %"])
                || head.has_key("Total") && head.mentions("\"meanResTime\"")
        },
        read: |_| summary("JMeter", "run it with `-l FILE.jtl`"),
    },
    Format {
        name: "JMeter",
        recognises: |head, _| head.bytes().trim_ascii_start().starts_with(b"<") && head.mentions("<testResults"),
        read: |_| {
            let advice = "run it with `-Jjmeter.save.saveservice.output_format=csv`";
            Ok(Content::Unusable(format!("it is JMeter's XML, which report does not read; {advice}")))
        },
    },
    Format {
        name: "Artillery",
        recognises: |head, _| head.has_key("aggregate") && mentions(head, &["\"counters\"", "\"firstCounterAt\""]),
        read: |_| summary("Artillery", "write a row for each request from an `afterResponse` hook"),
    },
    Format {
        name: "llmperf",
        recognises: |head, _| head.has_column("results_end_to_end_latency_s_mean"),
        read: |_| summary("llmperf", "use the `individual_responses` file that it writes as well"),
    },
    Format {
        name: "JMH",
        recognises: |head, _| has_columns(head, &["Benchmark", "Mode", "Samples", "Score", "Unit"]),
        read: |_| summary("JMH", "run it with `-rf json`"),
    },
    Format {
        name: "JMH",
        recognises: |head, _| mentions(head, &["# JMH version", "# Benchmark mode"]),
        read: |_| Ok(Content::Unusable("it is what JMH prints as it runs; run it with `-rf json`".to_owned())),
    },
    Format {
        name: "Go",
        recognises: |head, _| head.has_keys(&["Action", "Package"]),
        read: |_| Ok(Content::Unusable("it is the event log of `go test`; run it without `-json`".to_owned())),
    },
];
