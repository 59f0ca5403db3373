//! Records that were saved twice, and those that only look so.

use serde_json::json;

use crate::home_made::{followed, medians};
use crate::support::*;

#[test]
fn a_copy_in_another_format_needs_no_starts() {
    let times = [101.53125, 97.28125, 110.40625, 99.65625];
    let table = format!("total_ms\n{}", String::from_iter(times.map(|time| format!("{time}\n"))));
    let line = |(time, second)| {
        format!("{}\n", json!({"total_ms": time, "timestamp": format!("2026-03-02T10:00:0{second}Z")}))
    };
    let lines = String::from_iter(times.into_iter().zip(0..).map(line));
    let (folder, command) = followed(&[("runs.csv", &table), ("replies.jsonl", &lines)], "ms");
    assert_eq!(medians(&folder, &command), ["runs 4 99.65625"]);
}

#[test]
fn words_in_brackets_mark_no_copy() {
    let files = [("oak (arm).csv", "mode,time_ms\noak,12\n"), ("oak (x86).csv", "mode,time_ms\noak,12\n")];
    let (folder, command) = followed(&files, "ms");
    assert_eq!(medians(&folder, &command), ["oak 2 12"]);
}

#[test]
fn a_table_that_joins_files_under_other_names_counts_once() {
    let times = |first: f64| (0..12).map(move |step| first + f64::from(step * 7 % 12) * 0.137);
    let own = |first: f64| format!("time_ms\n{}", String::from_iter(times(first).map(|ms| format!("{ms:.3}\n"))));
    let named = |mode: &str, first: f64| String::from_iter(times(first).map(|ms| format!("{mode},{ms:.3}\n")));
    // With and without a mode that no other file has.
    for (more, last) in [(String::new(), "oak 12 10.685"), (named("yew", 30.0), "yew 12 30.685")] {
        let all = format!("engine,time_ms\n{}{}{more}", named("oak", 10.0), named("elm", 20.0));
        let (folder, command) =
            followed(&[("all.csv", &all), ("first.csv", &own(10.0)), ("second.csv", &own(20.0))], "ms");
        let found = medians(&folder, &command);
        assert_eq!(found[..2], ["elm 12 20.685", "oak 12 10.685"]);
        assert_eq!(found.last().unwrap(), last);
    }
}

#[test]
fn copies_in_a_second_format_are_no_modes_and_leave_the_names_to_the_rest() {
    let times = |first: f64| (0..12).map(move |step| (step, first + f64::from(step * 7 % 12) / 7.0));
    let table = |first| format!("time_ms\n{}", String::from_iter(times(first).map(|(_, ms)| format!("{ms}\n"))));
    let line = |(step, ms)| format!("{}\n", json!({"ts": format!("2026-03-01T10:00:{step:02}Z"), "time_ms": ms}));
    let [oak, elm] = [10.0, 20.0].map(|first| String::from_iter(times(first).map(line)));
    let files = [
        ("log_oak.csv", &*table(10.0)),
        ("log_elm.csv", &table(20.0)),
        ("replies_oak.jsonl", &oak),
        ("replies_elm.jsonl", &elm),
    ];
    let (folder, _) = followed(&files, "ms");
    let summary = folder.build("in");
    for (mode, first) in [("log_oak", 10.0), ("log_elm", 20.0)] {
        let cell = cell(&summary, mode, "normal");
        assert_eq!(cell["records"], 12);
        assert_close(&cell["latency"]["p50"]["value"], first + 5.0 / 7.0, 1e-6);
    }
    assert_eq!(findings(&summary, "skipped_input").len(), 2);
}

#[test]
fn a_table_of_all_the_times_gives_way_to_files_that_say_more() {
    let times = |first: f64| (0..12).map(move |step| first + f64::from(step * 7 % 12) * 0.137);
    let lines = |first: f64, row: &dyn Fn(usize, f64) -> String| {
        String::from_iter(times(first).enumerate().map(|(at, ms)| row(at, ms)))
    };
    let bare = |first: f64| lines(first, &|_, ms| format!("{ms:.3}\n"));
    let sorted = format!(
        "time_ms\n{}",
        String::from_iter(std::collections::BTreeSet::from_iter((bare(10.0) + &bare(20.0)).split_inclusive('\n')))
    );
    let [oak, elm] = [10.0, 20.0].map(|first| format!("time_ms\n{}", bare(first)));
    let (folder, command) = followed(&[("all.csv", &sorted), ("oak.csv", &oak), ("elm.csv", &elm)], "ms");
    assert_eq!(medians(&folder, &command), ["elm 12 20.685", "oak 12 10.685"]);

    let judged = |mode: &str, first| {
        format!("engine,time_ms,success\n{}", lines(first, &|at, ms| format!("{mode},{ms:.3},{}\n", at > 2)))
    };
    let titled = |mode: &str, first| lines(first, &|_, ms| format!("{mode} DB,{ms:.3}\n"));
    let chart = format!("engine,time_ms\n{}{}", titled("Oak", 10.0), titled("Elm", 20.0));
    let (folder, _) =
        followed(&[("chart.csv", &chart), ("oak.csv", &judged("oak", 10.0)), ("elm.csv", &judged("elm", 20.0))], "ms");
    assert_eq!(cell(&folder.build("in"), "oak", "normal")["success"]["k"], 9);
}

#[test]
fn the_same_replies_under_two_graders_are_no_copies() {
    let graded = |right_in: u32| {
        let row = |it: u32| {
            format!("q{it},{}.{},{}\n", 100 + it * 37 % 61, 100 + it * 7, u8::from(it.is_multiple_of(right_in)))
        };
        format!("case,time_ms,correct\n{}", String::from_iter((0..40).map(row)))
    };
    let folder = Folder::new();
    folder.write("in/strict.csv", graded(4)).write("in/lenient.csv", graded(2));
    for claim in ["mean(strict, measure=correct) = 25%", "mean(lenient, measure=correct) = 50%"] {
        folder.run(&["check", "in", "--claim", claim]).exits(0);
    }
    // This one finds as many right, and they are the others.
    let flip = |row: &str| row.strip_suffix(",1").map_or(row.replace(",0", ",1"), |start| format!("{start},0")) + "\n";
    let contrary = String::from_iter(graded(2).lines().map(flip));
    folder.write("even/lenient.csv", graded(2)).write("even/contrary.csv", contrary);
    for mode in ["lenient", "contrary"] {
        folder.run(&["check", "even", "--claim", &format!("mean({mode}, measure=correct) = 50%")]).exits(0);
    }
    // One step of a scale is a difference, and a blank grade does not hide it.
    let scored = |high: &str| graded(2).replace("correct", "score").replace(",1\n", high).replace(",0\n", ",0.3\n");
    let [low, high] = [",0.8\n", ",0.9\n"].map(|it| scored(it).replacen(",0.3\n", ",0.1\n", 1));
    folder.write("steps/low.csv", low).write("steps/high.csv", high.replacen(",0.3\n", ",\n", 1));
    for claim in ["max(low, measure=score) = 0.8", "max(high, measure=score) = 0.9"] {
        folder.run(&["check", "steps", "--claim", claim]).exits(0);
    }
}

#[test]
fn two_graders_that_a_column_names_both_count() {
    let graded = |judge: &str, right_in: u32| {
        let row = |it: u32| {
            let grade = u8::from(it.is_multiple_of(right_in));
            format!(
                "{},{judge},q{},{}.{},{grade}\n",
                ["oak", "elm"][it as usize / 20],
                it % 20,
                100 + it * 37 % 61,
                100 + it * 7
            )
        };
        format!("model,judge,case,time_ms,correct\n{}", String::from_iter((0..40).map(row)))
    };
    let folder = Folder::new();
    folder.write("in/first.csv", graded("strict", 4)).write("in/second.csv", graded("lenient", 2));
    for claim in ["mean(oak, measure=correct, judge=strict) = 25%", "mean(oak, measure=correct, judge=lenient) = 50%"] {
        folder.run(&["check", "in", "--claim", claim]).exits(0);
    }
    // Graded again under no other name, they are the same records.
    folder.write("again/first.csv", graded("strict", 4)).write("again/second.csv", graded("strict", 2));
    folder.run(&["check", "again", "--claim", "p50(oak, run=all).n = 20"]).exits(0);
}
