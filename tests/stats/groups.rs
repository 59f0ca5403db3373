//! Whether a grouping matters. The p-values are scipy's.

use report::stats::{mixes_differ, sets_apart};

#[test]
fn groups_are_set_apart_beyond_one_chance_in_a_thousand() {
    let disjoint = |size: u32| [0..size, size..2 * size].map(|range| Vec::from_iter(range.map(f64::from)));
    assert!(!sets_apart(&disjoint(7)), "p = 0.0017");
    assert!(sets_apart(&disjoint(8)), "p = 0.00078");
}

#[test]
fn ties_are_corrected_for() {
    assert!(!sets_apart(&[vec![1.0; 5], vec![2.0; 5]]), "p = 0.0027");
    assert!(sets_apart(&[vec![1.0; 6], vec![], vec![2.0; 6]]), "p = 0.00091");
    assert!(!sets_apart(&[vec![1.0; 50], vec![1.0; 50]]));
    assert!(!sets_apart(&[vec![1.0, 2.0]]));
}

#[test]
fn mixes_must_differ_by_much_and_by_more_than_chance() {
    assert!(mixes_differ(&[14, 6], &[5, 15]), "p = 0.0044");
    assert!(!mixes_differ(&[13, 7], &[6, 14]), "p = 0.027");
    assert!(!mixes_differ(&[54_000, 46_000], &[46_000, 54_000]), "only 8% would have to move");
    assert!(!mixes_differ(&[10, 30], &[100, 300]));
    assert!(!mixes_differ(&[0, 0], &[5, 15]));
}
