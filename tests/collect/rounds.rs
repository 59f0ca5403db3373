//! The order of the rounds, when they stop, and what the file then says.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use rand::{RngExt, SeedableRng};
use rand_distr::StandardNormal;
use rand_xoshiro::Xoshiro256PlusPlus;
use report::analysis::DiffOutcome;
use report::collect::{Case, Ending, Experiment, NamedCommand, Stop, Work};
use serde_json::{Value, json};

use crate::coordinator;
use crate::simulation::{Reply, Simulated, experiment, gate, gate_on, simulate};
use crate::support::{assert_close, assert_has, cell};

/// About 10 ms, with this much noise. The mode `b` takes `factor` times as long.
fn noisy(seed: u64, noise: f64, factor: f64) -> impl FnMut(&[String], u64) -> Reply {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    move |words, _| {
        let usual = if words[0] == "b" { 10.0 * factor } else { 10.0 };
        Reply::after(usual * (noise * random.sample::<f64, _>(StandardNormal)).exp())
    }
}

fn stop(run: &Simulated) -> (Stop, u64) {
    run.collected.as_ref().map(|it| (it.stop, it.rounds)).unwrap()
}

#[test]
fn each_round_runs_every_mode_on_every_case_in_a_fresh_order() {
    let work = Work { cases: ["x", "y"].map(Case::named).into(), ..Work::default() };
    let plan = Experiment { work, ..experiment(&["a", "b", "c"], Some(60)) };
    let lines = simulate(&plan, 7, |_, _| Reply::after(1.0)).lines();
    assert_eq!(lines.len(), 360);
    let (mut orders, mut first_cases) = (BTreeMap::<String, usize>::new(), BTreeSet::new());
    for (place, round) in lines.chunks(6).enumerate() {
        assert!(round.iter().all(|line| line["round"] == place + 1));
        assert_eq!(BTreeSet::from_iter(round.iter().map(|it| format!("{}{}", it["mode"], it["case"]))).len(), 6);
        first_cases.insert(round[0]["case"].to_string());
        for turn in round.chunks(3) {
            assert!(turn.iter().all(|line| line["case"] == turn[0]["case"]));
            *orders.entry(turn.iter().map(|line| line["mode"].as_str().unwrap()).collect()).or_default() += 1;
        }
    }
    // Each of the 6 orders is due 20 times, with a standard deviation of 4.
    assert!(orders.len() == 6 && orders.values().all(|count| (8..=32).contains(count)), "{orders:?}");
    assert_eq!(first_cases.len(), 2);
}

#[test]
fn the_seed_gives_the_order() {
    let order = |seed| {
        let lines = simulate(&experiment(&["a", "b"], Some(20)), seed, |_, _| Reply::after(1.0)).lines();
        Vec::from_iter(lines.into_iter().map(|line| line["mode"].clone()))
    };
    assert_eq!(order(1), order(1));
    assert_ne!(order(1), order(2));
}

#[test]
fn warm_up_rounds_are_recorded_and_left_out() {
    let plan = Experiment { warmup: 12, ..experiment(&["a"], Some(10)) };
    let run = simulate(&plan, 5, |_, call| Reply::after(if call < 12 { 900.0 } else { 4.0 }));
    let expected = json!({
        "mode": "a", "round": 2, "warmup": true, "elapsed_ms": 900.0, "success": true, "error": null, "exit_code": 0,
        "started_at": "2026-03-02T09:00:00.900000Z", "environment": "local", "seed": 5, "machine": "simulated",
    });
    assert_eq!((run.lines().len(), &run.lines()[1]), (22, &expected));
    let summary = run.folder.build("out.jsonl");
    assert_eq!(summary["runs"][0]["environment"], "local");
    assert_eq!(cell(&summary, "a", "normal")["records"], 10);
    assert_close(&cell(&summary, "a", "normal")["latency"]["p95"]["value"], 4.0, 0.0);
}

#[test]
fn it_stops_on_the_width_of_the_interval_and_never_on_a_verdict() {
    let plan = experiment(&["a", "b"], None);
    assert_eq!(stop(&simulate(&plan, 1, noisy(1, 0.001, 1.0))), (Stop::Precision, 30));
    // The verdict is plain from the tenth round. 1.96 * 1.02 * 0.1 * sqrt(2 / n) is 2% only at n = 200.
    let run = simulate(&plan, 1, noisy(1, 0.1, 3.0));
    assert!(matches!(stop(&run), (Stop::Precision, 150..600)), "{:?}", stop(&run));
    let ratio = &run.compared("b", "a")["like_for_like"]["ratio"];
    let [lo, hi] = ["lo", "hi"].map(|end| ratio[end].as_f64().unwrap());
    assert!(hi / lo <= 1.02 * 1.02, "{ratio}");
}

#[test]
fn a_number_of_rounds_replaces_the_usual_precision_only() {
    let mut plan = experiment(&["a", "b"], Some(45));
    assert_eq!(stop(&simulate(&plan, 1, noisy(1, 0.001, 1.0))), (Stop::Rounds, 45));
    plan.limits.precision = Some(0.05);
    assert_eq!(stop(&simulate(&plan, 1, noisy(1, 0.001, 1.0))), (Stop::Precision, 30));
}

#[test]
fn a_machine_that_slows_down_makes_no_winner_and_hides_none() {
    let winners = |factor: f64| {
        let verdict = |seed: u32| {
            let mut reply = noisy(seed.into(), 0.03, factor);
            let drifting = |words: &[String], call| Reply::after(reply(words, call).ms * (1.0 + call as f64 / 2000.0));
            simulate(&experiment(&["a", "b"], None), seed, drifting).compared("b", "a")["verdict"].clone()
        };
        let verdicts = Vec::from_iter((0..20).map(verdict));
        ["slower", "faster"].map(|way| verdicts.iter().filter(|verdict| **verdict == way).count())
    };
    // At 5%, more than 3 of 20 has a chance of 2%.
    assert!(winners(1.0).iter().sum::<usize>() <= 3);
    assert_eq!(winners(1.05), [20, 0]);
}

#[test]
fn time_ends_a_run_between_turns_and_blames_no_command() {
    let mut plan = experiment(&["a", "b"], Some(1000));
    plan.limits.max_time = Some(Duration::from_millis(2100));
    let run = simulate(&plan, 1, |_, _| Reply::after(100.0));
    assert_eq!((stop(&run), run.lines().len()), ((Stop::Time, 10), 20));

    let hung = simulate(&plan, 1, |_, call| Reply::after(if call == 5 { 1e9 } else { 100.0 }));
    assert_eq!((stop(&hung), hung.lines().len()), ((Stop::Time, 2), 5));
    assert!(hung.lines().iter().all(|line| line["success"] == true));
}

#[test]
fn a_run_that_never_gets_precise_still_ends() {
    let mut reply = noisy(1, 0.5, 1.0);
    let run = simulate(&experiment(&["a", "b"], None), 1, |words, call| Reply::after(reply(words, call).ms * 1000.0));
    assert_eq!(stop(&run), (Stop::Time, 30));
    // Times in whole ms are never known to within 2%, however many there are.
    let coarse =
        simulate(&experiment(&["a", "b"], None), 1, |words, _| Reply::after(if words[0] == "a" { 3.0 } else { 7.0 }));
    assert!(matches!(stop(&coarse), (Stop::Stalled, 240..300)), "{:?}", stop(&coarse));
    let failing = simulate(&experiment(&["a", "b"], None), 1, |_, _| Reply::ending(Ending::Exited(1)));
    assert_eq!(stop(&failing), (Stop::Failures, 30));
}

#[test]
fn every_bad_ending_is_a_failed_record() {
    let plan = Experiment { timeout: Some(Duration::from_secs(2)), ..experiment(&["a"], Some(5)) };
    let run = simulate(&plan, 1, |_, call| match call {
        1 => Reply::ending(Ending::Exited(3)),
        2 => Reply::ending(Ending::Signalled(11)),
        3 => Reply::after(5000.0),
        4 => Reply::ending(Ending::NotStarted("busy".into())),
        _ => Reply::after(1.0),
    });
    let errors = Value::from_iter(run.lines().into_iter().map(|line| line["error"].clone()));
    let expected =
        json!([null, "exit status 3", "ended by signal 11", "timeout: not done after 2 s", "could not start: busy"]);
    assert_eq!(errors, expected);
    assert_eq!(cell(&run.folder.build("out.jsonl"), "a", "normal")["success"]["k"], 1);
}

#[test]
fn an_interruption_keeps_what_was_measured_and_its_pairs() {
    let mut reply = noisy(1, 0.01, 2.0);
    let interrupted =
        |words: &[String], call| if call == 41 { Reply::ending(Ending::Interrupted(2)) } else { reply(words, call) };
    let run = simulate(&experiment(&["a", "b"], Some(100)), 1, interrupted);
    assert_eq!((stop(&run), run.lines().len()), ((Stop::Interrupted(2), 20), 41));
    assert_eq!(run.compared("b", "a")["verdict"], "slower");
}

#[test]
fn a_command_that_cannot_start_leaves_no_file() {
    let second_fails =
        |_: &[String], call| if call == 1 { Reply::ending(Ending::NotStarted("no".into())) } else { Reply::after(1.0) };
    let run = simulate(&experiment(&["a", "b"], None), 1, second_fails);
    assert_has(&run.collected.unwrap_err().message, &["cannot start"]);
    assert!(!run.folder.path("out.jsonl").exists());
}

#[test]
fn shuffling_finds_the_true_difference_that_a_fixed_order_reverses() {
    let mut plan = Experiment { prints_record: true, ..experiment(&["a2a_only", "verified"], None) };
    plan.limits.precision = Some(0.025);
    let run = simulate(&plan, 1, |words, call| Reply::printing(coordinator::execution(words[0] == "verified", call)));
    let shuffled = run.compared("verified", "a2a_only");
    assert_eq!(shuffled["verdict"], "slower");
    let [lo, hi] = ["lo", "hi"].map(|end| shuffled["relative"][end].as_f64().unwrap());
    assert!(lo < 0.05 && 0.05 < hi, "{shuffled}");
    let summary = run.folder.build("out.jsonl");
    assert_eq!(summary["simulated"], true);
    assert_eq!(cell(&summary, "verified", "normal")["agreement"]["agreed"], stop(&run).1);

    run.folder.write_lines("out.jsonl", (0..400).map(|call| coordinator::execution(call % 2 == 1, call)));
    // 1.05 * 0.88 - 1
    assert_close(&run.compared("verified", "a2a_only")["relative"]["value"], -0.076, 0.025);
}

#[test]
fn a_gate_stops_once_it_is_settled_and_its_looks_make_no_false_alarms() {
    assert_eq!(gate(0.05, 60, 1, noisy(1, 0.01, 1.0)), (DiffOutcome::Passed, 11));
    assert_eq!(gate(0.05, 60, 1, noisy(1, 0.01, 1.2)), (DiffOutcome::Failed, 11));
    assert!(matches!(gate(0.05, 60, 1, noisy(1, 0.2, 1.2)), (DiffOutcome::Failed, 16..200)));
    // At the very limit, each look at 95% would be one more chance of 2.5%.
    let fails = |seed: &u32| gate(0.05, 1, *seed, noisy((*seed).into(), 0.05, 1.05)).0 == DiffOutcome::Failed;
    // At 2.5% in all, more than 3 of 40 has a chance of 2%.
    assert!((0..40).filter(fails).count() <= 3);
}

#[test]
fn commands_that_run_at_once_take_different_cases_and_are_of_one_mode() {
    let work = Work::new(["p", "q", "r", "s", "t"].map(Case::named).into(), Vec::new(), &[3]).unwrap();
    let lines = simulate(&Experiment { work, ..experiment(&["a", "b"], Some(4)) }, 1, |_, _| Reply::after(1.0)).lines();
    // Two turns of three a round, for each mode.
    assert_eq!(lines.len(), 48);
    let distinct = |lines: &[Value], key: &str| BTreeSet::from_iter(lines.iter().map(|it| it[key].to_string())).len();
    for at_once in lines.chunks(3) {
        assert_eq!(["started_at", "mode", "case"].map(|key| distinct(at_once, key)), [1, 1, 3]);
    }
    assert!(
        lines.chunks(6).all(|turn| distinct(turn, "case") == 3)
            && lines.chunks(12).all(|round| distinct(round, "case") == 5)
    );
    assert!(lines.iter().all(|line| line["concurrency"] == "3"));
}

#[test]
fn a_gate_over_many_cases_waits_for_each_of_them() {
    let work = Work { cases: (0..20).map(|case| Case::named(&format!("q{case}"))).collect(), ..Work::default() };
    let commands = NamedCommand::parse_all(&["a=a {case}".into(), "b=b {case}".into()], false, &work).unwrap();
    let (mut usual, mut slower) = (noisy(1, 0.08, 1.0), noisy(2, 0.08, 1.2));
    let reply = |words: &[String], call| if words[1] == "q7" { slower(words, call) } else { usual(words, call) };
    // Together, the cases are within 5% from the first look on.
    assert_eq!(
        gate_on(Experiment { work, commands, ..Experiment::default() }, 0.05, 60, 1, reply).0,
        DiffOutcome::Failed
    );
}
