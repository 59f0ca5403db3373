//! A line that repeats an earlier one's layout skips the parser, and must mean just what it would to it.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::json;

use crate::export::contents;
use crate::reading::load;
use crate::support::Folder;

/// Each field's usual values, and then ones that are unusual or wrong.
const FIELDS: [(&str, [&str; 2], &[&str]); 10] = [
    ("case_id", ["\"a\"", "\"b\""], &["\"down\"", "\"é\"", "\"\\u0061\"", "\"nobody\"", "7", "null", "\"a\tb\""]),
    ("mode", ["\"verified\"", "\"mcp_only\""], &["\"x\""]),
    (
        "elapsed_ms",
        ["1.5", "20"],
        &["null", "-1", "1e3", "1e999", "NaN", "01", "1.", "\"5\"", "-0", "12345678901234567890"],
    ),
    (
        "started_at",
        ["\"2026-01-01T00:00:01.5Z\"", "\"2026-01-01T00:00:59.000000007Z\""],
        &[
            "\"2026-01-01T00:00:02+01:00\"",
            "\"2026-01-01T00:01:00Z\"",
            "\"2026-01-01T00:00:61Z\"",
            "\"2026-01-01T00:00:03.Z\"",
            "\"2026-01-01T00:00:03.0000000019Z\"",
            "\"2026-01-01 00:00:04\"",
            "5",
            "null",
        ],
    ),
    ("result_count", ["1", "1"], &["0", "2", "1.5"]),
    ("model", ["\"m\"", "\"m\""], &["\"other\"", "null"]),
    ("input_tokens", ["10", "200"], &["3.0", "3.5", "-4", "null", "\"3\""]),
    ("cost_usd", ["null", "0.1"], &["\"0.25\"", "-1", "1e-3"]),
    ("trace_id", ["\"t1\"", "\"t2\""], &["null", "\"a\\\"b\"", "9"]),
    (
        "unused",
        ["\"x\"", "17"],
        &[
            "[1]",
            "NaN",
            "1.2.3",
            "\"\\q\"",
            "\"a\", \"success\": false",
            "\"\u{1}\"",
            "{}",
            "{\"a\": 1}",
            "tru",
            "-",
            " 1",
        ],
    ),
];

fn line() -> impl Strategy<Value = String> {
    let value = |(key, usual, unusual): (&'static str, [&'static str; 2], &'static [&'static str])| {
        let value = prop_oneof![25 => prop::sample::select(usual.to_vec()), 1 => prop::sample::select(unusual)];
        value.prop_map(move |value| format!("\"{key}\": {value}"))
    };
    FIELDS.map(value).prop_map(|fields| fields.join(", "))
}

fn read(folder: &Folder, lines: &[String], spaces: usize) -> report::Result<Vec<String>> {
    let written = lines.iter().enumerate().map(|(place, line)| format!("{{{}{line}}}\n", " ".repeat(place * spaces)));
    folder.write("run.jsonl", written.collect::<String>());
    load(folder, "").map(|study| contents(&study))
}

fn study() -> Folder {
    let folder = Folder::new();
    let normal = ["a", "b", "é"].map(|id| json!({"id": id, "expected_behavior": "complete"}));
    let injected = json!({"id": "down", "fault": "f", "expected_behavior": "warn"});
    folder.write_lines("cases.jsonl", normal.into_iter().chain([injected]));
    folder.write("report.toml", "[[price]]\nmodel = 'm'\ninput_per_million = 2\noutput_per_million = 0");
    folder
}

fn seeded() -> Config {
    Config { cases: 20, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn lines_read_the_same_whether_or_not_their_layouts_repeat(mut lines in prop::collection::vec(line(), 60)) {
        let folder = study();
        // Each refused line is taken out in turn, until the rest are read.
        loop {
            // A different number of spaces gives each line a layout of its own.
            let (repeated, unique) = (read(&folder, &lines, 0), read(&folder, &lines, 1));
            prop_assert_eq!(&repeated, &unique);
            let Err(error) = unique else { break };
            lines.remove(error.line.unwrap() as usize - 1);
        }
    }
}
