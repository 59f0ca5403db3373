//! Tables as people lay them out by hand, and the other choices that the terminal names.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::reading::refusal;
use crate::support::*;

fn words(line: &str) -> Vec<String> {
    shlex::split(line).unwrap()
}

fn records(folder: &Folder, options: &[String], format: &str) -> (String, String) {
    let options = options.iter().map(String::as_str);
    let output = folder.run(&Vec::from_iter(["records", "--format", format].into_iter().chain(options)));
    (output.stdout, output.stderr)
}

/// The study, and the path and options that its refusal leads to, if there is one.
pub fn followed(files: &[(&str, &str)], unit: &str) -> (Folder, Vec<String>) {
    let folder = Folder::new();
    files.iter().for_each(|(name, text)| _ = folder.write(&format!("in/{name}"), text));
    let (_, refusal) = records(&folder, &["in".to_owned()], "jsonl");
    let command = refusal.split_once("report records --format jsonl ").map_or("in", |(_, rest)| rest);
    (folder, words(&command.replace("UNIT", unit)))
}

/// Each mode, its number of records and their median in ms.
pub fn medians(folder: &Folder, options: &[String]) -> Vec<String> {
    let ((lines, errors), mut times) = (records(folder, options, "jsonl"), BTreeMap::<String, Vec<f64>>::new());
    assert!(!lines.is_empty(), "{errors}");
    for record in lines.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()) {
        // To the nanosecond, since 1.005 s is not exactly 1,005 ms as a float.
        let time = record["elapsed_ms"].as_f64().map(|ms| (ms * 1e6).round() / 1e6);
        times.entry(record["mode"].as_str().unwrap().to_owned()).or_default().extend(time);
    }
    times.values_mut().for_each(|times| times.sort_by(f64::total_cmp));
    times.iter().map(|(mode, times)| format!("{mode} {} {}", times.len(), times[(times.len() - 1) / 2])).collect()
}

#[test]
fn each_layout_gives_the_same_records() {
    for table in [
        "Lauf,oak_ms,elm_ms\n1,1.5,7.5\n2,2.5,8.5\n3,4.5,9.9\nMittelwert,2.83,8.63\n",
        "run,oak_ms,elm_ms\n1,1.5,7.5\n2,2.5,8.5\n3,4.5,9.9\n,8.5,25.9\n",
        "modo,tempo_ms\noak,1.5\noak,2.5\noak,4.5\nelm,7.5\nelm,8.5\nelm,9.9\n\nMeio oak,Meio elm\n2.5,8.5\n",
        "Verfahren,Lauf,Zeit (ms)\noak,1,1.5\n,2,2.5\n,3,4.5\nelm,1,7.5\n,2,8.5\n,3,9.9\n",
        ",oak,,elm,\nrun,time_ms,rss,time_ms,rss\n1,1.5,5,7.5,6\n2,2.5,5,8.5,6\n3,4.5,5,9.9,6\n",
        "Algoritmo,Prueba 1,Prueba 2,Prueba 3,Promedio\noak,1.5,2.5,4.5,2.83\nelm,7.5,8.5,9.9,8.63\n",
        "oak,2.25,2.5,2.75\nelm,7.5,8.5,9.9\n",
        "| engine | time (ms) |\n|---|---|\n| oak | 1.5 |\n| oak | 2.5 |\n| oak | 4.5 |\n| elm | 7.5 |\n| elm | 8.5 |\n| elm | 9.9 |\n",
        "engine,Timestamp\noak,2.5\noak,1.5\noak,4.5\nelm,9.9\nelm,8.5\nelm,7.5\n",
        "engine,a,b,c,time_ms\noak,1,1,1,1.5\noak,1,1,1,2.5\nError\n\tat f\n\tat g\noak,1,1,1,4.5\nelm,1,1,1,7.5\nelm,1,1,1,8.5\nelm,1,1,1,9.9\n",
    ] {
        let (folder, command) = followed(&[("t.csv", table)], "ms");
        assert_eq!(medians(&folder, &command), ["elm 3 8.5", "oak 3 2.5"], "{table}");
    }
}

#[test]
fn a_first_time_with_its_unit_is_no_header() {
    let (folder, command) = followed(&[("oak.txt", "1.5 ms\n2.5 ms\n4.5 ms\n")], "s");
    assert_eq!(medians(&folder, &command), ["oak 3 2.5"]);
}

#[test]
fn jmeter_needs_no_header() {
    let row = |ms: u32| format!("17209567{ms:05},{ms},home,200,OK,Shop 1-{ms},text,true,,420,288,1,1,null,3,0,1\n");
    let (folder, command) = followed(&[("shop.jtl", &[20, 30, 70].map(row).concat())], "s");
    assert_eq!(medians(&folder, &command), ["shop 3 30"]);
}

fn terminal(folder: &Folder) -> String {
    Vec::from_iter(folder.run(&["build", "in", "-o", "out"]).stdout.split_whitespace()).join(" ")
}

#[test]
fn the_terminal_names_the_other_mode_time_and_sign_of_failure() {
    let row = |row: u32| {
        format!("{},{},{}.5,{}.25,{}\n", ["oak", "elm"][row as usize % 2], 1 << (row / 6), row + 9, row, row != 4)
    };
    let table = "engine,threads,total_ms,parse_ms,sucesso\n".to_owned() + &String::from_iter((0..12).map(row));
    let (folder, _) = followed(&[("t.csv", &table)], "ms");
    assert_has(&terminal(&folder), &["`--mode-from threads`", "`--time parse_ms`", "`--failed sucesso=false`"]);
}

#[test]
fn names_of_files_that_were_split_can_be_compared_whole() {
    let files = ["oak_tcp.csv", "oak_udp.csv", "elm_tcp.csv", "elm_udp.csv"].map(|name| (name, "time_ms\n2\n"));
    let (folder, _) = followed(&files, "ms");
    assert_has(&terminal(&folder), &["`--path '{mode}'`"]);
    assert_eq!(medians(&folder, &words("in --path {mode}")).len(), 4);
}

#[test]
fn an_answer_is_no_kind_of_work() {
    let row = |row: usize| {
        let (model, choice) = (["oak", "elm"][row % 2], ["A", "B", "C"][row * row / 5 % 3]);
        format!("{model},q{},{choice},{}\n", row / 2, 100 + row % 7)
    };
    let table = "model,question_id,choice,latency_ms\n".to_owned() + &String::from_iter((0..60).map(row));
    let (folder, _) = followed(&[("t.csv", &table)], "ms");
    assert_has(&folder.run(&["init", "in"]).stdout, &["it differs between the modes for the same case"]);
}

#[test]
fn short_rows_of_a_mode_are_not_taken_for_stray_text() {
    let table = "engine,a,b,c,time_ms\noak,1,1,1,1.5\noak,ERROR\noak,ERROR\noak,ERROR\noak,1,1,1,4.5\n";
    assert_has(&refusal(&[("t.csv", table)]), &["t.csv:3:"]);
}

#[test]
fn a_table_of_means_is_told_by_its_arithmetic_and_a_table_of_records_by_its_clocks() {
    let rows = "doc,model,latency_ms\nx,oak,10.5\ny,oak,13.5\nz,oak,30\nx,elm,20.5\ny,elm,25.5\nz,elm,50\n";
    let timed =
        "model,start_time,end_time,latency_ms\noak,1700000000.5,1700000000.52,20\nelm,1700000001.5,1700000001.54,40\n";
    for (name, other, is_read) in [
        ("scores", "model,rating,latency_ms\noak,0.75,18.0\nelm,0.5,32.0\n", false),
        ("scores", "model,rating,latency_ms\noak,0.75,19.5\nelm,0.5,33.5\n", true),
        ("run_stats", timed, true),
    ] {
        let folder = Folder::new();
        let summary = folder.write("in/results.csv", rows).write(&format!("in/{name}.csv"), other).build("in");
        let records = summary["runs"].as_array().unwrap().iter().map(|run| run["records"].as_u64().unwrap());
        assert_eq!(records.sum::<u64>(), if is_read { 8 } else { 6 }, "{other}");
        assert_eq!(findings(&summary, "skipped_input").concat().contains("sum up those of results.csv"), !is_read);
    }
}

#[test]
fn a_column_that_most_rows_leave_blank_is_not_the_mode() {
    let row =
        |i: usize| format!("{},{},{}.5\n", ["v1", "v2", "", "", "", ""][i / 4], ["oak", "elm"][i % 2], 10 + i % 7);
    let table = format!("variant,carrier,latency_ms\n{}", String::from_iter((0..24).map(row)));
    assert_eq!(cell(&Folder::new().write("in/t.csv", table).build("in"), "elm", "normal")["records"], 12);
}

#[test]
fn a_log_may_have_colours_and_lines_that_end_in_a_carriage_return() {
    let lines = [
        "oak took 1.5 ms",
        "oak took 2.5 ms",
        "oak took 4.5 ms",
        "elm took 7.5 ms",
        "elm took 8.5 ms",
        "elm took 9.9 ms",
    ];
    let options = ["in/t.log", "--lines", "{mode} took {elapsed_ms} ms"].map(str::to_owned);
    for joint in ["\r", "\n50%\r", "\x1b[0m\n\x1b[32m"] {
        let folder = Folder::new();
        assert_eq!(medians(folder.write("in/t.log", lines.join(joint) + "\n"), &options), ["elm 3 8.5", "oak 3 2.5"]);
    }
}

#[test]
fn the_column_that_tells_failure_is_no_label_of_work() {
    let row = |i: usize| {
        let (mode, has_failed) = (["alt", "neu"][i % 2], i % 2 == 1 && i % 10 < 7);
        format!("{mode};{};{}\n", [20, 10][i % 2] + i % 3, if has_failed { "ja" } else { "nein" })
    };
    let folder = Folder::new();
    folder.write("in/t.csv", format!("mode;elapsed_ms;Abbruch\n{}", String::from_iter((0..60).map(row))));
    let compared = folder.run(&["compare", "neu", "alt", "in", "--failed", "Abbruch=ja", "--json"]).exits(0).json();
    let comparison = &compared["conclusions"][0]["comparison"];
    assert_eq!((&comparison["failed"]["a"], &comparison["left_out"]["a"]["records"]), (&18.into(), &0.into()));
    assert_ne!(comparison["winner"], "neu");
}

#[test]
fn right_and_wrong_are_a_score_and_a_small_cost_has_no_worst_value() {
    let row = |i: usize| {
        let (grade, error) = (if i % 8 < 2 { "wrong" } else { "right" }, if i == 39 { "busy" } else { "" });
        format!("{},t{},{grade},0.0{},{error}\n", ["oak", "elm"][i % 2], i / 4, 1 + i % 3)
    };
    let folder = Folder::new();
    let summary = folder
        .write("in/t.csv", format!("model,task,result,cost,error\n{}", String::from_iter((0..40).map(row))))
        .build("in");
    let of = |mode, name: &str| {
        find(&cell(&summary, mode, "normal")["measures"], serde_json::json!({"measure": name})).clone()
    };
    assert_eq!(of("oak", "result")["mean"]["value"], 0.75);
    assert_eq!(of("elm", "cost")["mean"]["value"], Value::Null);
}

#[test]
fn a_limit_beside_the_time_is_no_summary_and_a_sparse_flag_fails_only_its_rows() {
    let row = |i: usize| {
        let (status, crashed) = (if i == 3 { "failed" } else { "placed" }, if i == 5 { "true" } else { "" });
        format!("{},t{i},{status},{crashed},{}.5,{}\n", ["oak", "elm"][i % 2], 10 + i, 100 + 7 * i)
    };
    let table =
        format!("mode,task,status,has_failure,placement_ms,max_latency_ms\n{}", String::from_iter((0..10).map(row)));
    let (folder, command) = followed(&[("t.csv", &table)], "ms");
    assert_eq!(medians(&folder, &command), ["elm 5 15.5", "oak 5 14.5"]);
    assert_eq!(records(&folder, &command, "jsonl").0.matches(r#""success":false"#).count(), 2);
}

#[test]
fn a_size_stays_a_label_where_one_mode_has_odd_ones_too() {
    let sizes = [256, 512, 1024].into_iter().flat_map(|size| ["oak", "elm", "ash"].map(|mode| (mode, size)));
    let rows =
        sizes.chain([1, 15, 17, 31].map(|size| ("oak", size))).map(|(mode, size)| format!("{mode},{size},{size}.5\n"));
    let summary =
        Folder::new().write("in/t.csv", format!("mode,matrix_size,time_ms\n{}", String::from_iter(rows))).build("in");
    assert_eq!(summary["measures"].as_array().unwrap().len(), 1, "{}", summary["measures"]);
}

#[test]
fn a_clock_that_adds_up_the_times_is_no_rival_of_theirs() {
    let frames = |scale: u32| {
        let rows = [9, 4, 7, 3, 8, 5, 6, 2, 10].into_iter().scan(0, |clock, time| {
            *clock += scale * time;
            Some(format!("{clock},{}\n", scale * time))
        });
        format!("so_far_ms,frame_ms\n{}", String::from_iter(rows))
    };
    let (folder, command) = followed(&[("oak.csv", &frames(1)), ("elm.csv", &frames(3))], "ms");
    assert_eq!(medians(&folder, &command), ["elm 9 18", "oak 9 6"]);
}

#[test]
fn two_runs_that_both_hit_a_limit_throughout_are_no_copies() {
    let run = "mode,case,elapsed_ms\noak,a,10000\noak,b,10000\noak,c,10000\n";
    let (folder, command) = followed(&[("mon.csv", run), ("tue.csv", run)], "ms");
    assert_eq!(medians(&folder, &command), ["oak 6 10000"]);
}

#[test]
fn columns_that_were_taken_for_rivals_can_be_timed_alone() {
    let (folder, command) = followed(&[("oak.csv", "inner_ms,outer_ms\n5.5,6.5\n3.5,4.5\n7.5,8.5\n")], "ms");
    assert_eq!(medians(&folder, &command), ["inner 3 5.5", "outer 3 6.5"]);
    assert_has(&folder.run(&["build", "in"]).stdout.replace('\n', " "), &["only `outer_ms`, add `--time outer_ms`"]);
    assert_eq!(medians(&folder, &words("in --time outer_ms")), ["oak 3 6.5"]);
}

#[test]
fn a_rising_time_is_no_total_of_a_column_without_plain_numbers() {
    let rows = String::from_iter((0..9).map(|i| format!("oak,{}.5,{} ms\n", 50 + i * i, 3 + i % 3)));
    let (folder, command) = followed(&[("t.csv", &format!("mode,latency_ms,connect\n{rows}"))], "ms");
    assert_eq!(medians(&folder, &command), ["oak 9 66.5"]);
}

#[test]
fn a_last_row_of_means_without_a_word_is_no_record_under_a_setting_for_each_column() {
    let (folder, command) = followed(&[("t.csv", "1 core,4 cores\n12,5\n10,3\n15,3\n12.333,3.667\n")], "ms");
    assert_eq!(medians(&folder, &command), ["1 core 3 12", "4 cores 3 3"]);
    let (folder, command) = followed(&[("t.csv", "time_ms\n12\n10\n15\n13\n12.5\n")], "ms");
    assert_eq!(medians(&folder, &command), ["t 5 12.5"]);
}

#[test]
fn of_files_of_bare_numbers_one_of_memory_is_no_mode() {
    let files = [("oak_times.txt", "3\n1\n2\n"), ("oak_memory.txt", "512\n500\n510\n"), ("in_memory.txt", "6\n4\n5\n")];
    let (folder, command) = followed(&files, "ms");
    assert_eq!(medians(&folder, &command), ["in_memory 3 5", "oak_times 3 2"]);
}

#[test]
fn the_advice_for_numbered_columns_loses_none_of_a_wider_file() {
    // Three rows, each with the times 100.5, 101.5 and so on.
    let table = |stem: Option<&str>, width: usize| {
        let cells = |cell: &dyn Fn(usize) -> String| Vec::from_iter((0..width).map(cell)).join(",");
        let header = stem.map(|stem| format!("input,{}\n", cells(&|place| format!("{stem}{:02}", place + 1))));
        let rows = ["ash", "fir", "yew"].map(|name| format!("{name},{}\n", cells(&|it| format!("{}.5", 100 + it))));
        header.unwrap_or_default() + &rows.concat()
    };
    for stem in [None, Some("Prueba ")] {
        for widths in [[5, 13], [13, 5]] {
            let [elm, oak] = widths.map(|width| table(stem, width));
            let (folder, options) = followed(&[("elm.csv", &elm), ("oak.csv", &oak)], "ms");
            let expected = |mode: &str, width: usize| format!("{mode} {} {}.5", 3 * width, 100 + width / 2);
            assert_eq!(medians(&folder, &options), [expected("elm", widths[0]), expected("oak", widths[1])]);
        }
    }
}

#[test]
fn a_range_in_a_pattern_takes_all_the_digits_and_no_lower_number() {
    let folder = Folder::new();
    folder.write("in/t.csv", "oak0,oak1,oak10,oak11,elm0,elm12\n90.5,1.5,2.5,3.5,90.5,7.5\n");
    let options = ["in", "--stack", "{mode}{repeat=1..}", "--unit", "ms"].map(str::to_owned);
    assert_eq!(medians(&folder, &options), ["elm 1 7.5", "oak 3 2.5"]);
}

#[test]
fn the_advice_for_numbered_columns_takes_in_no_other_that_ends_in_digits() {
    let table = "size,old1,old2,new1,new2,log10\n10,9.3,9.5,4.9,4.6,1\n100,18.1,19.5,8.7,8.4,2\n";
    let (folder, options) = followed(&[("t.csv", table)], "ms");
    assert_eq!(medians(&folder, &options), ["new 4 4.9", "old 4 9.5"]);
}

#[test]
fn a_last_round_that_opens_with_a_word_is_no_summary() {
    let rounds = "mode,time_ms\noak,1.5\nelm,7.5\n\noak,2.5\nelm,8.5\n\noak,DNF\nelm,9.9\n";
    assert_has(&refusal(&[("t.csv", rounds)]), &["--failed time_ms=DNF"]);
}

#[test]
fn tabs_part_numbers_with_decimal_commas() {
    let files = [("oak.tsv", "1,5\t2,5\t2,75\n1,75\t2,25\t2,6\n"), ("elm.tsv", "7,5\t8,5\t9,9\n7,6\t8,6\t9,8\n")];
    let (folder, options) = followed(&files, "ms");
    assert_eq!(medians(&folder, &options), ["elm 6 8.5", "oak 6 2.25"]);
}

#[test]
fn a_flag_that_only_one_mode_has_is_that_modes() {
    let study = crate::reading::study(&[("t.csv", "i,oak_ms,elm_ms,elm_ok\n1,5,7,true\n2,6,8,false\n3,4,9,1\n")]);
    assert_eq!(crate::reading::answered(&study), [true, true, true, false, true, true]);
}

#[test]
fn a_tab_after_each_comma_is_padding() {
    let folder = crate::support::Folder::new();
    folder.write("in/t.csv", "10.717,\t15.563\n10.125,\t14.275\n9.875,\t14.125\n");
    let screen = folder.run(&["build", "in", "--columns", "oak_ms,elm_ms"]).exits(0).stdout;
    assert_has(&screen, &["10.1 ms", "14.3 ms"]);
}

#[test]
fn a_comment_may_name_the_columns() {
    for table in [
        "# size time_ms\n1 2.5\n2 4.5\n3 1.5\n",
        "# made on Monday\n#size time_ms\n# -------\n1, 2.5\n2, 4.5\n3, 1.5\n",
        "# size\ttime_ms\r\n1\t2.5\r\n2\t4.5\r\n3\t1.5\r\n",
        "# wall time\nsize,time_ms\n1,2.5\n2,4.5\n3,1.5\n",
    ] {
        let (folder, command) = followed(&[("oak.csv", table)], "s");
        assert_eq!(medians(&folder, &command), ["oak 3 2.5"], "{table}");
    }
}

#[test]
fn stages_add_up_to_the_time() {
    let table = "engine,parse_ms,solve_s,ok\noak,5,1,true\noak,7,2,true\noak,9,3,true\nelm,2,4,true\nelm,3,,false\n";
    let (folder, _) = followed(&[("t.csv", table)], "s");
    let options = ["in", "--time", "parse_ms+solve_s"];
    assert_eq!(medians(&folder, &options.map(str::to_owned)), ["elm 1 4002", "oak 3 2007"]);
    folder.run(&[&["init"], &options[..]].concat()).exits(0);
    assert_eq!(medians(&folder, &["in".to_owned()]), ["elm 1 4002", "oak 3 2007"]);
    assert_has(&folder.run(&["records", "in", "--format", "csv"]).stdout, &["parse_ms", "solve_s"]);
    let alike = "engine,encrypt_ms,decrypt_ms\noak,5.5,1.5\noak,7.5,2.5\n";
    assert_has(&refusal(&[("t.csv", alike)]), &["add `--time encrypt_ms+decrypt_ms`"]);
}

#[test]
fn two_ends_are_no_start_and_end() {
    let table = "size,List remove from end,Vec remove from end\n1,5,1\n2,9,2\n3,14,2\n";
    assert!(!refusal(&[("t.csv", table)]).contains("end-Vec"));
}

#[test]
fn a_fraction_that_was_set_is_no_time() {
    let row = |it: usize| {
        format!("{},q{},{},{}\n", ["oak", "elm"][it % 2], it / 6, [0.0, 0.2, 0.6][it % 3], !it.is_multiple_of(5))
    };
    let table = format!("model,task_id,noise,correct\n{}", String::from_iter((0..60).map(row)));
    let grades = crate::reading::values(&crate::reading::study(&[("t.csv", table)]), "correct");
    assert_eq!(grades.iter().sum::<f64>(), 48.0);
}

#[test]
fn a_sentence_in_a_comment_names_no_columns_and_a_comma_may_be_a_decimal_mark() {
    assert!(crate::reading::load_files(&[("t.csv", "# seconds per run\n0,10,4.7\n1,10,4.9\n2,10,4.8\n")]).is_err());
    let (folder, command) = followed(&[("oak.csv", "# size time_ms\n10;4,5\n10;2,5\n20;1,5\n")], "s");
    assert_eq!(medians(&folder, &command), ["oak 3 2.5"]);
}

#[test]
fn init_keeps_the_unit_of_a_stage_that_names_none() {
    let (folder, _) = followed(&[("t.csv", "engine,parse_ms,solve\noak,5,1\noak,7,2\nelm,2,4\n")], "s");
    folder.run(&["init", "in", "--time", "parse_ms+solve:s"]).exits(0);
    assert_eq!(medians(&folder, &["in".to_owned()]), ["elm 1 4002", "oak 2 1005"]);
}

#[test]
fn a_setting_in_both_the_name_and_a_column_stays_a_label_of_work() {
    let file =
        |name: &str, size: u32| format!("algorithm,size,time_ms\n{}", format!("{name},{size},{size}.5\n").repeat(3));
    let files = [("oak", 10), ("oak", 900), ("elm", 10), ("elm", 900)]
        .map(|it| (format!("{}_size{}.csv", it.0, it.1), file(it.0, it.1)));
    let (folder, _) = followed(&files.each_ref().map(|(name, text)| (&**name, &**text)), "s");
    assert_has(&terminal(&folder), &["by size"]);
}

#[test]
fn titles_above_tables_with_one_header_name_their_rows() {
    for table in [
        "** oak **\nrun,time_ms\n1,1.5\n2,2.5\n3,4.5\n** elm **\nrun,time_ms\n1,7.5\n2,8.5\n3,9.5\n",
        "oak,\nrun,time_ms\n1,1.5\n2,2.5\n3,4.5\n,\nelm,\nrun,time_ms\n1,7.5\n2,8.5\n3,9.5\n",
        "oak\ninput,0,1,2\nx.v,1.5,2.5,4.5\nelm\ninput,0,1,2\nx.v,7.5,8.5,9.5\n",
        "Run 1\nkind,time_ms\noak,1.5\nelm,7.5\nRun 2\nkind,time_ms\noak,2.5\nelm,8.5\noak,4.5\nelm,9.5\n",
    ] {
        let (folder, options) = followed(&[("t.csv", table)], "ms");
        assert_eq!(medians(&folder, &options), ["elm 3 8.5", "oak 3 2.5"], "{table}");
    }
}

#[test]
fn a_failed_row_is_no_title_and_a_title_keeps_its_signs() {
    let table = |title: &str, time: u32| format!("{title}\nrun,time_ms\n1,{time}.5\n2,{time}.5\n3,{time}.5\n");
    let (folder, options) = followed(&[("t.csv", &[table("C", 1), table("C#", 2), table("A*", 3)].concat())], "ms");
    assert_eq!(medians(&folder, &options), ["A* 3 3.5", "C 3 1.5", "C# 3 2.5"]);
    let (folder, options) = followed(&[("t.csv", &["Test\n", &table("дуб", 1), &table("elm", 2)].concat())], "ms");
    assert_eq!(medians(&folder, &options), ["elm 3 2.5", "дуб 3 1.5"]);
    let log = "Results\nmode,time_ms\noak,1.5\nelm,7.5\nelm,\nmode,time_ms\noak,2.5\nelm,8.5\n";
    let (folder, options) = followed(&[("t.csv", log)], "ms");
    assert_eq!(records(&folder, &options, "jsonl").0.lines().count(), 5);
}

#[test]
fn the_advice_takes_no_spread_counter_or_notice_for_the_time() {
    let log = |time: u32| {
        format!("This may take 30 seconds\nThis may take 30 seconds\nsolved in: {time}.5 ms\nsolved in: {time}.7 ms\n")
    };
    let (oak, elm) = (log(2), log(8));
    let cases: [(&[(&str, &str)], _); 3] = [
        (&[("t.csv", "engine,std_time,times\noak,0.1,2.5\nelm,0.3,8.5\n")], ["elm 1 8.5", "oak 1 2.5"]),
        (
            &[("t.csv", "engine,Checkpoint,Time Delta ms\noak,1,2.5\noak,2,2.7\nelm,1,8.5\nelm,2,8.7\n")],
            ["elm 2 8.5", "oak 2 2.5"],
        ),
        (&[("oak.log", &oak), ("elm.log", &elm)], ["elm 2 8.5", "oak 2 2.5"]),
    ];
    for (files, expected) in cases {
        let (folder, options) = followed(files, "ms");
        assert_eq!(medians(&folder, &options), expected, "{options:?}");
    }
    let (folder, options) = followed(&[("t.csv", "Air,iMac11,Pro,iMac12\n1.5,2.5,3.5,4.5\n1.7,2.7,3.7,4.7\n")], "ms");
    assert_eq!(medians(&folder, &options), ["Air 2 1.5", "Pro 2 3.5", "iMac11 2 2.5", "iMac12 2 4.5"]);
}
