//! Real result files of other tools, against figures that were computed without `report`.

use serde_json::{Value, json};

use crate::shared;
use crate::support::{Folder, assert_close, cell, comparison};

fn build(path: &str) -> Value {
    Folder::new().build(&shared(&format!("other-tools/{path}")))
}

#[track_caller]
fn assert_percentiles(cell: &Value, [p50, p95]: [f64; 2]) {
    assert_close(&cell["latency_answered"]["p50"]["value"], p50, 0.0005);
    assert_close(&cell["latency_answered"]["p95"]["value"], p95, 0.0005);
}

#[test]
fn each_file_gives_its_figures() {
    for (path, mode, records, answered, percentiles) in [
        ("llmperf/anyscale_70b.json", "anyscale_70b", 150, 150, [2257.432, 3163.228]),
        ("llmperf/groq_70b.json", "groq_70b", 150, 150, [804.243, 941.718]),
        ("llmperf/bedrock_70b.json", "bedrock_70b", 150, 101, [6989.185, 7833.533]),
        ("llmperf/lepton_70b.json", "lepton_70b", 150, 20, [4566.322, 4695.949]),
        ("hyperfine/3em-results.json", "../../target/release/bench", 20, 20, [2316.078, 2477.546]),
        ("jmeter/apache-HTMLReportTestFile.csv", "apache-HTMLReportTestFile", 255, 252, [232.0, 339.0]),
        ("k6/vafast-elysia-peak.json", "vafast-elysia-peak", 20, 20, [0.257, 0.63]),
        ("traces/agentcore-adot-flat-spans.json", "agentcore-adot-flat-spans", 1, 1, [4087.662; 2]),
        ("traces/rag-earnings-resourceSpans.json", "rag-earnings-resourceSpans", 1, 1, [50588.775; 2]),
    ] {
        let summary = build(path);
        let cell = cell(&summary, mode, "normal");
        assert_eq!((&cell["records"], &cell["answered"]["k"]), (&json!(records), &json!(answered)), "{path}");
        assert_percentiles(cell, percentiles);
    }
}

#[test]
fn four_providers_are_one_run_in_which_failing_fast_wins_nothing() {
    let summary = build("llmperf");
    assert_eq!((summary["runs"].as_array().unwrap().len(), &summary["runs"][0]["records"]), (1, &json!(600)));
    assert_eq!(comparison(&summary, "groq_70b", "anyscale_70b")["verdict"], "faster");
    assert_eq!(comparison(&summary, "lepton_70b", "groq_70b")["verdict"], "slower");
}

#[test]
fn linear_percentiles_reproduce_the_leaderboard() {
    let folder = Folder::new();
    folder.write("linear.toml", "quantile = 'linear'");
    folder.run(&["build", &shared("other-tools/llmperf"), "--config", "linear.toml", "-o", "out"]).exits(0);
    let summary = serde_json::from_str(&folder.read("out/summary.json")).unwrap();
    assert_percentiles(cell(&summary, "anyscale_70b", "normal"), [2259.533, 3125.571]);
    assert_percentiles(cell(&summary, "lepton_70b", "normal"), [4566.560, 4703.393]);
}

#[test]
fn the_agentcore_trace_counts_each_model_call_once() {
    let trace = shared("other-tools/traces/agentcore-adot-flat-spans.json");
    let record = Folder::new().run(&["records", &trace, "--format", "jsonl"]).exits(0).json();
    assert_eq!((&record["input_tokens"], &record["output_tokens"]), (&json!(692), &json!(102)));
}
