//! `--prints-record`: what is taken from a command's output, and what never is.

use report::collect::{Ending, Experiment};
use serde_json::{Value, json};

use crate::coordinator;
use crate::simulation::{Reply, Simulated, experiment, simulate};
use crate::support::{assert_has, cell, with};

fn printing(modes: &[&str], rounds: usize, reply: impl FnMut(&[String], u64) -> Reply) -> Simulated {
    simulate(&Experiment { prints_record: true, ..experiment(modes, Some(rounds as u64)) }, 1, reply)
}

fn in_turn(outputs: &[impl ToString]) -> Simulated {
    printing(&["a"], outputs.len(), |_, call| Reply::printing(outputs[call as usize].to_string()))
}

fn column(run: &Simulated, name: &str) -> Value {
    run.lines().into_iter().map(|line| line[name].clone()).collect()
}

#[test]
fn a_printed_time_replaces_ours_in_any_unit() {
    let run = in_turn(&[
        r#"{"elapsed_ms": 7.5}"#,
        "loading {model}\n{\"step\": 1}\n{\n  \"latency_s\": 0.25,\n  \"score\": NaN\n}\r\ndone\n",
        r#"<p>a body with no line end {"elapsed_ms": 1}</p>{"durationUs": "1500"}"#,
        r#"{"time_total": 0.004733, "http_code": 200}"#,
    ]);
    assert_eq!(column(&run, "elapsed_ms"), json!([7.5, 250.0, 1.5, 4.733]));
    assert_eq!(column(&run, "process_ms"), json!([50.0, 50.0, 50.0, 50.0]));
    assert_eq!(cell(&run.folder.build("out.jsonl"), "a", "normal")["latency"]["p50"]["value"], 4.733);
}

#[test]
fn a_record_can_fail_in_its_own_words() {
    let run = in_turn(&[
        json!({"status": "ok", "error": null}),
        json!({"status": 404, "ok": true}),
        json!({"correct": false, "class": "cat"}),
        json!({"status": 503}),
        json!({"status": "error"}),
        json!({"success": false}),
        json!({"error": "refused, with api_key=hunter2hunter2"}),
        json!("no object"),
    ]);
    let failures = [
        "status is 503",
        "status is error",
        "success is false",
        "refused, with api_key=[secret]",
        "printed no JSON object",
    ];
    assert_eq!(column(&run, "error"), Value::from_iter([None; 3].into_iter().chain(failures.map(Some))));
    assert_eq!(cell(&run.folder.build("out.jsonl"), "a", "normal")["success"]["k"], 3);
}

#[test]
fn of_all_that_curl_prints_only_times_sizes_and_the_status_stay() {
    let printed = json!({
        "curl_version": "libcurl/8", "url": "https://me:hunter2@shop.example.org/?k=v", "remote_ip": "192.0.2.7",
        "local_port": 40000, "http_code": 502, "response_code": 502, "exitcode": 0, "errormsg": null,
        "size_download": 31, "time_starttransfer": 0.0121, "time_total": 0.0125, "method": "GET",
    });
    let line = in_turn(&[printed]).lines().remove(0);
    let ours = ["mode", "round", "warmup", "exit_code", "started_at", "environment", "seed", "machine", "process_ms"];
    let theirs =
        Value::from_iter(line.as_object().unwrap().clone().into_iter().filter(|(name, _)| !ours.contains(&&**name)));
    let expected = json!({
        "elapsed_ms": 12.5, "success": false, "error": "status is 502", "ttfb_ms": 12.1, "status": 502, "download_bytes": 31,
    });
    assert_eq!(theirs, expected);
}

#[test]
fn measures_and_labels_are_kept_and_prose_and_secrets_are_not() {
    let kept = json!({"ttft_ms": 3.5, "output_tokens": 40, "auth_ms": 2, "model": "small-1.5", "cached": true});
    let dropped = json!({
        "apiKey": "hunter2", "token": "hunter2", "password": 90210, "answer": "hunter2", "note": "it said hunter2",
        "link": "https://hunter2.example.org", "id": "hunter2aB3dE6gH9jK2mN5pQ8", "headers": {"x": "hunter2"},
        "choices": ["hunter2"], "mode": "hunter2", "run": "hunter2", "seed": 90210,
    });
    let run = in_turn(&[with(kept.clone(), dropped)]);
    let (line, text) = (&run.lines()[0], run.folder.read("out.jsonl"));
    assert!(kept.as_object().unwrap().iter().all(|(name, value)| line[name] == *value), "{line}");
    assert!(!text.contains("hunter2") && !text.contains("90210"), "{text}");
}

#[test]
fn a_time_is_never_guessed_at_or_set_against_ours() {
    assert_has(
        &in_turn(&[json!({"latency": 3, "time": 1772442000})]).collected.unwrap_err().message,
        &["`latency` with no unit"],
    );
    assert_has(&in_turn(&[json!({"time": 9.5})]).collected.unwrap_err().message, &["`time` with no unit"]);
    let own_or_not =
        |words: &[String], _| Reply::printing(if words[0] == "a" { json!({"elapsed_ms": 1}) } else { json!({}) });
    let mixed = printing(&["a", "b"], 3, own_or_not);
    assert_has(&mixed.collected.unwrap_err().message, &["`a` printed its own time and `b` did not"]);
    let lapse = in_turn(&[json!({"elapsed_ms": 1}), json!({})]);
    assert_eq!(column(&lapse, "error"), json!([null, "printed no time"]));
}

#[test]
fn executions_are_read_among_failures_that_printed_none() {
    let run = printing(&["checked"], 6, |_, call| match call {
        0 | 3 => Reply::ending(Ending::Exited(2)),
        _ => Reply::printing(with(coordinator::execution(true, call), json!({"access_token": "hunter2"}))),
    });
    assert!(!run.folder.read("out.jsonl").contains("hunter2"));
    let summary = run.folder.build("out.jsonl");
    let cell = cell(&summary, "checked", "normal");
    assert_eq!([&cell["records"], &cell["success"]["k"], &cell["agreement"]["agreed"]], [6, 4, 4]);
}

#[test]
fn a_request_that_curl_retried_took_as_long_as_its_process() {
    for retries in [0, 1] {
        let printed =
            json!({"curl_version": "libcurl/8", "http_code": 200, "time_total": 0.0125, "num_retries": retries});
        let line = in_turn(&[printed]).lines().remove(0);
        assert_ne!(line["process_ms"], 12.5);
        assert_eq!(line["elapsed_ms"], if retries > 0 { line["process_ms"].clone() } else { json!(12.5) });
    }
}
