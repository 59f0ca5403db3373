//! The two sources that a coordinator calls, and the modes in which it calls them.

use crate::study::{Direction, Measure, Unit};
use crate::vocabulary::vocabulary;

pub(super) const MCP_ONLY: &str = "mcp_only";
pub(super) const A2A_ONLY: &str = "a2a_only";
pub(crate) const VERIFIED: &str = "verified";

/// The modes whose meaning is known, in the order that reports list them.
pub const LEADING_MODES: &[&str] = &[MCP_ONLY, A2A_ONLY, VERIFIED];

vocabulary! {
    Leg, "leg" { Mcp = "mcp", A2a = "a2a" }
}

impl Leg {
    /// The leg's own time.
    pub const fn measure(self) -> Measure {
        match self {
            Self::Mcp => Measure::new("mcp_ms", "time of the MCP leg", Unit::Time, Direction::Lower),
            Self::A2a => Measure::new("a2a_ms", "time of the A2A leg", Unit::Time, Direction::Lower),
        }
    }

    /// A mode that we do not know may call either leg.
    pub(super) fn is_used_by(self, mode: &str) -> bool {
        !matches!((mode, self), (MCP_ONLY, Self::A2a) | (A2A_ONLY, Self::Mcp))
    }
}
