//! pass@k, pass^k, the cost of a right answer, the frontier and cold starts.

use serde_json::{Value, json};

use crate::support::*;

/// 40 cases, tried 4 times, with one file for each try. A mode is right in `right(case)` of them.
fn evals() -> Folder {
    type Right = fn(usize) -> usize;
    let modes: [(&str, Right, f64); 3] =
        [("sure", |_| 4, 0.04), ("thrifty", |it| it % 5, 0.01), ("poor", |it| it % 2, 0.03)];
    let folder = Folder::new();
    for attempt in 0..4 {
        let record = |case: usize, (mode, right, cost): (&str, Right, f64)| json!({"mode": mode, "case": format!("c{case}"), "correct": (attempt + case / 10) % 4 < right(case), "cost_usd": cost, "run": format!("try{attempt}")});
        folder.write_lines(
            &format!("in/try{attempt}.jsonl"),
            (0..40).flat_map(|case| modes.map(|mode| record(case, mode))),
        );
    }
    folder
}

#[test]
fn tries_in_several_runs_give_pass_at_k_and_the_frontier_unasked() {
    let folder = evals();
    let environment = folder.build("in")["environments"][0].clone();
    let thrifty = find(&environment["evals"]["modes"], json!({"mode": "thrifty"}));
    assert_eq!([&environment["evals"]["k"], &thrifty["cases"]], [4, 40]);
    // A fifth of its cases each are right 0, 1, 2, 3 and 4 times.
    for (key, expected) in [("pass_any", 0.8), ("pass_all", 0.2), ("cost_per_right", 0.02)] {
        assert_close(&thrifty[key]["value"], expected, 1e-9);
    }
    // Clopper and Pearson's interval of 8 in 40.
    assert_close(&thrifty["pass_all"]["lo"], 0.0905, 1e-4);
    let frontier = &environment["frontiers"][0];
    assert_eq!(frontier["modes"], json!(["thrifty", "sure"]));
    assert_eq!(frontier["behind"], json!([{"mode": "poor", "beaten_by": ["thrifty"]}]));
    assert_has(&folder.read("out/report.md"), &["Cost of a right answer", "beaten in both: poor (by thrifty)"]);
}

#[test]
fn compare_takes_pass_at_k_and_a_quotient() {
    let compare = |options: &[&str]| evals().run(&[&["compare", "sure", "thrifty", "in"], options].concat());
    assert_has(&compare(&["--stat", "pass^4"]).exits(0).stdout, &["sure has a higher pass^4", "100% against 20%"]);
    let per = compare(&["--measure", "cost_usd", "--per", "correct"]).exits(0).stdout;
    assert_has(&per, &["sure has a higher cost of a right answer", "$0.04"]);
    assert_has(&compare(&["--stat", "pass^9"]).exits(0).stdout, &["neither has a pass^9"]);
    assert_has(&compare(&["--stat", "pass@0"]).exits(2).stderr, &["such as pass@4"]);
    assert_has(&compare(&["--stat", "pass@2", "--measure", "cost_usd"]).exits(2).stderr, &["always 0 or 1"]);
}

fn cold_starts(time: fn(usize) -> f64, second: fn(usize) -> usize) -> Vec<String> {
    let record = |place| {
        let started_at = 1_800_000_000 + second(place);
        json!({"mode": "api", "started_at": started_at, "elapsed_ms": time(place) + (place % 7) as f64, "success": true})
    };
    let summary: Value = Folder::new().write_lines("in/run.jsonl", (0..60).map(record)).build("in");
    assert_eq!(cell(&summary, "api", "normal")["latency"]["n"], 60);
    findings(&summary, "cold_start")
}

#[test]
fn slow_first_records_are_cold_starts_and_slow_later_ones_are_not() {
    let with_pause = |place: usize| place + 600 * (place / 30);
    let found = cold_starts(|place| if [0, 1, 30].contains(&place) { 900.0 } else { 100.0 }, with_pause);
    assert_has(&found[0], &["2 records at its start and 1 record after a pause", "901 ms", "103 ms"]);
    assert!(cold_starts(|place| if [5, 31].contains(&place) { 900.0 } else { 100.0 }, with_pause).is_empty());
    assert!(cold_starts(|place| if place % 3 == 0 { 900.0 } else { 100.0 }, |place| place).is_empty());
}

#[test]
fn a_mode_that_fails_the_dear_cases_is_not_plainly_the_cheaper() {
    let both = |n: usize| {
        let (case, cost) = (n % 20, f64::from(1 + n as u32 % 20).powi(2) / 1e3);
        let own = if case < 10 { format!(",true,{}", 1.3 * cost) } else { "timeout,,".to_owned() };
        [format!("a,q{case},5,,true,{cost}"), format!("b,q{case},5,{own}")]
    };
    let folder = crate::compare::table("mode,case,elapsed_ms,error,correct,cost_usd", (0..60).flat_map(both));
    let said = folder.run(&["compare", "b", "a", "in", "--measure", "cost_usd", "--per", "correct"]).stdout;
    assert_has(said.lines().last().unwrap(), &["Of the answers alone", "the failures make the difference"]);
}

#[test]
fn more_tries_at_the_hard_cases_do_not_make_right_answers_dearer() {
    // Both are right in every try at an even case and in a quarter of those at an odd one. `keen` is 2% cheaper.
    let record = |mode: &str, case: usize, attempt: usize, cost: f64| json!({"mode": mode, "case": format!("c{case}"), "correct": case.is_multiple_of(2) || attempt.is_multiple_of(4), "cost_usd": cost});
    let verdict = |tries_at_odd: usize, cost: f64| {
        let tries = |case: usize| if case.is_multiple_of(2) { 8 } else { tries_at_odd };
        let keen = (0..60).flat_map(|case| (0..tries(case)).map(move |attempt| record("keen", case, attempt, cost)));
        let plain = (0..60).flat_map(|case| (0..8).map(move |attempt| record("plain", case, attempt, 0.05)));
        let folder = Folder::new();
        folder.write_lines("in/all.jsonl", keen.chain(plain));
        let asked = ["compare", "keen", "plain", "in", "--measure", "cost_usd", "--per", "correct", "--json"];
        folder.run(&asked).exits(0).json()["runs"][0]["comparisons"][0]["verdict"].clone()
    };
    assert_eq!(verdict(8, 0.049), "lower");
    assert_eq!(verdict(12, 0.049), "inconclusive");
    assert_eq!(verdict(12, 0.1), "higher");
}

/// Up to four tries at a case, which stop at the right one. They count from 0.
fn tries_at(case: usize, right: usize) -> impl Iterator<Item = serde_json::Value> {
    (0..=right.min(3)).map(move |it| json!({"mode": "a", "case": format!("c{case}"), "correct": it == right}))
}

#[test]
fn tries_that_stop_at_a_right_answer_count_the_cases_solved_by_then() {
    // A fifth of the cases each are solved at the first, second, third and fourth try, and the rest never.
    let folder = Folder::new();
    folder.write_lines("in/all.jsonl", (0..50).flat_map(|case| tries_at(case, case % 5)));
    for claim in ["pass@1(a) = 20%", "pass@2(a) = 40%", "pass@4(a) = 80%"] {
        folder.run(&["check", "in", "--claim", claim]).exits(0);
    }
    let screen = folder.run(&["build", "in"]).exits(0).stdout;
    assert!(!screen.contains("pass^") && screen.contains("stopped_when_right"), "{screen}");
    // No case had a fifth try, and the solved ones alone would give 100%.
    folder.run(&["check", "in", "--claim", "pass@5(a) > 50%"]).exits(3);
    // One unsolved case that was tried again changes nothing.
    folder.write_lines("odd/all.jsonl", (0..50).flat_map(|case| tries_at(case, case % 5)).chain(tries_at(4, 4)));
    folder.run(&["check", "odd", "--claim", "pass@2(a) = 40%"]).exits(0);
    // A second run solves each case a try later, or not at all.
    folder.write_lines("in/later.jsonl", (0..50).flat_map(|case| tries_at(case, case % 5 + 1)));
    for claim in ["pass@1(a) = 10%", "pass@2(a) = 30%", "pass@4(a) = 70%"] {
        folder.run(&["check", "in", "--claim", claim]).exits(0);
    }
}

#[test]
fn a_file_for_each_attempt_gives_the_share_right_of_the_first() {
    let folder = Folder::new();
    for attempt in 0..4 {
        let tries = (0..50).filter_map(|case| tries_at(case, case % 5).nth(attempt));
        folder.write_lines(&format!("in/attempt{attempt}.jsonl"), tries);
    }
    // All the tries together would give 40 of 140.
    for claim in ["mean(a, measure=correct, run=all) = 20%", "pass@1(a) = 20%", "pass@4(a) = 80%"] {
        folder.run(&["check", "in", "--claim", claim]).exits(0);
    }
    assert_has(&folder.run(&["build", "in"]).exits(0).stdout, &["stopped_when_right"]);
    // The first attempt lies in shards, each smaller than the second, and one solved case was run again.
    for (name, attempt, cases) in [("a", 0, 0..25), ("b", 0, 25..50), ("c", 1, 0..50), ("d", 2, 0..50), ("e", 3, 0..50)]
    {
        let tries = cases.filter_map(|case| tries_at(case, case % 5).nth(attempt));
        folder.write_lines(&format!("odd/{name}.jsonl"), tries.chain(tries_at(0, 0).filter(|_| attempt == 2)));
    }
    // All the later tries lie in a second file.
    folder.write_lines("two/first.jsonl", (0..50).flat_map(|case| tries_at(case, case % 5).take(1)));
    folder.write_lines("two/again.jsonl", (0..50).flat_map(|case| tries_at(case, case % 5).skip(1)));
    for claim in ["pass@1(a) = 20%", "pass@3(a) = 60%"] {
        folder.run(&["check", "odd", "--claim", claim]).exits(0);
        folder.run(&["check", "two", "--claim", claim]).exits(0);
    }
}

#[test]
fn a_second_run_of_the_hard_cases_is_no_retry_of_the_wrong_ones() {
    let record = |mode: &str, case: usize, is_right: bool| json!({"mode": mode, "case": format!("c{case}"), "correct": is_right});
    let full = (0..500).flat_map(|case| ["a", "b"].map(|mode| record(mode, case, case >= 150 || case % 10 == 0)));
    let folder = Folder::new();
    folder.write_lines("in/full.jsonl", full);
    folder.write_lines("in/hard.jsonl", (0..150).map(|case| record("a", case, case % 10 == 1)));
    let screen = folder.run(&["compare", "a", "b", "in"]).stdout;
    assert!(screen.contains("cannot tell") && !screen.contains("first try"), "{screen}");
}

#[test]
fn a_mode_that_retries_until_it_is_right_is_judged_by_its_first_tries() {
    let retries = (0..100).flat_map(|case| tries_at(case, case % 5));
    let once = (0..100).map(|case| json!({"mode": "b", "case": format!("c{case}"), "correct": case % 5 == 0}));
    let folder = Folder::new();
    folder.write_lines("in/all.jsonl", retries.chain(once));
    assert_has(&folder.run(&["compare", "a", "b", "in"]).stdout, &["cannot tell", "20% for both"]);
    // 80 of its 280 tries were right.
    folder.run(&["check", "in", "--claim", "total(a, measure=correct) = 80"]).exits(0);
    // An author may have worked out either.
    for share in ["20.0%", "28.6%"] {
        folder.write("post.md", format!("| mode | accuracy |\n|---|---|\n| a | {share} |\n| b | 20.0% |\n"));
        assert_has(&folder.run(&["audit", "post.md", "in"]).exits(0).stdout, &["2 reproduced"]);
    }
}
