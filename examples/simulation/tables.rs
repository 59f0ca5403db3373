//! The experiments of the method page, printed as Markdown.

use report::stats::Percentile;

use super::experiment::Experiment;
use super::world::World;

const SIZES: [usize; 4] = [10, 19, 72, 500];
const SPELL_SIZES: [usize; 6] = [10, 19, 72, 200, 500, 2_000];
const FIRST_RUN_SIZES: [usize; 3] = [19, 72, 500];

/// A way to compare: its name, its percentile, and whether records pair.
type Method = (&'static str, Percentile, bool);
const PAIRED_P50: Method = ("p50, paired", Percentile::P50, true);
const UNPAIRED_P50: Method = ("p50, unpaired", Percentile::P50, false);
const PAIRED_P95: Method = ("p95, paired", Percentile::P95, true);

/// False winners between identically distributed modes.
pub fn identical() {
    let trials = 2_000;
    heading("Identical modes: false winners", trials, "times", &SIZES);
    for method in [PAIRED_P50, UNPAIRED_P50, PAIRED_P95] {
        for (name, world) in [("skewed", World::SKEWED), ("two humps", World::TWO_HUMPED)] {
            winner_row(name, world, method, trials, &SIZES);
        }
    }
}

/// False winners between modes with equal medians and unequal spreads.
pub fn spreads() {
    let trials = 2_000;
    heading("Unequal spreads: false winners", trials, "noise", &SIZES);
    let world = World { spread_ratio: 3.0, ..World::SKEWED };
    for method in [PAIRED_P50, UNPAIRED_P50] {
        winner_row("3 to 1", world, method, trials, &SIZES);
    }
}

/// False winners between identical modes whose times come in spells.
pub fn spells() {
    let trials = 1_000;
    heading("Spells: false winners", trials, "autocorrelation", &SPELL_SIZES);
    for method in [PAIRED_P50, UNPAIRED_P50, PAIRED_P95] {
        for autocorrelation in [0.5, 0.8, 0.95] {
            let world = World { autocorrelation, ..World::SKEWED };
            winner_row(&autocorrelation.to_string(), world, method, trials, &SPELL_SIZES);
        }
    }
}

/// How often a run of the size that a first run asks for finds a true difference of 10%.
pub fn planning() {
    let trials = 500;
    let title = "Planning: the median size asked for, and how often it finds 10%";
    heading(title, trials, "times", &FIRST_RUN_SIZES);
    for (name, world, method) in [
        ("skewed", World::SKEWED, PAIRED_P50),
        ("skewed", World::SKEWED, UNPAIRED_P50),
        ("skewed", World::SKEWED, PAIRED_P95),
        ("two humps", World::TWO_HUMPED, PAIRED_P50),
    ] {
        let experiment = experiment(World { ratio: 1.1, ..world }, method, trials);
        row(method, name, &FIRST_RUN_SIZES, |n| {
            let size = experiment.median_plan(n)?;
            Some(format!("{size}: {:.0}%", 100.0 * experiment.power(size)))
        });
    }
}

fn experiment(world: World, (_, percentile, paired): Method, trials: usize) -> Experiment {
    Experiment { world: World { paired, ..world }, percentile, trials }
}

fn winner_row(name: &str, world: World, method: Method, trials: usize, sizes: &[usize]) {
    row(method, name, sizes, |n| {
        let rate = experiment(world, method, trials).winner_rate(n)?;
        Some(format!("{:.1}%", 100.0 * rate))
    });
}

fn heading(title: &str, trials: usize, varied: &str, sizes: &[usize]) {
    let columns: Vec<String> = sizes.iter().map(|n| format!("n = {n}")).collect();
    println!("\n{title} (simulated, {trials} trials a cell)\n");
    println!("| comparison | {varied} | {} |", columns.join(" | "));
    println!("|---|---|{}", "--:|".repeat(sizes.len()));
}

fn row(method: Method, name: &str, sizes: &[usize], cell: impl Fn(usize) -> Option<String>) {
    let or_too_few = |&n: &usize| cell(n).unwrap_or_else(|| "too few".to_owned());
    let cells: Vec<String> = sizes.iter().map(or_too_few).collect();
    println!("| {} | {name} | {} |", method.0, cells.join(" | "));
}
