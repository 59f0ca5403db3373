//! `report diff`, on records that are made up.

use serde_json::{Value, json};

use crate::support::{Folder, Ran, assert_close, assert_has, find, with};

/// 21 records within 1% of `ms`, which is their median, in no order.
fn timed(mode: &str, ms: f64) -> Vec<Value> {
    let time = |place: u32| ms * (0.99 + f64::from(place * 8 % 21) / 1000.0);
    (0..21).map(|place| json!({"mode": mode, "elapsed_ms": time(place), "success": true})).collect()
}

fn labelled(records: Vec<Value>, fields: Value) -> Vec<Value> {
    records.into_iter().map(|record| with(record, fields.clone())).collect()
}

/// Each side is a list of runs.
fn sides(old: impl IntoIterator<Item = Vec<Value>>, new: impl IntoIterator<Item = Vec<Value>>) -> Folder {
    let folder = Folder::new();
    for (side, runs) in [("old", Vec::from_iter(old)), ("new", Vec::from_iter(new))] {
        for (run, records) in runs.into_iter().enumerate() {
            folder.write_lines(&format!("{side}/{run}.jsonl"), records);
        }
    }
    folder
}

fn diff(folder: &Folder, options: &[&str]) -> Ran {
    folder.run(&[&["diff", "old", "new"], options].concat())
}

fn as_json(folder: &Folder, options: &[&str], status: i32) -> Value {
    diff(folder, &[options, &["--format", "json"]].concat()).exits(status).json()
}

#[test]
fn a_regression_fails_unless_it_is_allowed_and_an_improvement_never_does() {
    let folder =
        sides([[timed("a", 100.0), timed("b", 10.0)].concat()], [[timed("a", 150.0), timed("b", 5.0)].concat()]);
    let found = as_json(&folder, &[], 1);
    let row = find(&found["rows"], json!({"mode": "a", "verdict": "slower", "regression": true}));
    assert_close(&row["before"]["value"], 100.0, 1e-9);
    assert_close(&row["relative"]["value"], 0.5, 1e-9);
    find(&found["rows"], json!({"mode": "b", "verdict": "faster", "regression": false}));
    assert_has(&diff(&folder, &["--max-regression", "20%"]).exits(1).stdout, &["a got worse by more than 20%", "+50%"]);
    // 50% is the estimate, and is not shown to be beyond 45%.
    diff(&folder, &["--max-regression", "45%"]).exits(0);
    diff(&folder, &["--max-regression", "5"]).exits(2);
}

#[test]
fn repeats_show_what_one_run_a_side_cannot_and_the_rest_is_called_unseen() {
    let runs = |ms: f64, count: usize| {
        [1.0, 1.004, 0.997, 1.002, 0.995].into_iter().take(count).map(move |it| timed("a", ms * it))
    };
    diff(&sides(runs(100.0, 5), runs(105.0, 5)), &[]).exits(1);
    let once = sides(runs(100.0, 1), runs(105.0, 1));
    // The 5%, and the 95% point of a gap whose 90% point is 10%: 1.05 * 1.151.
    assert_close(&as_json(&once, &[], 0)["rows"][0]["could_be_worse_by"], 0.208, 0.005);
    assert_has(&diff(&once, &[]).exits(0).stdout, &["could have gone unseen"]);
}

#[test]
fn the_rows_share_one_level() {
    // Undated runs may have drifted, so t is ln 1.035 / (0.0079 * sqrt 2) = 3.1 with 8 degrees:
    // beyond 2.31 for one row, and short of 4.33 for 20.
    let suite = |ms: f64, others: usize| {
        let run = move |factor: f64| {
            let others = (0..others).flat_map(|other| timed(&format!("m{other}"), 10.0 * factor + ms / 1e4));
            timed("a", ms * factor).into_iter().chain(others).collect()
        };
        [0.99, 1.005, 1.0, 0.995, 1.01].map(run)
    };
    diff(&sides(suite(100.0, 0), suite(103.5, 0)), &[]).exits(1);
    assert_close(&as_json(&sides(suite(100.0, 19), suite(103.5, 19)), &[], 0)["confidence"], 0.9975, 1e-12);
}

#[test]
fn a_missing_mode_is_incomplete_and_a_new_one_is_not() {
    let (both, one) = ([timed("a", 10.0), timed("b", 20.0)].concat(), timed("a", 10.01));
    assert_eq!(as_json(&sides([both.clone()], [one.clone()]), &[], 3)["missing"], json!(["b"]));
    find(&as_json(&sides([one], [both.clone()]), &[], 0)["rows"], json!({"mode": "b", "verdict": "only_after"}));
    diff(&sides([both], [timed("a", 30.0)]), &[]).exits(1);
    diff(&sides([timed("a", 10.0)], [timed("renamed", 10.01)]), &[]).exits(3);
}

#[test]
fn two_files_that_name_no_mode_face_each_other() {
    // Names of days are read as runs, and other names as modes.
    for ([old, new], row) in [(["monday.csv", "friday.csv"], "+98%"), (["ferry.csv", "bridge.csv"], "ferry → bridge")]
    {
        let folder = Folder::new();
        for (name, ms) in [(old, 100), (new, 200)] {
            folder.write(
                name,
                format!("latency_ms\n{}", String::from_iter((0..20).map(|it| format!("{}\n", ms + it % 5)))),
            );
        }
        assert_has(&folder.run(&["diff", old, new]).exits(1).stdout, &[row]);
        folder.run(&["diff", new, old]).exits(0);
        folder.run(&["diff", new, new]).exits(0);
    }
}

#[test]
fn a_regression_in_one_group_cannot_hide_among_the_others() {
    for label in ["backend", "case"] {
        let side = |commit: &str, times: [f64; 3]| {
            let group = |(name, ms)| labelled(timed("a", ms), json!({label: name, "commit": commit}));
            [["x", "y", "z"].into_iter().zip(times).flat_map(group).collect()]
        };
        let found = as_json(&sides(side("ab", [10.0, 11.0, 12.0]), side("cd", [10.01, 11.01, 17.0])), &[], 1);
        assert_eq!(find(&found["rows"], json!({"regression": true}))["labels"], json!({label: "z"}));
        assert_eq!(found["also_changed"], json!([{"label": "commit", "before": "ab", "after": "cd"}]));
    }
}

#[test]
fn environments_are_no_repeats_of_each_other() {
    let side = |times: [f64; 2]| {
        [("local", times[0]), ("hosted", times[1])]
            .map(|(name, ms)| labelled(timed("a", ms), json!({"environment": name})))
    };
    let found = as_json(&sides(side([10.0, 500.0]), side([20.0, 501.0])), &[], 1);
    assert_eq!(find(&found["rows"], json!({"regression": true}))["labels"], json!({"environment": "local"}));
}

#[test]
fn a_measure_gets_worse_in_its_own_direction() {
    let side = |scale: f64| {
        let measured = |it: Value| {
            let value = it["elapsed_ms"].as_f64().unwrap() * scale;
            with(it, json!({"tokens_per_s": value, "widgets": value}))
        };
        [timed("a", 100.0 + scale).into_iter().map(measured).collect()]
    };
    let folder = sides(side(1.0), side(0.5));
    diff(&folder, &[]).exits(0);
    assert_eq!(as_json(&folder, &["--measure", "tokens_per_s"], 1)["rows"][0]["verdict"], "slower");
    diff(&folder, &["--measure", "tokens_per_s", "--max-regression", "60%"]).exits(0);
    diff(&sides(side(0.5), side(1.0)), &["--measure", "tokens_per_s"]).exits(0);
    assert_has(&diff(&folder, &["--measure", "widgets"]).exits(2).stderr, &["--better"]);
    diff(&folder, &["--measure", "widgets", "--better", "higher"]).exits(1);
    diff(&folder, &["--measure", "widgets", "--better", "lower"]).exits(0);
}

#[test]
fn a_rise_in_failures_fails_and_one_stray_failure_does_not() {
    let failing = |failed: usize, ms: f64| {
        let records = (0..5).flat_map(|_| timed("a", ms)).enumerate();
        [records.map(|(place, it)| with(it, json!({"success": place * 11 % 105 >= failed}))).collect()]
    };
    let folder = sides(failing(0, 10.0), failing(20, 10.01));
    let row = &as_json(&folder, &["--max-regression", "50%"], 1)["rows"][0];
    assert_eq!(
        [&row["regression"], &row["failures_rose"], &row["after"]["failed"]],
        [&json!(false), &json!(true), &json!(20)]
    );
    assert_has(&diff(&folder, &[]).stdout, &["0 of 105 → 20 of 105", "Failures rose in a"]);
    diff(&sides(failing(0, 10.0), failing(1, 10.01)), &[]).exits(0);
    diff(&sides(failing(105, 10.0), failing(0, 10.01)), &[]).exits(0);
    diff(&sides(failing(0, 10.0), failing(105, 1.0)), &["--max-regression", "50%"]).exits(1);
}

#[test]
fn a_few_records_can_show_a_rise_in_failures() {
    let of_five = |failed: usize, ms| {
        let records = timed("a", ms).into_iter().take(5).enumerate();
        [records.map(|(place, it)| with(it, json!({"success": place >= failed}))).collect()]
    };
    // If nothing changed, all four failures fall after with a chance of 5 in 210, and all three with 10 in 120.
    diff(&sides(of_five(0, 10.0), of_five(4, 10.01)), &[]).exits(1);
    assert_has(
        &diff(&sides(of_five(0, 10.0), of_five(3, 10.01)), &[]).exits(3).stdout,
        &["Too many of the new records failed"],
    );
}

#[test]
fn markdown_fits_a_comment_with_the_regression_first_and_names_as_text() {
    let suite = |last_ms: f64| {
        let others =
            (0..400).flat_map(|mode| timed(&format!("{mode} {}", "long name ".repeat(20)), 10.0 + last_ms / 1e6));
        [others.chain(timed("z|<b>*", last_ms)).collect()]
    };
    let markdown = diff(&sides(suite(10.0), suite(3_000.0)), &["--format", "markdown"]).exits(1).stdout;
    assert!(markdown.starts_with("**Failed:**") && markdown.len() < 65_536 && !markdown.contains("<b>"));
    let first_row = markdown.lines().filter(|line| line.starts_with('|')).nth(2).unwrap();
    assert!(first_row.starts_with(r"| z\|&lt;b&gt;\* |"), "{first_row}");
    assert_has(&markdown, &["There is no room for"]);
}

#[test]
fn runs_that_fail_whole_fail_the_gate_though_one_run_worked() {
    let run = |ms: f64, success: bool| labelled(timed("a", ms), json!({"success": success}));
    let old = || (0..5).map(|place| run(100.0 + f64::from(place), true));
    let new = (0..5).map(|place| run(100.5 + f64::from(place), place == 0));
    assert_has(&diff(&sides(old(), new), &[]).exits(1).stdout, &["0 of 105 → 84 of 105"]);
    // An outage in one run, before as after, is no rise. It does leave that run unmeasured.
    let with_outage = |ms: f64| (0..5).map(move |place| run(ms + f64::from(place), place != 2));
    assert_eq!(as_json(&sides(with_outage(100.0), with_outage(100.5)), &[], 3)["rows"][0]["failures_rose"], false);
}

#[test]
fn a_few_cases_that_get_far_slower_cannot_hide_among_many() {
    let suite = |ms: f64, slowed: f64| {
        let case = |case: u32| {
            let ms = (ms + f64::from(case)) * if case > 8 { slowed } else { 1.0 };
            labelled(timed("a", ms), json!({"case": format!("q{case}")}))
        };
        [(0..12).flat_map(case).collect()]
    };
    let found = as_json(&sides(suite(100.0, 1.0), suite(100.1, 10.0)), &[], 1);
    let failing = found["rows"].as_array().unwrap().iter().filter(|row| row["regression"] == true);
    assert_eq!(Vec::from_iter(failing.map(|row| &row["labels"]["case"])), ["q9", "q10", "q11"]);
    let unchanged = as_json(&sides(suite(100.0, 1.0), suite(100.1, 1.0)), &[], 0);
    assert_eq!(unchanged["rows"].as_array().unwrap().len(), 1);
}

#[test]
fn a_row_that_fails_only_when_taken_alone_does_not_pass_among_many() {
    let suite = |ms: f64, last_ms: f64| {
        [(0..200).flat_map(|mode| timed(&format!("m{mode}"), ms)).chain(timed("z", last_ms)).collect()]
    };
    let folder = sides(suite(10.0, 10.0), suite(10.01, 20.0));
    let found = as_json(&folder, &[], 3);
    assert_eq!(find(&found["rows"], json!({"unjudged": "suspect"}))["mode"], "z");
    assert_has(&found["unjudged"][0]["advice"].to_string(), &["3 runs or more a side"]);
    // It is not 10% beyond this limit.
    let first = diff(&folder, &["--max-regression", "95%"]).exits(0).stdout;
    assert_has(first.lines().next().unwrap(), &["Passed", "could have gone unseen in z"]);
}

#[test]
fn one_request_a_side_passes_only_if_it_is_near_the_limit() {
    let once = |ms: f64| [vec![json!({"mode": "a", "elapsed_ms": ms})]];
    diff(&sides(once(100.0), once(900.0)), &[]).exits(3);
    assert_has(&diff(&sides(once(100.0), once(104.0)), &[]).exits(0).stdout, &["any size"]);
}

#[test]
fn a_score_is_judged_beside_the_time_and_a_case_that_is_gone_does_not_pass() {
    let eval = |cases: u32, right: u32, ms: f64| {
        let case = |case| json!({"mode": "a", "case": format!("q{case}"), "elapsed_ms": ms + f64::from(case), "correct": case < right});
        [(0..cases).map(case).collect()]
    };
    let found = as_json(&sides(eval(50, 45, 100.0), eval(50, 20, 100.5)), &[], 1);
    assert_eq!(find(&found["rows"], json!({"regression": true}))["measure"], "correct");
    let shorter = sides(eval(50, 45, 100.0), eval(48, 45, 100.5));
    assert_has(&diff(&shorter, &[]).exits(3).stdout, &["lack 2 cases", "q48"]);
    diff(&sides(eval(48, 45, 100.0), eval(50, 47, 100.5)), &[]).exits(0);
}

#[test]
fn a_slow_tail_cannot_hide_behind_the_median() {
    let measures = [("elapsed_ms", 1, "p95"), ("tokens_per_second", -1, "p5")];
    for ((records, status), (measure, power, tail)) in
        [(100, 3), (600, 1)].into_iter().flat_map(|it| measures.map(|of| (it, of)))
    {
        let side = |factor: f64| {
            let value = |place: u32| {
                (100.0 + f64::from(place * 7 % 11)) * if place.is_multiple_of(3) { factor.powi(power) } else { 1.0 }
            };
            [(0..records).map(|place| json!({"mode": "a", measure: value(place)})).collect()]
        };
        let found = diff(&sides(side(1.0), side(50.0)), &["--format", "json"]);
        assert!([status, 1].contains(&found.status), "{}", found.stdout);
        find(&found.json()["rows"], json!({"stat": tail}));
        assert_eq!(as_json(&sides(side(1.0), side(1.01)), &[], 0)["rows"].as_array().unwrap().len(), 1);
    }
}

#[test]
fn one_broken_case_among_hundreds_of_three_records_does_not_pass() {
    let suite = |ms: f64, last: f64| {
        let record = |place: u32| {
            let (case, repeat) = (place % 300, f64::from(place / 300));
            let ms = (ms + f64::from(case) + repeat / 10.0) * if case == 299 { last } else { 1.0 };
            json!({"mode": "a", "case": format!("q{case}"), "elapsed_ms": ms})
        };
        [(0..900).map(record).collect()]
    };
    let found = as_json(&sides(suite(100.0, 1.0), suite(100.2, 3.0)), &[], 3);
    assert_eq!(find(&found["rows"], json!({"unjudged": "suspect"}))["labels"], json!({"case": "q299"}));
    diff(&sides(suite(100.0, 1.0), suite(100.2, 1.0)), &[]).exits(0);
}

#[test]
fn a_run_that_mostly_failed_before_hides_no_slowdown() {
    let mut broken = timed("a", 98.0);
    broken.iter_mut().take(12).for_each(|record| record["success"] = false.into());
    let old = [timed("a", 100.0), timed("a", 101.0), timed("a", 99.0), timed("a", 102.0), broken];
    let new = |ms: f64| [1.0, 1.01, 0.99, 1.02, 0.98].map(|it| timed("a", it * ms));
    assert_eq!(as_json(&sides(old.clone(), new(1000.0)), &[], 3)["rows"][0]["unjudged"], "suspect");
    assert_has(&diff(&sides(old, new(100.5)), &[]).exits(0).stdout, &["could have gone unseen"]);
}

#[test]
fn one_run_that_is_slower_still_does_not_excuse_the_others() {
    let runs = |times: [f64; 3]| times.map(|ms| timed("a", ms));
    diff(&sides(runs([100.0, 101.0, 99.0]), runs([200.0, 202.0, 600.0])), &[]).exits(1);
}

#[test]
fn endpoints_that_never_fail_hide_no_rise_in_the_failures_of_the_others() {
    let run = |failures: u32| {
        let record = move |at: u32| {
            let success = at % 10 < 3 || at / 10 >= failures;
            json!({"mode": "a", "case": format!("e{}", at % 10), "elapsed_ms": 100 + at * 7 % 11, "success": success})
        };
        [Vec::from_iter((0..1000).map(record))]
    };
    assert_has(&diff(&sides(run(2), run(6)), &[]).exits(1).stdout, &["Failures rose"]);
}

/// One run of 30 cases, each with these fields.
fn of_cases(fields: impl Fn(f64) -> Value) -> [Vec<Value>; 1] {
    [Vec::from_iter((0..30).map(|at| with(json!({"mode": "a", "case": format!("c{at}")}), fields(f64::from(at)))))]
}

#[test]
fn without_a_time_a_speed_is_judged_wherever_its_column_stands() {
    let run = |speed: f64| of_cases(|at| json!({"peak_rss_bytes": 1e6 + at, "tokens_per_s": speed + at / 10.0}));
    diff(&sides(run(100.0), run(50.0)), &[]).exits(1);
}

#[test]
fn a_cost_that_tripled_in_every_case_does_not_pass_because_two_cases_are_dear() {
    let cost = |at: f64| if at < 2.0 { 2.0 + at } else { 0.01 + at / 1e4 };
    let run = |times: f64| of_cases(|at| json!({"elapsed_ms": 10.0 + at, "cost_usd": times * cost(at)}));
    diff(&sides(run(1.0), run(3.0)), &["--measure", "cost_usd"]).exits(3);
}

#[test]
fn a_case_that_was_mended_hides_no_slowdown_of_the_others() {
    let runs = |ms: f64, works: bool| {
        let run =
            |jitter: f64| of_cases(|at| json!({"elapsed_ms": ms * (1.0 + at) + jitter, "success": works || at > 0.0}));
        [run(0.125), run(0.375)].concat()
    };
    diff(&sides(runs(10.0, false), runs(30.0, true)), &[]).exits(3);
    diff(&sides(runs(10.0, false), runs(10.01, true)), &[]).exits(0);
}

#[test]
fn a_short_sweep_of_single_records_that_measured_far_worse_does_not_pass() {
    let sweep = |factor: f64| {
        let record = |power: i32| json!({"mode": "a", "size": 10_i32.pow(power as u32), "elapsed_ms": 1.37 * 10_f64.powi(power) * if power > 4 { factor } else { 1.0 }});
        [(1..=6).map(record).collect()]
    };
    diff(&sides(sweep(1.0), sweep(4.2)), &[]).exits(3);
    diff(&sides(sweep(1.0), sweep(1.05)), &[]).exits(0);
}

#[test]
fn a_long_sweep_does_not_pass_where_its_largest_sizes_got_far_worse() {
    let sweep = |factors: [f64; 3]| {
        let factor = |power: usize| power.checked_sub(13).map_or(1.0, |it| factors[it]);
        let record =
            |it: usize| json!({"mode": "a", "size": 1 << it, "elapsed_ms": 1.37 * f64::from(1 << it) * factor(it)});
        [(1..16).map(record).collect()]
    };
    let screen = diff(&sides(sweep([1.0; 3]), sweep([1.0, 10.0, 10.0])), &[]).exits(3).stdout;
    assert_has(&screen, &["size=16384", "size=32768", "+900%"]);
    // One record may be a hiccup, and so may two where the other side had one too.
    diff(&sides(sweep([1.0; 3]), sweep([1.0, 1.0, 10.0])), &[]).exits(0);
    diff(&sides(sweep([8.0, 1.0, 1.0]), sweep([1.0, 10.0, 10.0])), &[]).exits(0);
}

#[test]
fn a_gain_in_one_case_hides_no_far_larger_loss_in_another() {
    // The first case has these two times, the second is so many times as slow, and 28 others stay as they are.
    let suite = |first: [f64; 2], second: f64| {
        let record = |it: usize| {
            let (case, repeat) = (it % 30, it / 30);
            let usual = (100.3 + (case + repeat) as f64) * if case == 1 { second } else { 1.0 };
            json!({"mode": "a", "case": format!("c{case}"), "elapsed_ms": if case == 0 { first[repeat] } else { usual }})
        };
        [(0..60).map(record).collect()]
    };
    let beside_a_gain_of_ten = |loss| diff(&sides(suite([1000.1, 1010.1], 1.0), suite([100.1, 101.1], loss)), &[]);
    assert_has(&beside_a_gain_of_ten(60.0).exits(3).stdout, &["c1"]);
    // A neighbour may have slowed one case before, and another after.
    beside_a_gain_of_ten(12.0).exits(0);
}

#[test]
fn three_far_worse_cases_do_not_pass_among_any_number_of_single_records() {
    let suite = |slow: usize| {
        let time = |case: usize| (100.3 + case as f64) * if case < slow { 20.0 } else { 1.0 };
        [(0..400).map(|case| json!({"mode": "a", "case": format!("c{case}"), "elapsed_ms": time(case)})).collect()]
    };
    diff(&sides(suite(0), suite(3)), &[]).exits(3);
    diff(&sides(suite(0), suite(2)), &[]).exits(0);
}

#[test]
fn a_tick_of_the_clock_holds_up_no_gate() {
    let sweep = |times: [u32; 5]| {
        [(0..5).map(|it| json!({"mode": "a", "size": 10_u32.pow(it as u32), "elapsed_ms": times[it]})).collect()]
    };
    diff(&sides(sweep([0, 1, 11, 97, 831]), sweep([1, 2, 11, 98, 835])), &[]).exits(0);
}

#[test]
fn a_case_whose_failures_chance_explains_fails_no_gate() {
    // Of 200 cases with three records each, `lost` fail in the first case, and one in every so many of the others.
    let suite = |every: usize, lost: usize| {
        let record = |it: usize| {
            let (case, repeat) = (it % 200, it / 200);
            let fails = if case == 0 { repeat < lost } else { repeat == 0 && case % every == 0 };
            json!({"mode": "a", "case": format!("c{case}"), "elapsed_ms": 10.5 + (case + repeat) as f64, "success": !fails})
        };
        [(0..600).map(record).collect()]
    };
    // At 19 in 600, two of three fail in one case of 340, and all three in one of 31,000.
    diff(&sides(suite(10, 0), suite(10, 2)), &[]).exits(0);
    diff(&sides(suite(10, 0), suite(10, 3)), &[]).exits(1);
    diff(&sides(suite(999, 0), suite(999, 2)), &[]).exits(3);
}

#[test]
fn a_failure_before_hides_no_slowdown_of_the_answers() {
    let run = |factor: f64, failed: u32| {
        let record = |it: u32| json!({"mode": "a", "elapsed_ms": factor * (10.0 + f64::from(it) / 8.0), "success": it != failed});
        [(0..3).map(record).collect()]
    };
    diff(&sides(run(1.0, 1), run(2.5, 9)), &[]).exits(3);
    diff(&sides(run(1.0, 1), run(1.15, 9)), &[]).exits(0);
}

#[test]
fn several_cases_that_broke_are_no_chance() {
    // One record in ten fails, and so all three of one case in 1,000.
    let suite = |broken: usize| {
        let record = |it: usize| {
            let (case, repeat) = (it % 30, it / 30);
            let fails = case < broken || (case > 20 && repeat == case % 3);
            json!({"mode": "a", "case": format!("c{case}"), "elapsed_ms": 10.5 + (case + repeat) as f64, "success": !fails})
        };
        [(0..90).map(record).collect()]
    };
    assert_has(&diff(&sides(suite(0), suite(3)), &[]).exits(1).stdout, &["case=c0", "case=c1", "case=c2"]);
}
