//! `report diff` on real benchmarks.

#[path = "../../examples/diff_suites/suites.rs"]
mod suites;

use serde_json::{Value, json};
use suites::{Iterations, Suites};

use crate::shared;
use crate::support::{Folder, Ran, assert_close, assert_has, find};

#[test]
fn unchanged_suites_pass_and_a_planted_regression_is_caught() {
    let benchmarks = suites::read(shared("identical/jvm-forks.csv").as_ref()).unwrap();
    let suites = |iterations, forks_a_side| Suites { benchmarks: &benchmarks, iterations, forks_a_side, count: 60 };
    let ([passed, failed, _], [caught, _]) =
        (suites(Iterations::BatchMeans, 5).unchanged(), suites(Iterations::BatchMeans, 5).planted(1.25));
    assert!(passed >= 54 && failed <= 3 && caught >= 48, "five forks: {passed}, {failed} and {caught} of 60");
    for iterations in [Iterations::BatchMeans, Iterations::SingleTimes] {
        let ([_, failed, _], [caught, _]) = (suites(iterations, 1).unchanged(), suites(iterations, 1).planted(2.0));
        assert!(failed <= 4 && caught >= 51, "one fork: {failed} and {caught} of 60");
    }
}

fn gate(folder: &str, sides: [&str; 2], options: &[&str]) -> Ran {
    let [old, new] = sides.map(|side| shared(&format!("faults/gate/{folder}/{side}")));
    Folder::new().run(&[&["diff", &old, &new], options].concat())
}

/// Its JSON, once it has exited with this status.
fn judged(folder: &str, sides: [&str; 2], status: i32) -> Value {
    gate(folder, sides, &["--format", "json"]).exits(status).json()
}

#[test]
fn a_tenfold_regression_fails_however_it_was_recorded() {
    let regression = |folder: &str, sides| find(&judged(folder, sides, 1)["rows"], json!({"regression": true})).clone();
    assert_eq!(regression("diff-10x-passes/count1", ["old.txt", "new.txt"])["mode"], "A");
    assert_eq!(regression("diff-10x-passes/nine-runs", ["a", "b"])["mode"], "A");
    assert_eq!(regression("diff-10x-passes/tail", ["a", "b"])["stat"], "p95");
    assert_eq!(regression("diff-10x-passes/all-fail", ["a", "b"])["after"]["failed"], 3);
}

#[test]
fn work_that_is_missing_failed_or_unread_is_named_and_does_not_pass() {
    let rows = [
        ("all-failed-passes", ["base", "head"], "failed", "format and parse"),
        ("group-gone", ["old", "new"], "missing", "group=decode"),
        ("go-panic", ["old.txt", "new.txt"], "benchmark_failed", "Get"),
        ("diff-unread-file", ["a", "b"], "unread", "r2.csv.xz"),
        ("diff-hides-findings/go", ["old.txt", "new.txt"], "benchmark_failed", "A/size=2"),
        ("diff-hides-findings/hey", ["old.csv", "new.csv"], "records_missing", "far fewer"),
        ("diff-hides-findings/k6", ["direct.csv", "redirecting.csv"], "redirects_left_out", "redirecting.csv"),
        ("diff-drops-findings", ["old.json.gz", "new.json.gz"], "checks_failed", "16 of 16"),
        ("diff-drops-findings", ["old.json.gz", "new.json.gz"], "dropped_iterations", "24 of 40"),
    ];
    for (folder, sides, cause, named) in rows {
        let found = judged(folder, sides, 3);
        assert_has(find(&found["unjudged"], json!({"cause": cause}))["message"].as_str().unwrap(), &[named]);
        let codes = |of: &Value| Vec::from_iter(of["findings"].as_array().unwrap().iter().map(|it| it["code"].clone()));
        let built = Folder::new().build(&shared(&format!("faults/gate/{folder}/{}", sides[1])));
        assert!(codes(&built).iter().all(|code| codes(&found).contains(code)), "{folder}");
    }
}

#[test]
fn redirects_that_cannot_be_joined_make_neither_side_faster() {
    for sides in [["direct.csv", "redirecting.csv"], ["redirecting.csv", "direct.csv"]] {
        assert_eq!(judged("diff-hides-findings/k6", sides, 3)["rows"][0]["verdict"], "insufficient_data");
    }
}

#[test]
fn a_score_that_fell_fails_though_the_time_held() {
    let found = judged("eval-diff-time", ["old.json.gz", "new.json.gz"], 1);
    let row = find(&found["rows"], json!({"regression": true}));
    assert_eq!([&row["before"]["value"], &row["after"]["value"]], [0.9, 0.4]);
}

#[test]
fn runs_that_cannot_show_a_true_20_per_cent_say_so_in_the_first_line() {
    let printed = gate("gate-passes", ["13", "14"], &["--max-regression", "5%"]).exits(0).stdout;
    let size = printed
        .strip_prefix("Passed: A regression of up to ")
        .and_then(|rest| rest.split_once("% could have gone unseen"));
    assert!(size.is_some_and(|(size, _)| size.parse::<f64>().unwrap() >= 20.0), "{printed}");
}

#[test]
fn adding_a_benchmark_renames_no_other() {
    let found = judged("diff-new-benchmark", ["old.txt", "new.txt"], 1);
    for size in ["1", "2"] {
        find(&found["rows"], json!({"mode": "A", "labels": {"size": size}, "regression": true}));
    }
}

#[test]
fn hardware_crc_takes_79_per_cent_less_time_on_a_kilobyte() {
    let [old, new] = ["old", "new"].map(|side| shared(&format!("wild/go-bench/crc-{side}.txt")));
    let found = Folder::new().run(&["diff", &old, &new, "--format", "json"]).json();
    let is_meant = |row: &&Value| {
        let name = format!("{} {}", row["mode"], row["labels"]).replace("\":\"", "=");
        ["poly=IEEE", "size=1kB", "align=0"].iter().all(|part| name.contains(part))
    };
    let [row] = Vec::from_iter(found["rows"].as_array().unwrap().iter().filter(is_meant))[..] else {
        panic!("{found}")
    };
    assert_eq!(row["verdict"], "faster");
    assert_close(&row["relative"]["value"], 94.8 / 449.0 - 1.0, 1e-6);
}
