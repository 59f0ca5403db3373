//! `report compare`.

use crate::support::*;
use crate::{built, ramp, three_modes};

/// A table in `in/`, from its header and rows.
pub fn table(header: &str, rows: impl IntoIterator<Item = String>) -> Folder {
    let folder = Folder::new();
    folder.write("in/t.csv", [header.to_owned()].into_iter().chain(rows).collect::<Vec<_>>().join("\n"));
    folder
}

/// A small wobble without a trend, from 0 to 1.
pub fn wobble(place: usize) -> f64 {
    (place * 7 % 11) as f64 / 10.0
}

fn screen(folder: &Folder, options: &[&str]) -> String {
    folder.run(&[&["compare", "a", "b", "in"], options].concat()).exits(0).stdout
}

fn sentence(folder: &Folder, options: &[&str]) -> String {
    screen(folder, options).lines().last().unwrap().to_owned()
}

/// 33 rounds in a fixed order. `a` takes 100 to 101 ms, and `b` takes `factor` times that.
fn in_turns(factor: f64) -> Folder {
    let round = |n| [format!("a,{}", 100.0 + wobble(n)), format!("b,{}", factor * (100.0 + wobble(n + 3)))];
    table("mode,elapsed_ms", (0..33).flat_map(round))
}

#[test]
fn it_ends_with_two_sentences_that_have_effect_interval_n_and_how_it_was_measured() {
    let said = sentence(&in_turns(4.0), &[]);
    // The medians are 100.5 and 402 ms.
    assert_has(&said, &["a is faster than b", "against 402 ms", "75", "less (95% interval ", "33 records each"]);
    assert_has(&said, &["fixed order, b always straight after a", "order as in the file", "whether any failed"]);
    assert_eq!(said.matches(". ").count(), 1, "{said}");
}

#[test]
fn a_settled_result_asks_for_no_more_records_and_a_near_tie_says_what_it_rules_out() {
    assert!(!screen(&in_turns(4.0), &[]).contains("To settle it"));
    let round =
        |n: usize| [n % 2, 1 - n % 2].map(|side| format!("{},{}", ["a", "b"][side], 100.0 + wobble(n + 3 * side)));
    let shuffled = table("mode,elapsed_ms", (0..33).flat_map(round));
    let tied = screen(&shuffled, &[]);
    assert_has(
        tied.lines().last().unwrap(),
        &["cannot tell whether a or b is faster", "are within ", "% of each other"],
    );
    assert!(!tied.contains("To settle it"), "a gap of 5% is ruled out already");
    assert_has(&screen(&shuffled, &["--effect", "0.15%"]), &["To settle it"]);
}

#[test]
fn where_the_measuring_stops_a_verdict_it_names_a_better_way() {
    let sitting = |mode, day, time: f64| {
        (0..22).map(move |n| format!("{mode},{},2026-03-0{day}T09:00:{n:02}Z", time + wobble(n)))
    };
    let folder = table("mode,elapsed_ms,started_at", sitting("a", 2, 100.0).chain(sitting("b", 4, 107.0)));
    let said = screen(&folder, &[]);
    assert_has(&said, &["cannot tell", "separate sittings, b 2 days after a", "shuffled turns, or 3 runs of each"]);
    assert_has(&said, &["To settle it: Take about 22 records of each, in shuffled turns."]);
}

#[test]
fn the_sentence_counts_the_distinct_cases() {
    let of_cases = |cases: usize| {
        let round =
            |n| [("a", 10.0), ("b", 20.0)].map(|(mode, time)| format!("{mode},q{},{}", n % cases, time + wobble(n)));
        sentence(&table("mode,case,elapsed_ms", (0..30).flat_map(round)), &[])
    };
    assert_has(&of_cases(1), &["30 records each, all of one case"]);
    assert_has(&of_cases(3), &["30 records each, 3 distinct cases"]);
}

#[test]
fn any_measure_is_compared_in_its_own_unit_and_direction() {
    let round = |n| {
        [
            format!("a,{},{},1", 10.0 + wobble(n), 50.0 + wobble(n)),
            format!("b,{},{},{}", 20.0 + wobble(n), 200.0 + wobble(n), n % 2),
        ]
    };
    let folder = table("mode,elapsed_ms,tokens_per_s,correct", (0..44).flat_map(round));
    assert_has(
        &sentence(&folder, &["--measure", "tokens_per_s"]),
        &["a is slower than b in tokens a second", "the median is 50.5 against 20"],
    );
    assert_has(
        &sentence(&folder, &["--measure", "correct"]),
        &["a is right more often than b", "100% against 50%", "+50 points"],
    );
    assert_has(&folder.run(&["compare", "a", "b", "in", "--measure", "corect"]).exits(2).stderr, &["`correct`"]);
}

#[test]
fn a_verdict_that_turns_with_a_label_says_what_it_depends_on_and_a_filter_is_said() {
    let times = [("a", 1, 1.0), ("b", 1, 3.0), ("a", 9, 900.0), ("b", 9, 90.0)];
    let round = |n| times.map(|(mode, size, time)| format!("{mode},{size},{}", time * (1.0 + wobble(n) / 50.0)));
    let folder = table("mode,size,elapsed_ms", (0..22).flat_map(round));
    assert_has(
        &sentence(&folder, &[]),
        &["depends on size", "a wins where size is 1", "b wins where size is 9", "factor of 10"],
    );
    assert_has(&sentence(&folder, &["--where", "size=9"]), &["Where size=9, a is slower than b"]);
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
    let round = |n| {
        [format!("a,{}", 100.0 + 40.0 * wobble(n) + n as f64 / 997.0), format!("b,{}", 100.0 + 40.0 * wobble(3 * n))]
    };
    let folder = table("mode,elapsed_ms", (0..33).flat_map(round));
    let needed = |effect| {
        let json = folder.run(&["compare", "a", "b", "in", "--json", "--effect", effect]).json();
        json["runs"][0]["needed"]["records"].as_f64().unwrap()
    };
    assert!((needed("1%") / needed("2%") - (1.02_f64.ln() / 1.01_f64.ln()).powi(2)).abs() < 0.02);
    assert_has(&folder.run(&["compare", "a", "b", "in", "--effect", "0.05"]).exits(2).stderr, &["such as 5%"]);
}

#[test]
fn runs_that_disagree_earn_no_common_verdict_and_each_stands_beside_the_joint_estimate() {
    let folder = three_modes();
    folder.write_lines("in/other.jsonl", [records("fast", [900.5; 10]), records("slow", [5.5; 10])].concat());
    let said = folder.run(&["compare", "fast", "slow", "in"]).stdout;
    assert_has(&said, &["the runs disagree, as fast wins 1 of the 2 and slow wins 1", "changes sides"]);
    // 900.5 - 5.5, 110.5 - 1,100.5, and their mean.
    for (name, difference) in [("other ", "+0.90 s"), ("run ", "-0.99 s"), ("all runs ", "-0.05 s")] {
        assert_has(said.lines().find(|line| line.starts_with(name)).unwrap(), &[difference]);
    }
    assert_has(&folder.run(&["compare", "fast", "slow", "in", "--run", "other"]).stdout, &["fast is slower than slow"]);
}

#[test]
fn modes_are_compared_across_runs_but_never_across_environments() {
    let folder = three_modes();
    folder.write_lines("in/other.jsonl", records("alone", ramp(9000.5, 1.0, 21)));
    folder.write_lines("in/hosted/far.jsonl", records("away", [1.5]));
    let said = folder.run(&["compare", "fast", "alone", "in"]).exits(0).stdout;
    assert_has(&said, &["fast is faster than alone", "separate sittings"]);
    for (a, b, words) in
        [("fats", "slow", "`fast`"), ("fast", "fast", "two different"), ("fast", "away", "no environment has both")]
    {
        assert_has(&folder.run(&["compare", a, b, "in"]).exits(2).stderr, &[words]);
    }
}

#[test]
fn a_run_too_small_to_judge_is_no_failure_to_repeat() {
    let (folder, _) = built([records("a", ramp(10.5, 0.1, 20)), records("b", ramp(90.5, 0.1, 20))].concat());
    folder.write_lines("in/tiny.jsonl", [record("a", "c", 1.5), record("b", "c", 2.5)]);
    assert_has(&sentence(&folder, &[]), &["a is faster than b", "20 cases, in the local run run, not counting tiny"]);
}

#[test]
fn the_sentence_owns_up_to_failures_unshared_cases_and_a_tail_that_goes_the_other_way() {
    let mode = |name, time: fn(usize) -> f64| records(name, (0..100).map(|n| time(n) + wobble(n)));
    let with_b = |a: Vec<serde_json::Value>| sentence(&built([a, mode("b", |_| 90.0)].concat()).0, &[]);
    let with_a_tail = mode("a", |n| if n % 5 == 0 { 900.0 } else { 10.0 });
    assert_has(&with_b(with_a_tail), &["a is faster than b", "at the p95 a is slower."]);
    let failing =
        mode("a", |_| 10.0).into_iter().enumerate().map(|(n, it)| if n % 5 == 0 { failed(it, "mcp") } else { it });
    assert_has(&with_b(failing.collect()), &["100 cases", "20 records of a failed, counted as slowest"]);
    assert_has(&with_b(mode("a", |_| 10.0).split_off(20)), &["leaving out 20 records of cases that one lacks"]);
    assert_has(&with_b(vec![record("a", "elsewhere", 1.5)]), &["they did no work in common"]);
}

#[test]
fn repeats_that_all_agree_say_no_more_than_one_try_a_case() {
    let interval = |tries: usize, slips: usize| {
        let both =
            |n: usize| ["a", "b"].map(|mode| format!("{mode},q{},{}", n % 10, usize::from(n % 10 < 8 && n >= slips)));
        let said = sentence(&table("mode,case,correct", (0..10 * tries).flat_map(both)), &[]);
        said.split(['(', ')']).nth(1).unwrap().to_owned()
    };
    // Student's 2.262 for 10 cases, times the root of 2 over 10.
    assert_eq!([interval(1, 0), interval(50, 0)], ["95% interval -32 to +32"; 2]);
    // Nine tenths of that, where the repeats of one case differ.
    assert_eq!(interval(50, 1), "95% interval -29 to +29");
}

#[test]
fn a_mean_over_sizes_that_one_mode_lacks_supports_neither_order() {
    let cells = [("a", 1), ("a", 10), ("a", 100), ("a", 1000), ("b", 1), ("b", 10)];
    let row = |n: usize, (mode, size): (&str, u32)| {
        format!("{mode},{size},{}", f64::from(size) * (if mode == "a" { 1.0 } else { 4.0 } + wobble(n) / 50.0))
    };
    let folder = table("mode,size,elapsed_ms", (0..12).flat_map(|n| cells.map(|cell| row(n, cell))));
    for (claim, status) in [("mean(a) < mean(b)", 3), ("mean(a) > mean(b)", 3), ("ratio(a, b) < 1", 0)] {
        folder.run(&["check", "in", "--claim", claim]).exits(status);
    }
}

#[test]
fn a_mode_that_waited_for_another_has_no_throughput() {
    let throughput = |blocks: [&str; 4]| {
        let row = |n: usize| format!("{},100,{}", blocks[n / 20], 1_772_442_000_000 + 100 * n);
        let folder = table("mode,elapsed_ms,started_at", (0..80).map(row));
        cell(&folder.build("in"), "a", "normal")["throughput"]["value"].as_f64()
    };
    assert_eq!(throughput(["a", "b", "b", "a"]), None);
    assert_eq!(throughput(["a", "b", "a", "b"]), None);
    // Ten users each call a, then b, and sleep for a second.
    let row =
        |n: usize| format!("{},5,{}", ["a", "b"][n % 20 / 10], 1_772_442_000_000 + 1000 * (n / 20) + 2 * (n % 20));
    let summary = table("mode,elapsed_ms,started_at", (0..200).map(row)).build("in");
    assert_close(&cell(&summary, "a", "normal")["throughput"]["value"], 100.0 / 9.023, 0.01);
    // Two steady streams, side by side.
    let row = |n: usize| format!("{},5,{}", ["a", "a", "b"][n % 3], 1_772_442_000_000 + 50 * n);
    let summary = table("mode,elapsed_ms,started_at", (0..90).map(row)).build("in");
    assert_close(&cell(&summary, "a", "normal")["throughput"]["value"], 60.0 / 4.405, 0.01);
    assert!(throughput(["a", "a", "b", "b"]).is_some_and(|rate| (rate - 10.0).abs() < 1e-6));
}

#[test]
fn failures_that_keep_their_scores_are_not_said_to_count_as_the_worst() {
    let said = |own: &'static str| {
        let scored =
            |n: usize| if n.is_multiple_of(2) { format!("true,{}", 80.0 + wobble(n)) } else { format!("false,{own}") };
        let both = |n: usize| [format!("a,q{n},{}", scored(n)), format!("b,q{n},true,{}", 10.0 + wobble(n))];
        sentence(&table("mode,case,success,score", (0..20).flat_map(both)), &[])
    };
    assert_has(&said("80"), &["failures at their own score"]);
    assert_has(&said(""), &["failures as the worst score"]);
}

#[test]
fn sizes_that_never_vary_get_no_empty_interval() {
    let both = |n: usize| [format!("a,{},1000000", 5.0 + wobble(n)), format!("b,{},2000000", 5.0 + wobble(n))];
    let folder = table("mode,elapsed_ms,peak_rss_bytes", (0..20).flat_map(both));
    assert_has(&sentence(&folder, &["--measure", "peak_rss_bytes"]), &["1 MB against 2 MB, or 50% less."]);
}

#[test]
fn no_mode_leads_in_a_measure_without_a_direction() {
    let both =
        |n: usize| [("a", 9.5), ("b", 4.5)].map(|(mode, it)| format!("{mode},q{n},{},{}", 10 + n, it + wobble(n)));
    let said = sentence(&table("mode,case,elapsed_ms,girth", (0..30).flat_map(both)), &["--measure", "girth"]);
    assert_has(&said, &["b is lower in all 30 cases"]);
}
