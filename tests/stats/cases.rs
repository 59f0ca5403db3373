//! Cases: pairing by them, and repeats of them.

use report::stats::{Cases, Lead, Obstacle, Percentile, Schedule, Verdict, estimate};

use crate::support::{MEAN, P50, SHARE, assert_close, compared, compared_by_case, ends, quantile, series, uniform};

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
    let found = compared_by_case([&a, &b], [&reversed, &cases], Schedule::Mixed, P50);
    let all = Some(Lead { of: 15, a: 15, b: 0 });
    assert_eq!((found.verdict, found.pairs, found.cases), (Verdict::Lower, all, all));
}

#[test]
fn a_winner_of_a_few_cases_must_lead_in_each() {
    let (b, cases) = repeated(&[100.0; 5], 20, 1);
    let (a, _) = repeated(&[50.0, 50.0, 50.0, 50.0, 110.0], 20, 2);
    for method in [P50, MEAN] {
        assert_eq!(compared(&a, &b, Schedule::Rounds, method).verdict, Verdict::Lower);
        let found = compared_by_case([&a, &b], [&cases, &cases], Schedule::Rounds, method);
        assert_eq!((found.verdict, found.obstacle), (Verdict::Inconclusive, Some(Obstacle::CasesDisagree)));
        assert_eq!(found.cases, Some(Lead { of: 5, a: 4, b: 1 }));
        assert!(ends(found.estimate).1 >= 0.0 && ends(found.relative.unwrap()).1 >= 0.0);
    }
}

#[test]
fn the_sizes_of_cases_pass_neither_for_drift_nor_for_noise() {
    for (count, repeats) in [(1, 30), (2, 15), (4, 3), (5, 20), (30, 1), (20, 5)] {
        for in_blocks in [false, true] {
            let side = |factor, seed| {
                let (values, cases) = repeated(&sizes(count, factor), repeats, seed);
                let mut records = Vec::from_iter(values.into_iter().zip(cases));
                records.sort_by_key(|(_, case)| if in_blocks { *case } else { 0 });
                records.into_iter().unzip::<_, _, Vec<_>, Vec<_>>()
            };
            let ((a, cases), (b, _)) = (side(0.9, 1), side(1.0, 2));
            let found = compared_by_case([&a, &b], [&cases, &cases], Schedule::Stretches, P50);
            assert_eq!(found.verdict, Verdict::Lower, "{count} cases x {repeats}, in blocks: {in_blocks}");
        }
    }
}

#[test]
fn drift_still_shows_among_cases() {
    let (b, cases) = repeated(&sizes(20, 1.0), 5, 1);
    let (steady, _) = repeated(&sizes(20, 1.0), 5, 2);
    let a = Vec::from_iter(steady.iter().zip(0..).map(|(time, i)| time * (1.0 + f64::from(i) / 400.0)));
    let found = compared_by_case([&a, &b], [&cases, &cases], Schedule::Stretches, P50);
    assert_eq!((found.verdict, found.obstacle), (Verdict::Inconclusive, Some(Obstacle::Drift)));
}

#[test]
fn running_the_easy_cases_more_often_wins_nothing() {
    // Both sides take the same time on each of 40 cases. One repeats the 20 quick ones, and the other the 20 slow.
    let side = |favours_quick: bool| {
        let repeats = |case: u32| if (case < 20) == favours_quick { 9 } else { 1 };
        let cases = Vec::from_iter((0..9).flat_map(|round| (0..40).filter(move |case| round < repeats(*case))));
        (Vec::from_iter(cases.iter().map(|case| 100.0 + f64::from(*case))), cases)
    };
    let ((a, ours), (b, theirs)) = (side(true), side(false));
    for method in [P50, MEAN] {
        let found = compared_by_case([&a, &b], [&ours, &theirs], Schedule::Mixed, method);
        assert_eq!((found.verdict, found.obstacle), (Verdict::Inconclusive, Some(Obstacle::CasesDisagree)));
    }
}

#[test]
fn surplus_repeats_count() {
    let (b, theirs) = repeated(&[400.0; 12], 1, 1);
    let a = [vec![100.0; 12], vec![200.0; 24]].concat();
    let ours = Vec::from_iter((0..12).cycle().take(36));
    let found = compared_by_case([&a, &b], [&ours, &theirs], Schedule::Mixed, P50);
    assert_eq!((found.a.value, found.verdict, found.pairs), (200.0, Verdict::Lower, None));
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
