//! How sure an interval must be.

use std::f64::consts::SQRT_2;

use statrs::distribution::{ContinuousCDF, StudentsT};
use statrs::function::erf::erfc_inv;

use super::recent::Recent;

/// The chance that a 95% interval misses on one given side.
const STANDARD_TAIL: f64 = 0.025;

/// From here on a series gives Student's t to eight digits, and statrs is slow to converge.
const MANY_DEGREES: f64 = 2_000.0;

/// A confidence level: 95%, with the other 5% shared among the places where a search looked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Level(u32);

impl Level {
    /// 95%, for a question that stands alone.
    pub const STANDARD: Self = Self(1);

    /// The level for each of so many comparisons, at which all of them together keep this one (Bonferroni).
    pub fn shared_among(self, places: usize) -> Self {
        Self(self.0.saturating_mul(u32::try_from(places.max(1)).unwrap_or(u32::MAX)))
    }

    /// The level as a share: 0.95 for [`Self::STANDARD`].
    pub fn confidence(self) -> f64 {
        1.0 - 2.0 * self.tail()
    }

    /// The chance that an interval misses on one given side.
    pub(super) fn tail(self) -> f64 {
        STANDARD_TAIL / f64::from(self.0)
    }

    /// The point of the standard normal distribution that leaves the tail above it.
    pub(super) fn z(self) -> f64 {
        SQRT_2 * erfc_inv(2.0 * self.tail())
    }

    /// The same point of Student's t.
    pub(super) fn t(self, degrees: f64) -> f64 {
        if degrees < MANY_DEGREES {
            thread_local!(static RECENT: Recent<f64> = Recent::new());
            let search = || StudentsT::new(0.0, 1.0, degrees).map_or(f64::INFINITY, |t| -t.inverse_cdf(self.tail()));
            return RECENT.with(|recent| recent.get([degrees, self.tail(), 0.0], search));
        }
        let z = self.z();
        z + (z.powi(3) + z) / (4.0 * degrees)
            + (5.0 * z.powi(5) + 16.0 * z.powi(3) + 3.0 * z) / (96.0 * degrees.powi(2))
    }
}
