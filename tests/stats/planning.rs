//! The number of records that would settle a difference.

use report::stats::Schedule::{self, Mixed, Rounds};
use report::stats::{Method, Plan};

use crate::support::{INF, P50, compared, shuffled_ranks};

fn records_needed(a: &[f64], b: &[f64], schedule: Schedule, method: Method, effect: f64) -> Option<Plan> {
    compared(a, b, schedule, method).records_needed([a.len(), b.len()], method, effect)
}

#[test]
fn a_plan_is_for_shuffled_rounds_however_the_first_run_was_measured() {
    let (a, b) = (shuffled_ranks(100, 1), shuffled_ranks(100, 2));
    let plan = |schedule| records_needed(&a, &b, schedule, P50, 0.05).unwrap();
    assert_eq!(plan(Schedule::Sittings { gap: 0.1 }), plan(Mixed));
}

#[test]
fn each_side_adds_the_variance_that_its_own_size_shows() {
    // Mean arms of 4.5 at 20 records and 10.5 at 100, and a difference of 5 to find:
    // (20 * 4.5^2 + 100 * 10.5^2) / 5^2 * (2.8016 / 1.96)^2 = 934.2. Unequal arms make it a little more.
    let plan = records_needed(&shuffled_ranks(20, 1), &shuffled_ranks(100, 2), Mixed, P50, 0.1);
    assert!((935..=940).contains(&plan.unwrap().records), "{plan:?}");
}

#[test]
fn half_the_effect_takes_four_times_the_pairs() {
    let (a, b) = (shuffled_ranks(100, 1), shuffled_ranks(100, 2));
    let pairs = |effect| records_needed(&a, &b, Rounds, P50, effect).unwrap().records;
    assert!(pairs(0.05).abs_diff(4 * pairs(0.1)) < 4);
}

#[test]
fn a_plan_is_rough_below_72_records_and_never_too_small_for_a_verdict() {
    for (n, rough) in [(71, true), (72, false)] {
        let plan = records_needed(&vec![1.0; n], &vec![2.0; n], Mixed, P50, 0.05);
        assert_eq!(plan, Some(Plan { records: 10, rough }));
    }
}

#[test]
fn there_is_no_plan_where_the_data_cannot_say() {
    let times = shuffled_ranks(20, 1);
    let whole = Method { step: 1.0, ..P50 };
    assert_eq!(records_needed(&times[..9], &times, Mixed, P50, 0.05), None);
    assert_eq!(records_needed(&[INF; 20], &times, Mixed, P50, 0.05), None);
    assert_eq!(records_needed(&times, &[INF; 20], Mixed, P50, 0.05), None);
    assert_eq!(records_needed(&times, &[0.0; 20], Mixed, P50, 0.05), None);
    assert_eq!(records_needed(&times, &times, Mixed, whole, 0.05), None);
    for effect in [0.0, 1e-300, f64::NAN] {
        assert_eq!(records_needed(&times, &times, Mixed, P50, effect), None);
    }
}
