//! Folders that hold more than one kind of table, and rows of uneven width.

use serde_json::json;

use crate::home_made::{followed, medians};
use crate::support::*;

fn typed(words: &[&str]) -> Vec<String> {
    words.iter().map(|it| (*it).to_owned()).collect()
}

/// Six times of each mode, from its first on.
fn rows(modes: &[(&str, f64)]) -> String {
    let row = |(mode, first): &(&str, f64), step: u8| format!("{mode},{}\n", first + f64::from(step * 5 % 6));
    modes.iter().flat_map(|mode| (0..6).map(move |step| row(mode, step))).collect()
}

#[test]
fn a_table_with_another_time_is_another_experiment() {
    let queries = format!("engine,query_ms\n{}", rows(&[("oak", 1.5), ("elm", 7.5), ("ash", 20.5)]));
    let imports = format!("engine,import_ms\n{}", rows(&[("oak", 100.5), ("elm", 200.5)]));
    let (folder, command) = followed(&[("a.csv", &imports), ("b.csv", &queries)], "ms");
    assert_eq!(medians(&folder, &command), ["ash 6 22.5", "elm 6 9.5", "oak 6 3.5"]);
    let screen = folder.run(&["build", "in"]).exits(0).stdout;
    assert_has(&screen, &["a.csv was left out", "name it in the command"]);
    let refusal = folder.run(&["build", "in", "--time", "import_ms"]).exits(2).stderr;
    assert_has(&refusal, &["report build in/a.csv --time import_ms"]);
    assert_eq!(medians(&folder, &typed(&["in/a.csv", "in/b.csv"]))[1], "elm 12 12.5");
    folder.run(&["init", "in"]).exits(0);
    assert_eq!(medians(&folder, &command), ["ash 6 22.5", "elm 6 9.5", "oak 6 3.5"]);
}

#[test]
fn each_mode_may_have_its_own_word_for_the_time() {
    let (folder, command) =
        followed(&[("oak.csv", "query_ms\n1.5\n2.5\n"), ("elm.csv", "search_ms\n7.5\n8.5\n")], "ms");
    assert_eq!(medians(&folder, &command), ["elm 2 7.5", "oak 2 1.5"]);
}

#[test]
fn of_wide_tables_with_the_same_columns_only_that_named_as_times_is_read() {
    let files = [
        ("hits.csv", "oak,elm\n0.5,0.25\n0.75,0.5\n0.25,0.125\n"),
        ("latency.csv", "oak,elm\n2.5,8.5\n1.5,7.5\n4.5,9.5\n"),
    ];
    let (folder, command) = followed(&files, "ms");
    assert_eq!(medians(&folder, &command), ["elm 3 8.5", "oak 3 2.5"]);
}

#[test]
fn a_label_whose_values_share_no_work_gives_way_as_the_mode() {
    let mut table = "problem,library,solver,time_ms\n".to_owned();
    for (problem, library) in [("p1", "netlib"), ("p2", "netlib"), ("p3", "dimacs")] {
        table += &format!("{problem},{library},oak,1.5\n{problem},{library},elm,7.5\n");
    }
    let (folder, command) = followed(&[("t.csv", &table)], "ms");
    assert_eq!(medians(&folder, &command), ["elm 3 7.5", "oak 3 1.5"]);
}

#[test]
fn the_summaries_of_several_runs_are_read_by_the_option_that_their_refusal_names() {
    let folder = Folder::new();
    for (name, mean) in [("oak_run1", 1.5), ("oak_run2", 2.5), ("elm_run1", 7.5), ("elm_run2", 8.5)] {
        let summary = json!({"root_group": {}, "metrics": {"http_req_duration": {"values": {"avg": mean, "max": 99}}}});
        folder.write(&format!("in/{name}.json"), summary.to_string());
    }
    let time = "metrics.http_req_duration.values.avg:ms";
    assert_has(&folder.refusal("in"), &["k6's summary", &format!("--time {time}")]);
    assert_eq!(medians(&folder, &typed(&["in", "--time", time])), ["elm 2 7.5", "oak 2 1.5"]);
}

#[test]
fn short_rows_are_refused_with_the_option_that_reads_them() {
    let table = std::fs::read_to_string(project("tests/stored/ragged/simulated.csv")).unwrap();
    let (folder, command) = followed(&[("t.csv", &table)], "ms");
    assert_has(&folder.refusal("in"), &["t.csv:2: the header has 3 columns, but the row has 2"]);
    assert_eq!(command, ["in", "--ragged"]);
    assert_eq!(medians(&folder, &command), ["elm 2 47.5", "oak 2 11"]);
    assert_eq!(medians(&folder, &[project("tests/stored/ragged")]), ["elm 2 47.5", "oak 2 11"]);
}

#[test]
fn given_names_replace_a_header_that_fits_no_row() {
    let (folder, command) = followed(&[("t.csv", "modeseq,time_ms\noak,1,1.5\noak,2,2.5\nelm,3,7.5\n")], "ms");
    assert_eq!(command, ["in", "--columns", "NAME1,NAME2,NAME3"]);
    assert_eq!(medians(&folder, &typed(&["in", "--columns", "mode,seq,time_ms"])), ["elm 1 7.5", "oak 2 1.5"]);
}

#[test]
fn a_file_named_like_a_summary_is_read_if_it_is_as_long_as_its_like() {
    let times = |first: f64| format!("time_ms\n{}", rows(&[("", first), ("", first + 0.25)]).replace(',', ""));
    let (opt, std) = (times(1.5), times(7.5));
    let (folder, command) = followed(&[("opt.csv", &opt), ("std.csv", &std), ("mean.csv", "time_ms\n4.5\n")], "ms");
    assert_eq!(medians(&folder, &command), ["opt 12 3.75", "std 12 9.75"]);
}

#[test]
fn a_delay_that_was_set_is_no_time_beside_whole_ones_that_were_measured() {
    let row = |step: u32| format!("oak,{},{}\n", 10 + step % 2 * 10, 100 + step * 5 % 12);
    let table = format!("mode,latency(ms),cost(ms)\n{}", String::from_iter((0..12).map(row)));
    let (folder, command) = followed(&[("t.csv", &table)], "ms");
    assert_eq!(medians(&folder, &command), ["oak 12 105"]);
}

#[test]
fn of_two_lists_of_samples_the_one_under_a_time_is_read() {
    let entry = |name: &str, time: f64| {
        let metrics = json!({"timeMs": {"runs": [time, time + 1.0, time + 2.0]}, "allocations": {"runs": [7, 7, 8]}});
        json!({"engine": name, "totalRunTimeMs": 900.5, "metrics": metrics})
    };
    let document = json!({"benchmarks": [entry("oak", 1.5), entry("elm", 7.5)]}).to_string();
    let (folder, command) = followed(&[("t.json", &document)], "ms");
    assert_eq!(medians(&folder, &command), ["elm 3 8.5", "oak 3 2.5"]);
}

#[test]
fn a_flag_that_is_often_false_is_offered_as_the_sign_of_failure() {
    let row = |step: u32| format!("{},{},{}.5\n", ["oak", "elm"][step as usize % 2], step % 5 > 1, step * 7 % 20);
    let (folder, _) =
        followed(&[("t.csv", &format!("mode,found,time_ms\n{}", String::from_iter((0..20).map(row))))], "ms");
    assert_has(&folder.run(&["build", "in"]).exits(0).stdout, &["--failed found=false"]);
}

#[test]
fn a_table_with_labels_of_its_own_is_another_experiment_after_init_too() {
    let engines = format!("engine,time_ms\n{}", rows(&[("oak", 1.5), ("elm", 7.5), ("ash", 20.5)]));
    let disks = format!("disk,time_ms\n{}", rows(&[("ssd", 100.5), ("hdd", 200.5)]));
    let more = format!("engine,time_ms,note\n{}", rows(&[("oak", 1.75)]).replace('\n', ",warm\n"));
    let (folder, command) = followed(&[("a.csv", &disks), ("b.csv", &engines), ("c.csv", &more)], "ms");
    assert_eq!(medians(&folder, &command), ["ash 6 22.5", "elm 6 9.5", "oak 12 3.75"]);
    folder.run(&["init", "in"]).exits(0);
    assert_eq!(medians(&folder, &command), ["ash 6 22.5", "elm 6 9.5", "oak 12 3.75"]);
}

#[test]
fn a_status_of_something_else_can_be_set_aside() {
    let (folder, _) =
        followed(&[("t.csv", "mode,judge_status,time_ms\noak,PASS,1.5\noak,FAIL,2.5\nelm,PASS,7.5\n")], "ms");
    assert_has(&folder.run(&["build", "in"]).exits(0).stdout, &["--failed none"]);
}

#[test]
fn a_sweep_in_the_order_of_its_sizes_has_no_slow_stretches() {
    let mut noise = 1_u64;
    let mut row = |step: u32| {
        noise = noise.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        let size = 10_u32.pow(step / 100);
        format!("oak,{size},{:.4}\n", f64::from(size) * (1.0 + (noise >> 54) as f64 / 4096.0))
    };
    let (folder, _) =
        followed(&[("t.csv", &format!("mode,size,time_ms\n{}", String::from_iter((0..500).map(&mut row))))], "ms");
    let summary = folder.build("in");
    let median = &cell(&summary, "oak", "normal")["latency"]["p50"];
    assert!(median["lo"].as_f64() >= Some(100.0) && median["hi"].as_f64() <= Some(125.0), "{median}");
    assert!(findings(&summary, "serial_dependence").is_empty());
}

#[test]
fn a_column_of_several_metrics_is_advised_with_the_one_that_is_a_time() {
    let table = "Tool,MetricName,MetricValue\noak,Time,1.5\noak,Memory,900\nelm,Time,7.5\nelm,Memory,800\n";
    let (folder, command) = followed(&[("t.csv", table)], "ms");
    assert_eq!(medians(&folder, &command), ["elm 1 7.5", "oak 1 1.5"]);
}

#[test]
fn of_several_times_the_longest_is_advised() {
    let (folder, command) = followed(&[("t.csv", "mode,read_time,send_time,all_time\noak,0.5s,0.25s,1s\n")], "ms");
    assert_eq!(medians(&folder, &command), ["oak 1 1000"]);
}

#[test]
fn a_longer_table_of_warm_ups_or_without_modes_displaces_nothing() {
    let results = format!("engine,time_ms\n{}", rows(&[("oak", 1.5), ("elm", 7.5)]));
    let warm_ups = format!("engine,warmup_ms\n{}", rows(&[("oak", 90.5), ("elm", 70.5), ("oak", 80.5)]));
    let pauses = format!("pause_ms\n{}", rows(&[("", 0.5); 4]).replace(',', ""));
    for other in [("warmup.csv", &*warm_ups), ("gc.csv", &*pauses)] {
        let (folder, command) = followed(&[("results.csv", &results), other], "ms");
        assert_eq!(medians(&folder, &command), ["elm 6 9.5", "oak 6 3.5"]);
    }
}

#[test]
fn a_table_of_new_modes_is_read_whatever_it_calls_the_time() {
    let most = format!("mode,latency_ms\n{}", rows(&[("oak", 1.5), ("elm", 7.5)]));
    let more = format!("mode,response_time_ms\n{}", rows(&[("ash", 20.5)]));
    let (folder, command) = followed(&[("a.csv", &most), ("b.csv", &more)], "ms");
    assert_eq!(medians(&folder, &command), ["ash 6 22.5", "elm 6 9.5", "oak 6 3.5"]);
}

#[test]
fn a_gate_reads_every_experiment() {
    let folder = Folder::new();
    for (side, import) in [("old", 100.5), ("new", 300.5)] {
        let queries = rows(&[("oak", 1.5), ("elm", 7.5), ("ash", 20.5)]);
        folder.write(&format!("{side}/queries.csv"), format!("engine,query_ms\n{queries}"));
        folder.write(&format!("{side}/imports.csv"), format!("engine,import_ms\n{}", rows(&[("oak", import)])));
    }
    folder.run(&["diff", "old", "new"]).exits(1);
}

#[test]
fn the_recipe_of_one_experiment_holds_for_its_later_files() {
    let queries =
        |first| format!("engine,query_ms,good\n{}", rows(&[("oak", first), ("elm", 7.5)]).replace('\n', ",no\n"));
    let imports = format!("engine,import_ms,good\n{}", rows(&[("oak", 100.5)]).replace('\n', ",no\n"));
    let (folder, _) = followed(&[("1/queries.csv", &queries(1.5)), ("1/imports.csv", &imports)], "ms");
    folder.run(&["init", "in", "--failed", "good=no"]).exits(0);
    folder.write("in/2/queries.csv", queries(2.25));
    assert_has(&folder.run(&["build", "in"]).stdout, &["12 of 12 (100%)", "Read 2 files"]);
}

#[test]
fn a_mode_stays_when_it_is_in_the_names_of_its_work_or_ran_far_more_often() {
    let mut table = "library,test,format,time_ms\n".to_owned();
    for ((library, time), test) in [("oak", 1.5), ("elm", 7.5)].into_iter().flat_map(|it| [(it, "read"), (it, "write")])
    {
        table.extend(["csv", "orc"].map(|format| format!("{library},test_{library}_{test},{format},{time}\n")));
    }
    let (folder, command) = followed(&[("t.csv", &table)], "ms");
    assert_eq!(medians(&folder, &command), ["elm 4 7.5", "oak 4 1.5"]);
    let boxed = rows(&[[("rust", 1.5); 11].as_slice(), &[("ruby", 70.5), ("perl", 90.5)]].concat());
    let (folder, command) = followed(&[("t.csv", &format!("language,time_ms\n{boxed}"))], "ms");
    assert_eq!(medians(&folder, &command), ["perl 6 92.5", "ruby 6 72.5", "rust 66 3.5"]);
}

#[test]
fn numbered_columns_are_repeats_where_the_author_has_averaged_them() {
    let table = "motor,ej1_ms,ej2_ms,ej3_ms,promedio_ms\noak,1.5,2.5,5.0,3.0\nelm,7.5,8.5,11.0,9.0\n";
    let (folder, command) = followed(&[("t.csv", table)], "ms");
    assert_eq!(medians(&folder, &command), ["elm 3 8.5", "oak 3 2.5"]);
}

#[test]
fn a_table_that_averages_even_the_number_of_the_run_is_a_summary() {
    let records = "model,run,time_ms\noak,1,1.5\noak,2,2.5\noak,3,5.0\nelm,1,7.5\nelm,2,8.5\nelm,3,11.0\n";
    let averages = "model,run,time_ms,note\noak,2,3.0,a\nelm,2,9.0,a\n";
    let (folder, command) = followed(&[("a.csv", averages), ("b.csv", records)], "ms");
    assert_eq!(medians(&folder, &command), ["elm 3 8.5", "oak 3 2.5"]);
}

#[test]
fn scores_without_a_time_or_the_modes_are_another_experiment() {
    let runs = format!("model,time_ms\n{}", rows(&[("oak", 1.5), ("elm", 7.5)]));
    let scores = format!("question,score\n{}", "a,1\nb,0\nc,1\n".repeat(4));
    let (folder, _) = followed(&[("runs.csv", &runs), ("judged.csv", &scores), ("rejudged.csv", &scores)], "ms");
    assert_has(&folder.run(&["build", "in"]).exits(0).stdout, &["judged.csv was left out", "Read runs.csv"]);
}

#[test]
fn a_few_rows_with_modes_do_not_displace_a_file_for_each_mode() {
    let times = |first| format!("latency_ms\n{}", rows(&[("", first)]).replace(',', ""));
    let starts = "system,startup_ms\noak,900.5\nelm,300.5\noak,901.5\nelm,301.5\n";
    let (folder, command) = followed(&[("oak.csv", &times(1.5)), ("elm.csv", &times(7.5)), ("up.csv", starts)], "ms");
    assert_eq!(medians(&folder, &command), ["elm 6 9.5", "oak 6 3.5"]);
}

#[test]
fn a_table_of_failures_stays_whatever_it_calls_the_time() {
    let answers = format!("model,latency_ms\n{}", rows(&[("oak", 1.5), ("elm", 7.5)]));
    let failures = "model,failed_after_ms,error\noak,3000.5,timeout\noak,3001.5,timeout\n";
    let (folder, _) = followed(&[("results.csv", &answers), ("errors.csv", failures)], "ms");
    assert_has(&folder.run(&["build", "in"]).exits(0).stdout, &["2 of 8"]);
    assert_eq!(folder.build("in")["runs"].as_array().map(Vec::len), Some(1));
}

#[test]
fn an_average_of_stages_or_of_versions_makes_no_repeats() {
    let stages = rows(&[("oak", 50.5), ("elm", 20.5)]).replace('\n', ",1.5,2.5,5.0,3.0\n");
    let (folder, command) = followed(&[("t.csv", &format!("mode,wall_ms,w1_ms,w2_ms,w3_ms,w_avg_ms\n{stages}"))], "ms");
    assert_eq!(medians(&folder, &command), ["elm 6 22.5", "oak 6 52.5"]);
    let (folder, command) = followed(&[("t.csv", "query,v1_ms,v2_ms,v3_ms,avg_ms\nq,1.5,2.5,5.0,3.0\n")], "ms");
    assert_eq!(medians(&folder, &command), ["v1 1 1.5", "v2 1 2.5", "v3 1 5"]);
}

#[test]
fn a_table_with_numbers_in_the_place_of_the_modes_is_another_experiment() {
    let table = |column: &str, modes: &[(&str, f64)]| {
        let lines = String::from_iter(rows(modes).lines().map(|line| format!("{line},1\n")));
        format!("{column},time_ms,attempt\n{lines}")
    };
    let engines = table("engine", &[("oak", 1.5), ("elm", 7.5), ("ash", 20.5)]);
    let memory = table("megabytes", &[("512", 100.5), ("1024", 50.5)]);
    let (folder, command) = followed(&[("a.csv", &engines), ("b.csv", &memory)], "ms");
    assert_eq!(medians(&folder, &command), ["ash 6 22.5", "elm 6 9.5", "oak 6 3.5"]);
    let screen = folder.run(&["build", "in/a.csv", "in/b.csv"]).exits(0).stdout;
    assert_has(&screen, &["a.csv (table): mode from `engine`", "b.csv (table): mode from the file's name"]);
}

#[test]
fn a_file_that_is_passed_over_gets_its_cause_and_no_list_of_its_columns() {
    let runs = format!("engine,time_ms\n{}", rows(&[("oak", 1.5), ("elm", 7.5)]));
    let (folder, _) = followed(&[("runs.csv", &runs), ("shapes.csv", "width,height\n1.5,2.5\n3.5,1.5\n")], "ms");
    let screen = folder.run(&["build", "in"]).exits(0).stdout;
    assert!(
        screen.contains("shapes.csv was left out: no column is named as a time") && !screen.contains("Its columns"),
        "{screen}"
    );
}

#[test]
fn a_file_without_cases_turns_those_of_the_others_into_no_groups() {
    let row = |mode: &str, step: u32| format!("{mode},q{},{}.5\n", step % 12, 10 * (1 + step % 12) + step / 12);
    let cased =
        format!("mode,case,elapsed_ms\n{}", String::from_iter((0..48).flat_map(|it| [row("oak", it), row("elm", it)])));
    let bare = format!("mode,elapsed_ms\n{}", rows(&[("ash", 1.5), ("yew", 7.5)]));
    let (folder, _) = followed(&[("a.csv", &cased), ("b.csv", &bare)], "ms");
    let environment = folder.build("in")["environments"][0].clone();
    assert_eq!((environment["cells"].as_array().unwrap().len(), &environment["groups"]), (4, &json!([])));
}

#[test]
fn a_time_of_zero_is_refused_where_no_clock_explains_it() {
    let table = |least: f64| format!("engine,time_ms\n{}oak,0\n", rows(&[("oak", 2.0 * least), ("elm", least)]));
    let folder = Folder::new();
    folder.write("odd/r.csv", table(100.25)).write("ticks/r.csv", table(15.625));
    assert_has(&folder.refusal("odd"), &["r.csv:14", "--failed time_ms=0", "--where 'time_ms>0'"]);
    for options in [["--failed", "time_ms=0"], ["--failed", "none"], ["--where", "time_ms>0"]] {
        folder.run(&[&["build", "odd"], &options[..]].concat()).exits(0);
    }
    folder.run(&["build", "ticks"]).exits(0);
    let whole = "engine,size,time_ms\noak,9,120\noak,9,131\nelm,9,90\nelm,9,95\n";
    assert_has(&folder.write("whole/r.csv", format!("{whole}oak,9,0\n")).refusal("whole"), &["r.csv:6"]);
    folder.write("whole/r.csv", format!("{whole}oak,1,0\nelm,1,0\n")).run(&["build", "whole"]).exits(0);
    // The clock shows in any of the files.
    folder.write("odd/s.csv", "engine,time_ms\nash,0.05\n").run(&["build", "odd"]).exits(0);
    folder.write("none/oak.csv", "time_ms\n0\n0\n").write("none/elm.csv", "time_ms\n100.25\n101.5\n103\n");
    assert_has(&folder.refusal("none"), &["oak.csv:2"]);
}

#[test]
fn a_count_that_differs_between_modes_for_one_case_is_a_result() {
    // Each step of oak's takes 10 s, and of elm's 9 s. elm needs more of them, but for every eighth task.
    let steps = |mode: &str, task: u32| {
        1 + task * 5 % 4 + if mode == "oak" || task.is_multiple_of(8) { 0 } else { 1 + task % 5 }
    };
    let row = |(mode, each): (&str, u32), task: u32| {
        format!("{mode},t{task},{},{}.5\n", steps(mode, task), each * steps(mode, task))
    };
    let rows = (0..40).flat_map(|task| [("oak", 10), ("elm", 9)].map(|mode| row(mode, task)));
    let folder = Folder::new();
    folder.write("in/r.csv", format!("agent,task,steps,duration_s\n{}", String::from_iter(rows)));
    for claim in ["ratio(oak, elm) < 0.7", "wins(oak, elm).n = 40"] {
        folder.run(&["check", "in", "--claim", claim]).exits(0);
    }
}

#[test]
fn a_setting_stays_one_where_a_mode_was_tried_at_fewer_of_its_values() {
    for name in ["threads", "lanes"] {
        let row = |(mode, ms): (&str, f64), query: u32, power: u32, repeat: u32| {
            format!(
                "{mode},q{query},{},{}\n",
                1 << power,
                ms * f64::from(10 + query) / f64::from(1 << power) + f64::from(repeat) / 8.0
            )
        };
        let sweep = |mode, powers: u32| {
            String::from_iter((0..36 * powers).map(|it| row(mode, it / 3 / powers, it / 3 % powers, it % 3)))
        };
        let folder = Folder::new();
        folder.write(
            "in/r.csv",
            format!("engine,query,{name},time_ms\n{}{}", sweep(("oak", 100.0), 3), sweep(("elm", 150.0), 6)),
        );
        folder.run(&["check", "in", "--claim", "ratio(oak, elm) < 1"]).exits(0);
    }
}

#[test]
fn a_length_that_files_of_one_record_repeat_is_not_taken_for_the_time() {
    let record = |(model, speed): (&str, f64), (clip, length): (&str, f64)| {
        let record = json!({"model": model, "clip": clip, "duration_s": length, "inference_time_s": length * speed});
        (format!("{model}_{clip}.json"), record.to_string())
    };
    let clips = [("memo", 2.5), ("call", 10.25), ("talk", 60.5)];
    let files = [("oak", 0.5), ("elm", 0.25)].map(|model| clips.map(|clip| record(model, clip))).concat();
    let (folder, command) = followed(&Vec::from_iter(files.iter().map(|(name, text)| (&**name, &**text))), "s");
    assert_eq!(medians(&folder, &command), ["elm 3 2562.5", "oak 3 5125"]);
}

#[test]
fn a_label_that_sorts_the_cases_gives_way_as_the_mode() {
    let mut table = "solver_name,solver_version,problem_name,problem_library,time_ms\n".to_owned();
    for (problem, library) in ["p1", "p2", "p3", "p4", "p5", "p6"].into_iter().zip(["netlib", "dimacs"].repeat(3)) {
        let version = u8::from(problem > "p3");
        table += &format!("oak,a{version},{problem},{library},1.5\nelm,b{version},{problem},{library},7.5\n");
    }
    let (folder, command) = followed(&[("t.csv", &table)], "ms");
    assert_eq!(medians(&folder, &command), ["elm 6 7.5", "oak 6 1.5"]);
}

#[test]
fn an_id_with_a_row_for_each_phase_is_no_run() {
    let phases = ["load", "compile", "witness", "prove", "verify", "export"];
    let row = |it: usize| {
        format!("{},{},{},{}.5\n", ["oak", "elm"][it / 60], it / 6, phases[it % 6], 10 + it / 60 * 10 + it % 7)
    };
    let folder = Folder::new();
    folder.write("in/r.csv", format!("engine,run_id,phase,time_ms\n{}", String::from_iter((0..120).map(row))));
    assert_eq!(folder.build("in")["runs"].as_array().unwrap().len(), phases.len());
}

#[test]
fn a_count_with_thousands_of_values_that_no_mode_shares_is_no_setting() {
    let row = |it: usize| format!("{},{},{}.5\n", ["oak", "elm"][it % 2], it * 7919 % 10007, 10 + it % 2 * 10 + it % 3);
    let folder = Folder::new();
    folder.write("in/r.csv", format!("engine,PrunedNodes,time_ms\n{}", String::from_iter((0..2400).map(row))));
    folder.run(&["check", "in", "--claim", "ratio(oak, elm) < 0.6"]).exits(0);
}

#[test]
fn modes_that_each_had_their_own_amount_of_work_get_no_winner() {
    let status = |name: &str, [ours, theirs]: [u32; 2]| {
        let row = |it: u32| format!("oak,{ours},{}.5\nelm,{theirs},{}.5\n", 50 + it % 3, 10 + it % 3);
        let folder = Folder::new();
        folder.write("in/r.csv", format!("engine,{name},time_ms\n{}", String::from_iter((0..100).map(row))));
        folder.run(&["check", "in", "--claim", "ratio(elm, oak) < 1"]).status
    };
    assert_eq!([status("rows", [100_000, 10_000]), status("iterations", [4096, 1024])], [3, 3]);
    assert_eq!(status("num_items", [4096, 1024]), 3);
    assert_eq!([status("n_iters", [5000, 1000]), status("iterations", [850, 220])], [3, 0]);
    // What a mode found, and how it worked, are no amounts of work.
    assert_eq!([status("rows", [100_312, 10_077]), status("batch_rows", [4096, 1024])], [0, 0]);
    // The quicker mode also did more.
    assert_eq!(status("rows", [10_000, 100_000]), 0);
}

#[test]
fn a_log_may_give_each_time_a_unit_of_its_own() {
    let (folder, command) = followed(&[("out.log", &"oak took 12.5 ms\nelm took 1.75 s\n".repeat(3))], "ms");
    assert_eq!(medians(&folder, &command), ["elm 3 1750", "oak 3 12.5"]);
}

#[test]
fn unnamed_columns_that_rise_in_every_row_are_not_advised_as_repeats() {
    let rows = (0..12).map(|it| format!("{},{},{}\n", 70 + it * 5 % 7, 90 + it * 3 % 7, 120 + it * 2 % 7));
    let folder = Folder::new();
    assert_has(&folder.write("in/oak.csv", String::from_iter(rows)).refusal("in"), &["--columns time_UNIT,NAME2"]);
}

#[test]
fn a_mode_that_did_only_the_small_cases_does_not_set_the_order() {
    // ash is the quicker on the small cases alone, and bubble did no others.
    let time = |mode: &str, case: u32| match (mode, case < 3) {
        ("bubble", is_small) => is_small.then_some(9.5),
        ("ash", true) | ("oak", true) => Some(if mode == "ash" { 1.5 } else { 2.5 }),
        _ => Some(if mode == "ash" { 110.5 } else { 100.5 } + f64::from(case)),
    };
    let row = |case| ["ash", "oak", "bubble"].map(|mode| time(mode, case).map(|ms| format!("{mode},q{case},{ms}\n")));
    let folder = Folder::new();
    folder.write("in/r.csv", format!("mode,case,time_ms\n{}", String::from_iter((0..24).flat_map(row).flatten())));
    let screen = folder.run(&["build", "in"]).exits(0).stdout;
    assert!(screen.find("oak") < screen.find("ash"), "{screen}");
}

#[test]
fn the_advice_for_a_log_names_each_value_after_its_key() {
    let line = |it: usize| {
        let status = if it == 7 { 500 } else { 200 };
        format!("INFO backend={} route=/r{} status={status} took {}.5 ms\n", ["oak", "elm"][it % 2], it % 3, 9 + it % 5)
    };
    let folder = Folder::new();
    folder.write("in/a.log", String::from_iter((0..12).map(line)));
    assert_has(&folder.refusal("in"), &["backend={backend} route=/{route} status={status} took"]);
}

#[test]
fn what_a_reply_says_of_its_server_is_no_mode_where_failures_lack_it() {
    let record = |it: usize| {
        let headers = if it == 5 { json!({}) } else { json!({"server": format!("v{}", it % 2)}) };
        json!({"host_kind": (["oak", "elm"][it % 2]), "headers": headers, "ok": it != 5, "time_ms": 1.5 + it as f64})
    };
    let folder = Folder::new();
    folder.write_lines("in/r.jsonl", (0..12).map(record));
    assert_eq!(cell(&folder.build("in"), "elm", "normal")["success"]["k"], 5);
}

#[test]
fn a_flag_in_the_place_of_a_label_makes_no_other_experiment() {
    let table = |last: &str, values: [&str; 2], ms: f64| {
        format!(
            "matrix,time_ms,{last}\na,{ms},{}\nb,{},{}\nc,{},{}\n",
            values[0],
            ms + 1.0,
            values[1],
            ms + 2.0,
            values[0]
        )
    };
    let (oak, elm) = (table("algorithm", ["lu", "qr"], 1.5), table("is_lu", ["True", "False"], 7.5));
    let folder = Folder::new();
    folder.write("in/oak.csv", &oak).write("in/elm.csv", &elm);
    assert_eq!(medians(&folder, &typed(&["in", "--path", "{mode}"])), ["elm 3 8.5", "oak 3 2.5"]);
}

#[test]
fn a_setting_that_changes_with_the_mode_is_named_unless_the_modes_names_say_it() {
    let screen = |column: &str, [ours, theirs]: [&str; 2]| {
        let row = |it: u32| format!("{ours},1,{}.5\n{theirs},32,{}.5\n", 10 + it % 3, 40 + it % 3);
        let folder = Folder::new();
        folder.write("in/r.csv", format!("engine,{column},time_ms\n{}", String::from_iter((0..30).map(row))));
        folder.run(&["build", "in"]).exits(0).stdout
    };
    for column in ["concurrency", "num_threads", "batch_size"] {
        assert_has(&screen(column, ["oak", "elm"]), &[&format!("setting {column} was 32 (elm) and 1 (oak)")]);
    }
    for quiet in [screen("threads", ["threads=1", "threads=32"]), screen("compressed_size", ["oak", "elm"])] {
        assert!(!quiet.contains("different_settings"), "{quiet}");
    }
}

#[test]
fn a_count_that_each_mode_repeats_for_each_case_is_a_measure_though_named_like_a_setting() {
    let row = |it: u32| {
        let (case, nodes) = (it % 15, 100 + it % 15 * 74);
        format!("oak,i{case},{nodes},{}.5\nelm,i{case},{},{}.5\n", nodes + it % 2, 2 * nodes + 1, 2 * nodes + it % 2)
    };
    let folder = Folder::new();
    folder.write("in/r.csv", format!("solver,instance,nodes,time_ms\n{}", String::from_iter((0..45).map(row))));
    // The middle one of the 15 cases has 100 + 7 * 74 nodes.
    folder.run(&["check", "in", "--claim", "p50(oak, measure=nodes) = 618"]).exits(0);
}

#[test]
fn passed_is_a_grade_where_it_does_not_tell_failure() {
    let row = |it: u32| format!("oak,t{it},{},9{it}.5\nelm,t{it},{},8{it}.5\n", it % 4 < 1, it % 4 < 3);
    let timed = format!("model,task,passed,time_ms\n{}", String::from_iter((0..40).map(row)));
    let untimed = String::from_iter(timed.lines().map(|line| format!("{}\n", line.rsplit_once(',').unwrap().0)));
    let folder = Folder::new();
    folder.write("timed/r.csv", timed).write("untimed/r.csv", untimed);
    assert_has(&folder.run(&["build", "timed"]).exits(0).stdout, &["`--failed none`"]);
    assert_has(&folder.refusal("untimed"), &["--time none"]);
    for [study, option] in [["timed", "--failed"], ["untimed", "--time"]] {
        folder.run(&["check", study, option, "none", "--claim", "mean(elm, measure=passed) = 75%"]).exits(0);
    }
}

#[test]
fn one_line_of_many_numbers_is_advised_as_repeats() {
    let (folder, command) = followed(
        &[
            ("oak.csv", "90,11.5,13,12,11.5,14,12,13.5,11.5,12,15\n"),
            ("elm.csv", "21,23,22,21,24,22,23,21,22,25,400\n"),
        ],
        "ms",
    );
    assert_eq!(medians(&folder, &command), ["elm 11 22", "oak 11 12"]);
}

#[test]
fn a_size_in_a_plan_is_not_advised_as_the_time_and_a_log_beside_the_table_is_named() {
    let rows = (0..24).map(|it| format!("f{},{},{}\n", it / 12, [100, 200, 400][it % 3], 50 + it * 37 % 41));
    let log = String::from_iter((0..20).map(|it| format!("Durata este {it} secunde\n")));
    let folder = Folder::new();
    folder.write("in/r.csv", format!("funcao,tamanho,demora\n{}", String::from_iter(rows))).write("in/saida.txt", log);
    assert_has(&folder.refusal("in"), &["--time demora:UNIT", "lines of text in saida.txt"]);
}

#[test]
fn two_labels_that_hide_each_others_effect_both_make_cells() {
    let mut rows = "compiler,kernel,n,time_ms\n".to_owned();
    for (kernel, factor) in [("blas", 1), ("tuned", 3), ("plain", 9), ("naive", 27)] {
        for size in [100, 1000, 10_000] {
            let time = factor * size + 1;
            rows += &format!("oak,{kernel},{size},{time}\nelm,{kernel},{size},{}\n", 2 * time + factor);
        }
    }
    let folder = Folder::new();
    folder.write("in/r.csv", rows).run(&["check", "in", "--claim", "wins(oak, elm).n = 12"]).exits(0);
}

#[test]
fn a_moment_without_a_unit_is_no_measure() {
    let row = |it: u32| format!("{},{}.5,1{it}.5\n", ["oak", "elm"][it as usize / 15], 1_782_068_000 + it);
    let folder = Folder::new();
    folder.write("in/r.csv", format!("engine,send_time,latency_ms\n{}", String::from_iter((0..30).map(row))));
    folder.run(&["check", "in", "--claim", "mean(oak, measure=send_time) > 0"]).exits(2);
}

#[test]
fn steps_that_a_serial_baseline_does_not_climb_are_work_and_an_article_may_join_them_to_their_name() {
    let row = |(mode, workers): (&str, u32), it: u32| format!("{mode},{workers},{}.{}\n", 8888 / workers, 11 + it);
    let steps = [("serial", 1), ("pool", 1), ("pool", 2), ("pool", 4), ("pool", 8)];
    let rows = String::from_iter(steps.into_iter().flat_map(|step| (0..5).map(move |it| row(step, it))));
    let folder = Folder::new();
    folder.write("in/r.csv", format!("engine,np,time_ms\n{rows}"));
    folder.run(&["check", "in", "--claim", "p50(pool, np=4) = 2222.13 ms"]).exits(0);
    folder.write("post.md", "| median ms | NP2 | NP8 |\n|---|---|---|\n| pool | 4444.13 | 1111.13 |\n");
    assert_has(&folder.run(&["audit", "post.md", "in", "--all"]).stdout, &["p50(pool, np=2)", "p50(pool, np=8)"]);
}

#[test]
fn a_list_of_sizes_beside_lists_of_times_is_their_label_and_no_mode() {
    let lists = r#""oak": [0.1, 0.2, 0.5, 1.1], "elm": [0.3, 0.9, 2.5, 8.5]"#;
    for document in [
        format!(r#"{{"sizes": [10, 20, 50, 100], {lists}}}"#),
        format!(r#"{{"results": {{{lists}}}, "sizes": ["10", "20", "50", "100"]}}"#),
    ] {
        let (folder, command) = followed(&[("r.json", &document)], "s");
        assert_eq!(medians(&folder, &command), ["elm 4 900", "oak 4 200"]);
        folder.run(&["check", "in", "--unit", "s", "--claim", "p50(elm, sizes=50) = 2.5 s"]).exits(0);
    }
    let (folder, command) = followed(&[("r.json", r#"{"cached": [11, 12, 14], "direct": [31, 33, 32]}"#)], "ms");
    assert_eq!(medians(&folder, &command), ["cached 3 12", "direct 3 32"]);
    // There are as many repeats as steps.
    let at = |threads: u32| {
        format!(r#"{{"impl": "oak", "threads": {threads}, "times_ms": [{0}.5, {0}.7, {0}.6]}}"#, 80 / threads)
    };
    folder.write("nested/r.json", format!(r#"{{"threads": [1, 2, 4], "results": [{}]}}"#, [1, 2, 4].map(at).join(",")));
    folder.run(&["check", "nested", "--claim", "p50(r, threads=4) = 20.6 ms"]).exits(0);
}
