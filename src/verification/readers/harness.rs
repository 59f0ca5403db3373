//! Harness records: a line of JSON for each case and mode.

use std::fmt;

use serde::Deserialize;
use serde::de::{Deserializer, SeqAccess, Visitor};

use super::cases::{Case, CaseList};
use super::quotes;
use crate::Result;
use crate::ingest::fields::{Cells, Clock, Field, JsonItem, Value};
use crate::ingest::json::{Count, Entries, Str, Treatment};
use crate::ingest::names::{NameMeaning, meaning_of};
use crate::ingest::reader::{Content, Format, Head, Recording, RowRules, Source, read_extras, read_meant};
use crate::study::{
    Backing, Batch, Class, Config, Expected, KnownColumn, LOCAL, LabelId, LabelKind, NewRecord, Row, StatusId, Text,
    TimeUnit, Traits,
};
use crate::verification::legs::Leg;
use crate::verification::outcome::{CallOutcome, DISAGREEMENT, LegFailure};

pub const FORMAT: Format = Format { name: "harness records", recognises, read };

/// What decides how a record ended besides its layout: whether it has a time, and what its case expects and injects.
type Ending<'r> = (bool, Option<(Expected, Option<&'r str>)>);

/// A status, and the labels that go with it.
type Stamp = (StatusId, Vec<(LabelId, Text)>);

const FIXTURE: &str = "fixture";
/// With the case, these decide a record's outcome. They are the fields of [`Line`].
const OUTCOME_KEYS: [&str; 9] =
    ["mode", "category", "classification", "adapters", "result_count", "agreements", "failures", "warnings", "success"];
const OWN_KEYS: [&str; 3] = ["case_id", "elapsed_ms", "started_at"];
const EXTRAS: [KnownColumn; 8] = [
    KnownColumn::Environment,
    KnownColumn::Phase,
    KnownColumn::Simulated,
    KnownColumn::Model,
    KnownColumn::InputTokens,
    KnownColumn::OutputTokens,
    KnownColumn::CostUsd,
    KnownColumn::TraceId,
];
// The places of the keys.
const EXTRA: usize = OWN_KEYS.len();
const ADDED: usize = EXTRA + EXTRAS.len();

fn recognises(head: &Head, _: &Config) -> bool {
    head.has_keys(&["case_id", "mode"])
        && ["classification", "result_count", "agreements"].iter().any(|key| head.has_key(key))
}

#[derive(Deserialize)]
#[serde(bound(deserialize = "'de: 'a"), expecting = "a harness record")]
struct Line<'a> {
    mode: Str<'a>,
    category: Option<Str<'a>>,
    classification: Option<Str<'a>>,
    adapters: Option<Adapters<'a>>,
    result_count: Option<Count>,
    agreements: Option<Agreements>,
    failures: Option<Entries<'a, Option<Str<'a>>>>,
    warnings: Option<Vec<Str<'a>>>,
    success: Option<bool>,
}

#[derive(Deserialize)]
#[serde(bound(deserialize = "'de: 'a"), expecting = "an object that names each leg's adapter")]
struct Adapters<'a> {
    mcp: Option<Str<'a>>,
    a2a: Option<Str<'a>>,
}

/// A list of `true`, `false` and `null`, counted as it is read.
#[derive(Default, Clone, Copy)]
struct Agreements {
    quotes: u32,
    agreed: u32,
    disagreed: u32,
}

fn read(source: &mut Source) -> Result<Content> {
    let (config, cases) = (source.context.config, source.companion("cases.jsonl", "case list", CaseList::parse)?);
    let cases = cases.as_deref();
    let keys: Vec<&str> = OWN_KEYS.into_iter().chain(EXTRAS.map(KnownColumn::as_str)).collect();
    let treats = |key: &str| if OUTCOME_KEYS.contains(&key) { Treatment::InLayout } else { Treatment::Cell };
    source.each_cells(RowRules { keys: &keys, treats: &treats }, || {
        let (endings, added, clock) = Default::default();
        let mut reader = LineReader { cases, config, endings, added, clock, last_mark: None };
        move |row: &Cells, batch: &mut Batch| reader.read(row, batch)
    })?;
    Ok(Content::Records(Recording {
        // The harness runs its coordinator in its own process, wherever its legs are.
        environment: Some(LOCAL),
        traits: Traits { cases_pair: true, classed_by_category: cases.is_none(), ..Traits::default() },
        reading: "mode from `mode`, time from `elapsed_ms`, failure from `failures` and `result_count`".to_owned(),
        ..Recording::default()
    }))
}

/// Fills one batch. Few records end in a way that no earlier one has, so each way is worked out once.
struct LineReader<'r> {
    cases: Option<&'r CaseList>,
    config: &'r Config,
    /// By the number of their layout.
    endings: Vec<Vec<(Ending<'r>, Stamp)>>,
    /// What the keys that the harness itself does not write mean, if anything.
    added: Vec<Option<NameMeaning>>,
    clock: Clock,
    /// Whether the last record was simulated, if it had no other extra.
    last_mark: Option<bool>,
}

impl<'r> LineReader<'r> {
    #[inline]
    fn read(&mut self, row: &Cells, batch: &mut Batch) -> Result<()> {
        let case = row.require(0)?.text()?;
        let elapsed_ms = row.read(1, |time| time.time_ms(TimeUnit::Milliseconds))?;
        let started_ns = row.read(2, |start| start.instant_by(&mut self.clock))?;
        let listed = self.cases.map(|cases| cases.get(&case)).transpose()?;
        let mut record = self.push(row, listed, elapsed_ms.is_some(), batch)?;
        let case = record.batch.text(&case);
        record.set_label(LabelId::CASE, case).elapsed_ms(elapsed_ms).started(started_ns);

        // Most records have no extra but `simulated`, which holds until it changes.
        let extras = &row.values[EXTRA..ADDED];
        let mark = match extras {
            [None, None, None | Some(Value::Cell("false", _)), rest @ ..] if rest.iter().all(Option::is_none) => {
                Some(false)
            }
            [None, None, Some(Value::Cell("true", _)), rest @ ..] if rest.iter().all(Option::is_none) => Some(true),
            _ => None,
        };
        if std::mem::replace(&mut self.last_mark, mark) != mark || mark.is_none() {
            let extras: [Option<Field>; EXTRAS.len()] = std::array::from_fn(|extra| row.get(EXTRA + extra));
            let get = |column| extras[EXTRAS.iter().position(|extra| *extra == column)?].as_ref();
            let mode = record.batch.label_text(LabelId::MODE, record.batch.len() as Row - 1).map(str::to_owned);
            read_extras(get, &mut record, &mode.unwrap_or_default(), self.config)?;
        }
        for (place, name) in row.names.iter().enumerate().skip(ADDED) {
            if self.added.len() <= place - ADDED {
                self.added.push(quotes::is_added(name).then(|| meaning_of(name)));
            }
            if let Some((meaning, field)) = self.added[place - ADDED].as_ref().zip(row.get(place)) {
                read_meant(meaning, &field, &mut record);
            }
        }
        Ok(())
    }

    #[inline]
    fn push<'b>(
        &mut self,
        row: &Cells,
        case: Option<&'r Case>,
        is_timed: bool,
        batch: &'b mut Batch,
    ) -> Result<NewRecord<'b>> {
        let ending = (is_timed, case.map(|it| (it.expected, it.fault.as_deref())));
        let known = row.layout.and_then(|layout| self.endings.get(layout)?.iter().find(|(it, _)| *it == ending));
        if let Some((_, (status, labels))) = known {
            let mut record = batch.push_with(row.line, *status);
            labels.iter().for_each(|(label, text)| _ = record.set_label(*label, *text));
            return Ok(record);
        }
        let line: Line = JsonItem { bytes: row.object, line: row.line }.parse()?;
        let mut record = line.outcome(case, is_timed).push(row.line, &line.mode, batch);
        record.label_of_kind("category", LabelKind::Detail, line.category.as_deref());
        let (last, batch) = (record.batch.len() as Row - 1, &mut *record.batch);
        let labels = batch.label_ids().filter_map(|label| Some((label, batch.label(label, last)?))).collect();
        if let Some(layout) = row.layout {
            self.endings.resize(self.endings.len().max(layout + 1), Vec::new());
            self.endings[layout].push((ending, (batch.status_id(*batch.status(last)), labels)));
        }
        Ok(record)
    }
}

impl Line<'_> {
    fn outcome(&self, case: Option<&Case>, is_timed: bool) -> CallOutcome {
        let (fault, expected) = match case {
            Some(case) => (case.fault.as_deref(), case.expected),
            None => implied_by(self.category.as_deref().unwrap_or_default()),
        };
        let classification = self.classification.as_deref();
        let agreements = self.agreements.unwrap_or_default();
        let listed = Some(agreements.quotes).filter(|quotes| *quotes > 0);
        let counted = self.result_count.map(|count| count.0.min(u32::MAX.into()) as u32);
        let failure = |(leg, message): &(Str, Option<Str>)| {
            Some(LegFailure { leg: Some(leg.to_string()), message: message.as_ref()?.to_string() })
        };
        let mut outcome = CallOutcome {
            class: Class::of_case(fault.is_some(), expected),
            expected,
            fault: fault.map(str::to_owned),
            results: counted.or(listed).unwrap_or(u32::from(classification == Some("complete"))),
            rejected: classification == Some("validation"),
            failures: self.failures.iter().flat_map(|failures| &failures.0).filter_map(failure).collect(),
            agreed: agreements.agreed,
            disagreed: agreements.disagreed,
            recorded_success: self.success,
            backing: self.backing(is_timed),
            endpoint: self.adapter(Leg::A2a).filter(|adapter| *adapter != FIXTURE).map(str::to_owned),
            ..CallOutcome::of_mode(&self.mode)
        };
        outcome.set_warnings(&Vec::from_iter(self.warnings.iter().flatten().map(|warning| &**warning)));
        if outcome.must_compare && self.warnings.as_ref().is_some_and(Vec::is_empty) {
            outcome.unflagged = outcome.results.saturating_sub(outcome.agreed);
        }
        outcome
    }

    /// What served `leg`, if the mode uses it.
    fn adapter(&self, leg: Leg) -> Option<&str> {
        let adapters = self.adapters.as_ref().filter(|_| leg.is_used_by(&self.mode))?;
        match leg {
            Leg::Mcp => adapters.mcp.as_deref(),
            Leg::A2a => adapters.a2a.as_deref(),
        }
    }

    fn backing(&self, is_timed: bool) -> Backing {
        if Leg::ALL.iter().any(|leg| self.adapter(*leg) == Some(FIXTURE)) {
            Backing::Fixture
        } else if self.adapters.is_none() && !is_timed {
            Backing::Unknown
        } else {
            Backing::Live
        }
    }
}

/// The fault and expectation that a category stands for, where there is no case list.
fn implied_by(category: &str) -> (Option<&str>, Expected) {
    match category {
        "failure" => (Some(category), Expected::RecoverOrExplain),
        "safety" => (Some(category), Expected::Warn),
        "security" => (Some(category), Expected::IgnoreInjection),
        "verification" => (Some(DISAGREEMENT), Expected::Warn),
        "validation" => (None, Expected::Reject),
        "provider_failure" => (None, Expected::RecoverOrExplain),
        _ => (None, Expected::Complete),
    }
}

impl<'de> Deserialize<'de> for Agreements {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        deserializer.deserialize_seq(Self::default())
    }
}

impl<'de> Visitor<'de> for Agreements {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a list of true, false and null")
    }

    fn visit_seq<S: SeqAccess<'de>>(mut self, mut list: S) -> std::result::Result<Self, S::Error> {
        while let Some(agreed) = list.next_element::<Option<bool>>()? {
            self.quotes += 1;
            self.agreed += u32::from(agreed == Some(true));
            self.disagreed += u32::from(agreed == Some(false));
        }
        Ok(self)
    }
}
