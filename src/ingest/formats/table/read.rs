//! Reads a table, or says why it cannot.

use super::columns::{MODES, WorkName, is_among, is_flag, work_name};
use super::document::Listed;
use super::finish::Unfinished;
use super::layout::{TableLayout, mapping_for};
use super::rows::{Late, RowReader};
use super::sample::{FirstRows, treatment};
use super::settle::Tables;
use super::time::{NoTime, Time};
use super::{document, totals};
use crate::ingest::fields::{Cells, JsonItem, is_same_name, items};
use crate::ingest::reader::{Content, Format, Head, RowRules, Shape, Source, leave_out_warm_up};
use crate::ingest::tabular::{NameMeaning, is_score, meaning_of};
use crate::study::{Batch, Config, KnownColumn};
use crate::threads::lock;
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
    let has_time = |sample: &FirstRows| {
        let mapping = mapping_for(sample, config).unwrap_or_default();
        !matches!(Time::find(sample, config.time.as_deref(), mapping), Err(NoTime::Absent | NoTime::Summary))
    };
    if !is_json || source.head.is_json_lines() {
        let sample = FirstRows::of_head(source)?;
        let has_lines = source.head.bytes().trim_ascii().contains(&b'\n');
        if !is_json || (has_lines && config.records.is_none() && has_time(&sample)) {
            return read_rows(source, sample, None);
        }
    }
    let text = source.text()?;
    let documents = match items(&text) {
        Ok(documents) => documents,
        Err(broken) if source.head.columns().any(|key| KnownColumn::Mode.as_str() == key) => return Err(broken),
        Err(broken) => return Ok(Content::Unread(format!("{NO_RECORDS} ({broken})"))),
    };
    let (sample, is_lone) =
        (FirstRows::of_objects(&documents), documents.len() == 1 && !text.trim_ascii_start().starts_with(b"["));
    if is_lone || config.records.is_some() || !has_time(&sample) {
        match document::records(&documents, config) {
            Err(question) => return Ok(Content::Unread(question.to_string())),
            Ok(Listed { records, left_out }) if records.len() > 1 => {
                if let Some((count, sentence)) = left_out {
                    source.finding("unread_lists", count, sentence);
                }
                let records: Vec<JsonItem> =
                    records.iter().map(|(line, bytes)| JsonItem { bytes, line: *line }).collect();
                return read_rows(source, FirstRows::of_objects(&records), Some(&records));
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
fn without_time(why: NoTime, sample: &FirstRows, is_delimited: bool) -> Result<Option<Content>> {
    let numbers = || sample.names().filter(|name| sample.is_numeric(name)).map(meaning_of);
    let holds_scores = |name: &str| (sample.is_numeric(name) || sample.all(name, is_flag)) && is_score(name);
    let names_modes = sample.names().any(|name| is_same_name(name, "mode") || is_among(name, MODES));
    let is_work = |name| work_name(name).is_some_and(|named| named == WorkName::Id || names_modes);
    let names_cases = sample.names().any(|name| is_work(name) || is_among(name, &["case", "case_id"]));
    let may_hold_records = sample.rows > 1 && numbers().any(|meaning| !matches!(meaning, NameMeaning::Label(_)));
    let unread = |reason| Ok(Some(if may_hold_records { Content::Unread(reason) } else { Content::Unusable(reason) }));
    match why {
        NoTime::Doubt { question, is_telling: true } => Err(Error::new(format!("{question} {}", sample.listed()))),
        NoTime::Doubt { question, .. } => unread(format!("{question} {}", sample.listed())),
        NoTime::Summary => Ok(Some(Content::Unusable(
            "its times are means or percentiles, from which no interval can be had; save a row for each measurement"
                .to_owned(),
        ))),
        NoTime::Absent
            if names_cases && sample.names().any(holds_scores) && !numbers().any(|it| it == NameMeaning::Unknown) =>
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
fn read_rows(source: &mut Source, sample: FirstRows, objects: Option<&[JsonItem]>) -> Result<Content> {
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
    let (layout, late) = (TableLayout::new(sample, &header, time, mapping)?, Late::default());
    let keys: Vec<&str> = layout.sample.names().collect();
    let rules = RowRules { keys: &keys, treats: &treatment };
    let new_reader = || {
        let mut reader = RowReader::new(&layout, &late);
        move |row: &Cells, batch: &mut Batch| reader.read(row, batch)
    };
    match objects {
        Some(objects) => source.each_listed(objects, rules, new_reader)?,
        None => source.each_cells(rules, new_reader)?,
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
    let (table, has_modes) = (Unfinished::of(source, &layout, &roles), layout.has_modes);
    Ok(Content::later(move |source, shared| {
        let tables = shared.get::<Tables>();
        tables.cases.note(source.batch);
        *tables.without_modes.entry(source.context.path.with_file_name("")).or_default() += usize::from(!has_modes);
        Ok(Content::later(|source, shared| table.finish(source, shared.get())))
    }))
}
