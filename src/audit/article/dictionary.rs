//! Recognises a study's names and the helping words in a stretch of text, whatever their case and separators.

use std::collections::BTreeMap;
use std::ops::{Bound, Range};

use super::context::only;
use super::names::{Choice, Lexicon, is_a_word};
use super::words::{Sense, WORDS};
use crate::analysis::Statistic;
use crate::claims::unit::is_in_word;
use crate::study::{LabelId, LabelKind, MOST_GROUPS, Row, Study, Text};

/// Among the values of a label with more, one would fit a number by accident.
pub const MOST_KINDS: usize = 6;
/// A word may have this many letters beyond its stem.
const LONGEST_ENDING: usize = 6;
/// What a column's name ends in, and a sentence leaves out.
const UNIT_ENDINGS: [&str; 7] = ["_ms", "_s", "_us", "_ns", "_seconds", "_usd", "_bytes"];

#[derive(Debug, Clone)]
pub struct Mention {
    pub range: Range<usize>,
    pub meaning: Sense,
}

/// What a stretch of text says.
#[derive(Debug, Clone, Default)]
pub struct Phrase {
    /// In order. The same words may have several meanings.
    pub mentions: Vec<Mention>,
    pub unknown: Vec<Range<usize>>,
}

struct Entry {
    meaning: Sense,
    /// The tokens of a helping word. A name may be written in any number.
    tokens: Option<usize>,
    /// Tells apart names that differ only in their separators.
    spelling: String,
}

#[derive(Default)]
pub struct Dictionary {
    entries: BTreeMap<String, Vec<Entry>>,
    stems: foldhash::HashMap<String, &'static [Sense]>,
    pub lexicon: Lexicon,
    /// Those whose values tell records apart, beside the mode.
    pub labels: Vec<LabelId>,
    /// The values of each of those that is a label of work, and has few.
    pub kinds: Vec<Vec<Choice>>,
}

/// Runs of letters and digits. In a script without spaces, each letter is one.
pub fn tokens(text: &str, range: Range<usize>) -> Vec<Range<usize>> {
    let mut found: Vec<Range<usize>> = Vec::new();
    let mut is_open = false;
    for (offset, letter) in text[range.clone()].char_indices() {
        let (start, end) = (range.start + offset, range.start + offset + letter.len_utf8());
        let is_digit = |letter: char| letter.is_ascii_digit();
        let is_point = || text[..start].ends_with(is_digit) && text[end..range.end].starts_with(is_digit);
        // As in `C++`. In `cli+cache` it joins two words.
        let is_sign = || matches!(letter, '+' | '#') && !text[end..range.end].starts_with(char::is_alphabetic);
        let goes_on = is_in_word(letter) || (is_open && (is_sign() || (letter == '.' && is_point())));
        match found.last_mut() {
            Some(last) if is_open && goes_on => last.end = end,
            _ if letter.is_alphanumeric() => found.push(start..end),
            _ => {}
        }
        is_open = goes_on;
    }
    found
}

/// In lower case.
pub fn words_of(text: &str) -> Vec<String> {
    tokens(text, 0..text.len()).into_iter().map(|token| text[token].to_lowercase()).collect()
}

/// A name in lower case and without separators, and the number of its tokens.
fn squashed(name: &str) -> (String, usize) {
    let words = words_of(name);
    (words.concat(), words.len())
}

/// `10K` and `10⁴` for 10000, and `4 KiB` for 4096.
fn rounded_spellings(value: &str) -> impl Iterator<Item = String> {
    let number = value.parse::<u64>().unwrap_or_default();
    let multiples =
        (1..).zip(["k", "m", "g"]).flat_map(|(power, prefix)| [1000_u64, 1024].map(|base| (base.pow(power), prefix)));
    let whole = multiples.filter(move |(size, _)| number > 0 && number.is_multiple_of(*size) && number / size < 1000);
    let raised = |digit: u8| "⁰¹²³⁴⁵⁶⁷⁸⁹".chars().nth(usize::from(digit - b'0'));
    let powers = [2_u64, 10].into_iter().filter_map(move |base| {
        let exponent = number.checked_ilog(base).filter(|it| base.pow(*it) == number)?;
        Some(format!("{base}{}", String::from_iter(exponent.to_string().bytes().filter_map(raised))))
    });
    whole
        .flat_map(move |(size, prefix)| ["", "b", "ib"].map(|unit| format!("{}{prefix}{unit}", number / size)))
        .chain(powers)
}

impl Dictionary {
    pub fn new(study: &Study) -> Self {
        let mut dictionary = Self::default();
        let words = WORDS.iter().flat_map(|(meanings, words)| words.split_whitespace().map(move |it| (*meanings, it)));
        for (meanings, word) in words {
            let (key, tokens) = squashed(word);
            if word.ends_with('*') {
                dictionary.stems.insert(key.clone(), meanings);
            }
            let entry = |meaning: &Sense| Entry { meaning: *meaning, tokens: Some(tokens), spelling: String::new() };
            dictionary.entries.entry(key).or_default().extend(meanings.iter().map(entry));
        }
        for mode in study.modes() {
            dictionary.learn_text(study, mode, Sense::Mode(mode));
        }
        let modes = Vec::from_iter(study.modes().map(|mode| (mode, (LabelId::MODE, Some(mode)))));
        dictionary.lexicon.learn(study, &modes);
        // `groq` for `groq_70b`, where all the modes have `70b` in their names.
        for ((_, mode), own) in dictionary.lexicon.values.clone() {
            let short = own.concat();
            if let Some(mode) = mode.filter(|_| is_a_word(&short) && !dictionary.entries.contains_key(&short)) {
                dictionary.learn(&short, Sense::Mode(mode));
            }
        }
        for (id, measure) in study.measures() {
            for name in [&*measure.name, &measure.title].into_iter().chain(measure.columns.iter().map(String::as_str)) {
                let stem = UNIT_ENDINGS.iter().find_map(|ending| name.strip_suffix(ending));
                let last = name.rsplit_once('.').map(|(_, last)| last);
                [name].into_iter().chain(stem).chain(last).for_each(|name| dictionary.learn(name, Sense::Measure(id)));
                dictionary.lexicon.learn_measure(id, name);
            }
        }
        let rows: Vec<Row> = study.rows().collect();
        let selects =
            |id: LabelId| !id.has_meaning() || (study.table.varies(id) && id != LabelId::MODE && id != LabelId::CLASS);
        for (id, _) in study.labels().filter(|(id, label)| selects(*id) && label.kind != LabelKind::Unique) {
            dictionary.learn_label(study, id, &study.table.partition(&rows, &[id]));
        }
        dictionary
    }

    fn learn_label(&mut self, study: &Study, id: LabelId, parts: &[(Vec<Option<Text>>, Vec<Row>)]) {
        // A label with one value for each mode is another name for the modes.
        let mode_of = |(value, rows): &(Vec<Option<Text>>, Vec<Row>)| {
            let mode = only(rows.iter().map(|row| study.table.label(LabelId::MODE, *row)))?;
            Some((value[0].filter(|it| study.raw(*it).contains(char::is_alphabetic))?, (LabelId::MODE, mode)))
        };
        let aliases = parts.iter().map(mode_of).collect::<Option<Vec<_>>>();
        let aliases = aliases.filter(|it| it.len() > 1 && it.len() == study.modes().len());
        let own = parts.iter().filter_map(|(values, _)| Some((values[0]?, (id, values[0])))).take(MOST_GROUPS);
        let (name, values) = (&study.label(id).name, aliases.unwrap_or_else(|| own.collect()));
        // A table has "Threads" for `num_threads`.
        for word in words_of(name).iter().filter(|word| word.len() > 3).chain([name]) {
            self.learn(word, Sense::Label(values.first().map_or(id, |(_, (label, _))| *label)));
        }
        for (text, choice) in &values {
            let meaning =
                if let (LabelId::MODE, Some(mode)) = choice { Sense::Mode(*mode) } else { Sense::Value(id, *text) };
            self.learn_text(study, *text, meaning);
            // `SF10` names the value 10 of `sf`.
            if study.raw(*text).parse::<u64>().is_ok() {
                let entry = Entry { meaning, tokens: Some(1), spelling: String::new() };
                self.entries.entry(squashed(name).0 + study.raw(*text)).or_default().push(entry);
            }
        }
        self.lexicon.learn(study, &values);
        if values.len() > 1 && values[0].1.0 == id {
            self.labels.push(id);
            if !id.has_meaning() && study.label(id).kind.may_be_unlike_work() && parts.len() <= MOST_KINDS {
                self.kinds.push(parts.iter().map(|(values, _)| (id, values[0])).collect());
            }
        }
    }

    fn learn_text(&mut self, study: &Study, text: Text, meaning: Sense) {
        [study.raw(text), study.shown(text)].into_iter().for_each(|name| self.learn(name, meaning));
        rounded_spellings(study.raw(text)).for_each(|name| self.learn(&name, meaning));
    }

    pub fn learn(&mut self, name: &str, meaning: Sense) {
        let (key, _) = squashed(name);
        let entries = self.entries.entry(key).or_default();
        if !entries.iter().rev().take(4).any(|entry| entry.meaning == meaning) {
            entries.push(Entry { meaning, tokens: None, spelling: name.to_owned() });
        }
    }

    pub fn read(&self, text: &str, range: Range<usize>) -> Phrase {
        let (tokens, mut phrase, mut place) = (tokens(text, range.clone()), Phrase::default(), 0);
        while place < tokens.len() {
            let (length, meanings) = self.longest(text, &tokens[place..], &range);
            let range = tokens[place].start..tokens[place + length - 1].end;
            phrase.unknown.extend(meanings.is_empty().then(|| range.clone()));
            phrase.mentions.extend(meanings.into_iter().map(|meaning| Mention { range: range.clone(), meaning }));
            place += length;
        }
        phrase
    }

    /// The meanings of the longest entry that these tokens start with, and how many of them it takes.
    fn longest(&self, text: &str, tokens: &[Range<usize>], within: &Range<usize>) -> (usize, Vec<Sense>) {
        let (mut key, mut best) = (String::new(), (1, Vec::new()));
        for (place, token) in tokens.iter().enumerate() {
            key += &text[token.clone()].to_lowercase();
            let next = self.entries.range::<str, _>((Bound::Included(&*key), Bound::Unbounded)).next();
            let Some((known, entries)) = next.filter(|(known, _)| known.starts_with(&key)) else { break };
            let fits = entries.iter().filter(|it| *known == key && it.tokens.is_none_or(|tokens| tokens == place + 1));
            let (modes, others): (Vec<&Entry>, Vec<_>) = fits.partition(|it| matches!(it.meaning, Sense::Mode(_)));
            let spelled = modes.iter().filter(|it| modes.len() == 1 || text[within.clone()].contains(&it.spelling));
            let mode = spelled.max_by_key(|it| it.spelling.len()).copied();
            let meanings = Vec::from_iter(mode.into_iter().chain(others).map(|entry| entry.meaning));
            best = if meanings.is_empty() { best } else { (place + 1, meanings) };
        }
        // In lower case, the sign of a sum is that of a deviation.
        if &text[tokens[0].clone()] == "Σ" {
            return (1, vec![Sense::Statistic(Statistic::Total)]);
        }
        let word = text[tokens[0].clone()].to_lowercase();
        let is_helping = |meaning: &Sense| !matches!(meaning, Sense::Value(..) | Sense::Measure(_) | Sense::Label(_));
        if best.0 > 1 || best.1.iter().any(is_helping) {
            return best;
        }
        if let Some((length, percentile)) = self.percentile(text, &word, tokens) {
            return (length, vec![Sense::Statistic(percentile)]);
        }
        best.1.extend(self.by_stem(&word));
        best
    }

    fn by_stem(&self, word: &str) -> &'static [Sense] {
        let mut stems = word.char_indices().rev().take(LONGEST_ENDING).map(|(end, _)| &word[..end]);
        stems.find_map(|stem| self.stems.get(stem)).copied().unwrap_or_default()
    }

    /// `p95`, `P99.9` or `95th percentile`.
    fn percentile(&self, text: &str, word: &str, tokens: &[Range<usize>]) -> Option<(usize, Statistic)> {
        let named = |digits: &str| match digits {
            "999" => "p99.9".parse().ok(),
            _ => format!("p{digits}").parse().ok(),
        };
        if let Some(percentile) = word.strip_prefix("tp").or_else(|| word.strip_prefix('p')).and_then(named) {
            return Some((1, Statistic::Percentile(percentile)));
        }
        let percentile = named(word.trim_end_matches(char::is_alphabetic))?;
        let is_spelled_out = |length: &usize| {
            let key: String = tokens[1..*length].iter().map(|it| text[it.clone()].to_lowercase()).collect();
            let mut meanings =
                self.entries.get(&key).into_iter().flatten().map(|entry| &entry.meaning).chain(self.by_stem(&key));
            meanings.any(|meaning| *meaning == Sense::Percentile)
        };
        Some(((2..=tokens.len().min(8)).find(is_spelled_out)?, Statistic::Percentile(percentile)))
    }
}

impl Phrase {
    pub fn within(&self, range: &Range<usize>) -> &[Mention] {
        let before = |place| self.mentions.partition_point(|mention| mention.range.start < place);
        &self.mentions[before(range.start)..before(range.end.max(range.start))]
    }

    pub fn qualifies_a_statistic(&self, text: &str) -> bool {
        let mut statistics = self.mentions.iter().filter(|it| matches!(it.meaning, Sense::Statistic(_)));
        statistics.any(|it| self.unknown.iter().any(|word| text.get(word.end..it.range.start) == Some(" ")))
    }

    pub fn has(&self, meaning: Sense) -> bool {
        self.mentions.iter().any(|mention| mention.meaning == meaning)
    }
}

impl Mention {
    pub fn mode(&self) -> Option<Text> {
        if let Sense::Mode(mode) = self.meaning { Some(mode) } else { None }
    }

    pub fn is_comparative(&self) -> bool {
        matches!(self.meaning, Sense::Comparative(_))
    }
}
