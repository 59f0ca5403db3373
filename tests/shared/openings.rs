//! What the pages of real studies open with. The figures are those that come with the records.

use crate::shared;
use crate::support::*;

/// The Markdown of a report's results.
fn results(path: &str) -> String {
    let folder = Folder::new();
    folder.build(&shared(path));
    folder.read("out/report.md").split("\n## ").nth(1).unwrap().to_owned()
}

#[test]
fn four_providers_open_in_order_with_their_failures() {
    let results = results("other-tools/llmperf");
    let rows = ["| 1 | groq_70b | 804 ms", "| 2 | anyscale_70b | 2,257 ms", "| 3 | bedrock_70b", "| 4 | lepton_70b"];
    assert_has(&results, &rows);
    assert_has(&results, &["| 130 of 150 (87%)", "groq_70b is 2.8 times as fast as anyscale_70b."]);
}

#[test]
fn the_currency_page_opens_with_both_stories_and_the_reason() {
    let results = results("currency-benchmark");
    assert_has(&results, &["cannot tell whether verified or a2a_only is faster", "7 of 27 timed records"]);
    assert_has(&results, &["by 221 ms", "1.87 s against 2.09 s", "2.16 s against 2.20 s, a gap of 42 ms"]);
}

#[test]
fn one_table_has_every_measure_of_two_models_and_speed_and_score_have_their_own_verdicts() {
    let results = results("wild/llm-script");
    let row = |model: &str| results.lines().find(|line| line.starts_with('|') && line.contains(model)).unwrap();
    assert_has(row("Mode"), &["Median time |", "p95", "time to first token", "tokens a second", "Share right"]);
    // 157 and 229 of 240 are right.
    assert_has(row("swift"), &["| 7 of 240 (2.9%)", "| 65.4% ("]);
    assert_has(row("sage"), &["| none", "| 95.4% (", "| 164 ms (", "| 363/s ("]);
    assert_has(&results, &["swift is faster than sage", "sage is right more often than swift"]);
}
