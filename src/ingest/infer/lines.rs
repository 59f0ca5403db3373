//! Suggests the patterns that read a log: lines that repeat one template with a time in it are a table.

use std::cmp::Reverse;
use std::sync::LazyLock;

use indexmap::{IndexMap, IndexSet};
use regex::Regex;

use crate::ingest::names::{Hint, Name, TimeName, TimeRank, unit_named};
use crate::ingest::recipe::{Doubt, Likelihood, Pattern, log_lines, with_unit};
use crate::study::{TimeUnit, UNQUOTED, excerpt};

/// A moment, a number with any unit of time, some words, or a single mark.
static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    let moment = r"\d{4}[-/]\d\d[-/]\d\d(?:[T ][\d:.,]+Z?)?";
    // `bc` writes a half as `.5`. Dots after a dot or a bracket only lead up to a value.
    let number = r"(?:\.\d+|\d{1,3}(?:,\d{3})+\.\d+|\d+(?:[m:]\d+)*(?:,\d+|(?:\.\d+)*)(?:[eE][-+]?\d+)?)";
    let unit = r"(?: ?(?:[mnuµμ]?s(?:ecs?)?|[a-z]*seconds?)\b)?";
    Regex::new(&format!(r"{moment}|[.)\]]\.+|{number}{unit}|\pL[\w.+\-/]*(?: \pL[\w.+\-/]*)*|\s+|."))
        .expect("the pattern is fixed")
});

/// Whether a value lacks a unit, its rank as a time, and its place in its line.
type TimeInLine = (bool, TimeRank, usize);

struct Line<'t> {
    text: &'t str,
    tokens: Vec<&'t str>,
    file: usize,
    /// The cells of the last line above it that has no numbers, and so may be a header.
    header: Vec<&'t str>,
}

fn is_number(token: &str) -> bool {
    matches!(token.as_bytes(), [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..])
}

fn is_words(token: &str) -> bool {
    token.starts_with(char::is_alphabetic)
}

fn unit_in(label: &str) -> Option<TimeUnit> {
    TimeName::of(label)?.unit
}

impl<'t> Line<'t> {
    /// What lines of one template have in common.
    fn shape(&self) -> Vec<&'t str> {
        let kind = |it: &'t str| {
            if is_number(it) {
                "0"
            } else if is_words(it) {
                "a"
            } else {
                it.trim()
            }
        };
        self.tokens.iter().map(|it| kind(it)).filter(|it| !it.is_empty()).collect()
    }

    /// The words that say what a value is: its header, those that touch it as in `0.5user`, or those before it.
    fn label(&self, place: usize) -> &'t str {
        let values = |tokens: &[&str]| tokens.iter().filter(|it| is_words(it) || is_number(it)).count();
        if self.header.len() > 1 && self.header.len() == values(&self.tokens) && !self.text.contains([':', '=']) {
            return self.header.get(values(&self.tokens[..place])).unwrap_or(&"");
        }
        let touching = self.tokens.get(place + 1).filter(|it| is_words(it));
        touching.copied().unwrap_or_else(|| self.words_before(place))
    }

    /// The last words before a place, if no number comes after them. A note in brackets stays with its words.
    fn words_before(&self, place: usize) -> &'t str {
        let (tokens, start_of) = (&self.tokens[..place], |place: usize| self.tokens[..place].concat().len());
        let last = |end: usize| tokens[..end].iter().rposition(|it| is_words(it) || is_number(it));
        let Some(own) = last(place).filter(|own| is_words(tokens[*own])) else { return "" };
        let annotated = || {
            let opening =
                tokens[..own].iter().rposition(|it| *it == "(").filter(|_| tokens.get(own + 1) == Some(&")"))?;
            last(opening)
                .filter(|first| is_words(tokens[*first]) && tokens[first + 1..opening].concat().trim().is_empty())
        };
        annotated().map_or(tokens[own], |first| &self.text[start_of(first)..start_of(own + 2)])
    }

    /// The values that may be its time.
    fn times(&self) -> impl Iterator<Item = TimeInLine> {
        self.tokens.iter().enumerate().filter(|(_, token)| is_number(token)).filter_map(|(place, token)| {
            // In `oak:0-3:31.6` colons part the cells, so `3:31.6` is no three minutes.
            let is_cut = token.contains(':') && place > 0 && [":", "-"].contains(&self.tokens[place - 1]);
            let label = self.label(place);
            let has_unit = with_unit(&token.replace(',', ".")).is_some() && (!is_cut || TimeName::of(label).is_some());
            let name = Name::whole(label);
            let rank = TimeName::of(label).map(|it| it.rank).or(has_unit.then_some(TimeRank::Other))?;
            let rank = if name.has(Hint::Part) { TimeRank::Part } else { rank };
            let rank = if name.has(Hint::Summary) { TimeRank::Summary } else { rank };
            let lacks_unit = !has_unit && unit_in(label).is_none();
            (!name.has(Hint::Limit)).then_some((lacks_unit, rank, place))
        })
    }

    fn time(&self) -> Option<TimeInLine> {
        let single = self.times().filter(|(_, rank, _)| *rank != TimeRank::Summary);
        single.min_by_key(|(bare, rank, at)| (*bare, *rank, Reverse(*at)))
    }

    /// Whether another named time could be the one, so that the choice must be left to the table.
    fn has_rival(&self, time: usize, lacks_unit: bool) -> bool {
        let mut rivals = self.times().filter(|(bare, rank, _)| (!bare || lacks_unit) && *rank != TimeRank::Part);
        !self.label(time).is_empty() && rivals.any(|(.., at)| self.label(at) != self.label(time))
    }
}

/// The pattern of these lines, which have one shape. It lists the words that vary if it would match `others` too.
fn pattern_of(lines: &[&Line], others: &[&Line], time: Option<usize>, names: &mut IndexSet<String>) -> String {
    let (first, mut plain, mut listed, mut solid) = (lines[0], String::new(), String::new(), 0);
    let mut hole = |name: &str| {
        let name = Name::whole(name).words.join("_");
        let free = (1..).map(|count| if count == 1 { name.clone() } else { format!("{name}_{count}") });
        free.into_iter().find(|it| names.insert(it.clone())).unwrap_or_default()
    };
    for (place, token) in first.tokens.iter().enumerate() {
        let at = |line: &&Line<'_>| {
            line.tokens.iter().filter(|it| !it.trim().is_empty()).nth(solid).map(|it| it.to_string())
        };
        let values = Vec::from_iter(IndexSet::<String>::from_iter(lines.iter().filter_map(at)));
        let is_key = |word: &&str| !word.is_empty() && lines.iter().all(|line| line.text.contains(&format!("{word}=")));
        let label = Some(first.label(place))
            .filter(|it| !it.is_empty() && lines.iter().all(|line| line.text.contains(it) || line.header.contains(it)));
        // In `backend=oak status=200`, the words before the number begin with another value.
        let label = label.or_else(|| first.label(place).rsplit(' ').next().filter(is_key));
        let label = label.and_then(|it| if unit_in(it).is_some() { Some(it) } else { it.rsplit(' ').next() });
        let piece = match () {
            () if is_number(token) && token.contains(['-', '/']) && token.contains(':') => "*".to_owned(),
            () if time == Some(place) => match token.split_once(' ') {
                Some((_, unit)) if values.iter().all(|it| it.ends_with(&format!(" {unit}"))) => {
                    format!("{{elapsed_{unit}}} {unit}")
                }
                Some(_) if values.iter().all(|it| it.contains(' ')) => "{elapsed} {unit}".to_owned(),
                _ => unit_in(first.label(place)).map_or("{elapsed}".to_owned(), |unit| format!("{{elapsed_{unit}}}")),
            },
            () if is_number(token) => {
                format!("{{{}}}", hole(label.unwrap_or("number")))
            }
            () if is_words(token) && values.len() > 1 => {
                let is_kept = |word: &&str| values.iter().all(|it| it.split(' ').any(|own| own == *word));
                let before = String::from_iter(token.split(' ').take_while(is_kept).map(|it| format!("{it} ")));
                let after = token.rsplit(' ').take_while(is_kept).fold(String::new(), |all, it| format!(" {it}{all}"));
                let bare = values.iter().map(|it| it.trim_start_matches(&before).trim_end_matches(&after));
                let name = hole(label.unwrap_or("name"));
                listed += &format!("{before}{{{name}={}}}{after}", Vec::from_iter(bare).join("|"));
                plain += &format!("{before}{{{name}}}{after}");
                String::new()
            }
            () if token.trim().is_empty() => " ".to_owned(),
            () => token.replace(['{', '}'], "*"),
        };
        solid += usize::from(!token.trim().is_empty());
        (plain, listed) = (plain + &piece, listed + &piece);
    }
    let is_loose =
        Pattern::parse(&plain, false).is_ok_and(|it| others.iter().any(|line| it.values(line.text).is_some()));
    if is_loose { listed } else { plain }
}

fn lines_of(texts: &[String]) -> Vec<Line<'_>> {
    let (mut all, mut header) = (Vec::new(), Vec::new());
    let lines = texts.iter().enumerate().flat_map(|(file, text)| log_lines(text).map(move |(_, line)| (file, line)));
    for (file, text) in lines.filter(|(_, line)| (1..400).contains(&line.len())) {
        let tokens = Vec::from_iter(TOKEN.find_iter(text).map(|it| it.as_str()));
        let cells = text.split([',', ';', '|', '\t']).flat_map(|it| it.split("  ")).map(str::trim);
        let cells = Vec::from_iter(cells.filter(|it| !it.is_empty()));
        // A name may hold a digit, as `t0` does.
        let are_names = cells.len() > 1 && !tokens.iter().any(|it| is_number(it));
        all.push(Line { text, tokens, file, header: header.clone() });
        if text.contains(char::is_alphabetic) && (are_names || !text.contains(char::is_numeric)) {
            header = cells;
        }
    }
    all
}

/// The places of each heading's lines. One stands above the first of a file's `records`, and comes again with other values.
fn headings(all: &[Line], records: &[usize]) -> Vec<Vec<usize>> {
    let next_record = |place: &usize| records.partition_point(|it| it < place);
    let opens_file = |place: usize| {
        let is_of_file = |record: Option<usize>| {
            record.and_then(|it| records.get(it)).is_some_and(|it| all[*it].file == all[place].file)
        };
        is_of_file(Some(next_record(&place))) && !is_of_file(next_record(&place).checked_sub(1))
    };
    let mut headings = IndexMap::<_, Vec<usize>>::new();
    for (place, line) in
        all.iter().enumerate().filter(|(place, line)| records.binary_search(place).is_err() && line.time().is_none())
    {
        // The last words of its key, since a value may stand before them.
        let words = Name::whole(line.text.split_once([':', '=']).map_or("", |(key, _)| key)).words;
        let key = (line.shape(), Vec::from_iter(words.into_iter().rev().filter(|it| !is_number(it)).take(3)));
        if opens_file(place) || headings.contains_key(&key) {
            headings.entry(key).or_default().push(place);
        }
    }
    let is_measured = |place: &usize| all[*place].tokens.iter().any(|it| is_number(it) && it.contains(['.', ',', ':']));
    // Its lines part the records, where those of a compiler or of prose stand together.
    headings.retain(|_, places| {
        places.iter().any(|it| all[*it].text != all[places[0]].text)
            && !places.iter().any(is_measured)
            && places.chunk_by(|a, b| next_record(a) == next_record(b)).count() >= (places.len() / 4).max(2)
    });
    headings.into_values().collect()
}

/// The places of the lines of one template, each with its time.
type Family = Vec<(usize, TimeInLine)>;

/// The place of the time in these lines, unless another could be it.
fn sole_time(family: &Family, all: &[Line]) -> Option<usize> {
    let (first, (lacks_unit, _, time)) = family[0];
    Some(time).filter(|time| !all[first].has_rival(*time, lacks_unit))
}

/// What the time of these lines is of, as `sorting` is in `Sorting time (ms)`. `None` unless all say the same.
fn subject(family: &Family, all: &[Line]) -> Option<Vec<String>> {
    let label = all[family[0].0].label(sole_time(family, all)?);
    let words = Name::whole(label).words.into_iter().filter(|it| !Hint::Duration.fits(it) && unit_named(it).is_none());
    family.iter().all(|(line, _)| all[*line].text.contains(label)).then(|| words.collect())
}

/// Each mode's program may word its lines in its own way. So files without a line of `main` add a template that
/// times the same thing.
fn with_kin<'f>(main: &'f Family, timed: &'f IndexMap<Vec<&str>, Family>, all: &[Line]) -> Vec<&'f Family> {
    const MOST_TEMPLATES: usize = 8;
    let files_of = |family: &Family| foldhash::HashSet::from_iter(family.iter().map(|(line, _)| all[*line].file));
    let (mut kin, mut files, ours) = (vec![main], files_of(main), subject(main, all));
    let is_within = |some: &[String], all: &[String]| some.iter().all(|word| all.contains(word));
    let is_alike = |(ours, theirs): (&Vec<String>, Vec<String>)| {
        ours.is_empty() == theirs.is_empty() && (is_within(ours, &theirs) || is_within(&theirs, ours))
    };
    let mut others = Vec::from_iter(timed.values().filter(|other| other.len() > 1));
    others.sort_by_key(|other| Reverse(other.len()));
    for other in others.into_iter().filter(|other| ours.as_ref().zip(subject(other, all)).is_some_and(is_alike)) {
        if kin.len() < MOST_TEMPLATES && files.is_disjoint(&files_of(other)) {
            files.extend(files_of(other));
            kin.push(other);
        }
    }
    kin
}

/// Lines whose times are named with unlike units are of two templates.
fn timed_lines<'t>(all: &[Line<'t>]) -> IndexMap<Vec<&'t str>, Family> {
    let mut timed = IndexMap::<_, Vec<_>>::new();
    for (place, line) in all.iter().enumerate() {
        let Some(time @ (.., at)) = line.time() else { continue };
        let template = line.shape().into_iter().chain(unit_in(line.label(at)).map(TimeUnit::as_str));
        timed.entry(template.collect()).or_default().push((place, time));
    }
    timed
}

pub fn repeats_a_timed_line(text: String) -> bool {
    timed_lines(&lines_of(&[text])).values().any(|family| family.len() > 1)
}

/// For the texts of all the files that are no tables. `None` if no lines repeat with a time.
pub fn log_advice(texts: &[String]) -> Option<Doubt> {
    const MOST_HEADINGS: usize = 3;
    let all = lines_of(texts);
    let mut timed = timed_lines(&all);
    for family in timed.values_mut() {
        // `real` is the time where `user` and `sys` are its parts, and a total beside whole times only sums them up.
        let has_parts = family.iter().any(|(_, time)| time.1 == TimeRank::Part);
        let is_whole = |(place, time): &(usize, TimeInLine)| Name::whole(all[*place].label(time.2)).has(Hint::Whole);
        if family.iter().any(is_whole) && !family.iter().all(is_whole) {
            family.retain(|it| is_whole(it) == has_parts);
        }
    }
    let repeated = timed.values().filter(|family| family.len() > 1);
    // A line that never changes is a notice, as in "this may take 30 seconds".
    let is_fixed = |family: &Family| family.iter().all(|(line, _)| all[*line].text == all[family[0].0].text);
    // Records outnumber the lines that sum them up.
    let family = repeated
        .min_by_key(|it| (is_fixed(it), it[0].1.1 == TimeRank::Part, Reverse(it.len()), it[0].1.0, it[0].1.1))?;
    let (first, _) = family[0];
    let such_as = |line: &Line| {
        Some(excerpt(line.text)).filter(|it| it != UNQUOTED).map_or(String::new(), |it| format!(", such as `{it}`"))
    };
    let why = format!("it is a log, whose lines with a time can be read{}", such_as(&all[first]));
    let (mut doubt, mut names) = (Doubt::new(Likelihood::Perhaps, why), IndexSet::from(["elapsed".to_owned()]));
    let pattern = |places: &[usize], time, names: &mut IndexSet<String>| {
        let (own, others): (Vec<_>, Vec<_>) = (0..all.len()).partition(|it| places.binary_search(it).is_ok());
        let [own, others] = [own, others].map(|places| Vec::from_iter(places.into_iter().map(|it| &all[it])));
        pattern_of(&own, &others, time, names)
    };
    let families = with_kin(family, &timed, &all);
    let mut records = Vec::from_iter(families.iter().copied().flatten().map(|it| it.0));
    records.sort_unstable();
    for places in headings(&all, &records).iter().take(MOST_HEADINGS) {
        doubt = doubt.add("--lines", pattern(places, None, &mut names));
    }
    for family in families.iter().rev() {
        let places = Vec::from_iter(family.iter().map(|it| it.0));
        doubt = doubt.add("--lines", pattern(&places, sole_time(family, &all), &mut names.clone()));
    }
    if let Some(other) = timed.values().find(|it| it.len() > 1 && records.binary_search(&it[0].0).is_err()) {
        doubt.why +=
            &format!(". Other lines hold times too{}. For those, change the last pattern", such_as(&all[other[0].0]));
    }
    let lacks_unit = families.iter().any(|family| matches!(family[0], (_, (true, ..))));
    Some(if lacks_unit { doubt.add("--unit", "UNIT") } else { doubt })
}
