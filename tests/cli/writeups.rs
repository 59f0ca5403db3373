//! `report check --writeup` and `report sync`.

use crate::support::*;
use crate::three_modes;

pub fn marked(directive: &str, body: &str) -> String {
    format!("<!-- report: {directive} -->{body}<!-- /report -->")
}

pub fn check(folder: &Folder) -> Ran {
    folder.run(&["check", "in", "--writeup", "post.md"])
}

pub fn sync(folder: &Folder) -> Ran {
    folder.run(&["sync", "in", "--writeup", "post.md"])
}

/// Moves the median of `slow` from 1,100.5 to 1,110.5 ms.
fn slow_down_a_record(folder: &Folder) {
    folder.write("in/run.jsonl", folder.read("in/run.jsonl").replacen("1000.5", "5000.5", 1));
}

#[test]
fn a_changed_record_is_found_at_its_line_and_sync_changes_no_other_byte() {
    let folder = three_modes();
    let post = |median| {
        format!(
            "\u{feff}# Tïtle  \r\n\r\nFast: {}.\r\nSlow: {}, no newline",
            marked("p50(fast)", "111 ms"),
            marked("p50(slow)", median)
        )
    };
    check(folder.write("post.md", post("**1.10&nbsp;s**"))).exits(0);
    slow_down_a_record(&folder);
    let stale = check(&folder).exits(1).stdout;
    assert!(
        stale.contains("post.md:4: p50(slow) reads **1.10&nbsp;s**, and the records give 1.11 s")
            && !stale.contains("post.md:3"),
        "{stale}"
    );
    sync(&folder).exits(0);
    assert_eq!(folder.read("post.md"), post("**1.11&nbsp;s**"));
    let written = || folder.path("post.md").metadata().unwrap().modified().unwrap();
    let first = written();
    sync(&folder).exits(0);
    assert_eq!(written(), first);
    check(&folder).exits(0);
}

#[test]
fn sync_keeps_the_unit_and_digits_that_the_author_wrote() {
    let folder = three_modes();
    let table = [
        ("p50(slow)", "9.999 seconds", "1.101 seconds"),
        ("p50(slow)", "9,999.00 ms", "1,100.50 ms"),
        ("p50(slow)", "about 9s", "about 1s"),
        ("p50(slow)", "", "1.10 s"),
        ("p50(fast)", "", "111 ms"),
        ("p50(fast) - p50(slow)", "−1 ms", "−990 ms"),
        ("p50(slow) - p50(fast)", "+0.1 s", "+1.0 s"),
        ("p50(fast) - p50(slow)", "&minus;1 ms", "&minus;990 ms"),
        ("p50(fast)", "5 s", "0.1 s"),
        ("p50(fast)", "sub-200 ms", "sub-111 ms"),
        ("p95(slow).hi", "2 s", "open"),
        ("success(slow)", "50.0 %", "100.0 %"),
        ("success(slow).n", "1", "21"),
    ];
    folder.write("post.md", table.map(|(figure, before, _)| format!("x {}\n", marked(figure, before))).concat());
    sync(&folder).exits(0);
    assert_eq!(
        folder.read("post.md"),
        table.map(|(figure, _, after)| format!("x {}\n", marked(figure, after))).concat()
    );
    check(&folder).exits(0);
}

#[test]
fn markers_in_code_are_left_alone() {
    let folder = three_modes();
    let example = marked("p50(no such mode)", "1 s");
    let post = |median| {
        format!(
            "```md\n{example}\n```\n\n    {example}\n\n- ~~~\n  {example}\n  ~~~\n\nSay `{example}`: {}\n",
            marked("p50(fast)", median)
        )
    };
    sync(folder.write("post.md", post("1 ms"))).exits(0);
    assert_eq!(folder.read("post.md"), post("111 ms"));
}

#[test]
fn a_changed_verdict_fails_and_is_never_reworded() {
    let folder = three_modes();
    folder.write("in/report.toml", "[[claim]]\nid = 'quick'\ntest = 'p50(slow) < 1.155 s'");
    let post = format!(
        "Intro.\n\nSo {}\n",
        marked("claim(quick)", &format!("it is quick, at {}.", marked("p50(slow)", "1.10 s")))
    );
    check(folder.write("post.md", &post)).exits(0);
    // The upper end moves from 1,150.5 to 1,160.5 ms.
    slow_down_a_record(&folder);
    assert_has(
        &sync(&folder).exits(3).stderr,
        &["post.md:3: the claim `quick` is inconclusive, where supported is expected"],
    );
    assert_eq!(folder.read("post.md"), post);
    assert_has(&check(&folder).exits(1).stdout, &["post.md:3: the claim `quick`"]);
}

#[test]
fn tables_and_charts_follow_the_records() {
    let folder = three_modes();
    let markers = [
        "table(latency, run=run)",
        "table(differences, a=fast, b=slow)",
        "chart(latency)",
        "chart(differences, env=local, format=png)",
    ];
    folder.write("post.md", markers.map(|marker| marked(marker, "\n") + "\n\n").concat());
    check(&folder).exits(1);
    sync(&folder).exits(0);
    assert_has(
        &folder.read("post.md"),
        &["| slow | 1,100 ms (1,050 to 1,150) |", "fast minus that of slow", "](post-charts/latency-run.svg)"],
    );
    assert!(
        std::fs::read(folder.path("post-charts/differences-local-twin--slow.png")).unwrap().starts_with(b"\x89PNG")
    );
    check(folder.write("post.md", folder.read("post.md").replace("|---|", "| ----- |"))).exits(0);

    slow_down_a_record(&folder);
    assert_has(&check(&folder).exits(1).stdout, &["post.md:1: the table", "the chart of chart(latency)"]);
    sync(&folder).exits(0);
    check(&folder).exits(0);
    std::fs::remove_file(folder.path("post-charts/latency-run.svg")).unwrap();
    check(&folder).exits(1);
}

#[test]
fn a_broken_marker_is_an_error_at_its_line_and_nothing_is_written() {
    let folder = three_modes();
    let stale = marked("p50(fast)", "1 ms");
    for (broken, words) in [
        ("<!-- report: p50(fast) -->1 ms".to_owned(), "has no `<!-- /report -->`"),
        ("<!-- /report -->".to_owned(), "closes no marker"),
        (marked("p50(fats)", "1 ms"), "`fast`"),
        (marked("p50(fast)", "110"), "needs its unit"),
        (marked("p50(fast)", "1,5 s"), "not a number like"),
        (marked("p50(fast)", "1 ms to 2 ms"), "more than one number"),
        (marked("p50(fast)", "is it open?"), "holds no number"),
        (marked("p50(fast) - p50(slow)", "50 ms slower"), "has changed sign"),
        (marked("claim(x)", "So."), "no [[claim]]"),
        (marked("table(latancy)", ""), "`latency`"),
    ] {
        let post = format!("A {stale}\n\n{broken}\n");
        assert_has(&sync(folder.write("post.md", &post)).exits(2).stderr, &["post.md:3: ", words]);
        assert_eq!(folder.read("post.md"), post);
    }
    assert_has(&check(folder.write("post.md", "No markers.")).exits(2).stderr, &["nothing to check"]);
}

#[test]
fn in_github_actions_stale_lines_are_annotated() {
    let folder = three_modes();
    folder.write("post.md", format!("\nIt is {}\n", marked("success(fast)", "50%")));
    let ran = Ran::of(folder.command(&["check", "in", "--writeup", "post.md"]).env("GITHUB_ACTIONS", "true")).exits(1);
    assert_has(
        &ran.stdout,
        &["\n::error file=post.md,line=2::success(fast) reads 50%25, and the records give 100%25\n"],
    );
    assert!(!check(&folder).stdout.contains("::error"));
}

#[cfg(unix)]
#[test]
fn sync_keeps_a_link_and_the_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = three_modes();
    folder.write("real.md", marked("p50(fast)", "1 ms"));
    std::fs::set_permissions(folder.path("real.md"), PermissionsExt::from_mode(0o664)).unwrap();
    symlink("real.md", folder.path("post.md")).unwrap();
    sync(&folder).exits(0);
    assert_eq!(folder.read("real.md"), marked("p50(fast)", "111 ms"));
    assert_eq!(folder.path("real.md").metadata().unwrap().permissions().mode() & 0o777, 0o664);
}

#[test]
fn a_number_keeps_a_unit_that_is_spelled_out_and_is_not_rewritten_in_an_unknown_one() {
    let row = |n: usize| format!("a,{n}.5,0.25,50,{}", usize::from(!n.is_multiple_of(4)));
    let folder = crate::compare::table("mode,elapsed_ms,cost_usd,tokens_per_s,correct", (0..12).map(row));
    for (measure, was, now) in [
        ("cost_usd", "2 cents", "25 cents"),
        ("cost_usd", "0.00 a call", "0.25 a call"),
        ("correct", "8 per cent", "75 per cent"),
    ] {
        sync(folder.write("post.md", marked(&format!("mean(a, measure={measure})"), was))).exits(0);
        assert_has(&folder.read("post.md"), &[&format!(">{now}<")]);
    }
    let post = marked("mean(a, measure=tokens_per_s)", "3,000 tokens/min");
    assert_has(&sync(folder.write("post.md", &post)).exits(2).stderr, &["post.md:1", "`tokens/min` is no unit"]);
    assert_eq!(folder.read("post.md"), post);
}

#[test]
fn a_number_takes_the_unit_of_its_column_and_no_other_currency() {
    let folder = crate::compare::table("mode,elapsed_ms,cost_usd,rss_mb", (0..12).map(|n| format!("a,{n}.5,0.25,896")));
    for (was, now) in [("", "896 MB"), ("1 MB", "896 MB"), ("1 MiB", "896 MiB"), ("1", "896")] {
        sync(folder.write("post.md", marked("p50(a, measure=rss_mb)", was))).exits(0);
        assert_has(&folder.read("post.md"), &[&format!(">{now}<")]);
    }
    let exact =
        crate::compare::table("mode,elapsed_ms,vram_gib,cost_per_gb", (0..12).map(|n| format!("a,{n}.5,7,0.25")));
    for (measure, was, now) in [("vram_gib", "1.0 GB", "7.5 GB"), ("cost_per_gb", "$0.01", "$0.25")] {
        sync(exact.write("post.md", marked(&format!("mean(a, measure={measure})"), was))).exits(0);
        assert_has(&exact.read("post.md"), &[&format!(">{now}<")]);
    }
    for (measure, was, cause) in [
        ("rss_mb", "0.9 GB", "column names"),
        ("cost_usd", "€0.25", "US dollars"),
        ("cost_usd", "0.1 euros", "US dollars"),
    ] {
        let post = marked(&format!("mean(a, measure={measure})"), was);
        assert_has(&sync(folder.write("post.md", &post)).exits(2).stderr, &["post.md:1", cause]);
    }
}

#[test]
fn two_totals_of_a_suite_have_a_ratio_where_both_modes_did_all_of_it() {
    let rows = ["a,x,1,100", "a,y,2,900", "b,x,1,50", "b,y,2,700", "c,x,1,60"];
    let folder = crate::compare::table("mode,case,elapsed_ms,out_bytes", rows.repeat(3).into_iter().map(str::to_owned));
    let saving = |mode: &str| format!("1 - suite_total({mode}, measure=out_bytes) / suite_total(a, measure=out_bytes)");
    sync(folder.write("post.md", marked(&saving("b"), "1%"))).exits(0);
    assert_has(&folder.read("post.md"), &[">25%<"]);
    sync(folder.write("post.md", marked(&saving("c"), "1%"))).exits(2);
    let bound = format!("{} > 10%", saving("b"));
    assert_has(&folder.run(&["check", "in", "--claim", &bound]).exits(2).stderr, &["no interval"]);
}
