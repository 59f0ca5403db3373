//! Users' text stays text in every output.

use pulldown_cmark::{Event, Options, Parser, Tag};
use serde_json::json;

use crate::support::*;
use crate::{built, ramp};

const MODES: [&str; 6] = ["a | b", "Parser<A>", "</script>", "*x*", "模式", "1. _u_ [l](x) `c` &amp; \\"];

fn study() -> Folder {
    let timed =
        MODES.iter().enumerate().flat_map(|(place, mode)| records(mode, ramp(10.5 + 100.0 * place as f64, 1.0, 10)));
    let hostile =
        json!({"failures": {"mcp": "\u{1b}[31m<img src=x onerror=alert(1)>\u{9b}\u{7}\n# \"heading\"\u{202e}"}});
    built(timed.chain([with(record("*x*", "=1+1\"><b>", 1.5), hostile)])).0
}

#[test]
fn markdown_renders_names_as_they_are() {
    let markdown = study().read("out/report.md");
    let (mut cells, mut in_cell) = (Vec::<String>::new(), false);
    for event in Parser::new_ext(&markdown, Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH) {
        match event {
            Event::Start(Tag::TableCell) => (in_cell, _) = (true, cells.push(String::new())),
            Event::End(pulldown_cmark::TagEnd::TableCell) => in_cell = false,
            Event::Text(text) if in_cell => cells.last_mut().unwrap().push_str(&text),
            Event::Html(html) | Event::InlineHtml(html) => {
                assert!(
                    ["<sup>", "</sup>", "<details><summary>", "</summary>", "</details>"].contains(&html.trim()),
                    "{html}"
                );
            }
            Event::Code(_) | Event::Start(Tag::Emphasis | Tag::Link { .. } | Tag::List(Some(_))) => panic!("{event:?}"),
            _ => {}
        }
    }
    for name in MODES.into_iter().chain(["=1+1\"><b>"]) {
        assert!(cells.iter().any(|cell| cell == name), "{name} is in no cell");
    }
}

#[test]
fn html_has_no_tag_from_the_records() {
    let html = study().read("out/index.html");
    assert_eq!(["</script>", "<img", "<b>", "<A>"].map(|tag| html.matches(tag).count()), [1, 0, 0, 0]);
    assert_has(&html, &["Parser&lt;A&gt;", "模式"]);
}

#[test]
fn charts_are_well_formed_and_show_the_names() {
    let folder = study();
    for (name, bytes) in folder.files("out/charts") {
        let svg = String::from_utf8(bytes).unwrap();
        let chart = roxmltree::Document::parse(&svg).unwrap_or_else(|cause| panic!("{name}: {cause}"));
        assert!(chart.root_element().attribute("aria-label").is_some_and(|label| label.len() > 20));
    }
    let svg = folder.read("out/charts/ranking-run.svg");
    let chart = roxmltree::Document::parse(&svg).unwrap();
    let labels: Vec<&str> = chart.descendants().filter_map(|node| node.text()).map(str::trim).collect();
    assert!(MODES.iter().all(|mode| labels.iter().any(|label| label.ends_with(mode))), "{labels:?}");
}

#[test]
fn no_control_character_reaches_the_terminal() {
    let folder = study();
    folder.write_lines("in/run\u{1b}[2J.jsonl", records("m\u{9b}2J\u{7}", [1.5]));
    for args in [
        "build in -o out",
        "records in",
        "records in --format jsonl",
        "records in --format csv",
        "records in --mode mJ",
        "compare 模式 *x* in --json",
    ] {
        let ran = folder.run(&args.split(' ').collect::<Vec<_>>());
        let printed = ran.stdout + &ran.stderr;
        assert!(
            !printed.is_empty() && !printed.contains(|letter: char| letter.is_control() && letter != '\n'),
            "{args}: {printed:?}"
        );
    }
}

/// Old and new records whose modes mean something to GitHub, Azure Pipelines or TeamCity.
fn names_for_runners() -> Folder {
    let modes =
        ["::error::a", "::add-mask::b", "c ##[error]d", "##vso[task.complete]", "@someone", "(@a/team)", "pass@4"];
    let folder = Folder::new();
    for (file, start) in [("old/r.jsonl", 10.5), ("new/r.jsonl", 90.5)] {
        folder.write_lines(file, modes.iter().flat_map(|mode| records(mode, ramp(start, 0.1, 12))));
    }
    folder
}

#[test]
fn no_name_is_a_command_to_a_ci_runner() {
    let (folder, command) = (names_for_runners(), regex::Regex::new(r"(?m)^\s*::|##\w*\[").unwrap());
    for args in [
        "build old -o out",
        "diff old new",
        "diff old new --format markdown",
        "diff old new --format json",
        "compare ::error::a ##vso[task.complete] old",
        "compare ::error::a ##vso[task.completed] old",
        "check old --claim ::error::a",
        "records old",
        "records old --format csv",
        "records old --format jsonl",
    ] {
        let ran = folder.run(&Vec::from_iter(args.split(' ')));
        let printed = ran.stdout + &ran.stderr;
        assert!(printed.contains("error::a") || printed.contains("task.complete"), "{args}: {printed}");
        assert!(!command.is_match(&printed), "{args}: {printed}");
    }
    // Programs still get the names as they were recorded.
    assert_has(&folder.run(&["diff", "old", "new", "--format", "json"]).json().to_string(), &["c ##[error]d"]);
    folder.write("export.csv", folder.run(&["records", "old", "--format", "csv"]).stdout);
    assert_eq!(cell(&folder.build("export.csv"), "c ##[error]d", "normal")["records"], 12);
}

#[test]
fn no_name_mentions_anyone() {
    let folder = names_for_runners();
    folder.build("old");
    let comment = folder.run(&["diff", "old", "new", "--format", "markdown"]).exits(1).stdout;
    let mention = regex::Regex::new(r"\W@\w").unwrap();
    for markdown in [comment, folder.read("out/report.md")] {
        let texts = Parser::new_ext(&markdown, Options::ENABLE_TABLES).map(|event| match event {
            Event::Text(text) => text.to_string(),
            _ => " ".to_owned(),
        });
        let shown = String::from_iter(texts);
        assert!(!mention.is_match(&shown), "{shown}");
        assert_has(&shown, &["pass@4", "@\u{200b}someone"]);
    }
}
