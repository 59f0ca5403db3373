//! From gathered records to a study: settles what each label is, applies the user's options, and fills the runs.

use indexmap::IndexMap;
use rayon::prelude::*;

use super::batch::{Batch, LabelColumn, NO_TEXT, unique_value};
use super::config::{ColumnTest, Config, MET};
use super::inputs::{Attachment, Input, Notice, Traits};
use super::label::{Condition, Label, LabelId, LabelKind, MOST_GROUPS, RECORDED_MODE};
use super::measure::{Direction, Measure, Unit};
use super::redact::Redaction;
use super::run::{ModeRecords, Run, RunId};
use super::split::{distinct, split};
use super::table::RecordTable;
use super::texts::{Text, naturally};
use super::whole::{Study, label_named};
use super::words::{Class, Row};
use crate::{Error, Result};

const ROWS_A_JOB: usize = 1 << 15;

/// A recorded name is trimmed, so none is this.
const EVERY_MODE: &str = "every mode ";

/// All that reading gives.
#[derive(Debug, Default)]
pub struct Gathered {
    /// Every record has a mode.
    pub batch: Batch,
    /// In order, with distinct names, and as yet without their modes.
    pub runs: Vec<Run>,
    /// Each record's place among the runs, or [`Self::LEFT_OUT`].
    pub run_of_row: Vec<u32>,
    /// Modes that are listed first, in this order. The rest follow by name.
    pub leading_modes: &'static [&'static str],
    pub inputs: Vec<Input>,
    pub notices: Vec<Notice>,
    pub attachments: Vec<Attachment>,
}

impl Gathered {
    pub const LEFT_OUT: u32 = u32::MAX;

    pub fn into_study(self, config: Config) -> Result<Study> {
        let Self { mut batch, runs, run_of_row, leading_modes, inputs, notices, attachments } = self;
        label_runs(&mut batch, &runs, &run_of_row);
        let rows = run_of_row.into_iter().enumerate().filter(|(_, run)| *run != Self::LEFT_OUT);
        let rows: Vec<Row> = rows.map(|(row, _)| row as Row).collect();
        config.filters.iter().try_for_each(|filter| mark_meeting(filter, &mut batch))?;
        config.case_from.iter().try_for_each(|name| take_cases_from(name, &mut batch))?;
        let labels = settle_labels(&mut batch);
        let labels = match &config.mode_from {
            Some(name) => take_modes_from(name, &mut batch, labels, &rows)?,
            None => labels,
        };
        let every_mode = batch.text(EVERY_MODE);
        let measures: Vec<_> = batch.measures.values().map(|column| settled(&column.measure, &column.values)).collect();
        let named = [&mut batch.tasks, &mut batch.confounders].map(std::mem::take);
        let (table, texts) = RecordTable::new(batch);
        let redaction = Redaction::new(&config, &table, &labels, &measures, &inputs, &texts)?;
        let mut study = Study {
            config,
            table,
            runs,
            modes: IndexMap::default(),
            every_mode,
            labels,
            measures,
            by: Vec::new(),
            pooled: Vec::new(),
            tasks: Vec::new(),
            confounders: Vec::new(),
            filters: Vec::new(),
            filtered_out: 0,
            inputs,
            notices,
            attachments,
            texts,
            redaction,
            is_redacted: false,
        };
        [study.tasks, study.confounders] =
            named.map(|names| names.iter().filter_map(|name| study.label_named(name).ok()).collect());
        study.by = study.config.by.iter().map(|name| study.group_label_named(name)).collect::<Result<_>>()?;
        study.pooled = study.config.pool.iter().map(|name| study.label_named(name)).collect::<Result<_>>()?;
        study.filters = study.config.filters.iter().map(|text| filter(&study, text)).collect::<Result<_>>()?;
        for option in study.config.better.clone() {
            let (name, better) =
                option.rsplit_once('=').map_or((None, &*option), |(name, better)| (Some(name), better));
            let measure = name.map_or(Ok(study.main_measure()), |name| study.measure_named(name))?;
            // Alone, the direction is only for a measure that has none.
            if name.is_some() || study.measure(measure).better == Direction::Unknown {
                study.set_better(measure, better.parse()?);
            }
        }
        let recorded = rows.len();
        let kept = if study.filters.is_empty() { rows } else { study.select(&rows, &study.filters) };
        study.filtered_out = recorded - kept.len();
        if kept.is_empty() {
            return Err(Error::new(match study.filtered_out {
                0 => "every record was left out".to_owned(),
                _ => format!("no record has {}", study.config.filters.join(" and ")),
            }));
        }
        fill_runs(&mut study, kept, leading_modes);
        Ok(study)
    }
}

/// A record's run has the last word on its environment and phase.
fn label_runs(batch: &mut Batch, runs: &[Run], run_of_row: &[u32]) {
    let is_any_left_out = run_of_row.contains(&Gathered::LEFT_OUT);
    let mut label = |label: LabelId, of: fn(&Run) -> Option<Text>| {
        let texts: Vec<u32> = runs.iter().map(|run| of(run).map_or(NO_TEXT, |text| text.0)).collect();
        let first = texts.first().copied().unwrap_or(NO_TEXT);
        let column = &mut batch.labels[label.0];
        if texts.iter().all(|text| *text == first) && (first == NO_TEXT || !is_any_left_out) {
            (column.texts, column.constant) = (Vec::new(), first);
        } else {
            column.texts = run_of_row.iter().map(|run| texts.get(*run as usize).copied().unwrap_or(NO_TEXT)).collect();
        }
    };
    label(LabelId::RUN, |run| Some(run.name));
    label(LabelId::ENVIRONMENT, |run| run.environment);
    label(LabelId::PHASE, |run| run.phase);
    let (normal, height) = (batch.text(Class::Normal.as_str()).0, batch.len());
    let LabelColumn { texts: classes, constant, .. } = &mut batch.labels[LabelId::CLASS.0];
    classes.iter_mut().for_each(|class| *class = if *class == NO_TEXT { normal } else { *class });
    classes.resize(if classes.is_empty() { 0 } else { height }, normal);
    *constant = normal;
}

/// A label is unique or not by all its values, whatever the start of a file suggested. A sweep need not repeat a value.
fn settle_labels(batch: &mut Batch) -> Vec<Label> {
    let height = batch.len();
    for column in batch.labels.values_mut() {
        let unique = |row: usize| unique_value(&column.joined, &column.ends, row as Row);
        let mut values = foldhash::HashSet::default();
        let are_few = (0..column.ends.len()).filter_map(unique).all(|it| {
            values.insert(it);
            values.len() <= MOST_GROUPS
        });
        if !column.ends.is_empty() && (are_few || !column.texts.is_empty()) {
            column.texts.resize(height, NO_TEXT);
            for (row, value) in (0..height).filter_map(|row| Some((row, unique(row)?))) {
                column.texts[row] = batch.texts.intern(value).0;
            }
            column.ends.clear();
        }
    }
    let label = |(place, (name, column)): (usize, (&String, &LabelColumn))| {
        let is_judged = !LabelId(place).has_meaning() || place == LabelId::CASE.0;
        let records = || column.texts.iter().filter(|text| **text != NO_TEXT).count();
        let hardly_repeat = |values: usize| values * 10 > records().max(2) * 9 && !batch.tasks.contains(name);
        let are_many = || distinct(&column.texts, MOST_GROUPS).is_none_or(|it| hardly_repeat(it.len()));
        let is_unique = !column.ends.is_empty() || (is_judged && are_many());
        let kind = if is_unique { LabelKind::Unique } else { column.kind.min(LabelKind::Detail) };
        Label { name: name.clone(), kind }
    };
    Vec::from_iter(batch.labels.iter().enumerate()).into_par_iter().map(label).collect()
}

fn take_modes_from(name: &str, batch: &mut Batch, mut labels: Vec<Label>, rows: &[Row]) -> Result<Vec<Label>> {
    let label = label_named(labels.iter().map(|it| &*it.name), batch.measures.keys().map(|it| &**it), name)?;
    if labels[label.0].kind == LabelKind::Unique {
        return Err(Error::new(format!("`{name}` cannot be the mode: nearly every record has a value of its own")));
    }
    // A record without the label keeps the mode that it has.
    let recorded = batch.labels[LabelId::MODE.0].texts.clone();
    for row in rows {
        if let Some(mode) = batch.label(label, *row) {
            batch.record(*row).set_label(LabelId::MODE, mode);
        }
    }
    if recorded != batch.labels[LabelId::MODE.0].texts && recorded.iter().any(|mode| *mode != recorded[0]) {
        let kept = batch.label_id(RECORDED_MODE, LabelKind::Work);
        batch.labels[kept.0].texts = recorded;
        labels.extend((kept.0 == labels.len()).then(|| Label { name: RECORDED_MODE.into(), kind: LabelKind::Work }));
    }
    Ok(labels)
}

fn settled(measure: &Measure, values: &[f64]) -> Measure {
    let is_flag = measure.unit == Unit::Number
        && measure.better == Direction::Higher
        && values.iter().all(|value| value.is_nan() || *value == 0.0 || *value == 1.0);
    Measure { unit: if is_flag { Unit::Flag } else { measure.unit }, ..measure.clone() }
}

fn label_spelled(name: &str, batch: &Batch) -> Option<LabelId> {
    batch.label_ids().find(|label| batch.label_name(*label).eq_ignore_ascii_case(name))
}

fn take_cases_from(name: &str, batch: &mut Batch) -> Result<()> {
    let names = || batch.label_ids().map(|label| batch.label_name(label));
    let label = label_named(names().collect::<Vec<_>>().into_iter(), batch.measures.keys().map(|it| &**it), name)?;
    for row in 0..batch.len() as Row {
        let unique = |batch: &mut Batch| batch.label_text(label, row).map(str::to_owned).map(|text| batch.text(&text));
        if let Some(case) = batch.label(label, row).or_else(|| unique(batch)) {
            batch.record(row).set_label(LabelId::CASE, case);
        }
    }
    batch.labels[label.0].kind = if label.has_meaning() { LabelKind::Work } else { LabelKind::Detail };
    batch.describe_all(Traits { cases_pair: true, ..Traits::default() });
    Ok(())
}

/// A condition on a measure, or on a range, becomes a label that is named as the condition. Tables have set their own.
fn mark_meeting(filter: &str, batch: &mut Batch) -> Result<()> {
    let test = ColumnTest::parse(filter)?;
    let (label, measure) = (label_spelled(test.column, batch), batch.measure_called(test.column));
    if (label.is_some() && !test.is_range()) || (label.is_none() && measure.is_none()) {
        return Ok(());
    }
    let (marks, met) = (batch.label_id(filter, LabelKind::Detail), batch.text(MET));
    for row in 0..batch.len() as Row {
        let number = || Some(batch.value(measure?, row)?.to_string());
        let value = || label.and_then(|label| batch.label_text(label, row)).map(str::to_owned).or_else(number);
        if batch.label(marks, row).is_none() && test.holds(&value().unwrap_or_default()) {
            batch.record(row).set_label(marks, met);
        }
    }
    Ok(())
}

fn filter(study: &Study, text: &str) -> Result<Condition> {
    if let Some((marks, _)) = study.labels().find(|(_, label)| label.name == text) {
        return Ok(Condition::is(marks, Some(MET)));
    }
    let ColumnTest { column, relation, value } = ColumnTest::parse(text)?;
    let label = study.label_named(column)?;
    let condition = if value.is_empty() { Condition::is(label, None) } else { study.condition(label, value)? };
    Ok(Condition { is_negated: relation == "!=", ..condition })
}

fn fill_runs(study: &mut Study, rows: Vec<Row>, leading_modes: &[&str]) {
    let run_ids: foldhash::HashMap<Text, RunId> = study.runs.iter().map(|run| run.name).zip(0..).collect();
    let mut by_mode = IndexMap::<(RunId, Text), [Vec<Vec<Row>>; 3]>::new();
    let columns = [LabelId::RUN, LabelId::MODE, LabelId::CLASS].map(|label| study.table.column(label));
    let cell = |row: Row| (u64::from(columns[0](row)) << 32 | u64::from(columns[1](row)), columns[2](row));
    let cells_of = |rows: &[Row]| split(rows.iter().copied(), usize::MAX, cell).unwrap_or_default();
    for rows in rows.par_chunks(ROWS_A_JOB).flat_map_iter(cells_of).collect::<Vec<_>>() {
        let [run, mode, class] = columns.each_ref().map(|column| Text(column(rows[0])));
        let class = Class::OF_RECORDS.iter().position(|known| known.as_str() == study.raw(class));
        by_mode.entry((run_ids[&run], mode)).or_default()[class.unwrap_or_default()].push(rows);
    }
    let lead = |mode: Text| leading_modes.iter().take_while(|name| **name != study.raw(mode)).count();
    by_mode.sort_by(|(a_run, a), _, (b_run, b), _| {
        lead(*a).cmp(&lead(*b)).then_with(|| naturally(study.raw(*a), study.raw(*b))).then(a_run.cmp(b_run))
    });
    let arranged = |((run, mode), by_class): (_, [Vec<Vec<Row>>; 3])| {
        (run, ModeRecords::new(mode, by_class.map(|pieces| pieces.concat()), &study.table))
    };
    let cells: Vec<(RunId, ModeRecords)> = Vec::from_iter(by_mode).into_par_iter().map(arranged).collect();
    for (run, records) in cells {
        study.modes.entry(records.mode).or_default();
        study.runs[run].modes.push(records);
    }
    study.runs.retain(|run| !run.modes.is_empty());
    for (id, run) in study.runs.iter().enumerate() {
        run.modes.iter().enumerate().for_each(|(place, records)| study.modes[&records.mode].push((id, place)));
    }
}
