//! Which of a folder's files the advice is for, and which label is the mode.

use crate::home_made::{followed, medians};
use crate::reading::refusal;
use crate::support::Folder;
use crate::support::assert_has;

const BOTH: [&str; 2] = ["elm 3 8.5", "oak 3 2.5"];
const TIMES: &str = "engine,load_time\noak,1.5\noak,2.5\noak,4.5\nelm,7.5\nelm,8.5\nelm,9.9\n";

#[test]
fn a_named_time_goes_before_tables_without_one() {
    let energy = "engine,drawn\noak,31.5\noak,30.25\nelm,44.5\nelm,41.75\n";
    let (folder, command) =
        followed(&[("a.csv", energy), ("b.csv", energy), ("c.csv", energy), ("t.csv", TIMES)], "ms");
    assert_eq!(medians(&folder, &command), BOTH);
}

#[test]
fn text_files_are_tried_beside_a_table_without_a_time() {
    let files = [("oak.txt", "1,1.5\n2,4.5\n3,2.5\n"), ("elm.txt", "1,7.5\n2,9.9\n3,8.5\n")];
    let (folder, command) = followed(&[files[0], files[1], ("heat.csv", "probe,celsius\n1,40.5\n2,39.5\n")], "ms");
    assert_eq!(medians(&folder, &command), BOTH);
}

#[test]
fn a_table_that_no_option_reads_is_left_out_of_the_advised_command() {
    let files = [("old.csv", "engine,time_ms,Time_ms\nash,1,2\n"), ("t.csv", &TIMES.replace("load_time", "time_ms"))];
    let (folder, command) = followed(&files, "ms");
    assert_eq!(command, ["in/t.csv"]);
    assert_eq!(medians(&folder, &command), BOTH);
}

#[test]
fn a_time_that_the_rows_only_repeat_is_not_the_one_advised() {
    let row = |(build, step): (u32, u32)| format!("{build},{}.5,{step}.{build}\n", 60 + build);
    let rows = String::from_iter((1..4).flat_map(|build| (1..5).map(move |step| (build, step))).map(row));
    let (_, command) = followed(&[("t.csv", &format!("build,pipeline_time_s,step_time_s\n{rows}"))], "s");
    assert_eq!(command, ["in", "--time", "step_time_s"]);
}

#[test]
fn the_names_of_measures_are_no_modes() {
    let rows = [("oak", 1.5), ("oak", 2.5), ("oak", 4.5), ("elm", 7.5), ("elm", 8.5), ("elm", 9.9)];
    let rows = String::from_iter(rows.map(|(tree, time)| format!("{tree},Time,{time}\n{tree},Memory,9{time}\n")));
    let (folder, command) = followed(&[("t.csv", &format!("tree,MetricName,MetricValue\n{rows}"))], "ms");
    assert_eq!(medians(&folder, &command), BOTH);
}

#[test]
fn the_keys_of_unlike_documents_are_not_one_label() {
    let list = |name: &str, times: [f64; 3]| times.map(|time| format!(r#"{{"{name}":{time}}}"#)).join(",");
    let both =
        format!(r#"{{"oak":[{}],"elm":[{}]}}"#, list("time_ms", [1.5, 2.5, 4.5]), list("time_ms", [7.5, 8.5, 9.9]));
    let sizes = r#"{"small":[{"elapsed_ms":1}],"large":[{"elapsed_ms":70}]}"#;
    let (folder, command) = followed(&[("all.json", &both), ("ash.json", sizes)], "ms");
    assert_eq!(medians(&folder, &command), BOTH);
}

#[test]
fn a_heading_has_records_of_its_own_and_an_unmatched_log_is_named() {
    let built = |names: [&str; 4]| names.map(|name| format!("Compiling {name}\n")).concat();
    let log = format!(
        "{}== oak ==\ntook 1.5 ms\ntook 2.5 ms\ntook 4.5 ms\n== elm ==\ntook 7.5 ms\ntook 8.5 ms\ntook 9.9 ms\n",
        built(["log", "rand", "libc", "serde"])
    );
    let (folder, command) = followed(&[("a.log", &log), ("b.log", "spent: 3 ms\n")], "ms");
    assert_eq!(command, ["in", "--lines", "== {name} ==", "--lines", "took {elapsed_ms} ms"]);
    let words = Vec::from_iter(["build", "-o", "out"].into_iter().chain(command.iter().map(String::as_str)));
    let printed = folder.run(&words).stdout.split_whitespace().collect::<Vec<_>>().join(" ");
    assert_has(&printed, &["b.log was left out: no line of it is a record"]);
}

#[test]
fn a_file_named_as_the_times_is_asked_about_and_the_other_tables_are_listed() {
    let loss = format!("step,loss\n{}", String::from_iter((0..40).map(|step| format!("{step},0.{}\n", 99 - step % 7))));
    let (folder, command) = followed(&[("oak.csv", &loss), ("elm.csv", &loss), ("timings.csv", TIMES)], "ms");
    let listed = "in/elm.csv and in/oak.csv: 80 rows";
    assert_has(&folder.run(&["records", "in"]).stderr, &["timings.csv: the column `load_time` has no unit", listed]);
    assert_eq!(medians(&folder, &command), BOTH);
}

#[test]
fn a_heading_counts_though_the_first_log_has_none() {
    let log = "== oak ==\ntook 1.5 ms\ntook 2.5 ms\n== elm ==\ntook 7.5 ms\ntook 8.5 ms\n";
    let (_, command) = followed(&[("a.log", "took 1 ms\n"), ("b.log", log)], "ms");
    assert_eq!(command, ["in", "--lines", "== {name} ==", "--lines", "took {elapsed_ms} ms"]);
}

#[test]
fn a_long_name_for_what_is_compared_is_known_in_other_languages() {
    let rows = [("oak", 1.5), ("oak", 2.5), ("elm", 7.5), ("elm", 8.5), ("ash", 3.5), ("ash", 4.5)];
    let rows = String::from_iter(
        rows.iter().zip(["x", "y"].iter().cycle()).map(|((tree, time), it)| format!("{it},{tree},{time}\n")),
    );
    let (folder, command) = followed(&[("t.csv", &format!("cas,algorithme,temps_ms\n{rows}"))], "ms");
    assert_eq!(medians(&folder, &command), ["ash 2 3.5", "elm 2 7.5", "oak 2 1.5"]);
}

#[test]
fn a_refusal_quotes_no_line_of_a_neighbour_that_may_have_no_header() {
    let (folder, _) =
        followed(&[("t.csv", TIMES), ("users.csv", "ann,hunter2,x\nbob,sesame,3.5\ncy,open,2.5\n")], "ms");
    assert!(!folder.run(&["records", "in"]).stderr.contains("hunter2"));
}

#[test]
fn a_file_whose_times_would_take_months_in_the_given_unit_is_refused() {
    let files = [("oak.csv", "time\n1.5\n2.5\n99999999\n"), ("elm.csv", "time\n7500000000\n8500000\n9900000\n")];
    let (folder, _) = followed(&files, "s");
    let refusal = folder.run(&["records", "in", "--unit", "s"]).stderr;
    assert_has(&refusal, &["elm.csv: in s, most times of `time` would be over a month", "records in/oak.csv"]);
    let recipe = |name: &str, unit: &str| format!("[[table]]\nfiles = [\"{name}\"]\nunit = \"{unit}\"\n");
    folder.write("in/report.toml", recipe("oak.csv", "s") + &recipe("elm.csv", "ns"));
    assert_eq!(medians(&folder, &["in".to_owned()]), ["elm 3 9.9", "oak 3 2500"]);
}

#[test]
fn a_second_table_is_named_as_the_cause() {
    let two = "size,time_ms\n10,1.5\n20,2.5\n30,4.5\nitems,swaps\n10,45\n20,190\n";
    assert_has(&refusal(&[("t.csv", two)]), &["t.csv:5:", "If another table begins here"]);
    let titled = "run,time_ms\n1,1.5\n2,2.5\n** elm **\nrun,time_ms\n1,7.5\n2,8.5\n";
    assert_has(&refusal(&[("t.csv", titled)]), &["t.csv:4: another table begins here"]);
}

#[test]
fn a_small_table_among_the_notes_does_not_displace_one_that_needs_an_option() {
    let notes = "host,latency_ms\nnear,1.5\nfar,40.5\nnear,2.5\n";
    let (folder, command) = followed(&[("t.csv", &TIMES.replace("load_time", "durata")), ("notes.txt", notes)], "ms");
    assert_eq!(medians(&folder, &command), BOTH);
}

#[test]
fn advice_to_stack_leaves_out_scores_of_some_of_the_same_modes() {
    let times = "oak,elm,ash\n1.5,7.5,3\n4.5,9.9,5.5\n2.5,8.5,4\n";
    let (folder, command) = followed(&[("times.csv", times), ("recall.csv", "elm,oak\n0.5,0.25\n0.75,0.5\n")], "ms");
    assert_eq!(medians(&folder, &command), ["ash 3 4", "elm 3 8.5", "oak 3 2.5"]);
}

#[test]
fn a_table_that_only_its_name_sets_aside_holds_up_a_gate() {
    let (folder, table) = (Folder::new(), "oak,elm\n1.5,7.5\n1.625,7.75\n1.75,7.25\n");
    for path in ["old/times.csv", "new/times.csv"] {
        folder.write(path, table);
    }
    let gate = || folder.run(&["diff", "old", "new", "--stack", "{mode}", "--unit", "ms"]);
    gate().exits(0);
    folder.write("old/large.csv", table.replace('.', "0.")).write("new/large.csv", table.replace('.', "00."));
    assert_has(&gate().exits(3).stdout, &["large.csv"]);
}

#[test]
fn a_lone_table_beside_titled_ones_is_refused() {
    let [oak, elm] = ["oak\nrun,time_ms\n1,1.5\n2,2.5\n", "elm\nrun,time_ms\n1,7.5\n2,8.5\n"];
    let files = [("mon.csv", &*format!("{oak}{elm}")), ("tue.csv", "elm\nrun,time_ms\n1,7.7\n2,8.9\n")];
    assert_has(&refusal(&files), &["tue.csv: it has one table, where mon.csv has several"]);
}
