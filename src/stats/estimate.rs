//! A value with its interval.

/// A value with its 95% interval. Any part may be infinite, but none is NaN.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    /// The point value.
    pub value: f64,
    /// The lower end, or `None` where the records cannot bound it.
    pub lo: Option<f64>,
    /// The upper end, or `None` where the records cannot bound it.
    pub hi: Option<f64>,
}

/// `a - b`, where two infinite times differ by 0.
pub(super) fn minus(a: f64, b: f64) -> f64 {
    if a == b { 0.0 } else { a - b }
}
