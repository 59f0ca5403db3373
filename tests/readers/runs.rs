//! Which run, environment and phase a record belongs to.

use report::study::{Environment, Phase};
use serde_json::json;

use crate::reading::*;
use crate::support::{Folder, assert_has, record, with};

/// A harness file that its one time tells from the others.
fn timed(time: u32) -> String {
    lines([record("a", "c", time.into())])
}

#[test]
fn a_run_is_named_by_as_much_of_its_path_as_tells_it_apart() {
    let files = [("x/day.jsonl", 1), ("y/day.jsonl", 2), ("y/night.jsonl", 3), ("z.json", 4), ("z.jsonl", 5)];
    assert_eq!(
        run_names(&study(&files.map(|(name, time)| (name, timed(time))))),
        ["night", "x/day", "y/day", "z.json", "z.jsonl"]
    );
}

#[test]
fn files_without_a_mode_are_the_modes_of_their_folder() {
    let study = study(&[("race/hare.csv", "latency_ms\n1\n"), ("race/tortoise.csv", "latency_ms\n9\n")]);
    assert_eq!((run_names(&study), modes(&study)), (vec!["race"], vec!["hare", "tortoise"]));
}

#[test]
fn a_glob_merges_its_files_and_configured_runs_come_first() {
    let config = "[[run]]\nfile = 'w/*.jsonl'\nname = 'week'\n[[run]]\nfile = 'part-*.jsonl'\n";
    let files = [("a.jsonl", 1), ("part-1.jsonl", 2), ("part-2.jsonl", 3), ("w/1.jsonl", 4), ("w/2.jsonl", 5)];
    let study =
        study(&[&files.map(|(name, time)| (name, timed(time)))[..], &[("report.toml", config.to_owned())]].concat());
    assert_eq!(run_names(&study), ["week", "part", "a"]);
    assert_eq!(study.runs.iter().map(|run| run.records()).collect::<Vec<_>>(), [2, 2, 1]);
}

#[test]
fn a_run_that_matches_no_file_is_pointed_at() {
    let message = refusal(&[("monday.jsonl", &*timed(1)), ("report.toml", "\n[[run]]\nfile = 'mondy.jsonl'")]);
    assert_has(&message, &["report.toml:3:", "`mondy.jsonl`", "`monday.jsonl`"]);
}

#[test]
fn the_first_that_speaks_decides_the_environment() {
    use Environment::*;
    let says_local = lines([with(record("a", "c", 1.0), json!({"environment": "local"}))]);
    let config = "[[run]]\nfile = 'hosted/r.jsonl'\nenvironment = 'hosted'";
    for (files, environment) in [
        (vec![("hosted/r.jsonl", &*says_local), ("report.toml", config)], Hosted),
        (vec![("hosted/r.jsonl", &*says_local)], Local),
        (vec![("hosted/r.jsonl", &*timed(1))], Hosted),
        (vec![("r.jsonl", &*timed(1))], Local),
        (vec![("r.csv", "elapsed_ms\n1\n")], Unlabelled),
    ] {
        assert_eq!(study(&files).environments(), [environment], "{files:?}");
    }
}

#[test]
fn a_folder_above_the_given_path_says_nothing() {
    let folder = Folder::new();
    folder.write("hosted/day/r.jsonl", timed(1));
    assert_eq!(load(&folder, "hosted/day").unwrap().environments(), [Environment::Local]);
    assert_eq!(load(&folder, "hosted").unwrap().environments(), [Environment::Hosted]);
}

#[test]
fn environments_and_phases_are_never_pooled() {
    let by_place = study(&[("r.csv", "mode,environment,elapsed_ms\na,hosted,1\na,local,2\n")]);
    assert_eq!(run_names(&by_place), ["r-hosted", "r-local"]);
    let phased = ("r.csv", "mode,phase,elapsed_ms\na,cold,1\na,warm,2\n");
    assert_eq!(run_names(&study(&[phased])), ["r-cold", "r-warm"]);
    let configured = study(&[phased, ("report.toml", "[[run]]\nfile = 'r.csv'\nphase = 'warm'")]);
    assert_eq!(configured.runs.iter().map(|run| run.phase).collect::<Vec<_>>(), [Some(Phase::Warm)]);
}

#[test]
fn a_run_that_was_saved_twice_counts_once() {
    let run = || timed(1) + &timed(2);
    let export = exported(&study(&[("r.jsonl", run())]), FORMATS[1]);
    for copy in [("r (1).jsonl", run().replace('\n', "\r\n").into()), ("e.csv", export)] {
        let study = study(&[("r.jsonl", run().into_bytes()), copy.clone()]);
        assert_eq!((run_names(&study), skipped(&study)), (vec!["r"], vec![(copy.0, None)]));
    }
}

#[test]
fn an_export_beside_the_files_of_its_run_is_a_copy() {
    let mut files = vec![("hare.csv", b"latency_ms\n1\n".to_vec()), ("tortoise.csv", b"latency_ms\n9\n".to_vec())];
    files.push(("all.jsonl", exported(&study(&files), FORMATS[0])));
    let study = study(&files);
    assert_eq!((run_names(&study), skipped(&study)), (vec!["study"], vec![("all.jsonl", None)]));
}
