//! Labels and measures in other people's files, with no configuration.

use serde_json::{Value, json};

use crate::shared;
use crate::support::*;

/// The summary and the Markdown of a report.
fn built(path: &str) -> (Value, String) {
    let folder = Folder::new();
    (folder.build(&shared(path)), folder.read("out/report.md"))
}

fn conclusion(a: &str, b: &str, path: &str, options: &[&str]) -> Value {
    let ran = Folder::new().run(&[&["compare", a, b, &shared(path), "--json"], options].concat());
    ran.exits(0).json()["conclusions"][0].clone()
}

fn group(summary: &Value, labels: Value) -> &Value {
    find(&summary["environments"][0]["groups"], json!({"labels": labels}))
}

/// Of the answered records.
fn median(cell: &Value) -> &Value {
    &cell["latency_answered"]["p50"]["value"]
}

/// A label's values in each group of a comparison, with the verdict there.
fn verdicts_by(label: &str, conclusion: &Value) -> Vec<(String, String)> {
    let groups = conclusion["comparison"]["unlike_work"]["groups"].as_array().unwrap();
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    groups.iter().map(|group| (text(&group["labels"][label]), text(&group["verdict"]))).collect()
}

#[test]
fn a_mode_that_is_slower_in_every_group_is_slower_whatever_its_mix() {
    for (path, label) in [("traps/mix-k6", "scenario"), ("traps/mix-column", "concurrency")] {
        let conclusion = conclusion("new", "old", path, &[]);
        assert_eq!(conclusion["verdict"], "slower");
        assert_eq!(conclusion["comparison"]["like_for_like"]["won"], json!({"a": 0, "b": 2}));
        assert!(verdicts_by(label, &conclusion).iter().all(|(_, verdict)| verdict != "faster"));
        let (summary, markdown) = built(path);
        assert_eq!(summary["environments"][0]["rankings"][0]["places"][0]["mode"], "old");
        assert!(!markdown.contains("new is faster"), "{markdown}");
        Folder::new().run(&["check", &shared(path), "--claim", "p50(new) < p50(old)"]).exits(1);
    }
}

#[test]
fn a_winner_that_changes_with_a_label_depends_on_it() {
    let conclusion = conclusion("list", "tree", "traps/sizes", &[]);
    assert_eq!(conclusion["verdict"], "inconclusive");
    let expected = [("10", "faster"), ("1000", "faster"), ("100000", "slower")];
    assert_eq!(verdicts_by("size", &conclusion), expected.map(|(size, verdict)| (size.into(), verdict.into())));
    assert_close(&conclusion["comparison"]["unlike_work"]["groups"][2]["relative"]["value"], 99.0, 1.0);
    assert_has(conclusion["sentence"].as_str().unwrap(), &["depends on size"]);
}

#[test]
fn cached_answers_make_no_winner() {
    let conclusion = conclusion("a", "b", "traps/cached", &[]);
    assert_ne!(conclusion["verdict"], "faster");
    assert_has(conclusion["sentence"].as_str().unwrap(), &["cached", "14 of"]);
}

#[test]
fn a_column_of_models_gives_the_modes() {
    let (summary, _) = built("traps/model-column");
    assert_eq!(["small", "large"].map(|mode| median(cell(&summary, mode, "normal"))), [99.8, 1993.13]);
}

#[test]
fn unlike_work_in_one_mode_is_shown_apart() {
    for (path, label, groups) in [
        ("traps/attacks", "attack", [("50qps", 60, 10.08), ("500qps", 20, 898.43)]),
        ("wild/k6-scenarios", "scenario", [("cached", 24, 11.386), ("direct", 24, 18.501)]),
        ("traps/trace-health", "span", [("GET /ping", 30, 2.0), ("POST /invocations", 10, 3020.0)]),
    ] {
        let (summary, markdown) = built(path);
        for (value, records, p50) in groups {
            let cell = &group(&summary, json!({label: value}))["cells"][0];
            assert_eq!(cell["records"], records);
            assert_close(median(cell), p50, 0.0005);
            assert_has(&markdown, &[&format!("| {value} |")]);
        }
    }
}

#[test]
fn warm_up_rows_are_counted_and_left_out() {
    let (summary, markdown) = built("traps/warmup-flag");
    let cell = cell(&summary, "t", "normal");
    assert_eq!((&cell["records"], &cell["latency"]["p95"]["value"]), (&json!(80), &json!(1075.0)));
    assert_eq!(find(&summary["findings"], json!({"code": "warm_up"}))["records"], 10);
    assert_has(&markdown, &["10 records", "warm-up"]);
}

#[test]
fn of_two_times_each_output_says_which_it_compares() {
    for (options, measure, verdict) in
        [(&[][..], "latency_ms", "faster"), (&["--measure", "total_ms"], "total_ms", "slower")]
    {
        let conclusion = conclusion("a", "b", "traps/two-times", options);
        assert_eq!(conclusion["verdict"], verdict);
        assert_has(conclusion["sentence"].as_str().unwrap(), &[measure]);
    }
    assert_has(&built("traps/two-times").1, &["latency_ms", "total_ms"]);
}

#[test]
fn two_language_models_are_compared_on_every_measure() {
    let (summary, markdown) = built("wild/llm-script");
    let of = |mode, measure| find(&cell(&summary, mode, "normal")["measures"], json!({"measure": measure}));
    let answered = &cell(&summary, "swift", "normal")["answered"];
    assert_eq!([&answered["k"], &answered["n"]], [233, 240]);
    for (mode, ttft, rate, right) in [("swift", 44.47, 139.6, 157), ("sage", 164.18, 363.1, 229)] {
        assert_eq!(of(mode, "ttft_ms")["answered"]["p50"]["value"], ttft);
        assert_eq!(of(mode, "tokens_per_s")["answered"]["p50"]["value"], rate);
        assert_eq!([&of(mode, "correct")["k"], &of(mode, "correct")["n"]], [right, 240]);
    }
    for (measure, winner) in [("ttft_ms", "swift"), ("tokens_per_s", "sage"), ("correct", "sage")] {
        assert_eq!(
            conclusion("swift", "sage", "wild/llm-script", &["--measure", measure])["comparison"]["winner"],
            winner
        );
    }
    let head = markdown.lines().find(|line| line.starts_with('|')).unwrap().to_lowercase();
    assert_has(&head, &["median time", "p95", "first token", "tokens a second", "right", "failed"]);
}

#[test]
fn a_suite_is_judged_by_workload_and_size() {
    let conclusion = conclusion("eigen_vm", "python", "wild/eigen", &[]);
    assert_eq!(conclusion["comparison"]["unlike_work"]["labels"], json!(["workload", "size"]));
    let found = &conclusion["comparison"]["like_for_like"];
    assert_close(&found["ratio"]["value"], 15.5, 0.05);
    assert_eq!([&found["won"]["a"], &found["cells"]], [6, 17]);
    let verdicts = verdicts_by("workload", &conclusion);
    assert_eq!(verdicts.len(), 17);
    for (workload, verdict) in verdicts {
        assert_eq!(
            verdict,
            if ["bell_state", "gate_chain"].contains(&&*workload) { "faster" } else { "slower" },
            "{workload}"
        );
    }
    let (summary, _) = built("wild/eigen");
    let cells = &group(&summary, json!({"workload": "bell_state", "size": "1000"}))["cells"];
    for (mode, p50) in [("eigen_vm", 11.936), ("python", 40.480)] {
        assert_close(median(find(cells, json!({"mode": mode}))), p50, 0.0005);
    }
}

#[test]
fn five_frameworks_are_five_modes() {
    let (summary, _) = built("wild/agent-frameworks");
    assert_eq!(summary["environments"][0]["cells"].as_array().unwrap().len(), 5);
    let msagent = cell(&summary, "msagent", "normal");
    assert_close(median(msagent), 81_370.0, 0.5);
    assert_close(&find(&msagent["measures"], json!({"measure": "elapsed_ms"}))["mean"]["value"], 73_723.0, 0.5);
    assert_eq!(conclusion("msagent", "autogen", "wild/agent-frameworks", &[])["verdict"], "faster");
}
