//! Output of the currency benchmark's own coordinator and harness.

use serde_json::{Value, json};

use crate::shared;
use crate::support::{Folder, cell, findings};

fn executions() -> Vec<Value> {
    let text = std::fs::read_to_string(shared("executions/executions.jsonl")).unwrap();
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn summary_of(execution: Value) -> Value {
    Folder::new().write_lines("calls.jsonl", [execution]).build("calls.jsonl")
}

fn quotes(summary: &Value) -> [u64; 3] {
    let agreement = &cell(summary, "verified", "all")["agreement"];
    ["agreed", "compared", "unverified"].map(|count| agreement[count].as_u64().unwrap())
}

#[test]
fn the_quotes_are_counted_and_nothing_is_misjudged() {
    let summary = Folder::new().build(&shared("executions/executions.jsonl"));
    assert_eq!(summary["runs"][0]["records"], 9);
    assert_eq!(quotes(&summary), [4, 6, 6]);
    for code in ["agreement_mismatch", "policy_violation"] {
        assert_eq!(findings(&summary, code), [""; 0]);
    }
}

#[test]
fn exactly_half_a_percent_agrees_and_a_little_more_does_not() {
    assert_eq!(quotes(&summary_of(executions().remove(3))), [2, 2, 0]);
    assert_eq!(quotes(&summary_of(executions().remove(4))), [0, 2, 0]);
}

#[test]
fn a_false_claim_of_agreement_is_caught() {
    let mut edited = executions().remove(4);
    edited["results"][0]["agreed"] = json!(true);
    let summary = summary_of(edited);
    assert_eq!((quotes(&summary), findings(&summary, "agreement_mismatch").len()), ([0, 2, 0], 1));
}

#[test]
fn only_the_ninth_line_is_a_version_mismatch() {
    let raised = executions().into_iter().map(|execution| findings(&summary_of(execution), "protocol_version").len());
    assert_eq!(raised.collect::<Vec<_>>(), [0, 0, 0, 0, 0, 0, 0, 0, 1]);
}

#[test]
fn a_single_execution_is_a_run_of_its_folder() {
    let summary = Folder::new().build(&shared("executions/execution.json"));
    assert_eq!(summary["runs"][0]["name"], "executions");
    assert_eq!(quotes(&summary), [1, 1, 0]);
}

#[test]
fn fixtures_support_no_verdict() {
    let summary = Folder::new().build(&shared("executions/fixture-run.jsonl"));
    let verdicts: Vec<_> =
        summary["runs"][0]["comparisons"].as_array().unwrap().iter().map(|it| &it["verdict"]).collect();
    assert_eq!(verdicts, ["insufficient_data"; 6]);
}
