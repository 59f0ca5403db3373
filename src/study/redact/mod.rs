//! Makes a study's strings safe to publish.

use std::borrow::Cow;
use std::net::IpAddr;
use std::sync::LazyLock;

use indexmap::IndexSet;
use regex::{Captures, Regex};

use super::{Text, Texts, secrets};

/// Endings that make a dotted word a host rather than a file, a module or a version.
const DOMAIN_ENDINGS: &str = "com|net|org|io|dev|app|ai|cloud|co|edu|gov|mil|int|biz|info|xyz|tech|site|online|goog|aws|azure|\
     internal|local|localdomain|lan|corp|intranet|private|svc|example|test|invalid|\
     eu|uk|de|fr|nl|se|ch|it|es|us|ca|au|nz|jp|kr|cn|tw|hk|sg|in|br|ru";

/// A host in a URL, after a word that introduces one, by its ending, or as an address.
static HOST: LazyLock<Regex> = LazyLock::new(|| {
    let label = r"[a-z0-9](?:[a-z0-9_-]*[a-z0-9])?";
    let patterns = [
        r#"://(\[[0-9a-f:.]+\]|(?u:[^\x00-\x20/:?#@\[\]"'<>(),;|\\`]*[^\x00-\x20/:?#@\[\]"'<>(),;|\\`.]))"#.to_owned(),
        format!(
            r#"\b(?:host(?:name)?["']?\s*[=:]\s*["']?|(?:ENOTFOUND|EAI_AGAIN|resolve host:?|tcp: lookup)\s+)({label}(?:\.{label})*)"#
        ),
        format!(r"\b((?:{label}\.)+(?:{DOMAIN_ENDINGS}))\b(\.[a-z]|[(-])?"),
        r"\b((?:\d{1,3}\.){3}\d{1,3})\b".to_owned(),
        format!(r"\b((?:{label}\.)+[a-z]{{2,}})(:\d{{2,5}})\b"),
        r"\b((?:[0-9a-f]{1,4}:){2,7}(?::[0-9a-f]{1,4}){1,5}|(?:[0-9a-f]{1,4}:){7}[0-9a-f]{1,4})\b".to_owned(),
    ];
    Regex::new(&format!("(?i-u){}", patterns.join("|"))).expect("the pattern is fixed")
});

/// Whether a host is the machine that the records were made on.
pub fn is_this_machine(host: &str) -> bool {
    let host = host.trim_matches(['[', ']']).to_ascii_lowercase();
    let is_own_address = |address: IpAddr| address.to_canonical().is_loopback() || address.is_unspecified();
    host == "localhost" || host.ends_with(".localhost") || host.parse().is_ok_and(is_own_address)
}

/// The publishable form of each string that needs one.
#[derive(Debug, Default)]
pub struct Redaction {
    /// A host's alias is its number here, in order of first appearance. A hash would let a guess be confirmed.
    hosts: IndexSet<String>,
    replaced: foldhash::HashMap<Text, String>,
}

impl Redaction {
    /// `names` gives the strings that tell things apart (runs, modes, cases, files). They stay distinct.
    pub fn new<Names: Iterator<Item = Text>>(texts: &Texts, names: impl FnOnce() -> Names) -> Self {
        let mut redaction = Self::default();
        for (id, text) in texts.iter() {
            let safe = redact(text, |host| Some(redaction.hosts.insert_full(host.to_ascii_lowercase()).0));
            if safe != text {
                redaction.replaced.insert(id, safe);
            }
        }
        if redaction.has_clashes(texts) {
            redaction.keep_distinct(texts, names());
        }
        redaction
    }

    fn has_clashes(&self, texts: &Texts) -> bool {
        let mut seen = foldhash::HashSet::default();
        self.replaced.values().any(|safe| !seen.insert(safe) || texts.find(safe).is_some())
    }

    fn keep_distinct(&mut self, texts: &Texts, names: impl Iterator<Item = Text>) {
        let changed: std::collections::BTreeSet<Text> = names.filter(|name| self.replaced.contains_key(name)).collect();
        let mut uses = foldhash::HashMap::<String, usize>::default();
        for name in changed {
            let Some(safe) = self.replaced.get_mut(&name) else { continue };
            let count = uses.entry(safe.clone()).or_insert(usize::from(texts.find(safe).is_some()));
            *count += 1;
            if *count > 1 {
                *safe = format!("{safe} #{count}");
            }
        }
    }

    pub fn replacement(&self, text: Text) -> Option<&str> {
        self.replaced.get(&text).map(String::as_str)
    }

    /// Redacts a string that is not among the study's own, with the same aliases.
    pub fn apply(&self, text: &str) -> String {
        redact(text, |host| self.hosts.get_index_of(&host.to_ascii_lowercase()))
    }
}

fn redact(text: &str, mut number_of: impl FnMut(&str) -> Option<usize>) -> String {
    let text = secrets::remove(text);
    if !text.contains(['.', ':', '=']) && !text.contains("ENOTFOUND") {
        return text.into_owned();
    }
    let alias = |found: &Captures| {
        let whole = found.get_match();
        let mut groups = found.iter().skip(1).flatten();
        let (Some(host), after) = (groups.next(), groups.next()) else { return whole.as_str().to_owned() };
        if !is_remote_host(host.as_str(), after.map_or("", |after| after.as_str())) {
            return whole.as_str().to_owned();
        }
        let alias =
            number_of(host.as_str()).map_or(Cow::from("remote-host"), |number| format!("host-{}", number + 1).into());
        format!("{}{alias}{}", &text[whole.start()..host.start()], &text[host.end()..whole.end()])
    };
    HOST.replace_all(&text, alias).into_owned()
}

/// `after` is what followed the match: `java.net.Socket` and `main.rs:42` only look like hosts.
fn is_remote_host(host: &str, after: &str) -> bool {
    const SOURCE_FILES: [&str; 14] =
        ["py", "rs", "js", "mjs", "ts", "go", "java", "kt", "rb", "cs", "cpp", "json", "jsonl", "csv"];
    let is_source_line =
        after.starts_with(':') && host.rsplit('.').next().is_some_and(|ending| SOURCE_FILES.contains(&ending));
    let is_code = after.starts_with(['.', '(', '-']) && host.matches('.').count() < 2;
    let is_alias =
        host == "remote-host" || host.strip_prefix("host-").is_some_and(|number| number.parse::<u32>().is_ok());
    !(is_this_machine(host) || is_source_line || is_code || is_alias)
}
