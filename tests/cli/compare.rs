//! `report compare`.

use crate::support::*;
use crate::{built, ramp, three_modes};

#[test]
fn it_ends_with_a_sentence_that_has_effect_interval_n_and_scope() {
    let screen = three_modes().run(&["compare", "fast", "slow", "in"]).exits(0).stdout;
    // 110.5 against 1,100.5 ms.
    let parts =
        ["normal cases of the local run run (21 pairs)", "fast is faster than slow", "-0.99 s (-90%, 95% interval -"];
    assert_has(screen.lines().last().unwrap(), &parts);
    assert_has(&screen, &["21 of 21", "insufficient data (needs 72)", "There is one run", "That is rough"]);
    assert!(screen.lines().count() <= 24);
}

#[test]
fn the_reverse_comparison_is_its_mirror() {
    let folder = three_modes();
    let p50 = |a, b| folder.run(&["compare", a, b, "in", "--json"]).json()["runs"][0]["comparisons"][0].clone();
    let (forward, back) = (p50("fast", "slow"), p50("slow", "fast"));
    assert_eq!([&forward["verdict"], &back["verdict"]], ["faster", "slower"]);
    assert_eq!(forward["difference"]["lo"].as_f64(), back["difference"]["hi"].as_f64().map(|hi| -hi));
}

#[test]
fn half_the_effect_takes_four_times_the_pairs() {
    let folder = three_modes();
    let needed = |effect| {
        folder.run(&["compare", "slow", "twin", "in", "--json", "--effect", effect]).json()["runs"][0]["needed"]["records"].as_f64().unwrap()
    };
    assert!((needed("1%") / needed("2%") - 4.0).abs() < 0.01);
    assert_has(&folder.run(&["compare", "slow", "twin", "in", "--effect", "0.05"]).exits(2).stderr, &["such as 5%"]);
}

#[test]
fn runs_that_disagree_earn_no_common_verdict() {
    let folder = three_modes();
    folder.write_lines("in/other.jsonl", [records("fast", [900.5; 10]), records("slow", [5.5; 10])].concat());
    assert_has(
        &folder.run(&["compare", "fast", "slow", "in"]).stdout,
        &["does not repeat", "faster in 1 run and slower in 1 run", "changes sign"],
    );
    assert_has(&folder.run(&["compare", "fast", "slow", "in", "--run", "other"]).stdout, &["fast is slower than slow"]);
}

#[test]
fn modes_that_cannot_be_compared_are_refused() {
    let folder = three_modes();
    folder.write_lines("in/other.jsonl", records("alone", [1.5]));
    for (a, b, words) in
        [("fats", "slow", "`fast`"), ("fast", "fast", "two different"), ("fast", "alone", "no run has both")]
    {
        assert_has(&folder.run(&["compare", a, b, "in"]).exits(2).stderr, &[words]);
    }
}

fn sentence(folder: &Folder) -> String {
    folder.run(&["compare", "a", "b", "in"]).exits(0).stdout.lines().last().unwrap().to_owned()
}

#[test]
fn a_run_too_small_to_judge_is_no_failure_to_repeat() {
    let (folder, _) = built([records("a", ramp(10.5, 1.0, 20)), records("b", ramp(90.5, 1.0, 20))].concat());
    folder.write_lines("in/tiny.jsonl", [record("a", "c", 1.5), record("b", "c", 2.5)]);
    assert_has(&sentence(&folder), &["run run (20 pairs), a is faster than b", "No verdict can rest on tiny."]);
}

#[test]
fn the_sentence_owns_up_to_failures_unshared_cases_and_a_tail_that_goes_the_other_way() {
    let quick = || records("a", ramp(10.5, 0.25, 80));
    let with_b = |a: Vec<serde_json::Value>| sentence(&built([a, records("b", ramp(90.5, 0.25, 100))].concat()).0);
    let last_fifth = |time| records("a", [time; 100]).split_off(80);
    assert_has(&with_b([quick(), last_fifth(900.5)].concat()), &["a is faster than b", "At the p95, a is slower."]);
    let failing = last_fifth(0.5).into_iter().map(|record| failed(record, "mcp")).collect();
    assert_has(&with_b([quick(), failing].concat()), &["no full answer in 20 of 100 records of a"]);
    assert_has(&with_b(quick()), &["the cases that both have, which leaves out 20 records"]);
    assert_has(&with_b(vec![record("a", "elsewhere", 1.5)]), &["a and b share no case"]);
}
