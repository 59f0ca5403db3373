//! A local run, as a harness records it: every case in every mode, always in the same order.

use serde_json::{Value, json};

use crate::cases::Case;
use crate::world::{DISAGREES, MODES, UNVERIFIED, World};

/// In the cold run, the agent fails to answer this case for `verified`.
const COLD_CASUALTY: &str = "pln-sek-nok-dkk";

pub fn run(cases: &[Case], mut world: World) -> Vec<Value> {
    cases
        .iter()
        .flat_map(|case| MODES.map(|mode| (case, mode)))
        .map(|(case, mode)| record(case, mode, &mut world))
        .collect()
}

fn record(case: &Case, mode: &str, world: &mut World) -> Value {
    let mut record = json!({"simulated": true, "case_id": case.id, "category": case.category, "mode": mode});
    let fields = if case.expected == "reject" {
        json!({"started_at": world.tick(0.0), "classification": "validation", "success": true})
    } else {
        attempt(case, mode, world)
    };
    for (key, value) in fields.as_object().into_iter().flatten() {
        record[key] = value.clone();
    }
    record
}

fn attempt(case: &Case, mode: &str, world: &mut World) -> Value {
    let (started_at, elapsed_ms, adapters) = if case.is_normal() {
        let call = world.call(mode, case.targets.len(), 4.0);
        (call.started_at, call.elapsed_ms, json!({"mcp": "rates-stdio", "a2a": "https://agent.example.org/a2a"}))
    } else {
        let elapsed_ms = world.around(0.08, 0.4);
        (world.tick(elapsed_ms), elapsed_ms, json!({"mcp": "fixture", "a2a": "fixture"}))
    };
    let is_casualty = world.is_cold && case.id == COLD_CASUALTY && mode == "verified";
    let failures = match case.fault {
        Some("mcp_timeout") if mode != "a2a_only" => json!({"mcp": "timeout: the rate tool was told not to reply"}),
        Some("a2a_timeout") if mode != "mcp_only" => json!({"a2a": "timeout: the agent was told not to reply"}),
        _ if is_casualty => json!({"a2a": "transport: https://agent.example.org/a2a closed the connection"}),
        _ => json!({}),
    };
    let has_failed = failures != json!({});
    let results = if has_failed && mode != "verified" { 0 } else { case.targets.len() };
    let agreed = (mode == "verified" && !has_failed).then_some(case.fault != Some("disagreement"));
    let warning = match agreed {
        _ if case.fault == Some("stale_rate") => Some("this rate is two days old"),
        Some(false) => Some(DISAGREES),
        None if mode == "verified" => Some(UNVERIFIED),
        _ => None,
    };
    json!({
        "started_at": started_at,
        "classification": if results > 0 { "complete" } else { "adapter_failure" },
        "success": !is_casualty,
        "adapters": adapters,
        "elapsed_ms": elapsed_ms,
        "result_count": results,
        "agreements": vec![agreed; results],
        "failures": failures,
        "warnings": Vec::from_iter(warning),
    })
}
