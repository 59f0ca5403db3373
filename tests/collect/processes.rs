//! `report run` on real processes.

use std::io::{BufRead, BufReader, Read};
use std::process::Stdio;

use rustix::process::{Pid, Signal, kill_process};
use serde_json::json;

use crate::simulation::lines_of;
use crate::support::{Folder, assert_has};

const AWKWARD: &str = r#"a  b'; touch ran; '" $(touch ran) `touch ran` \ * $HOME {case}"#;

/// What `command` writes to `seen` when it is given one awkward case.
fn seen(command: &str, options: &[&str]) -> String {
    let folder = Folder::new();
    folder.write("cases.txt", format!("\u{feff}{AWKWARD}\r\n\r\n")).write("log", "printf %s \"$1\" > seen");
    folder
        .run(&[&["run", &format!("a={command}"), "--cases", "cases.txt", "--rounds", "1"], options].concat())
        .exits(0);
    assert!(!folder.path("ran").exists(), "{command}");
    folder.read("seen")
}

#[test]
fn a_case_arrives_as_text_whatever_quotes_are_around_it() {
    for word in
        ["{case}", "'{case}'", "\"{case}\"", "\"$(printf %s {case})\"", "\"`printf %s '{case}'`\"", "''{case}\"\""]
    {
        assert_eq!(seen(&format!("sh log {word} # it's {{case}}"), &["--shell"]), AWKWARD, "{word}");
    }
    assert_eq!(seen(r#"sh log "it's \{case}"\''"{case}"'"#, &["--shell"]), format!("it's \\{AWKWARD}'\"{AWKWARD}\""));
    assert_eq!(seen("sh log <{case}>", &[]), format!("<{AWKWARD}>"));
    assert_eq!(seen("env sh -ec 'sh log {case}'", &[]), AWKWARD);
}

#[test]
fn bad_usage_is_refused_before_anything_runs_or_is_written() {
    let refusals: [(&[&str], &str); 16] = [
        (&["b=no-such-program-here"], "there is no program `no-such-program-here`"),
        (&["b=./words.txt"], "is not executable"),
        (&["sort --key=2"], "has no name"),
        (&["a=true"], "two commands are named `a`"),
        (&["b=echo 'open"], "never closed"),
        (&["b=echo {case}"], "needs --cases"),
        (&["b=echo $(({case}))", "--shell", "--cases", "words.txt"], "whole number"),
        (&["--param", "threads"], "as in threads=1,2,4"),
        (&["--param", "round=1,2"], "a `round` of their own"),
        (&["--param", "n=1", "--param", "n=2"], "two meanings"),
        (&["--cases", "words.txt", "--setup", "make {case}"], "runs for no case"),
        (&["--max-regression", "5%"], "give two commands"),
        (&["--format", "json"], "add --max-regression"),
        (&["--timeout", "soon"], "such as 500ms"),
        (&["-o", "out.csv"], "end in .jsonl"),
        (&["-o", "words.txt"], "never overwritten"),
    ];
    for (arguments, message) in refusals {
        let folder = Folder::new();
        let ran = folder.write("words.txt", "word").run(&[&["run", "a=touch ran"], arguments].concat()).exits(2);
        assert_has(&ran.stderr, &[message]);
        assert_eq!(folder.files(""), [("words.txt".to_owned(), b"word".to_vec())]);
    }
    let folder = Folder::new();
    assert_has(&folder.run(&["run", "a=true", "b=no-such-program-here", "--shell"]).exits(2).stderr, &["cannot start"]);
    assert_eq!(folder.files(""), []);
}

#[test]
fn without_a_name_each_run_gets_a_file_of_its_own_with_no_command_or_output_in_it() {
    let folder = Folder::new();
    let run = || folder.run(&["run", "a=echo hunter2", "b=false", "c=true", "--rounds", "2"]).exits(0).stdout;
    let (screens, files) = (run() + &run(), folder.files(""));
    assert_eq!(files.len(), 2);
    for (name, _) in files {
        assert_has(&screens, &[&format!("Ran 2 rounds. Wrote 6 records to {name}")]);
        assert!(!folder.read(&name).contains("hunter2"));
        assert!(lines_of(&folder, &name).iter().all(|line| line["success"] == (line["mode"] != "b")));
    }
}

/// With `--show-output` the children hold our pipe, so it closes only once the last of them is gone.
const DEAF_FAMILY: &str = "(trap '' TERM; sleep 30; echo survived) & echo waiting; wait";

#[test]
fn a_timeout_ends_the_children_too() {
    let (folder, command) = (Folder::new(), format!("a={DEAF_FAMILY}"));
    let options = ["--shell", "--show-output", "--timeout", "200ms", "--rounds", "1", "-o", "out.jsonl"];
    let ran = folder.run(&[&["run", &command][..], &options].concat()).exits(0);
    assert!(!ran.stderr.contains("survived"));
    let line = &lines_of(&folder, "out.jsonl")[0];
    assert_eq!([&line["success"], &line["error"]], [&json!(false), &json!("timeout: not done after 200 ms")]);
}

#[test]
fn after_ctrl_c_or_a_hangup_all_that_was_measured_is_there_and_is_reported() {
    interrupt(Signal::INT, 130);
    interrupt(Signal::HUP, 129);
}

fn interrupt(signal: Signal, status: i32) {
    let folder = Folder::new();
    let script = format!("echo >> calls; [ $(wc -l < calls) -le 24 ] || {{ {DEAF_FAMILY}; }}");
    let (a, b) = (format!("first={script}"), format!("second={script}"));
    let mut command =
        folder.command(&["run", &a, &b, "--shell", "--show-output", "-o", "out.jsonl", "--cleanup", "touch clean"]);
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let (mut shown, mut said) = (BufReader::new(child.stderr.take().unwrap()), String::new());
    shown.read_line(&mut said).unwrap();
    assert_eq!((&*said, lines_of(&folder, "out.jsonl").len()), ("waiting\n", 24));

    kill_process(Pid::from_child(&child), signal).unwrap();
    let output = child.wait_with_output().unwrap();
    shown.read_to_string(&mut said).unwrap();
    assert_eq!((output.status.code(), &*said), (Some(status), "waiting\n"));
    assert!(folder.path("clean").exists());
    assert_has(
        &String::from_utf8_lossy(&output.stdout),
        &["Interrupted after 12 rounds. Wrote 24 records", "first", "second"],
    );
}
