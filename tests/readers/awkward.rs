//! Files that are damaged, oddly saved or out of place.

use std::io::Write;

use flate2::write::GzEncoder;
use serde_json::{Value, json};

use crate::examples::{example, examples};
use crate::export::contents;
use crate::reading::*;
use crate::support::{Folder, Ran, assert_has, cell, failed, record, records, with};

/// Enough to fill several blocks.
const MANY: usize = 6000;

fn many() -> Vec<Value> {
    records("a", (0..MANY).map(|time| time as f64))
}

fn three() -> String {
    lines(records("a", [1.5, 2.5, 3.5]))
}

#[test]
fn every_format_survives_windows() {
    let utf16 = |text: &str| "\u{feff}".encode_utf16().chain(text.encode_utf16()).flat_map(u16::to_le_bytes).collect();
    let saved_as: [fn(&str) -> Vec<u8>; 3] =
        [|text| format!("\u{feff}{text}").into(), |text| format!("\n{text}").replace('\n', "\r\n\r\n").into(), utf16];
    for (name, files) in examples() {
        for save in saved_as {
            let files: Vec<_> = files.iter().map(|(file, text)| (file.as_str(), save(text))).collect();
            assert_eq!(contents(&study(&files)), contents(&example(&name)), "{name}");
        }
    }
}

#[test]
fn fields_that_first_appear_late_are_counted() {
    let table: Vec<_> = (0..MANY).map(|time| json!({"mode": "a", "elapsed_ms": time})).collect();
    for mut records in [many(), table] {
        records[4999] = with(failed(records[4999].clone(), "mcp"), json!({"input_tokens": 9}));
        let study = study(&[("r.jsonl", lines(records))]);
        assert_eq!(answered(&study).iter().position(|answered| !answered), Some(4999));
        assert_eq!((values(&study, "input_tokens"), study.table.line(4999)), (vec![9.0], 5000));
    }
}

#[test]
fn whole_and_fractional_times_mix_and_nan_may_stand_in_unused_fields() {
    for start in [r#"{"case_id": "c", "mode": "a", "result_count": 1, "#, "{"] {
        let text =
            format!("{start}\"x\": NaN, \"elapsed_ms\": 7}}\n{start}\"x\": [-Infinity], \"elapsed_ms\": 3.5}}\n");
        assert_eq!(times(&study(&[("r.jsonl", text)])), [7.0, 3.5]);
    }
}

#[test]
fn a_bad_time_is_refused_with_file_line_and_field() {
    let table = "{\"elapsed_ms\": 1.5}\n{\"elapsed_ms\": 2.5}\n";
    for bad in ["NaN", "-Infinity", "-1", "\"soon\"", "1e300", "true"] {
        for (name, text) in [("r.jsonl", &*three()), ("r.jsonl", table), ("r.csv", "elapsed_ms\n2.5\n")] {
            assert_has(&refusal(&[(name, text.replace("2.5", bad))]), &[&format!("{name}:2:"), "`elapsed_ms`"]);
        }
    }
}

#[test]
fn half_a_last_line_is_left_out_and_named() {
    for (whole, count) in [(three(), 3), (lines(many()), MANY)] {
        let study = study(&[("r.jsonl", &whole[..whole.len() - 40])]);
        assert_eq!((rows(&study).len(), skipped(&study)), (count - 1, vec![("r.jsonl", Some(count as u32))]));
    }
}

#[test]
fn a_first_line_longer_than_a_block_is_still_json_lines() {
    let long = with(record("a", "c", 1.0), json!({"answer": "x".repeat(1_200_000)}));
    let study = study(&[("r.jsonl", format!("{long}\n{{\"case_id\": \"c"))]);
    assert_eq!((times(&study), skipped(&study)), (vec![1.0], vec![("r.jsonl", Some(2))]));
}

#[test]
fn harness_records_may_have_been_through_a_data_frame() {
    let framed = with(record("a", "c", 1.0), json!({"input_tokens": 12.0, "failures": {"mcp": null}}));
    let study = study(&[("r.jsonl", lines([framed.clone()]))]);
    assert_eq!((values(&study, "input_tokens"), study.table.status(0).is_full_answer()), (vec![12.0], true));
    let fraction = with(framed, json!({"input_tokens": 12.5}));
    assert_has(&refusal(&[("r.jsonl", lines([fraction]))]), &["r.jsonl:1:", "`input_tokens`", "12.5"]);
}

#[test]
fn text_around_a_document_is_left_out_and_named() {
    let study = study(&[("h.json", "go!\n{\n  \"times_ms\": [\n    1, 2\n  ]\n}\ndone\n")]);
    assert_eq!((times(&study), line_numbers(&study)), (vec![1.0, 2.0], vec![4, 4]));
    assert_eq!((skipped(&study), study.notices[0].records), (vec![("h.json", Some(1))], 2));
}

#[test]
fn the_first_broken_line_is_an_error_however_far_in() {
    for broken in [1, 2, 4321] {
        let mut text: Vec<String> = many().iter().map(Value::to_string).collect();
        text[broken - 1].truncate(50);
        text[MANY - 2].truncate(50);
        assert_has(&refusal(&[("r.jsonl", text.join("\n"))]), &[&format!("r.jsonl:{broken}:"), "broken JSON"]);
    }
    let table = format!("mode,elapsed_ms\n{}a,oops\n", "a,1\n".repeat(300_000));
    assert_has(&refusal(&[("t.csv", table)]), &["t.csv:300002:", "`oops`"]);
}

#[test]
fn a_case_that_is_not_in_the_list_is_named() {
    let cases = r#"{"id": "c0", "expected_behavior": "complete"}"#;
    assert_has(&refusal(&[("r.jsonl", &*three()), ("cases.jsonl", cases)]), &["r.jsonl:2:", "`c1`", "cases.jsonl"]);
}

#[test]
fn a_case_list_without_harness_records_is_no_finding() {
    let cases = lines((0..3).map(|id| json!({"id": format!("c{id}"), "amount": id, "expected_behavior": "complete"})));
    assert_eq!(skipped(&study(&[("t.csv", "elapsed_ms\n1\n"), ("cases.jsonl", &cases)])), []);
}

#[test]
fn a_stray_file_is_skipped_unless_it_was_named_or_is_alone() {
    for (name, text) in [
        ("package.json", "{\n  \"name\": \"site\",\n  \"version\": \"1.0.0\"\n}\n"),
        ("settings.json", "{\n  \"duration_ms\": 500\n}\n"),
        ("empty.jsonl", ""),
        ("songs.csv", "title,duration,status\nIntro,3:10,new\n"),
        ("header.csv", "mode,elapsed_ms\n"),
    ] {
        assert_has(&refusal(&[(name, text)]), &["no records found", name]);
        let folder = Folder::new();
        folder.write(name, text).write("r.jsonl", three());
        assert_eq!(skipped(&load(&folder, "").unwrap()), [(name, None)]);
        assert_has(&load(&folder, name).unwrap_err().to_string(), &[name]);
    }
}

#[test]
fn a_misspelt_key_gets_its_line_and_the_nearest_key() {
    for (config, line, nearest) in [
        ("title = 'x'\ntolerence = 0.01", 2, "tolerance"),
        ("[[run]]\nfile = 'r.jsonl'\nenviroment = 'local'", 3, "environment"),
        ("[traces]\nmod = 'x'", 2, "mode"),
        ("[[table]]\ntime = 't'\nunit = 's'\ncolumns = { sucess = 'x' }", 4, "success"),
    ] {
        let message = refusal(&[("r.jsonl", &*three()), ("report.toml", config)]);
        assert_has(&message, &[&format!("report.toml:{line}:"), &format!("the nearest is `{nearest}`")]);
    }
}

#[test]
fn a_line_over_the_limit_is_refused() {
    let long = "x".repeat((64 << 20) + 1);
    for (name, start, line) in [("r.jsonl", &*three(), 4), ("t.csv", "mode,elapsed_ms\n", 2)] {
        assert_has(&refusal(&[(name, format!("{start}{long}\n"))]), &[&format!("{name}:{line}:"), "64 MiB"]);
    }
}

#[test]
fn deep_nesting_is_refused_in_every_json_format() {
    let table = ("t.jsonl".to_owned(), "{\"elapsed_ms\": 1}\n".to_owned());
    let is_read =
        |(file, _): &(String, String)| file.contains(".json") && !file.contains("/new/") && file != "cases.jsonl";
    for (file, text) in examples().into_values().flatten().chain([table]).filter(is_read) {
        for depth in [129, 5000] {
            let deep = format!("\"deep\": {}{}", "[".repeat(depth), "]".repeat(depth));
            let (first, last) = (text.find('{').unwrap() + 1, text.rfind('}').unwrap());
            let early = format!("{}{deep}, {}", &text[..first], &text[first..]);
            let late = format!("{}, {deep}{}", &text[..last], &text[last..]);
            for nested in [early, late] {
                assert_has(&refusal(&[(&file, nested)]), &[&file, "limit of 128"]);
            }
        }
    }
}

#[test]
fn a_dash_reads_standard_input() {
    let folder = Folder::new();
    for piped in [three(), "mode,elapsed_ms\na,1.5\na,2.5\na,3.5\n".to_owned()] {
        let file = std::fs::File::open(folder.write("piped", piped).path("piped")).unwrap();
        Ran::of(folder.command(&["build", "-", "-o", "out"]).stdin(file)).exits(0);
        let summary: Value = serde_json::from_str(&folder.read("out/summary.json")).unwrap();
        assert_eq!(summary["runs"][0]["name"], "stdin");
        assert_eq!(cell(&summary, "a", "normal")["latency"]["p50"]["value"], 2.5);
    }
}

#[test]
fn a_second_build_equals_the_first_with_its_output_and_a_loop_inside() {
    let folder = Folder::new();
    folder.write_lines("r.jsonl", [record("a", "c", 1.0)]);
    #[cfg(unix)]
    std::os::unix::fs::symlink(folder.path(""), folder.path("loop")).unwrap();
    assert_eq!(folder.build(".")["runs"][0]["records"], 1);
    let first = folder.files("out");
    folder.build(".");
    assert!(first == folder.files("out"));
}

fn packed(text: &[u8]) -> [(&'static str, Vec<u8>); 2] {
    let mut gzip = GzEncoder::new(Vec::new(), flate2::Compression::fast());
    gzip.write_all(text).unwrap();
    [("r.jsonl.gz", gzip.finish().unwrap()), ("r.jsonl.zst", zstd::encode_all(text, 1).unwrap())]
}

#[test]
fn an_archive_reads_as_what_it_holds_unless_it_is_cut_or_damaged() {
    let plain = lines(many());
    for (name, mut bytes) in packed(plain.as_bytes()) {
        assert_eq!(contents(&study(&[(name, &bytes)])), contents(&study(&[("r.jsonl", &plain)])), "{name}");
        assert_has(&refusal(&[(name, &bytes[..bytes.len() - 9])]), &[name, "damaged or incomplete"]);
        bytes[0] ^= 1;
        assert_has(&refusal(&[(name, bytes)]), &[name, "damaged or incomplete"]);
    }
}

#[test]
fn an_archive_that_unpacks_past_the_limit_is_refused() {
    // Frames may follow each other, so a few kilobytes stand for 4 GiB.
    let [start, padding] = ["[{\"elapsed_ms\": 1}\n".to_owned(), " ".repeat(1 << 20)]
        .map(|text| zstd::encode_all(text.as_bytes(), 1).unwrap());
    assert_has(&refusal(&[("t.json.zst", [start, padding.repeat(4096)].concat())]), &["t.json.zst", "over the limit"]);
}
