//! What every table and chart of one report shares: colours, file names and the letters of findings.

use std::collections::{BTreeMap, BTreeSet};

use super::charts::PALETTE;
use super::document::{Cell, Link};
use crate::analysis::{Code, Finding, RunSummary, Subject, Summary};
use crate::study::Class;

pub struct View<'s> {
    pub summary: &'s Summary,
    /// Markdown links to the PNG of a chart rather than to its SVG.
    pub png: bool,
    /// The codes that were raised, in order. The first is finding A.
    pub codes: Vec<Code>,
    findings_by_run: BTreeMap<&'s str, Vec<&'s Finding>>,
    run_slugs: BTreeMap<&'s str, String>,
    mode_slugs: BTreeMap<&'s str, String>,
}

impl<'s> View<'s> {
    pub fn new(summary: &'s Summary, png: bool) -> Self {
        let codes: BTreeSet<Code> = summary.findings.iter().map(|finding| finding.code).collect();
        let mut findings_by_run = BTreeMap::<_, Vec<_>>::new();
        for finding in &summary.findings {
            findings_by_run.entry(finding.run.as_deref().unwrap_or_default()).or_default().push(finding);
        }
        Self {
            summary,
            png,
            codes: codes.into_iter().collect(),
            findings_by_run,
            run_slugs: slugs(summary.runs.iter().map(|run| &*run.name), "run"),
            mode_slugs: slugs(summary.modes.iter().map(|mode| &**mode), "mode"),
        }
    }

    pub fn run_slug(&self, run: &RunSummary) -> &str {
        &self.run_slugs[&*run.name]
    }

    pub fn pair_slug(&self, a: &str, b: &str) -> String {
        format!("{}--{}", self.mode_slugs[a], self.mode_slugs[b])
    }

    /// The mode's place in the palette.
    pub fn colour(&self, mode: &str) -> usize {
        self.summary.modes.iter().position(|known| known == mode).unwrap_or(0) % PALETTE.len()
    }

    pub fn letter(&self, code: Code) -> char {
        (b'A' + self.codes.partition_point(|known| *known < code) as u8) as char
    }

    pub fn findings_on(&self, run: &RunSummary, modes: &[&str], subject: Subject) -> Vec<&'s Finding> {
        let of_run = self.findings_by_run.get(&*run.name).into_iter().flatten().copied();
        of_run.filter(|finding| finding.qualifies(modes, subject)).collect()
    }

    /// The letters of the findings that qualify this kind of figure, in any of these runs.
    pub fn notes<'r>(
        &self,
        runs: impl IntoIterator<Item = &'r RunSummary>,
        modes: &[&str],
        subject: Subject,
    ) -> Vec<char> {
        let findings = runs.into_iter().flat_map(|run| self.findings_on(run, modes, subject));
        findings.map(|finding| self.letter(finding.code)).collect::<BTreeSet<_>>().into_iter().collect()
    }

    pub fn mode_cell(&self, mode: &str) -> Cell {
        Cell { colour: self.colour(mode) + 1, ..Cell::new(mode) }
    }

    /// Gives a figure its findings, and the link to its records.
    pub fn sourced(&self, figure: Cell, run: &RunSummary, modes: &[&str], class: Class, subject: Subject) -> Cell {
        if figure.text.is_empty() {
            return figure;
        }
        Cell { notes: self.notes([run], modes, subject), link: Some(Link::new(&run.name, modes, class)), ..figure }
    }
}

/// Distinct names that are safe in a file name and an anchor on any system.
fn slugs<'n>(names: impl Iterator<Item = &'n str>, fallback: &str) -> BTreeMap<&'n str, String> {
    const LONGEST: usize = 40;
    let mut taken = BTreeSet::new();
    let slug = |name: &'n str| {
        let words =
            name.split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_').filter(|word| !word.is_empty());
        let joined = words.collect::<Vec<_>>().join("-").to_ascii_lowercase();
        let base = if joined.is_empty() { fallback } else { joined[..joined.len().min(LONGEST)].trim_end_matches('-') };
        let mut candidates = std::iter::once(base.to_owned()).chain((2..).map(|number| format!("{base}-{number}")));
        (name, candidates.find(|candidate| taken.insert(candidate.clone())).unwrap_or_default())
    };
    names.map(slug).collect()
}
