//! A study, and the look-up of what users name in it.

use super::config::{Config, KnownColumn};
use super::inputs::{Attachment, Input, Notice};
use super::label::{Condition, Label, LabelId, LabelKind, MOST_GROUPS};
use super::measure::{Direction, Measure, MeasureId};
use super::redact::Redaction;
use super::run::{ModeRecords, Run, RunId};
use super::table::RecordTable;
use super::texts::{Text, Texts, naturally};
use super::words::{HOSTED, LOCAL, Row, UNLABELLED};
use crate::{Error, Result};

#[derive(Debug)]
pub struct Study {
    pub config: Config,
    pub table: RecordTable,
    /// In the order of `report.toml`, then by name. None is empty.
    pub runs: Vec<Run>,
    /// Every mode of any run, in order, with the runs that have it and its place among their modes.
    pub(super) modes: indexmap::IndexMap<Text, Vec<(RunId, usize)>, foldhash::fast::FixedState>,
    /// Stands for all the modes together, as `*` does in a claim. No record has it.
    pub every_mode: Text,
    pub(super) labels: Vec<Label>,
    pub(super) measures: Vec<Measure>,
    /// The labels that say what work was done. Modes that share no value of one cannot be compared.
    pub tasks: Vec<LabelId>,
    /// The other settings that change with the mode.
    pub confounders: Vec<LabelId>,
    /// What `--by`, `--pool` and `--where` ask for.
    pub by: Vec<LabelId>,
    pub pooled: Vec<LabelId>,
    pub filters: Vec<Condition>,
    /// How many records the filters left out.
    pub filtered_out: usize,
    /// In the order of their rows.
    pub inputs: Vec<Input>,
    pub notices: Vec<Notice>,
    pub attachments: Vec<Attachment>,
    pub(super) texts: Texts,
    pub(super) redaction: Redaction,
    pub(super) is_redacted: bool,
}

impl Study {
    /// A string as it was recorded. Decide by this one; show [`Self::shown`].
    pub fn raw(&self, text: Text) -> &str {
        self.texts.get(text)
    }

    /// The inverse of [`Self::raw`].
    pub fn text_of(&self, raw: &str) -> Option<Text> {
        self.texts.find(raw)
    }

    /// A string as outputs may show it.
    pub fn shown(&self, text: Text) -> &str {
        if self.is_redacted { self.redaction.shown(text, &self.texts) } else { self.raw(text) }
    }

    /// Any other string, such as a title, a claim or a label's name, as outputs may show it.
    pub fn publishable(&self, text: &str) -> String {
        if self.is_redacted { self.redaction.text(text, &self.texts) } else { text.to_owned() }
    }

    /// A record's value for a label of any kind, as outputs may show it.
    pub fn shown_label(&self, label: LabelId, row: Row) -> Option<String> {
        let unique = |value: &str| match self.is_redacted {
            true => self.redaction.value(&self.label(label).name, value, &self.texts),
            false => value.to_owned(),
        };
        let shown = self.table.label(label, row).map(|text| self.shown(text).to_owned());
        shown.or_else(|| self.table.unique(label, row).map(unique))
    }

    /// Whether redaction made up its public name, which other records could then give to something else.
    pub fn is_alias(&self, text: Text) -> bool {
        self.redaction.is_alias(text, &self.texts)
    }

    /// A label whose values are published under neutral names such as `prompt-1`, and one of those values.
    pub fn neutral_label(&self) -> Option<(LabelId, Text)> {
        self.redaction.first_neutral()
    }

    /// From here on, strings are shown by their `[names]`, and without hosts and secrets unless `redact = false`.
    pub fn redacted(self) -> Self {
        Self { is_redacted: true, ..self }
    }

    /// Every row that counts, run after run.
    pub fn rows(&self) -> impl Iterator<Item = Row> {
        self.runs.iter().flat_map(Run::rows)
    }

    pub fn is_simulated(&self) -> bool {
        self.runs.iter().any(|run| run.simulated)
    }

    pub fn modes(&self) -> impl ExactSizeIterator<Item = Text> + Clone {
        self.modes.keys().copied()
    }

    /// A mode's place in [`Self::modes`].
    pub fn place_of_mode(&self, mode: Text) -> Option<usize> {
        self.modes.get_index_of(&mode)
    }

    /// The runs that have this mode, in order.
    pub fn runs_with(&self, mode: Text) -> impl Iterator<Item = RunId> {
        self.modes.get(&mode).into_iter().flatten().map(|(run, _)| *run)
    }

    pub fn records(&self, run: RunId, mode: Text) -> Option<&ModeRecords> {
        let (own, runs) = (&self.runs[run].modes, self.modes.get(&mode)?);
        // A study may have thousands of runs or of modes, so the shorter list is searched.
        if own.len() <= runs.len().min(8) {
            return own.iter().find(|records| records.mode == mode);
        }
        Some(&own[runs[runs.binary_search_by_key(&run, |(run, _)| *run).ok()?].1])
    }

    /// Each environment with its runs: hosted, local, the others by name, and last the runs that have none.
    pub fn environments(&self) -> Vec<(Option<Text>, Vec<RunId>)> {
        let mut found = indexmap::IndexMap::<Option<Text>, Vec<RunId>>::new();
        self.runs.iter().enumerate().for_each(|(id, run)| found.entry(run.environment).or_default().push(id));
        let name = |environment: &Option<Text>| environment.map_or("", |name| self.raw(name));
        let rank = |it: &Option<Text>| (it.is_none(), name(it) != HOSTED, name(it) != LOCAL);
        found.sort_by(|a, _, b, _| rank(a).cmp(&rank(b)).then(naturally(name(a), name(b))));
        found.into_iter().collect()
    }

    pub fn label(&self, label: LabelId) -> &Label {
        &self.labels[label.0]
    }

    pub fn labels(&self) -> impl Iterator<Item = (LabelId, &Label)> + Clone {
        self.labels.iter().enumerate().map(|(place, label)| (LabelId(place), label))
    }

    /// A record's value for a label of any kind, as it was recorded.
    pub fn raw_label(&self, label: LabelId, row: Row) -> Option<&str> {
        self.table.label(label, row).map(|text| self.raw(text)).or_else(|| self.table.unique(label, row))
    }

    pub fn measure(&self, measure: MeasureId) -> &Measure {
        &self.measures[measure.0]
    }

    pub fn set_better(&mut self, measure: MeasureId, better: Direction) {
        self.measures[measure.0].better = better;
    }

    /// The measures that some record holds.
    pub fn measures(&self) -> impl Iterator<Item = (MeasureId, &Measure)> + Clone {
        let all = self.measures.iter().enumerate().map(|(place, measure)| (MeasureId(place), measure));
        all.filter(|(id, _)| self.table.holds(*id))
    }

    /// What is compared unless the user names another: the time, or else the first measure with a direction.
    pub fn main_measure(&self) -> MeasureId {
        let first = self.measures().min_by_key(|(_, measure)| measure.better == Direction::Unknown);
        first.map_or(MeasureId::ELAPSED, |(id, _)| id)
    }

    /// Those of `rows` that meet every condition, in their order.
    pub fn select(&self, rows: &[Row], conditions: &[Condition]) -> Vec<Row> {
        conditions.iter().fold(rows.to_vec(), |rows, condition| self.table.select(&rows, condition, &self.texts))
    }

    /// The file that a record came from.
    pub fn input_of(&self, row: Row) -> &Input {
        &self.inputs[self.inputs.partition_point(|input| input.rows.end <= row)]
    }

    /// Tells apart the files that records were first saved in, though one export now holds them all.
    pub fn first_file_of(&self, row: Row) -> (Row, u32) {
        (self.input_of(row).rows.start, self.table.traits(row).sitting)
    }

    /// Users may type a name as they recorded it or as the report shows it. The recorded one comes first.
    fn called(&self, what: &str, name: &str, known: impl Iterator<Item = Text> + Clone) -> Result<Text> {
        let recorded = self.texts.find(name).filter(|text| known.clone().any(|known| known == *text));
        let public = |text| self.redaction.shown(text, &self.texts);
        let found = recorded.or_else(|| known.clone().find(|text| public(*text) == name));
        found.map(Ok).unwrap_or_else(|| {
            let distinct: indexmap::IndexSet<Text> = known.collect();
            let meant = distinct.iter().filter(|text| self.redaction.is_shortened_to(**text, name, &self.texts));
            if let [text] = Vec::from_iter(meant)[..] {
                return Ok(*text);
            }
            let name = self.redaction.typed(name, &self.texts);
            Err(Error::unknown(what, &name, distinct.into_iter().take(MOST_GROUPS).map(public)))
        })
    }

    pub fn mode_named(&self, name: &str) -> Result<Text> {
        self.called("mode", name, self.modes()).map_err(|mut error| {
            if self.run_named(name).is_ok() {
                error.message += ". A run has that name: to compare runs, add `--mode-from run`";
            } else if let Some((_, label)) = self.labels().find(|(label, _)| self.condition(*label, name).is_ok()) {
                let label = self.publishable(&label.name);
                error.message +=
                    &format!(". The label `{label}` has that value: to compare by it, add `--mode-from {label}`");
            }
            error
        })
    }

    pub fn run_named(&self, name: &str) -> Result<RunId> {
        let name = self.called("run", name, self.runs.iter().map(|run| run.name))?;
        Ok(self.runs.iter().take_while(|run| run.name != name).count())
    }

    pub fn label_named(&self, name: &str) -> Result<LabelId> {
        let measures = self.measures().map(|(_, measure)| &*measure.name);
        label_named(self.labels.iter().map(|label| &*label.name), measures, name)
    }

    /// A label to group by.
    pub fn group_label_named(&self, name: &str) -> Result<LabelId> {
        let label = self.label_named(name)?;
        if self.label(label).kind == LabelKind::Unique {
            return Err(Error::new(format!(
                "`{name}` cannot be a group: nearly every record has a value of its own, or there are over \
                 {MOST_GROUPS} values"
            )));
        }
        Ok(label)
    }

    pub fn measure_named(&self, name: &str) -> Result<MeasureId> {
        let names = || {
            self.measures().flat_map(|(id, measure)| {
                std::iter::once(&*measure.name).chain(measure.columns.iter().map(|it| &**it)).map(move |it| (id, it))
            })
        };
        let found = names().find(|(_, known)| *known == name);
        let found = found.or_else(|| names().find(|(_, known)| known.eq_ignore_ascii_case(name)));
        let mut verdicts = [KnownColumn::Success, KnownColumn::Answered].into_iter().flat_map(KnownColumn::names);
        found.map(|(id, _)| id).ok_or_else(|| match verdicts.find(|known| known.eq_ignore_ascii_case(name)) {
            Some(name) => Error::new(format!(
                "`{name}` is no measure: a column of that name tells whether a record failed. If it tells whether \
                 the answer was right, rename it to `correct` and use that as the measure."
            )),
            None => Error::unknown("measure", name, names().map(|(_, name)| name)),
        })
    }

    /// Selects the records with a value that the user typed. A value that no record has is an error.
    pub fn condition(&self, label: LabelId, value: &str) -> Result<Condition> {
        let rows = 0..self.inputs.last().map_or(0, |input| input.rows.end);
        if label == LabelId::ENVIRONMENT && value == UNLABELLED {
            return Ok(Condition::is(label, None));
        }
        if rows.clone().any(|row| self.table.unique(label, row) == Some(value)) {
            return Ok(Condition::is(label, Some(value)));
        }
        let known = rows.filter_map(|row| self.table.label(label, row));
        Ok(Condition::is(label, Some(self.raw(self.called(&self.label(label).name, value, known)?))))
    }
}

pub(super) fn label_named<'n>(
    labels: impl Iterator<Item = &'n str> + Clone,
    mut measures: impl Iterator<Item = &'n str>,
    name: &str,
) -> Result<LabelId> {
    let exact = labels.clone().position(|label| label == name);
    match exact.or_else(|| labels.clone().position(|label| label.eq_ignore_ascii_case(name))) {
        Some(place) => Ok(LabelId(place)),
        None if name == "env" => Ok(LabelId::ENVIRONMENT),
        None if measures.any(|measure| measure == name) => {
            Err(Error::new(format!("`{name}` was read as a measure, and this needs a label")))
        }
        None => Err(Error::unknown("label", name, labels)),
    }
}
