//! A quick form of `examples/identical`: real programs against themselves, in fewer trials.

#[path = "../../examples/identical/layout.rs"]
#[expect(dead_code, reason = "the example also measures layouts that have no target")]
mod layout;
#[path = "../../examples/identical/timings.rs"]
mod timings;
#[path = "../../examples/identical/trial.rs"]
mod trial;

use layout::{Layout, Tally};

const TRIALS: usize = 200;

fn timings() -> [timings::Timings; 3] {
    timings::read(crate::shared("identical").as_ref()).unwrap()
}

#[test]
fn a_program_seldom_beats_itself() {
    let all = timings();
    for layout in [Layout::Blocks(1), Layout::Shuffled, Layout::TwoForks, Layout::Forks(3), Layout::Forks(5)] {
        let mut total = Tally::default();
        for n in [5, 10, 30, 100, 300] {
            for timings in &all {
                let tally = layout.false_winners(timings, n, TRIALS).unwrap();
                let name = timings.name;
                assert!(100 * tally.hits <= 8 * tally.of, "{name}, {layout:?} of {n}: {} of {}", tally.hits, tally.of);
                total = Tally { hits: total.hits + tally.hits, of: total.of + tally.of };
            }
        }
        assert!(total.share() <= 0.05, "{layout:?}: {} of {}", total.hits, total.of);
    }
}

#[test]
fn a_planted_difference_is_still_found() {
    let [jvm, ..] = timings();
    for (layout, least) in
        [(Layout::Blocks(1), 0.80), (Layout::TwoForks, 0.65), (Layout::Forks(5), 0.90), (Layout::Shuffled, 0.95)]
    {
        let found = layout.found(&jvm, 30, 2 * TRIALS).unwrap();
        assert!(found.share() >= least, "{layout:?}: {} of {}", found.hits, found.of);
    }
}
