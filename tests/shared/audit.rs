//! Real articles held against their records, and the traps that markers and `check` once fell into.

use rand::{RngExt, SeedableRng};
use regex::{Captures, Regex};
use rust_decimal::Decimal;
use serde_json::{Value, json};

use crate::shared;
use crate::support::*;

/// The lines of the retelling's table.
const TABLE: std::ops::RangeInclusive<u64> = 90..=95;

fn article(name: &str) -> String {
    std::fs::read_to_string(shared(&format!("articles/{name}"))).unwrap()
}

fn audit(article: &str, records: &str) -> Value {
    Folder::new().write("article.txt", article).run(&["audit", "article.txt", &shared(records), "--json"]).json()
}

fn having<'a>(audit: &'a Value, status: &str) -> Vec<&'a Value> {
    audit["numbers"].as_array().unwrap().iter().filter(|number| number["status"] == status).collect()
}

fn reproduced_in_table(audit: &Value) -> usize {
    having(audit, "reproduced").iter().filter(|number| TABLE.contains(&number["line"].as_u64().unwrap())).count()
}

fn table_figure() -> Regex {
    Regex::new(r"\| ([0-9.]+)(%|ms|s) ").unwrap()
}

#[test]
fn the_retelling_reproduces_and_its_comparison_is_not_supported() {
    let outcome = audit(&article("retelling.txt"), "currency-benchmark");
    assert_eq!((reproduced_in_table(&outcome), having(&outcome, "wrong").len()), (20, 0));
    find(&outcome["numbers"], json!({"text": "1.87s", "figure": "p50(verified, run=live-2026-07-28-run2, class=all)"}));
    for line in [17, 81] {
        find(&outcome["numbers"], json!({"line": line, "text": "3.08 秒", "status": "unmatched"}));
    }
    let ran = Folder::new().run(&["audit", &shared("articles/retelling.txt"), &shared("currency-benchmark")]).exits(3);
    let said = ran.stdout.split_whitespace().collect::<Vec<_>>().join(" ");
    assert_has(
        &said,
        &["The records cannot tell verified from a2a_only", "includes fixtures", "a request that failed"],
    );
}

#[test]
fn exactly_the_six_stale_figures_of_the_frameworks_are_wrong() {
    let outcome = audit(&article("agent-frameworks.md"), "wild/agent-frameworks");
    let wrong = Vec::from_iter(having(&outcome, "wrong").iter().map(|it| json!([it["text"], it["records_give"]])));
    let stale = [
        ["9.87", "9.78"],
        ["93s", "74 s"],
        ["7,006", "7,530"],
        ["9.42", "9.37"],
        ["506s", "351 s"],
        ["8,823", "7,739"],
    ];
    assert_eq!(wrong, stale.map(|pair| json!(pair)));
    assert_eq!((having(&outcome, "reproduced").len(), having(&outcome, "unmatched").len()), (9, 0));
    assert_eq!(outcome["status"], 1);
    let [first, second] = &outcome["comparisons"].as_array().unwrap()[..] else { panic!("{outcome:#}") };
    assert_has(first["test"].as_str().unwrap(), &["(msagent) < ", "(autogen)"]);
    assert_has(second["test"].as_str().unwrap(), &["(agents_sdk) < ", "(langgraph)"]);
    assert_eq!(first["verdict"], "supported");
    assert!(second["verdict"] == "inconclusive" || second["verdict"] == "insufficient_data");
}

#[test]
fn any_one_changed_figure_is_wrong_and_no_other() {
    let original = article("retelling.txt");
    let figures = Vec::from_iter(table_figure().captures_iter(&original).map(|found| found.get(1).unwrap()));
    assert_eq!(figures.len(), 20);
    for (figure, step) in figures.iter().flat_map(|figure| [(figure, 1), (figure, -1)]) {
        let number: Decimal = figure.as_str().parse().unwrap();
        let (other, mut changed) = ((number + Decimal::new(step, number.scale())).to_string(), original.clone());
        changed.replace_range(figure.range(), &other);
        let outcome = audit(&changed, "currency-benchmark");
        let [wrong] = having(&outcome, "wrong")[..] else { panic!("{other}: {outcome:#}") };
        assert!(wrong["text"].as_str().unwrap().starts_with(&other), "{other}: {wrong}");
        assert_eq!(wrong["line"], original[..figure.start()].lines().count());
        assert_eq!(reproduced_in_table(&outcome), 19);
    }
}

#[test]
fn few_of_a_thousand_random_numbers_are_called_reproduced() {
    let (original, mut random) = (article("retelling.txt"), rand_xoshiro::Xoshiro256PlusPlus::seed_from_u64(13));
    // Each lies where the real ones do, and has their digits.
    let mut other = |found: &Captures| {
        let (lo, hi, decimals) = match (&found[1], &found[2]) {
            ("100", _) => (90.0, 100.0, 0),
            (_, "%") => (90.0, 100.0, 2),
            (_, "ms") => (200.0, 700.0, 0),
            _ => (1.0, 7.0, 2),
        };
        format!("| {:.decimals$}{} ", random.random_range::<f64, _>(lo..hi), &found[2])
    };
    let trial =
        |_| reproduced_in_table(&audit(&table_figure().replace_all(&original, &mut other), "currency-benchmark"));
    let reproduced: usize = (0..50).map(trial).sum();
    println!("{reproduced} of 1,000 random numbers were called reproduced");
    assert!(reproduced < 20);
}

#[test]
fn a_marked_article_passes_check_and_is_marked_only_once() {
    let marker = Regex::new("(<wbr>)?<!--.*?-->").unwrap();
    for (name, records, markers) in [
        ("retelling.txt", "currency-benchmark", "31 of 31"),
        ("agent-frameworks.md", "wild/agent-frameworks", "9 of 9"),
    ] {
        let (folder, records) = (Folder::new(), shared(records));
        folder.write("post.md", article(name)).run(&["audit", "post.md", &records, "--mark"]);
        let marked = folder.read("post.md");
        assert_eq!(marker.replace_all(&marked, ""), article(name));
        assert_has(&folder.run(&["check", &records, "--writeup", "post.md"]).exits(0).stdout, &[markers]);
        folder.run(&["audit", "post.md", &records, "--mark"]);
        assert_eq!(folder.read("post.md"), marked);
    }
}

#[test]
fn an_article_of_a_megabyte_is_audited_whole() {
    let one = article("retelling.txt") + "\n\n";
    let copies = (1 << 20) / one.len() + 1;
    let outcome = audit(&one.repeat(copies), "currency-benchmark");
    assert_eq!((having(&outcome, "reproduced").len(), having(&outcome, "wrong").len()), (31 * copies, 0));
}

#[test]
fn an_article_about_other_records_does_not_pass() {
    for (name, records) in [("agent-frameworks.md", "currency-benchmark"), ("retelling.txt", "wild/llm-script")] {
        let outcome = audit(&article(name), records);
        assert_eq!((having(&outcome, "reproduced").len(), having(&outcome, "wrong").len()), (0, 0));
        assert_eq!(outcome["status"], 3);
        assert_has(outcome["summary"].as_str().unwrap(), &["nothing to do with them", "Nothing was checked"]);
    }
}

fn copy_of(trap: &str) -> Folder {
    let folder = Folder::new();
    for (name, bytes) in files_under(shared(&format!("traps/{trap}")).as_ref()) {
        folder.write(&name, bytes);
    }
    folder
}

#[test]
fn a_marker_never_gets_the_other_hosts_number() {
    let (folder, sync) = (copy_of("alias-shift"), ["sync", ".", "--writeup", "post.md"]);
    folder.run(&sync).exits(0);
    let post = folder.read("post.md");
    assert_has(&post, &["-->101 ms<!--"]);
    folder.write("a.csv", folder.read("later/a.csv.txt"));
    assert_has(&folder.run(&sync).exits(2).stderr, &["`host-1`", "[names]"]);
    assert_eq!(folder.read("post.md"), post);
}

#[test]
fn sync_stops_at_a_change_of_sign() {
    let folder = copy_of("sign");
    let post = folder.read("post.md");
    assert_has(&folder.run(&["sync", ".", "--writeup", "post.md"]).exits(2).stderr, &["the sentence needs rewording"]);
    assert_eq!(folder.read("post.md"), post);
}

#[test]
fn check_does_not_pass_beside_an_unread_table() {
    let ran = Folder::new().run(&["check", &shared("traps/check-skipped"), "--claim", "p50(a) < p50(b)"]).exits(3);
    assert_has(&ran.stdout, &["cannot pass", "tue.csv"]);
}
