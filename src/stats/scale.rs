//! The two scales on which values are compared.

use super::estimate::{Interval, minus};

/// Whether values are taken as they are, or by their logarithms.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Scaling {
    Plain,
    Log,
}

impl Scaling {
    /// Logarithms, if all the values within these extremes have one.
    pub fn suiting([least, _]: [f64; 2]) -> Self {
        if least > 0.0 { Self::Log } else { Self::Plain }
    }

    /// The logarithm of anything that is not positive is minus infinity.
    pub fn of(self, value: f64) -> f64 {
        match self {
            Self::Plain => value,
            Self::Log => value.max(0.0).ln(),
        }
    }

    pub fn between(self, [a, b]: [f64; 2]) -> f64 {
        minus(self.of(a), self.of(b))
    }

    /// The value that lies `by` further along this scale.
    pub fn shifted(self, value: f64, by: f64) -> f64 {
        match self {
            Self::Plain => value + by,
            Self::Log => value * by.exp(),
        }
    }

    /// The interval that reaches `arm` to either side of `value` on this scale.
    pub fn around(self, value: f64, arm: f64) -> Interval {
        Interval::new(self.shifted(value, -arm), value, self.shifted(value, arm))
    }
}
