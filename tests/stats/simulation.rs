//! A quick form of `examples/simulation`, with fewer trials and limits widened to match.

#[path = "../../examples/simulation/experiment.rs"]
mod experiment;
#[path = "../../examples/simulation/world.rs"]
mod world;

use experiment::Experiment;
use report::stats::Percentile;
use world::World;

const SHAPES: [World; 2] = [World::SKEWED, World::TWO_HUMPED];
const SIZES: [usize; 4] = [10, 19, 72, 500];

fn median(world: World, paired: bool, trials: usize) -> Experiment {
    Experiment { world: World { paired, ..world }, percentile: Percentile::P50, trials }
}

/// Allows two standard errors above 5%.
#[track_caller]
fn assert_at_most_5_per_cent(rate: f64, trials: usize) {
    let limit = 0.05 + 2.0 * (0.05 * 0.95 / trials as f64).sqrt();
    assert!(rate <= limit, "a false winner in {rate} of {trials} trials");
}

#[test]
fn identical_paired_modes_seldom_get_a_winner() {
    // Resampling is slow without optimisation, so all shapes and sizes are judged together.
    let trials = 25;
    let rates = SHAPES.map(|world| SIZES.map(|n| median(world, true, trials).winner_rate(n)));
    let rates: Vec<f64> = rates.as_flattened().iter().map(|rate| rate.unwrap()).collect();
    let mean = rates.iter().sum::<f64>() / rates.len() as f64;
    assert_at_most_5_per_cent(mean, trials * rates.len());
}

#[test]
fn identical_modes_seldom_get_a_winner_from_combined_arms() {
    let trials = 400;
    for world in SHAPES {
        for n in SIZES {
            assert_at_most_5_per_cent(median(world, false, trials).winner_rate(n).unwrap(), trials);
        }
        let p95 = Experiment { percentile: Percentile::P95, ..median(world, true, trials) };
        assert_eq!(p95.winner_rate(19), None);
        assert_at_most_5_per_cent(p95.winner_rate(72).unwrap(), trials);
    }
}

#[test]
fn spells_seldom_make_a_winner_in_a_long_run() {
    let world = World { autocorrelation: 0.9, ..World::SKEWED };
    assert_at_most_5_per_cent(median(world, false, 300).winner_rate(2_000).unwrap(), 300);
}

#[test]
fn the_size_asked_for_finds_a_true_difference() {
    let world = World { ratio: 1.1, ..World::SKEWED };
    for (paired, trials) in [(true, 50), (false, 400)] {
        let experiment = median(world, paired, trials);
        let power = experiment.power(experiment.median_plan(72).unwrap());
        assert!((0.70..=0.95).contains(&power), "paired {paired}: {power}");
    }
}
