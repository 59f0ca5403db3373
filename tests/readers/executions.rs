//! Harness records, executions and smoke files.

use report::study::{Backing, Class, Expected, Study};
use report::verification::{Amounts, CallOutcome, Ledger};
use serde_json::{Value, json};

use crate::examples::example;
use crate::reading::{cases, line_numbers, lines, modes, refusal, rows, run_names, study};
use crate::support::{assert_has, record, with};

pub fn quote(amount: &str) -> Value {
    json!({"source": "live-rates", "converted_amount": amount})
}

pub fn execution(mode: &str, results: Value) -> Value {
    let request = json!({"amount": "100", "source_currency": "USD", "target_currencies": ["EUR", "CHF"]});
    json!({"mode": mode, "request": request, "results": results, "failures": {}, "elapsed_ms": 10.5})
}

pub fn outcomes<T>(study: &Study, of: impl Fn(CallOutcome) -> T) -> Vec<T> {
    let ledger = Ledger::new(study);
    rows(study).into_iter().map(|row| of(ledger.outcome(row))).collect()
}

fn values(study: &Study, measure: &str) -> Vec<Option<f64>> {
    let measure = study.measure_named(measure).unwrap();
    rows(study).into_iter().map(|row| study.table.value(measure, row)).collect()
}

fn successes(study: &Study) -> Vec<bool> {
    rows(study).into_iter().map(|row| study.table.status(row).succeeded).collect()
}

fn read(executions: impl IntoIterator<Item = Value>) -> Study {
    study(&[("calls.jsonl", lines(executions))])
}

/// An execution whose two amounts are these pieces of JSON, digit for digit.
fn with_amounts(primary: &str, verifier: &str) -> String {
    let execution = execution("verified", json!([{"primary": quote("P"), "verifier": quote("V")}]));
    format!("{execution:#}").replace("\"P\"", primary).replace("\"V\"", verifier)
}

#[test]
fn agreement_is_recomputed_exactly_however_amounts_are_written() {
    for (primary, verifier, agrees) in [
        (r#""1E+2""#, r#""100.0000""#, true),
        (r#""200""#, r#""199""#, true),
        (r#""200""#, r#""198.99""#, false),
        // In floats, (1.1 - 1.0945) / 1.1 is above 0.005.
        ("1.1", "1.0945", true),
        // As floats these two verifiers are one number.
        ("1000", "1005.000000000000000000", true),
        ("1000", "1005.000000000000000001", false),
        ("0", "0.00", true),
        ("0", "1e-20", false),
        ("79228162514264337593543950335", "-79228162514264337593543950335", false),
    ] {
        let study = study(&[("one.json", with_amounts(primary, verifier))]);
        assert_eq!(outcomes(&study, |it| (it.agreed, it.disagreed)), [(agrees.into(), (!agrees).into())], "{verifier}");
    }
    let study =
        study(&[("one.json", with_amounts("1234.567890123456789012345678", "1.234567890123456789012345679E+3"))]);
    let (primary, verifier) =
        ("1234.567890123456789012345678".parse().unwrap(), "1234.567890123456789012345679".parse().unwrap());
    assert_eq!(Vec::from_iter(Ledger::new(&study).amounts(0)), [Amounts { primary, verifier }]);
}

#[test]
fn the_tolerance_comes_from_the_configuration() {
    let study = study(&[("one.json", &*with_amounts("100", "101")), ("report.toml", "tolerance = 0.01")]);
    assert_eq!(outcomes(&study, |it| it.agreed), [1]);
}

#[test]
fn a_bad_amount_is_refused_with_its_line_and_field() {
    for bad in [r#""ten""#, "NaN", "1e40", "1e-40", r#""1,5""#, "[1]", r#""""#] {
        let text = with_amounts("100", bad);
        let line = text.lines().position(|line| line.ends_with(&format!("amount\": {bad}"))).unwrap() + 1;
        assert_has(&refusal(&[("one.json", text)]), &[&format!("one.json:{line}:"), "`converted_amount`"]);
    }
}

#[test]
fn wrong_verdicts_and_missing_warnings_are_counted() {
    let results = [
        (json!({"verifier": quote("100"), "agreed": true}), (0, 0)),
        (json!({"verifier": quote("100"), "agreed": false}), (1, 0)),
        (json!({"verifier": quote("110"), "agreed": true}), (1, 1)),
        (json!({"verifier": quote("110"), "agreed": false, "warnings": ["they differ"]}), (0, 0)),
        (json!({"verifier": null, "agreed": null, "warnings": ["unverified"]}), (0, 0)),
        (json!({"verifier": null, "agreed": null, "warnings": []}), (0, 1)),
        (json!({"verifier": null, "agreed": true, "warnings": ["unverified"]}), (1, 0)),
        (json!({"verifier": null, "agreed": false, "warnings": ["they differ"]}), (1, 1)),
    ];
    let verified = |(fields, _): &(Value, _)| {
        execution("verified", json!([with(json!({"primary": quote("100")}), fields.clone())]))
    };
    assert_eq!(
        outcomes(&read(results.iter().map(verified)), |it| (it.misjudged, it.unflagged)),
        results.map(|(_, counts)| counts)
    );
    assert_eq!(outcomes(&read([execution("mcp_only", json!([{"primary": quote("1")}]))]), |it| it.unflagged), [0]);
}

#[test]
fn a_leg_takes_as_long_as_its_last_quote() {
    let timed = |ms: f64| with(quote("5"), json!({"latency_ms": ms}));
    let alone = json!([{"primary": timed(3.0)}, {"primary": timed(4.0)}]);
    let study = read([
        execution(
            "verified",
            json!([{"primary": timed(1.0), "verifier": timed(8.0)}, {"primary": timed(2.0), "verifier": timed(7.0)}]),
        ),
        with(execution("verified", alone.clone()), json!({"failures": {"mcp": "timeout: down"}})),
        with(execution("verified", alone.clone()), json!({"failures": {"a2a": "timeout: down"}})),
        execution("a2a_only", alone),
    ]);
    let legs: Vec<_> = values(&study, "mcp_ms").into_iter().zip(values(&study, "a2a_ms")).collect();
    assert_eq!(legs, [(Some(2.0), Some(8.0)), (None, Some(4.0)), (Some(4.0), None), (None, Some(4.0))]);
}

#[test]
fn one_stand_in_makes_a_fixture() {
    let sources = ["local-a2a", "x-deterministic-fixture", "a-hosted-local-b", "nonlocal-rates"];
    let results =
        sources.map(|source| json!([{"primary": with(quote("1"), json!({"source": source})), "verifier": quote("1")}]));
    let study = read(results.into_iter().chain([json!([])]).map(|results| execution("verified", results)));
    use Backing::*;
    assert_eq!(outcomes(&study, |it| it.backing), [Fixture, Fixture, Fixture, Live, Unknown]);
}

#[test]
fn the_request_names_the_case() {
    let fields = [
        json!({}),
        json!({"request": {"target_currencies": ["EUR", "CHF"], "source_currency": "USD", "amount": "1E+2"}}),
        json!({"request": {"amount": 100.0, "source_currency": "USD", "target_currency": "EUR", "date": "monday"}}),
        json!({"request": {"b": [1.50, "007"], "a": {"z": true}}}),
        json!({"request": "say hello"}),
        json!({"case_id": "mine"}),
    ];
    let study = read(fields.map(|fields| with(execution("mcp_only", json!([])), fields)));
    let both = "100 USD to EUR, CHF";
    assert_eq!(
        cases(&study),
        [both, both, "100 USD to EUR (date=monday)", "a={z=true}, b=[1.5, 007]", "say hello", "mine"]
    );
}

#[test]
fn an_execution_may_say_what_it_expects() {
    let fields = [
        json!({"failures": {"mcp": "timeout: down"}}),
        json!({"failures": {"mcp": "timeout: down"}, "fault": "mcp_timeout"}),
        json!({"failures": {"mcp": "validation: no such currency"}, "expected_behavior": "reject"}),
        json!({"failures": {"mcp": "timeout: down"}, "class": "invalid_input"}),
    ];
    let study = read(fields.map(|fields| with(execution("mcp_only", json!([])), fields)));
    assert_eq!(
        outcomes(&study, |it| it.class),
        [Class::Normal, Class::FaultInjection, Class::InvalidInput, Class::InvalidInput]
    );
    assert_eq!(successes(&study), [false, true, true, false]);
}

#[test]
fn single_executions_form_a_run_with_their_folder() {
    let [one, other] = ["mcp_only", "a2a_only"].map(|mode| execution(mode, json!([{"primary": quote("1")}])));
    let array = json!([one, other]);
    let study = study(&[
        ("day/1.json", format!("{one:#}")),
        ("day/2.json", other.to_string()),
        ("all.json", format!("{array:#}")),
    ]);
    assert_eq!(run_names(&study), ["all", "day"]);
    assert_eq!(modes(&study), ["mcp_only", "a2a_only", "mcp_only", "a2a_only"]);
}

#[test]
fn a_smoke_file_keeps_every_digit_of_its_rates() {
    let smoke = r#"{"topology": {}, "runs": [
        {"mode": "verified", "primary_rate": 1, "verifier_rate": 1.005000000000000000001, "agreed": true},
        {"mode": "a2a_only", "rate": null}]}"#;
    let study = study(&[("smoke.json", smoke)]);
    assert_eq!(outcomes(&study, |it| (it.results, it.disagreed, it.misjudged)), [(1, 1, 1), (0, 0, 0)]);
    assert_eq!(line_numbers(&study), [2, 3]);
}

#[test]
fn the_examples_of_the_docs_hold_what_they_say() {
    let harness = example("harness");
    let expected = [(Class::Normal, Expected::Complete, 1), (Class::FaultInjection, Expected::RecoverOrExplain, 0)];
    assert_eq!(outcomes(&harness, |it| (it.class, it.expected, it.agreed)), expected);
    assert_eq!(successes(&harness), [true, true]);
    let execution = example("executions");
    assert_eq!((cases(&execution), values(&execution, "a2a_ms")), (vec!["250 GBP to SEK"], vec![Some(1702.0)]));
    let smoke = example("smoke");
    assert_eq!(outcomes(&smoke, |it| (it.results, it.agreed)), [(1, 0), (1, 1)]);
    assert_eq!(smoke.runs[0].environment.map(|name| smoke.raw(name)), Some("hosted"));
}

#[test]
fn keys_of_the_users_own_become_labels_and_measures() {
    let added = json!({"concurrency": 16, "ttft_ms": 4.5});
    let answer = execution("mcp_only", json!([{"primary": quote("1")}]));
    for line in [record("a", "c", 1.5), answer] {
        let study = read([with(line, added.clone())]);
        assert_eq!(study.raw_label(study.label_named("concurrency").unwrap(), 0), Some("16"));
        assert_eq!(values(&study, "ttft_ms"), [Some(4.5)]);
    }
}

/// A line as `report run` writes it.
fn collected(mode: &str, round: u32, printed: Value) -> Value {
    let ours =
        json!({"mode": mode, "round": round, "warmup": round == 0, "elapsed_ms": 5.5, "seed": 7, "machine": "m"});
    with(with(json!({"success": true, "error": null}), printed), ours)
}

fn crashed(mode: &str, round: u32) -> Value {
    collected(mode, round, json!({"success": false, "error": "exit status 1"}))
}

#[test]
fn a_command_that_failed_is_a_failed_execution_of_the_same_request() {
    let both = execution("", json!([{"primary": quote("1"), "verifier": quote("1")}]));
    let answer = |round| collected("verified", round, both.clone());
    // More failures come first than a look at the first lines would get past.
    let study =
        read((0..12).map(|round| crashed("verified", round)).chain([answer(12), collected("curl", 12, json!({}))]));
    assert_eq!(successes(&study), [vec![false; 11], vec![true; 2]].concat());
    assert_eq!(outcomes(&study, |it| it.agreed).iter().sum::<u32>(), 1);
    assert_eq!(cases(&study), ["100 USD to EUR, CHF"; 13]);
    assert_eq!(study.notices.iter().map(|notice| notice.records).collect::<Vec<_>>(), [1]);
}

#[test]
fn a_failure_whose_request_is_unknown_stops_the_pairing() {
    let asking =
        |amount: u32| with(execution("", json!([{"primary": quote("1")}])), json!({"request": {"amount": amount}}));
    let answers = [collected("a", 1, asking(1)), collected("a", 2, asking(2))];
    assert!(read(answers.clone()).table.traits(0).cases_pair);
    assert!(!read(answers.into_iter().chain([crashed("a", 3)])).table.traits(0).cases_pair);
}

#[test]
fn the_policy_binds_a_verifying_command_whatever_it_is_called() {
    let silent = with(execution("", json!([{"primary": quote("1")}])), json!({"execution_mode": "verified"}));
    let study = read([collected("new", 1, silent)]);
    assert_eq!((modes(&study), outcomes(&study, |it| it.unflagged)), (vec!["new"], vec![1]));
}
