//! What `summary.json` and `compare --json` say of measures, groups and runs. Expected values are worked out by hand.

use serde_json::{Value, json};

use crate::built;
use crate::support::*;

/// 21 cases in turns. `quick` takes 100.5 to 120.5 ms at 50.5 to 70.5 tokens a second, and is right in 7.
/// `wise` takes 200 ms more at 100 tokens a second more, is right in 20, and fails in the last.
fn two_models() -> Vec<Value> {
    let row = |mode, case: u32| {
        let (is_wise, step) = (mode == "wise", f64::from(case * 8 % 21));
        let [time, speed] = if is_wise { [300.5, 150.5] } else { [100.5, 50.5] }.map(|start| start + step);
        let ok = !(is_wise && step == 20.0);
        json!({
            "mode": mode, "case": format!("c{case}"), "elapsed_ms": time, "tokens_per_s": speed, "ok": ok,
            "correct": ok && (is_wise || case % 3 == 1),
        })
    };
    (0..21).flat_map(|case| [row("quick", case), row("wise", case)]).collect()
}

#[test]
fn a_cell_has_each_measure_with_its_unit_and_direction() {
    let (_, summary) = built(two_models());
    let measure = |mode, name| find(&cell(&summary, mode, "normal")["measures"], json!({"measure": name}));
    let speed = measure("quick", "tokens_per_s");
    assert_eq!([&speed["unit"], &speed["better"]], ["per_s", "higher"]);
    assert_eq!(["p50", "p95", "mean"].map(|stat| &speed[stat]["value"]), [60.5, 69.5, 60.5]);
    let time = measure("wise", "elapsed_ms");
    assert_eq!([&time["mean"]["no_answer"], &time["answered"]["mean"]["value"]], [&json!(true), &json!(310.0)]);
    let score = measure("quick", "correct");
    assert_eq!(
        [&score["unit"], &score["k"], &score["n"], &score["p50"]],
        [&json!("flag"), &json!(7), &json!(21), &Value::Null]
    );
}

#[test]
fn verdicts_on_speed_and_on_score_are_separate() {
    let (folder, summary) = built(two_models());
    let other = |name, stat| find(&summary["runs"][0]["other_comparisons"], json!({"measure": name, "stat": stat}));
    let said = |it: &Value| [it["verdict"].clone(), it["winner"].clone()];
    assert_eq!(said(comparison(&summary, "wise", "quick")), ["slower", "quick"]);
    assert_eq!(said(other("tokens_per_s", "p50")), ["faster", "wise"]);
    assert_eq!(said(other("correct", "mean")), ["higher", "wise"]);
    assert_eq!(other("tokens_per_s", "p50")["won"], json!({"a": 20, "b": 1}));
    assert_eq!(other("elapsed_ms", "mean")["obstacle"], "mean_of_failures");
    assert_eq!(comparison(&summary, "wise", "quick")["measured"]["how"], "fixed_order");
    let best = |name| &find(&summary["environments"][0]["rankings"], json!({"measure": name}))["places"][0]["mode"];
    assert_eq!([best("elapsed_ms"), best("correct")], ["quick", "wise"]);

    let asked = folder.run(&["compare", "quick", "wise", "in", "--measure", "correct", "--json"]).exits(0).json();
    assert_eq!([&asked["measure"], &asked["conclusions"][0]["verdict"]], ["correct", "lower"]);
    assert_close(&asked["runs"][0]["comparisons"][0]["difference"]["value"], -13.0 / 21.0, 1e-12);
}

#[test]
fn groups_and_filters_are_named() {
    let row = |mode, round: u32| {
        let (size, time) = [("small", 10.5), ("large", 900.5)][round as usize % 2];
        let factor = if (mode == "b") == (size == "small") { 2.0 } else { 1.0 };
        json!({"mode": mode, "size": size, "elapsed_ms": time * factor + f64::from(round % 3) / 4.0, "ok": true})
    };
    let (folder, summary) = built((0..42).flat_map(|round| [row("a", round), row("b", round)]));
    let pooled = comparison(&summary, "b", "a");
    assert_eq!([&pooled["verdict"], &pooled["unlike_work"]["cause"]], ["inconclusive", "reverses"]);
    let group = |size| find(&summary["environments"][0]["groups"], json!({"labels": {"size": size}}));
    assert_eq!(["small", "large"].map(|size| &group(size)["comparisons"][0]["verdict"]), ["slower", "faster"]);
    assert_eq!(find(&group("small")["cells"], json!({"mode": "b"}))["latency"]["p50"]["value"], 21.25);

    let filtered = folder.write("in/report.toml", "where = 'size!=large'").build("in");
    assert_eq!(filtered["filters"], json!([{"label": "size", "value": "large", "negated": true}]));
    assert_eq!([&filtered["filtered_out"], &filtered["runs"][0]["records"]], [42, 42]);
}

#[test]
fn an_environment_joins_its_runs_without_pooling_their_records() {
    let folder = Folder::new();
    for (run, time, count) in [("x", 100.5, 11), ("y", 110.5, 11), ("z", 150.5, 101)] {
        let of_mode = |mode, time| records(mode, vec![time; count]);
        folder.write_lines(&format!("in/{run}.jsonl"), [of_mode("a", time), of_mode("b", time * 3.0)].concat());
    }
    let joined = &folder.build("in")["environments"][0];
    // The pooled median would be that of the largest run.
    let median = &find(&joined["cells"], json!({"mode": "a"}))["latency"]["p50"]["value"];
    assert!((110.0..125.0).contains(&median.as_f64().unwrap()), "{median}");
    assert_eq!(
        [&joined["comparisons"][0]["runs"], &joined["runs"]],
        [&json!({"a": 3, "b": 3}), &json!(["x", "y", "z"])]
    );
}
