//! Reads a table, or says why it cannot.

use std::path::Path;

use super::columns::{CASES, COMMANDS, MODES, is_among};
use super::layout::{Layout, Role, mapping_for};
use super::rows::{Late, RowReader};
use super::sample::{Sample, opens};
use super::settle::{self, Tables};
use super::time::{NoTime, Time};
use super::{document, totals};
use crate::hash::lock;
use crate::ingest::fields::{Cells, Item, is_same_name, items};
use crate::ingest::reader::{Content, Format, Head, Recording, RunIs, Shape, Source, WARM_UP, leave_out_warm_up};
use crate::ingest::tabular::{Meaning, meaning_of};
use crate::study::{Batch, Column, Config, Direction, LabelId, LabelKind, Measure, Traits, Unit};
use crate::{Error, Result};

pub const FORMAT: Format = Format { name: "table", recognises, read };

const NO_RECORDS: &str = "it is in no format that report reads";

fn recognises(head: &Head, _: &Config) -> bool {
    head.columns().next().is_some()
}

fn read(source: &mut Source) -> Result<Content> {
    if ["case_id", "classification", "agreements"].iter().all(|name| source.head.has_column(name)) {
        return Err(Error::new(
            "these are harness records, whose faults and quotes a table would lose; keep them as JSON Lines",
        ));
    }
    let (config, is_json) = (source.context.config, matches!(source.head.shape(), Shape::Json));
    let has_time = |sample: &Sample| {
        let mapping = mapping_for(sample, config).unwrap_or_default();
        !matches!(Time::find(sample, config.time.as_deref(), mapping), Err(NoTime::Absent | NoTime::Summary))
    };
    if !is_json || source.head.is_json_lines() {
        let sample = Sample::of_head(source);
        let has_lines = source.head.bytes().trim_ascii().contains(&b'\n');
        if !is_json || (has_lines && config.records.is_none() && has_time(&sample)) {
            return read_rows(source, sample, None);
        }
    }
    let text = source.text()?;
    let documents = match items(&text) {
        Ok(documents) => documents,
        Err(broken) if source.head.columns().any(|key| Column::Mode.as_str() == key) => return Err(broken),
        Err(broken) => return Ok(Content::Unread(format!("{NO_RECORDS} ({broken})"))),
    };
    let (sample, is_lone) =
        (Sample::of_objects(&documents), documents.len() == 1 && !text.trim_ascii_start().starts_with(b"["));
    if is_lone || config.records.is_some() || !has_time(&sample) {
        match document::records(&documents, config) {
            Err(question) => return Ok(Content::Unread(question.message)),
            Ok(records) if records.len() > 1 => {
                let records: Vec<Item> = records.iter().map(|(line, bytes)| Item { bytes, line: *line }).collect();
                return read_rows(source, Sample::of_objects(&records), Some(&records));
            }
            Ok(_) => {}
        }
    }
    // Many a settings file or summary has a `duration_ms`.
    if is_lone && !source.head.is_json_lines() && sample.find("mode").is_none() {
        return Ok(Content::Unusable(NO_RECORDS.to_owned()));
    }
    read_rows(source, sample, Some(&documents))
}

/// What to make of a table without a time. `None` if it is one of scores, and can do without.
fn without_time(why: NoTime, sample: &Sample, is_delimited: bool) -> Result<Option<Content>> {
    let numbers = || sample.names().filter(|name| sample.is_numeric(name)).map(meaning_of);
    let is_score = |name: &str| {
        let has_values = sample.is_numeric(name) || sample.all(name, super::columns::is_flag);
        has_values
            && matches!(
                meaning_of(name),
                Meaning::Measure(Measure { better: Direction::Higher, unit: Unit::Number, .. })
            )
    };
    let names_cases = sample.names().any(|name| is_among(name, CASES) || is_among(name, &["case", "case_id"]));
    let may_hold_records = sample.rows > 1 && numbers().any(|meaning| !matches!(meaning, Meaning::Label(_)));
    let unread = |reason| Ok(Some(if may_hold_records { Content::Unread(reason) } else { Content::Unusable(reason) }));
    match why {
        NoTime::Doubt { question, is_telling: true } => Err(Error::new(format!("{question} {}", sample.listed()))),
        NoTime::Doubt { question, .. } => unread(format!("{question} {}", sample.listed())),
        NoTime::Summary => Ok(Some(Content::Unusable(
            "its times are means or percentiles, from which no interval can be had; save a row for each measurement"
                .to_owned(),
        ))),
        NoTime::Absent
            if names_cases && sample.names().any(is_score) && !numbers().any(|it| it == Meaning::Unknown) =>
        {
            Ok(None)
        }
        NoTime::Absent if sample.rows > 1 || (is_delimited && sample.names().nth(1).is_some()) => unread(format!(
            "no column is named as a time. Add `--time COLUMN:UNIT`, where UNIT is ns, us, ms or s. {}",
            sample.listed()
        )),
        NoTime::Absent => unread(NO_RECORDS.to_owned()),
    }
}

/// `objects` are the rows, where the source has already given up its text.
fn read_rows(source: &mut Source, sample: Sample, objects: Option<&[Item]>) -> Result<Content> {
    let config = source.context.config;
    let mapping = mapping_for(&sample, config)?;
    let time = match Time::find(&sample, config.time.as_deref(), mapping) {
        Ok(time) => Some(time),
        Err(why) => match without_time(why, &sample, !sample.is_open)? {
            Some(content) => return Ok(content),
            None => None,
        },
    };
    let header: Vec<&str> = source.head.columns().filter(|_| !sample.is_open).collect();
    let (layout, late) = (Layout::new(sample, &header, time, mapping)?, Late::default());
    let keys: Vec<&str> = layout.sample.names().collect();
    let new_reader = || {
        let mut reader = RowReader::new(&layout, &late);
        move |row: &Cells, batch: &mut Batch| reader.read(row, batch)
    };
    match objects {
        Some(objects) => source.each_listed(objects, (&keys, &opens), new_reader)?,
        None => source.each_cells((&keys, &opens), new_reader)?,
    }
    let mut roles = layout.roles.clone();
    roles.extend(std::mem::take(&mut *lock(&late)).sorted_unstable_by(|a, _, b, _| a.cmp(b)));
    // In JSON a key may first appear on the last line, so only now is it known to be absent.
    if let Some(name) = layout.mapped().find(|name| !roles.iter().any(|(own, _)| is_same_name(own, name.get_ref()))) {
        let what = format!("column in `{}` named", source.context.stem);
        return Err(config.locate(name, Error::unknown(&what, name.get_ref(), layout.sample.names())));
    }
    totals::leave_out(source);
    leave_out_warm_up(source);
    let table = Table::of(source, &layout, &roles);
    let tables = source.shared::<Tables>();
    tables.borrow_mut().note_cases(source.batch);
    *tables.borrow_mut().without_modes.entry(source.context.path.with_file_name("")).or_default() +=
        usize::from(!layout.has_modes);
    Ok(Content::Later(Box::new(move |source| table.finish(source))))
}

/// What is kept of a table's layout until every file has been seen.
struct Table {
    recording: Recording,
    modes: Option<String>,
    has_mapped_runs: bool,
    is_a_part: bool,
}

/// The `key=value` folders that a Parquet file lies in, innermost first.
fn partitions(path: &Path) -> impl Iterator<Item = (String, String)> {
    let decoded = |text| percent_encoding::percent_decode_str(text).decode_utf8_lossy().into_owned();
    path.iter()
        .rev()
        .skip(1)
        .map_while(move |folder| folder.to_str()?.split_once('=').map(|(key, value)| (decoded(key), decoded(value))))
}

impl Table {
    fn of(source: &mut Source, layout: &Layout, roles: &[(String, Role)]) -> Self {
        let mut recording = Recording::default();
        if let Some(marks) =
            source.batch.label_called(WARM_UP).filter(|marks| source.batch.label_values(*marks).next().is_none())
        {
            source.batch.remove_label(marks);
        }
        roles.iter().for_each(|(_, role)| settle_mixed(role, source, &mut recording.unsure));
        let judges: Vec<&str> =
            roles.iter().filter(|(_, role)| matches!(role, Role::Judge(_))).map(|(name, _)| &**name).collect();
        let failure = match &judges[..] {
            [] => "no column tells failure".to_owned(),
            judges => format!("failure from `{}`", judges.join("`, `")),
        };
        recording.reading =
            format!("{}, {failure}", layout.time.as_ref().map_or("no time".to_owned(), Time::described));
        recording.traits = Traits {
            assumes_answers: judges.is_empty(),
            starts_only_order: roles
                .iter()
                .any(|(_, role)| matches!(role, Role::Start { start, .. } if start.only_orders)),
            ..Traits::default()
        };
        if let Some(time) = &layout.time {
            recording.traits.time_unit = time.usual_unit(&layout.sample);
            let columns = Vec::from_iter((time.column != Measure::ELAPSED.name).then(|| time.column.clone()));
            source.batch.measure_id(&Measure { columns, ..Measure::ELAPSED });
        }
        let mut modes = layout.column(|role| matches!(role, Role::Ours(Column::Mode))).map(|name| format!("`{name}`"));
        let is_parquet = matches!(source.head.shape(), Shape::Parquet(_));
        let mut is_a_part = is_parquet
            && source.context.stem.strip_prefix("part").is_some_and(|rest| rest.starts_with(['-', '.', '_']));
        for (key, value) in partitions(source.context.path).filter(|_| is_parquet) {
            let kind =
                if let Meaning::Label(kind) = meaning_of(&key) { kind.min(LabelKind::Detail) } else { LabelKind::Work };
            let label = source.batch.label_id(&key, kind);
            source.batch.fill_label(label, &value);
            if modes.is_none() && (label == LabelId::MODE || is_among(&key, MODES)) {
                source.batch.copy_label(label, LabelId::MODE);
                modes = Some(format!("the folders `{key}=`"));
            }
            is_a_part = true;
        }
        Self { recording, modes, has_mapped_runs: layout.is_mapped(Column::Run), is_a_part }
    }

    fn finish(mut self, source: &mut Source) -> Result<Content> {
        let (tables, context) = (source.shared::<Tables>(), source.context);
        let (tables, batch) = (tables.borrow(), &mut *source.batch);
        let has_chosen = config_names_modes(context.config, batch);
        let stands_alone = self.is_a_part || tables.without_modes[&context.path.with_file_name("")] == 1;
        if self.modes.is_none() && has_chosen.is_none() {
            self.modes = settle::take_modes(batch, context.config, stands_alone).map(|name| format!("`{name}`"));
        }
        if self.modes.is_none() && self.is_a_part {
            let dataset = context.path.iter().rev().nth(1 + partitions(context.path).count());
            batch.fill_label(LabelId::MODE, &dataset.unwrap_or_default().to_string_lossy());
            self.modes = Some("the folder's name".to_owned());
        }
        if batch.label_values(LabelId::CASE).next().is_none() {
            tables.take_cases(batch);
        }
        if !self.has_mapped_runs {
            settle::take_runs(batch, self.is_a_part);
        }
        settle::price(batch, context.config, context.stem)?;
        let is_run = !self.is_a_part && (self.modes.is_some() || has_chosen == Some(true));
        self.recording.run_is = if is_run { RunIs::File } else { RunIs::Folder };
        let chosen = has_chosen.and(context.config.mode_from.as_ref()).map(|name| format!("`{name}`"));
        let modes = chosen.or(self.modes).unwrap_or_else(|| "the file's name".to_owned());
        self.recording.traits.modes_are_commands = is_among(&modes, COMMANDS);
        self.recording.traits.cases_pair = batch.label_values(LabelId::CASE).next().is_some();
        self.recording.reading = format!("mode from {modes}, {}", self.recording.reading);
        Ok(Content::Records(self.recording))
    }
}

/// Whether the column that `--mode-from` names varies, if this table has it.
fn config_names_modes(config: &Config, batch: &Batch) -> Option<bool> {
    let name = config.mode_from.as_ref()?;
    let Some(label) = batch.label_ids().find(|label| batch.label_name(*label).eq_ignore_ascii_case(name)) else {
        return batch.measure_called(name).map(|_| true);
    };
    let mut values = batch.label_values(label);
    Some(values.next().is_some_and(|first| values.any(|other| other != first)))
}

/// A column that held both numbers and text becomes one or the other.
fn settle_mixed(role: &Role, source: &mut Source, unsure: &mut Vec<String>) {
    let (Role::Measure(measure, _) | Role::Either(measure, _)) = role else { return };
    let batch = &mut *source.batch;
    let Some(numbers) = batch.measure_called(&measure.name) else { return };
    let texts = batch.label_called(&measure.name);
    let count = texts.map_or(0, |texts| batch.label_values(texts).count());
    match role {
        Role::Either(_, kind) if count * 10 > batch.measure_values(numbers).count() => {
            return batch.relabel(numbers, *kind);
        }
        Role::Either(..) => unsure.push(measure.name.to_string()),
        _ => {}
    }
    let Some(texts) = texts else { return };
    let first = (0..batch.len() as u32)
        .find_map(|row| Some((batch.line(row), batch.texts.get(batch.label(texts, row)?).to_owned())));
    batch.remove_label(texts);
    if let Some((line, text)) = first {
        let (name, text) = (&measure.name, text.chars().take(40).collect::<String>());
        let sentence = format!(
            "`{name}` holds no number in {count} of its rows, such as `{text}` on line {line}. Its figures leave those rows out."
        );
        source.finding("unread_values", count, sentence);
    }
}
