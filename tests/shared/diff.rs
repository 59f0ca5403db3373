//! `report diff` on real benchmarks.

#[path = "../../examples/diff_suites/suites.rs"]
mod suites;

use serde_json::Value;

use crate::shared;
use crate::support::{Folder, assert_close};

#[test]
fn unchanged_suites_pass_and_a_planted_regression_is_caught() {
    let benchmarks = suites::read(shared("identical/jvm-forks.csv").as_ref()).unwrap();
    let tally = suites::tally(&benchmarks, 5, 60);
    assert!(tally.false_alarms <= 3, "{} of 60 unchanged suites failed", tally.false_alarms);
    assert!(tally.caught >= 45, "{} of 60 regressions were caught", tally.caught);
}

#[test]
fn hardware_crc_takes_79_per_cent_less_time_on_a_kilobyte() {
    let [old, new] = ["old", "new"].map(|side| shared(&format!("wild/go-bench/crc-{side}.txt")));
    let found = Folder::new().run(&["diff", &old, &new, "--format", "json"]).json();
    let is_meant = |row: &&Value| {
        let name = format!("{} {}", row["mode"], row["labels"]).replace("\":\"", "=");
        ["poly=IEEE", "size=1kB", "align=0"].iter().all(|part| name.contains(part))
    };
    let [row] = Vec::from_iter(found["rows"].as_array().unwrap().iter().filter(is_meant))[..] else {
        panic!("{found}")
    };
    assert_eq!(row["verdict"], "faster");
    assert_close(&row["relative"]["value"], 94.8 / 449.0 - 1.0, 1e-6);
}
