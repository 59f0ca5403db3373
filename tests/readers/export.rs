//! The export, and reading it back.

use report::export::{self, ExportFormat as Format};
use report::study::{LabelId, Row, Study, Traits};
use report::verification::Ledger;
use serde_json::{Value, json};

use crate::examples::{example, examples};
use crate::executions::{execution, outcomes, quote};
use crate::reading::{cases, lines, modes, refusal, run_names, study, times};
use crate::support::{Folder, assert_has, comparison, failed, findings, record, records};

pub const FORMATS: [Format; 3] = [Format::JsonLines, Format::Csv, Format::Parquet];

pub fn exported(study: &Study, format: Format) -> Vec<u8> {
    let mut records: Vec<_> =
        study.runs.iter().zip(0..).flat_map(|(run, id)| run.rows().map(move |row| (id, row))).collect();
    records.sort_by_key(|(_, row)| *row);
    let mut bytes = Vec::new();
    export::write(study, &records, format, &mut bytes).unwrap();
    bytes
}

/// Everything that a figure can depend on, with the strings spelled out.
pub fn contents(study: &Study) -> Vec<String> {
    let (table, ledger) = (&study.table, Ledger::new(study));
    let mut rows: Vec<Row> = study.rows().collect();
    rows.sort_by_key(|row| (study.raw_label(LabelId::RUN, *row), *row));
    let described = rows.into_iter().map(|row| {
        let labels = study.labels().filter(|(_, label)| label.name != "expected_behavior");
        let mut labels = Vec::from_iter(labels.filter_map(|(id, it)| Some((&it.name, study.raw_label(id, row)?))));
        labels.sort();
        let measures =
            Vec::from_iter(study.measures().map(|(id, it)| (it, table.value(id, row), table.amount(id, row))));
        let (status, traits) = (table.status(row), Traits { sitting: 0, simulated: false, ..table.traits(row) });
        let ending = (status.reply, status.succeeded, status.checks, ledger.outcome(row));
        format!("{:?}", (labels, measures, ending, table.started_ns(row), traits, study.is_simulated()))
    });
    described.collect()
}

/// Builds the folder `in`, and then each export of it, which must give the same figures and verdicts.
#[track_caller]
fn built_alike(folder: &Folder) -> Value {
    let original = folder.build("in");
    for format in ["jsonl", "csv", "parquet"] {
        let export = folder.command(&["records", "in", "--format", format]).output().unwrap().stdout;
        let again = folder.write("export", export).build("export");
        for key in ["measures", "runs", "environments"] {
            assert_eq!(again[key], original[key], "{key} of {format}");
        }
        assert_eq!(findings(&again, "failures_unknown"), findings(&original, "failures_unknown"));
    }
    original
}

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
    let original = built_alike(folder.write_lines("in/day.jsonl", timed));
    assert_eq!(comparison(&original, "verified", "a2a_only")["verdict"], "slower");
}

#[test]
fn separate_files_stay_separate_sittings() {
    let (folder, table) =
        (Folder::new(), |start: f64| (0..40).map(move |it| format!("{}\n", start + f64::from(it * 7 % 10) / 100.0)));
    for (mode, start) in [("old", 100.0), ("new", 105.0)] {
        folder.write(&format!("in/{mode}.csv"), "elapsed_ms\n".to_owned() + &table(start).collect::<String>());
    }
    let original = built_alike(&folder);
    let compared = comparison(&original, "old", "new");
    assert_eq!([&compared["measured"]["how"], &compared["verdict"]], ["sittings", "inconclusive"]);
    assert_eq!(findings(&original, "failures_unknown").len(), 1);
    folder.run(&["check", "export", "--claim", "success(old) > 50%"]).exits(3);
}

#[test]
fn labels_and_measures_of_any_name_read_back() {
    let row = |round: u32, mode: &str| {
        let size = ["small", "large"][round as usize % 2];
        json!({
            "mode": mode, "latency_s": f64::from(1 + round % 2 * 20) + f64::from(round) / 64.0, "ok": round != 3, "size": size,
            "correct": round % 3 == 1, "tokens_per_s": 90.5 + f64::from(round), "delta": -0.25 * f64::from(round),
            "queue_s": 0.5 + f64::from(round), "file": size, "Line": format!("={size}"), "=sum": size, "legend": size, "prompt": format!("NA {mode} {round}"),
        })
    };
    let folder = Folder::new();
    let original =
        built_alike(folder.write_lines("in/r.jsonl", (0..24).flat_map(|it| [row(it, "a"), row(it, "verified")])));
    assert_eq!(original["environments"][0]["groups"].as_array().unwrap().len(), 2);
    let csv = folder.run(&["records", "in", "--format", "csv"]).exits(0).stdout;
    assert_has(
        csv.lines().next().unwrap(),
        &[",correct,", ",tokens_per_s,", ",queue_s.in_ms,", ",size,", ",label.file,", ",label.=sum,"],
    );
    let selected =
        folder.run(&["records", "export", "--where", "Line==large", "--where", "file=large", "--format", "jsonl"]);
    assert_eq!(selected.exits(0).stdout.lines().count(), 24);
    assert!(!folder.read("out/report.md").to_lowercase().contains("agree"));
}

#[test]
fn a_csv_export_survives_padding_and_a_header_in_capitals() {
    let original = study(&[("r.csv", "mode,elapsed_ms,ok\na,5.5,true\n")]);
    let csv = String::from_utf8(exported(&original, Format::Csv)).unwrap();
    let ((header, row), legend) = (csv.split_once('\n').unwrap(), csv.find(",\"{").unwrap());
    let (cells, legend) = row.split_at(legend - header.len() - 1);
    let saved = format!("{}\n{}{legend}", header.to_uppercase(), cells.replace(',', ", "));
    assert_eq!(contents(&study(&[("e.csv", saved)])), contents(&original));
}

#[test]
fn rows_of_two_exports_can_be_joined() {
    let export = |table: &str| exported(&study(&[("r.csv", table)]), Format::JsonLines);
    let joined =
        [export("mode,elapsed_ms,ttft_ms\na,5.5,1.5\n"), export("mode,elapsed_ms,score\nb,6.5,0.25\n")].concat();
    let study = study(&[("e.jsonl", joined)]);
    let value = |name, row| study.table.value(study.measure_named(name).unwrap(), row);
    assert_eq!([value("ttft_ms", 0), value("ttft_ms", 1), value("score", 1)], [Some(1.5), None, Some(0.25)]);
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
    assert_eq!((times(&study), outcomes(&study, |it| it.failures.len())), (vec![0.1], vec![1]));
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
    export::write(&example("harness"), &[], Format::Csv, &mut csv).unwrap();
    assert!(csv.starts_with(b"run,environment,"));
}

#[test]
fn quotes_are_not_shown_under_a_tolerance_that_contradicts_them() {
    let wide = ("report.toml", b"tolerance = 0.02".to_vec());
    let execution = execution("verified", json!([{"primary": quote("100"), "verifier": quote("101")}]));
    let original = study(&[("r.json", execution.to_string().into_bytes()), wide.clone()]);
    let export = ("e.jsonl", exported(&original, Format::JsonLines));
    assert_eq!(outcomes(&study(&[export.clone(), wide]), |it| it.agreed), [1]);
    assert_has(&refusal(&[export]), &["e.jsonl:1:", "`tolerance = 0.02`"]);
}

#[test]
fn modes_that_ran_one_after_the_other_do_not_take_turns_in_an_export() {
    let row = |at: usize| format!("{},{},{}.{at}\n", ["a", "b"][at / 30], at / 10 % 3, 100 + 3 * (at / 30));
    let folder = Folder::new();
    folder.write("in/t.csv", format!("mode,run,elapsed_ms\n{}", String::from_iter((0..60).map(row))));
    assert_eq!(built_alike(&folder)["environments"][0]["comparisons"][0]["measured"]["how"], "stretches");
}

#[test]
fn modes_that_did_different_work_have_no_winner_in_an_export() {
    let row = |at: usize| format!("{},{},{}.{at}\n", ["a", "b"][at % 2], 10 << (at % 4), 10 + 90 * (at % 2));
    let folder = Folder::new();
    folder.write("in/t.csv", format!("mode,size,elapsed_ms\n{}", String::from_iter((0..48).map(row))));
    assert_eq!(comparison(&built_alike(&folder), "b", "a")["obstacle"], "no_shared_case");
}

#[test]
fn files_of_one_sitting_stay_one_in_an_export() {
    let folder = Folder::new();
    for (file, first) in [("x", 0), ("y", 20)] {
        let rows = (first..first + 20).map(|at| format!("a,{},2026-03-02T10:00:{at:02}Z\n", 10 + at));
        folder.write(&format!("in/{file}.csv"), format!("mode,elapsed_ms,started_at\n{}", String::from_iter(rows)));
    }
    assert_eq!(built_alike(&folder)["environments"][0]["cells"][0]["latency"]["p50"]["value"], 29.0);
}
