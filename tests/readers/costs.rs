//! Recorded costs, and those that come from `[[price]]`.

use rust_decimal::Decimal;
use serde_json::{Value, json};

use crate::examples::example;
use crate::reading::*;
use crate::support::{assert_has, record, with};
use crate::traces::{span, usage};

const DEFAULT: &str = "[[price]]\ninput_per_million = 0.1\noutput_per_million = 0.2\n";

fn price(selects: &str, input: u32) -> String {
    format!("[[price]]\n{selects}\ninput_per_million = {input}\noutput_per_million = 0\n")
}

fn costs(config: &str, records: impl IntoIterator<Item = Value>) -> Vec<Option<Decimal>> {
    let study = study(&[("report.toml", config), ("r.jsonl", &lines(records))]);
    let cost = study.measure_named("cost_usd").ok();
    rows(&study).into_iter().map(|row| study.table.amount(cost?, row)).collect()
}

#[test]
fn every_format_with_tokens_is_priced_in_decimals() {
    let tokens = json!({"input_tokens": 1_000_000, "output_tokens": 1_000_000});
    for record in [
        with(record("a", "c", 1.0), tokens.clone()),
        with(json!({"mode": "a", "request": {"q": 1}, "results": [], "failures": {}, "elapsed_ms": 1}), tokens.clone()),
        with(json!({"elapsed_ms": 1}), tokens),
        span("01", "", [0, 1], usage("m", 1_000_000, 1_000_000)),
        json!({"end_to_end_latency_s": 1, "number_input_tokens": 1_000_000, "number_output_tokens": 1_000_000}),
    ] {
        assert_eq!(costs(DEFAULT, [record.clone()]), [Some(decimal("0.3"))], "{record}");
        assert_eq!(costs("", [record]), [None]);
    }
}

#[test]
fn the_closest_price_applies() {
    let config =
        [price("mode = 'a'\nmodel = 'm'", 4), price("model = 'm'", 3), price("mode = 'a'", 2), price("", 1)].concat();
    let records = [("a", "m"), ("b", "m"), ("a", "n"), ("b", "n")]
        .map(|(mode, model)| with(record(mode, "c", 1.0), json!({"model": model, "input_tokens": 1_000_000})));
    assert_eq!(costs(&config, records), [4, 3, 2, 1].map(|dollars| Some(dollars.into())));
}

#[test]
fn a_recorded_cost_stands_and_a_missing_count_is_not_zero() {
    let fields =
        [json!({"cost_usd": 0.07, "input_tokens": 5, "output_tokens": 5}), json!({"input_tokens": 5}), json!({})];
    assert_eq!(
        costs(DEFAULT, fields.map(|fields| with(record("a", "c", 1.0), fields))),
        [Some(decimal("0.07")), None, None]
    );
}

#[test]
fn a_trace_is_priced_call_by_call() {
    let spans = [
        span("01", "", [0, 9], json!({})),
        span("02", "01", [1, 2], usage("small", 1000, 0)),
        span("03", "01", [3, 4], usage("large", 2000, 0)),
    ];
    let (small, large) = (price("model = 'small'", 1), price("model = 'large'", 10));
    assert_eq!(costs(&format!("{small}{large}"), spans.clone()), [Some(decimal("0.021"))]);
    assert_eq!(costs(&small, spans), [None]);
}

#[test]
fn negative_costs_and_doubtful_prices_are_refused() {
    let cost = json!({"cost_usd": -0.5});
    for record in [
        with(record("a", "c", 1.0), cost.clone()),
        with(json!({"elapsed_ms": 1}), cost.clone()),
        span("01", "", [0, 1], cost),
    ] {
        assert_has(&refusal(&[("r.jsonl", lines([record]))]), &["r.jsonl:1:", "`cost_usd`", "negative"]);
    }
    assert_has(&refusal(&[("report.toml", DEFAULT.replace("0.2", "-2"))]), &["report.toml:3:", "negative"]);
    assert_has(&refusal(&[("report.toml", DEFAULT.repeat(2))]), &["report.toml:5:", "same model and mode"]);
}

#[test]
fn cached_tokens_have_a_price_of_their_own_or_a_finding() {
    let priced = example("flat");
    // 100 x 0.25 + 300 x 0.025 + 50 x 1.25 = 95 millionths.
    assert_eq!((values(&priced, "cost_usd"), priced.notices.len()), (vec![0.000095], 0));
    let call = |input| {
        span("01", "", [0, 1], with(usage("m", input, 0), json!({"gen_ai.usage.cache_read.input_tokens": 900})))
    };
    let study = study(&[("report.toml", price("", 2)), ("r.jsonl", lines([call(1000)]))]);
    assert_eq!(values(&study, "cost_usd"), [0.002]);
    assert_has(finding(&study, "cached_tokens_at_full_price").unwrap(), &["cached_input_per_million"]);
    // An input below the cached count cannot include it.
    assert_eq!(costs(&price("cached_input_per_million = 1", 2), [call(100)]), [Some(decimal("0.0011"))]);
}
