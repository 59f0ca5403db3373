//! What names and paths say of cases, blocks, failure, direction and modes.

use report::analysis::{Evaluator, Fact, findings};
use report::study::{Direction, LabelKind, Study};
use serde_json::{Value, json};

use crate::reading::*;
use crate::support::{Folder, assert_has};

/// 120 rows, in which the modes `a` and `b` take turns. `cells` gets the turn's number and the mode's.
fn table(header: &str, cells: impl Fn(usize, usize) -> String) -> Study {
    let row = |at: usize| format!("{},{},{}\n", ["a", "b"][at % 2], 100 + at, cells(at / 2, at % 2));
    study(&[("t.csv", format!("mode,elapsed_ms,{header}\n{}", String::from_iter((0..120).map(row))))])
}

fn kind(study: &Study, label: &str) -> LabelKind {
    study.label(study.label_named(label).unwrap()).kind
}

#[test]
fn a_piece_of_work_that_comes_again_in_the_other_mode_is_the_case() {
    for name in ["prompt", "question", "task", "doc_id", "idx", "id", "Problem", "test_name"] {
        assert_eq!(cases(&table(name, |turn, _| format!("{}", turn % 20)))[..4], ["0", "0", "1", "1"], "{name}");
    }
    assert!(cases(&table("prompt", |turn, mode| format!("p{mode}-{}", turn % 20))).is_empty());
    assert_eq!(cases(&table("id,prompt", |turn, _| format!("{turn},p{}", turn % 20)))[0], "p0");
    assert_eq!(cases(&table("task,question", |turn, _| format!("t{},q{}", turn % 2, turn % 20)))[0], "q0");
}

#[test]
fn a_row_counter_pairs_only_where_it_leaves_no_row_out() {
    assert_eq!(cases(&table("id", |turn, _| format!("{turn}"))).len(), 120);
    assert!(cases(&table("id", |turn, mode| format!("{}", turn + 9 * mode))).is_empty());
    assert!(cases(&table("id,size", |turn, mode| format!("{turn},{}", (turn + mode) % 2))).is_empty());
}

#[test]
fn long_prompts_pair_across_files_and_are_not_kept() {
    let file = |ms: usize| {
        let record =
            |at: usize| json!({"prompt": format!("{}{}", "private ".repeat(50), at % 15), "elapsed_ms": ms + at});
        lines((0..30).map(record))
    };
    let study = study(&[("a.jsonl", file(100)), ("b.jsonl", file(200))]);
    let cases = cases(&study);
    assert_eq!((cases.len(), std::collections::BTreeSet::from_iter(&cases).len()), (60, 15));
    assert!(cases.iter().chain(&labels(&study, "prompt")).all(|case| case.len() < 20 && !case.contains("private")));
}

#[test]
fn a_few_prompts_and_a_few_long_blocks_are_looked_at_by_every_comparison() {
    assert_eq!(
        kind(&table("prompt", |turn, mode| format!("p{}", usize::from(turn < 10 + 40 * mode))), "prompt"),
        LabelKind::Work
    );
    assert_eq!(kind(&table("prompt", |turn, _| format!("p{}", turn % 20)), "prompt"), LabelKind::Detail);
    for name in ["trial", "session_id", "date", "seed", "pid"] {
        assert_eq!(kind(&table(name, |turn, _| format!("{}", turn / 15)), name), LabelKind::Work, "{name}");
        assert_eq!(kind(&table(name, |turn, _| format!("{}", turn / 2)), name), LabelKind::Detail, "{name}");
    }
}

#[test]
fn a_score_that_many_answers_lack_is_a_finding() {
    for (blanks, expected) in [(30, vec![30]), (1, vec![])] {
        let study = table("score", |turn, mode| if mode == 0 && turn < blanks { "" } else { "0.5" }.to_owned());
        let found = findings(&Evaluator::new(&study).unwrap());
        let gaps = found.iter().filter(|it| matches!(it.fact, Fact::Unmeasured(_))).map(|it| it.affected.records);
        assert_eq!(Vec::from_iter(gaps), expected);
    }
}

#[test]
fn what_may_be_a_rate_is_never_taken_for_the_time() {
    for name in ["images_sec", "frames_s", "total_files_sec", "img_s", "time_saved_ms"] {
        match load_files(&[("t.csv", format!("mode,{name}\na,20\nb,70\n"))]) {
            Ok(study) => assert_eq!((times(&study), values(&study, name)), (vec![], vec![20.0, 70.0])),
            Err(error) => assert_has(&error.to_string(), &["no column is named as a time"]),
        }
    }
    for name in ["analysis_s", "process_sec", "runtime_all_images_s", "images_seconds"] {
        assert_eq!(times(&study(&[("t.csv", format!("mode,{name}\na,2\n"))])), [2000.0], "{name}");
    }
}

#[test]
fn an_ending_or_a_count_of_errors_tells_failure() {
    let read = |table: &str| answered(&study(&[("t.csv", table)]));
    assert_eq!(read("elapsed_ms,finish_reason\n1,stop\n2,error\n3,tool_calls\n4,\n"), [true, false, true, true]);
    assert_eq!(read("elapsed_ms,error_count\n1,0\n2,200\n"), [true, false]);
    assert_eq!(read("elapsed_ms,ok,error_count\n1,true,2\n2,false,0\n"), [true, false]);
}

#[test]
fn words_that_point_both_ways_give_no_direction() {
    let better = |name: &str| {
        let study = table(name, |turn, mode| format!("0.{turn}{mode}1"));
        study.measure(study.measure_named(name).unwrap()).better
    };
    for name in [
        "toxicity_score",
        "brier_score",
        "accuracy_drop",
        "errors_per_s",
        "time_saved_ms",
        "free_memory_mb",
        "tokens_per_usd",
    ] {
        assert_eq!(better(name), Direction::Unknown, "{name}");
    }
    assert_eq!(["judge_score", "cost_per_1k_tokens"].map(better), [Direction::Higher, Direction::Lower]);
    assert_eq!(
        values(&study(&[("t.csv", "model,task_id,bias_score\na,1,0.5\nb,1,0.25\n")]), "bias_score"),
        [0.5, 0.25]
    );
}

#[test]
fn a_numbered_run_in_a_path_leaves_the_rest_to_name_the_mode() {
    for (paths, expected, runs) in [
        (["a/run1/r", "a/run2/r", "b/run1/r", "b/run2/r"], ["a", "a", "b", "b"], 4),
        (["a/run1", "a/run2", "b/run1", "b/run2"], ["a", "a", "b", "b"], 4),
        (["a_trial1", "a_trial2", "b_trial1", "b_trial2"], ["a", "a", "b", "b"], 2),
        (["run1/a", "run1/b", "run2/a", "run2/b"], ["a", "b", "a", "b"], 2),
        (["run1", "run2", "run3", "run4"], ["study"; 4], 4),
        (["hosted/run1/r", "hosted/run2/r", "local/run1/r", "local/run2/r"], ["r"; 4], 4),
        (["fri/r", "mon/r", "sat/r", "sun/r"], ["r"; 4], 4),
    ] {
        let names = paths.map(|path| format!("{path}.csv"));
        let study =
            study(&Vec::from_iter(names.iter().zip(1..).map(|(name, ms)| (&**name, format!("elapsed_ms\n{ms}\n")))));
        assert_eq!((modes(&study), study.runs.len()), (expected.to_vec(), runs), "{paths:?}");
    }
    let folder = Folder::new();
    folder.write("api/old/run1.csv", "elapsed_ms\n1\n");
    folder.write("api/new/run1.csv", "elapsed_ms\n2\n");
    assert_eq!(modes(&load_sides(&folder, &["api/old", "api/new"]).unwrap()), ["api", "api"]);
}

#[test]
fn errors_say_how_to_compare_runs_and_how_to_score_a_pass() {
    let study = study(&[("mon/r.csv", "elapsed_ms,passed\n1,true\n"), ("tue/r.csv", "elapsed_ms,passed\n2,false\n")]);
    assert_has(&study.mode_named("mon").unwrap_err().to_string(), &["`--mode-from run`"]);
    assert_has(&study.measure_named("passed").unwrap_err().to_string(), &["rename it to `correct`"]);
}

#[test]
fn a_documents_lists_are_read_whole_or_named() {
    let timed = |ms: u32| json!([{"latency_ms": ms}, {"latency_ms": ms + 1}]);
    let read =
        |document: &Value, config: &str| study(&[("t.json", document.to_string()), ("report.toml", config.to_owned())]);
    let sweep = read(&json!({"a": {"1": timed(10), "8": timed(20)}, "b": {"1": timed(30)}}), "");
    assert_eq!(
        (modes(&sweep), labels(&sweep, "level")),
        (vec!["a", "a", "a", "a", "b", "b"], vec!["1", "1", "8", "8", "1", "1"])
    );

    let parted = json!({"a": {"errors": timed(1), "results": timed(10)}, "b": {"errors": [], "results": timed(20)}});
    let whole = read(&parted, "");
    assert_eq!((answered(&whole), finding(&whole, "unread_lists")), (vec![false, false, true, true, true, true], None));
    assert_has(finding(&read(&parted, "records = 'results'"), "unread_lists").unwrap(), &["2 items", "`a.errors`"]);
    let untimed = read(&json!({"errors": ["reset"], "results": timed(10)}), "");
    assert_has(finding(&untimed, "unread_lists").unwrap(), &["1 item", "`errors`"]);
    let beside = read(&json!({"errors": ["", "reset"], "latency_ms": [1, 2]}), "");
    assert_eq!((answered(&beside), finding(&beside, "unread_lists")), (vec![true, false], None));
    assert_has(
        &refusal(&[("t.json", json!({"errors": timed(1), "results": timed(1)}).to_string())]),
        &["--records results"],
    );
}

#[test]
fn text_that_only_failed_rows_have_is_no_kind_of_work() {
    let study =
        table("ok,detail", |turn, mode| if mode == 0 && turn < 40 { "false,reset" } else { "true," }.to_owned());
    assert_eq!(kind(&study, "detail"), LabelKind::Detail);
}

#[test]
fn pass_and_fail_are_a_grade_and_the_advice_for_them_keeps_the_errors() {
    // Of 40 tasks, elm passes 30 and times out on 4 of the others.
    let row = |it: u32| {
        let (grade, error) = (if it < 30 { "PASS" } else { "FAIL" }, if it < 36 { "none" } else { "timeout" });
        format!("oak,t{it},9{it}.5,FAIL,none\nelm,t{it},8{it}.5,{grade},{error}\n")
    };
    let folder = Folder::new();
    folder.write("study/r.csv", format!("model,task,time_ms,passed,error\n{}", String::from_iter((0..40).map(row))));
    assert_has(&folder.run(&["build", "study"]).exits(0).stdout, &["`passed`, add `--failed 'error!='`"]);
    let claims = ["--claim", "mean(elm, measure=passed) = 75%", "--claim", "success(elm) = 90%"];
    folder.run(&[&["check", "study", "--failed", "error!="], &claims[..]].concat()).exits(0);
}

#[test]
fn a_table_of_successes_alone_is_read_without_a_time_and_lacks_none() {
    let rows = String::from_iter((0..20).map(|it| format!("oak,t{it},{}\nelm,t{it},true\n", it % 2 == 0)));
    let folder = Folder::new();
    folder.write("study/r.csv", format!("model,task,success\n{rows}"));
    folder.write("other/r.csv", "model,passage\noak,one\nelm,two\n");
    assert_has(&folder.refusal("study"), &["--time none"]);
    assert!(!folder.refusal("other").contains("--time none"));
    let screen = folder.run(&["build", "study", "--time", "none"]).exits(0).stdout;
    assert!(screen.contains("50% of the records of oak failed") && !screen.contains("leaves out"), "{screen}");
}

#[test]
fn a_fault_that_says_no_is_none_and_a_study_of_faults_alone_says_so() {
    let build = |usual: &str| {
        let rows = String::from_iter((0..12).map(|it| format!("oak,{usual},1{it}.5\noak,slow_disk,90{it}.5\n")));
        let folder = Folder::new();
        folder.write("study/r.csv", format!("mode,fault,time_ms\n{rows}"));
        folder
    };
    for usual in ["False", "0", "no_fault", "baseline"] {
        build(usual).run(&["check", "study", "--claim", "p50(oak).n = 12"]).exits(0);
    }
    assert_has(&build("lost_packets").run(&["build", "study"]).exits(0).stdout, &["no modes are ranked"]);
}

#[test]
fn limits_are_no_summary_and_a_staged_failure_fails_no_row() {
    let rows = String::from_iter((0..12).map(|it| format!("t{it},1{it}.5,{0}0,{0}5,{1}\n", it + 5, it % 2 == 0)));
    let folder = Folder::new();
    folder.write(
        "study/oak.csv",
        format!("task,queue_latency_ms,max_latency_ms,first_max_latency_ms,inject_failure\n{rows}"),
    );
    let screen = folder.run(&["build", "study"]).exits(0).stdout;
    assert_has(&screen, &["time from `queue_latency_ms`", "No column marks failures"]);
}

#[test]
fn warm_ups_among_the_repeats_are_left_out_and_a_schedule_is_not() {
    let study = |column: &str, values: [&str; 4]| {
        let rows = String::from_iter(
            (0..16).map(|it| format!("oak,{},{}.{it}\n", values[it % 4], if it % 4 < 2 { 90 } else { 10 })),
        );
        let folder = Folder::new();
        folder.write("in/r.csv", format!("engine,{column},time_ms\n{rows}"));
        folder
    };
    for (column, values, kept) in [
        ("run", ["warmup", "1", "2", "3"], 12),
        ("iteration", ["Warmup 1", "Warmup 2", "1", "2"], 8),
        ("scenario", ["warmup_100", "warmup_500", "cosine", "flat"], 16),
    ] {
        let claim = format!("max(oak).n = {kept}");
        study(column, values).run(&["check", "in", "--mode-from", "engine", "--claim", &claim]).exits(0);
    }
}
