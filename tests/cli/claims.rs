//! The claim language and `report check`.

use serde_json::json;

use crate::support::*;
use crate::{ramp, three_modes};

#[track_caller]
pub fn assert_verdicts(folder: &Folder, table: &[(&str, &str)]) {
    let claims = table.iter().flat_map(|(claim, _)| ["--claim", claim]);
    let ran = folder.run(&["check", "in", "--json"].into_iter().chain(claims).collect::<Vec<_>>());
    assert_ne!(ran.status, 2, "{}", ran.stderr);
    let judged = ran.json();
    let verdicts = judged["claims"]
        .as_array()
        .unwrap()
        .iter()
        .map(|claim| (claim["id"].as_str().unwrap(), claim["verdict"].as_str().unwrap()));
    assert_eq!(verdicts.collect::<Vec<_>>(), table);
}

#[test]
fn an_equality_holds_to_the_digits_written() {
    assert_verdicts(
        &three_modes(),
        &[
            ("p50(slow) = 1.1 s", "supported"),
            ("p50(slow) = 1.10s", "supported"),
            ("p50(slow) = 1,100.5 ms", "supported"),
            ("p50(slow) = 1.11 s", "contradicted"),
            ("p50(slow) = 1100.50 s", "contradicted"),
            ("p90(fast) = 118500 µs", "supported"),
            ("p50(fast) - p50(slow) = -990 ms", "supported"),
            ("p50(fast) - p50(slow) = 990 ms", "contradicted"),
            // Ranks 6 and 16 of 21.
            ("p50(fast).lo = 105.5 ms", "supported"),
            ("p50(fast).hi = 115.5 ms", "supported"),
            ("p95(fast).hi = 1 s", "insufficient_data"),
            ("(p50(fast) - p50(slow)).n = 21", "supported"),
            ("success(fast).k = 21", "supported"),
            // 0.025 to the power of 1/21.
            ("success(fast).lo = 83.9%", "supported"),
        ],
    );
}

#[test]
fn zero_and_a_hundred_per_cent_must_be_exact() {
    let folder = Folder::new();
    let (mostly, rarely) =
        (records("mostly", [1.5; 300]), records("rarely", [1.5; 300]).into_iter().map(|it| failed(it, "mcp")));
    folder.write_lines(
        "in/run.jsonl",
        mostly.into_iter().chain(rarely).chain([failed(record("mostly", "x", 1.5), "mcp"), record("rarely", "x", 1.5)]),
    );
    assert_verdicts(
        &folder,
        &[
            ("success(mostly) = 100%", "contradicted"),
            ("success(mostly) = 99.7%", "supported"),
            ("answered(rarely) = 0%", "contradicted"),
            ("success(mostly) > success(rarely)", "supported"),
            ("p50(rarely) < 1000 s", "contradicted"),
            ("p50(rarely, of=answered) = 1.5 ms", "supported"),
        ],
    );
}

#[test]
fn an_inequality_needs_the_whole_interval() {
    assert_verdicts(
        &three_modes(),
        &[
            ("p50(fast) < 116 ms", "supported"),
            ("p50(fast) < 115.5 ms", "inconclusive"),
            ("p50(fast) <= 115.5 ms", "supported"),
            ("p50(fast) < 105 ms", "contradicted"),
            ("p50(fast) > 105 ms", "supported"),
            ("p95(fast) < 5 s", "insufficient_data"),
            ("p95(fast) < 100 ms", "contradicted"),
            ("success(fast) >= 80%", "supported"),
            ("success(fast) >= 90%", "inconclusive"),
            ("success(fast, class=fault_injection) >= 1%", "insufficient_data"),
            ("success(fast, env=hosted) >= 1%", "insufficient_data"),
        ],
    );
}

#[test]
fn comparisons_and_margins() {
    assert_verdicts(
        &three_modes(),
        &[
            ("p50(fast) < p50(slow)", "supported"),
            ("p50(slow) > p50(fast)", "supported"),
            ("p50(slow) < p50(fast)", "contradicted"),
            ("p50(slow) < p50(twin)", "inconclusive"),
            ("p95(fast) < p95(slow)", "insufficient_data"),
            // The two can differ by 200 ms at the very most.
            ("p50(slow) ~ p50(twin) within 25%", "supported"),
            ("p50(slow) ~ p50(twin) within 201 ms", "supported"),
            ("p50(slow) ~ p50(twin) within 1%", "inconclusive"),
            ("p50(fast) ~ p50(slow) within 10%", "contradicted"),
        ],
    );
}

#[test]
fn an_inequality_on_agreement_counts_records_not_quotes() {
    let folder = Folder::new();
    let many_quotes = |record| with(record, json!({"result_count": 100, "agreements": vec![true; 100]}));
    folder.write_lines("in/run.jsonl", records("verified", [1.5; 3]).into_iter().map(many_quotes));
    assert_verdicts(
        &folder,
        &[("agreement(verified) >= 90%", "inconclusive"), ("agreement(verified).n = 300", "supported")],
    );
}

#[test]
fn a_claim_is_judged_over_its_runs_and_never_across_environments() {
    let folder = Folder::new();
    for (run, start, count) in [("x", 10.5, 21), ("y", 500.5, 21), ("z", 10.5, 2)] {
        folder.write_lines(
            &format!("in/{run}.jsonl"),
            records(if run == "z" { "b" } else { "a" }, ramp(start, 1.0, count)),
        );
    }
    assert_verdicts(
        &folder,
        &[
            ("p50(a) < 1 s", "supported"),
            ("p50(a) < 100 ms", "inconclusive"),
            ("p50(a) < 5 ms", "contradicted"),
            ("p50(a) < 510 ms", "inconclusive"),
            ("p50(a, run=x) < 100 ms", "supported"),
            ("p50(b) < 1 s", "insufficient_data"),
            ("p50(a) < p50(b)", "insufficient_data"),
        ],
    );
    folder.write_lines("in/hosted/h.jsonl", records("a", [7.5]));
    assert_has(
        &folder.run(&["check", "in", "--claim", "p50(a) < 1 s"]).exits(2).stderr,
        &["env=hosted", "env=local", "run=x"],
    );
    assert_verdicts(&folder, &[("p50(a, env=local) < 1 s", "supported")]);
}

#[test]
fn a_mistake_is_pointed_at_with_the_nearest_name() {
    let folder = three_modes();
    for (claim, words, column) in [
        ("p50(fats) < 1 s", "the nearest is `fast`", 4),
        ("sucess(fast) > 1%", "the nearest is `success`", 0),
        ("p50(fast, rnu=run) < 1 s", "the nearest is `run`", 10),
        ("p50(fast, run=rum) < 1 s", "the nearest is `run`", 14),
        ("p50(fast, class=norml) < 1 s", "the nearest is `normal`", 16),
        ("p50(fast) < 1", "needs its unit", 12),
        ("p50(fast) < 1,5 s", "not a number like", 12),
        ("success(fast) > 0.8", "per cent", 16),
        ("p50(fast) < p95(slow)", "the same figure", 12),
        ("p50(fast) 1 s", "expected =", 10),
        ("p50(fast) < 1 s or so", "left over", 16),
    ] {
        let pointer = format!("\n    {claim}\n    {}^", " ".repeat(column));
        assert_has(&folder.run(&["check", "in", "--claim", claim]).exits(2).stderr, &[words, &pointer]);
    }
}

#[test]
fn the_exit_status_tells_a_contradiction_from_a_miss() {
    let folder = three_modes();
    let claim = |id, test, expect| format!("[[claim]]\nid = '{id}'\ntest = '{test}'\nexpect = '{expect}'\n");
    let (holds, fails, unsure) = ("p50(fast) < p50(slow)", "p50(slow) < p50(fast)", "p50(slow) < p50(twin)");
    for (claims, status) in [
        (claim("a", holds, "supported") + &claim("b", fails, "contradicted") + &claim("c", unsure, "inconclusive"), 0),
        (claim("a", unsure, "supported") + &claim("b", fails, "inconclusive"), 1),
        (claim("a", unsure, "supported"), 3),
        (claim("a", holds, "contradicted"), 3),
        (String::new(), 2),
    ] {
        folder.write("in/report.toml", claims).run(&["check", "in"]).exits(status);
    }
    folder.write("in/report.toml", claim("a", fails, "supported"));
    assert_eq!(find(&folder.build("in")["claims"], json!({"id": "a"}))["verdict"], "contradicted");
    assert_has(
        &folder.write("in/report.toml", claim("a", "p50(x) < 1 s", "supported")).refusal("in"),
        &["report.toml:3:"],
    );
}
