//! The figures of evals: pass@k and pass^k of one case, and a ratio of two totals.

/// The chance that `k` of `tries`, drawn without replacement, all lie among `some`: `C(some, k) / C(tries, k)`.
fn all_among(some: usize, tries: usize, k: usize) -> f64 {
    (0..k).map(|drawn| some.saturating_sub(drawn) as f64 / (tries - drawn) as f64).product()
}

/// The unbiased estimate of the chance that any of `k` tries is right (Chen and others, 2021). `None` from fewer.
pub fn pass_any(right: usize, tries: usize, k: usize) -> Option<f64> {
    (k <= tries).then(|| 1.0 - all_among(tries - right, tries, k))
}

/// The same for all of `k` tries (Yao and others, 2024).
pub fn pass_all(right: usize, tries: usize, k: usize) -> Option<f64> {
    (k <= tries).then(|| all_among(right, tries, k))
}

/// A value for each pair, whose mean is the ratio of the two totals and has its error (Taylor linearisation).
///
/// A pair with a NaN gives NaN. `None` unless the second total is positive.
pub fn linearised_ratio(pairs: &[[f64; 2]]) -> Option<Vec<f64>> {
    let whole = || pairs.iter().filter(|[x, y]| !x.is_nan() && !y.is_nan());
    let [above, below] = [0, 1].map(|side| whole().map(|pair| pair[side]).sum::<f64>());
    let (ratio, mean_below) = (above / below, below / whole().count() as f64);
    (below > 0.0).then(|| pairs.iter().map(|[x, y]| ratio + (x - ratio * y) / mean_below).collect())
}
