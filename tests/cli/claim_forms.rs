//! Claims and markers on any measure and label: means, ratios, margins, and run against run.

use crate::claims::assert_verdicts;
use crate::shop::*;
use crate::support::*;
use crate::writeups::{check, marked, sync};

#[test]
fn any_measure_label_and_statistic_can_be_claimed() {
    assert_verdicts(
        &shop(&["today"]),
        &[
            ("p50(direct, measure=ttft_ms) < p50(cached, measure=ttft_ms)", "supported"),
            ("p50(direct) < p50(cached)", "contradicted"),
            ("mean(direct, measure=correct) > mean(cached, measure=correct)", "supported"),
            ("mean(direct, measure=correct) = 95%", "supported"),
            ("mean(direct, measure=correct).k = 152", "supported"),
            ("mean(direct, measure=correct) - mean(cached, measure=correct) = 45 points", "supported"),
            ("mean(direct, measure=correct) - mean(cached, measure=correct) = 90%", "supported"),
            ("p90(cached, concurrency=16, case=search) < 80 ms", "supported"),
            ("p99(cached, concurrency=16, case=search) < 80 ms", "insufficient_data"),
            ("p50(cached, concurrency!=16).n = 80", "supported"),
            ("p50(cached, concurrency=4) ~ p50(cached, concurrency=16) within 30%", "supported"),
            // 160 answers in about a second.
            ("throughput(cached) > 100", "supported"),
            ("throughput(cached) > 400/s", "contradicted"),
            ("p50(direct) / p50(cached) > 2", "supported"),
            ("p50(direct) / p50(cached) > 4x", "contradicted"),
            ("p50(proxy) / p50(direct) > 1", "inconclusive"),
            ("1 - p50(cached) / p50(direct) > 50%", "supported"),
            ("failed(cached) < 5%", "supported"),
        ],
    );
}

#[test]
fn a_run_is_held_against_a_run_and_runs_give_one_verdict() {
    let (folder, today) = (shop(&DAYS), median("direct"));
    let equality = format!("p50(direct) = {today:.2} ms");
    assert_verdicts(
        &folder,
        &[
            ("p50(direct, run=today) - p50(direct, run=yesterday) < 25%", "supported"),
            // Two sittings can differ by a tenth.
            ("p50(direct, run=today) - p50(direct, run=yesterday) < 1%", "inconclusive"),
            ("p50(direct, run=today) - p50(cached, run=yesterday) < 10%", "contradicted"),
            ("p50(cached) < p50(direct)", "supported"),
            (&equality, "contradicted"),
        ],
    );
    assert_has(
        &folder.run(&["check", "in", "--claim", &equality]).exits(1).stdout,
        &["That number is p50(direct, run=today)."],
    );
}

#[test]
fn every_kind_of_figure_can_be_marked_and_synced() {
    let (folder, [cached, direct]) = (shop(&["today"]), ["cached", "direct"].map(median));
    let (all, ttft) = (times("today", "cached"), values("today", "cached", |it| Some(it.ttft)));
    let busy = values("today", "cached", |it| (it.concurrency == 16).then_some(it.latency));
    let spread = (all.iter().map(|it| (it - mean(&all)).powi(2)).sum::<f64>() / 159.0).sqrt();
    let table = [
        ("p50(cached, measure=ttft_ms)", "1.0 ms", format!("{:.1} ms", percentile(&ttft, 50))),
        ("mean(cached)", "1.00 毫秒", format!("{:.2} 毫秒", mean(&all))),
        ("mean(direct, measure=correct)", "", "95.0%".to_owned()),
        ("p99(cached, concurrency=16, case=search)", "1 ms", format!("{:.0} ms", percentile(&busy, 99))),
        ("p50(cached, quantile=linear)", "1.00 ms", format!("{:.2} ms", (all[79] + all[80]) / 2.0)),
        ("max(cached) in ms with decimal comma", "1,0", format!("{:.1}", all[159]).replace('.', ",")),
        ("sd(cached)", "1.00 ms", format!("{spread:.2} ms")),
        ("p50(direct) / p50(cached)", "9.9x faster", format!("{:.1}x faster", direct / cached)),
        ("1 - p50(cached) / p50(direct)", "9% lower", format!("{:.0}% lower", 100.0 - 100.0 * cached / direct)),
        ("p50(direct) - p50(cached)", "9%", format!("{:.0}%", 100.0 * (direct - cached) / cached)),
    ];
    let post = |body: &dyn Fn(&(&str, &str, String)) -> String| {
        table.iter().map(|it| format!("x {}\n", marked(it.0, &body(it)))).collect::<String>()
    };
    sync(folder.write("post.md", post(&|it| it.1.to_owned()))).exits(0);
    assert_eq!(folder.read("post.md"), post(&|it| it.2.clone()));
    check(&folder).exits(0);
}

#[test]
fn throughput_is_answers_over_the_time_from_the_first_start_to_the_last_end() {
    let folder = Folder::new();
    let rows: String =
        (0..40).map(|place| format!("a,2026-03-01T10:00:{:02}.{}Z,500,true\n", place / 2, place % 2 * 5)).collect();
    folder.write("in/run.csv", format!("mode,started_at,latency_ms,success\n{rows}"));
    sync(folder.write("post.md", format!("x {}", marked("throughput(a)", "9.9 req/s")))).exits(0);
    assert_has(&folder.read("post.md"), &["-->2.0 req/s<!--"]);
}

#[test]
fn an_unknown_label_or_measure_gets_the_nearest_name() {
    let folder = shop(&["today"]);
    for (claim, words) in [
        ("p50(cached, concurency=4) < 1 s", "the nearest is `concurrency`"),
        ("p50(cached, measure=ttft) < 1 s", "the nearest is `ttft_ms`"),
        ("p50(cached, concurrency=17) < 1 s", "the nearest is `16`"),
        ("p50(cached, ttft_ms=4) < 1 s", "write measure=ttft_ms"),
        ("p50(cached, measure=ttft_ms) < p50(direct)", "the same `measure`"),
        ("p50(cached) < p50(cached)", "the same records"),
        ("max(cached) < max(direct)", "no interval"),
    ] {
        assert_has(&folder.run(&["check", "in", "--claim", claim]).exits(2).stderr, &[words]);
    }
}

#[test]
fn a_margin_must_hold_in_each_group_of_unlike_work() {
    let folder = Folder::new();
    // `new` is a fifth slower at each size, and seems far faster because it ran the small one more often.
    let row = |place: usize| {
        let (mode, is_large) = (["old", "new"][place % 2], (place / 2).is_multiple_of(4) == (place % 2 == 1));
        let time = (100.0 + (place * 7 % 5) as f64) * if is_large { 10.0 } else { 1.0 } * [1.0, 1.2][place % 2];
        format!("{mode},{},{time},true\n", if is_large { "large" } else { "small" })
    };
    folder.write("in/run.csv", format!("mode,size,latency_ms,success\n{}", (0..240).map(row).collect::<String>()));
    assert_verdicts(
        &folder,
        &[
            ("p50(new) - p50(old) < 5%", "contradicted"),
            ("p50(new) - p50(old) < 40%", "supported"),
            ("p50(new) - p50(old) < 100 ms", "inconclusive"),
            ("p50(new) ~ p50(old) within 5%", "contradicted"),
        ],
    );
}

#[test]
fn success_is_never_supported_where_nothing_tells_failure() {
    let folder = Folder::new();
    folder.write(
        "in/run.csv",
        format!("mode,latency_ms\n{}", (0..99).map(|time| format!("a,{time}.5\n")).collect::<String>()),
    );
    let lacking = ["success(a) > 50%", "success(a) = 100%", "answered(a).k = 99", "failed(a) < 50%"];
    assert_verdicts(&folder, &lacking.map(|claim| (claim, "insufficient_data")));
    folder.write("post.md", format!("x {}", marked("success(a)", "100%")));
    assert_has(&check(&folder).exits(1).stdout, &["nothing in the records says whether one failed"]);
    sync(&folder).exits(2);
}

#[test]
fn check_does_not_pass_while_a_table_went_unread() {
    let (folder, args) = (shop(&["today"]), ["check", "in", "--claim", "p50(cached) < 1 s"]);
    folder.run(&args).exits(0);
    folder.write("in/more.csv", "variant,took\ncached,5000.5\ncached,5100.5\n");
    assert_has(&folder.run(&args).exits(3).stdout, &["cannot pass", "more.csv"]);
}

#[test]
fn sync_never_turns_a_number_round() {
    let folder = shop(&["today"]);
    for (figure, body) in [
        ("p50(cached) - p50(direct)", "50 ms"),
        ("p50(cached) - p50(direct)", "0 ms"),
        ("p50(direct) - p50(cached)", "-50 ms"),
        ("p50(cached) - p50(direct)", "9%"),
        ("1 - p50(direct) / p50(cached)", "9%"),
        ("p50(cached) / p50(direct)", "2.9x"),
    ] {
        let post = format!("It is {} faster, at {}.\n", marked(figure, body), marked("p50(cached)", "1 ms"));
        assert_has(&sync(folder.write("post.md", &post)).exits(2).stderr, &["post.md:1: ", "needs rewording"]);
        assert_eq!(folder.read("post.md"), post);
        assert_has(&check(&folder).exits(1).stdout, &["needs rewording"]);
    }
}

#[test]
fn a_table_has_the_columns_and_groups_that_its_marker_asks_for() {
    let folder = shop(&["today"]);
    let marker = "table(latency, columns=[p99, mean(correct), ttft_ms, n], by=concurrency)";
    sync(folder.write("post.md", marked(marker, "\n") + "\n")).exits(0);
    let post = folder.read("post.md");
    let rows: Vec<&str> = post.lines().filter(|line| line.starts_with('|') && line.contains("direct")).collect();
    let busy = values("today", "direct", |it| (it.concurrency == 16).then_some(it.latency));
    assert_eq!(rows.len(), 2, "{post}");
    assert_has(rows[1], &[&format!("{:.0}", percentile(&busy, 99)), "100%", "80"]);
    assert_has(&post, &["p99", "first token"]);
    check(&folder).exits(0);
}

fn hosts(order: [(&str, f64); 2]) -> String {
    let round =
        |round: u32| order.map(|(host, time)| format!("{host}.example.com,{}\n", time + f64::from(round % 3))).concat();
    format!("mode,latency_ms\n{}", (0..21).map(round).collect::<String>())
}

#[test]
fn an_alias_never_comes_to_mean_another_host() {
    let (folder, post) = (Folder::new(), |time| format!("x {}", marked("p50(host-1, run=b)", time)));
    folder.write("in/b.csv", hosts([("near", 100.0), ("far", 900.0)]));
    sync(folder.write("post.md", post("99 ms"))).exits(0);
    assert_eq!(folder.read("post.md"), post("101 ms"));
    // A later file moves nothing, in whatever order it has the hosts.
    check(folder.write("in/c.csv", hosts([("far", 800.0), ("near", 110.0)]))).exits(0);
    folder.write("in/a.csv", hosts([("far", 700.0), ("near", 120.0)]));
    assert_has(&sync(&folder).exits(2).stderr, &["post.md:1: `host-1`", "[names]"]);
    folder.run(&["check", "in", "--claim", "p50(host-1, run=b) < 200 ms"]).exits(2);
    assert_eq!(folder.read("post.md"), post("101 ms"));

    // The one file is recorded anew, in another order.
    let folder = Folder::new();
    folder.write("in/b.csv", hosts([("far", 900.0), ("near", 105.0)])).write("post.md", post("101 ms"));
    assert_has(&sync(&folder).exits(2).stderr, &["[names]"]);
}

#[test]
fn a_stale_marker_is_redacted() {
    let folder = Folder::new();
    folder.write("in/b.csv", hosts([("near", 100.0), ("far", 900.0)]));
    for directive in ["p50(near.example.com)", "p50(near.example.com, rn=b)"] {
        folder.write("post.md", format!("x {}", marked(directive, "5 ms on near.example.com")));
        for ran in [check(&folder), folder.run(&["check", "in", "--writeup", "post.md", "--json"])] {
            let said = ran.stdout + &ran.stderr;
            assert!(said.contains("p50(host-1") && !said.contains("example.com"), "{said}");
        }
    }
}
