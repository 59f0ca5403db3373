//! The step that values were really recorded in.

/// Powers of ten, from whole seconds to nanoseconds where the values are ms.
const STEPS: [f64; 10] = [1e3, 1e2, 1e1, 1.0, 1e-1, 1e-2, 1e-3, 1e-4, 1e-5, 1e-6];

/// The largest power of ten that every finite value is a multiple of, or 0 if there is none.
///
/// To compare two sides, take the step of all their values together.
pub fn recorded_step(values: &[f64]) -> f64 {
    let telling = || values.iter().map(|value| value.abs()).filter(|size| size.is_finite() && *size > 0.0);
    let Some(first) = telling().next() else { return 0.0 };
    let second = telling().find(|size| *size != first).unwrap_or(first);
    // One or two round numbers may be round by chance, so they are credited with two digits.
    let is_varied = telling().any(|size| size != first && size != second);
    let coarsest = if is_varied { f64::INFINITY } else { (first.max(second) / 10.0 * (1.0 + 1e-6)).max(1.0) };
    let fits = |step: &f64| *step <= coarsest && telling().all(|size| is_whole(size / step));
    STEPS.into_iter().find(fits).unwrap_or(0.0)
}

/// Allows for the noise of a change of unit, even in single precision.
fn is_whole(steps: f64) -> bool {
    steps < 1e11 && (steps - (steps + 0.5) as i64 as f64).abs() <= (2e-7 * steps).min(1e-4)
}
