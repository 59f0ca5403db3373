//! What is left to do once a table's rows are read, and once the tables beside it are too.

use std::path::Path;

use super::columns::{COMMANDS, MODES, is_among};
use super::layout::{ColumnUse, TableLayout};
use super::settle::{self, Tables};
use super::time::Time;
use crate::Result;
use crate::ingest::reader::{Content, Recording, RunIs, Shape, Source, WARM_UP};
use crate::ingest::tabular::{NameMeaning, meaning_of};
use crate::study::{Batch, Config, KnownColumn, LabelId, LabelKind, Measure, Traits};

/// What is kept of a table's layout until every file has been seen.
pub struct Unfinished {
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

impl Unfinished {
    pub fn of(source: &mut Source, layout: &TableLayout, roles: &[(String, ColumnUse)]) -> Self {
        let mut recording = Recording::default();
        if let Some(marks) =
            source.batch.label_called(WARM_UP).filter(|marks| source.batch.label_values(*marks).next().is_none())
        {
            source.batch.remove_label(marks);
        }
        roles.iter().for_each(|(_, role)| settle_mixed(role, source, &mut recording.unsure));
        let judges: Vec<&str> =
            roles.iter().filter(|(_, role)| matches!(role, ColumnUse::Judge(_))).map(|(name, _)| &**name).collect();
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
                .any(|(_, role)| matches!(role, ColumnUse::Start { start, .. } if start.only_orders)),
            ..Traits::default()
        };
        if let Some(time) = &layout.time {
            recording.traits.time_unit = time.usual_unit(&layout.sample);
            let columns = Vec::from_iter((time.column != Measure::ELAPSED.name).then(|| time.column.clone()));
            source.batch.measure_id(&Measure { columns, ..Measure::ELAPSED });
        }
        let mut modes =
            layout.column(|role| matches!(role, ColumnUse::Ours(KnownColumn::Mode))).map(|name| format!("`{name}`"));
        let is_parquet = matches!(source.head.shape(), Shape::Parquet(_));
        let mut is_a_part = is_parquet
            && source.context.stem.strip_prefix("part").is_some_and(|rest| rest.starts_with(['-', '.', '_']));
        for (key, value) in partitions(source.context.path).filter(|_| is_parquet) {
            let kind = if let NameMeaning::Label(kind) = meaning_of(&key) {
                kind.min(LabelKind::Detail)
            } else {
                LabelKind::Work
            };
            let label = source.batch.label_id(&key, kind);
            source.batch.fill_label(label, &value);
            if modes.is_none() && (label == LabelId::MODE || is_among(&key, MODES)) {
                source.batch.copy_label(label, LabelId::MODE);
                modes = Some(format!("the folders `{key}=`"));
            }
            is_a_part = true;
        }
        Self { recording, modes, has_mapped_runs: layout.is_mapped(KnownColumn::Run), is_a_part }
    }

    pub fn finish(mut self, source: &mut Source, tables: &Tables) -> Result<Content> {
        let (context, batch) = (source.context, &mut *source.batch);
        let has_chosen = config_names_modes(context.config, batch);
        let stands_alone = self.is_a_part || tables.without_modes[&context.path.with_file_name("")] == 1;
        if self.modes.is_none() && has_chosen.is_none() {
            self.modes = settle::take_modes(batch, context.config, stands_alone)?.map(|name| format!("`{name}`"));
        }
        if self.modes.is_none() && self.is_a_part {
            let dataset = context.path.iter().rev().nth(1 + partitions(context.path).count());
            batch.fill_label(LabelId::MODE, &dataset.unwrap_or_default().to_string_lossy());
            self.modes = Some("the folder's name".to_owned());
        }
        let modes = chosen_label(context.config, batch).filter(|_| has_chosen == Some(true)).unwrap_or(LabelId::MODE);
        tables.cases.take(batch, modes);
        settle::mark_blocks(batch, modes);
        settle::mark_details_of_failure(batch);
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

fn chosen_label(config: &Config, batch: &Batch) -> Option<LabelId> {
    let name = config.mode_from.as_ref()?;
    batch.label_ids().find(|label| batch.label_name(*label).eq_ignore_ascii_case(name))
}

/// Whether the column that `--mode-from` names varies, if this table has it.
fn config_names_modes(config: &Config, batch: &Batch) -> Option<bool> {
    let name = config.mode_from.as_ref()?;
    let Some(label) = chosen_label(config, batch) else {
        return batch.measure_called(name).map(|_| true);
    };
    let mut values = batch.label_values(label);
    Some(values.next().is_some_and(|first| values.any(|other| other != first)))
}

/// A column that held both numbers and text becomes one or the other.
fn settle_mixed(role: &ColumnUse, source: &mut Source, unsure: &mut Vec<String>) {
    let (ColumnUse::Measure(measure, _) | ColumnUse::Either(measure, _)) = role else { return };
    let batch = &mut *source.batch;
    let Some(numbers) = batch.measure_called(&measure.name) else { return };
    let texts = batch.label_called(&measure.name);
    let count = texts.map_or(0, |texts| batch.label_values(texts).count());
    match role {
        ColumnUse::Either(_, kind) if count * 10 > batch.measure_values(numbers).count() => {
            return batch.relabel(numbers, *kind);
        }
        ColumnUse::Either(..) => unsure.push(measure.name.to_string()),
        _ => {}
    }
    let Some(texts) = texts else { return };
    let first = (0..batch.len() as u32)
        .find_map(|row| Some((batch.line(row), batch.texts.get(batch.label(texts, row)?).to_owned())));
    batch.remove_label(texts);
    if let Some((line, text)) = first {
        let (name, text) = (&measure.name, crate::study::excerpt(&text));
        let sentence = format!(
            "`{name}` holds no number in {count} of its rows, such as `{text}` on line {line}. Its figures leave those rows out."
        );
        source.finding("unread_values", count, sentence);
    }
}
