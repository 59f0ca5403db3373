//! Units that stand in a column's name or in its cells, on records that are made up.

use crate::support::{Folder, assert_has};

/// Twelve records of each of two modes, with these cells beside their time.
fn study(columns: &str, [oak, elm]: [&str; 2]) -> Folder {
    let rows = String::from_iter((0..12).map(|it| format!("oak,1{it}.5,{oak}\nelm,2{it}.5,{elm}\n")));
    let folder = Folder::new();
    folder.write("study/r.csv", format!("mode,time_ms,{columns}\n{rows}"));
    folder
}

fn check(folder: &Folder, claim: &str, status: i32) {
    folder.run(&["check", "study", "--claim", claim]).exits(status);
}

#[test]
fn a_claim_converts_the_unit_that_a_name_ends_in() {
    let folder = study("bytes_per_s,cost_cents,mb_per_s", ["500000000,5,2500", "1,1,1"]);
    for (measure, right, wrong) in [
        ("bytes_per_s", "0.5 GB/s", "500000000 GB/s"),
        ("bytes_per_s", "477 MiB per second", "500 MiB per second"),
        ("cost_cents", "5 cents", "500 cents"),
        ("cost_cents", "$0.05", "$5"),
        ("mb_per_s", "2,500 MB/s", "2.5 MB/s"),
    ] {
        check(&folder, &format!("p50(oak, measure={measure}) = {right}"), 0);
        check(&folder, &format!("p50(oak, measure={measure}) = {wrong}"), 1);
    }
    check(&folder, "p50(oak, measure=mb_per_s) > 2 GB/s", 2);
}

#[test]
fn sync_rewrites_no_speed_into_a_unit_that_the_records_do_not_give() {
    let folder = study("throughput,bytes_per_s", ["2500,500000000", "1,1"]);
    let marked = |measure: &str, body: &str| {
        format!("It is <!-- report: p50(oak, measure={measure}) -->{body}<!-- /report -->.\n")
    };
    let sync = |text: String, status| {
        folder.write("post.md", text).run(&["sync", "study", "--writeup", "post.md"]).exits(status);
        folder.read("post.md")
    };
    assert_eq!(sync(marked("throughput", "2.5 Gbit/s"), 2), marked("throughput", "2.5 Gbit/s"));
    assert_eq!(sync(marked("throughput", "12 req/s"), 0), marked("throughput", "2500 req/s"));
    assert_eq!(sync(marked("bytes_per_s", "4 MB/s"), 0), marked("bytes_per_s", "500 MB/s"));
}

#[test]
fn cells_that_show_their_unit_are_measures_unless_they_were_set() {
    let columns = "accuracy,recall_pct,cost,cost_usd,memory,load";
    let folder = study(columns, ["68.4%,12%,$0.56,\"$1,200.50\",900 MB,50%", "50%,10%,$1,$2,1.5 GiB,50%"]);
    for claim in [
        "mean(oak, measure=accuracy) = 68.4%",
        "mean(oak, measure=recall_pct) = 12%",
        "mean(oak, measure=cost) = 56 cents",
        "mean(oak, measure=cost_usd) = $1,200.50",
        "p50(oak, measure=memory) = 0.9 GB",
        "p50(elm, measure=memory) = 1,536 MiB",
        "p50(oak, load=50%).n = 12",
    ] {
        check(&folder, claim, 0);
    }
}

#[test]
fn sizes_that_each_mode_was_given_stay_a_label_and_doubtful_ones_make_no_measure() {
    let folder = Folder::new();
    let row = |it: usize| {
        let (mode, memory) = (["oak", "elm"][it % 2], ["128MB", "512MB", "2048MB"][it % 3]);
        let disk = if it.is_multiple_of(2) { format!("8{it:02} GB") } else { format!("1.5{it:02} GB") };
        format!("{mode},{memory},{disk},{}.{it}\n", 900 >> (it % 3))
    };
    folder.write("study/r.csv", format!("mode,memory,disk_bytes,time_ms\n{}", String::from_iter((0..60).map(row))));
    check(&folder, "p50(oak, memory=512MB).n = 10", 0);
    check(&folder, "p50(elm, measure=disk_bytes) < 2 GB", 2);
}

#[test]
fn thousands_with_a_point_among_hundreds_are_not_taken_for_decimals() {
    let table = |slow: &str| String::from_iter((1..10).map(|it| format!("oak\t87{it}\nelm\t{slow}{it}\n")));
    let folder = Folder::new();
    folder.write("study/r.tsv", format!("mode\ttime_ms\n{}", table("1.51")));
    assert_has(&folder.refusal("study"), &["decimal_mark"]);
    folder.write("study/report.toml", "decimal_mark = \",\"\n");
    check(&folder, "p50(elm) = 1,515 ms", 0);
    folder.write("study/report.toml", "").write("study/r.tsv", format!("mode\ttime_ms\n{}", table("1.5")));
    check(&folder, "p50(elm) = 1.55 ms", 0);
}

#[test]
fn a_rate_by_another_unit_than_the_second_is_no_time() {
    for name in ["ops_per_ms", "Throughput (ops/us)", "ns_per_day"] {
        let folder = study(name, ["800", "200"]);
        let wins = format!("wins(oak, elm, measure=\"{name}\").k = 1");
        check(&folder, &wins, 0);
        check(&folder, &format!("mean(oak, measure=\"{name}\") = 800"), 0);
    }
    check(&study("pause_ms_per_min", ["8", "2"]), "p50(oak, measure=pause_ms_per_min) = 8 ms", 0);
    check(&study("cpu/ms", ["8", "2"]), "p50(oak, measure=cpu/ms) = 8 ms", 0);
}

#[test]
fn a_column_of_units_that_differ_converts_its_measure_or_leaves_it_out() {
    check(&study("memory,memory_unit", ["1.5,GB", "800,MB"]), "p50(oak, measure=memory) = 1,500 MB", 0);
    check(&study("memory,memory_unit", ["1.5,GB", "0.8,GB"]), "p50(oak, measure=memory) = 1.5", 0);
    check(&study("throughput,throughput_unit", ["15,ops/s", "8,ops/sec"]), "p50(oak, measure=throughput) = 15", 0);
    let folder = study("throughput,throughput_unit", ["1.5,Mops", "800,kops"]);
    assert_has(&folder.run(&["build", "study"]).exits(0).stdout, &["`throughput` is left out"]);
    check(&folder, "p50(oak, measure=throughput) = 1.5", 2);
}

#[test]
fn a_monitors_clock_is_no_measure_and_one_unit_makes_no_column_last_for_years() {
    let folder = Folder::new();
    let rows = String::from_iter((0..40).map(|it| format!("{it}.0,{}.5\n", 50 + it * 7 % 11)));
    folder.write("log/oak.csv", format!("Elapsed Seconds,cpu_pct\n{rows}"));
    let screen = folder.run(&["build", "log", "--time", "none"]).exits(0).stdout;
    assert!(screen.contains("cpu_pct") && !screen.contains("Elapsed Seconds"), "{screen}");

    let folder = study("load_duration,wait_time", ["674876225,3", "574876225,4"]);
    let check = |claim: &str| folder.run(&["check", "study", "--unit", "s", "--claim", claim]).status;
    assert_eq!([check("p50(oak, measure=wait_time) = 3 s"), check("p50(oak, measure=load_duration) > 1 s")], [0, 2]);
}
