//! Compares real programs with themselves, and counts how often a winner is named.
//!
//! `cargo run --release --example identical -- ../shared/identical` prints the table of `docs/method.md`. A further
//! argument keeps the rows whose first column holds it.

mod layout;
mod timings;
mod trial;

use std::error::Error;
use std::path::PathBuf;

use layout::Layout;

const SIZES: [usize; 5] = [5, 10, 30, 100, 300];
/// The size at which a planted difference is looked for.
const USUAL_SIZE: usize = 30;
const MOST_TRIALS: usize = 1_000;

const LAYOUTS: [(&str, Layout); 10] = [
    ("shuffled rounds", Layout::Shuffled),
    ("rounds in a fixed order", Layout::Alternating),
    ("5 blocks a side, in turns", Layout::Blocks(5)),
    ("one stretch after the other", Layout::Blocks(1)),
    ("fork against fork", Layout::TwoForks),
    ("3 forks a side", Layout::Forks(3)),
    ("5 forks a side", Layout::Forks(5)),
    ("3 runs of one, then 3 of the other", Layout::RunsInARow(3)),
    ("10 runs of one, then 10 of the other", Layout::RunsInARow(10)),
    ("two forks passed off as one sitting", Layout::TwoForksInOneFile),
];

fn main() -> Result<(), Box<dyn Error>> {
    let folder = PathBuf::from(std::env::args_os().nth(1).ok_or("name the folder that holds the timings")?);
    let all = timings::read(&folder)?;
    let sizes = SIZES.map(|n| format!("n = {n}")).join(" | ");
    println!("| measured in | timings | {sizes} | 25% found at n = {USUAL_SIZE} |");
    println!("|---|---|{}", "--:|".repeat(SIZES.len() + 1));
    let wanted = std::env::args().nth(2).unwrap_or_default();
    for (name, layout) in LAYOUTS.into_iter().filter(|(name, _)| name.contains(&wanted)) {
        for timings in &all {
            let found = layout.found(timings, USUAL_SIZE, MOST_TRIALS)?;
            if found.of == 0 {
                continue;
            }
            print!("| {name} | `{}` |", timings.name);
            for n in SIZES {
                match layout.false_winners(timings, n, MOST_TRIALS)? {
                    none if none.of == 0 => print!(" |"),
                    some => print!(" {:.1}% |", 100.0 * some.share()),
                }
            }
            println!(" {:.0}% |", 100.0 * found.share());
        }
    }
    Ok(())
}
