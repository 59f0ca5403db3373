//! Tables that people wrote with scripts of their own. The figures were computed apart from `report`.

use serde_json::{Value, json};

use crate::shared;
use crate::support::*;

fn built(path: &str, options: &[&str]) -> Value {
    let (folder, path) = (Folder::new(), shared(path));
    folder.run(&[&["build", &path, "-o", "out"], options].concat()).exits(0);
    serde_json::from_str(&folder.read("out/summary.json")).unwrap()
}

fn answered(summary: &Value, mode: &str) -> [u64; 2] {
    ["k", "n"].map(|part| cell(summary, mode, "all")["answered"][part].as_u64().unwrap())
}

fn median<'s>(summary: &'s Value, mode: &str) -> &'s Value {
    &cell(summary, mode, "all")["latency_answered"]["p50"]["value"]
}

fn runs(summary: &Value) -> usize {
    summary["runs"].as_array().unwrap().len()
}

#[test]
fn a_column_of_http_codes_tells_failure() {
    assert_eq!(answered(&built("traps/status-code", &[]), "a"), [0, 20]);
}

#[test]
fn a_total_is_no_record_and_a_case_named_sum_is_one() {
    let totals = built("traps/totals", &[]);
    assert_eq!([answered(&totals, "a"), answered(&totals, "b")], [[10, 10]; 2]);
    assert_eq!(answered(&built("traps/case-sum", &[]), "a"), [5, 5]);
}

#[test]
fn rows_give_their_own_units() {
    let summary = built("traps/units-by-row", &[]);
    assert_close(median(&summary, "before"), 0.955, 1e-9);
    assert_close(median(&summary, "after"), 1.205, 1e-9);
}

#[test]
fn partitioned_parquet_is_one_run() {
    for (path, rows) in [("traps/parquet-hive", 30), ("traps/parquet-spark", 12)] {
        let summary = built(path, &[]);
        assert_eq!((runs(&summary), answered(&summary, "fast"), answered(&summary, "slow")), (1, [rows; 2], [rows; 2]));
    }
}

#[test]
fn parquet_dates_uuids_durations_and_gaps_are_read() {
    for path in ["traps/parquet-date-run", "traps/parquet-duck-uuid", "traps/parquet-duration"] {
        let summary = built(path, &[]);
        assert_eq!((median(&summary, "a"), answered(&summary, "b")), (&json!(3.5), [2, 3]), "{path}");
    }
    assert_eq!(built("traps/parquet-date-run", &[])["runs"][0]["name"], "2026-03-02");
    assert_eq!(answered(&built("traps/parquet-nan-time", &[]), "a"), [1, 2]);
}

#[test]
fn a_load_script_reads_with_or_without_its_time_named() {
    for options in [&[][..], &["--time", "wall_ms"]] {
        let summary = built("wild/router-load", options);
        assert_eq!(answered(&summary, "load_log"), [318, 429]);
        assert_close(median(&summary, "load_log"), 19.161, 5e-4);
    }
}

#[test]
fn records_come_from_the_list_inside_a_document() {
    assert_eq!(answered(&built("wild/smart-router", &[]), "smart"), [7, 12]);
}

#[test]
fn options_settle_a_table_in_doubt() {
    assert_has(&Folder::new().refusal(&shared("wild/bioimage")), &["--time", "`chunk_distance`"]);
    let summary = built("wild/bioimage", &["--time", "seconds", "--mode-from", "type", "--where", "source=s3"]);
    assert_close(median(&summary, "Zarr"), 128.435, 5e-4);
    assert_close(median(&summary, "HDF5"), 999.456, 5e-4);
    let grouped = built("wild/bioimage", &["--time", "seconds", "--mode-from", "type", "--by", "source"]).to_string();
    assert_has(&grouped, &["128.43", "999.45"]);
}

#[test]
fn file_names_give_two_modes_in_three_runs() {
    let summary = built("wild/vlm-latency", &["--time", "times_to_completion:s"]);
    let (qwen, claude) = ("qwen2.5_vl_7b_instruct_results", "claude-sonnet-4-20250514_results");
    assert_eq!((runs(&summary), answered(&summary, qwen), answered(&summary, claude)), (3, [60, 60], [60, 60]));
    let path = shared("wild/vlm-latency");
    let compared = Folder::new().run(&["compare", qwen, claude, &path, "--time", "times_to_completion:s"]).exits(0);
    assert_has(&compared.stdout.split_whitespace().collect::<Vec<_>>().join(" "), &[&format!("{qwen} is faster")]);
}
