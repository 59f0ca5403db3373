//! Everything that a report says, computed once for every output.

use rayon::prelude::*;
use rust_decimal::Decimal;

use super::failures::{failure_counts, fault_responses};
use super::legs::leg_times;
use super::listing::is_notable;
use super::{
    ByCase, Cell, Comparison, FailureCount, FaultResponse, Finding, LegTimes, Listing, Question, Selection, Shapes,
    Timed, Usage, Verification, findings,
};
use crate::Result;
use crate::stats::Rule;
use crate::study::{Class, Environment, Mode, ModeRecords, Phase, Run, Study, Tally};

/// Above this many modes, comparing every pair would drown the reader and name winners by chance.
const MOST_MODES_PAIRED_FULLY: usize = 6;
/// The runs of an environment that get their own charts and table by case.
const MOST_DETAILED_RUNS: usize = 12;

#[derive(Debug, Clone, Copy)]
pub struct Options {
    /// Compare only these two modes, as `a` and `b`.
    pub pair: Option<(Mode, Mode)>,
    /// The relative difference that a further run should be able to settle.
    pub effect: f64,
}

impl Default for Options {
    fn default() -> Self {
        Self { pair: None, effect: 0.05 }
    }
}

/// Its strings are the ones that may be shown.
#[derive(Debug)]
pub struct Summary {
    pub title: Option<String>,
    pub rule: Rule,
    pub tolerance: Decimal,
    pub effect: f64,
    pub redacted: bool,
    pub config_sha256: Option<String>,
    /// Every mode of any run, in order.
    pub modes: Vec<String>,
    pub runs: Vec<RunSummary>,
    pub findings: Vec<Finding>,
    pub listing: Listing,
    pub inputs: Vec<InputSummary>,
}

#[derive(Debug)]
pub struct RunSummary {
    pub name: String,
    pub environment: Environment,
    pub phase: Option<Phase>,
    pub simulated: bool,
    pub classed_by_category: bool,
    pub assumes_answers: bool,
    pub records: usize,
    /// The harness's own summaries of this run whose every figure the records give.
    pub summaries_borne_out: Vec<String>,
    /// Disagreeing, unverified or failed records.
    pub notable_records: u64,
    pub modes: Vec<String>,
    pub cells: Vec<Cell>,
    pub comparisons: Vec<Comparison>,
    /// The one mode that the others are compared with, where there are too many for every pair.
    pub baseline: Option<String>,
    pub verification: Option<Verification>,
    pub faults: Vec<FaultResponse>,
    pub failures: Vec<FailureCount>,
    pub legs: Vec<LegTimes>,
    pub usage: Usage,
    pub shapes: Option<Shapes>,
    pub by_case: Option<ByCase>,
}

#[derive(Debug)]
pub struct InputSummary {
    pub path: String,
    pub format: &'static str,
    pub records: usize,
    pub sha256: String,
}

pub fn summarise(study: &Study, options: Options) -> Result<Summary> {
    let config = &study.config;
    let baseline = (config.baseline.as_ref())
        .map(|name| study.mode_named(name.get_ref()).map_err(|error| config.locate(name, error)))
        .transpose()?;
    let summarise_run = |(place, run): (usize, &Run)| {
        let earlier = study.runs[..place].iter().filter(|other| other.environment == run.environment).count();
        RunSummary::of(study, run, options, baseline, earlier < MOST_DETAILED_RUNS)
    };
    let ((mut runs, of_runs), listing): ((Vec<RunSummary>, Vec<Vec<Finding>>), _) =
        rayon::join(|| study.runs.par_iter().enumerate().map(summarise_run).unzip(), || Listing::of(study));
    let (of_inputs, borne_out) = findings::of_inputs(study);
    for run in &mut runs {
        run.summaries_borne_out
            .extend(borne_out.iter().filter(|(name, _)| *name == run.name).map(|(_, path)| path.clone()));
    }
    let mut findings: Vec<Finding> = of_runs.into_iter().flatten().chain(of_inputs).collect();
    findings.sort_by_key(|finding| finding.code);
    let inputs = study.inputs.iter().map(|input| InputSummary {
        path: study.shown(input.path).to_owned(),
        format: input.format,
        records: input.rows.len(),
        sha256: input.sha256.clone(),
    });
    Ok(Summary {
        title: config.title.as_deref().map(|title| study.publishable(title)),
        rule: config.quantile,
        tolerance: config.tolerance,
        effect: options.effect,
        redacted: config.redact,
        config_sha256: config.sha256(),
        modes: study.modes().iter().map(|mode| study.shown(mode.name).to_owned()).collect(),
        runs,
        findings,
        listing,
        inputs: inputs.collect(),
    })
}

impl Summary {
    pub fn is_simulated(&self) -> bool {
        self.runs.iter().any(|run| run.simulated)
    }

    pub fn runs_in(&self, environment: Environment) -> impl Iterator<Item = &RunSummary> {
        self.runs.iter().filter(move |run| run.environment == environment)
    }

    /// The environments that have a run: hosted, local, unlabelled.
    pub fn environments(&self) -> impl Iterator<Item = Environment> {
        Environment::ALL.iter().copied().filter(|environment| self.runs_in(*environment).next().is_some())
    }

    /// Between modes, at the p50 and the p95, and of `verified` with the other two together.
    pub fn comparisons_made(&self) -> usize {
        let of_verified = self.runs.iter().filter_map(|run| run.verification.as_ref()?.against_sum).count();
        2 * (self.runs.iter().map(|run| run.comparisons.len()).sum::<usize>() + of_verified)
    }

    pub fn questions(&self, environment: Environment) -> Vec<Question<'_>> {
        Question::gather(self.runs_in(environment))
    }
}

impl RunSummary {
    fn of(
        study: &Study,
        run: &Run,
        options: Options,
        baseline: Option<Mode>,
        is_detailed: bool,
    ) -> (Self, Vec<Finding>) {
        let shown = |records: &ModeRecords| study.shown(records.mode.name).to_owned();
        let baseline = (run.modes.len() > MOST_MODES_PAIRED_FULLY)
            .then(|| baseline.and_then(|mode| run.mode(mode.name)).unwrap_or(&run.modes[0]));
        let table = &study.table;
        let normal: Vec<Timed> =
            run.modes.par_iter().map(|records| Timed::new(table, records, Selection::NORMAL)).collect();
        let pairs = pairs_to_compare(&normal, options, baseline.map(|records| records.mode));
        let classes = |timed| Class::ALL.par_iter().filter_map(move |class| Cell::of(study, timed, *class));
        let compare = |&(a, b): &(&Timed, &Timed)| Comparison::of(study, a, b, options.effect, is_detailed);

        let (mut cells, mut comparisons) = (Vec::new(), Vec::new());
        let (mut verification, mut shapes, mut by_case) = (None, None, None);
        rayon::scope(|scope| {
            scope.spawn(|_| comparisons = pairs.par_iter().map(compare).collect());
            scope.spawn(|_| verification = Verification::of(study, run, &normal));
            scope.spawn(|_| cells = normal.par_iter().flat_map(classes).collect());
            if is_detailed {
                scope.spawn(|_| shapes = Shapes::of(study, &normal));
                scope.spawn(|_| by_case = ByCase::of(study, &normal));
            }
        });
        let notable = |(records, tally): (_, Tally)| tally.count(|outcome| is_notable(records, outcome));
        let summary = Self {
            name: study.shown(run.name).to_owned(),
            environment: run.environment,
            phase: run.phase,
            simulated: run.simulated,
            classed_by_category: run.classed_by_category,
            assumes_answers: run.assumes_answers,
            records: run.records(),
            summaries_borne_out: Vec::new(),
            notable_records: run.modes.iter().zip(run.tallies(table)).map(notable).sum(),
            modes: run.modes.iter().map(shown).collect(),
            cells,
            comparisons,
            baseline: baseline.map(shown),
            verification,
            faults: fault_responses(study, run),
            failures: failure_counts(study, run),
            legs: leg_times(study, run),
            usage: Usage::of(study, run),
            shapes,
            by_case,
        };
        let findings = findings::of_run(study, run, &summary);
        (summary, findings)
    }

    pub fn cell(&self, mode: &str, class: Class) -> Option<&Cell> {
        self.cells.iter().find(|cell| cell.mode == mode && cell.class == class)
    }

    pub fn cells_of(&self, class: Class) -> impl Iterator<Item = &Cell> + Clone {
        self.cells.iter().filter(move |cell| cell.class == class)
    }
}

/// Each pair once, with the later mode as `a`.
fn pairs_to_compare<'t, 's>(
    modes: &'t [Timed<'s>],
    options: Options,
    baseline: Option<Mode>,
) -> Vec<(&'t Timed<'s>, &'t Timed<'s>)> {
    let of_mode = |mode: Mode| modes.iter().find(|timed| timed.records.mode == mode);
    match (options.pair, baseline.and_then(of_mode)) {
        (Some((a, b)), _) => of_mode(a).zip(of_mode(b)).into_iter().collect(),
        (None, Some(b)) => modes.iter().filter(|a| a.records.mode != b.records.mode).map(|a| (a, b)).collect(),
        (None, None) => {
            modes.iter().enumerate().flat_map(|(place, a)| modes[..place].iter().map(move |b| (a, b))).collect()
        }
    }
}
