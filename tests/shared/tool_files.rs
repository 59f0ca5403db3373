//! Each tool's file against figures that were computed without `report`, or that the tool itself wrote into it.

use std::path::PathBuf;

use report::analysis::{Evaluator, Figure, Selection, Statistic};
use report::ingest::{self, Progress, Request};
use report::stats::{Percentile, Rule};
use report::study::{Config, Direction, LabelId, NoticeKind, Study};
use serde_json::Value;

use crate::shared;
use crate::support::{Folder, assert_has};

const TIME: &str = "elapsed_ms";

fn load(path: &str, config: Option<PathBuf>, overrides: &dyn Fn(&mut Config)) -> report::Result<Study> {
    let paths = [PathBuf::from(shared(path))];
    let request = Request { sides: &[&paths], config: config.as_deref(), overrides, formats: &[], leading_modes: &[] };
    ingest::load(&request, &Progress::default())
}

fn read(path: &str) -> Study {
    load(path, None, &|_| {}).unwrap()
}

fn document(path: &str) -> Value {
    serde_json::from_slice(&std::fs::read(shared(path)).unwrap()).unwrap()
}

fn selection(study: &Study, mode: &str) -> Selection {
    Selection::new(study.mode_named(mode).unwrap(), &Vec::from_iter(0..study.runs.len()))
}

/// Over the answered records.
fn figure(study: &Study, mode: &str, measure: &str, statistic: Statistic, rule: Rule) -> f64 {
    let of = Selection { answered_only: true, ..selection(study, mode) };
    let figure = Figure { measure: study.measure_named(measure).unwrap(), statistic, of };
    Evaluator::new(study).unwrap().point(&figure, rule).unwrap()
}

fn p50(study: &Study, mode: &str, measure: &str) -> f64 {
    figure(study, mode, measure, Statistic::P50, Rule::default())
}

/// The records of a mode, and how many of them answered.
fn counts(study: &Study, mode: &str) -> (u64, u64) {
    let counts = Evaluator::new(study).unwrap().counts(&selection(study, mode)).unwrap();
    (counts.records, counts.records - counts.failed)
}

fn total(study: &Study, mode: &str, measure: &str) -> f64 {
    let (measure, mode) = (study.measure_named(measure).unwrap(), study.mode_named(mode).unwrap());
    let rows = study.rows().filter(|row| study.table.label(LabelId::MODE, *row) == Some(mode));
    rows.filter_map(|row| study.table.value(measure, row)).sum()
}

fn findings(study: &Study) -> String {
    let found = study.notices.iter().filter(|notice| matches!(notice.kind, NoticeKind::Finding(_)));
    found.map(|notice| study.raw(notice.message)).collect()
}

/// To the digits that `expected` is written with.
#[track_caller]
fn assert_rounds_to(value: f64, expected: &str, what: &str) {
    let decimals = expected.split_once('.').map_or(0, |(_, decimals)| decimals.len());
    assert_eq!(format!("{value:.decimals$}"), expected, "{what}");
}

#[track_caller]
fn assert_same(ours: f64, theirs: &Value, scale: f64) {
    let theirs = theirs.as_f64().unwrap() * scale;
    assert!((ours - theirs).abs() <= theirs * 1e-6, "{ours} is not {theirs}");
}

#[test]
fn each_file_gives_its_records_and_its_median() {
    for (path, mode, records, answered, median) in [
        ("wild/vllm", "concurrency16", 100, 100, "2658.4"),
        ("wild/guidellm", "tp2", 30, 30, "20123.9"),
        ("wild/guidellm", "tp4", 30, 30, "20889.5"),
        ("wild/inspect", "swift", 12, 12, "1337"),
        ("wild/inspect", "sage", 12, 12, "887"),
        ("wild/promptfoo", "swift", 15, 15, "235"),
        ("wild/promptfoo", "sage", 15, 15, "276"),
        ("wild/promptfoo-jsonl", "swift", 15, 15, "275"),
        ("wild/promptfoo-jsonl", "sage", 15, 15, "279"),
        ("wild/hey", "cached", 200, 200, "7.7"),
        ("wild/hey", "direct", 200, 195, "20.8"),
        ("traps/oha", "api", 20, 12, "2500"),
        ("wild/k6-csv", "results", 3, 3, "3.89"),
        ("wild/go-bench/crc-old.txt", "CRC32/poly=IEEE/size=1kB/align=0", 10, 10, "0.000449"),
        ("wild/go-bench/crc-new.txt", "CRC32/poly=IEEE/size=1kB/align=0", 10, 10, "0.0000948"),
        ("wild/criterion", "Iterative", 100, 100, "0.000004671"),
        ("wild/criterion", "Recursive", 100, 100, "0.019156"),
        ("wild/pytest-benchmark", "test_item[cached]", 80, 80, "8.425"),
        ("wild/pytest-benchmark", "test_item[direct]", 80, 80, "21.512"),
        ("traps/google-benchmark", "BM_a", 10, 10, "0.000504"),
        ("traps/google-benchmark", "BM_b", 10, 10, "0.000704"),
        ("wild/tempo", "tempo_export_with_batches", 1, 1, "4661.316"),
        ("wild/jaeger", "trace", 1, 1, "70.406"),
        ("traps/split-trace", "agent", 12, 12, "1006"),
    ] {
        let study = read(path);
        assert_eq!((study.runs.len(), counts(&study, mode)), (1, (records, answered)), "{path}");
        assert_rounds_to(p50(&study, mode, TIME), median, path);
    }
}

#[test]
fn each_file_counts_its_requests_and_its_failures() {
    for (path, mode, records, answered) in [
        ("traps/k6-setup", "api", 10, 10),
        ("traps/k6-redirect", "api", 20, 0),
        ("traps/k6-gzip", "z", 30, 20),
        ("traps/empty-replies", "broken", 20, 6),
        ("traps/llmperf-null-code", "m", 20, 8),
        ("traps/jmeter-labels", "a", 36, 36),
        ("traps/jmeter-parent", "shop", 20, 10),
        ("traps/jmeter-nomsg", "shop", 20, 20),
        ("traps/jmeter-brace", "shop", 10, 9),
        ("traps/agentcore-status", "session", 6, 3),
        ("traps/agentcore-cli", "session", 6, 3),
        ("traps/otel-console", "a", 4, 3),
        ("traps/otlp-metrics-first", "a", 4, 3),
        ("wild/inspect-eval", "gpt-4o-mini", 10, 10),
    ] {
        assert_eq!(counts(&read(path), mode), (records, answered), "{path}");
    }
}

#[test]
fn setup_and_transactions_stay_out_of_the_tail() {
    for (path, mode, p95) in [("traps/k6-setup", "api", "50.969"), ("traps/jmeter-nomsg", "shop", "100")] {
        assert_rounds_to(figure(&read(path), mode, TIME, Statistic::P95, Rule::default()), p95, path);
    }
}

#[test]
fn scores_and_tokens_add_up() {
    for (path, mode, measure, expected) in [
        ("wild/inspect", "swift", "score", 9.0),
        ("wild/inspect", "sage", "score", 10.0),
        ("wild/inspect-eval", "gpt-4o-mini", "score", 8.0),
        ("wild/promptfoo", "swift", "score", 13.0),
        ("wild/promptfoo", "sage", "score", 14.0),
        ("wild/promptfoo-jsonl", "swift", "score", 12.0),
        ("wild/promptfoo-jsonl", "sage", "score", 15.0),
        ("wild/tempo", "tempo_export_with_batches", "input_tokens", 4648.0),
        ("traps/nested-agent", "a", "input_tokens", 1230.0),
        ("traps/nested-agent", "a", "output_tokens", 30.0),
    ] {
        assert_eq!(total(&read(path), mode, measure), expected, "{path}");
    }
    assert!(read("wild/inspect-eval").measure_named(TIME).is_err());
}

#[test]
fn what_k6_knows_besides_its_requests_is_a_finding() {
    assert_has(&findings(&read("traps/k6-checks")), &["Every check"]);
    assert_has(&findings(&read("traps/k6-dropped")), &["240 of 320 iterations never started"]);
}

#[test]
fn cached_tokens_are_priced_or_are_a_finding() {
    assert_has(&findings(&read("traps/cached-tokens")), &["cached_input_per_million"]);
    let folder = Folder::new();
    folder.write("c.toml", "[[price]]\ninput_per_million = 3\ncached_input_per_million = 0.3\noutput_per_million = 15");
    let study = load("traps/cached-tokens/spans.jsonl", Some(folder.path("c.toml")), &|_| {}).unwrap();
    assert_rounds_to(total(&study, "spans", "cost_usd"), "0.0864000", "the cost");
    assert_eq!(findings(&study), "");
}

#[test]
fn one_command_is_told_apart_by_its_parameter() {
    let study = read("traps/hyperfine-parameters");
    assert!(study.modes().map(|mode| study.raw(mode)).eq(["sleep 0.01 (v=0.01)", "sleep 0.01 (v=0.05)"]));
}

#[test]
fn sums_and_summaries_are_refused() {
    let refusal = |path| load(path, None, &|_| {}).map(|study| study.runs.len()).unwrap_err().to_string();
    assert_has(&refusal("traps/jmeter-stat"), &["sums up several requests"]);
    assert_has(&refusal("wild/locust-summary"), &["Locust's summary", "events.request"]);
}

#[test]
fn vllms_own_figures_reproduce() {
    let (study, theirs) = (read("wild/vllm"), document("wild/vllm/concurrency16.json"));
    assert_rounds_to(p50(&study, "concurrency16", "ttft_ms"), "71.784", "by nearest rank");
    let p99 = Statistic::Percentile("p99".parse::<Percentile>().unwrap());
    for measure in ["ttft_ms", "tpot_ms"] {
        for (name, statistic) in [("mean", Statistic::Mean), ("median", Statistic::P50), ("p99", p99)] {
            let ours = figure(&study, "concurrency16", measure, statistic, Rule::Linear);
            assert_same(ours, &theirs[format!("{name}_{measure}")], 1.0);
        }
    }
    assert_same(total(&study, "concurrency16", "input_tokens"), &theirs["total_input_tokens"], 1.0);
}

#[test]
fn guidellms_own_figures_reproduce_within_its_window() {
    let study = load("wild/guidellm", None, &|config| config.filters = vec!["window=measured".into()]).unwrap();
    for mode in ["tp2", "tp4"] {
        let theirs = &document(&format!("wild/guidellm/{mode}.json"))["benchmarks"][0]["metrics"];
        assert_eq!(counts(&study, mode).0, theirs["request_totals"]["total"]);
        for (measure, key, scale) in [(TIME, "request_latency", 1e3), ("ttft_ms", "time_to_first_token_ms", 1.0)] {
            let (ours, theirs) = (|it| figure(&study, mode, measure, it, Rule::default()), &theirs[key]["successful"]);
            assert_same(ours(Statistic::Mean), &theirs["mean"], scale);
            assert_same(ours(Statistic::P95), &theirs["percentiles"]["p95"], scale);
        }
    }
}

#[test]
fn the_own_figures_of_inspect_and_promptfoo_reproduce() {
    let study = read("wild/inspect");
    for mode in ["swift", "sage"] {
        let theirs = document(&format!("wild/inspect/{mode}.json"));
        let accuracy = &theirs["results"]["scores"][0]["metrics"]["accuracy"]["value"];
        assert_same(figure(&study, mode, "score", Statistic::Mean, Rule::default()), accuracy, 1.0);
        let usage = &theirs["stats"]["model_usage"][format!("openai-api/mock/{mode}")];
        assert_same(total(&study, mode, "input_tokens"), &usage["input_tokens"], 1.0);
    }
    let (study, theirs) = (read("wild/promptfoo"), document("wild/promptfoo/results.json"));
    assert_eq!(study.modes().len(), 2);
    for column in theirs["results"]["prompts"].as_array().unwrap() {
        let (mode, theirs) = (column["provider"].as_str().unwrap(), &column["metrics"]);
        assert_same(total(&study, mode, TIME), &theirs["totalLatencyMs"], 1.0);
        assert_same(total(&study, mode, "output_tokens"), &theirs["tokenUsage"]["completion"], 1.0);
    }
}

#[test]
fn jmhs_scores_reproduce_over_five_forks_of_five() {
    let (study, theirs) = (read("wild/jmh"), document("wild/jmh/jmh-result.json"));
    assert_eq!((study.runs.len(), study.modes().len(), counts(&study, "protobufSerialization").0), (5, 8, 25));
    assert_eq!(study.measure(study.main_measure()).better, Direction::Higher);
    let mean = |mode| figure(&study, mode, "ops_per_s", Statistic::Mean, Rule::default());
    assert_rounds_to(mean("protobufSerialization"), "7601436", "the mean");
    for result in theirs.as_array().unwrap() {
        let method = result["benchmark"].as_str().unwrap().rsplit('.').next().unwrap();
        assert_same(mean(method), &result["primaryMetric"]["score"], 1.0);
    }
}

#[test]
fn the_means_and_medians_of_timers_reproduce() {
    let agree = |study: &Study, mode: &str, [mean, median]: [&Value; 2], scale| {
        assert_same(figure(study, mode, TIME, Statistic::Mean, Rule::Linear), mean, scale);
        assert_same(figure(study, mode, TIME, Statistic::P50, Rule::Linear), median, scale);
    };
    let path = "wild/pytest-benchmark/bench.json";
    for test in document(path)["benchmarks"].as_array().unwrap() {
        agree(&read(path), test["name"].as_str().unwrap(), [&test["stats"]["mean"], &test["stats"]["median"]], 1e3);
    }
    let path = "other-tools/hyperfine/3em-results.json";
    for result in document(path)["results"].as_array().unwrap() {
        agree(&read(path), result["command"].as_str().unwrap(), [&result["mean"], &result["median"]], 1e3);
    }
    let path = "traps/google-benchmark/r.json";
    let rows = &document(path)["benchmarks"];
    agree(&read(path), "BM_a", [&rows[10]["real_time"], &rows[11]["real_time"]], 1e-6);
}
