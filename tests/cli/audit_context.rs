//! `report audit` on sweeps: the article chooses the records, and our own reports pass.

use rand::{RngExt, SeedableRng};
use serde_json::json;

use crate::audit::{audit, having};
use crate::shop::percentile;
use crate::support::*;

const MODES: [&str; 3] = ["heron", "ibis", "stork"];

/// Twenty invented times, in order of size.
fn times(mode: usize, region: &str, size: u32) -> Vec<f64> {
    let usual = (1.0 + mode as f64 * 0.37) * f64::from(size) * if region == "north" { 1.0 } else { 1.61 };
    (0..20).map(|step| (usual * (1.0 + f64::from(step * step) / 700.0) * 100.0).round() / 100.0).collect()
}

fn sweep() -> Folder {
    let mut lines = "mode,region,size,latency_ms\n".to_owned();
    for (mode, name) in MODES.iter().enumerate() {
        for (region, size) in [("north", 100), ("north", 400), ("south", 100), ("south", 400)] {
            lines.extend(times(mode, region, size).iter().map(|time| format!("{name},{region},{size},{time}\n")));
        }
    }
    let folder = Folder::new();
    folder.write("in/run.csv", lines);
    folder
}

/// One statistic of the north, with a row for each size.
fn table(statistic: impl Fn(&[f64]) -> f64) -> String {
    let cells =
        |size| String::from_iter((0..3).map(|mode| format!(" {:.2} |", statistic(&times(mode, "north", size)))));
    format!("| size | heron | ibis | stork |\n|-|-|-|-|\n| 100 |{}\n| 400 |{}\n", cells(100), cells(400))
}

fn medians() -> String {
    table(|times| percentile(times, 50))
}

#[test]
fn a_heading_a_caption_or_an_earlier_sentence_chooses_the_group() {
    let first = format!("{:.2}", percentile(&times(0, "north", 100), 50));
    for above in
        ["## North\n\nMedian time (ms):", "Median time in the north (ms):", "We ran in the north.\n\n## Median (ms)"]
    {
        let article = format!("# Birds\n\n{above}\n\n{}", medians());
        let outcome = audit(&sweep(), &article);
        assert_eq!(having(&outcome, "reproduced").len(), 6, "{outcome:#}");
        find(&outcome["numbers"], json!({"text": first, "figure": "p50(heron, region=north, size=100)"}));
        assert_eq!(having(&audit(&sweep(), &article.replace(&first, "128.31")), "wrong"), ["128.31"]);
    }
}

#[test]
fn a_large_value_may_be_written_with_a_prefix() {
    let (folder, records) = (sweep(), sweep().read("in/run.csv"));
    folder.write("in/run.csv", records.replace(",100,", ",1000000,").replace(",400,", ",4096,"));
    let rows = MODES
        .iter()
        .enumerate()
        .map(|(mode, name)| format!("| {name} | {:.2} |\n", percentile(&times(mode, "north", 400), 50)));
    let article = format!("## 4 KiB in the north\n\n| | median (ms) |\n|-|-|\n{}", String::from_iter(rows));
    find(&audit(&folder, &article)["numbers"], json!({"figure": "p50(stork, region=north, size=4096)"}));
}

#[test]
fn a_group_that_the_article_never_names_is_not_searched() {
    let outcome = audit(&sweep(), &format!("Median time (ms):\n\n{}", medians()));
    assert_eq!((having(&outcome, "unmatched").len(), &outcome["status"]), (6, &3.into()), "{outcome:#}");
}

#[test]
fn a_table_of_which_nothing_matches_is_out_of_date_beside_one_that_reproduces() {
    let (folder, old) = (sweep(), table(|times| 1.3 * percentile(times, 95)));
    let article = format!("# North\n\nMedian (ms):\n\n{}\np95 (ms):\n\n{old}", medians());
    let said = folder.write("post.md", article).run(&["audit", "post.md", "in"]).exits(3).stdout;
    let today = format!("{:.2} ms for the p95 time of stork", percentile(&times(2, "north", 400), 95));
    assert_has(&said, &["6 reproduced", "Out of date, or of another run", &today]);
    assert!(!said.contains("p50(heron"), "{said}");
    assert_has(&folder.run(&["audit", "post.md", "in", "--all"]).stdout, &["p50(heron, region=north, size=100)"]);
}

#[test]
fn the_customs_of_scripts_reproduce_with_a_note() {
    let deviation = |times: &[f64]| {
        let mean = times.iter().sum::<f64>() / 20.0;
        (times.iter().map(|time| (time - mean).powi(2)).sum::<f64>() / 20.0).sqrt()
    };
    for (caption, table, note) in
        [("p90", table(|times| times[18]), "one rank higher"), ("Std dev", table(deviation), "one fewer")]
    {
        let outcome = audit(&sweep(), &format!("{caption} in the north (ms):\n\n{table}"));
        assert_eq!(having(&outcome, "reproduced").len(), 6, "{outcome:#}");
        assert_has(&outcome["numbers"][0]["notes"].to_string(), &[note]);
    }
}

#[test]
fn a_percentile_of_several_runs_in_one_heap_reproduces() {
    let (folder, mut rows) = (Folder::new(), String::new());
    for (run, size) in [("monday", 100), ("tuesday", 130)] {
        let lines = |mode: usize| {
            String::from_iter(times(mode, "north", size).iter().map(|it| format!("{},{it}\n", MODES[mode])))
        };
        folder.write(&format!("in/{run}.csv"), format!("mode,latency_ms\n{}", [0, 1, 2].map(lines).concat()));
    }
    for (mode, name) in MODES.iter().enumerate() {
        let mut all = [times(mode, "north", 100), times(mode, "north", 130)].concat();
        all.sort_by(f64::total_cmp);
        rows += &format!("| {name} | {:.2} |\n", percentile(&all, 90));
    }
    assert_eq!(having(&audit(&folder, &format!("| | p90 (ms) |\n|-|-|\n{rows}")), "reproduced").len(), 3);
}

/// Two or three modes, some of them alike, under up to three labels, with some failures.
fn random_study(seed: u64) -> String {
    let mut random = rand_xoshiro::Xoshiro256PlusPlus::seed_from_u64(seed);
    let speeds =
        Vec::from_iter((0..random.random_range(2..4)).map(|_| [1.0, 1.03, 1.5, 3.0][random.random_range(0..4)]));
    let (rounds, failures) = ([6, 15, 30][random.random_range(0..3)], [0.0, 0.03, 0.06][random.random_range(0..3)]);
    let mut lines = "mode,region,size,threads,elapsed_ms,success\n".to_owned();
    for group in (0..rounds).flat_map(|_| 0..1_usize << (seed % 4)) {
        let labels = format!("{},{},{}", ["north", "south"][group % 2], [100, 400][group / 2 % 2], [1, 8][group / 4]);
        for (mode, speed) in MODES.iter().zip(&speeds) {
            let time = 50.0 * speed * (1.0 + 0.7 * group as f64) * random.random_range::<f64, _>(0.8..1.3);
            lines += &format!("{mode},{labels},{time:.3},{}\n", !random.random_bool(failures));
        }
    }
    lines
}

#[test]
fn our_own_report_of_a_random_study_has_nothing_wrong_or_unsupported() {
    for seed in 0..8 {
        let folder = Folder::new();
        folder.write("in/run.csv", random_study(seed)).run(&["build", "in", "--output", "out"]).exits(0);
        let outcome = audit(&folder, &folder.read("out/report.md"));
        assert!(outcome["status"] == 0 && having(&outcome, "reproduced").len() >= 4, "seed {seed}: {outcome:#}");
    }
}

#[test]
fn a_table_is_read_as_authors_write_it() {
    let north = |table: String| format!("# Birds\n\nMedian time in the north (s=2), in ms:\n\n{table}");
    let pasted = |table: String| format!("```\n{}```\n", table.replace("|-|-|-|-|\n", "").replace('|', "  "));
    let cells =
        |size| String::from_iter((0..3).map(|mode| format!(" {:.3e} |", percentile(&times(mode, "north", size), 50))));
    let scientific =
        format!("| size | heron | ibis | stork |\n|-|-|-|-|\n| 100 |{}\n| 400 |{}\n", cells(100), cells(400));
    for table in [medians(), pasted(medians()), scientific] {
        let outcome = audit(&sweep(), &north(table));
        assert_eq!(having(&outcome, "reproduced").len(), 6, "{outcome:#}");
    }
    let folder = sweep();
    folder.write("in/run.csv", folder.read("in/run.csv").replace("size", "num_items"));
    assert_eq!(having(&audit(&folder, &north(medians().replace("size", "Items"))), "reproduced").len(), 6);
}

#[test]
fn a_large_number_may_end_in_zeros_among_exact_ones() {
    let folder = Folder::new();
    let rows = [("heron", 123.4), ("ibis", 456.7), ("stork", 46_490_005.0)]
        .map(|(mode, time)| format!("{mode},{time}\n").repeat(5));
    folder.write("in/run.csv", format!("mode,latency_ms\n{}", rows.concat()));
    let article =
        |large| format!("| mode | median (ms) |\n|-|-|\n| heron | 123.4 |\n| ibis | 456.7 |\n| stork | {large} |\n");
    assert_eq!(having(&audit(&folder, &article("46,500,000")), "reproduced").len(), 3);
    assert_eq!(having(&audit(&folder, &article("53,500,000")), "wrong"), ["53,500,000"]);
}

#[test]
fn a_speedup_is_of_the_first_row_though_the_cells_hold_a_deviation_too() {
    let mut table = "| mode | size | median ± sd (ms) | slowdown |\n|-|-|-|-|\n".to_owned();
    let first = percentile(&times(0, "north", 100), 50);
    for (mode, size) in [(0, 100), (1, 100), (1, 400), (2, 400)] {
        let times = times(mode, "north", size);
        let (median, mean) = (percentile(&times, 50), times.iter().sum::<f64>() / 20.0);
        let deviation = (times.iter().map(|time| (time - mean).powi(2)).sum::<f64>() / 19.0).sqrt();
        table += &format!("| {} | {size} | {median:.2} ± {deviation:.2} | {:.2}x |\n", MODES[mode], median / first);
    }
    let outcome = audit(&sweep(), &format!("# Birds in the north\n\n{table}"));
    assert_eq!(having(&outcome, "reproduced").len(), 12, "{outcome:#}");
}

#[test]
fn a_number_of_one_run_is_not_wrong_in_a_table_that_names_none() {
    let folder = Folder::new();
    for (run, last) in [("first", 319.4), ("second", 408.6)] {
        let rows = [("heron", 123.4), ("ibis", 256.7), ("crane", 287.1), ("stork", last)]
            .map(|(mode, time)| format!("{mode},{time}\n").repeat(5));
        folder.write(&format!("in/{run}.csv"), format!("mode,latency_ms\n{}", rows.concat()));
    }
    let article = |last| {
        format!(
            "| mode | median (ms) |\n|-|-|\n| heron | 123.4 |\n| ibis | 256.7 |\n| crane | 287.1 |\n| stork | {last} |\n"
        )
    };
    assert!(having(&audit(&folder, &article("319.4")), "wrong").is_empty());
    assert_eq!(having(&audit(&folder, &article("512.3")), "wrong"), ["512.3"]);
}

#[test]
fn a_long_table_may_have_its_baseline_last_and_its_records_no_time() {
    let (folder, gas) = (Folder::new(), |place: u32| 9173 - 313 * place);
    let rows = (0..20).map(|place| format!("chain{},{}\n", char::from(b'a' + place as u8), gas(place)).repeat(3));
    folder.write("in/run.csv", format!("mode,gas_used\n{}", String::from_iter(rows)));
    let row = |place| {
        format!(
            "| chain{} | {} | {:.2} |\n",
            char::from(b'a' + place as u8),
            gas(place),
            f64::from(gas(place)) / f64::from(gas(19))
        )
    };
    let outcome =
        audit(&folder, &format!("| mode | mean gas | relative |\n|-|-|-|\n{}", String::from_iter((0..20).map(row))));
    assert_eq!(having(&outcome, "reproduced").len(), 40, "{outcome:#}");
}

#[test]
fn a_per_cent_in_the_name_of_a_row_is_no_unit() {
    let (folder, mut article) = (Folder::new(), "| mode | Mean cost |\n|-|-|\n".to_owned());
    let rows = (0..12).map(|at| format!("init={}%,60.{at},{}\n", 5 + 10 * (at % 4), 5000 + 37 * at));
    folder.write("in/run.csv", format!("mode,elapsed_ms,cost\n{}", String::from_iter(rows)));
    article.extend((0..4).map(|at| format!("| init={}% | {} |\n", 5 + 10 * at, 5000 + 37 * (at + 4))));
    assert_eq!(having(&audit(&folder, &article), "reproduced"), ["5148", "5185", "5222", "5259"]);
}

#[test]
fn a_count_is_not_charged_in_a_row_whose_figures_are_unexplained() {
    let article =
        "| mode | Zeta | Records |\n|-|-|-|\n| heron | 3.14 | 80 |\n| ibis | 2.72 | 80 |\n| stork | 1.41 | 70 |\n";
    assert_eq!(having(&audit(&sweep(), article), "wrong"), [""; 0]);
    let alone = "| mode | Records |\n|-|-|\n| heron | 80 |\n| ibis | 80 |\n| stork | 70 |\n";
    assert_eq!(having(&audit(&sweep(), alone), "wrong"), ["70"]);
}

#[test]
fn the_spread_of_a_ratio_follows_from_those_of_its_means() {
    // Each mode's three times are its mean and that plus and minus its deviation.
    let modes = [("oak", 412.5, 16.5), ("elm", 1031.25, 30.9375), ("ash", 2062.5, 154.6875)];
    let rows = modes.map(|(mode, mean, sd)| format!("{mode},{}\n{mode},{mean}\n{mode},{}\n", mean - sd, mean + sd));
    let folder = Folder::new();
    folder.write("in/run.csv", format!("mode,elapsed_ms\n{}", rows.concat()));
    // 4% and 3% give 5% of 2.5, and 4% and 7.5% give 8.5% of 5, where the article has more.
    let article = "| Command | Mean [ms] | Relative |\n|-|-|-|\n| oak | 412.5 ± 16.5 | 1.00 |\n\
                   | elm | 1031.3 ± 30.9 | 2.500 ± 0.125 |\n| ash | 2062.5 ± 154.7 | 5.000 ± 0.510 |\n";
    let outcome = audit(&folder, article);
    assert!(having(&outcome, "reproduced").contains(&"0.125"), "{outcome:#}");
    assert_eq!(having(&outcome, "unmatched"), ["0.510"]);
}

/// The medians of `heron` and `heron_cached` are 110.25 and 310.25.
fn two_herons() -> Folder {
    let row = |it: u32| {
        format!("heron,8,{}.25\nheron_cached,8,{}.25\nheron,1,9{it}0.5\nheron_cached,1,8{it}0.5\n", 100 + it, 300 + it)
    };
    let folder = Folder::new();
    folder.write("in/run.csv", format!("mode,nodes,latency_ms\n{}", String::from_iter((0..21).map(row))));
    folder
}

#[test]
fn a_plus_joins_the_words_of_a_name() {
    let article = "On 8 nodes:\n\n| mode | median (ms) |\n|-|-|\n| Heron | 110.25 |\n| Heron+Cached | 310.25 |\n";
    find(&audit(&two_herons(), article)["numbers"], json!({"text": "310.25", "figure": "p50(heron_cached, nodes=8)"}));
}

#[test]
fn a_sentence_that_gives_each_mode_its_own_group_is_not_tested_in_one_of_them() {
    let outcome = audit(&two_herons(), "heron_cached on 8 nodes is faster than heron on 1 node.");
    assert_eq!((&outcome["comparisons"], &outcome["possible_claims"]), (&json!([]), &json!([])));
}
