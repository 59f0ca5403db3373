//! What `report run` measures beside the time, and its hooks, parameters and tables of cases.

use serde_json::{Value, json};

use crate::simulation::lines_of;
use crate::support::{Folder, Ran, assert_has, cell, find};

fn run(folder: &Folder, arguments: &[&str]) -> Ran {
    folder.run(&[&["run", "-o", "out.jsonl"], arguments].concat())
}

fn of_mode(folder: &Folder, mode: &str) -> Vec<Value> {
    lines_of(folder, "out.jsonl").into_iter().filter(|line| line["mode"] == mode).collect()
}

fn sorted_lines(folder: &Folder, name: &str) -> Vec<String> {
    let mut lines = Vec::from_iter(folder.read(name).lines().map(str::to_owned));
    lines.sort();
    lines
}

#[test]
#[cfg(target_os = "linux")]
fn peak_memory_is_that_of_the_command_and_its_children_and_never_ours() {
    let folder = Folder::new();
    let big = "big=sh -c 'dd if=/dev/zero of=/dev/null bs=50000000 count=1; true'";
    let mut command = folder.command(&["run", "small=true", big, "--rounds", "3", "-o", "out.jsonl"]);
    let ran = Ran::of(command.env_clear().env("PATH", std::env::var_os("PATH").unwrap())).exits(0);
    for (mode, bytes) in [("small", 300_000..4_000_000), ("big", 50_000_000..55_000_000)] {
        for line in of_mode(&folder, mode) {
            assert!(bytes.contains(&line["peak_rss_bytes"].as_u64().unwrap()) && line["cpu_ms"].is_number(), "{line}");
        }
    }
    assert_has(&ran.stdout, &["CPU time", "peak memory", "higher"]);
}

#[test]
fn a_command_keeps_its_whole_environment_and_may_leave_its_process_group() {
    let folder = Folder::new();
    let mut command = folder.command(&["run", "a=printenv odd.name", "--rounds", "1", "-o", "out.jsonl"]);
    Ran::of(command.env("odd.name", "kept")).exits(0);
    assert_eq!(of_mode(&folder, "a")[0]["success"], true);
    // `timeout` makes itself the leader of a group.
    folder.run(&["run", "a=timeout 20 sleep 10", "--timeout", "100ms", "--rounds", "1", "-o", "late.jsonl"]).exits(0);
    assert_eq!(lines_of(&folder, "late.jsonl")[0]["error"], "timeout: not done after 100 ms");
}

#[test]
fn hooks_run_in_their_places() {
    let folder = Folder::new();
    let hooks = [
        "--setup",
        "echo setup {mode} >> log",
        "--prepare",
        "echo prepare {mode} >> log",
        "--cleanup",
        "echo cleanup >> log",
    ];
    run(&folder, &[&["a=echo run a >> log", "b=echo run b >> log", "--shell", "--rounds", "2"], &hooks[..]].concat())
        .exits(0);
    let modes = lines_of(&folder, "out.jsonl").into_iter().map(|line| line["mode"].as_str().unwrap().to_owned());
    let rounds = String::from_iter(modes.map(|mode| format!("prepare {mode}\nrun {mode}\n")));
    assert_eq!(folder.read("log"), format!("setup a\nsetup b\n{rounds}cleanup\n"));
}

#[test]
fn a_hook_that_fails_is_an_error_with_its_output_and_is_cleaned_up_after() {
    for hook in ["--setup", "--prepare"] {
        let folder = Folder::new();
        let ran = run(&folder, &["a=true", hook, "echo no disk >&2; exit 7", "--cleanup", "touch clean"]).exits(2);
        assert_has(&ran.stderr, &[hook, "exit status 7", "no disk"]);
        assert_eq!(folder.files(""), [("clean".to_owned(), Vec::new())]);
    }
}

#[test]
fn every_combination_of_parameters_is_measured_and_is_a_label_whatever_its_name() {
    let folder = Folder::new();
    let params = ["--param", "delay_ms=3,5", "--param", "timeout=0,1", "--setup", "echo {delay_ms} >> built"];
    let ran = run(
        &folder,
        &[&["a=echo {delay_ms} {timeout} {other} >> log", "--shell", "--rounds", "1"], &params[..]].concat(),
    )
    .exits(0);
    assert_has(&ran.stderr, &["has {other}, which is no field"]);
    assert_eq!(sorted_lines(&folder, "log"), ["3 0 {other}", "3 1 {other}", "5 0 {other}", "5 1 {other}"]);
    assert_eq!(folder.read("built"), "3\n5\n");
    let selected =
        folder.run(&["records", "out.jsonl", "--where", "delay_ms=5", "--where", "timeout=1", "--format", "jsonl"]);
    assert_eq!(selected.exits(0).json()["success"], true);
    folder.run(&["build", "out.jsonl", "--by", "delay_ms,timeout"]).exits(0);
}

#[test]
fn the_fields_of_a_table_of_cases_arrive_as_text_and_only_their_meanings_are_recorded() {
    let csv = "\u{feff}Case;Word;code;Fault;expected_behavior\r\nplain;\"$(x); {code}\";0;;\r\n;;;;\r\nbad;3.10;2;;reject\r\nout;hunter2;1;outage;\r\n";
    let jsonl = r#"{"id": "plain", "word": "$(x); {code}", "code": 0, "fault": null}
        {"id": "bad", "word": 3.10, "code": 2, "expected_behavior": "reject"}
        {"id": "out", "word": "hunter2", "code": 1, "fault": "outage"}"#;
    for (name, text) in [("all.csv", csv), ("all.jsonl", jsonl)] {
        for command in ["a=sh log {word} {code}", "a=sh -c 'sh log {word} {code}'"] {
            let folder = Folder::new();
            folder.write(name, text).write("log", "echo \"$1\" >> seen; exit $2");
            run(&folder, &[command, "--cases", name, "--rounds", "1"]).exits(0);
            assert_eq!(sorted_lines(&folder, "seen"), ["$(x); {code}", "3.10", "hunter2"]);
            assert!(!folder.read("out.jsonl").contains("hunter2"));
            let summary = folder.build("out.jsonl");
            for class in ["normal", "invalid_input", "fault_injection"] {
                assert_eq!(cell(&summary, "a", class)["success"]["k"], 1, "{name} {class}");
            }
        }
    }
}

#[test]
fn a_bad_table_of_cases_is_refused_with_its_line() {
    let tables = [
        ("c.csv", "case,n\na,1\nb\n", "c.csv:3: this row has 1 field"),
        ("c.csv", "case,n\na,1\n,2\n", "c.csv:3: this case has no `case`"),
        ("c.csv", "case,expected_behavior\na,rejct\n", "c.csv:2: there is no expected behavior `rejct`"),
        ("c.csv", "case,n\n", "there are no cases"),
        ("c.jsonl", "{\"n\": 1}\n\n[2]\n", "c.jsonl:3: a case must be one JSON object"),
    ];
    for (name, text, message) in tables {
        assert_has(&run(Folder::new().write(name, text), &["a=true", "--cases", name]).exits(2).stderr, &[message]);
    }
}

#[test]
fn output_is_sized_and_checked_against_the_first_mode_for_each_case() {
    let folder = Folder::new();
    let commands = ["first=echo {case}", "same=printf '%s\\n' {case}", "lazy=echo ab"];
    let options = ["--cases", "cases.txt", "--same-output", "--measure-output", "--rounds", "6"];
    let ran = run(folder.write("cases.txt", "ab\ncdef\n"), &[&commands[..], &options].concat()).exits(0);
    for line in lines_of(&folder, "out.jsonl") {
        let is_wrong = line["mode"] == "lazy" && line["case"] == "cdef";
        assert_eq!(line["error"], json!(is_wrong.then_some("its output differs from the first of first")));
        assert!(is_wrong || line["output_bytes"] == line["case"].as_str().unwrap().len() + 1, "{line}");
    }
    assert_has(&ran.stdout, &["output size"]);
}

#[test]
fn commands_of_one_turn_really_run_at_once() {
    let folder = Folder::new();
    let meet = "a=echo >> here; until [ $(wc -l < here) -ge 3 ]; do sleep 0.01; done";
    run(&folder, &[meet, "--shell", "--concurrency", "3", "--rounds", "1", "--timeout", "20s"]).exits(0);
    assert_eq!(
        Value::from_iter(of_mode(&folder, "a").iter().map(|line| line["success"].clone())),
        json!([true, true, true])
    );
}

#[test]
fn a_gate_sets_each_later_mode_against_the_first() {
    let mode = |name: &str, ms: u32| format!("{name}=echo '{{\"elapsed_ms\": {ms}.125}}'");
    let gate = |modes: &[String], status| {
        let options = ["--prints-record", "--max-regression", "5%", "--format", "json"];
        run(&Folder::new(), &Vec::from_iter(modes.iter().map(String::as_str).chain(options))).exits(status).json()
    };
    let found = gate(&[mode("z", 100), mode("near", 102), mode("slow", 120)], 1);
    let row = find(&found["rows"], json!({"regression": true}));
    assert_eq!([&row["before"]["mode"], &row["after"]["mode"]], ["z", "slow"]);
    gate(&[mode("z", 100), mode("near", 102), mode("fast", 50)], 0);
    gate(&[mode("z", 100), "broken=false".to_owned()], 1);
    gate(&["one=false".to_owned(), "other=false".to_owned()], 3);
}
