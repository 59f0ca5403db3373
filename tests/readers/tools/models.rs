//! llmperf, vLLM, guidellm and promptfoo.

use report::study::Study;
use serde_json::{Value, json};

use crate::examples::{example, examples};
use crate::reading::*;
use crate::support::{assert_has, with};

fn sample(tool: &str) -> Value {
    serde_json::from_str(&examples()[tool][0].1).unwrap()
}

fn read(document: &Value) -> Study {
    study(&[("r.json", document.to_string())])
}

#[test]
fn llmperf_keeps_the_first_token_and_the_rate_of_answers_only() {
    let study = example("llmperf");
    assert_eq!((values(&study, "ttft_ms"), values(&study, "tokens_per_s")), (vec![250.0], vec![80.0]));
}

#[test]
fn llmperf_fails_on_a_message_without_a_code_and_on_a_reply_without_tokens() {
    let responses = [("", 9), ("overloaded", 1), ("", 0)].map(|(said, tokens)| {
        json!({"error_code": null, "error_msg": said, "end_to_end_latency_s": 1, "number_output_tokens": tokens})
    });
    assert_eq!(answered(&read(&json!(responses))), [true, false, false]);
}

#[test]
fn vllm_adds_up_the_gaps_between_tokens() {
    let study = example("vllm");
    assert_eq!((values(&study, "ttft_ms"), values(&study, "tpot_ms")), (vec![125.0, 250.0], vec![125.0, 62.5]));
    assert_eq!((values(&study, "tokens_per_s"), labels(&study, "concurrency")), (vec![8.0, 8.0], vec!["4"; 3]));
    assert_eq!(study.table.status(2).failure.map(|text| study.raw(text)), Some("TimeoutError"));
}

#[test]
fn vllm_may_append_benchmarks_and_its_lists_must_match() {
    let appended = lines([sample("vllm"), with(sample("vllm"), json!({"max_concurrency": 8}))]);
    assert_eq!(labels(&study(&[("r.json", appended)]), "concurrency"), ["4", "4", "4", "8", "8", "8"]);
    let uneven = with(sample("vllm"), json!({"errors": [""]}));
    assert_has(&refusal(&[("r.json", uneven.to_string())]), &["3 `ttfts` but 1 `errors`"]);
}

#[test]
fn guidellm_names_its_strategy_and_the_requests_outside_its_window() {
    let mut report = sample("guidellm");
    report["benchmarks"][0]["start_time"] = json!(1772442001.75);
    report["benchmarks"][0]["requests"]["incomplete"] = json!([{"request_latency": 0.1}]);
    let study = read(&report);
    assert_eq!(
        (labels(&study, "strategy"), labels(&study, "window")),
        (vec!["concurrent@2"; 2], vec!["measured", "before"])
    );
    assert_eq!(values(&study, "ttft_ms"), [20.0]);
    assert_has(finding(&study, "in_flight").unwrap(), &["1 of 3 requests", "left out"]);
    assert_has(finding(&study, "outside_window").unwrap(), &["1 of the requests"]);
}

#[test]
fn guidellm_says_when_it_kept_only_a_sample() {
    let mut report = sample("guidellm");
    report["benchmarks"][0]["metrics"]["request_totals"]["successful"] = json!(99);
    assert_has(finding(&read(&report), "sampled_records").unwrap(), &["2 of its 100"]);
}

fn result(test: u32, column: u32, fields: Value) -> Value {
    let result = json!({
        "testIdx": test, "promptIdx": column, "provider": {"id": "example:small"}, "prompt": {"label": "Hello"},
        "vars": {"n": test}, "latencyMs": 100, "score": 1, "success": true, "gradingResult": {"pass": true},
    });
    with(result, fields)
}

#[test]
fn promptfoo_tells_a_wrong_answer_from_an_error() {
    let study = example("promptfoo");
    assert_eq!((values(&study, "score"), cases(&study)), (vec![0.0, 1.0, 0.0], vec!["peru", "peru", "test 2"]));
    assert_eq!((values(&study, "cost_usd"), study.table.traits(0).cases_pair), (vec![0.002], true));
}

#[test]
fn a_replayed_answer_has_a_score_and_no_time() {
    let replayed = result(1, 0, json!({"latencyMs": 3, "response": {"cached": true}}));
    let study = study(&[("r.jsonl", lines([result(0, 0, json!({})), replayed]))]);
    assert_eq!((times(&study), values(&study, "score")), (vec![100.0], vec![1.0, 1.0]));
    assert_has(finding(&study, "replayed_answers").unwrap(), &["1 of 2", "--no-cache"]);
}

#[test]
fn where_every_answer_was_replayed_the_errors_give_no_time_either() {
    let results = [json!({"response": {"cached": true}}), json!({"error": "busy", "failureReason": 2})];
    let study = study(&[("r.jsonl", lines((0..).zip(results).map(|(test, fields)| result(test, 0, fields))))]);
    assert_eq!((times(&study), answered(&study)), (vec![], vec![true, false]));
}

#[test]
fn each_of_promptfoos_columns_stays_apart() {
    let modes_of = |second: Value| {
        let study = study(&[("r.jsonl", lines([result(0, 0, json!({})), result(0, 1, second)]))]);
        modes(&study).join(", ")
    };
    assert_eq!(modes_of(json!({})), "example:small, example:small #2");
    assert_eq!(modes_of(json!({"prompt": {"label": "Two\nlines"}})), "Hello, prompt 2");
}

#[test]
fn a_repeated_test_is_one_case_and_a_weighted_score_is_not_the_verdict() {
    let again = result(1, 0, json!({"vars": {"n": 0}, "score": 0.75}));
    let unasserted = result(2, 0, json!({"gradingResult": {"pass": true, "reason": "No assertions"}}));
    let study = study(&[("r.jsonl", lines([result(0, 0, json!({})), again, unasserted]))]);
    assert_eq!(cases(&study), ["test 1", "test 1", "test 2"]);
    assert_eq!((values(&study, "score"), values(&study, "correct")), (vec![1.0, 0.75], vec![1.0, 1.0]));
}

#[test]
fn the_queue_of_vllm_counts_only_where_requests_had_a_schedule() {
    for (rate, expected) in [(json!(4.0), [1250.0, 500.0]), (json!("inf"), [250.0, 500.0])] {
        let report = json!({
            "completed": 2, "total_input_tokens": 9, "request_throughput": 1.0, "request_rate": rate,
            "latencies": [0.25, 0.5], "queue_times": [1.0, 0.0],
        });
        assert_eq!(times(&read(&report)), expected);
        let some_failed = with(report, json!({"completed": 1})).to_string();
        assert_has(&refusal(&[("a.json", some_failed)]), &["--save-detailed"]);
    }
}

#[test]
fn an_answer_that_fails_an_assertion_is_wrong_even_if_a_grader_failed_too() {
    let no_verdict = json!({"pass": false, "metadata": {"graderError": true}});
    let graded = |test, parts| {
        result(
            test,
            0,
            json!({"score": 0, "success": false, "gradingResult": {"pass": false, "componentResults": parts}}),
        )
    };
    let results = [graded(0, json!([no_verdict, {"pass": true}])), graded(1, json!([no_verdict, {"pass": false}]))];
    let study = study(&[("r.jsonl", lines(results))]);
    assert_eq!((values(&study, "score"), answered(&study)), (vec![0.0], vec![true; 2]));
    assert_has(finding(&study, "not_graded").unwrap(), &["1 of 2"]);
}

#[test]
fn the_harness_gives_one_record_for_a_document_whatever_its_filters() {
    let sample = |id, filter, right| {
        json!({
            "doc_id": id, "doc": {}, "target": "7", "filtered_resps": ["7"], "filter": filter,
            "metrics": ["exact_match", "bleu"], "exact_match": right, "bleu": ["7", "7"],
        })
    };
    let samples =
        lines([(0, "strict", 1), (1, "strict", 0), (0, "loose", 1), (1, "loose", 1)].map(|(a, b, c)| sample(a, b, c)));
    let name = |model| format!("{model}/samples_easy_sums_2027-01-01T10-00-00.5.jsonl");
    let study = study(&[(&*name("big"), &samples), (&*name("small"), &samples.replace("\"7\"", "\"8\""))]);
    assert_eq!((modes(&study), study.runs.len()), (vec!["big", "big", "small", "small"], 1));
    assert_eq!(cases(&study)[..2], ["easy_sums/0", "easy_sums/1"]);
    assert_eq!(
        (values(&study, "score"), values(&study, "score_exact_match_loose")),
        (vec![1.0, 0.0, 1.0, 0.0], vec![1.0; 4])
    );
}
