//! The fast paired bootstrap against one that draws every pair.

use std::collections::BTreeMap;

use rand::Rng;
use report::stats::{RESAMPLES, compare, resampled_medians};

use crate::support::{INF, PAIRED, mapped, rng, uniform};

type Medians = (f64, f64);

fn plain_medians(a: &[f64], b: &[f64], resamples: usize) -> Vec<Medians> {
    let n = a.len();
    let order_of = |times: &[f64]| {
        let mut order: Vec<usize> = (0..n).collect();
        order.sort_by(|&i, &j| times[i].total_cmp(&times[j]));
        order
    };
    let (a_order, b_order) = (order_of(a), order_of(b));
    let mut rng = rng(7);
    let mut resample = || {
        let copies = &mut vec![0; n][..];
        for _ in 0..n {
            copies[(rng.next_u64() % n as u64) as usize] += 1;
        }
        (a[median_of(&a_order, copies)], b[median_of(&b_order, copies)])
    };
    (0..resamples).map(|_| resample()).collect()
}

/// The record that is the median of a resample with so many `copies` of each.
fn median_of(order: &[usize], copies: &[usize]) -> usize {
    let (mut rank, mut seen) = (0, copies[order[0]]);
    while 2 * seen < order.len() {
        rank += 1;
        seen += copies[order[rank]];
    }
    order[rank]
}

fn difference((a, b): Medians) -> f64 {
    if a == b { 0.0 } else { a - b }
}

fn sorted(medians: &[Medians], view: fn(Medians) -> f64) -> Vec<f64> {
    let mut values: Vec<f64> = medians.iter().copied().map(view).collect();
    values.sort_by(f64::total_cmp);
    values
}

/// Kolmogorov-Smirnov tests at 0.1% on each median, and on their difference and sum, which show
/// how the two move together.
#[track_caller]
fn assert_same_distribution(a: &[f64], b: &[f64], plain_resamples: usize) {
    let fast = resampled_medians(a, b).unwrap();
    let plain = plain_medians(a, b, plain_resamples);
    let limit = 1.95 * (1.0 / fast.len() as f64 + 1.0 / plain.len() as f64).sqrt();
    let views: [fn(Medians) -> f64; 4] = [|(a, _)| a, |(_, b)| b, difference, |(a, b)| a + b];
    for view in views {
        let (fast, plain) = (sorted(&fast, view), sorted(&plain, view));
        let share = |of: &[f64], x| of.partition_point(|&y| y <= x) as f64 / of.len() as f64;
        let mut values = [&fast[..], &plain[..]].concat();
        values.dedup();
        for x in values {
            let gap = (share(&fast, x) - share(&plain, x)).abs();
            assert!(gap < limit, "{} pairs: a gap of {gap} at {x}", a.len());
        }
    }
}

/// Pairs that owe the share `weight` of their times to the case.
fn pairs(n: usize, weight: f64) -> (Vec<f64>, Vec<f64>) {
    let cases = uniform(n, 1);
    let side = |seed| {
        let mix = |(case, own)| weight * case + (1.0 - weight) * own;
        cases.iter().zip(uniform(n, seed)).map(mix).collect()
    };
    (side(2), side(3))
}

#[test]
fn tiny_samples_match_the_list_of_all_their_resamples() {
    let (a, b) = ([3, 1, 4, 2, 5], [2, 5, 1, 3, 4]);
    for n in 1..=5_usize {
        let all = n.pow(n as u32);
        let mut chances = BTreeMap::new();
        for code in 0..all {
            let median = |times: [u8; 5]| {
                let mut drawn: Vec<u8> = (0..n as u32).map(|i| times[code / n.pow(i) % n]).collect();
                drawn.sort_unstable();
                drawn[(n - 1) / 2]
            };
            *chances.entry((median(a), median(b))).or_insert(0.0) += 1.0 / all as f64;
        }
        let fast = resampled_medians(&a.map(f64::from)[..n], &b.map(f64::from)[..n]).unwrap();
        let mut counts = BTreeMap::new();
        for (a, b) in fast {
            *counts.entry((a as u8, b as u8)).or_insert(0.0) += 1.0;
        }
        assert!(counts.keys().all(|medians| chances.contains_key(medians)));
        for (medians, chance) in chances {
            let expected: f64 = chance * RESAMPLES as f64;
            let count = counts.get(&medians).unwrap_or(&0.0);
            assert!((count - expected).abs() < 4.0 * expected.sqrt(), "{n}: {medians:?}");
        }
    }
}

#[test]
fn small_samples_match_plain_resampling() {
    for (n, weight) in [(10, 0.0), (19, 0.6), (130, 0.9)] {
        let (a, b) = pairs(n, weight);
        assert_same_distribution(&a, &b, RESAMPLES);
    }
}

#[test]
fn large_samples_match_plain_resampling() {
    let (a, b) = pairs(10_001, 0.5);
    assert_same_distribution(&a, &b, 2_000);
}

#[test]
fn opposed_orders_match_plain_resampling() {
    let a = uniform(400, 1);
    assert_same_distribution(&a, &mapped(&a, |time| 1.0 - time), 5_000);
}

#[test]
fn ties_and_infinite_times_match_plain_resampling() {
    for (n, steps, resamples) in [(20, 6.0, RESAMPLES), (2_000, 10.0, 2_000), (2_000, 100.0, 2_000)] {
        let (a, b) = pairs(n, 0.5);
        let record = |time: f64| if time > 0.51 { INF } else { (time * steps).floor() };
        assert_same_distribution(&mapped(&a, record), &mapped(&b, record), resamples);
    }
}

#[test]
fn sides_in_the_same_order_always_share_their_median_record() {
    let a = uniform(50_000, 1);
    let medians = resampled_medians(&a, &mapped(&a, |time| 2.0 * time)).unwrap();
    assert!(medians.iter().all(|&(a, b)| b == 2.0 * a));
}

#[test]
fn a_paired_median_takes_the_middle_95_per_cent_of_the_resamples() {
    let (a, b) = pairs(300, 0.5);
    let differences = sorted(&resampled_medians(&a, &b).unwrap(), difference);
    let found = compare(&a, &b, PAIRED).unwrap().estimate;
    assert_eq!(differences.len(), 10_000);
    assert_eq!((found.lo, found.hi), (Some(differences[249]), Some(differences[9_750])));
}

#[test]
fn sides_that_do_not_pair_have_no_resamples() {
    assert_eq!(resampled_medians(&[], &[]), None);
    assert_eq!(resampled_medians(&[1.0], &[1.0, 2.0]), None);
}
