//! What the records can support, on small studies that each hold one trap.

use serde_json::{Value, json};

use crate::shared;
use crate::support::*;

fn trap(name: &str) -> String {
    shared(&format!("traps/{name}"))
}

fn compared(a: &str, b: &str, name: &str) -> Value {
    Folder::new().run(&["compare", a, b, &trap(name), "--json"]).exits(0).json()
}

fn sentence(compared: &Value) -> &str {
    compared["conclusions"][0]["sentence"].as_str().unwrap()
}

#[test]
fn a_mode_that_wins_two_cases_and_loses_two_is_no_winner() {
    let compared = compared("b", "a", "four-cases");
    assert_eq!(compared["conclusions"][0]["verdict"], "inconclusive");
    assert_eq!(compared["conclusions"][0]["comparison"]["obstacle"], "cases_disagree");
    assert_has(sentence(&compared), &["2 of the 4"]);
}

#[test]
fn a_verdict_on_one_case_says_so() {
    let compared = compared("a", "b", "one-case");
    assert_eq!(compared["conclusions"][0]["verdict"], "faster");
    assert_has(sentence(&compared), &["one case"]);
}

#[test]
fn every_retry_counts_and_the_sentence_agrees_with_the_table() {
    let summary = Folder::new().build(&trap("retries"));
    let (flaky, compared) = (cell(&summary, "flaky", "normal"), comparison(&summary, "steady", "flaky"));
    assert_eq!([&flaky["records"], &flaky["answered"]["k"], &compared["n"]["b"]], [19, 12, 19]);
    let median = |mode| cell(&summary, mode, "normal")["latency"]["p50"]["value"].as_f64().unwrap();
    assert_close(&compared["difference"]["value"], median("steady") - median("flaky"), 1e-9);
    assert_ne!(compared["verdict"], "faster");
    assert_has(
        sentence(&self::compared("flaky", "steady", "retries")),
        &["19 and 12 records", "7 records of flaky failed"],
    );
}

#[test]
fn numbered_runs_are_runs_and_a_mode_that_loses_one_of_three_is_no_winner() {
    let compared = compared("a", "b", "run-numbers");
    let verdicts: Vec<&Value> =
        compared["runs"].as_array().unwrap().iter().map(|run| &run["comparisons"][0]["verdict"]).collect();
    assert_eq!(verdicts, ["faster", "faster", "slower"]);
    assert_eq!(compared["conclusions"][0]["verdict"], "inconclusive");
    let claim = Folder::new().run(&["check", &trap("run-numbers"), "--claim", "p50(a) < p50(b)", "--json"]).exits(3);
    assert_eq!(claim.json()["claims"][0]["verdict"], "inconclusive");
}

#[test]
fn a_tenth_slower_a_day_later_is_no_verdict() {
    let compared = compared("b", "a", "order");
    assert_eq!(compared["conclusions"][0]["verdict"], "inconclusive");
    assert_has(sentence(&compared), &["a day after", "shuffled"]);
}

#[test]
fn rows_that_repeat_with_their_start_times_count_once() {
    let summary = Folder::new().build(&trap("dup-rows"));
    let compared = comparison(&summary, "b", "a");
    assert_eq!([&compared["pairs"], &compared["n"]["a"]], [&json!(3); 2]);
    assert_has(&findings(&summary, "skipped_input").concat(), &["repeats"]);
}

#[test]
fn a_partial_copy_or_a_partial_export_is_no_second_run() {
    let runs =
        |summary: Value| Vec::from_iter(summary["runs"].as_array().unwrap().iter().map(|run| run["records"].clone()));
    let folder = Folder::new();
    assert_eq!(runs(folder.build(&trap("overlap"))), [24]);

    folder.write("in/run.csv", std::fs::read(trap("overlap/a/run.csv")).unwrap());
    for part in [["--mode", "a"], ["--slowest", "15"]] {
        let export = folder.run(&["records", "in/run.csv", part[0], part[1], "--format", "jsonl"]).exits(0).stdout;
        assert_eq!(runs(folder.write("in/part.jsonl", export).build("in")), [24]);
    }
}

#[test]
fn no_check_passes_while_a_table_went_unread() {
    let check = |path: &str| Folder::new().run(&["check", &trap(path), "--claim", "p50(a) < p50(b)"]);
    check("check-skipped/mon.csv").exits(0);
    let ran = check("check-skipped");
    assert_ne!(ran.status, 0);
    assert_has(&(ran.stdout + &ran.stderr), &["tue.csv"]);
}
