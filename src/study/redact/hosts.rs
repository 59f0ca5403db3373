//! Finds the remote hosts in a string.

use std::net::IpAddr;
use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::harmless::is_among;

/// Endings that make even a name with one dot a host.
const HOST_ENDINGS: &str = "com net org edu gov mil internal local localdomain lan corp intranet svc";
/// Products, files and modules end in these too, as `socket.io` and `logger.info` do.
const SHARED_ENDINGS: &str = "io dev app ai cloud co int biz info xyz tech site online goog aws azure private \
     example test invalid eu uk de fr nl se ch it es us ca au nz jp kr cn tw hk sg in br ru me sh pl no be at dk fi \
     cz pt ie za mx";
/// `main.rs:42` is a line of a file.
const FILE_ENDINGS: &str = "py rs js mjs ts go java kt rb cs cpp json jsonl csv";

/// Keys are named like these too, as in `tokens.local`.
const WORD_ENDINGS: &str = "net local internal";
/// Stands for a host that has no number.
pub const UNNUMBERED: &str = "remote-host";

/// What joins a host to the rest of a longer name.
const JOINERS: [char; 2] = ['-', '_'];

/// In a URL; after words that introduce one; an IPv6 address; or any name with a dot or a port.
static CANDIDATE: LazyLock<Regex> = LazyLock::new(|| {
    // Latin, Greek and Cyrillic letters. Scripts that put no space around a host would be swallowed with it.
    let letter = r"(?:[a-z0-9]|(?u-i:[\u{c0}-\u{52f}]))";
    let label = format!("{letter}(?:(?:{letter}|[_-])*{letter})?");
    let lead = r#"\bhost(?:name)?["']?\s*[=:]\s*["']?|\bhost name ["']|(?:ENOTFOUND|EAI_AGAIN|resolve host:?|tcp: lookup|[\w.]*UnknownHostException:)\s+"#;
    let patterns = [
        r#":\\?/\\?/(?<named>\[[0-9a-f:.]+\]|(?u:[^\x00-\x20/:?#@\[\]"'<>(),;|\\`]*[^\x00-\x20/:?#@\[\]"'<>(),;|\\`.]))"#
            .to_owned(),
        format!(r"\[user\]@(?<mailed>{label}(?:\.{label})+)"),
        format!(r"(?:{lead})(?<introduced>[\w-]+(?:\.[\w-]+)*)"),
        r"\b(?:host|to|tcp|E[A-Z]{7,11})\s+(?<reached>[a-z][a-z0-9-]*)(?::| port )\d{2,5}\b".to_owned(),
        r"\b(?<address>[0-9a-f]{1,4}(?::[0-9a-f]{0,4}){2,7})\b".to_owned(),
        r"\b(?<numbered>ip(?:-\d{1,3}){4}(?:\.[a-z0-9-]+)*)".to_owned(),
        format!(r"(?<dotted>{label}(?:\.{label})+)"),
    ];
    Regex::new(&format!("(?i-u){}", patterns.join("|"))).expect("the pattern is fixed")
});

pub struct Sighting {
    pub place: Range<usize>,
    /// If not, it is a host only where the study has it as one elsewhere.
    pub is_sure: bool,
}

/// Whether a host is the machine that the records were made on.
pub fn is_this_machine(host: &str) -> bool {
    let host = host.trim_matches(['[', ']']).to_ascii_lowercase();
    let is_own_address = |address: IpAddr| address.to_canonical().is_loopback() || address.is_unspecified();
    host == "localhost" || host.ends_with(".localhost") || host.parse().is_ok_and(is_own_address)
}

fn may_hold_one(text: &str) -> bool {
    text.contains(['.', ':', '=', ' ']) || text.contains("ip-")
}

/// A URL without its path and query, where those cannot hold a host. Any other text whole.
pub fn telling_part(text: &str) -> &str {
    let path = text.find("://").and_then(|scheme| Some(scheme + 3 + text[scheme + 3..].find('/')?));
    let (origin, rest) = text.split_at(path.unwrap_or(text.len()));
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'/' | b'?' | b'&' | b'=' | b'_' | b'-');
    let lower = rest.to_ascii_lowercase();
    if rest.bytes().all(is_plain) && !lower.contains("host") && !lower.contains("ip-") { origin } else { text }
}

/// All that [`find`] would decide by, at a fraction of its cost: what looks like a host, and the start of its port.
pub fn candidates(text: &str) -> impl Iterator<Item = &str> {
    let found = may_hold_one(text).then(|| CANDIDATE.find_iter(text)).into_iter().flatten();
    found.map(|it| {
        text.get(it.start()..it.end() + 3).filter(|_| text[it.end()..].starts_with(':')).unwrap_or(it.as_str())
    })
}

/// In order, and without loopback addresses.
pub fn find(text: &str) -> Vec<Sighting> {
    if !may_hold_one(text) {
        return Vec::new();
    }
    let found = CANDIDATE.captures_iter(text).filter_map(|found| {
        let candidate = found.iter().skip(1).flatten().next()?;
        let (length, is_sure) = match candidate.as_str() {
            name if found.name("dotted").is_some() => dotted_host(name, &text[candidate.end()..])?,
            // A C++ or Rust path such as `a::b` can pass for an address, but has no digit.
            name if found.name("address").is_some() => name
                .parse::<IpAddr>()
                .ok()
                .filter(|_| name.contains(|digit: char| digit.is_ascii_digit()))
                .map(|_| (name.len(), true))?,
            name => (name.len(), true),
        };
        Some(Sighting { place: candidate.start()..candidate.start() + length, is_sure })
    });
    found.filter(|host| !is_this_machine(&text[host.place.clone()]) && !is_alias(&text[host.place.clone()])).collect()
}

fn is_alias(name: &str) -> bool {
    name == UNNUMBERED || name.strip_prefix("host-").is_some_and(|number| number.parse::<u32>().is_ok())
}

/// Whether what looks like a host may as well be a path of keys in a JSON record, such as `cpu.time.us`.
pub fn may_be_keys(name: &str) -> bool {
    let Some((start, ending)) = name.rsplit_once('.') else { return false };
    is_among(SHARED_ENDINGS, ending) || is_among(WORD_ENDINGS, ending) || (ending != "com" && !start.contains('.'))
}

/// How much of a dotted name is a host, as in `api.example.org.csv`, and whether that is sure.
fn dotted_host(name: &str, after: &str) -> Option<(usize, bool)> {
    let labels: Vec<&str> = name.split('.').collect();
    let length_of = |count: usize| labels[..count].iter().map(|label| label.len() + 1).sum::<usize>() - 1;
    let has_port = after.strip_prefix(':').is_some_and(|port| port.bytes().take_while(u8::is_ascii_digit).count() >= 2);
    if let [first, second, third, fourth, ..] = labels[..] {
        let (number, fourth) = (first.rsplit(JOINERS).next()?, fourth.split(JOINERS).next()?);
        // A browser's version ends in zeros, and no host's address does.
        if let [Ok(a), Ok(b), Ok(c), Ok(d)] = [number, second, third, fourth].map(str::parse::<u8>)
            && (c, d) != (0, 0)
        {
            // Few public addresses have only small numbers, and nearly all versions do: `jdk-17.0.8.1`.
            let is_small = [a, b, c, d].iter().all(|part| *part < 40) && a != 10;
            let is_version = is_small && !has_port && (number != first || b == 0 || c == 0);
            return Some((length_of(3) + 1 + fourth.len(), !is_version));
        }
    }
    let last = labels[labels.len() - 1];
    if has_port && last.bytes().all(|byte| byte.is_ascii_alphabetic()) && !is_among(FILE_ENDINGS, last) {
        return Some((name.len(), true));
    }
    let word = |label: &'_ str| label.split(JOINERS).next().unwrap_or_default().to_owned();
    let ends_host = |label: &&str| is_among(HOST_ENDINGS, &word(label)) || is_among(SHARED_ENDINGS, &word(label));
    let place = labels.iter().rposition(ends_host).filter(|place| *place > 0)?;
    let ending = word(labels[place]);
    // Code goes on with a class, as in `java.net.Socket`, or spells the ending in capitals, as in `ASP.NET`.
    let goes_on_as_code = labels.get(place + 1).is_some_and(|next| next.starts_with(char::is_uppercase));
    let is_plain_host = is_among(HOST_ENDINGS, &ending) && ending.bytes().all(|byte| byte.is_ascii_lowercase());
    let length = length_of(place) + 1 + ending.len();
    // In `use.local_words` the ending is only the start of a longer word.
    let goes_on_as_word = place == 1 && is_among(WORD_ENDINGS, &ending) && labels[place] != ending;
    Some((length, !goes_on_as_code && !goes_on_as_word && (place > 1 || is_plain_host)))
}
