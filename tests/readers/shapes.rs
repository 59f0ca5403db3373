//! Tables that are not a row for each record: wide ones, bare lists, workbooks, and files that are no tables.

use std::io::Write;

use serde_json::json;

use crate::reading::*;
use crate::support::{Folder, assert_has};

#[test]
fn a_column_for_each_mode_is_stacked_with_the_columns_that_go_with_it() {
    let study = study(&[("t.csv", "task,ash_ms,ash_ok,yew_ms,yew_ok\nx,1.5,true,2.5,false\ny,3.5,true,,\n")]);
    assert_eq!((modes(&study), times(&study)), (vec!["ash", "yew", "ash"], vec![1.5, 2.5, 3.5]));
    assert_eq!((answered(&study), line_numbers(&study)), (vec![true, false, true], vec![2, 2, 3]));
}

#[test]
fn numbered_columns_are_repeats_and_their_mean_is_no_record() {
    let study = study(&[("t.csv", "size,run1_ms,run2_ms,mean_ms,rss\n1,1.5,2.5,2,7\n9,3.5,4.5,4,8\n")]);
    assert_eq!((times(&study), labels(&study, "repeat")), (vec![1.5, 2.5, 3.5, 4.5], vec!["1", "2", "1", "2"]));
    // One value beside two records would count twice.
    assert!(study.measure_named("rss").is_err());
}

#[test]
fn a_gap_in_a_stacked_column_is_named_but_a_shorter_column_is_not() {
    let study = study(&[("t.csv", "ash_ms,yew_ms\n1,2\n,4\n5,\n")]);
    assert_eq!((times(&study), skipped(&study)), (vec![1.0, 2.0, 4.0, 5.0], vec![("t.csv", Some(3))]));
}

#[test]
fn a_number_in_a_name_counts_no_repeats() {
    assert_eq!(modes(&study(&[("t.csv", "v1_ms,v2_ms\n1,2\n")])), ["v1", "v2"]);
}

#[test]
fn stages_of_one_record_are_not_stacked() {
    assert_eq!(times(&study(&[("t.csv", "fetch_ms,render_ms,total_ms\n1,2,3\n")])), [3.0]);
    assert_has(&refusal(&[("t.csv", "model,fetch_ms,render_ms\na,1,2\nb,3,4\n")]), &["could be the time"]);
}

#[test]
fn a_start_and_an_end_give_the_time() {
    for table in [
        "start_time,end_time\n1772442000.25,1772442001.5\n1772442002,1772442002.001\n",
        "started_at,finished_at\n2026-03-02T09:00:00.250Z,2026-03-02T09:00:01.500Z\n2026-03-02 09:00:02,2026-03-02 09:00:02.001\n",
    ] {
        let study = study(&[("t.csv", table)]);
        assert_eq!((times(&study), study.table.started_ns(0)), (vec![1250.0, 1.0], Some(1_772_442_000_250_000_000)));
    }
}

#[test]
fn a_clock_and_a_setting_are_no_times() {
    let log = "elapsed_s,latency_ms\n0,5.5\n1,4.5\n2,6.5\n3,5.25\n";
    assert_eq!(times(&study(&[("t.csv", log)])), [5.5, 4.5, 6.5, 5.25]);
    let delayed = (0..6).map(|row| format!("{},{row}.5\n", [0, 50][row % 2]));
    let study = study(&[("t.csv", format!("latency_ms,handshake_ms\n{}", String::from_iter(delayed)))]);
    assert_eq!(times(&study), [0.5, 1.5, 2.5, 3.5, 4.5, 5.5]);
}

#[test]
fn a_cell_may_say_its_time_as_a_shell_does() {
    assert_eq!(times(&study(&[("t.csv", "real\n1m2.5s\n0:01.25\n40ms\n")])), [62_500.0, 1250.0, 40.0]);
}

#[test]
fn documents_of_other_shapes_give_the_same_records() {
    for document in [
        json!({"a": [1, 2], "b": [3]}),
        json!({"a": {"mean": 1.5, "samples": [1, 2]}, "b": {"mean": 3, "samples": [3]}}),
        json!([{"name": "a", "time": 1.5, "samples": [1, 2]}, {"name": "b", "time": 3, "samples": [3]}]),
        json!({"mode": {"0": "a", "1": "a", "2": "b"}, "time": {"0": 1, "1": 2, "2": 3}}),
        json!({"columns": ["mode", "time"], "data": [["a", 1], ["a", 2], ["b", 3]]}),
        json!({"a": {"q1": {"time": 1}, "q2": {"time": 2}}, "b": {"q1": {"time": 3}}}),
        json!({"a_time": [1, 2], "b_time": [3]}),
    ] {
        let study = study(&[("t.json", format!("{document:#}")), ("report.toml", "unit = 'ms'".to_owned())]);
        let mut read = Vec::from_iter(modes(&study).into_iter().zip(times(&study)));
        read.sort_by(|a, b| a.1.total_cmp(&b.1));
        assert_eq!(read, [("a", 1.0), ("a", 2.0), ("b", 3.0)], "{document}");
    }
}

#[test]
fn a_setting_around_the_records_is_a_label_and_their_mean_is_nothing() {
    let entry = |(name, delay): (&str, u32)| json!({"name": name, "latency_ms": delay, "mean_ms": name.len() + 7, "times_ms": [delay + 1, delay + 2, delay + 4]});
    let study = study(&[("t.json", json!([("a", 0), ("a", 50), ("bb", 0), ("bb", 50)].map(entry)).to_string())]);
    assert_eq!(
        (&times(&study)[..4], &labels(&study, "latency_ms")[..4]),
        (&[1.0, 2.0, 4.0, 51.0][..], &["0", "0", "0", "50"][..])
    );
    assert!(study.label_named("mean_ms").is_err() && study.measure_named("mean_ms").is_err());
}

#[test]
fn a_file_for_each_measurement_is_read_unless_a_table_lies_beside_it() {
    let mut files = vec![("a_run1.json", r#"{"wall_ms": 1.5}"#), ("a_run2.json", r#"{"wall_ms": 2.5}"#)];
    assert_eq!(times(&study(&files)), [1.5, 2.5]);
    files.push(("b.csv", "wall_ms\n7\n8\n"));
    assert_eq!((times(&study(&files)), skipped(&study(&files)).len()), (vec![7.0, 8.0], 2));
}

#[test]
fn comments_and_last_words_are_no_rows() {
    let study = study(&[("t.csv", "mode,n,elapsed_ms\na,1,1.5\n# again\na,1,2.5\nFinished in 3 s\n")]);
    assert_eq!((times(&study), skipped(&study)), (vec![1.5, 2.5], vec![("t.csv", Some(5))]));
}

/// Each sheet is its name, and its rows with commas between the cells. A last line that starts with `&` lists merges.
fn workbook(sheets: &[(&str, &str)]) -> Vec<u8> {
    const RELATIONS: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    let mut add = |name: &str, text: String| {
        archive.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(text.as_bytes()).unwrap();
    };
    let (mut listed, mut related) = (String::new(), String::new());
    for (id, (name, rows)) in sheets.iter().enumerate() {
        let row = |(row, cells): (usize, &str)| {
            let cell = |(text, column): (&str, char)| match text.parse::<f64>() {
                Ok(_) => format!(r#"<c r="{column}{}"><v>{text}</v></c>"#, row + 1),
                Err(_) => format!(r#"<c r="{column}{}" t="inlineStr"><is><t>{text}</t></is></c>"#, row + 1),
            };
            format!(r#"<row r="{}">{}</row>"#, row + 1, String::from_iter(cells.split(',').zip('A'..).map(cell)))
        };
        let (rows, merged) = rows.split_once("\n&").unwrap_or((rows, ""));
        let rows = String::from_iter(rows.lines().enumerate().map(row));
        let merged = String::from_iter(merged.split_whitespace().map(|it| format!(r#"<mergeCell ref="{it}"/>"#)));
        let sheet = format!("<worksheet><sheetData>{rows}</sheetData><mergeCells>{merged}</mergeCells></worksheet>");
        add(&format!("xl/worksheets/{id}.xml"), sheet);
        listed += &format!(r#"<sheet name="{name}" sheetId="{id}" r:id="r{id}"/>"#);
        related += &format!(r#"<Relationship Id="r{id}" Type="{RELATIONS}/worksheet" Target="worksheets/{id}.xml"/>"#);
    }
    add("xl/workbook.xml", format!(r#"<workbook xmlns:r="{RELATIONS}"><sheets>{listed}</sheets></workbook>"#));
    add("xl/_rels/workbook.xml.rels", format!("<Relationships>{related}</Relationships>"));
    let root = format!(r#"<Relationship Id="r" Type="{RELATIONS}/officeDocument" Target="xl/workbook.xml"/>"#);
    add("_rels/.rels", format!("<Relationships>{root}</Relationships>"));
    archive.finish().unwrap().into_inner()
}

#[test]
fn the_sheets_of_a_workbook_are_modes_and_errors_name_their_row() {
    let sheets = [
        ("Ash", "Timings\n\nprompt,time_s\nx,1.5\ny,2.5\nTotal,4"),
        ("Yew", "prompt,time_s\nx,0.5\ny,0.25"),
        ("Overview", "tree,mean_s\nAsh,2\nYew,0.375"),
    ];
    let study = study(&[("w.xlsx", workbook(&sheets))]);
    assert_eq!((modes(&study), times(&study)), (vec!["Ash", "Ash", "Yew", "Yew"], vec![1500.0, 2500.0, 500.0, 250.0]));
    assert_eq!(line_numbers(&study), [4, 5, 2, 3]);
    assert_has(finding(&study, "unread_sheet").unwrap(), &["`Overview`"]);
    assert_has(&refusal(&[("w.xlsx", workbook(&[("Ash", "time_s\n1\nsoon")]))]), &["w.xlsx:3:", "`soon`"]);
    let with_prose = [sheets[1], ("Notes", "what,why\nmode; case; time_s; success,to be read as text\nnothing,more")];
    assert_eq!(times(&crate::reading::study(&[("w.xlsx", workbook(&with_prose))])), [500.0, 250.0]);
    let whole = workbook(&sheets);
    assert_has(&refusal(&[("w.xlsx", &whole[..whole.len() - 30])]), &["w.xlsx", "damaged"]);
}

#[test]
fn what_is_no_table_is_called_what_it_is() {
    for (name, text, words) in [
        ("app.log", "12:00:01 INFO started the server\n12:00:02 INFO a request took 5 ms\n", "such as a log"),
        ("r.xml", "<?xml version=\"1.0\"?>\n<results><r ms=\"1\"/></results>\n", "XML"),
        (
            "r.db",
            "SQLite format 3\0CREATE TABLE notes(text) CREATE TABLE calls(mode, latency_ms)",
            "'SELECT * FROM calls'",
        ),
        ("chart.png", "", "1 .png"),
    ] {
        let message = refusal(&[(name, text)]);
        assert_has(&message, &[words]);
        assert!(!message.contains("columns"), "{message}");
    }
    let folder = Folder::new();
    folder.write("in/a.txt", "latency_ms\n1\n").write("in/b.txt", "latency_ms\n2\n");
    assert_eq!(times(&load(&folder, "in").unwrap()), [1.0, 2.0]);
}

/// What `time.time()` gives for about a second: a whole number of ticks of 238 ns.
fn clocked(place: u32) -> f64 {
    f64::from(4_000_000 + place * 7_919 % 100_003) / f64::from(1 << 22)
}

#[test]
fn a_workbook_that_keeps_fewer_digits_is_a_copy_of_the_csv_beside_it() {
    let table = |digits: usize| {
        let rows = (0..200).map(|it| format!("{},{:.digits$}\n", ["oak", "elm"][it as usize % 2], clocked(it)));
        format!("engine,time_s\n{}", String::from_iter(rows))
    };
    let files = [("r.csv", table(17).into_bytes()), ("r.xlsx", workbook(&[("Sheet1", &table(15))]))];
    assert_eq!(times(&study(&files)).len(), 200);
}

#[test]
fn files_of_one_record_are_no_copies_for_a_time_that_the_clock_gave_twice() {
    let names = Vec::from_iter((0..40).map(|it| format!("run{it}.csv")));
    let file = |it: usize| (&*names[it], format!("mode,time_s\noak,{}\n", clocked(it as u32 % 39)));
    assert_eq!(times(&study(&Vec::from_iter((0..40).map(file)))).len(), 40);
    // With its name too, such a file is a copy.
    let backups = Vec::from_iter(names.iter().map(|name| format!("backup/{name}")));
    let both = (0..39).flat_map(|it| [file(it), (&*backups[it], file(it).1)]);
    assert_eq!(times(&study(&Vec::from_iter(both))).len(), 39);
}

#[test]
fn json_with_ten_decimals_is_a_copy_of_the_csv_beside_it() {
    let time = |it: u32| clocked(it) / 997.0;
    let csv = String::from_iter((0..500).map(|it| format!("oak,{}\n", time(it))));
    let json = String::from_iter((0..500).map(|it| format!("{{\"mode\":\"oak\",\"time_s\":{:.10}}}\n", time(it))));
    assert_eq!(times(&study(&[("r.csv", format!("mode,time_s\n{csv}")), ("r.jsonl", json)])).len(), 500);
}

#[test]
fn a_merged_label_counts_for_its_rows_and_a_sorted_sheet_for_nothing() {
    let merged = "mode,time_ms\nash,1.5\n,2.5\n,3.5\nyew,4.5\n,5.5\n&A2:A4 A5:A6";
    assert_eq!(modes(&study(&[("w.xlsx", workbook(&[("all", merged)]))])), ["ash", "ash", "ash", "yew", "yew"]);

    let sheets = [
        ("slowest", "mode,time_ms\nyew,41.25\nyew,40.75\nash,12.25"),
        ("raw", "mode,time_ms\nash,11.75\nyew,40.75\nash,12.25\nyew,41.25"),
    ];
    let sorted = study(&[("w.xlsx", workbook(&sheets))]);
    assert_eq!(times(&sorted).len(), 4);
    assert_has(finding(&sorted, "unread_sheet").unwrap(), &["`slowest`", "repeats rows of `raw`"]);
    let [ash, yew] = ["time_ms\n1.525\n2.525\n3.525", "time_ms\n4.525\n5.525\n6.525"];
    let all = format!("{ash}{}", yew.trim_start_matches("time_ms"));
    for sheets in [&[("ash", ash), ("yew", ash)][..], &[("all", &all), ("ash", ash), ("yew", yew)]] {
        assert_eq!(modes(&study(&[("w.xlsx", workbook(sheets))])), ["ash", "ash", "ash", "yew", "yew", "yew"]);
    }
    // Two filters may overlap, and leave rows that only the whole has.
    let of = |rows: std::ops::Range<u8>| {
        format!("mode,time_ms{}", String::from_iter(rows.map(|it| format!("\nash,1{it}.25"))))
    };
    let sheets = [("all", &*of(0..8)), ("first", &of(0..4)), ("middle", &of(2..6))];
    assert_eq!(times(&study(&[("w.xlsx", workbook(&sheets))])).len(), 8);
    // A count that is merged beside the times is of them all.
    let counted = "mode,time_ms,error_count\nash,1.5,1\nash,2.5,\nash,3.5,\n&C2:C4";
    assert_eq!(answered(&study(&[("w.xlsx", workbook(&[("all", counted)]))])), [false, true, true]);
}
