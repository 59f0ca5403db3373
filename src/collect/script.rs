//! Hands values to a shell script. Each travels in a variable, whose value a shell never reads as code.
//! The quotes around a `{name}` only decide how to name that variable so that it stays one piece of text.

use crate::{Error, Result};

/// A name in braces that a command may hold: the case, a field of it, or a parameter.
#[derive(Debug, Clone)]
pub(super) struct Placeholder {
    pub name: String,
    pub variable: String,
    /// Each value that it will have is a whole number.
    pub is_number: bool,
}

impl Placeholder {
    /// The one that `text` starts with, and the rest of the text. Capitals count only where they tell two apart.
    pub fn leading<'p, 't>(all: &'p [Self], text: &'t str) -> Option<(&'p Self, &'t str)> {
        let (name, rest) = text.strip_prefix('{')?.split_once('}')?;
        let found = all.iter().find(|it| it.name == name);
        Some((found.or_else(|| all.iter().find(|it| it.name.eq_ignore_ascii_case(name)))?, rest))
    }
}

/// Whether a shell's variable can have this name.
pub(super) fn is_identifier(name: &str) -> bool {
    name.starts_with(|first: char| !first.is_ascii_digit())
        && name.chars().all(|it| it.is_ascii_alphanumeric() || it == '_')
}

#[derive(Clone, Copy, PartialEq)]
enum Within {
    Parentheses,
    Backticks,
    DoubleQuotes,
    SingleQuotes,
    /// `$'...'`
    EscapingQuotes,
    Arithmetic,
    Comment,
}

/// The script, and the names that it holds. Errors complete "the command of NAME ...".
pub(super) fn with_variables(script: &str, placeholders: &[Placeholder]) -> Result<(String, Vec<String>)> {
    let (mut rewritten, mut rest, mut open) = (String::new(), script, Vec::new());
    let (mut has_here_document, mut used) = (false, Vec::new());
    while let Some(letter) = rest.chars().next() {
        let within = open.last().copied();
        let is_computed = open.contains(&Within::Arithmetic);
        if let Some((Placeholder { name, variable, is_number }, after)) = Placeholder::leading(placeholders, rest) {
            let value = format!("${{{variable}}}");
            used.push(name.clone());
            // bash runs the commands that it finds in a variable, if it is asked to compute with it.
            if is_computed && !is_number {
                return Err(Error::new(format!(
                    "computes with {{{name}}}, so each of its values must be a whole number"
                )));
            }
            if has_here_document && !is_computed {
                return Err(Error::new(format!("has {{{name}}} after `<<`; write {value} there")));
            }
            rewritten += &match within {
                _ if is_computed => value.clone(),
                Some(Within::DoubleQuotes) => value.clone(),
                Some(Within::SingleQuotes) => format!("'\"{value}\"'"),
                Some(Within::EscapingQuotes) => format!("'\"{value}\"$'"),
                _ => format!("\"{value}\""),
            };
            rest = after;
            continue;
        }
        let starts_word = rewritten.chars().next_back().is_none_or(|last| " \t\n;&|(".contains(last));
        let is_code = matches!(within, None | Some(Within::Parentheses | Within::Backticks));
        // In arithmetic, `<<` is a shift.
        has_here_document |= is_code && !is_computed && rest.starts_with("<<") && !rest.starts_with("<<<");
        let length = step(rest, letter, starts_word, &mut open);
        if within == Some(Within::DoubleQuotes)
            && rest.strip_prefix('\\').is_some_and(|it| Placeholder::leading(placeholders, it).is_some())
        {
            // The backslash stood for itself, and must not come to escape the `$`.
            rewritten.push_str("\\\\");
            rest = &rest[1..];
        } else {
            rewritten.push_str(&rest[..length]);
            rest = &rest[length..];
        }
    }
    Ok((rewritten, used))
}

/// Opens or closes what the start of `rest` opens or closes, and says how many bytes belong together there.
fn step(rest: &str, letter: char, starts_word: bool, open: &mut Vec<Within>) -> usize {
    let within = open.last().copied();
    let closer = within.map(|within| match within {
        Within::Parentheses => ")",
        Within::Backticks => "`",
        Within::DoubleQuotes => "\"",
        Within::SingleQuotes | Within::EscapingQuotes => "'",
        Within::Arithmetic => "))",
        Within::Comment => "\n",
    });
    if let Some(closer) = closer.filter(|closer| rest.starts_with(closer)) {
        open.pop();
        return closer.len();
    }
    let openers: &[(&str, Within)] = match within {
        Some(Within::SingleQuotes | Within::Comment) => return letter.len_utf8(),
        _ if letter == '\\' => return rest.chars().take(2).map(char::len_utf8).sum(),
        Some(Within::EscapingQuotes) => return letter.len_utf8(),
        // `${case}` is the script's own variable, and `<<<` is no here-document.
        _ if let Some(whole) = ["$$", "${", "<<<"].iter().find(|whole| rest.starts_with(**whole)) => {
            return whole.len();
        }
        Some(Within::DoubleQuotes) => &OPENERS[..OPEN_IN_DOUBLE_QUOTES],
        _ if letter == '#' && starts_word => &[("#", Within::Comment)],
        _ => &OPENERS,
    };
    let Some((opener, opened)) = openers.iter().find(|(opener, _)| rest.starts_with(opener)) else {
        return letter.len_utf8();
    };
    open.push(*opened);
    opener.len()
}

/// So many of the first openers also work inside double quotes.
const OPEN_IN_DOUBLE_QUOTES: usize = 3;
const OPENERS: [(&str, Within); 8] = [
    ("$((", Within::Arithmetic),
    ("$(", Within::Parentheses),
    ("`", Within::Backticks),
    ("((", Within::Arithmetic),
    ("(", Within::Parentheses),
    ("$'", Within::EscapingQuotes),
    ("'", Within::SingleQuotes),
    ("\"", Within::DoubleQuotes),
];
