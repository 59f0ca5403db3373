//! What a page and the terminal open with, and the words that they use.

use serde_json::json;

use crate::compare::{table, wobble};
use crate::support::*;
use crate::{built, ramp};

/// The terminal's screen, and the Markdown up to the part after the results.
fn opening(folder: &Folder, options: &[&str]) -> (String, String) {
    let screen = folder.run(&[&["build", "in", "-o", "out"], options].concat()).exits(0).stdout;
    (screen, folder.read("out/report.md").split("\n## ").nth(1).unwrap().to_owned())
}

/// The cells of the first table, without its head.
fn rows(markdown: &str) -> Vec<Vec<&str>> {
    let lines = markdown.lines().skip_while(|line| !line.starts_with('|')).take_while(|line| line.starts_with('|'));
    lines.skip(2).map(|line| line.trim_matches('|').split('|').map(str::trim).collect()).collect()
}

/// Four models in turns. The two in the middle are the same, and `slow` fails once in 11 but is always right.
fn models() -> Folder {
    let round = |n: usize| {
        let models = [("slow", 900.0, 1), ("twin", 300.0, 0), ("quick", 100.0, 0), ("double", 300.0, 0)];
        models.map(|(model, time, skill)| {
            let (status, time) = (if skill == 1 && n % 11 == 4 { 503 } else { 200 }, time * (1.0 + wobble(n) / 10.0));
            format!("{model},{status},{time},{},{}", time / 4.0, skill.max(n % 2))
        })
    };
    table("model,status,latency_ms,ttft_ms,correct", (0..88).flat_map(round))
}

#[test]
fn the_ranking_comes_first_with_shared_ranks_ratios_failures_and_other_measures() {
    let (screen, markdown) = opening(&models(), &[]);
    let rows = rows(&markdown);
    assert_eq!(Vec::from_iter(rows.iter().map(|row| row[0])), ["1", "2=", "2=", "4"]);
    assert_has(&rows[0].join("|"), &["quick", "|105 ms (", "|26.", "|50% ("]);
    assert_has(&rows[1].join("|"), &["|315 ms (", "|3× ("]);
    assert_has(&rows[3].join("|"), &["slow", "|8 of 88 (9.1%)"]);
    assert_has(
        &markdown,
        &["quick is 3.0 times as fast as", "slow is right more often", "9.1% of the records of slow failed", "503"],
    );
    assert!(
        markdown.matches("- **clear:**").count() + markdown.matches("- **inconclusive:**").count() <= 3
            && markdown.matches("- **").count() == 4
    );
    assert!(screen.starts_with("Fastest first") && screen.lines().all(|line| line.chars().count() <= 100), "{screen}");
    assert_has(&screen, &["Read t.csv (table): mode from `model`"]);
}

#[test]
fn a_page_speaks_only_of_what_its_study_has() {
    let folder = models();
    let screen = opening(&folder, &[]).0;
    let page = folder.read("out/report.md");
    for word in
        ["nlabelled", "ormal", "full answer", "fixture", "nvironment", "greement", "erif", " leg", "report.toml"]
    {
        assert!(!page.contains(word) && !screen.contains(word), "`{word}` in {page}");
    }
    let charts = Vec::from_iter(page.lines().filter_map(|line| line.rsplit_once("](charts/")).map(|(_, file)| file));
    assert_eq!(std::collections::BTreeSet::from_iter(&charts).len(), charts.len());
}

#[test]
fn another_story_in_the_figures_as_recorded_is_told_with_its_reason() {
    let quick_failures = records("a", [0.5; 30]).split_off(20).into_iter().map(|record| failed(record, "mcp"));
    let times = [records("a", ramp(100.0, 10.0, 20)), records("b", [200.0; 30])].concat();
    let (folder, _) = built(times.into_iter().chain(quick_failures));
    // The 15th of 30: with the failures first it is the 5th answer, and with them last the 15th.
    let parts =
        ["a and b differ by 60 ms", "140 ms against 200 ms", "240 ms against 200 ms, a gap of 40 ms the other way"];
    let markdown = opening(&folder, &[]).1;
    assert_has(&markdown, &parts);
    assert_has(&markdown, &["10 of 30 records of a failed"]);
    assert!(!opening(&models(), &[]).1.contains("as recorded"));
}

#[test]
fn groups_take_the_place_of_a_ranking_that_would_mislead_and_a_filter_is_said_everywhere() {
    let times = [("a", 1, 1.0), ("b", 1, 3.0), ("a", 9, 900.0), ("b", 9, 90.0)];
    let round = |n| times.map(|(mode, size, time)| format!("{mode},{size},{}", time * (1.0 + wobble(n) / 50.0)));
    let folder = table("mode,size,elapsed_ms", (0..22).flat_map(round));
    let markdown = opening(&folder, &[]).1;
    assert_eq!(
        Vec::from_iter(rows(&markdown).iter().map(|row| [row[0], row[1]])),
        [["1", "a (3.0×)"], ["9", "b (10×)"]]
    );
    assert!(markdown.contains("depends on size") && !markdown.contains("Rank"), "{markdown}");
    assert_has(&opening(&folder, &["--where", "size=9"]).0, &["where size=9", "leaves out 44"]);
    for (name, bytes) in folder.files("out").into_iter().filter(|(name, _)| name != ".report-files") {
        let said = if name == "summary.json" { r#""label": "size""# } else { "size=9" };
        assert!(String::from_utf8_lossy(&bytes).contains(said), "{name}");
    }
}

#[test]
fn two_runs_that_lie_far_apart_are_shown_apart() {
    let run = |name, time: f64| {
        (0..22).flat_map(move |n| {
            [("a", time), ("b", 900.0)].map(|(mode, it)| format!("{name},{mode},{}", it + wobble(n)))
        })
    };
    let markdown = opening(&table("run,mode,elapsed_ms", run("before", 399.5).chain(run("later", 99.5))), &[]).1;
    assert_has(&markdown, &["later is shown to be faster in a (4.0 times)", "| a | 400 ms (", "| 100 ms ("]);
    assert!(!markdown.contains("| 250 ms"), "{markdown}");
}

#[test]
fn means_of_batches_get_no_p95() {
    let folder = Folder::new();
    let line =
        |n| format!("BenchmarkA-8 1000 {} ns/op\nBenchmarkB-8 1000 {} ns/op\n", 40.0 + wobble(n), 90.0 + wobble(n));
    folder.write("in/go.txt", (0..80).map(line).collect::<String>());
    let screen = opening(&folder, &[]).0 + &folder.run(&["compare", "A", "B", "in"]).exits(0).stdout;
    assert_has(&screen, &["40.5 ns", "mean of a batch"]);
    assert!(!screen.contains("p95") && !folder.read("out/report.md").contains("| p95"), "{screen}");
}

#[test]
fn a_page_of_many_modes_runs_or_groups_stays_small_and_says_what_it_leaves_out() {
    for (column, options, said) in [
        ("mode", &[][..], "the first 24 of 300"),
        ("run", &[], "the last 120 of 300 runs"),
        ("size", &["--by", "size"], "There are 300 groups"),
    ] {
        let folder = Folder::new();
        let record = |n: usize| json!({column: format!("x{}", n / 5), "elapsed_ms": 10.0 + (n / 5) as f64 + wobble(n)});
        folder.write_lines("in/t.jsonl", (0..1500).map(record));
        opening(&folder, options);
        let page = folder.read("out/report.md");
        assert_has(&page, &[said]);
        assert!(page.len() < 60_000 && folder.files("out/charts").len() < 30, "{column}: {}", page.len());
    }
}

#[test]
fn twelve_long_names_that_differ_only_at_the_end_are_ranked_within_100_columns() {
    let row = |n: usize| {
        format!("{}-{},{}", "nightly-serving-stack".repeat(3), n % 12, 1.4_f64.powi(n as i32 % 12) * 50.0 + wobble(n))
    };
    let screen = opening(&table("mode,elapsed_ms", (0..480).map(row)), &[]).0;
    assert!(screen.lines().all(|line| line.chars().count() <= 100), "{screen}");
    for (place, line) in screen.lines().skip(2).take(12).enumerate() {
        assert!(line.starts_with(&format!("{} ", place + 1)) && line.contains(&format!("-{place} ")), "{screen}");
    }
}

#[test]
fn a_marked_table_has_the_columns_and_groups_that_its_author_chose() {
    let row = |n: usize| format!("a,{},{},{}", ["near", "far"][n % 2], (n / 2 + 1) * (1 + n % 2), n / 2 % 4 / 3);
    let folder = table("mode,place,elapsed_ms,correct", (0..200).map(row));
    let marked = |exhibit: &str| {
        folder.write("post.md", format!("<!-- report: {exhibit} -->\n<!-- /report -->\n"));
        folder.run(&["sync", "in", "--writeup", "post.md"])
    };
    marked("table(latency, columns=[p99, mean(correct), n], by=place)").exits(0);
    let post = folder.read("post.md");
    let figures =
        |row: &Vec<&str>| Vec::from_iter(row.iter().map(|cell| cell.split([' ', '%']).next().unwrap())).join(" ");
    assert_eq!(Vec::from_iter(rows(&post).iter().map(figures)), ["far a 198 25 100", "near a 99 25 100"]);
    assert_has(&marked("table(usage, columns=[p99])").exits(2).stderr, &["`usage` takes no `columns=`"]);
}

#[test]
fn the_chart_of_one_run_does_not_overwrite_that_of_all_runs() {
    let row = |n: usize| format!("r{},{},{}", n / 44, ["a", "b"][n % 2], (1 + n % 2) as f64 * 50.0 + wobble(n));
    let folder = table("run,mode,elapsed_ms", (0..88).map(row));
    let markers = ["chart(differences)", "chart(differences, run=r1)"];
    folder.write("post.md", markers.map(|it| format!("<!-- report: {it} -->\n<!-- /report -->\n\n")).concat());
    folder.run(&["sync", "in", "--writeup", "post.md"]).exits(0);
    assert_eq!(folder.files("post-charts").iter().filter(|(name, _)| name.ends_with(".svg")).count(), 2);
    folder.run(&["check", "in", "--writeup", "post.md"]).exits(0);
}

#[test]
fn among_many_modes_the_best_is_set_against_each_family() {
    let modes = [
        ("zstd -1", 10.0),
        ("zstd -3", 20.0),
        ("zstd -9", 40.0),
        ("gzip -1", 80.0),
        ("gzip -9", 160.0),
        ("xz -1", 320.0),
    ];
    let round = |n| modes.map(|(mode, time)| format!("{mode},{}", time * (1.0 + wobble(n) / 50.0)));
    let markdown = opening(&table("mode,elapsed_ms", (0..22).flat_map(round)), &[]).1;
    assert_has(&markdown, &["zstd -1 is 8.0 times as fast as gzip -1", "zstd -1 is 32 times as fast as xz -1"]);
}

#[test]
fn a_gain_and_a_loss_of_one_size_are_bars_of_one_length() {
    let ratios = [0.125, 0.5, 2.0, 8.0, 64.0];
    let row = |n: usize| {
        let (mode, task) = (n % 2, n / 2 % 5);
        let time = 3_f64.powi(task as i32) * if mode == 0 { 100.0 } else { 100.0 * ratios[task] };
        format!("{},t{task},{}", ["a", "b"][mode], time * (1.0 + wobble(n / 10) / 50.0))
    };
    let folder = table("mode,workload,elapsed_ms", (0..220).map(row));
    opening(&folder, &[]);
    let (_, svg) = folder.files("out/charts").into_iter().find(|(name, _)| name.starts_with("ratios-")).unwrap();
    let svg = String::from_utf8(svg).unwrap();
    let chart = roxmltree::Document::parse(&svg).unwrap();
    let bars = chart.descendants().filter(|node| node.has_tag_name("rect")).skip(1);
    let lengths = Vec::from_iter(bars.map(|bar| bar.attribute("width").unwrap().parse::<f64>().unwrap()));
    let doublings = Vec::from_iter(lengths.iter().map(|length| (6.0 * length / lengths[0]).round()));
    assert_eq!(doublings, [6.0, 3.0, 1.0, 1.0, 3.0]);
}

#[test]
fn a_mode_with_too_few_records_to_compare_does_not_share_first_place() {
    let rows =
        |mode: &str, base: u32, n: u32| String::from_iter((0..n).map(|i| format!("{mode},{}.5\n", base + i % 3)));
    let folder = Folder::new();
    folder.write(
        "in/t.csv",
        format!("mode,time_ms\n{}{}{}", rows("oak", 50, 20), rows("elm", 500, 20), rows("ash", 9000, 2)),
    );
    let screen = folder.run(&["build", "in"]).stdout;
    let ranks = Vec::from_iter(screen.lines().skip(2).take(3).map(|line| &line[..9]));
    assert_eq!(ranks, ["1     oak", "2     elm", "      ash"], "{screen}");
    assert_has(&screen.replace('\n', " "), &["A row with no rank has too few records"]);
}

#[test]
fn phases_that_lie_far_apart_are_shown_one_by_one() {
    let phases = |cold: f64| {
        let cells = [("cold", "oak", cold), ("cold", "elm", 2.0 * cold), ("warm", "oak", 10.0), ("warm", "elm", 20.0)];
        let round = move |n: usize| {
            cells.map(|(phase, mode, time)| format!("day{},{phase},{mode},{}", n % 3, time + wobble(n) / 100.0))
        };
        table("run,phase,mode,elapsed_ms", (0..60).flat_map(round))
    };
    let (screen, markdown) = opening(&phases(500.0), &[]);
    let rows = rows(&markdown);
    assert_has(&rows[0].join("|"), &["cold|", "|500.0", "|1,000.0"]);
    assert_has(&rows[1].join("|"), &["warm|", "|10.0", "|20.0"]);
    assert_has(&screen, &["Averaged over the phases, the median time is 70.7 ms against 141 ms"]);
    assert_has(&opening(&phases(11.0), &[]).0, &["Fastest first over 6 runs", "The median time is 10.5 ms"]);
}

#[test]
fn a_ranking_says_where_its_figures_cover_other_runs_than_its_ratios() {
    let cells = [("mon", 100.0), ("tue", 101.0), ("wed", 99.0), ("thu", 300.0)];
    let round = |n: usize| {
        let row = move |(run, time): (&str, f64), mode: &str, factor: f64| {
            format!("{run},{mode},{}", factor * time + wobble(n))
        };
        cells.into_iter().flat_map(move |cell| [row(cell, "oak", 1.0), row(cell, "elm", 1.2)])
    };
    let all = || (0..20).flat_map(round);
    let said = |rows: Vec<String>| opening(&table("run,mode,elapsed_ms", rows), &[]).1.contains("a ratio leaves out");
    assert!(said(all().filter(|row| !row.starts_with("thu,elm")).collect()));
    assert!(!said(all().collect()));
}
