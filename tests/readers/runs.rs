//! Which run, environment and phase a record belongs to.

use report::study::{NoticeKind, Study};
use serde_json::json;

use crate::export::{FORMATS, exported};
use crate::reading::*;
use crate::support::{Folder, assert_has, record, with};

/// A harness file that its one time tells from the others.
fn timed(time: u32) -> String {
    lines([record("a", "c", time.into())])
}

fn environments(study: &Study) -> Vec<Option<&str>> {
    study.environments().into_iter().map(|(name, _)| name.map(|name| study.raw(name))).collect()
}

#[test]
fn a_run_is_named_by_as_much_of_its_path_as_tells_it_apart() {
    let files = [("x/day.jsonl", 1), ("y/day.jsonl", 2), ("y/night.jsonl", 3), ("z.json", 4), ("z.jsonl", 5)];
    assert_eq!(
        run_names(&study(&files.map(|(name, time)| (name, timed(time))))),
        ["night", "x/day", "y/day", "z.json", "z.jsonl"]
    );
}

#[test]
fn files_without_a_mode_are_the_modes_of_their_folder() {
    let study = study(&[("race/hare.csv", "latency_ms\n1\n"), ("race/tortoise.csv", "latency_ms\n9\n")]);
    assert_eq!((run_names(&study), modes(&study)), (vec!["race"], vec!["hare", "tortoise"]));
}

#[test]
fn a_glob_merges_its_files_and_configured_runs_come_first() {
    let config = "[[run]]\nfile = 'w/*.jsonl'\nname = 'week'\n[[run]]\nfile = 'part-*.jsonl'\n";
    let files = [("a.jsonl", 1), ("part-1.jsonl", 2), ("part-2.jsonl", 3), ("w/1.jsonl", 4), ("w/2.jsonl", 5)];
    let study =
        study(&[&files.map(|(name, time)| (name, timed(time)))[..], &[("report.toml", config.to_owned())]].concat());
    assert_eq!(run_names(&study), ["week", "part", "a"]);
    assert_eq!(study.runs.iter().map(|run| run.records()).collect::<Vec<_>>(), [2, 2, 1]);
}

#[test]
fn a_run_that_matches_no_file_is_pointed_at() {
    let message = refusal(&[("monday.jsonl", &*timed(1)), ("report.toml", "\n[[run]]\nfile = 'mondy.jsonl'")]);
    assert_has(&message, &["report.toml:3:", "`mondy.jsonl`", "`monday.jsonl`"]);
}

#[test]
fn the_first_that_speaks_decides_the_environment() {
    let says_local = lines([with(record("a", "c", 1.0), json!({"environment": "local"}))]);
    let config = "[[run]]\nfile = 'hosted/r.jsonl'\nenvironment = 'hosted'";
    for (files, environment) in [
        (vec![("hosted/r.jsonl", &*says_local), ("report.toml", config)], Some("hosted")),
        (vec![("hosted/r.jsonl", &*says_local)], Some("local")),
        (vec![("hosted/r.jsonl", &*timed(1))], Some("hosted")),
        (vec![("r.jsonl", &*timed(1))], Some("local")),
        (vec![("r.csv", "elapsed_ms\n1\n")], None),
    ] {
        assert_eq!(environments(&study(&files)), [environment], "{files:?}");
    }
}

#[test]
fn a_folder_above_the_given_path_says_nothing() {
    let folder = Folder::new();
    folder.write("hosted/day/r.jsonl", timed(1));
    assert_eq!(environments(&load(&folder, "hosted/day").unwrap()), [Some("local")]);
    assert_eq!(environments(&load(&folder, "hosted").unwrap()), [Some("hosted")]);
}

#[test]
fn environments_and_phases_are_never_pooled() {
    let by_place = study(&[("r.csv", "mode,environment,elapsed_ms\na,hosted,1\na,local,2\n")]);
    assert_eq!(run_names(&by_place), ["r-hosted", "r-local"]);
    let phased = ("r.csv", "mode,phase,elapsed_ms\na,cold,1\na,warm,2\n");
    assert_eq!(run_names(&study(&[phased])), ["r-cold", "r-warm"]);
    let configured = study(&[phased, ("report.toml", "[[run]]\nfile = 'r.csv'\nphase = 'warm'")]);
    assert_eq!((configured.runs.len(), labels(&configured, "phase")), (1, vec!["warm", "warm"]));
    let staged = study(&[("r.csv", "mode,environment,elapsed_ms\na,staging,1\na,Hosted,2\n")]);
    assert_eq!(environments(&staged), [Some("hosted"), Some("staging")]);
}

#[test]
fn a_run_that_was_saved_twice_counts_once() {
    let run = || timed(1) + &timed(2);
    let export = exported(&study(&[("r.jsonl", run())]), FORMATS[1]);
    for copy in [("r (1).jsonl", run().replace('\n', "\r\n").into()), ("e.csv", export)] {
        let study = study(&[("r.jsonl", run().into_bytes()), copy.clone()]);
        assert_eq!((run_names(&study), skipped(&study)), (vec!["r"], vec![(copy.0, None)]));
    }
}

#[test]
fn an_export_beside_the_files_of_its_run_is_a_copy() {
    let mut files = vec![("hare.csv", b"latency_ms\n1\n".to_vec()), ("tortoise.csv", b"latency_ms\n9\n".to_vec())];
    files.push(("all.jsonl", exported(&study(&files), FORMATS[0])));
    let study = study(&files);
    assert_eq!((run_names(&study), skipped(&study)), (vec!["study"], vec![("all.jsonl", None)]));
}

/// Rows of the modes `a` and `b` in turns, each with a time of its own.
fn varied(rows: std::ops::Range<u32>) -> String {
    let row = |row: u32| format!("{},{}.{row}7\n", ["a", "b"][row as usize % 2], 100 + row * 37 % 50);
    format!("mode,elapsed_ms\n{}", rows.map(row).collect::<String>())
}

#[test]
fn a_part_of_a_run_is_no_second_run() {
    let whole = varied(0..30);
    for part in [varied(0..18), varied(8..20), whole[..whole.len() / 2].trim_end_matches('7').to_owned()] {
        let study = study(&[("a.csv", &part), ("whole.csv", &whole)]);
        assert_eq!((run_names(&study), rows(&study).len()), (vec!["whole"], 30), "{part}");
    }
    assert_eq!(run_names(&study(&[("a.csv", varied(30..50)), ("whole.csv", whole)])), ["a", "whole"]);
}

#[test]
fn an_export_of_a_few_records_is_no_second_run() {
    let few = exported(&study(&[("few.csv", varied(4..6))]), FORMATS[0]);
    assert_eq!(run_names(&study(&[("a.jsonl", few), ("whole.csv", varied(0..30).into())])), ["whole"]);
}

#[test]
fn files_that_overlap_in_time_are_one_run() {
    let logged = |rows: std::ops::Range<u32>| {
        let rows = rows.map(|row| format!("a,{row}.5,{}\n", 1_772_442_000 + row));
        format!("mode,elapsed_ms,started_at\n{}", rows.collect::<String>())
    };
    let study = study(&[("early.csv", logged(0..30)), ("late.csv", logged(10..34))]);
    assert_eq!((run_names(&study), rows(&study).len()), (vec!["early"], 34));
}

#[test]
fn coarse_times_that_are_alike_by_chance_are_no_copies() {
    let alike = format!("elapsed_s\n{}", "0.12\n".repeat(12));
    assert_eq!(rows(&study(&[("hare.csv", &alike), ("tortoise.csv", &alike)])).len(), 24);
    let whole_ms = |rows: u32| {
        format!("mode,elapsed_ms\n{}", String::from_iter((0..rows).map(|row| format!("a,{}\n", row * 7 % 11))))
    };
    assert_eq!(run_names(&study(&[("long.csv", whole_ms(300)), ("short.csv", whole_ms(20))])), ["long", "short"]);
}

#[test]
fn a_file_that_joins_the_others_holds_their_records_even_in_coarse_times() {
    let table = |rows: &str| format!("engine,elapsed_ms\n{rows}");
    let [oak, elm] = [("oak", "011201021110"), ("elm", "121130211012")]
        .map(|(engine, times)| String::from_iter(times.chars().map(|time| format!("{engine},{time}\n"))));
    let beside = |all: &str| study(&[("oak.csv", table(&oak)), ("elm.csv", table(&elm)), ("all.csv", table(all))]);
    let joined = beside(&format!("{elm}{oak}"));
    assert_eq!((rows(&joined).len(), skipped(&joined)), (24, vec![("all.csv", None)]));
    let (ones, twos) = ("oak,1\n".repeat(10), "elm,2\n".repeat(10));
    let steady = [("a.csv", table(&ones)), ("b.csv", table(&twos)), ("c.csv", table(&format!("{ones}{twos}")))];
    assert_eq!(rows(&study(&steady)).len(), 40);
    // Another run has such times too, but not in this order.
    assert_eq!(rows(&beside(&format!("{elm}{oak}").replacen("oak,0\noak,1", "oak,1\noak,0", 1))).len(), 48);
}

#[test]
fn a_joined_file_stays_if_it_adds_a_measure_and_a_part_of_it_never_counts_again() {
    let table = |days: std::ops::Range<u32>, more: [&str; 2]| {
        let row = |at: u32| format!("{},{}.{at}3{}\n", ["oak", "elm"][at as usize % 2], 10 + at * 7 % 13, more[1]);
        format!("engine,elapsed_ms{}\n{}", more[0], String::from_iter((10 * days.start..10 * days.end).map(row)))
    };
    let beside = |name: &'static str, content: String, all: [&str; 2]| {
        let days = [("a.csv", 0..1), ("b.csv", 1..2), ("c.csv", 2..3)].map(|(name, days)| (name, table(days, [""; 2])));
        study(&[&days[..], &[("all.csv", table(0..3, all)), (name, content)]].concat())
    };
    assert_eq!(rows(&beside("later.csv", table(1..3, [""; 2]), [""; 2])).len(), 30);
    assert_eq!(values(&beside("notes.md", String::new(), [",score", ",0.5"]), "score").len(), 30);
}

#[test]
fn small_files_with_the_same_times_by_chance_all_count() {
    let folder = Folder::new();
    for (size, times) in [(10, "1\n2\n3"), (20, "1\n2\n3"), (30, "49.123"), (40, "49.123")] {
        let rows = String::from_iter(times.lines().map(|time| format!("hare,{size},{time}\n")));
        folder.write(&format!("in/size{size}.csv"), format!("mode,size,elapsed_ms\n{rows}"));
    }
    assert_eq!(folder.run(&["records", "in", "--format", "jsonl"]).exits(0).stdout.lines().count(), 8);
}

#[test]
fn a_renamed_copy_of_a_mode_is_no_second_mode() {
    let times = "elapsed_ms\n1.25\n7.5\n3.75\n";
    assert_eq!(modes(&study(&[("hare.csv", times), ("hare copy.csv", times)])), ["hare"; 3]);
}

#[test]
fn rows_that_were_appended_twice_count_once() {
    let once = "a,1.5,2026-03-02T09:00:00Z\nb,2.5,2026-03-02T09:00:01Z\na,1.75,2026-03-02T09:00:02Z\n";
    let twice = study(&[("t.csv", format!("mode,elapsed_ms,started_at\n{once}{once}"))]);
    assert_eq!((times(&twice), twice.notices[0].records, twice.notices[0].line), (vec![1.5, 2.5, 1.75], 3, Some(5)));
    // A load test with a clock of whole seconds.
    let busy = (0..600).map(|row| format!("a,{},{}\n", 3 + row * 7 % 5, 1_772_442_000 + row / 60));
    assert_eq!(
        rows(&study(&[("t.csv", format!("mode,elapsed_ms,started_at\n{}", busy.collect::<String>()))])).len(),
        600
    );
}

#[test]
fn numbers_with_many_rows_each_are_runs() {
    for (column, rows_each, runs) in [("run", 6, 3), ("run_id", 6, 3), ("run", 2, 1), ("run_id", 2, 1)] {
        let rows = (0..3 * rows_each).map(|row| format!("{},a,{row}\n", row / rows_each + 1));
        let study = study(&[("t.csv", format!("{column},mode,elapsed_ms\n{}", rows.collect::<String>()))]);
        assert_eq!(study.runs.len(), runs, "{column} {rows_each}");
    }
}

#[test]
fn a_file_name_may_give_a_mode_and_a_run() {
    let files = ["hare_run_1.csv", "hare_run_2.csv", "tortoise_run_1.csv", "tortoise_run_2.csv"];
    let study =
        study(&Vec::from_iter(files.into_iter().zip(1..).map(|(name, time)| (name, format!("elapsed_ms\n{time}\n")))));
    assert_eq!(
        (run_names(&study), modes(&study)),
        (vec!["run_1", "run_2"], vec!["hare", "hare", "tortoise", "tortoise"])
    );
}

#[test]
fn too_many_runs_are_refused() {
    let rows = String::from_iter((0..50_001).map(|run| format!("r{run},a,1\n")));
    assert_has(&refusal(&[("t.csv", format!("run,mode,elapsed_ms\n{rows}"))]), &["t.csv", "limit of 50000"]);
}

#[test]
fn two_sides_are_no_copies_and_share_no_run() {
    let folder = Folder::new();
    folder.write("old/r.csv", varied(0..20)).write("new/r.csv", varied(0..20));
    folder.write("new/report.toml", "[[run]]\nfile = 'r.csv'\nname = 'nightly'");
    let study = load_sides(&folder, &["old", "new"]).unwrap();
    assert_eq!(Vec::from_iter(study.runs.iter().map(|run| (run.side, run.records()))), [(0, 20), (1, 20)]);
    assert_eq!(run_names(&study), ["nightly", "nightly-2"]);
}

#[test]
fn a_table_that_went_unread_is_told_from_a_stray_file() {
    let study = study(&[
        ("a.csv", &*varied(0..4)),
        ("b.csv", "variant,spent\nx,1.5\ny,2.5\n"),
        ("c.csv", "id,prompt\n1,Name a bird\n2,Name a fish\n"),
        ("d.csv", "mode,count,mean_ms,p95_ms\na,20,1.5,3\nb,20,2.5,4\n"),
        ("notes.txt", "mode,elapsed_ms\na,1\n"),
    ]);
    let kinds = Vec::from_iter(study.notices.iter().map(|notice| notice.kind));
    assert_eq!(kinds, [NoticeKind::Unread, NoticeKind::LeftOut, NoticeKind::LeftOut]);
}
