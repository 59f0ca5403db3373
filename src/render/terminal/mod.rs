//! What the commands print. Colour is always written, and the stream strips it where it is unwanted.

mod screen;

use screen::Screen;

use super::document::{Cell, Item, RecordRow, Table, Tone};
use super::prose::{self, answers, findings, scrutiny, verdict};
use super::tables::{self, comparisons, latency};
use super::view::View;
use crate::analysis::{Code, Listed, Question, RunSummary, Summary};
use crate::claims::{Judged, Review};
use crate::phrase::{counted, list, of};
use crate::stats::Verdict;
use crate::study::{Class, ModeKind};

/// The runs whose tables are printed. The report has them all.
const MOST_RUNS: usize = 8;

fn opened(summary: &Summary) -> Screen {
    let mut screen = Screen::default();
    screen.warning(&prose::simulated(summary));
    screen
}

fn skipped(view: &View) -> Vec<String> {
    findings::said_once(view, view.summary.findings.iter().filter(|finding| finding.code == Code::SkippedInput))
}

/// What must be said wherever figures are given: that data is simulated, or that some was left out.
pub fn caveats(summary: &Summary) -> Vec<String> {
    let simulated = Some(prose::simulated(summary)).filter(|said| !said.is_empty());
    simulated.into_iter().chain(skipped(&View::new(summary, false))).collect()
}

/// The headline table, the verdicts and the findings.
pub fn build(summary: &Summary, claims: &[Judged]) -> String {
    let (view, mut screen) = (View::new(summary, false), opened(summary));
    for environment in answers::environments(&view) {
        screen.heading(answers::title(environment));
        let runs: Vec<&RunSummary> = summary.runs_in(environment).collect();
        screen.table(latency::overview(&view, &runs[..runs.len().min(MOST_RUNS)]));
        if runs.len() > MOST_RUNS {
            screen.line(&format!("The report also has {}.", counted(runs.len() - MOST_RUNS, "other run")));
        }
        screen.items(&answers::verdicts(&view, environment));
    }
    if !claims.is_empty() {
        let surprises: Vec<Item> = claims.iter().filter(|claim| !claim.is_as_expected()).map(answers::claim).collect();
        screen.heading(&format!(
            "Claims: {} have the verdict that is expected",
            of(claims.len() - surprises.len(), claims.len())
        ));
        screen.items(&surprises);
    }
    findings_of(&view, &mut screen);
    screen.finish()
}

fn findings_of(view: &View, screen: &mut Screen) {
    if !view.codes.is_empty() {
        screen.heading("Findings");
        screen.items(&findings::items(view));
    }
}

/// One screen for each environment, and then the sentences to publish.
pub fn compare(summary: &Summary, questions: &[Question]) -> String {
    let (view, mut screen) = (View::new(summary, false), opened(summary));
    for question in questions {
        screen.heading(&format!(
            "Is {} faster than {}? {}",
            question.a,
            question.b,
            answers::title(question.environment)
        ));
        // The confounds are spelled out below, so the letters would point nowhere.
        screen.table(comparisons::differences(&view, question).map(Table::without_notes));
        if question.verdict() != Verdict::InsufficientData {
            let has_verified = [question.a, question.b].map(ModeKind::of_name).contains(&ModeKind::Verified);
            let verification = scrutiny::verification(question.summaries()).filter(|_| has_verified);
            screen.items(&scrutiny::points(&view, question, true));
            screen.items(verification.map(|said| Item::new("Verification", said)).as_slice());
        }
    }
    skipped(&view).iter().for_each(|said| screen.warning(said));
    screen.heading("Safe to publish");
    let mut by_strength: Vec<&Question> = questions.iter().collect();
    by_strength.sort_by_key(|question| question.verdict() != Verdict::InsufficientData);
    by_strength.into_iter().for_each(|question| screen.line(&verdict::publishable(question)));
    screen.finish()
}

/// Each claim's verdict, then each write-up's stale places by file and line.
pub fn check(summary: &Summary, claims: &[Judged], writeups: &[(String, Review)]) -> String {
    let (view, mut screen) = (View::new(summary, false), opened(summary));
    findings_of(&view, &mut screen);
    if !claims.is_empty() {
        screen.heading("Claims");
        let item = |claim: &Judged| {
            let item = answers::claim(claim);
            if claim.line.is_some() { Item { text: format!("{}: {}", claim.id, item.text), ..item } } else { item }
        };
        screen.items(&claims.iter().map(item).collect::<Vec<_>>());
        let as_expected = claims.iter().filter(|claim| claim.is_as_expected()).count();
        screen.line(&format!("Claims with the verdict that is expected: {}.", of(as_expected, claims.len())));
    }
    for (file, review) in writeups {
        screen.heading(&format!("Write-up {file}"));
        let problems = problems(review);
        problems.iter().for_each(|(line, message)| screen.line(&format!("{file}:{line}: {message}")));
        let advice =
            if review.stale.is_empty() { "" } else { " `report sync` mends stale numbers, tables and charts." };
        screen.line(&format!("Markers that hold: {}.{advice}", of(review.markers - problems.len(), review.markers)));
    }
    screen.finish()
}

/// What is wrong in a write-up, by line.
pub fn problems(review: &Review) -> Vec<(u32, String)> {
    let changed = review.changed_claims.iter().map(|(line, claim)| (*line, changed_verdict(claim)));
    let mut problems: Vec<_> =
        review.stale.iter().map(|stale| (stale.line, stale.message.clone())).chain(changed).collect();
    problems.sort();
    problems
}

pub fn changed_verdict(claim: &Judged) -> String {
    let evidence = list(claim.runs.iter().map(|run| format!("in {}, {}", run.run, run.evidence)), 3);
    let evidence = if evidence.is_empty() { "no run has these records".to_owned() } else { evidence };
    format!("the claim `{}` is {}, where {} is expected: {evidence}", claim.id, claim.verdict, claim.expected)
}

/// One line a record, and nothing else but the head.
pub fn records(records: &[Listed], is_simulated: bool) -> String {
    let (rows, unit) = tables::records::rows(records);
    let row = |row: RecordRow| {
        let tone = if row.class == Class::Normal.as_str() && row.outcome.contains("failed") {
            Tone::Against
        } else {
            Tone::Plain
        };
        let outcome = Cell { tone, ..Cell::new(row.outcome) };
        let [source, run, mode, class, case, time, cause] =
            [row.source, row.run, row.mode, row.class.to_owned(), row.case, row.time, row.cause].map(Cell::new);
        vec![source, run, mode, class, case, time, outcome, cause]
    };
    let (run, time) = (if is_simulated { "Run (simulated data)" } else { "Run" }, format!("Time, {unit}"));
    let titles = ["Source", run, "Mode", "Class", "Case", &time, "Outcome", "Cause"];
    let mut table = Table::new(String::new(), &titles, titles.len(), rows.into_iter().map(row).collect(), "");
    table.iter_mut().flat_map(|table| &mut table.columns).for_each(|column| column.numeric = column.title == time);
    let mut screen = Screen::default();
    screen.table(table);
    screen.finish()
}
