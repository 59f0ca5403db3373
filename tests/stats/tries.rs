//! pass@k and pass^k of one case, against a count of all the draws.

use report::stats::{pass_all, pass_any};

#[test]
fn the_estimates_are_the_share_of_all_draws_of_k_tries() {
    for (tries, right, k) in (1..=7).flat_map(|n| (0..=n).flat_map(move |c| (1..=n).map(move |k| (n, c, k)))) {
        let draws = Vec::from_iter((0_u32..1 << tries).filter(|draw| draw.count_ones() as usize == k));
        let rights = (1_u32 << right) - 1;
        let share =
            |test: &dyn Fn(u32) -> bool| draws.iter().filter(|it| test(**it)).count() as f64 / draws.len() as f64;
        assert!((pass_any(right, tries, k).unwrap() - share(&|draw| draw & rights != 0)).abs() < 1e-12);
        assert!((pass_all(right, tries, k).unwrap() - share(&|draw| draw & rights == draw)).abs() < 1e-12);
    }
    assert_eq!((pass_any(2, 3, 4), pass_all(2, 3, 4)), (None, None));
}
