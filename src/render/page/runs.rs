//! An environment's runs, each by itself.

use rayon::prelude::*;

use super::pictures;
use crate::Result;
use crate::analysis::Scope;
use crate::phrase::{counted, of, paragraph};
use crate::render::document::{Block, Section, Supplement};
use crate::render::records;
use crate::render::standing::Standing;
use crate::render::tables::{latency, outcomes};
use crate::render::view::View;
use crate::study::{Class, ModeRecords, RunId};

/// The newest runs get their own charts and tables.
const MOST_FULL_RUNS: usize = 6;

pub fn sections(view: &View, standing: &Standing, supplement: &Supplement, part: &str) -> Result<Vec<Section>> {
    let (runs, labels) = (&standing.scope.runs, standing.apart());
    if let [run] = runs[..] {
        let recorded =
            view.has_classes(runs).then(|| latency::recorded(view, &standing.scope, standing.measure, labels));
        let blocks = [Block::table(recorded.flatten())].into_iter().chain(blocks(view, standing, run, supplement)?);
        return Ok(vec![Section::new(format!("run-{}", view.run_slug(run)), "A closer look", blocks)]);
    }
    let newest = &runs[runs.len().saturating_sub(MOST_FULL_RUNS)..];
    let fold = |run: &RunId| {
        let title = format!("A closer look at the run {}", view.run_name(*run));
        Ok(Block::fold(title, blocks(view, standing, *run, supplement)?))
    };
    let rest = (newest.len() < runs.len())
        .then(|| format!("There is room for a closer look at the last {} runs.", of(newest.len(), runs.len())));
    let mut blocks = vec![
        Block::table(latency::by_run(view, runs, standing.measure, labels)),
        pictures::over_runs(view, standing)?,
        rest.and_then(Block::paragraph),
    ];
    blocks.extend(newest.par_iter().map(fold).collect::<Result<Vec<_>>>()?);
    Ok(vec![Section::new(format!("{part}-runs"), "Run by run", blocks)])
}

fn blocks(view: &View, standing: &Standing, run: RunId, supplement: &Supplement) -> Result<Vec<Option<Block>>> {
    let (scope, measure) = (Scope::of(&[run]), standing.measure);
    let success = view.has_classes(&[run]).then(|| outcomes::success(view, &scope, &[])).flatten();
    let mut blocks = vec![
        Block::paragraph(introduction(view, run)),
        pictures::of_run(view, &scope, measure)?,
        Block::table(success),
    ];
    blocks.extend(supplement.run_blocks.iter().filter(|(of, _)| *of == run).map(|(_, block)| Some(block.clone())));
    blocks.push(records::notable(view, run));
    let other_classes = Block::table(latency::other_classes(view, run, measure));
    blocks.push(Block::fold("Injected faults and invalid input", [other_classes]));
    blocks.push(Block::fold("Case by case", [Block::table(latency::by_case(view, &scope, measure))]));
    Ok(blocks)
}

fn introduction(view: &View, id: RunId) -> String {
    let (study, run) = (view.study, &view.study.runs[id]);
    let is_classed = |mode: &ModeRecords| {
        study.table.traits_of(mode.rows(Class::All)).iter().any(|traits| traits.classed_by_category)
    };
    paragraph([
        (study.runs.len() > 1)
            .then(|| counted(run.records(), if run.simulated { "simulated record" } else { "record" }) + "."),
        run.phase.map(|phase| format!("Its phase is “{}”.", study.shown(phase))),
        (view.has_classes(&[id]) && run.modes.iter().any(is_classed))
            .then(|| "There is no list of cases, so each record's category decides what is expected of it.".to_owned()),
    ])
}
