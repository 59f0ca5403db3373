//! k6's points.

use report::study::Study;
use serde_json::{Value, json};

use crate::examples::example;
use crate::reading::*;
use crate::support::assert_has;

fn point(metric: &str, value: f64, tags: Value) -> Value {
    json!({"metric": metric, "type": "Point", "data": {"value": value, "tags": tags}})
}

/// A request between two times in ms.
fn hop(name: &str, status: u32, [start, end]: [u32; 2]) -> Value {
    let mut hop =
        point("http_req_duration", f64::from(end - start), json!({"name": name, "status": status.to_string()}));
    hop["data"]["time"] = json!(format!("2026-03-02T09:00:00.{end:03}250Z"));
    hop
}

fn read(points: impl IntoIterator<Item = Value>) -> Study {
    study(&[("k.json", lines(points))])
}

#[test]
fn failure_goes_by_what_the_script_expected() {
    let tags = [
        json!({"status": "404", "expected_response": "true", "error_code": "1404"}),
        json!({"status": "200", "expected_response": "false"}),
        json!({"status": "302"}),
        json!({"status": "0", "error": "request timeout"}),
        json!(null),
    ];
    let requests = tags.map(|tags| point("http_req_duration", 2.0, tags));
    let study = read([point("vus", 2.0, json!(null))].into_iter().chain(requests));
    assert_eq!(answered(&study), [true, false, true, false, true]);
}

#[test]
fn json_and_csv_keep_the_scenario_the_scripts_tags_and_the_waiting_time() {
    for study in [example("k6"), example("k6-csv")] {
        assert_eq!([labels(&study, "scenario")[0], labels(&study, "tier")[0]], ["browse", "gold"]);
        assert_eq!(values(&study, "waiting_ms"), [21.25]);
    }
    let study = example("k6-csv");
    assert_eq!((labels(&study, "tag_mode"), labels(&study, "group")), (vec!["guest"], vec!["basket"]));
}

#[test]
fn setup_and_teardown_are_left_out_but_not_a_scenarios_group_of_that_name() {
    let tags = [
        json!({"group": "::setup"}),
        json!({"group": "::setup", "scenario": "default"}),
        json!({"group": "::teardown::clean"}),
    ];
    let study = read(tags.into_iter().zip([1.0, 2.0, 3.0]).map(|(tags, time)| point("http_req_duration", time, tags)));
    assert_eq!(times(&study), [2.0]);
}

#[test]
fn a_redirected_request_counts_once_among_those_of_other_users() {
    let study = read([
        hop("old", 301, [0, 10]),
        hop("other", 200, [5, 12]),
        hop("moved", 302, [10, 15]),
        hop("later", 200, [17, 19]),
        hop("gone", 500, [15, 40]),
    ]);
    assert_eq!((cases(&study), times(&study)), (vec!["old", "other", "later"], vec![40.0, 7.0, 2.0]));
    assert_eq!(answered(&study), [false, true, true]);
    assert_has(finding(&study, "redirects_joined").unwrap(), &["1 of the requests"]);
}

#[test]
fn redirects_that_were_not_followed_stay_apart() {
    let study = read([hop("short", 302, [0, 10]), hop("short", 302, [10, 21]), hop("home", 200, [500, 512])]);
    assert_eq!((times(&study), finding(&study, "redirects_joined")), (vec![10.0, 11.0, 12.0], None));
}

#[test]
fn under_a_clock_of_seconds_no_hops_are_linked_and_the_redirects_are_left_out() {
    let file = "metric_name,timestamp,metric_value,status,extra_tags\nhttp_req_duration,1772442000,2,302,\n\
                http_req_duration,1772442000,3,404,\nhttp_req_duration,1772442000,4,200,\n";
    let study = study(&[("k.csv", file)]);
    assert_eq!((times(&study), answered(&study)), (vec![3.0, 4.0], vec![false, true]));
    assert_has(finding(&study, "redirects_left_out").unwrap(), &["--out json"]);
}

#[test]
fn failed_checks_and_dropped_iterations_are_findings() {
    let others = [("checks", 0.0), ("checks", 1.0), ("checks", 1.0), ("iterations", 1.0), ("iterations", 1.0)];
    let others = others.into_iter().chain([("dropped_iterations", 5.0), ("dropped_iterations", 1.0)]);
    let study = read(others.map(|(metric, value)| point(metric, value, json!({}))).chain([hop("a", 200, [0, 5])]));
    assert_has(finding(&study, "checks_failed").unwrap(), &["1 of 3 checks"]);
    assert_has(finding(&study, "dropped_iterations").unwrap(), &["6 of 8 iterations never started"]);
    assert_eq!(example("k6").notices.len(), 0);
}
