//! Records in lists inside a JSON document.

use serde_json::{Value, json};

use crate::home_made::{followed, medians};
use crate::reading::*;
use crate::support::assert_has;

fn timed(times: &[u32]) -> Value {
    times.iter().map(|time| json!({"latencyMs": time})).collect()
}

#[test]
fn lists_are_found_in_the_shapes_that_scripts_write() {
    let listed =
        json!([{"mode": "a", "latency_ms": 1}, {"mode": "a", "latency_ms": 2}, {"mode": "b", "latency_ms": 3}]);
    for document in [
        json!({"total_time_s": 30, "summary": {"mean_ms": 2}, "results": listed}),
        json!({"a": timed(&[1, 2]), "b": timed(&[3])}),
        json!({"modes": {"a": {"runs": timed(&[1, 2])}, "b": {"runs": timed(&[3])}}}),
        json!({"a": {"times_ms": [1, 2]}, "b": {"times_ms": [3]}}),
        json!({"latency_ms": {"a": [1, 2], "b": [3]}}),
        json!({"benchmarks": [{"name": "a", "times_ms": [1, 2]}, {"name": "b", "times_ms": [3]}]}),
        json!([{"model": "a", "calls": timed(&[1, 2])}, {"model": "b", "calls": timed(&[3])}]),
        json!({"mode": ["a", "a", "b"], "latency_ms": [1, 2, 3]}),
        json!({"a": {"warmup": timed(&[90]), "runs": timed(&[1, 2])}, "b": {"runs": timed(&[3])}}),
    ] {
        for text in [format!("{document}"), format!("{document:#}")] {
            let study = study(&[("t.json", text)]);
            assert_eq!((modes(&study), times(&study)), (vec!["a", "a", "b"], vec![1.0, 2.0, 3.0]), "{document}");
        }
    }
}

#[test]
fn a_list_takes_its_mode_from_the_document_and_keeps_its_lines() {
    let text = "{\n\"mode\": \"smart\",\n\"all\": [\n{\"latency_ms\": 1},\n{\"latency_ms\": 2}\n]}";
    let study = study(&[("t.json", text)]);
    assert_eq!((modes(&study), line_numbers(&study)), (vec!["smart", "smart"], vec![4, 5]));
    assert_has(&refusal(&[("t.json", text.replace('2', "-2"))]), &["t.json:5:", "`latency_ms`"]);
}

#[test]
fn a_choice_of_lists_is_left_to_the_user() {
    let file = ("t.json", json!({"slowest": timed(&[9, 8]), "all": timed(&[1, 8, 9])}).to_string());
    assert_has(&refusal(std::slice::from_ref(&file)), &["`slowest`, `all`", "--records all"]);
    let with = |key: &str| [file.clone(), ("report.toml", format!("records = '{key}'"))];
    assert_eq!(times(&study(&with("all"))), [1.0, 8.0, 9.0]);
    assert_has(&refusal(&with("al")), &["the nearest is `all`"]);
}

#[test]
fn the_steps_of_one_record_are_no_records() {
    let record = json!({"mode": "a", "elapsed_ms": 50, "steps": timed(&[20, 30])});
    assert_eq!(times(&study(&[("t.json", format!("{record:#}"))])), [50.0]);
}

#[test]
fn keys_inside_objects_are_columns() {
    let line =
        |status| json!({"timing": {"total_ms": 5}, "usage": {"prompt_tokens": 7}, "response": {"status": status}});
    let study = study(&[("t.jsonl", lines([line(200), line(503)]))]);
    assert_eq!((times(&study), values(&study, "input_tokens")), (vec![5.0; 2], vec![7.0; 2]));
    assert_eq!(answered(&study), [true, false]);
}

#[test]
fn a_document_with_two_lists_of_times_is_asked_about_and_does_not_give_way_to_a_few_plotted_points() {
    let call = |at: u32| json!({"id": at, "submit_time": 2 * at, "end_time": f64::from(2 * at) + 0.25, "ok": true});
    let read = |answers: u32| {
        let (times, calls) = (Vec::from_iter(1..=answers), Vec::from_iter((0..9).map(call)));
        let document = json!({"latencies_ms": times, "calls": calls}).to_string();
        followed(&[("oak.json", &document), ("plot.csv", "x_ms,y\n1.5,0.5\n2.5,1\n")], "s")
    };
    let (folder, command) = read(11);
    assert_eq!(medians(&folder, &command), ["oak 11 6"]);
    let (folder, command) = read(9);
    assert_eq!(command, ["in/oak.json", "--records", "calls"]);
    let refusal = folder.run(&["build", "in/oak.json", "--records", "calls"]).exits(2).stderr;
    assert_has(&refusal, &["--time end_time-submit_time:UNIT"]);
}

#[test]
fn sizes_above_the_modes_label_the_lists_of_times_inside_them() {
    let folder = crate::support::Folder::new();
    let modes = r#""oak": {"times_ms": [1.5, 14.5, 160.5, 1700.5]}, "elm": {"times_ms": [2.5, 27.5, 310.5, 2900.5]}"#;
    folder.write("in/r.json", format!(r#"{{"sizes": [10, 100, 1000, 10000], {modes}}}"#));
    folder.run(&["check", "in", "--claim", "p50(elm, sizes=1000) = 310.5 ms"]).exits(0);
}

#[test]
fn times_lie_at_any_depth_in_an_element_that_has_none_itself() {
    let pass = |by: u32| {
        let test = |ms: u32| json!({"time_ms": ms + by, "result": 7});
        json!({"tests": {"disk": {"copy": test(10), "scan": test(20)}, "text": {"fold": test(30)}}})
    };
    let study = study(&[("t.json", json!({"runtime": "oak", "passes": [pass(0), pass(1)]}).to_string())]);
    let mut found = times(&study);
    found.sort_by(f64::total_cmp);
    assert_eq!(found, [10.0, 11.0, 20.0, 21.0, 30.0, 31.0]);
}

#[test]
fn the_lists_of_a_reply_are_no_records() {
    let reply = json!({"choices": [{"index": 0, "calls": [{"index": 0}, {"index": 1}]}]});
    let line = |it: u32| json!({"model": (["oak", "elm"][it as usize % 2]), "x": it, "reply": reply});
    let study = study(&[("t.jsonl", lines((0..6).map(line))), ("report.toml", "time = 'none'".to_owned())]);
    assert_eq!(line_numbers(&study).len(), 6);
}

#[test]
fn named_lists_side_by_side_get_figures_of_their_own() {
    let of = |name: &str, [shake, send]: [u32; 2]| {
        let list = |usual: u32| Vec::from_iter((0..12).map(|it| usual + it % 3));
        json!({"algorithm": name, "shake": {"times_ms": list(shake)}, "send": {"times_ms": list(send)}})
    };
    let folder = crate::support::Folder::new();
    folder.write("in/t.json", json!([of("oak", [40, 30]), of("elm", [50, 36])]).to_string());
    assert_has(&folder.run(&["build", "in"]).exits(0).stdout, &["\nshake ", "\nsend ", "41 ms", "37 ms"]);
}

#[test]
fn what_lies_deep_in_a_record_hides_neither_its_grade_nor_its_failure() {
    let answer = |it: u32| {
        let trace = json!({"steps": {"find": {"time_ms": it}, "write": {"time_ms": 9}}});
        json!({"model": "oak", "correct": it < 3, "trace": trace})
    };
    let graded = study(&[("t.json", Value::from_iter((0..12).map(answer)).to_string())]);
    assert_eq!(values(&graded, "correct").iter().sum::<f64>(), 3.0);
    let timed = json!({"stats": {"time_ms": 5}});
    let rounds = json!([{"of": {"oak": timed, "elm": timed}}, {"of": {"oak": {"why": "late"}, "elm": timed}}]);
    assert!(load_files(&[("t.json", rounds.to_string())]).is_err());
}

#[test]
fn an_error_that_only_one_mode_has_is_that_modes() {
    let round = |oak: Value| json!({"oak": oak, "elm": {"time_ms": 7}});
    let rounds = [round(json!({"time_ms": 5})), round(json!({"error": "timeout"})), round(json!({"time_ms": 6}))];
    let study = study(&[("t.jsonl", lines(rounds))]);
    let failed = modes(&study).into_iter().zip(answered(&study)).filter(|(_, is_answered)| !is_answered);
    assert_eq!(Vec::from_iter(failed), [("oak", false)]);
}

#[test]
fn the_attempts_at_a_task_are_the_records() {
    for (own, key) in
        [("score", "attempts"), ("best_score", "answers"), ("temperature", "epochs"), ("score", "questions")]
    {
        let tries = Value::from_iter((0..3).map(|it| json!({"score": f64::from(it) / 4.0})));
        let task = |it: u32| json!({"model": "oak", "task": format!("t{it}"), own: 0.5, key: tries});
        let study = study(&[("t.json", Value::from_iter((0..12).map(task)).to_string())]);
        assert_eq!(line_numbers(&study).len(), 36, "{key}");
    }
}

#[test]
fn a_deep_setting_does_not_displace_a_speed() {
    let record = |it: u32| json!({"model": "oak", "tokens_per_sec": it, "config": {"a": {"retry": {"delay_ms": 100}}}});
    let study = study(&[("t.json", Value::from_iter((1..4).map(record)).to_string())]);
    assert_eq!(values(&study, "tokens_per_sec"), [1.0, 2.0, 3.0]);
    let record = |it: u32| json!({"model": "oak", "cut": it, "config": {"a": {"search": {"time_s": 60}}}});
    assert!(load_files(&[("t.json", Value::from_iter((1..4).map(record)).to_string())]).is_err());
}

#[test]
fn what_a_graded_answer_retrieved_is_a_part_of_it() {
    let found = Value::from_iter((1..4).map(|it| json!({"id": it, "score": f64::from(it) / 4.0})));
    let answer = |it: u32| json!({"model": "oak", "question": format!("q{it}"), "correct": it < 5, "retrieved": found});
    for text in [lines((0..12).map(answer)), json!({"results": Value::from_iter((0..12).map(answer))}).to_string()] {
        let grades = values(&study(&[("t.json", text)]), "correct");
        assert_eq!((grades.len(), grades.iter().sum()), (12, 5.0));
    }
}

#[test]
fn the_time_around_an_inner_list_is_offered() {
    let run = |it: u32| json!({"model": "oak", "total_s": 10 + it, "iterations": [{"wall_s": 4}, {"wall_s": 3 + it}]});
    let (folder, _) = followed(&[("t.jsonl", &lines((1..4).map(run)))], "s");
    let terminal = Vec::from_iter(folder.run(&["build", "in", "-o", "out"]).stdout.split_whitespace()).join(" ");
    assert_has(&terminal, &["a record for each item of `iterations`", "add `--time total_s`"]);
    assert_eq!(medians(&folder, &["in", "--time", "total_s"].map(str::to_owned)), ["t 3 12000"]);
}

#[test]
fn a_list_that_was_named_is_read_from_a_summary() {
    let rows = json!([{"model": "oak", "duration_ms": 5}, {"model": "elm", "duration_ms": 7}]);
    let summary = json!({"results": rows, "totals": {"by_model": rows}}).to_string();
    let trace = json!({"calls": [{"size": 1.5}, {"size": 2.5}]}).to_string();
    let (folder, command) = followed(&[("summary.json", &summary), ("work/trace.json", &trace)], "s");
    assert_eq!(medians(&folder, &command), ["elm 1 7", "oak 1 5"]);
}
