//! `report audit` on sentences: their numbers, and what they assert.

use serde_json::{Value, json};

use crate::audit::{HEAD, audit, having, rows};
use crate::compare::{table, wobble};
use crate::shop::*;
use crate::support::*;

fn comparisons(audit: &Value) -> Vec<(u64, &str, &str)> {
    listed(audit, "comparisons")
}

fn listed<'a>(audit: &'a Value, key: &str) -> Vec<(u64, &'a str, &'a str)> {
    let all = audit[key].as_array().unwrap().iter();
    all.map(|it| (it["line"].as_u64().unwrap(), it["test"].as_str().unwrap(), it["verdict"].as_str().unwrap()))
        .collect()
}

#[test]
fn a_sentence_that_sets_two_modes_against_each_other_is_judged() {
    let (faster, slower) = ("p50(cached) < p50(direct)", "p50(direct) < p50(cached)");
    let figures = format!("Mediaani: cached {:.2} ms, direct {:.2} ms.", median("cached"), median("direct"));
    let table = [
        ("Cached is faster than direct.", Some((faster, "supported"))),
        ("So direct is much faster than cached.", Some((slower, "contradicted"))),
        ("`direct` ist schneller als `cached`.", Some((slower, "contradicted"))),
        ("cached 比 direct 更快。", Some((faster, "supported"))),
        ("direct より cached の方が速い。", Some((faster, "supported"))),
        ("Compared with cached, direct is slower.", Some(("p50(direct) > p50(cached)", "supported"))),
        ("Direct is faster than proxy.", Some(("p50(direct) < p50(proxy)", "inconclusive"))),
        ("Cached is 10x faster than direct.", Some(("p50(direct) / p50(cached) >= 9.5", "contradicted"))),
        (
            "Direct has a lower TTFT than cached.",
            Some(("p50(direct, measure=ttft_ms) < p50(cached, measure=ttft_ms)", "supported")),
        ),
        (
            "Direct is more accurate than cached.",
            Some(("mean(direct, measure=correct) > mean(cached, measure=correct)", "supported")),
        ),
        (
            "At concurrency 16, cached has a lower p90 than direct.",
            Some(("p90(cached, concurrency=16) < p90(direct, concurrency=16)", "supported")),
        ),
        (&figures, Some((faster, "supported"))),
        // These may be true of something else, so none is a comparison.
        ("On a cold disk, direct is faster than cached.", None),
        ("Surprisingly, direct is faster than cached.", None),
        ("Direct is faster to install than cached.", None),
        ("Direct is not faster than cached.", None),
        ("Is direct faster than cached?", None),
        ("We expected direct to be faster than cached.", None),
        ("Direct is better than cached.", None),
    ];
    let outcome = audit(&shop(&["today"]), &table.map(|(sentence, _)| format!("{sentence}\n\n")).concat());
    let expected = table
        .iter()
        .zip((1..).step_by(2))
        .filter_map(|((_, it), line)| it.map(|(test, verdict)| (line, test, verdict)));
    assert_eq!(comparisons(&outcome), expected.collect::<Vec<_>>());
    assert_eq!(outcome["status"], 1);
}

#[test]
fn ratios_and_per_cents_reproduce_and_can_be_marked() {
    let (folder, [cached, direct]) = (shop(&["today"]), ["cached", "direct"].map(median));
    let (ratio, saving) = (format!("{:.1}x", direct / cached), format!("{:.0}%", 100.0 - 100.0 * cached / direct));
    let article = format!(
        "So cached is {ratio} faster than direct.\n\nThe latency of cached is {saving} lower than that of direct.\n"
    );
    let outcome = audit(&folder, &article);
    find(&outcome["numbers"], json!({"text": ratio, "status": "reproduced", "figure": "p50(direct) / p50(cached)"}));
    find(
        &outcome["numbers"],
        json!({"text": saving, "status": "reproduced", "figure": "1 - p50(cached) / p50(direct)"}),
    );
    folder.run(&["audit", "post.md", "in", "--mark"]).exits(0);
    assert_has(&folder.run(&["check", "in", "--writeup", "post.md"]).exits(0).stdout, &["2 of 2"]);
}

#[test]
fn a_number_in_a_sentence_is_wrong_only_where_nothing_else_could_be_meant() {
    let (folder, table) = (shop(&["today"]), format!("# Title\n\n{HEAD}{}\n", rows("today", MODES)));
    let outcome = audit(&folder, &format!("{table}The median latency of cached is 77.7 ms.\n"));
    let wrong = find(&outcome["numbers"], json!({"status": "wrong", "line": 9, "figure": "p50(cached)"}));
    assert_eq!(wrong["records_give"], format!("{:.1} ms", median("cached")));
    let prose = [
        "On a laptop, the median latency of cached is 77.7 ms.",
        "The median latency of cached is 77.7 ms, once the cache is cold.",
        "The median latency of cached is about 77.7 ms.",
        &format!("The median of cached went from 77.7 ms to {:.1} ms.", median("cached")),
        "Cached needs 77.7 ms.",
        "The median of cached-v2 is 77.7 ms.",
        "## On ARM\n\nThe median latency of cached is 77.7 ms.",
    ];
    let outcome = audit(&folder, &(table + &prose.join("\n\n")));
    assert_eq!((having(&outcome, "unmatched"), &outcome["status"]), (vec!["77.7 ms"; prose.len()], &0.into()));
}

#[test]
fn versions_dates_ports_targets_and_code_are_passed_over() {
    let time = format!("{:.1} ms", median("cached"));
    let article = format!(
        "Cached v2.5.0 with Python 3.12 ran at 10:30 on 2026-03-02, on http://localhost:8080/5ms and port 9090.\n\n\
         The median of cached must be under 50 ms, its p95 < 90 ms, and its timeout is 2 s. Set `wait = 5 ms`.\n\n\
         ```\ncached median 12 ms\n```\n\n<!-- 7 ms -->\n\nThe median of cached is {time}.\n"
    );
    let outcome = audit(&shop(&["today"]), &article);
    assert_eq!(outcome["numbers"].as_array().unwrap().len(), 1, "{outcome:#}");
    find(&outcome["numbers"], json!({"line": 11, "text": time, "status": "reproduced", "figure": "p50(cached)"}));
}

#[test]
fn a_reader_is_told_what_a_figure_rests_on() {
    let folder = Folder::new();
    let slowest = failed(record("solo", "late", 2345.6), "mcp");
    folder.write_lines("in/run.jsonl", records("solo", crate::ramp(100.5, 1.0, 12)).into_iter().chain([slowest]));
    let outcome = audit(&folder, "The p95 of solo is 2.35 s.\n");
    let number = find(&outcome["numbers"], json!({"status": "reproduced", "figure": "p95(solo, class=all)"}));
    assert_has(&number["notes"].to_string(), &["a request that failed", "interval is open"]);
    let said = folder.run(&["check", "in", "--claim", "p95(solo) = 2.35 s"]).exits(1).stdout;
    assert_has(&said, &["That number is p95(solo, class=all)."]);
}

/// Three modes whose times lie evenly within 10 ms of 100, 300 and 800 ms.
fn ladder() -> Folder {
    let modes = [("hare", 90.0), ("fox", 290.0), ("snail", 790.0)];
    let round = |it: u32| modes.map(|(mode, least)| format!("{mode},{}\n", least + f64::from(it * 37 % 101) / 5.0));
    let folder = Folder::new();
    folder.write("in/run.csv", format!("mode,latency_ms\n{}", (0..101).flat_map(round).collect::<String>()));
    folder
}

/// Each sentence with its comparisons, as `test: verdict` and with `p50` left out. A possible claim has a `?`.
#[track_caller]
fn assert_read_as(table: &[(&str, &str)]) {
    let outcome = audit(&ladder(), &table.iter().map(|(sentence, _)| format!("{sentence}\n\n")).collect::<String>());
    let read = |line| {
        let own = |(key, sign): (&str, &'static str)| {
            let own = listed(&outcome, key).into_iter().filter(move |it| it.0 == line);
            own.map(move |(_, test, verdict)| format!("{test}{sign}: {verdict}"))
        };
        Vec::from_iter([("comparisons", ""), ("possible_claims", "?")].into_iter().flat_map(own)).join("; ")
    };
    let found =
        table.iter().zip((1..).step_by(2)).map(|(it, line)| (it, read(line).replace("p50(", "").replace(')', "")));
    let misread = Vec::from_iter(found.filter(|((_, expected), found)| expected != found));
    assert!(misread.is_empty(), "{misread:#?}");
}

#[test]
fn a_narrowed_superlative_is_only_a_possible_claim() {
    assert_read_as(&[
        ("Fox is the fastest.", "fox < hare: contradicted"),
        ("Except for hare, fox is the fastest.", "fox < hare?: contradicted"),
        ("Fox is the fastest, apart from hare.", "fox < hare?: contradicted"),
        ("Of fox and snail, fox is the fastest.", "fox < hare?: contradicted"),
        ("With hare gone, fox is the fastest.", "fox < hare?: contradicted"),
        ("Fox is the fastest, among the free ones.", "fox < hare?: contradicted"),
        ("Of these, fox is the fastest.", "fox < hare?: contradicted"),
        ("Fox is rarely the fastest.", ""),
    ]);
}

#[test]
fn a_list_on_either_side_is_a_possible_claim_for_each_pair() {
    assert_read_as(&[
        ("Snail and hare are faster than fox.", "snail < fox?: contradicted; hare < fox?: supported"),
        ("Fox is faster than snail and hare in every run.", "fox < snail?: supported; fox < hare?: contradicted"),
        ("hare 比 fox 和 snail 快。", "hare < fox?: supported; hare < snail?: supported"),
        ("Hare and fox are 8x faster than snail.", "hare < snail: supported; fox < snail?: supported"),
        ("Unlike snail, hare is faster than fox.", "hare < fox?: supported"),
        ("Fox is faster than snail and hare is faster than fox.", "fox < snail?: supported; hare < fox?: supported"),
    ]);
}

#[test]
fn a_possible_claim_is_listed_and_leaves_the_status_alone() {
    let table = "| mode | median (ms) |\n|-|-|\n| hare | 100.0 |\n| fox | 300.0 |\n\n";
    for prose in ["Fox is supposedly faster than hare.", "## Installing\n\nFox is faster than hare."] {
        let folder = ladder();
        let said = folder.write("post.md", format!("# Title\n\n{table}{prose}\n")).run(&["audit", "post.md", "in"]);
        assert_has(&said.exits(0).stdout, &["Possible claims", "The median time of fox is lower than that of hare"]);
    }
}

#[test]
fn a_stated_size_is_tested_in_each_form() {
    assert_read_as(&[
        ("The median of hare is 95% lower than fox.", "1 - hare / fox >= 94.5%: contradicted"),
        ("The median of fox is 500 ms higher than hare.", "fox - hare >= 450 ms: contradicted"),
        ("Fox is slower than hare by 0.75 s.", "fox - hare >= 0.74 s: contradicted"),
        ("The median of fox is 325% higher than hare.", "fox / hare - 1 >= 324.5%: contradicted"),
        ("The median of hare is 70% lower than fox.", "hare < fox: supported"),
        ("The median of fox is about 225 ms higher than hare.", "fox > hare: supported"),
        ("Hare is 200% faster than fox.", "hare < fox: supported"),
        ("Fox is slower than hare at 555 ms.", "fox > hare: supported"),
        ("Hare is faster than fox and 8x faster than snail.", "hare < snail: supported; hare < fox?: supported"),
    ]);
}

#[test]
fn as_fast_as_is_read_by_its_factor() {
    assert_read_as(&[
        ("Fox is 2x as fast as hare.", "fox < hare: contradicted"),
        ("Fox is twice as fast as hare.", "fox < hare: contradicted"),
        ("Hare is 3.0 times as fast as fox.", "hare < fox: supported"),
        ("Hare is ten times as fast as fox.", "fox / hare >= 9.5: contradicted"),
        ("Hare is half as fast as fox.", "hare > fox: contradicted"),
        ("Fox is 0.33 times as fast as hare.", "fox > hare: supported"),
        ("Fox is 0.1x as fast as hare.", "fox / hare >= 6.66: contradicted"),
        ("Fox takes three times as long as hare.", "fox > hare: supported"),
        ("Fox is as fast as hare.", ""),
    ]);
}

#[test]
fn a_stale_ratio_beside_its_baseline_is_wrong() {
    let rows = "| hare | 100.0 | 1.00x |\n| fox | 300.0 | 4.99x |\n| snail | 800.0 | 8.00x |\n";
    let outcome = audit(&ladder(), &format!("| mode | median (ms) | vs hare |\n|-|-|-|\n{rows}"));
    assert_eq!(having(&outcome, "wrong"), ["4.99x"]);
    find(&outcome["numbers"], json!({"figure": "p50(fox) / p50(hare)", "records_give": "3.00x"}));
}

#[test]
fn a_ratio_between_modes_of_one_rank_asserts_no_order() {
    let rows = "| 1= | hare | 100.0 | 1.00x |\n| 1= | fox | 300.0 | 3.00x |\n| 3 | snail | 800.0 | 8.00x |\n";
    let outcome = audit(&ladder(), &format!("| rank | mode | median (ms) | ratio |\n|-|-|-|-|\n{rows}"));
    assert_eq!(comparisons(&outcome), [(5, "p50(hare) < p50(snail)", "supported")]);
}

#[test]
fn a_number_is_not_taken_for_that_of_a_group_which_its_sentence_does_not_name() {
    // The median of hare is 125.5 ms, and so is that of fox in the north alone.
    let cells = [("hare", "north", 115.5), ("hare", "south", 125.5), ("hare", "west", 135.5)];
    let cells = cells.into_iter().chain([("fox", "north", 125.5), ("fox", "south", 347.5), ("fox", "west", 562.5)]);
    let lines = |(mode, region, median): (&'static str, &'static str, f64)| {
        (-5..=5).map(move |step| format!("{mode},{region},{}\n", median + f64::from(step) / 5.0))
    };
    let folder = Folder::new();
    folder.write("in/run.csv", format!("mode,region,latency_ms\n{}", String::from_iter(cells.flat_map(lines))));
    let article = "| mode | median |\n|-|-|\n| hare | 125.5 ms |\n| fox | 347.5 ms |\n\n\
        | region | hare | fox |\n|-|-|-|\n| north | 115.5 ms | 125.5 ms |\n| west | 135.5 ms | 562.5 ms |\n\n\
        Hare is faster than fox: the median is 125.5 ms against 347.5 ms.\n";
    find(&audit(&folder, article)["numbers"], json!({"line": 11, "text": "125.5 ms", "figure": "p50(hare)"}));
}

#[test]
fn what_the_tool_writes_is_not_accused() {
    let folder = shop(&["today"]);
    for [a, b] in [["cached", "direct"], ["direct", "cached"], ["direct", "proxy"]] {
        let said = folder.run(&["compare", a, b, "in"]).stdout;
        let outcome = audit(&folder, said.split_once("Safe to publish").unwrap().1);
        assert_eq!(outcome["status"], 0, "{said}{outcome:#}");
    }
    folder.run(&["build", "in", "--output", "out"]).exits(0);
    let outcome = audit(&folder, &folder.read("out/report.md"));
    assert!(outcome["status"] == 0 && having(&outcome, "reproduced").len() > 9, "{outcome:#}");

    let figures = format!("The median is {:.1} ms against {:.1} ms.", median("direct"), median("proxy"));
    let article = format!("{HEAD}{}\nWe cannot tell which is faster. {figures}\n", rows("today", MODES));
    assert_eq!(comparisons(&audit(&folder, &article)), []);
    let later = format!("{HEAD}{}\nWe cannot tell which is faster.\n\nIt is close. {figures}\n", rows("today", MODES));
    assert_eq!(comparisons(&audit(&folder, &later)), []);
    let open = |mode| {
        let (own, change) = (median(mode), 100.0 * (median(mode) / median("cached") - 1.0));
        format!("| {mode} | {own:.1} | {change:+.1}% (-20% or more) |\n")
    };
    let table = format!("| mode | median (ms) | change |\n|-|-|-|\n{}", String::from_iter(MODES.map(open)));
    assert_eq!(comparisons(&audit(&folder, &table)), []);
    assert_ne!(comparisons(&audit(&folder, &table.replace(" (-20% or more)", ""))), []);

    // The lower ends of these intervals are the least times, but for the last.
    let rows =
        "| hare | 100.0 (90.0 to 103.1) |\n| fox | 300.0 (290.0 to 303.1) |\n| snail | 800.0 (791.3 to 803.1) |\n";
    let outcome = audit(&ladder(), &format!("| mode | median (ms) |\n|-|-|\n{rows}"));
    assert_eq!((having(&outcome, "reproduced"), &outcome["status"]), (vec!["100.0", "300.0", "800.0"], &0.into()));
}

#[test]
fn a_sentence_that_names_no_mode_is_not_charged() {
    let round = |n: usize| {
        [("oak", 500.0), ("elm", 400.0), ("fir", 300.0)].map(|(mode, ms)| format!("{mode},{}", ms + wobble(n)))
    };
    let folder = table("mode,elapsed_ms", (0..33).flat_map(round));
    let wrong = |subject: &str| {
        let table = "| mode | median (ms) |\n|-|-|\n| oak | 500.5 |\n| fir | 300.5 |";
        let said = format!("The median time{subject} is 342.2 ms, and the p95 is 401.0 ms.");
        having(&audit(&folder, &format!("# Trees\n\nWe tried oak, elm and fir.\n\n{table}\n\n{said}\n")), "wrong").len()
    };
    assert_eq!([wrong(""), wrong(" of elm")], [0, 1]);
}

#[test]
fn a_factor_in_brackets_is_of_whichever_mode_the_numbers_show() {
    let (cached, direct) = (median("cached"), median("direct"));
    let sentence =
        format!("Cached took {cached:.2} ms vs. {direct:.2} ms for direct ({:.2}x faster).", direct / cached);
    let found = audit(&shop(&["today"]), &sentence);
    assert!(matches!(comparisons(&found)[..], [(1, _, "supported")]), "{found}");
    let untrue = format!("We replaced cached with direct, which is {:.2}x faster.", direct / cached);
    assert_eq!(audit(&shop(&["today"]), &untrue)["status"], 1);
}
