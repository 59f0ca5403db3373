//! Lays a report out for a reader with two minutes: answers, findings, each environment, records, method.

mod environment;
mod method;

use rayon::prelude::*;

use super::document::{Block, Page, Part, Section};
use super::prose::{self, answers, findings};
use super::view::View;
use super::{GENERATOR, charts, tables};
use crate::Result;
use crate::claims::Judged;
use crate::phrase::{count, counted};
use crate::stats::Verdict;
use crate::study::{ClaimVerdict, Environment};

/// More claims than this would bury the answers, so those that simply hold are folded away.
const MOST_OPEN_CLAIMS: usize = 6;

pub fn page(view: &View, claims: &[Judged], command: &str) -> Result<Page> {
    let summary = view.summary;
    let of_environments = answers::environments(view).into_par_iter().map(|it| environment::part(view, it));
    let mut parts = vec![answers_part(view, claims)?];
    parts.extend(findings_part(view));
    parts.extend(of_environments.collect::<Result<Vec<_>>>()?);
    parts.extend([records_part(view), method::part(view, command)]);
    Ok(Page {
        title: summary.title.clone().unwrap_or_else(|| "Benchmark report".to_owned()),
        scope: prose::scope(summary),
        simulated: prose::simulated(summary),
        generator: GENERATOR,
        parts,
    })
}

fn part(id: &str, title: &str, sections: Vec<Section>) -> Part {
    Part { id: id.to_owned(), title: title.to_owned(), sections }
}

fn answers_part(view: &View, claims: &[Judged]) -> Result<Part> {
    let mut sections = Vec::new();
    for environment in answers::environments(view) {
        let pictures = if sections.is_empty() { opening_charts(view, environment)? } else { None };
        let [verdicts, figures] = [answers::verdicts(view, environment), answers::figures(view, environment)];
        let blocks = [Block::list(verdicts.into_iter().chain(figures)), pictures];
        sections.push(Section::new(format!("answers-{environment}"), answers::title(environment), blocks));
    }
    let simply_holds = |claim: &&Judged| {
        claims.len() > MOST_OPEN_CLAIMS && claim.is_as_expected() && claim.verdict == ClaimVerdict::Supported
    };
    let (folded, open): (Vec<&Judged>, Vec<&Judged>) = claims.iter().partition(simply_holds);
    if !claims.is_empty() {
        let title = format!("{} that the records support", counted(folded.len(), "claim"));
        let [open, folded] = [open, folded].map(|claims| Block::list(claims.into_iter().map(answers::claim)));
        sections.push(Section::new("claims", "Claims", [open, Block::fold(title, [folded])]));
    }
    Ok(part("answers", "Answers", sections))
}

/// The difference that is most in doubt, and the times of the last run.
fn opening_charts(view: &View, environment: Environment) -> Result<Option<Block>> {
    let questions = view.summary.questions(environment);
    let Some(question) = questions.iter().find(|it| it.verdict() != Verdict::InsufficientData) else { return Ok(None) };
    let latency = question.summaries().last().map(|run| charts::latency(view, run)).transpose()?;
    Ok(Block::charts([charts::differences(view, question)?, latency.flatten()]))
}

fn findings_part(view: &View) -> Option<Part> {
    let list = Block::list(findings::items(view))?;
    let lead = Block::paragraph("A letter beside a figure points to the finding that qualifies it.");
    Some(part("findings", "Findings", vec![Section::new("findings-list", "", [lead, Some(list)])]))
}

fn records_part(view: &View) -> Part {
    let listing = &view.summary.listing;
    let held = if listing.records.len() == listing.total {
        format!("The HTML page holds all {}.", counted(listing.total, "record"))
    } else {
        format!(
            "The HTML page holds {} of the {} records: the disagreeing, unverified and failed ones first, then the \
             slowest. They are no fair sample. Every figure is computed from all of them.",
            count(listing.records.len()),
            count(listing.total)
        )
    };
    let lead = Block::paragraph(format!("{held} The command report records lists or exports any of them."));
    let table = Block::Records { records: tables::records::embedded(view) };
    part("records", "Records", vec![Section::new("records-list", "", [lead, Some(table)])])
}
