//! Traces in every layout.

use serde_json::{Value, json};

use crate::examples::example;
use crate::reading::*;
use crate::support::{assert_has, with};

const EPOCH_NS: u64 = 1_786_000_000_000_000_000;

/// A flat span of the trace `aa`, between two times in ms.
pub fn span(id: &str, parent: &str, [start, end]: [u64; 2], attributes: Value) -> Value {
    json!({
        "trace_id": "aa", "span_id": id, "parent_span_id": parent, "attributes": attributes,
        "start_time": EPOCH_NS + start * 1_000_000, "end_time": EPOCH_NS + end * 1_000_000,
    })
}

pub fn usage(model: &str, input: u64, output: u64) -> Value {
    json!({"gen_ai.request.model": model, "gen_ai.usage.input_tokens": input, "gen_ai.usage.output_tokens": output})
}

fn otlp(resource: Value, span: Value) -> Value {
    json!({"resourceSpans": [{"resource": {"attributes": resource}, "scopeSpans": [{"spans": [span]}]}]})
}

fn otlp_span(trace: &str, id: &str, end_ms: u64) -> Value {
    let end = EPOCH_NS + end_ms * 1_000_000;
    json!({"traceId": trace, "spanId": id, "startTimeUnixNano": EPOCH_NS.to_string(), "endTimeUnixNano": end})
}

fn attribute(key: &str, value: &str) -> Value {
    json!([{"key": key, "value": {"stringValue": value}}])
}

#[test]
fn span_times_are_exact_as_strings_and_as_numbers() {
    let instants = json!({"startTimeUnixNano": "1786000000123456789", "endTimeUnixNano": 1786000000123456889_u64});
    let study = study(&[("t.json", otlp(json!([]), with(otlp_span("aa", "01", 0), instants)).to_string())]);
    assert_eq!(times(&study), [0.0001]);
    assert_eq!(study.table.started_ns(0), Some(1786000000123456789));
}

#[test]
fn a_trace_may_be_spread_over_lines_in_hex_or_base64() {
    // The bytes 0 to 15, and 0 to 7.
    let (hex, base64) = ("000102030405060708090a0b0c0d0e0f", "AAECAwQFBgcICQoLDA0ODw==");
    let spans = [
        with(otlp_span(base64, "02", 99), json!({"parentSpanId": "AAECAwQFBgc="})),
        otlp_span("bb", "01", 7),
        otlp_span(&hex.to_uppercase(), "0001020304050607", 40),
    ];
    let study = study(&[("t.jsonl", lines(spans.map(|span| otlp(json!([]), span))))]);
    assert_eq!((times(&study), line_numbers(&study)), (vec![40.0, 7.0], vec![3, 2]));
    assert_eq!((labels(&study, "trace_id")[0], study.table.traits(0).cases_pair), (hex, false));
}

#[test]
fn only_an_error_on_the_outermost_span_is_a_failure() {
    for code in [json!(2), json!("ERROR"), json!("STATUS_CODE_ERROR")] {
        for failing in [0, 1] {
            let mut spans = [span("01", "", [0, 9], json!({})), span("02", "01", [1, 2], json!({}))];
            spans[failing]["status"] = json!({"code": code, "message": "boom"});
            assert_eq!(answered(&study(&[("t.jsonl", lines(spans))])), [failing == 1]);
        }
    }
}

#[test]
fn each_model_call_counts_once() {
    let identified = with(usage("m", 20, 2), json!({"gen_ai.response.id": "r1"}));
    let spans = [
        span("01", "ff", [0, 50], usage("m", 120, 12)),
        span("02", "01", [1, 10], usage("m", 100, 10)),
        span("03", "02", [2, 9], json!({})),
        span("04", "03", [3, 8], usage("m", 100, 10)),
        span("04", "03", [3, 8], usage("m", 100, 10)),
        span("05", "01", [20, 30], identified.clone()),
        span("06", "01", [20, 30], identified),
    ];
    let study = study(&[("t.json", json!({"spans": spans}).to_string())]);
    assert_eq!(
        [times(&study), values(&study, "input_tokens"), values(&study, "output_tokens")],
        [[50.0], [120.0], [12.0]]
    );
}

#[test]
fn the_mode_and_case_come_from_the_span_or_its_resource() {
    let exports = [
        otlp(attribute("m", "fast"), with(otlp_span("aa", "01", 1), json!({"attributes": attribute("c", "one")}))),
        otlp(attribute("m", "fast"), with(otlp_span("bb", "01", 2), json!({"attributes": attribute("m", "slow")}))),
        otlp(json!([]), otlp_span("cc", "01", 3)),
    ];
    let study = study(&[("t.jsonl", &*lines(exports)), ("report.toml", "[traces]\nmode = 'm'\ncase = 'c'")]);
    assert_eq!((run_names(&study), modes(&study), cases(&study)), (vec!["t"], vec!["fast", "slow"], vec!["one"]));
    assert_eq!(left_out(&study), [Some(3)]);
}

#[test]
fn a_trace_that_cannot_be_timed_is_never_guessed_at() {
    let orphans = [span("02", "01", [0, 5], json!({})), span("03", "01", [6, 9], json!({}))];
    let circle = [span("02", "03", [0, 5], usage("m", 1, 1)), span("03", "02", [0, 5], json!({}))];
    for spans in [orphans, circle] {
        assert_has(&refusal(&[("t.jsonl", lines(spans))]), &["no outermost span"]);
    }
    assert_has(&refusal(&[("t.jsonl", lines([span("01", "", [5, 4], json!({}))]))]), &["t.jsonl:1:", "ends before"]);
}

#[test]
fn a_model_call_counts_beside_the_agent_that_it_called_as_a_tool() {
    let operation = |name: &str, attributes| with(attributes, json!({"gen_ai.operation.name": name}));
    let spans = [
        span("01", "", [0, 90], operation("invoke_agent", usage("m", 740, 9))),
        span("02", "01", [1, 80], usage("m", 700, 5)),
        span("03", "02", [2, 79], operation("chat", usage("m", 700, 5))),
        span("04", "03", [30, 70], operation("execute_tool", json!({}))),
        span("05", "04", [31, 69], operation("invoke_agent", usage("m", 40, 4))),
        span("06", "05", [32, 68], operation("chat", usage("m", 40, 4))),
    ];
    let study = study(&[("t.jsonl", lines(spans))]);
    assert_eq!([values(&study, "input_tokens"), values(&study, "output_tokens")], [[740.0], [9.0]]);
}

#[test]
fn a_trace_that_is_split_over_files_is_one_record() {
    let served = with(span("02", "01", [2, 7], usage("m", 30, 3)), json!({"kind": "SERVER"}));
    let study = study(&[("back.jsonl", lines([served])), ("front.jsonl", lines([span("01", "", [0, 9], json!({}))]))]);
    assert_eq!((modes(&study), times(&study), values(&study, "input_tokens")), (vec!["front"], vec![9.0], vec![30.0]));
    assert_eq!((study.inputs.len(), study.notices.len()), (2, 0));
}

#[test]
fn a_trace_in_two_files_counts_once_but_an_id_may_be_used_again() {
    let file = |end| lines([span("01", "", [0, end], json!({}))]);
    let other = lines([with(span("01", "", [0, 5], json!({})), json!({"trace_id": "bb"}))]);
    let study = study(&[("a.jsonl", file(9)), ("b.jsonl", file(9) + &other), ("c.jsonl", file(7))]);
    assert_eq!((times(&study), left_out(&study)), (vec![9.0, 5.0, 7.0], vec![Some(1)]));
}

#[test]
fn metrics_may_come_before_the_spans() {
    let metrics = std::iter::repeat_n(json!({"resourceMetrics": []}), 20);
    assert_eq!(times(&study(&[("t.jsonl", lines(metrics.chain([otlp(json!([]), otlp_span("aa", "01", 4))])))])), [4.0]);
}

#[test]
fn every_layout_gives_the_outermost_spans_name_and_the_tokens_below_it() {
    for layout in ["tempo", "jaeger"] {
        let study = example(layout);
        assert_eq!([labels(&study, "span"), labels(&study, "service")], [["GET /basket"], ["shop"]]);
    }
    for layout in ["console", "agentcore"] {
        let study = example(layout);
        assert_eq!((labels(&study, "span"), values(&study, "input_tokens")), (vec!["answer"], vec![400.0]));
    }
}
