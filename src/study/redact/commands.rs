//! Names command lines by their program and the least that tells them apart.
//!
//! No pattern can find every password in a command, so a name is built only from words that are known to be harmless.

use indexmap::{IndexMap, IndexSet};

use super::harmless::{hints_at_secret, is_amount, is_name, is_place, is_setting, is_usual, is_word};
use super::hosts;

/// Bounds the work of telling commands apart.
const MOST_TERMS: usize = 64;
const UNKNOWN_PROGRAM: &str = "command";

/// A part of a command that may be published.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
struct Term {
    text: String,
    /// Nothing says what a bare word is for, so it is the last resort.
    is_bare: bool,
}

#[derive(Debug)]
pub struct Command {
    pub program: String,
    terms: IndexSet<Term>,
}

impl Command {
    pub fn parse(line: &str) -> Self {
        if !line.contains(|letter: char| letter.is_whitespace() || "=;|&<>".contains(letter)) {
            return Self { program: line.to_owned(), terms: IndexSet::new() };
        }
        // Where a quote is never closed, nothing after it is known to be a word of its own.
        let before_quotes = || line.split(['"', '\'']).find(|part| !part.is_empty()).and_then(shlex::split);
        let words = shlex::split(&with_literal_backslashes(line)).or_else(before_quotes).unwrap_or_default();
        let (variables, rest) = words.split_at(words.iter().take_while(|word| word.contains('=')).count());
        // What follows `PW=$(echo` is still a part of the value.
        let is_substituted = variables.iter().any(|word| word.contains(['(', '`']));
        let Some((program, arguments)) = rest.split_first().filter(|_| !is_substituted) else {
            let terms = variables.iter().take(1).filter_map(|word| setting(word)).collect();
            return Self { program: UNKNOWN_PROGRAM.to_owned(), terms };
        };
        let program = program.split([';', '|', '&', '<', '>']).next().unwrap_or_default().to_owned();
        // What is written into a pipe may answer a prompt for a password.
        let is_piped = line.contains('|');
        let is_echoed = is_piped && (line.contains("echo") || line.contains("printf"));
        let terms = terms(arguments, variant(arguments).filter(|_| !is_piped), is_echoed || hints_at_secret(&program));
        let terms = variables.iter().filter_map(|word| setting(word)).chain(terms).take(MOST_TERMS).collect();
        Self { program, terms }
    }

    pub fn may_show(&self, part: &str) -> bool {
        self.program.contains(part) || self.terms.iter().any(|term| term.text.contains(part))
    }

    /// Whether the line says no more than its name could.
    pub fn is_harmless(&self, line: &str) -> bool {
        let shown = self.terms.iter().map(|term| term.text.len() + 1).sum::<usize>() + self.program.len();
        shown == line.len()
    }
}

/// A backslash before a letter is a part of a Windows path, and no escape.
fn with_literal_backslashes(line: &str) -> String {
    let mut parts = line.split('\\');
    let first = parts.next().unwrap_or_default().to_owned();
    parts.fold(first, |line, part| line + if part.starts_with(char::is_alphanumeric) { r"\\" } else { r"\" } + part)
}

fn term(text: impl Into<String>) -> Term {
    Term { text: text.into(), is_bare: false }
}

fn setting(word: &str) -> Option<Term> {
    let word = word.trim_start_matches(['(', '[']).trim_end_matches([')', ']', ',']);
    word.split_once('=').filter(|(name, value)| is_setting(name, value)).map(|_| term(word))
}

fn takes_secret(option: &str) -> bool {
    hints_at_secret(option) || option == "-p"
}

/// The one argument that may be any ordinary word, as in `./sort bubble`: the first that is not understood. A password
/// mostly comes later, after a user, a host or a word such as `unlock`.
fn variant(arguments: &[String]) -> Option<&String> {
    let is_understood = |before: &str, word: &str| {
        let is_flag = word.starts_with('-') && !takes_secret(word) && option(word).is_some_and(|name| name == word);
        let is_value = is_amount(word) || is_place(word) || (before.starts_with('-') && is_setting(before, word));
        (is_flag || is_value || is_usual(word) || setting(word).is_some()) && hosts::find(word).is_empty()
    };
    let before = std::iter::once("").chain(arguments.iter().map(String::as_str));
    before.zip(arguments).find(|(before, word)| !is_understood(before, word)).map(|(_, word)| word)
}

/// `expects_secret` is set from the first word that hints at one, such as `login`.
fn terms(arguments: &[String], variant: Option<&String>, mut expects_secret: bool) -> Vec<Term> {
    let announces_secret = |word: &String| hints_at_secret(word) && !word.contains(['=', '/', '.']);
    let (mut terms, mut words) = (Vec::new(), arguments.iter().peekable());
    while let Some(word) = words.next() {
        if !word.starts_with('-') {
            terms.extend(address(word).into_iter().flatten().chain(setting(word)));
            let is_bare = !is_amount(word) && !is_place(word);
            if !expects_secret && (!is_bare || is_usual(word) || (variant == Some(word) && is_word(word))) {
                terms.push(Term { text: word.clone(), is_bare });
            }
            expects_secret |= announces_secret(word);
        } else if let Some((name, _)) = word.split_once('=') {
            terms.extend(setting(word).or_else(|| option(name).map(term)));
        } else {
            // Any option may take the next word as its value, and a secret one may take a word that starts with `-`.
            let takes = |next: &&String| !next.starts_with('-') || (takes_secret(word) && !next.starts_with("--"));
            let value = words.next_if(|next| word != "--" && takes(next));
            terms.extend(option_terms(word, value.map(String::as_str)));
            expects_secret |= !takes_secret(word) && value.is_some_and(announces_secret);
        }
    }
    terms
}

fn option_terms(word: &str, value: Option<&str>) -> Vec<Term> {
    let name = option(word);
    let Some(value) = value else { return Vec::from_iter(name.map(term)) };
    if let Some(name) = name.as_ref().filter(|_| is_setting(word, value) && !is_place(value)) {
        return vec![term(format!("{name} {value}"))];
    }
    let mut terms = Vec::from_iter(name.map(term));
    // In `python -u bench.py`, `-u` names no user.
    if is_place(value) && (!takes_secret(word) || value.ends_with(".py")) {
        terms.push(term(value));
    }
    if !takes_secret(word) {
        terms.extend(address(value).into_iter().flatten().chain(setting(value)));
    }
    terms
}

/// A short option may have its value attached, as in `-pSECRET`.
fn option(word: &str) -> Option<String> {
    if word.starts_with("--") {
        return is_name(word).then(|| word.to_owned());
    }
    let (name, attached) = word.split_at_checked(2)?;
    let is_cluster = attached.len() <= 2 && attached.bytes().all(|letter| letter.is_ascii_alphanumeric());
    Some(if is_cluster || is_setting(name, attached) { word.to_owned() } else { format!("{name}…") })
}

/// The parts of a URL: where it leads, without its user, and each harmless setting of its query.
fn address(word: &str) -> Option<Vec<Term>> {
    let (scheme, rest) = word.split_at(word.find("://").map_or(0, |end| end + 3));
    let (place, query) = rest.split_once('?').unwrap_or((rest, ""));
    if query.contains('@')
        || word.contains(char::is_whitespace)
        || !scheme.bytes().all(|it| it.is_ascii() && it != b'=')
    {
        return None;
    }
    let place = place.rsplit('@').next()?;
    let (authority, path) = place.split_at(place.find('/').unwrap_or(place.len()));
    let (host, port) = authority.split_once(':').unwrap_or((authority, "0"));
    let is_address = !scheme.is_empty() || matches!(host, "localhost" | "127.0.0.1") || is_place(place);
    if !is_address || port.parse::<u16>().is_err() {
        return None;
    }
    let place = format!("{scheme}{authority}{}", if is_place(path) { path } else { "" });
    Some(std::iter::once(term(place)).chain(query.split('&').filter_map(setting)).collect())
}

/// A name for each command. Two that differ only in what may be a secret get the same.
pub fn names(commands: &[Command]) -> Vec<String> {
    let mut by_program = IndexMap::<&str, Vec<usize>>::new();
    commands.iter().enumerate().for_each(|(place, it)| by_program.entry(&it.program).or_default().push(place));
    let mut chosen = vec![Vec::new(); commands.len()];
    let mut alike: Vec<Vec<usize>> = by_program.into_values().collect();
    while let Some(group) = alike.pop() {
        let mut uses = foldhash::HashMap::<&Term, usize>::default();
        group.iter().flat_map(|place| &commands[*place].terms).for_each(|term| *uses.entry(term).or_default() += 1);
        let telling =
            |place: &usize| commands[*place].terms.iter().enumerate().filter(|(_, it)| uses[it] < group.len());
        // A variant is one word among several. A lone one may be a password that only some of the commands need.
        let words = group.iter().filter_map(|place| telling(place).map(|(_, term)| term).find(|term| term.is_bare));
        let has_variants = foldhash::HashSet::from_iter(words).len() > 1;
        let mut split = IndexMap::<&Term, Vec<usize>>::new();
        for place in &group {
            let safe = telling(place).filter(|(_, term)| !term.is_bare || has_variants || is_usual(&term.text));
            if let Some((position, term)) = safe.min_by_key(|(_, term)| term.is_bare) {
                chosen[*place].push(position);
                split.entry(term).or_default().push(*place);
            }
        }
        alike.extend(split.into_values().filter(|group| group.len() > 1));
    }
    let name = |(command, mut chosen): (&Command, Vec<usize>)| {
        chosen.sort_unstable();
        chosen.into_iter().fold(command.program.clone(), |name, position| name + " " + &command.terms[position].text)
    };
    commands.iter().zip(chosen).map(name).collect()
}

#[cfg(test)]
mod tests {
    use super::{Command, names};

    fn named(lines: &[&str]) -> Vec<String> {
        names(&Vec::from_iter(lines.iter().map(|line| Command::parse(line))))
    }

    #[test]
    fn a_name_is_the_program_and_the_least_that_differs() {
        let cases: &[&[(&str, &str)]] = &[
            &[("grep -r needle src", "grep"), ("rg needle src", "rg")],
            &[("gzip -1 -k big.txt", "gzip -1"), ("gzip -9 -k big.txt", "gzip -9")],
            &[("make -j 4 all", "make -j 4"), ("make -j 16 all", "make -j 16"), ("make all", "make")],
            &[("sleep 0.1", "sleep 0.1"), ("sleep 0.25", "sleep 0.25")],
            &[("git status", "git status"), ("git diff", "git diff")],
            &[("./sort bubble 100", "./sort bubble"), ("./sort heap 100", "./sort heap")],
            &[("npm run eslint", "npm eslint"), ("npm run build", "npm build")],
            &[("python -m json", "python -m json"), ("python -m pickle", "python -m pickle")],
            &[("python bench.py -n 10 tree", "python tree"), ("python bench.py -n 10 trie", "python trie")],
            &[("client damson", "client"), ("client --anonymous", "client --anonymous")],
            &[("db damson get", "db get"), ("db damson set", "db set"), ("db --help", "db --help")],
            &[("python -u old.py", "python old.py"), ("python -u new.py", "python new.py")],
            &[("sort --algo quick x", "sort --algo quick"), ("sort --algo=merge x", "sort --algo=merge")],
            &[("THREADS=1 ./run", "./run THREADS=1"), ("THREADS=8 ./run", "./run THREADS=8")],
            &[("curl -s localhost/a?limit=10&k=x", "curl limit=10"), ("curl -s localhost/a?limit=50", "curl limit=50")],
            &[("curl -s localhost:8080/", "curl localhost:8080/"), ("curl -s localhost:8081/", "curl localhost:8081/")],
            &[("redis-cli -a plum get", "redis-cli get"), ("redis-cli -a pear set", "redis-cli set")],
            &[(r".\a.exe 1", r".\a.exe 1"), (r".\a.exe 2", r".\a.exe 2")],
        ];
        for case in cases {
            let (lines, expected): (Vec<&str>, Vec<&str>) = case.iter().copied().unzip();
            assert_eq!(named(&lines), expected);
        }
    }

    #[test]
    fn a_secret_is_not_published_though_nothing_else_differs() {
        let shapes = [
            "redis-cli -a _ ping",
            "DB=_ ./bench",
            "DB='x _' ./bench",
            "DB=$(echo _) ./bench",
            "DB='x _ ./bench",
            "mysql -p_",
            "sshpass -p _ ssh box",
            "tool -W _",
            "tool --unlock _",
            "tool --unlock=_",
            "curl -ubob:_ localhost",
            "curl https://bob:_@localhost/a",
            "curl localhost/a?k=_",
            "curl -H 'X-Thing: _' localhost",
            "sqlplus bob/_@db",
            "redis-cli auth bob _",
            "redis-cli --raw auth _",
            "mysql -p _",
            "tool bob _",
            "tool -v bob _",
            "tool --user bob _",
            "tool --user=bob _",
            "tool -ubobby _",
            "tool db.example.org _",
            "tool 10.0.0.5 _",
            "vault unlock _",
            "tool <<< _",
            "yes _ | tool",
            "echo _ | sudo -S make",
            "sh -c 'tool _'",
        ];
        for shape in shapes {
            for secrets in [["damson", "quince"], ["hunter2", "Tr0ub4dor"], ["48213", "77316"]] {
                let lines = secrets.map(|secret| shape.replace('_', secret));
                let names = named(&[&lines[0], &lines[1]]).join(", ");
                assert!(!secrets.iter().any(|secret| names.contains(secret)), "{shape}: {names}");
            }
        }
    }
}
