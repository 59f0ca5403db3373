//! The examples of `docs/formats.md`, read out of the page.

use std::collections::BTreeMap;

use report::render::export::Format;
use report::study::{Column, Study};

use crate::reading::*;
use crate::support::{assert_has, project};

fn page() -> String {
    std::fs::read_to_string(project("docs/formats.md")).unwrap()
}

/// Each example's files, by the folder that their titles name.
pub fn examples() -> BTreeMap<String, Vec<(String, String)>> {
    let mut examples = BTreeMap::<_, Vec<_>>::new();
    for block in page().split("```").skip(1).step_by(2) {
        let (info, content) = block.split_once('\n').unwrap();
        let (folder, file) = info.split('"').nth(1).unwrap().split_once('/').unwrap();
        examples.entry(folder.to_owned()).or_default().push((file.to_owned(), content.to_owned()));
    }
    examples
}

pub fn example(name: &str) -> Study {
    study(&examples()[name].iter().map(|(file, content)| (file.as_str(), content)).collect::<Vec<_>>())
}

#[test]
fn every_example_gives_the_records_that_it_shows() {
    let sorts = ["sort big.txt", "sort -S 1K big.txt"];
    let expected = [
        ("executions", vec![("verified", 1731.75, true)]),
        ("flat", vec![("session", 3500.0, true)]),
        ("harness", vec![("verified", 1840.5, true), ("a2a_only", 5003.25, false)]),
        (
            "hyperfine",
            vec![(sorts[0], 500.0, true), (sorts[0], 625.0, true), (sorts[1], 2250.0, true), (sorts[1], 125.0, false)],
        ),
        ("jmeter", vec![("shop", 180.0, true), ("shop", 41.0, false)]),
        ("k6", vec![("api", 23.5, true)]),
        ("llmperf", vec![("provider", 1500.0, true), ("provider", 0.0, false)]),
        ("mapped", vec![("old", 1250.0, true), ("new", 750.0, true)]),
        ("otlp", vec![("verified", 2250.0, true)]),
        ("smoke", vec![("mcp_only", 402.5, true), ("verified", 2950.5, true)]),
        ("table", vec![("cached", 12.5, true), ("direct", 48.25, true), ("direct", 3000.0, false)]),
        ("vegeta", vec![("api", 7.5, true), ("api", 0.25, false)]),
    ];
    assert!(examples().keys().eq(expected.iter().map(|(name, _)| name)));
    for (name, records) in expected {
        let study = example(name);
        let read = modes(&study).into_iter().zip(times(&study)).zip(answered(&study));
        assert_eq!(read.map(|((mode, time), answered)| (mode, time, answered)).collect::<Vec<_>>(), records, "{name}");
        assert_eq!(skipped(&study), [], "{name}");
    }
    assert_eq!(cases(&example("executions")), ["250 GBP to SEK"]);
    // 400 x 0.25 + 50 x 1.25 = 162.5 millionths.
    assert_eq!(details(&example("flat"))[0].cost_usd, Some(decimal("0.0001625")));
}

#[test]
fn the_page_names_every_column() {
    let export = String::from_utf8(exported(&example("table"), Format::Csv)).unwrap();
    let page = page();
    let ours: Vec<&str> = Column::ALL.iter().flat_map(|column| column.names()).collect();
    for name in export.lines().next().unwrap().split(',').chain(ours) {
        assert_has(&page, &[&format!("`{name}`")]);
    }
}
