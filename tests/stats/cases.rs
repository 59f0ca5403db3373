//! Cases: pairing by them, and repeats of them.

use report::stats::{Cases, Percentile, Units, Verdict, estimate};

use crate::support::{MEAN, P50, SHARE, assert_close, ends, pooled_by_case, quantile, series, uniform};

/// Each case has the given usual time and is run `repeats` times, with 2% of noise. The cases come round in turn.
fn repeated(usual: &[f64], repeats: usize, seed: u64) -> (Vec<f64>, Vec<u32>) {
    let cases = (0..usual.len() as u32).cycle();
    let record = |(noise, case): (f64, u32)| (usual[case as usize] * (1.0 + 0.02 * noise), case);
    uniform(usual.len() * repeats, seed).into_iter().zip(cases).map(record).unzip()
}

fn sizes(count: i32, factor: f64) -> Vec<f64> {
    (0..count).map(|case| factor * 100.0 * 1.5_f64.powi(case)).collect()
}

#[test]
fn records_pair_by_their_case_in_any_order() {
    let (b, cases) = repeated(&sizes(15, 1.0), 1, 1);
    let (mut a, mut reversed) = repeated(&sizes(15, 0.8), 1, 2);
    a.reverse();
    reversed.reverse();
    let found = pooled_by_case([&a, &b], [&reversed, &cases], Units::Records, P50);
    assert_eq!(found.verdict, Verdict::Lower);
}

#[test]
fn surplus_repeats_count() {
    let (b, theirs) = repeated(&[400.0; 12], 1, 1);
    let a = [vec![100.0; 12], vec![200.0; 24]].concat();
    let ours = Vec::from_iter((0..12).cycle().take(36));
    let found = pooled_by_case([&a, &b], [&ours, &theirs], Units::Records, P50);
    assert_eq!((found.figures[0], found.verdict), (200.0, Verdict::Lower));
}

#[test]
fn copies_of_a_case_tell_no_more_than_the_case() {
    let once = uniform(40, 1);
    let (values, cases) = (once.repeat(4), Vec::from_iter((0..40).cycle().take(160)));
    let of_copies = |method| ends(estimate(&series(&values, Some(&cases)), method).unwrap().estimate);
    let (lo, hi) = ends(estimate(&series(&once, None), MEAN).unwrap().estimate);
    assert_close(of_copies(MEAN).0, lo);
    assert_close(of_copies(MEAN).1, hi);
    // Of 40 independent records, the ranks 14 and 27 bound the median.
    let rank = |end: f64| once.iter().filter(|value| **value <= end).count();
    let (lo, hi) = of_copies(P50);
    assert!(rank(lo) <= 14 && rank(hi) >= 27);
    assert!(rank(quantile(&values, Percentile::P50).estimate.lo.unwrap()) > 14);
}

#[test]
fn a_perfect_score_is_worth_as_many_records_as_there_are_cases() {
    let cases = Vec::from_iter((0..20).cycle().take(100));
    let found = estimate(&series(&[1.0; 100], Some(&cases)), SHARE).unwrap().estimate;
    // The Clopper-Pearson interval of 20 in 20, from scipy.
    assert_close(found.lo.unwrap(), 0.831_566_529_016_914_5);
}

#[test]
fn cases_without_some_values_are_those_of_the_rest() {
    let ids = [9, 4, 9, 4_000_000, 4, 4, 7, 9];
    for gone in 0..1_u32 << ids.len() {
        let (places, kept): (Vec<usize>, Vec<usize>) = (0..ids.len()).partition(|place| gone >> place & 1 == 1);
        let kept = Vec::from_iter(kept.into_iter().map(|place| ids[place]));
        let left = Cases::new(ids.to_vec()).without(&places);
        assert!(left.ids().iter().eq(std::collections::BTreeSet::from_iter(&kept)), "{places:?}");
        assert_eq!(left, Cases::new(kept));
    }
}
