//! From a summary to HTML, Markdown, charts and the terminal. Nothing here computes a figure.

mod charts;
mod document;
pub mod exhibit;
pub mod export;
mod figures;
pub mod json;
mod page;
mod prose;
mod tables;
mod templates;
pub mod terminal;
mod view;

use rayon::prelude::*;
pub use templates::Templates;

use crate::Result;
use crate::analysis::Summary;
use crate::claims::Judged;
use view::View;

/// Names the program and its version in every output.
const GENERATOR: &str = concat!("report ", env!("CARGO_PKG_VERSION"));

/// A file to write, by its path in the output folder.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct OutputFile {
    pub path: String,
    pub bytes: Vec<u8>,
}

/// How a report was asked for.
pub struct Request<'a> {
    pub templates: &'a Templates,
    /// Also draw the charts as PNG, and let the Markdown link to those.
    pub png: bool,
    /// The command that builds it again, without any path of the user's machine.
    pub command: &'a str,
}

/// Every file of a report, those that are linked to before those that link.
pub fn report(summary: &Summary, claims: &[Judged], request: &Request) -> Result<Vec<OutputFile>> {
    let page = page::page(&View::new(summary, request.png), claims, request.command)?;
    let file = |path: &str, text: String| OutputFile { path: path.to_owned(), bytes: text.into_bytes() };
    let charts = page.charts();
    let mut files: Vec<OutputFile> =
        charts.iter().map(|chart| file(&format!("charts/{}.svg", chart.name), chart.svg.clone())).collect();
    if request.png {
        let as_png = |chart: &&charts::Chart| Ok(OutputFile { path: chart.file.clone(), bytes: chart.png()? });
        files.extend(charts.par_iter().map(as_png).collect::<Result<Vec<_>>>()?);
    }
    let (markdown, html) = request.templates.pages(&page)?;
    files.extend([
        file("summary.json", json::summary(summary, claims)),
        file("report.md", markdown),
        file("index.html", html),
    ]);
    Ok(files)
}
