//! The command that the user typed, so that a refusal can end with one that works.

use crate::error::{Advice, Error};

#[derive(Debug, Default)]
pub struct TypedCommand {
    /// After the program's name.
    pub words: Vec<String>,
    pub paths: Vec<String>,
    /// Those that say how to read the records.
    pub options: Vec<&'static str>,
}

/// As a shell takes it.
pub fn shell_word(word: &str) -> String {
    let is_plain = |letter: char| letter.is_alphanumeric() || "_-.,:/=+@".contains(letter);
    if !word.is_empty() && word.chars().all(is_plain) {
        word.to_owned()
    } else {
        format!("'{}'", word.replace('\'', r"'\''"))
    }
}

/// As a shell takes them. An option without a value is a flag.
pub fn written(options: &[(&str, String)]) -> String {
    let word = |(option, value): &(&str, String)| match value.chars().next() {
        None => (*option).to_owned(),
        // It would be taken for another option.
        Some('-') => format!("{option}={}", shell_word(value)),
        Some(_) => format!("{option} {}", shell_word(value)),
    };
    Vec::from_iter(options.iter().map(word)).join(" ")
}

/// Whether the advice takes the place of an option that was typed, and does not add to it.
pub fn replaces(advice: &Advice, option: &str) -> bool {
    advice.iter().any(|(own, _)| *own == option) && !["--where", "--failed"].contains(&option)
}

/// Whether the advice leaves a unit for the user to fill in.
pub fn lacks_unit(advice: &Advice) -> bool {
    advice.iter().any(|(_, value)| value.contains("UNIT"))
}

impl TypedCommand {
    pub fn has(&self, option: &str) -> bool {
        self.options.contains(&option)
    }

    /// Ends the message with the command with these options, and perhaps for other paths, which are written for a shell.
    pub fn advise(&self, error: Error, options: &Advice, paths: Option<&[String]>) -> Error {
        let is_replaced = |word: &str| replaces(options, word);
        let (mut words, mut typed, mut new_paths) = (vec!["report".to_owned()], self.words.iter(), paths);
        while let Some(word) = typed.next() {
            match word.split('=').next().is_some_and(is_replaced) {
                true if !word.contains('=') => _ = typed.next(),
                true => {}
                false if paths.is_some() && words.len() > 1 && self.paths.contains(word) => {
                    words.extend(new_paths.take().into_iter().flatten().cloned())
                }
                false => words.push(shell_word(word)),
            }
        }
        // `report records` has a `--failed` of its own, which takes a condition only after `=`.
        let is_records = self.words.first().is_some_and(|first| first == "records");
        words.extend(options.iter().map(|option| match option {
            ("--failed", value) if is_records => format!("--failed={}", shell_word(value)),
            _ => written(std::slice::from_ref(option)),
        }));
        let how = if lacks_unit(options) { ", with ns, us, ms or s for UNIT" } else { "" };
        let message = format!("{}\nRun this{how}:\n  {}", error.message, words.join(" "));
        Error { message, advice: options.clone(), ..error }
    }
}
