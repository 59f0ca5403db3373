//! The paired bootstrap of two medians, in a time that hardly grows with the number of pairs.
//!
//! A resample is never drawn in full. [`draw`] finds its two medians from a few bulk counts, and
//! needs to know only the records near either median, which [`window`] ranks. The result has
//! exactly the distribution that drawing every pair would give.

mod binomial;
mod draw;
mod window;

use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;

use super::quantile::Sample;
use draw::Resampler;
use window::Window;

/// How many times pairs are resampled.
pub const RESAMPLES: usize = 10_000;

const SEED: u64 = 1;

/// The nearest-rank medians of `a` and of `b` in each of [`RESAMPLES`] resamples of their pairs.
///
/// `None` unless the sides have the same length, of at least 1.
pub fn resampled_medians(a: &[f64], b: &[f64]) -> Option<Vec<(f64, f64)>> {
    medians(&mut Sample::new(a)?, &mut Sample::new(b)?)
}

pub(super) fn medians(a: &mut Sample, b: &mut Sample) -> Option<Vec<(f64, f64)>> {
    let n = a.times.len();
    if n != b.times.len() {
        return None;
    }
    // The sides play different parts in a draw. Casting them by their content gives both orders
    // of the arguments the same resamples.
    if a.times > b.times {
        return Some(medians(b, a)?.into_iter().map(|(b, a)| (a, b)).collect());
    }
    // Six standard deviations of a resampled median's rank, and room for a cut to overshoot.
    medians_within(a, b, 3 * n.isqrt() + draw::FEW_RECORDS)
}

/// Resamples with a window of `reach` ranks on either side of the medians.
///
/// If a resample leaves the window, all start again in a wider one. No draw depends on the window,
/// so the same resamples come up again and the rare one is kept.
fn medians_within(a: &mut Sample, b: &mut Sample, reach: usize) -> Option<Vec<(f64, f64)>> {
    let window = Window::new(a, b, reach);
    let mut resampler = Resampler::new(&window, Xoshiro256PlusPlus::seed_from_u64(SEED))?;
    let medians: Option<_> = (0..RESAMPLES).map(|_| resampler.medians()).collect();
    if medians.is_none() && reach < window.pairs {
        return medians_within(a, b, 2 * reach);
    }
    medians
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_window_that_is_too_narrow_changes_no_resample() {
        let scrambled = |step: u32| -> Vec<f64> {
            let times = (0..2_000).map(|i| f64::from(i * step % 307));
            times.collect()
        };
        let (a, b) = (scrambled(101), scrambled(59));
        let within = |reach| medians_within(&mut Sample::new(&a)?, &mut Sample::new(&b)?, reach);
        assert!(within(1).is_some());
        assert_eq!(within(1), within(2_000));
    }
}
