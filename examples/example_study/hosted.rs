//! A hosted run, as executions with amounts and tokens: the normal cases several times, modes in random order.

use rand::RngExt;
use rand::seq::SliceRandom;
use rust_decimal::Decimal;
use serde_json::{Value, json};

use crate::cases::Case;
use crate::world::{Call, DISAGREES, MODES, UNVERIFIED, World};

/// 144 records a mode, enough to bound a p95 even with a failure among them.
const ROUNDS: usize = 6;
/// In this round the agent fails once, on this case of `verified`.
const CASUALTY: (usize, &str) = (3, "nok-sek-dkk");
const AGENT_SLIP_RATE: f64 = 0.015;

/// Made-up worths, in thousandths of one common unit.
const WORTHS: [(&str, i64); 9] = [
    ("SEK", 95),
    ("NOK", 92),
    ("DKK", 146),
    ("PLN", 253),
    ("CZK", 44),
    ("INR", 12),
    ("SGD", 748),
    ("MXN", 55),
    ("BRL", 183),
];
const OTHER_WORTH: i64 = 54;

pub fn run(cases: &[Case], mut world: World) -> Vec<Value> {
    let mut executions = Vec::new();
    for (round, case) in
        (0..ROUNDS).flat_map(|round| cases.iter().filter(|case| case.is_normal()).map(move |case| (round, case)))
    {
        let mut modes = MODES;
        modes.shuffle(&mut world.random);
        executions.extend(
            modes.map(|mode| execution(case, mode, (round, &*case.id) == CASUALTY && mode == "verified", &mut world)),
        );
    }
    executions
}

fn execution(case: &Case, mode: &str, has_failed: bool, world: &mut World) -> Value {
    let quotes = case.targets.len();
    let mut call = world.call(mode, quotes, 190.0);
    call.a2a_ms.take_if(|_| has_failed);
    let results: Vec<Value> =
        case.targets.iter().filter_map(|target| result(case, target, mode, &call, world)).collect();
    // The coordinator's model reads the request, and the agent's reads it again with its tools.
    let (input, output) = match mode {
        "mcp_only" => (420.0, 45.0),
        "a2a_only" => (1130.0, 120.0),
        _ => (1290.0, 160.0),
    };
    json!({
        "simulated": true,
        "mode": mode,
        "request": case.request(),
        "started_at": call.started_at,
        "elapsed_ms": call.elapsed_ms,
        "input_tokens": world.around(input + 40.0 * quotes as f64, 0.03) as u64,
        "output_tokens": world.around(output * (0.6 + 0.4 * quotes as f64), 0.1) as u64,
        "results": results,
        "failures": if has_failed { json!({"a2a": "provider: the agent's model is over its quota"}) } else { json!({}) },
    })
}

fn result(case: &Case, target: &str, mode: &str, call: &Call, world: &mut World) -> Option<Value> {
    let worth = |code: &str| {
        Decimal::from(WORTHS.iter().find(|(known, _)| *known == code).map_or(OTHER_WORTH, |(_, worth)| *worth))
    };
    let exact = (case.amount.parse::<Decimal>().ok()? * worth(case.source) / worth(target)).round_dp(6);
    // The agent rounds its rate, and now and then takes an old one.
    let slips = world.random.random_bool(AGENT_SLIP_RATE);
    let error = Decimal::new(if slips { 820 } else { world.random.random_range(-140..=140) }, 5);
    let quote =
        |source, amount: Decimal, time| json!({"source": source, "converted_amount": amount, "latency_ms": time});
    let tool = call.mcp_ms.map(|time| quote("rates-tool", exact, time));
    let agent = call.a2a_ms.map(|time| quote("remote-agent", (exact + exact * error).round_dp(6), time));
    Some(match (tool, agent) {
        (Some(primary), Some(verifier)) => {
            json!({
                "primary": primary,
                "verifier": verifier,
                "agreed": !slips,
                "warnings": Vec::from_iter(slips.then_some(DISAGREES)),
            })
        }
        (tool, agent) => {
            json!({"primary": tool.or(agent)?, "warnings": Vec::from_iter((mode == "verified").then_some(UNVERIFIED))})
        }
    })
}
