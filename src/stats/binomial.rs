//! The lower tail of the binomial distribution, on which exact ranks and rates both rest.

use statrs::function::beta::checked_beta_reg;

/// `P(X <= count)` for `X ~ Binomial(n, p)`, good for comparing with the tail of a level.
///
/// The continued fraction in statrs does not converge near the mean of a large `n`. No tail is
/// anywhere near as small as a level's there, so one half stands in for it.
pub(super) fn lower_tail(count: f64, n: f64, p: f64) -> f64 {
    if count >= n {
        return 1.0;
    }
    let mean = n * p;
    let deviation = (mean * (1.0 - p)).sqrt();
    if deviation > 10.0 && (count - mean).abs() < deviation {
        return 0.5;
    }
    checked_beta_reg(n - count, count + 1.0, 1.0 - p).unwrap_or(1.0)
}

/// Whether `P(X <= count) <= limit`.
pub(super) fn is_in_lower_tail(count: u64, n: u64, p: f64, limit: f64) -> bool {
    // statrs subtracts log-gammas of size `n ln n`, and so keeps only six digits at n = 10^8.
    let doubt = limit * 1e-13 * n as f64;
    let tail = lower_tail(count as f64, n as f64, p);
    if (tail - limit).abs() > doubt { tail <= limit } else { summed_lower_tail(count, n, p) <= limit }
}

/// The lower tail term by term, which takes some `sqrt(n)` steps but loses no digits.
///
/// Each term is relative to the one at `count`, so no factorial is needed.
fn summed_lower_tail(count: u64, n: u64, p: f64) -> f64 {
    let odds = p / (1.0 - p);
    let ratio_to_previous = |j: u64| odds * (n - j + 1) as f64 / j as f64;
    let below = sum_of_products((1..=count).rev().map(|j| ratio_to_previous(j).recip()));
    let above = sum_of_products((count + 1..=n).map(ratio_to_previous));
    (1.0 + below) / (1.0 + below + above)
}

fn sum_of_products(ratios: impl Iterator<Item = f64>) -> f64 {
    ratios
        .scan(1.0, |term, ratio| {
            *term *= ratio;
            (*term > 1e-20).then_some(*term)
        })
        .sum()
}
