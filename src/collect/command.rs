//! What is measured: named commands, and the values that fill them in.

use std::path::Path;

use super::cases::CASE;
use super::executor::Launch;
use super::script::{self, Placeholder};
use super::work::{Values, Work};
use crate::{Error, Result};

const SHELLS: [&str; 6] = ["sh", "bash", "dash", "zsh", "ksh", "ash"];
const SHELL_OPERATORS: [&str; 9] = ["|", "||", "&&", ";", "<", ">", ">>", "2>", "2>&1"];

#[derive(Debug)]
pub struct NamedCommand {
    pub name: String,
    pub command: CommandLine,
}

#[derive(Debug)]
pub struct CommandLine {
    words: Vec<String>,
    /// The place of the word that a shell will parse. It takes each value from a variable, never as part of its text.
    script: Option<usize>,
    placeholders: Vec<Placeholder>,
    /// The names of those that it holds.
    pub(super) used: Vec<String>,
}

impl NamedCommand {
    /// Reads each `NAME=COMMAND`.
    pub fn parse_all(arguments: &[String], in_shell: bool, work: &Work) -> Result<Vec<Self>> {
        let mut names = foldhash::HashSet::default();
        let parse = |argument| {
            let (name, command) = named(argument)?;
            if !names.insert(name) {
                return Err(Error::new(format!("two commands are named `{name}`; give each a name of its own")));
            }
            let command = CommandLine::parse(command, in_shell, work, work.placeholders())
                .map_err(|error| Error::new(format!("the command of `{name}` {}", error.message)))?;
            Ok(Self { name: name.to_owned(), command })
        };
        arguments.iter().map(String::as_str).map(parse).collect()
    }
}

fn named(argument: &str) -> Result<(&str, &str)> {
    let parts = argument.split_once('=').map(|(name, command)| (name.trim(), command));
    // In `sort --key=2`, the sign belongs to an option.
    parts.filter(|(name, _)| !name.is_empty() && !name.contains(" -") && !name.contains("://")).ok_or_else(|| {
        Error::new(format!(
            "`{argument}` has no name; write NAME=COMMAND as one argument, as in fast='gzip -1 -k data'"
        ))
    })
}

impl CommandLine {
    /// Errors complete "the command of NAME ...".
    pub(super) fn parse(command: &str, in_shell: bool, work: &Work, placeholders: Vec<Placeholder>) -> Result<Self> {
        let mut words = if in_shell {
            vec!["sh".to_owned(), "-c".to_owned(), command.to_owned()]
        } else {
            shlex::split(command).ok_or_else(|| Error::new("has a quote that is never closed"))?
        };
        if words.is_empty() || command.trim().is_empty() {
            return Err(Error::new("is empty"));
        }
        let script = script_among(&words);
        let mut used = Vec::new();
        for (place, word) in words.iter_mut().enumerate() {
            if Some(place) == script {
                let (rewritten, names) = script::with_variables(word, &placeholders)?;
                *word = rewritten;
                used.extend(names);
            } else {
                let held =
                    word.match_indices('{').filter_map(|(at, _)| Placeholder::leading(&placeholders, &word[at..]));
                used.extend(held.map(|(it, _)| it.name.clone()));
            }
        }
        if work.cases.is_empty() && used.iter().any(|name| name == CASE) {
            return Err(Error::new(format!("has {{{CASE}}}, so it needs --cases FILE")));
        }
        Ok(Self { words, script, placeholders, used })
    }

    /// Whether it holds this name in braces, or reads its variable.
    pub(super) fn takes(&self, name: &str) -> bool {
        let variable = self.placeholders.iter().find(|it| it.name == name).map(|it| &it.variable);
        self.used.iter().any(|it| it == name)
            || variable.is_some_and(|it| self.words.iter().any(|word| word.contains(it)))
    }

    pub(super) fn launch(&self, values: &Values, checkout: Option<&Path>) -> Launch {
        let value = |name: &str| values.iter().find(|(known, _)| *known == name).map(|(_, value)| *value);
        let filled = |word: &str| {
            // In one pass, so that braces in a value stay text.
            let (mut filled, mut rest) = (String::new(), word);
            while let Some(letter) = rest.chars().next() {
                let found = Placeholder::leading(&self.placeholders, rest);
                let (text, after) = found.map_or(rest.split_at(letter.len_utf8()), |(it, after)| {
                    (value(&it.name).unwrap_or_default(), after)
                });
                filled += text;
                rest = after;
            }
            filled
        };
        let word =
            |(place, word): (usize, &String)| if Some(place) == self.script { word.clone() } else { filled(word) };
        let variable = |it: &Placeholder| Some((it.variable.clone(), value(&it.name)?.to_owned()));
        Launch {
            words: self.words.iter().enumerate().map(word).collect(),
            variables: self.placeholders.iter().filter_map(variable).collect(),
            checkout: checkout.map(Path::to_owned),
        }
    }

    /// A name in braces that nothing fills. `${name}` is a shell's, and `%{name}` is curl's.
    pub(super) fn unfilled(&self) -> Option<&str> {
        let places = self.words.iter().flat_map(|word| word.match_indices('{').map(|(at, _)| word.split_at(at)));
        places
            .filter(|(before, rest)| {
                !before.ends_with(['$', '%']) && Placeholder::leading(&self.placeholders, rest).is_none()
            })
            .find_map(|(_, rest)| Some(rest[1..].split_once('}')?.0).filter(|name| script::is_identifier(name)))
    }

    /// A word such as `|`, which only a shell would act on.
    pub fn idle_operator(&self) -> Option<&str> {
        self.words.iter().map(String::as_str).find(|word| SHELL_OPERATORS.contains(word))
    }
}

/// Finds the script of `sh -c SCRIPT`, also behind `env`, `nice` and the like.
fn script_among(words: &[String]) -> Option<usize> {
    let is_shell = |word: &String| SHELLS.iter().any(|shell| Path::new(word).file_name() == Some(shell.as_ref()));
    let (mut place, mut takes_script) = (words.iter().position(is_shell)? + 1, false);
    while let Some(letters) = words.get(place)?.strip_prefix(['-', '+']) {
        let is_short = !letters.starts_with('-');
        takes_script |= is_short && letters.contains('c');
        // `-o pipefail` has a value.
        place += if is_short && letters.ends_with(['o', 'O']) { 2 } else { 1 };
    }
    takes_script.then_some(place)
}
