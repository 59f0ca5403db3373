//! Names command lines by their program and the least that tells them apart.
//!
//! Any word of a command may be a password. So a name holds only options, amounts, scripts and addresses, and the words
//! that the user keeps.

use indexmap::{IndexMap, IndexSet};

use super::harmless::{hints_at_secret, is_among, is_amount, is_name, is_setting};

/// Bounds the work of telling commands apart.
const MOST_TERMS: usize = 64;
const UNKNOWN_PROGRAM: &str = "command";
/// A script is the real program of a command such as `python old.py`.
const SCRIPT_ENDINGS: &str = "py js mjs cjs ts rb pl php lua sh jar wasm";

#[derive(Debug)]
pub struct Command {
    pub program: String,
    /// The parts that may be published.
    terms: IndexSet<String>,
}

impl Command {
    pub fn parse(line: &str, kept: &[String]) -> Self {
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
        let is_echoed = line.contains('|') && (line.contains("echo") || line.contains("printf"));
        let wanted = pieces(line).flat_map(|piece| piece.split('=')).filter(|piece| kept.iter().any(|it| it == piece));
        let terms = wanted.map(str::to_owned).chain(variables.iter().filter_map(|word| setting(word)));
        let terms = terms.chain(terms_of(arguments, is_echoed || hints_at_secret(&program)));
        Self { program, terms: terms.take(MOST_TERMS).collect() }
    }

    pub fn may_show(&self, part: &str) -> bool {
        self.program.contains(part) || self.terms.iter().any(|term| term.contains(part))
    }

    /// Whether the line says no more than its name could.
    pub fn is_harmless(&self, line: &str) -> bool {
        let shown = self.terms.iter().map(|term| term.len() + 1).sum::<usize>() + self.program.len();
        shown == line.len()
    }
}

/// The words of a command, and the settings of its URLs.
pub fn pieces(line: &str) -> impl Iterator<Item = &str> {
    line.split(|letter: char| letter.is_whitespace() || "\"'?&(),".contains(letter)).filter(|piece| !piece.is_empty())
}

/// A backslash before a letter is a part of a Windows path, and no escape.
fn with_literal_backslashes(line: &str) -> String {
    let mut parts = line.split('\\');
    let first = parts.next().unwrap_or_default().to_owned();
    parts.fold(first, |line, part| line + if part.starts_with(char::is_alphanumeric) { r"\\" } else { r"\" } + part)
}

fn setting(word: &str) -> Option<String> {
    let word = word.trim_start_matches(['(', '[']).trim_end_matches([')', ']', ',']);
    word.split_once('=').filter(|(name, value)| is_setting(name, value)).map(|_| word.to_owned())
}

fn script(word: &str) -> Option<String> {
    let is_path = word.split(['/', '\\']).all(|part| part.is_empty() || is_name(part));
    word.rsplit_once('.').filter(|(_, ending)| is_path && is_among(SCRIPT_ENDINGS, ending)).map(|_| word.to_owned())
}

fn takes_secret(option: &str) -> bool {
    hints_at_secret(option) || option == "-p"
}

/// `expects_secret` is set from the first word that hints at one, such as `login`.
fn terms_of(arguments: &[String], mut expects_secret: bool) -> Vec<String> {
    let announces_secret = |word: &String| hints_at_secret(word) && !word.contains(['=', '/', '.']);
    let (mut terms, mut words) = (Vec::new(), arguments.iter().peekable());
    while let Some(word) = words.next() {
        if !word.starts_with('-') {
            terms.extend(value_terms(word));
            terms.extend((is_amount(word) && !expects_secret).then(|| word.clone()));
            expects_secret |= announces_secret(word);
        } else if let Some((name, _)) = word.split_once('=') {
            terms.extend(setting(word).or_else(|| option(name)));
        } else {
            // Any option may take the next word as its value, and a secret one may take a word that starts with `-`.
            let takes = |next: &&String| !next.starts_with('-') || (takes_secret(word) && !next.starts_with("--"));
            let value = words.next_if(|next| word != "--" && takes(next));
            match value {
                Some(value) if is_setting(word, value) => terms.extend(option(word).map(|it| format!("{it} {value}"))),
                // In `python -u bench.py`, `-u` names no user.
                Some(value) if takes_secret(word) => terms.extend(option(word).into_iter().chain(script(value))),
                _ => terms.extend(option(word).into_iter().chain(value.into_iter().flat_map(|it| value_terms(it)))),
            }
            expects_secret |= !takes_secret(word) && value.is_some_and(announces_secret);
        }
    }
    terms
}

fn value_terms(word: &str) -> impl Iterator<Item = String> + use<> {
    address(word).into_iter().flatten().chain(setting(word)).chain(script(word))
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
fn address(word: &str) -> Option<Vec<String>> {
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
    let is_address = !scheme.is_empty() || matches!(host, "localhost" | "127.0.0.1");
    if !is_address || port.parse::<u16>().is_err() {
        return None;
    }
    // A path may hold a key, and keys have digits or capitals.
    let is_route = |part: &str| part.len() <= 3 || is_amount(part) || part.chars().all(char::is_lowercase);
    let path = if path.split(['/', '-', '_', '.']).all(is_route) { path } else { "" };
    Some(std::iter::once(format!("{scheme}{authority}{path}")).chain(query.split('&').filter_map(setting)).collect())
}

/// A name for each command. Two that differ only in what may be a secret get the same.
pub fn names(commands: &[Command]) -> Vec<String> {
    let mut by_program = IndexMap::<&str, Vec<usize>>::new();
    commands.iter().enumerate().for_each(|(place, it)| by_program.entry(&it.program).or_default().push(place));
    let mut chosen = vec![Vec::new(); commands.len()];
    let mut alike: Vec<Vec<usize>> = by_program.into_values().collect();
    while let Some(group) = alike.pop() {
        let mut uses = foldhash::HashMap::<&str, usize>::default();
        group.iter().flat_map(|place| &commands[*place].terms).for_each(|term| *uses.entry(term).or_default() += 1);
        let mut split = IndexMap::<&str, Vec<usize>>::new();
        for place in &group {
            let terms = &commands[*place].terms;
            if let Some(position) = terms.iter().position(|term| uses[&**term] < group.len()) {
                chosen[*place].push(position);
                split.entry(&terms[position]).or_default().push(*place);
            }
        }
        alike.extend(split.into_values().filter(|group| group.len() > 1));
    }
    let name = |(command, mut chosen): (&Command, Vec<usize>)| {
        chosen.sort_unstable();
        chosen.into_iter().fold(command.program.clone(), |name, position| name + " " + &command.terms[position])
    };
    commands.iter().zip(chosen).map(name).collect()
}

#[cfg(test)]
mod tests {
    use super::{Command, names};

    fn named(lines: &[&str]) -> Vec<String> {
        names(&Vec::from_iter(lines.iter().map(|line| Command::parse(line, &["bubble".to_owned()]))))
    }

    #[test]
    fn a_name_is_the_program_and_the_least_that_differs() {
        let cases: &[&[(&str, &str)]] = &[
            &[("grep -r needle src", "grep"), ("rg needle src", "rg")],
            &[("gzip -1 -k big.txt", "gzip -1"), ("gzip -9 -k big.txt", "gzip -9")],
            &[("make -j 4 all", "make -j 4"), ("make -j 16 all", "make -j 16"), ("make all", "make")],
            &[("sleep 0.1", "sleep 0.1"), ("sleep 0.25", "sleep 0.25")],
            &[("./sort bubble 100", "./sort bubble"), ("./sort heap 100", "./sort")],
            &[("./sort tree 10", "./sort 10"), ("./sort trie 20", "./sort 20")],
            &[("client damson", "client"), ("client --anonymous", "client --anonymous")],
            &[("python -u old.py", "python old.py"), ("python -u new.py", "python new.py")],
            &[("db --cache on x", "db --cache on"), ("db --cache=off x", "db --cache=off")],
            &[("THREADS=1 ./run", "./run THREADS=1"), ("THREADS=8 ./run", "./run THREADS=8")],
            &[("curl -s localhost/a?limit=10&k=x", "curl limit=10"), ("curl -s localhost/a?limit=50", "curl limit=50")],
            &[("curl -s localhost:8080/", "curl localhost:8080/"), ("curl -s localhost:8081/", "curl localhost:8081/")],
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
            "tool _",
            "tool -m _",
            "tool --engine=_",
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
            for secrets in [
                ["damson", "quince"],
                ["hunter2", "Tr0ub4dor"],
                ["48213", "77316"],
                ["123abc", "open/sesame"],
                ["dam.son", "status"],
            ] {
                let lines = secrets.map(|secret| shape.replace('_', secret));
                let names = named(&[&lines[0], &lines[1]]).join(", ");
                assert!(!secrets.iter().any(|secret| names.contains(secret)), "{shape}: {names}");
            }
        }
    }
}
