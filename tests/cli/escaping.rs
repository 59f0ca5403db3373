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
