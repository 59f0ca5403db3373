//! A simulated currency coordinator whose true times are known.

use rand::{RngExt, SeedableRng};
use rand_distr::StandardNormal;
use rand_xoshiro::Xoshiro256PlusPlus;
use serde_json::{Value, json};

const AGENT_MS: f64 = 2000.0;
/// The truth: `verified` takes 5% longer than `a2a_only`.
const COST_OF_VERIFYING: f64 = 1.05;
/// The trap: the second call of each two finds the agent warm, whatever its mode.
const WHEN_SECOND: f64 = 0.88;
/// The standard deviation of the logarithm of a time.
const NOISE: f64 = 0.08;

/// The execution of the call that follows `calls_before` others.
pub fn execution(is_verified: bool, calls_before: u64) -> Value {
    let noise: f64 = Xoshiro256PlusPlus::seed_from_u64(calls_before).sample(StandardNormal);
    let warmth = if calls_before % 2 == 1 { WHEN_SECOND } else { 1.0 };
    let agent_ms = AGENT_MS * warmth * (NOISE * noise).exp();
    let quote = |source: &str, ms: f64| json!({"source": source, "converted_amount": "412.50", "latency_ms": ms});
    let (mode, elapsed_ms, result) = if is_verified {
        let (primary, verifier) = (quote("simulated-tool", agent_ms / 7.0), quote("simulated-agent", agent_ms));
        ("verified", agent_ms * COST_OF_VERIFYING, json!({"primary": primary, "verifier": verifier, "agreed": true}))
    } else {
        ("a2a_only", agent_ms, json!({"primary": quote("simulated-agent", agent_ms)}))
    };
    json!({
        "mode": mode,
        "simulated": true,
        "request": {"amount": "250", "source_currency": "GBP", "target_currencies": ["NZD"]},
        "results": [result],
        "failures": {},
        "elapsed_ms": elapsed_ms,
    })
}
