//! The made-up services: how long each leg takes, and the clock.

use chrono::{DateTime, FixedOffset, SecondsFormat, TimeDelta};
use rand::{RngExt, SeedableRng};
use rand_distr::StandardNormal;
use rand_xoshiro::Xoshiro256PlusPlus;

pub const MODES: [&str; 3] = ["mcp_only", "a2a_only", "verified"];
pub const UNVERIFIED: &str = "only one source answered, so this quote is unverified";
pub const DISAGREES: &str = "the two sources disagree";

pub struct World {
    pub random: Xoshiro256PlusPlus,
    /// The remote agent starts slow, and warms up call by call.
    pub is_cold: bool,
    agent_calls: f64,
    clock: DateTime<FixedOffset>,
}

/// One call of a mode. A leg that the mode does not use has no time.
pub struct Call {
    pub started_at: String,
    pub mcp_ms: Option<f64>,
    pub a2a_ms: Option<f64>,
    pub elapsed_ms: f64,
}

impl World {
    pub fn new(seed: u64, start: &str, is_cold: bool) -> Self {
        let clock = DateTime::parse_from_rfc3339(start).expect("the start is a fixed time");
        Self { random: Xoshiro256PlusPlus::seed_from_u64(seed), is_cold, agent_calls: 0.0, clock }
    }

    /// A log-normal time, to the microsecond.
    pub fn around(&mut self, median_ms: f64, spread: f64) -> f64 {
        let noise: f64 = self.random.sample(StandardNormal);
        (median_ms * (spread * noise).exp() * 1e3).round() / 1e3
    }

    /// The time now. The clock then moves on.
    pub fn tick(&mut self, elapsed_ms: f64) -> String {
        let now = self.clock.to_rfc3339_opts(SecondsFormat::Micros, true);
        self.clock += TimeDelta::microseconds((elapsed_ms * 1e3) as i64 + 150);
        now
    }

    /// `overhead_ms` is the coordinator's own time for each leg.
    pub fn call(&mut self, mode: &str, quotes: usize, overhead_ms: f64) -> Call {
        let more_quotes = quotes as f64 - 1.0;
        let mcp_ms = (mode != "a2a_only").then(|| self.around(240.0 + 70.0 * more_quotes, 0.2));
        let a2a_ms = (mode != "mcp_only").then(|| {
            self.agent_calls += 1.0;
            let chill = if self.is_cold { 1.0 + 2.5 * (-self.agent_calls / 6.0).exp() } else { 1.0 };
            self.around((1500.0 + 380.0 * more_quotes) * chill, 0.17)
        });
        let legs = [mcp_ms, a2a_ms].into_iter().flatten();
        let overhead = self.around(overhead_ms * legs.clone().count() as f64, 0.25);
        let elapsed_ms = ((legs.fold(0.0, f64::max) + overhead) * 1e3).round() / 1e3;
        Call { started_at: self.tick(elapsed_ms), mcp_ms, a2a_ms, elapsed_ms }
    }
}
