//! The figures of a suite, on the stored sample. Its write-up's numbers were worked out in Python.

use serde_json::json;

use crate::support::*;

fn check(options: &[&str]) -> Ran {
    Folder::new().run(&[&["check", &project("tests/stored/suites")], options].concat())
}

#[test]
fn its_markers_hold() {
    assert_has(&check(&["--writeup", &project("tests/stored/suites/post.md")]).exits(0).stdout, &["9 of 9"]);
}

#[test]
fn a_ratio_is_tested_by_its_interval() {
    for (claim, status) in [
        ("ratio(stout, swift) > 2", 0),
        ("ratio(stout, swift) > 3", 3),
        ("ratio(stout, swift) < 1", 1),
        ("ratio(stout, swift, case=file3) < 1", 0),
        ("ratio(stout, swift, measure=output_bytes) < 1", 0),
        ("geomean(swift) < geomean(stout)", 2),
    ] {
        check(&["--claim", claim]).exits(status);
    }
}

#[test]
fn the_summary_and_the_page_give_the_ratio_with_its_tally_and_the_loss() {
    let folder = Folder::new();
    let summary = folder.build(&project("tests/stored/suites"));
    let found = &comparison(&summary, "swift", "stout")["like_for_like"];
    assert_eq!(
        [&found["cells"], &found["won"], &found["verdict"]],
        [&json!(12), &json!({"a": 11, "b": 1}), &json!("faster")]
    );
    assert_has(&folder.read("out/report.md"), &["swift leads in 11 of the 12 cases, and trails at case=file3"]);
}

#[test]
fn a_rounded_copy_is_no_second_run_but_another_coarse_run_is() {
    let times =
        |seed: usize| (0..40).map(move |n| (["a", "b"][n % 2], 100.0 + ((n + seed) * (n + 3) % 37) as f64 * 0.731));
    let table = |seed, decimals| {
        times(seed).fold("mode,elapsed_ms\n".to_owned(), |text, (mode, ms)| format!("{text}{mode},{ms:.decimals$}\n"))
    };
    for (seed, runs) in [(0, 1), (1, 2)] {
        let summary = Folder::new().write("in/log.csv", table(0, 3)).write("in/sheet.csv", table(seed, 0)).build("in");
        assert_eq!(summary["runs"].as_array().unwrap().len(), runs);
    }
}

#[test]
fn a_codec_that_crashes_on_the_largest_file_is_not_the_smaller() {
    for of_crash in ["", "0"] {
        let row = |it: u32| {
            let (file, bytes) = (it % 5, 300 * 10_u32.pow(it % 5));
            let time = format!("{}.{it}", 50 << file);
            let new = if file == 4 { format!("{of_crash},crashed") } else { format!("{},", bytes / 5 * 6) };
            format!("gz,f{file},{time},{bytes},\nnew,f{file},{time},{new}\n")
        };
        let folder = Folder::new();
        folder.write(
            "study/r.csv",
            format!("codec,file,time_ms,packed_bytes,error\n{}", String::from_iter((0..50).map(row))),
        );
        let check = |claim: &str| folder.run(&["check", "study", "--claim", claim]);
        assert_has(
            &check("mean(new, measure=packed_bytes) < mean(gz, measure=packed_bytes)").stdout,
            &["inconclusive:"],
        );
        assert_has(&check("suite_total(new, measure=packed_bytes) = 399,960 B").exits(1).stdout, &["no full answer"]);
        check("suite_total(gz, measure=packed_bytes) = 3,333,300 B").exits(0);
    }
}
