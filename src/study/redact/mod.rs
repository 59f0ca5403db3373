//! Makes a study's strings safe to publish.

mod hosts;
mod secrets;

use std::borrow::Cow;
use std::collections::BTreeSet;

pub use hosts::is_this_machine;
use indexmap::IndexSet;
use rayon::prelude::*;

use super::texts::{Text, Texts};

/// The publishable form of each string that needs one.
#[derive(Debug, Default)]
pub struct Redaction {
    /// A host's alias is its number here, in order of first appearance. A hash would let a guess be confirmed.
    hosts: IndexSet<String>,
    /// Whole names, and hosts, that the user wants shown.
    kept: Vec<String>,
    replaced: foldhash::HashMap<Text, String>,
}

/// A string without its secrets, and what may be hosts in that.
struct Scanned<'t> {
    text: Cow<'t, str>,
    hosts: Vec<hosts::Found>,
}

impl Redaction {
    /// `names` gives the strings that tell things apart (runs, modes, cases, files), which stay distinct.
    pub fn new<Names: Iterator<Item = Text>>(texts: &Texts, kept: &[String], names: impl FnOnce() -> Names) -> Self {
        let mut redaction = Self { kept: kept.to_vec(), ..Self::default() };
        let scan = |id: Text| Some((id, redaction.scan(texts.get(id))?));
        let scanned: Vec<(Text, Scanned)> =
            (0..texts.iter().len() as u32).into_par_iter().map(Text).filter_map(scan).collect();
        for (_, Scanned { text, hosts }) in &scanned {
            let sure = hosts.iter().filter(|host| host.is_sure);
            redaction.hosts.extend(sure.map(|host| text[host.place.clone()].to_ascii_lowercase()));
        }
        let aliased = scanned.into_par_iter().map(|(id, scanned)| (id, redaction.with_aliases(scanned)));
        let changed: Vec<(Text, String)> = aliased.filter(|(id, safe)| safe != texts.get(*id)).collect();
        redaction.replaced = changed.into_iter().collect();
        if redaction.has_clashes(texts) {
            redaction.keep_distinct(texts, names());
        }
        redaction
    }

    /// `None` where there is nothing to remove.
    fn scan<'t>(&self, raw: &'t str) -> Option<Scanned<'t>> {
        let is_kept = |name: &str| self.kept.iter().any(|kept| kept.eq_ignore_ascii_case(name));
        let text = secrets::remove(Some(raw).filter(|raw| !is_kept(raw))?);
        let mut hosts = hosts::find(&text);
        hosts.retain(|host| !is_kept(&text[host.place.clone()]));
        (text != raw || !hosts.is_empty()).then_some(Scanned { text, hosts })
    }

    fn with_aliases(&self, Scanned { text, hosts }: Scanned) -> String {
        let mut safe = text.into_owned();
        for host in hosts.into_iter().rev() {
            match self.hosts.get_index_of(&safe[host.place.clone()].to_ascii_lowercase()) {
                Some(number) => safe.replace_range(host.place, &format!("host-{}", number + 1)),
                None if host.is_sure => safe.replace_range(host.place, "remote-host"),
                None => {}
            }
        }
        safe
    }

    fn has_clashes(&self, texts: &Texts) -> bool {
        let mut seen = foldhash::HashSet::default();
        self.replaced.values().any(|safe| !seen.insert(safe) || texts.find(safe).is_some())
    }

    fn keep_distinct(&mut self, texts: &Texts, names: impl Iterator<Item = Text>) {
        let changed: BTreeSet<Text> = names.filter(|name| self.replaced.contains_key(name)).collect();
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
        self.scan(text).map_or_else(|| text.to_owned(), |scanned| self.with_aliases(scanned))
    }
}
