//! Logs: the refusal suggests patterns, and those read the lines.

use crate::home_made::{followed, medians};
use crate::reading::{refusal, skipped, study};
use crate::support::{Folder, assert_has, project};

#[test]
fn headings_label_the_lines_below_them_and_a_mean_is_no_record() {
    let log = "== oak ==\nSize: 10\nTime: 1.5 ms\nTime: 2.5 ms\nTime: 3.5 ms\nAverage: 2.5 ms\n\
               == elm ==\nSize: 10\nTime: 7 ms\nTime: 8 ms\nTime: 9 ms\nAverage: 8 ms\n";
    let (folder, command) = followed(&[("out.txt", log)], "ms");
    assert_has(&command.join(" "), &["--lines == {name} ==", "--lines Time: {elapsed_ms} ms"]);
    assert_eq!(medians(&folder, &command), ["elm 3 8", "oak 3 2.5"]);
}

#[test]
fn one_pattern_serves_files_that_each_name_their_own_mode() {
    let files = [("oak.log", "oak took 900us\noak took 1.5ms\noak took 2ms\n"), ("elm.log", "elm took 1s\n")];
    let (folder, command) = followed(&files, "ms");
    assert_eq!(medians(&folder, &command), ["elm 1 1000", "oak 3 1.5"]);
}

#[test]
fn of_what_the_shell_prints_the_real_time_counts() {
    let time = |real: &str| format!("\nreal\t{real}\nuser\t0m0.100s\nsys\t0m0.004s\n").repeat(3);
    let (folder, command) = followed(&[("oak.txt", &time("1m2.500s")), ("elm.txt", &time("0m3.000s"))], "s");
    assert_eq!(medians(&folder, &command), ["elm 3 3000", "oak 3 62500"]);
}

#[test]
fn a_table_that_is_aligned_with_spaces_keeps_its_names() {
    let table =
        "engine   time_us\n----------------\noak         1500\nelm         4000\noak         1500\nelm         4000\n";
    let (folder, command) = followed(&[("out.txt", table)], "s");
    assert_eq!(medians(&folder, &command), ["elm 2 4", "oak 2 1.5"]);
}

#[test]
fn a_time_that_is_no_number_gives_its_line_and_init_writes_the_patterns() {
    let (folder, _) = followed(&[("a.log", "took 1 ms\ntook 2 ms\nstep 3 took 1x2 ms\n")], "ms");
    let lines = ["in", "--lines", "*took {elapsed_ms} ms"];
    assert_has(&folder.run(&[&["records"], &lines[..]].concat()).stderr, &["a.log:3:", "`1x2`"]);
    folder.run(&["init", "in", "--lines", "took {elapsed_ms} ms"]);
    assert_eq!(medians(&folder, &["in".to_owned()]), ["a 2 1"]);
}

#[test]
fn a_stored_recipe_for_a_log_still_opens() {
    assert_eq!(medians(&Folder::new(), &[project("tests/stored/logs")]), ["elm 2 47.5", "oak 2 11"]);
}

#[test]
fn of_two_times_on_a_line_neither_is_taken_in_silence() {
    let line = |(exec, plan): (f64, f64)| format!("warm: exec={exec} ms  plan={plan} ms\n");
    let log = String::from_iter([(64.5, 1.5), (70.5, 1.25), (66.5, 1.75)].map(line));
    let (folder, mut command) = followed(&[("oak.log", &log)], "ms");
    let words = Vec::from_iter(["build"].into_iter().chain(command.iter().map(String::as_str)));
    assert_has(&folder.run(&words).stderr, &["each of `exec` and `plan` could be the time", "--time exec"]);
    command.extend(["--time".to_owned(), "exec".to_owned()]);
    assert_eq!(medians(&folder, &command), ["oak 3 66.5"]);
}

#[test]
fn the_length_of_a_test_is_not_the_time_of_its_operations() {
    let log = |base: u32| {
        let row = |i: u32| format!("sign | {} | 10.000 | {}.5\n", 9000 - i, base + i);
        format!("Operation | Iterations | Total time (s) | Time (us): mean\n{}", String::from_iter((0..5).map(row)))
    };
    let [oak, elm] = [100, 400].map(|base| format!("Speed test\n\n{}Ended\n", log(base)));
    let (folder, mut command) = followed(&[("oak.txt", &oak), ("elm.txt", &elm)], "ms");
    let words = Vec::from_iter(["build"].into_iter().chain(command.iter().map(String::as_str)));
    assert_has(&folder.run(&words).stderr, &["its times are means", "--time time_us_mean"]);
    command.extend(["--time".to_owned(), "time_us_mean".to_owned()]);
    assert_eq!(medians(&folder, &command), ["elm 5 0.4025", "oak 5 0.1025"]);
}

#[test]
fn the_padding_of_a_shorter_line_fills_no_hole() {
    let log = "oak   1   2.5\noak   2   3.5\noak   3   4.5\nmean        9.5\n";
    let options = ["in", "--lines", "{mode} {repeat} {elapsed_ms}"].map(str::to_owned);
    assert_eq!(medians(Folder::new().write("in/out.txt", log), &options), ["oak 3 3.5"]);
}

#[test]
fn the_rows_of_a_table_go_before_the_few_lines_that_sum_them_up() {
    let log = |base: u32| {
        let rows = String::from_iter((0..5).map(|i| format!("{i} | 7{i}.25 | {}.5\n", base + i)));
        format!("Mitte: 1.5 ms\nStreuung: 0.5 ms\n\nID | T0_Sent | Latency\n{rows}\nEnde\n")
    };
    let (folder, command) = followed(&[("oak.txt", &log(10)), ("elm.txt", &log(40))], "ms");
    assert_eq!(medians(&folder, &command), ["elm 5 42.5", "oak 5 12.5"]);
}

#[test]
fn a_line_with_a_word_for_failure_as_its_time_is_a_failed_record() {
    let folder = Folder::new();
    folder.write("in/out.txt", "name: time\noak: 2.5\noak: timeout\noak: 3.5\n");
    let records = folder.run(&["records", "in", "--format", "jsonl", "--lines", "{mode}: {elapsed_ms}"]).stdout;
    assert_eq!((records.lines().count(), records.matches(r#""success":false"#).count()), (3, 1), "{records}");
}

#[test]
fn text_with_times_is_named_beside_a_table_and_a_note_is_not() {
    let study = study(&[
        ("oak.csv", "elapsed_ms\n1.5\n2.5\n"),
        ("elm.log", "Run 1: 12.5 ms\nRun 2: 11.0 ms\n"),
        ("yew.txt", "elapsed_ms\n3.5\n4.5\n5.5\n"),
        ("requirements.txt", "numpy==1.26\npandas==2.2\nscipy==1.11\n"),
    ]);
    assert_eq!(skipped(&study), [("elm.log", None)]);
    assert!(study.notices.iter().any(|it| study.raw(it.message).ends_with("The same goes for yew.txt")));
}

#[test]
fn cells_between_colons_are_not_taken_for_minutes_and_seconds() {
    assert!(!refusal(&[("out.txt", "oak:0-3:31.5\noak:0-3:32.5\nelm:0-7:12.5\n")]).contains("Run this"));
    assert_has(&refusal(&[("out.txt", "elapsed:3:31.5\nelapsed:3:32.5\n")]), &["--lines 'elapsed:{elapsed}'"]);
}

#[test]
fn a_time_may_begin_with_its_decimal_point_and_dots_may_lead_up_to_it() {
    for (log, expected) in [
        ("Attempt 1: .125s\nAttempt 2: 1.5s\nAttempt 3: .25s\n", "oak 3 250"),
        ("sort (1).12 ms\nsort (2).14 ms\nsort (3).13 ms\n", "oak 3 13"),
        ("[1]...12 ms\n[2]...14 ms\n[3]...13 ms\n", "oak 3 13"),
    ] {
        let (folder, command) = followed(&[("oak.txt", log)], "s");
        assert_eq!(medians(&folder, &command), [expected]);
    }
}

#[test]
fn the_advice_for_a_log_names_a_table_beside_it() {
    let listing = "pid | cpu | mem\n1 | 0.5 | 2.5\n2 | 0.25 | 1.5\n3 | 0.75 | 3.5\n";
    let mut files = Vec::from(["1.log", "2.log", "3.log"].map(|name| (name, listing)));
    files.push(("build.log", "took 1 ms\ntook 2 ms\ntook 3 ms\n"));
    files.push(("queries.csv", "oak;q1;1.5\nelm;q1;2.5\noak;q2;1.25\n"));
    assert_has(&refusal(&files), &["--lines", "queries.csv: 3 rows"]);
}

#[test]
fn a_note_in_brackets_belongs_to_the_name_before_it() {
    let block = |wall: &str| {
        format!(
            "\tUser time (seconds): 9.5\n\tSystem time (seconds): 0.5\n\tElapsed (wall clock) time (m:ss): {wall}\n"
        )
    };
    let log = |walls: [&str; 3]| walls.map(block).concat();
    let files =
        [("oak.txt", &*log(["0:02.50", "0:02.25", "0:03.00"])), ("elm.txt", &log(["1:02.50", "1:01.00", "1:04.00"]))];
    let (folder, command) = followed(&files, "s");
    assert_eq!(medians(&folder, &command), ["elm 3 62500", "oak 3 2500"]);
}

#[test]
fn each_file_may_word_its_lines_in_its_own_way() {
    let files = [
        ("oak.log", "reply: bytes=32 time=8ms\nreply: bytes=32 time=9ms\nreply: bytes=32 time=7ms\n"),
        ("elm.log", "reply: time=18ms\nreply: time=19ms\n"),
        ("setup.log", "[1] copied in 5 s\n[2] copied in 6 s\n"),
    ];
    let (folder, command) = followed(&files, "ms");
    assert_eq!(medians(&folder, &command), ["elm 2 18", "oak 3 8"]);
}

#[test]
fn a_unit_in_brackets_is_part_of_its_template_and_other_times_stay_out() {
    let files = [
        ("oak.log", "Time (ms): 104.5\nTime (ms): 105.5\nTime (ms): 106.5\n"),
        ("elm.log", "Time (s): 0.25\nTime (s): 0.5\n"),
        ("train.log", "Epoch 1 training time: 9 s\nEpoch 2 training time: 8 s\n"),
    ];
    let (folder, command) = followed(&files, "ms");
    assert_eq!(medians(&folder, &command), ["elm 2 250", "oak 3 105.5"]);
}

#[test]
fn a_hole_before_a_star_takes_all_the_words_that_it_can() {
    let folder = Folder::new();
    folder.write("in/a.log", "gzip fast #1 took 1.5 ms\ngzip best #2 took 7.5 ms\n".repeat(2));
    let options = ["in", "--lines", "{mode} * took {elapsed_ms} ms"].map(str::to_owned);
    assert_eq!(medians(&folder, &options), ["gzip best 2 7.5", "gzip fast 2 1.5"]);
}

#[test]
fn a_pattern_of_bare_holes_takes_no_comment_for_a_record() {
    let folder = Folder::new();
    folder.write("in/oak.txt", "# Platforms found: 1\n42 1.5 0.25\n84 2.5 0.5\n168 4.5 0.75\n");
    let options = ["in", "--lines", "{n} {elapsed_ms} {speed}"].map(str::to_owned);
    assert_eq!(medians(&folder, &options), ["oak 3 2.5"]);
}
