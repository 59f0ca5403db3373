//! What the pages and charts hold.

use serde_json::json;

use crate::support::*;
use crate::{built, ramp, three_modes};

/// The x of each dot of this colour, as a share of the way from the first to the last.
fn dots(svg: &str, colour: &str) -> Vec<f64> {
    let chart = roxmltree::Document::parse(svg).unwrap();
    let dots = chart.descendants().filter(|node| node.has_tag_name("circle") && node.attribute("fill") == Some(colour));
    let across: Vec<f64> = dots.map(|dot| dot.attribute("cx").unwrap().parse().unwrap()).collect();
    across.iter().map(|x| ((x - across[0]) / (across[across.len() - 1] - across[0]) * 100.0).round() / 100.0).collect()
}

#[test]
fn dots_lie_where_their_times_are_on_a_linear_and_a_log_axis() {
    let drawn =
        |times: [f64; 4]| dots(&built(records("a", times)).0.read("out/charts/distribution-run.svg"), "#0072B2");
    assert_eq!(drawn([100.0, 125.0, 180.0, 200.0]), [0.0, 0.25, 0.8, 1.0]);
    assert_eq!(drawn([1.0, 10.0, 100.0, 10_000.0]), [0.0, 0.25, 0.5, 1.0]);
}

#[test]
fn only_an_open_interval_is_drawn_as_open() {
    let is_open = |count| {
        built(records("a", ramp(10.5, 1.0, count))).0.read("out/charts/latency-run.svg").contains("Dashes mean")
    };
    assert_eq!([is_open(71), is_open(72)], [true, false]);
}

#[test]
fn the_chart_of_a_lone_mode_has_the_figures_of_its_table() {
    let page = |name, content: String| {
        let folder = Folder::new();
        folder.write(name, content).build(name);
        folder.read("out/report.md")
    };
    let scores: String = (0..10).map(|case| format!("a,c{case},{}\n", case < 7)).collect();
    let scored = page("scores.csv", format!("mode,case,correct\n{scores}"));
    assert_has(&scored, &["![Share right. The share right is 70% for a.]"]);
    let batches = page("go.txt", "BenchmarkA-8 1000 40 ns/op\n".repeat(10));
    assert_has(&batches, &["![Median time. The median time is 40 ns for A.]"]);
}

#[test]
fn a_run_keeps_its_pairs_won_whatever_it_is_called() {
    let round = |(run, time)| [("a", time), ("b", time + 50.0)].map(|(mode, time)| (run, mode, time));
    let rounds = ramp(10.5, 1.0, 12).map(|time| ("p95-tuned", time)).chain(ramp(11.5, 1.0, 12).map(|it| ("plain", it)));
    let records = rounds.flat_map(round).map(|(run, mode, time)| json!({"run": run, "mode": mode, "elapsed_ms": time}));
    let page = built(records).0.read("out/report.md");
    assert!(page.lines().any(|line| line.starts_with("| p95-tuned |") && line.ends_with("| 12 of 12 |")), "{page}");
}

#[test]
fn many_records_are_summarised_and_the_notable_ones_are_kept() {
    let needle = with(record("verified", "needle", 1.5), json!({"agreements": [false]}));
    let (folder, _) = built(records("verified", ramp(10.5, 1.0, 5000)).into_iter().chain([needle]));
    let html = folder.read("out/index.html");
    let table = html.split_once("id=\"record-table\"").unwrap().1.split_once("</table>").unwrap().0;
    assert_eq!(table.split_once("<tbody>").unwrap().1.matches("<tr").count(), 1500);
    assert_has(table, &[">needle</td>", ">c4999</td>"]);
    assert_has(&html, &["1,500 of the 5,001 records"]);
    assert!(!folder.read("out/charts/distribution-run.svg").contains("<circle"));
}

#[test]
fn environments_have_separate_rankings_and_unused_sections_are_absent() {
    let folder = Folder::new();
    for (path, time) in [("hosted/h.csv", 11), ("local/l.csv", 22), ("u.csv", 33)] {
        folder.write(&format!("in/{path}"), format!("mode,elapsed_ms\na,{time}\nb,{time}\n"));
    }
    folder.build("in");
    let markdown = folder.read("out/report.md");
    for (title, time) in [("Hosted runs", 11), ("Local runs", 22), ("Other runs", 33)] {
        let part = markdown.split("\n### ").find(|part| part.starts_with(title)).unwrap();
        assert_eq!(
            [11, 22, 33].map(|other| part.contains(&format!("| {other} ms ("))),
            [11, 22, 33].map(|other| other == time)
        );
    }
    assert!(!["greement", "fault", "erification"].iter().any(|word| markdown.contains(word)), "{markdown}");
}

#[test]
fn png_charts_have_text_and_markdown_links_to_them() {
    let folder = three_modes();
    folder.run(&["build", "in", "-o", "out", "--png"]).exits(0);
    assert_has(&folder.read("out/report.md"), &["](charts/ranking-run.png)"]);
    let file = std::io::Cursor::new(std::fs::read(folder.path("out/charts/ranking-run.png")).unwrap());
    let mut image = png::Decoder::new(file).read_info().unwrap();
    let mut pixels = vec![0; image.output_buffer_size().unwrap()];
    let row_bytes = image.next_frame(&mut pixels).unwrap().line_size;
    // Only the title stands in the top rows.
    assert!(pixels[..50 * row_bytes].iter().filter(|value| **value < 100).count() > 1000);
}

#[test]
fn a_template_replaces_only_its_namesake() {
    let folder = three_modes();
    let build = || folder.run(&["build", "in", "-o", "out", "--templates", "mine"]);
    folder.write("in/report.toml", "title = '*T*'").write("mine/style.css", "h1 { color: teal }");
    folder.write("mine/report.md", "{{ title }}:{% for part in parts %} {{ part.id }}{% endfor %}");
    build().exits(0);
    assert_eq!(folder.read("out/report.md").replace(" findings", ""), "\\*T\\*: answers local records method");
    assert_has(&folder.read("out/index.html"), &["color: teal", "<h1>*T*</h1>"]);
    folder.write("mine/report.md", "\n{{ titel }}");
    assert_has(&build().exits(2).stderr, &["report.md:2", "titel"]);
    folder.write("mine/tabel.html", "");
    assert_has(&build().exits(2).stderr, &["`table.html`"]);
}
