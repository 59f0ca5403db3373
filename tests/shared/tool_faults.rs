//! Every row of `faults/tools`. The expected figures are those of its table, or of the tools' own headers.

use serde_json::{Value, json};

use crate::shared;
use crate::support::*;

fn path(name: &str) -> String {
    shared(&format!("faults/tools/{name}"))
}

fn built(name: &str) -> Value {
    Folder::new().build(&path(name))
}

fn normal<'s>(summary: &'s Value, mode: &str) -> &'s Value {
    find(&summary["environments"][0]["cells"], json!({"mode": mode}))
}

fn measure<'s>(summary: &'s Value, mode: &str, name: &str) -> &'s Value {
    find(&normal(summary, mode)["measures"], json!({"measure": name}))
}

fn median(summary: &Value, mode: &str) -> Value {
    normal(summary, mode)["latency"]["p50"]["value"].clone()
}

fn answered(summary: &Value, mode: &str) -> [u64; 2] {
    ["k", "n"].map(|key| normal(summary, mode)["answered"][key].as_u64().unwrap())
}

fn conclusion(name: &str, question: &[&str]) -> Value {
    let ran = Folder::new().run(&[&["compare"], question, &[&path(name), "--json"]].concat());
    ran.exits(0).json()["conclusions"][0].clone()
}

fn sentence(name: &str, question: &[&str]) -> String {
    conclusion(name, question)["sentence"].as_str().unwrap().to_owned()
}

#[test]
fn a_mode_that_was_rate_limited_is_not_wrong_more_often() {
    let said = sentence("429-as-wrong", &["a", "b", "--measure", "correct"]);
    assert_has(&said, &["when failures count as wrong", "100% against 100%", "the failures make the difference"]);
    let screen = Folder::new().run(&["build", &path("429-as-wrong"), "-o", "out"]).exits(0).stdout;
    assert!(!screen.contains("right more often"), "{screen}");
    assert_has(&screen, &["Share right, answered only", "35%"]);
}

#[test]
fn a_failure_gets_the_worst_of_a_graded_score() {
    let table = [("table", "brittle", 46.3, 69.5, 0.05), ("table", "steady", 54.5, 54.5, 0.05)];
    let logs = [("inspect", "errs", 0.57, 0.76, 1e-9), ("inspect", "ok", 0.76, 0.76, 1e-9)];
    for (folder, mode, of_all, of_answers, tolerance) in table.into_iter().chain(logs) {
        let summary = built(&format!("failed-graded-score/{folder}"));
        assert_close(&measure(&summary, mode, "score")["mean"]["value"], of_all, tolerance);
        assert_close(&measure(&summary, mode, "score")["answered"]["mean"]["value"], of_answers, tolerance);
    }
}

#[test]
fn what_the_judge_could_not_grade_is_not_wrong() {
    let summary = built("judge-error");
    assert_eq!((&measure(&summary, "wordy", "score")["n"], answered(&summary, "wordy")), (&json!(20), [40, 40]));
    assert_has(&findings(&summary, "not_graded")[0], &["20 of 80"]);
    assert_has(&sentence("judge-error", &["terse", "wordy", "--measure", "score"]), &["cannot tell", "100% for both"]);
}

#[test]
fn the_sentence_on_speed_names_shorter_replies() {
    let said = sentence("shorter-replies", &["early", "full"]);
    assert_has(&said, &["16 against 64 tokens", "more time for each token: 25.0 ms against 11.4 ms"]);
}

#[test]
fn a_server_that_hangs_is_not_faster() {
    let summary = built("guidellm-hung");
    assert_has(&findings(&summary, "cut_off").concat(), &["33 of 53"]);
    assert_eq!(summary["environments"][0]["rankings"][0]["places"][0]["mode"], "steady");
    assert_ne!(conclusion("guidellm-hung", &["hangs", "steady"])["comparison"]["winner"], "hangs");
}

#[test]
fn the_wait_behind_a_schedule_is_part_of_the_time() {
    let summary = built("late-dispatch");
    assert_close(&median(&summary, "behind"), 2260.0, 5.0);
    assert_close(&median(&summary, "steady"), 224.0, 0.5);
}

#[test]
fn a_span_with_a_429_has_failed() {
    let summary = built("span-429");
    assert_eq!([answered(&summary, "limited"), answered(&summary, "plain")], [[12, 40], [40, 40]]);
}

#[test]
fn a_retry_that_curl_did_not_time_is_named() {
    assert_has(&findings(&built("curl-retry"), "untimed_work").concat(), &["retried", "24.2 ms", "process took 1.0"]);
}

#[test]
fn the_arguments_of_a_solver_tell_modes_apart() {
    let summary = built("inspect-args");
    assert_eq!(["ok (shots=0)", "ok (shots=5)"].map(|mode| measure(&summary, mode, "score")["k"].clone()), [16, 32]);
}

#[test]
fn a_retry_replaces_the_attempts_before_it() {
    let summary = built("inspect-retry");
    assert_eq!((answered(&summary, "flaky"), &measure(&summary, "flaky", "score")["k"]), ([40, 40], &json!(32)));
}

#[test]
fn a_sample_that_a_limit_cut_off_is_no_success() {
    let summary = built("inspect-limit");
    assert_eq!(answered(&summary, "hang"), [16, 40]);
    assert_has(&findings(&summary, "cut_off")[0], &["24 of 40"]);
}

#[test]
fn the_reducer_of_a_task_is_shown() {
    let evals = built("inspect-reducer")["environments"][0]["evals"].clone();
    let pass = |mode| find(&evals["modes"], json!({"mode": mode}))["pass_any"]["value"].clone();
    assert_eq!([evals["k"].clone(), pass("coin"), pass("ok")].map(|it| it.as_f64().unwrap()), [5.0, 1.0, 0.8]);
}

#[test]
fn invalidated_samples_are_left_out_and_counted() {
    let summary = built("inspect-invalidated");
    assert_eq!(answered(&summary, "bad"), [20, 20]);
    assert_has(&findings(&summary, "invalidated")[0], &["20 samples"]);
}

#[test]
fn the_latencies_of_vllm_are_read() {
    let summary = built("vllm-latencies/embeddings");
    assert_close(&median(&summary, "a"), 20.0, 0.5);
    assert_close(&median(&summary, "b"), 40.0, 0.5);
    assert_close(&median(&built("vllm-latencies/plain"), "a"), 250.0, 1.0);
}

#[test]
fn go_results_without_ns_per_op_are_read() {
    for (folder, name) in [("alone", "ns_per_item"), ("mixed", "p99-ns")] {
        for (file, expected) in [("old", 900.0), ("new", 2700.0)] {
            let summary = built(&format!("go-no-ns-op/{folder}/{file}.txt"));
            assert_close(&measure(&summary, "Tail", name)["p50"]["value"], expected, 0.02 * expected);
            assert_eq!(measure(&summary, "Tail", name)["better"], "lower");
        }
    }
}

#[test]
fn a_unit_line_gives_the_direction_and_errors_are_no_speed() {
    let summary = built("go-unit-line/new.txt");
    let better = ["hit-ratio", "text-bytes"].map(|name| measure(&summary, "Cache", name)["better"].clone());
    assert_eq!(better, ["higher", "lower"]);
    let errors = measure(&built("go-errors-rate/new.txt"), "Tail", "errors_per_s").clone();
    assert_eq!([&errors["better"], &errors["unit"]], ["lower", "number"]);
}

#[test]
fn go_names_that_end_in_a_number_keep_it() {
    let summary = built("go-procs-name/new.txt");
    for mode in ["Store/Add-2", "Store/Add-4"] {
        assert!(answered(&summary, mode)[0] > 0);
    }
}

#[test]
fn memory_hours_and_a_new_summary_are_known() {
    let summary = built("hyperfine-memory");
    let mode = summary["environments"][0]["cells"][0]["mode"].as_str().unwrap();
    assert_close(&measure(&summary, mode, "peak_rss_bytes")["p50"]["value"], 3_039_232.0, 0.0);
    assert_close(&measure(&built("jmh-hours"), "put", "ops_per_s")["p50"]["value"], 100.0 / 3600.0, 0.0005);
    assert_has(&Folder::new().refusal(&path("k6-new-summary")), &["k6's summary"]);
}
