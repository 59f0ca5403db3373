//! A name with holes, such as `{mode}_c{concurrency}`, for `--path`, `--stack` and `--lines`.

use regex::Regex;

use crate::{Error, Result};

pub struct Pattern {
    /// Of the holes, in order.
    pub names: Vec<String>,
    /// The text around the holes.
    pub literals: Vec<String>,
    /// For each hole that takes a range of numbers, where that begins.
    starts: Vec<Option<u64>>,
    regex: Regex,
    /// The same with one word in each hole, which most lines of a log match without any backtracking.
    of_words: Regex,
}

/// The 2 of `name=2..`.
fn range_start(hole: &str) -> Option<u64> {
    hole.split_once('=')?.1.strip_suffix("..")?.parse().ok()
}

/// The hole that this text begins with.
fn next_hole(text: &str) -> Option<&str> {
    Some(text.strip_prefix('{')?.split_once('}')?.0)
}

impl Pattern {
    /// It matches a whole name, or the end of a path. `{name=a|b}` takes only those values, `{name=2..}` whole
    /// numbers from 2 on, and `*` any text.
    pub fn parse(pattern: &str, is_of_path: bool) -> Result<Self> {
        let malformed = || Error::new(format!("`{pattern}` is no pattern: write each part that varies as {{name}}"));
        let (any, solid, start) = if is_of_path { ("[^/]", r"[^/\s]", "(?:^|/)") } else { (".", r"\S", "^") };
        // Programs pad what they print, so a space stands for several, and after a mark for none too.
        let spaced = |text: String| {
            [':', '=', ','].iter().fold(text, |text, it| text.replace(&format!("{it} "), &format!(r"{it}\s*")))
        };
        let literal = |text: &str| spaced(regex::escape(text).replace(r"\*", &format!("{any}*"))).replace(' ', r"\s+");
        let (mut names, mut literals, mut regex, mut rest) = (Vec::new(), Vec::new(), start.to_owned(), pattern);
        let mut starts = Vec::new();
        while let Some((before, after)) = rest.split_once('{') {
            let (hole, after) = after.split_once('}').ok_or_else(malformed)?;
            let first = range_start(hole);
            let (name, values) = match hole.split_once('=') {
                Some((name, _)) if first.is_some() => (name, "[0-9]+".to_owned()),
                Some((name, values)) => (name, Vec::from_iter(values.split('|').map(regex::escape)).join("|")),
                // Else the padding of a line with fewer cells would fill the holes.
                None if before == " " => (hole, format!(r"{solid}{any}*")),
                // A range right after this hole gets all the digits of `oak12`.
                None if next_hole(after).is_some_and(|it| range_start(it).is_some()) => (hole, format!("{any}+?")),
                None => (hole, format!("{any}+")),
            };
            if name.trim().is_empty() || names.iter().any(|earlier| earlier == name) {
                return Err(malformed());
            }
            regex += &format!("{}({values})", literal(before));
            names.push(name.to_owned());
            starts.push(first);
            literals.push(before.to_owned());
            rest = after;
        }
        literals.push(rest.to_owned());
        let whole = format!("{regex}{}$", literal(rest));
        // Unicode's spaces begin with the same bytes as some letters, which would need backtracking again.
        let narrowed = [("(.+)", "([^ \t]+)"), (r"(\S.*)", "([^ \t]+)"), (r"\s+", "[ \t]+"), (r"\s*", "[ \t]*")];
        // A later `*` would take the other words of a hole.
        let narrowed = if pattern.trim_start_matches('*').contains('*') { &[] } else { &narrowed[..] };
        let of_words = narrowed.iter().fold(whole.clone(), |all, (wide, narrow)| all.replace(wide, narrow));
        let [regex, of_words] = [whole, of_words].map(|it| Regex::new(&it).map_err(|_| malformed()));
        let pattern = Self { names, literals, starts, regex: regex?, of_words: of_words? };
        if pattern.names.is_empty() { Err(malformed()) } else { Ok(pattern) }
    }

    /// What stands in each hole.
    pub fn values<'t>(&self, text: &'t str) -> Option<Vec<&'t str>> {
        let found = self.of_words.captures(text).or_else(|| self.regex.captures(text))?;
        let values = found.iter().skip(1).map(|value| value.map_or("", |it| it.as_str().trim()));
        let is_below = |value: &str, start: u64| value.parse().is_ok_and(|number: u64| number < start);
        let in_range = |(value, start): (&'t str, &Option<u64>)| {
            start.is_none_or(|start| !is_below(value, start)).then_some(value)
        };
        values.zip(&self.starts).map(in_range).collect()
    }
}
