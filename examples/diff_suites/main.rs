//! Prints the table of `docs/diff.md`: how often `report diff` is wrong about suites of real benchmarks.
//!
//! Usage: `diff_suites FORKS_CSV [SUITES]`.

mod suites;

use std::error::Error;

fn main() -> Result<(), Box<dyn Error>> {
    let mut arguments = std::env::args().skip(1);
    let benchmarks = suites::read(arguments.next().ok_or("usage: diff_suites FORKS_CSV [SUITES]")?.as_ref())?;
    let count = arguments.next().map_or(Ok(400), |count| count.parse())?;
    let share = |suites: usize| format!("{suites} of {count} ({:.1}%)", 100.0 * suites as f64 / count as f64);
    println!("| forks a side | unchanged suites that fail | planted 25% caught |\n|--:|--:|--:|");
    for forks_a_side in [5, 1] {
        let tally = suites::tally(&benchmarks, forks_a_side, count);
        println!("| {forks_a_side} | {} | {} |", share(tally.false_alarms), share(tally.caught));
    }
    Ok(())
}
