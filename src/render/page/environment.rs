//! The part of one environment: its questions, what verification does, and each run.

use rayon::prelude::*;

use crate::Result;
use crate::analysis::{Question, RunSummary};
use crate::phrase::{count, counted};
use crate::render::charts;
use crate::render::document::{Block, Item, Part, Section};
use crate::render::figures::verdict_words;
use crate::render::prose::{answers, scrutiny, verdict};
use crate::render::tables::{comparisons, latency, outcomes, records, usage, verification};
use crate::render::view::View;
use crate::stats::Verdict;
use crate::study::Environment;

/// The charts of pairs that an environment has room for, shared out in the order of the questions.
const MOST_PAIR_CHARTS: usize = 12;
/// The runs of an environment that get all their tables. The rest get their headline.
const MOST_FULL_RUNS: usize = 30;

pub fn part(view: &View, environment: Environment) -> Result<Part> {
    let runs: Vec<&RunSummary> = view.summary.runs_in(environment).collect();
    let meaning = match environment {
        Environment::Hosted => "The coordinator ran on a cloud runtime.",
        Environment::Local => {
            "The coordinator ran on the benchmarking machine, wherever the services that it called were."
        }
        Environment::Unlabelled => {
            "Nothing says where these ran. A [[run]] in report.toml can label them hosted or local."
        }
    };
    let lead = Block::paragraph(format!("{meaning} No figure pools two runs, or two environments."));
    let mut sections = vec![Section::new(format!("{environment}-lead"), "", [lead])];
    sections.extend(questions(view, environment)?);
    sections.extend(verification_section(view, environment, &runs));
    let (in_full, in_brief) = runs.split_at(runs.len().min(MOST_FULL_RUNS));
    sections.extend(in_full.par_iter().map(|run| run_section(view, run)).collect::<Result<Vec<_>>>()?);
    if !in_brief.is_empty() {
        let lead = Block::paragraph("There is room for their latency only. summary.json has all their figures.");
        let blocks = [lead].into_iter().chain(in_brief.iter().map(|run| Block::table(latency::headline(view, run))));
        sections.push(Section::new(format!("{environment}-rest"), "The other runs", blocks));
    }
    Ok(Part { id: environment.to_string(), title: answers::title(environment).to_owned(), sections })
}

/// The question most in doubt stands open, and the others are folded below it.
fn questions(view: &View, environment: Environment) -> Result<Vec<Section>> {
    let (mut sections, mut folds, mut room) = (Vec::new(), Vec::new(), MOST_PAIR_CHARTS);
    for question in view.summary.questions(environment) {
        let title = format!("Is {} faster than {}?", question.a, question.b);
        let blocks = question_blocks(view, &question, &mut room)?;
        if sections.is_empty() && question.verdict() != Verdict::InsufficientData {
            sections.push(Section::new(format!("{environment}-question"), title, blocks));
        } else {
            let (verdict, _) = verdict_words(question.verdict());
            folds.push(Block::fold(format!("{title} Verdict: {verdict}"), blocks));
        }
    }
    let title = if sections.is_empty() { "Comparisons" } else { "The other comparisons" };
    sections.extend((!folds.is_empty()).then(|| Section::new(format!("{environment}-comparisons"), title, folds)));
    Ok(sections)
}

fn question_blocks(view: &View, question: &Question, room: &mut usize) -> Result<Vec<Option<Block>>> {
    let mut drawn = Vec::new();
    if question.verdict() != Verdict::InsufficientData {
        drawn.push(charts::differences(view, question)?);
    }
    for (run, comparison) in question.runs.iter().filter(|(_, comparison)| comparison.scatter.is_some()).take(*room) {
        drawn.push(charts::pairs(view, run, comparison)?);
        *room -= 1;
    }
    let publishable = Item::new("Safe to publish", verdict::publishable(question));
    Ok(vec![
        Block::table(comparisons::differences(view, question)),
        Block::list(scrutiny::points(view, question, false).into_iter().chain([publishable])),
        Block::charts(drawn),
    ])
}

fn verification_section(view: &View, environment: Environment, runs: &[&RunSummary]) -> Option<Section> {
    let mut alike: Vec<Vec<&RunSummary>> = Vec::new();
    for run in runs.iter().filter(|run| !run.faults.is_empty()) {
        match alike.iter_mut().find(|group| group[0].faults == run.faults && group[0].modes == run.modes) {
            Some(group) => group.push(run),
            None => alike.push(vec![run]),
        }
    }
    let faults = alike.iter().map(|group| verification::faults(view, group));
    let tables = [verification::time_cost(view, runs), verification::disagreements(runs)].into_iter().chain(faults);
    let verifies = runs.iter().any(|run| run.verification.is_some());
    let title = if verifies { "What verification costs and buys" } else { "Injected faults" };
    Some(Section::new(format!("{environment}-verification"), title, tables.map(Block::table)))
        .filter(|it| !it.blocks.is_empty())
}

fn run_section(view: &View, run: &RunSummary) -> Result<Section> {
    let drawn = [charts::latency(view, run)?, charts::distribution(view, run)?, charts::order(view, run)?];
    let notable = format!("{}: {}", records::notable_title(run), count(run.notable_records));
    let blocks = [
        Block::paragraph(introduction(run)),
        Block::table(latency::headline(view, run)),
        Block::table(latency::answered(view, run)),
        Block::charts(drawn),
        Block::table(outcomes::success(view, run)),
        Block::table(outcomes::agreement(view, run)),
        Block::table(verification::closeness(view, run)),
        Block::table(latency::legs(view, run)),
        Block::table(usage::tokens_and_cost(view, run)),
        Block::fold(notable, [outcomes::failures(view, run), records::notable(view, run)].map(Block::table)),
        Block::fold("Times of injected faults and invalid input", [Block::table(latency::other_classes(view, run))]),
        Block::fold("Times by case", [Block::table(latency::by_case(run))]),
    ];
    Ok(Section::new(format!("run-{}", view.run_slug(run)), format!("Run {}", run.name), blocks))
}

fn introduction(run: &RunSummary) -> String {
    let sentences = [
        Some(format!(
            "{} in {}.",
            counted(run.records, if run.simulated { "simulated record" } else { "record" }),
            counted(run.modes.len(), "mode")
        )),
        run.phase.map(|phase| format!("This is a {phase} phase.")),
        run.classed_by_category.then(|| {
            "There is no case list, so each record's category decides its class and what is expected of it.".to_owned()
        }),
        run.baseline
            .as_ref()
            .map(|baseline| format!("With {} modes, each is compared with {baseline} only.", count(run.modes.len()))),
        run.summaries_borne_out
            .first()
            .map(|path| format!("Every figure in {path} reproduces from the records as recorded.")),
        run.usage.modes.is_empty().then(|| "Tokens and cost are not recorded.".to_owned()),
    ];
    sentences.into_iter().flatten().collect::<Vec<_>>().join(" ")
}
