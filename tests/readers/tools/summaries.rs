//! Files that hold a tool's figures, and not the records behind them.

use crate::reading::*;
use crate::support::{Folder, assert_has};

/// A file's name and content, its tool, and what that must be told.
const SUMMARIES: [[&str; 4]; 16] = [
    ["s.csv", "Type,Name,Median Response Time,Requests/s,50%\nGET,/,3,9.5,3\n", "Locust", "events.request"],
    ["s.json", r#"{"root_group": {}, "metrics": {"http_req_duration": {"avg": 3}}}"#, "k6", "--out json"],
    ["s.csv", "command,mean,stddev,median,user,system,min,max\nx,1,0,1,0,0,1,1\n", "hyperfine", "--export-json"],
    ["s.json", r#"{"latencies": {"mean": 5}, "bytes_in": {}, "status_codes": {}}"#, "vegeta", "vegeta encode"],
    ["s.json", r#"{"RunType": "HTTP", "ActualQPS": 8, "DurationHistogram": {}}"#, "Fortio", "-access-log-file"],
    ["s.json", r#"{"summary": {}, "latencyPercentiles": {}}"#, "oha", "--output-format csv"],
    ["s.txt", "Summary:\n  Slowest:\t1 secs\n\nResponse time histogram:\n", "hey", "-o csv"],
    ["s.csv", "Label,# Samples,Average,Error %\nHome,9,30,0%\n", "JMeter", "-l FILE"],
    ["s.jtl", "<?xml version=\"1.0\"?>\n<testResults>\n</testResults>\n", "JMeter", "output_format=csv"],
    ["s.json", r#"{"results_end_to_end_latency_s_mean": 2}"#, "llmperf", "individual_responses"],
    ["s.csv", "Benchmark,Mode,Threads,Samples,Score,Unit\na.B.c,avgt,1,5,2.5,ms/op\n", "JMH", "-rf json"],
    ["s.json", r#"{"Action": "start", "Package": "example.org/a"}"#, "go test", "-json"],
    ["s.json", r#"{"completed": 9, "total_input_tokens": 90, "request_throughput": 2}"#, "vLLM", "--save-detailed"],
    ["s.json", r#"{"version": 2, "status": "success", "eval": {"task": "t", "model": "m"}}"#, "Inspect", "log-samples"],
    [
        "s.json",
        r#"{"machine_info": {}, "benchmarks": [{"name": "test_a", "stats": {"mean": 1}}]}"#,
        "pytest-benchmark",
        "--benchmark-json",
    ],
    [
        "s.json",
        r#"{"context": {}, "benchmarks": [{"name": "BM_a_mean", "run_type": "aggregate", "cpu_time": 1}]}"#,
        "Google Benchmark",
        "aggregates_only",
    ],
];

#[test]
fn each_is_refused_by_name_with_the_way_to_single_records() {
    for [name, content, tool, advice] in SUMMARIES {
        let folder = Folder::new();
        let refusal = load(folder.write(name, content), name).map(|study| times(&study)).unwrap_err();
        assert_has(&refusal.to_string(), &[name, tool, advice]);
    }
}

#[test]
fn beside_records_a_summary_is_only_noted() {
    let [name, content, ..] = SUMMARIES[0];
    let study = study(&[(name, content), ("r.csv", "mode,elapsed_ms\na,4\n")]);
    assert_eq!((times(&study), left_out(&study)), (vec![4.0], vec![None]));
}
