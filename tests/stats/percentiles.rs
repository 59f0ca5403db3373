//! Names and point values of percentiles.

use report::stats::{Aggregate, Estimate, Level, Method, Percentile, Ranks, Rule, estimate, point};

use crate::support::{INF, P50, assert_close, estimated, mapped, quantile, series, shuffled_ranks};

fn values(times: &[f64], rule: Rule) -> [f64; 2] {
    [Percentile::P50, Percentile::P95].map(|it| point(times, Aggregate::Percentile(it), rule).unwrap())
}

#[test]
fn a_name_reads_back_as_written() {
    for name in ["p50", "p10", "p5", "p99.9", "p0.05", "p99.999999"] {
        assert_eq!(name.parse::<Percentile>().unwrap().to_string(), name);
    }
    assert_eq!("p95.00".parse(), Ok(Percentile::P95));
}

#[test]
fn a_bad_name_is_refused_and_quoted() {
    let names = "p 50 p0 p100 p-5 p+5 p5. p.5 p1e1 p5.5.5 p99.9999999 p99999999999 p５";
    for name in names.split(' ') {
        let error = name.parse::<Percentile>().unwrap_err();
        assert!(error.contains(&format!("`{name}`")), "{error}");
    }
}

#[test]
fn the_rank_is_exact_where_floats_land_high() {
    assert_eq!((0.07_f64 * 100.0).ceil(), 8.0);
    assert_eq!("p7".parse::<Percentile>().unwrap().rank(100), 7);
}

#[test]
fn nearest_rank_picks_a_record_and_linear_interpolates() {
    let tens: Vec<f64> = (1..=10).map(|i| f64::from(10 * i)).collect();
    assert_eq!(values(&tens, Rule::NearestRank), [50.0, 100.0]);
    let [p50, p95] = values(&tens, Rule::Linear);
    assert_close(p50, 55.0);
    assert_close(p95, 95.5);
}

#[test]
fn the_rule_leaves_the_interval_alone() {
    let linear = estimated(&shuffled_ranks(100, 1), Method { rule: Rule::Linear, ..P50 });
    let Estimate { value, lo, hi } = linear.estimate;
    assert_eq!((value, lo, hi), (50.5, Some(40.0), Some(61.0)));
}

#[test]
fn a_percentile_that_lands_on_a_failure_is_infinite() {
    for rule in [Rule::NearestRank, Rule::Linear] {
        assert_eq!(values(&[100.0, 200.0, INF, INF, INF], rule), [INF, INF]);
        assert_eq!(values(&[100.0, 200.0, INF], rule), [200.0, INF]);
    }
}

#[test]
fn equal_times_have_an_interval_of_no_width() {
    let Estimate { value, lo, hi } = quantile(&[100.0; 350], Percentile::P95).estimate;
    assert_eq!((value, lo, hi), (100.0, Some(100.0), Some(100.0)));
}

#[test]
fn one_time_has_open_ends_and_none_has_no_percentile() {
    let Estimate { value, lo, hi } = quantile(&[6067.0], Percentile::P50).estimate;
    assert_eq!((value, lo, hi), (6067.0, None, None));
    assert_eq!(estimate(&series(&[], None), P50), None);
}

#[test]
fn values_of_either_sign_are_ranked_as_numbers() {
    assert_eq!(values(&[-1.0, 3.0, -INF, -2.0, -0.5], Rule::NearestRank), [-1.0, 3.0]);
    assert_eq!(values(&[-INF, 1.0], Rule::Linear), [-INF, -INF]);
    assert_eq!(values(&[2.0, -0.0, 1.0], Rule::NearestRank), [1.0, 2.0]);
}

#[test]
fn a_large_sample_gives_the_value_at_each_rank() {
    // Each value is its rank, with or without ties. Only the ranks near a percentile are put in order.
    let ranks = shuffled_ranks(40_000, 1);
    let tied: Vec<f64> = ranks.iter().map(|rank| (rank / 1000.0).ceil()).collect();
    for (name, rank) in [("p0.05", 20.0_f64), ("p50", 20_000.0), ("p95", 38_000.0), ("p99.9", 39_960.0)] {
        let percentile: Percentile = name.parse().unwrap();
        let Estimate { value, lo, hi } = quantile(&ranks, percentile).estimate;
        let ends = Ranks::new(percentile, ranks.len(), Level::STANDARD);
        assert_eq!((value, lo, hi), (rank, ends.lo.map(|lo| lo as f64), ends.hi.map(|hi| hi as f64)), "{name}");
        assert_eq!(quantile(&tied, percentile).estimate.value, (rank / 1000.0).ceil(), "{name}");
    }
}

#[test]
fn the_order_of_many_values_does_not_move_a_percentile() {
    let shapes: [fn(f64) -> f64; 4] =
        [|it| it, |it| -it, |it| (it % 7.0) * 1e3, |it| if it > 900.0 { INF } else { 0.0 }];
    for (shape, seed) in shapes.into_iter().zip(1..) {
        for values in [mapped(&shuffled_ranks(3001, seed), shape), Vec::from_iter((1..3002).map(f64::from).map(shape))]
        {
            let mut sorted = values.clone();
            sorted.sort_by(f64::total_cmp);
            for (name, rank) in [("p0.01", 1), ("p5", 151), ("p30", 901), ("p50", 1501), ("p99.99", 3001)] {
                let aggregate = Aggregate::Percentile(name.parse().unwrap());
                assert_eq!(point(&values, aggregate, Rule::NearestRank), Some(sorted[rank - 1]), "{name}");
            }
        }
    }
}
