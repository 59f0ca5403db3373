//! Binomial draws whose parameters change every time.
//!
//! `rand_distr` takes twice as long over these, and they are most of a resample's cost. This is
//! Hörmann's transformed rejection with squeeze (BTRS), which is exact and has almost no set-up.

use std::sync::LazyLock;

use rand::{Rng, RngExt};
use rand_distr::{Binomial, Distribution};
use statrs::function::factorial::ln_factorial;

/// The least mean for which the rejection's envelope holds.
const MIN_MEAN: f64 = 10.0;

static LN_FACTORIALS: LazyLock<Vec<f64>> = LazyLock::new(|| (0..2_048).map(ln_factorial).collect());

/// How many of `trials` succeed, each with the given `chance`.
pub(super) fn successes(trials: usize, chance: f64, rng: &mut impl Rng) -> usize {
    let rarer = chance.min(1.0 - chance);
    let count = if trials as f64 * rarer >= MIN_MEAN {
        by_rejection(trials as i64, rarer, rng) as usize
    } else {
        // A chance of 0/0 comes only with no trials.
        Binomial::new(trials as u64, rarer.max(0.0)).map_or(0, |few| few.sample(rng) as usize)
    };
    if chance > 0.5 { trials - count } else { count }
}

fn by_rejection(trials: i64, p: f64, rng: &mut impl Rng) -> i64 {
    let mean = trials as f64 * p;
    let deviation = (mean * (1.0 - p)).sqrt();
    let b = 1.15 + 2.53 * deviation;
    let a = 0.0248 * b + 0.01 * p - 0.0873;
    let surely_accepted = 0.92 - 4.2 / b;
    loop {
        let (u, v) = (rng.random::<f64>() - 0.5, rng.random::<f64>());
        let to_edge = 0.5 - u.abs();
        let proposal = (2.0 * a / to_edge + b) * u + mean + 0.5;
        let count = proposal as i64;
        if proposal < 0.0 || count > trials {
            continue;
        }
        if (to_edge >= 0.07) & (v <= surely_accepted) {
            return count;
        }
        let mode = (mean + p) as i64;
        let height = v * (2.83 + 5.1 / b) * deviation / (a / (to_edge * to_edge) + b);
        let ln_relative_to_mode = ln_factorial_ratio(mode, count)
            + ln_factorial_ratio(trials - mode, trials - count)
            + (count - mode) as f64 * (p / (1.0 - p)).ln();
        if height.ln() <= ln_relative_to_mode {
            return count;
        }
    }
}

/// `ln(x! / y!)`.
fn ln_factorial_ratio(x: i64, y: i64) -> f64 {
    let table = &*LN_FACTORIALS;
    let of = |n: i64| match table.get(n as usize) {
        Some(&known) => known,
        None => {
            // Past the table, the next term of Stirling's series is below the rounding error.
            let n = n as f64;
            (n + 0.5) * n.ln() - n + 0.5 * std::f64::consts::TAU.ln() + 1.0 / (12.0 * n)
        }
    };
    of(x) - of(y)
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;
    use rand_xoshiro::Xoshiro256PlusPlus;
    use statrs::distribution::{Binomial, DiscreteCDF};

    use super::successes;

    #[test]
    fn draws_follow_the_binomial_distribution() {
        const DRAWS: usize = 100_000;
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
        for (trials, chance) in [(9, 0.4), (20, 0.5), (750, 0.02), (4_100, 0.51), (90_000, 0.998)] {
            let mut tally = vec![0; trials + 1];
            for _ in 0..DRAWS {
                tally[successes(trials, chance, &mut rng)] += 1;
            }
            let exact = Binomial::new(chance, trials as u64).unwrap();
            let mut so_far = 0;
            for (count, &times) in (0..).zip(&tally).filter(|&(_, &times)| times > 0) {
                so_far += times;
                let gap = f64::from(so_far) / DRAWS as f64 - exact.cdf(count);
                // The 99.9% point of the Kolmogorov-Smirnov statistic.
                assert!(gap.abs() < 1.95 / (DRAWS as f64).sqrt(), "{trials}, {chance}");
            }
        }
    }
}
