//! What users keep must open in every later release. Add to these samples, and never edit them.

use serde_json::{Value, json};

use crate::support::*;

#[test]
fn version_1_of_the_configuration_the_markers_and_the_exports_still_opens() {
    let (folder, stored) = (Folder::new(), project("tests/stored/v1"));
    folder.run(&["check", &stored, "--writeup", &format!("{stored}/post.md")]).exits(0);
    for export in ["records.jsonl", "records.csv", "records.parquet"] {
        let summary = folder.build(&project(&format!("tests/stored/v1-exports/{export}")));
        let verified = cell(&summary, "verified", "normal");
        assert_eq!([&summary["runs"][0]["name"], &summary["runs"][0]["environment"]], ["monday", "hosted"]);
        assert_eq!(verified["latency_answered"]["p50"]["value"], 1500.5);
        assert_eq!(verified["agreement"], json!({"agreed": 1, "compared": 2, "unverified": 1}));
    }
}

/// Every key of `old` is in `new`. So is every value, but for words, verdicts and the ends of intervals, whose methods may improve.
#[track_caller]
fn assert_kept(old: &Value, new: &Value, path: &str) {
    match old {
        Value::Object(fields) => fields.iter().for_each(|(key, value)| {
            assert_kept(value, new.get(key).unwrap_or_else(|| panic!("{path}.{key} is gone")), &format!("{path}.{key}"))
        }),
        Value::Array(items) => {
            assert_eq!(Some(items.len()), new.as_array().map(Vec::len), "{path}");
            items
                .iter()
                .enumerate()
                .for_each(|(place, item)| assert_kept(item, &new[place], &format!("{path}[{place}]")));
        }
        _ if [
            ".lo",
            ".hi",
            "_no_answer",
            ".message",
            ".evidence",
            ".verdict",
            ".winner",
            ".obstacle",
            ".generator",
        ]
        .iter()
        .any(|key| path.ends_with(key)) => {}
        // A ranking's gaps are like for like, and a label may now be found to reverse a result.
        _ if path.ends_with(".unlike_work") || (path.contains(".places[") && path.contains(".relative.")) => {}
        Value::Number(number) if new.is_number() => assert_close(new, number.as_f64().unwrap(), 1e-9),
        _ => assert_eq!(new, old, "{path}"),
    }
}

fn stored_json(path: &str) -> Value {
    serde_json::from_str(&std::fs::read_to_string(project(&format!("tests/stored/{path}"))).unwrap()).unwrap()
}

#[test]
fn every_key_of_a_stored_summary_is_still_there() {
    for study in ["v1-summary", "labels"] {
        let summary = Folder::new().build(&project(&format!("tests/stored/{study}")));
        assert_kept(&stored_json(&format!("{study}/summary.json")), &summary, study);
    }
}

#[test]
fn a_configuration_markers_and_exports_with_labels_and_measures_still_open() {
    let (folder, stored) = (Folder::new(), project("tests/stored/labels"));
    folder.run(&["check", &stored, "--writeup", &format!("{stored}/post.md")]).exits(0);
    for export in ["records.jsonl", "records.csv", "records.parquet"] {
        let path = project(&format!("tests/stored/labels-exports/{export}"));
        let summary = folder.build(&path);
        let measure = |name| find(&cell(&summary, "large-0301", "normal")["measures"], json!({"measure": name}));
        // Its 24 records have 140.5 to 163.5 ms, and every fourth is wrong.
        assert_eq!([&measure("ttft_ms")["p50"]["value"], &measure("ttft_ms")["unit"]], [&json!(151.5), &json!("ms")]);
        assert_eq!([&measure("correct")["k"], &measure("correct")["better"]], [&json!(18), &json!("higher")]);
        let selected =
            folder.run(&["records", &path, "--where", "size=long", "--where", "cache=hit", "--format", "jsonl"]);
        assert_eq!(selected.exits(0).stdout.lines().count(), 8);
    }
}

#[test]
fn sync_brings_stored_tables_and_charts_up_to_date_and_leaves_the_prose() {
    let marked = regex::Regex::new("(?s)(<!-- report: .*? -->).*?<!-- /report -->").unwrap();
    for (sample, markers) in [("v1-exhibits", "9 of 9"), ("checksums", "2 of 2")] {
        let folder = Folder::new();
        for (name, bytes) in files_under(project(&format!("tests/stored/{sample}")).as_ref()) {
            folder.write(&name, bytes);
        }
        let prose = |post: String| marked.replace_all(&post, "$1").into_owned();
        let before = folder.read("post.md");
        folder.run(&["sync", ".", "--writeup", "post.md"]).exits(0);
        assert_has(&folder.run(&["check", ".", "--writeup", "post.md"]).exits(0).stdout, &[markers]);
        assert_ne!(folder.read("post.md"), before);
        assert_eq!(prose(folder.read("post.md")), prose(before));
    }
}

#[test]
fn a_configuration_with_recipes_still_opens() {
    let summary = Folder::new().build(&project("tests/stored/recipes"));
    let groups = &summary["environments"][0]["groups"];
    let oak = find(&find(groups, json!({"labels": {"cores": "4"}}))["cells"], json!({"mode": "oak"}));
    // Its two queries under 3 took 0.25, 0.5, 0.75 and 9 s, and the last of those failed.
    assert_eq!([&oak["answered"]["k"], &oak["answered"]["n"]], [3, 4]);
    assert_eq!(oak["latency_answered"]["p50"]["value"], 500.0);
}

#[test]
fn the_files_of_report_run_still_open_whole() {
    let (folder, stored) = (Folder::new(), |name: &str| project(&format!("tests/stored/run/{name}.jsonl")));
    let text = std::fs::read_to_string(stored("0.3.0")).unwrap();
    let lines = text.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    let counted = lines.filter(|line| line["mode"] == "up" && line["warmup"] == false);
    let mut times = Vec::from_iter(counted.map(|line| line["elapsed_ms"].as_f64().unwrap()));
    times.sort_by(f64::total_cmp);
    let summary = folder.build(&stored("0.3.0"));
    assert_eq!(
        [&summary["runs"][0]["environment"], &cell(&summary, "up", "normal")["records"]],
        [&json!("local"), &json!(6)]
    );
    assert_close(&cell(&summary, "up", "normal")["latency"]["p50"]["value"], times[2], 1e-9);

    let summary = folder.build(&stored("options"));
    assert_eq!(cell(&summary, "plain", "invalid_input")["success"]["k"], 6);
    let measure =
        |name| find(&cell(&summary, "plain", "normal")["measures"], json!({"measure": name, "better": "lower"}));
    assert!(measure("cpu_ms")["p50"]["value"].is_number() && measure("peak_rss_bytes")["unit"] == "bytes");
    // `seq 1 10 1000` prints 389 bytes.
    assert_eq!(measure("output_bytes")["p50"]["value"], 389.0);
    let selected =
        ["records", &stored("options"), "--where", "step=10", "--where", "concurrency=2", "--format", "jsonl"];
    assert_eq!(folder.run(&selected).exits(0).stdout.lines().count(), 12);

    folder.build(&stored("range"));
    assert_has(&folder.read("out/report.md"), &["Commit by commit", "3 commits"]);
}
