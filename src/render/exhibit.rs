//! The single tables and charts that a write-up can hold.

use super::charts::{self, Chart};
use super::document::Table;
use super::tables::{comparisons, latency, outcomes, usage, verification};
use super::templates::markdown_escaped;
use super::view::View;
use super::{OutputFile, Templates, prose};
use crate::analysis::{Code, Finding, Question, RunSummary, Summary};
use crate::claims::{Exhibit, ExhibitKind};
use crate::phrase::list;
use crate::{Error, Result};

const TABLES: [&str; 9] =
    ["latency", "answered", "success", "agreement", "differences", "verification", "faults", "usage", "cases"];
const CHARTS: [&str; 5] = ["latency", "distribution", "order", "differences", "pairs"];

/// The runs that an exhibit is of, which lie in one environment.
struct Subject<'s> {
    view: View<'s>,
    runs: Vec<&'s RunSummary>,
}

/// The Markdown of an exhibit of these runs, and the chart that it links to in `chart_folder`.
pub fn render(
    summary: &Summary,
    exhibit: &Exhibit,
    runs: &[&str],
    chart_folder: &str,
    templates: &Templates,
) -> Result<(String, Option<OutputFile>)> {
    let as_png = exhibit.kind == ExhibitKind::Chart { as_png: true };
    let subject = Subject {
        view: View::new(summary, as_png),
        runs: summary.runs.iter().filter(|run| runs.contains(&&*run.name)).collect(),
    };
    let nothing = || Error::new(format!("these records have nothing to show as `{}`", exhibit.name));
    if exhibit.kind == ExhibitKind::Table {
        let table = subject.table(&exhibit.name)?.ok_or_else(nothing)?;
        return Ok((templates.markdown_table(&table)?.trim().to_owned() + &subject.footnotes(&table), None));
    }
    let chart = subject.chart(&exhibit.name)?.ok_or_else(nothing)?;
    let of_run = exhibit.scope.run.as_ref().filter(|_| exhibit.name == "differences").and(subject.runs.first());
    let suffix = of_run.map(|run| format!("-{}", subject.view.run_slug(run))).unwrap_or_default();
    let path = format!("{}{suffix}.{}", chart.name, if as_png { "png" } else { "svg" });
    let bytes = if as_png { chart.png()? } else { chart.svg.into_bytes() };
    Ok((
        format!("![{}]({}/{path})", markdown_escaped(&chart.alt), in_link(chart_folder)),
        Some(OutputFile { path, bytes }),
    ))
}

/// Percent-encodes what would end a Markdown link, or mean something in a URL.
fn in_link(name: &str) -> String {
    let is_safe =
        |letter: char| !letter.is_ascii() || letter.is_ascii_alphanumeric() || matches!(letter, '-' | '_' | '.');
    name.chars()
        .map(|letter| if is_safe(letter) { letter.to_string() } else { format!("%{:02X}", letter as u32) })
        .collect()
}

impl Subject<'_> {
    fn run(&self) -> Result<&RunSummary> {
        match &self.runs[..] {
            [run] => Ok(run),
            [] => Err(Error::new("no run has these records")),
            runs => Err(Error::new(format!(
                "this shows one run; add one of {}",
                list(runs.iter().map(|run| format!("run={}", run.name)), 8)
            ))),
        }
    }

    /// The pair that the summary was made for, or else the one most in doubt.
    fn question(&self) -> Result<Question<'_>> {
        Question::gather(self.runs.iter().copied())
            .into_iter()
            .next()
            .ok_or_else(|| Error::new("no run has two modes to compare"))
    }

    fn table(&self, name: &str) -> Result<Option<Table>> {
        let view = &self.view;
        Ok(match name {
            "latency" => latency::headline(view, self.run()?),
            "answered" => latency::answered(view, self.run()?),
            "success" => outcomes::success(view, self.run()?),
            "agreement" => outcomes::agreement(view, self.run()?),
            "differences" => comparisons::differences(view, &self.question()?),
            "verification" => verification::time_cost(view, &self.runs),
            "faults" => verification::faults(view, &[self.run()?]),
            "usage" => usage::tokens_and_cost(view, self.run()?),
            "cases" => latency::by_case(self.run()?),
            _ => return Err(Error::unknown("table", name, TABLES)),
        })
    }

    fn chart(&self, name: &str) -> Result<Option<Chart>> {
        let view = &self.view;
        match name {
            "latency" => charts::latency(view, self.run()?),
            "distribution" => charts::distribution(view, self.run()?),
            "order" => charts::order(view, self.run()?),
            "differences" => charts::differences(view, &self.question()?),
            "pairs" => charts::pairs(view, self.run()?, self.question()?.runs[0].1),
            _ => Err(Error::unknown("chart", name, CHARTS)),
        }
    }

    /// The findings that a table's letters point to, since a write-up has no section of them.
    fn footnotes(&self, table: &Table) -> String {
        let (view, notes) = (&self.view, table.notes());
        let footnote = |code: &Code| {
            let is_of_table = |run: &String| self.runs.iter().any(|known| known.name == *run);
            let findings =
                view.summary.findings.iter().filter(|it| it.code == *code && it.run.as_ref().is_some_and(is_of_table));
            // Without their files and lines, which a write-up's reader does not have.
            let unplaced: Vec<Finding> =
                findings.map(|finding| Finding { places: Vec::new(), ..finding.clone() }).collect();
            let said = prose::findings::said_once(view, &unplaced).join(" ");
            format!("\n\n<sup>{}</sup> {}", view.letter(*code), markdown_escaped(&said))
        };
        view.codes.iter().filter(|code| notes.contains(&view.letter(**code))).map(footnote).collect()
    }
}
