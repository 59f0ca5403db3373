//! Files that could be misread in silence: each is read rightly, or the doubt is said.

use serde_json::{Value, json};

use crate::support::*;

fn study(files: &[(&str, &str)]) -> Folder {
    let folder = Folder::new();
    files.iter().for_each(|(name, text)| _ = folder.write(&format!("in/{name}"), text));
    folder
}

fn answered(summary: &Value) -> [&Value; 2] {
    ["k", "n"].map(|part| &cell(summary, "a", "normal")["answered"][part])
}

#[test]
fn common_names_of_a_failure_column_are_known_and_the_lack_of_one_is_said() {
    for (name, good, bad) in [
        ("response_code", "200", "500"),
        ("is_success", "true", "false"),
        ("returncode", "0", "1"),
        ("error", "<NA>", "boom"),
    ] {
        let table = format!("mode,latency_ms,{name}\na,1,{good}\na,2,{bad}\n");
        assert_eq!(answered(&study(&[("t.csv", &table)]).build("in")), [1, 2], "{name}");
    }
    let folder = study(&[("t.csv", "mode,latency_ms,verdict\na,1,broken\n")]);
    assert_has(
        &folder.run(&["build", "in", "-o", "out"]).stdout,
        &["time from `latency_ms` (ms), no column tells failure"],
    );
}

#[test]
fn what_is_in_doubt_is_refused_by_name() {
    for (table, config, words) in [
        ("mode,latency_ms,elapsed_s\na,100,1\n", "", "could be the time"),
        ("mode,time_s,rtt_ms\na,1,100\n", "", "could be the time"),
        ("mode,time_ms,latency\na,1772442000000,0.1\n", "", "`latency` has no unit"),
        ("mode,elapsed_ms,status\na,1,200\na,30000,\n", "", "t.csv:3: `status` is blank"),
        (
            "variant,latency_ms\na,1\n",
            "[[table]]\ntime = 'latncy_ms'\nunit = 'ms'\ncolumns = { mode = 'variant' }",
            "`latency_ms`",
        ),
        ("case_id,mode,classification,agreements,elapsed_ms\nc,a,complete,[],1\n", "", "keep them as JSON Lines"),
    ] {
        assert_has(&study(&[("t.csv", table), ("report.toml", config)]).refusal("in"), &[words]);
    }
}

#[test]
fn rows_of_totals_and_half_a_last_flag_are_left_out() {
    for (rest, left_out) in [("a,Total,30,true\na,Average,15,true\n", 2), ("a,z,12,tr", 1)] {
        let summary =
            study(&[("t.csv", &format!("mode,case,elapsed_ms,success\na,x,10,true\na,y,20,true\n{rest}"))]).build("in");
        assert_eq!((answered(&summary), findings(&summary, "skipped_input").len()), ([&json!(2), &json!(2)], left_out));
    }
}

#[test]
fn dates_in_a_run_column_are_runs() {
    let summary = study(&[("t.csv", "run,mode,elapsed_ms\n20260301,a,1\n20260302,a,2\n")]).build("in");
    assert_eq!([&summary["runs"][0]["name"], &summary["runs"][1]["name"]], ["20260301", "20260302"]);
}

#[test]
fn single_requests_with_the_same_whole_time_are_no_copies() {
    let request = r#"{"mode": "a", "elapsed_ms": 12}"#;
    let summary =
        study(&[("1.json", request), ("2.json", request), ("report.toml", "[[run]]\nfile = '*.json'")]).build("in");
    assert_eq!(answered(&summary), [2, 2]);
}

#[test]
fn harness_records_survive_a_data_frame() {
    let floats = json!({"result_count": 2.0, "started_at": 1_772_442_000_500_u64, "adapters": null});
    let folder = study(&[("r.jsonl", &with(record("a", "c", 1.5), floats).to_string())]);
    let exported = folder.run(&["records", "in", "--format", "jsonl"]).exits(0).json();
    assert_eq!(exported["results"], 2);
    assert_has(exported["started_at"].as_str().unwrap(), &["2026-03-02T09:00:00.5"]);
}

#[test]
fn a_child_without_its_root_is_no_trace_unless_it_serves_a_call() {
    let span = |trace, kind| {
        json!({
            "trace_id": trace,
            "span_id": "2",
            "parent_span_id": "1",
            "kind": kind,
            "start_time": 1_772_442_000,
            "end_time": 1_772_442_001,
        })
    };
    let summary = study(&[("a.jsonl", &format!("{}\n{}\n", span("a1", "INTERNAL"), span("b2", "SERVER")))]).build("in");
    assert_eq!(answered(&summary), [1, 1]);
    assert_has(&findings(&summary, "skipped_input").concat(), &["Line 1", "no outermost span"]);
}

#[test]
fn an_export_with_every_cell_in_quotes_reads_back() {
    let folder = study(&[("r.jsonl", &record("a", "c", 1.5).to_string())]);
    let export = folder.run(&["records", "in", "--format", "csv"]).stdout;
    let mut quoted = csv::WriterBuilder::new().quote_style(csv::QuoteStyle::Always).from_writer(Vec::new());
    for row in csv::ReaderBuilder::new().has_headers(false).from_reader(export.as_bytes()).records() {
        quoted.write_record(&row.unwrap()).unwrap();
    }
    folder.write("quoted.csv", quoted.into_inner().unwrap());
    assert_eq!(cell(&folder.build("quoted.csv"), "a", "normal")["latency"]["p50"]["value"], 1.5);
}

#[cfg(unix)]
#[test]
fn an_archive_and_a_dead_link_are_named_and_passed_over() {
    let folder = study(&[("a.csv", "elapsed_ms\n1\n"), ("b.json.xz", "packed")]);
    std::os::unix::fs::symlink("gone.json", folder.path("in/latest.json")).unwrap();
    assert_has(
        &findings(&folder.build("in"), "skipped_input").concat(),
        &["b.json.xz was left out: it is compressed", "latest.json was left out"],
    );
}

#[test]
fn files_with_one_stem_are_two_modes() {
    let summary = study(&[("api.csv", "elapsed_ms\n1\n"), ("api.json", r#"[{"elapsed_ms": 2}]"#)]).build("in");
    let median = |mode| cell(&summary, mode, "normal")["latency"]["p50"]["value"].clone();
    assert_eq!([median("api.csv"), median("api.json")], [1.0, 2.0]);
}

#[test]
fn a_minimum_and_a_maximum_are_a_summary_and_a_maximum_flow_is_work() {
    let folder = study(&[("a.csv", "mode,Minimum time (ms),Maximum time (ms)\noak,1,9\nelm,2,8\n")]);
    assert_has(&folder.refusal("in"), &["no single measurements"]);
    let folder = study(&[("a.csv", "mode,maximum_flow_ms\na,1\na,3\na,2\n")]);
    assert_eq!(answered(&folder.build("in")), [3, 3]);
}

#[test]
fn two_numbered_columns_of_times_are_offered_as_modes() {
    let folder = study(&[("a.csv", "engine,time_1_ms,time_2_ms\noak,1,9\noak,2,8\nelm,3,7\nelm,4,6\n")]);
    assert_has(&folder.run(&["build", "in"]).exits(0).stdout, &["--mode-from repeat"]);
}

#[test]
fn moments_since_1970_are_no_measure_under_the_name_of_a_time() {
    let rows = "a,1757611956985,20\na,1757611968948,10\na,1757566041090,30\n";
    let study = crate::reading::study(&[("a.csv", format!("mode,ready_ms,total_ms\n{rows}"))]);
    assert!(study.measure_named("ready_ms").is_err() && study.label_named("ready_ms").is_ok());
}

#[test]
fn a_table_of_means_and_deviations_in_any_language_is_no_mode() {
    let records = |times: [u32; 6]| {
        let rows = ["x", "x", "x", "y", "y", "y"].iter().zip(times).map(|(query, time)| format!("{query},{time}\n"));
        format!("consulta,tempo_ms\n{}", String::from_iter(rows))
    };
    let means = "consulta,media_ms,dp_ms\nx,30,26.46\ny,60,26.46\n";
    let files =
        [("a.csv", &*records([1, 2, 6, 4, 5, 9])), ("b.csv", &records([10, 20, 60, 40, 50, 90])), ("c.csv", means)];
    assert_has(&findings(&study(&files).build("in"), "skipped_input").concat(), &["sum up those of b.csv"]);
}

#[test]
fn advice_takes_no_word_of_failure_for_success_and_no_name_for_an_option() {
    let folder = study(&[("a.csv", "status,time_ms\nOOM-BC,1\nOOM-BC,2\nOPT,3\n")]);
    assert_has(&folder.refusal("in"), &["--failed 'status!=OPT'"]);
    assert_has(&study(&[("a.csv", "name,--2g--\na,1.5\nb,1.25\n")]).refusal("in"), &["--time=--2g--:UNIT"]);
}

#[test]
fn one_unit_reads_files_of_one_column_under_any_titles() {
    let folder = study(&[("a.csv", "-- 2g --\n1.5\n1.25\n"), ("b.csv", "-- 3g --\n2.5\n2.25\n")]);
    assert_has(&folder.refusal("in"), &["--unit UNIT"]);
    assert_has(&folder.run(&["records", "in", "--unit", "ms", "--format", "csv"]).exits(0).stdout, &["1.25", "2.25"]);
}

#[test]
fn the_advice_in_a_finding_quotes_no_sentence_that_was_taken_for_a_name() {
    let prompts = "name,Tell me what my doctor said about the pills that I take\na,1.5\nb,1.25\n";
    let folder = study(&[("a.csv", "mode,elapsed_ms\na,1\na,2\na,3\n"), ("b.csv", prompts)]);
    let said = findings(&folder.build("in"), "skipped_input").concat();
    assert!(said.contains("name it in the command") && !said.contains("pills"), "{said}");
}
