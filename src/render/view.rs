//! What every table, chart and sentence of one report shares: names, colours and the letters of findings.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::fmt::Display;
use std::sync::OnceLock;

use indexmap::IndexSet;

use super::caveat::{Caveat, Subject};
use super::document::{Cell, Link};
use crate::analysis::{Evaluator, FigureValue, Listing, Scope, Selection, Statistic};
use crate::phrase::{capitalised, count, distinct_short, list};
use crate::stats::Percentile;
use crate::study::{Condition, HOSTED, LOCAL, LabelId, Measure, MeasureId, RunId, Study, Text, Unit};

/// The colours of `style.css` and of the charts.
pub const COLOURS: usize = 7;

pub struct View<'s> {
    pub evaluator: &'s Evaluator<'s>,
    pub study: &'s Study,
    pub caveats: Vec<Caveat>,
    /// Charts are also drawn as PNG, and Markdown links to those.
    pub png: bool,
    codes: IndexSet<&'static str>,
    /// The places in `caveats` of those of each run.
    caveats_of_run: Vec<Vec<usize>>,
    /// Made when it is first asked for, unless it is given.
    pub listing: OnceLock<Listing>,
    /// The runs that have a named environment to themselves, and so need no other name.
    lone_runs: HashSet<RunId>,
    run_slugs: Vec<String>,
    slugs: HashMap<Text, String>,
}

impl<'s> View<'s> {
    /// Findings get their letters in the order of `caveats`.
    pub fn new(evaluator: &'s Evaluator<'s>, caveats: Vec<Caveat>) -> Self {
        let study = evaluator.study;
        let mut caveats_of_run = vec![Vec::new(); study.runs.len()];
        for (place, caveat) in caveats.iter().enumerate() {
            caveat.run.into_iter().for_each(|run| caveats_of_run[run].push(place));
        }
        let named: IndexSet<Text> = study.runs.iter().filter_map(|run| run.environment).chain(study.modes()).collect();
        let of_named = slugs(named.iter().map(|name| study.shown(*name)), "mode");
        let lone = study.environments().into_iter();
        Self {
            evaluator,
            study,
            png: false,
            codes: caveats.iter().map(|caveat| caveat.code).collect(),
            caveats,
            caveats_of_run,
            lone_runs: lone.filter(|(name, runs)| name.is_some() && runs.len() == 1).map(|(_, runs)| runs[0]).collect(),
            listing: OnceLock::new(),
            run_slugs: slugs(study.runs.iter().map(|run| study.shown(run.name)), "run"),
            slugs: named.into_iter().zip(of_named).collect(),
        }
    }

    /// The records that the page holds.
    pub fn listing(&self) -> &Listing {
        self.listing.get_or_init(|| Listing::of(self.study))
    }

    pub fn run_name(&self, run: RunId) -> &'s str {
        self.study.shown(self.study.runs[run].name)
    }

    pub fn run_slug(&self, run: RunId) -> &str {
        &self.run_slugs[run]
    }

    /// Of a mode or an environment.
    fn slug(&self, name: Text) -> &str {
        &self.slugs[&name]
    }

    pub fn environment_slug(&self, environment: Option<Text>) -> &str {
        environment.map_or("runs", |name| self.slug(name))
    }

    /// "Hosted runs". Empty where the study names no environment.
    pub fn environment_title(&self, environment: Option<Text>) -> String {
        match environment.map(|name| (self.study.raw(name), self.study.shown(name))) {
            Some((HOSTED | LOCAL, name)) => format!("{} runs", capitalised(name)),
            Some((_, name)) => format!("Runs in {name}"),
            None if self.study.runs.iter().any(|run| run.environment.is_some()) => "Other runs".to_owned(),
            None => String::new(),
        }
    }

    pub fn pair_slug(&self, a: Text, b: Text) -> String {
        format!("{}--{}", self.slug(a), self.slug(b))
    }

    /// The mode's place in the palette.
    pub fn colour(&self, mode: Text) -> usize {
        self.study.place_of_mode(mode).unwrap_or(0) % COLOURS
    }

    pub fn mode_cell(&self, mode: Text) -> Cell {
        Cell { colour: self.colour(mode) + 1, ..Cell::new(self.study.shown(mode)) }
    }

    /// Names that fit the head of a column, no two alike.
    pub fn short_names(&self, modes: &[Text]) -> Vec<String> {
        distinct_short(&Vec::from_iter(modes.iter().map(|mode| self.study.shown(*mode))), 24)
    }

    /// The codes that were raised. The first is finding A.
    pub fn codes(&self) -> impl ExactSizeIterator<Item = &'static str> {
        self.codes.iter().copied()
    }

    pub fn letter(&self, code: &str) -> char {
        let mut letters = ('A'..='Z').chain('a'..='z');
        self.codes.get_index_of(code).and_then(|place| letters.nth(place)).unwrap_or('?')
    }

    /// The findings that qualify this kind of figure, in any of these runs. No modes stand for all.
    pub fn caveats_on(&self, runs: &[RunId], modes: &[Text], subject: Subject) -> Vec<&Caveat> {
        let of_runs = runs.iter().flat_map(|run| &self.caveats_of_run[*run]).map(|place| &self.caveats[*place]);
        of_runs.filter(|caveat| caveat.qualifies(modes, subject)).collect()
    }

    /// The letters of [`Self::caveats_on`].
    pub fn notes(&self, runs: &[RunId], modes: &[Text], subject: Subject) -> Vec<char> {
        let letters = self.caveats_on(runs, modes, subject).into_iter().map(|caveat| self.letter(caveat.code));
        letters.collect::<BTreeSet<char>>().into_iter().collect()
    }

    /// Gives a figure its findings, and the link to its records.
    pub fn sourced(&self, figure: Cell, of: &Selection, subject: Subject) -> Cell {
        if figure.text.is_empty() {
            return figure;
        }
        Cell { notes: self.notes(&of.runs, &[of.mode], subject), link: Some(Link::to(self.study, of)), ..figure }
    }

    pub fn is_simulated(&self, runs: &[RunId]) -> bool {
        runs.iter().any(|run| self.study.runs[*run].simulated)
    }

    pub fn has_classes(&self, runs: &[RunId]) -> bool {
        has_classes(self.study, runs)
    }

    pub fn has_failures(&self, of: &Selection) -> bool {
        self.evaluator.counts(of).is_some_and(|counts| counts.failed > 0)
    }

    /// A mode's median or mean, whichever sums the measure up.
    pub fn usual_figure(&self, scope: &Scope, mode: Text, measure: MeasureId) -> Option<FigureValue> {
        self.evaluator.figure(&scope.figure(mode, measure, self.evaluator.usual(measure)))
    }

    /// The labels whose groups lie far apart, and which this selection counts together.
    pub fn pooled_labels(&self, of: &Selection) -> Vec<LabelId> {
        // Tables keep phases apart by their runs.
        let is_free =
            |label: &LabelId| *label != LabelId::PHASE && of.conditions.iter().all(|fixed| fixed.label != *label);
        self.evaluator.grouping(&of.runs).iter().copied().filter(is_free).collect()
    }

    /// Whether the measure is of single times, whose slowest are worth a figure of their own.
    pub fn has_tail(&self, measure: MeasureId) -> bool {
        self.study.measure(measure).unit == Unit::Time && !self.study.measure(measure).is_batch_mean
    }

    /// A caption says what was filtered or simulated, because tables and charts are copied out of their page.
    pub fn caption(&self, what: impl Display, runs: &[RunId]) -> String {
        let filters = self.group_name(&self.study.filters);
        let filters = if filters.is_empty() { filters } else { format!(", only where {filters}") };
        format!("{what}{filters}{}", if self.is_simulated(runs) { " (simulated data)" } else { "" })
    }

    /// "the local run warm", or "3 local runs". Empty where the study has just one.
    pub fn runs_named(&self, runs: &[RunId]) -> String {
        let environment = runs.first().and_then(|run| self.study.runs[*run].environment);
        let environment = environment.map(|name| format!("{} ", self.study.shown(name))).unwrap_or_default();
        match runs {
            _ if self.study.runs.len() == 1 => String::new(),
            [run] if self.lone_runs.contains(run) => format!("the {environment}run"),
            [run] => format!("the {environment}run {}", self.run_name(*run)),
            _ => format!("{} {environment}runs", count(runs.len())),
        }
    }

    /// " in the local run warm", or nothing where the study has just one.
    pub fn in_runs(&self, runs: &[RunId]) -> String {
        let named = self.runs_named(runs);
        if named.is_empty() { named } else { format!(" in {named}") }
    }

    pub fn label_name(&self, label: LabelId) -> String {
        self.study.publishable(&self.study.label(label).name)
    }

    /// "size and workload".
    pub fn label_names(&self, labels: &[LabelId], most: usize) -> String {
        list(labels.iter().map(|label| self.label_name(*label)), most)
    }

    /// "size=1000, workload=bell".
    pub fn group_name(&self, conditions: &[Condition]) -> String {
        let named = |Condition { label, value, is_negated }: &Condition| match (self.label_name(*label), value) {
            (_, Some(value)) if *label == LabelId::MODE && !is_negated => self.study.publishable(value),
            // A condition on a range or a measure is a label of its own.
            (label, Some(value)) if **value == *crate::study::MET && label.contains(['<', '>', '=']) => {
                label.strip_suffix("!=").map_or(label.clone(), |name| format!("{name} is not blank"))
            }
            (label, Some(value)) => {
                format!("{label}{}={}", if *is_negated { "!" } else { "" }, self.study.publishable(value))
            }
            (label, None) if *is_negated => format!("{label} is not blank"),
            (label, None) => format!("no {label}"),
        };
        conditions.iter().map(named).collect::<Vec<_>>().join(", ")
    }

    /// "1000, bell".
    pub fn group_values(&self, conditions: &[Condition]) -> String {
        let value = |it: &Condition| it.value.as_ref().map_or("none".to_owned(), |value| self.study.publishable(value));
        conditions.iter().map(value).collect::<Vec<_>>().join(", ")
    }

    /// What a sentence calls a measure. The time goes by its column's name where there is another one.
    pub fn measure_title(&self, id: MeasureId) -> String {
        let measure = self.study.measure(id);
        let is_rival = |(other, it): (MeasureId, &Measure)| other != id && it.unit == Unit::Time && it.title.is_empty();
        match measure.columns.first() {
            Some(column) if id == MeasureId::ELAPSED && self.study.measures().any(is_rival) => {
                self.study.publishable(column)
            }
            _ => self.study.publishable(measure.title_or_name()),
        }
    }

    /// Whether the measure says of each answer that it is right or wrong, and no more.
    pub fn is_share_right(&self, id: MeasureId) -> bool {
        let measure = self.study.measure(id);
        measure.unit == Unit::Flag && ["score", "correct", "is_correct", "accuracy"].contains(&&*measure.name)
    }

    /// "median time", "mean score", "share right".
    pub fn figure_title(&self, id: MeasureId, statistic: Statistic) -> String {
        let title = self.measure_title(id);
        match statistic {
            Statistic::Percentile(Percentile::P50) => format!("median {title}"),
            Statistic::Percentile(percentile) => format!("{percentile} of {title}"),
            Statistic::Mean if self.study.measure(id).unit != Unit::Flag => format!("mean {title}"),
            Statistic::Mean if self.is_share_right(id) => "share right".to_owned(),
            Statistic::Mean => format!("share of {title}"),
            Statistic::PassAny(_) | Statistic::PassAll(_) if id == statistic.default_measure(self.study) => {
                statistic.to_string()
            }
            Statistic::Per(per) if self.is_share_right(per) => format!("{title} of a right answer"),
            Statistic::Per(per) if self.study.measure(per).name == Measure::OUTPUT_TOKENS.name => {
                format!("{title} per output token")
            }
            Statistic::Per(per) => format!("{title} per {}", self.measure_title(per)),
            Statistic::Success => "share that succeeded".to_owned(),
            Statistic::Failed => "share that failed".to_owned(),
            Statistic::Answered => "share answered".to_owned(),
            Statistic::Agreement => "share that agreed".to_owned(),
            Statistic::Throughput => "answers a second".to_owned(),
            descriptive => format!("{descriptive} of {title}"),
        }
    }
}

/// Whether any record of these runs stays out of the normal class, so that the word means something.
pub fn has_classes(study: &Study, runs: &[RunId]) -> bool {
    runs.iter().flat_map(|run| &study.runs[*run].modes).any(|records| records.has_classes())
}

/// Distinct names that are safe in a file name and an anchor on any system.
fn slugs<'n>(names: impl Iterator<Item = &'n str>, fallback: &str) -> Vec<String> {
    const LONGEST: usize = 40;
    let (mut taken, mut repeats) = (HashSet::new(), HashMap::<String, usize>::new());
    let slug = |name: &str| {
        let words =
            name.split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_').filter(|word| !word.is_empty());
        let joined = words.collect::<Vec<_>>().join("-").to_ascii_lowercase();
        let base = if joined.is_empty() { fallback } else { joined[..joined.len().min(LONGEST)].trim_end_matches('-') };
        let number = repeats.entry(base.to_owned()).or_default();
        loop {
            *number += 1;
            let candidate = if *number == 1 { base.to_owned() } else { format!("{base}-{number}") };
            if taken.insert(candidate.clone()) {
                return candidate;
            }
        }
    };
    names.map(slug).collect()
}
