//! `report audit` on sentences: their numbers, and what they assert.

use serde_json::{Value, json};

use crate::audit::{HEAD, audit, having, rows};
use crate::shop::*;
use crate::support::*;

fn comparisons(audit: &Value) -> Vec<(u64, &str, &str)> {
    let all = audit["comparisons"].as_array().unwrap().iter();
    all.map(|it| (it["line"].as_u64().unwrap(), it["test"].as_str().unwrap(), it["verdict"].as_str().unwrap()))
        .collect()
}

#[test]
fn a_sentence_that_sets_two_modes_against_each_other_is_judged() {
    let (faster, slower) = ("p50(cached) < p50(direct)", "p50(direct) < p50(cached)");
    let figures = format!("Mediaani: cached {:.2} ms, direct {:.2} ms.", median("cached"), median("direct"));
    let table = [
        ("Cached is faster than direct.", Some((faster, "supported"))),
        ("Surprisingly, direct is much faster than cached.", Some((slower, "contradicted"))),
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
        // These may be true of something else, so none is contradicted.
        ("On a cold disk, direct is faster than cached.", Some((slower, "inconclusive"))),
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
