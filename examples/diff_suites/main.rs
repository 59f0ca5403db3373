//! Prints the table of `docs/diff.md`: how often `report diff` is wrong about suites of real benchmarks.
//!
//! Usage: `diff_suites FORKS_CSV [SUITES]`.

mod suites;

use std::error::Error;

use suites::{Iterations, Suites};

fn main() -> Result<(), Box<dyn Error>> {
    let mut arguments = std::env::args().skip(1);
    let benchmarks = suites::read(arguments.next().ok_or("usage: diff_suites FORKS_CSV [SUITES]")?.as_ref())?;
    let count = arguments.next().map_or(Ok(200), |count| count.parse())?;
    let share = |suites: u64| format!("{:.1}%", 100.0 * suites as f64 / count as f64);
    println!(
        "| iterations read as | forks a side | unchanged: exit 0 / 1 / 3 | planted | exit 1 for it | exit 1 or 3 for it |"
    );
    println!("|---|--:|--:|--:|--:|--:|");
    for (iterations, name) in [(Iterations::BatchMeans, "JMH's"), (Iterations::SingleTimes, "single times")] {
        for (forks_a_side, factor) in [(1, 2.0), (3, 1.25), (5, 1.25)] {
            let suites = Suites { benchmarks: &benchmarks, iterations, forks_a_side, count };
            let (unchanged, [failed, held]) =
                (suites.unchanged().map(share).join(" / "), suites.planted(factor).map(share));
            println!("| {name} | {forks_a_side} | {unchanged} | +{}% | {failed} | {held} |", (factor - 1.0) * 100.0);
        }
    }
    Ok(())
}
