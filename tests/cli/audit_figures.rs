//! `report audit` on what authors work out from their figures, and on records that `build` reads otherwise.

use serde_json::json;

use crate::audit::{HEAD, audit, having, rows};
use crate::shop::*;
use crate::support::*;

/// A row for each mode of the shop, with its mean time and one more cell.
fn beside_the_mean(head: &str, cell: impl Fn(&str, &[f64]) -> String) -> String {
    let row = |mode| {
        let times = times("today", mode);
        format!("| {mode} | {:.2} | {} |\n", mean(&times), cell(mode, &times))
    };
    format!("| | mean (ms) | {head} |\n|-|-|-|\n{}", MODES.map(row).concat())
}

fn deviation(values: &[f64]) -> f64 {
    (values.iter().map(|it| (it - mean(values)).powi(2)).sum::<f64>() / (values.len() - 1) as f64).sqrt()
}

fn assert_all_reproduce(folder: &Folder, article: &str, count: usize) -> serde_json::Value {
    let outcome = audit(folder, article);
    let counts = (having(&outcome, "reproduced").len(), outcome["numbers"].as_array().unwrap().len());
    assert_eq!(counts, (count, count), "{article}{outcome:#}");
    outcome
}

#[test]
fn errors_and_margins_of_a_mean_reproduce() {
    let folder = shop(&["today"]);
    for (head, factor, figure) in [("SE", 1.0, "sd(cached) / sqrt(n)"), ("95% CI", 1.96, "1.96 * sd(cached) / sqrt(n)")]
    {
        let table = beside_the_mean(head, |_, it| format!("{:.4}", factor * deviation(it) / 160.0_f64.sqrt()));
        assert_eq!(assert_all_reproduce(&folder, &table, 6)["numbers"][1]["figure"], figure);
    }
    let table = beside_the_mean("CV", |_, it| format!("{:.2}%", 100.0 * deviation(it) / mean(it)));
    assert_eq!(assert_all_reproduce(&folder, &table, 6)["numbers"][1]["figure"], "sd(cached) / mean");
}

#[test]
fn both_ends_of_a_range_reproduce() {
    let table = beside_the_mean("range (ms)", |_, it| format!("{:.2}–{:.2}", it[0], it[159]));
    let outcome = assert_all_reproduce(&shop(&["today"]), &table, 9);
    assert_eq!([1, 2].map(|it| &outcome["numbers"][it]["figure"]), ["min(cached)", "max(cached)"]);
}

#[test]
fn a_column_in_proportion_to_a_figure_reproduces_with_a_note_and_is_never_wrong() {
    let (folder, rate) = (shop(&["today"]), |times: &[f64]| 73_100.0 / mean(times));
    let outcome = assert_all_reproduce(&folder, &beside_the_mean("items", |_, it| format!("{:.1}", rate(it))), 6);
    assert_has(&outcome["numbers"][1]["notes"].to_string(), &["The factor is not in the records"]);
    let uneven = |mode: &str, it: &[f64]| format!("{:.1}", rate(it) * if mode == "proxy" { 1.2 } else { 1.0 });
    assert_eq!(having(&audit(&folder, &beside_the_mean("items", uneven)), "unmatched").len(), 3);
}

#[test]
fn single_records_reproduce() {
    let folder = Folder::new();
    folder.write(
        "in/run.csv",
        "mode,seconds\noak,1.782\noak,1.954\noak,2.417\noak,1.803\nelm,3.118\nelm,3.926\nelm,3.207\nelm,3.554\n",
    );
    let table = "| | runs (s) |\n|-|-|\n| oak | 1.782, 1.954, 2.417, 1.803 |\n| elm | 3.118, 3.926, 3.207, 3.554 |\n";
    assert_all_reproduce(&folder, table, 8);
}

#[test]
fn rows_may_be_measures_that_share_a_statistic() {
    let (folder, stages) = (Folder::new(), ["queue", "decode", "render", "upload"]);
    let times = |stage: usize| Vec::from_iter((0..20).map(|it| 31.7 * (stage + 2) as f64 + f64::from(it * it) / 9.0));
    let line = |row: usize| String::from_iter((0..4).map(|stage| format!(",{}", times(stage)[row])));
    let lines = String::from_iter((0..20).map(|row| format!("oak,{}{}\n", 900 + row, line(row))));
    folder.write("in/run.csv", format!("mode,elapsed_ms,{}\n{lines}", stages.map(|it| format!("{it}_ms")).join(",")));
    let cells = Vec::from_iter((0..4).map(|stage| format!("{:.2} ms", mean(&times(stage)))));
    let rows = String::from_iter(stages.iter().zip(&cells).map(|(stage, cell)| format!("| {stage} | {cell} |\n")));
    let table = format!("| | oak |\n|-|-|\n{rows}");
    assert_all_reproduce(&folder, &table, 4);
    let outcome = audit(&folder, &table.replace(&cells[2], "161.11 ms"));
    find(&outcome["numbers"], json!({"status": "wrong", "figure": "mean(oak, measure=render_ms)"}));
}

#[test]
fn a_cell_of_text_is_read_as_a_sentence() {
    let row = |mode| format!("| {mode} | A median of {:.2} ms, on a quiet day |\n", median(mode));
    assert_all_reproduce(&shop(&["today"]), &format!("| mode | remark |\n|-|-|\n{}", MODES.map(row).concat()), 3);
}

#[test]
fn a_list_in_a_block_of_output_is_read() {
    let line = |mode| format!("{mode} median: {:.2} ms\n", median(mode));
    assert_all_reproduce(&shop(&["today"]), &format!("```\n{}```\n", MODES.map(line).concat()), 3);
}

#[test]
fn a_broken_file_costs_only_its_own_figures() {
    let (folder, table) = (shop(&["today"]), HEAD.to_owned() + &rows("today", MODES));
    folder.write("in/more.csv", "mode,latency_ms\nrelay,12.5\nrelay,1x3\n");
    assert_eq!(assert_all_reproduce(&folder, &table, 9)["status"], 3);
    let said = folder.run(&["audit", "post.md", "in"]).stdout.replace('\n', " ");
    assert_has(&said, &["more.csv", "line 3", "cannot pass"]);
    let stale = table.replace(&format!("{:.1}", median("cached")), "61.5");
    assert_eq!(having(&audit(&folder, &stale), "unmatched"), ["61.5 ms"]);
}

#[test]
fn a_table_that_build_leaves_out_counts_if_the_article_is_about_it() {
    let (folder, sizes) = (shop(&["today"]), [[1834.2, 271.9], [2960.7, 338.4], [4127.5, 590.3]]);
    let lines = |joint: &str| {
        String::from_iter(MODES.iter().zip(sizes).map(|(mode, [a, b])| format!("{mode}{joint}{a}{joint}{b}\n")))
    };
    folder.write("in/sizes.csv", format!("mode,disk,heap\n{}", lines(",")));
    let outcome = assert_all_reproduce(&folder, &format!("mode | disk | heap\n-|-|-\n{}", lines(" | ")), 6);
    assert_eq!(outcome["read_with"], "--time none");
}

#[test]
fn a_table_of_one_kind_of_work_is_not_held_against_all_kinds() {
    let time = |mode: usize, kind: usize, row: usize| {
        (100 + 37 * mode + 19 * kind + row * 7 % 10) as f64 + 0.137 * mode as f64
    };
    let (folder, modes, kinds) = (Folder::new(), ["oak", "elm", "ash"], ["small", "large"]);
    let row = |it: usize| format!("{},{},{}\n", modes[it % 3], kinds[it / 3 % 2], time(it % 3, it / 3 % 2, it / 6));
    folder.write("in/t.csv", format!("mode,payload,elapsed_ms\n{}", String::from_iter((0..60).map(row))));
    let line = |mode: usize| {
        let times = Vec::from_iter((0..10).map(|row| time(mode, 1, row)));
        format!("| {} | {:.2} | {:.2} |\n", modes[mode], mean(&times), times.iter().copied().fold(0.0, f64::max))
    };
    let table = format!("| | mean (ms) | max (ms) |\n|-|-|-|\n{}", [0, 1, 2].map(line).concat());
    // The greatest times are those of all the records too, and the means are not.
    assert_eq!(having(&audit(&folder, &table), "wrong").len(), 0);
    assert_all_reproduce(&folder, &format!("# Tulokset\n\n## Suuri payload\n\n{table}"), 6);
}

#[test]
fn a_number_that_shares_a_cell_with_the_figure_is_something_else() {
    let folder = shop(&["today"]);
    let row = |(mode, speed): (&str, u32)| {
        let times = times("today", mode);
        format!("| {mode} | {speed} · {:.3} ms |\n", times[151] + 0.05 * (times[152] - times[151]))
    };
    let rows = String::from_iter(MODES.into_iter().zip([1811, 4549, 1018]).map(row));
    let outcome = audit(&folder, &format!("| | tokens/s · p95 latency |\n|-|-|\n{rows}"));
    assert_eq!((having(&outcome, "reproduced").len(), having(&outcome, "wrong").len()), (3, 0), "{outcome:#}");
}

#[test]
fn a_result_that_is_set_as_code_is_read() {
    let median = median("cached");
    assert_all_reproduce(
        &shop(&["today"]),
        &format!("The median of cached is `{median:.2} ms`, at `--limit 4.5`.\n"),
        1,
    );
}

#[test]
fn short_rows_are_read_where_the_numbers_bear_that_out() {
    let folder = Folder::new();
    folder.write(
        "in/run.csv",
        "mode,time_ms,note\noak,11.25\noak,13.75,slow\noak,12.51\nelm,41.25\nelm,47.75,slow\nelm,44.53\n",
    );
    let table = "| | median (ms) | max (ms) |\n|-|-|-|\n| oak | 12.51 | 13.75 |\n| elm | 44.53 | 47.75 |\n";
    assert_all_reproduce(&folder, table, 4);
}

#[test]
fn a_limit_that_most_modes_ran_into_is_no_wrong_figure_of_the_other() {
    let folder = Folder::new();
    let rows = |(mode, most)| String::from_iter([1.25, 2.5, 3.75, most].map(|time| format!("{mode},{time}\n")));
    let modes = [("oak", 60.5), ("elm", 60.5), ("ash", 60.5), ("fir", 31.25)];
    folder.write("in/run.csv", format!("mode,seconds\n{}", String::from_iter(modes.map(rows))));
    let outcome = audit(&folder, "| | oak | elm | ash | fir |\n|-|-|-|-|-|\n| cap | 60.5 | 60.5 | 60.5 | 60.5 |\n");
    assert!(having(&outcome, "wrong").is_empty() && !having(&outcome, "unmatched").is_empty(), "{outcome:#}");
}

#[test]
fn a_mean_of_times_that_were_rounded_later_is_not_wrong() {
    let folder = Folder::new();
    folder.write("in/run.csv", "mode,time_ms\noak,171.1\noak,171.5\noak,171.7\nelm,612.3\nelm,618.5\nelm,617.2\n");
    let wrong = |oak| {
        having(&audit(&folder, &format!("| | mean (ms) |\n|-|-|\n| oak | {oak} |\n| elm | 616.0 |\n")), "wrong").len()
    };
    assert_eq!([171.5, 171.7].map(wrong), [0, 1]);
}

#[test]
fn a_name_that_only_shares_a_part_with_a_mode_is_not_charged_as_that_mode() {
    let folder = Folder::new();
    folder.write(
        "in/run.csv",
        "mode,time_ms\nhashMap,11.25\nhashMap,13.75\nlist,41.25\nlist,47.75\nheap,71.5\nheap,72.7\n",
    );
    let table = |name| format!("| | mean (ms) |\n|-|-|\n| list | 44.50 |\n| heap | 72.10 |\n| {name} | 19.87 |\n");
    assert_eq!(["hashMap", "hashTree"].map(|name| having(&audit(&folder, &table(name)), "wrong").len()), [1, 0]);
}

#[test]
fn the_audit_follows_what_a_refusal_advises_and_then_charges_nothing() {
    let (folder, medians) = (Folder::new(), [("oak", 131.7), ("elm", 263.4), ("ash", 389.1)]);
    let line = |(mode, median): &(&str, f64)| {
        String::from_iter([-3.2, -1.1, 0.0, 1.3, 5.6].map(|by| format!("{mode} took {:.1} ms\n", median + by)))
    };
    folder.write("in/out.log", String::from_iter(medians.iter().map(line)));
    let rows =
        String::from_iter(medians.map(|(mode, median)| format!("{mode} | {median} ms | {:.1} ms\n", median + 5.6)));
    let table = format!("mode | median | max\n-|-|-\n{rows}");
    let outcome = assert_all_reproduce(&folder, &table, 6);
    assert_eq!(outcome["read_with"], "--lines PATTERN");
    assert_eq!(having(&audit(&folder, &table.replace("263.4", "301.2")), "unmatched"), ["301.2 ms"]);
}

#[test]
fn the_middle_and_the_extremes_of_the_runs_own_means_reproduce() {
    let folder = Folder::new();
    let means =
        [("oak", [120.51, 121.73, 129.38]), ("elm", [247.26, 248.81, 262.24]), ("ash", [411.07, 415.92, 431.55])];
    for run in 0..3 {
        // Their mean is 0, and their median is not.
        let rows = means.map(|(mode, own)| {
            [-2.7, -1.9, -1.4, 1.8, 4.2].map(|by| format!("{mode},{:.2}\n", own[run] + by)).concat()
        });
        folder.write(&format!("in/run{run}.csv"), format!("mode,latency_ms\n{}", rows.concat()));
    }
    let rows = means.map(|(mode, [least, middle, most])| format!("{mode} | {middle} [{least}–{most}]\n")).concat();
    let outcome = assert_all_reproduce(&folder, &format!("mode | ms\n-|-\n{rows}"), 9);
    assert_has(outcome["numbers"][0]["figure"].as_str().unwrap(), &["the median of each run's mean(oak"]);
    folder.write("post.md", format!("mode | ms\n-|-\n{}", rows.replace("248.81", "288.81")));
    let screen = folder.run(&["audit", "post.md", "in"]).exits(1).stdout;
    assert_has(&screen, &["248.81 ms for the median of each run's mean time of elm"]);
}

#[test]
fn a_guessed_time_does_not_hide_a_wrong_number() {
    let (folder, medians) = (Folder::new(), [("oak", 131.7), ("elm", 263.4), ("ash", 389.1)]);
    let rows = medians.map(|(mode, it)| {
        [-3.2, -1.1, 0.0, 1.3, 5.6].map(|by| format!("{mode},{:.1},{:.1}\n", it + by, 2.0 * it - by)).concat()
    });
    folder.write("in/times.csv", format!("mode,encrypt_ms,decrypt_ms\n{}", rows.concat()));
    let rows =
        medians.map(|(mode, it)| format!("{mode} | {it} | {:.1}\n", it + 5.6)).concat().replace("263.4", "301.2");
    let outcome = audit(&folder, &format!("mode | median encrypt (ms) | max encrypt (ms)\n-|-|-\n{rows}"));
    assert_eq!(having(&outcome, "wrong"), ["301.2"]);
}

#[test]
fn a_single_digit_is_wrong_only_in_a_column_that_fits_too_well_for_chance() {
    let folder = Folder::new();
    let modes = ["oak", "elm", "ash", "fir", "yew", "box", "bay", "fig"].into_iter().zip(1..);
    let time = |place: u32| 13.7 * f64::from(place);
    let records = modes.clone().map(|(mode, place)| format!("{mode},{:.1},{}\n", time(place), place + 1).repeat(3));
    folder.write("in/times.csv", format!("mode,latency_ms,hop_count\n{}", String::from_iter(records)));
    let hops = |place| if place == 3 { 8 } else { place + 1 };
    let rows = Vec::from_iter(modes.map(|(mode, place)| format!("{mode} | {:.1} | {}\n", time(place), hops(place))));
    let table = |count: usize| format!("mode | latency (ms) | hop count\n-|-|-\n{}", rows[..count].concat());
    assert_eq!(having(&audit(&folder, &table(3)), "unmatched"), ["8"]);
    assert_eq!(having(&audit(&folder, &table(8)), "wrong"), ["8"]);
}

/// 119 answers of each of four models, with their tokens and one of seven outcomes.
fn graded_answers() -> (Folder, Vec<[u32; 2]>) {
    const OUTCOMES: [&str; 7] = ["faithful", "misstated", "uncited", "vague", "stale", "evasive", "garbled"];
    let (mut table, mut sums) = ("model,outcome,tokens_in,tokens_out,latency_ms\n".to_owned(), Vec::new());
    for (model, name) in (0..).zip(["ash", "elm", "fir", "oak"]) {
        let mut own = [0; 2];
        for row in 0..119_u32 {
            let outcome = if row * 7 % 119 < 60 + 9 * model { 0 } else { 1 + row as usize % 6 };
            let (sent, got) = (900 + row * row % 977 + 130 * model, 2000 + row * 37 % 1511);
            table += &format!("{name},{},{sent},{got},{}.5\n", OUTCOMES[outcome], 100 + row % 13);
            let adds = [u32::from(outcome == 0), sent + got];
            own.iter_mut().zip(adds).for_each(|(sum, add)| *sum += add);
        }
        sums.push(own);
    }
    let folder = Folder::new();
    folder.write("in/answers.csv", table);
    (folder, sums)
}

fn by_model(head: &str, cells: impl Iterator<Item = String>) -> String {
    let rows = ["ash", "elm", "fir", "oak"].iter().zip(cells).map(|(name, cell)| format!("| {name} | {cell} |\n"));
    format!("| model | {head} |\n|-|-|\n{}", String::from_iter(rows))
}

#[test]
fn a_column_may_name_the_outcome_whose_share_it_gives() {
    let (folder, sums) = graded_answers();
    let shares = sums.iter().map(|it| format!("{:.1}%", f64::from(it[0]) / 1.19));
    assert_all_reproduce(&folder, &by_model("faithful", shares), 4);
}

#[test]
fn the_means_of_two_measures_may_be_added_and_a_miss_is_no_error() {
    let (folder, sums) = graded_answers();
    let means = |last: f64| {
        let factors = sums.iter().zip([1.0, 1.0, 1.0, last]);
        by_model("mean tokens", factors.map(|(it, factor)| format!("{:.1}", factor * f64::from(it[1]) / 119.0)))
    };
    assert_all_reproduce(&folder, &means(1.0), 4);
    let outcome = audit(&folder, &means(1.15));
    assert_eq!([having(&outcome, "reproduced").len(), having(&outcome, "wrong").len()], [3, 0]);
}

#[test]
fn a_figure_of_one_row_is_said_to_be_looked_up() {
    let folder = Folder::new();
    folder.write("in/table.csv", "engine,mean_ms\noak,12.345\nelm,67.891\n");
    let outcome =
        assert_all_reproduce(&folder, "| engine | mean (ms) |\n|-|-|\n| oak | 12.345 |\n| elm | 67.891 |\n", 2);
    assert_has(&outcome["numbers"][0]["notes"].to_string(), &["It rests on a single row"]);
}

#[test]
fn a_size_may_be_written_as_a_power() {
    let folder = Folder::new();
    let rows = [("1000", 1.25), ("1000000", 903.75)].map(|(size, time)| format!("oak,{size},{time}\n").repeat(3));
    folder.write("in/t.csv", format!("mode,size,elapsed_ms\n{}", rows.concat()));
    assert_all_reproduce(&folder, "| size | median (ms) |\n|-|-|\n| 10³ | 1.25 |\n| 10⁶ | 903.75 |\n", 2);
}

#[test]
fn a_rate_that_shares_words_with_a_measure_is_not_held_against_the_records_that_succeeded() {
    let folder = Folder::new();
    let row = |(mode, run): (&str, u32)| {
        format!("{mode},{},1,{},{}.25\n", run % 2, 2 + run % 3, 10 * mode.len() as u32 + run)
    };
    let rows = ["oak", "recovery"].into_iter().flat_map(|mode| (0..6).map(move |run| (mode, run))).map(row);
    let head = "method,success,recoveries_succeeded,recoveries_attempted,elapsed_ms";
    folder.write("in/t.csv", format!("{head}\n{}", String::from_iter(rows)));
    let table =
        "| method | mean (ms) | Recoveries success |\n|-|-|-|\n| oak | 32.75 | 33.3% |\n| recovery | 82.75 | — |\n";
    assert!(having(&audit(&folder, table), "wrong").is_empty());
}

#[test]
fn a_column_of_one_bare_number_is_a_setting_and_no_ratio() {
    let record = |(place, mode): (u32, &str), size: u32, repeat: u32| json!({"mode": mode, "size": size, "elapsed_ms": f64::from(size * (100 + 17 * place + repeat % 3))});
    let modes = (0..).zip(["oak", "elm", "ash", "yew", "fir"]);
    let folder = Folder::new();
    let records = modes.clone().flat_map(|mode| (0..18).map(move |it| record(mode, [4, 48][it % 2], it as u32)));
    folder.write_lines("in/runs.jsonl", records);
    // Each mode takes 12 times as long at the larger size.
    for (cell, reproduced) in [("12x", 5), ("12", 0)] {
        let rows = String::from_iter(modes.clone().map(|(_, mode)| format!("| {mode} | {cell} |\n")));
        folder.write("post.md", format!("From size 4 to size 48:\n\n| | workers |\n|-|-|\n{rows}"));
        let outcome = folder.run(&["audit", "post.md", "in", "--json"]).json();
        assert_eq!(having(&outcome, "reproduced").len(), reproduced, "{outcome:#}");
    }
}

/// A column of means for each of these sizes, in a row for each of two modes, with each cell written by `written`.
fn swept(name: fn(&str, u32) -> String, written: fn(f64) -> String) -> (Folder, String) {
    const SIZES: [u32; 12] = [11, 12, 13, 14, 15, 16, 17, 18, 19, 21, 22, 23];
    let time = |mode: &str, size: u32| f64::from(size).sqrt() * if mode == "oak" { 1031.7 } else { 1733.9 };
    let mut lists = serde_json::Map::new();
    for (mode, size) in ["oak", "elm"].into_iter().flat_map(|mode| SIZES.map(|size| (mode, size))) {
        let around = |centre: f64| json!([centre - 30.0, centre - 10.0, centre + 40.0]);
        lists.insert(name(mode, size), around(time(mode, size)));
        lists.entry(name(mode, size).replace("whole", "part")).or_insert(around(time(mode, size) / 7.0));
    }
    let folder = Folder::new();
    folder.write("in/r.json", json!({"times_ms": lists}).to_string());
    let row = |mode| format!("| {mode} | {} |\n", SIZES.map(|size| written(time(mode, size))).join(" | "));
    let heads = SIZES.map(|size| format!("{size}k")).join(" | ");
    (folder, format!("Mean time (ms)\n\n| | {heads} |\n{}|\n{}{}", "|-".repeat(13), row("oak"), row("elm")))
}

#[test]
fn a_row_and_a_column_name_a_mode_together_though_it_has_siblings() {
    let (folder, table) = swept(|mode, size| format!("{mode}-whole-{size}k"), |it| format!("{it:.2}"));
    assert_all_reproduce(&folder, &table, 24);
}

#[test]
fn digits_that_were_cut_off_reproduce_with_a_note() {
    let cut = |it: f64| format!("{:.2}", (it * 100.0).floor() / 100.0);
    let (folder, table) = swept(|mode, size| format!("{mode}-{size}k"), cut);
    assert_has(&assert_all_reproduce(&folder, &table, 24).to_string(), &["cut off, and not rounded"]);
}

#[test]
fn an_exponent_keeps_the_digits_before_it() {
    let folder = Folder::new();
    folder.write("in/r.csv", "mode,time_ms\noak,1666\noak,1668\nelm,5570\nelm,5572\nash,8123\nash,8125\n");
    let table = "| | mean (ms) |\n|-|-|\n| oak | 1.67e+03 |\n| elm | 5.57e+03 |\n| ash | 8.12e+03 |\n";
    assert_all_reproduce(&folder, table, 3);
}

#[test]
fn bare_numbers_that_fit_every_unit_are_figures_of_the_bare_column() {
    let folder = Folder::new();
    folder.write("in/r.csv", "mode,time\noak,0.55451\noak,0.55471\nelm,0.37391\nelm,0.37411\n");
    assert_all_reproduce(&folder, "| | mean |\n|-|-|\n| oak | 0.55461 |\n| elm | 0.37401 |\n", 2);
}

#[test]
fn a_sentence_may_repeat_a_cell_that_was_cut_off() {
    let (folder, table) = swept(|mode, size| format!("{mode}-{size}k"), |it| format!("{}", it.floor()));
    // 1031.7 times the root of 11 is 3421.76.
    assert_all_reproduce(&folder, &format!("{table}\nThe mean time of oak-11k is 3421 ms.\n"), 25);
}

/// Six records of each mode, whose cells come from the mode's place and the record's.
fn study_of(header: &str, cells: impl Fn(f64, f64) -> String) -> Folder {
    let row = |it: u8| {
        format!("{},{}\n", ["oak", "elm", "ash"][usize::from(it % 3)], cells((it % 3).into(), (it / 3).into()))
    };
    let folder = Folder::new();
    folder.write("in/t.csv", format!("engine,{header}\n{}", String::from_iter((0..18).map(row))));
    folder
}

#[test]
fn a_heading_that_names_a_rate_or_an_extreme_measure_gives_its_means() {
    let folder = study_of("time_ms,ops_per_sec,max_rel_err,quality", |mode, it| {
        let own = 1.0 + 0.37 * mode + 0.02 * it;
        format!("{},{},{},{}", 100.0 * own, 731.0 * own, 3.1e-8 * own, 50.0 * own)
    });
    let table = "| engine | ops_per_sec | Max rel. error | quality |\n|-|-|-|-|\n\
        | oak | 767.55 | 3.255 × 10⁻⁸ | 52.5% |\n| elm | 1038.02 | 4.402 × 10⁻⁸ | 71.0% |\n| ash | 1308.49 | 5.549 × 10⁻⁸ | 89.5% |\n";
    assert_all_reproduce(&folder, table, 9);
}

#[test]
fn the_sum_of_each_records_stages_reproduces() {
    let folder =
        study_of("parse_ms,solve_ms", |mode, it| format!("{},{}", 100.25 + 7.0 * it, 350.5 * (1.0 + mode) - it * it));
    let table = "| engine | max (ms) | min (ms) |\n|-|-|-|\n| oak | 462.75 | 450.75 |\n| elm | 813.25 | 801.25 |\n| ash | 1163.75 | 1151.75 |\n";
    assert_eq!(assert_all_reproduce(&folder, table, 6)["read_with"], "--time parse_ms+solve_ms");
}

#[test]
fn arithmetic_on_rounded_numbers_reproduces_with_a_note() {
    let folder = study_of("time_ms,wait_ms", |mode, _| format!("{},{}", 1234.4 + 517.0 * mode, 321.6 + 113.0 * mode));
    let table = "| engine | mean time (ms) | mean wait (ms) | rest (ms) |\n|-|-|-|-|\n\
        | oak | 1234 | 322 | 912 |\n| elm | 1751 | 435 | 1316 |\n| ash | 2268 | 548 | 1720 |\n";
    assert_has(&assert_all_reproduce(&folder, table, 9)["numbers"][2]["notes"].to_string(), &["had been rounded"]);
}

#[test]
fn a_float_that_is_printed_whole_may_differ_in_its_last_digit() {
    let folder = study_of("time_ms", |mode, _| format!("{}", 1.8209562301635742 + mode));
    let table = "| engine | mean (ms) |\n|-|-|\n| oak | 1.8209562301635744 |\n| elm | 2.820956230163574 |\n| ash | 3.8209562301635741 |\n";
    assert_all_reproduce(&folder, table, 3);
}

#[test]
fn a_heading_that_comes_again_is_of_the_mode_to_its_left() {
    let folder = study_of("time_ms,rows", |mode, it| format!("{},{}", 100.5 + 41.0 * mode + it, 7001.0 + 13.0 * mode));
    let table = "| | oak | mean (ms) | elm | mean (ms) |\n|-|-|-|-|-|\n| all | 7001 | 103.00 | 7014 | 144.00 |\n";
    let outcome = audit(&folder, table);
    assert_eq!([1, 3].map(|it| &outcome["numbers"][it]["figure"]), ["mean(oak)", "mean(elm)"]);
}

#[test]
fn one_space_parts_the_numbers_of_a_printed_table() {
    let folder = study_of("time_ms", |mode, it| format!("{}", 100.5 + 41.0 * mode + it));
    let table = "engine     min     max    mean\n   oak  100.50 105.500 103.000\n   elm  141.50 146.500 144.000\n   ash  182.50 187.500 165.000\n";
    let outcome = audit(&folder, table);
    assert_eq!((having(&outcome, "reproduced").len(), having(&outcome, "wrong")), (8, vec!["165.000"]));
}

#[test]
fn a_trimmed_mean_is_not_out_of_date() {
    let folder = study_of("time_ms", |mode, it| format!("{}", 100.5 + 41.0 * mode + it * it));
    let is_stale = |heading: &str| {
        let article = format!("## {heading}\n\n| oak | elm |\n|-|-|\n| 108.00 ms | 149.00 ms |\n");
        audit(&folder, &article)["numbers"][0]["out_of_date"] == true
    };
    assert_eq!([is_stale("Mean time"), is_stale("Trimmed mean time")], [true, false]);
}

#[test]
fn a_share_that_was_not_turned_into_per_cent_is_wrong() {
    let folder = study_of("time_ms,score", |mode, _| format!("{},{}", 100.5 + mode, 0.1328 + 0.2056 * mode));
    let table = "| engine | mean score |\n|-|-|\n| oak | 13.28% |\n| elm | 33.84% |\n| ash | 0.54% |\n";
    assert_eq!(having(&audit(&folder, table), "wrong"), ["0.54%"]);
}

#[test]
fn a_sum_that_was_guessed_adds_no_part_to_its_whole_and_charges_nothing() {
    let cells = |mode: f64, _| format!("{},{}", 100.25, 350.5 * (1.0 + mode));
    let table = "| engine | mean (ms) | max (ms) |\n|-|-|-|\n| oak | 450.75 | 450.75 |\n| elm | 801.25 | 801.25 |\n| ash | 1151.75 | 1300.75 |\n";
    assert_eq!(having(&audit(&study_of("ttft_ms,latency_ms", cells), table), "reproduced").len(), 0);
    let outcome = audit(&study_of("parse_ms,solve_ms", cells), table);
    assert_eq!((having(&outcome, "reproduced").len(), having(&outcome, "unmatched")), (5, vec!["1300.75"]));
}

#[test]
fn factors_beside_the_figures_hide_no_error() {
    let folder = study_of("time_ms", |mode, _| format!("{}", 100.25 * (1.0 + 1.37 * mode)));
    let wrong = |last: &str| {
        let table = format!(
            "| engine | mean (ms) |\n|-|-|\n| oak | 100.25 (1.00x) |\n| elm | 237.59 (2.37x) |\n| ash | {last} |\n"
        );
        having(&audit(&folder, &table), "wrong").join(" ")
    };
    assert_eq!(["374.94 (3.74x)", "431.18 (3.74x)", "374.94 (4.30x)"].map(wrong), ["", "431.18", "4.30x"]);
    assert_eq!(["374.94 (374.00x)", "374.94 (91.30x)"].map(wrong), ["374.00x", ""]);
}

#[test]
fn names_that_pandas_parts_by_one_space_head_their_own_columns() {
    let folder = study_of("time_ms", |mode, _| format!("{}", 100.25 * (1.0 + mode)));
    let table = "engine    mean maximum\n   oak  100.25  100.25\n   elm  200.50  200.50\n   ash  300.75  345.86\n";
    assert_eq!(having(&audit(&folder, table), "wrong"), ["345.86"]);
}
