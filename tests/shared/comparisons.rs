//! The studies of `faults/comparisons`. Expected values are those of its README.

use serde_json::{Value, json};

use crate::shared;
use crate::support::*;

fn study(name: &str) -> String {
    shared(&format!("faults/comparisons/{name}"))
}

fn conclusion(a: &str, b: &str, name: &str, options: &[&str]) -> Value {
    let ran = Folder::new().run(&[&["compare", a, b, &study(name), "--json"], options].concat());
    ran.exits(0).json()["conclusions"][0].clone()
}

#[track_caller]
fn assert_supported(name: &str, claims: &[&str]) {
    for claim in claims {
        Folder::new().run(&["check", &study(name), "--claim", claim]).exits(0);
    }
}

fn ranks(name: &str) -> Vec<(String, u64)> {
    let summary = Folder::new().build(&study(name));
    let place = |it: &Value| (it["mode"].as_str().unwrap().to_owned(), it["rank"].as_u64().unwrap());
    summary["environments"][0]["rankings"][0]["places"].as_array().unwrap().iter().map(place).collect()
}

fn in_order(modes: &[&str]) -> Vec<(String, u64)> {
    modes.iter().map(|mode| (*mode).to_owned()).zip(1..).collect()
}

#[test]
fn a_failure_never_lowers_a_p95() {
    let said = Folder::new().run(&["build", &study("p95-average")]).exits(0).stdout;
    assert_has(&said, &["438 ms", "failed (in 1 of 3 runs)"]);
}

#[test]
fn a_difference_is_of_all_the_runs() {
    assert_supported("first-pair-of-runs", &["p95(a, run=all) = 127 ms", "p95(a, run=all) - p95(b) = -89 ms"]);
}

#[test]
fn a_mode_ranks_below_those_that_beat_it() {
    let ranks = ranks("rank-chain");
    assert!(ranks[0] == ("tool0".to_owned(), 1) && ranks[7].0 == "tool7" && ranks[7].1 > 3, "{ranks:?}");
    assert_eq!(self::ranks("rank-with-failures"), in_order(&["a", "b", "c", "broken"]));
}

#[test]
fn a_suite_is_judged_case_by_case() {
    let ratios = ["ratio(gzip, zstd) = 2.7", "ratio(bzip2, zstd) = 4.7", "ratio(zstd, bzip2) < 1"];
    assert_supported("suite-tie", &ratios);
    assert_supported("suite-tie", &["wins(zstd, gzip).k = 12", "wins(zstd, bzip2).k = 12", "wins(zstd, gzip).n = 13"]);
    assert_eq!(ranks("suite-tie"), in_order(&["lz4", "zstd", "gzip", "bzip2"]));
    assert_supported("total-rounds", &["suite_total(zstd, measure=output_bytes) = 2451344"]);
}

#[test]
fn the_order_of_scores_changes_nothing() {
    let [old, new] = ["old", "new"].map(|side| study(&format!("sorted-cases/{side}.csv")));
    assert_has(&Folder::new().run(&["diff", &old, &new]).exits(1).stdout, &["89.7%", "67.3%", "regression"]);
    let [ours, theirs] = ["scores", "reordered"].map(|file| {
        conclusion("Adler", "Bär", &format!("mean-interval/{file}.csv"), &[])["comparison"]["difference"].clone()
    });
    for (end, expected) in [("lo", -0.045), ("hi", 0.086)] {
        assert_close(&ours[end], expected, 0.001);
        assert_close(&theirs[end], ours[end].as_f64().unwrap(), 1e-9);
    }
}

#[test]
fn a_tied_case_is_no_loss() {
    let found = &conclusion("a", "b", "tied-case", &["--measure", "correct"])["comparison"];
    assert_eq!([&found["winner"], &found["like_for_like"]["won"]], [&json!("a"), &json!({"a": 8, "b": 0})]);
}

#[test]
fn a_clear_gap_is_found_in_a_few_records_however_they_are_filed() {
    for (a, b, name) in [
        ("heron", "stork", "small-n-clear-gap"),
        ("a", "b", "split-in-two"),
        ("aa", "bb", "one-more-record/24.csv"),
        ("aa", "bb", "one-more-record/25.csv"),
        ("a", "b", "outcome-label/without.csv"),
    ] {
        assert_eq!(conclusion(a, b, name, &[])["verdict"], "faster", "{name}");
    }
}

#[test]
fn a_label_that_may_be_a_result_is_named_with_the_pooled_gap() {
    let said = conclusion("a", "b", "outcome-label/with.csv", &[]);
    assert_has(said["sentence"].as_str().unwrap(), &["131 ms against 878 ms", "--pool within_slo"]);
    assert_eq!(conclusion("a", "b", "outcome-label/with.csv", &["--pool", "within_slo"])["verdict"], "faster");
}

#[test]
fn a_rounded_copy_is_no_run() {
    assert_eq!(Folder::new().build(&study("rounded-copy"))["runs"].as_array().unwrap().len(), 2);
    assert_eq!(conclusion("a", "b", "rounded-copy", &[])["verdict"], "inconclusive");
}

#[test]
fn advice_asks_for_what_is_short() {
    let [ours, theirs] = ["suite", "260"].map(|file| {
        let name = format!("more-records/{file}.jsonl");
        conclusion("zstd", "gzip", &name, &["--measure", "output_bytes"])["needed"].clone()
    });
    assert_eq!([&ours["short"], &ours["count"]], [&json!("cases"), &theirs["count"]]);
    for measure in ["elapsed_ms", "ttft_ms", "correct"] {
        let needed = &conclusion("aa", "bb", "plan-message", &["--measure", measure])["needed"];
        assert!(needed.is_null() || needed["records"].as_u64() > Some(13), "{measure}: {needed}");
    }
}
