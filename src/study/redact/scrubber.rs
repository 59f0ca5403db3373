//! Replaces secrets and hosts in one string, and numbers the hosts.

use std::borrow::Cow;
use std::sync::Mutex;

use indexmap::IndexSet;

use super::free_text::is_count;
use super::{hosts, secrets};
use crate::study::texts::{Text, Texts};
use crate::threads::lock;

#[derive(Debug, Default)]
pub struct Scrubber {
    /// Whole names, and hosts, that the user wants shown.
    kept: Vec<String>,
    /// The names of columns that have a dot, as nested keys do.
    columns: Vec<String>,
    numbering: Mutex<Numbering>,
}

/// A host's alias is its number in order of first appearance. A hash would let a guess be confirmed.
///
/// The study's strings are read only as far as the host that is asked for.
#[derive(Debug, Default)]
struct Numbering {
    hosts: IndexSet<String>,
    texts_read: u32,
    /// What has looked like a host so far. A million URLs mostly repeat a few of these.
    candidates: foldhash::HashSet<String>,
}

impl Scrubber {
    /// `leading` are the modes, with the cases and messages before them. Stored markers hold the numbers that these
    /// give, so no other label may come between.
    pub fn new<'m>(kept: &[String], columns: Vec<String>, leading: impl Iterator<Item = &'m str>) -> Self {
        let scrubber = Self { kept: kept.to_vec(), columns, ..Self::default() };
        lock(&scrubber.numbering).hosts.extend(leading.flat_map(|text| scrubber.sure_hosts(text)));
        scrubber
    }

    fn sure_hosts(&self, raw: &str) -> Vec<String> {
        let (text, found) = self.scan(raw);
        found.into_iter().filter(|host| host.is_sure).map(|host| text[host.place].to_ascii_lowercase()).collect()
    }

    pub fn keeps(&self, name: &str) -> bool {
        self.kept.iter().any(|kept| kept.eq_ignore_ascii_case(name))
    }

    /// The string without its secrets, and what may be hosts in that.
    fn scan<'t>(&self, raw: &'t str) -> (Cow<'t, str>, Vec<hosts::Sighting>) {
        if self.keeps(raw) {
            return (raw.into(), Vec::new());
        }
        let text = secrets::remove(raw);
        let mut hosts = hosts::find(&text);
        hosts.retain(|host| !self.keeps(&text[host.place.clone()]));
        for host in hosts.iter_mut().filter(|host| !text[..host.place.start].ends_with(['/', '@'])) {
            let name = &text[host.place.clone()];
            host.is_sure &= !(self.columns.iter().any(|column| column.contains(name)) && hosts::may_be_keys(name));
        }
        (text, hosts)
    }

    pub fn scrub(&self, raw: &str, texts: &Texts) -> String {
        let (text, hosts) = self.scan(raw);
        let mut safe = text.into_owned();
        for host in hosts.into_iter().rev() {
            match self.number(&safe[host.place.clone()].to_ascii_lowercase(), texts) {
                Some(number) => safe.replace_range(host.place, &format!("host-{}", number + 1)),
                None if host.is_sure => safe.replace_range(host.place, hosts::UNNUMBERED),
                None => {}
            }
        }
        safe
    }

    /// A label's value, whose name may be all that shows it to be a secret or a host.
    pub fn scrub_value(&self, name: &str, value: &str, texts: &Texts) -> String {
        let is_count = is_count(value) && !name.to_lowercase().contains("pass");
        if is_count || self.keeps(value) || !hides_values(name) {
            return self.scrub(value, texts);
        }
        if let Some(replacement) = secrets::of_setting(name, value) {
            return replacement.to_owned();
        }
        let scrubbed = self.scrub(value, texts);
        if scrubbed != value || hosts::find(&format!("{name}={value}")).is_empty() {
            return scrubbed;
        }
        let host = value.to_ascii_lowercase();
        let number = self.number(&host, texts).unwrap_or_else(|| lock(&self.numbering).hosts.insert_full(host).0);
        format!("host-{}", number + 1)
    }

    fn number(&self, host: &str, texts: &Texts) -> Option<usize> {
        let mut numbering = lock(&self.numbering);
        let Numbering { hosts: known, texts_read, candidates } = &mut *numbering;
        let mut last = "";
        while !known.contains(host) && (*texts_read as usize) < texts.iter().len() {
            let raw = texts.get(Text(*texts_read));
            *texts_read += 1;
            if std::mem::replace(&mut last, hosts::telling_part(raw)) == last {
                continue;
            }
            let is_new = |candidate: &&str| !candidates.contains(*candidate) && candidates.insert((*candidate).into());
            // A URL's user hides its host from the search for candidates.
            if hosts::candidates(raw).filter(is_new).count() > 0 || raw.contains('@') {
                known.extend(self.sure_hosts(raw));
            }
        }
        known.get_index_of(host)
    }
}

/// Whether a label of this name, such as `api_key` or `host`, has values that must not be shown.
fn hides_values(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    matches!(&*name, "host" | "hostname") || secrets::of_setting(&name, "value").is_some()
}
