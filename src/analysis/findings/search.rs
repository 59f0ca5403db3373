//! Looks through a study for every finding.

use rayon::prelude::*;

use super::finding::Finding;
use super::{cold_starts, comparisons, inputs, records, timing};
use crate::analysis::evaluator::Evaluator;
use crate::study::RunId;
use crate::threads::in_shares;

/// Run by run, and then those of the files.
pub fn findings(evaluator: &Evaluator) -> Vec<Finding> {
    let (study, measure) = (evaluator.study, evaluator.study.main_measure());
    let has_fixtures = study.table.statuses().iter().any(|status| status.is_fixture());
    let of_run = |run: RunId| {
        let of_records = || {
            let mut found = records::of_run(evaluator, run, measure);
            found.extend(has_fixtures.then(|| timing::fixtures(evaluator, run)).into_iter().flatten());
            found.extend(timing::percentiles_of_failures(evaluator, run));
            found.extend(cold_starts::of_run(evaluator, run));
            found.extend(timing::untimed_work(evaluator, run));
            found
        };
        let (mut found, of_comparisons) = rayon::join(of_records, || comparisons::of_run(evaluator, run, measure));
        found.extend(of_comparisons);
        found.into_iter().map(move |(fact, affected)| Finding { run: Some(run), fact, affected })
    };
    let mut found: Vec<Finding> = in_shares(0..study.runs.len()).flat_map_iter(of_run).collect();
    for (_, runs) in study.environments().iter() {
        found.extend(comparisons::across_runs(evaluator, runs, measure));
        found.extend(comparisons::unlike_settings(evaluator, runs));
        found.extend(records::across_runs(evaluator, runs));
    }
    found.extend(records::smoke_tests(study));
    found.extend(inputs::input_findings(study));
    found
}
