//! The export, and reading it back.

use report::render::export::{self, Format};
use serde_json::json;

use crate::examples::{example, examples};
use crate::executions::{execution, quote};
use crate::reading::*;
use crate::support::{Folder, assert_has, comparison, failed, record, records};

#[test]
fn every_format_reads_back_unchanged() {
    for name in examples().keys() {
        let original = example(name);
        for format in FORMATS {
            assert_eq!(
                contents(&study(&[("e.csv", exported(&original, format))])),
                contents(&original),
                "{name} {format:?}"
            );
        }
    }
}

#[test]
fn a_build_of_the_export_gives_the_same_runs() {
    let folder = Folder::new();
    let mut timed = records("a2a_only", (0..30).map(|case| f64::from(100 + case * 7 % 13)));
    timed.extend(records("verified", (0..30).map(|case| f64::from(140 + case * 5 % 11))));
    timed[3] = failed(timed[3].clone(), "a2a");
    let original = folder.write_lines("day.jsonl", timed).build("day.jsonl");
    assert_eq!(comparison(&original, "verified", "a2a_only")["verdict"], "slower");
    for format in ["jsonl", "csv", "parquet"] {
        let export = folder.command(&["records", "day.jsonl", "--format", format]).output().unwrap().stdout;
        assert_eq!(folder.write("export", export).build("export")["runs"], original["runs"], "{format}");
    }
}

#[test]
fn more_records_than_one_batch_read_back() {
    let original =
        study(&[("r.csv", (0..33_000).fold("elapsed_ms\n".to_owned(), |table, time| table + &format!("{time}\n")))]);
    for format in [Format::Csv, Format::Parquet] {
        assert!(times(&study(&[("e.csv", exported(&original, format))])).into_iter().eq((0..33_000).map(f64::from)));
    }
}

#[test]
fn version_1_stays_readable() {
    let stored = "run,environment,mode,class,case,elapsed_ms,results,agreed,disagreed,failures,expected_behavior,rejected,\
                  misjudged,unflagged,backing,pairable,time_unit,later,export_version\n\
                  day,hosted,1,normal,'=a\\tb,0.1,0,0,0,\"[{\"\"leg\"\":null,\"\"message\"\":\"\"x\"\"}]\",complete,false,0,0,live,true,s,?,1\n";
    let study = study(&[("e.csv", stored)]);
    assert_eq!((run_names(&study), modes(&study), cases(&study)), (vec!["day"], vec!["1"], vec!["=a\tb"]));
    assert_eq!((times(&study), each(&study, |it| it.failures.len())), (vec![0.1], vec![1]));
    assert_has(&refusal(&[("e.csv", stored.replace("?,1", "?,2"))]), &["e.csv:2:", "newer release"]);
}

#[test]
fn csv_holds_no_formula_and_no_text_holds_a_control_character() {
    let names = ["=1+1", "+1", "-1", "@x", "\tx", "'x", "", "a\u{1b}[2J\u{7f}\u{9b}\n", "007"];
    let original = study(&[("r.jsonl", lines(names.map(|name| record("1", name, 1.0))))]);
    let csv = exported(&original, Format::Csv);
    let cells: Vec<_> = csv::Reader::from_reader(&csv[..]).records().map(|row| row.unwrap()[5].to_owned()).collect();
    assert_eq!(cells, ["'=1+1", "'+1", "'-1", "'@x", "'\\tx", "''x", "'", "'a\\u001b[2J\\u007f\\u009b\\n", "007"]);
    for format in [Format::Csv, Format::JsonLines] {
        let text = String::from_utf8(exported(&original, format)).unwrap();
        assert!(!text.replace('\n', "").contains(char::is_control), "{text:?}");
        assert_eq!(cases(&study(&[("e.csv", text)])), names);
    }
}

#[test]
fn a_row_names_where_it_came_from() {
    let export =
        String::from_utf8(exported(&study(&[("x/r.jsonl", lines(records("a", [1.0, 2.0])))]), Format::JsonLines))
            .unwrap();
    assert_has(
        export.lines().nth(1).unwrap(),
        &[r#""run":"r""#, r#""file":"x/r.jsonl","line":2"#, r#""cost_usd":null"#],
    );
}

#[test]
fn no_records_still_give_a_header() {
    let mut csv = Vec::new();
    export::write(&example("table"), &[], Format::Csv, &mut csv).unwrap();
    assert!(csv.starts_with(b"run,environment,"));
}

#[test]
fn quotes_are_not_shown_under_a_tolerance_that_contradicts_them() {
    let wide = ("report.toml", b"tolerance = 0.02".to_vec());
    let execution = execution("verified", json!([{"primary": quote("100"), "verifier": quote("101")}]));
    let original = study(&[("r.json", execution.to_string().into_bytes()), wide.clone()]);
    let export = ("e.jsonl", exported(&original, Format::JsonLines));
    assert_eq!(each(&study(&[export.clone(), wide]), |it| it.agreed), [1]);
    assert_has(&refusal(&[export]), &["e.jsonl:1:", "`tolerance = 0.02`"]);
}
