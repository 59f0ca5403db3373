//! Finds the names that a claim, a marker or a message holds.

use std::collections::BTreeMap;
use std::ops::Bound;
use std::sync::LazyLock;

use regex::{Captures, Regex};

static CALL: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"(?-u:\w)\((?:"[^"]*"|'[^']*'|[^()])*"#).expect("the pattern is fixed"));
static ARGUMENT: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?<lead>\( *|, *(?:[a-z_]+ *= *)?)(?:"(?<a>[^"]*)"|'(?<b>[^']*)'|(?<bare>[^,()]*[^,() ]))"#)
        .expect("the pattern is fixed")
});

/// `text` with each argument of a call, as in `p50(NAME, run=NAME)`, replaced where `rename` gives another.
pub fn with_arguments(text: &str, rename: impl Fn(&str) -> Option<String>) -> String {
    if !text.contains('(') {
        return text.to_owned();
    }
    let argument = |found: &Captures| {
        let name = ["a", "b", "bare"].into_iter().find_map(|group| found.name(group));
        match name.and_then(|name| rename(name.as_str())) {
            Some(name) if name.contains('"') => format!("{}'{name}'", &found["lead"]),
            Some(name) if name.contains([' ', ',', '(', ')', '=', '\'']) => format!("{}\"{name}\"", &found["lead"]),
            Some(name) => format!("{}{name}", &found["lead"]),
            None => found[0].to_owned(),
        }
    };
    CALL.replace_all(text, |call: &Captures| ARGUMENT.replace_all(&call[0], argument).into_owned()).into_owned()
}

/// Replaces private values where another text quotes them.
///
/// There may be a million values and only a few texts, so a sorted map serves better than an automaton.
#[derive(Debug, Default)]
pub struct Quotations(BTreeMap<Box<str>, String>);

impl Quotations {
    /// A shorter value would be found in texts that do not mean it.
    const SHORTEST: usize = 4;

    pub fn insert(&mut self, value: &str, name: &str) {
        if value.len() >= Self::SHORTEST {
            self.0.insert(value.into(), name.to_owned());
        }
    }

    pub fn replaced(&self, text: &str) -> String {
        let splits_word = |place: usize| {
            let is_of_word = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
            place > 0 && text.as_bytes().get(place - 1..=place).is_some_and(|pair| pair.iter().all(is_of_word))
        };
        let (mut safe, mut copied) = (String::new(), 0);
        for (start, _) in text.char_indices().take_while(|_| !self.0.is_empty()) {
            if start >= copied
                && !splits_word(start)
                && let Some((value, name)) = self.longest_start(&text[start..])
                && !splits_word(start + value.len())
            {
                safe.extend([&text[copied..start], name]);
                copied = start + value.len();
            }
        }
        safe + &text[copied..]
    }

    /// The longest value that `text` starts with, and its name.
    fn longest_start(&self, mut text: &str) -> Option<(&str, &str)> {
        loop {
            let (value, name) = self.0.range::<str, _>((Bound::Unbounded, Bound::Included(text))).next_back()?;
            if text.starts_with(&**value) {
                return Some((value, name));
            }
            // A value that sorts earlier can only start what these two share.
            let shared = text.chars().zip(value.chars()).take_while(|(a, b)| a == b);
            text = &text[..shared.map(|(letter, _)| letter.len_utf8()).sum()];
        }
    }
}
