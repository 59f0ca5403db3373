//! The step that values were recorded in.

use report::stats::{Method, Units, recorded_step};

use crate::support::{INF, P50, compared, ends, estimated, mapped, series, uniform};

fn step(values: &[f64]) -> f64 {
    recorded_step(&[&series(values, None)])
}

#[test]
fn a_step_is_found_through_the_noise_of_a_change_of_unit() {
    assert_eq!(step(&[0.07, 0.57, 1.1, 0.0, INF].map(|seconds| seconds * 1e3)), 10.0);
    assert_eq!(step(&[0.07_f32, 0.57, 1.1].map(|seconds| f64::from(seconds) * 1e3)), 10.0);
    assert_eq!(step(&[3.0, -14.0, 250.0]), 1.0);
    assert_eq!(step(&[1.25, 3.5, 7.0]), 0.01);
    assert_eq!(step(&[1_000.0, 2_000.0, 7_000.0]), 1_000.0);
}

#[test]
fn values_in_full_precision_have_none() {
    assert_eq!(step(&mapped(&uniform(20, 1), |share| 500.0 * share)), 0.0);
    assert_eq!(step(&[0.0, INF]), 0.0);
}

#[test]
fn one_or_two_round_numbers_are_credited_with_two_digits() {
    assert_eq!(step(&[100.0, 200.0, 100.0]), 10.0);
    assert_eq!(step(&[5.0; 3]), 1.0);
}

#[test]
fn equal_rounded_times_are_not_within_two_per_cent() {
    let times = [120.0; 30];
    let method = Method { step: step(&times), ..P50 };
    let (lo, hi) = ends(compared(&times, &times, Units::Rounds, method).relative.unwrap());
    assert!((lo - (115.0 / 125.0 - 1.0)).abs() < 1e-12 && (hi - (125.0 / 115.0 - 1.0)).abs() < 1e-12);
    assert_eq!(ends(estimated(&times, method).estimate), (115.0, 125.0));
}
