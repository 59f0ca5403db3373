//! Executions and smoke files.

use report::study::{Amounts, Backing, Class, Outcome, Study};
use serde_json::{Value, json};

use crate::reading::*;
use crate::support::{assert_has, with};

pub fn quote(amount: &str) -> Value {
    json!({"source": "live-rates", "converted_amount": amount})
}

pub fn execution(mode: &str, results: Value) -> Value {
    let request = json!({"amount": "100", "source_currency": "USD", "target_currencies": ["EUR", "CHF"]});
    json!({"mode": mode, "request": request, "results": results, "failures": {}, "elapsed_ms": 10.5})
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
        assert_eq!(each(&study, |it| (it.agreed, it.disagreed)), [(agrees.into(), (!agrees).into())], "{verifier}");
    }
    let study =
        study(&[("one.json", with_amounts("1234.567890123456789012345678", "1.234567890123456789012345679E+3"))]);
    let (primary, verifier) = (decimal("1234.567890123456789012345678"), decimal("1234.567890123456789012345679"));
    assert_eq!(details(&study)[0].amounts, [Amounts { primary, verifier }]);
}

#[test]
fn the_tolerance_comes_from_the_configuration() {
    let study = study(&[("one.json", &*with_amounts("100", "101")), ("report.toml", "tolerance = 0.01")]);
    assert_eq!(each(&study, |it| it.agreed), [1]);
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
        each(&read(results.iter().map(verified)), |it| (it.misjudged, it.unflagged)),
        results.map(|(_, counts)| counts)
    );
    assert_eq!(each(&read([execution("mcp_only", json!([{"primary": quote("1")}]))]), |it| it.unflagged), [0]);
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
    let legs: Vec<_> = details(&study).iter().map(|detail| (detail.mcp_ms, detail.a2a_ms)).collect();
    assert_eq!(legs, [(Some(2.0), Some(8.0)), (None, Some(4.0)), (Some(4.0), None), (None, Some(4.0))]);
}

#[test]
fn one_stand_in_makes_a_fixture() {
    let sources = ["local-a2a", "x-deterministic-fixture", "a-hosted-local-b", "nonlocal-rates"];
    let results =
        sources.map(|source| json!([{"primary": with(quote("1"), json!({"source": source})), "verifier": quote("1")}]));
    let study = read(results.into_iter().chain([json!([])]).map(|results| execution("verified", results)));
    use Backing::*;
    assert_eq!(each(&study, |it| it.backing), [Fixture, Fixture, Fixture, Live, Unknown]);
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
        each(&study, |it| it.class),
        [Class::Normal, Class::FaultInjection, Class::InvalidInput, Class::InvalidInput]
    );
    assert_eq!(each(&study, Outcome::succeeded), [false, true, true, false]);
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
    assert_eq!(each(&study, |it| (it.results, it.disagreed, it.misjudged)), [(1, 1, 1), (0, 0, 0)]);
    assert_eq!(line_numbers(&study), [2, 3]);
}
