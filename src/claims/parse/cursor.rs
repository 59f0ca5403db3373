//! The tokens of the claim language, and the names of a study that they stand for.

use unicode_width::UnicodeWidthStr;

use crate::claims::aliases::Alias;
use crate::phrase::plain;
use crate::study::{LabelId, Study, Text};
use crate::{Error, Result};

pub struct Cursor<'a> {
    pub study: &'a Study,
    text: &'a str,
    /// How far it has read, and where the last token began.
    pub position: usize,
    pub token_start: usize,
    aliases: Vec<Alias>,
}

impl<'a> Cursor<'a> {
    /// Reads all of a text. Also gives the names that it has by an alias.
    pub fn whole<T>(
        text: &'a str,
        study: &'a Study,
        read: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<(T, Vec<Alias>)> {
        let mut cursor = Self { study, text, position: 0, token_start: 0, aliases: Vec::new() };
        let parsed = read(&mut cursor).and_then(|value| match cursor.rest() {
            "" => Ok(value),
            rest => Err(Error::new(format!("`{rest}` is left over"))),
        });
        let pointed_at = |error: Error| {
            let safe = |text: &str| plain(&study.publishable(text));
            let indent = " ".repeat(safe(&text[..cursor.token_start]).width());
            Error::new(format!("{}\n    {}\n    {indent}^", safe(&error.message), safe(text)))
        };
        Ok((parsed.map_err(pointed_at)?, cursor.aliases))
    }

    /// Moves to the next token, and returns all that is left.
    pub fn rest(&mut self) -> &'a str {
        let rest = self.text[self.position..].trim_start();
        self.position = self.text.len() - rest.len();
        self.token_start = self.position;
        rest
    }

    pub fn eat(&mut self, token: &str) -> bool {
        let is_next = self.rest().starts_with(token);
        self.position += if is_next { token.len() } else { 0 };
        is_next
    }

    pub fn expect(&mut self, token: &str) -> Result<()> {
        if self.eat(token) { Ok(()) } else { Err(Error::new(format!("expected `{token}`"))) }
    }

    pub fn take_while(&mut self, belongs: impl Fn(char) -> bool) -> &'a str {
        let rest = self.rest();
        let token = rest[..rest.find(|letter| !belongs(letter)).unwrap_or(rest.len())].trim_end();
        self.position += token.len();
        token
    }

    pub fn word(&mut self) -> &'a str {
        self.take_while(|letter| letter.is_alphanumeric() || matches!(letter, '_' | '.' | '@' | '^'))
    }

    /// Bare up to the next comma or bracket, or in quotes.
    pub fn name(&mut self) -> Result<String> {
        self.name_before(&[',', ')'])
    }

    /// Inside quotes, a doubled quote stands for one.
    pub fn name_before(&mut self, ends: &[char]) -> Result<String> {
        let mut rest = self.rest();
        let Some(quote) = rest.chars().next().filter(|first| matches!(first, '"' | '\'')) else {
            let name = self.take_while(|letter| !ends.contains(&letter));
            return if name.is_empty() { Err(Error::new("expected a name")) } else { Ok(name.to_owned()) };
        };
        let mut pieces = Vec::new();
        while let Some(inside) = rest.strip_prefix(quote) {
            let piece;
            (piece, rest) = inside.split_once(quote).ok_or_else(|| Error::new("this quote is never closed"))?;
            pieces.push(piece);
        }
        self.position = self.text.len() - rest.len();
        Ok(pieces.join(&quote.to_string()))
    }

    pub fn mode(&mut self) -> Result<Text> {
        let name = self.name()?;
        let mode = self.study.mode_named(&name)?;
        self.note_alias(LabelId::MODE, mode, &name);
        Ok(mode)
    }

    /// Remembers that a label's value was `typed` by a numbered alias, if it was. A shortened command follows from its
    /// own words, and cannot shift.
    pub fn note_alias(&mut self, label: LabelId, text: Text, typed: &str) {
        let has_twin = || self.study.mode_named(&format!("{typed} #2")).is_ok();
        let is_neutral =
            typed.split_once('-').is_some_and(|(noun, it)| !noun.contains(' ') && it.parse::<u32>().is_ok());
        let is_numbered = || is_neutral || typed.contains("host-") || typed.contains(" #") || has_twin();
        if self.study.is_alias(text) && self.study.raw(text) != typed && is_numbered() {
            self.aliases.push(Alias { label, text });
        }
    }
}
