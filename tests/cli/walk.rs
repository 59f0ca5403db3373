//! The walk in the manual, step by step.

use std::path::Path;
use std::process::Command;

use crate::support::*;

#[test]
fn the_walk_ends_with_a_post_that_holds_the_figures_of_its_records() {
    let (folder, walk) = (Folder::new(), std::fs::read_to_string(project("docs/walk.md")).unwrap());
    let programs = Path::new(env!("CARGO_BIN_EXE_report")).parent().unwrap();
    let path = format!("{}:{}", programs.display(), std::env::var("PATH").unwrap());
    for block in walk.split("```").skip(1).step_by(2) {
        let (fence, body) = block.split_once('\n').unwrap();
        match fence.split('"').nth(1) {
            Some(file) => _ = folder.write(file, body),
            None => {
                let mut shell = Command::new("sh");
                Ran::of(shell.args(["-ec", body]).current_dir(folder.path(".")).env("PATH", &path)).exits(0);
            }
        }
    }
    let records = folder.read("results/first.jsonl");
    let records = Vec::from_iter(records.lines().map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap()));
    let median = |mode: &str| {
        let counted = records.iter().filter(|record| record["mode"] == mode && record["warmup"] == false);
        let mut times = Vec::from_iter(counted.map(|record| record["elapsed_ms"].as_f64().unwrap()));
        times.sort_by(f64::total_cmp);
        assert_eq!(times.len(), 30);
        times[14]
    };
    let ratio = format!("-->{:.1}x<!--", median("small") / median("quick"));
    assert_has(&folder.read("post.md"), &[&ratio, "| quick |", "](post-charts/"]);
    assert_has(&folder.read("site/index.html"), &["gzip -1 against gzip -9"]);
}
