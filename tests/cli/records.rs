//! `report records`.

use std::io::Read;
use std::process::Stdio;

use serde_json::json;

use crate::ramp;
use crate::support::*;

fn study() -> Folder {
    let folder = Folder::new();
    let records = [
        record("verified", "fine", 30.5),
        with(record("verified", "split", 10.5), json!({"agreements": [false], "warnings": ["they differ"]})),
        with(record("verified", "half", 50.5), json!({"agreements": [null], "failures": {"a2a": "timeout: slow"}})),
        failed(with(record("mcp_only", "down", 40.5), json!({"category": "failure"})), "mcp"),
        json!({"mode": "mcp_only", "case_id": "junk", "category": "validation", "classification": "validation"}),
    ];
    folder.write_lines("in/one.jsonl", records).write_lines("in/hosted/two.jsonl", [record("mcp_only", "fine", 20.5)]);
    folder
}

#[test]
fn filters_select_rows_that_name_their_file_and_line() {
    let folder = study();
    for (filters, expected) in [
        ("--disagreed", "one.jsonl:2"),
        ("--unverified", "one.jsonl:3"),
        ("--failed", "one.jsonl:3 one.jsonl:4"),
        ("--disagreed --unverified", "one.jsonl:2 one.jsonl:3"),
        ("--failed --class normal", "one.jsonl:3"),
        ("--class invalid_input", "one.jsonl:5"),
        ("--case fine", "one.jsonl:1 hosted/two.jsonl:1"),
        ("--env hosted", "hosted/two.jsonl:1"),
        ("--run one --mode mcp_only", "one.jsonl:4 one.jsonl:5"),
        ("--slowest 3", "one.jsonl:3 one.jsonl:4 one.jsonl:1"),
        ("--env hosted --failed", ""),
    ] {
        let table =
            folder.run(&["records", "in"].into_iter().chain(filters.split(' ')).collect::<Vec<_>>()).exits(0).stdout;
        let sources: Vec<&str> = table.lines().skip(1).filter_map(|row| row.split(' ').next()).collect();
        assert_eq!(sources.join(" "), expected, "{filters}");
    }
    assert_has(&folder.run(&["records", "in", "--case", "fien"]).exits(2).stderr, &["`fine`"]);
}

#[test]
fn the_report_lists_each_notable_record_with_its_case_and_cause() {
    let folder = study();
    folder.build("in");
    let rows = [
        "| split (one.jsonl:2) | verified (answered, disagreed) | they differ |",
        "| half (one.jsonl:3) | verified (answered, failed, unverified) | a2a: timeout: slow |",
        "| down (one.jsonl:4) | mcp_only (failed) | injected failure; mcp: timeout: no reply |",
    ];
    assert_has(&folder.read("out/report.md"), &rows);
}

#[test]
fn a_reader_that_stops_early_gets_a_quiet_exit() {
    let folder = Folder::new();
    folder.write_lines("in/run.jsonl", records("a", ramp(1.5, 1.0, 4000)));
    for format in ["table", "jsonl", "csv"] {
        let mut child = folder
            .command(&["records", "in", "--format", format])
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        child.stdout.take().unwrap().read_exact(&mut [0; 10]).unwrap();
        let output = child.wait_with_output().unwrap();
        assert_eq!((output.status.code(), &*String::from_utf8_lossy(&output.stderr)), (Some(0), ""));
    }
}

#[test]
fn any_label_selects_and_any_measure_ranks() {
    let folder = Folder::new();
    let rows =
        "a,eu,10.5,80.5,true\na,us,20.5,60.5,true\nb,eu,30.5,90.5,true\nb,eu,40.5,70.5,true\nb,us,50.5,50.5,true\n";
    folder.write("in/r.csv", format!("mode,region,elapsed_ms,tokens_per_s,ok\n{rows}"));
    let table =
        |options: &str| folder.run(&["records", "in"].into_iter().chain(options.split(' ')).collect::<Vec<_>>());
    let worst = table("--where region=eu --slowest 2 --measure tokens_per_s").exits(0);
    let lines: Vec<Vec<&str>> = worst.stdout.lines().map(|line| line.split_whitespace().collect()).collect();
    assert_eq!(lines[1], ["r.csv:5", "r", "b", "normal", "eu", "70.5", "40.5", "answered"]);
    assert_eq!((lines[2][0], lines.len()), ("r.csv:2", 3));
    assert_has(&worst.stderr, &["region=eu"]);
    assert_has(&table("--measure tokens_per_sec").exits(2).stderr, &["`tokens_per_s`"]);
}
