//! Every figure of the records that an article names, by its value.

use std::cell::{Cell, OnceCell, RefCell};
use std::hash::BuildHasher;
use std::rc::Rc;

use foldhash::HashMap;
use indexmap::IndexSet;
use statrs::statistics::Statistics;

use super::customs::Custom;
use super::formula::Formula;
use super::probes::{Probe, probes};
use crate::analysis::{Evaluator, Selection, Statistic};
use crate::audit::article::Choice;
use crate::claims::syntax::{Expression, FigurePart};
use crate::claims::term::{Definition, Term};
use crate::stats::{self, Aggregate};
use crate::study::{Class, Condition, LabelId, MeasureId, Row, RunId, Study};

/// Among more records, some one matches any number.
const MOST_SINGLES: usize = 100;

/// The records that have some values of labels. The mode and the run are labels too.
pub struct Sheet {
    /// In the order of their labels.
    pub choices: Vec<Choice>,
    /// The same for the same records, whichever labels chose them.
    pub fingerprint: u64,
    rows: Rc<[Row]>,
    parts: RefCell<HashMap<LabelId, Rc<[Rc<Sheet>]>>>,
    values: Rc<OnceCell<Values>>,
}

struct Values {
    /// NaN where a probe gives none.
    by_probe: Vec<f64>,
    /// The probes that give one, by its size.
    sorted: Vec<(f64, usize)>,
}

pub struct Catalogue<'e> {
    pub evaluator: &'e Evaluator<'e>,
    pub study: &'e Study,
    pub probes: Vec<Probe>,
    /// How many values have been read and worked out.
    pub work: Cell<usize>,
    whole: Rc<Sheet>,
    /// By row. `None` for a fixture that stays out of the normal class.
    classes: Vec<Option<Class>>,
    /// Cases were tried until they were right, so a share of right answers is no plain mean.
    has_retries: bool,
    known: RefCell<HashMap<u64, Rc<OnceCell<Values>>>>,
}

/// The values of one measure in some records, in order, with their mean and deviation.
type Heap = (Vec<f64>, [f64; 2]);

impl Sheet {
    pub fn records(&self) -> usize {
        self.rows.len()
    }

    pub fn choice(&self, label: LabelId) -> Option<Choice> {
        self.choices.iter().copied().find(|(own, _)| *own == label)
    }
}

impl<'e> Catalogue<'e> {
    pub fn new(evaluator: &'e Evaluator<'e>, statistics: &IndexSet<Statistic>, measures: &IndexSet<MeasureId>) -> Self {
        let study = evaluator.study;
        let mut classes = vec![None; study.rows().max().map_or(0, |last| last as usize + 1)];
        for (records, class) in
            study.runs.iter().flat_map(|run| &run.modes).flat_map(|it| Class::OF_RECORDS.map(|class| (it, class)))
        {
            records.rows(class).iter().for_each(|row| classes[*row as usize] = Some(class));
        }
        let (rows, values) = (study.rows().collect(), Rc::default());
        let whole = Rc::new(Sheet { choices: Vec::new(), fingerprint: 0, rows, parts: RefCell::default(), values });
        let has_retries = (0..study.runs.len()).any(|run| !evaluator.modes_that_retry(&[run]).is_empty());
        let probes = probes(study, statistics, measures, has_retries);
        Self { evaluator, study, probes, work: Cell::new(0), whole, classes, has_retries, known: RefCell::default() }
    }

    /// `None` where no record has them all.
    pub fn sheet(&self, choices: impl IntoIterator<Item = Choice>) -> Option<Rc<Sheet>> {
        let mut choices = Vec::from_iter(choices);
        choices.sort_by_key(|(label, _)| *label);
        choices.into_iter().try_fold(self.whole.clone(), |sheet, choice| {
            self.parts(&sheet, choice.0).iter().find(|part| part.choices.contains(&choice)).cloned()
        })
    }

    /// A sheet for each value that its records have for a label.
    pub fn parts(&self, sheet: &Sheet, label: LabelId) -> Rc<[Rc<Sheet>]> {
        let part = |(values, rows): (Vec<_>, Vec<Row>)| {
            let mut choices = [&sheet.choices[..], &[(label, values[0])]].concat();
            choices.sort_by_key(|(label, _)| *label);
            let (fingerprint, rows, values) = if rows.len() == sheet.rows.len() {
                (sheet.fingerprint, sheet.rows.clone(), sheet.values.clone())
            } else {
                let fingerprint = foldhash::quality::FixedState::default().hash_one(&rows);
                (fingerprint, rows.into(), self.known.borrow_mut().entry(fingerprint).or_default().clone())
            };
            Rc::new(Sheet { choices, fingerprint, rows, parts: RefCell::default(), values })
        };
        let split = || self.study.table.partition(&sheet.rows, &[label]).into_iter().map(part).collect();
        sheet.parts.borrow_mut().entry(label).or_insert_with(split).clone()
    }

    pub fn value(&self, sheet: &Sheet, probe: usize) -> Option<f64> {
        Some(self.values(sheet).by_probe[probe]).filter(|value| !value.is_nan())
    }

    /// Whether the records of a figure end with the digit of this step.
    pub fn are_rounded_to(&self, sheet: &Sheet, probe: usize, step: f64) -> bool {
        let values = self.probes[probe].measure().map(|measure| self.study.table.values_of(measure, &sheet.rows));
        let is_finer = |step: f64| values.iter().flatten().any(|it| (it / step - (it / step).round()).abs() > 1e-6);
        is_finer(10.0 * step) && !is_finer(step)
    }

    /// The values between these two, each with its probe.
    pub fn between<'s>(&self, sheet: &'s Sheet, [lo, hi]: [f64; 2]) -> &'s [(f64, usize)] {
        let sorted = &self.values(sheet).sorted;
        &sorted[sorted.partition_point(|(value, _)| *value < lo)..sorted.partition_point(|(value, _)| *value <= hi)]
    }

    /// Without the conditions that change nothing.
    pub fn formula(&self, sheet: &Sheet, probe: usize) -> Formula {
        let Probe { definition, part, custom, .. } = self.probes[probe];
        let mut choices = sheet.choices.clone();
        choices.retain(|(label, _)| *label != LabelId::MODE);
        choices.extend(self.only(sheet, LabelId::MODE));
        for needless in sheet.choices.iter().rev().filter(|(label, _)| *label != LabelId::MODE) {
            let others = self.sheet(choices.iter().copied().filter(|it| it != needless));
            choices.retain(|it| it != needless || others.as_ref().is_none_or(|it| it.rows.len() > sheet.rows.len()));
        }
        let mut expression = Expression { part, ..Expression::of(self.term(definition, &choices)) };
        expression.term.joins_runs = expression.is_of_each_run() && expression.term.runs(self.study).len() > 1;
        Formula::Figure(expression, custom)
    }

    /// The one value that all its records have for a label.
    pub fn only(&self, sheet: &Sheet, label: LabelId) -> Option<Choice> {
        sheet.choice(label).or_else(|| match &*self.parts(sheet, label) {
            [only] => only.choice(label),
            _ => None,
        })
    }

    fn term(&self, definition: Definition, choices: &[Choice]) -> Term {
        let (modes, others): (Vec<Choice>, Vec<_>) = choices.iter().partition(|(label, _)| *label == LabelId::MODE);
        let conditions =
            others.into_iter().map(|(label, value)| Condition::is(label, value.map(|it| self.study.raw(it))));
        Term::new(definition, modes.first().and_then(|it| it.1).unwrap_or(self.study.every_mode), conditions.collect())
    }

    fn values<'s>(&self, sheet: &'s Sheet) -> &'s Values {
        sheet.values.get_or_init(|| {
            let mut choices = sheet.choices.clone();
            choices.extend(self.only(sheet, LabelId::MODE).filter(|mode| !sheet.choices.contains(mode)));
            let term = self.term(self.probes[0].definition, &choices);
            let names =
                Vec::from_iter(self.parts(sheet, LabelId::RUN).iter().filter_map(|it| it.choice(LabelId::RUN)?.1));
            let mut runs = term.runs(self.study);
            runs.retain(|run| names.contains(&self.study.runs[*run].name));
            // No figure mixes two environments.
            let is_mixed = self.only(sheet, LabelId::ENVIRONMENT).is_none();
            let mut heaps = HashMap::default();
            let value = |probe: &Probe| {
                let value = (!is_mixed).then(|| self.worked_out(sheet, &term, &runs, probe, &mut heaps));
                value.flatten().unwrap_or(f64::NAN)
            };
            let by_probe = Vec::from_iter(self.probes.iter().map(value));
            let mut sorted = Vec::from_iter(by_probe.iter().copied().zip(0..).filter(|(value, _)| value.is_finite()));
            let singles = self.probes.iter().zip(0..).filter(|(it, _)| it.custom == Some(Custom::OneRecord));
            for (Probe { definition: it, .. }, probe) in
                singles.filter(|_| (2..=MOST_SINGLES).contains(&sheet.rows.len()))
            {
                let heap = heaps.get(&(it.measure, it.class, it.answered_only)).into_iter().flatten();
                sorted.extend(heap.flat_map(|(values, _)| values).map(|value| (*value, probe)));
            }
            sorted.sort_by(|a, b| a.0.total_cmp(&b.0));
            self.work.set(self.work.get() + by_probe.len() + sheet.rows.len() * heaps.len());
            Values { by_probe, sorted }
        })
    }

    /// Plain arithmetic on the values as recorded is many times quicker than the evaluator, which gives the rest.
    fn worked_out(
        &self,
        sheet: &Sheet,
        term: &Term,
        runs: &[RunId],
        probe: &Probe,
        heaps: &mut HashMap<(MeasureId, Class, bool), Option<Heap>>,
    ) -> Option<f64> {
        let (table, Definition { statistic, measure, class, answered_only, rule }) =
            (&self.study.table, probe.definition);
        let term = || Term { definition: probe.definition, ..term.clone() };
        // Where a claim's value differs from plain arithmetic, only the figures that our own pages give are looked for.
        let is_printed = !statistic.is_percentile()
            || (rule == self.study.config.quantile && [Statistic::P50, Statistic::P95].contains(&statistic));
        let claimed = || term().point(self.evaluator, runs);
        if !statistic.is_of_measure() {
            return self.counted(&term().figure(runs).of, probe, claimed);
        }
        let counts = |row: &Row| {
            (class == Class::All || self.classes[*row as usize] == Some(class))
                && (!answered_only || table.status(*row).is_answered())
        };
        let heap = heaps.entry((measure, class, answered_only)).or_insert_with(|| {
            let rows = Vec::from_iter(sheet.rows.iter().copied().filter(counts));
            let ranks_failures =
                class == Class::Normal && !answered_only && self.study.measure(measure).ranks_failures_worst();
            let mut values = Vec::from_iter(table.values_of(measure, &rows).into_iter().filter(|it| !it.is_nan()));
            values.sort_unstable_by(f64::total_cmp);
            let moments = [(&values).mean(), if values.len() > 1 { (&values).std_dev() } else { 0.0 }];
            (!ranks_failures || !table.has_status(&rows, |it| !it.is_full_answer())).then_some((values, moments))
        });
        let Some((sorted, [mean, deviation])) = heap else {
            return (probe.custom.is_none() && is_printed && !statistic.is_descriptive()).then(claimed)?;
        };
        if let Some(pick) = probe.custom.and_then(Custom::of_runs) {
            let aggregate = if statistic == Statistic::Mean { Aggregate::Mean } else { Aggregate::MEDIAN };
            let figure = |run: &Rc<Sheet>| {
                let rows = Vec::from_iter(run.rows.iter().copied().filter(counts));
                let values = Vec::from_iter(table.values_of(measure, &rows).into_iter().filter(|it| !it.is_nan()));
                stats::point(&values, aggregate, rule)
            };
            if runs.len() < 2 || sorted.len() <= runs.len() {
                return None;
            }
            return pick(&Vec::from_iter(self.parts(sheet, LabelId::RUN).iter().filter_map(figure)));
        }
        let plain = match statistic {
            _ if sorted.is_empty() => return None,
            Statistic::Percentile(_) | Statistic::Mean
                if (runs.len() > 1 || self.has_retries) && probe.custom.is_none() =>
            {
                is_printed.then(claimed)??
            }
            Statistic::Percentile(percentile) => stats::point(sorted, Aggregate::Percentile(percentile), rule)?,
            Statistic::Mean => *mean,
            Statistic::Min => sorted[0],
            Statistic::Max => sorted[sorted.len() - 1],
            Statistic::Deviation => *deviation,
            Statistic::Total => sorted.iter().sum(),
            _ => claimed()?,
        };
        Some(probe.custom.map_or(plain, |custom| custom.value(statistic, plain, *mean, sorted)))
    }

    /// A rate, one of its counts, or a throughput.
    fn counted(&self, records: &Selection, probe: &Probe, claimed: impl Fn() -> Option<f64>) -> Option<f64> {
        let counts = self.evaluator.counts(records)?;
        let (k, n) = match probe.definition.statistic {
            Statistic::Throughput if probe.custom == Some(Custom::AllRequests) => {
                return Some(claimed()? * (counts.records as f64 / counts.answered.k as f64));
            }
            Statistic::Throughput => return claimed(),
            Statistic::Agreement => counts.agreement.map(|it| (it.agreed, it.compared))?,
            _ if counts.assumes_answers && probe.part != Some(FigurePart::N) => return None,
            Statistic::Failed => (counts.records - counts.success.k, counts.records),
            Statistic::Success => (counts.success.k, counts.records),
            _ => (counts.answered.k, counts.records),
        };
        Some(match probe.part {
            Some(FigurePart::N) => n as f64,
            Some(_) => k as f64,
            None => k as f64 / n as f64,
        })
    }
}
