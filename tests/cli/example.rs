//! The example study in data/, and its committed report.

use std::path::Path;

use crate::support::*;

#[test]
fn the_committed_report_is_not_stale() {
    let folder = Folder::new();
    folder.build(&project("data"));
    let (fresh, committed) = (folder.files("out"), files_under(Path::new(&project("reports"))));
    let differing: Vec<&String> = fresh
        .iter()
        .chain(&committed)
        .filter(|file| !fresh.contains(file) || !committed.contains(file))
        .map(|(name, _)| name)
        .collect();
    assert!(differing.is_empty(), "run `cargo run -- build data`, which changes {differing:?}");
}

#[test]
fn every_output_says_that_it_is_simulated() {
    let (folder, data) = (Folder::new(), project("data"));
    // Without the configuration, so that the records' own flag must carry it.
    folder.write("empty.toml", "");
    let commands = [
        "build -o out",
        "compare verified a2a_only",
        "check --claim p50(verified,env=local)>1ms",
        "records --slowest 1",
    ];
    for command in commands {
        let args: Vec<&str> = command.split(' ').chain([&*data, "--config", "empty.toml"]).collect();
        assert_has(&folder.run(&args).exits(0).stdout.to_lowercase(), &["simulated data"]);
    }
    for (name, bytes) in folder.files("out").into_iter().filter(|(name, _)| name != ".report-files") {
        let label = if name.ends_with(".json") { "\"simulated\": true" } else { "Simulated data" };
        assert!(String::from_utf8_lossy(&bytes).contains(label), "{name}");
    }
}

#[test]
fn its_claims_have_their_expected_verdicts() {
    assert_has(&Folder::new().run(&["check", &project("data")]).exits(0).stdout, &["4 of 4"]);
}
