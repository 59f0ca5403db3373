//! The public form of each string of a study.

use std::collections::BTreeSet;
use std::sync::OnceLock;

use super::commands::{self, Command};
use super::free_text::Holds;
use super::harmless::is_among;
use super::quoted::{Quotations, with_arguments};
use super::scrubber::Scrubber;
use super::values::{COMMAND_LABELS, LabelValues};
use crate::study::config::Config;
use crate::study::inputs::Input;
use crate::study::label::{Label, LabelId};
use crate::study::measure::Measure;
use crate::study::table::RecordTable;
use crate::study::texts::{Text, Texts};
use crate::{Error, Result};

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
    /// The commands, prompts and users that a message must not quote.
    quotations: Quotations,
    /// The first label whose values got neutral names, and one of those values.
    first_neutral: Option<(LabelId, Text)>,
    /// Every other string is redacted when first shown, since few ever are. `None` where it needs no change.
    others: Vec<OnceLock<Option<Box<str>>>>,
}

impl Redaction {
    pub fn new(
        config: &Config,
        table: &RecordTable,
        labels: &[Label],
        measures: &[Measure],
        inputs: &[Input],
        texts: &Texts,
    ) -> Result<Self> {
        let values = LabelValues::new(config, table, labels, texts, inputs.last().map_or(0, |input| input.rows.end));
        let modes = values.all(LabelId::MODE);
        let others = values.messages().into_iter().chain(values.few(LabelId::CASE));
        let leading = BTreeSet::from_iter(others.filter(|text| Some(text) < modes.last()).chain(modes.iter().copied()));
        let columns = measures.iter().flat_map(|it| it.columns.iter().map(|it| &**it).chain([&*it.name]));
        let columns = columns.chain(labels.iter().map(|it| &*it.name)).filter(|it| it.contains('.')).map(str::to_owned);
        let leading = leading.iter().map(|text| texts.get(*text));
        let scrubber = config.redact.then(|| Scrubber::new(&config.keep, columns.collect(), leading));
        let mut redaction = Self { scrubber, ..Self::default() };
        if !config.names.is_empty() {
            let groups = Vec::from_iter(values.labels().map(|(label, _)| (label, values.all(label))));
            redaction.give_names(config, &groups, texts)?;
        }
        if config.redact {
            redaction.others.resize_with(texts.iter().len(), OnceLock::new);
            redaction.hide(config, &values, inputs, texts);
        }
        Ok(redaction)
    }

    /// Settles the public names of the commands, the labels' values and the files.
    fn hide(&mut self, config: &Config, values: &LabelValues, inputs: &[Input], texts: &Texts) {
        let kept_labels = values.labels().filter(|(_, name)| self.keeps(name));
        let of_kept_labels = BTreeSet::from_iter(kept_labels.flat_map(|(label, _)| values.all(label)));
        let is_kept = |value: Text| of_kept_labels.contains(&value) || self.keeps(texts.get(value));
        let all_commands = values.commands();
        let commands = BTreeSet::from_iter(all_commands.iter().copied().filter(|line| !is_kept(*line)));
        let neutral = values.neutral_names(|it| is_kept(it) || all_commands.contains(&it) || self.given.contains(&it));
        let shown = neutral.iter().find(|(_, it)| it.holds != Holds::Anything || values.is_shown(it.label));
        self.first_neutral = shown.map(|(value, neutral)| (neutral.label, *value));

        let parsed = Vec::from_iter(commands.iter().map(|line| Command::parse(texts.get(*line), &config.keep)));
        let risky = commands.iter().zip(&parsed).filter(|(line, command)| !command.is_harmless(texts.get(**line)));
        // Any other label's sentence may be a part of a failure's message, which has to stay legible.
        let personal = neutral.iter().filter(|(_, neutral)| neutral.holds != Holds::Anything);
        let quotable = Vec::from_iter(risky.map(|(line, _)| *line).chain(personal.map(|(value, _)| *value)));

        let mut shortened = foldhash::HashMap::from_iter(commands.iter().copied().zip(commands::names(&parsed)));
        shortened.extend(neutral.into_iter().map(|(value, neutral)| (value, neutral.name)));
        self.settle("", &values.all(LabelId::MODE), &mut shortened, texts);
        for (label, name) in values.labels().filter(|(label, _)| *label != LabelId::MODE) {
            self.settle(name, &values.few(label), &mut shortened, texts);
        }
        self.settle("", &inputs.iter().map(|input| input.path).collect(), &mut shortened, texts);
        self.settle("", &commands, &mut shortened, texts);
        // What is left belongs to labels with too many values to settle.
        self.names.extend(shortened);

        self.command_names = commands.iter().map(|line| self.name(*line, texts).to_owned()).collect();
        for value in quotable {
            let name = self.name(value, texts).to_owned();
            self.quotations.insert(texts.get(value), &name);
        }
    }

    fn keeps(&self, name: &str) -> bool {
        self.scrubber.as_ref().is_none_or(|scrubber| scrubber.keeps(name))
    }

    /// What a value was settled as.
    fn name<'s>(&'s self, value: Text, texts: &'s Texts) -> &'s str {
        self.names.get(&value).map_or(texts.get(value), String::as_str)
    }

    fn give_names(&mut self, config: &Config, groups: &[(LabelId, BTreeSet<Text>)], texts: &Texts) -> Result<()> {
        let refuse = |public, message: String| Err(config.locate(public, Error::new(message)));
        let mut taken = foldhash::HashSet::default();
        for (recorded, public) in &config.names {
            let name = public.get_ref();
            // The key is not repeated, since it may be a command with a password.
            let Some(text) = texts.find(recorded).filter(|text| groups.iter().any(|(_, it)| it.contains(text))) else {
                let advice = "the key must be exactly as recorded, which `report records` shows";
                let lack = format!("[names] finds no mode or run to call `{name}`, and no case or other value");
                return refuse(public, format!("{lack}: {advice}"));
            };
            if name.trim().is_empty() {
                return refuse(public, "a name in [names] cannot be empty".to_owned());
            }
            for (label, values) in groups.iter().filter(|(_, values)| values.contains(&text)) {
                let is_anothers = name != recorded && texts.find(name).is_some_and(|it| values.contains(&it));
                if !taken.insert((label, name)) || is_anothers {
                    let what = match *label {
                        LabelId::MODE => "modes",
                        LabelId::RUN => "runs",
                        _ => "values of one label",
                    };
                    return refuse(public, format!("two {what} would be called `{name}`"));
                }
            }
            self.names.insert(text, name.clone());
            self.given.insert(text);
        }
        Ok(())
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

    pub fn shown<'s>(&'s self, text: Text, texts: &'s Texts) -> &'s str {
        let raw = texts.get(text);
        let redacted = || Some(self.scrub(raw, texts)).filter(|safe| safe != raw).map(String::into_boxed_str);
        let other = || self.others.get(text.index())?.get_or_init(redacted).as_deref();
        self.names.get(&text).map(String::as_str).or_else(other).unwrap_or(raw)
    }

    pub fn is_alias(&self, text: Text, texts: &Texts) -> bool {
        !self.given.contains(&text) && self.shown(text, texts) != texts.get(text)
    }

    pub fn first_neutral(&self) -> Option<(LabelId, Text)> {
        self.first_neutral
    }

    /// Whether `typed` is a value's public name with more of its recorded words, as `git status` is for
    /// `git status --short`. Stored markers hold such names from releases that published more of a command.
    pub fn is_shortened_to(&self, value: Text, typed: &str, texts: &Texts) -> bool {
        let Some(public) = self.names.get(&value) else { return false };
        let known = Vec::from_iter(commands::pieces(public).chain(commands::pieces(texts.get(value))));
        let typed = Vec::from_iter(commands::pieces(typed));
        typed.len() > 1 && typed.iter().all(|piece| known.contains(piece)) && typed.contains(&known[0])
    }

    fn scrub(&self, text: &str, texts: &Texts) -> String {
        let Some(scrubber) = &self.scrubber else { return text.to_owned() };
        scrubber.scrub(&self.quotations.replaced(text), texts)
    }

    /// The value of a label that is not among the study's strings.
    pub fn value(&self, label: &str, value: &str, texts: &Texts) -> String {
        let Some(scrubber) = &self.scrubber else { return value.to_owned() };
        let (holds, is_wanted) = (Holds::of(label), self.keeps(label) || self.keeps(value));
        if !is_wanted && is_among(COMMAND_LABELS, label) {
            Command::parse(value, &[]).program
        } else if !is_wanted && holds.is_private(value) {
            format!("[{}]", holds.noun())
        } else {
            scrubber.scrub_value(label, value, texts)
        }
    }

    /// Any string, with the same aliases and names.
    pub fn text(&self, text: &str, texts: &Texts) -> String {
        if let Some(known) = texts.find(text) {
            return self.shown(known, texts).to_owned();
        }
        // A condition, as `--where` takes one.
        if let Some((label, value)) = text.split_once('=')
            && let Some(name) = texts.find(value.trim()).and_then(|value| self.names.get(&value))
        {
            return format!("{}={name}", self.scrub(label, texts));
        }
        self.scrub(&with_arguments(text, |name| self.renamed(name, texts)), texts)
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
        let command = (!self.command_names.is_empty() && !is_public).then(|| Command::parse(name, &[]))?;
        (!command.is_harmless(name)).then(|| format!("{} …", command.program))
    }
}
