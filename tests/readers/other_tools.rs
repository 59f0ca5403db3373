//! What llmperf, hyperfine, JMeter, k6 and vegeta write beyond the examples in the docs.

use report::study::TimeUnit;
use serde_json::{Value, json};

use crate::examples::example;
use crate::reading::*;
use crate::support::assert_has;

const JMETER: &str = "timeStamp,elapsed,label,responseMessage,threadName,success\n";
const TRANSACTION: &str =
    "1000,70,Visit,\"Number of samples in transaction : 2, number of failing samples : 0\",t1,true\n";

#[test]
fn their_records_keep_their_unit_and_are_never_paired() {
    use TimeUnit::*;
    let tools = [
        ("llmperf", Seconds),
        ("hyperfine", Seconds),
        ("jmeter", Milliseconds),
        ("k6", Milliseconds),
        ("vegeta", Nanoseconds),
    ];
    for (tool, unit) in tools {
        assert_eq!(each(&example(tool), |it| (it.pairable, it.time_unit))[0], (false, unit), "{tool}");
    }
}

#[test]
fn hyperfine_keeps_a_repeated_command_apart_and_fails_a_killed_run() {
    let results =
        json!({"results": [{"command": "x", "times": [1]}, {"command": "x", "times": [2], "exit_codes": [null]}]});
    let study = study(&[("h.json", results.to_string())]);
    assert_eq!((modes(&study), answered(&study)), (vec!["x", "x #2"], vec![true, false]));
    let uneven = json!({"results": [{"command": "x", "times": [1, 2], "exit_codes": [0]}]});
    assert_has(&refusal(&[("h.json", uneven.to_string())]), &["2 `times` but 1 `exit_codes`"]);
}

#[test]
fn hyperfine_2_lists_measurements() {
    let runs = [(0.25, 0), (0.5, 1)]
        .map(|(time, code)| json!({"time_wall_clock": {"value": time, "unit": "second"}, "exit_code": code}));
    let export = json!({"schema_version": 2, "results": [{"command": "x --y", "name": "x", "measurements": runs}]});
    let study = study(&[("h.json", export.to_string())]);
    assert_eq!((modes(&study), times(&study), answered(&study)), (vec!["x"; 2], vec![250.0, 500.0], vec![true, false]));
}

#[test]
fn jmeter_counts_no_time_twice() {
    let rows = "1000,50,Home,OK,t1,true\n1001,9,Home-0,OK,t2,true\n1000,20,Home-0,OK,t1,true\n\
                1020,30,Home-1-0,OK,t1,true\n1060,10,Home-2,OK,t1,true\n";
    let study = study(&[("j.jtl", [JMETER, rows, TRANSACTION].concat())]);
    assert_eq!(times(&study), [50.0, 9.0, 10.0]);
    assert_eq!(skipped(&study), [("j.jtl", Some(7)), ("j.jtl", Some(4))]);
}

#[test]
fn jmeter_transactions_alone_are_the_records() {
    assert_eq!(times(&study(&[("j.jtl", [JMETER, TRANSACTION].concat())])), [70.0]);
}

#[test]
fn jmeter_stamps_are_used_where_they_are_clear() {
    let stamps = ["86400000", "1970/01/02 00:00:00.000", "1970-01-02T01:00:00.000+0100", "01/02/70 00:00:00"];
    let study =
        study(&[("j.jtl", JMETER.to_owned() + &stamps.map(|stamp| format!("{stamp},5,a,OK,t,true\n")).concat())]);
    let day = 86_400_000_000_000;
    assert_eq!([0, 1, 2, 3].map(|row| study.table.started_ns(row)), [Some(day), Some(day), Some(day), None]);
}

#[test]
fn k6_goes_by_what_the_script_expected() {
    let point =
        |metric: &str, tags: Value| json!({"metric": metric, "type": "Point", "data": {"value": 2, "tags": tags}});
    let tags = [
        json!({"status": "404", "expected_response": "true", "error_code": "1404"}),
        json!({"status": "200", "expected_response": "false"}),
        json!({"status": "302"}),
        json!({"status": "0", "error": "request timeout"}),
        json!(null),
    ];
    let points = [point("vus", json!(null))].into_iter().chain(tags.map(|tags| point("http_req_duration", tags)));
    assert_eq!(answered(&study(&[("k.json", lines(points))])), [true, false, true, false, true]);
}

#[test]
fn vegeta_fails_on_an_error_or_a_bad_code() {
    let results = [(200, ""), (200, "unexpected EOF"), (500, ""), (399, "")].map(|(code, error)| {
        json!({"code": code, "error": error, "latency": 1500, "timestamp": "2026-01-01T00:00:00Z", "bytes_in": 0})
    });
    let study = study(&[("v.json", lines(results))]);
    assert_eq!((answered(&study), times(&study)), (vec![true, false, false, true], vec![0.0015; 4]));
}
