//! An axis that holds some times, for charts and for the counts that they draw.

/// Times that span more than this factor get a logarithmic axis.
const LOG_FROM_RATIO: f64 = 12.0;

/// An axis that holds some times. It is never empty.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Scale {
    pub lo: f64,
    pub hi: f64,
    pub is_log: bool,
}

/// The least and the greatest of the finite times.
pub(super) fn extremes(times: impl IntoIterator<Item = f64>) -> Option<[f64; 2]> {
    let finite = times.into_iter().filter(|time| time.is_finite());
    let [lo, hi] = finite.fold([f64::INFINITY, f64::NEG_INFINITY], |[lo, hi], time| {
        // Not `min` and `max`, whose care for NaN makes them several times slower.
        [if time < lo { time } else { lo }, if time > hi { time } else { hi }]
    });
    (lo <= hi).then_some([lo, hi])
}

impl Scale {
    /// Infinite times are passed over. `None` if there are no others.
    pub fn of(times: impl IntoIterator<Item = f64>) -> Option<Self> {
        let [lo, hi] = extremes(times)?;
        if lo > 0.0 && hi / lo > LOG_FROM_RATIO {
            let margin = (hi.ln() - lo.ln()) * 0.04;
            return Some(Self { lo: (lo / margin.exp()).max(f64::MIN_POSITIVE), hi: hi * margin.exp(), is_log: true });
        }
        let margin = match (hi - lo).max(hi.abs() * 0.01) {
            span if span > 1e-9 => span * 0.05,
            _ => 1.0,
        };
        Some(Self { lo: if lo >= 0.0 { (lo - margin).max(0.0) } else { lo - margin }, hi: hi + margin, is_log: false })
    }

    /// Where a time lies, from 0 at the low end to 1 at the high end.
    pub fn position(&self, time: f64) -> f64 {
        let stretch = |time: f64| if self.is_log { time.ln() } else { time };
        ((stretch(time) - stretch(self.lo)) / (stretch(self.hi) - stretch(self.lo))).clamp(0.0, 1.0)
    }

    /// Sorts times into `bins` equal stretches of the axis.
    pub(super) fn binner(&self, bins: u32) -> impl Fn(f64) -> usize + use<> {
        let is_log = self.is_log;
        let stretch = move |time: f64| if is_log { rough_log2(time) } else { time };
        let (start, bins_per_unit) = (stretch(self.lo), f64::from(bins) / (stretch(self.hi) - stretch(self.lo)));
        move |time| (((stretch(time) - start) * bins_per_unit) as u32).min(bins - 1) as usize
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
        for time in (1..5000).map(|step| f64::from(step) * 0.0137) {
            assert!((super::rough_log2(time) - time.log2()).abs() < 0.002, "{time}");
        }
    }
}
