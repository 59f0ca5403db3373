//! Why a table cannot be read as it is, and the options with which it can.

use super::time::split_time_option;
use crate::Error;
use crate::error::Advice;
use crate::ingest::names::{TimeName, TimeRank};
use crate::ingest::unfold::Uneven;
use crate::study::{UNQUOTED, excerpt, written};

/// How likely a file is to hold records.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Likelihood {
    /// It is a summary, or a stranger's file.
    Stray,
    Perhaps,
    /// Only a benchmark has such columns.
    Sure,
}

#[derive(Debug, Clone)]
pub struct Doubt {
    pub why: String,
    /// Sentences that help to choose options. Only a refusal has room for them.
    pub help: Box<str>,
    pub line: Option<u32>,
    pub advice: Advice,
    pub likelihood: Likelihood,
    pub rows: usize,
    /// The table's columns as its file has them, if it has rows.
    pub header: Box<[String]>,
    /// What `--time` could take, where the advice has only the likeliest.
    pub times: Box<[String]>,
    /// Its names or its cells say that some columns are times.
    pub has_times: bool,
    /// The table cannot follow an option that was typed.
    pub is_misfit: bool,
}

impl Doubt {
    pub fn new(likelihood: Likelihood, why: impl Into<String>) -> Self {
        let (help, advice, header, times) = Default::default();
        Self {
            why: why.into(),
            help,
            line: None,
            advice,
            likelihood,
            rows: 0,
            header,
            times,
            has_times: false,
            is_misfit: false,
        }
    }

    /// Advises the first of these as the time.
    pub fn with_times(self, times: Vec<String>) -> Self {
        let first = times[0].clone();
        Self { times: times.into(), ..self.add("--time", first) }
    }

    pub fn advised_time(&self) -> Option<&str> {
        self.advice.iter().find(|(option, _)| *option == "--time").map(|(_, time)| &**time)
    }

    /// Whether the table may hold records, and options would read it.
    pub fn is_worth_advice(&self) -> bool {
        self.likelihood > Likelihood::Stray && !self.advice.is_empty()
    }

    pub fn lacks_only_unit(&self) -> bool {
        matches!(self.advice[..], [("--unit", _)])
    }

    /// Whether the table names a time of single records, and only its unit or the choice among several is open.
    pub fn names_time(&self) -> bool {
        let time = self.advised_time().and_then(|it| TimeName::of(split_time_option(it).0));
        self.has_times || self.lacks_only_unit() || time.is_some_and(|it| it.rank < TimeRank::Summary)
    }

    pub fn is_of_times(&self) -> bool {
        self.likelihood == Likelihood::Sure || (self.likelihood == Likelihood::Perhaps && self.names_time())
    }

    /// Whether the other files are read as before under its advice.
    pub fn suits_all(&self) -> bool {
        matches!(self.advice[..], [("--unit" | "--ragged", _)])
    }

    pub fn add(mut self, option: &'static str, value: impl Into<String>) -> Self {
        self.advice.push((option, value.into()));
        self
    }

    pub fn in_full(&self) -> String {
        if self.help.is_empty() { self.why.clone() } else { format!("{}. {}", self.why, self.help) }
    }

    /// For a finding, which is published and so holds no command with this machine's paths.
    pub fn noted(&self) -> String {
        let why = Error { line: self.line, ..Error::new(&self.why) }.to_string();
        // Where a row was taken for the header, a column's name may be someone's prompt.
        let quotes_text = self.advice.iter().any(|(_, value)| excerpt(value) == UNQUOTED);
        let is_summary = self.advised_time().is_some_and(|it| TimeName::of(split_time_option(it).0).is_some());
        match self.is_worth_advice() {
            true if !quotes_text => {
                format!("{}. To read it, add `{}`", why.trim_end_matches('.'), written(&self.advice))
            }
            false if !is_summary => why,
            _ => format!("{}. To see how to read it, name it in the command", why.trim_end_matches('.')),
        }
    }
}

impl From<Uneven> for Doubt {
    fn from(Uneven { line, cells, names, is_throughout, rows }: Uneven) -> Self {
        let width = names.iter().rposition(|name| !name.is_empty()).map_or(0, |last| last + 1);
        let doubt = |more: &str| {
            let why = format!("the header has {width} columns, but the row has {cells}{more}");
            Self { line: Some(line), rows, ..Self::new(Likelihood::Sure, why) }
        };
        if !is_throughout || cells < width {
            return doubt(". Mend it, unless only its last cells are missing or spare").add("--ragged", "");
        }
        let more = format!(
            ", as all do. The header's are `{}`. Give each cell a name, and the time one with its unit",
            Vec::from_iter(names[..width].iter().map(|name| excerpt(name))).join("`, `")
        );
        doubt(&more).add("--columns", Vec::from_iter((1..=cells).map(|place| format!("NAME{place}"))).join(","))
    }
}

impl From<Error> for Doubt {
    fn from(error: Error) -> Self {
        Self::new(Likelihood::Perhaps, error.to_string())
    }
}
