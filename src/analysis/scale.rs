//! An axis that holds some values, for charts and for the counts that they draw.

use crate::stats::finite_extremes;

/// Values that span more than this factor get a logarithmic axis.
const LOG_FROM_RATIO: f64 = 12.0;

/// An axis that holds some values. It is never empty.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Scale {
    pub lo: f64,
    pub hi: f64,
    pub is_log: bool,
}

impl Scale {
    /// Infinite values are passed over. `None` if there are no others.
    pub fn of(values: impl IntoIterator<Item = f64>) -> Option<Self> {
        // Beyond this, the width of the axis would overflow.
        let [lo, hi] = finite_extremes(&Vec::from_iter(values))?.map(|end| end.clamp(-1e150, 1e150));
        if lo > 0.0 && hi / lo > LOG_FROM_RATIO {
            let margin = (hi.ln() - lo.ln()) * 0.04;
            return Some(Self { lo: (lo / margin.exp()).max(f64::MIN_POSITIVE), hi: hi * margin.exp(), is_log: true });
        }
        let margin = match (hi - lo).max(hi.abs() * 0.01) {
            span if span > 1e-12 => span * 0.05,
            _ => 1.0,
        };
        Some(Self { lo: if lo >= 0.0 { (lo - margin).max(0.0) } else { lo - margin }, hi: hi + margin, is_log: false })
    }

    /// Where a value lies, from 0 at the low end to 1 at the high end.
    pub fn position(&self, value: f64) -> f64 {
        let stretch = |value: f64| if self.is_log { value.ln() } else { value };
        ((stretch(value) - stretch(self.lo)) / (stretch(self.hi) - stretch(self.lo))).clamp(0.0, 1.0)
    }

    /// Sorts values into `bins` equal stretches of the axis.
    pub(super) fn binner(&self, bins: u32) -> impl Fn(f64) -> usize + use<> {
        let is_log = self.is_log;
        let stretch = move |value: f64| if is_log { rough_log2(value) } else { value };
        let (start, bins_per_unit) = (stretch(self.lo), f64::from(bins) / (stretch(self.hi) - stretch(self.lo)));
        move |value| (((stretch(value) - start) * bins_per_unit) as u32).min(bins - 1) as usize
    }
}

/// Within 0.002 of the logarithm, which is less than a pixel of any chart, at a fraction of its cost.
fn rough_log2(positive: f64) -> f64 {
    const FRACTION_BITS: u32 = 52;
    let bits = positive.to_bits() as i64;
    let fraction = (bits & ((1 << FRACTION_BITS) - 1)) as f64 / (1_i64 << FRACTION_BITS) as f64;
    // A cubic through log2(1 + x) at 0 and 1.
    let bulge = fraction * (1.0 - fraction) * (0.4229 - 0.1564 * fraction);
    ((bits >> FRACTION_BITS) - 1023) as f64 + fraction + bulge
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_rough_logarithm_is_close() {
        for value in (1..5000).map(|step| f64::from(step) * 0.0137) {
            assert!((super::rough_log2(value) - value.log2()).abs() < 0.002, "{value}");
        }
    }
}
