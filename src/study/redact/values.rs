//! Goes through the values of a study's labels, to find its commands and the values that need a neutral name.

use std::collections::BTreeSet;

use indexmap::IndexMap;
use rayon::prelude::*;

use super::commands::Command;
use super::free_text::Holds;
use super::harmless::{is_among, is_setting};
use crate::study::config::Config;
use crate::study::label::{Label, LabelId, MOST_GROUPS, RECORDED_MODE};
use crate::study::table::RecordTable;
use crate::study::texts::{Text, Texts};
use crate::study::words::Row;

/// The labels whose values are command lines.
pub const COMMAND_LABELS: &str = "command cmd";

pub struct LabelValues<'s> {
    config: &'s Config,
    table: &'s RecordTable,
    labels: &'s [Label],
    texts: &'s Texts,
    rows: Row,
    /// For each label with at most [`MOST_GROUPS`] values.
    few: Vec<Option<foldhash::HashSet<Text>>>,
}

/// A value that is not published.
pub struct Neutral {
    pub label: LabelId,
    pub holds: Holds,
    /// Such as `prompt-1`.
    pub name: String,
}

impl<'s> LabelValues<'s> {
    pub fn new(config: &'s Config, table: &'s RecordTable, labels: &'s [Label], texts: &'s Texts, rows: Row) -> Self {
        let few = (0..labels.len()).into_par_iter().map(|it| table.distinct(LabelId(it), MOST_GROUPS)).collect();
        Self { config, table, labels, texts, rows, few }
    }

    pub fn labels(&self) -> impl Iterator<Item = (LabelId, &'s str)> + use<'s> {
        self.labels.iter().enumerate().map(|(place, label)| (LabelId(place), &*label.name))
    }

    /// Empty for a label with more than [`MOST_GROUPS`] values.
    pub fn few(&self, label: LabelId) -> BTreeSet<Text> {
        self.few[label.0].iter().flatten().copied().collect()
    }

    pub fn all(&self, label: LabelId) -> BTreeSet<Text> {
        self.unsorted(label).into_iter().collect()
    }

    fn unsorted(&self, label: LabelId) -> foldhash::HashSet<Text> {
        self.few[label.0].clone().or_else(|| self.table.distinct(label, usize::MAX)).unwrap_or_default()
    }

    /// Those of failures and warnings.
    pub fn messages(&self) -> BTreeSet<Text> {
        self.table.statuses().iter().flat_map(|status| [status.failure, status.warning]).flatten().collect()
    }

    fn rows_of_commands(&self) -> impl Iterator<Item = Row> {
        self.table.spans_of(self.rows).filter(|(_, traits)| traits.modes_are_commands).flat_map(|(rows, _)| rows)
    }

    /// Whether tables are likely to show the label. A detail's values stay off the page unless they are asked for.
    pub fn is_shown(&self, label: LabelId) -> bool {
        let Label { name, kind } = &self.labels[label.0];
        kind.may_be_unlike_work() || self.config.by.iter().any(|it| it.eq_ignore_ascii_case(name))
    }

    pub fn commands(&self) -> BTreeSet<Text> {
        let mut commands = BTreeSet::new();
        for (label, name) in self.labels() {
            if label == LabelId::MODE || name == RECORDED_MODE {
                commands.extend(self.rows_of_commands().filter_map(|row| self.table.label(label, row)));
            } else if is_among(COMMAND_LABELS, name) {
                commands.extend(self.all(label));
            }
        }
        commands
    }

    /// Names each private value that is not `exempt`, in order of first appearance. A hash would let a guess be
    /// confirmed.
    pub fn neutral_names(&self, exempt: impl Fn(Text) -> bool) -> IndexMap<Text, Neutral> {
        // Modes, runs and environments are names that the author chose.
        let is_chosen =
            |label: LabelId, name: &str| label != LabelId::CASE && (label.has_meaning() || name == RECORDED_MODE);
        let labels = self.labels().filter(|(label, name)| !is_chosen(*label, name));
        let mut labels = Vec::from_iter(labels.map(|(label, name)| (Holds::of(name), label, name)));
        // A case that is a copy of a prompt is named after the prompt.
        labels.sort();
        let (chosen, messages) = (&self.all(LabelId::MODE) | &self.all(LabelId::RUN), self.messages());
        let (mut named, mut counts) = (IndexMap::new(), foldhash::HashMap::<&str, usize>::default());
        for (holds, label, name) in labels {
            let gives_modes = self.config.mode_from.as_ref().is_some_and(|it| it.eq_ignore_ascii_case(name));
            // A string has one name everywhere, and the mode `postgres` must outlast a user of that name.
            let is_public = |value: &Text| match holds {
                Holds::Text(_) => false,
                Holds::People => chosen.contains(value) && !gives_modes,
                Holds::Cases => chosen.contains(value),
                Holds::Anything => chosen.contains(value) || messages.contains(value),
            };
            // Any other label with this many values is never a group, and so is not shown.
            if holds == Holds::Anything && self.few[label.0].is_none() {
                continue;
            }
            let is_private = |value: &Text| holds.is_private(self.texts.get(*value)) && !is_public(value);
            let private = BTreeSet::from_iter(self.unsorted(label).into_iter().filter(is_private)).into_iter();
            let parameters = self.hidden_parameters(label, name).map(|value| (value, "value"));
            for (value, noun) in private.map(|value| (value, holds.noun())).chain(parameters) {
                if !exempt(value) && !named.contains_key(&value) {
                    let count = counts.entry(noun).and_modify(|count| *count += 1).or_insert(1);
                    named.insert(value, Neutral { label, holds, name: format!("{noun}-{count}") });
                }
            }
        }
        named
    }

    /// The values of a label that were put into a command where a secret could stand, as by hyperfine's `-L`.
    fn hidden_parameters(&self, label: LabelId, name: &str) -> impl Iterator<Item = Text> {
        let used = |row| self.table.label(LabelId::MODE, row).zip(self.table.label(label, row));
        let is_hidden = move |(line, value): &(Text, Text)| {
            let (line, value) = (self.texts.get(*line), self.texts.get(*value));
            line.contains(value) && !is_setting(name, value) && !Command::parse(line, &self.config.keep).may_show(value)
        };
        BTreeSet::from_iter(self.rows_of_commands().filter_map(used)).into_iter().filter(is_hidden).map(|(_, it)| it)
    }
}
