//! Inspect's logs, as JSON and as archives.

use std::io::{Cursor, Write};

use serde_json::{Value, json};
use zip::CompressionMethod;
use zip::write::{SimpleFileOptions, ZipWriter};

use crate::examples::{example, examples};
use crate::reading::*;
use crate::support::assert_has;

fn log() -> Value {
    serde_json::from_str(&examples()["inspect"][0].1).unwrap()
}

fn archive(header_name: &str, method: CompressionMethod) -> Vec<u8> {
    let mut header = log();
    let samples = header["samples"].take();
    if header_name != "header.json" {
        header["status"].take();
    }
    let samples = samples.as_array().unwrap().iter().map(|it| (format!("samples/{}_epoch_1.json", it["id"]), it));
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in samples.chain([(header_name.to_owned(), &header)]) {
        archive.start_file(name, SimpleFileOptions::default().compression_method(method)).unwrap();
        archive.write_all(content.to_string().as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

#[test]
fn the_first_scorer_gives_the_score_and_a_grader_adds_no_tokens() {
    let study = example("inspect");
    assert_eq!((values(&study, "score"), values(&study, "score_tone")), (vec![1.0, 0.0], vec![0.5, 0.25]));
    assert_eq!((values(&study, "input_tokens"), values(&study, "cached_input_tokens")), (vec![100.0], vec![40.0]));
    assert_eq!((cases(&study)[0], labels(&study, "shots")[0]), ("capitals/1", "2"));
}

#[test]
fn the_provider_is_named_only_where_two_serve_one_model() {
    let logs = ["here/small", "there/small", "here/large"].map(|model| {
        let mut log = log();
        log["eval"]["model"] = json!(model);
        log.to_string()
    });
    let study = study(&[("a.json", &logs[0]), ("b.json", &logs[1]), ("c.json", &logs[2])]);
    assert_eq!(Vec::from_iter(study.modes().map(|mode| study.raw(mode))), ["here/small", "large", "there/small"]);
    assert_eq!(study.runs.len(), 1);
}

#[test]
fn an_error_is_named_by_its_cause_and_not_by_the_request() {
    let mut log = log();
    log["samples"][2]["error"]["traceback"] = json!("Traceback:\nRequest: secret prompt\nBadRequest(400)\n+---\n");
    let study = study(&[("a.json", log.to_string())]);
    assert_eq!(study.table.status(2).failure.map(|text| study.raw(text)), Some("BadRequest(400)"));
}

#[test]
fn a_sample_from_the_cache_has_no_time() {
    let mut log = log();
    log["samples"][0]["events"] = json!([{"event": "model", "cache": "read"}]);
    log["samples"][1]["events"] = json!([{"event": "model", "cache": "write"}]);
    let study = study(&[("a.json", log.to_string())]);
    assert_eq!(times(&study), [2500.0, 500.0]);
    assert_has(finding(&study, "replayed_answers").unwrap(), &["1 of 3"]);
}

#[test]
fn an_archive_gives_what_the_json_gives_even_if_its_run_was_killed() {
    for (header, method) in
        [("header.json", CompressionMethod::Zstd), ("_journal/start.json", CompressionMethod::Deflated)]
    {
        let study = study(&[("a.eval", archive(header, method))]);
        assert_eq!((times(&study), values(&study, "score")), (vec![1250.0, 2500.0, 500.0], vec![1.0, 0.0]));
        assert_eq!(finding(&study, "unfinished_run").is_some(), header != "header.json");
    }
}

#[test]
fn samples_that_the_header_counts_are_missed() {
    let mut log = log();
    log["results"] = json!({"total_samples": 4});
    assert_has(
        finding(&study(&[("a.json", log.to_string())]), "unfinished_run").unwrap(),
        &["3 of the evaluation's 4"],
    );
}

#[test]
fn a_cut_or_damaged_archive_is_an_error() {
    let whole = archive("header.json", CompressionMethod::Stored);
    let mut damaged = whole.clone();
    damaged[memchr::memmem::find(&whole, b"1.25").unwrap()] = b'7';
    for bytes in [&whole[..whole.len() / 2], &damaged] {
        assert_has(&refusal(&[("a.eval", bytes)]), &["a.eval", "cut off or damaged"]);
    }
}

#[test]
fn an_archive_is_held_to_the_limit_and_to_its_stated_sizes() {
    let stating = |size: u32| {
        let mut bytes = archive("header.json", CompressionMethod::Deflated);
        // The unpacked size of the first entry in the central directory.
        let at = memchr::memmem::find(&bytes, b"PK\x01\x02").unwrap() + 24;
        bytes[at..at + 4].copy_from_slice(&size.to_le_bytes());
        refusal(&[("a.eval", bytes)])
    };
    assert_has(&stating(3 << 30), &["more than the limit"]);
    assert_has(&stating(10), &["cut off or damaged"]);
}

#[test]
fn a_secret_or_a_prompt_among_the_arguments_is_numbered() {
    let logs = [1, 2].map(|number| {
        let mut log = log();
        log["eval"]["model"] = json!("here/small");
        log["eval"]["model_args"] = json!({"api_key": format!("k{number}"), "device": "cpu"});
        log["eval"]["solver_args"] = json!({"system": format!("Be brief {number}")});
        log.to_string()
    });
    let study = study(&[("a.json", &logs[0]), ("b.json", &logs[1])]);
    let modes = Vec::from_iter(study.modes().map(|mode| study.raw(mode)));
    assert_eq!(modes, ["small (api_key 1, system 1)", "small (api_key 2, system 2)"]);
}
