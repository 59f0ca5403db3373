//! `report run --rev`, in scratch repositories whose program prints a time that was committed.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use rustix::process::{Pid, Signal, kill_process};
use serde_json::json;

use crate::support::{Folder, Ran, assert_has, find};

const MEASURE: [&str; 4] = ["--prints-record", "--setup", "sh -n source && cp source built", "work=sh built"];

fn git(folder: &Folder, arguments: &[&str]) -> String {
    let mut command = Command::new("git");
    command.args(["-c", "user.name=test", "-c", "user.email=test@example.org", "-c", "protocol.file.allow=always"]);
    command.env_clear().env("PATH", std::env::var_os("PATH").unwrap());
    Ran::of(command.args(arguments).current_dir(folder.path("repo"))).exits(0).stdout.trim().to_owned()
}

/// With a commit for each time, in ms. One without a time does not build. Gives their short ids.
fn repository(times: &[Option<f64>]) -> (Folder, Vec<String>) {
    let folder = Folder::new();
    folder.write("repo/notes", "committed").write("tmp/.keep", "");
    git(&folder, &["init", "--quiet"]);
    let commit = |ms: &Option<f64>| {
        folder.write("repo/bench/source", ms.map_or("if".to_owned(), |ms| format!("echo '{{\"elapsed_ms\": {ms}}}'")));
        git(&folder, &["add", "."]);
        git(&folder, &["commit", "--quiet", "--allow-empty", "--message", "Change"]);
        git(&folder, &["rev-parse", "--short", "HEAD"])
    };
    let commits = times.iter().map(commit).collect();
    (folder, commits)
}

fn command(folder: &Folder, arguments: &[&str]) -> Command {
    let mut command = folder.command(&[&["run"], arguments].concat());
    command.current_dir(folder.path("repo/bench")).env("TMPDIR", folder.path("tmp"));
    command
}

fn run(folder: &Folder, arguments: &[&str]) -> Ran {
    Ran::of(&mut command(folder, &[arguments, &MEASURE].concat()))
}

fn has_checkouts(folder: &Folder) -> bool {
    std::fs::read_dir(folder.path("tmp")).unwrap().any(|entry| entry.unwrap().path().is_dir())
}

#[test]
fn the_gate_judges_what_is_committed_and_leaves_the_repository_as_it_was() {
    let (folder, _) = repository(&[Some(100.125), Some(101.125), Some(125.125)]);
    folder.write("repo/notes", "staged");
    git(&folder, &["add", "notes"]);
    folder.write("repo/bench/source", "not committed").write("repo/untracked", "");
    let before = folder.files("repo");
    let gate = |old, new| ["--rev", old, "--rev", new, "--max-regression", "5%", "--format", "json"];
    let ran = run(&folder, &gate("HEAD^", "HEAD")).exits(1);
    let row = find(&ran.json()["rows"], json!({"regression": true})).clone();
    assert_eq!([&row["before"]["value"], &row["after"]["value"]], [101.125, 125.125]);
    assert_has(&ran.stderr, &["only what is committed", "Settled after"]);
    run(&folder, &gate("HEAD~2", "HEAD^")).exits(0);
    run(&folder, &gate("HEAD", "HEAD")).exits(0);
    // As inside a hook of git's.
    let mut hooked = command(&folder, &[&gate("HEAD~2", "HEAD^")[..], &MEASURE].concat());
    hooked.env("GIT_DIR", folder.path("repo/.git")).env("GIT_WORK_TREE", folder.path("repo"));
    Ran::of(hooked.env("GIT_INDEX_FILE", folder.path("repo/.git/index"))).exits(0);
    assert!(folder.files("repo") == before && !has_checkouts(&folder));
}

#[test]
fn ctrl_c_during_a_build_leaves_nothing_behind() {
    let (folder, _) = repository(&[Some(1.0), Some(2.0)]);
    let before = folder.files("");
    let arguments = ["--rev", "HEAD^..HEAD", "--setup", "echo building; sleep 30", "--show-output", "a=true"];
    let mut child = command(&folder, &arguments).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    let mut shown = BufReader::new(child.stderr.take().unwrap()).lines();
    assert_eq!(shown.next().unwrap().unwrap(), "building");
    kill_process(Pid::from_child(&child), Signal::INT).unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(130));
    assert!(folder.files("") == before && !has_checkouts(&folder));
}

#[test]
fn a_revision_that_is_unknown_or_does_not_build_is_an_error() {
    let (folder, _) = repository(&[Some(1.0), None]);
    let refusals: [(&[&str], &str); 5] = [
        (&["--rev", "HEAD^", "--rev", "HEAD"], "--setup failed for `HEAD`"),
        (&["--rev", "HEAD^..HEAD"], "fewer than two commits"),
        (&["--rev", "HEAD", "--rev", "nowhere"], "no commit `nowhere`"),
        (&["--rev", "HEAD..HEAD^"], "the older one first"),
        (&["--rev", "HEAD^..HEAD", "--rev", "HEAD"], "give one range"),
    ];
    for (arguments, message) in refusals {
        assert_has(&run(&folder, arguments).exits(2).stderr, &[message]);
    }
    assert_eq!(folder.files("tmp").len(), 1);
    let (folder, _) = repository(&[Some(1.0), Some(1.0), None]);
    assert_has(&run(&folder, &["--rev", "HEAD~2..", "--max-regression", "5%"]).exits(2).stderr, &["--setup failed"]);
}

#[test]
fn a_shallow_clone_is_checked_out_with_its_tags_and_submodules() {
    let ((part, _), (origin, _)) = (repository(&[Some(1.0)]), repository(&[Some(1.0), Some(2.0)]));
    git(&origin, &["submodule", "add", "--quiet", part.path("repo").to_str().unwrap(), "part"]);
    git(&origin, &["commit", "--quiet", "--message", "Add a part"]);
    git(&origin, &["tag", "--annotate", "v1", "--message", "One"]);
    let (folder, url) = (Folder::new(), format!("file://{}", origin.path("repo").display()));
    std::fs::create_dir(folder.write("tmp/.keep", "").path("repo")).unwrap();
    git(&folder, &["clone", "--quiet", "--depth", "2", "--recurse-submodules", &url, "."]);
    let needs = "test -f ../part/notes && test $(git describe) = v1 && git log";
    Ran::of(&mut command(&folder, &["--rev", "HEAD", "--setup", needs, "a=true", "--rounds", "1"])).exits(0);
    assert_has(&run(&folder, &["--rev", "HEAD~2"]).exits(2).stderr, &["the clone is shallow"]);
}

#[test]
fn a_range_names_the_commits_that_changed_the_speed_and_its_page_charts_them_in_order() {
    let times = [Some(100.125), Some(101.125), Some(120.125), Some(120.125), None, Some(90.125), Some(90.125)];
    let (folder, commits) = repository(&times);
    let ran = run(&folder, &["--rev", "HEAD~6..HEAD", "--rounds", "20", "-o", "../../range.jsonl"]).exits(0);
    let named = format!("the speed changed at {} and {}.", commits[2], commits[5]);
    assert_has(&ran.stdout, &[&named, &format!("may be that of {}", commits[4])]);
    assert_has(&ran.stderr, &[&format!("{} does not build", commits[4])]);
    folder.build("range.jsonl");
    assert_has(&folder.read("out/report.md"), &[&named, "goes from 100 ms to 90.1 ms"]);
    let chart = folder.read("out/charts/commits-runs.svg");
    let chart = roxmltree::Document::parse(&chart).unwrap();
    let x_of = |commit: &str| {
        let label = chart.descendants().find(|node| node.text().is_some_and(|text| text.trim() == commit));
        label.unwrap().attribute("x").unwrap().parse::<f64>().unwrap()
    };
    assert!(x_of(&commits[2]) < x_of(&commits[5]));
}
