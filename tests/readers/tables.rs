//! Tables, as programs and spreadsheets save them.

use polars_arrow::array::{BooleanArray, PrimitiveArray};
use report::study::TimeUnit;
use serde_json::json;

use crate::examples::example;
use crate::parquet;
use crate::reading::*;
use crate::support::assert_has;

const CLEAN: &str = "mode,case,elapsed_ms,success\n1,007,7,true\n1,b,1234.5,false\n";

#[test]
fn every_container_gives_the_same_records() {
    let rows = [
        json!({"mode": 1, "case_id": "007", "elapsed_ms": 7, "success": true}),
        json!({"mode": "1", "case_id": "b", "elapsed_ms": 1234.5, "success": false}),
    ];
    let parquet = parquet::file(&[
        ("mode", PrimitiveArray::from_slice([1, 1]).boxed()),
        ("case", parquet::texts(&["007", "b"])),
        ("elapsed_ms", parquet::numbers(&[7.0, 1234.5])),
        ("success", BooleanArray::from_slice([true, false]).boxed()),
    ]);
    for (name, content, lines) in [
        ("t.csv", CLEAN.into(), [2, 3]),
        ("t.tsv", CLEAN.replace(',', "\t").into(), [2, 3]),
        ("t.jsonl", lines(rows.clone()).into(), [1, 2]),
        ("t.json", format!("{:#}", json!(rows)).into(), [2, 8]),
        ("t.parquet", parquet, [1, 2]),
    ] {
        let study = study(&[(name, content)]);
        assert_eq!((modes(&study), cases(&study)), (vec!["1", "1"], vec!["007", "b"]), "{name}");
        assert_eq!((times(&study), answered(&study)), (vec![7.0, 1234.5], vec![true, false]), "{name}");
        assert_eq!(line_numbers(&study), lines, "{name}");
    }
}

#[test]
fn a_spreadsheet_reads_as_the_clean_file() {
    for saved in [
        "Latency, by mode;;;\r\n;;;\r\n MODE ; \
         Case ;Elapsed (ms);SUCCESS\r\n1; 007 ;7;TRUE\r\n;;;\r\n1;b;1.234,5;FALSE\r\n",
        "sep=,\n\"mode\",\"case\",\"elapsed_ms\",\"success\",,\n1,007,7,yes,,\n1,b,\"1,234.5\",no\n",
        "mode|case|elapsedMs|success\r1|007|7,0|1\rmode|case|elapsedMs|success\r1|b|1 234,5|0",
        ",mode,case,elapsed_ms,success,cost_usd\n0,1,007,7e0,True,NA\n1,1,b,1.2345E+03,False,\n",
    ] {
        let study = study(&[("t.csv", saved)]);
        assert_eq!((modes(&study), cases(&study)), (vec!["1", "1"], vec!["007", "b"]), "{saved}");
        assert_eq!((times(&study), answered(&study)), (vec![7.0, 1234.5], vec![true, false]), "{saved}");
    }
}

#[test]
fn points_between_thousands_in_one_file_tell_what_they_are_in_its_siblings() {
    let beside = |own: &str, sibling: &str| {
        let table = |cells: &str| format!("mode\telapsed_ms\na\t{}\n", cells.replace(' ', "\na\t"));
        times(&study(&[("1.tsv", table(own)), ("2.tsv", table(sibling))]))
    };
    assert_eq!(beside("12.345 980", "1.234.567"), [12_345.0, 980.0, 1_234_567.0]);
    let foreign = [("1.csv", "mode,elapsed_ms\na,12.345\n"), ("2.csv", "mode;elapsed_ms\na;1.234,5\n")];
    assert_eq!(times(&study(&foreign)), [12.345, 1234.5]);
    // A decimal comma says nothing of points, and these cells show their own mark.
    assert_eq!(beside("12.345", "7,5"), [12.345, 7.5]);
    assert_eq!(beside("12.345 0.980", "1.234.567"), [12.345, 0.98, 1_234_567.0]);
    assert_eq!(beside("12.345 1980", "1.234.567"), [12.345, 1980.0, 1_234_567.0]);
}

#[test]
fn a_number_that_could_be_two_is_not_guessed() {
    for (table, as_point, as_comma) in
        [("mode;elapsed_ms\na;1.234\n", 1.234, 1234.0), ("mode,elapsed_ms\na,\"1,234\"\n", 1234.0, 1.234)]
    {
        assert_has(&refusal(&[("t.csv", table)]), &["t.csv:2:", "decimal_mark"]);
        assert_eq!(times(&study(&[("t.csv", table), ("report.toml", "decimal_mark = '.'")])), [as_point]);
        assert_eq!(times(&study(&[("t.csv", table), ("report.toml", "decimal_mark = ','")])), [as_comma]);
    }
    assert_eq!(times(&study(&[("t.csv", "mode;elapsed_ms\na;1,234\na;0,5\n")])), [1.234, 0.5]);
    assert_has(&refusal(&[("t.csv", "mode;elapsed_ms\na;1,5\na;2.5\n")]), &["t.csv:3:", "`2.5`"]);
}

#[test]
fn a_unit_in_the_name_is_taken_and_a_missing_one_is_asked_for() {
    use TimeUnit::*;
    for (name, unit, ms) in
        [("duration_s", Seconds, 2000.0), ("Latency (µs)", Microseconds, 0.002), ("time_ns", Nanoseconds, 0.000002)]
    {
        let study = study(&[("t.csv", format!("{name}\n2\n"))]);
        assert_eq!((times(&study), study.table.traits(0).time_unit), (vec![ms], unit));
    }
    for table in [("t.csv", "mode,latency\na,2\n"), ("t.jsonl", "{\"latency\": 2}\n")] {
        let message = refusal(&[table]);
        assert_has(&message, &["--unit UNIT", "Its columns are"]);
        for config in ["unit = 's'", "time = 'latency:s'", "[[table]]\ntime = 'latency'\nunit = 's'"] {
            assert_eq!(times(&study(&[table, ("report.toml", config)])), [2000.0]);
        }
    }
    assert_has(&refusal(&[("t.csv", "latency_ms,duration_s\n1,2\n")]), &["each of `latency_ms` and `duration_s`"]);
    assert_has(&refusal(&[("t.csv", "mode,elapsed_ms,Mode\na,2,b\n")]), &["two columns are named `mode`"]);
}

#[test]
fn a_row_that_says_it_failed_is_not_answered() {
    for (column, good, bad) in [
        ("success", "true", "false"),
        ("answered", "1", "0"),
        ("failed", "no", "yes"),
        ("error", "", "timeout: no reply"),
        ("error", "false", "true"),
        ("failures", "{}", "1"),
        ("status", "OK", "timeout"),
        ("status_code", "204", "503"),
        ("code", "200", "500"),
        ("http_code", "200", "000"),
        ("status", "200 OK", "rate_limited"),
        ("outcome", "ok", "timed out"),
        ("err", "", "connection reset"),
        ("timeout", "false", "true"),
        ("rc", "0", "137"),
        ("exit_code", "0", "1"),
        ("success,error", "true,null", "true,broke"),
    ] {
        let study = study(&[("t.csv", format!("elapsed_ms,{column}\n5,{good}\n,{bad}\n"))]);
        assert_eq!(answered(&study), [true, false], "{column}");
    }
    for doubtful in [
        "elapsed_ms,success\n5,\n",
        "elapsed_ms,success\n5,maybe\n",
        "elapsed_ms,status\n5,0\n",
        "mode,elapsed_ms\na,\n",
    ] {
        assert_has(&refusal(&[("t.csv", doubtful)]), &["t.csv:2:"]);
    }
}

#[test]
fn a_mapped_column_that_is_not_there_is_an_error() {
    let config = "[[table]]\ntime = 't'\nunit = 's'\n[table.columns]\nsuccess = 'god'\n";
    let message = refusal(&[("t.jsonl", "{\"t\": 1, \"good\": false}\n"), ("report.toml", config)]);
    assert_has(&message, &["report.toml:5:", "`god`", "the nearest is `good`"]);
}

#[test]
fn rows_name_their_real_line() {
    let start = "A title\n\nmode,elapsed_ms,note\na,1,\"two\nlines\"\n\na,2,say \"hi\"\n";
    assert_eq!(line_numbers(&study(&[("t.csv", start)])), [4, 7]);
    for (row, cause) in
        [("a,3", "has 2"), ("a,3,x,y", "has 4"), ("a,3,\"x", "quote"), ("a,soon,x", "`elapsed_ms` is `soon`")]
    {
        assert_has(&refusal(&[("t.csv", format!("{start}{row}\na,4,x\n"))]), &["t.csv:8:", cause]);
    }
    let cut_off = study(&[("t.csv", format!("{start}a,3"))]);
    assert_eq!((times(&cut_off), skipped(&cut_off)), (vec![1.0, 2.0], vec![("t.csv", Some(8))]));
}

#[test]
fn a_row_of_totals_is_no_record() {
    let summed = study(&[("t.csv", "mode,elapsed_ms\na,1\na,2\nTotal,3\n")]);
    assert_eq!((times(&summed), skipped(&summed)), (vec![1.0, 2.0], vec![("t.csv", Some(4))]));
    assert_eq!(times(&study(&[("t.csv", "mode,elapsed_ms\ntotal,1\ntotal,2\n")])), [1.0, 2.0]);
    let by_mode = "mode,case,elapsed_ms,ok\na,x,1,1\na,y,3,1\na,Sum,4,1\nb,x,5,1\nb,y,6,1\nb,Sum,11,1\nMean,,3.75,\n";
    assert_eq!(times(&study(&[("t.csv", by_mode)])), [1.0, 3.0, 5.0, 6.0]);
    let named_so = "mode,case,elapsed_ms\na,head,7\na,tail,8\na,sum,9\n";
    assert_eq!(cases(&study(&[("t.csv", named_so)])), ["head", "tail", "sum"]);
}

#[test]
fn a_record_of_means_is_left_out_of_json_as_of_a_sheet_but_a_task_of_that_name_is_not() {
    for (means, count) in [([3.25, 13.25], 8), ([3.75, 13.25], 10)] {
        let rows = [0.0, 10.0].into_iter().zip(means).flat_map(|(base, mean)| {
            [1.5, 2.5, 3.5, 5.5].map(|time| ("run", base + time)).into_iter().chain([("summary", mean)])
        });
        let json = rows.clone().map(|(kind, time)| format!("{{\"type\": \"{kind}\", \"latency_ms\": {time}}}\n"));
        let csv = String::from_iter(rows.map(|(kind, time)| format!("{kind},{time}\n")));
        assert_eq!(times(&study(&[("t.jsonl", &String::from_iter(json))])).len(), count);
        assert_eq!(times(&study(&[("t.csv", &format!("type,latency_ms\n{csv}"))])).len(), count);
    }
    let lone = [("head", 1.5), ("tail", 2.25), ("total", 3.75)]
        .map(|(case, time)| format!("{{\"case\": \"{case}\", \"latency_ms\": {time}}}\n"));
    assert_eq!(times(&study(&[("t.jsonl", &lone.concat())])).len(), 3);
}

#[test]
fn a_clock_or_a_setting_at_its_middle_makes_no_total() {
    let clocked = "case,time_ms,timestamp\nfilter,11.2,1700000000.25\nsum,5.1,1700000060.25\njoin,47.3,1700000120.25\n";
    assert_eq!(times(&study(&[("t.csv", clocked)])), [11.2, 5.1, 47.3]);
    let set = "case,time_ms,temperature\nchat,1.2,0.7\ncode,3.4,0.2\nsummary,7.9,0.7\nqa,0.8,0.7\n";
    assert_eq!(times(&study(&[("t.csv", set)])), [1.2, 3.4, 7.9, 0.8]);
}

#[test]
fn rows_may_name_their_run_and_class() {
    let study = study(&[
        ("days.csv", "run,mode,class,elapsed_ms\nmon,a,normal,1\ntue,a,fault_injection,2\n"),
        ("repeats.csv", "run,mode,elapsed_ms\n1,a,3\n2,a,4\n"),
    ]);
    assert_eq!(run_names(&study), ["mon", "repeats", "tue"]);
    assert_eq!(labels(&study, "class")[..2], ["normal", "fault_injection"]);
}

#[test]
fn a_last_cell_may_look_like_half_a_flag_and_a_quote_may_mean_inches() {
    let study = study(&[("t.csv", "mode,case,elapsed_ms,language\na,3\" nail,1,de\na,x,2,en\na,5\" nail,3,tr")]);
    assert_eq!(
        (cases(&study), labels(&study, "language")),
        (vec!["3\" nail", "x", "5\" nail"], vec!["de", "en", "tr"])
    );
    assert_eq!(skipped(&study), []);
}

#[test]
fn quoted_line_breaks_survive_the_cutting_into_blocks() {
    let rows = (0..40_000).map(|row| format!("a,{row},\"one \"\"{row}\"\"\r\nb,7,two\",1\" x\r\n"));
    let study = study(&[("t.csv", format!("mode,elapsed_ms,note,gauge\r\n{}", rows.collect::<String>()))]);
    assert!(times(&study).into_iter().eq((0..40_000).map(f64::from)));
    assert_eq!(study.table.line(39_999), 80_000);
}

#[test]
fn the_examples_of_the_docs_read_as_they_say() {
    let (table, mapped, listed) = (example("table"), example("mapped"), example("listed"));
    assert_eq!((times(&table), answered(&table)), (vec![12.5, 48.25, 3000.0], vec![true, true, false]));
    assert_eq!((modes(&mapped), times(&mapped)), (vec!["old", "new"], vec![1250.0, 750.0]));
    assert_eq!((modes(&listed), times(&listed)), (vec!["cached", "cached", "direct"], vec![12.5, 11.0, 48.25]));
}
