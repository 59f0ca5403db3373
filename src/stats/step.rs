//! The step that values were really recorded in.

use multiversion::multiversion;

/// Powers of ten, from whole seconds to nanoseconds where the values are ms.
pub(super) const STEPS: [f64; 10] = [1e3, 1e2, 1e1, 1.0, 1e-1, 1e-2, 1e-3, 1e-4, 1e-5, 1e-6];

/// The coarsest step that these values can show, or `None` if they show none.
pub(super) fn coarsest(values: impl Iterator<Item = f64> + Clone) -> Option<f64> {
    let telling = || values.clone().map(f64::abs).filter(|size| size.is_finite() && *size > 0.0);
    let first = telling().next()?;
    let second = telling().find(|size| *size != first).unwrap_or(first);
    // One or two round numbers may be round by chance, so they are credited with two digits.
    let is_varied = telling().any(|size| size != first && size != second);
    Some(if is_varied { f64::INFINITY } else { (first.max(second) / 10.0 * (1.0 + 1e-6)).max(1.0) })
}

/// Allows for the noise of a change of unit, even in single precision. It has no branch, so it takes several at once.
#[multiversion(targets("x86_64+avx2"))]
pub(super) fn are_multiples(values: &[f64], step: f64) -> bool {
    // A float this large has no fraction, so adding it rounds.
    const ROUNDER: f64 = (1_u64 << 52) as f64;
    let per_unit = step.recip();
    values.iter().fold(true, |all, value| {
        let steps = value.abs() * per_unit;
        let off = (steps - ((steps + ROUNDER) - ROUNDER)).abs();
        all & (((steps < 1e11) & (off <= 2e-7 * steps) & (off <= 1e-4)) | !value.is_finite())
    })
}
