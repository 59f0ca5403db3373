//! What is measured: named commands, and the cases that they take.

use std::path::Path;

use super::script::{self, PLACEHOLDER};
use crate::{Error, Result};

const SHELLS: [&str; 6] = ["sh", "bash", "dash", "zsh", "ksh", "ash"];
const SHELL_OPERATORS: [&str; 9] = ["|", "||", "&&", ";", "<", ">", ">>", "2>", "2>&1"];

#[derive(Debug)]
pub struct Mode {
    pub name: String,
    pub command: CommandLine,
}

#[derive(Debug)]
pub struct CommandLine {
    words: Vec<String>,
    /// The place of the word that a shell will parse. It takes the case from a variable, never as part of its text.
    script: Option<usize>,
    pub takes_case: bool,
}

impl Mode {
    /// Reads each `NAME=COMMAND`.
    pub fn parse_all(arguments: &[String], in_shell: bool, cases: &[String]) -> Result<Vec<Self>> {
        let mut names = foldhash::HashSet::default();
        let parse = |argument| {
            let (name, command) = named(argument)?;
            if !names.insert(name) {
                return Err(Error::new(format!("two commands are named `{name}`; give each a name of its own")));
            }
            let command = CommandLine::parse(command, in_shell, cases)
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
    fn parse(command: &str, in_shell: bool, cases: &[String]) -> Result<Self> {
        let mut words = if in_shell {
            vec!["sh".to_owned(), "-c".to_owned(), command.to_owned()]
        } else {
            shlex::split(command).ok_or_else(|| Error::new("has a quote that is never closed"))?
        };
        if words.is_empty() || command.trim().is_empty() {
            return Err(Error::new("is empty"));
        }
        let script = script_among(&words);
        let has_placeholder = |(place, word): (usize, &String)| Some(place) != script && word.contains(PLACEHOLDER);
        let mut takes_case = words.iter().enumerate().any(has_placeholder);
        if let Some(place) = script {
            let are_numbers = cases.iter().all(|case| case.parse::<i64>().is_ok());
            let rewritten = script::with_case_as_variable(&words[place], are_numbers)?;
            takes_case |= rewritten != words[place];
            words[place] = rewritten;
        }
        if takes_case && cases.is_empty() {
            return Err(Error::new(format!("has {PLACEHOLDER}, so it needs --cases FILE")));
        }
        Ok(Self { words, script, takes_case })
    }

    pub(super) fn words(&self, case: Option<&str>) -> Vec<String> {
        let filled = |(place, word): (usize, &String)| match case {
            Some(case) if Some(place) != self.script => word.replace(PLACEHOLDER, case),
            _ => word.clone(),
        };
        self.words.iter().enumerate().map(filled).collect()
    }

    pub(super) fn is_script(&self) -> bool {
        self.script.is_some()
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

/// One case a line, without the space around it.
pub fn cases_in(text: &str) -> Result<Vec<String>> {
    if let Some(line) = text.lines().position(|line| line.contains('\0')) {
        return Err(Error::new("a case cannot hold a zero byte; is this a text file?").at_line(line as u32 + 1));
    }
    let cases = Vec::from_iter(text.split(['\n', '\r']).map(str::trim).filter(|it| !it.is_empty()).map(str::to_owned));
    if cases.is_empty() {
        return Err(Error::new("there are no cases; write one on each line"));
    }
    Ok(cases)
}
