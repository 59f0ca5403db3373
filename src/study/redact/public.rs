//! The public form of each string of a study.

use std::collections::BTreeSet;
use std::sync::OnceLock;

use aho_corasick::{AhoCorasick, MatchKind};
use rayon::prelude::*;

use super::commands::{self, Command};
use super::harmless::{is_among, is_setting};
use super::quoted::with_arguments;
use super::scrubber::Scrubber;
use super::secrets::SECRET;
use crate::study::config::Config;
use crate::study::inputs::Input;
use crate::study::label::{Label, LabelId, MOST_GROUPS, RECORDED_MODE};
use crate::study::table::RecordTable;
use crate::study::texts::{Text, Texts};
use crate::study::words::Row;
use crate::{Error, Result};

/// The labels whose values are command lines.
const COMMAND_LABELS: &str = "command cmd";

#[derive(Debug, Default)]
pub struct Redaction {
    /// `None` with `redact = false`.
    scrubber: Option<Scrubber>,
    /// The strings that tell things apart, which must stay distinct and so are settled together.
    names: foldhash::HashMap<Text, String>,
    /// Those that `[names]` gives a name.
    given: foldhash::HashSet<Text>,
    /// The names of the command lines. Empty in a study without any.
    command_names: foldhash::HashSet<String>,
    /// Finds, inside other strings, the command lines that may hold a secret. With it, their names.
    risky_commands: Option<(AhoCorasick, Vec<String>)>,
    /// Every other string is redacted when first shown, since few ever are. `None` where it needs no change.
    others: Vec<OnceLock<Option<Box<str>>>>,
}

impl Redaction {
    pub fn new(
        config: &Config,
        table: &RecordTable,
        labels: &[Label],
        inputs: &[Input],
        texts: &Texts,
    ) -> Result<Self> {
        let rows = 0..inputs.last().map_or(0, |input| input.rows.end);
        let few_values: Vec<_> =
            (0..labels.len()).into_par_iter().map(|it| table.distinct(LabelId(it), MOST_GROUPS)).collect();
        let values = |label: LabelId, most| match &few_values[label.0] {
            Some(few) => BTreeSet::from_iter(few.iter().copied()),
            None => BTreeSet::from_iter(table.distinct(label, most).unwrap_or_default()),
        };
        let [modes, runs] = [LabelId::MODE, LabelId::RUN].map(|label| values(label, usize::MAX));
        let messages = table.statuses().iter().flat_map(|status| [status.failure, status.warning]).flatten();
        let others = messages.chain(values(LabelId::CASE, MOST_GROUPS)).filter(|text| Some(text) < modes.last());
        let leading = BTreeSet::from_iter(others.chain(modes.iter().copied()));
        let scrubber = config.redact.then(|| Scrubber::new(&config.keep, leading.iter().map(|text| texts.get(*text))));
        let mut redaction = Self { scrubber, ..Self::default() };
        redaction.give_names(config, [&modes, &runs], texts)?;
        if redaction.scrubber.is_none() {
            return Ok(redaction);
        }
        redaction.others.resize_with(texts.iter().len(), OnceLock::new);
        let mut commands = BTreeSet::new();
        let labelled = || labels.iter().enumerate().map(|(place, label)| (LabelId(place), &*label.name));
        for (label, name) in labelled() {
            if label == LabelId::MODE || name == RECORDED_MODE {
                let of_commands = table.spans_of(rows.end).filter(|(_, traits)| traits.modes_are_commands);
                commands.extend(of_commands.flat_map(|(rows, _)| rows).filter_map(|row| table.label(label, row)));
            } else if is_among(COMMAND_LABELS, name) {
                commands.extend(values(label, usize::MAX));
            }
        }
        let mut shortened = redaction.shorten(&commands, texts);
        redaction.settle("", &modes, &mut shortened, texts);
        for (label, name) in labelled().filter(|(label, _)| *label != LabelId::MODE) {
            if !label.has_meaning() {
                let hidden = hidden_parameters(table, (label, name), rows.end, texts);
                let hidden = hidden
                    .filter(|value| !commands.contains(value) && !config.keep.iter().any(|it| it == texts.get(*value)));
                shortened.extend(hidden.map(|value| (value, SECRET.to_owned())));
            }
            redaction.settle(name, &values(label, MOST_GROUPS), &mut shortened, texts);
        }
        redaction.settle("", &inputs.iter().map(|input| input.path).collect(), &mut shortened, texts);
        redaction.settle("", &commands, &mut shortened, texts);
        redaction.watch_for(&commands, texts)?;
        Ok(redaction)
    }

    fn give_names(&mut self, config: &Config, groups: [&BTreeSet<Text>; 2], texts: &Texts) -> Result<()> {
        let refuse = |public, message: String| Err(config.locate(public, Error::new(message)));
        let mut taken = foldhash::HashSet::default();
        for (recorded, public) in &config.names {
            let (text, name) = (texts.find(recorded), public.get_ref());
            let holds = |group: usize, text: Option<Text>| text.is_some_and(|text| groups[group].contains(&text));
            // The key is not repeated, since it may be a command with a password.
            let Some((text, group)) = text.zip((0..groups.len()).find(|group| holds(*group, text))) else {
                let advice = "the key must be its name exactly as recorded, which `report records` shows";
                return refuse(public, format!("[names] finds no mode or run to call `{name}`: {advice}"));
            };
            if name.trim().is_empty() {
                return refuse(public, "a name in [names] cannot be empty".to_owned());
            }
            if !taken.insert((group, name)) || (name != recorded && holds(group, texts.find(name))) {
                return refuse(public, format!("two {} would be called `{name}`", ["modes", "runs"][group]));
            }
            self.names.insert(text, name.clone());
            self.given.insert(text);
        }
        Ok(())
    }

    fn shorten(&self, lines: &BTreeSet<Text>, texts: &Texts) -> foldhash::HashMap<Text, String> {
        let is_kept = |line: &Text| self.scrubber.as_ref().is_some_and(|it| it.keeps(texts.get(*line)));
        let lines: Vec<Text> = lines.iter().copied().filter(|line| !is_kept(line)).collect();
        let parsed: Vec<Command> = lines.iter().map(|line| Command::parse(texts.get(*line))).collect();
        lines.into_iter().zip(commands::names(&parsed)).collect()
    }

    /// Gives the values of one label distinct names. Those that need no change have the first claim.
    fn settle(
        &mut self,
        label: &str,
        values: &BTreeSet<Text>,
        shortened: &mut foldhash::HashMap<Text, String>,
        texts: &Texts,
    ) {
        let Some(scrubber) = &self.scrubber else { return };
        let (mut taken, mut changed) = (foldhash::HashSet::default(), Vec::new());
        for value in values {
            let raw = texts.get(*value);
            let name = match (self.names.get(value), shortened.remove(value)) {
                (Some(settled), _) => {
                    taken.insert(settled.clone());
                    continue;
                }
                (_, Some(short)) => scrubber.scrub(&short, texts),
                (_, None) => scrubber.scrub_value(label, raw, texts),
            };
            if name == raw {
                taken.insert(name);
            } else {
                changed.push((*value, name));
            }
        }
        let mut uses = foldhash::HashMap::<String, usize>::default();
        for (value, base) in changed {
            let (count, mut name) = (uses.entry(base.clone()).or_insert(1), base.clone());
            while !taken.insert(name.clone()) {
                *count += 1;
                name = format!("{base} #{count}");
            }
            self.names.insert(value, name);
        }
    }

    fn watch_for(&mut self, commands: &BTreeSet<Text>, texts: &Texts) -> Result<()> {
        let named = commands.iter().map(|line| (texts.get(*line), self.shown(*line, texts).to_owned()));
        let named: Vec<(&str, String)> = named.collect();
        let risky = named.iter().filter(|(line, name)| line != name && !Command::parse(line).is_harmless(line));
        let (lines, names): (Vec<&str>, Vec<String>) = risky.cloned().unzip();
        if !lines.is_empty() {
            let finder = AhoCorasick::builder().match_kind(MatchKind::LeftmostLongest).build(lines);
            self.risky_commands = Some((finder.map_err(Error::new)?, names));
            // A string that was shown before now may quote a command.
            self.others.iter_mut().for_each(|shown| drop(shown.take()));
        }
        self.command_names = named.into_iter().map(|(_, name)| name).collect();
        Ok(())
    }

    pub fn shown<'s>(&'s self, text: Text, texts: &'s Texts) -> &'s str {
        let raw = texts.get(text);
        let redacted = || Some(self.scrub(raw, texts)).filter(|safe| safe != raw).map(String::into_boxed_str);
        let other = || self.others.get(text.index())?.get_or_init(redacted).as_deref();
        self.names.get(&text).map(String::as_str).or_else(other).unwrap_or(raw)
    }

    pub fn is_alias(&self, text: Text, texts: &Texts) -> bool {
        !self.given.contains(&text) && self.shown(text, texts) != texts.get(text)
    }

    fn scrub(&self, text: &str, texts: &Texts) -> String {
        let Some(scrubber) = &self.scrubber else { return text.to_owned() };
        match &self.risky_commands {
            Some((finder, names)) => scrubber.scrub(&finder.replace_all(text, names), texts),
            None => scrubber.scrub(text, texts),
        }
    }

    /// The value of a label that is not among the study's strings.
    pub fn value(&self, label: &str, value: &str, texts: &Texts) -> String {
        match &self.scrubber {
            Some(_) if is_among(COMMAND_LABELS, label) => Command::parse(value).program,
            Some(scrubber) => scrubber.scrub_value(label, value, texts),
            None => value.to_owned(),
        }
    }

    /// Any string, with the same aliases and names.
    pub fn text(&self, text: &str, texts: &Texts) -> String {
        match texts.find(text) {
            Some(known) => self.shown(known, texts).to_owned(),
            None => self.scrub(&with_arguments(text, |name| self.renamed(name, texts)), texts),
        }
    }

    /// A name that the user typed. One that the study lacks may be a command that was once a mode.
    pub fn typed(&self, name: &str, texts: &Texts) -> String {
        self.renamed(name, texts).unwrap_or_else(|| self.scrub(name, texts))
    }

    fn renamed(&self, name: &str, texts: &Texts) -> Option<String> {
        if let Some(known) = texts.find(name) {
            return self.names.get(&known).cloned();
        }
        let is_public = self.command_names.contains(name) || self.given.iter().any(|it| self.names[it] == name);
        let command = (!self.command_names.is_empty() && !is_public).then(|| Command::parse(name))?;
        (!command.is_harmless(name)).then(|| format!("{} …", command.program))
    }
}

/// The values of a label that were put into a command where a secret could stand, as by hyperfine's `-L`.
fn hidden_parameters(
    table: &RecordTable,
    (label, name): (LabelId, &str),
    end: Row,
    texts: &Texts,
) -> impl Iterator<Item = Text> {
    let rows = table.spans_of(end).filter(|(_, traits)| traits.modes_are_commands).flat_map(|(rows, _)| rows);
    let uses = BTreeSet::from_iter(rows.filter_map(|row| table.label(LabelId::MODE, row).zip(table.label(label, row))));
    let is_hidden = move |(line, value): &(Text, Text)| {
        let (line, value) = (texts.get(*line), texts.get(*value));
        line.contains(value) && !is_setting(name, value) && !Command::parse(line).may_show(value)
    };
    uses.into_iter().filter(is_hidden).map(|(_, value)| value)
}
